//! Writes verdicts into a game, in place of any that Farsight wrote before.
//!
//! Beside each remark stands a command such as `[%farsight Nf3 $4 6 12]`. It names the better move,
//! the glyph and the plies of the line that were added, and the words of the reason, with 0 for none.
//! So a later run can tell them from what people wrote, even after an editor has joined the comments.

use super::finding::Finding;
use super::verdict::{Mark, Verdict, a_ply_later};
use crate::chess::{Color, Position};
use crate::pgn::{Annotated, Glyph, PgnGame, SideLine, eval_comment};

const ANNOTATOR: &str = "Farsight";
const COMMAND: &str = "farsight";
const BETTER_LINE_PLIES: usize = 6;

/// Which moves get remarks.
#[derive(Clone, Copy, Default)]
pub struct Remarks {
    /// One side's, if not both.
    pub side: Option<Color>,
    /// Leaves out inaccuracies, and the scores of all other moves.
    pub mistakes_only: bool,
}

fn glyph(mark: Mark) -> Glyph {
    [Glyph::DUBIOUS, Glyph::MISTAKE, Glyph::BLUNDER][mark as usize]
}

pub fn annotate(game: &mut PgnGame, verdicts: &[Verdict], findings: &[Finding], wanted: Remarks) {
    let (is_ours, mut others_remark) = (game.tag("Annotator") == Some(ANNOTATOR), false);
    for (ply, (entry, verdict)) in game.moves.iter_mut().zip(verdicts).enumerate() {
        let unsigned = Addition::unsigned(entry);
        others_remark |= unsigned.is_some();
        if let Some(earlier) = Addition::signed(entry).or(unsigned.filter(|_| is_ours)) {
            earlier.take_back(entry, &verdict.position);
        }
        entry.remove_command(COMMAND);
        let is_wanted = wanted.side != Some(!verdict.position.turn())
            && (verdict.is_mistake() || !wanted.mistakes_only);
        if is_wanted || !wanted.mistakes_only {
            entry.remove_command("eval");
            add_eval(entry, verdict);
        }
        if let Ok(index) = findings.binary_search_by_key(&ply, |finding| finding.ply)
            && is_wanted
        {
            add_mark(entry, &findings[index]);
        }
    }
    // Lichess words its remarks as we do. Under our name they would later be taken for ours.
    if game.tag("Annotator").is_none() && !others_remark {
        game.set_tag("Annotator", ANNOTATOR);
    }
}

/// The score is that of the position after the move, unless that is mate.
fn add_eval(entry: &mut Annotated, verdict: &Verdict) {
    let (replier, reply) = (!verdict.position.turn(), a_ply_later(verdict.actual));
    if reply.mate_in() != Some(0) {
        let comment = eval_comment(replier, verdict.model.centipawns(reply), reply.mate_in());
        entry.comments.insert(0, comment.into());
    }
}

/// Another annotator's sign stays. If it differs from ours, the remark passes no judgement.
fn add_mark(entry: &mut Annotated, finding: &Finding) {
    let (verdict, glyph, name) = (&finding.verdict, glyph(finding.mark), finding.mark.name());
    let theirs = || entry.glyphs.iter().filter(|glyph| glyph.judges_move());
    let (is_unmarked, agree) = (theirs().next().is_none(), theirs().all(|&other| other == glyph));
    let (better, line) = (
        verdict.position.san(verdict.better[0]),
        SideLine::from_iter(verdict.better.iter().copied().take(BETTER_LINE_PLIES)),
    );
    let (mut added_glyph, mut plies) = (0, 0);
    if is_unmarked {
        added_glyph = glyph.0;
        entry.glyphs.insert(0, glyph);
    }
    if !entry.variations.contains(&line) {
        plies = line.moves.len();
        entry.variations.push(line);
    }
    let remark = remark(agree.then_some(name), &better);
    let mut reason = Vec::new();
    if agree {
        reason.extend(finding.reason.prize.is_some().then(|| finding.explanation()));
        reason.extend(finding.audience.as_ref().map(|audience| audience.words()));
    }
    let words = reason.join(" ").split_whitespace().count();
    let command = format!("[%{COMMAND} {better} ${added_glyph} {plies} {words}]");
    entry.comments.push([vec![remark], reason, vec![command]].concat().join(" ").into());
}

fn remark(name: Option<&str>, better: &str) -> String {
    match name {
        Some(name) => format!("{name}. {better} was best."),
        None => format!("Farsight prefers {better}."),
    }
}

/// What an earlier run added to a move.
struct Addition {
    text: String,
    better: String,
    glyph: Glyph,
    /// None if it was not noted.
    plies: Option<usize>,
}

impl Addition {
    fn signed(entry: &Annotated) -> Option<Self> {
        let command = entry.command(COMMAND)?;
        let fields = Vec::from_iter(command.split(' '));
        let &[better, glyph, plies] = fields.first_chunk()?;
        let words: usize = fields.get(3).map_or(Some(0), |count| count.parse().ok())?;
        let names = Mark::ALL.into_iter().map(|mark| Some(mark.name())).chain([None]);
        let (remark, rest) = names
            .map(|name| remark(name, better))
            .find_map(|remark| {
                let rest = entry.comments.iter().find_map(|it| Some(it.split_once(&remark)?.1));
                Some(remark).zip(rest)
            })
            .unwrap_or_default();
        // An editor may have moved the command away. A reason that someone has reworded is theirs.
        let signature = format!(" [%{COMMAND} {command}]");
        let reason =
            rest.split(&signature).next().filter(|it| it.split_whitespace().count() == words);
        Some(Self {
            text: remark + reason.unwrap_or_default(),
            better: better.to_owned(),
            glyph: Glyph(glyph.strip_prefix('$')?.parse().ok()?),
            plies: Some(plies.parse().ok()?),
        })
    }

    /// Version 0.1 wrote the remark alone, as a comment of its own.
    fn unsigned(entry: &Annotated) -> Option<Self> {
        entry.comments.iter().rev().find_map(|comment| {
            let (name, better) = comment.strip_suffix(" was best.")?.split_once(". ")?;
            let glyph = glyph(Mark::ALL.into_iter().find(|mark| mark.name() == name)?);
            let (text, better) = (comment.to_string(), better.to_owned());
            (!better.contains(' ')).then_some(Self { text, better, glyph, plies: None })
        })
    }

    /// A line that someone has since extended or annotated is theirs, and stays.
    fn take_back(&self, entry: &mut Annotated, position: &Position) {
        entry.edit_comments(|comment| comment.replace(&self.text, ""));
        entry.glyphs.retain(|&glyph| glyph != self.glyph || glyph == Glyph(0));
        let is_ours = |line: &SideLine| {
            let moves = line.moves.iter().filter_map(|entry| entry.mv);
            self.plies.map_or(line.moves.len() <= 6, |plies| line.moves.len() == plies)
                && moves.clone().next().is_some_and(|first| position.san(first) == self.better)
                && *line == moves.collect()
        };
        if let Some(index) = entry.variations.iter().rposition(is_ours) {
            entry.variations.remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::coach::Reviewer;
    use crate::pgn::testing::only_game;

    const OPENING: &str = "1. e4 e5 2. Qh5 Nf6 3. Nc3";

    fn annotated(text: &str, nodes: u64) -> String {
        let mut game = only_game(text);
        let verdicts = Reviewer::new(nodes).unwrap().review(&game.game(), || ());
        let findings = Finding::all(&game.game(), &verdicts);
        annotate(&mut game, &verdicts, &findings, Remarks::default());
        game.to_string().replace('\n', " ")
    }

    #[test]
    fn a_second_run_replaces_the_first_and_keeps_what_people_wrote() {
        let text = "1. e4 e5 2. Qh5 Nf6?? { Ouch. } 3. Nc3 $18 ( 3. Qxe5+ { wins } ) Nxh5 *";
        let (once, rough) = (annotated(text, 5000), annotated(text, 30));
        assert!(
            once.contains("Nc3 $4 $18")
                && once.contains("It loses the queen")
                && once.contains("{ wins }")
                && once != rough,
            "{once}"
        );
        assert_eq!(annotated(&rough, 5000), once);
        assert_eq!(annotated(&once.replace("} {", ""), 5000), once);
    }

    #[test]
    fn a_mark_that_no_longer_holds_goes_and_a_line_that_was_worked_on_stays() {
        let stale =
            |line| format!("1. e4 $4 {{ Blunder. d4 was best. [%farsight d4 $4 2] }} ({line}) *");
        assert_eq!(annotated(&stale("1. d4 d5"), 2000), annotated("1. e4 *", 2000));
        for line in ["1. d4 d5 2. c4", "1. d4 d5 { solid }"] {
            assert_eq!(
                annotated(&stale(line), 2000),
                annotated(&format!("1. e4 ({line}) *"), 2000)
            );
        }
    }

    #[test]
    fn unsigned_remarks_are_replaced_only_under_our_name() {
        let moves = "1. e4 $2 { [%eval 0.1] } { Mistake. d4 was best. } ( 1. d4 d5 ) *";
        let ours = annotated(&format!("[Annotator \"Farsight\"] {moves}"), 2000);
        assert_eq!(ours, annotated("1. e4 *", 2000));
        let theirs = annotated(&annotated(moves, 2000), 2000);
        assert!(
            theirs.contains("e4 $2") && theirs.contains("d4 was best. } ( 1. d4 d5 )"),
            "{theirs}"
        );
    }

    #[test]
    fn no_word_of_ours_contradicts_a_sign_of_theirs() {
        for (sign, glyph, says_blunder) in [("!!", 3, false), ("?!", 6, false), ("??", 4, true)] {
            let text = annotated(&format!("{OPENING}{sign} *"), 5000);
            let (_, last) = text.split_once(&format!("Nc3 ${glyph} {{")).unwrap();
            assert_eq!(last.contains("Blunder"), says_blunder, "{text}");
            assert_eq!(last.contains("Farsight prefers"), !says_blunder, "{text}");
            assert_eq!(annotated(&text, 5000), text);
        }
    }

    #[test]
    fn mates_are_marked_with_a_queen_in_hand_and_counted_as_viewers_do() {
        let lead = "1. e4 e5 2. Nf3 Qg5 3. Nxg5 Nc6 4. Bc4 a6 5. Qf3 b6";
        let text = annotated(&format!("{lead} 6. d3 *"), 5000);
        assert!(text.contains("b6 $2 { [%eval #") && text.contains("6. d3 $"), "{text}");
        let text = annotated("1. f3 e5 2. g4 Qh4# 0-1", 5000);
        assert!(text.contains("g4 $4 { [%eval #-1] }") && text.contains("Qh4# 0-1"), "{text}");
    }
}
