//! Whatever is thrown together, with whatever settings, gains no energy from the solver.

use proptest::prelude::*;

use super::*;

fn energy(sim: &Sim, bodies: &[BodyId]) -> f32 {
    let of = |state: BodyState| {
        let axes = Rotation::from(state.pose.rotation) * Rotation::from(state.inertia_rotation);
        let spin = axes.inverse() * Vector::from(state.angular_velocity);
        let moving = state.mass * Vector::from(state.linear_velocity).length_squared();
        (moving + Vector::from(state.inertia).dot(spin * spin)) / 2.0
            + state.mass * G * state.center_of_mass.y as f32
    };
    bodies.iter().map(|&body| of(sim.state(body))).sum()
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn a_jumble_of_bodies_and_joints_gains_none(
        seed: u64,
        count in 2usize..14,
        decades in 0f32..4.0,
        restitution in prop_oneof![Just(0.0), 0f32..0.9],
        rate in prop::sample::select(vec![20.0, 30.0, 60.0, 240.0]),
        jointed in 0f32..1.0,
        joints_each in 1usize..3,
    ) {
        let (sim, mut random) = (Sim::new(), Random::new(seed));
        let material = surface(random.between(0.0, 1.5), restitution);
        floor_of(&sim, material);
        let mut bodies = Vec::<BodyId>::new();
        for level in 0..count {
            let def = made_of(material, weighing(10f32.powf(random.between(0.0, decades)), any_shape(&mut random, 0.5)));
            let place = random.direction().with_y(0.0) * 0.4 + Vector::Y * (1.0 + 1.1 * level as f32);
            bodies.push(sim.throw(def, pose(place, any_rotation(&mut random)), random.direction() * 3.0));
            for _ in 0..joints_each {
                if level == 0 || random.unit() >= jointed {
                    continue;
                }
                let ends = [bodies[level - 1 - random.below(level.min(2) as u32) as usize], bodies[level]];
                let kind = random.below(5);
                let joint = join(&sim, kind, ends, place - Vector::Y * 0.55);
                match kind {
                    JOINT_SLIDER => limit(&sim, joint, JOINT_AXIS_MOVE_X, -0.3, 0.3),
                    JOINT_HINGE => limit(&sim, joint, JOINT_AXIS_TURN_X, -1.0, 0.2),
                    JOINT_BALL if random.unit() < 0.5 => limit(&sim, joint, JOINT_AXIS_SWING, 0.0, 0.8),
                    JOINT_DISTANCE => limit(&sim, joint, JOINT_AXIS_DISTANCE, 0.0, 0.5),
                    _ => {}
                }
            }
        }
        let (start, mut most) = (energy(&sim, &bodies), 0f32);
        run_at(&sim, rate, 5.0, |_| most = most.max(energy(&sim, &bodies)));
        prop_assert!(most < 1.05 * start, "{start} J became {most}");
        prop_assert!(bodies.iter().all(|&body| sim.def(body).enabled == 1 && sim.position(body).y > -0.5));
    }
}

#[test]
fn a_force_beyond_all_range_disables_its_body_with_an_event_and_spares_the_rest() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_QUARANTINE]);
    sim.floor();
    let bodies = sim.add_many(weighing(1e-6, cube()), &[at(0.0, 0.5, 0.0), at(3.0, 0.5, 0.0)]);
    ok!(talus_body_apply_force(sim.id, bodies[0], v(1e18, -1e18, 0.0)));
    sim.steps(3);
    assert_eq!(Vec::from_iter(sim.events().iter().map(|event| event.body)), bodies[..1]);
    assert_eq!((sim.def(bodies[0]).enabled, sim.position(bodies[0])), (0, vec3(0.0, 0.5, 0.0)));
    assert_near!(sim.position(bodies[1]), vec3(3.0, 0.5, 0.0), 0.002);
}
