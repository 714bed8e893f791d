import type { Report } from "./report.js";
import { allClear, description, type Table, tables } from "./tables.js";

function tableLines({ head, rows, numeric }: Table): string[] {
  const lines = head.length > 0 ? [head, ...rows] : rows;
  const widths = lines[0].map((_, column) => Math.max(...lines.map((cells) => cells[column].length)));
  const pad = (cell: string, column: number): string =>
    numeric && column > 0 ? cell.padStart(widths[column]) : cell.padEnd(widths[column]);
  return lines.map((cells) => cells.map(pad).join("  ").trimEnd());
}

export function textReport(report: Report): string {
  const lines = [
    report.finding.text,
    ...(report.finding.advice ? [report.finding.advice] : []),
    "",
    description(report),
    ...tables(report).flatMap((table) => ["", ...tableLines(table)]),
    "",
    ...report.warnings.map((warning) => `Note: ${warning}`),
    ...(report.passed ? [allClear(report)] : report.problems.map((problem) => `FAILED. ${problem}`)),
  ];
  // Reasons are the server's words, and must not be able to steer the terminal.
  return lines.map((line) => `${line.replace(/\p{Cc}+/gu, " ")}\n`).join("");
}
