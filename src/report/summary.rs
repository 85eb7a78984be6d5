//! The few lines of a review that the terminal shows.

use super::dossier::{Dossier, GameEntry, HabitEntry, PlayerEntry, SideEntry};

const LESSONS: usize = 3;
const GAMES_LISTED: usize = 10;

pub fn summary(dossier: &Dossier) -> String {
    let mut lines = match (&dossier.games[..], &dossier.player) {
        ([game], _) => of_game(game, LESSONS),
        (_, Some(player)) => of_player(player),
        (games, None) => {
            let mut lines =
                Vec::from_iter(games.iter().take(GAMES_LISTED).flat_map(|it| of_game(it, 0)));
            lines.push(format!(
                "Games reviewed: {}. With --player, one player's habits are summed up.",
                games.len()
            ));
            lines
        }
    };
    lines.extend(
        (!dossier.skipped.is_empty()).then(|| format!("Games skipped: {}", dossier.skipped.len())),
    );
    // A name from the file must not steer the terminal.
    lines.iter().map(|line| line.replace(char::is_control, " ") + "\n").collect()
}

fn of_side(side: &SideEntry) -> String {
    let SideEntry {
        name,
        estimated_rating,
        rating_interval: [low, high],
        inaccuracies,
        mistakes,
        blunders,
        ..
    } = side;
    let accuracy = 100.0 * side.accuracy.unwrap_or(1.0);
    format!(
        "  {name}: played like {estimated_rating} ({low} to {high}), accuracy {accuracy:.0}%, {inaccuracies} ?!, {mistakes} ?, {blunders} ??"
    )
}

fn of_game(game: &GameEntry, lessons: usize) -> Vec<String> {
    let title = format!("{} - {}  {}", game.white.name, game.black.name, game.result);
    let mut lines = vec![title, of_side(&game.white), of_side(&game.black), String::new()];
    let finding = |&ply: &usize| game.findings.iter().find(|it| it.ply == ply);
    for lesson in game.lessons.iter().take(lessons).filter_map(finding) {
        lines.extend([lesson.headline.clone(), format!("  {}", lesson.reason)]);
        lines.extend(lesson.audience.iter().map(|it| format!("  {}", it.words)));
    }
    lines.extend(
        game.praise.iter().take(lessons.min(1)).map(|it| format!("Well done: {}", it.words)),
    );
    lines
}

fn of_player(player: &PlayerEntry) -> Vec<String> {
    let mut lines = vec![format!("In {} games:", player.games), of_side(&player.totals)];
    lines.extend((!player.practise.is_empty()).then(|| "To practise:".to_owned()));
    let habit = |it: &HabitEntry| {
        format!("  {}: {} times, where {:.1} is usual. {}", it.name, it.made, it.usual, it.advice)
    };
    lines.extend(player.practise.iter().map(habit));
    lines
}
