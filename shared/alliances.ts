export type Alliance = readonly [team: string, other: string];

/** Whether two teams are one, or allied. */
export const areFriends = (alliances: readonly Alliance[], team?: string, other?: string): boolean =>
  team === other || alliances.some((pair) => pair.includes(team as string) && pair.includes(other as string));

/** One without a team is nobody's enemy. */
export const areEnemies = (
  alliances: readonly Alliance[],
  a: { team?: string },
  b: { team?: string },
): boolean => Boolean(a.team && b.team && !areFriends(alliances, a.team, b.team));
