//! The same seeded scenes through rapier's own step. They are mild, so that neither solver's faults
//! or chaos decide them.

use proptest::prelude::*;
use rapier3d::prelude::{
    ColliderBuilder, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle, SphericalJointBuilder,
};

use super::*;

struct Both {
    sim: Sim,
    theirs: PhysicsWorld,
    bodies: Vec<(BodyId, RigidBodyHandle)>,
}

impl Both {
    fn new(gravity: Vector) -> Self {
        let sim = Sim::with(WorldDef { gravity: gravity.into(), ..WorldDef::default() });
        Self { sim, theirs: PhysicsWorld { gravity, ..PhysicsWorld::new() }, bodies: Vec::new() }
    }

    fn floor(&mut self) {
        self.sim.add(fixed(cuboid(50.0, 0.5, 50.0)), at(0.0, -0.5, 0.0));
        self.theirs.insert_collider(
            ColliderBuilder::cuboid(50.0, 0.5, 50.0).translation(Vector::Y * -0.5),
            None,
        );
    }

    /// A box, or a ball of the half-height.
    fn add(
        &mut self,
        is_ball: bool,
        half: Vector,
        mass: f32,
        place: Vector,
        velocity: Vector,
    ) -> (BodyId, RigidBodyHandle) {
        let (ours, theirs) = match is_ball {
            true => (sphere(half.y), ColliderBuilder::ball(half.y)),
            false => {
                (cuboid(half.x, half.y, half.z), ColliderBuilder::cuboid(half.x, half.y, half.z))
            }
        };
        let def = BodyDef { angular_damping: 0.0, sleep_threshold: 0.0, ..weighing(mass, ours) };
        let body = RigidBodyBuilder::dynamic().translation(place).linvel(velocity).can_sleep(false);
        let pair = (
            self.sim.throw(def, pose(place, Rotation::IDENTITY), velocity),
            self.theirs.insert(body, theirs.mass(mass)).0,
        );
        self.bodies.push(pair);
        pair
    }

    /// The farthest that any body is from its twin at any time, less a fiftieth of the way that the
    /// twin has come. The two solvers lose energy at different rates, and that adds up.
    fn disagreement(&mut self, seconds: f32) -> f32 {
        let (Self { sim, theirs, bodies }, mut most) = (self, 0f32);
        let mut paths = vec![0.0; bodies.len()];
        run_at(sim, 60.0, seconds, |_| {
            theirs.step();
            for (&(own, twin), path) in bodies.iter().zip(&mut paths) {
                let twin = &theirs.bodies[twin];
                *path += twin.linvel().length() / 60.0;
                most = most.max(sim.position(own).distance(twin.translation()) - *path / 50.0);
            }
        });
        most
    }
}

fn any_half(random: &mut Random) -> Vector {
    vec3(random.between(0.4, 0.7), random.between(0.15, 0.3), random.between(0.4, 0.7))
}

proptest! {
    #![proptest_config(cases(24))]

    #[test]
    fn boxes_slide_and_balls_roll_on_a_slope(seed: u64, slope in 0f32..0.8) {
        let (mut both, mut random) = (Both::new(vec3(slope, -1.0, 0.0).normalize() * G), Random::new(seed));
        both.floor();
        for lane in 0..4 {
            let (half, velocity) = (any_half(&mut random), random.direction().with_y(0.0) * 2.0);
            both.add(lane % 2 == 0, half, random.between(1.0, 50.0), vec3(0.0, half.y, lane as f32 * 9.0), velocity);
        }
        let apart = both.disagreement(1.5);
        prop_assert!(apart < 0.05, "{apart} m");
    }

    #[test]
    fn a_stack_settles(seed: u64, count in 2usize..7) {
        let (mut both, mut random, mut top) = (Both::new(Vector::NEG_Y * G), Random::new(seed), 0.0);
        both.floor();
        for _ in 0..count {
            let half = any_half(&mut random);
            let place = (random.direction() * 0.1).with_y(top + half.y + 0.01);
            both.add(false, half, random.between(1.0, 3.0), place, Vector::ZERO);
            top = place.y + half.y;
        }
        let apart = both.disagreement(3.0);
        prop_assert!(apart < 0.02, "{apart} m");
    }

    #[test]
    fn a_chain_swings(seed: u64, count in 1usize..5) {
        let (mut both, mut random) = (Both::new(Vector::NEG_Y * G), Random::new(seed));
        let mut last = (BodyId::default(), both.theirs.insert_body(RigidBodyBuilder::fixed()));
        let (mut hook, mut arm) = (Vector::ZERO, Vector::ZERO);
        for _ in 0..count {
            let half = (Vector::NEG_Y + random.direction() * 0.4) * 0.5;
            let next = both.add(true, Vector::splat(0.2), random.between(1.0, 3.0), hook + half, Vector::ZERO);
            join(&both.sim, JOINT_BALL, [last.0, next.0], hook);
            both.theirs.insert_impulse_joint(last.1, next.1, SphericalJointBuilder::new().local_anchor1(arm).local_anchor2(-half));
            (last, hook, arm) = (next, hook + half * 2.0, half);
        }
        let apart = both.disagreement(2.0);
        prop_assert!(apart < 0.03, "{apart} m");
    }
}
