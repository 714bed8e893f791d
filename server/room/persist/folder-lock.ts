// A lock is a listening socket, because that falls silent however its process ends. It lies in the folder, so it is
// heard in every container that mounts the folder. Each contender listens under a name of its own and then looks for
// rivals: of two that overlap at least one sees the other, and a dead socket can be deleted with no race for its name.
import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdir, readdir, realpath, rm, symlink } from "node:fs/promises";
import { connect, createServer } from "node:net";
import { join } from "node:path";

export type Unlock = () => Promise<void>;

/** A socket's path holds about 100 bytes, and its name here takes 35. */
const MAX_FOLDER_BYTES = 64;
/** What a file system that has no sockets answers, such as a Windows drive under WSL. */
const NO_SOCKETS = ["ENOTSUP", "EOPNOTSUPP", "EPERM", "EINVAL"];

const digestOf = (text: string): string => createHash("sha256").update(text).digest("hex").slice(0, 16);
const randomName = (): string => randomBytes(6).toString("hex");

/** Nothing if another has the lock, or is taking it just now. */
export async function tryLock(folder: string, name: string): Promise<Unlock | undefined> {
  const prefix = `.lock-${digestOf(name)}-`;
  const standIn = `gridmarch-${digestOf(await realpath(folder))}`;
  try {
    if (process.platform === "win32") return await listenAt(`\\\\.\\pipe\\${standIn}${prefix}`);
    return await contend(folder, prefix);
  } catch (error) {
    const { code = "" } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") return undefined;
    if (!NO_SOCKETS.includes(code)) throw error;
    await mkdir(join("/tmp", standIn), { recursive: true });
    return contend(join("/tmp", standIn), prefix);
  }
}

function contend(folder: string, prefix: string): Promise<Unlock | undefined> {
  return withShortPath(folder, async (path) => {
    if ((await liveSockets(path, prefix)).length > 0) return undefined;
    const own = prefix + randomName();
    const close = await listenAt(join(path, own));
    const unlock = (): Promise<void> => close().then(() => rm(join(folder, own)).catch(() => {}));
    // A rival that looked before this socket was listening has deleted it, so the lock needs it to be there.
    const live = await liveSockets(path, prefix).catch(() => []);
    if (live.join() === own && (await isLive(join(path, own)))) return unlock;
    await unlock();
    return undefined;
  });
}

async function withShortPath<Result>(
  folder: string,
  use: (path: string) => Promise<Result>,
): Promise<Result> {
  if (Buffer.byteLength(folder) <= MAX_FOLDER_BYTES) return use(folder);
  const link = `/tmp/gridmarch-${randomName()}`;
  await symlink(folder, link);
  return use(link).finally(() => rm(link, { force: true }));
}

async function listenAt(path: string): Promise<Unlock> {
  const server = createServer((socket) => socket.destroy());
  // Without `exclusive`, a cluster's primary would listen in its worker's place, and outlive it.
  await once(server.listen({ path, exclusive: true, writableAll: true }).unref(), "listening");
  return async () => void (await once(server.close(), "close"));
}

/** Deletes the dead ones. */
async function liveSockets(folder: string, prefix: string): Promise<string[]> {
  const live: string[] = [];
  for (const name of (await readdir(folder)).filter((each) => each.startsWith(prefix))) {
    if (await isLive(join(folder, name))) live.push(name);
    else await rm(join(folder, name), { force: true });
  }
  return live;
}

/** A frozen process's socket may be too full to take a connection, and counts as live. */
function isLive(path: string): Promise<boolean> {
  const probe = connect(path);
  return once(probe, "connect")
    .then(Boolean, ({ code }) => code !== "ECONNREFUSED" && code !== "ENOENT")
    .finally(() => probe.destroy());
}
