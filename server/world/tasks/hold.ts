import { Task } from "./task.js";

export class HoldTask extends Task {
  readonly activity = "hold";

  begin(): void {
    this.context.steering.halt(this.unit);
    this.setHolding(true);
    this.context.orders.announce(this);
  }

  override ended(): void {
    this.setHolding(false);
  }

  private setHolding(holding: boolean): void {
    this.unit.holding = holding;
    this.context.scene.refreshMode(this.unit);
  }
}
