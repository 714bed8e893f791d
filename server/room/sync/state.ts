// `schema-codegen` reads the built form of this file. It follows no function call, and takes a class's name from
// the constant that holds it.
import { Metadata, Schema, type SchemaType, schema, t } from "@colyseus/schema";

/** A velocity takes 16 bits, in steps of 1/4096 cell a tick. */
export const VELOCITY_STEPS = 4096;
/** A unit faster than this still keeps the tolerance, by being sent on every tick. */
export const FASTEST = 32_767 / VELOCITY_STEPS;

/** A tick is a `number`, which grows from one byte to nine, so it is short at first and never wraps. */
const NavUnit = schema(
  {
    owner: t.string(),
    radius: t.float64(),
    x: t.float32(),
    y: t.float32(),
    vx: t.quantized({ min: -FASTEST, max: FASTEST }).default(0),
    vy: t.quantized({ min: -FASTEST, max: FASTEST }).default(0),
    tick: t.number(),
    activity: t.string(),
    heading: t.float32(),
    sliding: t.boolean(),
    topSpeed: t.float64(),
    team: t.string(),
    movementClass: t.string(),
    flies: t.boolean(),
    collides: t.boolean(),
    data: t.string(),
    layers: t.uint8(),
    faced: t.boolean(),
  },
  "NavUnit",
);
export const UnitState = NavUnit;
export type UnitState = SchemaType<typeof NavUnit>;

/** Shows every unit to every client. */
export const NavState = schema({ tick: t.number(), tickMs: t.float64(), units: t.map(NavUnit) }, "NavState");
export type NavState = SchemaType<typeof NavState>;

/**
 * Shows each client the units in its view. It does not extend `NavState`, because a subclass with a view
 * field would turn filtering on in every room that declares the base.
 */
export const FilteredNavState = schema(
  { tick: t.number(), tickMs: t.float64(), units: t.map(NavUnit).view() },
  "FilteredNavState",
);
export type FilteredNavState = SchemaType<typeof FilteredNavState>;

export const isFiltered = (state: NavState): boolean => state instanceof FilteredNavState;

/** Whether a room's state has a field of the given type, at any depth of single references. */
export function declares(state: unknown, type: unknown): boolean {
  // Not `instanceof`: a CommonJS host's classes come from a second copy of the package.
  if (!Schema.isSchema(state)) return false;
  const classes = new Set<unknown>([state.constructor]);
  for (const owner of classes) {
    for (const field of Object.values(Metadata.getFields(owner))) {
      if (typeof field === "function" && Schema.isSchema(field.prototype)) classes.add(field);
    }
  }
  return classes.has(type);
}
