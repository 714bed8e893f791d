import type { Tint, View } from "./view.js";

/** A table of these feeds the buttons, the keyboard and the help panel. */
export interface Command<Target> {
  /** Names the element that holds the button. */
  group: "orders" | "build" | "load" | "overlays";
  label: string;
  key: string;
  help: string;
  /** An SVG path in a box of 24. */
  icon: string;
  run(target: Target, shift: boolean): void;
  isOn?(target: Target): boolean;
  /** A label that changes. */
  caption?(target: Target): string;
}

export type Behaviour<Target> = Pick<Command<Target>, "run" | "isOn">;

const tint = (name: Tint): Behaviour<View> => ({
  run: (view) => {
    view.tint = view.tint === name ? "none" : name;
  },
  isOn: (view) => view.tint === name,
});

/** These are for onlookers too. */
export const OVERLAYS: Command<View>[] = [
  {
    group: "overlays",
    label: "Routes",
    key: "T",
    help: "Show the selection's routes and turns",
    icon: "M4 19l5-11 6 8 5-11",
    run: (view) => {
      view.showsRoutes = !view.showsRoutes;
    },
    isOn: (view) => view.showsRoutes,
  },
  {
    group: "overlays",
    label: "Penalties",
    key: "Y",
    help: "Show what each cell costs",
    icon: "M5 20v-4M12 20v-9M19 20V4",
    ...tint("penalties"),
  },
  {
    group: "overlays",
    label: "Regions",
    key: "G",
    help: "Show which cells are connected",
    icon: "M4 4h16v16H4zM4 13h7V4M11 13l9 3",
    ...tint("regions"),
  },
];
