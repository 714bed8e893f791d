// A program written against the release still compiles. `types.txt` has each entry point's names, and then the
// signatures of the release's docs/api.md. The compiler compares them with today's, so spelling does not count.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { apiPage, exportsOf } from "../../scripts/reference.mjs";
import { folderInProject, typeErrors } from "../support/in-project.js";
import { ENTRIES, snapshot } from "./snapshot.js";

const released = snapshot("types.txt", () => {
  const names = Object.entries(ENTRIES).map(
    ([entry, module]) =>
      `// ${entry}: ${exportsOf(new URL(`../../dist/${module}.d.ts`, import.meta.url)).join(" ")}`,
  );
  const [, generated] = apiPage().split("<!-- Generated");
  const code = generated.match(/(?<=^```ts\n)[\s\S]*?(?=^```)/gm).join("");
  return [...names, ...code.replace(/ *\/\/.*/g, "").match(/.+/g)].join("\n");
});

/** Types that a program only passes in. Any other it may be handed. */
const PASSED_IN =
  /Options?$|^(NavigationLimits|UnitChanges|UnitFilter|GridEdit|TerrainRule|MovementClass|Gait|Shaping|CellValue|LegendEntry|Verdict|NavRoom)$/;

const PRELUDE = `
import type { Server } from "node:http";
import { type Client, RoomPlugin } from "@colyseus/core";
import type { Room as NavRoom } from "colyseus.js";
import type { NavState } from "gridmarch/colyseus";
import type { Grid, PathPool, World } from "gridmarch";
type RouteService = Pick<PathPool, "openSession">;
type RouteSession = ReturnType<RouteService["openSession"]>;

type Fits<Narrow extends Wide, Wide> = Narrow;
// The compiler lets a method's parameters differ either way, but not a function's.
type Strict<T> = { [K in keyof T]: AsFunction<T[K]> };
type AsFunction<T> = T extends (...args: infer A) => infer R ? (...args: A) => R : T;

// Nor does it miss an optional member or parameter. So these list the way to each, such as "move(2)queue".
type Whole = string | Grid | World | NavState | Server | Client | NavRoom | URL | Error | ArrayBufferView;
type Paths<T, Depth extends 0[]> = Depth["length"] extends 5 ? never
  : T extends Whole ? never
  : T extends (...args: infer A) => infer R ? Arguments<A, Depth> | \`()\${Paths<R, [...Depth, 0]>}\`
  : T extends Promise<infer V> ? Paths<V, Depth> | Members<Omit<T, keyof Promise<V>>, Depth>
  : T extends ReadonlyMap<unknown, infer V> ? Paths<V, Depth>
  : T extends Iterable<infer V> ? Paths<V, [...Depth, 0]> | Members<Omit<T, keyof V[] | \`\${number}\`>, Depth>
  : T extends { type: infer Kind extends string } ? \`\${Kind}:\${Members<T, Depth>}\`
  : T extends object ? Members<T, Depth> : never;
type Arguments<A extends unknown[], Depth extends 0[]> =
  { [I in keyof A]-?: \`(\${I})\${"" | Paths<A[I], [...Depth, 0]>}\` }[number];
type Members<T, Depth extends 0[], K = keyof T> = K extends keyof T & string
  ? \`.\${string extends K ? "*" : K}\${"" | Paths<T[K], [...Depth, 0]>}\` : never;
type Dropped<Then, Today> = Exclude<Paths<Then, []>, Paths<Today, []>>;
`;

/** The types that must compile for one exported name. */
function checksOf(name: string, today: string, declarations: string): string[] {
  const kind = declarations.match(new RegExp(`^(class|interface|type|function|const) ${name}\\b`, "m"))?.[1];
  const then = `Then.${name}`;
  const gives = (was: string, is: string) => [`Fits<${is}, ${was}>`, `Fits<Dropped<${was}, ${is}>, never>`];
  const takes = (was: string, is: string) => [`Fits<${was}, ${is}>`, `Fits<Dropped<${was}, ${is}>, never>`];
  // `typeof` of the name itself would let it become an export of its type alone.
  const value = `(typeof ${today.split(".")[0]})["${name}"]`;
  if (name === "NavRoom") return [`Fits<NavRoom, ${today}>`];
  if (name.endsWith("NavState")) return [today, value];
  if (name === "Timed") return gives(`${then}<{}>`, `${today}<{}>`);
  if (kind === "function" || kind === "const") return gives(`typeof ${then}`, value);
  if (kind !== "class") return PASSED_IN.test(name) ? takes(then, `Strict<${today}>`) : gives(then, today);
  // `Omit` leaves the public members.
  const instance = gives(`Omit<${then}_, never>`, `Omit<${today}, never>`);
  if (!new RegExp(`^class ${name}\\b.*(\\n .*)*\\n +constructor`, "m").test(declarations)) return instance;
  const [was, is] = [`${then}_`, today].map((each) => `ConstructorParameters<typeof ${each}>`);
  return [
    ...instance,
    ...gives(`Omit<typeof ${then}_, "prototype">`, `Omit<typeof ${today}, "prototype">`),
    `Fits<${value}, new (...args: ${was}) => unknown>`,
    `Fits<Dropped<(...args: ${was}) => 0, (...args: ${is}) => 0>, never>`,
  ];
}

/** The compiler's complaints, each after the check that it is about. */
async function breaksOf(promised: string): Promise<string> {
  const entries = [...promised.matchAll(/^\/\/ (\S+): (.*)/gm)];
  const exported = entries.flatMap(([, entry, names]) =>
    names.split(" ").map((name) => ({ name, today: `${entry.replace("/", "_")}.${name}` })),
  );
  const kinds = promised.match(/(?<=\{ type: )"\w+"/g).join(" | ");
  const declarations = promised
    // A new kind of order is an addition, although it widens these. Facing is no activity.
    .replace(/\| "approach"|\(typeof ACTIVITIES\)\[number\]/g, '$& | Exclude<Later["type"], "face">')
    .replace(
      "type ClientOrder =",
      `type Later = Exclude<gridmarch_colyseus.ClientOrder, { type: ${kinds} }>;\n$& Later |`,
    )
    .replace(/^( +(?:static )?(?!constructor)\w+\??)((?:<.*>)?\(.*\)): (.*;)$/gm, "$1: $2 => $3")
    // Private members make a class unlike any other, so in signatures its name stands for today's class.
    .replace(/^class (\w+) /gm, (_, name) => {
      return `type ${name} = ${exported.find((each) => each.name === name).today};\nclass ${name}_ `;
    });
  const lines = [
    ...entries.map(([, entry]) => `import type * as ${entry.replace("/", "_")} from "${entry}";`),
    PRELUDE,
    `declare namespace Then {\n${declarations}\n}`,
    ...exported
      .flatMap(({ name, today }) => checksOf(name, today, promised))
      .map((check, index) => `type Check${index} = ${check};`),
  ].flatMap((text) => text.split("\n"));
  const folder = folderInProject();
  writeFileSync(join(folder, "check.ts"), lines.join("\n"));
  return (await typeErrors(folder)).replace(
    /^.*check\.ts\((\d+),\d+\): /gm,
    (_, at) => `${lines[at - 1]}\n  `,
  );
}

test("exported types take what they took, and give what they gave", async () => {
  expect(await breaksOf(released)).toBe("");
});

test("a release that had promised more would be found broken", async () => {
  const promises = [
    ["gridmarch: ", "gridmarch: Lost ", "no exported member 'Lost'"],
    ["  has(id: number)", "  has(id: number | string)", "property 'has'"],
    ["  get version(): number", "  get version(): 1", "property 'version'"],
    ["interface PushOptions {", "interface PushOptions { lost?: 1;", "Dropped<Then.PushOptions"],
    // An internal member: it is in the sources, but not in the package.
    ["class NavClient {", "class NavClient { rules: object;", '".rules"'],
    ["  dispose()", "  dispose(lost?: 1)", '".dispose(0)"'],
  ];
  const breaks = await breaksOf(promises.reduce((text, [was, more]) => text.replace(was, more), released));
  for (const [, , complaint] of promises) expect(breaks).toContain(complaint);
});
