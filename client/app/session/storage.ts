// A browser that blocks site data throws at any use of its storage. The page then plays on, and forgets.
type Store = "sessionStorage" | "localStorage";

export function recall(store: Store, key: string): string | undefined {
  try {
    return window[store].getItem(key) ?? undefined;
  } catch {
    return undefined;
  }
}

export function keep(store: Store, key: string, text: string): void {
  try {
    window[store].setItem(key, text);
  } catch {
    // It may also be full.
  }
}
