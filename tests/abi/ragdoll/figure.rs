//! A skinned figure of fifteen limbs and a finger, 1.75 m tall and facing +Z.

use base64::Engine;

use crate::files::helpers::*;

pub const HIPS: usize = 0;
pub const HEAD: usize = 2;
pub const LEFT_ARM: usize = 3;
pub const LEFT_HAND: usize = 5;
pub const CALVES: [usize; 2] = [7, 13];
pub const FINGER: usize = 15;

/// Name, parent, start, end and half the thickness.
type Limb = (String, Option<usize>, Vector, Vector, f32);

pub fn limbs() -> Vec<Limb> {
    let up = |y| vec3(0.0, y, 0.0);
    let mut limbs = vec![
        ("Hips".into(), None, up(0.9), up(1.15), 0.08),
        ("Chest".into(), Some(0), up(1.15), up(1.5), 0.09),
        ("Head".into(), Some(1), up(1.52), up(1.75), 0.06),
    ];
    for (side, sign) in [("L", 1.0), ("R", -1.0)] {
        let (arm, leg, first) =
            (|x: f32| vec3(x * sign, 1.45, 0.0), |y| vec3(0.11 * sign, y, 0.0), limbs.len());
        let own = [
            ("UpperArm", 1, arm(0.15), arm(0.45), 0.035),
            ("Forearm", first, arm(0.45), arm(0.7), 0.03),
            ("Hand", first + 1, arm(0.7), arm(0.88), 0.025),
            ("Thigh", 0, leg(0.9), leg(0.5), 0.05),
            ("Calf", first + 3, leg(0.5), leg(0.08), 0.04),
            ("Foot", first + 4, leg(0.05), leg(0.05) + Vector::Z * 0.22, 0.03),
        ];
        limbs.extend(own.map(|(name, up, from, to, half)| {
            (format!("{name}.{side}"), Some(up), from, to, half)
        }));
    }
    limbs.push((
        "Finger".into(),
        Some(LEFT_HAND),
        vec3(0.88, 1.45, 0.0),
        vec3(0.92, 1.45, 0.0),
        0.01,
    ));
    limbs
}

/// The eight corners of its box.
pub fn corners(&(_, _, from, to, half): &Limb) -> impl Iterator<Item = Vector> + use<> {
    let (u, w) = (to - from).normalize().any_orthonormal_pair();
    let around = move |end| [u + w, u - w, w - u, -u - w].map(|side| end + side * half);
    [from, to].into_iter().flat_map(around)
}

pub fn model() -> Value {
    let limbs = limbs();
    let (mut positions, mut joints, mut binds) = (Vec::new(), Vec::new(), Vec::new());
    let mut nodes = Vec::new();
    for (bone, limb @ (name, parent, from, ..)) in limbs.iter().enumerate() {
        positions.extend(corners(limb).map(|corner| corner.to_array()));
        joints.extend([[bone as u8, 0, 0, 0, 255, 0, 0, 0]; 8]);
        binds.push(glam::Mat4::from_translation(-*from).to_cols_array());
        let children =
            Vec::from_iter((0..limbs.len()).filter(|&other| limbs[other].1 == Some(bone)));
        let above = parent.map_or(Vector::ZERO, |parent| limbs[parent].2);
        nodes.push(json!({ "name": name, "translation": from - above, "children": children }));
    }
    nodes.push(json!({ "mesh": 0, "skin": 0 }));
    let count = positions.len();
    let bytes =
        [bytemuck::cast_slice(&positions), joints.as_flattened(), bytemuck::cast_slice(&binds)]
            .concat();
    let data = base64::engine::general_purpose::STANDARD.encode(&bytes);
    json!({
        "asset": { "version": "2.0" },
        "nodes": nodes,
        "skins": [{ "joints": Vec::from_iter(0..limbs.len()), "inverseBindMatrices": 3 }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "JOINTS_0": 1, "WEIGHTS_0": 2 }, "mode": 0 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3" },
            { "bufferView": 1, "componentType": 5121, "count": count, "type": "VEC4" },
            { "bufferView": 1, "byteOffset": 4, "componentType": 5121, "normalized": true, "count": count, "type": "VEC4" },
            { "bufferView": 0, "byteOffset": 20 * count, "componentType": 5126, "count": limbs.len(), "type": "MAT4" },
        ],
        "bufferViews": [
            { "buffer": 0, "byteLength": bytes.len() },
            { "buffer": 0, "byteOffset": 12 * count, "byteLength": 8 * count, "byteStride": 8 },
        ],
        "buffers": [{ "byteLength": bytes.len(), "uri": format!("data:;base64,{data}") }],
    })
}
