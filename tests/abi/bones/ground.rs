//! The ground: a host's report, then the character controller's floor, then a trace.

use talus::types::character::CharacterInput;

use super::kit::*;

/// A floor of triangles at y = -0.3, which only the ground box can stand for.
fn terrain() -> Sim {
    let sim = Sim::new();
    sim.add(fixed(hillside(0.0)), at(0.0, -0.3, 0.0));
    sim
}

fn report(sim: &Sim, body: BodyId, answer: GroundAnswer, height: f64) {
    let report =
        GroundReport { answer, point: Position::new(0.0, height, 0.0), ..Default::default() };
    ok!(talus_body_report_ground(sim.id, body, &report));
}

fn hair_of(sim: &Sim, owner: BodyId) -> Puppet {
    Parts::hair().with(|def| def.owner = owner).enter(sim)
}

fn lowest(hair: &mut Puppet) -> f32 {
    hair.run(1.0).points().map(|point| point.y).fold(0.0, f32::min)
}

#[test]
fn the_ground_is_a_thin_box_that_can_be_turned_off() {
    let sim = terrain();
    assert_near!(lowest(&mut Parts::hair().enter(&sim)), -0.3 + RADIUS, 1e-3);
    assert_near!(
        lowest(&mut Parts::hair().enter(&sim).gathering(|def| def.ground = 0)),
        -0.5,
        1e-3
    );
    let [ground] = shapes_of(gatherer(&sim, GatherDef::default(), BodyId::default()))[..] else {
        panic!("the ground is the only shape");
    };
    assert_eq!((ground.kind, ground.half_extents), (RIG_SHAPE_BOX, v(1.0, 0.1, 1.0)));
    assert_near!(point(ground.pose.position), vec3(0.0, -0.4, 0.0), 1e-5);
}

#[test]
fn a_report_has_three_answers_and_only_unknown_makes_a_trace() {
    let sim = terrain();
    let owner = owner(&sim, BodyId::default());
    for (answer, source, floor, traces) in [
        (GROUND_ANSWER_HIT, GROUND_SOURCE_REPORT, -0.2 + RADIUS, 0),
        (GROUND_ANSWER_NONE, GROUND_SOURCE_NONE, -0.5, 0),
        (GROUND_ANSWER_UNKNOWN, GROUND_SOURCE_TRACE, -0.3 + RADIUS, 60),
    ] {
        report(&sim, owner, answer, -0.2);
        let mut hair = hair_of(&sim, owner);
        assert_near!(lowest(&mut hair), floor, 1e-3);
        assert_eq!((hair.stats().ground, hair.stats().ground_traces), (source, traces));
    }
    let mut hair = hair_of(&sim, owner);
    hair.run(DT);
    report(&sim, owner, GROUND_ANSWER_NONE, 0.0);
    assert_eq!(hair.run(DT).stats().ground, GROUND_SOURCE_NONE);
    ok!(talus_body_report_ground(sim.id, owner, std::ptr::null()));
    assert_eq!(hair.run(DT).stats().ground, GROUND_SOURCE_TRACE);
}

#[test]
fn a_reported_floor_has_its_normal_and_moves_with_its_body() {
    let sim = Sim::new();
    let (owner, lift) = (owner(&sim, BodyId::default()), owner(&sim, BodyId::default()));
    let (answer, normal) = (GROUND_ANSWER_HIT, v(3.0, 4.0, 0.0));
    let report = GroundReport { answer, normal, body: lift, ..GroundReport::default() };
    ok!(talus_body_report_ground(sim.id, owner, &report));
    ok!(talus_body_teleport(sim.id, lift, at(0.0, -0.5, 0.0)));
    let gatherer = gatherer(&sim, GatherDef::default(), owner);
    assert_near!(pushed(gatherer, vec3(0.0, -0.5, 0.0), 0.1), vec3(0.06, -0.42, 0.0), 1e-5);
}

#[test]
fn the_search_goes_up_eight_parents_and_the_nearest_report_wins() {
    let sim = terrain();
    let mut line = vec![owner(&sim, BodyId::default())];
    (0..9).for_each(|above| line.push(owner(&sim, line[above])));
    report(&sim, line[0], GROUND_ANSWER_HIT, -0.2);
    let source = |depth: usize| hair_of(&sim, line[depth]).run(DT).stats().ground;
    assert_eq!([source(8), source(9)], [GROUND_SOURCE_REPORT, GROUND_SOURCE_TRACE]);
    report(&sim, line[4], GROUND_ANSWER_NONE, 0.0);
    assert_eq!([source(3), source(8)], [GROUND_SOURCE_REPORT, GROUND_SOURCE_NONE]);
}

#[test]
fn the_trace_follows_local_gravity_and_sees_complex_floors() {
    let sim = Sim::with(WorldDef { gravity: v(G, 0.0, 0.0), ..WorldDef::default() });
    let body = sim.add(fixed(ShapeId::default()), at(0.3, 0.0, 0.0));
    let complex = ColliderDef { shape: sheet(), role: COLLIDER_ROLE_COMPLEX, ..Default::default() };
    let _: ColliderId = get!(talus_collider_create(sim.id, body, &complex));
    assert_near!(Parts::hair().enter(&sim).run(3.0).tip().x, 0.3 - RADIUS, 1e-3);
}

#[test]
fn a_character_controllers_floor_comes_after_a_report_and_before_a_trace() {
    let sim = terrain();
    let hero = crate::character::Hero::new(&sim, at(0.0, -0.29, 0.0));
    hero.idle(0.2);
    let mesh = owner(&sim, hero.state().body);
    let mut hair = hair_of(&sim, mesh);
    assert_near!(lowest(&mut hair), -0.3 + RADIUS, 1e-3);
    report(&sim, mesh, GROUND_ANSWER_UNKNOWN, 0.0);
    let stats = hair.run(DT).stats();
    assert_eq!((stats.ground, stats.ground_traces), (GROUND_SOURCE_CHARACTER, 0));
    hero.act(CharacterInput { launch: v(0.0, 4.0, 0.0), ..CharacterInput::default() });
    assert_eq!(hair.run(DT).stats().ground, GROUND_SOURCE_TRACE);
    report(&sim, mesh, GROUND_ANSWER_HIT, -0.2);
    assert_eq!(hair.run(DT).stats().ground, GROUND_SOURCE_REPORT);
}
