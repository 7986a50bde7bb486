//! Convex polyhedra with tagged faces, and cutting them with planes.

use serde::{Deserialize, Serialize};

use super::Bulk;
use crate::error::{Error, Result};
use crate::math::{Aabb, Isometry, Vector};
use crate::spatial::{Geometry, Hull};

/// Inside is where `normal · p <= offset`. The normal has length 1.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plane {
    pub normal: Vector,
    pub offset: f32,
}

impl Plane {
    pub fn through(point: Vector, normal: Vector) -> Self {
        Self { normal, offset: normal.dot(point) }
    }

    /// Positive outside.
    #[inline]
    pub fn height(&self, point: Vector) -> f32 {
        self.normal.dot(point) - self.offset
    }

    pub fn flipped(self) -> Self {
        Self { normal: -self.normal, offset: -self.offset }
    }

    pub fn raised(self, distance: f32) -> Self {
        Self { offset: self.offset + distance, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Face {
    pub plane: Plane,
    /// The caller's own while cutting. In an asset it is the face's surface in the palette.
    pub tag: u32,
    start: u32,
    end: u32,
}

/// Faces are wound counter-clockwise from outside. One with no faces is empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Convex {
    pub vertices: Vec<Vector>,
    pub faces: Vec<Face>,
    corners: Vec<u32>,
}

impl Convex {
    pub fn cuboid(bounds: &Aabb, tag: u32) -> Self {
        const FACES: [[u32; 4]; 6] =
            [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
        let corner = |bits: u32| {
            let high = glam::BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
            Vector::select(high, bounds.maxs, bounds.mins)
        };
        let mut cuboid = Self { vertices: (0..8).map(corner).collect(), ..Self::default() };
        for (side, corners) in FACES.into_iter().enumerate() {
            let normal = Vector::AXES[side / 2] * if side % 2 == 0 { -1.0 } else { 1.0 };
            cuboid.push_face(Plane::through(corner(corners[0]), normal), tag, corners);
        }
        cuboid
    }

    /// The convex hull, with coplanar triangles merged.
    pub fn hull_of(points: &[Vector], tag: u32) -> Result<Self> {
        let flat = || Error::invalid(format!("the hull of {} points has no volume", points.len()));
        if !points.iter().all(|point| point.abs().cmplt(Vector::splat(1e9)).all()) {
            return Err(Error::invalid("a point of the hull is not finite and within 1e9 m"));
        }
        let bounds = Aabb::from_points(points.iter().copied());
        if points.len() < 4 || bounds.extents().min_element() < 1e-6 {
            return Err(flat());
        }
        let centre = bounds.center();
        let centred: Vec<Vector> = points.iter().map(|&point| point - centre).collect();
        let (vertices, triangles) =
            parry3d::transformation::try_convex_hull(&centred).map_err(|_| flat())?;
        let mut sides: Vec<Vector> = (triangles.iter())
            .map(|triangle| triangle.map(|corner| vertices[corner as usize]))
            .map(|[a, b, c]| (b - a).cross(c - a))
            .collect();
        // Large triangles have the truest normals. The planes of their coplanar neighbours then
        // cut nothing more.
        sides.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let mut hull = Self::cuboid(&Aabb::from_points(centred), tag);
        let mut clipper = Clipper::new(1e-5 * bounds.extents().max_element());
        for normal in sides.into_iter().filter_map(Vector::try_normalize) {
            let offset = vertices.iter().map(|&v| normal.dot(v)).fold(f32::MIN, f32::max);
            clipper.clip(&mut hull, Plane { normal, offset }, tag);
        }
        if hull.bulk().volume <= 1e-6 * bounds.volume() {
            return Err(flat());
        }
        Ok(hull.moved(&Isometry::from_translation(centre)))
    }

    /// From its faces' planes, tags and corners, which the caller has checked.
    pub fn from_faces<C: IntoIterator<Item = u32>>(
        vertices: Vec<Vector>,
        faces: impl IntoIterator<Item = (Plane, u32, C)>,
    ) -> Self {
        let mut convex = Self { vertices, ..Self::default() };
        faces.into_iter().for_each(|(plane, tag, corners)| convex.push_face(plane, tag, corners));
        convex
    }

    fn push_face(&mut self, plane: Plane, tag: u32, corners: impl IntoIterator<Item = u32>) {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        self.faces.push(Face { plane, tag, start, end: self.corners.len() as u32 });
    }

    fn clear(&mut self) {
        self.vertices.clear();
        self.faces.clear();
        self.corners.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    pub fn corners(&self, face: &Face) -> &[u32] {
        &self.corners[face.start as usize..face.end as usize]
    }

    pub fn polygon(&self, face: &Face) -> impl Iterator<Item = Vector> + Clone {
        self.corners(face).iter().map(|&corner| self.vertices[corner as usize])
    }

    pub fn face_triangles(&self, face: &Face) -> impl Iterator<Item = [Vector; 3]> + Clone {
        fan(self.corners(face)).map(|corners| corners.map(|at| self.vertices[at as usize]))
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::from_points(self.vertices.iter().copied())
    }

    pub fn bulk(&self) -> Bulk {
        Bulk::of_triangles(self.faces.iter().flat_map(|face| self.face_triangles(face)))
    }

    /// The height above the nearest face: negative inside, and at most the true distance outside.
    pub fn height(&self, point: Vector) -> f32 {
        self.faces.iter().map(|face| face.plane.height(point)).fold(f32::MIN, f32::max)
    }

    pub fn moved(mut self, pose: &Isometry) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex = pose.transform_point(*vertex));
        for Face { plane, .. } in &mut self.faces {
            plane.normal = pose.rotation * plane.normal;
            plane.offset += plane.normal.dot(pose.translation);
        }
        self
    }

    /// No part of `scale` is zero.
    pub fn scaled(mut self, scale: Vector) -> Self {
        self.vertices.iter_mut().for_each(|vertex| *vertex *= scale);
        for face in &mut self.faces {
            let (normal, length) = (face.plane.normal / scale).normalize_and_length();
            face.plane = Plane { normal, offset: face.plane.offset / length };
            if scale.element_product() < 0.0 {
                self.corners[face.start as usize..face.end as usize].reverse();
            }
        }
        self
    }

    /// What the solver collides with. It is centred, so that floats keep its detail.
    pub fn collision_shape(&self) -> (Isometry, Geometry) {
        let bounds = self.bounds();
        let (centre, half) = (bounds.center(), bounds.half_extents());
        let is_upright = |face: &Face| face.plane.normal.abs().max_element() > 1.0 - 1e-7;
        let hull = (!self.faces.iter().all(is_upright)).then(|| self.hull(centre, half)).flatten();
        (Isometry::from_translation(centre), hull.map_or(Geometry::Box(half), Geometry::from))
    }

    fn hull(&self, centre: Vector, half: Vector) -> Option<Hull> {
        // Very short edges have no meaningful direction.
        let weld = 1e-3 * half.min_element();
        let mut points = Vec::with_capacity(self.vertices.len());
        for point in self.vertices.iter().map(|vertex| vertex - centre) {
            if points.iter().all(|kept: &Vector| kept.distance_squared(point) > weld * weld) {
                points.push(point);
            }
        }
        if points.len() == self.vertices.len() {
            let faces = self.faces.iter().map(|face| (face.plane.normal, self.corners(face)));
            return Some(Hull::new(points, faces));
        }
        (points.len() >= 4).then(|| Hull::around(&points).ok())?
    }
}

/// The triangles of a convex polygon.
pub(super) fn fan<T: Copy>(polygon: &[T]) -> impl Iterator<Item = [T; 3]> + Clone {
    (2..polygon.len()).map(|at| [polygon[0], polygon[at - 1], polygon[at]])
}

/// Cuts convex polyhedra, and keeps its buffers between cuts.
#[derive(Default)]
pub struct Clipper {
    /// A vertex within this distance of a plane lies on it.
    tolerance: f32,
    kept: Convex,
    heights: Vec<f32>,
    places: Vec<u32>,
    crossings: Vec<([u32; 2], u32)>,
    on_plane: Vec<bool>,
    rim: Vec<[u32; 2]>,
}

impl Clipper {
    pub fn new(tolerance: f32) -> Self {
        Self { tolerance, ..Self::default() }
    }

    /// With a tolerance a little over the rounding of coordinates within `bounds`.
    pub fn for_bounds(bounds: &Aabb) -> Self {
        Self::new(2e-6 * bounds.mins.abs().max(bounds.maxs.abs()).max_element())
    }

    /// Keeps what is inside the plane, which may be nothing, and gives the new face `tag`.
    /// Returns whether anything was cut off.
    pub fn clip(&mut self, convex: &mut Convex, plane: Plane, tag: u32) -> bool {
        if convex.vertices.iter().all(|&vertex| plane.height(vertex) <= self.tolerance) {
            return false;
        }
        let snap = |height: f32| if height.abs() <= self.tolerance { 0.0 } else { height };
        self.heights.clear();
        self.heights.extend(convex.vertices.iter().map(|&vertex| snap(plane.height(vertex))));
        self.kept.clear();
        if self.heights.iter().any(|&height| height < 0.0) {
            self.places.clear();
            self.places.resize(convex.vertices.len(), u32::MAX);
            self.crossings.clear();
            self.on_plane.clear();
            self.rim.clear();
            convex.faces.iter().for_each(|face| self.clip_face(convex, face));
            self.cap(plane, tag);
        }
        std::mem::swap(convex, &mut self.kept);
        true
    }

    fn clip_face(&mut self, convex: &Convex, face: &Face) {
        let corners = convex.corners(face);
        if corners.iter().all(|&corner| self.heights[corner as usize] >= 0.0) {
            return;
        }
        let start = self.kept.corners.len();
        let mut from = corners[corners.len() - 1];
        for &to in corners {
            let (before, height) = (self.heights[from as usize], self.heights[to as usize]);
            if (before < 0.0 && height > 0.0) || (before > 0.0 && height < 0.0) {
                let crossing = self.crossing(convex, [from.min(to), from.max(to)]);
                self.kept.corners.push(crossing);
            }
            if height <= 0.0 {
                if self.places[to as usize] == u32::MAX {
                    self.places[to as usize] =
                        self.add(convex.vertices[to as usize], height == 0.0);
                }
                self.kept.corners.push(self.places[to as usize]);
            }
            from = to;
        }
        let end = self.kept.corners.len();
        self.kept.faces.push(Face { start: start as u32, end: end as u32, ..*face });
        let mut from = self.kept.corners[end - 1];
        for &to in &self.kept.corners[start..] {
            if self.on_plane[from as usize] && self.on_plane[to as usize] {
                // An edge between two kept faces is no part of the rim.
                match self.rim.iter().position(|&edge| edge == [from, to]) {
                    Some(twin) => drop(self.rim.swap_remove(twin)),
                    None => self.rim.push([to, from]),
                }
            }
            from = to;
        }
    }

    fn add(&mut self, vertex: Vector, on_plane: bool) -> u32 {
        self.kept.vertices.push(vertex);
        self.on_plane.push(on_plane);
        self.on_plane.len() as u32 - 1
    }

    fn crossing(&mut self, convex: &Convex, edge: [u32; 2]) -> u32 {
        if let Some(&(_, vertex)) = self.crossings.iter().find(|(known, _)| *known == edge) {
            return vertex;
        }
        let [a, b] = edge.map(|end| convex.vertices[end as usize]);
        let [above_a, above_b] = edge.map(|end| self.heights[end as usize]);
        let vertex = self.add(a + (b - a) * (above_a / (above_a - above_b)), true);
        self.crossings.push((edge, vertex));
        vertex
    }

    /// Chains the open edges into faces, so that the result is closed whatever the rounding.
    fn cap(&mut self, plane: Plane, tag: u32) {
        while let Some([first, mut next]) = self.rim.pop() {
            let rim = &mut self.rim;
            let rest = std::iter::from_fn(|| {
                let at = rim.iter().position(|edge| edge[0] == next && next != first)?;
                Some(std::mem::replace(&mut next, rim.swap_remove(at)[1]))
            });
            self.kept.push_face(plane, tag, std::iter::once(first).chain(rest));
        }
    }
}
