export type Alliance = readonly [team: string, other: string];

/** Whether two teams are one, or allied. */
export const areFriends = (alliances: readonly Alliance[], team?: string, other?: string): boolean =>
  team === other || alliances.some((pair) => pair.includes(team as string) && pair.includes(other as string));
