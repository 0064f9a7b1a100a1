// What the page calls parts of speech and file formats.

export const PARTS_OF_SPEECH = { n: "noun", v: "verb", a: "adjective", r: "adverb" };
export const RESULT_FORMATS = { xlsx: "Excel", csv: "CSV", jsonl: "JSON Lines" };
export const LEXICON_FORMATS = { ...RESULT_FORMATS, hownet: "HowNet" };
