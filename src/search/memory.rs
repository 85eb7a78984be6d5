//! The memory under the transposition table: zeroed by the system, on large pages where it has
//! them, and fetched ahead of use.

#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::{AtomicU16, AtomicU64};

use memmap2::MmapMut;

pub const SLOTS: usize = 3;

/// The slots that share a table index. Two clusters fill a cache line.
#[repr(C, align(32))]
pub struct TtCluster {
    pub data: [AtomicU64; SLOTS],
    pub checks: [AtomicU16; SLOTS],
}

pub struct TtMemory(MmapMut);

impl TtMemory {
    pub fn new(mib: usize) -> io::Result<Self> {
        let bytes = mib.max(1).checked_mul(1 << 20).ok_or(io::ErrorKind::OutOfMemory)?;
        let map = MmapMut::map_anon(bytes)?;
        // Refused advice costs only speed.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self(map))
    }

    pub fn mib(&self) -> usize {
        self.0.len() >> 20
    }

    pub fn zero(&mut self) {
        self.0.fill(0);
    }

    /// A view that threads can share, and write to through its atomics.
    pub fn share(&mut self) -> &[TtCluster] {
        let count = self.0.len() / size_of::<TtCluster>();
        // SAFETY: the map is page-aligned and holds `count` clusters, any bytes are valid atomics,
        // and the exclusive borrow keeps the bytes from being reached any other way meanwhile.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast(), count) }
    }
}

impl TtCluster {
    #[inline(always)]
    pub fn prefetch(&self) {
        #[cfg(target_arch = "x86_64")]
        {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
            unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(self).cast()) }
        }
    }
}
