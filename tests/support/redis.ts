import { tmpdir } from "node:os";
import { Redis, type RedisOptions } from "ioredis";
import { onTestFinished } from "vitest";
import { findProgram } from "./needs.js";
import { freePort, startProgram } from "./server.js";

export const REDIS = findProgram("redis-server");

/** A Redis on loopback that keeps nothing on disk, and ends with the test. */
export async function startRedis(port?: number, ...more: string[]) {
  const chosenPort = port ?? (await freePort());
  const flags = ["--bind", "127.0.0.1", "--port", `${chosenPort}`, "--save", "", "--dir", tmpdir(), ...more];
  const redis = await startProgram([`${REDIS}`, ...flags], /Ready to accept connections/);
  onTestFinished(async () => void (await redis.stop()));
  const url = `redis://127.0.0.1:${chosenPort}`;
  return { ...redis, port: chosenPort, url, connect: (options?: RedisOptions) => connectTo(url, options) };
}

export function connectTo(url: string, options: RedisOptions = {}) {
  const client = new Redis(url, options).on("error", () => {});
  onTestFinished(() => client.disconnect());
  return client;
}
