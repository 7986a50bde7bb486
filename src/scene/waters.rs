//! Making and changing a scene's water, and waking what that moves.

use std::sync::Arc;

use super::{Scene, flags};
use crate::error::Result;
use crate::math::WorldVector;
use crate::spatial::Select;
use crate::types::water::WaterDef;
use crate::water::{View, Water, WaterKey, Waves};

fn water_from(scene: &Scene, def: WaterDef, waves: Option<Arc<Waves>>) -> Result<Water> {
    def.validate()?;
    let rotation = scene.place(def.pose, "pose")?.pose.rotation;
    let centre = WorldVector::from(def.pose.position) - scene.origin;
    Ok(Water { def, centre, rotation, waves })
}

pub fn create(scene: &mut Scene, def: WaterDef) -> Result<WaterKey> {
    scene.waters.all.check_room(1)?;
    let key = scene.waters.all.insert(water_from(scene, def, None)?);
    scene.waters.list(key);
    wake_in_water(scene, key, None);
    Ok(key)
}

pub fn set(scene: &mut Scene, key: WaterKey, def: WaterDef) -> Result {
    let old = &scene.waters.all[key];
    let is_same = WaterDef { user_data: def.user_data, ..old.def } == def;
    let water = water_from(scene, def, old.waves.clone())?;
    if is_same {
        scene.waters.all[key].def = def;
    } else {
        replace(scene, key, water, None);
    }
    Ok(())
}

pub fn set_waves(scene: &mut Scene, key: WaterKey, waves: Option<Waves>) {
    let old = &scene.waters.all[key];
    let water = Water { waves: waves.map(Arc::new), ..old.clone() };
    if water.waves != old.waves {
        let trough = water.swell()[0].min(old.swell()[0]);
        replace(scene, key, water, Some(trough));
    }
}

pub fn destroy(scene: &mut Scene, key: WaterKey) {
    wake_in_water(scene, key, None);
    scene.waters.all.remove(key);
    scene.waters.list(key);
}

fn replace(scene: &mut Scene, key: WaterKey, water: Water, trough: Option<f32>) {
    wake_in_water(scene, key, trough);
    scene.waters.all[key] = water;
    scene.waters.list(key);
    wake_in_water(scene, key, trough);
}

/// If only the waves have changed, what lies under their trough sleeps on.
fn wake_in_water(scene: &mut Scene, key: WaterKey, trough: Option<f32>) {
    let (mut found, still) = (Vec::new(), Select::Flags(flags::RESTING | flags::PARKED));
    scene.index.maintain();
    scene.index.visit_box(&scene.waters.bounds(key), still, |slot| {
        let Some((_, collider)) = scene.colliders.at(slot) else { return };
        let centre = (collider.pose * collider.shape.bounds().center()).as_dvec3();
        let (view, radius) = (View::new(&scene.waters.all[key], centre), collider.shape.radius());
        let is_deep = trough.is_some_and(|trough| view.is_deeper_than(radius, trough));
        let is_dry = view.is_higher_than(radius);
        let root = &scene.bodies[scene.root(collider.body)];
        if (root.is_dynamic() || root.is_frozen) && !is_deep && !is_dry {
            found.push(collider.body);
        }
    });
    found.sort_unstable();
    found.into_iter().for_each(|body| scene.disturb(body));
}
