// Writes the signatures in docs/api.md from the built declarations. It reads them as text, which the compiler's
// regular layout allows: TypeScript 7 has no API to call.
import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const ROOT = new URL("../", import.meta.url);
const PAGE = new URL("docs/api.md", ROOT);
const MARK = "<!-- Generated from here on, by `npm run docs`: edit the types' comments instead. -->";
const WIDTH = 110;
/** Their inferred types fill pages, so the text above the mark describes them. */
const DESCRIBED_ELSEWHERE = new Set([
  "NavState",
  "FilteredNavState",
  "NavRoom",
  "RouteService",
  "RouteSession",
]);

const DECLARATION =
  /^(?:\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)?(?:export )?(?:declare )?(?:abstract )?(?:class|interface|type|function|const) (\w+).*(?:\n[ }].*)*/gm;
const NAME_LIST = /^(import|export) (?:type )?\{(.*)\} from "(\..*)\.js"/gm;
const WHOLE_MODULE = /^(import|export) (?:type )?\* (?:as \w+ )?from "(\..*)\.js"/gm;

const read = (url) => readFileSync(url, "utf8");
const namesIn = (list) => list.replace(/\btype /g, "").match(/\w+/g) ?? [];

export function exportsOf(file) {
  const text = read(file);
  const passedOn = [...text.matchAll(WHOLE_MODULE)].map(([, , path]) => new URL(`${path}.d.ts`, file));
  return [
    ...passedOn.flatMap(exportsOf),
    ...[...text.matchAll(NAME_LIST)].flatMap(([, , list]) => namesIn(list)),
  ];
}

/** What a name means in a file, or nothing if it is not the project's own. */
function find(name, file) {
  const text = read(file);
  const own = [...text.matchAll(DECLARATION)].find((match) => match[1] === name);
  if (own)
    return {
      name,
      file,
      text: own[0].replace(/^(?: +\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)? +private .*\n/gm, ""),
    };
  const listing = [...text.matchAll(NAME_LIST)].filter(([, , list]) => namesIn(list).includes(name));
  return [...listing, ...text.matchAll(WHOLE_MODULE)]
    .map((match) => find(name, new URL(`${match.at(-1)}.d.ts`, file)))
    .find(Boolean);
}

/** Puts back on one line what the compiler has spread over many, and each short comment beside its member. */
function tidy(text) {
  return text
    .replace(/\bApi\.|^(export )?(declare )?/gm, "")
    .replace(/(?<!^class .*)\{\n((?: +[^/\n{}]*\n)+) *\}/gm, (whole, members) => {
      const line = `{ ${members.trim().replace(/\s+/g, " ").replace(/;$/, "")} }`;
      return line.length < WIDTH - 10 ? line : whole;
    })
    .replace(/^.*(?:\} \| \{.*){2}$/gm, (union) => union.replace(/ \| \{/g, "\n    | {"))
    .replace(/^( *)\/\*\*\s((?:(?!\*\/)[\s\S])*?)\s+\*\//gm, (_, indent, comment) =>
      comment.replace(/^( +\* ?)?/gm, `${indent}// `),
    )
    .replace(/^ +/gm, (indent) => indent.slice(indent.length / 2))
    .replace(/(?<!^ *\/\/.*\n)^ +(\/\/.*)\n( +\w.*;)$/gm, (whole, comment, member) =>
      comment.length + member.length < WIDTH ? `${member} ${comment}` : whole,
    );
}

/** Each class or function, followed by the types that it is the first to need. */
function sectionsOf(entry, shown) {
  const exported = exportsOf(entry).map((name) => find(name, entry));
  const isValue = ({ text }) => /^export declare /m.test(text);
  function withTypes(declaration) {
    const { name, file, text } = declaration;
    const id = `${file}#${name}`;
    if (shown.has(id) || DESCRIBED_ELSEWHERE.has(name)) return [];
    shown.add(id);
    const needed = (text.replace(/\/\*\*[\s\S]*?\*\//g, "").match(/\b[A-Z]\w+/g) ?? [])
      .flatMap((each) => find(each, file) ?? [])
      .filter((each) => !exported.some((other) => other.name === each.name && isValue(other)));
    return [tidy(text), ...needed.flatMap(withTypes)];
  }
  const section = (title, blocks) =>
    blocks.length > 0 ? [`### ${title}`, `\`\`\`ts\n${blocks.join("\n\n")}\n\`\`\``] : [];
  return [
    ...exported.filter(isValue).flatMap((each) => section(each.name, withTypes(each))),
    ...section("Other types", exported.flatMap(withTypes)),
  ];
}

/** The page as it should be. */
export function apiPage() {
  const shown = new Set();
  const parts = Object.entries(JSON.parse(read(new URL("package.json", ROOT))).exports).flatMap(
    ([path, { types }]) =>
      types ? [`## \`gridmarch${path.slice(1)}\``, ...sectionsOf(new URL(types, ROOT), shown)] : [],
  );
  return `${[read(PAGE).split(MARK)[0] + MARK, ...parts].join("\n\n")}\n`;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(PAGE, apiPage());
