//! What a kernel is, and how it reaches the card's memory.

#![allow(unsafe_code)]

/// So many neighbouring threads can add up a number before one of them touches memory.
pub const GROUP: u32 = 16;

/// Work for many threads at once. The fields are its arguments.
pub trait GpuKernel: Copy {
    /// Its entry point in `gpu/lib.rs`.
    const NAME: &str;

    fn run(&self, thread: u32);
}

/// Waits for the neighbouring threads that branches have parted from this one, since the card runs
/// them at once only while they are at the same instruction. All must come here, or end.
#[inline(always)]
pub fn regroup() {
    #[cfg(target_arch = "nvptx64")]
    // SAFETY: it only waits.
    unsafe {
        std::arch::asm!("bar.warp.sync 0xffffffff;", options(nomem, nostack));
    }
}

/// Visits four items in each turn of a loop, so that the card waits for their memory together.
#[inline(always)]
pub fn unrolled<T: Copy>(items: &[T], mut visit: impl FnMut(T)) {
    let (fours, rest) = items.as_chunks::<4>();
    fours.iter().for_each(|four| four.iter().copied().for_each(&mut visit));
    rest.iter().copied().for_each(visit);
}

/// A type that may lie on the card.
///
/// # Safety
/// Zero bytes must be a value of it, and it must hold no pointer.
pub unsafe trait Zeroed {}

// SAFETY: `Pod` promises both.
unsafe impl<T: bytemuck::Pod> Zeroed for T {}

/// The items of a buffer, which has at least one. An index past the end is a fault that the tests
/// catch. On the card, where a test would cost a branch, it stands for the last item.
#[repr(C)]
pub struct Span<T> {
    pub(super) first: *mut T,
    pub(super) last_index: u32,
}

impl<T> Clone for Span<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Span<T> {}

impl<T> Span<T> {
    #[inline(always)]
    pub fn get<'a>(self, index: u32) -> &'a T {
        // SAFETY: the item is in the buffer, and `Stream::launch` rules out a race.
        unsafe { &*self.at(index) }
    }

    /// An item that no other thread uses.
    #[inline(always)]
    pub fn own<'a>(self, index: u32) -> &'a mut T {
        // SAFETY: as in `get`.
        unsafe { &mut *self.at(index) }
    }

    #[inline(always)]
    fn at(self, index: u32) -> *mut T {
        debug_assert!(index <= self.last_index);
        self.first.wrapping_add(index.min(self.last_index) as usize)
    }
}

#[cfg(not(target_arch = "nvptx64"))]
impl Span<f32> {
    /// Adds to an item that other threads add to as well.
    pub fn add(self, index: u32, amount: f32) {
        *self.own(index) += amount;
    }

    /// The same for a whole [`GROUP`] of threads, which all name the same item.
    pub fn add_as_group(self, index: u32, amount: f32, _thread: u32) {
        self.add(index, amount);
    }
}

#[cfg(target_arch = "nvptx64")]
impl Span<f32> {
    #[inline(always)]
    pub fn add(self, index: u32, amount: f32) {
        // SAFETY: the item is in the buffer, and the addition is atomic.
        unsafe {
            std::arch::asm!(
                "red.global.add.f32 [{}], {};",
                in(reg64) self.at(index), in(reg32) amount, options(nomem, nostack)
            );
        }
    }

    #[inline(always)]
    pub fn add_as_group(self, index: u32, mut amount: f32, thread: u32) {
        let members = 0xffff_u32 << (thread & GROUP);
        for distance in [8_u32, 4, 2, 1] {
            let other: f32;
            // SAFETY: the members only exchange registers, and all of them come here.
            unsafe {
                std::arch::asm!(
                    "shfl.sync.bfly.b32 {}, {}, {}, 31, {};",
                    out(reg32) other, in(reg32) amount, in(reg32) distance, in(reg32) members
                );
            }
            amount += other;
        }
        if thread.is_multiple_of(GROUP) {
            self.add(index, amount);
        }
    }
}
