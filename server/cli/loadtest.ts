import { Command } from "commander";

export const loadtestCommand = new Command("loadtest");
