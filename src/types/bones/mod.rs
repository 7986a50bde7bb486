//! Bone chains for hair and cloth, and the gathering of the shapes around them.

mod gather;
mod parts;
mod rig;

pub use gather::*;
pub use parts::*;
pub use rig::*;
