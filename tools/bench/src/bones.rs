//! Bone chains: a crowd of dancers, each in a long cloak that lies on her body.

use std::f32::consts::TAU;
use std::ptr::null;

use anyhow::{Result, ensure};
use talus::id::{RigId, WorldId};
use talus::math::{Rotation, Vector};
use talus::types::bones::*;
use talus::types::{NO_INDEX, Pose, Position, Vec3};

use crate::engines::library::{get, ours};
use crate::harness::{Harness, Row};
use crate::scenes::STEP;

pub const ROWS: &[Row] = &[Row {
    name: "bones",
    target: Some(6.5),
    run: |harness| harness.against_yardstick(|| dance(harness)),
}];

const RIGS: usize = 100;
const CHAINS: usize = 10;
/// Simulated bones in each chain, below its root.
const LENGTH: usize = 10;
const BONES: usize = CHAINS * (LENGTH + 1);
const FRAMES: usize = 120;
const TRUNK: f32 = 0.14;

fn cloak() -> Vec<RigBone> {
    let bone = |index: usize| {
        let (chain, row) = (index / (LENGTH + 1), index % (LENGTH + 1));
        let out = Rotation::from_rotation_y(chain as f32 * TAU / CHAINS as f32) * Vector::X;
        let position = out * 0.18 + Vector::Y * (1.45 - 0.09 * row as f32);
        RigBone {
            parent: if row == 0 { NO_INDEX } else { index as u32 - 1 },
            simulated: (row > 0).into(),
            rest: RigBonePose { position: position.into(), ..RigBonePose::default() },
            ..RigBone::default()
        }
    };
    (0..BONES).map(bone).collect()
}

/// Eighteen shapes, the trunk first.
fn body() -> Vec<RigCollider> {
    let shape = |kind, [x, y, z]: [f32; 3], radius, half_height| RigCollider {
        kind,
        offset: Vec3::new(x, y, z),
        radius,
        top_radius: radius * 1.3,
        half_height,
        half_extents: Vec3::new(radius, half_height, radius),
        ..RigCollider::default()
    };
    let mut shapes = vec![
        shape(RIG_SHAPE_CAPSULE, [0.0, 1.15, 0.0], TRUNK, 0.2),
        shape(RIG_SHAPE_SPHERE, [0.0, 1.65, 0.0], 0.11, 0.0),
        shape(RIG_SHAPE_BOX, [0.0, 1.15, -0.12], 0.08, 0.12),
        shape(RIG_SHAPE_PLANE, [0.0; 3], 0.0, 0.0),
    ];
    for side in [-1.0, 1.0] {
        shapes.extend([
            shape(RIG_SHAPE_SPHERE, [side * 0.2, 1.52, 0.0], 0.05, 0.0),
            shape(RIG_SHAPE_CAPSULE, [side * 0.28, 1.28, 0.0], 0.045, 0.12),
            shape(RIG_SHAPE_CAPSULE, [side * 0.3, 1.0, 0.0], 0.04, 0.12),
            shape(RIG_SHAPE_SPHERE, [side * 0.3, 0.8, 0.0], 0.05, 0.0),
            shape(RIG_SHAPE_TAPERED_CAPSULE, [side * 0.09, 0.7, 0.0], 0.06, 0.18),
            shape(RIG_SHAPE_CAPSULE, [side * 0.09, 0.28, 0.0], 0.055, 0.18),
            shape(RIG_SHAPE_BOX, [side * 0.09, 0.04, 0.05], 0.06, 0.04),
        ]);
    }
    shapes
}

fn create(bones: &[RigBone], shapes: &[RigCollider]) -> RigId {
    let (count, shape_count) = (bones.len() as u32, shapes.len() as u32);
    let (step, shape_step) = (size_of::<RigBone>() as u32, size_of::<RigCollider>() as u32);
    let (bones, shapes) = (bones.as_ptr(), shapes.as_ptr());
    // SAFETY: each pointer is to a live slice, with its count and stride.
    get(|rig| unsafe {
        ours().talus_rig_create(
            null(),
            bones,
            count,
            step,
            null(),
            0,
            0,
            shapes,
            shape_count,
            shape_step,
            rig,
        )
    })
}

/// The mean milliseconds of one update of all the rigs, poses in and out included.
fn dance(harness: &Harness) -> Result<f64> {
    let (bones, shapes, rigs) = (cloak(), body(), RIGS * harness.scale as usize);
    let frame = |at: usize| RigFrame {
        rig: create(&bones, &shapes),
        first_bone: (at * BONES) as u32,
        ..RigFrame::default()
    };
    let mut frames: Vec<_> = (0..rigs).map(frame).collect();
    let poses = bones.iter().map(|bone| bone.rest).collect::<Vec<_>>().repeat(rigs);
    let (mut results, mut total) = (poses.clone(), 0.0);
    for number in 0..=FRAMES {
        for (at, frame) in frames.iter_mut().enumerate() {
            let beat = number as f32 * STEP * 5.0 + at as f32;
            let position = Position::new(f64::from(0.6 * beat.sin()), 0.0, at as f64);
            frame.pose = Pose { position, rotation: Rotation::from_rotation_y(beat.cos()).into() };
        }
        let (world, count, step) =
            (WorldId::default(), poses.len() as u32, size_of_val(&poses[0]) as u32);
        let (first, size, out) = (frames.as_ptr(), frames[0].size, results.as_mut_ptr());
        // SAFETY: as in `create`.
        let ((), ms) = harness.time(|| unsafe {
            ours().talus_rig_update(
                world,
                first,
                rigs as u32,
                size,
                poses.as_ptr(),
                count,
                step,
                out,
                step,
                STEP,
            )
        });
        // The first update only places the bones.
        total += if number > 0 { ms } else { 0.0 };
    }
    frames.iter().for_each(|frame| unsafe { ours().talus_rig_destroy(frame.rig) });
    check(&results)?;
    Ok(total / FRAMES as f64)
}

fn check(results: &[RigBonePose]) -> Result<()> {
    let gap = |pose: &RigBonePose| {
        let point = Vector::from(pose.position);
        point.distance(Vector::Y * point.y.clamp(0.95, 1.35)) - TRUNK - RigBone::default().radius
    };
    let deepest = results.iter().map(gap).fold(0.0, f32::min);
    let touching = results.iter().filter(|pose| gap(pose) < 1e-4).count();
    ensure!(deepest > -0.02, "a bone is {} m inside a trunk", -deepest);
    ensure!(touching >= results.len() / BONES, "only {touching} bones lie on a trunk");
    Ok(())
}
