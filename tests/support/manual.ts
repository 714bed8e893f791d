import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PROJECT_ROOT } from "./server.js";

export const PAGES = readdirSync(join(PROJECT_ROOT, "docs")).filter((name) => name.endsWith(".md"));

export const pageText = (page: string) => readFileSync(join(PROJECT_ROOT, "docs", page), "utf8");

export function codeBlocks(page: string, language: string) {
  const blocks = pageText(page).matchAll(new RegExp(`^\`\`\`${language}\\r?\\n(.*?)^\`\`\``, "gms"));
  return [...blocks].map(([, code]) => code);
}
