// A save's body is three documents: which simulation wrote it, the meaning, and the detail. A recording begins the
// same way. The simulation that wrote the detail goes on from it exactly; any other starts from the meaning alone.
import type { Parts } from "../parts.js";
import { Decoder } from "./decode.js";
import { encode } from "./encode.js";
import { bodyOf, reading, seal, sealInBackground } from "./file.js";
import { type Loaded, load } from "./restore.js";
import { SIMULATION } from "./simulation.js";
import { snapshotInBackground, snapshotOf } from "./snapshot.js";

const header = (): Uint8Array => encode({ simulation: SIMULATION });

export const save = (parts: Parts): Uint8Array => seal("save", [header(), ...snapshotOf(parts)]);

export const saveInBackground = async (parts: Parts): Promise<Uint8Array> =>
  sealInBackground("save", [header(), ...(await snapshotInBackground(parts))]);

export function openSave(file: Uint8Array): Loaded {
  const decoder = new Decoder(bodyOf("save", file));
  return reading("save", () => load(decoder, (decoder.next() as { simulation: string }).simulation));
}
