// Holds the server and the client to docs/vectors, on which clients in other languages rely.
// `npm run vectors` writes the files anew. That is right after a change to a scene, or to how units walk or are drawn.
// The same bytes must never come to mean something else.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { inflateSync } from "node:zlib";
import { beforeAll, describe, expect, test } from "vitest";
import { ACTIVITY_NUMBERS } from "../../shared/commands/orders.js";
import { SYNCED_FIELDS } from "../../shared/unit-fields.js";
import { useServer } from "../room/harness.js";
import { PROJECT_ROOT } from "../support/server.js";
import { fromHex, playGrid, playStream } from "./playback.js";
import { recordGrid, recordStream, toHex } from "./scenes.js";

useServer();

const pathOf = (name: string) => join(PROJECT_ROOT, "docs/vectors", name);
const read = (name: string) => JSON.parse(readFileSync(pathOf(name), "utf8"));
const asJson = (vectors, replacer?) => JSON.parse(JSON.stringify(vectors, replacer));

/** Cells are compared inflated, since versions of zlib compress differently. */
const messagesOf = (vectors) =>
  asJson(vectors, (key, value) => {
    if (key === "cells") return toHex(inflateSync(fromHex(value)));
    return key === "expected" ? undefined : value;
  });

describe.each([
  { name: "grid.json", record: recordGrid, play: playGrid },
  { name: "stream.json", record: recordStream, play: playStream },
])("$name", ({ name, record, play }) => {
  if (import.meta.env.MODE === "write")
    beforeAll(async () => writeFileSync(pathOf(name), JSON.stringify(await play(await record()))));

  test("the server sends these messages", async () => {
    expect(messagesOf(await record())).toEqual(messagesOf(read(name)));
  });

  test("the client decodes and draws them as the file expects", async () => {
    expect(asJson(await play(read(name)))).toEqual(read(name));
  });
});

test("the stream's vectors have every activity and every trait", () => {
  const units = read("stream.json").cases.flatMap(({ steps }) =>
    steps.flatMap(({ expected }) => expected?.units ?? []),
  );
  expect(new Set(units.map(({ activity }) => activity))).toEqual(new Set(Object.keys(ACTIVITY_NUMBERS)));
  expect(new Set(units.flatMap(({ traits }) => Object.keys(traits)))).toEqual(
    new Set([...SYNCED_FIELDS, "topSpeed", "faced"]),
  );
});
