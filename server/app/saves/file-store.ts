import { createHash } from "node:crypto";
import { once } from "node:events";
import { readdir, readFile, realpath, rename, rm } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { prepareFolder, replaceFile } from "./files.js";
import type { Generation, SaveStore } from "./store.js";

const SAVE_NAME = /^([\w-]+)\.room(\.previous)?$/;

function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

/** ID.room and ID.room.previous in one folder, all of which one process holds. */
export class FileStore implements SaveStore {
  static async open(folder: string): Promise<FileStore> {
    await prepareFolder("--data", folder);
    await lock(folder);
    return new FileStore(folder);
  }

  private constructor(private readonly folder: string) {}

  async list(): ReturnType<SaveStore["list"]> {
    const ids = (await readdir(this.folder)).flatMap((name) => name.match(SAVE_NAME)?.[1] ?? []);
    return { unheld: [...new Set(ids)], heldElsewhere: [] };
  }

  async claim(): Promise<boolean> {
    return true;
  }

  async renew(): Promise<string[]> {
    return [];
  }

  async release(): Promise<void> {}

  read(roomId: string, generation: Generation): Promise<Buffer | undefined> {
    return readFile(this.placeOf(roomId, generation)).catch(ignoreMissing);
  }

  write(roomId: string, bytes: Buffer): Promise<void> {
    const latest = this.placeOf(roomId);
    return replaceFile(latest, bytes, () =>
      rename(latest, this.placeOf(roomId, "previous")).catch(ignoreMissing),
    );
  }

  async setAside(roomId: string): Promise<void> {
    const latest = this.placeOf(roomId);
    await rename(latest, `${latest}.damaged-${Date.now()}`).catch(ignoreMissing);
  }

  /** The previous save goes first, or a crash in between would bring the room back from it. */
  async remove(roomId: string): Promise<void> {
    await rm(this.placeOf(roomId, "previous"), { force: true });
    await rm(this.placeOf(roomId), { force: true });
  }

  placeOf(roomId: string, generation: Generation = "latest"): string {
    return join(this.folder, generation === "latest" ? `${roomId}.room` : `${roomId}.room.previous`);
  }
}

/** A local socket serves as the lock, because it falls silent however its process ends. */
async function lock(folder: string): Promise<void> {
  const digest = createHash("sha256")
    .update(await realpath(folder))
    .digest("hex");
  const name = `gridmarch-${digest.slice(0, 16)}`;
  const places: Partial<Record<NodeJS.Platform, string>> = {
    linux: `\0${name}`,
    win32: `\\\\.\\pipe\\${name}`,
  };
  const address = places[process.platform] ?? join(tmpdir(), name);
  const probe = connect(address);
  const isHeld = await once(probe, "connect").then(Boolean, () => false);
  probe.destroy();
  if (isHeld) throw new Error(`--data ${folder}: another server is using this folder`);
  // Elsewhere the socket is a file, which outlives its process.
  if (!places[process.platform]) await rm(address, { force: true });
  const holder = createServer((socket) => socket.destroy());
  await once(holder.listen(address).unref(), "listening");
}
