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
            obstacles: Vec::new(),
        }
    }

    pub fn pose(&self) -> Isometry {
        Isometry::from_parts(self.feet, self.rotation)
    }

    fn capsule(&self, crouched: bool, padding: f32) -> Solid<'static> {
        let half = super::height(&self.def, crouched) / 2.0;
        let centre = Isometry::from_parts(self.feet + self.up * (half + SKIN), self.rotation);
        Solid::capsule(&centre, half - self.def.radius, self.def.radius + padding)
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
        let hit = self.query.slide(&self.capsule(self.crouched, SKIN), Line { direction, length });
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

    /// Leaves whatever it is inside. Dynamic bodies are left to the solver, which moves them instead.
    pub fn recover(&mut self) {
        let scene = self.scene;
        let is_firm = |found: &Found| {
            let collider = &scene.colliders[found.collider];
            !(scene.bodies[collider.body].is_dynamic() && collider.is_solid())
        };
        // Half the skin, so that what it only grazes does not push it.
        let capsule = self.capsule(self.crouched, SKIN / 2.0);
        if let Some(Found { impact, .. }) = self.query.penetration(&[capsule], is_firm) {
            self.feet += impact.normal * impact.depth;
            self.momentum -= impact.normal * self.momentum.dot(impact.normal).min(0.0);
        }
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
