//! Floors and walls that move.

use super::*;

fn platform(sim: &Sim) -> BodyId {
    sim.add(kinematic(cuboid(3.0, 0.5, 3.0)), at(0.0, -0.5, 0.0))
}

#[test]
fn it_idles_on_a_lift_always_grounded_and_at_one_gap() {
    let sim = Sim::new();
    let (lift, hero) = (platform(&sim), Hero::new(&sim, Pose::default()));
    for frame in 0..30 * 60 {
        sim.set_velocity(lift, Vector::Y * if frame / 150 % 2 == 0 { 2.0 } else { -2.0 });
        assert!(hero.idle(DT));
        assert_near!(hero.feet(), sim.position(lift) + Vector::Y * 0.5, 1e-3);
    }
}

#[test]
fn a_turning_base_carries_and_turns_it() {
    let sim = Sim::new();
    let (base, hero) = (platform(&sim), Hero::new(&sim, at(2.0, 0.0, 0.0)));
    ok!(talus_body_set_velocity(sim.id, base, v(1.0, 0.0, 0.0), v(0.0, 0.8, 0.0)));
    assert!(hero.idle(2.0));
    let turn = Rotation::from_rotation_y(1.6);
    assert_near!(hero.feet(), Vector::X * 2.0 + turn * Vector::X * 2.0, 5e-3);
    assert_near!(Rotation::from(hero.state().pose.rotation) * Vector::X, turn * Vector::X, 2e-3);
}

#[test]
fn it_keeps_the_speed_of_a_base_that_it_jumps_on() {
    let sim = Sim::new();
    let (base, hero) = (platform(&sim), Hero::new(&sim, Pose::default()));
    sim.set_velocity(base, Vector::X * 10.0);
    hero.idle(0.1);
    hero.run(DT, CharacterInput { launch: v(0.0, 4.0, 0.0), ..Default::default() });
    assert_near!(hero.state().momentum.x, 10.0, 1e-3);
    hero.idle(1.5);
    assert_eq!(hero.floor().body, base);
    assert_near!(hero.feet().x, sim.position(base).x, 0.2);
}

#[test]
fn a_base_cannot_carry_it_through_a_wall() {
    let sim = Sim::new();
    let (base, hero) = (platform(&sim), Hero::new(&sim, Pose::default()));
    block(&sim, vec3(1.0, 0.5, -9.0), vec3(1.1, 3.0, 9.0));
    sim.set_velocity(base, vec3(2.0, 0.0, 1.0));
    assert!(hero.idle(1.0));
    assert_near!(hero.feet(), vec3(0.69, 0.0, 1.0), 2e-3);
}

#[test]
fn a_moving_wall_pushes_it() {
    let sim = Sim::new();
    sim.floor();
    let hero = Hero::new(&sim, Pose::default());
    let wall = sim.throw(kinematic(cuboid(0.1, 2.0, 2.0)), at(-1.0, 2.0, 0.0), Vector::X * 2.0);
    assert!(hero.idle(3.0));
    assert_near!(hero.feet(), Vector::X * (sim.position(wall).x + 0.405), 2e-3);
}

#[test]
fn a_base_carries_it_through_a_trigger_with_no_call() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_OVERLAP_BEGIN, EVENT_OVERLAP_END]);
    let (base, hero) = (platform(&sim), Hero::new(&sim, Pose::default()));
    let gate = sim.add_as("Trigger", fixed(cuboid(0.01, 0.5, 2.0)), at(3.0, 1.0, 0.0));
    sim.set_velocity(base, Vector::X * 120.0);
    sim.steps(3);
    let body = hero.state().body;
    assert_eq!(story(&sim), [(EVENT_OVERLAP_BEGIN, gate, body), (EVENT_OVERLAP_END, gate, body)]);
}

#[test]
fn it_falls_when_its_floor_goes() {
    let sim = Sim::new();
    let (base, hero) = (platform(&sim), Hero::new(&sim, Pose::default()));
    assert_eq!(hero.state().floor_body, base);
    ok!(talus_body_destroy(sim.id, base));
    assert_eq!((hero.state().grounded, hero.floor()), (0, Hit::default()));
    hero.idle(1.0);
    assert_near!(hero.feet().y, -G / 2.0, 1e-3);
}

#[test]
fn a_base_that_only_creeps_still_carries_it() {
    let sim = Sim::new();
    let (base, hero) = (platform(&sim), Hero::new(&sim, Pose::default()));
    sim.set_velocity(base, Vector::X * 0.001);
    assert!(hero.idle(5.0));
    assert_near!(hero.feet().x, 0.005, 2e-4);
}
