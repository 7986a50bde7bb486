//! Whole buildings that fall, or partly fall.

use super::*;
use crate::character::{Hero, going};
use crate::solver::join;

#[test]
fn a_building_whose_columns_are_blown_is_on_its_way_at_once_and_down_in_four_seconds() {
    let (sim, _) = site(Parts::building([3, 2], 4).standing(7));
    for (x, z) in
        [-6.0f32, -2.0, 2.0, 6.0].into_iter().flat_map(|x| [-3.6, 0.0, 3.6].map(|z| (x, z)))
    {
        explode(&sim, vec3(x - 0.4f32.copysign(x), 1.2, z), 10.0);
    }
    sim.run(0.5);
    assert!(height(&sim, 3.5) < 12.75, "{}", height(&sim, 3.5));
    sim.run(3.5);
    assert!(height(&sim, 3.5) < 6.5, "{}", height(&sim, 3.5));
}

#[test]
fn small_charges_only_make_holes_in_a_building() {
    let asset = Parts::building([3, 2], 4).standing(8);
    let (sim, building) = site(asset);
    for (place, charge) in
        [(vec3(0.0, 4.6, 4.3), 2.0), (vec3(-4.0, 1.2, 4.3), 8.0), (vec3(6.3, 7.5, 2.0), 2.0)]
    {
        explode(&sim, place, charge);
        sim.steps(20);
    }
    sim.run(3.0);
    assert!(
        (0.93..0.999).contains(&census(building, asset).standing),
        "{:?}",
        census(building, asset)
    );
}

#[test]
fn a_dropped_building_pancakes_at_any_step_rate_and_is_not_all_dust() {
    let asset = Parts::building([2, 1], 4).standing(9);
    for rate in [30, 60, 144] {
        let (sim, building) = site(asset);
        crush(building, asset, |at| at.y < 3.0);
        let before = census(building, asset).left;
        (0..3 * rate).for_each(|_| ok!(talus_world_step(sim.id, 1.0 / rate as f32)));
        assert!(height(&sim, 1.8) < 6.5, "{} m at {rate} Hz", height(&sim, 1.8));
        assert!(
            before - census(building, asset).left < 0.35,
            "{:?} at {rate} Hz",
            census(building, asset)
        );
    }
}

#[test]
fn a_building_sheds_what_was_over_a_lost_corner_unless_undermining_is_off() {
    let asset = Parts::building([3, 2], 4).standing(10);
    let standing = |undermining_reach: f32, seconds: f32| {
        let (sim, building) = site(asset);
        let stress = StressSettings { enabled: 1, undermining_reach, ..StressSettings::default() };
        ok!(talus_destructible_set_stress_settings(sim.id, building.id, &stress));
        crush(building, asset, |at| at.y < 3.0 && at.x < -1.7 && at.z > -0.3);
        sim.run(seconds);
        census(building, asset).standing
    };
    assert!((0.5..0.85).contains(&standing(2.0, 4.0)), "{}", standing(2.0, 4.0));
    assert!(standing(0.0, 0.4) > 0.9);
}

#[test]
fn a_building_that_topples_onto_another_breaks_it() {
    let (tall, low) = (Parts::building([1, 1], 5).cut(1), Parts::building([2, 1], 2).standing(2));
    let sim = Sim::new();
    sim.floor();
    let leaning = pose(vec3(-8.5, 1.05, 0.0), Rotation::from_rotation_z(-0.45));
    let first = raise(&sim, DestructibleDef { asset: tall, pose: leaning, ..Default::default() });
    let second =
        raise(&sim, DestructibleDef { asset: low, pose: at(2.0, 0.0, 0.0), ..Default::default() });
    film(&sim, "two-buildings", || sim.run(5.0));
    assert!(census(first, tall).loose > 100, "{:?}", census(first, tall));
    assert!(census(second, low).standing < 0.95, "{:?}", census(second, low));
    let lowest =
        |thing: Thing| thing.pieces().iter().map(|it| centre(&sim, it.body).y).fold(0.0, f32::min);
    assert!(lowest(first).min(lowest(second)) > -0.05);
}

#[test]
fn a_tall_building_lands_dead_with_no_bounce_and_no_shard_shot_out() {
    for (storeys, rate) in [(12, 60), (9, 30)] {
        let asset = Parts::building([2, 2], storeys).standing(storeys.into());
        let (sim, building) = site(asset);
        crush(building, asset, |at| at.y < 3.0);
        let from_the_roof = (2.0 * G * 3.25 * storeys as f32).sqrt();
        let (mut rising, mut fastest) = (0.0f32, 0.0f32);
        for _ in 0..4 * rate {
            ok!(talus_world_step(sim.id, 1.0 / rate as f32));
            let states: Vec<_> = building.pieces().iter().map(|it| sim.state(it.body)).collect();
            let momentum: f32 = states.iter().map(|it| it.mass * it.linear_velocity.y).sum();
            rising = rising.max(momentum / states.iter().map(|it| it.mass).sum::<f32>());
            let speeds = states.iter().map(|it| Vector::from(it.linear_velocity).length());
            fastest = speeds.fold(fastest, f32::max);
        }
        assert!(height(&sim, 3.5) < storeys as f32, "{} m at {rate} Hz", height(&sim, 3.5));
        assert!(rising < 0.1, "at {rate} Hz it rose at {rising} m/s");
        // A shard that is struck by a falling mass leaves at up to twice its speed.
        assert!(fastest < 2.0 * from_the_roof, "{fastest} m/s at {rate} Hz");
    }
}

#[test]
fn people_and_chains_in_a_falling_building_are_not_shot_out_and_let_its_rubble_sleep() {
    for seed in [1, 2] {
        let asset = Parts::building([2, 2], 6).standing(seed);
        let (sim, building) = site(asset);
        let floors = || (0..6).map(|storey| 3.25 * storey as f32);
        let spots = floors().flat_map(|y| [at(-2.0, y + 0.02, 2.0), at(2.0, y + 0.02, -2.0)]);
        let people = Vec::from_iter(spots.map(|feet| Hero::new(&sim, feet)));
        for y in floors() {
            let poses = Vec::from_iter((0..8).map(|n| at(0.3 * n as f32 + 1.0, y + 0.1, 2.0)));
            let links = sim.add_many(weighing(6.0, cuboid(0.12, 0.08, 0.08)), &poses);
            for pair in links.windows(2) {
                let between = sim.position(pair[0]).midpoint(sim.position(pair[1]));
                join(&sim, JOINT_BALL, [pair[0], pair[1]], between);
            }
        }
        crush(building, asset, |at| at.y < 3.0);
        let from_the_roof = (2.0 * G * 19.5).sqrt();
        for _ in 0..20 * 60 {
            for person in &people {
                let speed = Vector::from(person.act(going(Vector::ZERO)).velocity).length();
                assert!(speed < 2.0 * from_the_roof, "{speed} m/s");
            }
            sim.step();
        }
        assert!(building.pieces().iter().all(|piece| sim.asleep(piece.body)));
    }
}
