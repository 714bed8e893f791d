// Where things lie in a jump graph's two arrays. Readers copy these into constants of their own, because V8
// folds a module's own constants into compiled code but loads imported ones at each use.
import { MAX_LANDMARKS } from "../landmarks/landmarks.js";

// A node's record in `nodes`.
export const CELL = 0;
export const FIRST_LIST = 1;
export const LISTS_VERSION = 2;
export const LANDMARKS_VERSION = 3;
export const COLUMN = 4;
export const ROW = 5;
export const TOLL = 6;
export const LANDMARK_COSTS = 7;
export const NODE_LENGTH = LANDMARK_COSTS + MAX_LANDMARKS;

// A list in `jumps`: those of one node in one set of directions.
export const DIRECTIONS = 0;
export const NEXT_LIST = 1;
export const LIST_END = 2;
/** With the next three, the box round every cell that the jumps pass over. */
export const LEFT = 3;
export const TOP = 4;
export const RIGHT = 5;
export const BOTTOM = 6;
export const FIRST_JUMP = 7;
/** A jump is `node << 8 | the directions to go on in`, then its cost. */
export const JUMP_LENGTH = 2;
