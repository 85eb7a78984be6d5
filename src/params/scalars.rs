//! The parameters that are single numbers, each with its default and range.
//!
//! Users' files and tuning runs hold these names. So a parameter that is renamed keeps its old
//! names after `was`, and one that is removed goes on the list in `names.rs`.

use super::{Group, Slot, Spec};
use crate::chess::PieceValues;

macro_rules! scalars {
    ($(
        $(#[$group_doc:meta])*
        $field:ident: $type:ident in $group:ident {
            $($(#[$doc:meta])* $name:ident = $default:literal in $range:expr $(, was $alias:ident)*;)*
        }
    )*) => {
        $(
            $(#[$group_doc])*
            #[derive(Clone, Debug, PartialEq, Eq)]
            pub struct $type { $($(#[$doc])* pub $name: i32,)* }

            impl $type {
                pub(super) const DEFAULT: Self = Self { $($name: $default,)* };
            }
        )*

        pub(super) fn specs() -> Vec<Spec> {
            vec![$($(Spec {
                name: stringify!($name).to_owned(),
                aliases: &[$(stringify!($alias)),*],
                group: Group::$group,
                range: $range,
                slot: Slot::Field {
                    get: |params| params.$field.$name,
                    set: |params, value| params.$field.$name = value,
                },
            },)*)*]
        }
    };
}

scalars! {
    /// Margins are in units of score, depths in plies and reductions in 1024ths of a ply.
    search: SearchParams in Search {
        /// What each piece counts for in SEE.
        see_pawn = 100 in 50..=200, was exchange_pawn;
        see_minor = 320 in 200..=500, was exchange_minor;
        see_rook = 500 in 350..=800, was exchange_rook;
        see_queen = 950 in 700..=1500, was exchange_queen;

        /// The first iteration that starts with a narrow window, and that window's half-width.
        aspiration_depth = 4 in 2..=8;
        aspiration_margin = 12 in 4..=60;

        /// Lead over beta, per ply of depth, at which a node is not worth searching.
        reverse_futility_margin = 60 in 20..=200;
        reverse_futility_depth = 9 in 0..=14;
        /// The lead needed grows by this many sixteenths of the evaluation's correction.
        reverse_futility_correction = 7 in 0..=48, was reverse_futility_doubt;
        /// It grows by the first while a piece is attacked by a cheaper one, and is otherwise
        /// smaller by the second. It is smaller by the third if the last move lost ground.
        reverse_futility_threat = 50 in 0..=200;
        reverse_futility_calm = 12 in 0..=60;
        reverse_futility_worsening = 16 in 0..=80;
        /// Deficit to alpha, per ply of depth, at which only captures are tried.
        razor_margin = 230 in 80..=600;
        razor_depth = 4 in 0..=8;
        /// The size of alpha beyond which that is not done.
        razor_limit = 1500 in 500..=20000;

        null_move_depth = 3 in 1..=8;
        /// The lead over beta that a null move needs: a base, less a share for each ply of depth.
        null_move_margin = 110 in 0..=400;
        null_move_margin_per_ply = 16 in 0..=60;
        /// The reduction after a null move: a base, a share of the depth, and a ply for each lead.
        null_move_reduction = 4400 in 2000..=6500;
        null_move_reduction_per_ply = 290 in 100..=550;
        null_move_lead = 203 in 60..=500;
        /// From this depth on, a cutoff by a null move is checked by a real search.
        null_move_verify_depth = 15 in 6..=40;

        /// Lead over beta that a capture must show in a search shallower by the reduction.
        probcut_margin = 190 in 80..=500;
        probcut_improving = 50 in 0..=80;
        probcut_reduction = 4 in 2..=6;
        probcut_depth = 5 in 3..=128;
        /// From this depth on, a node without a TT move is searched a ply shallower.
        iir_depth = 3 in 2..=128, was unknown_node_depth;

        /// Quiet moves tried at depth 0; the square of the depth is added.
        lmp_base = 5 in 1..=12, was late_move_count;
        /// What a quiet move can hope to gain: a base and a share for each ply.
        futility_margin = 87 in 20..=300;
        futility_margin_per_ply = 88 in 20..=200;
        futility_depth = 8 in 0..=14;
        /// That hope grows by this many sixteenths of the evaluation's correction.
        futility_correction = 12 in 0..=48;
        /// Bad history, per ply of depth, that rules a quiet move out.
        history_prune_margin = 2909 in 500..=8000;
        history_prune_depth = 4 in 0..=8;
        /// Material that a quiet move may lose, per squared ply, and a noisy one, per ply.
        see_quiet_margin = 25 in 5..=100, was quiet_loss_margin;
        see_noisy_margin = 97 in 30..=200, was noisy_loss_margin;
        /// What a losing capture can hope to gain beyond its victim, for each ply.
        capture_futility_margin_per_ply = 99 in 20..=300, was sacrifice_margin_per_ply;

        singular_depth = 5 in 4..=128;
        /// How far the other moves must fall short, in sixteenths for each ply of depth.
        singular_margin = 16 in 6..=64;
        /// How much further they must fall for a second ply of extension.
        singular_double_margin = 16 in 0..=100;
        /// Below that depth, the deficit to alpha from which a TT move is taken to be singular.
        singular_low_depth_margin = 30 in 0..=200;
        /// A check with this many legal replies or fewer is searched a ply deeper.
        check_extension_replies = 1 in 0..=3, was narrow_replies;
        /// A check with this many or fewer is not reduced, nor pruned by a margin.
        forcing_replies = 2 in 0..=4;
        /// The lead over beta from which a node is not pruned if mate threatens.
        peril_lead = 200 in 0..=1000;
        /// The deficit to alpha from which a move that threatens mate is reduced less.
        mating_threat_deficit = 150 in 0..=1000;
        /// From this lead and this iteration on, the search prunes for mates and not for material.
        mate_seeking_lead = 600 in 300..=30000;
        mate_seeking_depth = 7 in 1..=128;

        /// A late move's reduction: a base, plus a share of ln(depth) ln(move number).
        lmr_base = 731 in 0..=2000, was reduction_base;
        lmr_growth = 490 in 200..=800, was reduction_growth;
        lmr_non_pv = 807 in 0..=2048, was reduction_off_pv;
        lmr_cut_node = 1600 in 0..=3072, was reduction_cut_node;
        lmr_not_improving = 533 in 0..=2048, was reduction_not_improving;
        lmr_noisy_tt_move = 700 in 0..=2048, was reduction_noisy_table_move;
        lmr_cutoff_count = 700 in 0..=2048, was reduction_easy_refutations;
        /// Reductions are smaller by this much for each kind of forcing move.
        lmr_relief_noisy = 1231 in 0..=3072, was reduction_relief_noisy;
        lmr_relief_check = 875 in 0..=2048, was reduction_relief_check;
        lmr_relief_mating_threat = 2048 in 0..=4096, was reduction_relief_mating_threat;
        lmr_relief_advanced_pawn = 900 in 0..=2048, was reduction_relief_advanced_pawn;
        /// By this much at the root, where a move that is overlooked is never played.
        lmr_relief_root = 1024 in 0..=2048, was reduction_relief_root;
        /// And by this much for each unit of the evaluation's correction.
        lmr_relief_correction = 8 in 0..=40, was reduction_relief_doubt;
        /// And for a killer, and for each unit that the mover has gained since its last turn.
        lmr_relief_killer = 700 in 0..=2048;
        lmr_relief_improvement = 4 in 0..=16;
        /// The history that is worth one ply of reduction.
        lmr_history = 5800 in 2000..=20000, was reduction_history;
        /// How far a reduced move must beat the best one to be searched again a ply deeper.
        lmr_deeper_margin = 45 in 10..=200, was deeper_margin;
        /// A move reduced by this many plies gets one back if it gains in evaluation. A reduced
        /// move that loses this much is reduced further.
        hindsight_reduction = 3 in 1..=8;
        hindsight_loss = 87 in 0..=300;

        /// History gained by a move that refutes, and lost by those tried before it.
        history_bonus_per_ply = 157 in 40..=400;
        history_malus_per_ply = 250 in 40..=400;
        /// History gained by a move for which the expected refutation is not found.
        history_fail_low_per_ply = 146 in 0..=400, was history_surprise_per_ply;
        /// The same where none was expected.
        history_all_node_per_ply = 40 in 0..=400;
        /// History lost by a first move that is refuted.
        history_refuted_per_ply = 100 in 0..=400;
        /// History gained or lost by a reduced move, as its second search turns out.
        history_research_per_ply = 120 in 0..=400;
        /// Each further move that failed loses this many 64ths less.
        history_malus_decay = 5 in 0..=24;
        history_step_limit = 1100 in 400..=4000;
        /// History gained for each unit that a quiet move gains in evaluation, and the most.
        eval_history_weight = 5 in 0..=16, was swing_weight;
        eval_history_limit = 263 in 0..=800, was swing_limit;
        /// What counts like history in ordering quiet moves: leaving a cheaper piece's attack,
        /// any check, its being safe, and having refuted a sibling.
        escape_bonus = 5090 in 0..=20000;
        check_bonus = 2000 in 0..=20000;
        safe_check_bonus = 5000 in 0..=20000;
        killer_bonus = 9804 in 0..=30000;
        /// How much a victim's value counts, against history, in ordering captures.
        mvv_weight = 12 in 2..=24, was victim_weight;
        /// The history that lets a capture lose one unit of material and still be tried early.
        see_capture_history = 48 in 10..=200, was capture_history_per_loss;

        /// How much of each learned error is added to the evaluation, in 256ths.
        correction_pawns = 80 in 0..=400;
        correction_non_pawns = 130 in 0..=400, was correction_officers;
        correction_continuation = 133 in 0..=400, was correction_moves;
        /// The evaluation fades as if it would reach zero at this halfmove clock.
        fifty_move_fade = 220 in 110..=1000;

        /// What a capture past the horizon can hope to gain beyond its victim.
        delta_margin = 160 in 30..=400, was quiescence_margin;
        /// Material that such a capture may lose by SEE.
        quiescence_see_margin = 70 in 0..=200;
        /// Captures tried at one node past the horizon, recaptures aside.
        quiescence_moves = 2 in 1..=16;
        /// Plies past the horizon after which only recaptures are tried.
        quiescence_plies = 8 in 2..=32;
    }

    /// How the clock is spent. Shares are in percent.
    clock: ClockParams in Clock {
        /// The clock is spread over this many moves, with an increment and without.
        moves_ahead = 27 in 10..=60;
        moves_ahead_sudden_death = 33 in 10..=80;
        increment_share = 62 in 20..=100;
        /// `Move Overhead`s kept in hand against delays, with an increment and without.
        reserve_overheads = 6 in 0..=40;
        reserve_overheads_sudden_death = 20 in 0..=60;
        /// The hard limit as a share of the usual time, and the most it may take of the clock.
        hard_limit_share = 700 in 150..=800;
        clock_share_limit = 70 in 20..=90;
        /// The usual time is scaled by the first share if the best move took none of the nodes,
        /// and by the second if it took them all.
        share_when_contested = 210 in 100..=300;
        share_when_obvious = 55 in 20..=100;
        /// It is scaled by this share if the best move is new, and less for each iteration since.
        share_when_unstable = 125 in 100..=250;
        share_per_stable_iteration = 7 in 0..=12;
        /// It grows by this share for each recent change of the best move.
        share_per_change = 25 in 0..=60;
        /// It is scaled by the first share once the score has stopped moving by more than the
        /// margin, and by the second while it still does.
        share_when_steady = 63 in 30..=100;
        share_when_unsteady = 119 in 100..=200;
        steady_margin = 12 in 2..=60;
        /// It is scaled by the first share on the first move, and by the second from move 36 on.
        share_in_opening = 70 in 30..=120;
        share_in_late_game = 115 in 80..=200;
        /// The fall in score that doubles it.
        score_drop_to_double = 100 in 30..=500;
    }

    /// Endings that the weights cannot judge.
    endgame: EndgameParams in Endgame {
        /// The value of having mating material against a bare king.
        bare_king_win = 3000 in 1000..=8000;
        /// For each step of that king from the centre, and towards the bishop's corner.
        bare_king_edge = 24 in 0..=100;
        bare_king_corner = 90 in 0..=200;
        /// For each step between the kings.
        bare_king_distance = 16 in 0..=100;
        /// The share of the endgame value, in 128ths, left with no pawns and a small lead, and
        /// with nothing but bishops on opposite shades.
        scale_no_pawns = 16 in 0..=128;
        scale_opposite_bishops = 64 in 0..=128;
    }

    /// The human opponent's effort and temper. What it learned from people is in `human::Model`.
    human: HumanParams in Human {
        /// The nodes that it spends on a move at each rating, as a power of two in hundredths.
        effort_400 = 560 in 300..=1600;
        effort_1000 = 700 in 300..=1600;
        effort_1600 = 930 in 300..=1600;
        effort_2200 = 1060 in 300..=1600;
        effort_2800 = 1260 in 300..=1600;
        /// The least probability of a move that is weighed, and the nodes beyond which that falls.
        candidate_per_myriad = 30 in 1..=500;
        candidate_effort = 900 in 100..=100000;
        /// The least probability of a move that is always tried in a line.
        reply_per_mille = 40 in 1..=300;
        /// A move's chance of being considered: this percentage of its probability, up to a limit.
        interest_boost = 150 in 100..=300;
        interest_limit = 90 in 50..=99;
        /// The loss that it sees and still accepts, at each rating.
        tolerance_400 = 500 in 0..=500;
        tolerance_1000 = 300 in 0..=500;
        tolerance_1600 = 130 in 0..=500;
        tolerance_2200 = 110 in 0..=500;
        tolerance_2800 = 20 in 0..=500;
        /// How much each pawn beyond that counts against a move, in hundredths of log-odds.
        aversion_400 = 0 in 0..=2000;
        aversion_1000 = 10 in 0..=2000;
        aversion_1600 = 75 in 0..=2000;
        aversion_2200 = 105 in 0..=2000;
        aversion_2800 = 190 in 0..=2000;
        /// How much too high the fitted log-odds of a clear favourite are, in percent.
        doubt_percent = 18 in 0..=50;
        /// The loss that a player without oversights accepts, and its aversion beyond that.
        attentive_tolerance = 100 in 0..=500;
        attentive_aversion = 500 in 0..=2000;
        /// How freely it chooses at each rating, in percent of what the fit says.
        temperature_400 = 110 in 10..=300;
        temperature_1000 = 100 in 10..=300;
        temperature_1600 = 100 in 10..=300;
        temperature_2200 = 100 in 10..=300;
        temperature_2800 = 90 in 10..=300;
        /// What is added to the fitted log-odds of noticing a move at each rating, in hundredths.
        alertness_400 = 10 in -500..=1000;
        alertness_1000 = -45 in -500..=1000;
        alertness_1600 = -5 in -500..=1000;
        alertness_2200 = 42 in -500..=1000;
        alertness_2800 = 250 in -500..=1000;
        /// And what more for a recapture, or a queen that can be taken at once.
        obvious_capture_bonus = 250 in 0..=1000, was glare;
        /// A careless look misses the forcing moves that fewer players than this notice.
        sure_to_notice_percent = 80 in 50..=99;
        /// The rating at which half of the moves against a bare king follow the drill, and the
        /// points that multiply those odds by e.
        drill_rating = 830 in 400..=2000;
        drill_spread = 300 in 20..=1000;
        /// In the drill, the hundredths of log-odds against a move for each unit of progress that it
        /// gives up, and for each ply by which it puts off a mate.
        drill_aversion = 10 in 1..=100;
        drill_mate_aversion = 150 in 1..=1000;
        /// Below this rating some moves are random: all of them, at the span below it.
        random_moves_below = 900 in 400..=1000, was aimless_below;
        random_moves_span = 9000 in 600..=30000, was aimless_span;
    }

    /// The chance of a win by score, with no material and with all of it: see `eval::wdl`.
    /// `farsight-lab fit-wdl` finds the first four.
    wdl: WdlParams in Wdl {
        /// The score at which half of the games are won.
        even_odds_bare = 229 in 20..=1000;
        even_odds_full = 85 in 20..=1000;
        /// The lead beyond that which multiplies the odds by e.
        spread_bare = 46 in 10..=1000;
        spread_full = 40 in 10..=1000;
        /// A wider one for the coach, since people let more leads slip.
        coach_spread_bare = 52 in 10..=1000;
        coach_spread_full = 117 in 10..=1000;
    }
}

impl SearchParams {
    pub fn piece_values(&self) -> PieceValues {
        PieceValues::new(self.see_pawn, self.see_minor, self.see_rook, self.see_queen)
    }
}
