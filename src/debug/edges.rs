//! The edges that show a shape, in its own frame.

use std::f32::consts::{PI, TAU};

use parry3d::shape::AxisMask;

use crate::math::{Aabb, Vector};
use crate::spatial::{Bounds, Geometry, VOXEL_SIDES};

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

/// Draws at least what lies within `range` of `centre`.
pub fn shape(geometry: &Geometry, centre: Vector, range: f32, draw: &mut Draw) {
    let region = Aabb::from_half_extents(centre, Vector::splat(range));
    let near = Bounds::from(&region);
    let mut sides = Vec::new();
    let mut add_sides = |&[a, b, c]: &[Vector; 3], _: u32| {
        let ordered = |(from, to): (Vector, Vector)| {
            let ends = [from, to].map(|end| end.to_array().map(f32::to_bits));
            [ends[0].min(ends[1]), ends[0].max(ends[1])]
        };
        sides.extend([(a, b), (b, c), (c, a)].map(ordered));
        0.0
    };
    match geometry {
        Geometry::Sphere(radius) => {
            let [x, y, z] = Vector::AXES.map(|axis| axis * radius);
            [[x, y], [y, z], [z, x]].iter().for_each(|&axes| arc(Vector::ZERO, axes, TAU, draw));
        }
        &Geometry::Capsule { half_height, radius } => {
            tube([Vector::Y * -half_height, Vector::Y * half_height], radius, draw);
            for up in [Vector::NEG_Y, Vector::Y] {
                arc(up * half_height, [Vector::X * radius, up * radius], PI, draw);
                arc(up * half_height, [Vector::Z * radius, up * radius], PI, draw);
            }
        }
        &Geometry::Cylinder { half_height, radius } => {
            tube([Vector::Y * -half_height, Vector::Y * half_height], radius, draw);
        }
        &Geometry::Plane(normal) => {
            let (u, v) = normal.any_orthonormal_pair();
            let middle = centre.reject_from_normalized(normal);
            for at in (-GRID_LINES..=GRID_LINES).map(|at| at as f32 / GRID_LINES as f32) {
                for (across, along) in [(u, v), (v, u)] {
                    draw(
                        middle + (across * at - along) * range,
                        middle + (across * at + along) * range,
                    );
                }
            }
        }
        Geometry::Hull(hull) => {
            for (&start, corner) in hull.points().iter().zip(0..) {
                let onward = hull.spokes(corner as usize).filter(|spoke| spoke.to > corner);
                onward.for_each(|spoke| draw(start, hull.points()[spoke.to as usize]));
            }
        }
        Geometry::Mesh(mesh) => mesh.visit(&near, 0.0, &mut add_sides),
        Geometry::HeightField(field) => field.visit(&near, 0.0, &mut add_sides),
        Geometry::Voxels(voxels) => {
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
        Geometry::Compound(compound) => {
            for (pose, part) in compound.parts() {
                let centre = pose.inverse_transform_point(centre);
                shape(part, centre, range, &mut |from, to| draw(pose * from, pose * to));
            }
        }
        Geometry::Box(_) => cuboid(&geometry.bounds(), draw),
    }
    // Two triangles share most of their sides.
    sides.sort_unstable();
    sides.dedup();
    for [from, to] in sides.into_iter().map(|ends| ends.map(|end| end.map(f32::from_bits))) {
        draw(from.into(), to.into());
    }
}
