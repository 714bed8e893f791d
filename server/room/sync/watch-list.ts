import type { Session } from "../session.js";

export const MAX_WATCHED_UNITS = 1000;

/** What a watch list sends, and to whom. */
export interface Topic<Update> {
  /** The most work for all clients in one patch. What is left over goes with the next. */
  budget: number;
  allows(session: Session, id: number): boolean;
  describe(session: Session, id: number): { update: Update; work: number };
  /** The last word about a unit that is gone, or that the client may not watch any more. */
  nothing(id: number): Update;
  send(session: Session, updates: Update[]): void;
}

interface Watcher {
  units: Set<number>;
  unsent: Set<number>;
}

/** Tells clients about the units that they chose, whenever one changes. */
export class WatchList<Update extends { unit: number }> {
  /** In the order in which they will be served. */
  private readonly watchers = new Map<Session, Watcher>();
  /** How many watch each unit, since most changes concern nobody. */
  private readonly watched = new Map<number, number>();

  constructor(private readonly topic: Topic<Update>) {}

  /** Units that the client may not watch are left out, like units that do not exist. */
  watch(session: Session, ids: number[]): void {
    const units = new Set(ids.filter((id) => this.topic.allows(session, id)));
    // Those that were waiting stay first, so that asking again and again starves none.
    const waiting = [...(this.watchers.get(session)?.unsent ?? [])].filter((id) => units.has(id));
    this.forget(session);
    for (const id of units) this.watched.set(id, (this.watched.get(id) ?? 0) + 1);
    if (units.size > 0) this.watchers.set(session, { units, unsent: new Set([...waiting, ...units]) });
  }

  get isEmpty(): boolean {
    return this.watchers.size === 0;
  }

  unitsOf(session: Session): ReadonlySet<number> | undefined {
    return this.watchers.get(session)?.units;
  }

  reconnected(session: Session): void {
    const watcher = this.watchers.get(session);
    if (watcher) watcher.unsent = new Set(watcher.units);
  }

  forget(session: Session): void {
    for (const id of this.unitsOf(session) ?? []) this.release(id);
    this.watchers.delete(session);
  }

  changed(id: number): void {
    if (!this.watched.has(id)) return;
    for (const { units, unsent } of this.watchers.values()) if (units.has(id)) unsent.add(id);
  }

  /** Has those that a client may no longer watch sent their last word. */
  recheck(): void {
    for (const [session, { units, unsent }] of this.watchers)
      for (const id of units) if (!this.topic.allows(session, id)) unsent.add(id);
  }

  send(ready: ReadonlySet<Session>): void {
    const { topic, watchers } = this;
    let { budget } = topic;
    for (const [session, watcher] of [...watchers]) {
      if (budget <= 0) return;
      if (watcher.unsent.size === 0 || !ready.has(session) || session.connection.isBackedUp) continue;
      const updates: Update[] = [];
      for (const id of watcher.unsent) {
        if (budget <= 0) break;
        watcher.unsent.delete(id);
        if (topic.allows(session, id)) {
          const { update, work } = topic.describe(session, id);
          updates.push(update);
          budget -= work;
        } else {
          updates.push(topic.nothing(id));
          watcher.units.delete(id);
          this.release(id);
        }
      }
      // The order in which they changed may depend on other units.
      topic.send(
        session,
        updates.sort((a, b) => a.unit - b.unit),
      );
      watchers.delete(session);
      watchers.set(session, watcher);
    }
  }

  private release(id: number): void {
    const count = (this.watched.get(id) ?? 0) - 1;
    if (count > 0) this.watched.set(id, count);
    else this.watched.delete(id);
  }
}
