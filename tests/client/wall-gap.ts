/** How far a point is from the nearest blocked cell or edge of a grid, up to `reach`. */
export function wallGap(grid, { x, y }, reach = 2) {
  let gap = reach;
  for (let row = Math.floor(y - reach); row <= y + reach; row++) {
    for (let column = Math.floor(x - reach); column <= x + reach; column++) {
      if (!grid.isBlocked(column, row)) continue;
      const away = (at, from) => Math.max(from - at, 0, at - from - 1);
      gap = Math.min(gap, Math.hypot(away(x, column), away(y, row)));
    }
  }
  return gap;
}
