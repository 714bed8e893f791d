// The user's own module, from --bot: it logs clients in, and plays the game's own messages beside the test's orders.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Room } from "colyseus.js";

export interface Login {
  token?: string;
  options?: Record<string, unknown>;
}

export interface ScriptTools {
  /** Counts the clients from 0. */
  index: number;
  /** The ids of the units that the test orders about; empty until the room has given them. */
  readonly units: number[];
  /** Seeded by --seed. */
  random(): number;
  /** Repeats an action until the client has left. */
  every(ms: number, action: () => unknown): void;
  /** Aborted when the client has left. */
  signal: AbortSignal;
}

export interface Script {
  login?(index: number): Login | undefined | Promise<Login | undefined>;
  default?(room: Room, tools: ScriptTools): unknown;
}

export async function loadScript(file: string): Promise<Script> {
  const script = await import(pathToFileURL(resolve(file)).href).catch((error: Error) => {
    throw new Error(`cannot load --bot ${file}: ${error.message}`);
  });
  const [play, login] = [script.default, script.login].map((each) =>
    typeof each === "function" ? each : undefined,
  );
  if (play || login) return { default: play, login };
  throw new Error(`--bot ${file} must export a default function (room, bot), or a function login(index)`);
}

/** Does not wait for the script, which may run for as long as the client stays. */
export function startScript(
  script: Script,
  client: { room: Room; units: number[] },
  { index, random }: Pick<ScriptTools, "index" | "random">,
  onError: (error: unknown) => void,
): void {
  const left = new AbortController();
  client.room.onLeave(() => left.abort());
  const attempt = async (action: () => unknown): Promise<void> => {
    try {
      await action();
    } catch (error) {
      if (!left.signal.aborted) onError(error);
    }
  };
  const tools: ScriptTools = {
    index,
    random,
    signal: left.signal,
    get units() {
      return client.units;
    },
    every(ms, action) {
      const timer = setInterval(
        () => (left.signal.aborted ? clearInterval(timer) : attempt(action)),
        ms,
      ).unref();
    },
  };
  void attempt(() => script.default?.(client.room, tools));
}
