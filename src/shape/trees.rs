//! Finds loops in parry's trees, which only a forged snapshot has, and which nothing would leave.

use parry3d::partitioning::{Bvh, TraversalAction};
use parry3d::shape::{SharedShape, TypedShape};

/// Whether any node is reached twice.
pub fn has_loop(tree: &Bvh) -> bool {
    let (mut reached, mut is_looped) = (Vec::new(), false);
    tree.traverse_indexed(None, |_, place| {
        reached.resize(reached.len().max(place.0 + 1), false);
        is_looped |= std::mem::replace(&mut reached[place.0], true);
        if is_looped { TraversalAction::EarlyExit } else { TraversalAction::Continue }
    });
    is_looped
}

pub fn has_looped_tree(geometry: &SharedShape) -> bool {
    match geometry.as_typed_shape() {
        TypedShape::TriMesh(mesh) => has_loop(mesh.bvh()),
        TypedShape::Compound(compound) => has_loop(compound.bvh()),
        _ => false,
    }
}
