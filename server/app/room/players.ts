// `gridmarch codegen` reads the built form of this file, which package.json ships for that purpose.
import { type SchemaType, schema, t } from "@colyseus/schema";
import { FilteredNavState } from "../../room/sync/state.js";

const MAX_NAME_LENGTH = 32;
/** Chosen to stand out on the page's terrain, and from each other. */
const FIRST_COLORS = ["#41adfa", "#fa5a6e", "#ffd23f", "#c792ff", "#ff9440", "#4fe3d0", "#f4f4f4", "#ff8fd0"];
/** After those, steps of this many degrees keep any number of hues apart. */
const GOLDEN_ANGLE = 137.508;
const FIRST_HUE = 205;

export const Player = schema(
  { name: t.string(), color: t.string(), connected: t.boolean(), team: t.string() },
  "Player",
);
export type Player = SchemaType<typeof Player>;

/** Always filtered, or clients that stream would get the schema's patches too. `sight` is 0 without fog. */
export const WorldState = schema(
  {
    nav: t.ref(FilteredNavState),
    players: t.map(Player),
    edits: t.boolean(),
    map: t.string(),
    sight: t.uint8(),
    inspect: t.boolean(),
  },
  "WorldState",
);
export type WorldState = SchemaType<typeof WorldState>;

/** One line of text, short enough to show. Markup is kept as it is, for clients to show as text. */
export function cleanName(name: unknown): string {
  if (typeof name !== "string") return "";
  const line = name.slice(0, 8 * MAX_NAME_LENGTH).replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\s]+/gu, " ");
  return [...line.trim()].slice(0, MAX_NAME_LENGTH).join("").trimEnd();
}

/** A bright colour for each seat, as `#rrggbb`. */
export function seatColor(seat: number): string {
  if (seat < FIRST_COLORS.length) return FIRST_COLORS[seat];
  const sector = ((FIRST_HUE + seat * GOLDEN_ANGLE) % 360) / 60;
  const channel = (offset: number): string => {
    const turn = (offset + sector) % 6;
    const dimming = Math.max(0, Math.min(turn, 4 - turn, 1));
    return Math.round(250 - 185 * dimming).toString(16);
  };
  return `#${channel(5)}${channel(3)}${channel(1)}`;
}
