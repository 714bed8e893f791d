/** Tells versions that simulate differently apart. It is the hash of tests/simulation/pinned-hashes.json. */
export const SIMULATION: string = "3a09fcdce8359c52";
