use super::worlds::heap;
use crate::support::*;

fn story(sim: &Sim, steps: u32) -> (u64, Vec<(u64, u64, u64, f32)>) {
    sim.events();
    sim.steps(steps);
    let events = sim.events().into_iter();
    (sim.hash(), events.map(|e| (e.step, e.user_data, e.other_user_data, e.impulse)).collect())
}

#[test]
fn a_restored_world_runs_the_same_again_here_or_in_another_world() {
    let (sim, other) = (Sim::new(), Sim::with(WorldDef { threads: 2, ..WorldDef::default() }));
    [&sim, &other].into_iter().for_each(|each| each.subscribe(&[EVENT_HIT]));
    let bodies = heap(&sim, 100);
    for _ in 0..4 {
        sim.steps(17);
        let (snapshot, hash) = (sim.snapshot(), sim.hash());
        let first = story(&sim, 60);
        assert!(first.0 != hash && !first.1.is_empty());
        for each in [&other, &sim] {
            each.restore(&snapshot);
            assert_eq!(each.hash(), hash);
            assert_eq!(story(each, 60), first);
        }
        sim.restore(&snapshot);
    }
    refused!(talus_body_wake(other.id, bodies[0]), STATUS_FOREIGN_HANDLE);
    other.restore(&sim.snapshot());
    let found = get!(talus_body_find(other.id, sim.state(bodies[5]).stable_id));
    assert_eq!(other.state(found).pose, sim.state(bodies[5]).pose);
}

#[test]
fn a_restore_brings_back_handles_and_never_issues_an_abandoned_one_again() {
    let sim = Sim::new();
    let kept = sim.add(dynamic(cube()), at(0.0, 0.0, 0.0));
    let snapshot = sim.snapshot();
    ok!(talus_body_destroy(sim.id, kept));
    let abandoned = sim.add(dynamic(cube()), at(1.0, 0.0, 0.0));
    let id = sim.state(abandoned).stable_id;
    sim.restore(&snapshot);
    assert_eq!(sim.moved()[0].body, kept);
    ok!(talus_body_destroy(sim.id, kept));
    let again = sim.add(dynamic(cube()), at(1.0, 0.0, 0.0));
    assert!(again != abandoned && sim.state(again).stable_id == id);
    refused!(talus_body_wake(sim.id, abandoned), STATUS_STALE_HANDLE, "stale");
}

#[test]
fn a_shape_that_many_bodies_share_is_saved_once() {
    let vertices: Vec<Vec3> = (0..9000).map(|i| v((i / 2) as f32, 0.0, (i % 2) as f32)).collect();
    let strip = mesh(&vertices, &(0..8998).map(|i| [i, i + 1, i + 2]).collect::<Vec<_>>());
    let size = |count: u32| {
        let sim = Sim::new();
        sim.add_many(fixed(strip), &(0..count).map(|i| at(0.0, i as f32, 0.0)).collect::<Vec<_>>());
        sim.snapshot().len()
    };
    assert!(size(20) < size(1) * 11 / 10);
}

#[test]
fn a_damaged_snapshot_is_refused_and_changes_nothing() {
    let sim = Sim::new();
    heap(&sim, 10);
    sim.steps(20);
    let snapshot = sim.snapshot();
    sim.steps(5);
    let (hash, mut random) = (sim.hash(), Random::new(1));
    let restore =
        |bytes: &[u8]| unsafe { talus_world_restore(sim.id, bytes.as_ptr(), bytes.len() as u64) };
    for length in [0, 5, 47, 48, snapshot.len() / 2, snapshot.len() - 1] {
        refused!(restore(&snapshot[..length]), STATUS_BAD_DATA, "truncated");
    }
    for place in (0..48).chain((0..200).map(|_| random.below(snapshot.len() as u32) as usize)) {
        let mut damaged = snapshot.clone();
        damaged[place] ^= 0x10;
        let status = if (8..16).contains(&place) { STATUS_VERSION } else { STATUS_BAD_DATA };
        refused!(restore(&damaged), status, "snapshot");
    }
    let left = Sim::with(WorldDef { handedness: HANDEDNESS_LEFT, ..WorldDef::default() });
    refused!(restore(&left.snapshot()), STATUS_INVALID_ARGUMENT, "handedness");
    assert_eq!(sim.hash(), hash);
}

#[test]
fn the_hash_ignores_user_data_and_sees_the_least_push() {
    let hash = |user_data, push| {
        let sim = Sim::new();
        sim.throw(
            BodyDef { user_data, owner: user_data, ..dynamic(cube()) },
            at(0.0, 0.0, 0.0),
            Vector::X * push,
        );
        sim.hash()
    };
    assert_eq!(hash(1, 0.0), hash(2, 0.0));
    assert_ne!(hash(1, 0.0), hash(1, 1e-20));
}
