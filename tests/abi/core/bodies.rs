//! What moves a body, and the calls that do.

use crate::support::*;

#[test]
fn mobility_and_simulate_settle_each_other() {
    let sim = Sim::new();
    let body = sim.add(BodyDef { mobility: MOBILITY_STATIC, ..dynamic(cube()) }, at(0.0, 0.0, 0.0));
    let falls_after = |edit: fn(&mut BodyDef)| {
        sim.edit(body, edit);
        let (def, before) = (sim.def(body), sim.position(body));
        sim.steps(5);
        (def.mobility, def.simulate, sim.state(body).motion, sim.position(body) != before)
    };
    assert_eq!(falls_after(|_| ()), (MOBILITY_MOVABLE, 1, MOTION_DYNAMIC, true));
    ok!(talus_body_set_mobility(sim.id, body, MOBILITY_STATIC));
    assert_eq!(falls_after(|_| ()), (MOBILITY_STATIC, 0, MOTION_STATIC, false));
    assert_eq!(falls_after(|d| d.simulate = 1), (MOBILITY_MOVABLE, 1, MOTION_DYNAMIC, true));
    assert_eq!(
        falls_after(|d| d.start_active_dynamic = 0),
        (MOBILITY_MOVABLE, 1, MOTION_KINEMATIC, false)
    );
    assert_eq!(
        falls_after(|d| d.start_active_dynamic = 1),
        (MOBILITY_MOVABLE, 1, MOTION_DYNAMIC, true)
    );
    assert_eq!(falls_after(|d| d.simulate = 0), (MOBILITY_MOVABLE, 0, MOTION_KINEMATIC, false));
}

#[test]
fn a_kinematic_body_pushes_on_its_way_to_a_target_and_then_stops() {
    let sim = Sim::weightless();
    let pusher = sim.add(kinematic(cube()), at(0.0, 0.0, 0.0));
    let crate_ = sim.add(BodyDef { start_awake: 0, ..dynamic(cube()) }, at(1.5, 0.0, 0.0));
    sim.run(1.0);
    for step in 1..=60 {
        sim.target(pusher, at(step as f32 * 0.05, 0.0, 0.0));
        sim.steps(1);
    }
    assert_near!(sim.velocity(crate_).x, 3.0, 0.3);
    assert!(sim.position(crate_).x > 3.99);
    sim.steps(2);
    assert_eq!((sim.position(pusher).x, sim.velocity(pusher)), (3.0, Vector::ZERO));
    sim.set_velocity(pusher, Vector::Y);
    sim.run(2.0);
    assert_near!(sim.position(pusher), vec3(3.0, 2.0, 0.0), 1e-3);
    refused!(
        talus_body_set_targets(sim.id, &crate_, 1, 8, &Pose::default(), 40),
        STATUS_INVALID_ARGUMENT,
        "kinematic"
    );
    refused!(
        talus_body_apply_force(sim.id, pusher, v(1.0, 0.0, 0.0)),
        STATUS_INVALID_ARGUMENT,
        "dynamic"
    );
}

#[test]
fn a_teleport_touches_nothing_on_the_way_and_drops_what_rested_on_it() {
    let sim = Sim::new();
    let table = sim.add(fixed(cube()), at(0.0, 0.0, 0.0));
    let cup = sim.add(dynamic(cube()), at(0.0, 1.0, 0.0));
    sim.run(2.0);
    assert!(sim.asleep(cup));
    ok!(talus_body_teleport(sim.id, table, at(0.0, -3.0, 0.0)));
    sim.run(2.0);
    assert_near!(sim.position(cup).y, -2.0, 0.01);
    ok!(talus_body_teleport(sim.id, cup, at(0.0, -10.0, 0.0)));
    sim.run(1.0);
    assert_near!(sim.position(cup).y, -10.0 - G / 2.0, 0.05);
}

#[test]
fn pushes_off_centre_turn_a_body_as_theory_says() {
    let spin_after = |push: &dyn Fn(WorldId, BodyId) -> Status| {
        let sim = Sim::weightless();
        let body =
            sim.add(BodyDef { angular_damping: 0.0, ..weighing(6.0, cube()) }, at(5.0, 0.0, 0.0));
        ok!(push(sim.id, body));
        sim.steps(3);
        (sim.velocity(body).y, sim.spin(body).z)
    };
    // A 6 kg unit cube has an inertia of 1 kg·m².
    let edge = Position::new(5.5, 0.0, 0.0);
    let cases = [
        (spin_after(&|w, b| talus_body_apply_impulse_at(w, b, v(0.0, 6.0, 0.0), edge)), (1.0, 3.0)),
        (spin_after(&|w, b| talus_body_apply_force_at(w, b, v(0.0, 360.0, 0.0), edge)), (1.0, 3.0)),
        (spin_after(&|w, b| talus_body_apply_angular_impulse(w, b, v(0.0, 0.0, 2.0))), (0.0, 2.0)),
        (spin_after(&|w, b| talus_body_apply_torque(w, b, v(0.0, 0.0, 120.0))), (0.0, 2.0)),
    ];
    for (found, expected) in cases {
        assert_near!(vec3(found.0, found.1, 0.0), vec3(expected.0, expected.1, 0.0), 1e-4);
    }
}

#[test]
fn a_radial_push_follows_its_mode_falloff_and_types() {
    let speeds = |push: RadialPush| {
        let sim = Sim::weightless();
        let def = BodyDef { start_awake: 0, ..weighing(2.0, cube()) };
        let pawn = BodyDef { preset: sim.preset("Pawn"), ..def };
        let bodies = [
            sim.add(def, at(2.0, 0.0, 0.0)),
            sim.add(pawn, at(0.0, 6.0, 0.0)),
            sim.add(def, at(6.0, 0.0, 6.0)),
        ];
        let _: u32 = get!(talus_world_apply_radial_push(sim.id, &push));
        sim.steps(2);
        vec3(sim.velocity(bodies[0]).x, sim.velocity(bodies[1]).y, sim.velocity(bodies[2]).length())
    };
    let blast = RadialPush { radius: 8.0, strength: 120.0, ..Default::default() };
    assert_near!(speeds(blast), vec3(45.0, 15.0, 0.0), 1e-4);
    assert_near!(speeds(RadialPush { falloff: 0, ..blast }), vec3(60.0, 60.0, 0.0), 1e-4);
    assert_near!(speeds(RadialPush { mode: PUSH_VELOCITY, ..blast }), vec3(90.0, 30.0, 0.0), 1e-4);
    assert_near!(speeds(RadialPush { mode: PUSH_FORCE, ..blast }), vec3(0.75, 0.25, 0.0), 1e-4);
    assert_near!(
        speeds(RadialPush { mode: PUSH_ACCELERATION, ..blast }),
        vec3(1.5, 0.5, 0.0),
        1e-4
    );
    assert_near!(
        speeds(RadialPush { object_types: 1 << CHANNEL_PAWN, ..blast }),
        vec3(0.0, 15.0, 0.0),
        1e-4
    );
}

#[test]
fn a_disabled_body_is_not_there_and_resumes_where_it_was() {
    let sim = Sim::new();
    let floor = sim.floor();
    let thrown = sim.throw(dynamic(cube()), at(0.0, 50.0, 0.0), Vector::X);
    let resting = sim.add(dynamic(cube()), at(5.0, 0.5, 0.0));
    sim.run(1.0);
    let before = sim.state(thrown);
    [floor, thrown].into_iter().for_each(|body| sim.edit(body, |def| def.enabled = 0));
    sim.run(1.0);
    assert_eq!(sim.state(thrown), before);
    assert!(sim.position(resting).y < -4.0);
    sim.edit(thrown, |def| def.enabled = 1);
    sim.run(1.0);
    assert_near!(sim.velocity(thrown), vec3(1.0, -2.0 * G, 0.0), 1e-3);
}

#[test]
fn a_body_made_asleep_hangs_until_something_moving_touches_it() {
    let sim = Sim::new();
    let def = BodyDef { start_awake: 0, ..dynamic(cube()) };
    let stack = sim.add_many(def, &[at(0.0, 10.0, 0.0), at(0.0, 11.0, 0.0), at(3.0, 10.0, 0.0)]);
    sim.add(kinematic(cube()), at(4.0, 10.0, 0.0));
    sim.add(dynamic(sphere(0.2)), at(0.8, 14.0, 0.0));
    sim.run(2.0);
    assert_eq!(sim.position(stack[1]), vec3(0.0, 11.0, 0.0));
    sim.add(dynamic(sphere(0.2)), at(0.0, 14.0, 0.0));
    sim.run(2.0);
    assert!(
        sim.position(stack[0]).y < 5.0 && sim.position(stack[1]).y < 6.0 && sim.asleep(stack[2])
    );

    ok!(talus_body_wake(sim.id, stack[2]));
    sim.run(0.5);
    ok!(talus_body_sleep(sim.id, stack[2]));
    sim.run(1.0);
    assert_near!(sim.position(stack[2]).y, 10.0 - G / 8.0, 0.03);
}

#[test]
fn editing_what_does_not_affect_motion_lets_a_body_sleep_on() {
    let sim = Sim::new();
    sim.floor();
    let body = sim.add(dynamic(cube()), at(0.0, 0.5, 0.0));
    sim.run(1.0);
    sim.edit(body, |def| (def.user_data, def.mask_filter) = (4, 1));
    sim.steps(1);
    assert!(sim.asleep(body));
    sim.edit(body, |def| def.gravity_scale = -1.0);
    sim.run(1.0);
    assert_near!(sim.velocity(body).y, G, 0.01);
}

#[test]
fn step_up_by_owner_asks_the_root_of_the_family() {
    let sim = Sim::new();
    let owner = sim.add(BodyDef::default(), Pose::default());
    let parent = sim.add(BodyDef { parent: owner, ..BodyDef::default() }, Pose::default());
    let steps = [STEP_UP_ALLOW, STEP_UP_DENY, STEP_UP_OWNER]
        .map(|step_up| sim.add(BodyDef { step_up, parent, ..fixed(cube()) }, Pose::default()));
    assert_eq!(steps.map(|body| sim.state(body).can_step_up), [1, 0, 1]);
    sim.edit(owner, |def| def.can_be_base = 0);
    assert_eq!(steps.map(|body| sim.state(body).can_step_up), [1, 0, 0]);
    assert_eq!(
        list!(talus_world_get_bodies(sim.id) -> BodyId),
        [&[owner, parent][..], &steps].concat()
    );
}
