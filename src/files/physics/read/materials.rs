//! The file's physics materials.

use super::super::schema::{MATERIAL, MaterialRecord, PhysicsMaterial, VERSION};
use crate::error::Result;
use crate::files::fields;
use crate::files::words::COMBINES;
use crate::material::Material;
use crate::types::{COMBINE_AVERAGE, Combine, MaterialDef};

const DEFAULT_FRICTION: f32 = 0.6;

pub fn read(materials: &[PhysicsMaterial], warnings: &mut Vec<String>) -> Result<Vec<Material>> {
    let read = |(index, json): (usize, &PhysicsMaterial)| {
        if json.restitution > 1.0 {
            warnings.push(format!("physics material {index}: its restitution is lowered to 1"));
        }
        def(json)
            .map(Material::new)
            .map_err(|error| error.at(format_args!("physics material {index}")))
    };
    materials.iter().enumerate().map(read).collect()
}

pub fn def(json: &PhysicsMaterial) -> Result<MaterialDef> {
    let (friction_combine, friction_priority) = combine("frictionCombine", &json.friction_combine)?;
    let (restitution_combine, restitution_priority) =
        combine("restitutionCombine", &json.restitution_combine)?;
    let def = MaterialDef {
        friction: json.dynamic_friction.unwrap_or(DEFAULT_FRICTION),
        static_friction: json.static_friction.unwrap_or(DEFAULT_FRICTION),
        restitution: json.restitution.min(1.0),
        friction_combine,
        friction_priority,
        restitution_combine,
        restitution_priority,
        ..MaterialDef::default()
    };
    let ours: MaterialRecord = json.extensions.versioned(MATERIAL, VERSION)?.unwrap_or_default();
    let def = fields::overlay(def, &ours.settings)?;
    def.validate().map(|()| def)
}

/// The priority gives glTF's precedence. A mode left unstated yields to any that is stated.
fn combine(field: &str, word: &Option<String>) -> Result<(Combine, u32)> {
    let Some(word) = word else { return Ok((COMBINE_AVERAGE, 0)) };
    let mode = COMBINES.value(field, word)?;
    Ok((mode, COMBINES.0.iter().take_while(|(_, known)| *known != mode).count() as u32 + 1))
}
