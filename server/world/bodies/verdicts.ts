// Which units the host's `canSee` lets a side know of. A step cannot call the host, or a replay could not repeat it.
// So it notes its questions, and takes a unit for hidden until the host has answered, between two steps.

import type { Side } from "../../../shared/commands/orders.js";
import { addEntry, type BySide, entryOf, isSameSide, keepEntries } from "../base/by-side.js";
import type { Clock } from "../base/clock.js";

/** A question is put before each step, until no order has needed its answer for this long. */
const QUESTION_SECONDS = 2;

export class Verdicts {
  state = { shown: new Map() as BySide<{ side: Side }> };
  /** No step depends on these, only what the host is asked. */
  private readonly questions: BySide<{ side: Side; neededAt: number }> = new Map();

  constructor(private readonly clock: Clock) {}

  shows(side: Side, id: number): boolean {
    this.questionOn(side, id).neededAt = this.clock.tick;
    return this.isShown(side, id);
  }

  set(side: Side, id: number, isShown: boolean): void {
    keepEntries(this.state.shown, id, (entry) => !isSameSide(entry.side, side));
    if (isShown) addEntry(this.state.shown, id, { side });
  }

  /** Puts the open questions to the host, and gives the verdicts that have to be set anew. */
  changes(ask: (side: Side, id: number) => boolean): [Side, number, boolean][] {
    // A restored world has its verdicts, but not its questions.
    for (const [id, entries] of this.state.shown) for (const { side } of entries) this.questionOn(side, id);
    return [...this.questions].flatMap(([id, questions]) =>
      questions.flatMap(({ side, neededAt }): [Side, number, boolean][] => {
        const isShown = this.isRecent(neededAt) && ask(side, id);
        return isShown === this.isShown(side, id) ? [] : [[side, id, isShown]];
      }),
    );
  }

  dropOldQuestions(): void {
    for (const id of this.questions.keys())
      keepEntries(
        this.questions,
        id,
        ({ side, neededAt }) => this.isRecent(neededAt) || this.isShown(side, id),
      );
  }

  private isShown(side: Side, id: number): boolean {
    return entryOf(this.state.shown, id, side) !== undefined;
  }

  private isRecent(tick: number): boolean {
    return this.clock.secondsSince(tick) < QUESTION_SECONDS;
  }

  private questionOn(side: Side, id: number): { neededAt: number } {
    return (
      entryOf(this.questions, id, side) ?? addEntry(this.questions, id, { side, neededAt: this.clock.tick })
    );
  }
}
