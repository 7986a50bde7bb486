//! Closes the holes of a shell.

use std::collections::BTreeMap;

use super::shells::Shell;
use super::soup::{Soup, Tile};
use crate::fracture::cut::geometry::{Point, area, area_vector, loops, triangulate};

/// Finding the least area takes the cube of this, so longer rims are halved first.
const LONGEST_RIM: usize = 160;

/// The tiles that close it, and how many holes they close.
pub fn lids(soup: &Soup, shell: &Shell) -> (Vec<Tile>, usize) {
    let rims = loops(shell.rim.iter().map(|&[a, b]| [b, a]).collect());
    let (holes, mut triangles) = (rims.len(), Vec::new());
    // Rims in one plane are filled together, since one may be a hole in another.
    let mut planes: Vec<(Point, Point, Vec<[u32; 2]>)> = Vec::new();
    for rim in rims {
        let edges = || rim.iter().zip(rim.iter().cycle().skip(1)).map(|(&a, &b)| [a, b]);
        let lies_in = |point: Point, normal: Point| {
            rim.iter().all(|&end| (soup.at(end) - point).dot(normal).abs() < 20.0 * soup.tolerance)
        };
        let (point, facing) = (soup.at(rim[0]), area_vector(&soup.points, edges()));
        match facing.try_normalize().filter(|&normal| lies_in(point, normal)) {
            None => span(soup, &rim, &mut triangles),
            Some(normal) => match planes.iter_mut().find(|plane| lies_in(plane.0, plane.1)) {
                Some(plane) => plane.2.extend(edges()),
                None => planes.push((point, normal, edges().collect())),
            },
        }
    }
    for (_, _, mut edges) in planes {
        edges.sort_unstable();
        triangulate(&soup.points, &edges, |corners| triangles.push(corners));
    }

    let mut beside = BTreeMap::new();
    for tile in shell.tiles.iter().filter(|_| shell.is_open()) {
        beside.extend((0..3).map(|corner| (tile.corners[corner], (tile, corner))));
    }
    (triangles.into_iter().map(|corners| soup.patch(corners, beside[&corners[0]])).collect(), holes)
}

/// Spans a bent rim with the triangles of least area, as a soap film would.
fn span(soup: &Soup, rim: &[u32], triangles: &mut Vec<[u32; 3]>) {
    let (count, at) = (rim.len(), |i: usize| soup.at(rim[i]));
    if count > LONGEST_RIM {
        let (half, across) = (count / 2, |i: &usize| at(*i).distance(at(i + count / 2)));
        let waist = (0..half).min_by(|a, b| across(a).total_cmp(&across(b))).unwrap_or(0);
        span(soup, &rim[waist..=waist + half], triangles);
        return span(soup, &[&rim[waist + half..], &rim[..=waist]].concat(), triangles);
    }
    // For each chord: the cost of filling what it cuts off, and the apex of the triangle on it.
    let mut best = vec![(0.0, 0); count * count];
    for (low, high) in (2..count).flat_map(|gap| (0..count - gap).map(move |low| (low, low + gap)))
    {
        let cost = |apex: usize| {
            let own = area([at(low), at(apex), at(high)]);
            (best[low * count + apex].0 + best[apex * count + high].0 + own, apex)
        };
        let (least, apex) = (low + 1..high)
            .map(cost)
            .fold((f64::MAX, low + 1), |a, b| if b.0 < a.0 { b } else { a });
        // Of fillings with one area, that with short chords has the fewest slivers.
        best[low * count + high] = (least + 1e-4 * at(low).distance_squared(at(high)), apex);
    }
    let mut chords = vec![(0, count - 1)];
    while let Some((low, high)) = chords.pop() {
        if high > low + 1 {
            let apex = best[low * count + high].1;
            triangles.push([rim[low], rim[apex], rim[high]]);
            chords.extend([(low, apex), (apex, high)]);
        }
    }
}
