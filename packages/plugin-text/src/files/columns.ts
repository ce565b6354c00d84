/** `text` and `sentence` come last, since beside one of the others they hold the source. */
export const REFERENCE_NAMES = [
  "reference",
  "references",
  "ground_truth",
  "truth",
  "expected",
  "target",
  "text",
  "sentence",
];

/** A file of translated speech has both a transcript and a translation, and each task takes its own. */
export const TRANSCRIPT_NAMES = ["hypothesis", "pred_text", "transcript", "output", "prediction", "translation"];
export const TRANSLATION_NAMES = ["hypothesis", "pred_text", "translation", "output", "prediction", "transcript"];
export const SOURCE_NAMES = ["source", "src", "source_text"];

/** NeMo's manifests name each utterance by its file. */
export const ID_NAMES = ["audio_filepath"];
