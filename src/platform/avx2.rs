//! Compiling hot code a second time, for processors with AVX2. Its shorter instructions compute the
//! same bits, since nothing is fused or reordered.

/// Only what is inlined into `work` gains, so mark that and its closure `#[inline(always)]`.
#[inline(always)]
pub fn prefer_avx2<R>(work: impl FnOnce() -> R) -> R {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has it.
        return unsafe { with_avx2(work) };
    }
    work()
}

/// For work that has no other form.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
pub fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}
