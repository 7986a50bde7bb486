//! A scene as coloured lines.

use super::{Prop, PropId, edges};
use crate::error::Result;
use crate::id::BodyKey;
use crate::math::{Aabb, Isometry, Vector};
use crate::overlap::Overlaps;
use crate::scene::{Collider, Scene, flags};
use crate::spatial::{Geometry, Select};
use crate::types::query::*;
use crate::types::{MOTION_KINEMATIC, MOTION_STATIC, SHAPE_PLANE};

const GREY: u32 = 0x80_80_80;
const WHITE: u32 = 0xff_ff_ff;
const RED: u32 = 0xff_00_00;
const GREEN: u32 = 0x00_ff_00;
const DARK_GREEN: u32 = 0x00_80_00;
const BLUE: u32 = 0x00_00_ff;
const YELLOW: u32 = 0xff_ff_00;
const CYAN: u32 = 0x00_ff_ff;
const MAGENTA: u32 = 0xff_00_ff;

/// In seconds: how far ahead a velocity's line reaches.
const LOOK_AHEAD: f32 = 0.1;

struct Pen<'a> {
    scene: &'a Scene,
    view: &'a DebugView,
    centre: Vector,
    lines: Vec<DebugLine>,
}

pub fn lines(
    scene: &Scene,
    overlaps: &Overlaps,
    props: &[Prop],
    view: &DebugView,
) -> Result<Vec<DebugLine>> {
    view.validate()?;
    let centre = scene.local_point(view.center, "center")?;
    let mut slots = Vec::new();
    let region = Aabb::from_half_extents(centre, Vector::splat(view.range));
    scene.index.visit_box(&region, Select::Flags(flags::ANY), |slot| slots.push(slot));
    slots.sort_unstable();
    let (mut pen, mut bodies) = (Pen { scene, view, centre, lines: Vec::new() }, Vec::new());
    for (key, collider) in slots.into_iter().filter_map(|slot| scene.colliders.at(slot)) {
        if view.object_types >> collider.filter.channel & 1 != 0 {
            pen.collider(collider, &scene.index.bounds(key.slot));
            bodies.extend([collider.body, scene.root(collider.body)]);
        }
    }
    props.iter().for_each(|prop| pen.prop(prop));
    bodies.sort_unstable();
    bodies.dedup();
    let is_drawn = |body: &BodyKey| bodies.binary_search(body).is_ok();
    for &body in bodies.iter().filter(|&&body| scene.root(body) == body) {
        pen.root(body, &is_drawn);
    }
    if pen.shows(DEBUG_OVERLAPS) {
        for pair in overlaps.pairs().filter(|pair| pair.iter().any(is_drawn)) {
            let [from, to] = pair.map(|body| scene.bodies[body].pose.translation);
            pen.line(from, to, MAGENTA);
        }
    }
    Ok(pen.lines)
}

impl Pen<'_> {
    fn shows(&self, layer: DebugLayers) -> bool {
        self.view.layers & layer != 0
    }

    fn line(&mut self, from: Vector, to: Vector, color: u32) {
        let (direction, length) = (to - from).normalize_and_length();
        let nearest = from + direction * (self.centre - from).dot(direction).clamp(0.0, length);
        if length > 0.0 && nearest.distance(self.centre) <= self.view.range {
            let (start, end) = (self.scene.world_point(from), self.scene.world_point(to));
            self.lines.push(DebugLine { color, start, end, ..DebugLine::default() });
        }
    }

    fn shape(&mut self, geometry: &Geometry, pose: &Isometry, color: u32) {
        let (centre, range) = (pose.inverse_transform_point(self.centre), self.view.range);
        edges::shape(geometry, centre, range, &mut |from, to| {
            self.line(pose * from, pose * to, color)
        });
    }

    fn prop(&mut self, prop: &Prop) {
        let color = if matches!(prop.id, PropId::Water(_)) { CYAN } else { GREEN };
        if self.shows(DEBUG_COLLIDERS) {
            self.shape(&prop.shape.geometry(), &prop.pose, color);
        }
    }

    fn collider(&mut self, collider: &Collider, bounds: &Aabb) {
        if self.shows(DEBUG_COLLIDERS) {
            let color = match self.scene.bodies[collider.body].motion {
                _ if !collider.is_solid() => YELLOW,
                MOTION_STATIC => GREY,
                MOTION_KINEMATIC => BLUE,
                _ if self.scene.bodies.is_asleep(collider.body) => DARK_GREEN,
                _ => GREEN,
            };
            self.shape(&collider.shape.geometry, &collider.pose, color);
        }
        if self.shows(DEBUG_BOUNDS) && collider.shape.kind() != SHAPE_PLANE {
            edges::cuboid(bounds, &mut |from, to| self.line(from, to, WHITE));
        }
    }

    fn root(&mut self, key: BodyKey, is_drawn: &dyn Fn(&BodyKey) -> bool) {
        let (scene, size) = (self.scene, self.view.marker_size);
        let body = &scene.bodies[key];
        if body.is_static() {
            return;
        }
        let middle = body.center_of_mass();
        if self.shows(DEBUG_AXES) {
            for (axis, color) in Vector::AXES.into_iter().zip([RED, GREEN, BLUE]) {
                self.line(middle, middle + body.pose.rotation * axis * size, color);
            }
        }
        if self.shows(DEBUG_VELOCITIES) {
            self.line(middle, middle + body.velocity.linear * LOOK_AHEAD, CYAN);
        }
        if self.shows(DEBUG_CONTACTS) {
            for contact in scene.contacts_of(key) {
                let is_first = scene.root(contact.bodies[0]) == key;
                let contact = if is_first { contact.flipped() } else { contact };
                // Of two that both come this way, only one draws it.
                let other = scene.root(contact.bodies[0]);
                if key < other || scene.bodies[other].is_static() || !is_drawn(&other) {
                    self.line(contact.point, contact.point + contact.normal * size, RED);
                }
            }
        }
    }
}
