//! Sweeping each wheel down to the ground.
//!
//! The sweep is made where the wheel will be as the step ends. The solver gets the plane from where
//! it is now to there, so a lip lifts a fast wheel by just its height and does not launch it.

use super::Vehicle;
use crate::dynamics::{GROUND, Tread, Wheel};
use crate::id::ColliderKey;
use crate::material;
use crate::math::{Isometry, Matrix, Rotation, Vector};
use crate::scene::{Collider, Footprint, RunningGear, Scene, flags};
use crate::spatial::{Geometry, Impact, Select, Solid};
use crate::types::NO_INDEX;
use crate::types::vehicle::WheelDef;

/// A surface is a wall, not ground, if the cosine between its normal and the spring is less.
const LEAST_LEAN: f32 = 0.25;
/// A wheel passes through a loose body with less than this share of the mass that it carries.
const LEAST_GROUND_MASS: f32 = 0.005;
/// A wheel that moves by less than this share of its radius in a step takes the ground's own normal.
const SHORTEST_CHORD: f32 = 0.05;

struct Probe<'a> {
    scene: &'a Scene,
    /// Of the chassis: it says what the wheels collide with.
    own: &'a Collider,
    least_mass: f32,
    start: Vector,
    up: Vector,
    length: f32,
}

struct Touch {
    collider: ColliderKey,
    impact: Impact,
    /// Of the wheel.
    centre: Vector,
}

impl Probe<'_> {
    fn is_ground(&self, collider: &Collider) -> bool {
        let root = &self.scene.bodies[self.scene.root(collider.body)];
        let is_litter = root.is_dynamic() && (root.mass.mass < self.least_mass || root.is_cosmetic);
        !is_litter && !root.is_character && self.scene.collide(self.own, collider)
    }

    fn cast(&self, solid: &Solid, length: f32, skips_inside: bool) -> Option<Touch> {
        let (scene, (centre, half), mut best) = (self.scene, solid.reach(), None::<Touch>);
        let limit = |best: &Option<Touch>| best.as_ref().map_or(length, |it| it.impact.distance);
        let rank = |it: &Touch| (it.impact.distance, it.collider, it.impact.part, it.impact.face);
        scene.index.visit_line(
            (centre, -self.up, half),
            length,
            Select::Flags(flags::ANY),
            |slot| {
                if let Some((collider, _)) =
                    scene.colliders.at(slot).filter(|it| self.is_ground(it.1))
                {
                    solid.cast_parts(-self.up, limit(&best), &scene.index.solid(slot), |impact| {
                        let centre = self.start - self.up * impact.distance;
                        let touch = Touch { collider, impact, centre };
                        let is_better = best.as_ref().is_none_or(|best| rank(&touch) < rank(best));
                        if is_better && !(impact.inside && skips_inside) {
                            best = Some(touch);
                        }
                        limit(&best)
                    });
                }
                limit(&best)
            },
        );
        best
    }

    /// A tyre is a slice of a ball. The whole ball is quicker to sweep, and nearly always as good.
    fn touch(&self, WheelDef { radius, width, .. }: WheelDef, axle: Vector) -> Option<Touch> {
        let bears = |it: &Touch| !it.impact.inside && it.impact.normal.dot(self.up) >= LEAST_LEAN;
        let ball = self.cast(&Solid::sphere(self.start, radius), self.length, false)?;
        let half_height = (width / 2.0).min(0.7 * radius);
        if bears(&ball) && (ball.impact.normal.dot(axle) * radius).abs() <= half_height {
            return Some(ball);
        }
        let rim = (radius * radius - half_height * half_height).sqrt();
        let (drum, axes) = (
            Geometry::Cylinder { half_height, radius: rim },
            Matrix::from_cols(self.up, axle, self.up.cross(axle)),
        );
        let pose = Isometry::from_parts(self.start, Rotation::from_mat3(&axes));
        let mut drum = self.cast(&Solid::new(&drum, &pose), self.length + radius - rim, false)?;
        if bears(&drum) {
            let (normal, sine) = (drum.impact.normal, drum.impact.normal.dot(axle).abs());
            if sine * radius < half_height {
                let reach = rim * (1.0 - sine * sine).sqrt() + half_height * sine;
                drum.centre += normal * (radius - reach);
            }
            return Some(drum);
        }
        // It is against a wall, or under something.
        let ray = self.cast(&Solid::point(self.start), self.length + radius, true).filter(bears)?;
        Some(Touch { centre: ray.impact.point + ray.impact.normal * radius, ..ray })
    }
}

/// The normal of the plane through two places of a wheel's centre, that is nearest to the ground's.
fn chord_normal(from: Vector, to: &Touch, radius: f32, up: Vector) -> Option<Vector> {
    let chord = Some(to.centre - from).filter(|it| it.length() > SHORTEST_CHORD * radius)?;
    let normal = to.impact.normal.reject_from(chord).try_normalize()?;
    (normal.dot(up) >= LEAST_LEAN).then_some(normal)
}

impl Vehicle {
    pub(super) fn find_ground(&self, scene: &Scene, gear: &mut RunningGear, dt: f32) {
        let own = scene.colliders_of(self.chassis).map(|it| it.1).find(|it| it.is_solid());
        let own = own.filter(|_| scene.can_roll(self.chassis));
        for (at, (wheel, footprint)) in
            gear.rows.wheels.iter_mut().zip(&mut gear.footprints).enumerate()
        {
            let last = footprint.filter(|it| scene.bears(it));
            *footprint = own.and_then(|own| self.set_down(scene, own, (at, wheel), last, dt));
            if footprint.is_none() {
                wheel.leave_ground();
            }
        }
    }

    fn set_down(
        &self,
        scene: &Scene,
        own: &Collider,
        (at, wheel): (usize, &mut Wheel),
        last: Option<Footprint>,
        dt: f32,
    ) -> Option<Footprint> {
        let (body, def) = (&scene.bodies[self.chassis], self.wheels[at]);
        let (up, heading) =
            (body.pose.rotation * self.layout.up, body.pose.rotation * self.heading(at));
        let (rest, axle) = (body.pose * Vector::from(def.position), up.cross(heading));
        let last = last.map(|it| (&scene.bodies[it.root], it.centre));
        let carried = last.map_or(Vector::ZERO, |(ground, _)| ground.velocity_at(rest));
        let travel = (body.velocity_at(rest) - carried) * dt;
        let ahead = travel.reject_from_normalized(up);
        let (stride, sinking) = (ahead.length(), (-travel.dot(up)).max(0.0));
        let lift = def.max_raise + 0.5 * (def.radius + stride);
        let probe = Probe {
            scene,
            own,
            least_mass: LEAST_GROUND_MASS * self.layout.sprung_masses[at],
            start: rest + ahead + up * lift,
            up,
            length: lift + def.max_drop + sinking + 0.1 * def.radius + 0.25 * stride,
        };
        let touch = probe.touch(def, axle)?;

        let is_under_it =
            |from: &Vector| (from - rest).reject_from_normalized(up).length() < 0.5 * stride;
        let from = last.map(|(ground, centre)| ground.pose * centre).filter(is_under_it);
        let normal = from.and_then(|from| chord_normal(from, &touch, def.radius, up));
        let normal = normal.unwrap_or(touch.impact.normal);
        let (collider, lean) = (&scene.colliders[touch.collider], normal.dot(up));
        let (root, Impact { part, face, .. }) = (scene.root(collider.body), touch.impact);
        let (ground, material_part) =
            (&scene.bodies[root], if face == NO_INDEX { part } else { face });
        let material = material::properties(collider.material_at(material_part));
        wheel.compression = (touch.centre - rest).dot(normal) / lean;
        let point = rest + up * wheel.compression - normal * def.radius;
        let tread = Tread {
            ground: GROUND,
            normal,
            heading: axle.cross(normal).normalize(),
            arms: [point - ground.center_of_mass(), point - body.center_of_mass()],
            lean,
            belt: collider.surface_velocity(&scene.bodies),
            friction: def.grip * material.friction,
            rolling_resistance: def.rolling_resistance.max(material.rolling_resistance),
        };
        let velocity = body.velocity_at(point) - ground.velocity_at(point) - tread.belt;
        wheel.ground_speed =
            [tread.heading, normal.cross(tread.heading)].map(|it| it.dot(velocity));
        wheel.tread = Some(tread);
        let [point, centre] =
            [touch.impact.point, touch.centre].map(|it| ground.pose.inverse_transform_point(it));
        Some(Footprint { root, collider: touch.collider, part, material_part, point, centre })
    }
}
