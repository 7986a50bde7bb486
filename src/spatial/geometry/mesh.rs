//! A triangle mesh. Its scaled copies share its triangles and its tree.

use std::ops::Range;

use serde::{Deserialize, Serialize, Serializer};

use super::tree::{Mapped, Tree};
use crate::id::Shared;
use crate::math::{Aabb, Matrix, Vector};
use crate::spatial::bounds::Bounds;
use crate::spatial::walk::Reach;

#[derive(Serialize, Deserialize)]
pub struct TriangleMesh {
    triangles: Shared<Triangles>,
    map: Option<Matrix>,
    /// It lies in its own XZ plane, and what is below that passes through it.
    is_one_sided: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Face {
    pub corners: [u32; 3],
    /// The host's.
    pub number: u32,
}

/// A twig's cargo is two words for each triangle, and then their vertices. The first word is the
/// triangle's number. The second has a byte for each corner, which says at which word it starts.
#[derive(Deserialize)]
#[serde(from = "(Vec<Vector>, Vec<Face>)")]
struct Triangles(Tree);

impl From<(Vec<Vector>, Vec<Face>)> for Triangles {
    fn from((vertices, faces): (Vec<Vector>, Vec<Face>)) -> Self {
        let corners = |face: &Face| face.corners.map(|corner| vertices[corner as usize]);
        let boxes = faces.iter().map(|face| Bounds::of_triangle(&corners(face)));
        Self(Tree::new(boxes, |items, cargo| {
            let first = 2 * items.len();
            cargo.resize(first, 0);
            for (at, face) in items.iter().map(|&item| &faces[item as usize]).enumerate() {
                let [a, b, c] = corners(face).map(|corner| {
                    let (words, known) = (bits(corner), cargo[first..].as_chunks::<3>().0);
                    let (place, count) = (known.iter().rposition(|it| *it == words), known.len());
                    if place.is_none() {
                        cargo.extend(words);
                    }
                    (first + 3 * place.unwrap_or(count)) as u8
                });
                (cargo[2 * at], cargo[2 * at + 1]) =
                    (face.number, u32::from_le_bytes([a, b, c, 0]));
            }
        }))
    }
}

fn bits(vertex: Vector) -> [u32; 3] {
    vertex.to_array().map(f32::to_bits)
}

#[inline(always)]
fn corners_in(cargo: &[u32], triangle: usize) -> [Vector; 3] {
    let [a, b, c, _] = cargo[2 * triangle + 1].to_le_bytes();
    let vertex = |start: u8| Vector::from_slice(bytemuck::cast_slice(&cargo[start.into()..][..3]));
    [vertex(a), vertex(b), vertex(c)]
}

/// The tree is built again from the faces in their first order, and so comes out the same.
impl Serialize for Triangles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.indexed().serialize(serializer)
    }
}

impl Triangles {
    /// Each one's number and corners.
    fn all(&self) -> Vec<(u32, [Vector; 3])> {
        let mut all = Vec::new();
        self.0.each_run(|cargo, run| {
            all.extend(run.map(|at| (cargo[2 * at], corners_in(cargo, at))))
        });
        all.sort_unstable_by_key(|&(number, _)| number);
        all
    }

    fn indexed(&self) -> (Vec<Vector>, Vec<Face>) {
        let all = self.all();
        let corner = |at: usize| all[at / 3].1[at % 3];
        let mut uses: Vec<_> = (0..3 * all.len()).map(|at| (bits(corner(at)), at as u32)).collect();
        uses.sort_unstable();
        // First the earliest corner in the same place, and then the vertex.
        let mut indices = vec![0; uses.len()];
        for same in uses.chunk_by(|a, b| a.0 == b.0) {
            same.iter().for_each(|&(_, at)| indices[at as usize] = same[0].1);
        }
        let mut vertices = Vec::new();
        for at in 0..indices.len() {
            let earliest = indices[at] as usize;
            indices[at] = if earliest == at { vertices.len() as u32 } else { indices[earliest] };
            vertices.extend((earliest == at).then(|| corner(at)));
        }
        let faces = indices.as_chunks().0.iter().zip(&all);
        (vertices, faces.map(|(&corners, &(number, _))| Face { corners, number }).collect())
    }
}

impl TriangleMesh {
    /// There is at least one face, and their numbers rise.
    pub fn new(vertices: Vec<Vector>, faces: Vec<Face>) -> Self {
        Self { triangles: Shared::new((vertices, faces).into()), map: None, is_one_sided: false }
    }

    /// A rectangle that faces up Y.
    pub fn rectangle(half_x: f32, half_z: f32, is_one_sided: bool) -> Self {
        let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
        let vertices = corners.map(|(x, z)| Vector::new(x * half_x, 0.0, z * half_z));
        let faces = [0, 1].map(|number| Face { corners: [0, number + 1, number + 2], number });
        Self { is_one_sided, ..Self::new(vertices.into(), faces.into()) }
    }

    /// The normal of a one-sided rectangle, which passes through the origin.
    #[inline]
    pub fn front(&self) -> Option<Vector> {
        let mapped = |map: Matrix| map.inverse().row(1).normalize_or(Vector::Y);
        self.is_one_sided.then(|| self.map.map_or(Vector::Y, mapped))
    }

    /// Under a linear map.
    pub fn stretched(&self, map: &Matrix) -> Self {
        let map = self.map.map_or(*map, |own| *map * own);
        Self { triangles: self.triangles.clone(), map: Some(map), ..*self }
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let bounds = Aabb::from(self.triangles.0.bounds);
        self.map.map_or(bounds, |map| {
            Aabb::from_half_extents(map * bounds.center(), map.abs() * bounds.half_extents())
        })
    }

    /// In no useful order, but the same everywhere. A mirror image's face inward.
    pub fn each_triangle(&self, mut visit: impl FnMut([Vector; 3])) {
        self.triangles.0.each_run(|cargo, run| {
            for corners in run.map(|at| corners_in(cargo, at)) {
                visit(self.map.map_or(corners, |map| corners.map(|corner| map * corner)));
            }
        });
    }

    /// In rising order.
    pub fn numbers(&self) -> Vec<u32> {
        self.triangles.all().into_iter().map(|(number, _)| number).collect()
    }

    /// Its vertices, one to a place, and its faces by number. A mirror image's still face outward.
    pub fn indexed(&self) -> (Vec<Vector>, Vec<Face>) {
        let (mut vertices, mut faces) = self.triangles.indexed();
        if let Some(map) = self.map {
            vertices.iter_mut().for_each(|vertex| *vertex = map * *vertex);
            if map.determinant() < 0.0 {
                faces.iter_mut().for_each(|face| face.corners.swap(1, 2));
            }
        }
        (vertices, faces)
    }

    /// Visits the triangles whose bounds are within `limit`, roughly nearest first, with their
    /// numbers. Each visit returns the limit from then on; a negative one ends the search.
    #[inline(always)]
    pub fn visit(
        &self,
        reach: &impl Reach,
        limit: f32,
        visit: &mut impl FnMut(&[Vector; 3], u32) -> f32,
    ) {
        let tree = &self.triangles.0;
        let Some(map) = self.map else {
            return tree.visit(
                reach,
                limit,
                #[inline(always)]
                |cargo, run, limit| visit_run(cargo, run, reach, limit, |corners| corners, visit),
            );
        };
        let is_mirrored = map.determinant() < 0.0;
        let place = |[a, b, c]: [Vector; 3]| match is_mirrored {
            true => [map * a, map * c, map * b],
            false => [map * a, map * b, map * c],
        };
        let mapped = Mapped { reach, map: [map.row(0), map.row(1), map.row(2)] };
        tree.visit(&mapped, limit, |cargo, run, limit| {
            visit_run(cargo, run, reach, limit, place, visit)
        });
    }
}

#[inline(always)]
fn visit_run(
    cargo: &[u32],
    run: Range<usize>,
    reach: &impl Reach,
    mut limit: f32,
    place: impl Fn([Vector; 3]) -> [Vector; 3],
    visit: &mut impl FnMut(&[Vector; 3], u32) -> f32,
) -> f32 {
    let at = |lane: usize| (run.start + lane).min(run.end - 1);
    let triangles = [
        place(corners_in(cargo, at(0))),
        place(corners_in(cargo, at(1))),
        place(corners_in(cargo, at(2))),
        place(corners_in(cargo, at(3))),
    ];
    let (near, mut lanes) = reach.measure_triangles(&triangles, limit);
    lanes &= (1 << run.len()) - 1;
    while lanes != 0 {
        let lane = lanes.trailing_zeros() as usize % 4;
        lanes &= lanes - 1;
        if near.as_array()[lane] <= limit {
            limit = visit(&triangles[lane], cargo[2 * at(lane)]);
        }
    }
    limit
}
