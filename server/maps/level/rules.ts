// What a level's names and properties do to its cells, given the user's options.
import { MAX_PENALTY } from "../../../shared/space.js";
import { listNames, quote } from "../problems.js";
import type { MapOptions } from "../types.js";
import { type FenceStyle, NO_FENCE, readFenceStyle } from "./fence-style.js";
import {
  deniesSpawn,
  fold,
  mayBeWall,
  meansCollision,
  meansSpawn,
  meansWalkable,
  meansWall,
  speaksForItself,
} from "./names.js";
import { NO_PROPERTIES, type Properties, type Property, truthOf } from "./properties.js";

/** What a layer, tile or object does to the cells under it. A field left out leaves them as they are. */
export interface Paint {
  blocked: boolean;
  penalty?: number;
  terrain?: string;
  /** It may be meant as a wall: the warning to give if any of its cells stays open. */
  doubt?: string;
}

export const NO_PAINT: Paint = { blocked: false };

const COLLISION_LAYERS = ["walls", "obstacles", "blocked"];
const COLLISION_PROPERTIES = ["collides", "collision", "blocked", "solid", "ge_collide"];
const DIRECTED_PROPERTY = /^ge_(collide|cost)_(up|down|left|right)(?:-(left|right))?/;

export const changesCells = ({ blocked, penalty, terrain }: Paint): boolean =>
  blocked || (penalty ?? terrain) !== undefined;

export const hasEffect = (paint: Paint): boolean => changesCells(paint) || paint.doubt !== undefined;

/** Blocking adds up; for the rest, the more particular paint wins. */
export function overlay(general: Paint, particular: Paint): Paint {
  return {
    blocked: general.blocked || particular.blocked,
    penalty: particular.penalty ?? general.penalty,
    terrain: particular.terrain ?? general.terrain,
    doubt: general.doubt ?? particular.doubt,
  };
}

export const opened = (paint: Paint): Paint => ({ ...paint, blocked: false, doubt: undefined });

const THING_OPTIONS = ["collisionNames", "spawnNames", "linkNames", "fenceNames"] as const;

type NameOption = "collisionLayers" | "ignoreLayers" | (typeof THING_OPTIONS)[number];

export class Rules {
  readonly warnings = new Set<string>();
  private readonly keys;
  private readonly used = new Set<string>();

  constructor(private readonly options: MapOptions) {
    const keys = (given: string[] = [], builtIn: string[]): string[] => [...given.map(fold), ...builtIn];
    this.keys = {
      collision: keys(options.collisionProperties, COLLISION_PROPERTIES),
      walkable: keys(options.walkableProperties, ["walkable"]),
      penalty: keys(options.penaltyProperties, ["penalty"]),
      terrain: keys(options.terrainProperties, ["terrain"]),
    };
  }

  /** Whether the user's option lists any of these names. */
  lists(option: NameOption, names: string[]): boolean {
    const listed = this.options[option]?.filter((given) => names.some((name) => fold(name) === fold(given)));
    if (!listed) return false;
    for (const given of listed) this.used.add(`${option} ${given}`);
    return listed.length > 0;
  }

  /** Warnings for the names given that nothing has matched. */
  unusedNames(): string[] {
    return THING_OPTIONS.flatMap((option) => {
      const unused = this.options[option]?.filter((given) => !this.used.has(`${option} ${given}`)) ?? [];
      return unused.length > 0
        ? `no object has the name, class or layer ${listNames(unused)} (${option})`
        : [];
    });
  }

  /** `names` are the layer's own; `path` is how an option can single it out. */
  layerPaint(path: string, names: string[], properties = NO_PROPERTIES, group = NO_PAINT): Paint {
    const byName = {
      blocked: names.some((name) => COLLISION_LAYERS.includes(fold(name)) || meansCollision(name)),
      doubt: names.some(mayBeWall) ? doubt("layer", path, "--collision-layer", "collisionLayers") : undefined,
    };
    const inherited = overlay(group, byName);
    return overlay(this.isPassable(properties) ? opened(inherited) : inherited, this.paintOf(properties));
  }

  /** Of a tile, an object or an entity, by its name and class and its properties. */
  thingPaint(names: string[], properties: Properties): Paint {
    const own = this.paintOf(properties);
    if (this.isPassable(properties)) return own;
    const doubtful = names.find(mayBeWall);
    const byName = {
      blocked:
        this.lists("collisionNames", names) || names.some((name) => meansWall(name) || meansCollision(name)),
      doubt: doubtful && doubt("name", doubtful, "--collision-name", "collisionNames"),
    };
    return overlay(byName, own);
  }

  /** Of a layer, a tile, a shape, an object or an entity, over the style of what holds it. */
  fenceStyle(names: string[], properties: Properties, general = NO_FENCE): FenceStyle {
    const isListed = this.lists("fenceNames", names);
    return readFenceStyle(names, properties, isListed ? { ...general, madeBy: "option" } : general);
  }

  /** Whether a class means something by its name, or by an option. */
  understands(className: string): boolean {
    return speaksForItself(className) || THING_OPTIONS.some((option) => this.lists(option, [className]));
  }

  /** Whether the properties say outright that their owner does not block. */
  isPassable(properties: Properties): boolean {
    if (properties.size === 0) return false;
    const verdicts = this.verdicts(properties);
    return verdicts.includes(false) && !verdicts.includes(true);
  }

  /** A thing's own names and properties count for more than those of its layers. */
  isSpawn(names: string[], layerNames: string[], properties: Properties, isPlayer = false): boolean {
    const said = truthOf(properties.get("spawn")?.value);
    if (said !== undefined) return said;
    if (this.lists("spawnNames", names) || isPlayer) return true;
    if (names.some(deniesSpawn)) return false;
    return this.lists("spawnNames", layerNames) || [...names, ...layerNames].some(meansSpawn);
  }

  private paintOf(properties: Properties): Paint {
    if (properties.size === 0) return NO_PAINT;
    const first = (keys: string[]): Property | undefined =>
      keys.map((key) => properties.get(key)).find((property) => (property?.value ?? "") !== "");
    const penalty = first(this.keys.penalty);
    const terrain = first(this.keys.terrain);
    return {
      doubt: this.reviewUnused(properties),
      blocked: this.verdicts(properties).includes(true),
      penalty: penalty ? toPenalty(penalty) : this.costPenalty(first(["ge_cost"])),
      terrain: terrain && String(terrain.value),
    };
  }

  /** For each property that could say so, whether it says that its owner blocks. */
  private verdicts(properties: Properties): (boolean | undefined)[] {
    const verdict = (key: string, blocking: boolean): boolean | undefined => {
      const { name, value = "", isInherited } = properties.get(key) ?? {};
      const truth = truthOf(value);
      if (truth === undefined && value !== "") {
        this.warnings.add(
          `the property ${quote(name)} is ${quote(value)}, neither true nor false, so it is not used`,
        );
      }
      if (truth === blocking) return true;
      return truth === undefined || isInherited ? undefined : false;
    };
    return [
      ...this.keys.collision.map((key) => verdict(key, true)),
      ...this.keys.walkable.map((key) => verdict(key, false)),
    ];
  }

  /** Warns of the directed properties that no fence stands for, and gives the doubt that one such as "isSolid" raises. */
  private reviewUnused(properties: Properties): string | undefined {
    let found: string | undefined;
    for (const [key, { name, value }] of properties) {
      if (key.includes(".") || Object.values(this.keys).some((keys) => keys.includes(key))) continue;
      const truth = truthOf(value);
      const [, kind, ...sides] = DIRECTED_PROPERTY.exec(key) ?? [];
      if (kind) {
        // A fence on either side of a corner bars the diagonal step too.
        const isFenced =
          kind === "collide" && sides.some((side) => truthOf(properties.get(`ge_collide_${side}`)?.value));
        if (truth === false || isFenced) continue;
        const reason =
          kind === "cost" ? "a cell costs the same from every side" : "a fence needs a side, and true";
        this.warnings.add(`the one-way property ${quote(name)} is not used: ${reason}`);
      } else if (mayBeWall(name)) {
        if (truth) found = doubt("property", name, "--collision-property", "collisionProperties");
      } else if (truth === false && meansWalkable(name)) {
        found = doubt("property", name, "--walkable-property", "walkableProperties");
      }
    }
    return found;
  }

  /** Grid Engine's cost is that of the whole step, so 1 is no penalty. */
  private costPenalty(cost: Property | undefined): number | undefined {
    if (!cost) return undefined;
    const exact = Math.round((Number(cost.value) - 1) * 10);
    const penalty = Math.min(MAX_PENALTY, Math.max(0, exact || 0));
    if (penalty !== exact) {
      this.warnings.add(`${quote(cost.name)} is ${quote(cost.value)}, which is read as ${1 + penalty / 10}`);
    }
    return penalty || undefined;
  }
}

function doubt(kind: string, name: string, flag: string, option: string): string {
  return `the ${kind} ${quote(name)} suggests a wall, but its cells are open; to block them, use ${flag} ${quote(name)} (in code, ${option})`;
}

function toPenalty({ name, value }: Property): number {
  const penalty = typeof value === "boolean" ? Number.NaN : Number(value);
  if (Number.isInteger(penalty) && penalty >= 0 && penalty <= MAX_PENALTY) return penalty;
  throw new Error(
    `the property ${quote(name)} must be a whole number from 0 to ${MAX_PENALTY}, in tenths of a step, not ${quote(value)}`,
  );
}
