import type { World } from "../../world/world.js";
import type { Session } from "../session.js";
import type { TrackedUnit, UnitTable } from "./unit-table.js";

/** Someone who is shown units: one client or, in a room that shows all to everyone, all of them together. */
export class Viewer {
  /** Its place in a mask. */
  readonly word: number;
  readonly bit: number;
  /** The handles that came into and went out of its sight in this patch. */
  readonly entered: number[] = [];
  readonly left: number[] = [];

  constructor(
    readonly index: number,
    readonly session: Session | undefined,
  ) {
    this.word = index >> 5;
    this.bit = 1 << index;
  }
}

export const NO_SIDE = -1;

/** The index of the lowest set bit in one word of a mask. */
export const lowestIndex = (word: number, bits: number): number => 32 * word + 31 - Math.clz32(bits & -bits);

/**
 * A room's viewers, and whose each unit is. A mask is a set of viewers: a bit for each, in `words` integers.
 * An array of masks holds one for each handle.
 */
export class Viewers {
  /** With gaps where clients have left. */
  readonly list: (Viewer | undefined)[] = [];
  words = 1;
  /** The viewers that own each unit. */
  owners = new Int32Array(0);
  /** Units whose sight serves the same viewers are of one side: as a rule, a team. For each side, those viewers. */
  readonly sides: Int32Array[] = [];
  /** By handle; `NO_SIDE` if a unit's sight serves nobody. */
  sideOf = new Int32Array(0);
  /** Goes up when a viewer comes, goes or gets its team, and when alliances change. */
  version = 0;
  private maskedVersion = -1;
  private readonly byOwner = new Map<string | undefined, Int32Array>();
  /** By the masks of a unit's owner and of its team. */
  private readonly sideByGroups = new Map<Int32Array | undefined, Map<Int32Array | undefined, number>>();
  /** The viewers that each team shares its sight with. */
  private readonly byTeam = new Map<string | undefined, Int32Array>();

  constructor(
    private readonly units: UnitTable,
    private readonly world: Pick<World, "allies">,
  ) {}

  add(session: Session | undefined): Viewer {
    const gap = this.list.indexOf(undefined);
    const viewer = new Viewer(gap < 0 ? this.list.length : gap, session);
    this.list[viewer.index] = viewer;
    this.words = Math.max(this.words, viewer.word + 1);
    this.version++;
    return viewer;
  }

  remove(viewer: Viewer): void {
    this.list[viewer.index] = undefined;
    this.version++;
  }

  /** For a unit that is new, or may have another owner or team. */
  assign({ handle, owner, team }: TrackedUnit): void {
    if (!this.isCurrent) return;
    const { words } = this;
    const owners = this.byOwner.get(owner);
    for (let word = 0; word < words; word++) this.owners[handle * words + word] = owners?.[word] ?? 0;
    this.sideOf[handle] = this.sideFor(owners, this.byTeam.get(team));
  }

  /** Call it before reading `owners` or `sideOf`. */
  catchUp(): void {
    if (this.isCurrent) return;
    const length = this.units.capacity * this.words;
    this.maskedVersion = this.version;
    this.owners = new Int32Array(length);
    this.sideOf = new Int32Array(this.units.capacity);
    this.sides.length = 0;
    this.sideByGroups.clear();
    this.byOwner.clear();
    this.byTeam.clear();
    for (const viewer of this.list) {
      if (!viewer?.session) continue;
      const { owner, team } = viewer.session;
      this.enrol(this.byOwner, owner, viewer);
      for (const name of team === undefined ? [] : [team, ...this.world.allies(team)])
        this.enrol(this.byTeam, name, viewer);
    }
    for (const unit of this.units.byId.values()) this.assign(unit);
  }

  /** The mask of the viewers that pass a test. */
  maskOf(test: (viewer: Viewer) => boolean): Int32Array {
    const mask = new Int32Array(this.words);
    for (const viewer of this.list) if (viewer && test(viewer)) mask[viewer.word] |= viewer.bit;
    return mask;
  }

  private get isCurrent(): boolean {
    return this.maskedVersion === this.version && this.owners.length === this.units.capacity * this.words;
  }

  private sideFor(owners: Int32Array | undefined, team: Int32Array | undefined): number {
    if (!owners && !team) return NO_SIDE;
    const byTeam = this.sideByGroups.get(owners) ?? new Map();
    if (byTeam.has(team)) return byTeam.get(team);
    const mask = new Int32Array(this.words).map((_, word) => (owners?.[word] ?? 0) | (team?.[word] ?? 0));
    const known = this.sides.findIndex((side) => side.every((bits, word) => bits === mask[word]));
    const side = known < 0 ? this.sides.push(mask) - 1 : known;
    this.sideByGroups.set(owners, byTeam.set(team, side));
    return side;
  }

  private enrol(groups: Map<string | undefined, Int32Array>, name: string, { word, bit }: Viewer): void {
    const mask = groups.get(name) ?? new Int32Array(this.words);
    mask[word] |= bit;
    groups.set(name, mask);
  }
}
