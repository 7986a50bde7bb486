//! Each test is checked against an independent measure: parry's distance on shapes of ordinary
//! size, every piece in turn, or geometry.

use std::sync::Arc;

use parry3d::query;
use parry3d::shape::{SharedShape, Voxels};

use super::*;
use crate::math::{Random, Rotation};
use crate::spatial::{Face, HeightField, HeightGrid, Hull, TriangleMesh};

/// A third are square to the axes and on a grid, where faces and edges tie.
fn random_pose(random: &mut Random, spread: f32) -> Isometry {
    let position = random.direction() * random.between(0.0, spread);
    match random.below(3) {
        0 => Isometry::from_translation((position * 2.0).round() * 0.5),
        _ => Isometry::from_parts(position, Rotation::from_scaled_axis(random.direction() * 2.5)),
    }
}

fn random_direction(random: &mut Random) -> Vector {
    let direction = random.direction();
    if random.below(4) == 0 { direction.round().normalize() } else { direction }
}

/// A convex shape as parry has it, and as we do.
struct Sample(SharedShape, Option<Geometry>);

impl Sample {
    fn at(&self, pose: &Isometry) -> Solid<'_> {
        match &self.1 {
            Some(geometry) => Solid::new(geometry, pose),
            None => triangle(*self.0.as_triangle().unwrap().vertices(), pose),
        }
    }
}

fn triangle(corners: [Vector; 3], pose: &Isometry) -> Solid<'static> {
    let frame = Frame::new(pose.translation, pose.rotation);
    Solid::Convex(Convex { core: Core::Triangle(corners), radius: 0.0, frame })
}

fn mesh((vertices, triangles): (Vec<Vector>, Vec<[u32; 3]>)) -> Geometry {
    let faces = triangles.into_iter().zip(0..).map(|(corners, number)| Face { corners, number });
    Geometry::Mesh(Arc::new(TriangleMesh::new(vertices, faces.collect())))
}

fn random_convex(random: &mut Random) -> Sample {
    let [x, y, z] = [(); 3].map(|_| 0.25 * (1 + random.below(5)) as f32);
    let points: Vec<_> = (0..12).map(|_| random.direction() * Vector::new(x, y, z)).collect();
    let (theirs, ours) = match random.below(7) {
        0 => (SharedShape::ball(x), Geometry::Sphere(x)),
        1 => (SharedShape::capsule_y(y, x), Geometry::Capsule { half_height: y, radius: x }),
        2 => (SharedShape::cylinder(y, x), Geometry::Cylinder { half_height: y, radius: x }),
        3 => (SharedShape::convex_hull(&points).unwrap(), Hull::around(&points).unwrap().into()),
        4 => return Sample(SharedShape::triangle(points[0], points[1], points[2]), None),
        _ => (SharedShape::cuboid(x, y, z), Geometry::Box(Vector::new(x, y, z))),
    };
    Sample(theirs, Some(ours))
}

#[test]
fn gaps_agree_with_parry_and_depths_are_the_shortest_way_out() {
    let random = &mut Random::new(2);
    for round in 0..6000 {
        let (a, b) = (random_convex(random), random_convex(random));
        let (at_a, at_b) = (random_pose(random, 2.5), random_pose(random, 1.0));
        let (first, second) = (a.at(&at_a), b.at(&at_b));
        let gap = first.gap(f32::MAX, &second).unwrap();
        let (Solid::Convex(own), Solid::Convex(other)) = (first, second) else { unreachable!() };
        // No plane shows more room than the true gap, and the right one shows all of it.
        let room = |axis: Vector| {
            let axis = axis.as_dvec3();
            (axis.dot(own.support(-axis) - other.support(axis)) - own.radius - other.radius) as f32
        };
        assert!((room(gap.normal) - gap.distance).abs() < 1e-4, "{round}: {gap:?}");
        for _ in 0..20 {
            let nearby = (gap.normal + random.direction() * 0.05).normalize();
            assert!(room(random.direction()).max(room(nearby)) < gap.distance + 2e-3, "{round}");
        }
        let to_surface = Solid::point(gap.point).gap(f32::MAX, &second).unwrap();
        assert!(to_surface.distance.abs() < 2e-3, "{round}: {gap:?} {to_surface:?}");
        if gap.distance.abs() > 1e-5 {
            assert_eq!(first.overlaps(&second), gap.distance < 0.0, "{round}");
        }
        let theirs = query::distance(&at_a, &*a.0.0, &at_b, &*b.0.0).unwrap().distance;
        assert!(gap.distance < theirs + 1e-3, "{round}: {gap:?} against {theirs}");
    }
}

#[test]
fn casts_stop_where_the_gap_first_closes() {
    let random = &mut Random::new(3);
    let mut hits = 0;
    for round in 0..12000 {
        let (a, mut b) = (random_convex(random), random_convex(random));
        if round % 11 == 0 {
            let normal = random_direction(random);
            b = Sample(SharedShape::halfspace(normal), Some(Geometry::Plane(normal)));
        }
        let (at_a, at_b) = (random_pose(random, 4.0), random_pose(random, 1.0));
        let (mut mover, mut target) = (a.at(&at_a), b.at(&at_b));
        match round % 4 {
            0 => mover = Solid::point(at_a.translation),
            1 => mover = Solid::sphere(at_a.translation, 0.5),
            2 => std::mem::swap(&mut mover, &mut target),
            _ => {}
        }
        let aimed = (random.direction() - at_a.translation).normalize();
        let direction = if random.below(2) == 0 { aimed } else { random_direction(random) };
        let gap_at = |t: f32| mover.moved(direction * t).gap(f32::MAX, &target).unwrap().distance;
        let impact = mover.cast(direction, 5.0, &target);
        let clear = impact.map_or(5.0, |impact| impact.distance);
        if impact.is_some_and(|impact| impact.inside) {
            assert!(gap_at(0.0) < 0.0, "{round}");
            continue;
        }
        assert!((0..=12).all(|at| gap_at(clear * at as f32 / 12.0) > -2e-4), "{round}: {impact:?}");
        let Some(impact) = impact else { continue };
        hits += 1;
        assert!(gap_at(clear).abs() < 2e-4, "{round}: {impact:?}");
        assert!(impact.normal.is_normalized() && impact.normal.dot(direction) < 1e-3, "{round}");
        for shape in [mover.moved(direction * clear), target] {
            let to_surface = Solid::point(impact.point).gap(f32::MAX, &shape).unwrap();
            assert!(to_surface.distance.abs() < 1e-3, "{round}: {impact:?} {to_surface:?}");
        }
        let backed_off = mover.moved(direction * clear + impact.normal * 0.1);
        let room = backed_off.gap(f32::MAX, &target).unwrap().distance;
        assert!((room - 0.1).abs() < 1e-3, "{round}: {impact:?} leaves {room}");
    }
    assert!(hits > 2500, "{hits}");
}

/// A shape of many pieces, and those pieces.
fn random_composite(random: &mut Random, kind: usize) -> (Geometry, Vec<(Isometry, Sample)>) {
    let field = HeightField::from(HeightGrid {
        columns: 7,
        rows: 5,
        heights: (0..35).map(|_| random.unit()).collect(),
        holes: (0..24).map(|cell| cell == 8).collect(),
        spacing: Vector::new(1.0, 1.5, 1.25),
        mirrored: random.below(2) == 0,
    });
    let (vertices, faces) = field.triangles();
    let triangles = faces.iter().map(|face| {
        let [a, b, c] = face.map(|corner| vertices[corner as usize]);
        (Isometry::IDENTITY, Sample(SharedShape::triangle(a, b, c), None))
    });
    match kind {
        0 => (Geometry::HeightField(Arc::new(field)), triangles.collect()),
        1 => (mesh(field.triangles()), triangles.collect()),
        2 => {
            let size = Vector::new(0.3, 0.4, 0.5);
            let cells: Vec<_> = (0..60).map(|_| (random.direction() * 6.0).as_ivec3()).collect();
            let cube = |cell: &glam::IVec3| {
                let sample =
                    Sample(SharedShape::cuboid(0.15, 0.2, 0.25), Some(Geometry::Box(size / 2.0)));
                (Isometry::from_translation((cell.as_vec3() + 0.5) * size), sample)
            };
            (
                Geometry::Voxels(Arc::new(Voxels::new(size, &cells))),
                cells.iter().map(cube).collect(),
            )
        }
        _ => {
            let parts = (0..12).map(|_| (random_pose(random, 3.0), random_convex(random)));
            let parts: Vec<_> = parts.filter(|(_, part)| part.1.is_some()).collect();
            let ours = parts.iter().map(|(pose, part)| (*pose, part.1.clone().unwrap()));
            (Geometry::compound(ours.collect()), parts)
        }
    }
}

#[test]
fn composites_give_what_their_pieces_give() {
    let random = &mut Random::new(4);
    let mut hits = [0; 4];
    for round in 0..600 {
        let (shape, pieces) = random_composite(random, round % 4);
        let (pose, other) = (random_pose(random, 1.0), random_convex(random));
        let whole = Solid::new(&shape, &pose);
        let pieces: Vec<_> = pieces.iter().map(|(at, it)| it.at(&(pose * at))).collect();
        let start =
            Isometry::from_parts(random.direction() * 4.0, random_pose(random, 0.0).rotation);
        let direction = (random.direction() - start.translation).normalize();
        let mover = match round % 3 {
            0 => Solid::point(start.translation),
            _ => other.at(&start),
        };
        let near =
            |a: Option<f32>, b: Option<f32>| (a.unwrap_or(-9.0) - b.unwrap_or(-9.0)).abs() < 1e-3;
        let casts = pieces.iter().filter_map(|piece| mover.cast(direction, 6.0, piece));
        let first = casts.map(|impact| impact.distance).reduce(f32::min);
        assert!(near(mover.cast(direction, 6.0, &whole).map(|it| it.distance), first), "{round}");
        assert!(near(whole.cast(-direction, 6.0, &mover).map(|it| it.distance), first), "{round}");
        hits[round % 4] += usize::from(first.is_some());
        let mover = mover.moved(direction * 2.0);
        let gaps = pieces.iter().filter_map(|piece| mover.gap(f32::MAX, piece));
        let least = gaps.map(|gap| gap.distance).reduce(f32::min);
        assert!(near(mover.gap(f32::MAX, &whole).map(|gap| gap.distance), least), "{round}");
        assert_eq!(whole.overlaps(&mover), least.unwrap() <= 0.0, "{round}");
        let gap = least.unwrap().max(0.0);
        assert!(
            mover.is_within(gap + 0.01, &whole) && whole.is_within(gap + 0.01, &mover),
            "{round}"
        );
        assert!(gap < 0.01 || !mover.is_within(gap - 0.01, &whole), "{round}");
        if let Some((way, depth)) = Solid::push_out(&[mover], &[whole]) {
            let left = mover.moved(way * depth).gap(f32::MAX, &whole).unwrap().distance;
            assert!(left.abs() < 1e-3 && depth > -least.unwrap() - 1e-3, "{round}: {left}");
        }
    }
    assert!(hits.iter().all(|&hits| hits > 60), "{hits:?}");
}

#[test]
fn small_shapes_land_exactly_on_huge_ones() {
    let random = &mut Random::new(5);
    let corners = [(-1.0, -1.0), (-1.0, 1.0), (1.0, 1.0), (1.0, -1.0)];
    let top = corners.map(|(x, z)| Vector::new(x, 0.0, z) * 5000.0);
    let slab: Vec<_> = top.iter().flat_map(|&corner| [corner, corner - Vector::Y]).collect();
    let sunk = Isometry::translation(0.0, -0.5, 0.0);
    let floors = [
        (Geometry::Box(Vector::new(5000.0, 0.5, 5000.0)), sunk),
        (Geometry::Cylinder { half_height: 0.5, radius: 8000.0 }, sunk),
        (Hull::around(&slab).unwrap().into(), Isometry::IDENTITY),
        (mesh((top.to_vec(), vec![[0, 1, 2], [0, 2, 3]])), Isometry::IDENTITY),
    ];
    for round in 0..2000 {
        let (floor, pose) = &floors[round % 4];
        let (shape, mut start) = (random_convex(random), random_pose(random, 4000.0));
        start.translation.y = 0.0;
        let below = -shape.0.compute_aabb(&start).mins.y;
        start.translation.y = random.between(3.0, 200.0);
        let direction = (random_direction(random) - Vector::Y * 2.0).normalize();
        let impact = shape.at(&start).cast(direction, 1e4, &Solid::new(floor, pose)).unwrap();
        let height = start.translation.y + impact.distance * direction.y;
        assert!((height - below).abs() < 1e-4, "{round}: {impact:?}");
        assert!(impact.normal.distance(Vector::Y) < 1e-4, "{round}: {impact:?}");
    }
}
