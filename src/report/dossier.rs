//! All findings of a review, as `--json` writes them and the page reads them. `docs/formats.md`
//! describes the fields.

use serde::Serialize;

use super::Reviewed;
use super::lesson::{FindingEntry, MoveEntry, hundredths};
use crate::chess::{Color, Outcome};
use crate::coach::{
    AUDIENCE_RATINGS, Estimate, Evidence, Habits, Mark, MistakeCount, Topic, Verdict,
};
use crate::pgn::{Annotated, PgnGame};

const THINGS_TO_PRACTISE: usize = 3;

#[derive(Serialize)]
pub struct Dossier {
    version: u32,
    pub games: Vec<GameEntry>,
    pub player: Option<PlayerEntry>,
    audience_ratings: [i32; AUDIENCE_RATINGS.len()],
    pub skipped: Vec<String>,
}

#[derive(Serialize)]
pub struct GameEntry {
    pub white: SideEntry,
    pub black: SideEntry,
    /// The side that was taught, if not both.
    pub pupil: Option<&'static str>,
    event: Option<String>,
    date: Option<String>,
    opening: Option<String>,
    pub result: &'static str,
    fen: String,
    /// White's expected result at the start.
    chances: f64,
    moves: Vec<PlyEntry>,
    pub findings: Vec<FindingEntry>,
    /// The plies of the mistakes, those with most to teach first.
    pub lessons: Vec<usize>,
    pub praise: Vec<PraiseEntry>,
}

#[derive(Serialize)]
pub struct SideEntry {
    pub name: String,
    pub estimated_rating: i32,
    pub rating_interval: [i32; 2],
    pub accuracy: Option<f64>,
    pub inaccuracies: usize,
    pub mistakes: usize,
    pub blunders: usize,
}

#[derive(Serialize)]
struct PlyEntry {
    #[serde(flatten)]
    played: MoveEntry,
    /// White's expected result and score after the move.
    chances: f64,
    score: String,
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "String::is_empty")]
    comment: String,
}

#[derive(Serialize)]
pub struct PraiseEntry {
    ply: usize,
    share: f64,
    pub words: String,
}

#[derive(Serialize)]
pub struct PlayerEntry {
    #[serde(flatten)]
    pub totals: SideEntry,
    pub games: usize,
    habits: Vec<HabitEntry>,
    pub practise: Vec<HabitEntry>,
}

#[derive(Serialize)]
pub struct HabitEntry {
    group: &'static str,
    pub name: String,
    pub made: u32,
    pub usual: f64,
    pub advice: String,
}

impl Dossier {
    pub fn new(reviewed: &[Reviewed], has_player: bool, skipped: Vec<String>) -> Self {
        let (games, player) =
            (reviewed.iter().map(game).collect(), has_player.then(|| player(reviewed)));
        Self { version: 1, games, player, audience_ratings: AUDIENCE_RATINGS, skipped }
    }
}

fn known_tag(record: &PgnGame, name: &str) -> Option<String> {
    record.tag(name).filter(|it| it.contains(char::is_alphanumeric)).map(str::to_owned)
}

fn game(one: &Reviewed) -> GameEntry {
    let Reviewed { record, brief, review } = one;
    let whites = |side: Color, chances: f32| hundredths(side.fold_wb(chances, 1.0 - chances));
    let ply = |(ply, (verdict, entry)): (usize, (&Verdict, &Annotated))| {
        let (mover, mut entry) = (verdict.position.turn(), entry.clone());
        ["clk", "eval", "emt", "farsight", "cal", "csl"]
            .iter()
            .for_each(|it| entry.remove_command(it));
        PlyEntry {
            played: MoveEntry::new(&verdict.position, verdict.played),
            chances: whites(mover, verdict.model.expectation(verdict.actual)),
            score: verdict.whites_score_after(),
            seconds: brief.timing.spent(ply).map(|spent| hundredths(spent.as_secs_f32())),
            comment: entry.comments.join(" "),
        }
    };
    let mut lessons = Color::ALL.map(|side| review.lessons(side)).concat();
    lessons.sort_by(|a, b| b.weight().total_cmp(&a.weight()));
    let opening = Vec::from_iter(
        ["ECO", "Opening", "Variation"].iter().filter_map(|it| known_tag(record, it)),
    );
    let praise = review.feats.iter().map(|it| PraiseEntry {
        ply: it.ply,
        share: hundredths(it.share),
        words: it.words.clone(),
    });
    let first = review.verdicts.first();
    GameEntry {
        white: side(&[(one, Color::White)]),
        black: side(&[(one, Color::Black)]),
        pupil: brief.pupil.map(|side| side.fold_wb("white", "black")),
        event: known_tag(record, "Event"),
        date: known_tag(record, "Date").map(|date| date.replace(".??", "")),
        opening: (!opening.is_empty()).then(|| opening.join(", ")),
        result: record.outcome.map_or("*", Outcome::pgn),
        fen: record.start.fen(),
        chances: first.map_or(0.5, |it| whites(it.position.turn(), it.model.expectation(it.best))),
        moves: review.verdicts.iter().zip(&record.moves).enumerate().map(ply).collect(),
        findings: review.findings.iter().map(FindingEntry::new).collect(),
        lessons: lessons.iter().map(|finding| finding.ply).collect(),
        praise: praise.collect(),
    }
}

/// One player's figures over these games.
fn side(games: &[(&Reviewed, Color)]) -> SideEntry {
    let mut evidence = Evidence::default();
    games.iter().for_each(|(one, side)| evidence += one.review.evidence[*side]);
    let Estimate { rating, interval } = evidence.estimate();
    let count = |mark| {
        let of_game = |&(one, side): &(&Reviewed, Color)| {
            one.review
                .findings
                .iter()
                .filter(|it| it.mark == mark && it.verdict.position.turn() == side)
                .count()
        };
        games.iter().map(of_game).sum()
    };
    let accuracies =
        Vec::from_iter(games.iter().filter_map(|(one, side)| one.review.accuracy(*side)));
    let tag = |side: Color| side.fold_wb("White", "Black");
    let name = games
        .first()
        .map(|&(one, side)| known_tag(&one.record, tag(side)).unwrap_or(tag(side).to_owned()));
    SideEntry {
        name: name.unwrap_or_default(),
        estimated_rating: rating.get(),
        rating_interval: interval.map(|end| end.get()),
        accuracy: (!accuracies.is_empty())
            .then(|| hundredths(accuracies.iter().sum::<f32>() / accuracies.len() as f32)),
        inaccuracies: count(Mark::Inaccuracy),
        mistakes: count(Mark::Mistake),
        blunders: count(Mark::Blunder),
    }
}

fn player(reviewed: &[Reviewed]) -> PlayerEntry {
    let mut habits = Habits::default();
    reviewed
        .iter()
        .filter(|one| one.brief.wants_habits)
        .for_each(|one| habits += &one.review.habits);
    let entry = |(topic, tally): (Topic, MistakeCount)| HabitEntry {
        group: topic.group(),
        name: topic.name(),
        made: tally.made as u32,
        usual: hundredths(tally.usual),
        advice: topic.advice(),
    };
    PlayerEntry {
        totals: side(&Vec::from_iter(
            reviewed.iter().filter_map(|one| Some((one, one.brief.pupil?))),
        )),
        games: reviewed.len(),
        practise: habits.to_practise(THINGS_TO_PRACTISE).into_iter().map(entry).collect(),
        habits: habits.0.into_iter().map(entry).collect(),
    }
}
