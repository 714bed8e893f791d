import { rename, rm, writeFile } from "node:fs/promises";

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
