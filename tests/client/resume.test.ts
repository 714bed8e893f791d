import { afterEach, expect, test, vi } from "vitest";
import { joinOrResume } from "../../client/index.js";

afterEach(() => vi.unstubAllGlobals());

/** Loads a page in a tab with this storage. Gives the function that fires the page's events. */
function load(items: Map<string, string>) {
  const page = new EventTarget();
  vi.stubGlobal("addEventListener", page.addEventListener.bind(page));
  vi.stubGlobal("sessionStorage", {
    getItem: (name) => items.get(name) ?? null,
    setItem: (name, text) => items.set(name, text),
    removeItem: (name) => items.delete(name),
  });
  return (type) => page.dispatchEvent(new Event(type));
}

const join = async () => ({ reconnectionToken: "new" });
const client = { reconnect: async (token) => ({ reconnectionToken: `after ${token}` }) };
const failing = (code) => ({ reconnect: () => Promise.reject({ code }) });
const enter = async (by = client, name = "world") => (await joinOrResume(by, name, join)).reconnectionToken;

async function leftTab() {
  const items = new Map();
  const fire = load(items);
  (await joinOrResume(client, "world", join)).reconnectionToken = "latest";
  fire("pagehide");
  return { items, fire };
}

test("a reload resumes that room with its latest token, and a duplicate of the tab joins afresh", async () => {
  const { items } = await leftTab();
  load(items);
  expect([await enter(client, "lobby"), await enter()]).toEqual(["new", "after latest"]);
  load(new Map(items));
  expect(await enter()).toBe("new");
});

test("a page that comes back from the browser's cache leaves no token for a duplicate", async () => {
  const { items, fire } = await leftTab();
  fire("pageshow");
  expect(items.size).toBe(0);
});

test("only a refusal gives up the seat", async () => {
  load((await leftTab()).items);
  await expect(enter(failing(502))).rejects.toEqual({ code: 502 });
  expect(await enter()).toBe("after latest");
  load((await leftTab()).items);
  expect(await enter(failing(524))).toBe("new");
});

test("a browser that blocks site data still joins", async () => {
  load(new Map());
  vi.stubGlobal("sessionStorage", undefined);
  expect(await enter()).toBe("new");
});
