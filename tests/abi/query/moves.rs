//! The swept move.

use super::helpers::*;
use crate::support::*;

fn move_to(sim: &Sim, body: BodyId, target: Vector) -> Hit {
    get!(talus_body_move(sim.id, body, target.as_dvec3().into()))
}

#[test]
fn a_move_stops_at_a_block_and_raises_the_overlaps_before_it() {
    let sim = listening();
    let place = |preset, x| sim.add_as(preset, fixed(cube()), at(x, 0.0, 0.0));
    let [crossed, reached, wall, _beyond] = [
        place("Trigger", 3.0),
        place("Trigger", 8.5),
        place("BlockAll", 10.0),
        place("Trigger", 12.0),
    ];
    let pawn = sim.add_as("Pawn", kinematic(cube()), at(0.0, 0.0, 0.0));
    let hit = move_to(&sim, pawn, Vector::X * 20.0);
    assert_eq!((hit.found, hit.body, hit.distance, hit.normal), (1, wall, 9.0, v(-1.0, 0.0, 0.0)));
    assert_near!(sim.position(pawn), Vector::X * 8.999, 1e-5);
    let (begin, end) = (EVENT_OVERLAP_BEGIN, EVENT_OVERLAP_END);
    assert_eq!(story(&sim), [(begin, crossed, pawn), (end, crossed, pawn), (begin, reached, pawn)]);
    assert_eq!(move_to(&sim, pawn, Vector::X * 20.0).body, wall);
    assert_near!(sim.position(pawn), Vector::X * 8.999, 1e-5);
    assert_eq!(move_to(&sim, pawn, vec3(8.999, 5.0, 0.0)), Hit::default());
    assert_eq!(
        (sim.position(pawn), story(&sim)),
        (vec3(8.999, 5.0, 0.0), vec![(end, reached, pawn)])
    );
}

#[test]
fn query_only_blocks_a_move_but_physics_only_and_ignored_pairs_do_not() {
    let sim = Sim::weightless();
    let [ghost, friend, fence] = [2.0, 4.0, 6.0].map(|x| sim.add(fixed(cube()), at(x, 0.0, 0.0)));
    sim.set_collision_enabled(ghost, COLLISION_PHYSICS_ONLY);
    sim.set_collision_enabled(fence, COLLISION_QUERY_ONLY);
    let pawn = sim.add(kinematic(cube()), at(0.0, 0.0, 0.0));
    ok!(talus_body_set_ignored(sim.id, pawn, friend, 1));
    assert_eq!(move_to(&sim, pawn, Vector::X * 9.0).body, fence);
    sim.respond(pawn, CHANNEL_WORLD_STATIC, RESPONSE_OVERLAP);
    assert_eq!(move_to(&sim, pawn, Vector::X * 9.0).found, 0);
}

#[test]
fn a_resting_body_slides_over_the_seams_of_its_floor_as_far_as_the_wall() {
    // Level up to x = 3, where it rises at once.
    let heights: Vec<f32> = (0..33).map(|at| if at % 11 > 8 { 1000.0 } else { 0.0 }).collect();
    let cells: Vec<_> =
        (-5..5).flat_map(|x| [[x, -1, -1], [x, -1, 0]]).chain([[3, 0, 0]]).collect();
    for floor in [field_shape(11, v(1.0, 1.0, 1.0), &heights, &[]), voxel_shape(1.0, &cells)] {
        for (shape, sunk) in [(cube(), 0.0), (cube(), 0.002), (sphere(0.5), 0.002)] {
            let sim = Sim::weightless();
            sim.add(fixed(floor), at(0.0, 0.0, 0.0));
            let body = sim.add(kinematic(shape), at(-4.2, 0.5 - sunk, 0.1));
            assert_eq!(move_to(&sim, body, vec3(-4.2, -3.0, 0.1)).distance, 0.0);
            let hit = move_to(&sim, body, vec3(9.0, 0.5 - sunk, 0.1));
            assert_near!(Vector::from(hit.normal), Vector::NEG_X, 2e-3);
            assert_near!(sim.position(body).x, 2.499, 1e-3);
        }
    }
}

#[test]
fn a_move_carries_what_is_welded_on_and_is_stopped_by_it() {
    let sim = Sim::weightless();
    let root = sim.add(kinematic(cube()), at(0.0, 0.0, 0.0));
    let mast =
        sim.add(BodyDef { parent: root, auto_weld: 1, ..kinematic(cube()) }, at(0.0, 1.0, 0.0));
    let beam = sim.add(fixed(cube()), at(5.0, 1.5, 0.0));
    assert_eq!(move_to(&sim, root, Vector::X * 9.0).body, beam);
    assert_near!(sim.position(mast), vec3(3.999, 1.0, 0.0), 1e-5);
    refused!(
        talus_body_move(sim.id, mast, Position::default(), &mut Hit::default()),
        STATUS_INVALID_ARGUMENT,
        "welded"
    );
}
