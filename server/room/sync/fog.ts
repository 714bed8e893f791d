// Fog of war, worked out once for each side and then handed to that side's viewers.
//
// Whoever saw a unit in the last patch most likely sees it still, so those sightings are tried first, and only the
// sides that are left need a search of the buckets around it. It is slowest for dense armies just out of each
// other's sight, or parted by a wall, whose every pair of near units is tested in every patch.
import { grown } from "../../world/base/grown.js";
import type { World } from "../../world/world.js";
import type { Session } from "../session.js";
import { Lookouts, laneOf, NONE } from "./lookouts.js";
import { Screens } from "./screens.js";
import { ROW, type TrackedUnit, type UnitTable, X, Y } from "./unit-table.js";
import { lowestIndex, type Viewer, type Viewers } from "./viewers.js";

/** The narrowest buckets fit the default sight of 8, and the widest the largest map. */
const LEAST_SHIFT = 3;
const MOST_SHIFT = 13;
/** Working out the fog costs about as much as asking this often about single units. */
const QUESTIONS_PER_UPDATE = 500;

/** Pairs of handles: a unit, and one of another side that sees it. */
interface SeenPairs {
  pairs: Int32Array;
  length: number;
}

const noPairs = (): SeenPairs => ({ pairs: new Int32Array(64), length: 0 });

export class Fog {
  /** For each handle, the mask of the viewers that see it. */
  seen = new Int32Array(0);
  /** Sides are taken 32 at a time. For each handle, its side's bit if it is among those in hand. */
  private sideBits = new Int32Array(0);
  /** Likewise, the sides that see it. */
  private seenBy = new Int32Array(0);
  private nextInBucket = new Int32Array(0);
  /** By the width of their buckets. */
  private readonly lookouts = new Map<number, Lookouts>();
  /** For each 32 sides. */
  private readonly sightings: SeenPairs[] = [];
  /** Only where the ground may hide units. */
  private readonly screens: Screens | undefined;
  private updatedFor = -1;
  private questions = 0;

  constructor(
    private readonly world: World,
    private readonly units: UnitTable,
    private readonly viewers: Viewers,
    wallsBlock: boolean,
  ) {
    if (wallsBlock || world.lineOfSight.hasCover) this.screens = new Screens(world, units, wallsBlock);
  }

  /** Whether a viewer sees a unit at this moment. */
  shows({ word, bit, session }: Viewer, { id, handle }: TrackedUnit): boolean {
    // A game that changes the world between its questions would otherwise pay for the whole fog with each.
    if (this.updatedFor !== this.version && ++this.questions <= QUESTIONS_PER_UPDATE)
      return this.world.isOutOfFog((session as Session).side, id);
    this.update();
    return (this.seen[handle * this.viewers.words + word] & bit) !== 0;
  }

  update(): void {
    if (this.updatedFor === this.version) return;
    this.updatedFor = this.version;
    this.questions = 0;
    const { viewers, units } = this;
    viewers.catchUp();
    if (this.seen.length !== viewers.owners.length) {
      this.seen = new Int32Array(viewers.owners.length);
      this.sideBits = new Int32Array(units.capacity);
      this.seenBy = new Int32Array(units.capacity);
      this.nextInBucket = new Int32Array(units.capacity);
    }
    this.seen.fill(0);
    this.screens?.update();
    // Sightings that miss a round are not checked against what changed in it.
    this.sightings.splice(Math.ceil(viewers.sides.length / 32));
    for (let word = 0; 32 * word < viewers.sides.length; word++) {
      this.sightings[word] ??= noPairs();
      this.postLookouts(word);
      this.keepSightings(this.sightings[word]);
      for (const lookouts of this.lookouts.values()) this.lookAtAll(lookouts, this.sightings[word]);
      this.handOut(word);
    }
  }

  /** Each of its parts only rises, so the sum changes when any does. */
  private get version(): number {
    return this.units.version + this.viewers.version + (this.screens ? this.world.grid.version : 0);
  }

  private postLookouts(word: number): void {
    const { sideBits, seenBy, nextInBucket } = this;
    const { byHandle, rows, sight } = this.units;
    const { sideOf } = this.viewers;
    for (const each of this.lookouts.values()) each.clear();
    let lookouts: Lookouts | undefined;
    let lastSight = 0;
    for (let handle = 0; handle < byHandle.length; handle++) {
      sideBits[handle] = byHandle[handle] && sideOf[handle] >> 5 === word ? 1 << sideOf[handle] : 0;
      // No side need look for a handle that has no unit.
      seenBy[handle] = byHandle[handle] ? sideBits[handle] : -1;
      if (sideBits[handle] === 0) continue;
      if (!lookouts || sight[handle] !== lastSight) lookouts = this.lookoutsFor(sight[handle]);
      lastSight = sight[handle];
      nextInBucket[handle] = lookouts.add(
        handle,
        rows[handle * ROW + X],
        rows[handle * ROW + Y],
        sideOf[handle],
      );
    }
  }

  private lookoutsFor(sight: number): Lookouts {
    const shift = Math.min(MOST_SHIFT, 32 - Math.clz32(Math.max(2 ** LEAST_SHIFT, Math.ceil(sight)) - 1));
    const lookouts = this.lookouts.get(shift) ?? new Lookouts(this.world.grid, shift);
    this.lookouts.set(shift, lookouts);
    return lookouts;
  }

  private keepSightings(sightings: SeenPairs): void {
    const { sideBits, seenBy } = this;
    const { pairs, length } = sightings;
    let kept = 0;
    for (let at = 0; at < length; at += 2) {
      const handle = pairs[at];
      const seer = pairs[at + 1];
      const side = sideBits[seer] & ~seenBy[handle];
      if (side === 0 || !this.isInRange(handle, seer) || this.screens?.hasComeToHide(handle, seer)) continue;
      seenBy[handle] |= side;
      pairs[kept++] = handle;
      pairs[kept++] = seer;
    }
    sightings.length = kept;
  }

  private lookAtAll(lookouts: Lookouts, sightings: SeenPairs): void {
    const { seenBy } = this;
    const { byHandle, rows } = this.units;
    for (let handle = 0; handle < byHandle.length; handle++) {
      const x = rows[handle * ROW + X];
      const y = rows[handle * ROW + Y];
      for (let wanted = lookouts.sidesNear(x, y) & ~seenBy[handle]; wanted !== 0; ) {
        const side = lowestIndex(0, wanted);
        this.search(handle, lookouts, lookouts.listAt(x, y, side), sightings);
        wanted &= ~laneOf(side);
      }
    }
  }

  /** Looks through the nine lists around one for the sides that do not see the unit yet. */
  private search(
    handle: number,
    { sides, first, columns }: Lookouts,
    centre: number,
    found: SeenPairs,
  ): void {
    const { sideBits, seenBy, nextInBucket } = this;
    let lacking = ~seenBy[handle];
    for (let middle = centre - columns; middle <= centre + columns; middle += columns) {
      for (let list = middle - 1; list <= middle + 1; list++) {
        for (let seer = first[list]; sides[list] & lacking && seer !== NONE; seer = nextInBucket[seer]) {
          if (
            !(sideBits[seer] & lacking) ||
            !this.isInRange(handle, seer) ||
            this.screens?.hides(handle, seer)
          )
            continue;
          lacking ^= sideBits[seer];
          if (found.length === found.pairs.length) found.pairs = grown(found.pairs, 2 * found.length);
          found.pairs[found.length++] = handle;
          found.pairs[found.length++] = seer;
        }
      }
    }
    seenBy[handle] = ~lacking;
  }

  private handOut(word: number): void {
    const { seen, seenBy } = this;
    const { sides, words } = this.viewers;
    const { length } = this.units.byHandle;
    // Four sides at a time, from a table of their 16 unions.
    const unions = new Int32Array(16);
    for (let side = 32 * word; side < Math.min(sides.length, 32 * word + 32); side += 4) {
      for (let each = 0; each < words; each++) {
        for (let set = 1; set < 16; set++)
          unions[set] = unions[set & (set - 1)] | (sides[side + lowestIndex(0, set)]?.[each] ?? 0);
        for (let handle = 0; handle < length; handle++)
          seen[handle * words + each] |= unions[(seenBy[handle] >> side) & 15];
      }
    }
  }

  private isInRange(handle: number, seer: number): boolean {
    const { rows, sight } = this.units;
    const dx = rows[handle * ROW + X] - rows[seer * ROW + X];
    const dy = rows[handle * ROW + Y] - rows[seer * ROW + Y];
    return dx * dx + dy * dy <= sight[seer] * sight[seer];
  }
}
