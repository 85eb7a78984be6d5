//! The little of the standard library that a card lacks and the shared modules name.

use std::alloc::{GlobalAlloc, Layout};

impl f32 {
    #[rustc_allow_incoherent_impl]
    #[inline(always)]
    pub fn exp(self) -> f32 {
        let power: f32;
        // SAFETY: it only computes in registers.
        unsafe {
            std::arch::asm!(
                "ex2.approx.f32 {}, {};",
                out(reg32) power, in(reg32) self * std::f32::consts::LOG2_E, options(pure, nomem)
            );
        }
        power
    }

    #[rustc_allow_incoherent_impl]
    #[inline(always)]
    pub fn sqrt(self) -> f32 {
        std::intrinsics::sqrtf32(self)
    }
}

/// No kernel allocates, but `anyhow` cannot be linked without an allocator.
#[global_allocator]
static NO_MEMORY: NoMemory = NoMemory;

struct NoMemory;

// SAFETY: it refuses every request.
unsafe impl GlobalAlloc for NoMemory {
    unsafe fn alloc(&self, _: Layout) -> *mut u8 {
        std::ptr::null_mut()
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[panic_handler]
fn panic(_: &std::panic::PanicInfo) -> ! {
    std::intrinsics::abort()
}
