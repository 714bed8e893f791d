import { PathPool, type PathPoolOptions } from "./path-pool.js";

let pool: PathPool | undefined;

/** The one pool of this process. It is made on first use, and only that call's options count. */
export function sharedPool(options?: PathPoolOptions): PathPool {
  if (!pool || pool.closed) pool = new PathPool(options);
  return pool;
}
