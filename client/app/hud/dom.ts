export function byId<Found extends HTMLElement = HTMLElement>(id: string): Found {
  return document.getElementById(id) as Found;
}

/** Strings become text nodes, so what players type is never read as markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/** Leaves equal text alone, which spares layout and keeps screen readers from repeating it. */
export function setText(target: Element, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}

export function svgPath(
  className: string,
  viewBox: string,
  data = "",
): { svg: SVGElement; path: SVGElement } {
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  svg.setAttribute("class", className);
  svg.setAttribute("viewBox", viewBox);
  svg.setAttribute("aria-hidden", "true");
  path.setAttribute("d", data);
  svg.append(path);
  return { svg, path };
}

const COUNTS = new Intl.NumberFormat("en");

export const countOf = (count: number, noun: string): string =>
  `${COUNTS.format(count)} ${noun}${count === 1 ? "" : "s"}`;

type Events = GlobalEventHandlersEventMap;

/** Returns a function that adds listeners to `target`. They last until `signal` aborts. */
export function listenerFor(
  target: GlobalEventHandlers,
  signal: AbortSignal,
): <Name extends keyof Events>(name: Name, listener: (event: Events[Name]) => void) => void {
  return (name, listener) => target.addEventListener(name, listener, { signal });
}

/** Does some work now, and then every `ms` until `signal` aborts. */
export function repeat(ms: number, signal: AbortSignal, work: () => void): void {
  const timer = setInterval(work, ms);
  signal.addEventListener("abort", () => clearInterval(timer));
  work();
}

/** Adds children that stay until `signal` aborts. */
export function appendUntil(signal: AbortSignal, parent: Element, ...children: Element[]): void {
  parent.append(...children);
  signal.addEventListener("abort", () => {
    for (const child of children) child.remove();
  });
}
