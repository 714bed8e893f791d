import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "vitest";
import { expectRefusal } from "../support/capped.js";
import { BUILT_CLI } from "../support/server.js";
import { BAD_MAPS } from "./bad-maps.js";
import { save } from "./support.js";

test.each(BAD_MAPS)("%s: refused in little memory and time", (_, words, make) => {
  const files = make();
  const map = save(files);
  const command = "a.scen" in files ? ["scen", map, join(dirname(map), "a.scen")] : ["map", map];
  expectRefusal([BUILT_CLI, ...command], words);
  rmSync(dirname(map), { recursive: true });
});
