import { Command, Option } from "commander";
import type { CodegenSettings } from "./codegen-classes.js";

export const codegenCommand = new Command("codegen")
  .description("generate the classes of a room's state for Unity, Godot, Defold or Haxe")
  .argument("[files...]", "the files that define your state (default: the ready-made room's state)")
  .addOption(
    new Option("--language <name>", "that of the classes")
      .choices(["csharp", "gdscript", "lua", "haxe"])
      .makeOptionMandatory(),
  )
  .requiredOption("--output <folder>", "where to write them")
  .option("--namespace <name>", "their namespace or package; for GDScript, the file's name")
  .action(async (files: string[], settings: CodegenSettings) => {
    const { generateClasses } = await import("./codegen-classes.js");
    generateClasses(files, settings);
  });
