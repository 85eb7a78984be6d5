//! Memory for the large tables that a search reads at random: on huge pages where the system has
//! them, and fetched ahead of use.

#![allow(unsafe_code)]

use std::io;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use bytemuck::Zeroable;
use memmap2::MmapMut;

const HUGE_PAGE: usize = 2 << 20;

/// A boxed slice that begins as zeros. Its values are never dropped.
pub struct HugeSlice<T> {
    values: NonNull<[T]>,
    _map: MmapMut,
}

// SAFETY: it owns its values, as a `Box` does.
unsafe impl<T: Send> Send for HugeSlice<T> {}
// SAFETY: likewise.
unsafe impl<T: Sync> Sync for HugeSlice<T> {}

impl<T: Zeroable> HugeSlice<T> {
    pub fn zeroed(count: usize) -> io::Result<Self> {
        const { assert!(align_of::<T>() <= HUGE_PAGE) };
        // Only whole, aligned stretches become huge pages. The slack is never touched.
        let bytes = count.checked_mul(size_of::<T>()).and_then(|it| it.checked_add(2 * HUGE_PAGE));
        let mut map = MmapMut::map_anon(bytes.ok_or(io::ErrorKind::OutOfMemory)?)?;
        // Refused advice costs only speed.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        let slack = map.as_ptr().addr().wrapping_neg() % HUGE_PAGE;
        let first = NonNull::from(&mut map[slack..]).cast();
        Ok(Self { values: NonNull::slice_from_raw_parts(first, count), _map: map })
    }
}

impl<T> Deref for HugeSlice<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the values lie aligned within the map, which lives as long as `self` and is reached
        // in no other way. They began as zeros, which `Zeroable` makes valid.
        unsafe { self.values.as_ref() }
    }
}

impl<T> DerefMut for HugeSlice<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: as in `deref`, and `self` is borrowed exclusively.
        unsafe { self.values.as_mut() }
    }
}

/// One value, held in the same way.
pub struct HugeBox<T>(HugeSlice<T>);

impl<T: Zeroable> HugeBox<T> {
    pub fn zeroed() -> io::Result<Self> {
        HugeSlice::zeroed(1).map(Self)
    }
}

impl<T> Deref for HugeBox<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: the slice has one value.
        unsafe { self.0.get_unchecked(0) }
    }
}

impl<T> DerefMut for HugeBox<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the slice has one value.
        unsafe { self.0.get_unchecked_mut(0) }
    }
}

/// Starts to load the cache line in which a value begins.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    let _address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch changes nothing.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(_address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: every such processor has this instruction, and a prefetch changes nothing.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slice_is_zeroed_aligned_and_whole_and_an_absurd_one_is_refused() {
        let mut slice = HugeSlice::<u64>::zeroed(300_001).unwrap();
        assert!(slice.as_ptr().addr().is_multiple_of(HUGE_PAGE) && slice.iter().all(|&it| it == 0));
        slice.fill(3);
        assert_eq!(slice.iter().sum::<u64>(), 900_003);
        assert!(HugeSlice::<u64>::zeroed(usize::MAX / 4).is_err());
    }
}
