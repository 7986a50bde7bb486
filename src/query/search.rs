//! The searches. A probe is a list of solids, which move as one.

use super::hits::prefetch_identity;
use super::{Found, Hits, Line, Query};
use crate::id::{BodyKey, ColliderKey};
use crate::math::Vector;
use crate::spatial::{Impact, Solid};
use crate::types::Response;
use crate::types::query::QUERY_MODE_MULTI;

impl Query<'_> {
    #[inline(always)]
    fn candidate(&self, slot: u32) -> Option<(ColliderKey, Response)> {
        if self.past.is_some_and(|past| past.is_later(slot)) {
            return None;
        }
        let (key, collider) = self.scene.colliders.at(slot)?;
        Some((key, self.response(collider).ok()?))
    }

    /// Tests the colliders that `solid` may reach along a direction, or all round without one.
    #[inline(always)]
    fn each_candidate(
        &self,
        solid: &Solid,
        direction: Option<Vector>,
        hits: &mut Hits,
        mut test: impl FnMut(&Solid, ColliderKey, Response, &mut Hits),
    ) {
        if self.past.is_some() {
            self.each_ghost(solid, direction, hits, &mut test);
        }
        let (index, limit) = (&self.scene.index, hits.limit);
        let mut visit = |slot: u32| {
            if let Some((key, response)) = self.candidate(slot).filter(|_| hits.limit >= 0.0) {
                test(&index.solid(slot), key, response, hits);
            }
            hits.limit
        };
        let (centre, half) = solid.reach();
        match (self.only_body, direction) {
            (Some(body), _) => {
                self.scene.bodies[body].colliders.iter().for_each(|key| _ = visit(key.slot))
            }
            (_, Some(way)) => index.visit_line((centre, way, half), limit, self.select(), visit),
            _ => index.visit_near((centre, half), limit, self.select(), visit),
        }
    }

    /// Likewise for those that have changed since the moment that the query is about.
    #[inline(never)]
    fn each_ghost(
        &self,
        solid: &Solid,
        direction: Option<Vector>,
        hits: &mut Hits,
        test: &mut impl FnMut(&Solid, ColliderKey, Response, &mut Hits),
    ) {
        let (Some(past), (centre, half)) = (self.past, solid.reach()) else { return };
        past.visit((centre, direction, half), hits.limit, self.select(), |ghost, target| {
            if let Some(response) = self.response_of_ghost(ghost) {
                test(target, ghost.key, response, hits);
                hits.remember(ghost);
            }
            hits.limit
        });
    }

    #[inline]
    pub fn ray(&self, origin: Vector, line: Line, hits: &mut Hits) {
        hits.begin(self, line.length, true);
        self.cast(&Solid::point(origin), line.direction, hits);
        hits.finish(self.scene);
    }

    pub fn sweep(&self, probe: &[Solid], line: Line, hits: &mut Hits) {
        hits.begin(self, line.length, true);
        probe.iter().for_each(|solid| self.cast(solid, line.direction, hits));
        hits.finish(self.scene);
    }

    #[inline(always)]
    fn cast(&self, solid: &Solid, direction: Vector, hits: &mut Hits) {
        self.each_candidate(solid, Some(direction), hits, |target, collider, response, hits| {
            if self.past.is_none() {
                prefetch_identity(self.scene, collider);
            }
            solid.cast_parts(direction, hits.limit, target, |impact| {
                match impact.inside && self.skip_inside {
                    true => hits.limit,
                    false => hits.take(Found { collider, response, impact }),
                }
            });
        });
    }

    /// A sweep for moving a body: what it only grazes or is leaving does not stop it. Nor do the
    /// parts of the root `escaped` that it has sunk into.
    pub fn slide(&self, solid: &Solid, line: Line, escaped: Option<BodyKey>) -> Option<Found> {
        let mut hits = Hits::default();
        hits.begin(self, line.length, true);
        self.each_candidate(
            solid,
            Some(line.direction),
            &mut hits,
            |target, collider, response, hits| {
                let escapes = escaped.is_some_and(|root| {
                    self.scene.root(self.scene.colliders[collider].body) == root
                });
                solid.slide_parts(line.direction, hits.limit, target, escapes, |impact| {
                    hits.take(Found { collider, response, impact })
                });
            },
        );
        hits.finish(self.scene);
        hits.iter().next().copied()
    }

    /// `position` is only reported back, as each hit's point.
    pub fn overlap(&self, probe: &[Solid], position: Vector, hits: &mut Hits) {
        hits.begin(self, 0.0, false);
        for solid in probe {
            self.each_candidate(solid, None, hits, |target, collider, response, hits| {
                solid.overlap_parts(target, |part| {
                    hits.take(Found { collider, response, impact: Impact::within(position, part) })
                        >= 0.0
                });
            });
        }
        hits.finish(self.scene);
    }

    /// The nearest points of what lies within `distance`.
    pub fn closest(&self, probe: &[Solid], distance: f32, hits: &mut Hits) {
        hits.begin(self, distance, false);
        for solid in probe {
            self.each_candidate(solid, None, hits, |target, collider, response, hits| {
                solid.gap_parts(hits.limit, target, |gap| {
                    hits.take(Found { collider, response, impact: gap.into() })
                });
            });
        }
        hits.finish(self.scene);
    }

    /// The deepest of what blocks the probe and `counts`. Its normal and depth free it from them all.
    pub fn penetration(&self, probe: &[Solid], counts: impl Fn(&Found) -> bool) -> Option<Found> {
        let query = Query { mode: QUERY_MODE_MULTI, ..self.clone() };
        let (mut hits, mut blockers, mut deepest) = (Hits::default(), Vec::new(), None);
        let mut way_out = (Vector::ZERO, 0.0);
        // Leaving one thing may mean entering another, which then has to be reckoned with too.
        loop {
            let moved: smallvec::SmallVec<[_; 1]> =
                probe.iter().map(|solid| solid.moved(way_out.0 * way_out.1)).collect();
            query.closest(&moved, 0.0, &mut hits);
            let known = blockers.len();
            for found in hits.iter().filter(|it| it.blocks() && it.impact.inside && counts(it)) {
                deepest.get_or_insert(*found);
                if !blockers.contains(&found.collider) {
                    blockers.push(found.collider);
                }
            }
            if blockers.len() == known || known > MAX_BLOCKERS {
                break;
            }
            let targets: Vec<_> =
                blockers.iter().map(|key| self.scene.index.solid(key.slot)).collect();
            way_out = Solid::push_out(probe, &targets)?;
        }
        let mut found = deepest?;
        (found.impact.normal, found.impact.depth) = way_out;
        Some(found)
    }
}

/// A probe buried among more colliders than this is freed only from those nearest to it.
const MAX_BLOCKERS: usize = 64;
