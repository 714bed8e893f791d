import { Grid } from "../grid/grid.js";
import { Pathfinder } from "../search/pathfinder.js";
import type { GridMessage } from "./messages.js";

/** Cells and their tables. With more than one user they are never edited: the editor gets a copy. */
export interface Content {
  finder: Pathfinder;
  users: number;
}

/** A worker's copy of one of the main thread's grids. */
export interface Replica {
  content: Content;
  version: number;
}

export class Replicas {
  private readonly byId = new Map<number, Replica>();
  /** Those whose tables may need work. */
  private readonly unprepared = new Set<Content>();

  get(id: number): Replica {
    return this.byId.get(id) as Replica;
  }

  apply(message: GridMessage): void {
    const content = this.contentAfter(message);
    content.users++;
    const replica = this.byId.get(message.grid);
    if (replica) {
      this.release(replica.content);
      replica.content = content;
      replica.version = message.version;
    } else this.byId.set(message.grid, { content, version: message.version });
    this.unprepared.add(content);
  }

  forget(id: number): void {
    this.release(this.get(id).content);
    this.byId.delete(id);
  }

  release(content: Content): void {
    if (--content.users === 0) this.unprepared.delete(content);
  }

  /** A search may have earned its grid's tables some work. */
  searched(content: Content): void {
    if (content.users > 0) this.unprepared.add(content);
  }

  /** Builds a slice of tables, for each grid in turn. Returns whether any remain to be built. */
  improve(): boolean {
    const [content] = this.unprepared;
    if (this.unprepared.delete(content) && content.finder.improve()) this.unprepared.add(content);
    return this.unprepared.size > 0;
  }

  /** For a worker that is never idle: does the table work that searches have earned, until `deadline`. */
  spend(deadline: number): void {
    for (const { finder } of this.unprepared) while (performance.now() < deadline && finder.spend());
  }

  private contentAfter(message: GridMessage): Content {
    if (message.type === "share") return this.get(message.sameAs).content;
    if (message.type === "load") {
      const { area, cells } = message.whole;
      const grid = Grid.fromCells({ ...area, directions: message.directions }, cells);
      grid.mirrorLinks(message.links);
      return { finder: new Pathfinder(grid), users: 0 };
    }
    const present = this.get(message.base).content;
    const content =
      present.users === 1 && message.base === message.grid
        ? present
        : { finder: present.finder.fork(), users: 0 };
    for (const { area, cells } of message.patches) content.finder.grid.writeCells(area, cells);
    if (message.links) content.finder.grid.mirrorLinks(message.links);
    return content;
  }
}
