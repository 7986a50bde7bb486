//! Character controllers: a capsule on a kinematic body, moved by sweeps.

mod floor;
mod forces;
mod moves;
mod pushed;
mod upkeep;
mod walker;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use self::floor::{Floor, Footing};
use self::walker::{SKIN, Walker};
use crate::error::{Error, Result, STATUS_STALE_HANDLE};
use crate::events::Events;
use crate::id::{Arena, BodyKey, CharacterId, ColliderKey, Key, Shared};
use crate::math::{Isometry, Vector};
use crate::overlap::Overlaps;
use crate::scene::{BodySpec, ColliderSpec, Placement, Scene};
use crate::shape::Shape;
use crate::types::character::*;
use crate::types::query::Hit;
use crate::types::water::WaterSample;
use crate::types::*;

pub type CharacterKey = Key<CharacterId>;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Characters {
    pub all: Arena<CharacterId, Character>,
    by_body: BTreeMap<BodyKey, CharacterKey>,
    /// Whether a call has changed any other body since the last step.
    disturbed: bool,
    /// Whether this call has moved the origin.
    #[serde(skip)]
    recentred: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Character {
    pub def: CharacterDef,
    pub body: BodyKey,
    pub collider: ColliderKey,
    /// Where it was last put. If its body is elsewhere, the host has moved that.
    feet: Vector,
    floor: Option<Floor>,
    momentum: Vector,
    velocity: Vector,
    crouched: bool,
    blocked: bool,
    /// If it is crushed, the way that it is being pushed.
    crush: Option<Vector>,
}

fn height(def: &CharacterDef, crouched: bool) -> f32 {
    if crouched { def.crouch_height } else { def.height }
}

fn capsule(def: &CharacterDef, crouched: bool) -> Result<ColliderSpec> {
    let half = height(def, crouched) / 2.0;
    let shaft = Some(half - def.radius).filter(|&shaft| shaft >= MIN_SHAPE_SIZE);
    let shape = Shared::new(Shape::capsule(def.radius, shaft.unwrap_or(0.0))?);
    Ok(ColliderSpec {
        offset: Isometry::translation(0.0, half + SKIN, 0.0),
        ..ColliderSpec::new(shape)
    })
}

fn water_at(scene: &Scene, feet: Vector) -> WaterSample {
    match scene.waters.all.is_empty() {
        true => WaterSample::default(),
        false => scene.waters.sample(feet.as_dvec3()),
    }
}

/// Why a body with these settings cannot be moved as a character.
fn unfitness(spec: &BodySpec) -> Option<&'static str> {
    match *spec.def {
        _ if spec.motion() != MOTION_KINEMATIC => Some("is not kinematic"),
        BodyDef { enabled: 0, .. } => Some("is disabled"),
        BodyDef { auto_weld: 1, .. } if spec.parent.is_some() => Some("is welded"),
        BodyDef { scale, .. } => (Vector::from(scale) != Vector::ONE).then_some("is scaled"),
    }
}

impl Character {
    fn check_fit(&self, scene: &Scene) -> Result {
        let unfit = unfitness(&scene.bodies[self.body].spec);
        unfit.map_or(Ok(()), |cause| Err(Error::invalid(format!("the character's body {cause}"))))
    }

    /// Its floor, unless that has gone since it last looked, or it has stopped being a walker.
    fn floor(&self, scene: &Scene) -> Option<&Floor> {
        let is_there =
            |floor: &&Floor| scene.colliders.get(floor.found.collider).is_some_and(|it| it.indexed);
        self.floor
            .as_ref()
            .filter(is_there)
            .filter(|_| unfitness(&scene.bodies[self.body].spec).is_none())
    }

    pub fn floor_hit(&self, scene: &Scene) -> Hit {
        let hit = |floor: &Floor| Hit {
            distance: 0.0,
            depth: 0.0,
            started_inside: 0,
            ..floor.found.describe(scene)
        };
        self.floor(scene).map(hit).unwrap_or_default()
    }

    pub fn state(&self, scene: &Scene) -> CharacterState {
        let footing = self.floor(scene).map(|floor| floor.footing);
        CharacterState {
            grounded: footing.is_some().into(),
            pose: scene.world_pose(&scene.bodies[self.body]),
            floor_point: footing
                .map(|footing| scene.world_point(footing.point))
                .unwrap_or_default(),
            floor_body: scene.bodies.handle_or_null(footing.map(|footing| footing.body)),
            body: scene.bodies.handle(self.body),
            momentum: self.momentum.into(),
            velocity: self.velocity.into(),
            crouched: self.crouched.into(),
            blocked: self.blocked.into(),
            crushed: self.crush.is_some().into(),
            crush_direction: self.crush.unwrap_or_default().into(),
            water_depth: water_at(scene, scene.bodies[self.body].pose.translation).depth,
            ..CharacterState::default()
        }
    }

    fn reshape(&mut self, scene: &mut Scene, def: CharacterDef, crouched: bool) -> Result {
        if (def.radius, height(&def, crouched))
            != (self.def.radius, height(&self.def, self.crouched))
        {
            let new = scene.add_collider(self.body, capsule(&def, crouched)?)?;
            let old = std::mem::replace(&mut self.collider, new);
            if scene.colliders.contains(old) {
                scene.remove_collider(old);
            }
        }
        (self.def, self.crouched) = (def, crouched);
        Ok(())
    }

    /// Takes the outcome of a walk.
    fn arrive(
        &mut self,
        scene: &mut Scene,
        pose: Isometry,
        floor: Option<Floor>,
        momentum: Vector,
    ) -> Result {
        if pose != scene.bodies[self.body].pose {
            scene.teleport(self.body, pose.into())?;
        }
        // A floor that fell asleep under its weight must feel that weight move.
        let footing = |floor: Option<Floor>| floor.map(|floor| floor.footing.body);
        if pose.translation.distance(self.feet) > floor::SETTLED {
            for body in [self.floor, floor].into_iter().filter_map(footing) {
                if scene.bodies.get(body).is_some_and(|body| body.is_dynamic()) {
                    scene.wake(body);
                }
            }
        }
        (self.feet, self.floor, self.momentum) = (pose.translation, floor, momentum);
        Ok(())
    }

    pub fn set_def(&mut self, scene: &mut Scene, def: CharacterDef) -> Result {
        def.validate()?;
        self.reshape(scene, def, self.crouched)
    }

    pub fn set_state(&mut self, scene: &mut Scene, state: &CharacterState) -> Result {
        state.validate()?;
        self.check_fit(scene)?;
        let placement = scene.place(state.pose, "pose")?;
        let point = (state.grounded == 1)
            .then(|| scene.local_point(state.floor_point, "floor_point"))
            .transpose()?;
        // A saved floor may have broken since, and a server's state may name none.
        let body = match scene.bodies.key(state.floor_body) {
            Err(error) if error.status == STATUS_STALE_HANDLE => self.body,
            key => key.map_err(|error| error.at("floor_body"))?,
        };
        let crush = (state.crushed == 1)
            .then(|| state.crush_direction.checked_direction("crush_direction"))
            .transpose()?;
        self.reshape(scene, self.def, state.crouched == 1)?;
        self.crush = crush;
        scene.teleport(self.body, placement)?;
        scene.settle();
        let mut walker = Walker::new(scene, self);
        walker.footing = point.map(|point| Footing { body, point });
        let floor = walker.footing.and_then(|_| walker.sink(self.def.snap_distance + floor::NEAR));
        self.floor = floor
            .zip(point)
            .map(|(floor, point)| Floor { footing: Footing { point, ..floor.footing }, ..floor });
        (self.feet, self.blocked) = (placement.pose.translation, state.blocked == 1);
        (self.momentum, self.velocity) = (state.momentum.into(), state.velocity.into());
        Ok(())
    }

    /// Moves at once, whether or not the world steps.
    pub fn perform(
        &mut self,
        scene: &mut Scene,
        overlaps: &mut Overlaps,
        events: &mut Events,
        input: &CharacterInput,
    ) -> Result {
        input.validate()?;
        self.check_fit(scene)?;
        let mut walker = Walker::new(scene, self);
        let origin = walker.feet;
        walker.catch_up(self.floor, std::iter::empty());
        let start = walker.feet;
        let belt = walker.floor.map_or(Vector::ZERO, |floor| {
            let belt = scene.colliders[floor.found.collider].surface_velocity(&scene.bodies);
            belt.reject_from_normalized(walker.up)
        });
        let velocity = (Vector::from(input.velocity) + belt).into();
        walker.perform(&CharacterInput { velocity, ..*input });
        let (pose, Walker { floor, momentum, crouched, crush, obstacles, .. }) =
            (walker.pose(), walker);
        scene.local_point(scene.world_point(pose.translation), "the character")?;
        let carried = floor.map_or(Vector::ZERO, |floor| floor.footing.velocity(scene));
        let pushing = Vector::from(velocity) + self.momentum + carried;
        self.reshape(scene, self.def, crouched)?;
        self.arrive(scene, pose, floor, momentum)?;
        self.velocity = if input.dt >= MIN_STEP {
            (pose.translation - start) / input.dt - belt
        } else {
            Vector::ZERO
        };
        (self.blocked, self.crush) = (!obstacles.is_empty(), crush);
        if input.rerun == 0 {
            self.push(scene, &obstacles, pushing, input.dt);
            if let Ok(Some(water)) =
                scene.waters.all.optional_key(water_at(scene, pose.translation).water)
                && water_at(scene, origin).depth == 0.0
            {
                let splash = scene.splash(self.body, water, pose.translation.as_dvec3());
                events.raise(Event {
                    velocity: self.velocity.into(),
                    mass: self.def.mass,
                    ..splash
                });
            }
        }
        if pose.translation != origin {
            overlaps.follow_move(scene, events, self.body, pose.translation - origin);
        }
        Ok(())
    }
}

impl Characters {
    pub fn create(
        &mut self,
        scene: &mut Scene,
        def: CharacterDef,
        mut spec: BodySpec,
        placement: Placement,
    ) -> Result<CharacterKey> {
        def.validate().map_err(|error| error.at("def"))?;
        spec.def.mobility = MOBILITY_MOVABLE;
        spec.preset = spec.preset.or(scene.collision.find_preset("Pawn").ok());
        let has_shapes =
            (spec.shape.is_some() || spec.rigid.is_some()).then_some("has a shape of its own");
        if let Some(cause) = has_shapes.or(unfitness(&spec)) {
            return Err(Error::invalid(format!(
                "body: it {cause}, and so cannot be a character's"
            )));
        }
        self.all.check_room(1)?;
        scene.colliders.check_room(1)?;
        let body = scene.create_body(spec, placement)?;
        self.adopt(scene, body, def, false, [Vector::ZERO; 2])
    }

    /// Makes a character of a body that has no capsule yet, with a momentum and a velocity.
    pub fn adopt(
        &mut self,
        scene: &mut Scene,
        body: BodyKey,
        def: CharacterDef,
        crouched: bool,
        [momentum, velocity]: [Vector; 2],
    ) -> Result<CharacterKey> {
        def.validate()?;
        let (plain, speeds) = (CharacterState::default(), [momentum, velocity].map(Vec3::from));
        CharacterState { momentum: speeds[0], velocity: speeds[1], ..plain }.validate()?;
        if self.by_body.contains_key(&body) {
            return Err(Error::invalid("the body is already a character's"));
        }
        self.all.check_room(1)?;
        let capsule = capsule(&def, crouched)?;
        scene.bodies[body].is_character = true;
        let collider = scene.add_collider(body, capsule)?;
        scene.watch_contacts(body, true);
        let key = self.all.insert(Character {
            def,
            body,
            collider,
            // It has been put nowhere yet, so the end of this call looks for its floor.
            feet: Vector::MAX,
            floor: None,
            momentum,
            velocity,
            crouched,
            blocked: false,
            crush: None,
        });
        self.by_body.insert(body, key);
        Ok(key)
    }

    /// None if the body is no character's. Else its floor's point and normal, unless it is in the air.
    pub fn floor_of(&self, body: BodyKey) -> Option<Option<(Vector, Vector)>> {
        let floor = self.all[*self.by_body.get(&body)?].floor;
        Some(floor.map(|floor| (floor.footing.point, floor.found.impact.normal)))
    }
}
