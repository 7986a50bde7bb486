//! Cutting a polyhedron with a plane.

use super::polyhedron::Edge;
use super::{Face, Point, Polyhedron, area_vector};
use crate::fracture::Plane;

/// Keeps what lies where `normal · p < offset`, and closes it with `face`.
#[derive(Clone, Copy, Debug)]
pub struct Blade {
    pub normal: Point,
    pub offset: f64,
    pub face: Face,
}

impl Blade {
    pub fn through(point: Point, normal: Point, face: Face) -> Self {
        Self { normal, offset: normal.dot(point), face }
    }

    #[inline]
    pub fn height(&self, point: Point) -> f64 {
        self.normal.dot(point) - self.offset
    }

    /// The one that keeps the rest.
    pub fn opposite(&self) -> Self {
        let face = self.face.side().map_or(self.face, |(cut, back)| Face::cut(cut, !back));
        Self { normal: -self.normal, offset: -self.offset, face }
    }

    pub fn plane(&self) -> Plane {
        Plane { normal: self.normal.as_vec3(), offset: self.offset as f32 }
    }
}

/// Where a face's outline passes through a plane.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Crossing {
    pub face: Face,
    /// Whether the outline is coming back below the plane.
    pub returns: bool,
    pub point: u32,
}

/// Finds the edges that close each face along the plane: from where its outline leaves to where it
/// returns.
pub(super) fn close_faces(
    crossings: &mut [Crossing],
    points: &[Point],
    mut close: impl FnMut(Face, [u32; 2]),
) {
    crossings.sort_unstable();
    for run in crossings.chunk_by_mut(|a, b| a.face == b.face) {
        if run.len() > 2 {
            // They lie on one line, along which leaving and returning alternate.
            let at = |crossing: &Crossing| points[crossing.point as usize];
            let axis = super::Bounds::of(run.iter().map(at)).extents().max_position();
            run.sort_by(|a, b| a.returns.cmp(&b.returns).then(at(a)[axis].total_cmp(&at(b)[axis])));
        }
        let (leaving, returning) = run.split_at(run.len() / 2);
        for (from, to) in leaving.iter().zip(returning).filter(|(a, b)| a.point != b.point) {
            close(from.face, [from.point, to.point]);
        }
    }
}

/// Keeps its buffers between cuts.
#[derive(Default)]
pub struct Knife {
    /// A point within this distance of a blade lies on it.
    tolerance: f64,
    heights: Vec<f64>,
    kept: Vec<bool>,
    places: Vec<u32>,
    crossings: Vec<Crossing>,
    spare: Polyhedron,
}

impl Knife {
    pub fn new(tolerance: f64) -> Self {
        Self { tolerance, ..Self::default() }
    }

    /// What is inside all the blades.
    pub fn carve(&mut self, whole: &Polyhedron, blades: &[Blade]) -> Polyhedron {
        let mut kept = None;
        for blade in blades {
            if self.cut(kept.as_ref().unwrap_or(whole), blade) {
                std::mem::swap(kept.get_or_insert_default(), &mut self.spare);
            }
        }
        kept.unwrap_or_else(|| whole.clone())
    }

    /// Leaves what is kept in `spare`, unless that is everything.
    fn cut(&mut self, whole: &Polyhedron, blade: &Blade) -> bool {
        let tolerance = self.tolerance;
        let snapped = |height: f64| if height.abs() <= tolerance { 0.0 } else { height };
        self.heights.clear();
        self.heights.extend(whole.points.iter().map(|&point| snapped(blade.height(point))));
        if self.heights.iter().all(|&height| height <= 0.0) {
            return false;
        }
        self.kept.clear();
        self.kept.extend(self.heights.iter().map(|&height| height < 0.0));
        if self.heights.contains(&0.0) {
            self.keep_flush_faces(whole, blade);
        }

        let Self { heights, kept, places, crossings, spare: Polyhedron { points, edges }, .. } =
            self;
        points.clear();
        edges.clear();
        crossings.clear();
        places.clear();
        places.resize(whole.points.len(), u32::MAX);
        let mut place = |points: &mut Vec<Point>, old: usize| {
            if places[old] == u32::MAX {
                places[old] = points.len() as u32;
                points.push(whole.points[old]);
            }
            places[old]
        };
        for &Edge { ends, mut faces } in &whole.edges {
            let (mut inner, mut outer) = (ends[0] as usize, ends[1] as usize);
            match (kept[inner], kept[outer]) {
                (false, false) => continue,
                (true, true) => {
                    edges.push(Edge { ends: [place(points, inner), place(points, outer)], faces });
                    continue;
                }
                (true, false) => {}
                (false, true) => (inner, outer, faces) = (outer, inner, [faces[1], faces[0]]),
            }
            let start = place(points, inner);
            let point = if heights[outer] == 0.0 {
                place(points, outer)
            } else if heights[inner] == 0.0 {
                start
            } else {
                let share = heights[inner] / (heights[inner] - heights[outer]);
                let (from, to) = (whole.points[inner], whole.points[outer]);
                points.push(from + (to - from) * share);
                points.len() as u32 - 1
            };
            if point != start {
                edges.push(Edge { ends: [start, point], faces });
            }
            crossings.push(Crossing { face: faces[0], returns: false, point });
            crossings.push(Crossing { face: faces[1], returns: true, point });
        }
        close_faces(crossings, points, |face, ends| {
            edges.push(Edge { ends, faces: [face, blade.face] });
        });
        true
    }

    /// A face that lies in the blade and looks the same way is still the outside, and no cut.
    fn keep_flush_faces(&mut self, whole: &Polyhedron, blade: &Blade) {
        let on_blade = |end: &u32| self.heights[*end as usize] == 0.0;
        let mut faces: Vec<Face> = (whole.edges.iter())
            .filter(|edge| edge.ends.iter().all(on_blade))
            .flat_map(|edge| edge.faces)
            .collect();
        faces.sort_unstable();
        let is_near =
            |edge: &&Edge| edge.faces.iter().any(|face| faces.binary_search(face).is_ok());
        let edges = whole.edges.iter().filter(is_near).copied().collect();
        for outline in
            (Polyhedron { points: Vec::new(), edges }).outlines().chunk_by(|a, b| a.0 == b.0)
        {
            let edges = outline.iter().map(|half| half.1);
            if outline.len() >= 3
                && faces.binary_search(&outline[0].0).is_ok()
                && edges.clone().flatten().all(|end| on_blade(&end))
                && area_vector(&whole.points, edges.clone()).dot(blade.normal) > 0.0
            {
                edges.flatten().for_each(|end| self.kept[end as usize] = true);
            }
        }
    }
}
