// A save's body is three documents: which simulation wrote it, the meaning, and the detail. A recording begins the
// same way. The simulation that wrote the detail goes on from it exactly; any other starts from the meaning alone.
// A save that knows its level has that as a fourth.
import { inBackground } from "../../../shared/background.js";
import type { Baseline } from "../../grid/baseline.js";
import type { Grid } from "../../grid/grid.js";
import type { OrderKinds } from "../orders/order-book.js";
import type { Parts } from "../parts.js";
import type { WorldRules } from "../types.js";
import { checkBaseline } from "./check-meaning.js";
import { demand } from "./checks.js";
import { readContents } from "./contents.js";
import { Decoder } from "./decode.js";
import { encode, encodeInSlices } from "./encode.js";
import { bodyOf, reading, seal, sealInBackground } from "./file.js";
import { onLevel, underRules } from "./patch/patch.js";
import { build, type Loaded } from "./restore.js";
import { SIMULATION } from "./simulation.js";
import { snapshotInBackground, snapshotOf } from "./snapshot.js";

/** A later release may add some, as the level was added. */
const MAX_UNKNOWN_DOCUMENTS = 16;

const header = (): Uint8Array => encode({ simulation: SIMULATION });

export function save(parts: Parts, baseline: Baseline | undefined): Uint8Array {
  return seal("save", [header(), ...snapshotOf(parts), ...(baseline ? [encode(baseline)] : [])]);
}

export async function saveInBackground(parts: Parts, baseline: Baseline | undefined): Promise<Uint8Array> {
  const level = baseline && { ...baseline, rows: new Map(baseline.rows) };
  const documents = [header(), ...(await snapshotInBackground(parts))];
  if (level) documents.push(await inBackground(encodeInSlices(level)));
  return sealInBackground("save", documents);
}

export function openSave(
  file: Uint8Array,
  level: Grid | undefined,
  rules: Partial<WorldRules>,
  kinds: OrderKinds,
): Loaded {
  const decoder = new Decoder(bodyOf("save", file));
  return reading("save", () => {
    const contents = readContents(decoder, (decoder.next() as { simulation: string }).simulation);
    if (!decoder.isAtEnd) {
      contents.baseline = decoder.next() as Baseline;
      checkBaseline(contents.baseline, contents.saved.grid);
    }
    for (let skipped = 0; !decoder.isAtEnd; skipped++) {
      demand(skipped < MAX_UNKNOWN_DOCUMENTS, "it goes on past its end");
      decoder.skipDocument();
    }
    return build(underRules(level ? { ...onLevel(contents, level), level } : contents, rules), kinds);
  });
}
