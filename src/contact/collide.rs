//! The patches between two colliders of any kind.

use smallvec::SmallVec;

use super::buried::{Floor, unbury};
use super::clip::{Points, reduce};
use super::manifold::{Approach, Manifold};
use super::pair::Motion;
use super::parts::Placed;
use super::piece::{Form, Piece};
use super::terrain::{self, Touch, Touches};
use super::{MARGIN, Patch};
use crate::material::{self, Material, Surface};
use crate::math::{Matrix, Rotation, Vector, WorldVector};
use crate::shape::Shape;
use crate::spatial::Geometry;

/// Manifolds whose normals agree to this cosine make one patch.
const MERGED: f32 = 0.9998;
/// Their patch takes the normal of one that is nearer than the rest by this many metres.
const NEARER: f32 = 1e-4;
/// A smaller static curve is a pivot, on which things should rock. In metres.
const STATIC_PLANET: f32 = 1.0;
/// A smaller curve that moves may be a boulder, which should roll freely.
const MOVING_PLANET: f32 = 10.0;

/// One collider of a pair, as the step begins.
pub struct Side<'a> {
    pub shape: &'a Shape,
    pub material: Option<&'a Material>,
    pub rotation: Rotation,
    pub position: WorldVector,
    /// Of its body.
    pub motion: Motion,
}

/// Two colliders that may meet in this step. Only the first may be static.
pub struct Encounter<'a> {
    pub sides: [Side<'a>; 2],
    pub is_static: bool,
    /// The farthest that the two are swept toward each other, in metres.
    pub look_ahead: f32,
    /// Faces of other colliders that the second touches, around its body's centre.
    pub floors: &'a [Floor],
}

pub(super) struct Outcome {
    /// The least that the two can be apart.
    pub clearance: f32,
    /// If there are no patches, a direction in which they are that far apart. Else, or if no one
    /// direction serves, zero.
    pub parting: Vector,
    /// Whether a patch is of a place that has not been reached yet.
    pub is_swept: bool,
    /// The radius of the smaller shape.
    pub size: f32,
    /// The farthest from each body's centre that its turning matters.
    pub levers: [f32; 2],
}

/// What a manifold needs to become part of a patch.
struct Found {
    manifold: Manifold,
    surface: Surface,
}

impl Found {
    #[inline]
    fn is_like(&self, normal: Vector, surface: &Surface) -> bool {
        self.manifold.normal.dot(normal) > MERGED && self.surface == *surface
    }
}

impl<'a> Side<'a> {
    fn placed(&self, is_static: bool, around: WorldVector) -> Placed<'a> {
        let geometry = if is_static { &self.shape.geometry } else { self.shape.dynamic_geometry() };
        let axes = Matrix::from_quat(self.rotation);
        Placed { geometry, axes, origin: self.position - around }
    }
}

impl Encounter<'_> {
    /// `old` says which side of a triangle a thin shape came from, and `parting` is the last
    /// outcome's.
    pub(super) fn collide(
        &self,
        old: &[Patch],
        parting: Vector,
        patches: &mut SmallVec<[Patch; 4]>,
    ) -> Outcome {
        let [a, b] = &self.sides;
        // Floats are exact enough only near the smaller shape.
        let radii = [a.shape.radius(), b.shape.radius()];
        let (small, size) = if radii[0] < radii[1] { (a, radii[0]) } else { (b, radii[1]) };
        let around = small.position + (small.rotation * small.shape.bounds().center()).as_dvec3();
        let centers = [a, b].map(|side| (side.motion.center - around).as_vec3());
        let travel_of =
            |side: &Side, center: Vector| side.motion.travel - side.motion.turn.cross(center);
        let is_ball = matches!(small.shape.geometry, Geometry::Sphere(_));
        let turn = (b.motion.turn - a.motion.turn).length().min(2.0);
        let approach = Approach {
            travel: (travel_of(b, centers[1]) - travel_of(a, centers[0]))
                .clamp_length_max(self.look_ahead),
            turning: if is_ball { 0.0 } else { turn * size },
            planet_radius: if self.is_static { STATIC_PLANET } else { MOVING_PLANET },
            center: centers[1],
        };
        let placed = [a.placed(self.is_static, around), b.placed(false, around)];

        let mut found = SmallVec::<[Found; 4]>::new();
        let (clearance, parting) = match (placed[0].whole(), placed[1].whole()) {
            (None, _) | (_, None) if self.passes_from_behind(&placed, old) => (0.0, Vector::ZERO),
            (Some(first), Some(second)) if self.floors.is_empty() => {
                let tried = parting != Vector::ZERO && !matches!(first.form, Form::Plane(_));
                let gap =
                    tried.then(|| parting.dot(second.support(-parting) - first.support(parting)));
                gap.filter(|&gap| gap > approach.margin(parting))
                    .map(|gap| (gap, parting))
                    .unwrap_or_else(|| {
                        for form in [first.form, second.form] {
                            if let Form::Hull(hull) = form {
                                hull.prefetch_faces();
                            }
                        }
                        let last = old.first().map_or(parting, |patch| patch.normal);
                        let (manifold, axis) = Manifold::between(&first, &second, last, &approach);
                        found.extend(
                            manifold
                                .map(|manifold| Found { manifold, surface: self.surface([0, 0]) }),
                        );
                        (axis.gap, if found.is_empty() { axis.normal } else { Vector::ZERO })
                    })
            }
            (_, second) => {
                let second = second.filter(|_| self.floors.is_empty());
                let clearance = second
                    .and_then(|piece| {
                        self.on_terrain(&placed[0], &piece, &approach, old, &mut found)
                    })
                    .unwrap_or_else(|| {
                        self.collide_parts(&placed, &approach, centers[1], old, &mut found)
                    });
                (clearance, Vector::ZERO)
            }
        };
        let is_swept = found.iter().any(|found| found.manifold.advance != Vector::ZERO);
        for found in &mut found {
            patches.push(Self::patch_of(found, centers));
        }
        let lever = |side: usize| {
            let (Side { shape, rotation, .. }, origin) =
                (&self.sides[side], placed[side].origin.as_vec3());
            let middle = origin + *rotation * shape.bounds().center();
            match shape.geometry {
                _ if parting == Vector::ZERO => centers[side].length() + size,
                Geometry::Sphere(_) => middle.distance(centers[side]),
                _ => middle.distance(centers[side]) + radii[side],
            }
        };
        let levers = [if self.is_static { 0.0 } else { lever(0) }, lever(1)];
        Outcome { clearance, parting, is_swept, size, levers }
    }

    /// Whether one is one-sided, and the middle of the other is behind it without having sunk there.
    #[inline]
    fn passes_from_behind(&self, placed: &[Placed; 2], old: &[Patch]) -> bool {
        [[0, 1], [1, 0]].into_iter().any(|[own, other]| {
            placed[own].geometry.front().is_some_and(|front| {
                let middle = placed[other].axes * self.sides[other].shape.bounds().center();
                let offset = (placed[other].origin - placed[own].origin).as_vec3() + middle;
                offset.dot(placed[own].axes * front) < if old.is_empty() { 0.0 } else { -MARGIN }
            })
        })
    }

    fn surface(&self, parts: [u32; 2]) -> Surface {
        let of =
            |side: &Side, part| material::properties(side.shape.material(part).or(side.material));
        Surface::between(&[of(&self.sides[0], parts[0]), of(&self.sides[1], parts[1])])
    }

    fn patch_of(Found { manifold, surface }: &mut Found, centers: [Vector; 2]) -> Patch {
        let Manifold { normal, advance, .. } = *manifold;
        reduce(&mut manifold.points, normal);
        manifold.points.iter_mut().for_each(|point| point.arm -= centers[1]);
        let across = advance - normal * (manifold.least_gap() + normal.dot(advance));
        let offset = centers[1] - centers[0] + across;
        let mut patch = Patch::new(normal, offset, surface, &manifold.points);
        // The second shape is the smaller, unless the first cannot be moved.
        patch.rolling_arm = surface.rolling_resistance * normal.dot(patch.points[0].arm).abs();
        patch.is_on_face = manifold.is_on_face.into();
        patch
    }

    /// Returns the clearance, if the quick way serves.
    fn on_terrain(
        &self,
        ground: &Placed,
        piece: &Piece,
        approach: &Approach,
        old: &[Patch],
        found: &mut SmallVec<[Found; 4]>,
    ) -> Option<f32> {
        let mut touches = Touches::new();
        let support: Vector = old.iter().map(|patch| patch.normal * vote_weight(patch)).sum();
        let support = support.normalize_or_zero();
        let clearance = terrain::collide(ground, piece, approach, support, &mut touches)?;
        let is_plain = self.sides[0].shape.face_materials.is_none();
        let plain = (is_plain && !touches.is_empty()).then(|| self.surface([0, 0]));
        let turn = self.sides[1].motion.turn - self.sides[0].motion.turn;
        for &Touch { normal, point, triangle, is_on_face } in &touches {
            // What is rising from the ground, behind a rolling body, needs no row.
            let closing = -normal.dot(approach.travel + turn.cross(point.arm));
            if point.gap > MARGIN + closing.max(0.0) + 0.25 * (approach.margin(normal) - MARGIN) {
                continue;
            }
            let surface = plain.unwrap_or_else(|| self.surface([triangle, 0]));
            let at = found.iter().position(|known| known.is_like(normal, &surface));
            let at = at.unwrap_or_else(|| {
                let (points, advance) = (Points::new(), Vector::ZERO);
                found.push(Found {
                    manifold: Manifold { normal, points, advance, is_on_face },
                    surface,
                });
                found.len() - 1
            });
            let manifold = &mut found[at].manifold;
            if point.gap < manifold.least_gap() - NEARER {
                (manifold.normal, manifold.is_on_face) = (normal, is_on_face);
            }
            manifold.add(point);
        }
        Some(clearance)
    }

    /// Returns the clearance.
    fn collide_parts(
        &self,
        [a, b]: &[Placed; 2],
        approach: &Approach,
        center: Vector,
        old: &[Patch],
        found: &mut SmallVec<[Found; 4]>,
    ) -> f32 {
        let margin = approach.reach();
        let (mut clearance, mut meetings) = (margin, Vec::new());
        let [first_bounds, second_bounds] = [0, 1].map(|side| self.sides[side].shape.bounds());
        let middle = b.origin.as_vec3() + b.axes * second_bounds.center();
        let sweep = match a.whole() {
            Some(Piece { form: Form::Plane(_), .. }) => {
                b.sweep(middle, (&b.axes, second_bounds.half_extents()), margin, Vector::ZERO)
            }
            _ => {
                let center = (a.origin + (a.axes * first_bounds.center()).as_dvec3()).as_vec3();
                b.sweep(center, (&a.axes, first_bounds.half_extents()), margin, -approach.travel)
            }
        };
        let last = if let [only] = old { only.normal } else { Vector::ZERO };
        b.each_piece(&sweep, &mut |mut second| {
            let inside = second.ball().0;
            if let Form::Triangle(corners, normal) = &mut second.form {
                *normal *= 1f32.copysign(normal.dot(corners[0] - middle));
            }
            a.each_piece(&a.sweep_of(&second, margin, approach.travel), &mut |mut first| {
                if let Form::Triangle(corners, normal) = &mut first.form {
                    *normal *= side_of(corners[0], *normal, [inside, middle], old);
                }
                let (manifold, axis) = Manifold::between(&first, &second, last, approach);
                clearance = clearance.min(axis.gap);
                meetings.extend(manifold.map(|manifold| (manifold, first, second)));
            });
        });

        let given = self.floors.iter().map(|floor| floor.shifted(center));
        let floors: SmallVec<[Floor; 8]> =
            given.chain(meetings.iter().filter_map(|it| Floor::of_manifold(&it.0))).collect();
        let floors = Floor::exposed(&floors);
        for (mut manifold, first, second) in meetings {
            unbury(&mut manifold, [&first, &second], &floors, approach);
            if !manifold.points.is_empty() {
                merge(found, Found { manifold, surface: self.surface([first.part, second.part]) });
            }
        }
        clearance
    }
}

/// Old patches vote on which side of a triangle a shape is. Those that pressed hardest count most.
fn vote_weight(patch: &Patch) -> f32 {
    patch.forces.iter().sum::<f32>() + 1e-6
}

/// 1 if a piece is in front of a triangle, and -1 if it is behind. One that lies almost in the plane
/// may have sunk through it, so the last step or else the middle of its whole shape decides.
fn side_of(corner: Vector, normal: Vector, [inside, middle]: [Vector; 2], old: &[Patch]) -> f32 {
    let height = normal.dot(inside - corner);
    if height.abs() > MARGIN {
        return height.signum();
    }
    let vote = |patch: &Patch| match patch.normal.dot(normal) {
        cosine if cosine.abs() > 0.9 => cosine * vote_weight(patch),
        _ => 0.0,
    };
    let before = Some(old.iter().map(vote).sum::<f32>()).filter(|&votes| votes != 0.0);
    let whole = Some(normal.dot(middle - corner)).filter(|height| height.abs() > MARGIN);
    before.or(whole).unwrap_or(height).signum()
}

#[inline]
fn merge(found: &mut SmallVec<[Found; 4]>, new: Found) {
    let is_like = |known: &&mut Found| known.is_like(new.manifold.normal, &new.surface);
    let Some(Found { manifold, .. }) = found.iter_mut().find(is_like) else {
        return found.push(new);
    };
    let mut other = new.manifold;
    if other.least_gap() < manifold.least_gap() - NEARER {
        std::mem::swap(manifold, &mut other);
    }
    other.points.into_iter().for_each(|point| manifold.add(point));
}
