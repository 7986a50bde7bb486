//! Finding bonds: where chunks touch each other, and where they touch the world.

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::convex::fan;
use super::{Asset, Bond, Chunk, Clipper, Convex, Mesh, Plane, Section, WORLD};
use crate::math::{Aabb, BoundingVolume, Vector};

/// The cosine within which two faces count as parallel: about 2.5°.
const PARALLEL: f32 = 0.999;

type Triangles = Vec<[Vector; 3]>;

struct Facet {
    plane: Plane,
    bounds: Aabb,
    corners: std::ops::Range<usize>,
}

/// The surface of one chunk, as convex polygons.
pub struct Skin<'a> {
    chunk: u32,
    bounds: Aabb,
    facets: Vec<Facet>,
    corners: Vec<Vector>,
    hulls: Vec<&'a Convex>,
}

impl<'a> Skin<'a> {
    /// The mesh, if given, is the true surface. Chunks whose hulls overlap are bonded too.
    pub fn new(chunk: u32, hulls: Vec<&'a Convex>, mesh: Option<&Mesh>) -> Self {
        let bounds = Aabb::new_invalid();
        let mut skin = Self { chunk, bounds, facets: Vec::new(), corners: Vec::new(), hulls };
        if let Some(mesh) = mesh {
            for [a, b, c] in mesh.corners() {
                if let Some(normal) = (b - a).cross(c - a).try_normalize() {
                    skin.add(Plane::through(a, normal), [a, b, c]);
                }
            }
        } else {
            for hull in skin.hulls.clone() {
                hull.faces.iter().for_each(|face| skin.add(face.plane, hull.polygon(face)));
            }
        }
        skin
    }

    fn add(&mut self, plane: Plane, polygon: impl IntoIterator<Item = Vector>) {
        let start = self.corners.len();
        self.corners.extend(polygon);
        let bounds = Aabb::from_points(self.corners[start..].iter().copied());
        self.bounds.merge(&bounds);
        self.facets.push(Facet { plane, bounds, corners: start..self.corners.len() });
    }

    fn polygon(&self, facet: &Facet) -> &[Vector] {
        &self.corners[facet.corners.clone()]
    }

    fn facets_near(&self, bounds: Aabb) -> impl Iterator<Item = &Facet> + Clone {
        self.facets.iter().filter(move |facet| facet.bounds.intersects(&bounds))
    }

    /// The parts of this surface that lie face to face with the other.
    fn facing(&self, other: &Skin, gap: f32) -> Triangles {
        let (mut found, mut polygon) = (Vec::new(), Polygon::default());
        let theirs: Vec<&Facet> = other.facets_near(self.bounds.loosened(gap)).collect();
        for facet in self.facets_near(other.bounds.loosened(gap)) {
            let (normal, reach) = (facet.plane.normal, facet.bounds.loosened(gap));
            let opposes = |f: &&&Facet| f.plane.normal.dot(normal) < -PARALLEL;
            for opposite in theirs.iter().filter(opposes).filter(|f| f.bounds.intersects(&reach)) {
                polygon.set(self.polygon(facet));
                polygon.clip(opposite.plane.raised(gap));
                polygon.clip(opposite.plane.flipped().raised(gap));
                let outline = other.polygon(opposite);
                for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                    let outward = (to - from).cross(opposite.plane.normal).normalize_or_zero();
                    polygon.clip(Plane::through(from, outward));
                }
                found.extend(fan(&polygon.corners));
            }
        }
        found
    }

    /// A cut across what this chunk has inside any of `solids`, square to the way there.
    fn sunk_in<'b>(&self, solids: impl Iterator<Item = &'b [Plane]>) -> Option<Section> {
        let mut clipper = Clipper::for_bounds(&self.bounds);
        let mut sunk = Vec::new();
        for planes in solids {
            for &hull in &self.hulls {
                if planes.iter().all(|p| hull.vertices.iter().any(|&v| p.height(v) < 0.0)) {
                    let mut part = hull.clone();
                    planes.iter().for_each(|&plane| _ = clipper.clip(&mut part, plane, 0));
                    sunk.extend((!part.is_empty()).then_some(part));
                }
            }
        }
        let bulk = super::Bulk::sum(sunk.iter().map(Convex::bulk));
        let toward = bulk.centroid - super::Bulk::sum(self.hulls.iter().map(|h| h.bulk())).centroid;
        let is_inside = toward.length() < 1e-3 * self.bounds.extents().max_element();
        let normal = if is_inside { Vector::NEG_Y } else { thinnest_axis(&bulk, toward) };
        let mut cut = Vec::new();
        for mut part in sunk {
            let plane = Plane::through(part.bulk().centroid, normal);
            clipper.clip(&mut part, plane, WORLD);
            let caps = part.faces.iter().filter(|face| face.tag == WORLD);
            cut.extend(caps.flat_map(|face| part.face_triangles(face)));
        }
        Section::of_triangles(cut.into_iter())
    }

    fn bond_with(&self, other: &Skin, gap: f32) -> Option<Section> {
        let facing = Section::of_triangles(self.facing(other, gap).into_iter());
        // Chunks that meet only along an edge leave a sliver.
        let least_width = 1e-4 * self.bounds.extents().max_element();
        facing.filter(|section| section.extents.iter().all(|&half| half > least_width)).or_else(
            || {
                let shared = self.bounds.intersection(&other.bounds)?;
                (shared.extents().min_element() > gap).then_some(())?;
                let shrunk =
                    |hull: &&Convex| hull.faces.iter().map(|f| f.plane.raised(-gap)).collect();
                let solids: Vec<Vec<Plane>> = other.hulls.iter().map(shrunk).collect();
                self.sunk_in(solids.iter().map(Vec::as_slice))
            },
        )
    }

    /// Its flat faces beyond the plane.
    pub(super) fn footprint(&self, inside: Plane) -> Option<Section> {
        let (mut found, mut polygon) = (Vec::new(), Polygon::default());
        for facet in self.facets.iter().filter(|f| f.plane.normal.dot(inside.normal) < -PARALLEL) {
            polygon.set(self.polygon(facet));
            polygon.clip(inside);
            found.extend(fan(&polygon.corners));
        }
        Section::of_triangles(found.into_iter())
    }
}

/// The way in which a solid is thinnest, found by inverse iteration from `hint`, and on its side.
fn thinnest_axis(bulk: &super::Bulk, hint: Vector) -> Vector {
    let scale = bulk.spread.x_axis.x + bulk.spread.y_axis.y + bulk.spread.z_axis.z;
    let inverse = (bulk.spread / scale + crate::math::Matrix::IDENTITY * 1e-4).inverse();
    (0..4).fold(hint.normalize(), |axis, _| (inverse * axis).normalize_or(axis))
}

#[derive(Default)]
struct Polygon {
    corners: Vec<Vector>,
    spare: Vec<Vector>,
}

impl Polygon {
    fn set(&mut self, corners: &[Vector]) {
        self.corners.clear();
        self.corners.extend(corners);
    }

    fn clip(&mut self, plane: Plane) {
        let Some(&(mut from)) = self.corners.last() else { return };
        self.spare.clear();
        for &to in &self.corners {
            let (before, height) = (plane.height(from), plane.height(to));
            if (before < 0.0 && height > 0.0) || (before > 0.0 && height < 0.0) {
                self.spare.push(from + (to - from) * (before / (before - height)));
            }
            if height <= 0.0 {
                self.spare.push(to);
            }
            from = to;
        }
        std::mem::swap(&mut self.corners, &mut self.spare);
    }
}

/// Bonds between the chunks that `wanted` accepts and whose faces are within `gap` of each other.
pub fn find_bonds(skins: &[Skin], gap: f32, wanted: impl Fn(u32, u32) -> bool) -> Vec<Bond> {
    let bounds: Vec<Aabb> = skins.iter().map(|skin| skin.bounds).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
    let (mut bonds, mut near) = (Vec::new(), Vec::new());
    for (skin, index) in skins.iter().zip(0..) {
        near.clear();
        near.extend(tree.intersect_aabb(&skin.bounds.loosened(gap)).filter(|&at| at > index));
        near.sort_unstable();
        for other in near.iter().map(|&at| &skins[at as usize]) {
            let shared =
                skin.bounds.maxs.min(other.bounds.maxs) - skin.bounds.mins.max(other.bounds.mins);
            let meets_at_edge = shared.cmple(Vector::ZERO).bitmask().count_ones() > 1;
            if !meets_at_edge && wanted(skin.chunk, other.chunk) {
                let section = skin.bond_with(other, gap);
                bonds.extend(section.map(|section| Bond::new([skin.chunk, other.chunk], section)));
            }
        }
    }
    bonds
}

/// What of an asset is bonded to the world.
#[derive(Clone, Copy, Debug)]
pub enum Anchor {
    /// What lies within `depth` of the farthest point in a direction of length 1. A depth of 0
    /// takes the flat faces there or, if there are none, 2% of the asset's length.
    Side { direction: Vector, depth: f32 },
    /// What reaches into a box.
    Volume(Aabb),
}

impl Anchor {
    /// In the order min-x, max-x, min-y, max-y, min-z, max-z.
    pub fn side_direction(index: usize) -> Vector {
        Vector::AXES[index / 2] * if index.is_multiple_of(2) { -1.0 } else { 1.0 }
    }
}

impl Asset {
    pub fn skin(&self, chunk: u32) -> Skin<'_> {
        let mut hulls = Vec::new();
        self.solid_forms(chunk, |form| hulls.extend(&form.hulls));
        let Chunk { form, bulk, .. } = self.chunk(chunk);
        // Hulls are the quicker and cleaner surface, where they are the true one.
        let is_rough = |_: &&Mesh| match hulls[..] {
            [hull] => (hull.bulk().volume / bulk.volume - 1.0).abs() > 1e-3,
            _ => true,
        };
        let mesh = form.mesh.as_deref().filter(is_rough);
        Skin::new(chunk, hulls, mesh)
    }

    /// A gap that allows for rounding and for little else.
    pub fn default_gap(&self) -> f32 {
        let bounds = self.bounds();
        let typical = libm::cbrtf(self.volume() / self.supports().count() as f32);
        (1e-3 * typical).max(1e-5 * bounds.mins.abs().max(bounds.maxs.abs()).max_element())
    }

    /// Bonds for the support chunks that touch, are not yet bonded, and that `wanted` accepts.
    pub fn touching_bonds(&self, gap: f32, wanted: impl Fn(u32, u32) -> bool) -> Vec<Bond> {
        let skins: Vec<Skin> = self.supports().map(|chunk| self.skin(chunk)).collect();
        let is_new = |a: u32, b: u32| self.links(a).iter().all(|link| link.other != b);
        find_bonds(&skins, gap, |a, b| wanted(a, b) && is_new(a, b))
    }

    /// A bond to the world for each support chunk that the anchor reaches.
    pub fn anchor_bonds(&self, anchor: Anchor) -> Vec<Bond> {
        let bond_each = |inside: &[Plane], section: &dyn Fn(&Skin) -> Option<Section>| {
            let reaches = |&chunk: &u32| {
                let bounds = &self.chunk(chunk).bounds;
                let (centre, half) = (bounds.center(), bounds.half_extents());
                inside.iter().all(|plane| plane.height(centre) < plane.normal.abs().dot(half))
            };
            let bond = |chunk| Some(Bond::new([chunk, WORLD], section(&self.skin(chunk))?));
            self.supports().filter(reaches).filter_map(bond).collect::<Vec<_>>()
        };
        match anchor {
            Anchor::Volume(bounds) => {
                let planes: Vec<Plane> =
                    Convex::cuboid(&bounds, 0).faces.iter().map(|f| f.plane).collect();
                bond_each(&planes, &|skin| skin.sunk_in([&planes[..]].into_iter()))
            }
            Anchor::Side { direction, depth } => {
                let [low, high] = self.span(direction);
                let slab = |depth: f32| [Plane { normal: -direction, offset: depth - high }];
                if depth == 0.0 {
                    let thin = slab(self.default_gap());
                    let flat = bond_each(&thin, &|skin| skin.footprint(thin[0]));
                    if !flat.is_empty() {
                        return flat;
                    }
                }
                let deep = slab(if depth == 0.0 { 0.02 * (high - low) } else { depth });
                bond_each(&deep, &|skin| {
                    skin.footprint(deep[0]).or_else(|| skin.sunk_in([&deep[..]].into_iter()))
                })
            }
        }
    }

    /// How far the leaves reach against and along a direction.
    fn span(&self, direction: Vector) -> [f32; 2] {
        let mut span = [f32::MAX, f32::MIN];
        for form in self.leaves().map(|leaf| &self.chunk(leaf).form) {
            let hulls = form.hulls.iter().filter(|_| form.mesh.is_none()).flat_map(|h| &h.vertices);
            for point in hulls.chain(form.mesh.iter().flat_map(|mesh| &mesh.positions)) {
                span = [span[0].min(point.dot(direction)), span[1].max(point.dot(direction))];
            }
        }
        span
    }
}
