//! The step against theory, over many shapes, sizes, speeds and rates.

mod conveyors;
mod energy;
mod flight;
mod friction;
mod impacts;
mod mechanisms;
mod platforms;
mod sameness;
mod seams;
mod second_opinion;
mod sleep;
mod stacks;

use proptest::test_runner::{Config, RngSeed};

use crate::support::*;

/// Steps a second.
const RATES: [f32; 3] = [30.0, 60.0, 144.0];

/// The same cases in every run.
pub fn cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Calls `watch` with the time after each step.
fn run_at(sim: &Sim, rate: f32, seconds: f32, mut watch: impl FnMut(f32)) {
    for step in 1..=(rate * seconds).round() as u32 {
        ok!(talus_world_step(sim.id, 1.0 / rate));
        watch(step as f32 / rate);
    }
}

fn launch(sim: &Sim, body: BodyId, velocity: Vector, spin: Vector) {
    ok!(talus_body_set_velocity(sim.id, body, velocity.into(), spin.into()));
}

fn rotation(sim: &Sim, body: BodyId) -> Rotation {
    sim.state(body).pose.rotation.into()
}

fn surface(friction: f32, restitution: f32) -> MaterialId {
    material(MaterialDef { friction, restitution, ..MaterialDef::default() })
}

fn made_of(material: MaterialId, def: BodyDef) -> BodyDef {
    BodyDef { material, angular_damping: 0.0, ..def }
}

/// Its top is at y = 0.
fn floor_of(sim: &Sim, material: MaterialId) -> BodyId {
    sim.add(made_of(material, fixed(cuboid(200.0, 0.5, 200.0))), at(0.0, -0.5, 0.0))
}

fn cylinder(radius: f32, half_height: f32) -> ShapeId {
    get!(talus_shape_create_cylinder(radius, half_height))
}

fn capsule(radius: f32, half_height: f32) -> ShapeId {
    get!(talus_shape_create_capsule(radius, half_height))
}

fn hull(points: impl IntoIterator<Item = Vector>) -> ShapeId {
    let points = Vec::from_iter(points.into_iter().map(Vec3::from));
    get!(talus_shape_create_hull(points.as_ptr(), points.len() as u32, 12))
}

/// Upright, with six sides.
fn prism(half: f32) -> ShapeId {
    let corner =
        |at: u32| Rotation::from_rotation_y((at / 2) as f32 * 60f32.to_radians()) * Vector::X;
    hull((0..12).map(|at| corner(at).with_y(if at % 2 == 0 { 1.0 } else { -1.0 }) * half))
}

/// Each has a flat top and bottom, `half` from its middle.
fn flat_shapes(half: f32) -> [ShapeId; 3] {
    [cuboid(half, half, half), prism(half), cylinder(half, half)]
}

fn any_shape(random: &mut Random, size: f32) -> ShapeId {
    let mut length = || size * random.between(0.4, 1.0);
    let (a, b, c) = (length(), length(), length());
    match random.below(5) {
        0 => sphere(a),
        1 => capsule(a / 2.0, b / 2.0),
        2 => cylinder(a * 0.7, b * 0.7),
        3 => hull((0..14).map(|_| random.direction() * vec3(a, b, c))),
        _ => cuboid(a * 0.57, b * 0.57, c * 0.57),
    }
}

fn any_rotation(random: &mut Random) -> Rotation {
    Rotation::from_scaled_axis(random.direction() * random.between(0.0, 3.1))
}

/// Where they stand, at a place in the world. A null body is the world.
pub fn join(sim: &Sim, kind: JointKind, [body, other_body]: [BodyId; 2], place: Vector) -> JointId {
    let mut frame = pose(place, Rotation::IDENTITY);
    if !body.is_null() {
        let back = rotation(sim, body).inverse();
        frame = pose(back * (place - sim.position(body)), back);
    }
    let def = JointDef { kind, body, other_body, frame, match_frames: 1, ..JointDef::default() };
    get!(talus_joint_create(sim.id, &def))
}

fn edit_axis(sim: &Sim, joint: JointId, axis: JointAxis, edit: impl FnOnce(&mut JointAxisDef)) {
    let mut def = get!(talus_joint_get_axis(sim.id, joint, axis));
    edit(&mut def);
    ok!(talus_joint_set_axis(sim.id, joint, axis, &def));
}

fn limit(sim: &Sim, joint: JointId, axis: JointAxis, lower: f32, upper: f32) {
    edit_axis(sim, joint, axis, |def| {
        (def.freedom, def.lower, def.upper) = (FREEDOM_LIMITED, lower, upper)
    });
}

fn joint_state(sim: &Sim, joint: JointId) -> JointState {
    get!(talus_joint_get_state(sim.id, joint))
}

/// A square of balls 0.5 m apart, each joined to the next, which hangs from its first row.
fn net(sim: &Sim, side: usize, corner: Vector) -> Vec<JointId> {
    let place = |at: usize| corner + vec3((at % side) as f32, 0.0, (at / side) as f32) * 0.5;
    let (ball, mut joints) = (sphere(0.2), Vec::new());
    let def = |at: usize| if at < side { fixed(ball) } else { dynamic(ball) };
    let balls = Vec::from_iter(
        (0..side * side).map(|at| sim.add(def(at), pose(place(at), Rotation::IDENTITY))),
    );
    for at in side..side * side {
        for other in [at - side].into_iter().chain((at % side > 0).then(|| at - 1)) {
            joints.push(join(
                sim,
                JOINT_BALL,
                [balls[other], balls[at]],
                place(at).midpoint(place(other)),
            ));
        }
    }
    joints
}
