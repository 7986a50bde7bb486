//! What tells this library's messages from those of other versions.

use xxhash_rust::xxh3::xxh3_64;

use super::ABI_VERSION;

pub fn version_id() -> u64 {
    xxh3_64(format!("{} {ABI_VERSION}", env!("CARGO_PKG_VERSION")).as_bytes())
}
