//! The wheels under bodies, and what they stand on. `vehicle` fills them in, and the step solves them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Bodies, Colliders, Contact};
use crate::dynamics::Chassis;
use crate::id::{BodyKey, ColliderKey};
use crate::math::Vector;

/// The ground under one wheel. Its points are in the frame of the ground's root.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Footprint {
    pub root: BodyKey,
    pub collider: ColliderKey,
    /// Of the collider's shape: a hull of a compound, and the number that has its material.
    pub part: u32,
    pub material_part: u32,
    pub point: Vector,
    /// Where the wheel's centre is when it touches there.
    pub centre: Vector,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct RunningGear {
    pub rows: Chassis,
    /// For each wheel.
    pub footprints: Vec<Option<Footprint>>,
    /// The roots that `standing` has for it.
    grounds: SmallVec<[BodyKey; 4]>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Wheels {
    gear: BTreeMap<BodyKey, RunningGear>,
    /// Each ground with the chassis that stand on it.
    standing: BTreeSet<(BodyKey, BodyKey)>,
    /// The chassis that the last step solved.
    #[serde(skip)]
    pub(super) solved: Vec<BodyKey>,
}

impl Footprint {
    /// Whether its ground is still what it was.
    pub(super) fn is_borne(&self, bodies: &Bodies, colliders: &Colliders) -> bool {
        let collider = colliders.get(self.collider);
        collider.is_some_and(|it| it.is_solid() && bodies.root(it.body) == self.root)
    }
}

impl Wheels {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.gear.is_empty()
    }

    pub fn of(&self, chassis: BodyKey) -> Option<&RunningGear> {
        self.gear.get(&chassis)
    }

    pub fn standing_on(&self, ground: BodyKey) -> impl Iterator<Item = BodyKey> {
        let from = self.standing.range((ground, BodyKey::from_stable_id(0))..);
        from.take_while(move |pair| pair.0 == ground).map(|pair| pair.1)
    }

    pub fn remove(&mut self, chassis: BodyKey) {
        for ground in self.gear.remove(&chassis).into_iter().flat_map(|gear| gear.grounds) {
            self.standing.remove(&(ground, chassis));
        }
    }

    /// Takes out a body's running gear, or an empty one, to be changed and given to `put`.
    pub fn take(&mut self, chassis: BodyKey) -> RunningGear {
        std::mem::take(self.gear.entry(chassis).or_default())
    }

    pub fn put(&mut self, chassis: BodyKey, mut gear: RunningGear) {
        let mut grounds = SmallVec::from_iter(gear.footprints.iter().flatten().map(|it| it.root));
        grounds.sort_unstable();
        grounds.dedup();
        if grounds != gear.grounds {
            for ground in std::mem::replace(&mut gear.grounds, grounds) {
                self.standing.remove(&(ground, chassis));
            }
            self.standing.extend(gear.grounds.iter().map(|&ground| (ground, chassis)));
        }
        self.gear.insert(chassis, gear);
    }

    pub(super) fn take_results(&mut self, results: &mut Vec<(BodyKey, Chassis)>) {
        self.solved.clear();
        for (chassis, rows) in results.drain(..) {
            self.solved.push(chassis);
            self.gear.get_mut(&chassis).expect("a step removes no wheels").rows = rows;
        }
    }

    /// A spring spreads a jolt out, so none of them is a hit.
    pub(super) fn contacts(
        &self,
        chassis: BodyKey,
        bodies: &Bodies,
        colliders: &Colliders,
        dt: f32,
    ) -> impl Iterator<Item = Contact> {
        let gear = self.of(chassis).into_iter();
        let wheels = gear.flat_map(|gear| gear.rows.wheels.iter().zip(&gear.footprints));
        wheels.filter_map(move |(wheel, footprint)| {
            let footprint =
                footprint.filter(|it| it.is_borne(bodies, colliders) && wheel.load() > 0.0)?;
            let (ground, normal) = (&colliders[footprint.collider], wheel.tread?.normal);
            let point = bodies[footprint.root].pose * footprint.point;
            let contact = Contact {
                bodies: [ground.body, chassis],
                colliders: [footprint.collider, *bodies.get(chassis)?.colliders.first()?],
                local_points: [ground.pose.inverse_transform_point(point), Vector::ZERO],
                point,
                normal,
                impulse: wheel.load() * dt,
                friction: (wheel.force() - normal * wheel.load()) * dt,
                couple: Vector::ZERO,
                relative_velocity: Vector::ZERO,
                is_new: false,
            };
            Some(if ground.body < chassis { contact } else { contact.flipped() })
        })
    }
}
