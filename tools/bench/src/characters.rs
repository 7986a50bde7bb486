//! A crowd that walks in circles over hills and among blocks.

use anyhow::{Context, Result, ensure};
use talus::math::{Rotation, Vector};

use crate::alone;
use crate::engines::{Engine, JOLT, World};
use crate::harness::{Harness, Outcome, Row, STEPS};
use crate::scenes::hills::{CELLS, crowd, height};
use crate::scenes::{Character, STEP, Scene};

pub const ROWS: &[Row] = &[Row { name: "characters", target: Some(1.3), run }];

/// m/s.
const SPEED: f32 = 3.0;
/// rad/s, for circles 6 m across.
const TURN_RATE: f32 = 1.0;

struct Crowd {
    world: Box<dyn World>,
    feet: Vec<Vector>,
    seconds: f32,
    /// By all of them together, in metres on the level.
    walked: f32,
}

impl Crowd {
    fn new(engine: &Engine, scene: &Scene, characters: &[Character]) -> Self {
        let mut world = (engine.create)(scene);
        characters.iter().for_each(|character| world.add_character(character));
        world.step();
        world.optimise();
        let feet = characters.iter().map(|character| character.feet).collect();
        Self { world, feet, seconds: 0.0, walked: 0.0 }
    }

    /// With the world's step, since that is where an engine may pay for the moves.
    fn step(&mut self) {
        self.seconds += STEP;
        for (index, feet) in self.feet.iter_mut().enumerate() {
            let heading = Rotation::from_rotation_y(index as f32 + TURN_RATE * self.seconds);
            let next = self.world.walk(index, heading * Vector::X * SPEED);
            self.walked += (next - *feet).with_y(0.0).length();
            *feet = next;
        }
        self.world.step();
    }

    /// Its mean speed, if it stayed on the hills or the blocks and was seldom held up.
    fn check(&self) -> Result<f32> {
        for feet in &self.feet {
            let clearance = feet.y - height(feet.x, feet.z);
            ensure!((-0.1..2.0).contains(&clearance), "a character is {clearance} m off the mesh");
        }
        let speed = self.walked / (self.feet.len() * STEPS) as f32 / STEP;
        ensure!((0.75..1.05).contains(&(speed / SPEED)), "they walked at {speed} m/s, not {SPEED}");
        Ok(speed)
    }
}

fn run(harness: &Harness) -> Result<Outcome> {
    let (scene, characters) = crowd(harness.side(CELLS), 200 * harness.scale, 300 * harness.scale);
    let (engines, mut speeds) = (harness.engines_with(&[JOLT]), Vec::new());
    alone::count_memory_from_here(harness)?;
    let times = harness.medians(|| {
        let mut crowds: Vec<_> =
            engines.iter().map(|engine| Crowd::new(engine, &scene, &characters)).collect();
        let times = harness.step_in_turns(&mut crowds, Crowd::step);
        let checks =
            crowds.iter().zip(&engines).map(|(crowd, engine)| crowd.check().context(engine.name));
        speeds = checks.collect::<Result<_>>()?;
        Ok(times)
    })?;
    let remark = |((engine, ms), speed): ((&Engine, &f64), f32)| {
        format!("  {:<12} {ms:>10.4}  mean speed {speed:.2} m/s", engine.name)
    };
    let remarks = engines.iter().zip(&times).zip(speeds).map(remark).collect();
    Ok(Outcome { remarks, ..Outcome::against_fastest(&engines, &times)? })
}
