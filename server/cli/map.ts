import { Command } from "commander";
import { counted, quote } from "../maps/problems.js";
import { type Survey, type SurveyedSpawn, surveyMap } from "../maps/survey.js";
import { addMapOptions, drawMap, type MapFlags, openMap, parsePngFile } from "./map-options.js";

interface Flags extends MapFlags {
  json?: boolean;
  png?: string;
}

const MAX_LISTED_SPAWNS = 20;

export const mapCommand = addMapOptions(
  new Command("map")
    .description("describe a map: its size, open cells, regions and spawn points")
    .argument("<map>", 'a map file, or "default" for the generated map')
    .option("--json", "print the description as JSON")
    .option("--png <file>", "draw terrain, penalties, regions and spawn points", parsePngFile),
).action(async (file: string, flags: Flags) => {
  const map = await openMap(file, flags);
  const survey = surveyMap(map);
  if (flags.png !== undefined) await drawMap(file, flags.png, map);
  console.log(flags.json ? JSON.stringify(survey) : describe(survey));
});

function describe({ width, height, open, regions, largestRegion, terrain, spawns, origin }: Survey): string {
  const share = (part: number, whole: number): string => `${Math.floor((1000 * part) / whole) / 10}%`;
  const largest = regions > 1 ? `; the largest holds ${share(largestRegion, open)} of the open cells` : "";
  const kinds = Object.entries(terrain).map(([kind, cells]) => `${quote(kind).slice(1, -1)} ${cells}`);
  const cutOff = spawns.filter((spawn) => spawn.cutOff);
  const listed = [...cutOff, ...spawns.filter((spawn) => !spawn.cutOff)].slice(0, MAX_LISTED_SPAWNS);
  return [
    `size     ${width}×${height}`,
    ...(origin.x || origin.y ? [`origin   cell 0,0 is the file's tile ${origin.x},${origin.y}`] : []),
    `open     ${counted(open, "cell")} (${share(open, width * height)})`,
    `regions  ${regions}${largest}`,
    `terrain  ${kinds.join(", ")}`,
    `spawns   ${spawns.length}${cutOff.length > 0 ? `, of which ${cutOff.length} cut off` : ""}`,
    ...listed.map(describeSpawn),
    ...(spawns.length > listed.length
      ? [`  and ${spawns.length - listed.length} more; --json lists them all`]
      : []),
  ].join("\n");
}

function describeSpawn({ x, y, name, cutOff }: SurveyedSpawn): string {
  const place = [x, y].map((value) => Number(value.toFixed(2))).join(",");
  return `  ${place}${name ? ` ${quote(name)}` : ""}${cutOff ? " is cut off from the largest region" : ""}`;
}
