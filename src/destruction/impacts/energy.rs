//! The energy that a step's collisions took, and giving back what breaking did not use.
//!
//! The solver treats every piece as unbreakable, so a car stops dead on a pane. What the bodies lost
//! pays for what breaks, and they then get back as much of their motion as the rest allows. The
//! account is kept for a whole group of bodies that pressed on each other, since a pair alone cannot
//! tell what is behind it.

use crate::destruction::bodies::set_velocity;
use crate::id::BodyKey;
use crate::scene::{Body, Contact, Scene, Velocity};

/// A body that loses no more energy than it would have at this speed, in m/s, is only settling.
const SETTLING_SPEED: f64 = 0.1;
/// What breaks also loosens what is beside it, so a group gets back up to this many times the impulse
/// that came through it. At 1, a falling storey may stop on the next.
const LOOSENED: f64 = 2.0;

/// Dynamic roots that the solver coupled.
#[derive(Default)]
pub struct Group {
    pub members: Vec<BodyKey>,
    /// In joules.
    lost: f64,
    /// The work of kinematic bodies, which is part of `lost`.
    supplied: f64,
    /// What stopped those that lost energy, in N·s.
    pub impulse: f64,
    /// What breaking has used so far.
    pub spent: f64,
    /// As `impulse`, without the turning.
    momentum: f64,
    /// How much of that came through what has broken.
    pub relieved: f64,
}

/// Twice the kinetic energy, if `a` and `b` are the same.
fn product(body: &Body, a: &Velocity, b: &Velocity) -> f64 {
    let finite = |value: f32| if value.is_finite() { f64::from(value) } else { 0.0 };
    let back = (body.pose.rotation * body.mass.axes).inverse();
    let spins = (back * a.angular).as_dvec3() * (back * b.angular).as_dvec3();
    finite(body.mass.mass) * a.linear.as_dvec3().dot(b.linear.as_dvec3())
        + (0..3).map(|axis| finite(body.mass.inertia[axis]) * spins[axis]).sum::<f64>()
}

/// What contacts and joints took from a body's velocity.
fn hindrance(scene: &Scene, root: BodyKey) -> Velocity {
    let (free, now) = (scene.last_step().approach(root).unhindered, scene.bodies[root].velocity);
    Velocity { linear: free.linear - now.linear, angular: free.angular - now.angular }
}

impl Group {
    pub fn around(scene: &Scene, root: BodyKey) -> Self {
        let mut group =
            Self { members: scene.last_step().island_with(root).collect(), ..Self::default() };
        for &member in &group.members {
            let (body, approach) = (&scene.bodies[member], scene.last_step().approach(member));
            let twice = |velocity: &Velocity| product(body, velocity, velocity);
            let lost = (twice(&approach.velocity) - twice(&body.velocity)) / 2.0
                + f64::from(approach.work);
            let mass = f64::from(body.mass.mass);
            group.lost += lost;
            if lost > 0.5 * mass * SETTLING_SPEED * SETTLING_SPEED {
                let hindrance = hindrance(scene, member);
                group.impulse += (mass * twice(&hindrance)).sqrt();
                group.momentum += mass * f64::from(hindrance.linear.length());
            }
        }
        group
    }

    /// Counts the push of a kinematic body, which is the contact's first side.
    pub fn supply(&mut self, scene: &Scene, contact: &Contact) {
        let speed = scene.bodies[scene.root(contact.bodies[0])].velocity_at(contact.point);
        let work = f64::from(speed.dot(contact.normal * contact.impulse + contact.friction));
        (self.lost, self.supplied) = (self.lost + work, self.supplied + work);
        self.impulse += if work > 0.0 { f64::from(contact.impulse) } else { 0.0 };
    }

    /// That of one body that would lose as much in stopping, in m/s.
    pub fn speed(&self) -> f32 {
        if self.impulse > 0.0 { (2.0 * self.lost / self.impulse) as f32 } else { 0.0 }
    }

    pub fn unspent(&self) -> f32 {
        (self.lost - self.spent) as f32
    }

    /// Gives each member the same share of its hindrance back: the most that creates no energy, and
    /// in proportion to what broke. Else one chip would drive a whole heap into the ground.
    pub fn refund(&self, scene: &mut Scene) {
        let (mut square, mut linear) = (0.0, self.supplied);
        for &member in &self.members {
            let (body, back) = (&scene.bodies[member], hindrance(scene, member));
            square += product(body, &back, &back) / 2.0;
            linear += product(body, &body.velocity, &back);
        }
        let left = (self.lost - self.spent).max(0.0);
        let root = ((linear * linear + 4.0 * square * left).sqrt() - linear) / (2.0 * square);
        let most = (LOOSENED * self.relieved / self.momentum).min(1.0);
        let share = if root > 0.0 { root.min(most) as f32 } else { return };
        for &member in &self.members {
            let (now, back) = (scene.bodies[member].velocity, hindrance(scene, member));
            let velocity = Velocity {
                linear: now.linear + back.linear * share,
                angular: now.angular + back.angular * share,
            };
            set_velocity(scene, member, velocity);
        }
    }
}
