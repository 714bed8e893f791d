import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { PROJECT_ROOT } from "../support/server.js";
import { folderInProject, node, release, test, typeErrors } from "./support.js";

const readJson = (file: string) => JSON.parse(readFileSync(file, "utf8"));

/** The release's entry points, each with its declarations then and today. */
function entryPoints() {
  const [then, today] = [release().folder, PROJECT_ROOT].map((root) => readJson(join(root, "package.json")));
  return Object.keys(then.exports)
    .filter((name) => then.exports[name].types)
    .map((name) => ({ name, released: then.exports[name], present: today.exports[name] }));
}

test("each entry point exports what it did", async () => {
  const exportsOf = async (file: string) => {
    const script = `console.log(Object.keys(await import(process.argv[1])).join())`;
    return (await node("--input-type=module", "--eval", script, file)).trim().split(",");
  };
  expect(entryPoints()).toHaveLength(3);
  for (const { name, released } of entryPoints()) {
    const promised = await exportsOf(join(release().folder, released.default));
    expect(await exportsOf(`gridmarch${name.slice(1)}`)).toEqual(expect.arrayContaining(promised));
  }
});

/** Types that a program passes in. All others it is handed. */
const PASSED_IN =
  /Options?$|ClientMessages$|^(NavigationLimits|GridEdit|TerrainRule|MovementClass|Gait|Shaping|CellValue|LegendEntry|Verdict|NavRoom|Point|Rect)$/;

const CHECKS = `
  type Fits<Narrow extends Wide, Wide> = Narrow;
  type Fields<Type> = Type extends object ? keyof Type : never;
  type Plain<State extends { toJSON(): unknown }> = ReturnType<State["toJSON"]>;`;

/** Only calls that the release lacks give a unit these activities, so a released program never meets them. */
const LATER_ACTIVITIES = /(?<=^ +activity: .*) \| "approach" \| "steer"(?=;$)/m;

/**
 * Private members make a class unlike every other, so they are left out. And the grids and pools that a program
 * passes in come from the package that it runs on, so both copies take today's. The plugin's state is checked
 * apart, as plain data.
 */
function copyDeclarations(root: string, to: string) {
  cpSync(join(root, "dist"), join(to, "dist"), { recursive: true, filter: (file) => !file.endsWith(".js") });
  for (const file of readdirSync(to, { recursive: true, encoding: "utf8" })) {
    if (!file.endsWith(".d.ts")) continue;
    const declarations = readFileSync(join(to, file), "utf8")
      .replace(/^ +private .*\n/gm, "")
      .replace(LATER_ACTIVITIES, "")
      .replace(
        /^(import .*)"\.\.\/(grid\/grid|search\/routes)\.js"/gm,
        '$1"../../../../today/dist/server/$2.js"',
      );
    writeFileSync(join(to, file), declarations.replace("get state(): NavState", "get state(): object"));
  }
}

function checksFor(module: string, presentModule: string, declarations: string, isEntryPoint: boolean) {
  const listed = [...declarations.matchAll(/^export (type )?\{(.*)\}/gm)].flatMap(([, isType, names]) =>
    (names.match(/(type )?\w+/g) ?? []).map((name) => (isType ? `type ${name}` : name)),
  );
  const names = isEntryPoint ? listed : (declarations.match(/(?<=^export )interface \w+/gm) ?? []);
  const lines = names.map((entry) => {
    const name = entry.replace(/^\w+ /, "");
    const [then, today] =
      name === "Timed" ? ["Then.Timed<{}>", "Today.Timed<{}>"] : [`Then.${name}`, `Today.${name}`];
    if (name.endsWith("NavState")) return `type ${name} = Fits<Plain<${today}>, Plain<${then}>>;`;
    if (entry === name) return `type ${name} = Fits<typeof ${today}, typeof ${then}>;`;
    // A hook that is asked about each order is also asked about kinds of order that came later.
    if (name === "ClientOrder")
      return `type ${name} = Fits<Extract<${today}, Pick<${then}, "type">>, ${then}>;`;
    if (!PASSED_IN.test(name)) return `type ${name} = Fits<${today}, ${then}>;`;
    if (name.endsWith("Messages"))
      return `type ${name} = Fits<${then}, Pick<Today.ClientMessages & Today.WorldRoomClientMessages, keyof ${then}>>;`;
    return `type ${name} = [Fits<${then}, ${today}>, Fits<Fields<${then}>, Fields<${today}>>];`;
  });
  expect(lines.length).toBeGreaterThan(5);
  const from = (side: string, file: string) => JSON.stringify(`./${side}/${file.replace(/\.d\.ts$/, ".js")}`);
  const imports = [
    `* as Then from ${from("then", module)}`,
    `* as Today from ${from("today", presentModule)}`,
  ];
  return [...imports.map((each) => `import type ${each};`), CHECKS, ...lines].join("\n");
}

test("exported types and messages take what they took, and give what they gave", async () => {
  const folder = folderInProject();
  copyDeclarations(release().folder, join(folder, "then"));
  copyDeclarations(PROJECT_ROOT, join(folder, "today"));
  const protocol = { types: "dist/shared/protocol.d.ts" };
  const modules = [...entryPoints(), { released: protocol, present: protocol }];
  const files = modules.map(({ released, present }, index) => {
    const declarations = readFileSync(join(release().folder, released.types), "utf8");
    const checks = checksFor(released.types, present.types, declarations, released !== protocol);
    writeFileSync(join(folder, `check-${index}.ts`), checks);
    return `check-${index}.ts`;
  });
  const config = { extends: join(PROJECT_ROOT, "tsconfig.json"), compilerOptions: { noEmit: true } };
  writeFileSync(join(folder, "tsconfig.json"), JSON.stringify({ ...config, include: files }));
  expect(await typeErrors(folder)).toBe("");
});
