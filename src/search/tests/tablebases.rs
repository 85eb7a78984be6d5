//! The search with tablebases.

use super::*;
use crate::chess::Position;
use crate::score::Ply;
use crate::tablebase::testing::{by_material, fake};

fn analyse(probing: Probing, game: &Game, limits: &Limits) -> Analysis {
    let [_, mut search] = searches();
    search.set_probing(Some(probing));
    search.analyse(game, limits)
}

#[test]
fn a_mate_beats_the_shortest_way_to_a_capture() {
    let game = game("8/3K4/k7/1R4R1/8/8/8/8 w - - 20 80", "");
    let limits = Limits { extra_lines: 40, ..Limits::depth(Depth(5)) };
    let lines = analyse(fake(4, by_material), &game, &limits).lines;
    assert_eq!(lines[0].score.mate_in(), Some(2));
    assert!(lines.is_sorted_by(|a, b| a.score >= b.score));
    let alone = analyse(fake(4, by_material), &game, &Limits::depth(Depth(5)));
    assert_eq!(alone.lines[0].score.mate_in(), Some(2));
}

#[test]
fn short_of_a_mate_the_distances_choose_once_time_presses() {
    let rook_in_the_corner = |position: &Position| match position.occupied().0 & 1 << 7 {
        0 => -30,
        _ => -10,
    };
    let game = game("8/8/8/4k3/8/8/8/KR6 w - - 40 80", "");
    for nodes in (1..20).map(|step| 150 * step) {
        let limits = Limits { nodes: Some(nodes), ..Limits::default() };
        assert_eq!(
            analyse(fake(3, rook_in_the_corner), &game, &limits).best(),
            Some((uci(game.position(), "b1h1"), Score::tablebase_win_at(Ply::ROOT)))
        );
    }
}

#[test]
fn every_mate_that_is_found_without_tables_is_found_with_them() {
    let ([_, mut plain], limits, mut mates) = (searches(), Limits::depth(Depth(12)), [0, 0]);
    for (fen, moves) in [
        ("6k1/8/6K1/8/7p/8/6r1/5Q2 w - -", ""),
        ("6k1/8/6K1/8/7p/8/6r1/5Q2 w - -", "f1g2"),
        ("8/7r/8/kR6/8/2K5/8/1Q6 b - -", ""),
        ("k7/n7/2K5/8/8/8/R7/7R w - -", ""),
        ("k7/R7/2K5/8/8/8/8/6RR b - -", ""),
        ("8/3K4/k7/1R4R1/8/8/8/8 w - - 40 80", ""),
        ("8/3K4/k7/1R4R1/8/8/8/8 w - - 40 80", "b5b1"),
    ] {
        let game = game(fen, moves);
        plain.clear();
        let without = plain.analyse(&game, &limits).lines.remove(0);
        let with = analyse(fake(4, by_material), &game, &limits);
        assert!(with.tablebase_hits > 0, "{fen}");
        if without.is_mate() {
            assert_eq!(with.lines[0].score, without.score, "{fen} {moves}");
            mates[usize::from(without.score.is_loss())] += 1;
        }
    }
    assert!(mates[0] >= 2 && mates[1] >= 2, "{mates:?}");
}

#[test]
fn the_tables_overrule_the_evaluation() {
    let (game, limits) = (game("8/8/8/4k3/8/8/p7/KR6 w - -", ""), Limits::depth(Depth(3)));
    let won = analyse(fake(3, by_material), &game, &limits).lines.remove(0);
    assert!(won.score.is_decisive() && !won.score.is_loss() && won.score.mate_in().is_none());
    let drawn = analyse(fake(4, |_| 0), &game, &limits).lines.remove(0);
    assert!(drawn.score == Score::DRAW && drawn.is_tablebase_draw && !won.is_tablebase_draw);
}
