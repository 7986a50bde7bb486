//! Divides space into convex cells.

mod grids;
mod scatter;
mod sites;

use scatter::Scatter;
use sites::{near, voronoi};

use super::geometry::{Blade, Bounds, Face, Knife, Piece, Point, Polyhedron};
use crate::error::Result;
use crate::math::{Random, Vector};
use crate::types::Vec3;
use crate::types::fracture::*;

/// Cutting fewer edges than this is quicker than sharing the work between neighbouring cells.
const FEW_EDGES: usize = 150;

/// What is inside all its blades, and within the solid's bounds.
pub struct Cell {
    pub blades: Vec<Blade>,
    pub bounds: Bounds,
}

/// The normal of every cut so far. The cells on its two sides know it by its place here.
#[derive(Default)]
pub struct Cuts(pub Vec<Point>);

impl Cuts {
    fn add(&mut self, point: Point, normal: Point) -> Blade {
        self.0.push(normal);
        Blade::through(point, normal, Face::cut(self.0.len() as u32 - 1, false))
    }
}

pub fn cells(
    piece: &Piece,
    def: &FractureDef,
    given: &[Vector],
    cuts: &mut Cuts,
    random: &mut Random,
) -> Result<Vec<Cell>> {
    let (bounds, count) = (piece.bounds(), def.cells as usize);
    let point = (def.has_point != 0).then(|| double(def.point));
    let axis_or = |side: usize| double(def.axis).normalize_or(Point::AXES[side]);
    let mut squash = Point::ZERO;
    let sites = match def.pattern {
        PATTERN_SLICES => return grids::slices(&bounds, def, cuts, random),
        PATTERN_BRICKS => return grids::bricks(&bounds, def, cuts),
        PATTERN_SITES => given.iter().map(|site| site.as_dvec3()).collect(),
        PATTERN_RADIAL => {
            let (hub, normal) =
                (point.unwrap_or(bounds.centre()), axis_or(bounds.extents().min_position()));
            sites::radial(&bounds, hub, normal, count, def.jitter.into(), random)
        }
        PATTERN_CLUSTERED => {
            let scatter = Scatter::new(piece, 3 * count, random);
            let mut foci = Vec::from_iter(point);
            foci.resize_with(def.foci as usize, || scatter.point(random));
            let radius = if def.radius > 0.0 { def.radius.into() } else { 0.1 * bounds.size() };
            near(&scatter, &foci, radius, count, random)
        }
        pattern => {
            if pattern == PATTERN_STRETCHED {
                let share = 1.0 - 1.0 / f64::from(def.stretch);
                squash = axis_or(bounds.extents().max_position()) * share.sqrt();
            }
            let scatter = Scatter::new(piece, count, random);
            (0..count).map(|_| scatter.point(random)).collect()
        }
    };
    Ok(voronoi(&bounds, &sites, squash, cuts))
}

fn double(vector: Vec3) -> Point {
    Vector::from(vector).as_dvec3()
}

/// What each cell holds of a polyhedron.
pub fn carve(whole: &Polyhedron, cells: &[Cell], knife: &mut Knife) -> Vec<Polyhedron> {
    let mut contents = vec![Polyhedron::default(); cells.len()];
    let mut group: Vec<_> = cells.iter().zip(&mut contents).collect();
    carve_group(whole, &mut group, 0, knife);
    contents
}

/// Halves the cells again and again, and hands each half only the box that it needs.
fn carve_group(
    whole: &Polyhedron,
    group: &mut [(&Cell, &mut Polyhedron)],
    depth: u32,
    knife: &mut Knife,
) {
    if group.len() <= 4 || whole.edges.len() < FEW_EDGES {
        for (cell, content) in group {
            **content = knife.carve(whole, &cell.blades);
        }
        return;
    }
    let axis =
        Bounds::of(group.iter().map(|(cell, _)| cell.bounds.centre())).extents().max_position();
    group.sort_by(|a, b| a.0.bounds.centre()[axis].total_cmp(&b.0.bounds.centre()[axis]));
    let (low, high) = group.split_at_mut(group.len() / 2);
    for half in [low, high] {
        let bounds =
            Bounds::of(half.iter().flat_map(|(cell, _)| [cell.bounds.low, cell.bounds.high]));
        let bounds = bounds.grown(0.0123 * bounds.size());
        let walls = [0, 1, 2, 3, 4, 5].map(|side| {
            let (corner, sign) =
                if side % 2 == 0 { (bounds.low, -1.0) } else { (bounds.high, 1.0) };
            let normal = Point::AXES[(axis + side as usize / 2) % 3] * sign;
            Blade::through(corner, normal, Face::scrap(6 * depth + side))
        });
        carve_group(&knife.carve(whole, &walls), half, depth + 1, knife);
    }
}
