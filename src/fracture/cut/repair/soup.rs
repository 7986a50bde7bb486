//! Loose triangles on welded points.

use std::collections::BTreeSet;

use super::{Repair, Report, Shell, describe_bounds};
use crate::error::{Error, Result};
use crate::fracture::Mesh;
use crate::fracture::cut::geometry::{Bounds, Point, facing, sides, weld};
use crate::fracture::cut::look::{Look, Triangle};
use crate::math::Vector;

#[derive(Clone, Copy)]
pub struct Tile {
    pub corners: [u32; 3],
    pub looks: [Look; 3],
    pub surface: u32,
}

impl Tile {
    pub fn turned(mut self) -> Self {
        self.corners.swap(1, 2);
        self.looks.swap(1, 2);
        self
    }
}

pub struct Soup {
    pub points: Vec<Point>,
    pub tiles: Vec<Tile>,
    /// Each point of a thickened sheet, and the one that it was lifted from.
    pub lifted: Vec<[u32; 2]>,
    pub size: f64,
    /// Coordinates closer than this were made equal.
    pub tolerance: f64,
}

impl Soup {
    pub fn new(mesh: &Mesh, report: &mut Report) -> Result<Self> {
        let sources: Vec<_> =
            (0..mesh.triangles.len()).map(|i| Triangle::of_mesh(mesh, i)).collect();
        let mut corners: Vec<Point> = sources.iter().flat_map(|source| source.points).collect();
        let bounds = Bounds::of(corners.iter().copied());
        let tolerance = (1e-5 * bounds.size()).max(2.5e-7 * bounds.reach());
        (0..3).for_each(|axis| snap(&mut corners, axis, tolerance));
        let (points, places) = weld(&corners);

        let (mut tiles, mut seen) = (Vec::with_capacity(sources.len()), BTreeSet::new());
        for (source, &corners) in sources.iter().zip(places.as_chunks::<3>().0) {
            let [a, b, c] = corners;
            if a == b || b == c || c == a {
                continue;
            }
            if seen.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
                tiles.push(Tile { corners, looks: source.looks, surface: source.surface });
            } else {
                report.add(Repair::Repeated, 1, source.points[0]);
            }
        }
        let soup = Self { points, tiles, lifted: Vec::new(), size: bounds.size(), tolerance };
        if soup.size < 1e-3 || soup.area(&soup.tiles) < tolerance * soup.size {
            let cause = if soup.size < 1e-3 { "is under 1 mm across" } else { "has no area" };
            return Err(Error::invalid(format!("the mesh {} {cause}", describe_bounds(&bounds))));
        }
        Ok(soup)
    }

    pub fn at(&self, point: u32) -> Point {
        self.points[point as usize]
    }

    pub fn triangle(&self, tile: &Tile) -> [Point; 3] {
        tile.corners.map(|corner| self.at(corner))
    }

    pub fn triangles<'a>(&'a self, tiles: &'a [Tile]) -> impl Iterator<Item = [Point; 3]> + Clone {
        tiles.iter().map(|tile| self.triangle(tile))
    }

    pub fn area(&self, tiles: &[Tile]) -> f64 {
        self.triangles(tiles).map(|triangle| facing(triangle).length() / 2.0).sum()
    }

    pub fn source(&self, tile: &Tile) -> Triangle {
        Triangle { points: self.triangle(tile), looks: tile.looks, surface: tile.surface }
            .lit_from_front()
    }

    /// A new flat tile, in the colour that `like` has at its corner.
    pub fn patch(&self, corners: [u32; 3], like: (&Tile, usize)) -> Tile {
        let normal = facing(corners.map(|corner| self.at(corner))).normalize_or(Point::Y).as_vec3();
        // A point a little inside the tile is safe from the neighbouring swatch of an atlas.
        let weights = Vector::splat(0.1) + Vector::AXES[like.1] * 0.7;
        let look = Look { normal, ..Look::blend(&like.0.looks, weights) };
        Tile { corners, looks: [look; 3], surface: like.0.surface }
    }

    /// Splits open edges at the ends of other open edges that lie on them.
    pub fn join_at_junctions(&mut self, shells: &[Shell], report: &mut Report) {
        let open: BTreeSet<[u32; 2]> = shells.iter().flat_map(|shell| shell.rim.clone()).collect();
        let ends: BTreeSet<u32> = open.iter().map(|edge| edge[0]).collect();
        let along = Point::new(0.62, 0.41, 0.67).normalize();
        let mut ends: Vec<_> = ends.into_iter().map(|end| (self.at(end).dot(along), end)).collect();
        ends.sort_by(|a, b| a.0.total_cmp(&b.0));
        let reach = 2.0 * self.tolerance;

        for tile in std::mem::take(&mut self.tiles) {
            let mut parts = vec![tile];
            for edge in sides(tile.corners).into_iter().filter(|edge| open.contains(edge)) {
                let [from, to] = edge.map(|end| self.at(end));
                let (way, [a, b]) = (to - from, [from, to].map(|end| end.dot(along)));
                let first = ends.partition_point(|end| end.0 < a.min(b) - reach);
                let mut stops: Vec<_> = (ends[first..].iter())
                    .take_while(|end| end.0 <= a.max(b) + reach)
                    .filter(|end| !tile.corners.contains(&end.1))
                    .map(|&(_, end)| ((self.at(end) - from).dot(way) / way.length_squared(), end))
                    .filter(|&(share, _)| share > 0.0 && share < 1.0)
                    .filter(|&(share, end)| self.at(end).distance(from + way * share) < reach)
                    .collect();
                stops.sort_by(|a, b| a.0.total_cmp(&b.0));
                let mut start = edge[0];
                for (_, stop) in stops {
                    self.split(&mut parts, [start, edge[1]], stop);
                    report.add(Repair::Junction, 1, self.at(stop));
                    start = stop;
                }
            }
            parts.retain(|part| sides(part.corners).iter().all(|[a, b]| a != b));
            self.tiles.append(&mut parts);
        }
    }

    fn split(&self, parts: &mut Vec<Tile>, edge: [u32; 2], point: u32) {
        let side_of = |part: &Tile| sides(part.corners).iter().position(|&side| side == edge);
        let Some((part, side)) = parts.iter_mut().rev().find_map(|p| side_of(p).map(|s| (p, s)))
        else {
            return;
        };
        let (next, [from, to]) = ((side + 1) % 3, edge.map(|end| self.at(end)));
        let share = (from.distance(self.at(point)) / from.distance(to)) as f32;
        let look = Look::blend(&part.looks, Vector::AXES[side].lerp(Vector::AXES[next], share));
        let mut rest = *part;
        (part.corners[next], part.looks[next]) = (point, look);
        (rest.corners[side], rest.looks[side]) = (point, look);
        parts.push(rest);
    }
}

/// Makes close coordinates equal. That welds points, and makes faces flush that were meant to be.
fn snap(points: &mut [Point], axis: usize, tolerance: f64) {
    let mut values: Vec<(f64, usize)> = points.iter().map(|point| point[axis]).zip(0..).collect();
    values.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut runs = vec![&values[..]];
    while let Some(run) = runs.pop() {
        if run[run.len() - 1].0 - run[0].0 <= tolerance {
            let common = run[run.len() / 2].0;
            run.iter().for_each(|&(_, point)| points[point][axis] = common);
            continue;
        }
        // Parting at a wide gap keeps together the copies of one point. The middle half bounds the depth.
        let gap = |at: &usize| run[*at].0 - run[*at - 1].0;
        let widest = |range: std::ops::Range<usize>| range.max_by(|a, b| gap(a).total_cmp(&gap(b)));
        let middle = widest((run.len() / 4).max(1)..run.len() * 3 / 4);
        let at = middle.filter(|at| gap(at) > tolerance / 4.0).or_else(|| widest(1..run.len()));
        let (low, high) = run.split_at(at.unwrap_or(1));
        runs.extend([low, high]);
    }
}
