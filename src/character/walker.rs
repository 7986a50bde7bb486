//! A character's capsule while a move is worked out. It only reads the scene.

use super::Character;
use super::floor::{Floor, Footing};
use crate::id::BodyKey;
use crate::math::{Isometry, Rotation, Vector};
use crate::query::{Found, Hits, Line, Query};
use crate::scene::Scene;
use crate::spatial::Solid;
use crate::types::character::CharacterDef;
use crate::types::query::{QUERY_MODE_ANY_BLOCK, QUERY_MODE_FIRST_BLOCK};

/// In metres: the gap kept all round the capsule, so that it rubs on nothing in the solver.
pub const SKIN: f32 = 0.01;
/// In metres: less than this is no move at all.
pub const TINY: f32 = 1e-5;

pub struct Walker<'a> {
    pub scene: &'a Scene,
    pub query: Query<'a>,
    pub body: BodyKey,
    pub def: CharacterDef,
    pub crouched: bool,
    pub feet: Vector,
    pub rotation: Rotation,
    pub up: Vector,
    /// The least part along `up` that a floor's normal may have.
    pub least_upness: f32,
    pub momentum: Vector,
    /// What it last stood on, which steps are measured from. None in the air.
    pub footing: Option<Footing>,
    /// As of the last `find_floor`.
    pub floor: Option<Floor>,
    /// A floor that has moved too little to follow yet, and where it was.
    pub unridden: Option<(BodyKey, Isometry)>,
    /// If it is crushed, the way that it is being pushed.
    pub crush: Option<Vector>,
    /// The one body that crushes it. It may be deep inside that, so only the first normal stops it.
    pub pin: Option<Found>,
    /// The walls and ceilings that it met.
    pub obstacles: Vec<Found>,
}

impl<'a> Walker<'a> {
    pub fn new(scene: &'a Scene, character: &Character) -> Self {
        let body = &scene.bodies[character.body];
        let mut query = Query::by_filter(scene, QUERY_MODE_FIRST_BLOCK, body.filter);
        if body.filter.is_off() {
            query.asker.blocks = 0;
        }
        query.ignored.cosmetic = true;
        scene.ignored_by(character.body).for_each(|other| query.ignored.add_body(other));
        let mut carried = smallvec::SmallVec::<[BodyKey; 8]>::from_slice(&[character.body]);
        while let Some(next) = carried.pop() {
            query.ignored.add_body(next);
            carried.extend_from_slice(&scene.bodies[next].children);
        }
        Self {
            scene,
            query,
            body: character.body,
            def: character.def,
            crouched: character.crouched,
            feet: body.pose.translation,
            rotation: body.pose.rotation,
            up: body.pose.rotation * Vector::Y,
            least_upness: libm::cosf(character.def.max_slope) - 1e-4,
            momentum: character.momentum,
            footing: character
                .floor
                .filter(|_| character.feet == body.pose.translation)
                .map(|floor| floor.footing),
            floor: None,
            unridden: None,
            crush: character.crush.filter(|_| character.feet == body.pose.translation),
            pin: None,
            obstacles: Vec::new(),
        }
    }

    pub fn pose(&self) -> Isometry {
        Isometry::from_parts(self.feet, self.rotation)
    }

    pub fn body_of(&self, found: &Found) -> BodyKey {
        self.scene.colliders[found.collider].body
    }

    /// Passes through a body and all that is welded to it.
    pub fn ignore_with_members(&mut self, body: BodyKey) {
        let members = self.scene.bodies.members(self.scene.root(body));
        members.for_each(|member| self.query.ignored.add_body(member));
    }

    pub fn middle(&self) -> Vector {
        self.feet + self.up * (super::height(&self.def, self.crouched) / 2.0 + SKIN)
    }

    pub fn capsule(&self, padding: f32) -> Solid<'static> {
        let shaft = super::height(&self.def, self.crouched) / 2.0 - self.def.radius;
        let middle = Isometry::from_parts(self.middle(), self.rotation);
        Solid::capsule(&middle, shaft, self.def.radius + padding)
    }

    /// The centre of its lower cap. Gravity is taken there, and the capsule leans about it.
    fn pivot(&self) -> Vector {
        self.feet + self.up * (self.def.radius + SKIN)
    }

    pub fn gravity(&self) -> Vector {
        self.scene.gravity_on(self.body, self.pivot())
    }

    pub fn level(&self, vector: Vector) -> Vector {
        vector.reject_from_normalized(self.up)
    }

    /// Moves by up to `offset`. If it is stopped, returns by what, and the share that is left.
    pub fn advance(&mut self, offset: Vector) -> Option<(Found, f32)> {
        let (direction, length) = offset.normalize_and_length();
        if length < TINY {
            return None;
        }
        if let Some(pin) = self.pin.filter(|pin| pin.impact.normal.dot(direction) < -1e-3) {
            return Some((pin, 1.0));
        }
        let escaped = self.pin.map(|pin| self.scene.root(self.body_of(&pin)));
        let hit = self.query.slide(&self.capsule(SKIN), Line { direction, length }, escaped);
        self.feet += hit.map_or(offset, |hit| direction * hit.impact.distance);
        hit.map(|hit| (hit, 1.0 - hit.impact.distance / length))
    }

    /// Leans to its up, and returns the turn.
    pub fn align(&mut self) -> Rotation {
        let wanted = Vector::from(self.def.up).try_normalize();
        let wanted = wanted.or_else(|| (-self.gravity()).try_normalize()).unwrap_or(self.up);
        let turn = Rotation::from_rotation_arc(self.up, wanted);
        if turn != Rotation::IDENTITY {
            let pivot = self.pivot();
            self.rotation = (turn * self.rotation).normalize();
            self.up = self.rotation * Vector::Y;
            self.feet += pivot - self.pivot();
        }
        turn
    }

    pub fn has_room_to_stand(&self) -> bool {
        let (query, mut hits) =
            (Query { mode: QUERY_MODE_ANY_BLOCK, ..self.query.clone() }, Hits::default());
        // Only the part that it grows by: something that already touches its legs does not count.
        let CharacterDef { radius, height, crouch_height, .. } = self.def;
        let middle = SKIN + (height + crouch_height) / 2.0 - radius;
        let centre = Isometry::from_parts(self.feet + self.up * middle, self.rotation);
        query.overlap(
            &[Solid::capsule(&centre, (height - crouch_height) / 2.0, radius)],
            self.feet,
            &mut hits,
        );
        hits.is_empty()
    }
}
