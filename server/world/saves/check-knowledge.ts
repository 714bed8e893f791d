import { side } from "./check-meaning.js";
import * as is from "./checks.js";

const { count, each, finite, listOf, mapOf, number, optional, point, record, string } = is;

const radius = number(0, 16);
const sighting = record({
  ...each("x y", is.coordinate),
  radius,
  ...each("id layer foundAt lookedAt walker neededAt", count),
});
const memory = record({ side, count, widest: radius, buckets: mapOf(finite, listOf(sighting)) });
export const pack = record({ ...each("size waiting posted", finite), alignment: optional(point) });
const pursuit = record({
  side,
  status: is.oneOf("seen", "lost", "gone"),
  lastSeen: point,
  pack: optional(pack),
  investigators: count,
});

/** The parts of a detail that only a world with hidden units has. */
export function checkKnowledge(parts: unknown): void {
  const knowledge = record({
    verdicts: optional(record({ shown: mapOf(count, listOf(record({ side }))) })),
    sightings: optional(record({ count, byOwner: mapOf(string, memory) })),
    accounts: optional(
      record(each("barred jammed", mapOf(string, record({ waiting: listOf(count, Set), credit: finite })))),
    ),
    pursuits: optional(record({ byTarget: mapOf(count, listOf(pursuit)) })),
  });
  is.check("detail.parts", parts, knowledge);
}
