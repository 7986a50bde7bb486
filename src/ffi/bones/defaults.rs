//! The defaults of the structs of bone chains.

use crate::error::Status;
use crate::ffi::args::init;
use crate::ffi::guard::call;
use crate::types::bones::*;

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_def_init(def: *mut RigDef, size: u32) -> Status {
    call(|| init(def, "def", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_bone_init(bone: *mut RigBone, size: u32) -> Status {
    call(|| init(bone, "bone", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_chain_init(chain: *mut RigChain, size: u32) -> Status {
    call(|| init(chain, "chain", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_link_init(link: *mut RigLink, size: u32) -> Status {
    call(|| init(link, "link", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_collider_init(collider: *mut RigCollider, size: u32) -> Status {
    call(|| init(collider, "collider", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_frame_init(frame: *mut RigFrame, size: u32) -> Status {
    call(|| init(frame, "frame", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_gather_def_init(def: *mut GatherDef, size: u32) -> Status {
    call(|| init(def, "def", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_gather_stats_init(stats: *mut GatherStats, size: u32) -> Status {
    call(|| init(stats, "stats", size))
}

/// Fills in the size and the defaults.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_ground_report_init(report: *mut GroundReport, size: u32) -> Status {
    call(|| init(report, "report", size))
}
