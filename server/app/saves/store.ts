export type Generation = "latest" | "previous";

/** Where rooms are saved. A room is held by at most one process, and only that one may write it. */
export interface SaveStore {
  /** The saved rooms that no live process holds, and those that another one does. */
  list(): Promise<{ unheld: string[]; heldElsewhere: string[] }>;
  /** Says whether this process got the room. */
  claim(roomId: string): Promise<boolean>;
  /** Holds on to these rooms, and gives those that another process has taken meanwhile. */
  renew(roomIds: string[]): Promise<string[]>;
  release(roomId: string): Promise<void>;

  read(roomId: string, generation: Generation): Promise<Buffer | undefined>;
  /** All or nothing. What was the latest save becomes the previous one. */
  write(roomId: string, bytes: Buffer): Promise<void>;
  /** Moves the latest save out of the way, so that it is kept and never pushes out the previous one. */
  setAside(roomId: string): Promise<void>;
  remove(roomId: string): Promise<void>;
  /** Where a room's save is, for the log. */
  placeOf(roomId: string): string;
}
