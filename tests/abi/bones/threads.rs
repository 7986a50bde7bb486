//! Rigs only read a world, run side by side, and allocate nothing once warm.

use super::kit::*;

fn walk(puppet: &mut Puppet) -> Vector {
    puppet.play(1.0, |it, time| it.frame.pose = at(0.1 * (6.0 * time).sin(), 0.0, 0.0)).tip()
}

#[test]
fn a_warm_update_allocates_nothing() {
    let sim = Sim::new();
    post(&sim, BodyDef::default());
    sim.add(fixed(hillside(0.1)), at(0.0, -0.35, 0.0));
    sim.add(fixed(hull(&[Vector::ZERO, Vector::X, Vector::Y, Vector::Z])), at(0.0, -0.3, 0.2));
    let (owner, loner) = (owner(&sim, BodyId::default()), owner(&sim, BodyId::default()));
    let publisher = gatherer(&sim, GatherDef::default(), owner);
    ok!(talus_gatherer_publish(sim.id, publisher, 0));
    for (owner, source) in [(loner, GATHER_SOURCE_LOCAL), (owner, GATHER_SOURCE_SHARED)] {
        let def = |def: &mut RigDef| {
            (def.owner, def.source, def.swept_world_collision) = (owner, source, 1);
        };
        let mut skirt = Parts::skirt().collider(RigCollider::default()).with(def).enter(&sim);
        let mut frames = || {
            let before = ALLOCATIONS.get();
            walk(&mut skirt);
            (0..30).for_each(|_| refresh(&sim, publisher));
            ALLOCATIONS.get() - before
        };
        assert!(frames() > 0);
        assert_eq!(frames(), 0);
        assert_eq!(skirt.stats().shapes, 2);
    }
}

#[test]
fn a_batch_gives_what_single_calls_give_and_allocates_nothing() {
    let make = || [Parts::hair(), Parts::skirt(), Parts::hair()].map(|parts| parts.build());
    let (mut singles, batch) = (make(), make());
    let poses: Vec<_> = batch.iter().flat_map(|puppet| puppet.poses.clone()).collect();
    let (mut results, world) = (poses.clone(), WorldId::default());
    for number in 0..20 {
        let pose = at(0.002 * (number * number) as f32, 0.0, 0.0);
        let frames = [(0, 0), (1, 11), (2, 59)].map(|(at, first_bone)| RigFrame {
            first_bone,
            pose,
            ..batch[at].frame
        });
        let (given, out, before) = (poses.as_ptr(), results.as_mut_ptr(), ALLOCATIONS.get());
        ok!(talus_rig_update(
            world,
            frames.as_ptr(),
            3,
            stride(&frames),
            given,
            70,
            28,
            out,
            28,
            DT
        ));
        assert!(number < 3 || ALLOCATIONS.get() == before);
        for single in &mut singles {
            single.frame.pose = pose;
            single.update(DT);
        }
    }
    assert!(singles[0].sway() > 0.01);
    assert_eq!(results, singles.iter().flat_map(|it| it.results.clone()).collect::<Vec<_>>());
}

#[test]
fn rigs_run_on_many_threads_during_a_step_and_leave_the_world_alone() {
    let sim = Sim::new();
    post(&sim, BodyDef::default());
    let owner = owner(&sim, BodyId::default());
    let before = (sim.hash(), sim.snapshot());
    let hair = || Parts::hair().with(|def| def.owner = owner).enter(&sim);
    ok!(talus_body_report_ground(sim.id, owner, &GroundReport::default()));
    let alone = walk(&mut hair());
    assert!(before == (sim.hash(), sim.snapshot()));
    sim.add(dynamic(cube()), at(9.0, 0.0, 0.0));
    ok!(talus_world_step_begin(sim.id, DT));
    std::thread::scope(|scope| {
        (0..4).for_each(|_| _ = scope.spawn(|| assert_eq!(walk(&mut hair()), alone)));
    });
    ok!(talus_world_step_end(sim.id));
}
