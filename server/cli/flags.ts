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
