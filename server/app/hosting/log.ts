import { format } from "node:util";
import { destination, type Logger, pino, stdTimeFunctions } from "pino";

/** One JSON object a line, on standard error. From here on the console writes to it too. */
export function openLog(level: string): Logger {
  const log = pino(
    { level, timestamp: stdTimeFunctions.isoTime, formatters: { level: (label) => ({ level: label }) } },
    destination({ fd: process.stderr.fd, sync: true }),
  );
  // Colyseus and its parts print plain text, and what they print as information is advice to developers.
  const levels = { debug: "debug", log: "debug", info: "debug", warn: "warn", error: "error" } as const;
  for (const method of Object.keys(levels) as (keyof typeof levels)[]) {
    console[method] = (...parts: unknown[]) => log[levels[method]](format(...parts));
  }
  return log;
}
