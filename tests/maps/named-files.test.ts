import { execFileSync } from "node:child_process";
import { dirname, join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, test } from "vitest";
import { loadMap } from "../../server/maps/load-map.js";
import { objectLayer, save, tiled } from "./support.js";

const NAMED = "other.tiled-project";
const LEVELS: Record<string, (path: string) => object> = {
  "a tileset": (source) => tiled(1, 1, [], { tilesets: [{ source }] }),
  "a template": (template) => tiled(1, 1, [objectLayer("A", [{ template }])]),
  "a world's map": (fileName) => ({ maps: [{ fileName }] }),
  "an LDtk level": (externalRelPath) => ({
    defs: {},
    levels: [{ identifier: "A", pxWid: 16, pxHei: 16, externalRelPath }],
  }),
  "a project": () => tiled(1, 1, []),
};
const SECRETS = [
  ...["§ecret", '"§ecret"', '["§ecret"]', '{"key":§ecret}', '{"identifier":["§ecret"]}'],
  ...["<§ecret></other>", "<a><b §ecret/></a>", "<!DOCTYPE a [<!ENTITY §ecret>]><a/>"],
];

/** The error, with its causes, or else the warnings. */
const complaintsOf = (file: string) =>
  loadMap(file).then(
    ({ warnings }) => warnings.join(),
    (error) => inspect(error, { depth: null }),
  );

describe.each(Object.entries(LEVELS))("%s", (_, naming) => {
  test("that is some other file is not quoted", async () => {
    for (const secret of SECRETS) {
      const complaints = await complaintsOf(save({ level: naming(NAMED), [NAMED]: secret }));
      expect(complaints).not.toMatch(/§|ecret/);
      expect(complaints).toMatch(/this is not a|invalid JSON|has no layers|nothing blocks/);
    }
  });

  test.skipIf(process.platform === "win32")("that is a pipe is not read", async () => {
    const file = save({ level: naming(NAMED) });
    execFileSync("mkfifo", [join(dirname(file), NAMED)]);
    expect(await complaintsOf(file)).toContain("not a regular file");
  });
});
