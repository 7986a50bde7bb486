//! Rapier with the features that Talus builds it with, and nothing on top.

use rapier3d::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{Engine, World};
use crate::scenes::{Body, DENSITY, FRICTION, Motion, STEP, Scene};

pub const RAPIER: Engine = Engine { name: "rapier", create };

struct Rapier {
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    poses: Vec<Pose>,
    /// Rapier uses whichever pool it runs in.
    pool: ThreadPool,
}

fn create(scene: &Scene) -> Box<dyn World> {
    let mut world = PhysicsWorld::new();
    world.gravity = Vector::new(0.0, -9.8, 0.0);
    world.integration_parameters.dt = STEP;
    let add = |body: &Body| {
        let kind = match body.motion {
            Motion::Static => RigidBodyBuilder::fixed(),
            motion => RigidBodyBuilder::dynamic().sleeping(motion == Motion::Asleep),
        };
        let [x, y, z] = body.half_extents;
        let shape = match body.radius {
            0.0 => ColliderBuilder::cuboid(x, y, z),
            radius => ColliderBuilder::ball(radius),
        };
        let collider = shape.density(DENSITY).friction(FRICTION).restitution(body.restitution);
        world.insert(kind.translation(body.position.into()).can_sleep(scene.may_sleep), collider).0
    };
    let bodies = scene.bodies.iter().map(add).collect();
    let pool = ThreadPoolBuilder::new().num_threads(scene.threads as usize).build();
    Box::new(Rapier { world, bodies, poses: Vec::new(), pool: pool.expect("cannot start threads") })
}

impl World for Rapier {
    fn step(&mut self) {
        self.pool.install(|| self.world.step());
    }

    fn heights(&self) -> Vec<f32> {
        self.bodies.iter().map(|body| self.world.bodies[*body].translation().y).collect()
    }

    fn read_poses(&mut self) -> Option<usize> {
        let moved = self.world.islands.active_bodies();
        self.poses.clear();
        self.poses.extend(moved.map(|body| *self.world.bodies[body].position()));
        Some(std::hint::black_box(&self.poses).len())
    }
}
