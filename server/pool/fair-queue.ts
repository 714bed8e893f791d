import { Line } from "../../shared/line.js";

export interface Queue<Item> {
  readonly size: number;
  push(item: Item): void;
  /** Takes the next item, of which there must be one. `work` returns its cost in ms, and so does this. */
  serve(work: (item: Item) => number): number;
}

/** The work that a member may do before its turn passes. */
export const TURN_MS = 0.25;

interface Member<Item> {
  key: number;
  creditMs: number;
  queue: Queue<Item>;
}

/** Deficit round robin: a member that overspends its turn sits out rounds until the others have caught up. */
class Turns<Item> implements Queue<Item> {
  size = 0;
  private readonly members = new Map<number, Member<Item>>();
  private readonly round = new Line<Member<Item>>();

  constructor(
    private readonly keyOf: (item: Item) => number,
    private readonly makeQueue: () => Queue<Item>,
  ) {}

  push(item: Item): void {
    const key = this.keyOf(item);
    let member = this.members.get(key);
    if (!member) {
      member = { key, creditMs: TURN_MS, queue: this.makeQueue() };
      this.members.set(key, member);
      this.round.push(member);
    }
    member.queue.push(item);
    this.size++;
  }

  serve(work: (item: Item) => number): number {
    let member = this.round.take();
    while (member.creditMs <= 0) {
      member.creditMs += TURN_MS;
      this.round.push(member);
      member = this.round.take();
    }
    this.size--;
    const costMs = member.queue.serve(work);
    member.creditMs -= costMs;
    if (member.queue.size > 0) this.round.putBack(member);
    else this.members.delete(member.key);
    return costMs;
  }
}

/** Shares time equally between rooms, and a room's share equally between its players. */
export function fairQueue<Item extends { room: number; player: number }>(): Queue<Item> {
  const playersOfOneRoom = (): Queue<Item> =>
    new Turns<Item>(
      (item) => item.player,
      () => new Line(),
    );
  return new Turns((item) => item.room, playersOfOneRoom);
}
