import { drawPlot, type Plot } from "./plot.js";
import type { Report } from "./report.js";
import { allClear, description, type Table, tables } from "./tables.js";

const PLOTS: Plot[] = [
  { title: "Latency, ms", lines: { latencyP50Ms: "p50", latencyP99Ms: "p99" } },
  { title: "Tick, ms", lines: { tickP50Ms: "p50", tickMaxMs: "longest" } },
  {
    title: "Orders a second",
    lines: { sentPerSecond: "sent", answeredPerSecond: "answered", rejectedPerSecond: "rejected" },
  },
  { title: "Search queue", lines: { queueDepth: "searches waiting" } },
  { title: "Traffic, kB/s", scale: 1000, lines: { bytesPerClientPerSecond: "for each client" } },
  { title: "Server memory, MB", scale: 1e6, lines: { memoryBytes: "resident" } },
];

const STYLE = `
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif; }
body { max-width: 70rem; margin: 1.5rem auto; padding: 0 1rem; overflow-wrap: anywhere; }
h1 { margin: 0; padding-left: .8rem; border-left: 6px solid; font-size: 1.25rem; line-height: 1.35; }
.kept-up { border-color: #1f9254; } .behind { border-color: #d9423a; fill: #d9423a22; } .failed { color: #d9423a; }
.note { border-left: 3px solid #d98a1f; padding-left: .7rem; }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(21rem, 100%), 1fr)); gap: 1.5rem; }
section, .plots { margin: 1.8rem 0; }
figure { margin: 0; } figcaption b { display: block; } figcaption span { margin-right: .7rem; }
figcaption span::before { content: "● "; }
svg text { font-size: 12px; fill: currentColor; opacity: .75; }
.rule { stroke: #8884; } polyline { fill: none; stroke: currentColor; stroke-width: 1.5; } circle { fill: currentColor; }
.series-0 { color: #2f7fd6; } .series-1 { color: #d9771f; } .series-2 { color: #c23d7a; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem 1.2rem .25rem 0; border-bottom: 1px solid #8883; text-align: left; vertical-align: top; }
td:first-child { white-space: pre-wrap; overflow-wrap: normal; }
.numeric tr > :not(:first-child) { text-align: right; overflow-wrap: normal; }
tr:has(.no) { background: #d9423a22; }
@media (max-width: 56rem) {
  th, td { padding-right: .6rem; }
  .wide, .wide tbody { display: block; } .wide tr:first-child { display: none; }
  .wide tr { display: grid; grid-template-columns: repeat(auto-fill, minmax(5.2rem, 1fr)); padding: .4rem; border-bottom: 1px solid #8886; }
  .wide tr > td:nth-child(n) { border: 0; padding: 0; text-align: left; } .wide td:first-child { font-weight: bold; grid-column: span 2; }
  .wide td + td::before { content: attr(data-label); display: block; font-size: 12px; opacity: .75; }
}`;

/** A table with more columns becomes a list of cards on a narrow screen. */
const MAX_COLUMNS_ON_A_PHONE = 5;

const escapeHtml = (text: string): string =>
  text.replace(/[&<>"']/g, (symbol) => `&#${symbol.charCodeAt(0)};`);

function tableHtml({ head, rows, numeric }: Table): string {
  const isWide = head.length > MAX_COLUMNS_ON_A_PHONE;
  const cell = (text: string, column: number): string =>
    `<td${isWide ? ` data-label="${head[column]}"` : ""}${text === "no" ? ' class="no"' : ""}>${escapeHtml(text)}</td>`;
  const lines = [head.map((text) => `<th>${text}</th>`), ...rows.map((cells) => cells.map(cell))]
    .filter((cells) => cells.length > 0)
    .map((cells) => `<tr>${cells.join("")}</tr>`);
  return `<section><table class="${numeric ? "numeric" : ""}${isWide ? " wide" : ""}">${lines.join("\n")}</table></section>`;
}

/** One page with no script and no outside resource. */
export function htmlReport(report: Report): string {
  const { finding, passed, phases } = report;
  const paragraphs = (texts: string[], kind: string): string =>
    texts.map((text) => `<p class="${kind}">${escapeHtml(text)}</p>`).join("\n");
  const [summary, ...details] = tables(report).map(tableHtml);
  const settings = Object.entries({ url: report.server.url, ...report.settings })
    .filter(([, value]) => value !== undefined)
    .map((entry) => entry.map(String));
  const hasShading = phases.length > 1 && phases.some((phase) => phase.passed === false);
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Gridmarch load test: ${finding.keptUp ? "kept up" : "did not keep up"}${passed ? "" : ", failed"}</title>
<style>${STYLE}</style>
<h1 class="${finding.keptUp && passed ? "kept-up" : "behind"}">${escapeHtml(finding.text)}</h1>
${paragraphs(finding.advice ? [finding.advice] : [], "advice")}
<p>Gridmarch load test, ${escapeHtml(description(report))}.</p>
${passed ? paragraphs([allClear(report)], "status") : paragraphs(report.problems, "failed")}
${paragraphs(report.warnings, "note")}
${summary}
${hasShading ? "<p>The server did not keep up in the shaded phases.</p>" : ""}
<div class="plots">${PLOTS.map((plot) => drawPlot(plot, report)).join("\n")}</div>
${details.join("\n")}
<details><summary>Settings</summary>${tableHtml({ head: [], rows: settings, numeric: false })}</details>
</html>
`;
}
