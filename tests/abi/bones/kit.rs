//! Rigs to test with.

use std::f32::consts::TAU;

pub use talus::ffi::bones::{file::*, gatherer::*, rig::*, update::*};
pub use talus::types::bones::*;

pub use crate::support::*;

/// The default radius of a bone.
pub const RADIUS: f32 = 0.03;

#[derive(Clone, Default)]
pub struct Parts {
    pub def: RigDef,
    pub bones: Vec<RigBone>,
    pub links: Vec<RigLink>,
    pub colliders: Vec<RigCollider>,
}

pub fn bone_at(parent: u32, position: Vector) -> RigBone {
    let rest = RigBonePose { position: position.into(), ..Default::default() };
    RigBone { parent, rest, ..RigBone::default() }
}

impl Parts {
    /// Adds a root and `count` simulated bones, each one `step` further on.
    pub fn chain(mut self, root: Vector, step: Vector, count: u32) -> Self {
        let first = self.bones.len() as u32;
        self.bones.push(bone_at(NO_INDEX, root));
        let bone = |at| bone_at(first + at, root + step * (at + 1) as f32);
        self.bones.extend((0..count).map(|at| RigBone { simulated: 1, ..bone(at) }));
        self
    }

    /// Ten bones of 5 cm, hanging from the origin.
    pub fn hair() -> Self {
        Self::default().chain(Vector::ZERO, Vector::NEG_Y * 0.05, 10)
    }

    /// Eight linked chains of five bones, flaring from a waist at the origin. Chain 0 is at +Z.
    pub fn skirt() -> Self {
        let mut parts = Self::default();
        for chain in 0..8 {
            let out = Rotation::from_rotation_y(chain as f32 * TAU / 8.0) * Vector::Z;
            parts = parts.chain(out * 0.16, out * 0.025 - Vector::Y * 0.075, 5);
            parts.links.extend((1..=5).map(|row| RigLink {
                first: chain * 6 + row,
                second: (chain + 1) % 8 * 6 + row,
                ..RigLink::default()
            }));
        }
        parts
    }

    pub fn each(mut self, edit: impl Fn(&mut RigBone)) -> Self {
        self.bones.iter_mut().for_each(edit);
        self
    }

    pub fn with(mut self, edit: impl FnOnce(&mut RigDef)) -> Self {
        edit(&mut self.def);
        self
    }

    pub fn collider(mut self, collider: RigCollider) -> Self {
        self.colliders.push(collider);
        self
    }

    pub fn create(&self, rig: &mut RigId) -> Status {
        let Self { def, bones, links, colliders } = self;
        unsafe {
            talus_rig_create(
                def,
                bones.as_ptr(),
                bones.len() as u32,
                stride(bones),
                links.as_ptr(),
                links.len() as u32,
                stride(links),
                colliders.as_ptr(),
                colliders.len() as u32,
                stride(colliders),
                rig,
            )
        }
    }

    pub fn build(&self) -> Puppet {
        let mut rig = RigId::default();
        ok!(self.create(&mut rig));
        Puppet::of(rig)
    }

    /// In a world, with simple world collision on.
    pub fn enter(self, sim: &Sim) -> Puppet {
        let mut puppet = self.with(|def| def.simple_world_collision = 1).build();
        puppet.world = sim.id;
        puppet
    }
}

/// A rig with its animation, which is its rest pose until a test changes it.
pub struct Puppet {
    pub world: WorldId,
    pub frame: RigFrame,
    pub poses: Vec<RigBonePose>,
    pub results: Vec<RigBonePose>,
}

impl Drop for Puppet {
    fn drop(&mut self) {
        talus_rig_destroy(self.frame.rig);
    }
}

pub fn bones_of(rig: RigId) -> Vec<RigBone> {
    list!(talus_rig_get_bones(rig) -> RigBone)
}

impl Puppet {
    pub fn of(rig: RigId) -> Self {
        let poses: Vec<_> = bones_of(rig).iter().map(|bone| bone.rest).collect();
        let frame = RigFrame { rig, ..RigFrame::default() };
        Self { world: WorldId::default(), frame, results: poses.clone(), poses }
    }

    pub fn gathering(self, edit: impl FnOnce(&mut GatherDef)) -> Self {
        let mut def = get!(talus_rig_get_gather_def(self.frame.rig));
        edit(&mut def);
        ok!(talus_rig_set_gather_def(self.frame.rig, &def));
        self
    }

    pub fn try_update(&mut self, dt: f32) -> Status {
        let (count, step) = (self.poses.len() as u32, stride(&self.poses));
        let (frame, poses, results) = (&self.frame, self.poses.as_ptr(), self.results.as_mut_ptr());
        unsafe {
            talus_rig_update(
                self.world, frame, 1, frame.size, poses, count, step, results, step, dt,
            )
        }
    }

    pub fn update(&mut self, dt: f32) {
        ok!(self.try_update(dt));
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        self.play(seconds, |_, _| ())
    }

    /// Calls `animate` with the time before each frame.
    pub fn play(&mut self, seconds: f32, mut animate: impl FnMut(&mut Self, f32)) -> &mut Self {
        for frame in 1..=(seconds * 60.0).round() as u32 {
            animate(self, frame as f32 * DT);
            self.update(DT);
        }
        self
    }

    /// In the character's space.
    pub fn local(&self, bone: usize) -> Vector {
        self.results[bone].position.into()
    }

    pub fn tip(&self) -> Vector {
        self.local(self.results.len() - 1)
    }

    /// Of the tip from its animation.
    pub fn sway(&self) -> f32 {
        self.tip().distance(self.poses[self.poses.len() - 1].position.into())
    }

    /// The bones after the first, in the world.
    pub fn points(&self) -> impl Iterator<Item = Vector> {
        let RigFrame { pose, scale, .. } = self.frame;
        let (origin, turn) = (point(pose.position), Rotation::from(pose.rotation));
        (1..self.results.len()).map(move |bone| origin + turn * self.local(bone) * scale)
    }

    pub fn stats(&self) -> GatherStats {
        get!(talus_rig_get_stats(self.frame.rig))
    }

    /// Whether `post` holds its tip aside, or else lets it hang straight.
    #[track_caller]
    pub fn is_held(&mut self) -> bool {
        let aside = -self.run(3.0).tip().x;
        assert!(aside.abs() < 1e-3 || aside > 0.039, "the tip is at {}", self.tip());
        aside > 0.039
    }
}

/// A box whose face is at x = -0.01, which is in the way of `Parts::hair`.
pub fn post(sim: &Sim, def: BodyDef) -> BodyId {
    sim.add(BodyDef { shape: cuboid(0.2, 1.0, 0.5), ..def }, at(0.19, -0.5, 0.0))
}

pub fn set_collision(sim: &Sim, body: BodyId, collision: Collision) {
    ok!(talus_body_set_collision(sim.id, body, &collision));
}

pub fn of_type(channel: Channel) -> Collision {
    Collision { channel, ..Collision::default() }
}

/// A character's body, with no shape.
pub fn owner(sim: &Sim, parent: BodyId) -> BodyId {
    let body = sim.add(BodyDef { parent, ..kinematic(ShapeId::default()) }, at(0.0, 0.0, 0.0));
    set_collision(sim, body, of_type(CHANNEL_PAWN));
    body
}

pub fn hull(points: &[Vector]) -> ShapeId {
    get!(talus_shape_create_hull(points.as_ptr().cast(), points.len() as u32, 12))
}

/// Of 10 m a side, rising by `slope` along X through its origin.
pub fn hillside(slope: f32) -> ShapeId {
    let heights: Vec<f32> = (0..121).map(|at| (at % 11 - 5) as f32 * slope).collect();
    let (spacing, holes) = (v(1.0, 1.0, 1.0), std::ptr::null());
    get!(talus_shape_create_height_field(11, 11, spacing, heights.as_ptr(), 121, 4, holes, 0, 1))
}

/// Two triangles in the plane x = 0.
pub fn sheet() -> ShapeId {
    let corners = [v(0.0, -2.0, -2.0), v(0.0, 2.0, -2.0), v(0.0, 2.0, 2.0), v(0.0, -2.0, 2.0)];
    mesh(&corners, &[[0, 1, 2], [0, 2, 3]])
}

/// A gatherer that has had its first update, around the origin.
pub fn gatherer(sim: &Sim, def: GatherDef, owner: BodyId) -> GathererId {
    let gatherer = get!(talus_gatherer_create(&def, owner));
    refresh(sim, gatherer);
    gatherer
}

pub fn refresh(sim: &Sim, gatherer: GathererId) {
    ok!(talus_gatherer_update(sim.id, gatherer, Position::default(), 1.0, 0, DT));
}

pub fn shapes_of(gatherer: GathererId) -> Vec<GatheredShape> {
    list!(talus_gatherer_get_shapes(gatherer) -> GatheredShape)
}

pub fn pushed(gatherer: GathererId, centre: Vector, radius: f32) -> Vector {
    let mut centre = Position::from(centre.as_dvec3());
    ok!(talus_gatherer_push_out(gatherer, &mut centre, 1, 24, &radius, 4));
    point(centre)
}

pub fn groundless() -> GatherDef {
    GatherDef { ground: 0, ..GatherDef::default() }
}
