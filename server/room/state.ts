import { Metadata, Schema, type SchemaType, schema, t } from "@colyseus/schema";

/** A velocity takes 16 bits, in steps of 1/4096 cell a tick. */
export const VELOCITY_STEPS = 4096;
/** A unit faster than this still keeps the tolerance, by being sent on every tick. */
export const FASTEST = 32_767 / VELOCITY_STEPS;
const velocity = () => t.quantized({ min: -FASTEST, max: FASTEST }).default(0);

/** A tick is a `number`, which grows from one byte to nine, so it is short at first and never wraps. */
export const UnitState = schema(
  {
    owner: t.string(),
    radius: t.float64(),
    x: t.float32(),
    y: t.float32(),
    vx: velocity(),
    vy: velocity(),
    tick: t.number(),
  },
  "NavUnit",
);
export type UnitState = SchemaType<typeof UnitState>;

/** Shows every unit to every client. */
export const NavState = schema(
  { tick: t.number(), tickMs: t.float64(), units: t.map(UnitState) },
  "NavState",
);
export type NavState = SchemaType<typeof NavState>;

/**
 * Shows each client the units in its view. It does not extend `NavState`, because a subclass with a view
 * field would turn filtering on in every room that declares the base.
 */
export const FilteredNavState = schema(
  { tick: t.number(), tickMs: t.float64(), units: t.map(UnitState).view() },
  "FilteredNavState",
);
export type FilteredNavState = SchemaType<typeof FilteredNavState>;

/** Whether a room's state has a field of the given type, at any depth of single references. */
export function declares(state: unknown, type: unknown): boolean {
  if (!(state instanceof Schema)) return false;
  const classes = new Set<unknown>([state.constructor]);
  for (const owner of classes) {
    for (const field of Object.values(Metadata.getFields(owner))) {
      if (typeof field === "function" && field.prototype instanceof Schema) classes.add(field);
    }
  }
  return classes.has(type);
}
