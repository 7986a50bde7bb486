//! Keeps a joint on a destructible with its chunk, whichever piece that ends up in.

use crate::destruction::Destruction;
use crate::fracture::Asset;
use crate::id::BodyKey;
use crate::math::{Isometry, Vector};
use crate::scene::{ChunkHold, JointEnd, Scene};

/// Call before `scene.changes` is cleared. A new joint marks its ends as changed.
pub fn follow(scene: &mut Scene, destruction: &Destruction) {
    let mut joints = std::mem::take(&mut scene.stranded_joints);
    if scene.chunk_joints.is_empty() {
        return;
    }
    let mut bodies: Vec<BodyKey> = scene.changes.iter().map(|change| change.0).collect();
    bodies.sort_unstable();
    bodies.dedup();
    let pieces = bodies.into_iter().filter(|&body| destruction.instances.piece_of(body).is_some());
    joints.extend(pieces.filter_map(|body| scene.bodies.get(body)).flat_map(|body| &body.joints));
    joints.retain(|&key| scene.chunk_joints.contains(key));
    joints.sort_unstable();
    joints.dedup();
    for key in joints {
        let ends = scene.joints[key].spec.ends.map(|end| followed(scene, destruction, end));
        match ends {
            [Some(first), Some(second)] => scene.set_joint_ends(key, [first, second]),
            _ => scene.destroy_joint(key),
        }
    }
}

/// `None` once the chunk is gone.
fn followed(scene: &Scene, destruction: &Destruction, end: JointEnd) -> Option<JointEnd> {
    let Some(body) = end.body else { return Some(end) };
    let Some(hold) = end.chunk.or_else(|| take_hold(destruction, body, end.frame.pose)) else {
        return scene.bodies.contains(body).then_some(end);
    };
    let instance = destruction.instances.get(hold.instance)?;
    let (asset, point) = (&instance.asset, hold.frame.translation);
    // Run-time fracture gives a leaf children, and a reset takes them away again.
    let known = Some(hold.chunk).filter(|&chunk| (chunk as usize) < asset.chunks.len());
    let chunk = nearest_leaf(asset, known.or_else(|| nearest(asset, asset.roots(), point))?, point);
    let piece = instance.piece(instance.structure.owner(asset, chunk)?);
    let frame = (Isometry::from_translation(-piece.origin) * hold.frame).into();
    Some(JointEnd { body: Some(piece.body), frame, chunk: Some(ChunkHold { chunk, ..hold }) })
}

fn take_hold(destruction: &Destruction, body: BodyKey, frame: Isometry) -> Option<ChunkHold> {
    let piece = destruction.instances.piece_of(body)?;
    let instance = &destruction.instances[piece.instance];
    let frame = Isometry::from_translation(instance.piece(piece.number).origin) * frame;
    let chunks = instance.structure.piece(piece.number).chunks.iter().copied();
    let chunk = nearest(&instance.asset, chunks, frame.translation)?;
    Some(ChunkHold { instance: piece.instance, chunk, frame })
}

fn nearest_leaf(asset: &Asset, mut chunk: u32, point: Vector) -> u32 {
    while let Some(child) = nearest(asset, asset.children(chunk).iter().copied(), point) {
        chunk = child;
    }
    chunk
}

fn nearest(asset: &Asset, chunks: impl Iterator<Item = u32>, point: Vector) -> Option<u32> {
    let heights = chunks.map(|chunk| (asset.height(chunk, point), chunk));
    heights.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).map(|(_, chunk)| chunk)
}
