//! What a file says beyond its bodies: collision settings, gravity, and the ties between bodies.

use super::super::plan::{FieldPlan, Plan};
use super::super::schema::{BODY, WorldRecord};
use super::Purpose;
use crate::error::{Error, Result};
use crate::files::fields;
use crate::files::gltf::item;
use crate::files::settings::Draft;
use crate::files::settings::record::SettingsRecord;
use crate::math::Vector;
use crate::types::{CHANNEL_TRIGGER, GravityDef, MAX_BODY_DEPTH, check_gravity};

pub fn apply_collision(mut record: SettingsRecord, purpose: Purpose, draft: &mut Draft) -> Result {
    let settings = &draft.settings;
    if purpose != Purpose::WholeWorld {
        record.remove_presets.clear();
        record.channels.retain(|channel| settings.find_channel(&channel.name).is_err());
        let is_new =
            |name: &String| purpose != Purpose::Rigid && settings.find_preset(name).is_err();
        record.presets.retain(|preset| preset.name.as_ref().is_some_and(is_new));
    }
    // The world's own channels stay where they are, since its bodies use them.
    for channel in &mut record.channels {
        let is_fixed = |slot| slot > CHANNEL_TRIGGER || purpose != Purpose::WholeWorld;
        let named = settings.find_channel(&channel.name).ok().filter(|&slot| is_fixed(slot));
        let is_open = |&slot: &u32| !is_fixed(slot) || settings.channel(slot).is_err();
        channel.index = named.or(channel.index.filter(is_open));
    }
    Ok(record.apply(draft)?)
}

pub fn add_gravity(record: &WorldRecord, purpose: Purpose, plan: &mut Plan) -> Result {
    plan.gravity = record.gravity.map(Vector::from).filter(|_| purpose == Purpose::WholeWorld);
    plan.gravity.map_or(Ok(()), |gravity| check_gravity("gravity", gravity.into()))?;
    for (index, field) in record.gravity_fields.iter().enumerate() {
        let read = || {
            let def = fields::overlay(GravityDef::default(), &field.settings)?;
            def.validate()?;
            field.source.map(|node| body_at(plan, node, "source")).transpose()?;
            Ok(FieldPlan { def, source: field.source })
        };
        let field =
            read().map_err(|error: Error| error.at(format_args!("gravity field {index}")))?;
        plan.fields.push(field);
    }
    Ok(())
}

fn body_at(plan: &Plan, node: usize, role: &str) -> Result<usize> {
    plan.find(node)
        .ok_or_else(|| Error::bad_data(format!("its {role}, node {node}, is not a body")))
}

pub fn check_ties(plan: &Plan) -> Result {
    for body in &plan.bodies {
        let check = || {
            body.field.map(|field| item(&plan.fields, field, "gravity field")).transpose()?;
            for &other in &body.ignores {
                body_at(plan, other, "ignored body")?;
            }
            if body.ignores.contains(&body.node) {
                return Err(Error::bad_data("it ignores itself"));
            }
            let mut above = body.parent;
            for _ in 0..=MAX_BODY_DEPTH {
                let Some(node) = above else { return Ok(()) };
                above = plan.bodies[body_at(plan, node, "parent")?].parent;
            }
            Err(Error::bad_data(format!(
                "its parents form a cycle, or a chain of over {MAX_BODY_DEPTH}"
            )))
        };
        check().map_err(|error| error.at(BODY).at(body.describe()))?;
    }
    Ok(())
}
