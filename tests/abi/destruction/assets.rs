//! Making assets, and refusing bad ones.

use std::ptr::null;

use super::kit::*;

#[track_caller]
fn assert_refused(plan: &Plan, texts: [&str; 2]) {
    refused!(plan.try_build(&mut AssetId::default()), STATUS_INVALID_ARGUMENT, texts[0], texts[1]);
}

#[test]
fn bad_hierarchies_bonds_and_chunks_are_refused_by_name() {
    let spoiled = |spoil: &dyn Fn(&mut Plan)| {
        let mut plan = Plan::cubes([4, 1, 1]);
        spoil(&mut plan);
        plan
    };
    let bond = |first, second| BondDef { first, second, ..BondDef::default() };
    assert_refused(&spoiled(&|plan| plan.chunks[2].parent = 2), ["chunk 2", "cycle"]);
    let ring = spoiled(&|plan| (plan.chunks[1].parent, plan.chunks[3].parent) = (3, 1));
    assert_refused(&ring, ["chunk ", "cycle"]);
    assert_refused(&spoiled(&|plan| plan.chunks[1].parent = 9), ["chunk 1", "parent 9 is missing"]);
    assert_refused(&spoiled(&|plan| plan.bonds.push(bond(0, 7))), ["bond 0", "chunk 7 is missing"]);
    assert_refused(&spoiled(&|plan| plan.bonds.push(bond(0, 3))), ["bond 0", "do not touch"]);
    assert_refused(&spoiled(&|plan| plan.bonds.push(bond(1, 1))), ["bond 0", "the same"]);
    assert_refused(&spoiled(&|plan| _ = plan.hulls.pop()), ["chunk 3", "no volume"]);
    assert_refused(&spoiled(&|plan| plan.hulls[1].chunk = 4), ["hulls[1]", "chunk 4 is missing"]);
    assert_refused(&spoiled(&|plan| plan.hulls[2].offset.y = f32::NAN), ["hulls[2]", "offset.y"]);
    let nested = spoiled(&|plan| {
        plan.chunks[0].support = 1;
        plan.cluster([0], true);
    });
    assert_refused(&nested, ["chunk 0", "so is one above it"]);
    let held = spoiled(&|plan| {
        plan.cluster([0], true);
        plan.bonds.push(bond(0, 1));
    });
    assert_refused(&held, ["bond 0", "chunk 0 is not a support chunk"]);
    assert_refused(&Plan::default(), ["at least one", "chunk"]);
}

#[test]
fn too_many_cells_are_refused_before_any_is_cut() {
    let part = PartDef { shape: cube(), cells: 2000, subcells: 2000, ..PartDef::default() };
    let mut asset = AssetId::default();
    refused!(talus_asset_create_voronoi(&part, 1, part.size, 0, &mut asset), STATUS_LIMIT, "limit");
}

#[test]
fn bonds_are_found_where_chunks_touch_with_their_true_sections() {
    let mut plan = Plan::grid([3, 2, 1], vec3(1.0, 0.5, 0.2));
    let bonds = bond_defs(plan.build());
    assert_eq!(bonds.len(), 2 * 2 + 3);
    let across = bonds.iter().find(|bond| (bond.first, bond.second) == (0, 1)).unwrap();
    assert_near!(across.area, 0.1, 1e-6);
    assert_near!(Vector::from(across.centroid), vec3(1.0, 0.25, 0.1), 1e-6);
    assert_near!(Vector::from(across.normal), Vector::X, 1e-6);
    assert_within(0.01, across.second_moment_u.max(across.second_moment_v), 0.2 * 0.125 / 12.0);

    plan.hulls.iter_mut().for_each(|hull| hull.offset.x *= 1.02);
    assert_eq!(asset_info(plan.build()).bonds, 3);
    plan.def.gap = 0.03;
    assert_eq!(asset_info(plan.build()).bonds, 7);
    plan.def.find_bonds = 0;
    assert_eq!(asset_info(plan.build()).bonds, 0);
}

#[test]
fn a_given_section_is_completed_as_a_rectangle() {
    let mut plan = Plan::cubes([1, 1, 1]);
    let (normal, axis) = (v(0.0, -2.0, 0.0), v(1.0, 0.0, 0.0));
    plan.bonds.push(BondDef {
        area: 0.5,
        normal,
        axis,
        extent_u: 0.5,
        extent_v: 0.25,
        ..BondDef::default()
    });
    let bond = bond_defs(plan.build())[0];
    assert_eq!((bond.second, bond.normal), (NO_INDEX, v(0.0, -1.0, 0.0)));
    assert_within(0.01, bond.second_moment_u, 0.5 / 12.0);
    assert_within(0.01, bond.second_moment_v, 0.125 / 12.0);
}

#[test]
fn anchors_take_a_side_a_depth_or_a_box() {
    let wall = Plan::cubes([4, 3, 1]).build();
    let anchors =
        |def: AnchorDef| asset_info(get!(talus_asset_create_anchored(wall, &def))).anchors;
    assert_eq!(asset_info(get!(talus_asset_create_anchored(wall, null()))).anchors, 4);
    assert_eq!(anchors(AnchorDef { direction: v(1.0, 0.0, 0.0), ..AnchorDef::default() }), 3);
    assert_eq!(anchors(AnchorDef { depth: 1.5, ..AnchorDef::default() }), 8);
    let corner = AnchorDef {
        kind: ANCHOR_BOX,
        box_min: v(-1.0, -1.0, -1.0),
        box_max: v(1.5, 0.5, 2.0),
        ..AnchorDef::default()
    };
    assert_eq!(anchors(corner), 2);
    let astray = AnchorDef { box_max: v(-0.5, 0.5, 2.0), ..corner };
    refused!(
        talus_asset_create_anchored(wall, &astray, &mut AssetId::default()),
        STATUS_INVALID_ARGUMENT,
        "no chunk"
    );
    let ball = PartDef { shape: sphere(1.0), ..PartDef::default() };
    let ball: AssetId = get!(talus_asset_create_voronoi(&ball, 1, ball.size, 0));
    assert!(asset_info(anchored(ball, Vector::NEG_Y)).anchors > 0);
}

#[test]
fn voronoi_parts_make_one_bonded_asset_of_their_volume() {
    let tower = get!(talus_shape_create_cylinder(1.0, 2.0));
    let top = get!(talus_shape_get_info(tower));
    let ShapeInfo { bounds_max, volume, .. } = top;
    let parts = [
        PartDef { shape: tower, cells: 30, subcells: 3, ..PartDef::default() },
        PartDef {
            shape: cube(),
            offset: v(0.0, bounds_max.y + 0.5, 0.0),
            cells: 5,
            ..PartDef::default()
        },
    ];
    let make = |seed| -> AssetId {
        get!(talus_asset_create_voronoi(parts.as_ptr(), 2, stride(&parts), seed))
    };
    let info = asset_info(make(7));
    assert_eq!((info.chunks, info.support_chunks, info.leaf_chunks), (127, 35, 95));
    // A polygon of 24 sides has 98.9% of its circle's area.
    assert_within(0.1, info.volume, volume * 0.9886 + 1.0);
    assert_eq!(Thing::new(&Sim::new(), make(7)).state().pieces, 1);
    assert_eq!(bond_defs(make(7)), bond_defs(make(7)));
    assert_ne!(bond_defs(make(7)), bond_defs(make(8)));
}

#[test]
fn a_released_asset_lives_on_in_its_destructibles() {
    let (sim, asset) = (Sim::weightless(), Plan::cubes([2, 1, 1]).build());
    let thing = Thing::new(&sim, asset);
    ok!(talus_asset_retain(asset));
    ok!(talus_asset_release(asset));
    ok!(talus_asset_release(asset));
    refused!(talus_asset_release(asset), STATUS_STALE_HANDLE);
    thing.hit(DAMAGE_BOND, 0, 100.0);
    sim.steps(1);
    assert_eq!(thing.state().pieces, 2);
}
