//! Finds loops in parry's trees, which only a forged snapshot has, and which nothing would leave.

use std::cell::Cell;

use parry3d::partitioning::{Bvh, BvhNode};
use parry3d::shape::{SharedShape, TypedShape};

/// Whether a walk meets more nodes than the tree has room for.
pub fn has_loop(tree: &Bvh) -> bool {
    let (room, met) = (tree.heap_memory_size() / size_of::<BvhNode>(), Cell::new(0));
    tree.leaves(|_| met.replace(met.get() + 1) < room).for_each(drop);
    met.get() > room
}

pub fn has_looped_tree(geometry: &SharedShape) -> bool {
    match geometry.as_typed_shape() {
        TypedShape::TriMesh(mesh) => has_loop(mesh.bvh()),
        TypedShape::Compound(compound) => {
            has_loop(compound.bvh()) || compound.shapes().iter().any(|it| has_looped_tree(&it.1))
        }
        // Their tree is private, but is the first thing that they write.
        TypedShape::Voxels(voxels) => postcard::to_stdvec(voxels)
            .and_then(|bytes| postcard::from_bytes(&bytes))
            .map_or(true, |tree| has_loop(&tree)),
        _ => false,
    }
}
