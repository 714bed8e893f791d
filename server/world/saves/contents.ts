import type { Baseline } from "../../grid/baseline.js";
import type { Grid } from "../../grid/grid.js";
import { checkDetail } from "./check-detail.js";
import { checkMeaning } from "./check-meaning.js";
import type { Decoder } from "./decode.js";
import type { SavedWorld } from "./format.js";
import { SIMULATION } from "./simulation.js";
import type { Detail } from "./snapshot.js";

/** `adopted`: the save did not know its level, and kept its grid. `patched`: its level or its classes have changed. */
export type LevelChange = "adopted" | "patched";

/** What a file holds, or what a patch has made of that. */
export interface Contents {
  saved: SavedWorld;
  /** Only if this simulation can go on from it. */
  detail: Detail | undefined;
  baseline?: Baseline;
  /** The level that it is being opened on. */
  level?: Grid;
  /** If the ground has changed under the units: the walls that they stood among. */
  formerWalls?: Uint8Array;
  levelChange?: LevelChange;
}

export function readContents(decoder: Decoder, simulation: string): Contents {
  const allowance = decoder.newAllowance();
  const saved = decoder.next({ allowance, watchers: allowance.fromMeaning() }) as SavedWorld;
  checkMeaning(saved);
  if (simulation !== SIMULATION) {
    decoder.skipDocument();
    return { saved, detail: undefined };
  }
  const detail = decoder.next({ allowance, watchers: allowance.fromDetail(saved) }) as Detail;
  checkDetail(detail, saved);
  return { saved, detail };
}
