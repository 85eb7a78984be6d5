//! Running kernels on an NVIDIA graphics card. A kernel is ordinary Rust, which `gpu/` compiles for
//! the card. It is compiled into the lab as well, so the tests run it on the processor.

mod card;
mod kernel;

pub use card::{Buffer, Card, Stream};
pub use kernel::{GROUP, GpuKernel, Span, Wide, Zeroed, regroup, unrolled};
