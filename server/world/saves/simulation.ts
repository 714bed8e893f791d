// Tells versions that simulate differently apart. `vitest -u tests/simulation/pinned` writes it from the pinned hashes.
export const SIMULATION: string = "e0f75d599dcfc264";
