//! The flags that move a run's games and training to a graphics card.

use std::path::PathBuf;

use anyhow::Result;

use crate::lab::gpu::Card;

#[derive(Debug, clap::Args)]
pub struct GpuArgs {
    /// Play and train on an NVIDIA card, with the kernels that `make gpu` builds
    #[arg(long, value_name = "KERNELS", conflicts_with = "slurm")]
    gpu: Option<PathBuf>,
    /// Run the card's kernels on the processor instead, slowly, to test them
    #[arg(long, conflicts_with_all = ["slurm", "gpu"])]
    emulate_gpu: bool,
    /// The games that the card plays at once; each takes about 65 KB of its memory
    #[arg(long, default_value_t = 65536, value_parser = clap::value_parser!(u32).range(1..=1 << 20))]
    pub gpu_games: u32,
}

impl GpuArgs {
    pub fn card(&self) -> Result<Option<Card>> {
        let card = self.gpu.as_deref().map(Card::open).transpose()?;
        Ok(card.or(self.emulate_gpu.then_some(Card::Emulated)))
    }
}
