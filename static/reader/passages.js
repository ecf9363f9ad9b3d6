// What to quote: the selection or, for those who use no pointer, the sentence around a search match.

import { codePoints, slice } from "./offsets.js";

const SENTENCE_REACH = 700;
// Many PDFs spell a semicolon as its Greek twin, U+037E.
const SENTENCE_END = /[.;:!?]["”’)]?\s+(?![a-z])|[;\u037e]\s+|[.:]\s*\n|\n\s*\n|[。！？]/g;

export async function selectedPassage(view, selection) {
  return trimmed(selection.start, await view.text(selection));
}

export async function sentenceAround(view, match) {
  const start = Math.max(match.start - SENTENCE_REACH, 0);
  const text = await view.text({ start, end: match.end + SENTENCE_REACH });
  const [from, to] = [match.start, match.end].map((offset) => slice(text, 0, offset - start).length);
  const ends = [...text.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  // Where no sentence ends within reach, the match's own line will do.
  const first = ends.findLast((end) => end <= from) ?? (start && text.lastIndexOf("\n", from) + 1);
  const last = ends.find((end) => end >= to) ?? (text.indexOf("\n", to) + 1 || text.length);
  return trimmed(start + codePoints(text.slice(0, first)), text.slice(first, last));
}

function trimmed(offset, passage) {
  const text = passage.trim();
  const start = offset + passage.length - passage.trimStart().length;
  return text ? { start, end: start + codePoints(text), text } : null;
}
