//! Blast's impact damage and strain limits, and the cap on what an anchored piece gives back.

use super::{RESTING_SPEED, closing_speed, reduced_mass, struck_chunk};
use crate::destruction::splitting::Kick;
use crate::destruction::{Breaker, Instances, PieceKey};
use crate::fracture::{Blow, Command};
use crate::math::Vector;
use crate::scene::{Contact, Scene};
use crate::types::destruction::*;

/// A hit on a chunk, in the scene's frame.
pub(super) struct Knock {
    pub chunk: u32,
    pub point: Vector,
    pub push: Vector,
    pub speed: f32,
    /// Infinite if neither side can be moved.
    pub mass: f32,
}

impl Knock {
    fn of(scene: &Scene, contact: &Contact) -> Self {
        let (chunk, mass) = (struck_chunk(scene, contact), reduced_mass(scene, contact));
        Self {
            chunk,
            point: contact.point,
            push: -contact.normal,
            speed: closing_speed(contact),
            mass,
        }
    }
}

pub(in crate::destruction) fn take_severe_impacts(breaker: &mut Breaker, scene: &Scene) {
    let (Breaker { instances, stress, backlog }, mut commands) = (breaker, Vec::new());
    instances.each_touch(&scene.contacts, |instances, key, contacts| {
        let (mut breaker, mut blows) = (Breaker { instances, stress, backlog }, Vec::new());
        for contact in hits(breaker.instances, scene, key, contacts) {
            commands.clear();
            let knock = Knock::of(scene, contact);
            let blow = blow_of(breaker.instances, scene, key, knock, &mut blows, &mut commands);
            if let Some((blow, kick)) = blow
                && !breaker.divert(key, &blow, Some(kick))
            {
                breaker.instances[key.instance].target(key.number).damage(&blow, &mut commands);
            }
            breaker.apply(key.instance, &commands, blow.map(|(_, kick)| kick));
        }
    });
}

/// The most impulse that an anchored piece gives back, for contacts that are about to be solved.
pub fn contact_cap(instances: &Instances, scene: &Scene, contacts: &mut [Contact]) -> Option<f32> {
    let key = instances
        .piece_of(contacts[0].bodies[0])
        .filter(|_| !instances.is_on_client(contacts[0].bodies[1]))?;
    let instance = &instances[key.instance];
    let (mut blows, mut commands) = (Vec::new(), Vec::new());
    let breaks = |contact: &Contact| {
        commands.clear();
        if let Some((blow, _)) =
            blow_of(instances, scene, key, Knock::of(scene, contact), &mut blows, &mut commands)
        {
            if instance.shattered_by(key.number, &blow).is_some() {
                return true;
            }
            instance.target(key.number).damage(&blow, &mut commands);
        }
        commands.iter().any(|&command| instance.structure.would_break(&instance.asset, command))
    };
    let impact = &instance.settings.impact;
    let applies = impact.contact_cap == CONTACT_CAP_ALWAYS
        || hits(instances, scene, key, contacts).iter().any(breaks);
    applies.then_some(impact.max_contact_impulse)
}

/// Those of a piece's contacts with one body that can do damage, the fastest first.
fn hits<'a>(
    instances: &Instances,
    scene: &Scene,
    key: PieceKey,
    contacts: &'a mut [Contact],
) -> &'a [Contact] {
    let instance = &instances[key.instance];
    let is_own = instances
        .piece_of(contacts[0].bodies[1])
        .is_some_and(|other| other.instance == key.instance);
    let settings = &instance.settings;
    if (settings.impact.hardness == 0.0 && settings.strain_limits.is_empty())
        || !instance.needs_contacts(key.number)
        || instance.is_client()
        || scene.bodies[contacts[0].bodies[1]].is_harmless()
        || (is_own && instance.settings.impact.self_collision == 0)
    {
        return &[];
    }
    contacts.sort_by(|a, b| closing_speed(b).total_cmp(&closing_speed(a)));
    let total: f32 = contacts.iter().map(|contact| contact.impulse).sum();
    // A kinematic body cannot rest its weight, so it does damage however slowly it pushes.
    let least_speed = if total > 0.0 { RESTING_SPEED } else { 1e-3 };
    &contacts[..contacts.partition_point(|contact| closing_speed(contact) > least_speed)]
}

/// Adds what a hit does by its strain to `commands`, and any blow that it deals to `earlier`.
pub(super) fn blow_of(
    instances: &Instances,
    scene: &Scene,
    key: PieceKey,
    Knock { chunk, point, push, speed, mass }: Knock,
    earlier: &mut Vec<Blow>,
    commands: &mut Vec<Command>,
) -> Option<(Blow, Kick)> {
    let instance = &instances[key.instance];
    let (target, impact) = (instance.target(key.number), &instance.settings.impact);
    let mass = Some(mass).filter(|mass| mass.is_finite());
    let mass = mass.unwrap_or_else(|| target.asset.moments(chunk, target.settings).mass as f32);
    if !instance.settings.strain_limits.is_empty() {
        target.strike(chunk, mass * speed, commands);
    }
    let frame = instance.piece(key.number).frame(scene);
    let centre = frame.inverse_transform_point(point);
    let health = instance.settings.substance(target.asset.chunk(chunk).substance).health;
    let strength = if impact.velocity_based != 0 { speed } else { mass * speed };
    let severity = (strength / (impact.hardness * health)).min(impact.max_damage_threshold);
    // A body that lands on several colliders at once still hits only once in each place.
    let is_repeat = earlier.iter().any(|blow| blow.centre.distance(centre) < blow.radii[1]);
    (impact.enabled != 0
        && impact.hardness > 0.0
        && severity >= impact.min_damage_threshold
        && !is_repeat)
        .then(|| {
            let inner = severity * impact.max_damage_radius;
            let blow = Blow {
                shape: if impact.shear != 0 { DAMAGE_SHEAR } else { DAMAGE_RADIAL },
                centre,
                end: centre,
                direction: frame.rotation.inverse() * push,
                amount: severity * health,
                radii: [inner, inner * impact.falloff_radius_factor],
            };
            earlier.push(blow);
            (blow, kick_of(impact, &blow, speed, mass))
        })
}

fn kick_of(impact: &ImpactSettings, blow: &Blow, speed: f32, mass: f32) -> Kick {
    let kick = Kick::of_speed(blow.centre, blow.radii[1], impact.impulse_factor * speed);
    if impact.velocity_based != 0 {
        return kick;
    }
    // A chip given all of a heavy body's impulse would leave faster than any bullet.
    Kick { speed: kick.speed.max(speed), impulse: kick.speed * mass, ..kick }
}
