import type { Point } from "../../shared/space.js";
import type { Size } from "../grid/rect.js";
import { quote } from "./problems.js";
import { type LegendEntry, type LoadedMap, type MapOptions, type MapRequest, plainMap } from "./types.js";

export const OPEN: LegendEntry = {};
export const BLOCKED: LegendEntry = { blocked: true };

const MAX_SPAWNS = 65_536;

/** The meaning of each symbol of a plain grid: a format's own, overridden by the user's. */
export class Legend {
  private readonly entries = new Map<string, LegendEntry>();

  constructor(builtIn: Record<string, LegendEntry>, options: MapOptions) {
    for (const [symbol, entry] of [...Object.entries(builtIn), ...Object.entries(options.legend ?? {})]) {
      // One shape for every entry keeps the loop over the cells fast.
      const { blocked = false, penalty = 0, terrain, spawn = false } = entry;
      this.entries.set(symbol, { blocked, penalty, terrain, spawn });
    }
  }

  has(symbol: string): boolean {
    return this.entries.has(symbol);
  }

  /** Exact spelling comes first; then "1.0" is 1 and "TRUE" is true, as spreadsheets and NumPy write them. */
  find(symbol: string): LegendEntry | undefined {
    const exact = this.entries.get(symbol);
    if (exact || symbol.length < 2) return exact;
    return (
      this.entries.get(symbol.toLowerCase()) ?? this.entries.get(String(Number(symbol.replace(",", "."))))
    );
  }

  /** The meaning of each symbol of a row. */
  readRow(symbols: readonly string[]): LegendEntry[] {
    return symbols.map((symbol, index) => this.find(symbol) ?? this.refuse(symbol, index));
  }

  private refuse(symbol: string, index: number): never {
    if (symbol === "") throw new Error(`column ${index + 1} is empty`);
    const known = [...this.entries.keys()].slice(0, 20).join(" ");
    throw new Error(
      `column ${index + 1}: unknown symbol ${quote(symbol)} (known: ${known}); give its meaning in a legend`,
    );
  }
}

export function checkSpawnCount(count: number): void {
  if (count > MAX_SPAWNS) throw new Error(`the map is past the limit of ${MAX_SPAWNS} spawn points`);
}

/** Builds a map a row at a time, so that only one row of symbols is held beside the grid. */
export function mapFromRows(
  { newGrid, cellsPerTile }: MapRequest,
  size: Size,
  rowAt: (y: number) => LegendEntry[],
): LoadedMap {
  const spawns: Point[] = [];
  const cellsOfRow = (y: number): LegendEntry[] => {
    const row = rowAt(y);
    for (let x = 0; x < row.length; x++)
      if (row[x].spawn)
        checkSpawnCount(spawns.push({ x: (x + 0.5) * cellsPerTile, y: (y + 0.5) * cellsPerTile }));
    if (cellsPerTile === 1) return row;
    return Array.from({ length: row.length * cellsPerTile }, (_, x) => row[Math.floor(x / cellsPerTile)]);
  };
  let cells: LegendEntry[] = [];
  const grid = newGrid(size, (x, y) => {
    if (x === 0 && y % cellsPerTile === 0) cells = cellsOfRow(y / cellsPerTile);
    return cells[x];
  });
  return plainMap(grid, spawns);
}
