use bytemuck::{Zeroable, bytes_of};

use super::*;
use crate::contact::Point;
use crate::math::{Isometry, Random, Rotation};
use crate::types::{FREEDOM_LIMITED, FREEDOM_LOCKED, JointAxisDef, JointDrive};

const SIDE: u32 = 9;

fn any_mover(random: &mut Random) -> Mover {
    let mass = random.between(1.0, 20.0);
    let mut mover = Mover {
        rotation: Rotation::from_scaled_axis(random.direction()),
        velocity: random.direction() * random.unit() * 2.0,
        spin: random.direction(),
        is_dynamic: true,
        mass,
        inertia: (random.direction().abs() + 1.0) * 0.1 * mass,
        gravity: Vector::NEG_Y * 9.8,
        ..Mover::ground()
    };
    if random.below(10) == 0 {
        mover.tuning.locks = random.below(64) as u8;
    }
    mover
}

fn any_patch(random: &mut Random) -> Patch {
    let mut sometimes =
        |value: f32, otherwise: f32| if random.below(6) == 0 { value } else { otherwise };
    let (restitution, rolling_arm, cap) =
        (sometimes(0.5, 0.0), sometimes(0.02, 0.0), sometimes(0.3, f32::MAX));
    let points =
        [0; 4].map(|_| Point { arm: random.direction() * 0.5, gap: random.between(-0.005, 0.02) });
    let (normal, offset, count) =
        (random.direction(), random.direction(), 1 + random.below(4) as u16);
    Patch {
        normal,
        offset,
        count,
        points,
        restitution,
        rolling_arm,
        cap,
        friction: 0.5,
        static_friction: 0.7,
        ..Patch::zeroed()
    }
}

/// Every bit that five steps leave, of random patches, a net and some chains.
fn outcome(seed: u64, stays_narrow: bool) -> Vec<u8> {
    let (mut random, mut solver, mut bits) = (Random::new(seed), Solver::default(), Vec::new());
    solver.workspace.stays_narrow = stays_narrow;
    let mut movers = vec![Mover::ground()];
    movers.extend((0..200).map(|_| any_mover(&mut random)));
    let mut patches = Vec::from_iter((0..400).map(|number| {
        // The first body has more patches than there are colours.
        let second = if number < 80 { 1 } else { 1 + random.below(200) };
        let first = (second + 1 + random.below(200)) % 201;
        let kind = LinkKind {
            is_one_way: first == GROUND || number % 9 == 0,
            is_conveyed: number % 7 == 0,
            is_heard: number % 11 == 0,
        };
        (any_patch(&mut random), [first, second], kind, number % 2 == 0)
    }));
    let locked = JointAxisDef { freedom: FREEDOM_LOCKED, ..Default::default() };
    let plan = JointPlan::new(&[locked; 3], &JointDrive::default());
    let links = (100..100 + SIDE * SIDE).flat_map(|body| [[body, body + 1], [body, body + SIDE]]);
    let limited = JointAxisDef { freedom: FREEDOM_LIMITED, upper: 0.3, ..Default::default() };
    let cone = JointPlan::new(&[[locked; 3], [limited; 3]].concat(), &JointDrive::default());
    // Eleven chains of three.
    let chains = (2..46).filter(|body| body % 4 != 1).map(|body| ([body, body + 1], &cone));
    let mut ties =
        Vec::from_iter(links.map(|bodies| (bodies, &plan)).chain(chains).map(|(bodies, plan)| {
            (
                bodies,
                plan,
                Isometry::from_translation(random.direction() * 0.01),
                JointMemory::default(),
            )
        }));
    for _ in 0..5 {
        let mut links =
            Vec::from_iter(patches.iter_mut().map(|(patch, bodies, kind, is_lively)| {
                Link::new(patch, *bodies, *kind, *is_lively)
            }));
        let mut joints =
            Vec::from_iter(ties.iter_mut().map(|(bodies, plan, frame, memory)| Joint {
                bodies: *bodies,
                is_dynamic: [true; 2],
                is_plain_ball: plan.is_plain_ball(),
                frames: [*frame, Isometry::IDENTITY],
                apart: Vector::ZERO,
                plan,
                memory,
                is_driving: false,
                work: 0.0,
            }));
        let step = Step { dt: 1.0 / 60.0, gravity: &Gravity::default(), firm_stacks: true };
        let belts = &[Vector::X; 58];
        let all = Constraints { links: &mut links, belts, joints: &mut joints, chassis: &mut [] };
        for Impulses { points, friction } in solver.step(step, &mut movers, all) {
            bits.extend(bytes_of(&points).iter().chain(bytes_of(&friction)));
        }
    }
    assert!(movers.iter().all(|mover| mover.velocity.is_finite()));
    for mover in movers {
        bits.extend(
            bytes_of(&[mover.velocity, mover.spin, mover.moved])
                .iter()
                .chain(bytes_of(&mover.rotation)),
        );
    }
    patches.iter().for_each(|(patch, ..)| bits.extend(bytes_of(patch)));
    ties.iter().for_each(|(.., memory)| bits.extend(bytes_of(&memory.force)));
    bits
}

/// Where there are only four lanes, this shows no more than that a run can be repeated.
#[test]
fn the_widest_lanes_give_the_bits_of_the_narrowest() {
    assert!((0..20).all(|seed| outcome(seed, false) == outcome(seed, true)));
}
