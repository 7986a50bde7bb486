//! Bodies held together by ball joints.

use talus::math::{Isometry, Random, Rotation, Vector};

use super::{Body, Joint, Limits, Motion, Scene, Shape, any_rotation, bin, lattice};

/// 50 rows of balls a metre apart, which hang from the top row. The lowest row is 10 m up.
pub fn net(columns: usize) -> Scene {
    const ROWS: usize = 50;
    let mut scene = Scene::new(Vec::new());
    for ball in 0..ROWS * columns {
        let (row, column) = (ball / columns, ball % columns);
        let position = Vector::new(column as f32, (ROWS - row) as f32 + 9.0, 0.0);
        let motion = if row == 0 { Motion::Static } else { Motion::Awake };
        scene.bodies.push(Body::new(Shape::Sphere(0.4), position, motion));
        let joint = |other: usize, toward: Vector| Joint {
            bodies: [other, ball],
            frame: Isometry::from_translation(position + toward * 0.5),
            limits: None,
        };
        scene.joints.extend((row > 0).then(|| joint(ball - columns, Vector::Y)));
        scene.joints.extend((row > 0 && column > 0).then(|| joint(ball - 1, Vector::NEG_X)));
    }
    scene
}

/// A capsule from tip to tip, joined at its start to its parent.
struct Bone {
    parent: Option<usize>,
    start: Vector,
    end: Vector,
    radius: f32,
    limits: Limits,
}

/// Eleven bones with the arms held out, 1.8 m tall, around the origin.
fn figure() -> Vec<Bone> {
    let bone = |parent, [x, y]: [f32; 2], [end_x, end_y]: [f32; 2], radius, cone, twist| Bone {
        parent,
        start: Vector::new(x, y, 0.0),
        end: Vector::new(end_x, end_y, 0.0),
        radius,
        limits: Limits { cone, twist },
    };
    let mut bones = vec![
        bone(None, [0.0, -0.05], [0.0, 0.25], 0.12, 0.0, 0.0),
        bone(Some(0), [0.0, 0.25], [0.0, 0.62], 0.14, 0.5, 0.3),
        bone(Some(1), [0.0, 0.62], [0.0, 0.9], 0.1, 0.6, 0.6),
    ];
    for side in [-1.0, 1.0] {
        let (arm, thigh) = (bones.len(), bones.len() + 2);
        bones.extend([
            bone(Some(1), [side * 0.16, 0.52], [side * 0.46, 0.52], 0.055, 1.3, 0.5),
            bone(Some(arm), [side * 0.46, 0.52], [side * 0.78, 0.52], 0.05, 1.2, 0.3),
            bone(Some(0), [side * 0.1, 0.0], [side * 0.1, -0.45], 0.08, 0.9, 0.3),
            bone(Some(thigh), [side * 0.1, -0.45], [side * 0.1, -0.9], 0.06, 1.0, 0.2),
        ]);
    }
    bones
}

/// Figures turned at random, in square layers of `side` over a bin that just holds a layer.
pub fn ragdolls(side: u32, count: u32) -> Scene {
    const PITCH: f32 = 2.0;
    let (mut random, bones) = (Random::new(9), figure());
    let mut scene = Scene::new(bin(side as f32 * PITCH, 20.0));
    for index in 0..count {
        let place = lattice(index, side) * PITCH + Vector::Y * 1.5;
        let pose = Isometry::from_parts(place, any_rotation(&mut random));
        let first = scene.bodies.len();
        for &Bone { parent, start, end, radius, limits } in &bones {
            let (along, length) = (end - start).normalize_and_length();
            let placed = |point: Vector, axis: Vector| {
                pose * Isometry::from_parts(point, Rotation::from_rotation_arc(axis, along))
            };
            scene.joints.extend(parent.map(|parent| Joint {
                bodies: [first + parent, scene.bodies.len()],
                frame: placed(start, Vector::X),
                limits: Some(limits),
            }));
            scene.bodies.push(Body {
                shape: Shape::Capsule { radius, half_height: length / 2.0 - radius },
                pose: placed(start.midpoint(end), Vector::Y),
                restitution: 0.0,
                motion: Motion::Awake,
            });
        }
    }
    scene
}
