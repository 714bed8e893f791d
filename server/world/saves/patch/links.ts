// A level numbers its links anew each time it is read, so they are known by their fields, or else by their ends.
import type { GridLink } from "../../../../shared/space.js";
import type { GridData } from "../../../grid/grid-data.js";
import { MAX_LINKS } from "../../../grid/links.js";
import { Misfit } from "../file.js";
import type { Frame } from "./frame.js";

type Links = readonly GridLink[];

const fieldsOf = ({ from, to, cost, oneWay, durationMs, classes }: GridLink): string =>
  JSON.stringify([from.x, from.y, to.x, to.y, cost, oneWay, durationMs, classes]);
const endsOf = ({ from, to }: GridLink): string =>
  [`${from.x},${from.y}`, `${to.x},${to.y}`].sort().join(" ");

export function areSameLinks(first: Links, second: Links): boolean {
  const [these, those] = [first, second].map((links) => links.map(fieldsOf).sort().join());
  return these === those;
}

/** A level's links under the ids of their twins in a world, or 0 for those that it lacks. */
export function numberAsIn(world: Links, level: Links): GridLink[] {
  const ids = new Map<GridLink, number>();
  pair(level, world, fieldsOf, ids);
  return level.map((link) => ({ ...link, id: ids.get(link) ?? 0 }));
}

/** A level's links less those that the world removed, plus those that it added; and the level's, under their ids. */
export function mergeLinks(
  saved: GridData,
  formerLevel: Links,
  level: Links,
  frame: Frame,
): Pick<GridData, "links" | "nextLinkId"> & { levelLinks: GridLink[] } {
  const former = formerLevel.map((link) => ({
    ...link,
    from: frame.move(link.from),
    to: frame.move(link.to),
  }));
  const formerIds = new Set(former.map(({ id }) => id));
  const added = saved.links
    .filter(({ id }) => !formerIds.has(id))
    .map((link) => {
      const name = `link ${link.id}`;
      return { ...link, from: frame.keep(name, link.from), to: frame.keep(name, link.to) };
    });

  const ids = new Map<GridLink, number>();
  pair(level, pair(level, former, fieldsOf, ids), endsOf, ids);
  const own = pair(level, added, fieldsOf, ids);
  let { nextLinkId } = saved;
  const levelLinks = level.map((link) => ({ ...link, id: ids.get(link) ?? nextLinkId++ }));
  const standing = new Set(saved.links.map(({ id }) => id));
  const links = [...own, ...levelLinks.filter(({ id }) => standing.has(id) || id >= saved.nextLinkId)];
  if (links.length > MAX_LINKS)
    throw new Misfit(
      `the level's links and the world's own are more than the ${MAX_LINKS} that a grid holds`,
    );
  return { links: links.sort((first, second) => first.id - second.id), nextLinkId, levelLinks };
}

/** Gives each link that has no id yet that of a candidate with the same key. Returns the candidates left over. */
function pair(
  links: Links,
  candidates: Links,
  keyOf: (link: GridLink) => string,
  ids: Map<GridLink, number>,
): GridLink[] {
  const byKey = new Map<string, GridLink[]>();
  for (const link of candidates) if (!byKey.get(keyOf(link))?.push(link)) byKey.set(keyOf(link), [link]);
  for (const link of links) {
    const twin = ids.has(link) ? undefined : byKey.get(keyOf(link))?.shift();
    if (twin) ids.set(link, twin.id);
  }
  return [...byKey.values()].flat();
}
