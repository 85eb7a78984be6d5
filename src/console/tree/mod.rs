//! `farsight tree`: a minimax search that can be read.

mod picture;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use crate::minimax::{Quadripawn, Tree, TreeGame};
use crate::{chess, files};

const MAX_NODES: usize = 50_000;
const MAX_DRAWN_NODES: usize = 1000;
/// No game of Quadripawn is longer.
const QUADRIPAWN_PLIES: u8 = 8;

#[derive(Debug, clap::Args)]
pub struct Args {
    game: GameKind,
    /// The chess position [default: the start]
    #[arg(long)]
    fen: Option<String>,
    /// Plies to look ahead [default: 2, or to the end when solving quadripawn]
    #[arg(long, value_parser = clap::value_parser!(u8).range(0..=64))]
    depth: Option<u8>,
    /// Show and count the branches that alpha-beta skips
    #[arg(long)]
    prune: bool,
    /// Play the game out, with a new search for each move
    #[arg(long, conflicts_with = "json")]
    solve: bool,
    /// Draw the tree
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print the tree as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum GameKind {
    /// Two pawns a side on a 3x3 board
    Quadripawn,
    /// Judged by material: 1, 3, 3, 5 and 9
    Chess,
}

pub fn run(args: &Args) -> Result<()> {
    match args.game {
        GameKind::Chess => show(
            chess::Game::new(super::read_fen(args.fen.as_slice())?),
            args.depth.unwrap_or(2),
            args,
        ),
        GameKind::Quadripawn => {
            ensure!(
                args.fen.is_none(),
                "--fen is for chess; Quadripawn always begins at its start"
            );
            show(
                Quadripawn::default(),
                args.depth.unwrap_or(if args.solve { QUADRIPAWN_PLIES } else { 2 }),
                args,
            )
        }
    }
}

fn grow(game: &impl TreeGame, depth: u8, limit: usize, args: &Args) -> Result<Tree> {
    let tree = Tree::grow(game, depth, limit);
    let mut tree = tree.with_context(|| {
        format!("at depth {depth} the tree is over the limit of {limit} nodes; lower --depth")
    })?;
    if args.prune {
        tree.prune();
    }
    Ok(tree)
}

fn show(game: impl TreeGame, depth: u8, args: &Args) -> Result<()> {
    ensure!(depth > 0 || !args.solve, "--solve needs a depth of 1 or more");
    let tree =
        grow(&game, depth, if args.svg.is_some() { MAX_DRAWN_NODES } else { MAX_NODES }, args)?;
    if let Some(path) = &args.svg {
        files::Output::check(path, files::Kind::Picture, None::<PathBuf>)?
            .write(picture::draw(&tree))?;
    }
    if args.solve {
        return play_out(game, depth, args);
    }
    let mut out = BufWriter::new(io::stdout());
    if args.json {
        writeln!(out, "{}", serde_json::to_string_pretty(&tree)?)?;
    } else {
        writeln!(out, "{} to move  {}", super::side_name(tree.turn), value(&tree))?;
        write_children(&tree, "", &mut out)?;
        writeln!(out, "\nValues are from White's side. {}.", verdict(&tree, args.prune))?;
    }
    Ok(out.flush()?)
}

fn play_out<G: TreeGame>(mut game: G, depth: u8, args: &Args) -> Result<()> {
    for ply in 1.. {
        let tree = grow(&game, depth, MAX_NODES, args)?;
        let Some(choice) = tree.choice() else { break };
        writeln!(io::stdout(), "{ply:>3}. {}", verdict(&tree, args.prune))?;
        let next = game.successors().into_iter().find(|(mv, _)| Some(mv) == choice.mv.as_ref());
        game = next.expect("the choice is one of the moves").1;
    }
    Ok(writeln!(io::stdout(), "{}", game.outcome().map_or("*", chess::Outcome::pgn))?)
}

fn verdict(tree: &Tree, pruned: bool) -> String {
    let nodes = tree.count(&|_| true);
    let play = tree
        .choice()
        .and_then(|choice| choice.mv.as_deref())
        .map_or("has no move in this tree".to_owned(), |mv| format!("plays {mv}"));
    let size = match pruned {
        true => format!("alpha-beta skips {} of {nodes} nodes", tree.count(&|node| node.skipped)),
        false => format!("{nodes} nodes"),
    };
    format!("{} {play}, worth {}; {size}", super::side_name(tree.turn), signed(tree.dynamic_value))
}

fn write_children(tree: &Tree, indent: &str, out: &mut impl Write) -> io::Result<()> {
    for (index, child) in tree.children.iter().enumerate() {
        let (branch, trunk) =
            if index + 1 == tree.children.len() { ("└─", "   ") } else { ("├─", "│  ") };
        let mark = if child.skipped { "  (skipped)" } else { "" };
        writeln!(
            out,
            "{indent}{branch} {}  {}{mark}",
            child.mv.as_deref().unwrap_or_default(),
            value(child)
        )?;
        write_children(child, &format!("{indent}{trunk}"), out)?;
    }
    Ok(())
}

fn value(tree: &Tree) -> String {
    format!(
        "{} {}",
        if tree.children.is_empty() { "static" } else { "dynamic" },
        signed(tree.dynamic_value)
    )
}

fn signed(value: i32) -> String {
    if value == 0 { "0".to_owned() } else { format!("{value:+}") }
}
