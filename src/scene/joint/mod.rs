//! Joints: their records, and how they are created, changed and destroyed.

mod binding;
mod breaking;
mod measure;

use serde::{Deserialize, Serialize};

pub use breaking::JointBreak;
pub use measure::joint_load;

use self::binding::Binding;
use super::{Bodies, Change, Placement, Scene};
use crate::dynamics::{JointMemory, JointPlan};
use crate::error::{Error, Result};
use crate::id::{Arena, BodyId, BodyKey, DestructibleKey, Handle, JointId, JointKey};
use crate::math::{Isometry, Rotation};
use crate::types::*;

const AXES: usize = JOINT_AXIS_COUNT as usize;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct JointEnd {
    /// `None` is the world.
    pub body: Option<BodyKey>,
    /// In the body's frame, or else around the origin.
    pub frame: Placement,
    /// Filled in by the world, if the body is a piece.
    pub chunk: Option<ChunkHold>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct ChunkHold {
    pub instance: DestructibleKey,
    pub chunk: u32,
    /// In the asset's frame.
    pub frame: Isometry,
}

/// The bodies and frames inside `def` mean nothing: see `ends`.
#[derive(Clone, Serialize, Deserialize)]
pub struct JointSpec {
    pub def: JointDef,
    pub ends: [JointEnd; 2],
    pub axes: [JointAxisDef; AXES],
    pub drive: JointDrive,
}

#[derive(Clone, Serialize, Deserialize)]
#[repr(C)]
pub struct Joint {
    /// `None` while it holds nothing, or waits for the next step to bind it.
    pub(super) binding: Option<Binding>,
    pub(super) plan: JointPlan,
    pub(super) memory: JointMemory,
    pub broken: bool,
    /// Apart from the rest, which each step reads.
    pub spec: Box<JointSpec>,
}

pub type Joints = Arena<JointId, Joint>;

impl JointEnd {
    pub fn new(body: Option<BodyKey>, frame: Isometry) -> Self {
        Self { body, frame: frame.into(), chunk: None }
    }

    /// The root that it moves with. `None` for the world and static bodies.
    fn mover(&self, bodies: &Bodies) -> Option<BodyKey> {
        let body = self.body.filter(|&body| bodies.contains(body))?;
        Some(bodies.root(body)).filter(|&root| !bodies[root].is_static())
    }

    /// The pose that its frame is relative to.
    fn base(&self, bodies: &Bodies) -> Isometry {
        self.body.map_or(Isometry::IDENTITY, |body| bodies[body].pose)
    }

    /// Its frame in the scene.
    fn pose(&self, bodies: &Bodies) -> Isometry {
        self.base(bodies) * self.frame.pose
    }
}

impl JointSpec {
    /// With the axes of `def.kind`. `distance` is what a distance joint or a spring keeps.
    pub fn new(def: JointDef, ends: [JointEnd; 2], distance: f32) -> Self {
        let free = JointAxisDef::default();
        let mut axes = [free; AXES];
        let locked: &[usize] = match def.kind {
            JOINT_FIXED => &[0, 1, 2, 3, 4, 5],
            JOINT_HINGE => &[0, 1, 2, 4, 5],
            JOINT_SLIDER => &[1, 2, 3, 4, 5],
            JOINT_BALL => &[0, 1, 2],
            _ => &[],
        };
        locked.iter().for_each(|&axis| axes[axis].freedom = FREEDOM_LOCKED);
        axes[JOINT_AXIS_DISTANCE as usize] = match def.kind {
            JOINT_DISTANCE => {
                JointAxisDef { freedom: FREEDOM_LIMITED, lower: distance, upper: distance, ..free }
            }
            JOINT_SPRING => {
                JointAxisDef { target_position: distance, stiffness: 100.0, damping: 1.0, ..free }
            }
            _ => free,
        };
        Self { def: JointDef { match_frames: 0, ..def }, ends, axes, drive: JointDrive::default() }
    }

    pub fn validate(&self) -> Result {
        self.def.validate()?;
        self.drive.validate()?;
        (0..).zip(&self.axes).try_for_each(|(axis, def)| def.validate(axis))?;
        if self.ends[0].body == self.ends[1].body {
            return Err(Error::invalid("body and other_body are the same"));
        }
        Ok(())
    }

    fn bodies(&self) -> impl Iterator<Item = BodyKey> + use<> {
        self.ends.map(|end| end.body).into_iter().flatten()
    }
}

impl Scene {
    /// Checks a host's def.
    pub fn resolve_joint(&self, def: JointDef) -> Result<JointSpec> {
        let spec = self.joint_spec(def)?;
        for (name, end) in ["body", "other_body"].into_iter().zip(spec.ends) {
            if end.body.is_some_and(|body| !self.bodies.is_enabled(body)) {
                return Err(Error::invalid(format!("{name} is disabled")));
            }
        }
        Ok(spec)
    }

    fn joint_spec(&self, def: JointDef) -> Result<JointSpec> {
        def.validate()?;
        let first = self.joint_end(def.body, def.frame, ["body", "frame"])?;
        let mut second =
            self.joint_end(def.other_body, def.other_frame, ["other_body", "other_frame"])?;
        if def.match_frames == 1 {
            second.frame = second.base(&self.bodies).inv_mul(&first.pose(&self.bodies)).into();
        }
        let distance =
            first.pose(&self.bodies).translation.distance(second.pose(&self.bodies).translation);
        let spec = JointSpec::new(def, [first, second], distance);
        spec.validate()?;
        Ok(spec)
    }

    fn joint_end(&self, body: BodyId, frame: Pose, names: [&str; 2]) -> Result<JointEnd> {
        let body = self.bodies.optional_key(body).map_err(|error| error.at(names[0]))?;
        if body.is_none() {
            return Ok(JointEnd { body, frame: self.place(frame, names[1])?, chunk: None });
        }
        let (position, rotation) = frame.checked(names[1])?;
        check::each(names[1], position.as_vec3().into(), check::offset)?;
        Ok(JointEnd::new(body, Isometry::from_parts(position.as_vec3(), rotation)))
    }

    pub fn create_joint(&mut self, spec: JointSpec) -> Result<JointKey> {
        spec.validate()?;
        self.joints.check_room(1)?;
        let key = self.joints.insert(Joint {
            spec: Box::new(spec),
            broken: false,
            binding: None,
            plan: JointPlan::default(),
            memory: JointMemory::default(),
        });
        self.link(key);
        Ok(key)
    }

    pub fn destroy_joint(&mut self, key: JointKey) {
        self.unlink(key);
        self.joints.remove(key);
    }

    pub fn joint_def(&self, key: JointKey) -> JointDef {
        let JointSpec { def, ends, .. } = &*self.joints[key].spec;
        let [frame, other_frame] = ends.map(|JointEnd { body, frame, .. }| match body {
            Some(_) => Pose {
                position: frame.pose.translation.as_dvec3().into(),
                rotation: frame.pose.rotation.into(),
            },
            None => frame.in_world(self.origin),
        });
        let [body, other_body] = ends.map(|end| self.bodies.handle_or_null(end.body));
        JointDef { body, other_body, frame, other_frame, ..*def }
    }

    pub fn set_joint_def(&mut self, key: JointKey, def: JointDef) -> Result {
        let old = self.joint_def(key);
        if (def.body, def.other_body) != (old.body, old.other_body) {
            return Err(Error::invalid("a joint's bodies cannot be changed"));
        }
        let new = self.joint_spec(def)?;
        if (JointDef { user_data: old.user_data, ..def }) == old {
            self.joints[key].spec.def = new.def;
            return Ok(());
        }
        self.unlink(key);
        let spec = &mut *self.joints[key].spec;
        let axes = if def.kind == old.kind { spec.axes } else { new.axes };
        *spec = JointSpec { axes, drive: spec.drive, ..new };
        self.link(key);
        Ok(())
    }

    pub fn set_joint_ends(&mut self, key: JointKey, ends: [JointEnd; 2]) {
        let same = |(a, b): (&JointEnd, &JointEnd)| (a.body, a.frame) == (b.body, b.frame);
        let moves = !self.joints[key].spec.ends.iter().zip(&ends).all(same);
        if moves {
            self.unlink(key);
        }
        self.joints[key].spec.ends = ends;
        if moves {
            self.link(key);
        }
    }

    pub fn joint_axis(&self, key: JointKey, axis: JointAxis) -> Result<JointAxisDef> {
        check::range("axis", axis, 0, JOINT_AXIS_COUNT - 1)?;
        Ok(self.joints[key].spec.axes[axis as usize])
    }

    pub fn set_joint_axis(&mut self, key: JointKey, axis: JointAxis, def: JointAxisDef) -> Result {
        def.validate(axis)?;
        if std::mem::replace(&mut self.joints[key].spec.axes[axis as usize], def) != def {
            self.retune(key);
        }
        Ok(())
    }

    pub fn set_joint_drive(&mut self, key: JointKey, mut drive: JointDrive) -> Result {
        drive.validate()?;
        drive.target = Rotation::from(drive.target).normalize().into();
        if std::mem::replace(&mut self.joints[key].spec.drive, drive) != drive {
            self.retune(key);
        }
        Ok(())
    }

    pub fn set_broken(&mut self, key: JointKey, broken: bool) {
        if std::mem::replace(&mut self.joints[key].broken, broken) != broken {
            self.refilter_ends(key);
        }
    }

    fn link(&mut self, key: JointKey) {
        for body in self.joints[key].spec.bodies() {
            self.bodies[body].joints.push(key);
            if !self.bodies[body].piece_of.is_null() {
                self.chunk_joints.insert(key);
            }
        }
        self.refilter_ends(key);
    }

    fn unlink(&mut self, key: JointKey) {
        self.refilter_ends(key);
        for body in self.joints[key].spec.bodies() {
            if let Some(body) = self.bodies.get_mut(body) {
                body.joints.retain(|&joint| joint != key);
            }
        }
        self.loose_joints.remove(key);
        self.chunk_joints.remove(key);
    }

    /// The ends' pairs are made afresh, since whether they collide may have changed.
    fn refilter_ends(&mut self, key: JointKey) {
        self.loosen(key);
        for body in self.joints[key].spec.bodies() {
            if self.bodies.contains(body) {
                let root = self.root(body);
                if self.bodies[root].is_dynamic() && self.joints[key].spec.bodies().count() == 2 {
                    self.renew_pairs(root);
                }
                self.changes.push((body, Change::Edited));
            }
        }
    }

    /// A joint on a piece outlives the piece's body, until the world finds where its chunk went.
    pub(super) fn drop_joints_of(&mut self, body: BodyKey) {
        let is_piece = !self.bodies[body].piece_of.is_null();
        for key in self.bodies[body].joints.clone() {
            if is_piece {
                self.loose_joints.remove(key);
                self.stranded_joints.push(key);
            } else {
                self.destroy_joint(key);
            }
        }
    }

    /// Before a root is edited: whatever that does, the other ends must wake and be joined afresh.
    pub(super) fn loosen_joints_of(&mut self, root: BodyKey) {
        for key in self.joints_of(root).collect::<Vec<_>>() {
            self.loosen(key);
        }
    }

    /// Wakes what a root is joined to.
    pub(super) fn disturb_partners(&mut self, root: BodyKey) {
        for key in self.joints_of(root).collect::<Vec<_>>() {
            self.disturb_ends(key);
        }
    }

    fn loosen(&mut self, key: JointKey) {
        let joint = &mut self.joints[key];
        joint.binding = None;
        joint.memory.release();
        self.loose_joints.insert(key);
        self.disturb_ends(key);
    }

    fn disturb_ends(&mut self, key: JointKey) {
        for end in self.joints[key].spec.ends {
            if let Some(root) =
                end.mover(&self.bodies).filter(|&root| self.bodies[root].is_dynamic())
            {
                self.disturb(root);
            }
        }
    }

    /// Passes on new limits and motors. A host may do this in every frame, so the forces are kept.
    fn retune(&mut self, key: JointKey) {
        let joint = &mut self.joints[key];
        let plan = JointPlan::new(&joint.spec.axes, &joint.spec.drive);
        if !plan.has_rows_of(&joint.plan) {
            joint.memory.release();
        }
        joint.plan = plan;
        self.disturb_ends(key);
    }

    pub(super) fn break_joints(&mut self) {
        for at in 0..self.joint_breaks.len() {
            self.set_broken(self.joint_breaks[at].joint, true);
        }
    }
}
