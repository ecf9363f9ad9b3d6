// Between places in the page and offsets in the document's text.
// The server counts code points, where JavaScript counts UTF-16 units: an emoji is one of those and two of these.

const SURROGATE = /[\ud800-\udbff]/;

export function codePoints(text) {
  return SURROGATE.test(text) ? [...text].length : text.length;
}

export function slice(text, start, end) {
  return SURROGATE.test(text) ? [...text].slice(start, end).join("") : text.slice(start, end);
}

export function startOf(part) {
  return Number(part.dataset.start);
}

export function endOf(part) {
  return Number(part.dataset.end);
}

// The offset of a DOM position. One before or after the part gives the part's start or end.
export function offsetIn(part, node, index) {
  const range = new Range();
  range.selectNodeContents(part);
  const side = range.comparePoint(node, index);
  if (side) return side < 0 ? startOf(part) : endOf(part);
  range.setEnd(node, index);
  return startOf(part) + codePoints(range.toString());
}

// A DOM range for each passage's share of the part, or null where it has none.
export function rangesIn(part, passages) {
  const pieces = textNodes(part);
  return passages.map(({ start, end }) => {
    const first = pieces.find((piece) => piece.end > start);
    const last = pieces.findLast((piece) => piece.start < end);
    if (!first || !last) return null;
    const range = new Range();
    range.setStart(first.node, slice(first.node.data, 0, Math.max(start - first.start, 0)).length);
    range.setEnd(last.node, slice(last.node.data, 0, end - last.start).length);
    return range;
  });
}

function textNodes(part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const pieces = [];
  for (let start = startOf(part); walker.nextNode(); start = pieces.at(-1).end) {
    pieces.push({ node: walker.currentNode, start, end: start + codePoints(walker.currentNode.data) });
  }
  return pieces;
}
