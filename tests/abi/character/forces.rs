//! Pushing, being pushed, and weight.

use super::*;
use crate::destruction::kit::{Plan, Thing, bond_between};

#[test]
fn it_pushes_a_crate_only_if_it_is_stronger_than_the_friction() {
    // 50 kg on a floor of friction 0.5 holds until 245 N.
    for (push_force, rerun, moves) in [(500.0, 0, true), (200.0, 0, false), (500.0, 1, false)] {
        let sim = Sim::new();
        sim.floor();
        let load = sim.add(weighing(50.0, cube()), at(1.5, 0.5, 0.0));
        let hero =
            Hero::with(&sim, CharacterDef { push_force, ..Default::default() }, Pose::default());
        assert!(hero.run(3.0, CharacterInput { rerun, ..going(Vector::X) }));
        let (travel, gap) = (sim.position(load).x - 1.5, sim.position(load).x - hero.feet().x);
        assert!(
            if moves { (1.9..2.35).contains(&travel) } else { travel < 0.1 },
            "{push_force}: {travel}"
        );
        assert_near!(gap, 0.81, 0.03);
    }
}

#[test]
fn a_body_that_hits_it_shares_its_momentum() {
    for mass in [80.0, 720.0] {
        let sim = Sim::weightless();
        let def = CharacterDef { mass, ..Default::default() };
        let hero = Hero::with(&sim, def, Pose::default());
        let boulder = sim.throw(weighing(240.0, sphere(0.5)), at(-2.0, 0.9, 0.0), Vector::X * 4.0);
        hero.idle(1.0);
        let shared = Vector::X * 4.0 * 240.0 / (240.0 + mass);
        assert_near!(Vector::from(hero.state().momentum), shared, 0.1);
        assert_near!(sim.velocity(boulder), shared, 0.1);
    }
}

#[test]
fn braking_ends_a_knock_where_it_should() {
    for braking in [10.0, 4.0] {
        let sim = Sim::new();
        sim.floor();
        let hero =
            Hero::with(&sim, CharacterDef { braking, ..Default::default() }, Pose::default());
        hero.act(CharacterInput { launch: v(4.0, 0.0, 0.0), ..Default::default() });
        assert!(hero.idle(1.5));
        assert_near!(hero.feet().x, 16.0 / (2.0 * braking), 0.01);
    }
}

#[test]
fn its_weight_tips_a_plank_that_it_walks_out_on() {
    // A plank of 60 kg, with its centre 1 m behind the edge, tips under 80 kg at 0.75 m past it.
    for (mass, reach, tips) in [(80.0, 0.6, false), (80.0, 0.9, true), (50.0, 0.9, false)] {
        let sim = Sim::new();
        block(&sim, vec3(-9.0, -1.0, -9.0), vec3(0.0, 0.0, 9.0));
        let plank = sim.add(weighing(60.0, cuboid(2.5, 0.05, 0.5)), at(-1.0, 0.05, 0.0));
        let hero =
            Hero::with(&sim, CharacterDef { mass, ..Default::default() }, at(-1.0, 0.1, 0.0));
        assert!(hero.idle(2.0) && sim.asleep(plank));
        hero.walk(1.0 + reach, Vector::X);
        hero.idle(2.0);
        assert_eq!(hero.feet().y < -0.1, tips, "{mass} {reach}: {}", hero.feet());
    }
}

#[test]
fn it_stands_steadily_on_a_light_box() {
    let sim = Sim::new();
    sim.floor();
    let stool = sim.add(dynamic(cube()), at(0.0, 0.5, 0.0));
    let hero = Hero::new(&sim, at(0.3, 1.0, 0.2));
    assert!(hero.idle(3.0) && sim.asleep(stool));
    assert_near!(hero.feet(), vec3(0.3, 1.0, 0.2), 0.02);
}

#[test]
fn it_loads_the_structure_that_it_stands_on() {
    let sim = Sim::new();
    let asset = Plan::cubes([3, 1, 1]).anchored(Vector::NEG_X);
    let beam = Thing::new(&sim, asset).stress(1e12, |_| ());
    let root_load = || {
        sim.run(0.5);
        let bond = beam.bonds()[bond_between(asset, 0, 1)];
        (bond.force.y.abs(), bond.moment.z.abs())
    };
    let bare = root_load();
    let hero = Hero::new(&sim, at(2.75, 1.0, 0.5));
    assert_eq!((hero.floor().destructible, hero.floor().item), (beam.id, 2));
    let (force, moment) = root_load();
    assert_near!(force - bare.0, 80.0 * G, 8.0);
    assert_near!(moment - bare.1, 80.0 * G * 1.75, 14.0);
    ok!(talus_character_destroy(sim.id, hero.id));
    assert_near!(root_load().0, bare.0, 8.0);
}
