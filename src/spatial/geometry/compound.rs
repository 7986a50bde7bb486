//! Convex parts that make one shape.

use bytemuck::{Pod, Zeroable, cast_slice};
use serde::{Deserialize, Serialize, Serializer};

use super::Geometry;
use super::tree::Tree;
use crate::math::{Aabb, Isometry, Vector};
use crate::spatial::bounds::{Bounds, Sides};
use crate::spatial::walk::Reach;

#[derive(Deserialize)]
#[serde(from = "Vec<(Isometry, Geometry)>")]
pub struct Compound {
    parts: Box<[(Isometry, Geometry)]>,
    /// Its cargo is a `Leaf` for each part.
    tree: Tree,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Leaf {
    part: u32,
    corners: [Vector; 2],
}

const LEAF_WORDS: usize = size_of::<Leaf>() / 4;

impl From<Vec<(Isometry, Geometry)>> for Compound {
    fn from(parts: Vec<(Isometry, Geometry)>) -> Self {
        let bounds = |(pose, part): &(Isometry, Geometry)| part.bounds().transform_by(pose);
        let bounds: Vec<Aabb> = parts.iter().map(bounds).collect();
        let tree = Tree::new(bounds.iter().map(Bounds::from), |parts, cargo| {
            for &part in parts {
                let Aabb { mins, maxs } = Bounds::from(&bounds[part as usize]).padded(0.0).into();
                cargo.extend_from_slice(cast_slice(&[Leaf { part, corners: [mins, maxs] }]));
            }
        });
        Self { tree, parts: parts.into() }
    }
}

impl Serialize for Compound {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parts.serialize(serializer)
    }
}

impl Compound {
    #[inline]
    pub fn parts(&self) -> &[(Isometry, Geometry)] {
        &self.parts
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        self.tree.bounds.into()
    }

    /// As `TriangleMesh::visit`, with the parts' numbers.
    #[inline(always)]
    pub fn visit(&self, reach: &impl Reach, limit: f32, visit: &mut dyn FnMut(u32) -> f32) {
        self.tree.visit(reach, limit, |cargo, run, mut limit| {
            let leaves: &[Leaf] = cast_slice(&cargo[LEAF_WORDS * run.start..LEAF_WORDS * run.end]);
            let bounds = |lane: usize| {
                let [mins, maxs] = leaves[lane.min(leaves.len() - 1)].corners;
                Bounds::from(&Aabb { mins, maxs })
            };
            let sides: Sides = Bounds::side_by_side([bounds(0), bounds(1), bounds(2), bounds(3)]);
            let (near, lanes) = reach.measure(&sides, limit);
            for (lane, &Leaf { part, .. }) in leaves.iter().enumerate() {
                if lanes >> lane & 1 == 1 && near.as_array()[lane] <= limit {
                    limit = visit(part);
                }
            }
            limit
        });
    }
}
