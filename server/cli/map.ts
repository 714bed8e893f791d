import { Command } from "commander";

export const mapCommand = new Command("map");
