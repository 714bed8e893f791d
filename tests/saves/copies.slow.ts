import { test } from "vitest";
import { expectCopiesToStayEqual } from "./copies.js";
import { seeds } from "./game.js";

// The quick tests play the first four.
test.each(seeds(16).slice(4))(
  "copies saved at random ticks stay equal to the original, seed %i",
  expectCopiesToStayEqual,
);
