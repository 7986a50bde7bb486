//! Collision hulls for a piece of any shape.
//!
//! A concave piece is split with planes, and each part gets a hull within its own convex hull. So
//! hulls on the two sides of any cut cannot overlap.

mod overlap;
mod quickhull;

pub use overlap::{separate, widest_gap};

use quickhull::Hull;

use super::geometry::{Blade, Face, Facet, Knife, Piece, Point, facing};
use crate::fracture::{Clipper, Convex};

/// The most corners of a hull. Contacts cost more with each.
const MOST_CORNERS: usize = 40;
/// How many of a part's own faces are tried as planes to split it with.
const FACES_TRIED: usize = 4;
/// Detail under this share of a part's size is ignored.
const DETAIL: f64 = 1e-3;

pub struct Shaper {
    pub concavity: f64,
    pub most_hulls: usize,
    /// A hollow that is worth no further hull, however small the piece: m³.
    pub least_hollow: f64,
    /// How deep the roughness of cuts is, m. It is no reason to split.
    pub roughness: f64,
    /// Parts thinner than this get no hull, m.
    pub thinnest: f64,
    pub surface: u32,
}

struct Part {
    piece: Piece,
    blades: Vec<Blade>,
    hull_volume: f64,
    /// The volume that a split might save, or zero once that has been tried.
    hollow: f64,
}

impl Shaper {
    pub fn hulls(&self, piece: &Piece) -> Vec<Convex> {
        if let Some(convex) = self.as_it_is(piece) {
            return vec![convex];
        }
        let allowed = (self.concavity * piece.volume).max(self.least_hollow);
        let mut knife = Knife::new(1e-5 * piece.bounds().size());
        let (mut parts, mut splits) = (vec![self.part(piece.clone())], 0);
        while parts.len() < self.most_hulls
            && parts.iter().map(|part| part.hollow).sum::<f64>() > allowed
        {
            let worst =
                (0..parts.len()).max_by(|&a, &b| parts[a].hollow.total_cmp(&parts[b].hollow));
            let worst = worst.unwrap_or(0);
            let part = &mut parts[worst];
            let hollow = std::mem::take(&mut part.hollow);
            if hollow < allowed / 2.0 {
                break;
            }
            splits += 1;
            let blade = Blade { face: Face::scrap(splits), ..best_split(&part.piece) };
            let halves = [blade, Blade { face: blade.face, ..blade.opposite() }];
            let new: Vec<Part> = (halves.into_iter())
                .flat_map(|half| Piece::new(knife.carve(&part.piece.shape, &[half])).apart(0.0))
                .map(|piece| self.part(piece))
                .collect();
            let saved = part.hull_volume - new.iter().map(|part| part.hull_volume).sum::<f64>();
            // The first split of a ring or a bowl saves nothing, but opens the way.
            let is_ring = 2 * part.piece.shape.points.len() <= part.piece.facets.len();
            let helps = saved > 0.3 * allowed || is_ring || hollow > 0.3 * part.hull_volume;
            if helps
                && new.len() > 1
                && parts.len() + new.len() <= self.most_hulls + 1
                && splits < 999
            {
                parts.swap_remove(worst);
                parts.extend(new);
            }
        }
        parts.iter().filter_map(|part| self.convex(&part.piece, &part.blades)).collect()
    }

    fn part(&self, piece: Piece) -> Part {
        let detail = DETAIL * piece.bounds().size().min(20.0 * piece.thickness());
        let hull = Hull::new(&piece.shape.points, MOST_CORNERS, detail);
        let (blades, hull_volume) = (hull.blades(), hull.volume());
        let rough =
            piece.facets.iter().filter(|facet| self.roughness > 0.0 && facet.face.side().is_some());
        let rough_area: f64 = rough.map(|facet| facing(piece.triangle(facet)).length() / 2.0).sum();
        let hollow = (hull_volume - piece.volume - rough_area * self.roughness).max(0.0);
        Part { piece, blades, hull_volume, hollow }
    }

    fn convex(&self, piece: &Piece, blades: &[Blade]) -> Option<Convex> {
        (blades.len() >= 4 && piece.thickness() > self.thinnest).then_some(())?;
        let bounds = piece.bounds();
        // Planes that differ only by rounding make one face.
        let mut clipper = Clipper::new((5e-5 * bounds.size()).max(1e-6 * bounds.reach()) as f32);
        let mut convex = Convex::cuboid(&bounds.aabb(), self.surface);
        for blade in blades {
            clipper.clip(&mut convex, blade.plane(), self.surface);
        }
        (!convex.is_empty()).then_some(convex)
    }

    /// The piece itself, if it is convex and has few corners.
    fn as_it_is(&self, piece: &Piece) -> Option<Convex> {
        let (points, slack) = (&piece.shape.points, 1e-5 * piece.bounds().size());
        (points.len() <= MOST_CORNERS * 5 / 4).then_some(())?;
        let is_outermost = |blade: &Blade| points.iter().all(|&point| blade.height(point) < slack);
        let planes = face_planes(piece)
            .map(|(area, blade)| (area > 0.0 && is_outermost(&blade)).then(|| blade.plane()));
        let planes: Vec<_> =
            planes.collect::<Option<_>>().filter(|_| piece.thickness() > self.thinnest)?;
        let carries_on = |a: &Facet, b: &Facet| [a.corners[0], a.corners[2]] == b.corners[..2];
        let faces = piece.faces().zip(planes).flat_map(|(face, plane)| {
            face.chunk_by(carries_on).map(move |fan| {
                let [first, second, _] = fan[0].corners;
                (
                    plane,
                    self.surface,
                    [first, second].into_iter().chain(fan.iter().map(|facet| facet.corners[2])),
                )
            })
        });
        Some(Convex::from_faces(points.iter().map(|point| point.as_vec3()).collect(), faces))
    }
}

/// Each with its area.
fn face_planes(piece: &Piece) -> impl Iterator<Item = (f64, Blade)> {
    piece.faces().map(|face| {
        let sum: Point = face.iter().map(|facet| facing(piece.triangle(facet))).sum();
        let (normal, length) = sum.normalize_and_length();
        (length / 2.0, Blade::through(piece.triangle(&face[0])[0], normal, face[0].face))
    })
}

/// Of the planes of its most hidden faces and those through its middle, the one that leaves the
/// smallest hulls.
fn best_split(piece: &Piece) -> Blade {
    let (bounds, points) = (piece.bounds(), &piece.shape.points);
    let detail = DETAIL * bounds.size();
    let corners = Hull::new(points, MOST_CORNERS / 2, detail).corners();
    let mut faces: Vec<(f64, Blade)> = face_planes(piece).collect();
    for (score, blade) in &mut faces {
        let depth = corners.iter().map(|&at| blade.height(points[at as usize])).fold(0.0, f64::max);
        *score *= if depth > 10.0 * detail { depth } else { 0.0 };
    }
    faces.retain(|face| face.0 > 0.0);
    faces.sort_by(|a, b| b.0.total_cmp(&a.0));

    // A face's plane leaves cleaner parts, so the others must do better to win.
    let mut tried: Vec<(f64, Blade)> = Vec::new();
    for (_, blade) in faces {
        let is_like = |(_, other): &(f64, Blade)| {
            other.normal.dot(blade.normal) > 0.95
                && other.height(blade.normal * blade.offset).abs() < 50.0 * detail
        };
        if tried.len() < FACES_TRIED && !tried.iter().any(is_like) {
            tried.push((1.0, blade));
        }
    }
    let shortest = bounds.extents().min_position();
    let across = (0..3).filter(|&axis| axis != shortest).map(|axis| Point::AXES[axis]);
    tried.extend(across.map(|axis| (1.02, Blade::through(bounds.centre(), axis, Face::scrap(0)))));
    for (cost, blade) in &mut tried {
        *cost *= halves_volume(piece, blade, detail);
    }
    tried.sort_by(|a, b| a.0.total_cmp(&b.0));
    tried[0].1
}

/// The volume of the hulls of what lies on each side.
fn halves_volume(piece: &Piece, blade: &Blade, detail: f64) -> f64 {
    let points = &piece.shape.points;
    let heights: Vec<f64> = points.iter().map(|&point| blade.height(point)).collect();
    let half = |sign: f64| {
        let is_in = |at: usize| heights[at] * sign > 0.01 * detail;
        let mut kept: Vec<Point> =
            (0..points.len()).filter(|&at| is_in(at)).map(|at| points[at]).collect();
        for [a, b] in piece.shape.edges.iter().map(|edge| edge.ends.map(|end| end as usize)) {
            if is_in(a) != is_in(b) {
                kept.push(
                    points[a]
                        .lerp(points[b], (heights[a] / (heights[a] - heights[b])).clamp(0.0, 1.0)),
                );
            }
        }
        Hull::new(&kept, MOST_CORNERS * 3 / 4, 3.0 * detail).volume()
    };
    half(1.0) + half(-1.0)
}
