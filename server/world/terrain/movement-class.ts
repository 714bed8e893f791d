import { checkInteger, checkNumber } from "../../../shared/checks.js";
import { MAX_PENALTY } from "../../../shared/space.js";
import type { MovementClass, TerrainRule } from "../types.js";

type Rule = Required<TerrainRule> & { forbidden: boolean };
export type ClassRules = Map<string, Rule>;

const ANY_TERRAIN = "*";
const PLAIN: Rule = { cost: 0, speed: 1, forbidden: false };

export function checkMovementClass(name: string, movementClass: MovementClass): ClassRules {
  const rules: ClassRules = new Map();
  for (const [kind, rule] of Object.entries(movementClass)) {
    const path = `classes.${name}.${kind}`;
    if (rule === "forbidden") rules.set(kind, { ...PLAIN, forbidden: true });
    else if (typeof rule !== "object" || rule === null) {
      throw new TypeError(`${path} must be "forbidden" or { cost, speed }`);
    } else {
      const cost = checkInteger(`${path}.cost`, rule.cost ?? 0, 0, MAX_PENALTY);
      rules.set(kind, {
        cost,
        speed: checkNumber(`${path}.speed`, rule.speed ?? 1, 0.01, 10),
        forbidden: false,
      });
    }
  }
  return rules;
}

export function ruleFor(rules: ClassRules | undefined, kind: string): Rule {
  return rules?.get(kind) ?? rules?.get(ANY_TERRAIN) ?? PLAIN;
}
