//! Most Linux systems give huge pages only on request. Without them, loading a level is mostly
//! page faults.

/// Room for `more` items, all of which are about to be added.
pub fn reserve_to_fill<T>(list: &mut Vec<T>, more: usize) {
    list.reserve(more);
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let room = list.spare_capacity_mut()[..more].as_mut_ptr_range();
        let (start, end) = (
            room.start.addr().next_multiple_of(HUGE_PAGE),
            room.end.addr() / HUGE_PAGE * HUGE_PAGE,
        );
        if start < end {
            // SAFETY: this advice changes no contents, and a refusal leaves the small pages.
            unsafe {
                libc::madvise(room.start.with_addr(start).cast(), end - start, libc::MADV_HUGEPAGE)
            };
        }
    }
}
