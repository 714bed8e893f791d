const MAX_SPARES = 2;

/** Idle searches, kept for their arrays. They are shared by every grid on the thread. */
export class Spares<Search extends { release(): void }> {
  private readonly idle: Search[] = [];

  constructor(private readonly make: () => Search) {}

  take(): Search {
    return this.idle.pop() ?? this.make();
  }

  give(search: Search): void {
    search.release();
    if (this.idle.length < MAX_SPARES) this.idle.push(search);
  }
}

const specimens: object[] = [];

/** A full collection that finds no instance of a class makes V8 drop all compiled code that uses it. So one is kept. */
export function keepSpecimen(instance: object): void {
  specimens.push(instance);
}
