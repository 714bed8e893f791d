// Rewrites Tiled's XML files (maps, tilesets, templates and object types) in the form of its JSON ones.
import { XMLParser, XMLValidator } from "fast-xml-parser";
import { checkPointsBulk, checkXmlBulk, type Span } from "../bulk.js";
import { lineAt } from "../files.js";

interface XmlElement {
  tag: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  text: string;
}

type Fields = Record<string, unknown>;

const PROLOGUE_LENGTH = 2 ** 20;
const COMMENTS = /<!--.*?(?:-->|$)/gs;
const LAYER_TYPES = new Map([
  ["layer", "tilelayer"],
  ["objectgroup", "objectgroup"],
  ["imagelayer", "imagelayer"],
  ["group", "group"],
]);

/** Found without the parser, whose errors quote the text. */
export function rootTagOf(text: string): string | undefined {
  if (!/^\s*</.test(text)) return undefined;
  return /<(\w[^\s<>/]*)/.exec(text.slice(0, PROLOGUE_LENGTH).replace(COMMENTS, ""))?.[1];
}

export function parseTmx(xml: string): Fields {
  const text = xml.trimStart();
  const data = checkXmlBulk(text, "data");
  // Tile data is checked as it is decoded, far more quickly. Its line breaks stay, for the messages.
  const outline = replaceSpans(text, data, (span) => "\n".repeat(lineAt(span, span.length) - 1));
  checkWellFormed(outline, lineAt(xml, xml.length - text.length) - 1);
  const root = parseElements(text, "data", data).find(({ tag }) => !tag.startsWith("?"));
  if (root?.tag === "map") {
    const tilesets = childrenOf(root, "tileset").map(toTileset);
    return { ...root.attributes, type: "map", tilesets, layers: toLayers(root) };
  }
  if (root?.tag === "tileset") return { ...toTileset(root), type: "tileset" };
  if (root?.tag === "objecttypes") return { propertyTypes: childrenOf(root, "objecttype").map(toObjectType) };
  if (root?.tag !== "template") return {};
  const [tileset] = childrenOf(root, "tileset").map(toTileset);
  const [object] = childrenOf(root, "object").map(toObject);
  return { type: "template", tileset, object };
}

function replaceSpans(xml: string, spans: Span[], replace: (span: string, index: number) => string): string {
  const pieces = spans.map(
    ([start, end], index) =>
      xml.slice(spans[index - 1]?.[1] ?? 0, start) + replace(xml.slice(start, end), index),
  );
  return pieces.join("") + xml.slice(spans.at(-1)?.[1] ?? 0);
}

function checkWellFormed(xml: string, linesAbove: number): void {
  const verdict = XMLValidator.validate(xml);
  if (verdict === true) return;
  const root = /<(map|tileset|template)\b/.exec(xml)?.[1];
  if (root && !xml.includes(`</${root}>`)) {
    throw new Error(
      `line ${linesAbove + lineAt(xml, xml.trimEnd().length)}: the XML is cut off before </${root}>`,
    );
  }
  throw new Error(`line ${linesAbove + verdict.err.line}: invalid XML: ${verdict.err.msg.slice(0, 200)}`);
}

/** The contents of `rawTag` stay as text: the parser, which would take many times their size, sees a number. */
function parseElements(xml: string, rawTag: string, raw: Span[]): XmlElement[] {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: "",
    parseTagValue: false,
    htmlEntities: true,
  });
  const textOf = (tag: string, text: string): string =>
    tag === rawTag && text ? xml.slice(...(raw[Number(text)] ?? [0, 0])) : text;
  return toElements(parser.parse(replaceSpans(xml, raw, (_, index) => String(index))), textOf);
}

function toElements(nodes: Fields[], textOf: (tag: string, text: string) => string): XmlElement[] {
  return nodes.flatMap(({ ":@": attributes = {}, ...node }) => {
    const [tag, content] = Object.entries(node)[0];
    if (!Array.isArray(content)) return [];
    const text = textOf(tag, content.map((child) => child["#text"] ?? "").join(""));
    return {
      tag,
      attributes: attributes as XmlElement["attributes"],
      children: toElements(content, textOf),
      text,
    };
  });
}

function childrenOf(element: XmlElement | undefined, tag: string): XmlElement[] {
  return element?.children.filter((child) => child.tag === tag) ?? [];
}

function toProperties(owner: XmlElement): Fields[] {
  return childrenOf(childrenOf(owner, "properties")[0], "property").map(toProperty);
}

function toProperty(property: XmlElement): Fields {
  const { name, type, propertytype, value = property.text } = property.attributes;
  if (type === "class") return { name, propertytype, members: toProperties(property) };
  return { name, type, value: type === "list" ? childrenOf(property, "item").map(toProperty) : value };
}

function toObjectType(objectType: XmlElement): Fields {
  const members = childrenOf(objectType, "property").map(({ attributes }) => ({
    ...attributes,
    value: attributes.default ?? "",
  }));
  return { name: objectType.attributes.name, members };
}

function toTileset(tileset: XmlElement): Fields {
  const tiles = childrenOf(tileset, "tile").map((tile) => {
    const image = childrenOf(tile, "image")[0]?.attributes;
    const objects = childrenOf(childrenOf(tile, "objectgroup")[0], "object").map(toObject);
    const size = { imagewidth: image?.width, imageheight: image?.height };
    return { ...tile.attributes, ...size, objectgroup: { objects }, properties: toProperties(tile) };
  });
  const tileoffset = childrenOf(tileset, "tileoffset")[0]?.attributes;
  return { ...tileset.attributes, tileoffset, tiles, properties: toProperties(tileset) };
}

function toObject(object: XmlElement): Fields {
  const fields: Fields = { ...object.attributes, properties: toProperties(object) };
  for (const { tag, attributes } of object.children) {
    if (["point", "ellipse", "capsule", "text"].includes(tag)) fields[tag] = true;
    if (tag !== "polygon" && tag !== "polyline") continue;
    checkPointsBulk(attributes.points ?? "");
    fields[tag] = (attributes.points?.match(/\S+/g) ?? []).map((pair) => {
      const [x, y = ""] = pair.split(",");
      return { x, y };
    });
  }
  return fields;
}

function toLayers(parent: XmlElement): Fields[] {
  return parent.children
    .filter(({ tag }) => LAYER_TYPES.has(tag))
    .map((layer) => ({
      ...layer.attributes,
      ...childrenOf(layer, "data").map(toTileData)[0],
      type: LAYER_TYPES.get(layer.tag),
      properties: toProperties(layer),
      objects: childrenOf(layer, "object").map(toObject),
      layers: toLayers(layer),
    }));
}

function toTileData({ attributes, text }: XmlElement): Fields {
  const { encoding = "xml", compression } = attributes;
  const data = text.replace(COMMENTS, "").replace(/<!\[CDATA\[|\]\]>|&#(?:1[03]|x[ad]);/gi, "");
  if (!data.includes("<chunk")) return { encoding, compression, data };
  const xml = `<data>${data}</data>`;
  const chunks = childrenOf(parseElements(xml, "chunk", checkXmlBulk(xml, "chunk"))[0], "chunk");
  return {
    encoding,
    compression,
    chunks: chunks.map((chunk) => ({ ...chunk.attributes, data: chunk.text })),
  };
}
