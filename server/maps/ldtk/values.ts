// LDtk gives an IntGrid value no meaning but its name. One named like a wall blocks; any other is a guess.
import { fold, isKindOfWall, mayBeFloor, mayBeObstacle } from "../level/names.js";
import { NO_PROPERTIES } from "../level/properties.js";
import type { Paint, Rules } from "../level/rules.js";
import { listNames, quote } from "../problems.js";
import type { LegendEntry } from "../types.js";
import type { LdtkLayer, Project } from "./schema.js";

export type Meaning = Paint & Pick<LegendEntry, "spawn">;

export class Values {
  private readonly legend: Map<string, LegendEntry>;
  private readonly known = new Set<string>();

  constructor(
    private readonly project: Project,
    private readonly given: Record<string, LegendEntry>,
    private readonly rules: Rules,
  ) {
    this.legend = new Map(Object.entries(given).map(([key, entry]) => [fold(key), entry]));
    for (const { intGridValues } of project.defs.layers) {
      for (const { identifier, value } of intGridValues) this.known.add(identifier ?? String(value));
    }
  }

  /** The legend's entry for the first of these names that it has. */
  entryFor(names: string[]): Meaning | undefined {
    for (const name of names) this.known.add(name);
    const entry = names.map((name) => this.legend.get(fold(name))).find(Boolean);
    return entry && { ...entry, blocked: entry.blocked ?? false };
  }

  meaningOf({ __identifier: layer, layerDefUid }: LdtkLayer, value: number): Meaning {
    const definition = this.project.defs.layers.find(
      ({ uid, identifier }) => identifier === layer || (uid !== undefined && uid === layerDefUid),
    );
    const { identifier, groupUid } = definition?.intGridValues.find((named) => named.value === value) ?? {};
    const name = identifier ?? "";
    const group = definition?.intGridValuesGroups.find(({ uid }) => uid === groupUid)?.identifier ?? "";
    const own = [name, String(value)].filter(Boolean);
    const entry = this.entryFor([...own.map((key) => `${layer}/${key}`), ...own, group].filter(Boolean));
    const terrain = name && !isKindOfWall(name) ? name : undefined;
    if (entry) return { ...entry, terrain: entry.terrain ?? terrain };
    if (value === 0) return { blocked: false };
    if (this.rules.lists("collisionNames", [name, group]) || isKindOfWall(name))
      return { blocked: true, terrain };
    if (this.rules.isSpawn([name], [], NO_PROPERTIES)) return { blocked: false, spawn: true };
    if (this.rules.lists("collisionLayers", [layer])) return { blocked: true, terrain };

    const blocked = guessBlocked(name, group, layer);
    const key = name || `${layer}/${value}`;
    this.rules.warnings.add(
      `layer ${quote(layer)}: the value ${name ? quote(name) : value} is taken as ${blocked ? "blocked" : "open"}, ` +
        `which is a guess; settle it with --legend ${quote(`${key}=${blocked ? "blocked" : "open"}`)} (in code, legend)`,
    );
    return { blocked, terrain };
  }

  /** A mistyped key would leave the guess in force. */
  warnOfUnusedKeys(): void {
    const known = new Set([...this.known].map(fold));
    const found = listNames([...this.known].filter((name) => !/\/|^\d+$/.test(name)));
    for (const key of Object.keys(this.given).filter((name) => !known.has(fold(name)))) {
      this.rules.warnings.add(`the legend's ${quote(key)} is no value or entity; found: ${found}`);
    }
  }
}

function guessBlocked(name: string, group: string, layer: string): boolean {
  if (isKindOfWall(group)) return true;
  if (mayBeFloor(name) || mayBeFloor(group)) return false;
  if (isKindOfWall(layer) || mayBeObstacle(name)) return true;
  return name === "" && !mayBeFloor(layer);
}
