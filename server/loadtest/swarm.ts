import { Client, type Room } from "colyseus.js";
import { type RoomStats, WORLD_ROOM } from "../../shared/protocol.js";
import { seededRandom } from "../../shared/random.js";
import type { Point } from "../../shared/space.js";
import { Findings, RoomAudit } from "./audit.js";
import { type Bot, joinBot } from "./bot.js";
import { openCellPicker } from "./map-copy.js";
import { waitUntil } from "./pace.js";
import type { Recorder } from "./recorder.js";
import type { Settings } from "./settings.js";

/** Rooms report once a second; one that is not the ready-made room never does. */
const STATS_TIMEOUT_MS = 2500;

const describe = (error: unknown): string => {
  const { message, code } = error as Error & { code?: unknown };
  return message || `error ${code}`;
};

/** The bots of a run. */
export class Swarm {
  /** The first bot of each room, which decodes and gets the room's reports. */
  readonly leaders: Bot[] = [];
  /** The bots that stay for the whole run, leaders included. */
  readonly residents: Bot[] = [];
  readonly drops = new Findings();
  readonly random: () => number;
  randomGoal: () => Point = () => ({ x: 0, y: 0 });
  private readonly client: Client;
  private readonly present = new Set<Bot>();
  private readonly audits: RoomAudit[] = [];

  constructor(
    private readonly url: string,
    private readonly settings: Settings,
    private readonly recorder: Recorder,
  ) {
    this.client = new Client(url);
    this.random = seededRandom(settings.seed);
  }

  get unanswered(): number {
    return [...this.present].reduce((sum, bot) => sum + (bot.connected ? bot.orders.size : 0), 0);
  }

  /** Rooms are opened one by one; then all other bots join at once. Throws if not even the first can. */
  async gather(): Promise<void> {
    const { clients, rooms, units, auditors, roomName, scenario } = this.settings;
    // Walls are built only in rooms that the test opened, never among a server's own players.
    const mayShare = scenario !== "edits" && scenario !== "churn";
    for (let index = 0; index < rooms; index++) {
      const method = index === 0 && mayShare ? "joinOrCreate" : "create";
      const leader = await this.admit(this.client[method](roomName), true);
      if (leader) this.leaders.push(leader);
      else if (index === 0)
        throw new Error(
          `cannot join "${roomName}" at ${this.url} with --units ${units}: ${this.recorder.failedJoins.first}`,
        );
    }
    const { length } = this.leaders;
    const followers = await Promise.all(
      Array.from({ length: clients - rooms }, (_, index) =>
        this.join(this.leaders[index % length], 1 + Math.floor(index / length) < auditors),
      ),
    );
    this.residents.push(...this.leaders, ...followers.filter((bot) => bot !== undefined));
    this.randomGoal = openCellPicker(this.leaders[0].map.grid, this.random);
  }

  /** One more bot, in a leader's room or else in a new one. A failure is counted and gives undefined. */
  join(leader: Bot | undefined, decodes = false): Promise<Bot | undefined> {
    const { roomName } = this.settings;
    if (!leader) return this.admit(this.client.create(roomName), decodes);
    // Only in the ready-made room is the leader sure to see everyone's units.
    const guide = !decodes && roomName === WORLD_ROOM && leader.room.state?.players ? leader : undefined;
    return this.admit(this.client.joinById(leader.room.roomId), decodes, guide);
  }

  async dismiss(bot: Bot, withGoodbye = true): Promise<void> {
    if (!this.present.delete(bot)) return;
    if (bot.dropReason) this.drops.add(bot.dropReason);
    await bot.leave(withGoodbye);
  }

  /** Resolves once every room has reported again. Returns whether all did. */
  async nextReports(): Promise<boolean> {
    const silent = new Set(this.leaders);
    const listeners = this.leaders.map((bot) => bot.room.onMessage("nav:stats", () => silent.delete(bot)));
    for (const bot of this.leaders) bot.send("nav:watch-stats", { enabled: true });
    const reported = await waitUntil(() => [...silent].every((bot) => !bot.connected), STATS_TIMEOUT_MS);
    for (const stopListening of listeners) stopListening();
    return reported;
  }

  startMeasuring(): void {
    for (const bot of this.residents) bot.bytesReceived = 0;
    for (const { room } of this.leaders) {
      room.onMessage("nav:stats", (stats: RoomStats) => this.recorder.addStats(stats));
      const auditors = this.residents.filter((bot) => bot.decodes && bot.room.roomId === room.roomId);
      const audit = new RoomAudit(auditors, this.settings.tolerance, this.recorder.audit);
      for (const [index, bot] of auditors.entries()) bot.room.onStateChange(() => audit.inspect(index));
      this.audits.push(audit);
    }
  }

  async disperse(): Promise<void> {
    for (const audit of this.audits) audit.finish();
    await Promise.all([...this.present].map((bot) => this.dismiss(bot)));
  }

  private async admit(entering: Promise<Room>, decodes: boolean, guide?: Bot): Promise<Bot | undefined> {
    try {
      const bot = await joinBot(entering, {
        units: this.settings.units,
        decodes,
        guide,
        listener: this.recorder,
      });
      this.present.add(bot);
      this.recorder.joined++;
      return bot;
    } catch (error) {
      this.recorder.failedJoins.add(describe(error));
      return undefined;
    }
  }
}
