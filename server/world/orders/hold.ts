import type { Navigator } from "../routing/navigator.js";
import type { OrderEvents } from "./events.js";
import type { OrderKind } from "./kind.js";
import type { Ending, HoldOrder, Task, Unit } from "./records.js";

export class Hold implements OrderKind<Task<HoldOrder>> {
  constructor(
    private readonly navigator: Navigator,
    private readonly events: OrderEvents,
  ) {}

  create(_unit: Unit, order: HoldOrder): Task<HoldOrder> {
    return { order, started: false };
  }

  begin(unit: Unit, task: Task<HoldOrder>): Ending {
    this.navigator.halt(unit);
    this.navigator.setStance(unit, "holding");
    this.events.announce(unit, task);
    return undefined;
  }

  end(unit: Unit): void {
    this.navigator.setStance(unit, undefined);
  }
}
