/** 64 bits over some bytes, as hexadecimal. It takes four at a time, so it is quick enough for every tick. */
export function hashOf(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let low = 0x811c9dc5 ^ bytes.length;
  let high = 0x1b873593;
  for (let at = 0; at < bytes.length; ) {
    const isWord = at + 4 <= bytes.length;
    low = Math.imul(low ^ (isWord ? view.getInt32(at, true) : bytes[at]), 0x01000193);
    low ^= low >>> 15;
    high = Math.imul(high ^ low, 0x5bd1e995);
    high ^= high >>> 13;
    at += isWord ? 4 : 1;
  }
  return [high, low].map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let remainder = byte;
  for (let bit = 0; bit < 8; bit++) remainder = (remainder >>> 1) ^ (remainder & 1 ? 0xedb88320 : 0);
  return remainder;
});

/** The CRC-32 of zip and PNG, which a browser has no function for. */
export function crc32(bytes: Uint8Array): number {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[at]) & 255];
  return ~crc >>> 0;
}
