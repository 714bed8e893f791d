/** Tells versions that simulate differently apart. It is the hash of tests/simulation/pinned-hashes.json. */
export const SIMULATION: string = "09bd4db1b67b5a6a";
