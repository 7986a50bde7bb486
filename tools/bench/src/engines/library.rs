//! The functions that build and step a scene, from the linked library or from the fast one.

use std::ffi::{CString, c_void};
use std::sync::LazyLock;

use talus::error::Status;
use talus::ffi::{body::*, material::*, shape::*, world::*};
use talus::id::{BodyId, MaterialId, ShapeId, WorldId};
use talus::types::*;

macro_rules! library {
    ($($name:ident: $kind:ty,)*) => {
        pub struct Library {
            $(pub $name: $kind,)*
        }

        pub fn linked() -> &'static Library {
            &Library { $($name,)* }
        }

        fn load(file: *mut c_void) -> Library {
            // SAFETY: `linked` proves each type, and both builds have the same ABI.
            unsafe {
                Library { $($name: std::mem::transmute::<*mut c_void, $kind>(find(file, stringify!($name))),)* }
            }
        }
    };
}

library! {
    talus_world_create: unsafe extern "C" fn(*const WorldDef, *mut WorldId) -> Status,
    talus_world_destroy: extern "C" fn(WorldId) -> Status,
    talus_world_step: extern "C" fn(WorldId, f32) -> Status,
    talus_shape_create_box: unsafe extern "C" fn(Vec3, *mut ShapeId) -> Status,
    talus_shape_create_sphere: unsafe extern "C" fn(f32, *mut ShapeId) -> Status,
    talus_shape_release: extern "C" fn(ShapeId) -> Status,
    talus_material_create: unsafe extern "C" fn(*const MaterialDef, *mut MaterialId) -> Status,
    talus_material_release: extern "C" fn(MaterialId) -> Status,
    talus_body_get_state: unsafe extern "C" fn(WorldId, BodyId, *mut BodyState) -> Status,
    talus_body_create_batch: unsafe extern "C" fn(
        WorldId, *const BodyDef, u32, u32, *const Pose, u32, u32, *mut BodyId, u32
    ) -> Status,
}

pub fn fast() -> &'static Library {
    static FAST: LazyLock<Library> = LazyLock::new(|| {
        let path = std::env::var("TALUS_FAST_LIBRARY").expect("run it by `cargo xtask bench`");
        let text = CString::new(path.as_str()).expect("a path has no zero byte");
        // SAFETY: `text` outlives the call.
        let file = unsafe { libc::dlopen(text.as_ptr(), libc::RTLD_NOW) };
        assert!(!file.is_null(), "cannot load {path}");
        load(file)
    });
    &FAST
}

fn find(file: *mut c_void, name: &str) -> *mut c_void {
    let text = CString::new(name).expect("a name has no zero byte");
    // SAFETY: `file` stays loaded, and `text` outlives the call.
    let function = unsafe { libc::dlsym(file, text.as_ptr()) };
    assert!(!function.is_null(), "the fast library lacks {name}");
    function
}
