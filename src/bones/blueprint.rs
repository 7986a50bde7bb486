//! A rig's parts as its author gave them.

use crate::error::{Error, Result};
use crate::math::{Rotation, Vector};
use crate::types::bones::*;
use crate::types::{NO_INDEX, Quat, Vec3};

#[derive(Clone, Default)]
pub struct Blueprint {
    pub bones: Vec<RigBone>,
    pub links: Vec<RigLink>,
    pub colliders: Vec<RigCollider>,
}

fn check_each<T>(name: &str, items: &[T], check: impl Fn(usize, &T) -> Result) -> Result {
    items.iter().enumerate().try_for_each(|(index, item)| {
        check(index, item).map_err(|error| error.at(format_args!("{name}[{index}]")))
    })
}

impl Blueprint {
    pub fn check_counts(bones: usize, links: usize, colliders: usize) -> Result {
        for (name, count, most) in [
            ("bones", bones, MAX_RIG_BONES),
            ("links", links, MAX_RIG_BONES),
            ("colliders", colliders, MAX_RIG_SHAPES),
        ] {
            if count > most as usize {
                return Err(Error::limit(format!("{count} {name} are over the limit of {most}")));
            }
        }
        if bones == 0 { Err(Error::invalid("a rig needs at least one bone")) } else { Ok(()) }
    }

    pub fn validate(&self) -> Result {
        let bones = self.bones.len();
        Self::check_counts(bones, self.links.len(), self.colliders.len())?;
        check_each("bones", &self.bones, |index, bone| bone.validate(index))?;
        check_each("links", &self.links, |_, link| link.validate(bones))?;
        check_each("colliders", &self.colliders, |_, collider| collider.validate(bones))
    }

    /// Changes hands, by turning X round.
    pub fn mirror(&mut self) {
        let turn = |rotation: &mut Quat| (rotation.y, rotation.z) = (-rotation.y, -rotation.z);
        for bone in &mut self.bones {
            for vector in [&mut bone.rest.position, &mut bone.tip, &mut bone.acceleration] {
                vector.x = -vector.x;
            }
            turn(&mut bone.rest.rotation);
        }
        for collider in &mut self.colliders {
            collider.offset.x = -collider.offset.x;
            turn(&mut collider.rotation);
        }
    }
}

/// Makes every bone below the chain's root simulated, with the curves' values at its place.
pub fn apply_chain(bones: &mut [RigBone], chain: &RigChain) -> Result {
    check_each("bones", bones, |index, bone| bone.validate(index))?;
    chain.validate(bones.len())?;
    let root = chain.root as usize;
    let offset = |bones: &[RigBone], at: usize| match bones[at].parent {
        NO_INDEX => Vector::ZERO,
        parent => {
            Vector::from(bones[at].rest.position)
                - Vector::from(bones[parent as usize].rest.position)
        }
    };
    // The length of chain above each member, and the longest below it.
    let (mut above, mut below) = (vec![None; bones.len()], vec![None::<f32>; bones.len()]);
    above[root] = Some(0.0);
    for at in root + 1..bones.len() {
        let parent = above.get(bones[at].parent as usize).copied().flatten();
        above[at] = parent.map(|length| length + offset(bones, at).length());
    }
    for at in (root + 1..bones.len()).rev() {
        let Some(above) = above[at] else { continue };
        let (offset, rest) = (offset(bones, at), below[at].unwrap_or(0.0));
        let bone = &mut bones[at];
        let longest = below[bone.parent as usize].get_or_insert(0.0);
        *longest = longest.max(rest + offset.length());
        let along = if above + rest > 0.0 { above / (above + rest) } else { 1.0 };
        bone.simulated = 1;
        bone.damping = chain.damping.at(along);
        bone.stiffness = chain.stiffness.at(along);
        bone.ignored_motion = chain.ignored_motion.at(along);
        bone.radius = chain.radius.at(along);
        bone.cone_limit = chain.cone_limit.at(along);
        if below[at].is_none() {
            let onward = Rotation::from(bone.rest.rotation).normalize().inverse() * offset;
            bone.tip = Vec3::from(onward.normalize_or_zero() * chain.tip_length);
        }
    }
    Ok(())
}
