// Saves in Redis, where any process can take over a dead one's rooms. A room's lease names its holder's channel.
// The lease counts while it is renewed and that channel has a listener, so a killed process loses its rooms at once
// and a frozen one within LEASE_MS. Each step is a script, which Redis runs whole: two processes never both win.
import type { Redis } from "ioredis";
import type { Generation, SaveStore } from "./store.js";

const LEASE_MS = 10_000;
/** After an outage, the holders need this long to come back and renew their leases. */
const REJOIN_MS = 3000;

const PRELUDE = `
  local me, id = ARGV[1], ARGV[2]
  local function lease(room) return "gridmarch:lease:" .. room end
  local function save(room) return "gridmarch:save:" .. room end
  local function liveHolder(room)
    local holder = redis.call("GET", lease(room))
    return holder and redis.call("PUBSUB", "NUMSUB", holder)[2] > 0 and holder
  end
  local function hold() redis.call("SET", lease(id), me, "PX", ${LEASE_MS}) end
  local function isOthers() local holder = redis.call("GET", lease(id)) return holder and holder ~= me end`;

const SCRIPTS = {
  list: `
    local unheld, elsewhere = {}, {}
    for _, room in ipairs(redis.call("SMEMBERS", "gridmarch:saves")) do
      local holder = liveHolder(room)
      if not holder then table.insert(unheld, room) elseif holder ~= me then table.insert(elsewhere, room) end
    end
    return { unheld, elsewhere }`,
  claim: `
    if liveHolder(id) or redis.call("EXISTS", save(id)) == 0 then return 0 end
    hold() return 1`,
  renew: `if isOthers() then return 0 end hold() return 1`,
  release: `if not isOthers() then redis.call("DEL", lease(id)) end`,
  write: `
    if isOthers() then return redis.error_reply("ERR another process has taken the room over") end
    local latest = redis.call("HGET", save(id), "latest")
    if latest then redis.call("HSET", save(id), "previous", latest) end
    redis.call("HSET", save(id), "latest", ARGV[3])
    redis.call("SADD", "gridmarch:saves", id)
    hold()`,
  setAside: `
    local latest = redis.call("HGET", save(id), "latest")
    if latest then redis.call("HSET", save(id), "damaged", latest) redis.call("HDEL", save(id), "latest") end`,
  remove: `
    if isOthers() then return end
    redis.call("DEL", save(id), lease(id))
    redis.call("SREM", "gridmarch:saves", id)`,
};

export class RedisStore implements SaveStore {
  private rejoinedAt = -Infinity;

  /** This process must listen on `channel` for as long as it lives. */
  constructor(
    private readonly redis: Redis,
    private readonly channel: string,
  ) {
    redis.on("ready", () => {
      this.rejoinedAt = performance.now();
    });
  }

  async list(): ReturnType<SaveStore["list"]> {
    const [unheld, heldElsewhere] = (await this.run("list")) as string[][];
    const isSettled = performance.now() - this.rejoinedAt > REJOIN_MS;
    return isSettled
      ? { unheld, heldElsewhere }
      : { unheld: [], heldElsewhere: [...unheld, ...heldElsewhere] };
  }

  async claim(roomId: string): Promise<boolean> {
    return (await this.run("claim", roomId)) === 1;
  }

  async renew(roomIds: string[]): Promise<string[]> {
    const renewed = await Promise.all(roomIds.map((roomId) => this.run("renew", roomId)));
    return roomIds.filter((_, index) => renewed[index] === 0);
  }

  async release(roomId: string): Promise<void> {
    await this.run("release", roomId);
  }

  async read(roomId: string, generation: Generation): Promise<Buffer | undefined> {
    return (await this.redis.hgetBuffer(`gridmarch:save:${roomId}`, generation)) ?? undefined;
  }

  async write(roomId: string, bytes: Buffer): Promise<void> {
    // It would wait out the outage, and the log would not say that saves are being missed.
    if (this.redis.status !== "ready") throw new Error("Redis is away");
    await this.run("write", roomId, bytes);
  }

  async setAside(roomId: string): Promise<void> {
    await this.run("setAside", roomId);
  }

  async remove(roomId: string): Promise<void> {
    await this.run("remove", roomId);
  }

  placeOf(roomId: string): string {
    return `gridmarch:save:${roomId} in Redis`;
  }

  private run(script: keyof typeof SCRIPTS, ...args: (string | Buffer)[]): Promise<unknown> {
    return this.redis.eval(`${PRELUDE}\n${SCRIPTS[script]}`, 0, this.channel, ...args);
  }
}
