use std::collections::BTreeMap;

use talus::ffi::query::single::talus_query_ray;
use talus::types::query::{Hit, QueryFilter, Ray};

use super::worlds::heap;
use crate::support::rewind::story;
use crate::support::*;

#[test]
fn a_checkpoint_brings_back_handles_and_never_issues_an_abandoned_one_again() {
    let sim = Sim::new();
    let kept = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let before = sim.checkpoint();
    ok!(talus_body_destroy(sim.id, kept));
    let abandoned = sim.add(dynamic(cube()), at(1.0, 0.0, 0.0));
    let (id, after) = (sim.state(abandoned).stable_id, sim.checkpoint());
    sim.rewind(before);
    assert_eq!(sim.moved().iter().map(|entry| entry.body).collect::<Vec<_>>(), [kept]);
    refused!(talus_body_wake(sim.id, abandoned), STATUS_STALE_HANDLE, "stale");
    ok!(talus_body_destroy(sim.id, kept));
    let again = sim.add(dynamic(cube()), at(1.0, 0.0, 0.0));
    assert!(again != abandoned && sim.state(again).stable_id == id);
    sim.rewind(after);
    assert_eq!(sim.state(abandoned).stable_id, id);
    refused!(talus_body_wake(sim.id, again), STATUS_STALE_HANDLE);
}

#[test]
fn a_checkpoint_belongs_to_its_world_until_it_is_destroyed() {
    let (sim, other) = (Sim::new(), Sim::new());
    let checkpoint = sim.checkpoint();
    refused!(talus_checkpoint_restore(other.id, checkpoint), STATUS_FOREIGN_HANDLE, "checkpoint");
    ok!(talus_world_step_begin(sim.id, DT));
    refused!(talus_checkpoint_restore(sim.id, checkpoint), STATUS_BUSY);
    ok!(talus_world_step_end(sim.id));
    ok!(talus_checkpoint_destroy(sim.id, checkpoint));
    refused!(talus_checkpoint_restore(sim.id, checkpoint), STATUS_STALE_HANDLE, "checkpoint");
    assert_eq!(sim.stats().step, 1);
}

#[test]
fn only_the_events_of_steps_taken_before_are_marked() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_HIT, EVENT_WORLD_HIT, EVENT_IMPACT_CUE]);
    heap(&sim, 100);
    story(&sim, 10, 0);
    let checkpoint = sim.checkpoint();
    let first = story(&sim, 20, 0);
    sim.rewind(checkpoint);
    story(&sim, 5, EVENT_FLAG_RERUN);
    sim.rewind(checkpoint);
    assert_eq!(story(&sim, 20, EVENT_FLAG_RERUN), first);
    let later = story(&sim, 20, 0);
    assert!([first, later].iter().all(|story| story.iter().any(|step| !step.1.is_empty())));
}

#[test]
fn the_feed_reports_only_the_bodies_that_a_rewind_moves() {
    let sim = Sim::new();
    let row: Vec<Pose> = (0..50).map(|i| at(2.0 * i as f32, -100.0, 0.0)).collect();
    sim.add_many(fixed(cube()), &row);
    let falling = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let checkpoint = sim.checkpoint();
    sim.steps(10);
    sim.moved();
    sim.rewind(checkpoint);
    let moved: Vec<_> = sim.moved().iter().map(|entry| (entry.body, entry.pose)).collect();
    assert_eq!(moved, [(falling, at(0.0, 0.0, 0.0))]);
}

fn heights(sim: &Sim) -> Vec<(u32, f32)> {
    let down = |number: u32| {
        let origin =
            Position::new(f64::from(number % 12) * 0.6, 50.0, f64::from(number / 12) * 0.6);
        let ray = Ray { origin, direction: v(0.0, -1.0, 0.0), distance: 99.0, ..Ray::default() };
        let (filter, none) = (QueryFilter::default(), std::ptr::null());
        let mut hit = Hit::default();
        let count =
            get!(talus_query_ray(sim.id, &ray, &filter, none, 0, 0, &mut hit, 1, size::<Hit>()));
        (count, hit.distance)
    };
    (0..144).map(down).collect()
}

/// A snapshot copies everything and builds its index afresh, so it is the brute-force version.
#[test]
fn jumps_among_checkpoints_agree_with_snapshots_in_hash_rays_and_feed() {
    for seed in 0..6 {
        let (sim, plain, mut random) = (Sim::new(), Sim::new(), Random::new(seed));
        heap(&sim, 30);
        let (mut saved, mut drawn) = (Vec::new(), BTreeMap::new());
        for _ in 0..120 {
            let bodies = list!(talus_world_get_bodies(sim.id) -> BodyId);
            for &body in &bodies {
                drawn.entry(body).or_insert_with(|| sim.state(body).pose);
            }
            let body = bodies[1 + random.below(bodies.len() as u32 - 1) as usize];
            let place = at(random.between(0.0, 7.0), random.between(1.0, 9.0), 3.0);
            match random.below(10) {
                0 => ok!(talus_body_destroy(sim.id, body)),
                1 => drop(sim.add(dynamic(sphere(0.4)), place)),
                2 => drop(sim.add(BodyDef { parent: body, auto_weld: 1, ..fixed(cube()) }, place)),
                3 => sim.edit(body, |def| def.enabled ^= 1),
                4 => sim.edit(body, |def| def.shape = cuboid(0.7, 0.2, 0.4)),
                5 => saved.push((sim.checkpoint(), sim.snapshot())),
                6 if !saved.is_empty() => {
                    let (checkpoint, snapshot) = &saved[random.below(saved.len() as u32) as usize];
                    sim.rewind(*checkpoint);
                    plain.restore(snapshot);
                    assert_eq!(heights(&sim), heights(&plain), "seed {seed}");
                    drawn.extend(sim.moved().iter().map(|entry| (entry.body, entry.pose)));
                    for body in list!(talus_world_get_bodies(sim.id) -> BodyId) {
                        assert_eq!(drawn[&body], sim.state(body).pose, "seed {seed}");
                    }
                    [&sim, &plain].into_iter().for_each(|each| each.steps(3));
                    assert_eq!(sim.hash(), plain.hash(), "seed {seed}");
                }
                _ => sim.steps(random.below(12)),
            }
            drawn.extend(sim.moved().iter().map(|entry| (entry.body, entry.pose)));
        }
    }
}
