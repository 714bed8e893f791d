import type { PathFollowing } from "../routing/path-following.js";
import type { OrderEvents } from "./events.js";
import type { Ending, HoldOrder, Task, Unit } from "./records.js";
import type { Reducer } from "./reducer.js";

export class Hold implements Reducer<Task<HoldOrder>> {
  constructor(
    private readonly following: PathFollowing,
    private readonly events: OrderEvents,
  ) {}

  create(_unit: Unit, order: HoldOrder): Task<HoldOrder> {
    return { order, started: false };
  }

  begin(unit: Unit, task: Task<HoldOrder>): Ending {
    this.following.halt(unit);
    this.following.setStance(unit, "holding");
    this.events.announce(unit, task);
    return undefined;
  }

  end(unit: Unit): void {
    this.following.setStance(unit, undefined);
  }
}
