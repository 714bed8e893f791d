// A client's questions about its own units. They change nothing, so each is answered as soon as its search is, and
// not again after a reconnection.
import type { ServerMessages } from "../../../shared/protocol.js";
import { MAX_COORDINATE, type Point } from "../../../shared/space.js";
import type { World } from "../../world/world.js";
import type { Session } from "../session.js";
import { TokenBucket } from "../token-bucket.js";

/** Enough for a preview under the pointer. Two seconds' worth may come at once, or be under way. */
const QUERIES_PER_SECOND = 30;
const BURST_SECONDS = 2;
/** A query counts once more for every this many. */
const CELLS_PER_QUERY = 1024;
const CORNERS_PER_QUERY = 128;
const MAX_CORNERS = 1024;
const MAX_CELLS = 32_768;
/** On open ground, a budget reaches fewer cells than three times its square. */
const MAX_BUDGET = 100;

interface Asker {
  bucket: TokenBucket;
  underWay: number;
}

type Answer =
  ["nav:previewed", ServerMessages["nav:previewed"]] | ["nav:reached", ServerMessages["nav:reached"]];

export class Queries {
  private readonly askers = new WeakMap<Session, Asker>();

  constructor(
    private readonly world: World,
    private readonly onRefused: (session: Session, reason: string) => void,
  ) {}

  /** On a small map, no budget can make an answer too large. */
  get maxBudget(): number {
    return this.cellCount <= MAX_CELLS ? MAX_COORDINATE : MAX_BUDGET;
  }

  preview(session: Session, unit: number, goal: Point, order: number | undefined): void {
    this.run(session, order, 0, async ({ bucket }) => {
      const { status, points, distance, more } = await this.world.previewAhead(unit, goal, MAX_CORNERS);
      bucket.overdraw(points.length / CORNERS_PER_QUERY);
      return [
        "nav:previewed",
        { status, points: points.flatMap(({ x, y }) => [x, y]), distance, ...(more && { more }) },
      ];
    });
  }

  reachable(session: Session, unit: number, budget: number, order: number | undefined): void {
    this.run(session, order, Math.min(this.cellCount, 3 * budget * budget), async () => {
      const cells = await this.world.reachable(unit, budget);
      // Links can lead further than any budget suggests.
      if (cells.length > MAX_CELLS)
        throw new RangeError(`more than ${MAX_CELLS} cells are within that budget`);
      return ["nav:reached", { cells: cells.flatMap(({ x, y, cost }) => [x, y, cost]) }];
    });
  }

  private get cellCount(): number {
    return this.world.grid.width * this.world.grid.height;
  }

  private refuse(session: Session, reason: string, order: number | undefined): void {
    session.sendError(reason, order);
    this.onRefused(session, reason);
  }

  private async run(
    session: Session,
    order: number | undefined,
    cells: number,
    ask: (asker: Asker) => Promise<Answer>,
  ): Promise<void> {
    const asker = this.askers.get(session) ?? {
      bucket: new TokenBucket(QUERIES_PER_SECOND, BURST_SECONDS),
      underWay: 0,
    };
    this.askers.set(session, asker);
    if (
      asker.underWay >= QUERIES_PER_SECOND * BURST_SECONDS ||
      !asker.bucket.take(1 + cells / CELLS_PER_QUERY)
    ) {
      this.refuse(session, "too many queries a second", order);
      return;
    }
    asker.underWay++;
    try {
      const [type, answer] = await ask(asker);
      if (session.isLive) session.send(type, order === undefined ? answer : { ...answer, order });
    } catch (error) {
      this.refuse(session, (error as Error).message, order);
    } finally {
      asker.underWay--;
    }
  }
}
