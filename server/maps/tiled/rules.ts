// What names and properties mean: which block, which carry a penalty or terrain, and which mark a spawn point.
import { MAX_PENALTY } from "../../../shared/space.js";
import { quote } from "../problems.js";
import type { MapOptions } from "../types.js";
import type { Properties } from "./schema.js";

/** What a layer, tile or object does to the cells under it. A field left out leaves them as they are. */
export interface Paint {
  blocked: boolean;
  penalty?: number;
  terrain?: string;
}

const COLLISION_LAYERS = ["collision", "collisions", "walls", "obstacles", "blocked"];
const COLLISION_PROPERTIES = ["collides", "collision", "blocked", "solid", "ge_collide"];
const SPAWN_WORD = /(?<!\bde)spawn/i;
const DIRECTED_PROPERTY = /^ge_(collide|cost)_(up|down|left|right)/;
const TRUTH = new Map([
  ["true", true],
  ["yes", true],
  ["1", true],
  ["false", false],
  ["no", false],
  ["0", false],
]);

export const fold = (name: string): string => name.trim().toLowerCase();

export const hasEffect = ({ blocked, penalty, terrain }: Paint): boolean =>
  blocked || penalty !== undefined || terrain !== undefined;

/** Blocking adds up; for the rest, the more particular paint wins. */
export function overlay(general: Paint, particular: Paint): Paint {
  return {
    blocked: general.blocked || particular.blocked,
    penalty: particular.penalty ?? general.penalty,
    terrain: particular.terrain ?? general.terrain,
  };
}

export class Rules {
  private readonly names;

  constructor(
    options: MapOptions,
    private readonly warnings: Set<string>,
  ) {
    const names = (given: string[] = [], builtIn: string[] = []): string[] => [
      ...given.map(fold),
      ...builtIn,
    ];
    this.names = {
      collisionLayers: names(options.collisionLayers, COLLISION_LAYERS),
      ignoredLayers: names(options.ignoreLayers),
      collision: names(options.collisionProperties, COLLISION_PROPERTIES),
      walkable: names(options.walkableProperties, ["walkable"]),
      penalty: names(options.penaltyProperties, ["penalty"]),
      terrain: names(options.terrainProperties, ["terrain"]),
      spawns: names(options.spawnNames),
    };
  }

  isCollisionLayer(names: string[]): boolean {
    return names.some((name) => this.names.collisionLayers.includes(fold(name)));
  }

  isIgnoredLayer(names: string[]): boolean {
    return names.some((name) => this.names.ignoredLayers.includes(fold(name)));
  }

  isSpawn(names: string[], properties: Properties): boolean {
    const named = names.some((name) => SPAWN_WORD.test(name) || this.names.spawns.includes(fold(name)));
    return named || TRUTH.get(fold(String(properties.get("spawn")?.value))) === true;
  }

  paintOf(properties: Properties): Paint {
    this.warnOfDirections(properties);
    const first = (names: string[]) =>
      names.map((name) => properties.get(name)).find((property) => (property?.value ?? "") !== "");
    const penalty = first(this.names.penalty);
    const terrain = first(this.names.terrain);
    return {
      blocked:
        this.names.collision.some((name) => this.truthOf(properties, name) === true) ||
        this.names.walkable.some((name) => this.truthOf(properties, name) === false),
      penalty: penalty && toPenalty(penalty.name, penalty.value),
      terrain: terrain && String(terrain.value),
    };
  }

  private truthOf(properties: Properties, key: string): boolean | undefined {
    const { name, value = "" } = properties.get(key) ?? {};
    const truth = TRUTH.get(fold(String(value)));
    if (truth === undefined && value !== "") {
      this.warnings.add(
        `the property ${quote(name)} is ${quote(value)}, neither true nor false, so it is not used`,
      );
    }
    return truth;
  }

  private warnOfDirections(properties: Properties): void {
    for (const [key, { name, value }] of properties) {
      const isMapped = this.names.collision.includes(key) || this.names.penalty.includes(key);
      if (isMapped || !DIRECTED_PROPERTY.test(key) || TRUTH.get(fold(String(value))) === false) continue;
      this.warnings.add(
        `the one-way property ${quote(name)} is not used: a cell is the same from every side`,
      );
    }
  }
}

function toPenalty(name: string, value: unknown): number {
  const penalty = typeof value === "boolean" ? Number.NaN : Number(value);
  if (Number.isInteger(penalty) && penalty >= 0 && penalty <= MAX_PENALTY) return penalty;
  throw new Error(
    `the property ${quote(name)} must be a whole number from 0 to ${MAX_PENALTY}, in tenths of a step, not ${quote(value)}`,
  );
}
