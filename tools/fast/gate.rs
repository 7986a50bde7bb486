//! The exported functions of the fast build on x86-64. Each jumps to the real one, or refuses if
//! the processor could not run it. `cargo xtask fast` compiles this without AVX2.

use std::arch::{is_x86_feature_detected, naked_asm};
use std::ffi::{CStr, c_char};
use std::sync::atomic::{AtomicBool, Ordering};

const STATUS_SYSTEM: u32 = 9;
const REFUSAL: &CStr = c"this is the fast build of Talus, which needs a processor with AVX2 and \
                         FMA: load the deterministic build";

static IS_SUPPORTED: AtomicBool = AtomicBool::new(false);

#[used]
#[cfg_attr(windows, unsafe(link_section = ".CRT$XCU"))]
#[cfg_attr(target_vendor = "apple", unsafe(link_section = "__DATA,__mod_init_func"))]
#[cfg_attr(not(any(windows, target_vendor = "apple")), unsafe(link_section = ".init_array"))]
static ON_LOAD: extern "C" fn() = examine_processor;

extern "C" fn examine_processor() {
    let has_both = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma");
    IS_SUPPORTED.store(has_both, Ordering::Relaxed);
}

/// A gate touches no argument, so one form serves every signature.
macro_rules! gates {
    ($($name:ident)+) => {$(
        const _: () = {
            unsafe extern "C" {
                #[link_name = concat!("talus_private_", stringify!($name))]
                fn real();
            }

            #[unsafe(naked)]
            #[unsafe(no_mangle)]
            extern "C" fn $name() {
                naked_asm!(
                    "cmp byte ptr [rip + {is_supported}], 0",
                    "je 2f",
                    "jmp {real}",
                    "2: mov eax, {refused}",
                    "ret",
                    is_supported = sym IS_SUPPORTED,
                    real = sym real,
                    refused = const STATUS_SYSTEM,
                );
            }
        };
    )+};
}

include!(env!("TALUS_FUNCTIONS"));

unsafe extern "C" {
    safe fn talus_private_talus_abi_version() -> u32;
    safe fn talus_private_talus_last_error() -> *const c_char;
}

/// The real one only returns a constant, which any processor can do.
#[unsafe(no_mangle)]
extern "C" fn talus_abi_version() -> u32 {
    talus_private_talus_abi_version()
}

#[unsafe(no_mangle)]
extern "C" fn talus_last_error() -> *const c_char {
    match IS_SUPPORTED.load(Ordering::Relaxed) {
        true => talus_private_talus_last_error(),
        false => REFUSAL.as_ptr(),
    }
}
