import { openAsBlob, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { recordingIn } from "../../client/app/input/files.js";
import { Grid, World } from "../../server/browser.js";
import { fileStore } from "../../server/room/persist/file-store.js";
import { openLastSave } from "../../server/room/persist/last-save.js";
import { isSave } from "../../server/world/saves/file.js";
import { expectRefusal, writeSparse } from "../support/capped.js";
import { newFolder } from "../support/scratch.js";
import { BUILT_CLI, PROJECT_ROOT } from "../support/server.js";
import { extremes } from "./extremes.js";
import { FORGED } from "./forged.js";

const HUGE = 1.5e9;
const RESIDENT_MB = 300;
/** Just more than a document may hold without earning it. */
const UNITS = 56_000;
const RESTORE = `import { readFileSync } from "node:fs";
import { World } from "${pathToFileURL(join(PROJECT_ROOT, "dist/server/browser.js"))}";
try {
  World.restore(readFileSync(process.argv[1]));
} catch ({ code, message }) {
  console.error(message);
  process.exitCode = code === "damaged" ? 2 : 1;
}
// Node can hang on its way out while a collection is due (nodejs/node#54918).
gc();`;

test.each(FORGED)("%s, in a %s, is refused", (_, kind, words, forge) => {
  const file = join(newFolder(), kind);
  writeFileSync(file, forge(kind));
  const program =
    kind === "save" ? ["--expose-gc", "--input-type=module", "--eval", RESTORE] : [BUILT_CLI, "replay"];
  expectRefusal([...program, file], words, RESIDENT_MB);
});

test.each([
  ["not a Gridmarch recording", new Uint8Array()],
  ["longer than its header says", new World(new Grid(2, 2)).record().stop()],
])("a huge file is not read whole, to say that it is %s", async (words, start) => {
  const file = writeSparse(join(newFolder(), "a"), HUGE, start);
  expectRefusal([BUILT_CLI, "replay", file], words, RESIDENT_MB);

  const onPage = await recordingIn((await openAsBlob(file)) as File);
  expect(onPage.size).toBeLessThan(1e4);
  const bytes = new Uint8Array(await onPage.arrayBuffer());
  expect(() => World.replay(bytes)).toThrow(words);
});

test.each(["", "GMRM", "GRIDMSAV"])(
  'a huge room file that begins "%s" is kept aside unread',
  async (start) => {
    const folder = newFolder();
    const save = Buffer.from(new World(new Grid(2, 2)).save());
    writeFileSync(join(folder, "zone.room.previous"), save);
    writeSparse(join(folder, "zone.room"), HUGE, Buffer.from(start));
    const store = fileStore(folder);
    expect((await store.read("zone", "latest"))?.length).toBeLessThan(1e6);

    const lease = await store.lease("zone");
    const last = await openLastSave(store, "zone", ({ world }) => World.restore(world));
    await lease.write(save, last?.toKeep).finally(lease.release);
    const aside = readdirSync(folder).filter((name) => name.includes("damaged"));
    expect(aside.map((name) => statSync(join(folder, name)).size)).toEqual([HUGE]);
    expect(await store.read("zone", "latest")).toEqual(save);
  },
);

test.each(Object.entries(extremes({ Grid, World }, UNITS)))("a file of %s opens", (_, write) => {
  const file = write();
  if (isSave(file)) return expect(() => World.restore(file)).not.toThrow();
  const replay = World.replay(file);
  while (replay.step());
  expect(replay.matches).toBe(true);
});
