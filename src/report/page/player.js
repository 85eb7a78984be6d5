/* exported drawSides, drawPlayer */
/* global element, percent */
// The tables: a game's two sides, and one player's habits over many games.

/**
 * @param {string[]} headings
 * @param {Child[][]} rows each led by its name
 */
function drawTable(headings, rows) {
  const drawRow = (/** @type {Child[]} */ [name, ...cells]) =>
    element("tr", {}, element("th", { scope: "row" }, name), ...cells.map((cell) => element("td", {}, cell)));
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...rows.map(drawRow)));
}

/** @param {Side[]} sides */
function drawSides(sides) {
  const row = (/** @type {string} */ name, /** @type {(side: Side) => Child} */ cell) => [name, ...sides.map(cell)];
  const rating = (/** @type {Side} */ side) =>
    element("span", {}, `${side.estimated_rating} `, element("span", { class: "soft" }, `(${side.rating_interval.join("–")})`));
  return drawTable(
    ["", ...sides.map((side) => side.name)],
    [
      row("Played like", rating),
      row("Accuracy", (side) => (side.accuracy === null ? "–" : percent(side.accuracy))),
      row("Inaccuracies", (side) => String(side.inaccuracies)),
      row("Mistakes", (side) => String(side.mistakes)),
      row("Blunders", (side) => String(side.blunders)),
    ],
  );
}

/** @param {Player} player */
function drawPlayer(player) {
  const drawAdvice = (/** @type {Habit} */ habit) =>
    element(
      "article",
      { class: "card" },
      element("h3", {}, habit.name),
      element("p", { class: "soft" }, `${habit.made} times, where ${habit.usual.toFixed(1)} is usual`),
      element("p", {}, habit.advice),
    );
  const drawGroup = (/** @type {string[]} */ [group, heading]) => {
    const habits = player.habits.filter((habit) => habit.group === group).sort((a, b) => b.made - a.made);
    const rows = habits.map(({ name, made, usual }) => [name, String(made), usual.toFixed(1)]);
    return rows.length > 0 && drawTable([heading, "You", "Usual"], rows);
  };
  const note = "Usual is what players of your rating would do in the same positions.";
  return element(
    "section",
    { class: "player" },
    element("h1", {}, `${player.name}: ${player.games} games`),
    drawSides([player]),
    player.practise.length > 0 && element("h2", {}, "What to practise"),
    element("div", { class: "practise" }, ...player.practise.map(drawAdvice)),
    element(
      "details",
      {},
      element("summary", {}, "All kinds of mistake"),
      element("p", { class: "soft" }, note),
      ...[["motif", "By motif"], ["phase", "By phase"], ["time", "By time left"]].map(drawGroup),
    ),
  );
}
