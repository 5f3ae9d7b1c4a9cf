// Which way a text runs: "ltr", "rtl" or "ttb" (top to bottom).

const RIGHT_TO_LEFT = /[\p{scx=Arab}\p{sc=Hebr}\p{sc=Adlm}\p{sc=Nkoo}\p{sc=Rohg}\p{sc=Syrc}\p{sc=Thaa}\p{sc=Mand}]/u;
const VERTICAL = /[\p{sc=Mong}\p{sc=Phag}]/u;
const letterDirection = (letter) => (VERTICAL.test(letter) ? "ttb" : RIGHT_TO_LEFT.test(letter) ? "rtl" : "ltr");

/** The direction of most letters. The first letter alone is no guide: a Uyghur sentence may open with "iPhone". */
export function directionOf(text, usual = "ltr") {
  const ways = (text.slice(0, 5000).match(/(?=\p{L})\P{Lm}/gu) ?? []).map(letterDirection);
  if (!ways.length) return usual;
  const share = (way) => ways.filter((other) => other === way).length / ways.length;
  const likely = ["ttb", "rtl", "ltr"].filter((way) => share(way) >= 1 / 3);
  // In a real mixture, the direction that opens and closes the text wins, and then the language's own.
  if (ways[0] === ways.at(-1) && likely.includes(ways[0])) return ways[0];
  return likely.includes(usual) ? usual : likely[0];
}

export function orient(node, direction) {
  node.dir = direction === "rtl" ? "rtl" : "ltr";
  for (const way of ["rtl", "ttb"]) node.classList.toggle(way, way === direction);
  return node;
}
