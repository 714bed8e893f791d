import { InvalidArgumentError } from "commander";

type FlagParser = (text: string) => number;

function rangeParser(
  kind: string,
  accepts: (value: number) => boolean,
  least: number,
  most: number,
): FlagParser {
  return (text) => {
    const value = text.trim() === "" ? Number.NaN : Number(text);
    if (accepts(value) && value >= least && value <= most) return value;
    throw new InvalidArgumentError(`Expected ${kind} from ${least} to ${most}.`);
  };
}

export const wholeNumber = (least: number, most: number): FlagParser =>
  rangeParser("a whole number", Number.isInteger, least, most);

export const anyNumber = (least: number, most: number): FlagParser =>
  rangeParser("a number", Number.isFinite, least, most);

export function serverUrl(text: string): string {
  const url = text.includes("://") ? text : `http://${text}`;
  if (/^(http|ws)s?:/i.test(url) && URL.canParse(url)) return url;
  throw new InvalidArgumentError("Expected an address such as http://localhost:2567.");
}

export function jsonObject(text: string): Record<string, unknown> {
  try {
    const value = JSON.parse(text);
    if (value?.constructor === Object) return value;
  } catch {}
  throw new InvalidArgumentError(`Expected a JSON object such as {"level":"forest"}.`);
}
