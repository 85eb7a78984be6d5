//! `farsight-lab params`: every parameter, with its default and range.

use std::io::{self, Write};

use anyhow::Result;

use crate::lab::games::genes::Genes;
use crate::lab::tuning::spsa::nudge_size;
use crate::params::{Params, Spec};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// List only these: classical, search, or names, separated by commas
    #[arg(long, value_parser = Genes::parse)]
    genes: Option<Genes>,
    /// Print the input of OpenBench's SPSA tuner instead of a parameter file
    #[arg(long)]
    openbench: bool,
}

pub fn run(args: &Args) -> Result<()> {
    let (params, mut out) = (Params::default(), io::stdout().lock());
    let wanted = |spec: &&Spec| args.genes.as_ref().is_none_or(|genes| genes.sets(spec));
    if !args.openbench {
        write!(out, "{}", params.to_toml(|_| false))?;
    }
    for spec in Spec::all().iter().filter(wanted) {
        let (name, value, low, high) =
            (&spec.name, spec.get(&params), spec.range.start(), spec.range.end());
        match args.openbench {
            true => writeln!(
                out,
                "{name}, int, {value}, {low}, {high}, {:.1}, 0.002",
                nudge_size(high - low, 0.05)
            )?,
            false => writeln!(out, "{name} = {value}  # {low} to {high}")?,
        }
    }
    Ok(())
}
