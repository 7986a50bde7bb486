//! Binds C's maths functions to the `libm` crate.
//!
//! Rapier and others call `sinf` and its kin, whose last bits differ between systems, and no Cargo
//! feature stops that. Defining the names here makes the linker choose these. They are defined in
//! assembly because a `no_mangle` function would be exported to the host. An archive cannot hide a
//! name, so `xtask` renames them in the static library.

use std::arch::global_asm;

#[cfg(target_vendor = "apple")]
macro_rules! entry {
    ($name:expr) => {
        concat!(".globl _", $name, "\n.private_extern _", $name, "\n_", $name, ":")
    };
}

#[cfg(windows)]
macro_rules! entry {
    ($name:expr) => {
        concat!(".globl ", $name, "\n", $name, ":")
    };
}

#[cfg(not(any(target_vendor = "apple", windows)))]
macro_rules! entry {
    ($name:expr) => {
        concat!(
            ".globl ",
            $name,
            "\n.hidden ",
            $name,
            "\n.type ",
            $name,
            ",%function\n",
            $name,
            ":"
        )
    };
}

macro_rules! define {
    ($name:expr, $function:path) => {
        #[cfg(target_arch = "x86_64")]
        global_asm!(entry!($name), "jmp {}", sym $function);
        #[cfg(target_arch = "aarch64")]
        global_asm!(".p2align 2", entry!($name), "b {}", sym $function);
    };
}

macro_rules! bind {
    (@one $name:ident, $float:ty, ($($argument:ident),+ $(; $whole:ident)?)) => {
        extern "C" fn $name($($argument: $float),+ $(, $whole: i32)?) -> $float {
            libm::$name($($argument),+ $(, $whole)?)
        }
        define!(stringify!($name), $name);
    };
    ($arguments:tt: $($double:ident $single:ident),+) => {$(
        bind!(@one $double, f64, $arguments);
        bind!(@one $single, f32, $arguments);
    )+};
}

bind!((x): sin sinf, cos cosf, tan tanf, asin asinf, acos acosf, atan atanf, cbrt cbrtf);
bind!((x): exp expf, exp2 exp2f, log logf, log2 log2f, log10 log10f);
bind!((x): floor floorf, ceil ceilf, trunc truncf, round roundf, rint rintf);
bind!((x, y): atan2 atan2f, pow powf, fmod fmodf);
bind!((x; exponent): ldexp ldexpf);
bind!((x, y, z): fma fmaf);

/// The optimiser joins a sine and a cosine into one call, where the system has one.
macro_rules! bind_pair {
    ($name:ident, $float:ty, $sin:ident, $cos:ident) => {
        #[cfg(not(target_vendor = "apple"))]
        unsafe extern "C" fn $name(x: $float, sine: *mut $float, cosine: *mut $float) {
            // SAFETY: C's contract for this function is that both may be written.
            unsafe { (*sine, *cosine) = ($sin(x), $cos(x)) };
        }
        #[cfg(not(target_vendor = "apple"))]
        define!(stringify!($name), $name);

        #[cfg(target_vendor = "apple")]
        extern "C" fn $name(x: $float) -> Pair<$float> {
            Pair($sin(x), $cos(x))
        }
        #[cfg(target_vendor = "apple")]
        define!(concat!("__", stringify!($name), "_stret"), $name);
    };
}

#[cfg(target_vendor = "apple")]
#[repr(C)]
struct Pair<T>(T, T);

bind_pair!(sincos, f64, sin, cos);
bind_pair!(sincosf, f32, sinf, cosf);

/// Brings this object file into a program that links the crate, before the system's maths is tried.
#[used]
static LINKED: extern "C" fn(f32) -> f32 = sinf;
