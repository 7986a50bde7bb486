//! Hits, sleep, and the queues.

use crate::support::*;

fn noisy(def: BodyDef) -> BodyDef {
    BodyDef { notify_hit: NOTIFY_YES, ..def }
}

/// Balls of 1, 2, … kg that hit a wall in the same step, at 1, 2, … m/s.
fn volley(sim: &Sim, count: u32, def: fn(BodyDef) -> BodyDef) {
    sim.floor();
    for i in 1..=count {
        let def = BodyDef { user_data: i.into(), ..def(weighing(i as f32, sphere(0.5))) };
        sim.throw(def, at(i as f32 * 2.0, 0.5, 0.0), Vector::Y * -(i as f32));
    }
    sim.steps(1);
}

fn who(events: Vec<Event>) -> Vec<u64> {
    events.iter().map(|event| event.user_data).collect()
}

#[test]
fn a_hit_is_reported_once_with_its_point_impulse_and_velocity() {
    let sim = Sim::weightless();
    sim.subscribe(&[EVENT_HIT]);
    let stone = material(MaterialDef { surface_type: 4, ..Default::default() });
    let wall = sim.add(BodyDef { user_data: 11, ..fixed(cube()) }, at(50.0, 0.0, 0.0));
    let def = ColliderDef {
        shape: cube(),
        material: stone,
        user_data: 12,
        offset: v(-47.0, 0.0, 0.0),
        ..Default::default()
    };
    let face = get!(talus_collider_create(sim.id, wall, &def));
    let ball = BodyDef { user_data: 22, ..noisy(weighing(3.0, sphere(0.5))) };
    let ball = sim.throw(ball, at(0.0, 0.2, 0.0), Vector::X * 6.0);
    sim.run(1.0);
    let [hit] = sim.events()[..] else { panic!() };
    assert_eq!(
        (hit.kind, hit.body, hit.other_body, hit.flags),
        (EVENT_HIT, ball, wall, EVENT_FLAG_BODY_ASKED)
    );
    assert_eq!((hit.user_data, hit.other_user_data, hit.other_collider_user_data), (22, 11, 12));
    assert_eq!((hit.other_collider, hit.shape_index, hit.other_shape_index), (face, 0, 1));
    assert_eq!(
        (hit.other_material, hit.other_surface_type, hit.item, hit.mass),
        (stone, 4, NO_INDEX, 3.0)
    );
    assert_near!(point(hit.point), vec3(2.5, 0.2, 0.0), 0.02);
    assert_near!(Vector::from(hit.normal), -Vector::X, 1e-4);
    assert_near!(Vector::from(hit.velocity), Vector::X * 6.0, 1e-4);
    assert_near!(hit.impulse, 18.0, 0.5);
    assert_near!(hit.time, 2.0 / 6.0, 0.02);
    assert_near!(hit.time, hit.step as f64 / 60.0, 1e-6);
}

#[test]
fn either_side_may_ask_for_a_hit_unless_events_are_mutual() {
    for (mutual_events, first, second) in (0..8).map(|i| (i / 4, i / 2 % 2 == 1, i % 2 == 1)) {
        let sim = Sim::with(WorldDef { mutual_events, ..WorldDef::default() });
        sim.subscribe(&[EVENT_HIT]);
        let asks = |asks, def| if asks { noisy(def) } else { def };
        let table = sim.add(asks(first, fixed(cube())), at(0.0, 0.0, 0.0));
        let cup = sim.add(asks(second, dynamic(cube())), at(0.0, 1.2, 0.0));
        sim.run(2.0);
        let hits = sim.events();
        assert_eq!(
            hits.len(),
            usize::from(if mutual_events == 1 { first && second } else { first || second })
        );
        for hit in hits {
            assert_eq!(hit.body, if first { table } else { cup });
            assert_eq!(hit.flags & EVENT_FLAG_OTHER_ASKED != 0, first && second);
        }
    }
}

#[test]
fn lasting_contact_is_an_option_and_waking_is_no_new_hit() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_HIT]);
    sim.floor();
    let body = sim.add(noisy(weighing(6.0, cube())), at(0.0, 0.6, 0.0));
    sim.run(2.0);
    ok!(talus_body_wake(sim.id, body));
    sim.steps(5);
    assert_eq!(sim.events().len(), 1);
    sim.edit(body, |def| def.notify_lasting_contact = 1);
    sim.steps(5);
    let hits = sim.events();
    assert_eq!(hits.len(), 5);
    assert!(hits.iter().all(|hit| hit.flags & EVENT_FLAG_LASTING != 0));
    assert_near!(hits[4].impulse, 6.0 * G * DT, 0.01);
}

#[test]
fn sleep_and_wake_are_reported_to_bodies_that_ask() {
    let sim = Sim::new();
    sim.subscribe(&[EVENT_SLEEP, EVENT_WAKE]);
    sim.floor();
    let body = sim.add(BodyDef { notify_sleep: NOTIFY_YES, ..dynamic(cube()) }, at(0.0, 0.5, 0.0));
    sim.add(dynamic(sphere(0.2)), at(0.0, 12.0, 0.0));
    sim.run(5.0);
    let story: Vec<_> = sim.events().iter().map(|event| (event.kind, event.body)).collect();
    assert_eq!(story, [(EVENT_SLEEP, body), (EVENT_WAKE, body), (EVENT_SLEEP, body)]);
}

#[test]
fn nothing_is_queued_without_a_subscription() {
    let sim = Sim::weightless();
    sim.subscribe(&[EVENT_HIT]);
    ok!(talus_events_subscribe(sim.id, EVENT_HIT, 0));
    volley(&sim, 3, noisy);
    assert_eq!(sim.stats().gameplay_events, 0);
    refused!(talus_events_subscribe(sim.id, EVENT_KIND_COUNT, 1), STATUS_INVALID_ARGUMENT, "kind");
}

#[test]
fn gameplay_events_are_never_lost_and_a_backlog_refuses_the_step() {
    let sim = Sim::with(WorldDef { event_limit: 4, ..WorldDef::default() });
    sim.subscribe(&[EVENT_HIT]);
    volley(&sim, 10, noisy);
    let hash = sim.hash();
    refused!(talus_world_step(sim.id, DT), STATUS_BACKLOG, "10 gameplay events");
    assert_eq!(sim.hash(), hash);
    assert_eq!(who(sim.drain(EVENT_QUEUE_GAMEPLAY, 6)), [1, 2, 3, 4, 5, 6]);
    sim.steps(1);
    assert_eq!(who(sim.events()), [7, 8, 9, 10]);
}

#[test]
fn the_cosmetic_queue_keeps_the_strongest_and_counts_the_rest() {
    let sim = Sim::with(WorldDef { cosmetic_capacity: 3, ..WorldDef::default() });
    sim.subscribe(&[EVENT_HIT, EVENT_WORLD_HIT]);
    volley(&sim, 10, |def| BodyDef { notify_world_hit: 1, ..def });
    assert_eq!((sim.stats().dropped_events, sim.stats().gameplay_events), (7, 0));
    assert_eq!(who(sim.cosmetic_events()), [8, 9, 10]);
}

#[test]
fn filters_drop_weak_hits() {
    let passing = |filter: EventFilter| {
        let sim = Sim::weightless();
        sim.subscribe(&[EVENT_HIT]);
        ok!(talus_events_set_filter(sim.id, EVENT_HIT, &filter));
        assert_eq!(filter, get!(talus_events_get_filter(sim.id, EVENT_HIT)));
        refused!(
            talus_events_set_filter(sim.id, EVENT_OVERLAP_END, &filter),
            STATUS_INVALID_ARGUMENT
        );
        volley(&sim, 5, noisy);
        who(sim.events())
    };
    let open = EventFilter::default();
    assert_eq!(passing(EventFilter { min_mass: 2.5, ..open }), [3, 4, 5]);
    assert_eq!(passing(EventFilter { min_speed: 1.5, ..open }), [2, 3, 4, 5]);
    assert_eq!(passing(EventFilter { min_impulse: 12.0, ..open }), [4, 5]);
    assert_eq!(passing(EventFilter { max_per_step: 1, ..open }), [5]);
}

#[test]
fn a_drained_batch_can_be_looked_up_by_body() {
    let sim = Sim::weightless();
    sim.subscribe(&[EVENT_HIT]);
    volley(&sim, 3, noisy);
    let events = sim.events();
    let find = |body| list!(talus_events_find(events.as_ptr(), 3, stride(&events), body) -> u32);
    assert_eq!((find(events[1].body), find(events[1].other_body)), (vec![1], vec![0, 1, 2]));
}

#[test]
fn impact_cues_have_a_loudness_and_a_cooldown_for_each_body() {
    let cues = |settings: ImpactCues| {
        let sim = Sim::weightless();
        sim.subscribe(&[EVENT_IMPACT_CUE]);
        ok!(talus_events_set_impact_cues(sim.id, &settings));
        let bouncy = material(MaterialDef { restitution: 1.0, ..Default::default() });
        sim.add_many(
            BodyDef { material: bouncy, ..fixed(cuboid(9.0, 0.5, 9.0)) },
            &[at(0.0, -1.5, 0.0), at(0.0, 1.5, 0.0)],
        );
        for x in [0.0, 3.0] {
            sim.throw(
                BodyDef { material: bouncy, ..noisy(dynamic(sphere(0.5))) },
                at(x, 0.0, 0.0),
                Vector::Y * 4.0,
            );
        }
        sim.run(1.1);
        sim.cosmetic_events()
    };
    // Each ball bounces after an eighth of a second, and then every quarter.
    let every = cues(ImpactCues { min_speed: 2.0, full_speed: 6.0, ..Default::default() });
    assert_eq!(every.len(), 8);
    assert_near!(every[0].loudness, 0.5, 1e-3);
    assert_eq!(cues(ImpactCues { cooldown: 0.4, ..Default::default() }).len(), 4);
    assert_eq!(cues(ImpactCues { min_speed: 5.0, ..Default::default() }).len(), 0);
}
