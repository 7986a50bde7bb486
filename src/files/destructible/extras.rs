//! What a level's node says of its destructible besides the asset: its def, and its pieces' bodies.

use serde::{Deserialize, Serialize};

use super::MIRROR;
use crate::destruction::Destruction;
use crate::error::{Error, Result};
use crate::files::fields::{self, Fields};
use crate::files::physics::preset_name;
use crate::id::{DestructibleKey, GravityKey, Shared};
use crate::log;
use crate::material::Material;
use crate::math::Vector;
use crate::scene::{BodySpec, Scene};
use crate::types::destruction::DestructibleDef;
use crate::types::{BodyDef, HANDEDNESS_LEFT, Handedness, MaterialDef};

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Extras {
    /// Of `DestructibleDef`.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    instance: Fields,
    /// Of `BodyDef`.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    body: Fields,
    /// Of `MaterialDef`.
    #[serde(skip_serializing_if = "Fields::is_empty")]
    material: Fields,
    preset: Option<String>,
    loose_preset: Option<String>,
    gravity_field: Option<usize>,
}

/// The extras as read, for a world of one hand.
pub struct Outfit {
    pub def: DestructibleDef,
    pub body: BodyDef,
    material: Option<Material>,
    presets: [Option<String>; 2],
    gravity_field: Option<usize>,
}

fn for_hand(mut def: DestructibleDef, handedness: Handedness) -> DestructibleDef {
    if handedness == HANDEDNESS_LEFT {
        def.linear_velocity = (Vector::from(def.linear_velocity) * MIRROR).into();
        def.angular_velocity = (Vector::from(def.angular_velocity) * -MIRROR).into();
    }
    def
}

impl Extras {
    /// For the destructible that will be `node`. `gravity_fields` are in the file's order.
    pub fn capture(
        scene: &Scene,
        destruction: &Destruction,
        key: DestructibleKey,
        node: usize,
        gravity_fields: &[GravityKey],
        handedness: Handedness,
    ) -> Self {
        let (template, plain) = (destruction.template(key), Outfit::plain(node));
        let def = for_hand(destruction.instances[key].host_def(scene), handedness);
        let loose = scene.collision.presets.key(def.loose_preset).ok();
        let name =
            |preset| scene.collision.presets.contains(preset).then(|| preset_name(scene, preset));
        let DestructibleDef { asset, pose, loose_preset, scale, .. } = plain.def;
        let def = DestructibleDef { asset, pose, loose_preset, scale, ..def };
        let material = crate::material::properties(template.material.as_ref());
        Self {
            instance: fields::changes(&def, &plain.def),
            body: fields::changes(&BodyDef { user_data: 0, ..template.plain_def() }, &plain.body),
            material: fields::changes(&material, &MaterialDef::default()),
            preset: template.preset.and_then(name).flatten(),
            loose_preset: loose.and_then(name).flatten(),
            gravity_field: gravity_fields.iter().position(|&field| Some(field) == template.gravity),
        }
    }

    pub fn read(&self, node: usize, handedness: Handedness) -> Result<Outfit> {
        let plain = Outfit::plain(node);
        let placing = ["asset", "pose", "loose_preset", "scale"];
        if let Some(name) = placing.iter().find(|&&name| self.instance.contains_key(name)) {
            return Err(Error::bad_data(format!("instance: \"{name}\" comes from the node")));
        }
        let def = fields::overlay(plain.def, &self.instance).map_err(|e| e.at("instance"))?;
        let material = fields::overlay(MaterialDef::default(), &self.material)
            .and_then(|material| material.validate().map(|()| material))
            .map_err(|error| error.at("material"))?;
        Ok(Outfit {
            def: for_hand(def, handedness),
            body: fields::overlay(plain.body, &self.body).map_err(|error| error.at("body"))?,
            material: (!self.material.is_empty()).then(|| Shared::new(material)),
            presets: [self.preset.clone(), self.loose_preset.clone()],
            gravity_field: self.gravity_field,
        })
    }
}

impl Outfit {
    /// Of a node that says nothing. It asks for its own events.
    pub fn plain(node: usize) -> Self {
        let def = DestructibleDef {
            seed: node as u64,
            notify_break: 1,
            notify_crumble: 1,
            notify_removal: 1,
            ..DestructibleDef::default()
        };
        let (body, material, presets, gravity_field) = Default::default();
        Self { def, body, material, presets, gravity_field }
    }

    /// A name that the level lacks is a warning, since its settings are in the world by now.
    pub fn apply(
        &self,
        scene: &mut Scene,
        destruction: &mut Destruction,
        key: DestructibleKey,
        gravity_fields: &[GravityKey],
    ) -> Result {
        let warn = |error: &Error| log::warn(format!("a level's destructible: {}", error.message));
        let [preset, loose] = (self.presets.each_ref())
            .map(|name| scene.collision.find_preset(name.as_ref()?).inspect_err(warn).ok());
        let gravity = self.gravity_field.and_then(|at| {
            let missing = || Error::not_found(format!("there is no gravity field {at}"));
            gravity_fields.get(at).copied().ok_or_else(missing).inspect_err(warn).ok()
        });
        let old = destruction.template(key);
        let (preset, material) = (preset.or(old.preset), self.material.clone());
        if preset == old.preset && loose.is_none() && gravity.is_none() && material.is_none() {
            return Ok(());
        }
        destruction.outfit(scene, key, BodySpec { preset, gravity, material, ..old.clone() }, loose)
    }
}
