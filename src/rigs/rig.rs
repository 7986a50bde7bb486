//! One character's chains: their settings, their solver and their view of the world.

use super::search::WorldPose;
use super::view::{Onlooker, View};
use super::{Focus, Gatherer};
use crate::bones::{Blueprint, Environment, Obstacle, Solver, Sweep, Travel};
use crate::error::Result;
use crate::id::BodyId;
use crate::math::{Isometry, Matrix, Vector};
use crate::types::bones::*;

#[derive(Clone)]
pub struct Rig {
    def: RigDef,
    blueprint: Blueprint,
    /// One for each bone. May be empty strings.
    pub names: Vec<String>,
    pub gatherer: Gatherer,
    pub solver: Solver,
    pose: WorldPose,
    /// How far particles get from their roots, as of the last search.
    reach: f32,
    /// Those of the publisher that the last update shared.
    shared: Option<GatherStats>,
    obstacles: Vec<Obstacle>,
}

impl Rig {
    pub fn new(def: RigDef, blueprint: Blueprint) -> Result<Self> {
        def.validate()?;
        blueprint.validate()?;
        Ok(Self {
            def,
            names: vec![String::new(); blueprint.bones.len()],
            gatherer: Gatherer::default(),
            solver: Solver::new(&blueprint, &def),
            blueprint,
            pose: WorldPose::default(),
            reach: 0.0,
            shared: None,
            obstacles: Vec::new(),
        })
    }

    /// The same parts and settings, at rest and with no owner.
    pub fn copy(&self) -> Result<Self> {
        let def = RigDef { owner: BodyId::default(), ..self.def };
        let gatherer = Gatherer::new(*self.gatherer.def(), def.owner)?;
        Ok(Self { names: self.names.clone(), gatherer, ..Self::new(def, self.blueprint.clone())? })
    }

    pub fn def(&self) -> RigDef {
        self.def
    }

    pub fn blueprint(&self) -> &Blueprint {
        &self.blueprint
    }

    pub fn set_def(&mut self, def: RigDef) -> Result {
        def.validate()?;
        if def.substep_rate != self.def.substep_rate {
            self.solver = Solver::new(&self.blueprint, &def);
        }
        self.def = def;
        Ok(())
    }

    pub fn set_blueprint(&mut self, blueprint: Blueprint) -> Result {
        blueprint.validate()?;
        self.solver.retune(&blueprint, &self.def);
        self.names.resize(blueprint.bones.len(), String::new());
        self.blueprint = blueprint;
        Ok(())
    }

    pub fn stats(&self) -> GatherStats {
        let own = self.gatherer.stats;
        let (gathers, ground_traces) = (own.gathers, own.ground_traces);
        self.shared.map_or(own, |it| GatherStats { shared: 1, gathers, ground_traces, ..it })
    }

    /// What could make `update` fail, for a batch to try before it changes any rig.
    pub fn check(&self, view: Option<View>, frame: &RigFrame) -> Result {
        let Some(view) = view else { return Ok(()) };
        view.scene.local_point(frame.pose.position, "pose.position")?;
        view.owner(self.def.owner).map(drop)
    }

    /// The results are then ready in `solver`.
    #[inline]
    pub fn update(
        &mut self,
        view: Option<View>,
        frame: &RigFrame,
        poses: impl Fn(usize) -> RigBonePose,
        dt: f32,
    ) -> Result {
        let pose = frame.pose.checked("pose")?;
        let owner = view.map(|view| view.owner(self.def.owner)).transpose()?.flatten();
        let onlooker = view.map(|view| view.onlooker(owner, self.gatherer.def()));
        // A long frame is judged by the time that is simulated, so that no jump passes for a walk.
        let judged = dt.min(self.def.max_substeps as f32 / self.def.substep_rate);
        self.solver.animate(poses, self.def.teleport_speed * judged.max(1.0 / 240.0));
        let travel = self.travel(pose, frame, judged);
        self.pose = pose;
        self.simulate(onlooker.as_ref(), frame, travel, dt);
        Ok(())
    }

    fn travel(&self, (position, rotation): WorldPose, frame: &RigFrame, dt: f32) -> Travel {
        let inward = rotation.inverse();
        let offset = inward * (self.pose.0 - position).as_vec3() / frame.scale;
        let turn = inward * self.pose.1;
        let angle = 2.0 * libm::asinf(turn.xyz().length().min(1.0));
        if frame.teleported == 1
            || offset.length() > self.def.teleport_speed * dt + 1e-5
            || angle > self.def.teleport_turn_speed * dt + 1e-5
        {
            return Travel::Teleport;
        }
        Travel::From(Isometry::from_parts(offset, turn))
    }

    fn simulate(&mut self, onlooker: Option<&Onlooker>, frame: &RigFrame, travel: Travel, dt: f32) {
        let (def, scale, (origin, rotation)) = (self.def, frame.scale, self.pose);
        let (middle, spread) = self.solver.roots();
        let centre = origin + (rotation * middle * scale).as_dvec3();

        let looking = onlooker.filter(|_| def.simple_world_collision == 1);
        let publisher = looking
            .filter(|_| def.source != GATHER_SOURCE_LOCAL)
            .and_then(|it| it.view.board.publisher(it.view.scene, it.family?, def.tag));
        let publisher = publisher.as_ref().map(|publisher| publisher.read());
        self.shared = publisher.as_ref().map(|publisher| publisher.stats);
        match looking.filter(|_| publisher.is_none() && def.source != GATHER_SOURCE_SHARED) {
            Some(onlooker) => {
                let teleported = self.solver.needs_reset() || matches!(travel, Travel::Teleport);
                if teleported || self.gatherer.is_due(dt) {
                    self.reach = self.solver.reach();
                }
                let radius = (spread + self.reach) * scale;
                self.gatherer.update(onlooker, Focus { origin, centre, radius, teleported }, dt);
            }
            None => self.gatherer.forget(),
        }
        let gatherer = publisher.as_deref().unwrap_or(&self.gatherer);
        self.obstacles.clear();
        self.obstacles.extend(gatherer.obstacles(self.pose, scale));

        let (outward, inward) =
            (Matrix::from_quat(rotation), Matrix::from_quat(rotation.inverse()));
        let sweep = |from: Vector, to: Vector, radius: f32| {
            let (onlooker, outward) = (onlooker?, outward * scale);
            let base = onlooker.local(origin);
            let (start, aim) = (base + outward * from, base + outward * to);
            let (end, normal) = onlooker.sweep(start, aim, radius * scale)?;
            Some((to + inward * (end - aim) / scale, inward * normal))
        };
        let gravity = (onlooker.filter(|_| def.override_gravity == 0))
            .map_or(def.gravity.into(), |onlooker| onlooker.gravity(onlooker.local(centre)));
        let from_world = inward * (1.0 / scale);
        let sweeps = onlooker.is_some() && def.swept_world_collision == 1;
        let environment = Environment {
            gravity: from_world * gravity,
            wind: from_world * Vector::from(frame.wind),
            from_world,
            obstacles: &self.obstacles,
            planes: &gatherer.planes,
            sweep: sweeps.then_some(&sweep as Sweep),
        };
        self.solver.advance(&def, travel, dt, &environment);
    }
}
