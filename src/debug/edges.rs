//! The edges that show a shape, in its own frame.

use std::f32::consts::{PI, TAU};

use parry3d::shape::{AxisMask, Shape, TypedShape};

use crate::math::{Aabb, Vector};
use crate::spatial::VOXEL_SIDES;

/// Lines in a full circle.
const SEGMENTS: u32 = 24;
/// Lines each way from the middle of a plane's grid.
const GRID_LINES: i32 = 10;

pub type Draw<'a> = dyn FnMut(Vector, Vector) + 'a;

pub fn cuboid(bounds: &Aabb, draw: &mut Draw) {
    let corners = bounds.vertices();
    Aabb::EDGES_VERTEX_IDS.iter().for_each(|&(from, to)| draw(corners[from], corners[to]));
}

/// The edges of a voxel's open faces.
fn open_edges(bounds: &Aabb, open: AxisMask, draw: &mut Draw) {
    cuboid(bounds, &mut |from, to| {
        let mut faces = [bounds.mins, bounds.maxs].into_iter().zip(VOXEL_SIDES);
        let borders =
            |side: Vector, axis: usize| from[axis] == side[axis] && to[axis] == side[axis];
        if faces.any(|(side, masks)| {
            (0..3).any(|axis| borders(side, axis) && open.contains(masks[axis]))
        }) {
            draw(from, to);
        }
    });
}

/// From `centre + x` toward `centre + y`.
fn arc(centre: Vector, [x, y]: [Vector; 2], angle: f32, draw: &mut Draw) {
    let count = (SEGMENTS as f32 * angle / TAU) as u32;
    let point = |at: u32| {
        let (sine, cosine) = libm::sincosf(angle * at as f32 / count as f32);
        centre + x * cosine + y * sine
    };
    (0..count).for_each(|at| draw(point(at), point(at + 1)));
}

/// Two rims about Y, and four lines between them.
fn tube(ends: [Vector; 2], radius: f32, draw: &mut Draw) {
    let [x, z] = [Vector::X * radius, Vector::Z * radius];
    ends.iter().for_each(|&end| arc(end, [x, z], TAU, draw));
    [x, -x, z, -z].iter().for_each(|&side| draw(ends[0] + side, ends[1] + side));
}

fn polygon(corners: &[Vector], draw: &mut Draw) {
    (0..corners.len()).for_each(|at| draw(corners[at], corners[(at + 1) % corners.len()]));
}

/// Draws at least what lies within `range` of `centre`.
pub fn shape(geometry: &dyn Shape, centre: Vector, range: f32, draw: &mut Draw) {
    let region = Aabb::from_half_extents(centre, Vector::splat(range));
    match geometry.as_typed_shape() {
        TypedShape::Ball(ball) => {
            let [x, y, z] = Vector::AXES.map(|axis| axis * ball.radius);
            [[x, y], [y, z], [z, x]].iter().for_each(|&axes| arc(Vector::ZERO, axes, TAU, draw));
        }
        TypedShape::Capsule(capsule) => {
            let ends = [capsule.segment.a, capsule.segment.b];
            tube(ends, capsule.radius, draw);
            for end in ends {
                let out = (end - capsule.center()).normalize_or_zero() * capsule.radius;
                arc(end, [Vector::X * capsule.radius, out], PI, draw);
                arc(end, [Vector::Z * capsule.radius, out], PI, draw);
            }
        }
        TypedShape::Cylinder(cylinder) => {
            let top = Vector::Y * cylinder.half_height;
            tube([-top, top], cylinder.radius, draw);
        }
        TypedShape::HalfSpace(plane) => {
            let (u, v) = plane.normal.any_orthonormal_pair();
            let middle = centre.reject_from_normalized(plane.normal);
            for at in (-GRID_LINES..=GRID_LINES).map(|at| at as f32 / GRID_LINES as f32) {
                for (across, along) in [(u, v), (v, u)] {
                    draw(
                        middle + (across * at - along) * range,
                        middle + (across * at + along) * range,
                    );
                }
            }
        }
        TypedShape::ConvexPolyhedron(hull) => {
            let mut edges = hull.edges_adj_to_face().to_vec();
            edges.sort_unstable();
            edges.dedup();
            for [from, to] in edges.iter().map(|&edge| hull.edges()[edge as usize].vertices) {
                draw(hull.points()[from as usize], hull.points()[to as usize]);
            }
        }
        TypedShape::TriMesh(mesh) => {
            let faces =
                mesh.bvh().intersect_aabb(&region).map(|face| mesh.indices()[face as usize]);
            let sides = faces.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]);
            let mut edges: Vec<_> = sides.map(|(from, to)| (from.min(to), from.max(to))).collect();
            edges.sort_unstable();
            edges.dedup();
            for (from, to) in edges {
                draw(mesh.vertices()[from as usize], mesh.vertices()[to as usize]);
            }
        }
        TypedShape::HeightField(field) => {
            field.map_elements_in_local_aabb(&region, &mut |_, it| polygon(it.vertices(), draw));
        }
        TypedShape::Voxels(voxels) => {
            let Some(region) = region.intersection(&voxels.local_aabb()) else { return };
            for voxel in voxels.voxels_intersecting_local_aabb(&region) {
                if !voxel.state.is_empty() {
                    open_edges(
                        &voxels.voxel_aabb(voxel.grid_coords),
                        voxel.state.free_faces(),
                        draw,
                    );
                }
            }
        }
        TypedShape::Compound(compound) => {
            for (pose, part) in compound.shapes() {
                let centre = pose.inverse_transform_point(centre);
                shape(&*part.0, centre, range, &mut |from, to| draw(pose * from, pose * to));
            }
        }
        _ => cuboid(&geometry.compute_local_aabb(), draw),
    }
}
