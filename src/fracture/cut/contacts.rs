//! Where pieces touch across cuts.

use super::geometry::{Bounds, Facet, Piece, Point, area, facing};

pub struct Contact {
    /// The triangles face from the first to the second.
    pub pieces: [u32; 2],
    pub triangles: Vec<[Point; 3]>,
    pub area: f64,
}

/// What one piece has of one side of a cut.
struct Patch<'a> {
    cut: u32,
    back: bool,
    index: u32,
    piece: &'a Piece,
    facets: &'a [Facet],
    bounds: Bounds,
}

impl Patch<'_> {
    fn triangles(&self) -> impl Iterator<Item = [Point; 3]> {
        self.facets.iter().map(|facet| self.piece.triangle(facet))
    }

    fn area(&self) -> f64 {
        self.triangles().map(area).sum()
    }
}

/// The cuts must still be flat. `normals` has each one's.
pub fn find<'a>(
    pieces: impl Iterator<Item = &'a Piece>,
    normals: &[Point],
    tolerance: f64,
) -> Vec<Contact> {
    let mut patches = Vec::new();
    for (piece, index) in pieces.zip(0..) {
        for facets in piece.faces() {
            if let Some((cut, back)) =
                facets[0].face.side().filter(|side| (side.0 as usize) < normals.len())
            {
                let bounds = Bounds::of(facets.iter().flat_map(|facet| piece.triangle(facet)));
                patches.push(Patch {
                    cut,
                    back,
                    index,
                    piece,
                    facets,
                    bounds: bounds.grown(tolerance),
                });
            }
        }
    }
    let mut order: Vec<_> = patches.iter().map(|patch| (patch.cut, patch.back)).zip(0..).collect();
    order.sort_unstable();

    let mut contacts = Vec::with_capacity(patches.len() / 2);
    for cut in order.chunk_by(|a, b| a.0.0 == b.0.0) {
        let (fronts, backs) = cut.split_at(cut.partition_point(|entry| !entry.0.1));
        for front in fronts.iter().map(|entry: &(_, usize)| &patches[entry.1]) {
            for back in backs.iter().map(|entry| &patches[entry.1]) {
                if front.index == back.index || !front.bounds.touches(&back.bounds) {
                    continue;
                }
                let whole = front.area();
                let triangles: Vec<_> =
                    if cut.len() == 2 && (whole - back.area()).abs() < 1e-4 * whole {
                        front.triangles().collect()
                    } else {
                        shared(front, back, normals[front.cut as usize], tolerance)
                    };
                let area: f64 = triangles.iter().copied().map(area).sum();
                // Patches that meet only along an edge leave a hair.
                if area > 10.0 * tolerance * front.bounds.size().min(back.bounds.size()) {
                    contacts.push(Contact { pieces: [front.index, back.index], triangles, area });
                }
            }
        }
    }
    contacts
}

fn shared(front: &Patch, back: &Patch, normal: Point, tolerance: f64) -> Vec<[Point; 3]> {
    let (mut found, mut polygon, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    for [a, b, c] in back.triangles().filter(|&triangle| facing(triangle).dot(normal) < 0.0) {
        let reach = Bounds::of([a, b, c]).grown(2.0 * tolerance);
        for triangle in front.triangles().filter(|&triangle| Bounds::of(triangle).touches(&reach)) {
            polygon.clear();
            polygon.extend(triangle);
            for (start, end) in [(a, b), (b, c), (c, a)] {
                let outward = normal.cross(end - start);
                kept.clear();
                for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
                    let [before, after] = [from, to].map(|point: Point| outward.dot(point - start));
                    kept.extend((before <= 0.0).then_some(from));
                    if before * after < 0.0 {
                        kept.push(from.lerp(to, before / (before - after)));
                    }
                }
                std::mem::swap(&mut polygon, &mut kept);
            }
            found.extend((2..polygon.len()).map(|i| [polygon[0], polygon[i - 1], polygon[i]]));
        }
    }
    let speck = 1e-12 * front.bounds.size() * front.bounds.size();
    found.retain(|&triangle| area(triangle) > speck);
    found
}
