//! Balls on the seams between the chunks of an unbroken floor.

use super::kit::*;

/// Rolling along x on y = 0.
fn roll(sim: &Sim, radius: f32, speed: f32) -> BodyId {
    let ball = sim.add(weighing(20.0, sphere(radius)), at(0.6, radius, 0.1));
    ok!(talus_body_set_velocity(sim.id, ball, v(speed, 0.0, 0.0), v(0.0, 0.0, -speed / radius)));
    ball
}

#[test]
fn a_ball_rolls_over_chunks_as_it_does_over_one_box_and_damages_none() {
    let cells = anchored(shattered(vec3(12.0, 0.25, 1.5), 200, 0, 3), Vector::NEG_Y);
    let tiles = Plan::grid([48, 1, 6], Vector::splat(0.5)).anchored(Vector::NEG_Y);
    for (asset, pose) in [(cells, at(12.0, -0.25, 0.0)), (tiles, at(0.0, -0.5, -1.5))] {
        for (radius, speed) in [(0.05, 3.0), (0.25, 1.0), (0.25, 10.0), (0.25, 20.0), (1.0, 10.0)] {
            let (sim, plain) = (Sim::new(), Sim::new());
            let floor = Thing::with(&sim, DestructibleDef { pose, ..def_of(asset) });
            plain.floor();
            let [ball, twin] = [&sim, &plain].map(|sim| roll(sim, radius, speed));
            for _ in 0..60 {
                sim.steps(1);
                plain.step();
                assert_near!(sim.velocity(ball), plain.velocity(twin), 0.05);
                assert_near!(sim.position(ball).y, radius, 1e-3);
            }
            assert!(floor.health().iter().all(|&health| health == 1.0));
        }
    }
}

#[test]
fn it_still_meets_a_raised_chunk_and_falls_where_one_is_missing() {
    let end = |third_tile: f32| {
        let (sim, mut plan, shape) = (Sim::new(), Plan::default(), cube());
        for x in 0..6 {
            let top = if x == 2 { third_tile } else { 0.0 };
            plan.block(NO_INDEX, shape, vec3(x as f32 + 0.5, top - 0.5, 0.0));
        }
        let all = DamageField {
            effect: FIELD_ANCHOR,
            half_extents: v(20.0, 20.0, 20.0),
            ..DamageField::default()
        };
        Thing::new(&sim, plan.build()).impact(|impact| impact.enabled = 0).field(all);
        let ball = roll(&sim, 0.25, 2.0);
        sim.run(1.5);
        sim.position(ball)
    };
    let [flush, raised, sunk] = [0.0, 0.3, -2.0].map(end);
    assert!(flush.x > 3.4 && raised.x < 1.76 && sunk.y < -1.0, "{flush} {raised} {sunk}");
}
