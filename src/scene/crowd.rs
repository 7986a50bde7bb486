//! The limit on bodies put inside each other, whose pairs would take the solver minutes.

use std::hash::{BuildHasherDefault, Hasher};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::spec::Fittings;
use super::{Bodies, BodySpec, Colliders, Placement, Scene, flags};
use crate::collision::{Filter, Settings};
use crate::error::{Error, Result};
use crate::id::BodyKey;
use crate::math::{Aabb, Isometry, Vector, WorldVector};
use crate::shape::Shape;
use crate::spatial::{Index, Select, Solid};
use crate::types::{MAX_CROWD, MOTION_DYNAMIC};

/// How many new bodies are in each cell, by the cell's size and the low bits of its place.
#[allow(clippy::disallowed_types, reason = "it is never walked, so its order plays no part")]
type Cells = std::collections::HashMap<u128, u32, BuildHasherDefault<CellHasher>>;

pub(super) struct Crowd<'a> {
    bodies: &'a Bodies,
    colliders: &'a Colliders,
    index: &'a Index,
    origin: WorldVector,
    newcomers: Cells,
}

/// The standard one takes several times as long over a short key.
#[derive(Default)]
struct CellHasher(u64);

impl Hasher for CellHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64_with_seed(bytes, self.0);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

impl<'a> Crowd<'a> {
    pub fn of(Scene { bodies, colliders, index, origin, .. }: &'a Scene) -> Self {
        Self { bodies, colliders, index, origin: *origin, newcomers: Cells::default() }
    }

    /// Refuses to put a body at a pose where too many others are.
    pub fn check(&self, key: BodyKey, pose: &Isometry) -> Result {
        let Some((_, collider)) = self.bodies.colliders_of(key, self.colliders).next() else {
            return Ok(());
        };
        let point = pose * (collider.local * middle(&collider.shape).0);
        self.check_count(self.count_around(point, &collider.filter, Some(key)), point)
    }

    /// New bodies meet those that exist in the index, and each other in a grid as fine as they are
    /// thin.
    pub fn admit(
        &mut self,
        collision: &Settings,
        spec: &BodySpec,
        fittings: &Fittings,
        placements: &[Placement],
    ) -> Result {
        let simulates = spec.motion() == MOTION_DYNAMIC && spec.def.enabled == 1;
        let Some((shape, local)) = fittings.first(spec).filter(|_| simulates) else {
            return Ok(());
        };
        let filter = spec.filter(collision, None);
        if !filter.makes_contact(&filter) || (spec.def.auto_weld == 1 && spec.parent.is_some()) {
            return Ok(());
        }
        let (center, thickness) = middle(shape);
        let level = libm::ilogbf(thickness);
        for placement in placements {
            let point = placement.pose * (local * center);
            let cell = (point / libm::ldexpf(1.0, level)).round().as_i64vec3().extend(level.into());
            let newcomers =
                self.newcomers.entry(bytemuck::cast(cell.as_ivec4().to_array())).or_default();
            let earlier = std::mem::replace(newcomers, *newcomers + 1);
            self.check_count(earlier + self.count_around(point, &filter, None), point)?;
        }
        Ok(())
    }

    fn count_around(&self, point: Vector, filter: &Filter, but: Option<BodyKey>) -> u32 {
        let mut count = 0;
        self.index.visit_box(&Aabb::new(point, point), Select::Flags(flags::DYNAMIC), |slot| {
            let Some((_, other)) = self.colliders.at(slot) else { return };
            let geometry = &other.shape.geometry;
            let inside =
                || !geometry.is_convex() || Solid::point(point).overlaps(&self.index.solid(slot));
            let counts = Some(other.body) != but
                && other.filter.makes_contact(filter)
                && self.bodies[other.body].weld.is_none();
            count += u32::from(counts && inside());
        });
        count
    }

    fn check_count(&self, others: u32, point: Vector) -> Result {
        if others < MAX_CROWD {
            return Ok(());
        }
        let at = self.origin + point.as_dvec3();
        Err(Error::limit(format!(
            "more than {MAX_CROWD} bodies would be inside each other at {at}"
        )))
    }
}

/// The middle of a shape's bounds, and their least extent.
fn middle(shape: &Shape) -> (Vector, f32) {
    let bounds = shape.bounds();
    (bounds.center(), bounds.extents().min_element().max(1e-3))
}
