import { type RoomStats, WORLD_ROOM } from "../../../shared/protocol.js";
import { seededRandom } from "../../../shared/random.js";
import type { Point } from "../../../shared/space.js";
import { counted } from "../../maps/problems.js";
import type { Recorder } from "../measure/recorder.js";
import { waitUntil } from "../pace.js";
import { fitSettings, type Settings, type Wishes } from "../settings.js";
import { Findings, RoomAudit } from "./audit.js";
import { Bot } from "./bot.js";
import { type Access, awaitMap, claimUnits, type Door, enterRoom } from "./entry.js";
import { fitToRoom } from "./fit.js";
import { openCellPicker } from "./map-copy.js";
import { startScript } from "./script.js";

/** Rooms that report do so once a second. */
const STATS_TIMEOUT_MS = 5000;
const EXIT_NOTICE_MS = 100;

const describe = (error: unknown): string => {
  const { message, code } = Object(error) as Error & { code?: unknown };
  return message || `error ${code ?? error}`;
};

/** The bots of a run. */
export class Swarm {
  /** The first bot of each room, which decodes and gets the room's reports. */
  readonly leaders: Bot[] = [];
  /** The bots that stay for the whole run, leaders included. */
  readonly residents: Bot[] = [];
  readonly drops = new Findings();
  /** What to tell the user about how the bots were set up. */
  readonly notes: string[] = [];
  readonly random: () => number;
  /** Final once the first bot is in. */
  settings: Settings;
  hasScriptFailed = false;
  randomGoal: () => Point = () => ({ x: 0, y: 0 });
  private readonly present = new Set<Bot>();
  private readonly audits: RoomAudit[] = [];
  private admitted = 0;

  constructor(
    private readonly access: Access,
    private readonly wishes: Wishes,
    private readonly recorder: Recorder,
    private readonly stop: AbortController,
  ) {
    this.settings = fitSettings(wishes);
    this.random = seededRandom(wishes.seed);
  }

  get unanswered(): number {
    return [...this.present].reduce((sum, bot) => sum + bot.unanswered, 0);
  }

  /** Rooms are opened one by one; then all other bots join at once. Throws if the load cannot be set up. */
  async gather(): Promise<void> {
    await this.openFirstRoom();
    const { clients, rooms, units, auditors, roomName } = this.settings;
    for (let index = 1; index < rooms; index++) {
      const leader = await this.admit(["create", roomName], true);
      if (leader) this.leaders.push(leader);
    }
    const { length } = this.leaders;
    const followers = await Promise.all(
      Array.from({ length: clients - rooms }, (_, index) =>
        this.join(this.leaders[index % length], 1 + Math.floor(index / length) < auditors),
      ),
    );
    const { first: failure = "" } = this.recorder.failedJoins;
    if (failure.includes("no room for"))
      throw new Error(`the map does not hold --clients ${clients} with --units ${units}: ${failure}`);
    this.residents.push(...this.leaders, ...followers.filter((bot) => bot !== undefined));
    for (const leader of this.leaders) this.chooseViewport(leader);
    const owners = new Set(this.residents.map(({ room, rules }) => `${room.roomId} ${rules?.owner}`));
    if (owners.size < this.residents.length)
      this.notes.push("Some clients share an owner, and so order the same units. Log each in with --bot.");
  }

  /** One more bot, in a leader's room or else in a new one. A failure is counted and gives undefined. */
  join(leader: Bot | undefined, decodes = false): Promise<Bot | undefined> {
    const { roomName } = this.settings;
    return this.admit(leader ? ["joinById", leader.room.roomId] : ["create", roomName], decodes, leader);
  }

  async dismiss(bot: Bot, withGoodbye = true): Promise<void> {
    if (!this.present.delete(bot)) return;
    if (bot.view.damage) this.recorder.audit.disagreements.add(bot.view.damage);
    if (bot.dropReason) this.drops.add(bot.dropReason);
    await bot.leave(withGoodbye);
  }

  /** Resolves once every room has reported again. Returns whether any did. */
  async nextReports(): Promise<boolean> {
    const silent = new Set(this.leaders);
    const listeners = this.leaders.map((bot) => bot.room.onMessage("nav:stats", () => silent.delete(bot)));
    const requests = this.leaders.map((bot) => bot.request("nav:watch-stats", { enabled: true }));
    const isRefused = (): boolean => requests.every(({ refusal }) => refusal !== undefined);
    await waitUntil(() => isRefused() || [...silent].every((bot) => !bot.connected), STATS_TIMEOUT_MS);
    for (const stopListening of listeners) stopListening();
    return silent.size < this.leaders.length;
  }

  startMeasuring(): void {
    for (const bot of this.residents) bot.room.onLeave(() => this.stopIfAllGone(bot));
    for (const { room } of this.leaders) {
      room.onMessage("nav:stats", (stats: RoomStats) => this.recorder.addStats(stats));
      const auditors = this.residents.filter((bot) => bot.decodes && bot.room.roomId === room.roomId);
      const audit = new RoomAudit(auditors, this.settings.tolerance, this.recorder.audit);
      for (const [index, bot] of auditors.entries()) bot.view.onTick(() => audit.inspect(index));
      this.audits.push(audit);
    }
  }

  async disperse(): Promise<void> {
    for (const audit of this.audits) audit.finish();
    await Promise.all([...this.present].map((bot) => this.dismiss(bot)));
  }

  private async openFirstRoom(): Promise<void> {
    const { access, wishes, settings: usual } = this;
    const cannotJoin = (error: unknown): never => {
      const load = wishes.roomName === WORLD_ROOM ? ` with --units ${usual.units}` : "";
      throw new Error(`cannot join "${wishes.roomName}" at ${access.url}${load}: ${describe(error)}`);
    };
    // Walls are built only in rooms that the test opened, never among a server's own players.
    const mayShare = wishes.scenario !== "edits" && wishes.scenario !== "churn";
    const bot = await this.connect([mayShare ? "joinOrCreate" : "create", wishes.roomName], true).catch(
      cannotJoin,
    );
    await awaitMap(bot, bot).catch(cannotJoin);

    this.settings = await fitToRoom(bot, wishes, this.playsScript);
    const { clients, units, rate } = this.settings;
    if (units < usual.units)
      this.notes.push(
        `The defaults shrank to fit the room: ${counted(clients, "client")} with ${counted(units, "unit")} each, at --rate ${rate}.`,
      );
    this.randomGoal = openCellPicker(bot.map.grid, this.random);
    this.leaders.push(bot);
    this.recorder.joined++;
  }

  private get playsScript(): boolean {
    return this.access.script?.default !== undefined;
  }

  private async connect(door: Door, decodes: boolean): Promise<Bot> {
    const { access, random } = this;
    const index = this.admitted++;
    const options = { ...(this.wishes.sync !== "schema" && { sync: "stream" }), ...access.options };
    const bot = new Bot(await enterRoom({ ...access, options }, index, door), decodes, this.recorder);
    this.present.add(bot);
    startScript(access.script ?? {}, bot, { index, random }, (error) => {
      this.hasScriptFailed ||= !this.stop.signal.aborted;
      this.stop.abort(`the --bot script threw "${describe(error)}"`);
    });
    return bot;
  }

  private async admit(door: Door, decodes: boolean, leader?: Bot): Promise<Bot | undefined> {
    const { roomName, units } = this.settings;
    // A script may read the state.
    const skipsState = !decodes && !this.playsScript;
    let bot: Bot | undefined;
    try {
      bot = await this.connect(door, decodes);
      if (leader) this.chooseViewport(bot);
      // Only in the ready-made room, and without fog, is the leader sure to see everyone's units.
      const seesAll = roomName === WORLD_ROOM && leader?.room.state?.players && !leader.rules?.fog;
      const guide = skipsState && leader && seesAll ? leader : bot;
      if (guide !== bot) bot.view.close();
      await awaitMap(bot, guide);
      await claimUnits(bot, guide, units, this.playsScript);
      if (skipsState) bot.view.close();
      this.recorder.joined++;
      return bot;
    } catch (error) {
      this.recorder.failedJoins.add(describe(error));
      if (bot && this.present.delete(bot)) await bot.leave();
      return undefined;
    }
  }

  /** In that scenario, gives a bot a view of the map's own shape, somewhere on it. */
  private chooseViewport(bot: Bot): void {
    const { scenario, viewShare } = this.settings;
    if (scenario !== "viewport") return;
    const { grid } = this.leaders[0].map;
    const [width, height] = [grid.width, grid.height].map((side) => side * Math.sqrt(viewShare));
    bot.look({
      x: this.random() * (grid.width - width),
      y: this.random() * (grid.height - height),
      width,
      height,
    });
  }

  private stopIfAllGone(last: Bot): void {
    if (this.residents.some((bot) => bot.connected)) return;
    // If its process has ended, that is the better reason, and is known a moment later.
    setTimeout(
      () => this.stop.abort(`the server ended every connection (${last.dropReason})`),
      EXIT_NOTICE_MS,
    );
  }
}
