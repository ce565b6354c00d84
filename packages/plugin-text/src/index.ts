export { type BleuOptions, bleu, cer, chrf, type References, type TranscriptOptions, wer } from "./arrays.js";
export { textPlugin as default } from "./plugin.js";
