//! Stress against statics, and what it breaks.

use super::kit::*;

const UNBREAKABLE: f32 = 1e15;
/// Of a cube of 1 m, in N.
const WEIGHT: f32 = DENSITY * G;

fn settle(sim: &Sim, thing: Thing) -> u32 {
    (1..2000).find(|_| (sim.steps(1), thing.state().solving).1 == 0).expect("the solve ends")
}

/// What each bond carries when nothing breaks.
pub fn solved(sim: &Sim, thing: Thing, edit: impl FnOnce(&mut StressSettings)) -> Vec<BondState> {
    settle(sim, thing.stress(UNBREAKABLE, edit));
    thing.bonds()
}

fn root(asset: AssetId) -> usize {
    bond_between(asset, 0, NO_INDEX)
}

/// Twenty cubes along x. Its root bends at 1,200 cube weights a square metre.
fn cantilever() -> AssetId {
    Plan::cubes([20, 1, 1]).anchored(Vector::NEG_X)
}

const ROOT_BENDING: f32 = 1200.0 * WEIGHT;

#[test]
fn a_column_and_a_cantilever_agree_with_statics() {
    let sim = Sim::new();
    let mut plan = Plan::cubes([1, 50, 1]);
    plan.chunks[49].substance = 1;
    let column = plan.anchored(Vector::NEG_Y);
    let thing = Thing::new(&sim, column);
    let base = solved(&sim, thing, |_| ())[root(column)];
    assert_within(1.0, base.force.y, 50.0 * WEIGHT);
    assert_within(1.0, base.compression, 50.0 * WEIGHT);
    assert!(base.tension == 0.0 && Vector::from(base.moment).length() < 1e-3 * WEIGHT);
    thing.substance(1, |heavy| heavy.density *= 100.0);
    assert_within(1.0, solved(&sim, thing, |_| ())[root(column)].compression, 149.0 * WEIGHT);

    let wall = solved(&sim, Thing::new(&sim, cantilever()), |_| ())[root(cantilever())];
    assert_within(1.0, wall.force.y, 20.0 * WEIGHT);
    assert_within(1.0, wall.moment.z, 200.0 * WEIGHT);
    assert_within(1.0, wall.tension, ROOT_BENDING);
    assert_within(1.0, wall.shear, 20.0 * WEIGHT);
}

#[test]
fn a_spinning_bar_is_in_tension() {
    let sim = Sim::new();
    let def = DestructibleDef {
        angular_velocity: v(0.0, 3.0, 0.0),
        ..def_of(Plan::cubes([10, 1, 1]).build())
    };
    let bar = Thing::with_body(&sim, def, BodyDef { angular_damping: 0.0, ..BodyDef::default() });
    let middle = solved(&sim, bar, |_| ())[4];
    assert_within(1.0, middle.tension, DENSITY * 9.0 * 25.0 / 2.0);
    assert_eq!(middle.compression, 0.0);
    bar.stress(0.98 * middle.tension, |_| ());
    sim.steps(1);
    assert_eq!(bar.broken(), [4]);
}

#[test]
fn a_plank_is_five_times_as_stressed_flat_as_on_edge() {
    let sim = Sim::new();
    let bending = |size: Vector, scale: Vec3| {
        let plank = Plan::grid([10, 1, 1], size).anchored(Vector::NEG_X);
        solved(&sim, Thing::with(&sim, DestructibleDef { scale, ..def_of(plank) }), |_| ())
            [root(plank)]
        .tension
    };
    let on_edge = bending(vec3(0.4, 0.5, 0.1), v(1.0, 1.0, 1.0));
    assert_within(1.0, on_edge, 3.0 * WEIGHT * 16.0 / 0.5);
    assert_within(1.0, bending(vec3(0.4, 0.1, 0.5), v(1.0, 1.0, 1.0)), 5.0 * on_edge);
    assert_within(1.0, bending(Vector::ONE, v(-0.4, 0.1, 0.5)), 5.0 * on_edge);
}

/// A bond under a chunk that is too small to hold a moment.
fn prop(first: u32, x: f32, area: f32) -> BondDef {
    let (centroid, normal) = (v(x, 0.0, 0.5), v(0.0, -1.0, 0.0));
    BondDef { first, area, centroid, normal, extent_u: 1e-3, extent_v: 1e-3, ..BondDef::default() }
}

#[test]
fn the_prop_of_a_cantilever_carries_three_eighths_and_a_softer_one_less() {
    let mut plan = Plan::cubes([60, 1, 1]);
    plan.bonds.push(BondDef { substance: 1, ..prop(59, 60.0, 1e-3) });
    let sim = Sim::new();
    let beam = Thing::new(&sim, plan.anchored(Vector::NEG_X)).stress(UNBREAKABLE, |_| ());
    let stiff = solved(&sim, beam, |_| ())[0].force.y;
    assert_within(2.0, stiff, 3.0 / 8.0 * 60.0 * WEIGHT);
    beam.substance(1, |soft| soft.stiffness /= 1e4);
    assert!(solved(&sim, beam, |_| ())[0].force.y < 0.5 * stiff);
}

#[test]
fn a_bridge_shares_its_weight_and_with_one_support_gone_breaks_at_the_other() {
    let asset = anchored(cantilever(), Vector::X);
    let (left, right) = (root(asset), bond_between(asset, 19, NO_INDEX));
    let sim = Sim::new();
    let bridge = Thing::new(&sim, asset).stress(0.25 * ROOT_BENDING, |_| ());
    sim.run(0.5);
    assert_within(1.0, bridge.bonds()[left].force.y, 10.0 * WEIGHT);
    assert_within(1.0, bridge.bonds()[right].force.y, 10.0 * WEIGHT);
    assert_eq!(bridge.broken(), [0; 0]);
    bridge.hit(DAMAGE_BOND, right, 100.0);
    sim.run(0.5);
    assert_eq!(bridge.broken(), [left, right]);
    assert!(sim.velocity(bridge.body_of(9)).y < -4.0);
}

#[test]
fn the_same_beam_breaks_at_the_same_bond_at_any_step_rate() {
    let mut plan = Plan::cubes([12, 1, 1]);
    plan.bonds.push(BondDef { first: 6, second: 7, substance: 1, ..BondDef::default() });
    let asset = plan.anchored(Vector::NEG_X);
    // The weak bond carries 75 cube weights a square metre, and 96 more under the crate, or
    // 106 while it lands on its far edge.
    for (strength, expected) in [(160.0, vec![0]), (190.0, vec![])] {
        for rate in [30, 60, 120] {
            let sim = Sim::new();
            let beam = Thing::new(&sim, asset).stress(1000.0 * WEIGHT, |_| ());
            beam.substance(1, |weak| weak.tensile_strength = strength * WEIGHT);
            sim.add(weighing(4.0 * DENSITY, cuboid(0.4, 0.4, 0.4)), at(11.0, 1.45, 0.5));
            (0..rate).for_each(|_| ok!(talus_world_step(sim.id, 1.0 / rate as f32)));
            assert_eq!(beam.broken(), expected, "at {rate} Hz");
        }
    }
}

#[test]
fn an_overloaded_bridge_breaks_within_half_a_second_under_a_load_that_moves_every_step() {
    let blocks =
        anchored(Plan::grid([100, 2, 5], Vector::splat(0.4)).anchored(Vector::NEG_X), Vector::X);
    let rubble =
        anchored(anchored(shattered(vec3(20.0, 0.4, 1.0), 1000, 0, 9), Vector::NEG_X), Vector::X);
    for (asset, start) in [(blocks, vec3(15.0, 1.3, 1.0)), (rubble, vec3(-5.0, 0.9, 0.0))] {
        let sim = Sim::new();
        let bridge = Thing::new(&sim, asset);
        let own =
            solved(&sim, bridge, |_| ()).iter().map(|bond| bond.utilization).fold(0.0, f32::max);
        bridge.stress(1.5 * own * UNBREAKABLE, |_| ());
        sim.run(0.5);
        assert_eq!(bridge.broken(), [0; 0]);
        sim.throw(weighing(4e5, sphere(0.5)), pose(start, Rotation::IDENTITY), Vector::X * 5.0);
        sim.run(0.5);
        let loose: f32 = bridge
            .pieces()
            .iter()
            .filter(|piece| piece.anchored == 0)
            .map(|piece| piece.volume)
            .sum();
        assert!(loose > 10.0, "{loose} m³ fell, with {} bonds broken", bridge.broken().len());
    }
}

#[test]
fn a_tower_at_half_its_limit_stands_for_ever_with_a_crate_on_top_also_on_a_planet() {
    let asset = Plan::cubes([1, 10, 1]).anchored(Vector::NEG_Y);
    for turn in [Rotation::IDENTITY, Rotation::from_rotation_z(1.9)] {
        let sim = Sim::new();
        if turn != Rotation::IDENTITY {
            let planet = GravityDef {
                kind: GRAVITY_SPHERE,
                volume: GRAVITY_VOLUME_EVERYWHERE,
                ..GravityDef::default()
            };
            let _: GravityId = get!(talus_gravity_create(sim.id, &planet));
        }
        let def =
            DestructibleDef { pose: pose(turn * vec3(-0.5, 20.0, -0.5), turn), ..def_of(asset) };
        let tower = Thing::with(&sim, def)
            .stress(2.0 * 12.0 * WEIGHT / 10.0, |_| ())
            .impact(|impact| impact.enabled = 1);
        let load = sim.add(
            weighing(2.0 * DENSITY, cuboid(0.4, 0.4, 0.4)),
            pose(turn * vec3(0.0, 30.4, 0.0), turn),
        );
        sim.steps(36_000);
        assert!(sim.asleep(load) && tower.state().solving == 0);
        assert!(tower.health().iter().all(|&health| health == 1.0));
        assert_within(2.0, tower.bonds()[root(asset)].utilization, 0.5);
        ok!(talus_body_destroy(sim.id, load));
        sim.steps(2);
        assert_within(1.0, tower.bonds()[root(asset)].compression, 10.0 * WEIGHT);
    }
}

#[test]
fn weight_is_felt_from_a_sleeper_and_lifts_when_it_leaves() {
    let sim = Sim::new();
    let asset = Plan::cubes([1, 1, 1]).anchored(Vector::NEG_Y);
    let block = Thing::new(&sim, asset);
    let load = sim.add(weighing(DENSITY, cuboid(0.4, 0.4, 0.4)), at(0.5, 1.4, 0.5));
    sim.run(2.0);
    assert!(sim.asleep(load));
    assert_within(1.0, solved(&sim, block, |_| ())[0].force.y, 2.0 * WEIGHT);
    ok!(talus_body_teleport(sim.id, load, at(9.0, 0.0, 0.0)));
    sim.run(0.15);
    assert_within(1.0, block.bonds()[0].force.y, WEIGHT);

    ok!(talus_destructible_apply_load(
        sim.id,
        block.id,
        0,
        v(0.0, -WEIGHT, 0.0),
        place(0.75, 1.0, 0.5)
    ));
    sim.steps(1);
    assert_within(1.0, block.bonds()[0].moment.z, 0.25 * WEIGHT);
    sim.steps(1);
    assert_within(1.0, block.bonds()[0].force.y, WEIGHT);
}

#[test]
fn a_free_beam_is_bent_by_trestles_but_not_by_flat_ground() {
    let most_tension = |trestles: &[f32]| {
        let sim = Sim::new();
        if trestles.is_empty() {
            sim.floor();
        }
        trestles.iter().for_each(|&x| _ = sim.add(fixed(cuboid(0.01, 0.5, 1.0)), at(x, -0.5, 0.5)));
        let beam = Thing::new(&sim, Plan::cubes([12, 1, 1]).build()).stress(UNBREAKABLE, |_| ());
        sim.run(2.0);
        beam.bonds().iter().map(|bond| bond.tension).fold(0.0, f32::max)
    };
    let midspan = 6.0 * WEIGHT * (6.0 * 5.5 - 6.0 * 3.0);
    assert_within(2.0, most_tension(&[0.5, 11.5]), midspan);
    assert!(most_tension(&[]) < 0.02 * midspan);
}

#[test]
fn a_change_of_gravity_or_health_wakes_a_settled_structure() {
    let standing = |sim: &Sim| {
        let beam = Thing::new(sim, cantilever()).stress(1.5 * ROOT_BENDING, |_| ());
        sim.run(0.2);
        assert_eq!(beam.broken(), [0; 0]);
        beam
    };
    let sim = Sim::new();
    let beam = standing(&sim);
    beam.hit(DAMAGE_BOND, 3, 60.0);
    sim.steps(1);
    assert_eq!(beam.broken(), [3]);

    let sim = Sim::new();
    let beam = standing(&sim);
    ok!(talus_world_set_def(
        sim.id,
        &WorldDef { gravity: v(0.0, -2.0 * G, 0.0), ..WorldDef::default() }
    ));
    sim.steps(1);
    assert_eq!(beam.broken(), [root(cantilever())]);
}

#[test]
fn compression_and_shear_have_their_own_limits() {
    let breaks = |side: Vector, edit: fn(&mut Substance)| {
        let sim = Sim::new();
        // With no weight on moments, the stress is twice the force over the area.
        let block = Thing::new(&sim, Plan::cubes([1, 1, 1]).anchored(side));
        block.stress(WEIGHT, |stress| stress.angular_fraction = 0.0).substance(0, edit);
        sim.steps(1);
        block.state().broken_bonds == 1
    };
    assert!(
        breaks(Vector::NEG_Y, |s| s.compression_factor = 1.9)
            && !breaks(Vector::NEG_Y, |s| s.compression_factor = 2.1)
    );
    assert!(
        breaks(Vector::NEG_X, |s| s.shear_factor = 1.9)
            && !breaks(Vector::NEG_X, |s| s.shear_factor = 2.1)
    );
}

#[test]
fn the_angular_fraction_weighs_bending_against_force() {
    let sim = Sim::new();
    let at_root = |fraction| {
        solved(&sim, Thing::new(&sim, cantilever()), |stress| stress.angular_fraction = fraction)
            [root(cantilever())]
    };
    assert_within(1.0, at_root(1.0).tension, 2.0 * ROOT_BENDING);
    assert!(at_root(0.0).tension < 1.0);
    assert_within(1.0, at_root(0.0).shear, 40.0 * WEIGHT);
}

#[test]
fn a_small_budget_takes_longer_and_breaks_nothing_early() {
    let steps_to_break = |bond_iterations| {
        let sim = Sim::new();
        let beam = Thing::new(&sim, cantilever())
            .stress(0.9 * ROOT_BENDING, |stress| stress.bond_iterations = bond_iterations);
        let steps = (1..500).find(|_| (sim.steps(1), beam.state().broken_bonds).1 > 0).unwrap();
        assert_eq!(beam.broken(), [root(cantilever())]);
        steps
    };
    assert_eq!(steps_to_break(50_000), 1);
    assert!(steps_to_break(2) >= 10);
}

#[test]
fn graph_reduction_keeps_the_mass_and_loads_fewer_bonds() {
    let sim = Sim::new();
    let loaded = |level| {
        let bonds =
            solved(&sim, Thing::new(&sim, cantilever()), |stress| stress.graph_reduction = level);
        assert_within(1.0, bonds[root(cantilever())].tension, ROOT_BENDING);
        bonds.iter().filter(|bond| bond.tension > 0.0).count()
    };
    assert_eq!(loaded(0), 20);
    assert!((3..=7).contains(&loaded(2)));
}

#[test]
fn the_split_speed_throws_what_stress_breaks_off() {
    let speed = |split_speed| {
        let sim = Sim::new();
        let beam = Thing::new(&sim, cantilever())
            .stress(0.9 * ROOT_BENDING, |stress| stress.split_speed = split_speed);
        sim.steps(1);
        sim.velocity(beam.body_of(0))
    };
    assert_eq!(speed(0.0), Vector::ZERO);
    assert_near!(speed(3.0), vec3(3.0, 0.0, 0.0), 1e-4);
}

#[test]
fn an_impact_breaks_a_post_at_its_foot_when_it_is_passed_to_stress() {
    let asset = Plan::cubes([1, 8, 1]).anchored(Vector::NEG_Y);
    let broken = |impact_impulses, impact_impulse_factor, rate: u32| {
        let sim = Sim::weightless();
        // 1,000 N·s over 10 ms, 7.5 m up, bends the foot at 4.5 MPa.
        let post = Thing::new(&sim, asset).stress(2e6, |stress| {
            *stress = StressSettings { impact_impulses, impact_impulse_factor, ..*stress };
        });
        sim.throw(weighing(100.0, sphere(0.2)), at(1.201, 7.5, 0.5), Vector::NEG_X * 10.0);
        (0..3).for_each(|_| ok!(talus_world_step(sim.id, 1.0 / rate as f32)));
        post.broken()
    };
    for rate in [30, 120] {
        assert_eq!(broken(1, 0.5, rate), [root(asset)]);
        assert_eq!(broken(1, 0.4, rate), [0; 0]);
        assert_eq!(broken(0, 0.5, rate), [0; 0]);
    }
    let sim = Sim::new();
    Thing::new(&sim, asset)
        .stress(2e6, |stress| stress.impact_impulses = 1)
        .impact(|impact| impact.enabled = 1);
    assert!(logged("each hit counts twice"));
}

#[test]
fn debug_lines_show_health_or_stress() {
    let sim = Sim::new();
    let beam = Thing::new(&sim, cantilever()).stress(2.0 * ROOT_BENDING, |_| ());
    beam.hit(DAMAGE_BOND, 17, 75.0);
    beam.hit(DAMAGE_BOND, 18, 100.0);
    sim.steps(1);
    let lines = |color| list!(talus_destructible_get_debug_lines(sim.id, beam.id, color) -> talus::types::query::DebugLine);
    let (health, stress) = (lines(BOND_COLOR_HEALTH), lines(BOND_COLOR_STRESS));
    assert_eq!(health.len(), 2 * 18 + 1);
    assert_eq!((health[0].start, health[0].end), (place(0.5, 0.5, 0.5), place(1.0, 0.5, 0.5)));
    assert_eq!([0, 34, 36].map(|line| health[line].color), [0x00ff00, 0xff7f00, 0x00ff00]);
    sim.steps(1);
    assert!(stress[34].color >> 16 < 0x10);
    // With 19 cubes left, the root is at 45% of its limit.
    assert_eq!(lines(BOND_COLOR_STRESS)[36].color, 0xe6ff00);
}

#[test]
fn a_structure_of_100_000_chunks_loads_and_solves() {
    let sim = Sim::new();
    let asset = Plan::cubes([100, 100, 10]).anchored(Vector::NEG_Y);
    let bonds = solved(&sim, Thing::new(&sim, asset), |stress| stress.bond_iterations = 1_000_000);
    for anchor in &bonds[bonds.len() - 1000..] {
        assert_within(1.0, anchor.force.y, 100.0 * WEIGHT);
    }
}
