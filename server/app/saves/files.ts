import { access, constants, mkdir, rename, rm, writeFile } from "node:fs/promises";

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

/** A crash or a full disk leaves the file as it was. `beforeSwap` runs once the new bytes are safe on the disk. */
export async function replaceFile(
  file: string,
  bytes: Uint8Array,
  beforeSwap?: () => Promise<unknown>,
): Promise<void> {
  const unfinished = `${file}.tmp`;
  try {
    await writeFile(unfinished, bytes, { flush: true });
    await beforeSwap?.();
    await rename(unfinished, file);
  } catch (error) {
    await rm(unfinished).catch(() => {});
    throw error;
  }
}
