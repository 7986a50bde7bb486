//! Bonds the parts of a model that do not quite touch, such as a door and its frame.

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::geometry::Sets;
use super::hulls::widest_gap;
use crate::error::Result;
use crate::fracture::{Asset, Bond, Convex, Plane, Section};
use crate::math::{BoundingVolume, Vector};

fn bonded(asset: &Asset) -> Sets {
    let mut sets = Sets::new(asset.chunks.len());
    for bond in asset.bonds.iter().filter(|bond| !bond.is_anchor()) {
        sets.join(bond.chunks[0], bond.chunks[1]);
    }
    sets
}

/// How many groups of support chunks there are with no bond between them.
pub fn count(asset: &Asset) -> usize {
    let mut sets = bonded(asset);
    asset.supports().filter(|&chunk| sets.root(chunk) == chunk).count()
}

/// Bonds islands where they lie face to face, and then the rest where they come nearest.
pub fn join(mut asset: Asset, widest: f32) -> Result<Asset> {
    if widest == 0.0 || count(&asset) == 1 {
        return Ok(asset);
    }
    let flush = widest.min(2e-3 * asset.bounds().extents().max_element());
    let (islands, _) = bonded(&asset).numbered();
    let facing = asset.touching_bonds(flush, |a, b| islands[a as usize] != islands[b as usize]);
    asset = asset.with_bonds(facing)?;

    let (islands, island_count) = bonded(&asset).numbered();
    let supports: Vec<u32> = asset.supports().collect();
    let bounds: Vec<_> = supports.iter().map(|&chunk| asset.chunk(chunk).bounds).collect();
    let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &bounds);
    let mut spans = Vec::new();
    for (&a, own) in supports.iter().zip(&bounds) {
        for b in tree.intersect_aabb(&own.loosened(widest)).map(|at| supports[at as usize]) {
            if islands[a as usize] < islands[b as usize] {
                spans.extend(span(&asset, a, b, widest));
            }
        }
    }
    spans.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.chunks.cmp(&b.1.chunks)));

    // Two islands that are joined get every bond that is about as short as their shortest.
    let (mut sets, mut joined) = (Sets::new(island_count), std::collections::BTreeMap::new());
    spans.retain(|&(gap, bond)| {
        let [a, b] = bond.chunks.map(|chunk| islands[chunk as usize]);
        if sets.join(a, b) {
            joined.insert([a, b], gap + flush);
        }
        joined.get(&[a, b]).is_some_and(|&longest| gap <= longest)
    });
    asset.with_bonds(spans.into_iter().map(|(_, bond)| bond).collect())
}

/// The gap between two chunks, and a bond a third as wide as the smaller.
fn span(asset: &Asset, a: u32, b: u32, widest: f32) -> Option<(f32, Bond)> {
    let hulls = |chunk: u32| {
        let mut hulls = Vec::new();
        asset.solid_forms(chunk, |form| hulls.extend(form.hulls.iter().map(|h| (h, h.bounds()))));
        hulls
    };
    let mut nearest: Option<(f32, Plane, [&Convex; 2])> = None;
    let others = hulls(b);
    for (own, own_bounds) in hulls(a) {
        for &(other, other_bounds) in &others {
            let apart =
                (own_bounds.mins - other_bounds.maxs).max(other_bounds.mins - own_bounds.maxs);
            let (least, limit) =
                (apart.max(Vector::ZERO).length(), nearest.map_or(widest, |n| n.0));
            if least < limit {
                let (gap, plane) = widest_gap(own, other);
                if gap.max(least) < limit {
                    nearest = Some((gap.max(least), plane, [own, other]));
                }
            }
        }
    }
    let (gap, plane, hulls) = nearest?;
    let [own, other] = hulls.map(Convex::bulk);
    let middle = if own.volume < other.volume { own.centroid } else { other.centroid };
    let centroid = middle - plane.normal * plane.height(middle);
    let side = libm::cbrtf(asset.chunk(a).bulk.volume.min(asset.chunk(b).bulk.volume)) / 3.0;
    let section = Section::rectangle(
        centroid,
        plane.normal,
        plane.normal.any_orthonormal_vector(),
        [side; 2],
    );
    Some((gap, Bond::new([a, b], section)))
}
