/** Tells versions that simulate differently apart. It is the hash of tests/simulation/pinned-hashes.json. */
export const SIMULATION: string = "1ac49f6bd775f93a";
