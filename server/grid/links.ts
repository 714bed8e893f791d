import { checkBoolean, checkNumber } from "../../shared/checks.js";
import type { GridLink, LinkOptions, Point } from "../../shared/space.js";
import { checkCell, type Size } from "./rect.js";

export const MAX_LINKS = 16_384;
export const MAX_LINK_COST = 10_000;
export const MAX_LINK_DURATION_MS = 3_600_000;
const MAX_LINK_CLASSES = 64;
const MAX_CLASS_NAME_LENGTH = 64;

const NONE: readonly GridLink[] = [];

function checkClasses(classes: readonly string[]): string[] {
  const isName = (name: unknown): boolean =>
    typeof name === "string" && name !== "" && name.length <= MAX_CLASS_NAME_LENGTH;
  if (Array.isArray(classes) && classes.length <= MAX_LINK_CLASSES && [...classes].every(isName))
    return [...classes];
  throw new TypeError(
    `the link's classes must be an array of at most ${MAX_LINK_CLASSES} names, each of 1 to ${MAX_CLASS_NAME_LENGTH} characters`,
  );
}

export function checkLink(id: number, from: Point, to: Point, options: LinkOptions, grid: Size): GridLink {
  if (typeof options !== "object" || options === null)
    throw new TypeError("the link's options must be an object, such as { cost: 2 }");
  const { cost = 1, oneWay = false, durationMs = 0, classes } = options;
  const link: GridLink = {
    id,
    from: checkCell("the link's from", from, grid),
    to: checkCell("the link's to", to, grid),
    cost: checkNumber("the link's cost", cost, 0, MAX_LINK_COST),
    oneWay: checkBoolean("the link's oneWay", oneWay),
    durationMs: checkNumber("the link's durationMs", durationMs, 0, MAX_LINK_DURATION_MS),
  };
  if (link.from.x === link.to.x && link.from.y === link.to.y)
    throw new RangeError(`the link's from and to are the same cell, ${link.to.x},${link.to.y}`);
  if (classes !== undefined) link.classes = checkClasses(classes);
  return link;
}

export function copyLink(link: GridLink): GridLink {
  const { from, to, classes } = link;
  return { ...link, from: { ...from }, to: { ...to }, ...(classes && { classes: [...classes] }) };
}

/** A grid's links, by id and by cell. A link is never changed once it is made, so grids share the objects. */
export class LinkSet {
  nextId = 1;
  private readonly byId = new Map<number, GridLink>();
  private byCell: Map<number, GridLink[]> | undefined;
  private list: readonly GridLink[] | undefined = NONE;

  constructor(private readonly width: number) {}

  get size(): number {
    return this.byId.size;
  }

  /** In the order of their ids. It is the same array until a link comes or goes. */
  get all(): readonly GridLink[] {
    this.list ??= [...this.byId.values()].sort((first, second) => first.id - second.id);
    return this.list;
  }

  get(id: number): GridLink | undefined {
    return this.byId.get(id);
  }

  at(cell: number): readonly GridLink[] {
    if (this.size === 0) return NONE;
    this.byCell ??= this.index();
    return this.byCell.get(cell) ?? NONE;
  }

  add(link: GridLink): void {
    if (this.size === MAX_LINKS) throw new RangeError(`a grid holds at most ${MAX_LINKS} links`);
    this.byId.set(link.id, link);
    this.nextId = Math.max(this.nextId, link.id + 1);
    this.list = this.byCell = undefined;
  }

  delete(id: number): void {
    this.byId.delete(id);
    this.list = this.byCell = undefined;
  }

  private index(): Map<number, GridLink[]> {
    const byCell = new Map<number, GridLink[]>();
    for (const link of this.all) {
      for (const { x, y } of [link.from, link.to]) {
        const cell = y * this.width + x;
        if (!byCell.get(cell)?.push(link)) byCell.set(cell, [link]);
      }
    }
    return byCell;
  }
}
