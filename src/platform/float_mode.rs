//! The processor's floating-point mode, which engines and audio code often change.

/// While it lives, this thread rounds to nearest, keeps subnormal numbers and traps nothing.
/// Threads started meanwhile inherit that. Dropping it gives the host its own mode back.
pub struct StandardFloats {
    host: Option<register::Bits>,
}

impl StandardFloats {
    #[inline]
    pub fn enter() -> Self {
        let found = register::read();
        if found & register::CONTROLS == register::STANDARD {
            return Self { host: None };
        }
        register::write(register::STANDARD);
        Self { host: Some(found) }
    }
}

impl Drop for StandardFloats {
    #[inline]
    fn drop(&mut self) {
        if let Some(host) = self.host {
            register::write(host);
        }
    }
}

/// MXCSR. Its lowest six bits only record what has happened.
#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Bits = u32;
    pub const CONTROLS: Bits = !0x3f;
    pub const STANDARD: Bits = 0x1f80;

    #[inline]
    pub fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: it stores four bytes in `bits`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: the mode is the one that Rust assumes, or the host's as control returns to it.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

/// FPCR.
#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Bits = u64;
    pub const CONTROLS: Bits = !0;
    pub const STANDARD: Bits = 0;

    #[inline]
    pub fn read() -> Bits {
        let bits;
        // SAFETY: any program may read this register.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nomem, nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: the mode is the one that Rust assumes, or the host's as control returns to it.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

/// Equal results are not promised on other processors, and their mode is left alone.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Bits = u32;
    pub const CONTROLS: Bits = !0;
    pub const STANDARD: Bits = 0;

    pub fn read() -> Bits {
        STANDARD
    }

    pub fn write(_: Bits) {}
}
