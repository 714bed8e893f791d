import type { Room } from "colyseus.js";
import type { UnitMotion, UnitTraits } from "../../../shared/protocol.js";
import { StreamDecoder } from "../../../shared/stream/decoder.js";

export type SeenUnit = UnitMotion & Pick<UnitTraits, "team" | "flies">;

export interface NavSnapshot {
  tick: number;
  units: Iterable<[string | number, SeenUnit]>;
}

/** The units that one client is shown, by the schema or by the stream. */
export class UnitView {
  /** Why the stream could not be read. */
  damage: string | undefined;
  private decoder: StreamDecoder | undefined;
  private isClosed = false;
  private readonly listeners: (() => void)[] = [];
  private census: { tick: number; byOwner: Map<string, number[]> } | undefined;

  constructor(private readonly room: Room) {
    room.onStateChange(() => this.decoder || this.announce());
    room.onMessage("nav:stream", (bytes: Uint8Array) => this.read(bytes));
  }

  /** Undefined until the first units have come, and once the view is closed. */
  get snapshot(): NavSnapshot | undefined {
    if (this.decoder) return this.decoder.tickMs > 0 ? this.decoder : undefined;
    const nav = this.room.state?.nav;
    return nav?.units && nav;
  }

  get tickMs(): number {
    return this.room.state?.nav?.tickMs ?? 0;
  }

  /** The ready-made room tells it. */
  get mapName(): string | null {
    const name = this.room.state?.map;
    return (typeof name === "string" && name) || null;
  }

  /** The game's time at the latest patch. */
  get gameMs(): number {
    return (this.room.state?.nav?.tick ?? 0) * this.tickMs;
  }

  /** From here on the schema's units do not count. */
  useStream(): void {
    if (!this.isClosed) this.decoder ??= new StreamDecoder();
  }

  /** Called after each patch. */
  onTick(listener: () => void): void {
    this.listeners.push(listener);
  }

  unitsOf(owner: string): number[] {
    const { tick, units } = this.snapshot as NavSnapshot;
    if (this.census?.tick !== tick) {
      const byOwner = new Map<string, number[]>();
      for (const [id, unit] of units) {
        const ids = byOwner.get(unit.owner) ?? [];
        if (ids.push(Number(id)) === 1) byOwner.set(unit.owner, ids);
      }
      this.census = { tick, byOwner };
    }
    return this.census.byOwner.get(owner) ?? [];
  }

  /** Units still arrive and are counted, but go no further. */
  close(): void {
    const ignore = (): never[] => [];
    this.room.serializer = { setState: ignore, getState: ignore, patch: ignore, teardown: ignore } as never;
    this.isClosed = true;
    this.decoder = this.census = undefined;
  }

  private read(bytes: Uint8Array): void {
    try {
      if (!this.decoder?.read(bytes)) return;
    } catch (error) {
      this.damage ??= (error as Error).message;
      return;
    }
    this.announce();
  }

  private announce(): void {
    for (const listener of this.listeners) listener();
  }
}
