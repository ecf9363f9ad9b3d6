// The invisible words over a page image. Lines are ordinary blocks, so a drag that strays into a margin
// selects up to the nearest line. Lengths are shares of the page's width, so zoom needs no new layout.

const FONT_SHARE = 0.86;
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = "100px sans-serif";

export function wordLayer({ text, width, words }) {
  const unit = (points) => `${((points / width) * 100).toFixed(3)}cqw`;
  const layer = Object.assign(document.createElement("div"), { className: "reader-words" });
  let bottom = 0;
  for (const line of lines([...text], words)) {
    const { top, left, height } = line[0];
    const element = document.createElement("div");
    Object.assign(element.style, {
      marginTop: unit(top - bottom),
      paddingLeft: unit(Math.max(left, 0)),
      height: unit(height),
      lineHeight: unit(height),
      fontSize: unit(height * FONT_SHARE),
    });
    element.append(...line.map((word, index) => wordElement(word, line[index + 1], height * FONT_SHARE, unit)));
    layer.append(element);
    bottom = top + height;
  }
  return layer;
}

function wordElement(word, next, fontSize, unit) {
  const element = Object.assign(document.createElement("span"), { textContent: word.text });
  const letters = word.text.trimEnd();
  const spacing = (word.width - (ruler.measureText(letters).width * fontSize) / 100) / letters.length;
  const room = next ? next.left - word.left : word.width;
  element.style.width = unit(room);
  element.style.letterSpacing = unit(spacing);
  return element;
}

function lines(characters, boxes) {
  const found = [];
  let start = 0;
  for (const [length, left, top, width, height] of boxes) {
    const word = { text: characters.slice(start, (start += length)).join(""), left, top, width, height };
    const line = found.at(-1);
    if (line && continues(line, word)) line.push(word);
    else found.push([word]);
  }
  return found;
}

function continues(line, word) {
  const [first, last] = [line[0], line.at(-1)];
  return !last.text.endsWith("\n") && word.left > last.left && Math.abs(word.top - first.top) < first.height / 2;
}
