// Whether loading is linear in a map's cells. Each load runs in a new process, so that its peak memory is its own.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { deflateSync } from "node:zlib";
import { PNG } from "pngjs";
import { seededRandom } from "../../shared/random.js";

const SIDES = [2048, 4096];
const LOADER = new URL("../../dist/server/maps/load-map.js", import.meta.url);

const PROBE = `
  const { loadMap } = await import(${JSON.stringify(LOADER.href)});
  const [before, startedAt] = [process.memoryUsage.rss(), performance.now()];
  await loadMap(process.argv[1]);
  console.log(JSON.stringify([performance.now() - startedAt, process.resourceUsage().maxRSS * 1024 - before]));`;

/** One random map, a fifth of it blocked, in each format. */
function formats(side: number): Record<string, string | Buffer> {
  const random = seededRandom(side);
  const cells = new Uint32Array(side * side).map(() => Number(random() < 0.2));
  const rows = Array.from({ length: side }, (_, y) => cells.subarray(y * side, (y + 1) * side).join());
  const symbols = rows.map((row) => row.replaceAll(",", "").replaceAll("0", ".").replaceAll("1", "@"));
  const packed = deflateSync(cells, { level: 1 }).toString("base64");
  const mask = new PNG({ width: side, height: side });
  mask.data = Buffer.from(cells.map((blocked) => (blocked ? 0xff000000 : 0xffffffff)).buffer);
  const size = { width: side, height: side, tilewidth: 8, tileheight: 8 };
  const attributes = Object.entries(size).map(([name, value]) => `${name}="${value}"`);
  return {
    "Moving AI": `type octile\nheight ${side}\nwidth ${side}\nmap\n${symbols.join("\n")}`,
    CSV: rows.join("\n"),
    PNG: PNG.sync.write(mask, { colorType: 0, filterType: 0, deflateLevel: 1 }),
    "TMX, zlib": `<map ${attributes.join(" ")}><layer name="walls">
      <data encoding="base64" compression="zlib">${packed}</data></layer></map>`,
    "Tiled JSON": JSON.stringify({ ...size, layers: [{ name: "walls", data: [] }] }).replace(
      "[]",
      `[${rows}]`,
    ),
  };
}

export async function run(): Promise<string> {
  const folder = mkdtempSync(join(tmpdir(), "gridmarch-bench-"));
  const file = join(folder, "map");
  const figures: Record<string, string[]> = {};
  try {
    for (const side of SIDES) {
      for (const [format, content] of Object.entries(formats(side))) {
        writeFileSync(file, content);
        const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", PROBE, file]);
        const [ms, bytes] = JSON.parse(String(printed));
        figures[format] = [...(figures[format] ?? []), ms.toFixed(0), (bytes / side ** 2).toFixed(1)];
      }
    }
  } finally {
    rmSync(folder, { recursive: true });
  }
  const headings = ["Format", ...SIDES.flatMap((side) => [`${side}², ms`, `${side}², peak bytes a cell`])];
  const table = [headings, headings.map(() => "---"), ...Object.entries(figures).map((row) => row.flat())];
  const method = "A random map, a fifth of it blocked, loaded once in a new process. Times are elapsed.";
  return [method, "", ...table.map((row) => `| ${row.join(" | ")} |`)].join("\n");
}
