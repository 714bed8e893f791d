// Makes links of the references between markers. Most references are no way to walk, such as a button's to
// its door, so one counts only if a name says so, or if each of two markers is the other's destination.
import { isLedge, LONGEST_LEDGE } from "../../../shared/links.js";
import type { LinkOptions, Point } from "../../../shared/space.js";
import type { Grid } from "../../grid/grid.js";
import { quote, within } from "../problems.js";
import { scale } from "./geometry.js";
import { type Marker, scopedId } from "./markers.js";
import { meansControl, meansDestination, meansLedge, meansLink, meansPatrol } from "./names.js";
import { type Property, toProperties, truthOf } from "./properties.js";
import type { Rules } from "./rules.js";

/** What a link starts from: a marker, or an instance of a class in a list that a marker holds. */
type Source = Marker & { holder?: Marker };

export class LinkMaker {
  /** The markers at the ends of the links that were made. */
  readonly linked = new Set<Marker>();
  private readonly byId = new Map<string, Marker>();
  private readonly byName = new Map<string, Marker[]>();

  /** If the options have left out a part of the file, a reference to nothing is no error. */
  constructor(
    private readonly markers: Marker[],
    private readonly isWholeFile: boolean,
    private readonly rules: Rules,
  ) {
    for (const marker of markers) {
      this.byId.set(scopedId(marker.scope, marker.id), marker);
      // Two are enough to know that a name is ambiguous.
      if (marker.name)
        this.byName.set(marker.name, [marker, ...(this.byName.get(marker.name) ?? [])].slice(0, 2));
    }
  }

  /** A reference leads one way. Two that answer each other, on equal terms, make one link that goes both ways. */
  addTo(grid: Grid, pointOf: (marker: Marker) => Point): void {
    const sources = this.markers.filter(({ properties }) => properties.size > 0).flatMap(withInstances);
    const ways = new Map(sources.map((from) => [from, within(from.label, () => this.targetsOf(from))]));
    for (const [from, targets] of ways) {
      for (const to of targets) {
        within(`the link from ${from.label} to ${to.label}`, () => {
          const own = settingsOf(from);
          const answer = ways.get(to)?.has(from) && !own.oneWay ? settingsOf(to) : undefined;
          const shared = answer && !answer.oneWay && agree(own, answer) ? { ...answer, ...own } : undefined;
          if (shared) ways.get(to)?.delete(from);
          this.add(grid, [from, to], [pointOf(from), pointOf(to)], shared ?? { oneWay: true, ...own });
        });
      }
      for (const place of this.placesOf(from)) {
        within(`the link from ${from.label} to a point`, () => {
          const ends = [pointOf(from), scale(place, grid.cellsPerTile)];
          this.add(grid, [from], ends, { oneWay: true, ...settingsOf(from) });
        });
      }
    }
  }

  private add(grid: Grid, markers: Source[], ends: Point[], settings: LinkOptions): void {
    const [from, to = "a point"] = markers.map(({ label }) => label);
    const warn = (problem: string): void =>
      void this.rules.warnings.add(`the link from ${from} to ${to} ${problem}`);
    const cells = ends.map(({ x, y }) => grid.cellAt(x, y));
    if (cells.includes(-1)) warn("is left out: an end is off the grid");
    else if (cells[0] === cells[1]) warn("is left out: both ends are in one cell");
    else {
      const [start, end] = ends.map(({ x, y }) => ({ x: Math.floor(x), y: Math.floor(y) }));
      grid.link(start, end, settings);
      for (const marker of markers) this.linked.add(marker.holder ?? marker);
      if (cells.some((cell) => grid.blocked[cell])) warn("is closed: an end is in a wall");
      if (markers[0].names.some(meansLedge) && !isLedge(start, end))
        warn(
          `is a portal: a ledge's ends must be in one row or column, at most ${LONGEST_LEDGE} cells apart`,
        );
    }
  }

  private targetsOf(from: Marker): Set<Marker> {
    const targets = new Set<Marker>();
    for (const [key, property] of from.properties) {
      if (!property.targets) {
        for (const item of property.items ?? [property]) {
          const named = this.namedTarget(from, { ...property, value: item.value });
          if (named) targets.add(named);
        }
        continue;
      }
      const isLink = this.isNamedLink(from, property);
      const mayBeLink =
        meansDestination(property.name) && ![...from.names, ...from.layer.names].some(meansPatrol);
      for (const id of property.targets) {
        const to = this.byId.get(scopedId(from.scope, id));
        const isAnswered = to?.properties.get(key)?.targets?.includes(String(from.id));
        if (to && (isLink || (mayBeLink && isAnswered))) targets.add(to);
        if (to || !isLink) continue;
        const problem = `${quote(property.name)} refers to ${quote(id)}`;
        if (this.isWholeFile) throw new Error(`${problem}, which does not exist`);
        this.rules.warnings.add(`${from.label} makes no link: ${problem}, which is not loaded`);
      }
    }
    return targets;
  }

  /** The points that a moving platform passes are no destinations, nor are any beside one that is named as such. */
  private placesOf(from: Marker): Point[] {
    const isListed = ({ name }: Property): boolean => this.rules.lists("linkNames", [name]);
    const fields = [...from.properties.values()].filter(
      (field) =>
        field.places && (isListed(field) || !meansPatrol(field.name)) && this.isNamedLink(from, field),
    );
    const named = fields.filter((field) => isListed(field) || meansDestination(field.name));
    return (named.length > 0 ? named : fields).flatMap(({ places = [] }) => places);
  }

  private isNamedLink({ names, layer }: Marker, { name, className = "" }: Property): boolean {
    if (this.rules.lists("linkNames", [name, ...name.split("."), className])) return true;
    const all = [...names, ...layer.names];
    return (
      !meansControl(name) && (this.rules.lists("linkNames", all) || [name, className, ...all].some(meansLink))
    );
  }

  /** Tiled's references cannot leave their map, so in a world a destination is given by its name. */
  private namedTarget(from: Marker, property: Property): Marker | undefined {
    const { name, value } = property;
    const named = typeof value === "string" ? this.byName.get(value) : undefined;
    const isDestination = named && (meansDestination(name) || this.rules.lists("linkNames", [name]));
    if (!isDestination || !this.isNamedLink(from, property)) return undefined;
    if (named.length === 1) return named[0];
    this.rules.warnings.add(`${from.label} makes no link: several are named ${quote(value)}`);
    return undefined;
  }
}

/** Each instance in a list has a destination and settings of its own. */
function withInstances(holder: Marker): Source[] {
  const lists = new Map(holder.properties.written.map(({ name, items = [] }) => [name, items]));
  const instances = [...lists.values()].flat().filter(({ members }) => members);
  return [
    holder,
    ...instances.map((instance) => ({ ...holder, holder, properties: toProperties([instance]) })),
  ];
}

/** Only those that the marker gives. A value of the wrong kind is passed on, for the grid to refuse by name. */
function settingsOf({ properties }: Marker): LinkOptions {
  const read = (key: string, convert: (value: unknown) => unknown): object => {
    const { value = "" } = properties.get(key.toLowerCase()) ?? {};
    return String(value ?? "") === "" ? {} : { [key]: convert(value) ?? value };
  };
  const toNumber = (value: unknown): number | undefined =>
    Number.isNaN(Number(value)) ? undefined : Number(value);
  return {
    ...read("cost", toNumber),
    ...read("durationMs", toNumber),
    ...read("oneWay", truthOf),
    ...read("classes", (value) =>
      String(value)
        .trim()
        .split(/\s*,\s*/),
    ),
  };
}

function agree(a: LinkOptions, b: LinkOptions): boolean {
  return Object.entries(a).every(
    ([key, value]) => String(b[key as keyof LinkOptions] ?? value) === String(value),
  );
}
