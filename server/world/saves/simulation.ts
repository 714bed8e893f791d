/** Tells versions that simulate differently apart. It is the hash of tests/simulation/pinned-hashes.json. */
export const SIMULATION: string = "ba2011d9a6bed222";
