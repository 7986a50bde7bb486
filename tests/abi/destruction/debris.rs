//! Debris filters, lifetimes and the cap.

use super::kit::*;

fn at_once(conditions: DebrisConditions) -> DebrisFilter {
    DebrisFilter { conditions, remove_at_once: 1, ..DebrisFilter::default() }
}

/// The step in which each piece went, by its lowest chunk, when a row is broken into its cubes.
fn removal_steps(seed: u64, filters: &[DebrisFilter]) -> Vec<u64> {
    let sim = Sim::weightless();
    sim.subscribe(&[EVENT_REMOVAL]);
    let row = Thing::with(
        &sim,
        DestructibleDef { seed, ..def_of(Plan::cubes([12, 1, 1]).anchored(Vector::NEG_X)) },
    );
    row.filters(filters).damage(blast(place(12.0, 0.5, 0.5), 11.5));
    sim.run(3.0);
    let mut events = sim.events();
    assert_eq!(row.state().pieces as usize, 12 - events.len());
    events.sort_by_key(|event| event.item);
    events.iter().map(|event| event.step - 1).collect()
}

#[test]
fn lifetimes_are_seeded_and_the_shortest_wins() {
    let lasting = |lifetime_min, lifetime_max| DebrisFilter {
        conditions: DEBRIS_DEEP,
        lifetime_min,
        lifetime_max,
        ..Default::default()
    };
    let steps = removal_steps(1, &[lasting(1.0, 2.0)]);
    assert_eq!(steps.len(), 11, "all but the anchored cube go");
    assert!(
        steps.iter().all(|step| (60..=120).contains(step))
            && steps.iter().any(|&step| step != steps[0])
    );
    assert_eq!(removal_steps(1, &[lasting(1.0, 2.0)]), steps);
    assert_ne!(removal_steps(2, &[lasting(1.0, 2.0)]), steps);
    assert_eq!(removal_steps(1, &[lasting(2.0, 1.0)]), [90; 11]);
    assert_eq!(
        removal_steps(1, &[lasting(2.0, 2.0), lasting(0.0, 0.0), lasting(0.5, 0.5)]),
        [30; 11]
    );
    assert_eq!(removal_steps(1, &[lasting(0.0, 0.0)]), [0; 0]);
    assert_eq!(removal_steps(1, &[at_once(DEBRIS_DEEP)]), [0; 11]);
    assert_eq!(removal_steps(1, &[at_once(0)]), [0; 0]);
}

#[test]
fn depth_and_size_must_both_hold() {
    let left = |filter: DebrisFilter| {
        let sim = Sim::weightless();
        let row = Thing::new(&sim, super::damage::clustered_row()).filters(&[filter]);
        // Leaves a cube at depth 2, three cubes that show depth 1, and two clusters at depth 1.
        [0, 3].into_iter().for_each(|bond| row.hit(DAMAGE_BOND, bond, 100.0));
        sim.steps(1);
        let mut sizes: Vec<u32> = row.pieces().iter().map(|piece| piece.chunks).collect();
        sizes.sort_unstable();
        sizes
    };
    assert_eq!(left(DebrisFilter { depth: 2, ..at_once(DEBRIS_DEEP) }), [3, 4]);
    assert_eq!(left(DebrisFilter { depth: 1, ..at_once(DEBRIS_DEEP) }), [0; 0]);
    assert_eq!(left(DebrisFilter { max_size: 3.5, ..at_once(DEBRIS_SMALL) }), [4]);
    assert_eq!(
        left(DebrisFilter { max_size: 3.5, depth: 2, ..at_once(DEBRIS_SMALL | DEBRIS_DEEP) }),
        [3, 4]
    );
}

#[test]
fn separation_and_bounds_count_from_where_the_destructible_was_made() {
    let goes_at = |filter: DebrisFilter| {
        let sim = Sim::weightless();
        sim.subscribe(&[EVENT_REMOVAL]);
        let turned = pose(vec3(100.0, 0.0, 0.0), Rotation::from_rotation_z(std::f32::consts::PI));
        let def = DestructibleDef {
            pose: turned,
            linear_velocity: v(6.0, 0.0, 0.0),
            ..def_of(Plan::cubes([1, 1, 1]).build())
        };
        Thing::with(&sim, def).filters(&[filter]);
        sim.steps(5);
        ok!(talus_world_recenter(sim.id, place(90.0, 5.0, 0.0)));
        ok!(talus_world_translate(sim.id, place(-100.0, 0.0, 0.0)));
        sim.run(1.5);
        sim.events()[0].point.x
    };
    assert_near!(goes_at(DebrisFilter { max_separation: 3.0, ..at_once(DEBRIS_FAR) }), 2.55, 0.06);
    let (bounds_min, bounds_max) = (v(-1.0, -1.0, -1.0), v(5.0, 1.0, 1.0));
    assert_near!(
        goes_at(DebrisFilter { bounds_min, bounds_max, ..at_once(DEBRIS_OUTSIDE) }),
        5.05,
        0.06
    );
}

#[test]
fn the_cap_removes_the_oldest_debris() {
    let sim = Sim::weightless();
    set_destruction(&sim, |settings| settings.max_debris = 3);
    let row = Thing::new(&sim, Plan::cubes([9, 1, 1]).anchored(Vector::NEG_X));
    for chunk in (4..9).rev() {
        row.hit(DAMAGE_CHUNK, chunk, 100.0);
        sim.steps(1);
    }
    let shown: Vec<u32> = row.chunks().iter().map(|chunk| chunk.visible).collect();
    assert_eq!(shown, [1, 1, 1, 1, 1, 1, 1, 0, 0]);
    assert_eq!(row.pieces().iter().map(|piece| piece.debris).sum::<u32>(), 3);
}

#[test]
fn a_sleeping_crate_falls_when_the_chunk_under_it_is_removed() {
    let sim = Sim::new();
    sim.floor();
    let filter = DebrisFilter {
        conditions: DEBRIS_DEEP,
        lifetime_min: 3.0,
        lifetime_max: 3.0,
        ..Default::default()
    };
    Thing::new(&sim, Plan::cubes([1, 1, 1]).build()).filters(&[filter]);
    let crate_ = sim.add(weighing(500.0, cube()), at(0.5, 1.5, 0.5));
    sim.run(2.9);
    assert!(sim.asleep(crate_));
    sim.run(1.5);
    assert_near!(sim.position(crate_).y, 0.5, 0.02);
}
