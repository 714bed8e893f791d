/** Each owner's units. */
export class Owners {
  /** By owner and id: how many units came into the world before it. Ids do not tell that where units may be hidden. */
  private readonly ranks = new Map<string, Map<number, number>>();
  /** Those that have been handed a unit since they were last put in order. */
  private readonly unsorted = new Set<string>();
  private added = 0;

  add(id: number, owner: string, rank = this.added++): void {
    this.ranks.set(owner, (this.ranks.get(owner) ?? new Map<number, number>()).set(id, rank));
  }

  remove(id: number, owner: string): void {
    const ranks = this.ranks.get(owner);
    if (!ranks?.delete(id) || ranks.size > 0) return;
    this.ranks.delete(owner);
    this.unsorted.delete(owner);
  }

  handOver(id: number, from: string, to: string): void {
    const rank = this.ranks.get(from)?.get(id);
    this.remove(id, from);
    this.add(id, to, rank);
    this.unsorted.add(to);
  }

  /** Oldest first. */
  idsOf(owner: string): number[] {
    if (this.unsorted.delete(owner))
      this.ranks.set(owner, new Map([...(this.ranks.get(owner) ?? [])].sort(([, a], [, b]) => a - b)));
    return [...(this.ranks.get(owner)?.keys() ?? [])];
  }
}
