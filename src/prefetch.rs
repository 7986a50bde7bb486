//! A hint that memory will soon be read. Walks over thousands of records otherwise spend most of
//! their time waiting for it.
#![allow(unsafe_code)]

const CACHE_LINE: usize = 64;

#[inline]
pub fn prefetch_all<T>(items: &[T]) {
    prefetch(items.as_ptr().cast(), size_of_val(items).max(1));
}

/// For a list that grows fast. Else the next atomic operation waits for each new item to be written.
#[inline(always)]
pub fn prefetch_past<T>(items: &[T]) {
    prefetch(items.as_ptr().wrapping_add(items.len() + 4).cast(), size_of::<T>().max(1));
}

/// Any address will do, valid or not.
#[inline(always)]
pub fn prefetch(start: *const u8, length: usize) {
    for line in 0..=length.div_ceil(CACHE_LINE) {
        let offset = (line * CACHE_LINE).min(length - 1);
        prefetch_line(start.wrapping_add(offset));
    }
}

#[inline(always)]
pub fn prefetch_line<T>(_address: *const T) {
    // SAFETY: a prefetch reads nothing, and cannot fault.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::x86_64::_mm_prefetch(_address.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _address, options(nostack, readonly));
    }
}
