import { Grid } from "../../server/grid/grid.js";

/**
 * A grid from its picture, with rows split by newlines or `/`. `#` is blocked, `~` has the given penalty,
 * and `S` and `G` mark the start and the goal.
 */
export function draw(picture: string, swampPenalty = 40) {
  const rows = picture.trim().split(/\s*[\n/]\s*/);
  const grid = Grid.fromArray(
    rows.map((row) =>
      [...row].map((symbol) => (symbol === "~" ? { penalty: swampPenalty } : symbol === "#")),
    ),
  );
  const find = (symbol: string) => {
    const y = rows.findIndex((row) => row.includes(symbol));
    return { x: rows[y]?.indexOf(symbol), y };
  };
  return { grid, start: find("S"), goal: find("G") };
}
