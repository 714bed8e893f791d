import { type Behaviour, type Command, OVERLAYS } from "../command.js";
import type { Game } from "./game.js";
import type { ToolName } from "./tools.js";

const tool = (name: ToolName): Behaviour<Game> => ({
  run: (game) => {
    game.tool = game.tool === name ? "select" : name;
  },
  isOn: (game) => game.tool === name,
});

const FORMATION_NAMES = { none: "Loose", box: "Box", line: "Line", column: "Column", keep: "Keep" };

const COMMANDS: Command<Game>[] = [
  {
    group: "orders",
    label: "All",
    key: "A",
    help: "Select all your units",
    icon: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6",
    run: ({ selection }) => selection.select(selection.all),
  },
  {
    group: "orders",
    label: "None",
    key: "Esc",
    help: "Put the tool down, or else deselect",
    icon: "M4 8V4h4M16 4h4v4M20 16v4h-4M8 20H4v-4M9 9l6 6M15 9l-6 6",
    run: (game) => game.cancel(),
  },
  {
    group: "orders",
    label: "Follow",
    key: "F",
    help: "Follow a unit",
    icon: "M2 12h9M8 8l4 4-4 4M18.5 8.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7",
    ...tool("follow"),
  },
  {
    group: "orders",
    label: "Patrol",
    key: "P",
    help: "Patrol to a point and back; Shift adds more points",
    icon: "M4 11V10a3 3 0 0 1 3-3h12M16 4l3 3-3 3M20 13v1a3 3 0 0 1-3 3H5M8 14l-3 3 3 3",
    ...tool("patrol"),
  },
  {
    group: "orders",
    label: "Hold",
    key: "H",
    help: "Stand and give way to nobody",
    icon: "M12 3l7 3v6c0 4-3 7-7 9-4-2-7-5-7-9V6z",
    run: (game, shift) => game.orders.hold(shift),
  },
  {
    group: "orders",
    label: "Stop",
    key: "S",
    help: "Stop",
    icon: "M6 6h12v12H6z",
    run: (game) => game.orders.stop(),
  },
  {
    group: "orders",
    label: "Queue",
    key: "Q",
    help: "Queue orders, as Shift does",
    icon: "M4 6h16M4 12h9M4 18h9M18 12v7M14.5 15.5h7",
    run: ({ orders }) => {
      orders.queues = !orders.queues;
    },
    isOn: ({ orders }) => orders.queues,
  },
  {
    group: "orders",
    label: "Formation",
    key: "O",
    help: "Change the formation in which groups march",
    icon: "M12 4v2M7 11v2M17 11v2M3 18v2M12 18v2M21 18v2M11 5h2M6 12h2M16 12h2M2 19h2M11 19h2M20 19h2",
    run: (game) => game.orders.nextFormation(),
    isOn: (game) => game.orders.formation !== undefined,
    caption: ({ orders }) => FORMATION_NAMES[orders.formation ?? "none"],
  },
  {
    group: "orders",
    label: "Steer",
    key: "V",
    help: "Take one unit over, with keys, a stick or clicks",
    icon: "M12 3a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7M12 10v6M4 16h16v4H4z",
    ...tool("steer"),
  },
  {
    group: "build",
    label: "Wall",
    key: "W",
    help: "Build walls",
    icon: "M3 5h18v14H3zM3 12h18M9 5v7M15 5v7M12 12v7",
    ...tool("wall"),
  },
  {
    group: "build",
    label: "Erase",
    key: "E",
    help: "Clear walls, gates and portals, or else the ground",
    icon: "M9 20l-5-5L14 5l6 6-9 9zM9 10l6 6M9 20h11",
    ...tool("erase"),
  },
  {
    group: "build",
    label: "Road",
    key: "R",
    help: "Paint road",
    icon: "M8 4L4 20M16 4l4 16M12 5v2M12 11v2M12 17v2",
    ...tool("road"),
  },
  {
    group: "build",
    label: "Swamp",
    key: "M",
    help: "Paint swamp, which units avoid",
    icon: "M3 19c3-3 6 3 9 0s6 3 9 0M12 14V4M8 14L6 8M16 14l2-6",
    ...tool("swamp"),
  },
  {
    group: "build",
    label: "Gate",
    key: "K",
    help: "Place a gate that only your units pass",
    icon: "M3 20V5h18v15M8 20v-7a4 4 0 0 1 8 0v7M12 9v11M2 20h20",
    ...tool("gate"),
  },
  {
    group: "build",
    label: "Portal",
    key: "L",
    help: "Join two cells by a portal",
    icon: "M6 11a3 5 0 1 0 0 10 3 5 0 0 0 0-10M18 3a3 5 0 1 0 0 10 3 5 0 0 0 0-10M11 13l2-2",
    ...tool("portal"),
  },
  {
    group: "build",
    label: "Size",
    key: "B",
    help: "Change the brush's size",
    icon: "M4 4h16v16H4zM4 13h7v7",
    run: (game) => game.brush.nextSize(),
    caption: ({ brush }) => `${brush.size} × ${brush.size}`,
  },
  {
    group: "load",
    label: "+100",
    key: "U",
    help: "Add 100 units",
    icon: "M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16M12 8v8M8 12h8",
    run: (game) => game.reinforce(100),
  },
  {
    group: "load",
    label: "+500",
    key: "I",
    help: "Add 500 units",
    icon: "M10 7a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 11v6M7 14h6M10 4a7.5 7.5 0 0 1 10 10",
    run: (game) => game.reinforce(500),
  },
  {
    group: "load",
    label: "Scatter",
    key: "X",
    help: "Send each unit to a place of its own",
    icon: "M9 9L4 4M4 8V4h4M15 9l5-5M16 4h4v4M15 15l5 5M20 16v4h-4M9 15l-5 5M8 20H4v-4",
    run: (game) => game.orders.scatter(),
  },
];

/** A room that takes no edits gets no brushes. */
export function commandsFor(allowsEdits: boolean): Command<Game>[] {
  return [...COMMANDS.filter(({ group }) => allowsEdits || group !== "build"), ...OVERLAYS];
}
