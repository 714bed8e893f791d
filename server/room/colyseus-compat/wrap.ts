/** Puts `around` in the place of a method, on this one object. The method may be missing. */
export function wrap<Args extends unknown[]>(
  holder: object,
  name: string,
  around: (original: () => unknown, ...args: Args) => unknown,
): void {
  const method = Reflect.get(holder, name);
  Reflect.set(holder, name, (...args: Args) => around(() => method?.apply(holder, args), ...args));
}
