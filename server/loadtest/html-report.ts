import { drawPlot, type Plot } from "./plot.js";
import type { Report } from "./report.js";
import { headline, type Table, tables } from "./tables.js";

const PLOTS: Plot[] = [
  { title: "Latency, ms", lines: { latencyP50Ms: "p50", latencyP99Ms: "p99" } },
  { title: "Tick, ms", lines: { tickP50Ms: "p50", tickMaxMs: "longest" } },
  {
    title: "Orders a second",
    lines: { sentPerSecond: "sent", answeredPerSecond: "answered", rejectedPerSecond: "rejected" },
  },
  { title: "Searches waiting", lines: { queueDepth: "in the pool" } },
  { title: "Traffic, kB/s", scale: 1000, lines: { bytesPerClientPerSecond: "for each client" } },
  { title: "Server memory, MB", scale: 1e6, lines: { memoryBytes: "resident" } },
];

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 66rem; margin: 2rem auto; padding: 0 1rem; }
h1 { margin: 0; font-size: 1.6rem; }
.passed { color: #1f9254; } .failed { color: #d9423a; }
.note { border-left: 3px solid #d98a1f; padding-left: .7rem; }
.plots { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); gap: 1.5rem 2rem; }
section, .plots { margin: 1.8rem 0; overflow-x: auto; }
figure { margin: 0; } figcaption span { margin-left: .7rem; } figcaption span::before { content: "● "; }
svg text { font-size: 11px; fill: currentColor; opacity: .7; }
.rule { stroke: #8884; } polyline { fill: none; stroke: currentColor; stroke-width: 1.5; } circle { fill: currentColor; }
.series-0 { color: #2f7fd6; } .series-1 { color: #d9771f; } .series-2 { color: #c23d7a; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem 1.4rem .25rem 0; border-bottom: 1px solid #8883; text-align: left; white-space: pre-wrap; }
.numeric tr > :not(:first-child) { text-align: right; }`;

const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (symbol) => `&#${symbol.charCodeAt(0)};`);

function tableHtml({ head, rows, numeric }: Table): string {
  const row = (cells: string[], tag: string): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeHtml(cell)}</${tag}>`).join("")}</tr>`;
  const lines = [...(head.length > 0 ? [row(head, "th")] : []), ...rows.map((cells) => row(cells, "td"))];
  return `<section><table${numeric ? ' class="numeric"' : ""}>${lines.join("\n")}</table></section>`;
}

/** One page with no script and no outside resource. */
export function htmlReport(report: Report): string {
  const verdict = report.passed ? "passed" : "failed";
  const paragraphs = (texts: string[], kind: string): string =>
    texts.map((text) => `<p class="${kind}">${escapeHtml(text)}</p>`).join("\n");
  const [summary, ...details] = tables(report).map(tableHtml);
  const settings = Object.entries({ url: report.server.url, ...report.settings }).map((entry) =>
    entry.map(String),
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gridmarch load test: ${verdict}</title>
<style>${STYLE}</style>
<h1>Gridmarch load test <span class="${verdict}">${verdict}</span></h1>
<p>${escapeHtml(headline(report))}</p>
${paragraphs(report.problems, "failed")}
${paragraphs(report.warnings, "note")}
${summary}
<div class="plots">${PLOTS.map((plot) => drawPlot(plot, report.timeline)).join("\n")}</div>
${details.join("\n")}
<details><summary>Settings</summary>${tableHtml({ head: [], rows: settings, numeric: false })}</details>
</html>
`;
}
