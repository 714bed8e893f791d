import { access, constants, mkdir } from "node:fs/promises";

/** Makes the folder that a flag names, or throws an error that names the flag. */
export async function prepareFolder(flag: string, folder: string): Promise<void> {
  try {
    await mkdir(folder, { recursive: true });
    await access(folder, constants.W_OK);
  } catch (error) {
    throw new Error(
      `${flag} ${folder}: cannot write to this folder (${(error as NodeJS.ErrnoException).code})`,
    );
  }
}
