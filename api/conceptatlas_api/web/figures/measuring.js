// The width of a label before it is drawn.

const context = document.createElement("canvas").getContext("2d");
const family = getComputedStyle(document.body).fontFamily;

export function textWidth(text, size, weight = 400) {
  context.font = `${weight} ${size}px ${family}`;
  return context.measureText(text).width;
}

/** Breaks between words, into lines of about equal length. */
export function wrapped(text, size, room, mostLines, weight = 400) {
  const whole = textWidth(text, size, weight);
  const aim = whole / Math.min(Math.ceil(whole / room), mostLines);
  const lines = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    const overshoots = last && textWidth(last, size, weight) + textWidth(word, size, weight) / 2 > aim;
    if (last === undefined || (overshoots && lines.length < mostLines)) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
