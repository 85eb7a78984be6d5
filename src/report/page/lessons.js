/* exported drawLesson, judgeAttempt, boardBefore */
/* global element, button, percent, drawBoard, SIGNS */
// A mistake as a lesson, and the answer to a second try at it.

/**
 * @param {Game} game
 * @param {number} ply
 */
function boardBefore(game, ply) {
  return ply === 0 ? game.fen : game.moves[ply - 1].board;
}

/**
 * @param {Audience} audience
 * @param {number[]} ratings
 */
function drawShares(audience, ratings) {
  const column = (/** @type {number} */ share, /** @type {number} */ index) => {
    const bar = element("div", { class: "bar" }, element("div", { style: `width: ${percent(share)}` }));
    return element("div", {}, percent(share), bar, String(ratings[index]));
  };
  return element("div", { class: "shares", title: "Who does better, by rating" }, ...audience.by_rating.map(column));
}

/**
 * @param {Game} game
 * @param {Finding} finding
 * @param {number[]} ratings
 * @param {{ retry: (finding: Finding) => void, follow: (finding: Finding, line: Move[]) => void }} viewer
 */
function drawLesson(game, finding, ratings, viewer) {
  const [move, better] = [game.moves[finding.ply], finding.better[0]];
  const facts = [
    !game.pupil && game[finding.side].name,
    finding.cost > 0 && `cost ${percent(finding.cost)} of a point`,
    move.seconds !== null && `played in ${Math.round(move.seconds)} s`,
  ];
  const title = element("span", { class: finding.mark }, move.number + move.san + SIGNS[finding.mark]);
  const words = element(
    "div",
    {},
    element("h3", {}, title, finding.motifs.length > 0 && ` · ${finding.motifs[0]}`),
    element("p", { class: "soft" }, facts.filter(Boolean).join(" · ")),
    element("p", {}, finding.reason, !finding.missed && ` Better was ${better.number}${better.san}.`),
    finding.audience && element("p", {}, finding.audience.words),
    finding.audience && drawShares(finding.audience, ratings),
    element(
      "div",
      { class: "row" },
      button("Try again", () => viewer.retry(finding), { class: "main" }),
      button("What follows", () => viewer.follow(finding, finding.refutation)),
      button("Better line", () => viewer.follow(finding, finding.better)),
    ),
  );
  const diagram = { board: boardBefore(game, finding.ply), bottom: finding.side, played: move.uci, better: better.uci };
  return element("article", { class: "card lesson" }, drawBoard(diagram), words);
}

/**
 * @param {Finding} finding
 * @param {Alternative} attempt
 */
function judgeAttempt(finding, attempt) {
  const { san, mark, cost, reply } = attempt;
  if (attempt.uci === finding.better[0].uci) return element("p", { class: "good" }, `${san} is the best move. Well done!`);
  if (!mark) return element("p", { class: "good" }, `${san} is a good move. The best is ${finding.better[0].san}.`);
  const kind = attempt.uci === finding.refutation[0].uci ? "the move of the game" : `${mark === "inaccuracy" ? "an" : "a"} ${mark}`;
  const price = cost > 0 && ` It costs ${percent(cost)} of a point.`;
  return element("p", { class: mark }, `${san} is ${kind}.`, price, reply && ` The answer is ${reply}.`, " Try another.");
}
