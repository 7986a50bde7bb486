//! What chunks come out with: looks, bonds and hulls.

use super::kit::*;

/// Two posts and a lintel, round an opening from (1, 0) to (2, 2).
fn doorway() -> Model {
    let part = |low: [f32; 3], high: [f32; 3]| Model::cuboid(low.into(), high.into());
    part([0.0; 3], [1.0, 3.0, 0.3])
        .and(part([2.0, 0.0, 0.0], [3.0, 3.0, 0.3]))
        .and(part([0.5, 2.0, 0.0], [2.5, 3.0, 0.3]))
}

/// Its UVs, colours and normals are linear in position, and each side has its own surface.
fn painted() -> Model {
    let mut model = Model::cube();
    for vertex in &mut model.vertices {
        let at = Vector::from(vertex.position);
        (vertex.u, vertex.v, vertex.color, vertex.alpha) =
            (at.x + 2.0 * at.z, at.y, at.into(), at.x);
        vertex.normal = (at - 0.5).normalize().into();
    }
    model.triangles.iter_mut().zip(0..).for_each(|(triangle, at)| triangle.surface = at / 2);
    model
}

#[test]
fn the_outside_keeps_its_uvs_normals_colours_and_surfaces() {
    for noise in [0.0, 0.03] {
        let all =
            Model::of_chunk(painted().cut(FractureDef { noise, levels: 2, ..cells(4) }), NO_INDEX);
        (0..6).for_each(|side| assert_within(0.01, all.area_of(side), 1.0));
        for triangle in all.triangles.iter().filter(|triangle| triangle.surface < 6) {
            for vertex in all.corners(triangle) {
                let at = Vector::from(vertex.position);
                assert_near!(
                    at[triangle.surface as usize / 2],
                    (triangle.surface % 2) as f32,
                    1e-5
                );
                assert_near!(
                    vec3(vertex.u, vertex.v, vertex.alpha),
                    vec3(at.x + 2.0 * at.z, at.y, at.x),
                    1e-4
                );
                assert_near!(Vector::from(vertex.color), at, 1e-4);
                assert_near!(Vector::from(vertex.normal), (at - 0.5).normalize(), 1e-3);
            }
        }
    }
}

#[test]
fn cuts_have_the_interior_surface_and_even_uvs() {
    let solid = painted().solid();
    let asset = cut(solid, FractureDef { interior_uv_scale: 3.0, ..cells(10) });
    let surfaces = list!(talus_asset_get_surfaces(asset) -> SurfaceInfo);
    assert_eq!(
        Vec::from_iter(surfaces.iter().map(|surface| surface.interior)),
        [0, 0, 0, 0, 0, 0, 1]
    );
    assert_eq!(solid_info(solid).interior_surface, 6);
    let all = Model::of_chunk(asset, NO_INDEX);
    for triangle in all.triangles.iter().filter(|triangle| triangle.surface == 6) {
        let ([a, b, c], corners) = (all.points(triangle), all.corners(triangle));
        let [p, q, r] = corners.map(|vertex| glam::vec2(vertex.u, vertex.v));
        let mapped = vec3(p.distance(q), q.distance(r), r.distance(p));
        assert_near!(mapped, 3.0 * vec3(a.distance(b), b.distance(c), c.distance(a)), 1e-4);
        let facing = (b - a).cross(c - a);
        assert_near!(Vector::from(corners[0].normal) * facing.length(), facing, 1e-5);
    }
}

#[test]
fn the_merged_mesh_is_the_leaves_with_a_chunk_on_each_vertex() {
    let asset = painted().cut(FractureDef { levels: 2, ..cells(3) });
    let all = Model::of_chunk(asset, NO_INDEX);
    assert!(all.triangles.is_sorted_by_key(|triangle| triangle.surface));
    for (leaf, info) in leaves(asset) {
        let mut own = all.clone();
        own.triangles
            .retain(|triangle| all.corners(triangle).iter().all(|vertex| vertex.chunk == leaf));
        assert_eq!(own.triangles.len(), Model::of_chunk(asset, leaf).triangles.len());
        assert_within(0.01, own.volume(), info.volume);
    }
    assert_within(0.01, Model::of_chunk(asset, 1).volume(), chunk_infos(asset)[1].volume);
    let (mut vertices, mut triangles) = (0, 0);
    refused!(
        talus_asset_get_mesh(
            asset,
            99,
            null_mut(),
            0,
            0,
            &mut vertices,
            null_mut(),
            0,
            0,
            &mut triangles
        ),
        STATUS_INVALID_ARGUMENT,
        "chunk is 99"
    );
}

#[test]
fn bonds_have_the_area_of_the_cuts() {
    let bricks = FractureDef { pattern: PATTERN_BRICKS, sliver: 0.0, ..cells(30) };
    for def in [cells(30), FractureDef { levels: 2, sliver: 0.0, ..cells(6) }, bricks] {
        let asset = Model::torus().cut(def);
        let (bonds, chunks) = (bond_defs(asset), chunk_infos(asset));
        for (leaf, _) in leaves(asset) {
            let own = bonds.iter().filter(|bond| bond.first == leaf || bond.second == leaf);
            assert_within(
                0.1,
                own.map(|bond| bond.area).sum(),
                Model::of_chunk(asset, leaf).area_of(1),
            );
        }
        for bond in bonds {
            let [from, to] =
                [bond.first, bond.second].map(|at| Vector::from(chunks[at as usize].centroid));
            assert!((to - from).dot(bond.normal.into()) > 0.0);
        }
    }
}

#[test]
fn separate_parts_of_a_cell_are_separate_chunks() {
    let asset = cut_at(doorway().solid(), cells(1), &[v(1.5, 0.0, 0.1), v(1.5, 3.0, 0.1)]);
    let mut volumes: Vec<f32> = leaves(asset).iter().map(|(_, chunk)| chunk.volume).collect();
    volumes.sort_by(f32::total_cmp);
    assert_near!(Vector::from_slice(&volumes), vec3(0.45, 0.45, 1.2), 1e-5);
    assert_eq!((volumes.len(), bond_defs(asset).len()), (3, 2));
}

#[test]
fn a_sliver_joins_its_neighbour_and_leaves_no_cut_inside() {
    let def = FractureDef {
        pattern: PATTERN_SLICES,
        cell_size: v(0.49, 0.0, 0.0),
        jitter: 0.0,
        ..cells(1)
    };
    assert_eq!(leaves(Model::cube().cut(FractureDef { sliver: 0.0, ..def })).len(), 3);
    let asset = Model::cube().cut(def);
    assert_eq!(leaves(asset).len(), 2);
    assert_sound(asset, 1.0);
    assert_within(0.01, Model::of_chunk(asset, NO_INDEX).area_of(1), 2.0);
}

#[test]
fn a_doorway_stays_open_unless_hulls_are_too_few() {
    let solid = doorway().solid();
    let is_open = |def| {
        let sim = Sim::new();
        Thing::new(&sim, anchored(cut(solid, def), Vector::NEG_Y));
        let is_hit = |x, y| sim.first_hit(vec3(x, y, 2.0), Vector::NEG_Z).is_some();
        assert!(is_hit(0.9, 1.0) && is_hit(1.5, 2.1) && is_hit(2.1, 0.1));
        !(is_hit(1.5, 1.0) || is_hit(1.3, 1.7) || is_hit(1.7, 1.7))
    };
    assert!([1, 2, 3, 5, 20].into_iter().all(|count| is_open(cells(count))));
    assert!(!is_open(FractureDef { max_hulls: 1, ..cells(1) }));
    assert!(!is_open(FractureDef { concavity: 1.0, ..cells(1) }));
}

#[test]
fn parts_that_nearly_touch_are_bonded() {
    let pieces = |gap: f32, bond_gap| {
        let asset = Model::cube()
            .and(Model::cube().mapped(|at| at + Vector::Y * (1.0 + gap)))
            .cut(FractureDef { bond_gap, ..cells(1) });
        let sim = Sim::new();
        (Thing::new(&sim, asset).state().pieces, bond_defs(asset))
    };
    let (count, bonds) = pieces(0.001, 0.05);
    assert_eq!(count, 1);
    assert_within(0.1, bonds[0].area, 1.0);
    assert_eq!(
        [pieces(0.08, 0.05).0, pieces(0.5, 0.05).0, pieces(0.5, 0.3).0, pieces(0.001, 0.0).0],
        [1, 2, 1, 2]
    );
}

#[test]
fn a_part_inside_anothers_hull_is_not_thrown_out() {
    let ball_in_ring = Model::torus().and(Model::cuboid(Vector::splat(-0.25), Vector::splat(0.25)));
    assert!(speed_when_cut(ball_in_ring.cut(FractureDef { max_hulls: 1, ..cells(1) })) < 0.1);
}

#[test]
fn small_chunks_are_not_thrown_apart() {
    let solid = Model::torus().mapped(|at| at * 0.15).solid();
    for seed in 0..2 {
        let speed = speed_when_cut(cut(solid, FractureDef { seed, ..cells(150) }));
        assert!(speed < 0.1, "{speed} m/s");
    }
}
