/** Ids as the readers pack them. */
export function packIds(texts) {
  const encoded = texts.map((text) => Buffer.from(text));
  const offsets = new Uint32Array(texts.length + 1);
  for (const [row, { length }] of encoded.entries()) offsets[row + 1] = offsets[row] + length;
  return { bytes: Uint8Array.from(Buffer.concat(encoded)), offsets };
}
