//! Everything that the engine says.

use std::fmt::{Display, Write as _};
use std::io::{self, Write as _};
use std::process;

use crate::chess::{Move, Position};
use crate::engine::{Report, Settings};
use crate::eval::wdl::WinModel;
use crate::request::{Analysis, Event, PvLine};
use crate::score::Bound;

/// Writes whole lines at once. With nobody left to read them, the engine's work is done.
fn say(lines: impl Display) {
    if io::stdout().write_all(format!("{lines}\n").as_bytes()).is_err() {
        process::exit(0);
    }
}

pub fn notice(text: impl Display) {
    say(format_args!("info string {}", text.to_string().replace(char::is_control, " ")));
}

/// A deep search can be silent for minutes, so a failed write would notice too late.
pub fn exit_when_closed() {
    #[cfg(target_os = "linux")]
    let _ = std::thread::Builder::new().spawn(|| {
        use rustix::event::{PollFd, PollFlags, poll};
        let stdout = io::stdout();
        // With no event asked for, only an error or a hang-up ends the wait.
        let wait = || poll(&mut [PollFd::new(&stdout, PollFlags::empty())], None);
        if rustix::io::retry_on_intr(wait).is_ok() {
            process::exit(0);
        }
    });
}

pub fn greet(options: impl Iterator<Item = String>) {
    let options: String =
        options.map(|declaration| format!("option name {declaration}\n")).collect();
    say(format_args!(
        "id name Farsight {}\nid author the Farsight developers\n{options}uciok",
        env!("CARGO_PKG_VERSION")
    ));
}

pub fn report(settings: &Settings, report: Report) {
    let castling = settings.castling;
    match report {
        Report::Ready => say("readyok"),
        Report::Notice(text) => notice(text),
        Report::Search { root, event: Event::Analysis(analysis) } => {
            say(info_lines(analysis, &[], root, settings).join("\n"))
        }
        Report::Search { root, event: Event::Interim { analysis, stale } } => {
            say(info_lines(analysis, stale, root, settings).join("\n"))
        }
        Report::Search { event: Event::RootMove { depth, mv, number }, .. } => {
            say(format_args!(
                "info depth {} currmove {} currmovenumber {number}",
                depth.0,
                mv.uci(castling)
            ));
        }
        Report::Search { event: Event::NoMate { moves }, .. } => {
            notice(format_args!("there is no mate in {moves} or fewer"))
        }
        Report::GameOver { mated } => {
            say(format_args!("info depth 0 score {} 0", if mated { "mate" } else { "cp" }))
        }
        Report::BestMove { mv: None, .. } => say("bestmove (none)"),
        Report::BestMove { mv: Some(mv), reply: None } => {
            say(format_args!("bestmove {}", mv.uci(castling)))
        }
        Report::BestMove { mv: Some(mv), reply: Some(reply) } => {
            say(format_args!("bestmove {} ponder {}", mv.uci(castling), reply.uci(castling)));
        }
        Report::PerftMove { mv, paths } => say(format_args!("{}: {paths}", mv.uci(castling))),
        Report::PerftTotal(total) => say(format_args!("\nNodes searched: {total}")),
    }
}

/// The lines that begin with a `stale` move were searched a ply less deep.
fn info_lines(
    analysis: &Analysis,
    stale: &[Move],
    root: &Position,
    settings: &Settings,
) -> Vec<String> {
    let Analysis { nodes, elapsed, hashfull, tablebase_hits, .. } = analysis;
    let deepest = analysis.seldepth.get();
    let (time, speed) =
        (elapsed.as_millis(), u128::from(*nodes) * 1_000_000 / elapsed.as_micros().max(1));
    let model = WinModel::at(root, &settings.params.wdl);

    let describe = |(rank, line): (usize, &PvLine)| {
        let depth = analysis.depth.0 - i32::from(stale.contains(&line.moves[0]));
        let mut text = format!("info depth {depth} seldepth {deepest} multipv {rank} score ");
        let _ = match line.score.mate_in() {
            Some(moves) => write!(text, "mate {moves}"),
            None => write!(text, "cp {}", model.centipawns(line.score)),
        };
        text.push_str(match line.bound {
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
            Bound::Exact | Bound::Nothing => "",
        });
        if settings.show_wdl {
            let [wins, draws, losses] =
                if line.is_tablebase_draw { [0, 1000, 0] } else { model.per_mille(line.score) };
            let _ = write!(text, " wdl {wins} {draws} {losses}");
        }
        let _ = write!(
            text,
            " nodes {nodes} nps {speed} hashfull {hashfull} tbhits {tablebase_hits} time {time} pv"
        );
        line.moves.iter().fold(text, |text, mv| text + " " + &mv.uci(settings.castling).to_string())
    };
    (1..).zip(&analysis.lines).map(describe).collect()
}
