/** What one client may ask of a room. Past a limit it is refused with a reason, and stays connected. */
export interface NavigationLimits {
  /**
   * How many orders a client may give in a second. An order counts once for every eight units. A burst may hold
   * 0.4 seconds' worth, and one more for each unit that the client owns. Default 3,000.
   */
  ordersPerSecond?: number;
  /**
   * How many edits a client may make in a second. An edit counts once for every 1,024 cells. A burst may hold
   * four seconds' worth. Default 200.
   */
  editsPerSecond?: number;
  /** Default 50,000. */
  maxUnitsPerOrder?: number;
  /** Default 16,384. */
  maxCellsPerEdit?: number;
  /** A client with more than this waiting to be sent to it is dropped. Default 16 MiB. */
  maxBufferedBytes?: number;
}

export const DEFAULT_LIMITS: Required<NavigationLimits> = {
  ordersPerSecond: 3000,
  editsPerSecond: 200,
  maxUnitsPerOrder: 50_000,
  maxCellsPerEdit: 16_384,
  maxBufferedBytes: 16 * 2 ** 20,
};

/** An edit counts against the edit rate once for this many cells. */
export const CELLS_PER_EDIT = 1024;

/**
 * The size of the largest order's message. The plugin lets its clients send messages of this size, unless you
 * gave the transport a `maxPayload`.
 */
export const MAX_MESSAGE_BYTES = 256 * 1024;
