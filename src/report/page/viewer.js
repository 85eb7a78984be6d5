/* global element, button, drawBoard, drawGraph, drawLesson, drawSides, drawPlayer, judgeAttempt, boardBefore, SIGNS */
// One game at a time: the board steps through it, follows a lesson's line, or takes a second try.

/** Lessons beyond this many are folded away. */
const LESSONS_SHOWN = 5;

class Viewer {
  /**
   * @param {Game} game
   * @param {number[]} ratings
   */
  constructor(game, ratings) {
    this.game = game;
    /** @type {Colour} */
    this.bottom = game.pupil ?? "white";
    this.plies = 0;
    /** @type {{ moves: Move[], shown: number } | null} A side line that begins after `plies`. */
    this.line = null;
    /** @type {{ finding: Finding, chosen?: string } | null} */
    this.attempt = null;
    /** @type {Element} */
    this.board = element("div");
    this.status = element("div", { class: "status", "aria-live": "polite" });
    this.graph = drawGraph(game, (plies) => this.visit(plies));
    this.moveButtons = game.moves.map((move, ply) => this.drawMove(move, ply));
    this.stage = element("div", { class: "stage" }, this.board, this.drawSteps(), this.status, this.graph.picture);
    this.node = this.draw(ratings);
    this.visit(0);
  }

  /** @param {number[]} ratings */
  draw(ratings) {
    const { game } = this;
    const findings = game.lessons.flatMap((ply) => this.findingAt(ply) ?? []);
    const lessons = findings.map((finding) => drawLesson(game, finding, ratings, this));
    const more = lessons.splice(LESSONS_SHOWN);
    const praise = game.praise.map(({ ply, words }) =>
      element("div", { class: "card" }, words, element("div", { class: "row" }, button("Show", () => this.visit(ply + 1, true)))));
    const notes = element(
      "div",
      {},
      drawSides([game.white, game.black]),
      element("h2", {}, "Lessons"),
      ...(lessons.length > 0 ? lessons : [element("p", {}, "There was no mistake to learn from.")]),
      more.length > 0 && element("details", {}, element("summary", {}, `${more.length} more`), ...more),
      praise.length > 0 && element("h2", {}, "Well played"),
      ...praise,
      element("h2", {}, "Moves"),
      element("div", { class: "moves" }, ...this.moveButtons),
      element("p", { class: "soft keys" }, "Keys: ← and → step, Home and End go to the ends, F turns the board."),
    );
    return element(
      "section",
      {},
      element("h1", {}, `${game.white.name} – ${game.black.name}`),
      element("p", { class: "soft" }, [game.result, game.event, game.date, game.opening].filter(Boolean).join(" · ")),
      element("div", { class: "game" }, this.stage, notes),
    );
  }

  drawSteps() {
    return element(
      "div",
      { class: "row steps" },
      button("«", () => this.visit(0), { "aria-label": "Start" }),
      button("‹", () => this.step(-1), { "aria-label": "Back" }),
      button("›", () => this.step(1), { "aria-label": "Forward" }),
      button("»", () => this.visit(Infinity), { "aria-label": "End" }),
      button("Flip", () => this.flip()),
    );
  }

  /**
   * @param {Move} move
   * @param {number} ply
   */
  drawMove(move, ply) {
    const mark = this.findingAt(ply)?.mark;
    const number = ply === 0 || !move.number.endsWith("..") ? move.number : "";
    // The arrow keys reach every move, so the tab key passes them by.
    return button(number + move.san + (mark ? SIGNS[mark] : ""), () => this.visit(ply + 1, true), { class: mark ?? "", tabindex: -1 });
  }

  /** @param {number} ply */
  findingAt(ply) {
    return this.game.findings.find((finding) => finding.ply === ply);
  }

  /**
   * @param {Omit<Diagram, "bottom">} diagram
   * @param {Child[]} words
   */
  show(diagram, ...words) {
    const board = drawBoard({ ...diagram, bottom: this.bottom });
    board.addEventListener("click", ({ target }) => target instanceof SVGElement && this.touch(target.dataset.square));
    this.board.replaceWith(board);
    this.board = board;
    this.status.replaceChildren(element("div", {}, ...words));
    this.graph.pointAt(this.plies);
    this.moveButtons.forEach((node, ply) => (node.ariaCurrent = ply + 1 === this.plies ? "step" : null));
  }

  /**
   * @param {number} plies
   * @param {boolean} reveal whether to scroll the board into sight
   */
  visit(plies, reveal = false) {
    this.plies = Math.min(Math.max(plies, 0), this.game.moves.length);
    this.line = this.attempt = null;
    const [move, finding] = [this.game.moves[this.plies - 1], this.findingAt(this.plies - 1)];
    const diagram = { board: boardBefore(this.game, this.plies), last: move?.uci };
    this.show(
      finding ? { ...diagram, played: move.uci, better: finding.better[0].uci } : diagram,
      element("p", { class: finding?.mark ?? "" }, finding?.headline ?? (move ? `${move.number}${move.san} (${move.score})` : "The start")),
      finding && element("p", {}, finding.reason),
      move?.comment && element("p", { class: "soft" }, move.comment),
    );
    if (reveal) this.board.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} plies */
  step(plies) {
    if (!this.line || this.line.shown + plies < 1) return this.visit(this.line ? this.plies : this.plies + plies);
    const { moves } = this.line;
    const shown = (this.line.shown = Math.min(this.line.shown + plies, moves.length));
    const names = moves.map((it, at) => element(at + 1 === shown ? "b" : "span", {}, `${at && it.number.endsWith("..") ? "" : it.number}${it.san} `));
    const diagram = { board: moves[shown - 1].board, last: moves[shown - 1].uci, better: moves[shown]?.uci };
    this.show(diagram, element("p", {}, ...names), this.drawWayBack());
  }

  drawWayBack() {
    return element("div", { class: "row" }, button("Back to the game", () => this.visit(this.plies + 1)));
  }

  flip() {
    this.bottom = this.bottom === "white" ? "black" : "white";
    if (this.attempt) this.ask();
    else this.step(0);
  }

  /**
   * @param {Finding} finding
   * @param {Move[]} moves
   */
  follow(finding, moves) {
    this.visit(finding.ply, true);
    this.line = { moves, shown: 0 };
    this.step(1);
  }

  /** @param {Finding} finding */
  retry(finding) {
    this.bottom = finding.side;
    this.visit(finding.ply, true);
    this.attempt = { finding };
    this.ask();
    // On a phone the keyboard would cover the board.
    if (matchMedia("(pointer: fine)").matches) this.status.querySelector("input")?.focus({ preventScroll: true });
  }

  /** @param {Alternative[]} tried the moves that fit what the reader has just played */
  ask(tried = []) {
    if (!this.attempt) return;
    const { finding, chosen } = this.attempt;
    const targets = finding.alternatives.filter(({ uci }) => chosen && uci.startsWith(chosen)).map(({ uci }) => uci.slice(2, 4));
    const only = tried.length === 1 ? tried[0] : undefined;
    const arrow = { [only?.mark ? "played" : "better"]: only?.uci };
    const promotions = tried.length > 1 && element("div", { class: "row" }, ...tried.map((it) => button(it.san, () => this.ask([it]))));
    this.show(
      { board: boardBefore(this.game, finding.ply), last: this.game.moves[finding.ply - 1]?.uci, chosen, targets, ...arrow },
      only ? judgeAttempt(finding, only) : element("p", {}, `Find a better move for ${finding.side}. Click a piece and its square.`),
      promotions,
      this.drawAnswerBox(finding),
    );
  }

  /** @param {Finding} finding */
  drawAnswerBox(finding) {
    const box = element("input", { "aria-label": "Your move", placeholder: "or type it", autocapitalize: "off" });
    const form = element("form", { class: "row answer" }, box, element("button", {}, "Play"), button("Stop", () => this.visit(this.plies + 1)));
    const bare = (/** @type {string} */ text) => text.replace(/^\s*\d+\.+|[\sx+#=!?-]/g, "").replaceAll("0", "O");
    box.addEventListener("input", () => box.setCustomValidity(""));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const typed = bare(box.value);
      const exact = finding.alternatives.filter(({ san }) => bare(san) === typed);
      const loose = finding.alternatives.filter(({ san, uci }) => [bare(san).toLowerCase(), uci].includes(typed.toLowerCase()));
      if (loose.length === 0) {
        box.setCustomValidity("That is not a legal move here.");
        box.reportValidity();
        return;
      }
      this.ask(exact.length > 0 ? exact : loose);
      this.status.querySelector("input")?.focus({ preventScroll: true });
    });
    return form;
  }

  /** @param {string | undefined} square */
  touch(square) {
    if (!this.attempt || !square) return;
    const { finding, chosen } = this.attempt;
    const tried = finding.alternatives.filter(({ uci }) => uci.startsWith(`${chosen}${square}`));
    const canMove = tried.length === 0 && finding.alternatives.some(({ uci }) => uci.startsWith(square));
    this.attempt.chosen = canMove ? square : undefined;
    this.ask(tried);
  }
}

function openReview() {
  /** @type {Dossier} */
  const { games, player, skipped, audience_ratings: ratings } = JSON.parse(document.getElementById("dossier")?.textContent ?? "");
  const titleOf = (/** @type {Game} */ game) => `${game.white.name} – ${game.black.name}`;
  const chooser = element("select", { "aria-label": "Game" }, ...games.map((it, at) => element("option", {}, `${at + 1}. ${titleOf(it)}, ${it.result}`)));
  let viewer = new Viewer(games[0], ratings);
  chooser.addEventListener("change", () => {
    const { node } = viewer;
    viewer = new Viewer(games[chooser.selectedIndex], ratings);
    node.replaceWith(viewer.node);
  });
  /** @type {Record<string, () => void>} */
  const keys = {
    ArrowLeft: () => viewer.step(-1),
    ArrowRight: () => viewer.step(1),
    Home: () => viewer.visit(0),
    End: () => viewer.visit(Infinity),
    Escape: () => viewer.visit(viewer.plies),
    f: () => viewer.flip(),
  };
  document.addEventListener("keydown", (event) => {
    const isTyping = event.key !== "Escape" && event.target instanceof Element && event.target.matches("input, select");
    if (!Object.hasOwn(keys, event.key) || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener("beforeprint", () => document.querySelectorAll("details").forEach((folded) => (folded.open = true)));

  document.title = `Review: ${player && games.length > 1 ? player.name : titleOf(games[0])}`;
  const parts = [
    player && games.length > 1 && drawPlayer(player),
    games.length > 1 && element("p", { class: "chooser" }, chooser),
    viewer.node,
    ...skipped.map((reason) => element("p", { class: "soft" }, `A game was skipped: ${reason}`)),
  ];
  document.getElementById("review")?.append(element("div", {}, ...parts));
}

openReview();
