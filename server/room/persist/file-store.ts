import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { mkdir, open, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import { buffer } from "node:stream/consumers";
import { tryLock, type Unlock } from "./folder-lock.js";
import { replaceFile } from "./replace-file.js";
import { CHECKSUM_END, mayBeRoom } from "./room-file.js";
import { type Copy, type Lease, Overtaken, SaveStore, type WriteOptions } from "./store.js";

/** Keeps each key's saves as `KEY.room` and `KEY.room.previous`, in a folder that is made when first needed. */
export function fileStore(folder: string): SaveStore {
  if (typeof folder !== "string" || folder === "")
    throw new TypeError("fileStore needs the path of a folder");
  return new FileStore(resolve(folder));
}

export function ignoreMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== "ENOENT") throw error;
}

export const readStart = (file: string, maxBytes: number): Promise<Buffer | undefined> =>
  buffer(createReadStream(file, { end: maxBytes - 1 })).catch(ignoreMissing);

/** A plain key names its file. Any other is known by its hash, after as much of it as is safe to show. */
function fileNameOf(key: string): string {
  const isDevice = /^(con|prn|aux|nul|com\d|lpt\d)$/i.test(key);
  if (/^[\w-]{1,128}$/.test(key) && !isDevice) return `${key}.room`;
  const digest = createHash("sha256").update(key, "utf16le").digest("hex").slice(0, 32);
  return `${key.slice(0, 64).replace(/[^\w-]/g, "_")}+${digest}.room`;
}

/** A file that is any longer must begin like a save, to be read on. */
const START_BYTES = 2 ** 16;
/** What `read` gave in place of a whole file. To keep one aside, the file itself is moved. */
const mereStarts = new WeakSet<Buffer>();

/** @internal */
export class FileStore extends SaveStore {
  constructor(protected readonly folder: string) {
    super();
  }

  /** Only the start of a file that cannot be a save, however large it is. */
  async read(key: string, copy: Copy): Promise<Buffer | undefined> {
    const file = this.placeOf(key, copy);
    const stats = await stat(file).catch(ignoreMissing);
    const start = stats && (await readStart(file, START_BYTES));
    if (!start || start.length < START_BYTES) return start;
    if (mayBeRoom(start, stats.size)) return readFile(file).catch(ignoreMissing);
    mereStarts.add(start);
    return start;
  }

  placeOf(key: string, copy: Copy = "latest"): string {
    return join(this.folder, fileNameOf(key) + (copy === "latest" ? "" : ".previous"));
  }

  protected async tryLease(key: string): Promise<Lease | undefined> {
    await mkdir(this.folder, { recursive: true });
    const file = this.placeOf(key);
    const unlock = await tryLock(this.folder, basename(file));
    try {
      return unlock && new FileLease(file, await readStart(file, CHECKSUM_END), unlock);
    } catch (error) {
      await unlock?.();
      throw error;
    }
  }
}

class FileLease implements Lease {
  /** A file's generation is its checksum. The fence matters where a lock is not heard, as from another machine. */
  constructor(
    private readonly file: string,
    private generation: Buffer | undefined,
    public release: Unlock,
  ) {}

  async write(bytes: Buffer, { aside = {}, keepPrevious = false }: WriteOptions = {}): Promise<void> {
    const { file } = this;
    await replaceFile(file, bytes, async () => {
      await this.passFence();
      for (const [label, save] of Object.entries(aside)) {
        if (mereStarts.has(save)) await rename(file, `${file}.${label}`).catch(ignoreMissing);
        else await replaceFile(`${file}.${label}`, save);
      }
      if (!keepPrevious) await rename(file, `${file}.previous`).catch(ignoreMissing);
    });
    this.generation = Buffer.from(bytes.subarray(0, CHECKSUM_END));
    await flushFolder(dirname(file));
  }

  /** The latest save goes last, or a crash in between would bring the room back from an older one. */
  async erase(): Promise<void> {
    const [folder, name] = [dirname(this.file), basename(this.file)];
    await this.passFence();
    for (const other of await readdir(folder))
      if (other.startsWith(`${name}.`)) await rm(join(folder, other), { force: true });
    await rm(this.file, { force: true });
  }

  private async passFence(): Promise<void> {
    const found = await readStart(this.file, CHECKSUM_END);
    if (found && !this.generation?.equals(found)) throw new Overtaken();
  }
}

/** Makes a rename outlast a power cut, where the system has a way to. */
async function flushFolder(folder: string): Promise<void> {
  const handle = await open(folder).catch(() => undefined);
  await handle?.sync().catch(() => {});
  await handle?.close();
}
