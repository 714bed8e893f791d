import { join } from "node:path";
import type { Logger } from "pino";
import { replaceFile } from "../../room/persist/replace-file.js";
import type { WorldRoomSettings } from "../room/world-settings.js";
import { prepareFolder } from "./files.js";

/** The wait for the next write doubles from the one to the other. A crash loses at most that much of a recording. */
const REWRITE_MS = { first: 1000, most: 30_000 };
/** A viewer shows later players by their ids. */
const MAX_NAMES = 4096;

/** Records each room to TIME-ID.replay, from its opening to its end. A restored room begins a new file. */
export async function openRecorder(folder: string, log: Logger): Promise<WorldRoomSettings["record"]> {
  await prepareFolder("--record", folder);
  return (roomId, world) => {
    const file = join(folder, `${new Date().toISOString().replace(/[-:.]/g, "")}-${roomId}.replay`);
    const recording = world.record();
    const names = new Map<string, { id: string; name: string }>();
    let writing = Promise.resolve();
    const write = (): Promise<void> => {
      writing = Promise.all([recording.bytesInBackground([...names.values()]), writing])
        .then(([bytes]) => replaceFile(file, bytes))
        .catch(({ message: reason }) => log.error({ roomId, file, reason }, "cannot write the recording"));
      return writing;
    };
    let timer: NodeJS.Timeout;
    const writeAfter = (waitMs: number): void => {
      timer = setTimeout(() => {
        void write();
        if (!recording.isFull) writeAfter(Math.min(2 * waitMs, REWRITE_MS.most));
        else log.warn({ roomId, file, ticks: recording.ticks }, "the recording is full, and ends here");
      }, waitMs);
    };
    writeAfter(REWRITE_MS.first);
    log.info({ roomId, file }, "recording");
    return {
      name(id, name) {
        if (names.size < MAX_NAMES || names.has(id)) names.set(id, { id, name });
      },
      finish() {
        clearTimeout(timer);
        return write();
      },
    };
  };
}
