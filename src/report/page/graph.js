/* exported drawGraph */
/* global shape */
// White's expected result along the game, with a dot on each mistake.

/**
 * @param {Game} game
 * @param {(plies: number) => void} visit is told where the reader clicks
 */
function drawGraph(game, visit) {
  const [width, height] = [600, 110];
  const step = width / Math.max(game.moves.length, 1);
  const heights = [game.chances, ...game.moves.map((move) => move.chances)].map((it) => height - 6 - it * (height - 12));
  const outline = heights.map((y, plies) => `L${plies * step} ${y}`).join("");
  const mistakes = game.findings.filter((finding) => finding.mark !== "inaccuracy");
  const cursor = shape("line", { class: "cursor", y1: 0, y2: height });
  const picture = shape(
    "svg",
    { class: "graph", viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": "White's chances, move by move" },
    shape("path", { class: "area", d: `M0 ${height}${outline}H${width}V${height}z` }),
    shape("line", { class: "level", x1: 0, x2: width, y1: height / 2, y2: height / 2 }),
    cursor,
    ...mistakes.map(({ ply, mark }) => shape("circle", { class: mark, cx: (ply + 1) * step, cy: heights[ply + 1], r: 5 })),
  );
  picture.addEventListener("click", (event) => {
    const box = picture.getBoundingClientRect();
    visit(Math.round(((event.clientX - box.left) / box.width) * game.moves.length));
  });
  const pointAt = (/** @type {number} */ plies) => ["x1", "x2"].forEach((end) => cursor.setAttribute(end, String(plies * step)));
  return { picture, pointAt };
}
