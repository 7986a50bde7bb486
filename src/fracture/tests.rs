//! Geometry against theory.

use super::voronoi::{self, Part};
use super::*;
use crate::math::{Aabb, Isometry, Random, Rotation, Vector};

fn block(mins: [f32; 3], maxs: [f32; 3]) -> Convex {
    Convex::cuboid(&Aabb::new(mins.into(), maxs.into()), 0)
}

fn part(solid: Convex, cells: u32) -> Part {
    Part { solid, cells, subcells: 0, substance: 0 }
}

#[track_caller]
fn assert_near(found: f32, expected: f32) {
    assert!((found / expected - 1.0).abs() < 1e-3, "{found} is not {expected}");
}

fn area(bonds: &[Bond]) -> f32 {
    bonds.iter().map(|bond| bond.section.area).sum()
}

#[test]
fn a_turned_box_keeps_six_faces_and_its_inertia_through_a_hull() {
    let pose = Isometry::from_parts(Vector::splat(5.0), Rotation::from_xyzw(0.1, 0.5, 0.5, 0.7));
    let hull = Convex::hull_of(&block([0.0; 3], [1.0, 2.0, 3.0]).moved(&pose).vertices, 0).unwrap();
    assert_eq!(hull.faces.len(), 6);
    let axis = pose.rotation * Vector::X;
    assert_near(hull.bulk().volume, 6.0);
    assert_near(axis.dot(hull.bulk().inertia(1.0) * axis), 6.0 * (4.0 + 9.0) / 12.0);
}

#[test]
fn voronoi_cells_are_closed_and_fill_the_solid() {
    let solid = block([20.0, 0.0, 0.0], [24.0, 2.0, 0.5]);
    let lattice =
        (0..64).map(|at| Vector::new(20.25 + (at / 8) as f32 / 2.0, (at % 8) as f32 / 4.0, 0.25));
    let scattered = (0..20).map(|seed| voronoi::scatter(&solid, 200, &mut Random::new(seed)));
    for sites in scattered.chain([lattice.collect()]) {
        let cells = voronoi::diagram(&solid, &sites, 1).cells;
        assert_near(cells.iter().map(|cell| cell.bulk().volume).sum(), 4.0);
        for cell in &cells {
            let edges = cell.faces.iter().map(|face| cell.corners(face).len()).sum::<usize>() / 2;
            assert_eq!(cell.vertices.len() + cell.faces.len(), edges + 2);
        }
    }
}

#[test]
fn bonds_found_by_touch_are_the_voronoi_faces() {
    let asset = voronoi::fracture(vec![part(block([0.0; 3], [2.0; 3]), 60)], 3).unwrap();
    let skins: Vec<Skin> = asset.supports().map(|chunk| asset.skin(chunk)).collect();
    assert_near(area(&find_bonds(&skins, asset.default_gap(), |_, _| true)), area(&asset.bonds));
    let floor = asset.anchor_bonds(Anchor::Side { direction: Vector::NEG_Y, depth: 0.0 });
    assert_near(area(&floor), 4.0);
}

#[test]
fn parts_bond_over_the_area_that_they_share() {
    let base = || part(block([0.0; 3], [4.0, 1.0, 4.0]), 1);
    for sunk in [0.0, 0.1] {
        let top = part(block([1.0, 1.0 - sunk, 1.0], [1.5, 2.0, 3.0]), 1);
        let asset = voronoi::fracture(vec![top, base()], 0).unwrap();
        let [Bond { section, .. }] = asset.bonds[..] else { panic!("{:?}", asset.bonds) };
        assert_near(section.area, 1.0);
        assert_near(section.normal.y, -1.0);
        assert_near(section.second_moments[0].max(section.second_moments[1]), 0.5 * 8.0 / 12.0);
        let scaled = section.scaled(Vector::new(-2.0, 7.0, 3.0));
        assert_near(scaled.second_moments[0].max(scaled.second_moments[1]), 216.0 / 12.0);
        assert_near(scaled.extents[0].max(scaled.extents[1]), 3.0);
    }
}
