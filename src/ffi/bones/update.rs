//! Updating rigs, each frame.

use std::mem::swap;

use super::view;
use crate::bones::Scratch;
use crate::error::{Error, Result, Status};
use crate::ffi::args::{Array, array, records};
use crate::ffi::guard::{call, shared};
use crate::id::{Handle, WorldId};
use crate::rigs::{RIGS, Rig, View};
use crate::types::bones::{RigBonePose, RigFrame};
use crate::types::check;

/// Advances rigs by `dt` seconds, from their animated `poses` to the `results` to draw. Both arrays
/// hold `bone_count` bones in each character's own space, and they may be the same array.
///
/// `world` may be null, and is only read, so threads may update different rigs side by side, also
/// during a background step. Input that is not finite is refused before any rig is changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_rig_update(
    world: WorldId,
    frames: *const RigFrame,
    frame_count: u32,
    frame_stride: u32,
    poses: *const RigBonePose,
    bone_count: u32,
    pose_stride: u32,
    results: *mut RigBonePose,
    result_stride: u32,
    dt: f32,
) -> Status {
    call(|| {
        check::not_negative("dt", dt)?;
        let batch = Batch {
            frames: records(frames, frame_count, frame_stride, "frames")?,
            poses: array(poses, bone_count, pose_stride, "poses")?,
            results: array(results.cast_const(), bone_count, result_stride, "results")?,
        };
        match world.is_null() {
            true => batch.run(None, dt),
            false => shared(world, |world| batch.run(Some(view(world)), dt)),
        }
    })
}

struct Batch<'a> {
    frames: Array<'a, RigFrame>,
    poses: Array<'a, RigBonePose>,
    results: Array<'a, RigBonePose>,
}

impl Batch<'_> {
    fn run(mut self, view: Option<View>, dt: f32) -> Result {
        for index in 0..self.frames.len() {
            let frame = self.frames.get(index)?;
            self.check(view, &frame).map_err(|error| self.frames.blame(index, error))?;
        }
        // The first rig lends its scratch to all the others.
        let (mut scratch, mut lender) = (Scratch::default(), None);
        for index in 0..self.frames.len() {
            let frame = self.frames.get(index)?;
            let shared = RIGS.get(frame.rig)?;
            let mut rig = shared.write();
            match lender {
                Some(_) => swap(&mut scratch, &mut rig.solver.scratch),
                None => lender = Some(shared.clone()),
            }
            rig.solver.prefetch();
            let first = self.bones(&rig, &frame)?.start;
            rig.update(view, &frame, |bone| self.poses.value(first + bone), dt)?;
            rig.solver.read(
                #[inline(always)]
                |bone, pose| self.results.set_value(first + bone, pose),
            );
            swap(&mut scratch, &mut rig.solver.scratch);
        }
        if let Some(lender) = lender {
            lender.write().solver.scratch = scratch;
        }
        Ok(())
    }

    fn check(&self, view: Option<View>, frame: &RigFrame) -> Result {
        frame.validate()?;
        let rig = RIGS.get(frame.rig)?;
        let rig = rig.read();
        rig.check(view, frame)?;
        let is_doubtful = |&bone: &usize| !self.poses.value(bone).is_sound();
        self.bones(&rig, frame)?.filter(is_doubtful).try_for_each(|bone| {
            self.poses.get(bone)?.validate().map_err(|error| self.poses.blame(bone, error))
        })
    }

    fn bones(&self, rig: &Rig, frame: &RigFrame) -> Result<std::ops::Range<usize>> {
        let (first, count) = (frame.first_bone as usize, rig.blueprint().bones.len());
        match first.checked_add(count).filter(|&end| end <= self.poses.len()) {
            Some(end) => Ok(first..end),
            None => Err(Error::invalid(format!(
                "the rig has {count} bones from first_bone {first}, but bone_count is {}",
                self.poses.len()
            ))),
        }
    }
}
