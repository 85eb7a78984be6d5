//! The lab's kernels, compiled for an NVIDIA card by `make gpu`. All the code is the engine's own:
//! this file lists the modules that the kernels need, under the paths that they have there.

#![no_std]
#![feature(abi_ptx, asm_experimental_arch, core_intrinsics, rustc_attrs, stdarch_nvptx)]
#![allow(dead_code, improper_ctypes_definitions, internal_features, unused_imports)]

extern crate core as std;

mod runtime;

#[path = "../src/chess"]
mod chess {
    mod attack_map;
    pub mod attacks;
    mod forks;
    mod keys;
    mod movegen;
    mod moves;
    mod piece;
    mod position;
    mod see;
    mod threats;

    pub use shakmaty::{Bitboard, Color, File, Rank, Role, Square};
    pub use {
        attack_map::*, forks::*, keys::*, movegen::*, moves::*, piece::*, position::*, see::*,
        threats::*,
    };
}

#[path = "../src/eval"]
mod eval {
    pub mod known_win;
    pub mod nnue {
        mod motifs;
        mod shape;
        mod survey;

        pub use {motifs::MOTIFS, shape::*, survey::MotifList};
    }
}

#[path = "../src/lab"]
mod lab {
    pub mod games {
        pub mod gpu {
            pub mod kernels;
        }
        pub mod records {
            mod target;

            pub use target::Target;
        }
    }
    pub mod gpu {
        mod kernel;

        pub use kernel::*;
    }
    pub mod network {
        pub mod gpu {
            pub mod kernels;
        }
        mod loss;
        mod sample;
    }
    mod support {
        pub mod moments;
    }
}

#[path = "../src/search"]
mod search {
    pub mod gravity;
}

#[path = "../src/score.rs"]
mod score;

use std::arch::nvptx::{_block_dim_x, _block_idx_x, _thread_idx_x};

use lab::games::gpu::kernels::{evaluate::Evaluate, play};
use lab::gpu::GpuKernel;
use lab::network::gpu::kernels as train;

macro_rules! entry_points {
    ($($name:ident: $kernel:ty,)*) => {$(
        #[unsafe(no_mangle)]
        pub extern "ptx-kernel" fn $name(kernel: $kernel, threads: u32) {
            // SAFETY: these only read the thread's own registers.
            let thread = unsafe { _block_idx_x() as u32 * _block_dim_x() as u32 + _thread_idx_x() as u32 };
            if thread < threads {
                kernel.run(thread);
            }
        }
    )*};
}

entry_points! {
    start: play::Start,
    advance: play::Advance,
    evaluate: Evaluate,
    forward: train::Forward,
    backward: train::Backward,
    share: train::Share,
    update: train::Update,
    fold: train::Fold,
}
