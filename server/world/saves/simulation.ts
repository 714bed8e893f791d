/** Tells versions that simulate differently apart. It is the hash of tests/simulation/pinned-hashes.json. */
export const SIMULATION: string = "4d6d6f34cf13a684";
