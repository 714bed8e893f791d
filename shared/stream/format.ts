// The stream: what changed about a client's units in one patch, as one binary message. docs/protocol.md has the
// layout. A unit is a straight line that both sides hold exactly, so a change of course is two small differences.
// It needs every message, in order, which a WebSocket gives; after a gap, only a snapshot helps.

export const STREAM_VERSION = 1;

/** A record starts with one number: its kind in the low bits, and above them how many slots to skip. */
export const KINDS = 8;
export const MOVE = 0;
export const SLIDE = 1;
export const REST = 2;
export const REMOVE = 3;
export const ADD = 4;
export const ACTIVITY = 5;
export const DATA = 6;
/** Slots only count upwards, so each pass over them but the first starts with this. */
export const REWIND = 7;

/** Velocities count in steps, of which a snapshot says how many make a cell. A line moves its start by four at a time. */
export const STEPS_PER_NUDGE = 4;

/** A heading takes 16 bits. */
export const HEADING_STEP = Math.PI / 32_767;
