// Each check is shown a room that really has its fault.
import { test } from "vitest";
import { htmlReport } from "../../server/loadtest/report/html-report.js";
import { textReport } from "../../server/loadtest/report/text-report.js";
import { hostRoom, testRoom } from "./host-rooms.js";

test.concurrent("a sound room of the user's own passes, with no figures from inside it", async ({
  expect,
}) => {
  const { status, report } = await testRoom("sound", hostRoom());
  expect(report).toMatchObject({ problems: [], orders: { sent: 12, answered: 12 }, tickMs: { p99: null } });
  expect(report.positionsChecked).toBeGreaterThan(0);
  expect(report.warnings.join()).toMatch("no nav:stats");
  expect(status).toBe(0);
});

test.concurrent("orders that are never answered are lost", async ({ expect }) => {
  class Forgetful extends hostRoom() {
    onJoin(client) {
      super.onJoin(client);
      if (this.clients.length > 1) return;
      const send = client.send.bind(client);
      client.send = (type, body) => type === "nav:started" || type === "nav:outcomes" || send(type, body);
    }
  }
  const { status, report } = await testRoom("forgetful", Forgetful);
  expect(report).toMatchObject({ orders: { sent: 12, answered: 8, lost: 4 }, problems: ["Lost orders: 4"] });
  expect(report.finding.text).toMatch("did not keep up: 4 of 12 orders were lost");
  expect(status).toBe(1);
});

test.concurrent("a unit shown in a wall is found", async ({ expect }) => {
  class Careless extends hostRoom() {
    tick() {
      super.tick();
      for (const unit of this.state.nav.units.values()) unit.assign({ x: 3.5, y: 0.9, vx: 0, vy: 0 });
    }
  }
  const { status, report } = await testRoom("careless", Careless);
  expect(report.wallViolations).toBeGreaterThan(0);
  expect(report.finding.text).toMatch(/did not keep up|But the run failed. Units seen in walls/);
  expect(report.problems).toEqual([expect.stringMatching(/in walls.* at 3.50,0.90/)]);
  expect(status).toBe(1);
});

test.concurrent("clients that are shown different units disagree", async ({ expect }) => {
  const { status, report } = await testRoom("secretive", hostRoom({ canSee: () => false }));
  expect(report.disagreements).toBeGreaterThan(0);
  expect(report.problems).toEqual([expect.stringContaining("is missing for one client")]);
  expect(status).toBe(1);
});

test.concurrent("of 200 bots that join at once, each is counted as joined or failed", async ({ expect }) => {
  class Small extends hostRoom() {
    maxClients = 5;
  }
  const { status, report } = await testRoom("small", Small, ["--clients", "200"]);
  expect(report.clients).toEqual({ joined: 5, failed: 195, dropped: 0 });
  expect(report.problems).toEqual([expect.stringContaining("Failed joins: 195")]);
  expect(status).toBe(1);
});

test.concurrent("a room that throws its clients out ends the run early", async ({ expect }) => {
  class Rude extends hostRoom() {
    onCreate() {
      super.onCreate();
      this.onMessage("nav:move", () => this.disconnect());
    }
  }
  const { status, report } = await testRoom("rude", Rude, ["--duration", "600"]);
  expect(report.clients.dropped).toBe(3);
  expect(report.finding.text).toMatch(/^The server did not keep up: .* ended every connection/);
  expect(status).toBe(1);
});

test.concurrent("refusals are counted by reason, and fail only a run that limits them", async ({
  expect,
}) => {
  const strict = () => hostRoom({ canOrder: () => "not today" });
  const [free, limited] = await Promise.all([
    testRoom("strict", strict()),
    testRoom("stricter", strict(), ["--max-rejected", "0"]),
  ]);
  expect(free.report).toMatchObject({
    orders: { rejected: 12, lost: 0 },
    refusals: { "not today": 12 },
    pathsPerSecond: 0,
  });
  expect([free.status, limited.status]).toEqual([0, 1]);
  expect(free.report.finding).toMatchObject({ keptUp: false, limitedBy: "rules" });
  expect(textReport(free.report)).toMatch(
    /^The server did not keep up: 100% of the orders were refused.*not today/,
  );
  for (const shown of [textReport(free.report), htmlReport(free.report)])
    expect(shown).not.toMatch(/passed/i);
});

test.concurrent("a server's words stay text in the page and in the terminal", async ({ expect }) => {
  const { report } = await testRoom("sly", hostRoom({ canOrder: () => "<img src=x>\u001b[2J" }));
  expect(htmlReport(report)).toContain("&#60;img src=x&#62;");
  expect(htmlReport(report)).not.toContain("<img");
  expect(textReport(report)).toContain("<img src=x> [2J");
});
