// FNV-1a.
export const EMPTY_HASH = 0x811c9dc5 | 0;

export const foldCode = (hash: number, code: number): number => Math.imul(hash ^ code, 0x01000193);

export function hashText(text: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < text.length; at++) hash = foldCode(hash, text.charCodeAt(at));
  return hash;
}
