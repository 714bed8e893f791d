import { grown } from "../base/grown.js";

// What a unit is doing, as far as movement cares. The order matters: each is more active than the one before.

/** At rest and skipped by every phase, until something bumps into it. */
export const ASLEEP = 0;
/** Holding, paused or without speed: nothing moves it, and nothing gets past it. */
export const FIXED = 1;
/** Standing its ground by a target: nothing moves it, but a friend with no other way squeezes past. */
export const FIRM = 2;
/** Going nowhere, but giving way or shuffling clear of its neighbours. */
export const YIELDING = 3;
export const WALKING = 4;
/** Steered, knocked back or inside a link: its step is given, and avoids nobody. */
export const DRIVEN = 5;

/** Why a walker stands and waits: units bar every way, or it is in the queue behind a fight. */
export const BARRED_WAY = 1;
export const IN_QUEUE = 2;

/** Values of `layerOf`. */
export const NO_LAYER = 0;
export const GROUND = 1;

/** The most that a unit's awareness reaches past its radius. */
export const WIDEST_MARGIN = 1;

const TIE_BREAK = 1e-12;
const FIRST_CAPACITY = 64;
const floats = (): Float64Array => new Float64Array(FIRST_CAPACITY);
const integers = (): Int32Array => new Int32Array(FIRST_CAPACITY);
const bytes = (): Uint8Array => new Uint8Array(FIRST_CAPACITY);

/** The columns that a save holds. The others follow from a unit's record and its place, or last one tick. */
export const MOTION_COLUMNS = [
  ...[
    "mode",
    "x",
    "y",
    "vx",
    "vy",
    "headingX",
    "headingY",
    "facingX",
    "facingY",
    "swerve",
    "braking",
    "wariness",
    "lookIn",
    "remindAt",
    "awakeUntil",
  ],
  ...["aimX", "aimY", "legX", "legY", "boundary", "beyond", "ceiling", "paceLimit", "brakes", "remaining"],
  ...[
    "lead",
    "stalledTicks",
    "recentTicks",
    "recentGain",
    "recentPace",
    "gained",
    "longest",
    "waits",
    "squeeze",
  ],
] as const;

function gather(from: Float64Array, order: Int32Array, to: Float64Array): void {
  for (let index = 0; index < order.length; index++) to[index] = from[order[index]];
}

/** The state that every tick reads, in flat arrays indexed by slot. Lengths are in cells and times in ticks. */
export class Bodies {
  /** The slots in use are those below this. */
  end = 0;
  /** Until some unit has a team, a mass, a target or another layer, no tick looks at those. */
  hasRelations = false;
  /** Whether some may be hidden from others. A slot's number, which counts them all, must then decide nothing. */
  areSecret = false;
  /** By a team's number, those of its allies. */
  readonly allies: (Set<number> | undefined)[] = [];

  mode = bytes();
  id = floats();
  /** An index that stays the unit's own for life, whereas slots are reassigned to keep neighbours together. */
  handle = integers();
  x = floats();
  y = floats();
  /** An index into the roster's profiles. */
  profile = integers();
  /** The cell under the unit and its step mask, which spare most ticks a read from the grid. */
  cell = integers();
  mask = integers();
  radius = floats();
  /** Two units take notice of each other when their circles of this radius overlap. */
  awareness = floats();
  layer = integers();
  /** 0 for none. */
  team = integers();
  mass = floats();
  /** The id of the unit that it follows, or 0. */
  target = floats();
  /** How far the unit really moved in the last tick. */
  vx = floats();
  vy = floats();
  /** How far it means to move in this one. */
  stepX = floats();
  stepY = floats();

  /** The length of a step at full speed: on plain ground, and where it stands. */
  topStride = floats();
  stride = floats();
  /** The longest step that its order wants of it. */
  paceLimit = floats();
  /** The way that it walks, or last walked. */
  headingX = floats();
  headingY = floats();
  /** The way that it looks while the game has it look another. At other times both are 0. */
  facingX = floats();
  facingY = floats();
  /** The cosine and sine of the widest turn in one tick. */
  turnCos = floats();
  turnSin = floats();
  stoppingDistance = floats();
  /** 0 if it will go straight on from the end of its path. */
  brakes = bytes();
  /** `BARRED_WAY`, `IN_QUEUE` or 0. */
  waits = bytes();

  /** The point that the present leg leads to, and the leg's direction. */
  aimX = floats();
  aimY = floats();
  legX = floats();
  legY = floats();
  /** The turn boundary crosses the leg this far before the aim. */
  boundary = floats();
  /** The length of the path after the aim: 0 on the last leg. */
  beyond = floats();
  /** The highest penalty that the leg was planned to cross. */
  ceiling = integers();

  remaining = floats();
  /** The ground that it has gained or lost since it last made headway, and the ticks since. */
  lead = floats();
  stalledTicks = integers();
  /** Since its progress was last reviewed: the ticks, the ground gained, and what it would have gained alone. */
  recentTicks = integers();
  recentGain = floats();
  recentPace = floats();
  /** On its present journey: the ground that it has gained in all, and its longest path. */
  gained = floats();
  longest = floats();
  /** Its order is told when `remaining` falls below this. */
  remindAt = floats();
  /** How much further it may walk through friends, as the last resort of a deadlock. */
  squeeze = floats();
  /** For those ahead: the share of its step that it adds to its right, and the share that it gives up. */
  swerve = floats();
  braking = floats();
  /** The ticks until it next looks at them. */
  lookIn = integers();
  /** How surely oncoming traffic is ahead, by what it sees and its fellows do: up to 1 to keep right, and -1 to keep left. */
  wariness = floats();
  /** A yielding unit sleeps from this tick on, clear or not. A walker has one only if it steps back after a shove. */
  awakeUntil = floats();

  private columns = this.listColumns();

  /** A new last slot with all its fields zero. Growth replaces the arrays, so none may be kept across a spawn. */
  claim(): number {
    if (this.end === this.mode.length) this.grow();
    return this.end++;
  }

  /** Moves the last slot's unit into this one, so that slots have no gaps. */
  release(slot: number): void {
    const last = --this.end;
    for (const [, column] of this.columns) {
      column[slot] = column[last];
      column[last] = 0;
    }
  }

  /** Moves the unit in slot `order[n]` to slot n. The order must name every slot once. */
  rearrange(order: Int32Array): void {
    // Going through one type of array keeps the gathering loop compiled for that type alone.
    const old = new Float64Array(this.end);
    const moved = new Float64Array(this.end);
    for (const [, column] of this.columns) {
      old.set(column.subarray(0, this.end));
      gather(old, order, moved);
      column.set(moved);
    }
  }

  looksAside(slot: number): boolean {
    return this.facingX[slot] !== 0 || this.facingY[slot] !== 0;
  }

  areEnemies(slot: number, other: number): boolean {
    const { team } = this;
    return team[slot] !== 0 && team[other] !== 0 && !this.areFriends(slot, other);
  }

  /** Whether two are of one team, or of allied ones. */
  areFriends(slot: number, other: number): boolean {
    const { team, allies } = this;
    return team[slot] === team[other] || (allies.length > 0 && allies[team[slot]]?.has(team[other]) === true);
  }

  /** Whether a unit may neither push nor pass another: an enemy, or the one that it follows. */
  isSolidTo(slot: number, other: number): boolean {
    return this.areEnemies(slot, other) || this.target[slot] === this.id[other];
  }

  /** Added to their offset, so that two units on the very same spot still have a line to part along. */
  tieBreak(slot: number, other: number): number {
    return (this.areSecret ? Math.sign(other - slot) : other - slot) * TIE_BREAK;
  }

  private listColumns(): [string, Float64Array][] {
    return Object.entries(this).filter(([, value]) => ArrayBuffer.isView(value));
  }

  private grow(): void {
    for (const [name, column] of this.columns)
      Object.assign(this, { [name]: grown(column, 2 * column.length) });
    this.columns = this.listColumns();
  }
}

export const isStanding = (mode: number): boolean => mode === FIXED || mode === FIRM;
