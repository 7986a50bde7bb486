//! What tells this library's messages from those of other versions and builds.

use xxhash_rust::xxh3::xxh3_64;

use super::ABI_VERSION;

pub fn build_id() -> u64 {
    let (version, is_fast) = (env!("CARGO_PKG_VERSION"), cfg!(feature = "fast"));
    xxh3_64(format!("{version} {ABI_VERSION} {is_fast}").as_bytes())
}
