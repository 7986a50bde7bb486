//! Bodies in glTF: `KHR_physics_rigid_bodies`, `KHR_implicit_shapes` and our own extensions.
//!
//! A `Plan` stands between the file and the world. A file is read into one, which is then spawned;
//! a world is captured in one, which is then written.

mod capture;
mod plan;
mod read;
mod schema;
mod spawn;
mod write;

pub use capture::{capture_body, capture_world, fields_by_age, preset_name};
pub use plan::{BodyPlan, JointPlan, Plan, hoist_collision, mirrored_isometry};
pub use read::{Purpose, has_physics, model_mesh, read};
pub use schema::compact;
pub use spawn::{joint_spec, spawn};
pub use write::{adopt, body_nodes, node, write, write_onto};
