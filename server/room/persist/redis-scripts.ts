// Each step on Redis is a script, which Redis runs whole, so two processes never both win. A lease says who may write
// now. A save's generation says whether anyone has written since, which a lease that has run out no longer can.

export const LEASE_MS = 10_000;
/** A holder of this name listens on a channel of the same name, for as long as it lives. */
export const LISTENING_HOLDER = "gridmarch:holder:";
/** A holder that neither listens nor renews for this long is dead. A subscription alone may drop and return. */
const SILENCE_MS = 2000;
/** A removed key's last generation fences for this long. */
const REMEMBER_REMOVAL_MS = 30 * 24 * 60 * 60 * 1000;

export const ALL_SAVES = "gridmarch:saves";
export const SAVED_AT = "gridmarch:saved-at";

/** What every script declares. */
export const keysOf = (name: string): string[] => [
  `gridmarch:save:${name}`,
  `gridmarch:lease:${name}`,
  ALL_SAVES,
  SAVED_AT,
  "gridmarch:removed",
];

/** Who has a key: nobody, a live holder, one that has stopped listening, or one that has been silent for too long. */
export type Tenure = "free" | "held" | "silent" | "dead";

const PRELUDE = `
  local save, lease, allSaves, savedAt, removed = unpack(KEYS)
  local name, me, writer, follows, generation = unpack(ARGV)
  local holder = redis.call("GET", lease)
  local isOthers = holder and holder ~= me
  local stored = tonumber(redis.call("HGET", save, "generation") or redis.call("ZSCORE", removed, name) or 0)
  local isOwnSave = redis.call("HGET", save, "writer") == writer
  local function tenure()
    if not isOthers then return "free" end
    local listens = holder:find("${LISTENING_HOLDER}", 1, true)
    if not listens or redis.call("PUBSUB", "NUMSUB", holder)[2] > 0 then return "held" end
    return redis.call("PTTL", lease) < ${LEASE_MS - SILENCE_MS} and "dead" or "silent"
  end
  local function takeLease() redis.call("SET", lease, me, "PX", ${LEASE_MS}) end`;

/** A write of one's own whose answer was lost is no rival. An older save is one that Redis fell back to. */
const FENCE = `${PRELUDE}
  if isOthers or (stored > tonumber(follows) and not isOwnSave) then return 0 end`;

export const SCRIPTS = {
  tenure: `${PRELUDE}
    return tenure()`,
  // A Redis that is out of memory refuses a script only at its first write, and removing saves is how to cure that.
  claim: `${PRELUDE}
    local found = tenure()
    if found == "held" or found == "silent" then return false end
    if ARGV[3] == "remove" then redis.call("DEL", lease) end
    takeLease()
    return stored`,
  // A Redis that is out of memory refuses SET, but not PEXPIRE.
  renew: `${FENCE}
    if redis.call("PEXPIRE", lease, ${LEASE_MS}) == 0 then takeLease() end
    return 1`,
  // A write that was held up on a lost connection may arrive after a later one.
  write: `${FENCE}
    if isOwnSave and stored >= tonumber(generation) then return 1 end
    local fields = { "generation", generation, "writer", writer, unpack(ARGV, 7) }
    local previous = ARGV[6] == "rotate" and redis.call("HGET", save, "latest")
    if previous then table.insert(fields, "previous") table.insert(fields, previous) end
    redis.call("HSET", save, unpack(fields))
    redis.call("SADD", allSaves, name)
    redis.call("HSET", savedAt, name, generation)
    redis.call("ZREM", removed, name)
    return 1`,
  erase: `${FENCE}
    if redis.call("DEL", save) == 1 then redis.call("ZADD", removed, generation, name) end
    redis.call("ZREMRANGEBYSCORE", removed, 0, generation - ${REMEMBER_REMOVAL_MS})
    redis.call("SREM", allSaves, name)
    redis.call("HDEL", savedAt, name)
    return 1`,
  release: `${PRELUDE}
    if not isOthers then redis.call("DEL", lease) end`,
};
