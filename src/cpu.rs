//! One program for every processor: hot code is compiled twice, and the processor picks its copy.

#![allow(unsafe_code)]

/// Which instructions this processor has beyond those that the program requires.
#[derive(Clone, Copy)]
pub struct Cpu {
    /// AVX2, with the bit instructions that came with it.
    #[cfg(target_arch = "x86_64")]
    has_avx2: bool,
}

impl Cpu {
    pub fn detect() -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            has_avx2: is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2"),
        }
    }

    /// Calls `work` as a function of its own, compiled for this processor. That reaches only what
    /// is inlined into it, so mark the closure `#[inline(always)]`.
    #[inline(always)]
    pub fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[cfg(target_arch = "x86_64")]
        if self.has_avx2 {
            // SAFETY: `detect` has found the instructions that this copy uses.
            return unsafe { with_avx2(work) };
        }
        plain(work)
    }
}

#[inline(never)]
fn plain<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2")]
#[inline(never)]
fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}
