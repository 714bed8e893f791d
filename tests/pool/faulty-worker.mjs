// The real worker, except that some goals make it misbehave as it starts on them.
import { Pathfinder } from "../../dist/server/search/pathfinder.js";
import "../../dist/server/pool/path-worker.js";

const { begin } = Pathfinder.prototype;
Pathfinder.prototype.begin = function (query) {
  if (query.goal.x === -1) throw new Error("poisoned");
  if (query.goal.x === -2) for (;;);
  return begin.call(this, query);
};
