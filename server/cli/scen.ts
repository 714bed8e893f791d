import { Command } from "commander";

export const scenCommand = new Command("scen");
