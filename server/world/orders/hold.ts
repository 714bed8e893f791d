import type { OrderKind, OrderParts } from "./kind.js";
import type { Ending, Order, Task, Unit } from "./records.js";

export class Hold implements OrderKind {
  constructor(private readonly parts: OrderParts) {}

  create(_unit: Unit, order: Order): Task {
    return { order, started: false };
  }

  begin(unit: Unit, task: Task): Ending {
    const { navigator, events } = this.parts;
    navigator.halt(unit);
    navigator.setStance(unit, "holding");
    events.announce(unit, task);
    return undefined;
  }

  end(unit: Unit): void {
    this.parts.navigator.setStance(unit, undefined);
  }
}
