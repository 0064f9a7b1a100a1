// The senses that the user picked in a text. While the tab is open, a pick lasts as long as its sentence is unchanged.

const KEY = "sfcw-text-picks";
const PLACE = ["start", "end", "pieces", "sentence", "sentence_start", "sentence_end", "tokens"];

/** `sentenceOf` gives a word's sentence as text. */
export function picksOf(words, sentenceOf) {
  const picks = JSON.parse(sessionStorage.getItem(KEY) ?? "{}");
  const [keys, times] = [new Map(), new Map()];
  for (const word of words) {
    const key = JSON.stringify([sentenceOf(word), word.start - word.sentence_start, word.text, word.lang]);
    times.set(key, (times.get(key) ?? 0) + 1);
    keys.set(word, `${key}${times.get(key)}`);
  }
  return {
    has: (word) => keys.get(word) in picks,
    /** The word in the sense that was picked for it, if any was. */
    meant: (word) => ({ ...word, ...picks[keys.get(word)] }),
    pick(word, meant) {
      if (meant === word) delete picks[keys.get(word)];
      else picks[keys.get(word)] = Object.fromEntries(Object.entries(meant).filter(([name]) => !PLACE.includes(name)));
      sessionStorage.setItem(KEY, JSON.stringify(picks));
    },
  };
}
