//! Gives a sheet a thickness.

use std::collections::BTreeMap;

use super::shells::Shell;
use super::soup::{Soup, Tile};
use crate::fracture::cut::geometry::{Point, facing, sides};

/// A closed slab round the sheet, which looks like it from both sides.
pub fn thicken(soup: &mut Soup, sheet: &Shell, thickness: f64) -> Vec<Tile> {
    let mut around: BTreeMap<u32, Vec<(Point, f64)>> = BTreeMap::new();
    for tile in &sheet.tiles {
        let points = soup.triangle(tile);
        let Some(normal) = facing(points).try_normalize() else { continue };
        for (i, &corner) in tile.corners.iter().enumerate() {
            let [a, b] = [1, 2].map(|step| points[(i + step) % 3] - points[i]);
            let angle = libm::atan2(a.cross(b).length(), a.dot(b));
            around.entry(corner).or_default().push((normal, angle));
        }
    }
    // The back of a two-sided sheet is buried, so that each side shows its own face.
    let depths = [0.5, if sheet.is_folded { -0.25 } else { -0.5 }].map(|share| share * thickness);
    let mut fronts = BTreeMap::new();
    for corner in sheet.tiles.iter().flat_map(|tile| tile.corners) {
        fronts.entry(corner).or_insert_with(|| {
            let lift = around.get(&corner).map_or(Point::ZERO, |normals| lift(normals));
            let point = soup.at(corner);
            soup.points.extend(depths.map(|depth| point + lift * depth));
            let front = soup.points.len() as u32 - 2;
            soup.lifted.push([front, corner]);
            front
        });
    }

    let (mut unwalled, mut slab) = (BTreeMap::new(), Vec::new());
    sheet.rim.iter().for_each(|edge| *unwalled.entry(edge).or_insert(0) += 1);
    for tile in &sheet.tiles {
        let corners = tile.corners.map(|corner| fronts[&corner]);
        slab.push(Tile { corners, ..*tile });
        slab.push(Tile { corners: corners.map(|front| front + 1), ..*tile }.turned());
        for (side, edge) in sides(tile.corners).into_iter().enumerate() {
            if let Some(times) = unwalled.remove(&edge) {
                let [a, b] = edge.map(|end| fronts[&end]);
                let wall = [[b, a, a + 1], [b, a + 1, b + 1]].map(|w| soup.patch(w, (tile, side)));
                slab.extend(wall.repeat(times));
            }
        }
    }
    slab
}

/// The move that lifts the faces round a point by about 1 each.
fn lift(normals: &[(Point, f64)]) -> Point {
    let total: f64 = normals.iter().map(|&(_, angle)| angle).sum();
    let mean = normals.iter().map(|&(normal, angle)| normal * angle).sum::<Point>() / total;
    mean.try_normalize().map_or(normals[0].0, |way| way / mean.length().max(0.5))
}
