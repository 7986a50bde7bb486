use super::kit::*;

fn pane() -> Model {
    Model::cuboid(vec3(-2.0, -2.0, 0.0), vec3(2.0, 2.0, 0.05))
}

fn pattern(pattern: Pattern, count: u32) -> FractureDef {
    FractureDef { pattern, ..cells(count) }
}

fn count_near(asset: AssetId, place: Vector, reach: f32) -> usize {
    leaves(asset).iter().filter(|(_, chunk)| place.distance(chunk.centroid.into()) < reach).count()
}

fn mean_extents(asset: AssetId) -> Vector {
    let extents = |(_, chunk): &(u32, ChunkInfo)| {
        Vector::from(chunk.bounds_max) - Vector::from(chunk.bounds_min)
    };
    leaves(asset).iter().map(extents).sum::<Vector>() / leaves(asset).len() as f32
}

#[test]
fn every_pattern_is_sound_on_a_torus_smooth_or_rough() {
    let (solid, volume) = (Model::torus().solid(), Model::torus().volume());
    for kind in (PATTERN_UNIFORM..=PATTERN_BRICKS).filter(|&kind| kind != PATTERN_SITES) {
        for noise in [0.0, 0.08] {
            let asset = cut(solid, FractureDef { noise, seed: kind.into(), ..pattern(kind, 12) });
            assert_sound(asset, volume);
            assert!(leaves(asset).len() >= 7, "pattern {kind}");
            assert!(speed_when_cut(asset) < 0.1, "pattern {kind}, noise {noise}");
        }
    }
}

#[test]
fn the_seed_alone_decides_the_bytes() {
    let model = Model::torus().and(Model::cube().without_side(1));
    let bytes = |seed| saved(model.cut(FractureDef { seed, ..cells(10) }));
    let first = bytes(1);
    std::thread::scope(|scope| (0..3).for_each(|_| _ = scope.spawn(|| assert!(bytes(1) == first))));
    assert!(bytes(2) != first);
}

#[test]
fn uniform_sites_fill_the_solid_by_volume() {
    let asset =
        Model::cube().and(Model::cuboid(Vector::X * 3.0, vec3(6.0, 1.0, 1.0))).cut(cells(400));
    let in_cube = count_near(asset, Vector::splat(0.5), 1.0) as f32;
    // A quarter of them, within three standard deviations.
    assert_near!(in_cube, 100.0, 26.0);
}

#[test]
fn clustered_cells_crowd_round_their_foci() {
    let (solid, focus) = (pane().solid(), vec3(1.0, 1.0, 0.0));
    let def = FractureDef {
        foci: 1,
        has_point: 1,
        point: focus.into(),
        radius: 0.2,
        ..pattern(PATTERN_CLUSTERED, 100)
    };
    let crowd = |def| count_near(cut(solid, def), focus, 0.6);
    // That circle is 7% of the pane.
    assert!(crowd(def) > 40);
    assert!(crowd(FractureDef { radius: 5.0, ..def }) < 15);
    assert!(crowd(FractureDef { foci: 8, ..def }) < crowd(def) * 2 / 3);
}

#[test]
fn radial_cells_go_through_the_pane_and_grow_outward() {
    let (solid, hub) = (pane().solid(), vec3(0.5, -0.5, 0.025));
    let def = FractureDef { has_point: 1, point: hub.into(), ..pattern(PATTERN_RADIAL, 60) };
    let asset = cut(solid, def);
    let mut chunks: Vec<_> =
        leaves(asset).iter().map(|(_, c)| (hub.distance(c.centroid.into()), c.volume)).collect();
    chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
    assert_eq!(chunks.len(), 60);
    assert!(chunks[..10].iter().all(|near| chunks[50..].iter().all(|far| far.1 > 5.0 * near.1)));
    assert!(bond_defs(asset).iter().all(|bond| bond.normal.z.abs() < 1e-3));

    let volumes =
        |def| Vec::from_iter(leaves(cut(solid, def)).iter().map(|(_, chunk)| chunk.volume));
    assert_eq!(
        volumes(FractureDef { jitter: 0.0, ..def }),
        volumes(FractureDef { jitter: 0.0, seed: 9, ..def })
    );
    assert_ne!(volumes(def), volumes(FractureDef { seed: 9, ..def }));
    let along_x =
        Model::cube().cut(FractureDef { axis: v(2.0, 0.0, 0.0), ..pattern(PATTERN_RADIAL, 12) });
    assert_near!(mean_extents(along_x).x, 1.0, 1e-4);
}

#[test]
fn stretched_cells_follow_the_grain() {
    let solid = Model::cube().solid();
    let length = |axis: Vector, stretch| {
        let extents = mean_extents(cut(
            solid,
            FractureDef { axis: axis.into(), stretch, ..pattern(PATTERN_STRETCHED, 150) },
        ));
        extents.dot(axis) / extents.x
    };
    assert_near!(length(Vector::Y, 1.0), 1.0, 0.15);
    assert!(length(Vector::Y, 5.0) > 2.5 && length(Vector::Z, 5.0) > 2.5);
}

#[test]
fn given_sites_part_at_their_bisectors() {
    let (solid, mut asset) = (Model::cube().solid(), AssetId::default());
    let sites = [v(0.1, 0.5, 0.5), v(0.5, 0.5, 0.5), v(0.5, 0.5, 0.5), v(9.0, 9.0, 9.0)];
    let pair = cut_at(solid, cells(1), &sites);
    let volumes: Vec<f32> = leaves(pair).iter().map(|(_, chunk)| chunk.volume).collect();
    assert_eq!(volumes.len(), 2);
    assert_near!(volumes[0], 0.3, 1e-5);
    assert_sound(cut_at(solid, cells(1), &sites[3..]), 1.0);

    let def = pattern(PATTERN_SITES, 1);
    refused!(
        talus_solid_fracture(solid, &def, null(), 0, 0, &mut asset),
        STATUS_INVALID_ARGUMENT,
        "sites must be given"
    );
    refused!(
        talus_solid_fracture(solid, &def, &v(f32::NAN, 0.0, 0.0), 1, 12, &mut asset),
        STATUS_INVALID_ARGUMENT,
        "site 0"
    );
}

#[test]
fn slices_make_a_grid_that_jitter_disturbs() {
    let solid = Model::cube().solid();
    let even = cut(solid, FractureDef { jitter: 0.0, ..pattern(PATTERN_SLICES, 27) });
    assert_eq!((leaves(even).len(), bond_defs(even).len()), (27, 54));
    leaves(even).iter().for_each(|(_, chunk)| assert_within(0.01, chunk.volume, 1.0 / 27.0));
    bond_defs(even).iter().for_each(|bond| assert_within(0.01, bond.area, 1.0 / 9.0));

    let uneven = cut(solid, FractureDef { jitter: 1.0, ..pattern(PATTERN_SLICES, 27) });
    assert_sound(uneven, 1.0);
    assert!(leaves(uneven).iter().any(|(_, chunk)| chunk.volume > 1.2 / 27.0));
}

#[test]
fn each_brick_rests_on_the_two_below() {
    let wall = Model::cuboid(Vector::ZERO, vec3(2.0, 0.5, 0.2));
    let asset =
        wall.cut(FractureDef { cell_size: v(0.5, 0.25, 0.0), ..pattern(PATTERN_BRICKS, 1) });
    assert_eq!(leaves(asset).len(), 4 + 5);
    let (beds, heads): (Vec<BondDef>, Vec<_>) =
        bond_defs(asset).iter().partition(|bond| bond.normal.y.abs() > 0.9);
    assert_eq!((beds.len(), heads.len()), (8, 3 + 4));
    beds.iter().chain(&heads).for_each(|bond| assert_within(0.01, bond.area, 0.05));
}

#[test]
fn a_cut_along_a_face_leaves_that_face_as_it_was() {
    let steps = Model::cuboid(Vector::ZERO, vec3(2.0, 1.0, 1.0))
        .and(Model::cuboid(Vector::Y, vec3(1.0, 2.0, 1.0)));
    let asset = steps.cut(FractureDef {
        cell_size: v(0.0, 1.0, 0.0),
        jitter: 0.0,
        ..pattern(PATTERN_SLICES, 1)
    });
    assert_sound(asset, 3.0);
    let all = Model::of_chunk(asset, NO_INDEX);
    assert_within(0.01, all.area_of(0), 14.0);
    assert_within(0.01, all.area_of(1), 2.0);
    assert_within(0.01, bond_defs(asset)[0].area, 1.0);
}

#[test]
fn noise_roughens_the_cuts_and_leaves_the_outside() {
    let (solid, sites) = (Model::cube().solid(), [v(0.25, 0.5, 0.5), v(0.75, 0.5, 0.5)]);
    let rough = |noise, noise_spacing| {
        let asset = cut_at(solid, FractureDef { noise, noise_spacing, ..cells(1) }, &sites);
        assert_sound(asset, 1.0);
        assert_within(10.0, bond_defs(asset)[0].area, 1.0);
        let all = Model::of_chunk(asset, NO_INDEX);
        assert_within(0.01, all.area_of(0), 6.0);
        let cuts: Vec<_> = all.triangles.iter().filter(|triangle| triangle.surface == 1).collect();
        let stray =
            cuts.iter().flat_map(|triangle| all.points(triangle)).map(|at| (at.x - 0.5).abs());
        (stray.fold(0.0, f32::max), cuts.len())
    };
    assert!(rough(0.0, 0.0).0 < 1e-6);
    let ((stray, coarse), (_, fine)) = (rough(0.04, 0.3), rough(0.04, 0.1));
    assert!((0.01..0.085).contains(&stray), "{stray}");
    assert!(fine > 4 * coarse);
}

#[test]
fn levels_nest_and_bonds_go_where_support_is() {
    let (solid, def) =
        (Model::cube().solid(), FractureDef { levels: 3, subcells: 3, substance: 5, ..cells(4) });
    for (support_level, supports) in [(0, 36), (1, 4), (2, 12)] {
        let asset = cut(solid, FractureDef { support_level, ..def });
        assert_sound(asset, 1.0);
        let chunks = chunk_infos(asset);
        let per_depth =
            [0, 1, 2, 3].map(|depth| chunks.iter().filter(|chunk| chunk.depth == depth).count());
        assert_eq!((per_depth, asset_info(asset).support_chunks), ([1, 4, 12, 36], supports));
        assert!(chunks.iter().all(|chunk| chunk.substance == 5));
    }
    // The first level is cut alike, so its bonds are those of a fracture that stops there.
    let area = |def| bond_defs(cut(solid, def)).iter().map(|bond| bond.area).sum::<f32>();
    assert_within(0.01, area(FractureDef { support_level: 1, ..def }), area(cells(4)));
}

#[test]
fn clusters_are_connected_and_of_like_size() {
    let asset = pane().cut(FractureDef { clusters: 5, ..cells(60) });
    let (chunks, bonds) = (chunk_infos(asset), bond_defs(asset));
    assert_eq!((chunks[0].children, leaves(asset).len()), (5, 60));
    for (cluster, info) in (0..).zip(&chunks).filter(|(_, chunk)| chunk.parent == 0) {
        assert!(info.volume < 0.45 * chunks[0].volume);
        let mut reached = Vec::from_iter((0..).find(|&at| chunks[at as usize].parent == cluster));
        for _ in 0..info.children {
            for (from, to) in bonds.iter().flat_map(|b| [(b.first, b.second), (b.second, b.first)])
            {
                if reached.contains(&from)
                    && !reached.contains(&to)
                    && chunks[to as usize].parent == cluster
                {
                    reached.push(to);
                }
            }
        }
        assert_eq!(reached.len() as u32, info.children);
    }
}
