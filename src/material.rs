//! The materials that hosts hold.

use crate::id::{MaterialId, Registry, Shared};
use crate::types::{COMBINE_MAX, COMBINE_MIN, COMBINE_MULTIPLY, Combine, MaterialDef};

pub type Material = Shared<MaterialDef>;

pub static MATERIALS: Registry<MaterialId, MaterialDef> = Registry::new();

/// The properties of a material, or the default ones.
pub fn properties(material: Option<&Material>) -> MaterialDef {
    material.map_or_else(MaterialDef::default, |material| **material)
}

/// How two materials act on each other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Surface {
    pub friction: f32,
    /// No less than `friction`.
    pub static_friction: f32,
    pub restitution: f32,
    pub rolling_resistance: f32,
}

impl Surface {
    pub fn between([a, b]: &[MaterialDef; 2]) -> Self {
        let grip = |of: fn(&MaterialDef) -> f32| {
            combine([a, b].map(|m| (m.friction_priority, m.friction_combine, of(m))))
        };
        let bounce = [a, b].map(|m| (m.restitution_priority, m.restitution_combine, m.restitution));
        Self {
            friction: grip(|m| m.friction),
            static_friction: grip(|m| m.friction.max(m.static_friction)),
            restitution: combine(bounce),
            rolling_resistance: a.rolling_resistance.max(b.rolling_resistance),
        }
    }
}

fn combine([(rank_a, mode_a, a), (rank_b, mode_b, b)]: [(u32, Combine, f32); 2]) -> f32 {
    match (rank_a, mode_a).max((rank_b, mode_b)).1 {
        COMBINE_MIN => a.min(b),
        COMBINE_MULTIPLY => a * b,
        COMBINE_MAX => a.max(b),
        _ => (a + b) / 2.0,
    }
}
