//! Tests of characters.

mod bases;
mod calls;
mod confined;
mod forces;
mod walking;

pub use talus::ffi::character::*;
pub use talus::types::character::*;

use crate::query::helpers::*;
use crate::support::*;

pub struct Hero<'a> {
    sim: &'a Sim,
    pub id: CharacterId,
}

pub fn going(velocity: Vector) -> CharacterInput {
    CharacterInput { velocity: velocity.into(), ..CharacterInput::default() }
}

impl<'a> Hero<'a> {
    pub fn new(sim: &'a Sim, feet: Pose) -> Self {
        Self::with(sim, CharacterDef::default(), feet)
    }

    pub fn with(sim: &'a Sim, def: CharacterDef, feet: Pose) -> Self {
        Self { sim, id: get!(talus_character_create(sim.id, &def, null(), feet)) }
    }

    pub fn state(&self) -> CharacterState {
        get!(talus_character_get_state(self.sim.id, self.id))
    }

    pub fn feet(&self) -> Vector {
        point(self.state().pose.position)
    }

    pub fn floor(&self) -> Hit {
        get!(talus_character_get_floor(self.sim.id, self.id))
    }

    /// One move, with no step.
    pub fn act(&self, input: CharacterInput) -> CharacterState {
        get!(talus_character_move(self.sim.id, self.id, &input))
    }

    /// A move and a step in each frame. Returns whether it was on the ground after every one.
    pub fn run(&self, seconds: f32, input: CharacterInput) -> bool {
        (0..(seconds * 60.0).round() as u32).fold(true, |grounded, _| {
            let after_move = self.act(input).grounded;
            self.sim.steps(1);
            grounded && after_move + self.state().grounded == 2
        })
    }

    pub fn walk(&self, seconds: f32, velocity: Vector) -> bool {
        self.run(seconds, going(velocity))
    }

    pub fn idle(&self, seconds: f32) -> bool {
        self.walk(seconds, Vector::ZERO)
    }
}

/// A static box between two corners.
pub fn block(sim: &Sim, low: Vector, high: Vector) -> BodyId {
    let half = (high - low) / 2.0;
    sim.add(fixed(cuboid(half.x, half.y, half.z)), pose(low + half, Rotation::IDENTITY))
}
