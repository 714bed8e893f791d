// Priority inheritance with backtracking (Okumura, Machida, Défago and Tamura, "PIBT", 2019). In order of priority,
// each unit claims the best cell beside it. A unit that is there must then choose, with its pusher's priority; if it
// cannot move, the pusher tries its next cell. Units are not in lock step, so this runs in every tick, on the cells
// where their present steps end. That also clears a walker's way before it gets there.
import { WALKING } from "../../bodies/bodies.js";
import type { Facts } from "../../bodies/facts.js";
import type { Agent, Intent } from "../../routing/agent.js";
import { openLinkFrom } from "../../routing/crossings.js";
import { holdUpOf } from "../../routing/progress.js";
import type { MotionParts } from "../motion.js";
import type { Board } from "./board.js";
import type { Choices } from "./choices.js";
import { sideOf } from "./occupancy.js";
import { Priorities } from "./priorities.js";
import { mayPush } from "./tile-detours.js";
import { TILES } from "./tuning.js";

/** One unit's turn, with all that it pushes. */
interface Turn {
  leader: number;
  facts: Facts;
  /** How many units are being pushed, one behind the other. */
  depth: number;
  /** The leader's next cells, once a unit has had to get off them. */
  way: number[] | undefined;
  /** Cells that nobody may be pushed into. */
  kept: number[] | undefined;
  /** Whether a push has met something that will pass, such as a claim from an earlier turn. */
  metTraffic: boolean;
}

export class RightOfWay {
  /** The units that are to leave through the link on their cell in this tick. */
  readonly byLink = new Set<number>();
  /** By slot, for this tick: the leader in whose turn a unit chose, or -1; and the cell that it was granted. */
  private leaders = new Int32Array(0);
  private grants = new Int32Array(0);
  private readonly lettingOut = new Set<number>();
  private readonly priorities: Priorities;

  constructor(
    private readonly parts: MotionParts,
    private readonly board: Board,
    private readonly choices: Choices,
  ) {
    this.priorities = new Priorities(parts.roster);
  }

  /** Grants each unit its next cell, for this tick. */
  settle(facts: Facts): void {
    const { board, priorities } = this;
    const { bodies, inSlot } = this.parts.roster;
    const { mode, end, x } = bodies;
    if (this.grants.length < end)
      [this.grants, this.leaders] = [new Int32Array(x.length), new Int32Array(x.length)];
    this.leaders.fill(-1, 0, end);
    this.grants.fill(-1, 0, end);
    this.byLink.clear();
    this.lettingOut.clear();
    board.clear();
    this.choices.beginTick();
    for (let slot = 0; slot < end; slot++) {
      const agent = inSlot[slot];
      if (mode[slot] === WALKING ? this.choices.intentOf(agent, facts) : isSteered(agent)) {
        priorities.enter(agent);
        this.choices.budgetOf(agent).spend(TILES.glance);
      }
      if (mode[slot] !== WALKING) agent.intent = undefined;
      board.add(agent);
      if (agent.intent?.letsOut) this.lettingOut.add(slot);
    }
    const turn: Turn = { leader: -1, facts, depth: 0, way: undefined, kept: undefined, metTraffic: false };
    for (const leader of priorities.take()) {
      turn.leader = leader;
      turn.way = undefined;
      turn.metTraffic = false;
      if (this.leaders[leader] < 0) this.takeTurn(turn);
    }
  }

  /** The unit that must move before this one can, or -1. */
  aheadOf(slot: number): number {
    const leaver = this.board.leaverAheadOf(slot);
    return leaver >= 0 || this.grants[slot] < 0 ? leaver : this.board.occupantOf(slot, this.grants[slot]);
  }

  /** Whether a walker stands with a next cell in mind, and has been granted none. */
  isWaiting(slot: number): boolean {
    const { board } = this;
    return (
      this.grants[slot] < 0 && board.wishes[slot] >= 0 && !board.isStepping(slot) && !this.byLink.has(slot)
    );
  }

  hasChosen(slot: number): boolean {
    return this.leaders[slot] >= 0;
  }

  /** The cell that a unit on a centre may step to, or -1. After that one, a fast walker goes on while its way is clear. */
  grantOf({ slot, intent }: Agent): number {
    const { board } = this;
    if (this.grants[slot] !== board.anchors[slot]) return this.grants[slot];
    const next = intent?.next ?? -1;
    if (next < 0 || board.claimantOf(slot, next) >= 0) return -1;
    this.grants[slot] = next;
    return next;
  }

  private takeTurn(turn: Turn): void {
    const { leader } = turn;
    const { inSlot } = this.parts.roster;
    if (this.lettingOut.size > 0 && this.lettingOut.has(leader))
      this.letOut(turn, inSlot[leader].intent as Intent);
    if (this.leaders[leader] >= 0 || this.choose(leader, -1, turn) || turn.metTraffic) return;
    const { intent } = inSlot[leader];
    if (!intent) return;
    const other = this.board.occupantOf(leader, this.board.wishes[leader]);
    if (other >= 0 && this.leaders[other] === leader)
      intent.letsOut ??= { id: inSlot[other].id, cell: this.board.anchors[other] };
  }

  /**
   * The swap of Okumura's LaCAM (2023). A walker that has pushed a unit into a dead end lends it its priority. That
   * unit pushes it back, until there is a cell off the walker's way to step into.
   */
  private letOut(turn: Turn, intent: Intent): void {
    const { roster, clock } = this.parts;
    const { anchors } = this.board;
    const { leader } = turn;
    const { id, cell } = intent.letsOut as NonNullable<Intent["letsOut"]>;
    const other = roster.byId.get(id);
    const way = this.wayOf(turn);
    const index = other ? way.indexOf(anchors[other.slot]) : -1;
    if (!other || index < 0 || !mayPush(roster.bodies, leader, other.slot)) intent.letsOut = undefined;
    else if (this.leaders[other.slot] < 0) {
      const { slot } = other;
      const kept = [anchors[leader], ...way, cell];
      this.begin(slot, turn);
      // To step aside is no use if that fills the way, or the dead end, again.
      const aside = this.firstOf(this.choices.ofIdle(other, leader, way), slot, { ...turn, kept });
      this.end(slot, aside >= 0 ? aside : this.firstOf([kept[index]], slot, turn));
      if (other.step) holdUpOf(roster.inSlot[leader]).queueMovedAt = clock.tick;
    }
  }

  /** Returns whether the unit has been granted a way out of its cell. */
  private choose(slot: number, pusher: number, turn: Turn): boolean {
    this.begin(slot, turn);
    const wish = this.board.wishes[slot];
    const cell =
      wish >= 0 && this.isFlowing(slot, wish) && this.clear(slot, wish, turn)
        ? wish
        : this.pick(slot, pusher, turn);
    if (cell < 0 && pusher >= 0 && this.mayLeaveByLink(slot, turn.leader)) this.byLink.add(slot);
    this.end(slot, cell);
    return cell >= 0 || this.byLink.has(slot);
  }

  /** A unit's own cell stays claimed while it chooses, as a ring of units could never start to turn. */
  private begin(slot: number, { leader }: Turn): void {
    this.leaders[slot] = leader;
    this.board.claim(slot, this.board.anchors[slot]);
  }

  private end(slot: number, cell: number): void {
    const { board } = this;
    this.grants[slot] = cell;
    if (cell < 0) return;
    board.claim(slot, cell);
    board.release(slot, board.anchors[slot]);
  }

  /** Whether a walker's next cell is empty, or its occupant walks on, so that there is no call to look round. */
  private isFlowing(slot: number, cell: number): boolean {
    const { board } = this;
    const other = board.occupantOf(slot, cell);
    if (other < 0 || this.leaders[other] >= 0) return true;
    return board.isStepping(other) && board.wishes[other] !== board.anchors[slot];
  }

  /** The best cell that a unit can get, or -1. */
  private pick(slot: number, pusher: number, turn: Turn): number {
    const { board, choices } = this;
    const { roster } = this.parts;
    const agent = roster.inSlot[slot];
    const { intent, steering } = agent;
    if (steering) return this.firstOf(choices.ofSteered(agent, steering), slot, turn);
    if (!intent) return this.firstOf(choices.ofIdle(agent, turn.leader, this.wayOf(turn)), slot, turn);
    if (board.wishes[slot] >= 0) {
      const { onward, astray } = choices.ofWalker(agent, intent, turn.facts);
      const cell = this.firstOf(onward, slot, turn);
      if (cell >= 0 || pusher < 0) return cell;
      // A walker that only waits its turn keeps its place, until that has cost the leader a step's time.
      const { mode, stalledTicks, stride } = roster.bodies;
      const { leader } = turn;
      const waitsItsTurn = !onward.includes(board.anchors[pusher]) && !this.priorities.isLast(slot);
      if (!waitsItsTurn || mode[leader] !== WALKING || stalledTicks[leader] * stride[leader] >= 1) {
        const way = this.wayOf(turn);
        const offWayFirst = astray.toSorted((a, b) => Number(way.includes(a)) - Number(way.includes(b)));
        return this.firstOf(offWayFirst, slot, turn);
      }
    }
    turn.metTraffic = true;
    return -1;
  }

  private firstOf(cells: number[], slot: number, turn: Turn): number {
    for (const cell of cells) if (this.clear(slot, cell, turn)) return cell;
    return -1;
  }

  /** Returns whether a cell is free for a unit, or its occupant has been made to leave it. */
  private clear(slot: number, cell: number, turn: Turn): boolean {
    const { board, leaders } = this;
    const { bodies } = this.parts.roster;
    const { leader } = turn;
    if (turn.kept?.includes(cell)) return false;
    const claimant = board.claimantOf(slot, cell);
    const other = claimant >= 0 ? claimant : board.occupantOf(slot, cell);
    if (other >= 0) this.shareHeadway(slot, other);
    if (claimant >= 0) {
      turn.metTraffic ||= leaders[claimant] !== leader;
      return false;
    }
    // A diagonal step needs the two cells that it passes between, and pushes nobody out of those.
    const from = board.anchors[slot];
    const side = sideOf(from, cell, this.parts.grid.width);
    if (side >= 0 && !(board.isFree(slot, side) && board.isFree(slot, from + cell - side))) return false;
    if (other < 0 || leaders[other] >= 0) return true;
    turn.metTraffic ||= bodies.mode[other] > WALKING || turn.depth === TILES.farthest;
    if (turn.depth === TILES.farthest || !mayPush(bodies, slot, other) || bodies.areEnemies(leader, other))
      return false;
    if (this.priorities.isLast(leader)) return false;
    // The step in which a move ends leaves the unit on its goal.
    const hasJustArrived =
      bodies.mode[other] < WALKING && this.parts.roster.inSlot[other].rest?.tick === this.parts.clock.tick;
    turn.metTraffic ||= hasJustArrived;
    if (hasJustArrived) return false;
    this.shareHeadway(other, leader);
    turn.depth++;
    const hasLeft = this.choose(other, slot, turn);
    turn.depth--;
    return hasLeft;
  }

  /** A follower goes through any link for its target. Others must be able to come back, and a walker goes only in a deadlock. */
  private mayLeaveByLink(slot: number, leader: number): boolean {
    const { bodies, inSlot } = this.parts.roster;
    const { profile, intent } = inSlot[slot];
    const open = openLinkFrom(profile, this.board.anchors[slot]);
    if (!open) return false;
    if (bodies.target[slot] === bodies.id[leader]) return true;
    const isDeadlock = bodies.target[leader] === 0 && this.parts.progress.isHeldUp({ slot: leader });
    return (!intent || isDeadlock) && !profile.searchGrid.linkById(open.link)?.oneWay;
  }

  private wayOf(turn: Turn): number[] {
    turn.way ??= this.choices.wayOf(this.parts.roster.inSlot[turn.leader]);
    return turn.way;
  }

  /** A queue that moves is headway for everyone in it. */
  private shareHeadway(slot: number, other: number): void {
    const { roster, progress } = this.parts;
    const { mode } = roster.bodies;
    if (mode[slot] !== WALKING || !progress.isHeldUp({ slot })) return;
    if (mode[other] === WALKING || roster.inSlot[other].crossing)
      progress.hearOfHeadway(holdUpOf(roster.inSlot[slot]), other);
  }
}

const isSteered = ({ steering, paused, knockback, crossing }: Agent): boolean =>
  steering !== undefined && !paused && !knockback && !crossing;
