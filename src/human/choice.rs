//! The choice among the moves. A small network, fitted to people's choices, gives each a logit from
//! how natural it looked, how it seemed to turn out, and the player's situation.

use bytemuck::{Pod, Zeroable};

use super::situation::DIALS;
use super::thought::{CandidateMove, HOPELESS, Thoughts, View};
use super::threats::VALUES;
use crate::chess::{Game, Role};
use crate::score::Score;

pub const CHOICE_FEATURES: usize = 48;
pub type ChoiceFeatures = [f32; CHOICE_FEATURES];
/// The first twelve features also reach the logit directly: each as it is, and times the rating.
pub const DIRECT_FEATURES: usize = 24;
/// Where the situation's dials stand among the features, the rating first.
const FIRST_DIAL: usize = CHOICE_FEATURES - DIALS;

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ChoiceUnit {
    pub inputs: ChoiceFeatures,
    pub output: f32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ChoiceNetwork {
    pub direct: [f32; DIRECT_FEATURES],
    pub units: Vec<ChoiceUnit>,
}

impl ChoiceUnit {
    #[inline(always)]
    pub fn activation(&self, features: &ChoiceFeatures) -> f32 {
        super::policy::dot_by_lanes(&self.inputs, features).max(0.0)
    }
}

impl ChoiceNetwork {
    #[inline(always)]
    pub fn logit(&self, features: &ChoiceFeatures) -> f32 {
        let mut logit = super::dot(&self.direct, &direct_features(features));
        for unit in &self.units {
            logit += unit.output * unit.activation(features);
        }
        logit
    }
}

#[inline(always)]
pub fn direct_features(features: &ChoiceFeatures) -> [f32; DIRECT_FEATURES] {
    std::array::from_fn(|index| features[index / 2] * [1.0, features[FIRST_DIAL]][index % 2])
}

/// The best score of the moves that were weighed. A glance may have flattered the others.
pub fn highest(moves: &[CandidateMove], score: impl Fn(&CandidateMove) -> Score) -> Score {
    moves.iter().filter(|it| it.is_weighed).map(score).max().unwrap_or_default()
}

/// The expected result that a score falls short by, in tenths.
fn chances_lost(best: Score, score: Score) -> f32 {
    10.0 * (best.expectation() - score.expectation()).max(0.0)
}

/// The same in pawns, of which the first count most. This still tells moves apart in a won game.
fn lead_lost(best: Score, score: Score) -> f32 {
    ((best - score).clamp(0, HOPELESS) as f32 / 100.0).sqrt()
}

/// For each move. Models are fitted to these very features, so a change needs a new file version.
pub fn features(game: &Game, thoughts: &Thoughts) -> Vec<ChoiceFeatures> {
    let (position, moves, flag) = (game.position(), &thoughts.moves[..], f32::from);
    let best = |view: fn(&CandidateMove) -> &View, score: fn(&View) -> Score| {
        highest(moves, |it| score(view(it)))
    };
    let (careful, careless) =
        (best(|it| &it.careful, |it| it.score), best(|it| &it.careless, |it| it.score));
    let (first, earlier) = (
        best(|it| &it.careful, |it| it.first_score),
        best(|it| &it.careful, |it| it.earlier_score),
    );
    let at_rest = highest(moves, |it| it.static_eval);
    let loss = |it: &CandidateMove| chances_lost(careful, it.careful.score);
    let of_position = [
        1.0,
        2.0 * careful.expectation() - 1.0,
        (2.0 * careful.expectation() - 1.0).abs(),
        moves.first().map_or(0.0, |it| it.probability),
        moves.iter().map(|it| it.probability * loss(it)).sum::<f32>().sqrt(),
        position.occupied().count() as f32 / 16.0 - 1.0,
        (position.move_number().min(40) as f32 / 20.0).sqrt() - 1.0,
        flag(position.in_check()),
    ];
    let of = |it: &CandidateMove| {
        let (mv, score, after) = (it.mv, it.careful.score, position.play(it.mv));
        let mate_in = |wanted: fn(i32) -> bool| flag(score.mate_in().is_some_and(wanted));
        let verdicts = [
            it.probability.max(1e-6).ln(),
            loss(it),
            lead_lost(careful, score),
            chances_lost(first, it.careful.first_score),
            lead_lost(at_rest, it.static_eval),
        ];
        let sights = [
            it.probability.sqrt(),
            flag(it.is_weighed),
            flag(score >= careful),
            lead_lost(first, it.careful.first_score),
            lead_lost(earlier, it.careful.earlier_score),
            lead_lost(careless, it.careless.score),
            chances_lost(careless, it.careless.score) / 2.0,
            ((score - it.static_eval) as f32 / 200.0).tanh(),
            it.plainness[0],
            it.plainness[1],
            mate_in(|moves| moves > 0),
            mate_in(|moves| moves == 1),
            mate_in(|moves| moves < 0),
            mate_in(|moves| moves == -1),
            flag(game.history().occurs_after(position, &after)),
        ];
        let kind = [
            flag(position.is_noisy(mv)),
            flag(after.in_check()),
            flag(game.recent().taken_on() == Some(mv.to())),
            flag(!position.see(mv, 0, &VALUES)),
            flag(position.see(mv, 1, &VALUES)),
            flag(
                position.turn().relative_rank(mv.to().rank())
                    < position.turn().relative_rank(mv.from().rank()),
            ),
        ];
        let role = [Role::Pawn, Role::Queen, Role::King]
            .map(|role| flag(position.mover(mv).role() == role));
        let all = [
            &verdicts[..],
            &it.memory,
            &sights,
            &kind,
            &role,
            &of_position,
            &thoughts.situation.dials(),
        ];
        all.concat().try_into().expect("the features are counted")
    };
    moves.iter().map(of).collect()
}
