import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "./server.js";

export const PAGES = readdirSync(join(PROJECT_ROOT, "docs")).filter((name) => name.endsWith(".md"));

export const pageText = (page: string) => readFileSync(join(PROJECT_ROOT, "docs", page), "utf8");

export function codeBlocks(page: string, language: string) {
  const blocks = pageText(page).matchAll(new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, "gms"));
  return [...blocks].map(([, code]) => code);
}

export function blockWith(page: string, text: string, language = "ts") {
  const block = codeBlocks(page, language).find((code) => code.includes(text));
  if (block === undefined) throw new Error(`${page} has no block with ${text}`);
  return block;
}

/** Throws if the page has changed so that the edit would do nothing. */
export function edited(code: string, ...edits: [from: string | RegExp, to: string][]) {
  return edits.reduce((before, [from, to]) => {
    const after = before.replace(from, to);
    if (after === before) throw new Error(`the example has no ${from}`);
    return after;
  }, code);
}
