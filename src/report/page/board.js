/* exported drawBoard */
/* global shape */
// The board, as a picture of 8 by 8 squares of 100 units.

const FILES = "abcdefgh";
/** @type {Record<string, string>} */
const PIECE_NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/**
 * Each piece's square and letter.
 * @param {string} board
 */
function piecesOn(board) {
  const rows = board.split(" ")[0].replace(/\d/g, (count) => ".".repeat(Number(count))).split("/");
  const squares = rows.flatMap((row, down) => [...row].map((letter, across) => [FILES[across] + (8 - down), letter]));
  return squares.filter(([, letter]) => letter !== ".");
}

/**
 * @param {string} square
 * @param {Colour} bottom
 */
function cornerOf(square, bottom) {
  const [across, down] = [FILES.indexOf(square[0]), 8 - Number(square[1])];
  return bottom === "white" ? { x: 100 * across, y: 100 * down } : { x: 700 - 100 * across, y: 700 - 100 * down };
}

/**
 * @param {string} uci
 * @param {Colour} bottom
 * @param {string} kind
 */
function drawArrow(uci, bottom, kind) {
  const [from, to] = [cornerOf(uci.slice(0, 2), bottom), cornerOf(uci.slice(2, 4), bottom)];
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return shape("path", {
    class: `arrow ${kind}`,
    d: `M20 -9H${length - 42}v-16l36 25l-36 25v-16H20z`,
    transform: `translate(${from.x + 50} ${from.y + 50}) rotate(${angle})`,
  });
}

/** @param {Diagram} diagram */
function drawBoard({ board, bottom, last, played, better, chosen, targets = [] }) {
  const [pieces, size] = [piecesOn(board), { width: 100, height: 100 }];
  const colourOf = (/** @type {string} */ letter) => (letter < "a" ? "white" : "black");
  const spoken = pieces.map(([square, letter]) => `${colourOf(letter)} ${PIECE_NAMES[letter.toLowerCase()]} ${square}`);
  const picture = shape("svg", { class: "board", viewBox: "0 0 800 800", role: "img", "aria-label": spoken.join(", ") });
  for (let index = 0; index < 64; index++) {
    const square = FILES[index % 8] + ((index >> 3) + 1);
    const { x, y } = cornerOf(square, bottom);
    picture.append(shape("rect", { x, y, ...size, class: (index + (index >> 3)) % 2 ? "light" : "dark", "data-square": square }));
    if (x === 0) picture.append(shape("text", { x: 3, y: y + 20 }, square[1]));
    if (y === 700) picture.append(shape("text", { x: x + 85, y: 795 }, square[0]));
  }
  for (const square of [last?.slice(0, 2), last?.slice(2, 4), chosen]) {
    if (square) picture.append(shape("rect", { ...cornerOf(square, bottom), ...size, class: "lit" }));
  }
  for (const [square, letter] of pieces) {
    picture.append(shape("use", { ...cornerOf(square, bottom), href: `#piece-${letter.toLowerCase()}`, class: colourOf(letter) }));
  }
  for (const { x, y } of targets.map((square) => cornerOf(square, bottom))) {
    picture.append(shape("circle", { cx: x + 50, cy: y + 50, r: 16, class: "target" }));
  }
  if (played) picture.append(drawArrow(played, bottom, "played"));
  if (better) picture.append(drawArrow(better, bottom, "better"));
  return picture;
}
