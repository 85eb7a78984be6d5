//! `farsight eval`: a position's static value by both evaluations, and the classical one's terms.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;

use crate::eval::classical::{Blend, features};
use crate::eval::nnue::Network;
use crate::eval::wdl::WinModel;
use crate::eval::{Evaluation, Evaluator};
use crate::params::{Params, Tapered, Term, term};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// The position [default: the start]
    fen: Vec<String>,
    /// Use this network instead of the embedded one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// Use this parameter file instead of the defaults
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result<()> {
    let position = super::read_fen(&args.fen)?;
    let params = Arc::new(Params::load_or_default(args.params.as_deref())?);
    let network = Network::load_or_embedded(args.network.as_deref())?;

    let counts: Vec<_> = features(&position).collect();
    let price = |term: &Term| -> Tapered {
        let own = counts.iter().filter(|(weight, _)| term.weights().any(|other| other == *weight));
        own.map(|&(weight, count)| params.weights[weight] * count).sum()
    };
    let mut rows: Vec<_> =
        term::ALL.iter().map(|term| (term.name().replace('_', " "), price(term))).collect();
    rows.retain(|(_, value)| *value != Tapered::default());
    let total = rows.iter().map(|&(_, value)| value).sum();
    rows.push(("total".to_owned(), total));

    let (blend, mut out) = (Blend::new(&position, total, &params.endgame), io::stdout());
    writeln!(
        out,
        "All values are from White's side.\n\n{:20}{:>11}{:>9}{:>9}",
        "classical term", "middlegame", "endgame", "blended"
    )?;
    for (name, value) in rows {
        writeln!(out, "{name:20}{:>+11}{:>+9}{:>+9}", value.mg, value.eg, blend.apply(value))?;
    }
    writeln!(out, "\n{:20}{:>11}{:>9}   win/draw/loss", "evaluation", "value", "cp")?;
    let model = WinModel::at(&position, &params.wdl);
    for (name, evaluation) in
        [("classical", Evaluation::Classical), ("neural", Evaluation::Neural(network))]
    {
        let score = Evaluator::new(&evaluation, Arc::clone(&params)).evaluate_afresh(&position);
        let score = position.turn().fold_wb(score, -score);
        let [wins, draws, losses] = model.per_mille(score);
        writeln!(
            out,
            "{name:20}{:>+11}{:>+9}   {wins}/{draws}/{losses}",
            score.get(),
            model.centipawns(score)
        )?;
    }
    Ok(())
}
