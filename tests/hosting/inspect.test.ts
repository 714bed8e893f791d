import { get } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { BUILT_CLI, startListening } from "../support/server.js";

test("inspect serves the page, and gives its token only under a loopback name", async () => {
  const flags = ["--url", "localhost:1", "--room-name", "arena", "--join-options", '{"a":1}', "--token", "t"];
  const { url, stop } = await startListening([process.execPath, BUILT_CLI, "inspect", ...flags, "--port=0"]);
  onTestFinished(async () => void (await stop()));
  const page = await fetch(url);
  expect([page.url, await page.text()]).toEqual([`${url}/?inspect`, expect.stringContaining("<html")]);
  expect(await (await fetch(`${url}/inspect.json`)).json()).toEqual({
    url: "http://localhost:1",
    roomName: "arena",
    joinOptions: { a: 1 },
    token: "t",
  });
  const headers = { host: "elsewhere.example" };
  const rebound = new Promise((resolve) => get(`${url}/inspect.json`, { headers }, resolve));
  expect(await rebound).toMatchObject({ statusCode: 403 });
});
