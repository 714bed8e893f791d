import { Command } from "commander";
import { isLedge } from "../../shared/links.js";
import type { GridLink } from "../../shared/space.js";
import { counted, listNames, quote } from "../maps/problems.js";
import { type Survey, type SurveyedSpawn, surveyMap } from "../maps/survey.js";
import { addMapOptions, drawMap, type MapFlags, openMap, parsePngFile } from "./map-options.js";

interface Flags extends MapFlags {
  json?: boolean;
  png?: string;
}

const MAX_LISTED = 20;

export const mapCommand = addMapOptions(
  new Command("map")
    .description("describe a map: its size, open cells, regions, fences, links and spawn points")
    .argument("<map>", 'a map file, or "default" for the generated map')
    .option("--json", "print the description as JSON")
    .option("--png <file>", "draw terrain, penalties, regions, fences, links and spawn points", parsePngFile),
).action(async (file: string, flags: Flags) => {
  const map = await openMap(file, flags);
  const survey = surveyMap(map);
  if (flags.png !== undefined) await drawMap(file, flags.png, map);
  console.log(flags.json ? JSON.stringify(survey) : describe(survey, map.grid.cellsPerTile > 1));
});

function describe(survey: Survey, isFine: boolean): string {
  const { width, height, open, regions, largestRegion, terrain, spawns, links, origin } = survey;
  const { fences, oneWayFences, objects, unusedLayers, unusedTags } = survey;
  const unused = Object.entries({ layers: unusedLayers, "classes and tags": unusedTags }).filter(
    ([, names]) => names.length > 0,
  );
  const share = (part: number, whole: number): string => `${Math.floor((1000 * part) / whole) / 10}%`;
  const largest = regions > 1 ? `; the largest holds ${share(largestRegion, open)} of the open cells` : "";
  const kinds = Object.entries(terrain).map(([kind, cells]) => `${quote(kind).slice(1, -1)} ${cells}`);
  const cutOff = spawns.filter((spawn) => spawn.cutOff);
  return [
    `size     ${width}×${height}`,
    ...(origin.x || origin.y
      ? [`origin   cell 0,0 is the file's ${isFine ? "cell" : "tile"} ${origin.x},${origin.y}`]
      : []),
    `open     ${counted(open, "cell")} (${share(open, width * height)})`,
    `regions  ${regions}${largest}`,
    `terrain  ${kinds.join(", ")}`,
    `spawns   ${spawns.length}${cutOff.length > 0 ? `, of which ${cutOff.length} cut off` : ""}`,
    ...list([...cutOff, ...spawns.filter((spawn) => !spawn.cutOff)], describeSpawn),
    ...(links.length > 0 ? [`links    ${links.length}`, ...list(links, describeLink)] : []),
    ...(fences > 0
      ? [`fences   ${fences}${oneWayFences > 0 ? `, of which ${oneWayFences} one-way` : ""}`]
      : []),
    ...(objects > 0 ? [`objects  ${objects}`] : []),
    ...unused.map(([kind, names]) => `unused   ${kind}: ${listNames(names)}`),
  ].join("\n");
}

function list<Item>(items: Item[], describeItem: (item: Item) => string): string[] {
  const lines = items.slice(0, MAX_LISTED).map(describeItem);
  if (items.length > MAX_LISTED) lines.push(`and ${items.length - MAX_LISTED} more; --json lists them all`);
  return lines.map((line) => `  ${line}`);
}

function describeSpawn({ x, y, name, cutOff }: SurveyedSpawn): string {
  const place = [x, y].map((value) => Number(value.toFixed(2))).join(",");
  return `${place}${name ? ` ${quote(name)}` : ""}${cutOff ? " is cut off from the largest region" : ""}`;
}

function describeLink({ from, to, oneWay, cost, durationMs, classes }: GridLink): string {
  return [
    `${from.x},${from.y} ${oneWay ? "→" : "↔"} ${to.x},${to.y}`,
    `cost ${cost}`,
    ...(durationMs > 0 ? [`${durationMs} ms`] : []),
    ...(classes ? [`for ${listNames(classes)}`] : []),
    ...(isLedge(from, to) ? ["a ledge"] : []),
  ].join(", ");
}
