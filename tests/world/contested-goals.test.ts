import { expect, test } from "vitest";
import { Grid } from "../../server/index.js";
import { seededRandom } from "../../shared/random.js";
import { WatchedWorld } from "../support/watched-world.js";

test.each([4, 8] as const)("enemies sent to one goal all end, with %i directions", (directions) => {
  for (let seed = 1; seed <= 25; seed++) {
    const random = seededRandom(seed);
    const pick = <T>(...choices: T[]) => choices[Math.floor(random() * choices.length)];
    const point = () => ({ x: random() * 18, y: random() * 14 });
    const watched = new WatchedWorld(Grid.from(18, 14, () => random() < 0.06, { directions }));
    const teams = ["red", "blue"].map((team) =>
      Array.from({ length: 7 }, () => watched.spawn({ ...point(), team, radius: pick(0.25, 0.4, 0.5, 0.9) })),
    );
    watched.world.move(teams.flat(), point());
    expect(watched.runUntilOutcomes(14, 60), `seed ${seed}`).toHaveLength(14);
  }
});
