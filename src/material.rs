//! The materials that hosts hold.

use crate::id::{MaterialId, Registry, Shared};
use crate::types::{COMBINE_MAX, COMBINE_MIN, COMBINE_MULTIPLY, Combine, MaterialDef};

pub type Material = Shared<MaterialDef>;

pub static MATERIALS: Registry<MaterialId, MaterialDef> = Registry::new();

/// The properties of a material, or the default ones.
pub fn properties(material: Option<&Material>) -> MaterialDef {
    material.map_or_else(MaterialDef::default, |material| **material)
}

/// Whether the solver's own way of combining materials falls short for this one.
pub fn needs_own_combining(material: &MaterialDef) -> bool {
    material.static_friction > material.friction
        || material.friction_priority > 0
        || material.restitution_priority > 0
}

/// The friction and restitution between two materials.
pub fn combined(pair: &[MaterialDef; 2], sliding: bool) -> (f32, f32) {
    let grip =
        |m: &MaterialDef| if sliding { m.friction } else { m.friction.max(m.static_friction) };
    (
        combine(pair.map(|m| (m.friction_priority, m.friction_combine, grip(&m)))),
        combine(pair.map(|m| (m.restitution_priority, m.restitution_combine, m.restitution))),
    )
}

fn combine([(rank_a, mode_a, a), (rank_b, mode_b, b)]: [(u32, Combine, f32); 2]) -> f32 {
    match (rank_a, mode_a).max((rank_b, mode_b)).1 {
        COMBINE_MIN => a.min(b),
        COMBINE_MULTIPLY => a * b,
        COMBINE_MAX => a.max(b),
        _ => (a + b) / 2.0,
    }
}
