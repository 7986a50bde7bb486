use talus::types::destruction::CONTACT_CAP_WHEN_BROKEN;

use super::*;
use crate::destruction::kit::{Thing, anchored, shattered};

#[test]
fn a_drop_comes_back_to_the_square_of_the_restitution() {
    for (rate, restitution, height) in
        RATES.into_iter().flat_map(|rate| [(rate, 0.3, 2.7), (rate, 0.8, 1.1), (rate, 1.0, 3.3)])
    {
        for (kind, shape) in flat_shapes(0.25).into_iter().chain([sphere(0.25)]).enumerate() {
            let (sim, bouncy) = (Sim::new(), surface(0.5, restitution));
            floor_of(&sim, bouncy);
            let body = sim.add(made_of(bouncy, dynamic(shape)), at(0.0, height + 0.25, 0.0));
            let mut reached = None;
            run_at(&sim, rate, 1.0, |_| {
                let speed = sim.velocity(body).y;
                reached = reached
                    .or((speed > 0.1)
                        .then(|| sim.position(body).y - 0.25 + speed * speed / (2.0 * G)));
            });
            let share = reached.unwrap() / height;
            assert!(
                (share - restitution * restitution).abs() < 0.03,
                "kind {kind} at {rate} Hz: {share}"
            );
        }
    }
}

#[test]
fn an_elastic_ball_keeps_its_height_for_half_a_minute() {
    for (rate, height) in RATES.into_iter().zip([1.0, 2.3, 4.0]) {
        let (sim, elastic, mut top) = (Sim::new(), surface(0.0, 1.0), 0f32);
        floor_of(&sim, elastic);
        let ball = sim.add(made_of(elastic, dynamic(sphere(0.25))), at(0.0, height + 0.25, 0.0));
        run_at(&sim, rate, 35.0, |time| {
            top = if time > 30.0 { top.max(sim.position(ball).y - 0.25) } else { 0.0 }
        });
        assert_near!(top, height, 0.03 * height);
    }
}

#[test]
fn a_slow_ball_rebounds_as_a_fast_one_does() {
    for speed in [0.2, 0.45, 1.0, 3.0, 80.0] {
        let (sim, cushion) = (Sim::weightless(), surface(0.0, 0.9));
        sim.add(made_of(cushion, fixed(cuboid(0.1, 1.0, 1.0))), at(0.6, 0.0, 0.0));
        let ball = sim.throw(
            made_of(cushion, weighing(0.17, sphere(0.0286))),
            at(0.01, 0.0, 0.0),
            Vector::X * speed,
        );
        sim.run(1.0 / speed + 0.05);
        assert_near!(sim.velocity(ball).x, -0.9 * speed, 0.01 * speed);
    }
}

#[test]
fn a_square_hit_leaves_no_spin_at_any_speed() {
    for (speed, restitution) in [(5.0, 0.0), (60.0, 0.0), (60.0, 1.0), (400.0, 0.5)] {
        for shape in flat_shapes(0.5) {
            let (sim, material) = (Sim::weightless(), surface(0.2, restitution));
            let def = BodyDef { ccd: 1, ..made_of(material, dynamic(shape)) };
            sim.add(made_of(material, fixed(cuboid(2.0, 0.5, 2.0))), at(0.0, -0.5, 0.0));
            let falling = sim.throw(def, at(0.0, 0.518, 0.0), Vector::NEG_Y * speed);
            let upper = sim.throw(def, at(10.0, 0.6, 0.0), Vector::NEG_Y * speed);
            let lower = sim.throw(def, at(10.0, -0.6, 0.0), Vector::Y * speed);
            sim.steps(4);
            for (body, sign) in [(falling, 1.0), (upper, 1.0), (lower, -1.0)] {
                assert_near!(
                    sim.velocity(body),
                    Vector::Y * sign * restitution * speed,
                    0.01 * speed
                );
                assert_near!(sim.spin(body), Vector::ZERO, 0.004 * speed);
            }
        }
    }
}

#[test]
fn a_near_miss_is_a_miss() {
    let mut random = Random::new(1);
    for speed in [10.0, 30.0, 300.0] {
        for shape in flat_shapes(0.25).into_iter().chain([sphere(0.25), capsule(0.15, 0.1)]) {
            for obstacle in [fixed(cube()), dynamic(sphere(0.5)), kinematic(prism(0.5))] {
                let sim = Sim::weightless();
                sim.add(obstacle, at(0.0, -0.5, 0.0));
                let start = at(-random.between(3.0, 3.5), 0.25 + random.between(0.005, 0.1), 0.0);
                let body =
                    sim.throw(BodyDef { ccd: 1, ..dynamic(shape) }, start, Vector::X * speed);
                run_at(&sim, 60.0, 0.5, |_| ());
                assert_near!(sim.velocity(body), Vector::X * speed, 1e-3);
            }
        }
    }
}

#[test]
fn a_thin_moving_wall_never_passes_a_small_body() {
    for (speed, gap) in [(3.0, 0.0), (30.0, 0.0), (30.0, 1.3), (200.0, 5.0)] {
        for shape in [sphere(0.035), cuboid(0.035, 0.035, 0.035)] {
            let sim = Sim::weightless();
            let wall =
                sim.throw(kinematic(cuboid(0.01, 1.0, 1.0)), at(0.0, 0.0, 0.0), Vector::X * speed);
            let body = sim.add(dynamic(shape), at(0.045 + gap, 0.0, 0.0));
            sim.steps(20);
            assert!(sim.position(body).x > sim.position(wall).x + 0.04, "at {speed} m/s");
        }
    }
}

#[test]
fn a_body_struck_toward_a_thin_wall_stays_before_it() {
    let corners = [v(1.0, -5.0, -5.0), v(1.0, 5.0, -5.0), v(1.0, 0.0, 5.0)];
    for speed in [50.0, 200.0, 900.0] {
        let sim = Sim::weightless();
        sim.add(fixed(mesh(&corners, &[[0, 1, 2]])), Pose::default());
        let struck = sim.add(dynamic(sphere(0.05)), at(0.5, 0.0, 0.0));
        let hammer = sim.throw(
            BodyDef { ccd: 1, ..weighing(50.0, sphere(0.2)) },
            at(0.0, 0.1, 0.0),
            Vector::X * speed,
        );
        sim.steps(2);
        assert!([struck, hammer].iter().all(|&body| sim.position(body).x < 1.0), "at {speed} m/s");
    }
}

#[test]
fn a_ball_that_passes_capped_glass_stops_at_the_wall_behind() {
    let pane = anchored(shattered(vec3(1.0, 1.0, 0.01), 60, 0, 1), Vector::NEG_Y);
    for (speed, start) in
        [30.0, 60.0, 240.0].into_iter().flat_map(|speed| [(speed, 2.0), (speed, 2.4), (speed, 3.7)])
    {
        let sim = Sim::weightless();
        sim.add(fixed(cuboid(50.0, 50.0, 0.05)), at(0.0, 0.0, -0.5));
        Thing::new(&sim, pane).impact(|it| {
            (it.contact_cap, it.max_contact_impulse) = (CONTACT_CAP_WHEN_BROKEN, 10.0)
        });
        let ball =
            sim.throw(weighing(10.0, sphere(0.05)), at(0.0, 0.0, start), Vector::NEG_Z * speed);
        let mut farthest = f32::MAX;
        run_at(&sim, 60.0, 0.5, |_| farthest = farthest.min(sim.position(ball).z));
        assert!((-0.45..-0.05).contains(&farthest), "{speed} m/s: {farthest}");
    }
}

#[test]
fn hits_add_up_to_the_momentum_that_passed() {
    for (shape, restitution) in [(cube(), 0.0), (sphere(0.5), 0.6), (prism(0.5), 0.3)] {
        let (sim, material) = (Sim::weightless(), surface(0.5, restitution));
        sim.subscribe(&[EVENT_HIT]);
        floor_of(&sim, material);
        let def = BodyDef { notify_hit: NOTIFY_YES, ..made_of(material, weighing(40.0, shape)) };
        sim.throw(def, at(0.0, 1.3, 0.0), Vector::NEG_Y * 15.0);
        sim.steps(10);
        let [hit] = sim.events()[..] else { panic!("there should be one hit") };
        assert_near!(hit.impulse, 40.0 * 15.0 * (1.0 + restitution), 3.0);
        assert_near!(point(hit.point).y, 0.0, 0.002);
    }
}

#[test]
fn a_dominant_body_feels_nothing_of_what_it_ploughs_through() {
    let sim = Sim::weightless();
    let plough =
        sim.throw(BodyDef { dominance: 2, ..dynamic(cube()) }, at(0.0, 0.0, 0.0), Vector::X * 4.0);
    let heavy = sim.add(BodyDef { dominance: 1, ..weighing(1e3, cube()) }, at(2.0, 0.0, 0.0));
    sim.run(1.0);
    assert_eq!((sim.velocity(plough), sim.spin(plough)), (Vector::X * 4.0, Vector::ZERO));
    assert_near!(sim.velocity(heavy).x, 4.0, 0.01);
}
