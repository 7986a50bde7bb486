//! An error or a clean reset, and never NaN in the results.

use super::kit::*;

fn assert_sound(puppet: &Puppet) {
    for pose in &puppet.results {
        assert!(Vector::from(pose.position).is_finite(), "{pose:?}");
        assert_near!(Rotation::from(pose.rotation).length(), 1.0, 1e-3);
    }
}

#[test]
fn bad_parts_are_refused_by_name() {
    let refuse = |parts: Parts, text: &str| {
        refused!(parts.create(&mut RigId::default()), STATUS_INVALID_ARGUMENT, text);
    };
    refuse(Parts::default(), "at least one bone");
    refuse(Parts::hair().each(|bone| bone.parent = 3), "bones[0]: parent is 3");
    refuse(Parts::hair().each(|bone| bone.simulated = 1), "no parent");
    refuse(Parts::hair().each(|bone| bone.damping = f32::NAN), "damping is NaN");
    refuse(Parts::hair().with(|def| def.substep_rate = 0.0), "substep_rate");
    refuse(Parts { links: vec![RigLink::default()], ..Parts::hair() }, "links[0]");
    refuse(Parts::hair().collider(RigCollider { bone: 11, ..Default::default() }), "bone is 11");
    let huge = Parts { bones: vec![RigBone::default(); 16385], ..Parts::default() };
    refused!(huge.create(&mut RigId::default()), STATUS_LIMIT, "16384");
}

#[test]
fn a_bad_frame_is_refused_and_leaves_the_whole_batch_as_it_was() {
    let level = || Parts::default().chain(Vector::ZERO, Vector::X * 0.05, 10).build();
    let (mut first, second, mut control) = (level(), level(), level());
    let frames = [first.frame, RigFrame { first_bone: 11, ..second.frame }];
    let mut poses = [&first.poses[..], &second.poses].concat();
    let update = |frames: &[RigFrame], poses: &mut [RigBonePose], dt| unsafe {
        let (world, count, both) = (WorldId::default(), poses.len() as u32, poses.as_mut_ptr());
        talus_rig_update(world, frames.as_ptr(), 2, stride(frames), both, count, 28, both, 28, dt)
    };
    ok!(update(&frames, &mut poses, DT));
    for dt in [f32::NAN, -1.0, f32::INFINITY] {
        refused!(update(&frames, &mut poses, dt), STATUS_INVALID_ARGUMENT, "dt");
    }
    refused!(update(&frames, &mut poses[..21], DT), STATUS_INVALID_ARGUMENT, "bone_count is 21");
    let lost = [frames[0], RigFrame { pose: at(f32::NAN, 0.0, 0.0), ..frames[1] }];
    refused!(update(&lost, &mut poses, DT), STATUS_INVALID_ARGUMENT, "frames[1]: pose.position");
    poses[15].position.y = f32::NAN;
    refused!(update(&frames, &mut poses, DT), STATUS_INVALID_ARGUMENT, "poses[15]: position.y");
    drop(second);
    refused!(update(&frames, &mut poses, DT), STATUS_STALE_HANDLE, "frames[1]");
    assert_eq!(first.run(0.1).results, control.run(0.1 + DT).results);
}

#[test]
fn bones_of_no_length_stay_on_their_parents() {
    let parts = Parts::default().chain(Vector::ZERO, Vector::ZERO, 5);
    let mut heap = parts.collider(RigCollider::default()).build();
    heap.play(0.5, |heap, time| heap.frame.pose = at(time, 0.0, 0.0));
    assert_eq!(heap.results, heap.poses);
}

#[test]
fn a_destroyed_owner_counts_as_none_and_a_foreign_one_is_refused() {
    let (sim, other) = (Sim::new(), Sim::new());
    post(&sim, BodyDef::default());
    let owner = owner(&sim, BodyId::default());
    let mut hair = Parts::hair().with(|def| def.owner = owner).enter(&sim);
    hair.run(0.1);
    ok!(talus_body_destroy(sim.id, owner));
    assert!(hair.is_held());
    let orphan = gatherer(&sim, groundless(), owner);
    refused!(talus_gatherer_publish(sim.id, orphan, 1), STATUS_INVALID_ARGUMENT, "no owner");
    hair.world = other.id;
    refused!(hair.try_update(DT), STATUS_FOREIGN_HANDLE, "owner");
    drop(other);
    refused!(hair.try_update(DT), STATUS_STALE_HANDLE, "world");
    hair.world = WorldId::default();
    assert!(!hair.is_held());
}

#[test]
fn random_rigs_in_wild_motion_give_sound_poses() {
    let sim = Sim::new();
    post(&sim, BodyDef::default());
    sim.add(fixed(hillside(0.3)), at(0.0, -0.4, 0.0));
    for seed in 0..40 {
        let random = &mut Random::new(seed);
        let extreme =
            |random: &mut Random, most| [0.0, most, most * random.unit()][random.below(3) as usize];
        let mut parts = Parts::default().with(|def| def.swept_world_collision = seed as u32 % 2);
        for index in 0..20 {
            let parent = if index == 0 { NO_INDEX } else { random.below(index) };
            parts.bones.push(RigBone {
                simulated: (index > 0 && random.below(4) > 0).into(),
                tip: (random.direction() * extreme(random, 0.1)).into(),
                damping: extreme(random, 1.0),
                stiffness: extreme(random, 1.0),
                ignored_motion: extreme(random, 1.0),
                radius: extreme(random, 0.2),
                cone_limit: extreme(random, 3.0),
                ..bone_at(parent, random.direction() * extreme(random, 0.5))
            });
        }
        for _ in 0..seed % 5 {
            let (first, kind) = (random.below(19), random.below(5));
            parts.links.push(RigLink { first, second: 19, ..RigLink::default() });
            let (radius, half_height) = (extreme(random, 0.5), extreme(random, 0.2));
            parts.colliders.push(RigCollider {
                kind,
                radius,
                half_height,
                bone: first,
                ..Default::default()
            });
        }
        let mut puppet = parts.enter(&sim);
        for _ in 0..30 {
            let turn = Rotation::from_scaled_axis(random.direction() * extreme(random, 3.0));
            puppet.frame.pose = pose(random.direction() * extreme(random, 0.5), turn);
            puppet.poses[random.below(20) as usize].rotation = turn.into();
            puppet.update([0.0, 1e-9, DT, 0.1, 1e18][random.below(5) as usize]);
            assert_sound(&puppet);
        }
    }
}
