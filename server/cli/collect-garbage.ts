import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";

setFlagsFromString("--expose-gc");

/** Runs a full collection at once, in a process that was started without `--expose-gc` too. */
export const collectGarbage: () => void = runInNewContext("gc");
