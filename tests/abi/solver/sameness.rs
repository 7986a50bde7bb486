use super::*;

/// Large enough for every stage to divide its work.
fn busy(threads: u32) -> Sim {
    let (sim, mut random) =
        (Sim::with(WorldDef { threads, ..WorldDef::default() }), Random::new(1));
    sim.floor();
    let soft =
        material(MaterialDef { restitution: 0.4, rolling_resistance: 0.05, ..Default::default() });
    let shapes = Vec::from_iter((0..16).map(|_| any_shape(&mut random, 0.5)));
    for n in 0..2400u32 {
        let place = vec3((n % 30) as f32, (n / 900) as f32 * 1.05 + 0.5, (n / 30 % 30) as f32);
        let mut def = if n < 900 { dynamic(cube()) } else { dynamic(shapes[n as usize % 16]) };
        (def.material, def.dominance) =
            (if n % 7 == 0 { soft } else { MaterialId::default() }, n % 3);
        def.notify_hit = if n % 5 == 0 { NOTIFY_YES } else { NOTIFY_NO };
        sim.add(def, pose(place, Rotation::IDENTITY));
    }
    for n in 0..40 {
        let hook = vec3(n as f32 * 2.0, 3.0, -5.0);
        let def = BodyDef { position_iterations: 4 + n / 38, ..dynamic(cube()) };
        let joint = join(
            &sim,
            JOINT_HINGE,
            [BodyId::default(), sim.add(def, pose(hook + Vector::Z, Rotation::IDENTITY))],
            hook,
        );
        limit(&sim, joint, JOINT_AXIS_TURN_X, 0.0, 1.0);
    }
    net(&sim, 45, vec3(-40.0, 1.0, 0.0));
    sim.subscribe(&[EVENT_HIT]);
    sim
}

#[test]
fn any_number_of_threads_gives_the_same_hashes_and_hits() {
    let story = |threads: u32| {
        let (sim, mut story) = (busy(threads), Vec::new());
        run_at(&sim, 60.0, 0.75, |_| {
            story.push((sim.hash(), Vec::from_iter(sim.events().iter().map(|hit| hit.impulse))))
        });
        story
    };
    let alone = story(1);
    assert!(alone.iter().any(|(_, hits)| hits.len() > 20));
    assert!([2, 5].into_iter().all(|threads| story(threads) == alone));
}

#[test]
fn a_restored_busy_world_goes_on_as_it_did() {
    let sim = busy(2);
    run_at(&sim, 60.0, 0.2, |_| ());
    let (snapshot, checkpoint) = (sim.snapshot(), sim.checkpoint());
    let ending = || {
        run_at(&sim, 60.0, 0.3, |_| ());
        sim.hash()
    };
    let first = ending();
    sim.rewind(checkpoint);
    assert_eq!(ending(), first);
    sim.restore(&snapshot);
    assert_eq!(ending(), first);
}
