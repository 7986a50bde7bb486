//! Judges final poses, by the same code for every engine.

mod overlap;

use std::ops::Range;

use anyhow::{Result, ensure};
use talus::math::{Isometry, Vector};

use crate::scenes::{Joint, Motion, Scene};

/// A fault of a simulation, at its worst in the scene.
#[derive(Clone, Copy)]
pub enum Figure {
    Overlap,
    MeshDepth,
    /// How far a body is from where it started.
    Drift,
    /// How far the two ends of a joint are apart.
    JointGap,
}

impl Figure {
    pub fn name(self) -> &'static str {
        match self {
            Self::Overlap => "overlap",
            Self::MeshDepth => "into mesh",
            Self::Drift => "drift",
            Self::JointGap => "joint gap",
        }
    }

    pub fn millimetres(self, scene: &Scene, poses: &[Isometry]) -> f32 {
        if !are_finite(poses) {
            return f32::NAN;
        }
        let drift =
            |body: usize| poses[body].translation.distance(scene.bodies[body].pose.translation);
        let gap = |joint: &Joint| {
            let frames = scene.local_frames(joint);
            let [a, b] = [0, 1].map(|end| poses[joint.bodies[end]] * frames[end].translation);
            a.distance(b)
        };
        1e3 * match self {
            Self::Overlap => overlap::deepest(scene, poses).between_solids,
            Self::MeshDepth => overlap::deepest(scene, poses).into_mesh,
            Self::Drift => (0..poses.len()).map(drift).fold(0.0, f32::max),
            Self::JointGap => scene.joints.iter().map(gap).fold(0.0, f32::max),
        }
    }
}

fn are_finite(poses: &[Isometry]) -> bool {
    poses.iter().all(|pose| pose.translation.is_finite() && pose.rotation.is_finite())
}

/// Where the moving bodies end up, for an engine that did the scene's work.
pub struct Rest {
    /// The height of the ground at an x and z.
    pub floor: fn(f32, f32) -> f32,
    /// Above that floor.
    pub mean_height: Range<f32>,
}

impl Rest {
    pub fn on_level_ground(mean_height: Range<f32>) -> Self {
        Self { floor: |_, _| 0.0, mean_height }
    }

    /// The mean height of the bodies that stayed above the floor, and how many did not.
    pub fn measure(&self, scene: &Scene, poses: &[Isometry]) -> (f32, usize) {
        let height = |Vector { x, y, z }| y - (self.floor)(x, z);
        let moving =
            scene.bodies.iter().zip(poses).filter(|(body, _)| body.motion != Motion::Static);
        // A hull's origin may lie outside it, so a little below the floor is not yet lost.
        let (kept, lost): (Vec<f32>, Vec<f32>) =
            moving.map(|(_, pose)| height(pose.translation)).partition(|height| *height > -0.5);
        (kept.iter().sum::<f32>() / kept.len() as f32, lost.len())
    }

    /// Peers that do not sweep by default lose a few bodies through a mesh, which saves them little.
    pub fn check(&self, scene: &Scene, poses: &[Isometry]) -> Result<()> {
        ensure!(are_finite(poses), "a pose is not finite");
        let ((mean, lost), expected) = (self.measure(scene, poses), &self.mean_height);
        ensure!(lost * 100 <= poses.len(), "{lost} bodies fell through the ground");
        ensure!(expected.contains(&mean), "the mean height is not in {expected:?} m");
        Ok(())
    }
}
