//! Voronoi fracture of convex shapes.

use super::{Asset, AssetDef, Bond, ChunkDef, Clipper, Convex, Palette, Plane, Section};
use crate::error::Result;
use crate::math::{Aabb, Random, Vector};

/// Set in the tag of a face that a cut made. The rest of the tag is the site across the face.
const CUT: u32 = 1 << 31;

/// A convex solid, cut into one cell for each site.
pub struct Diagram {
    /// By site. Empty where a site's cell misses the solid.
    pub cells: Vec<Convex>,
    /// Between sites, the lower first.
    pub bonds: Vec<Bond>,
}

/// Outer faces keep their tags, which must be under 2³¹. Cut faces get the tag `interior`.
pub fn diagram(solid: &Convex, sites: &[Vector], interior: u32) -> Diagram {
    let bounds = solid.bounds();
    let least_width = 1e-5 * bounds.extents().max_element();
    let grid = Grid::new(sites);
    let mut clipper = Clipper::for_bounds(&bounds);
    let (mut near, mut cell) = (Vec::new(), Convex::default());
    let mut diagram = Diagram { cells: Vec::with_capacity(sites.len()), bonds: Vec::new() };
    for site in 0..sites.len() as u32 {
        cell.clone_from(solid);
        grid.carve(site, &mut cell, &mut clipper, &mut near);
        let mut kept = cell.clone();
        for (face, kept_face) in cell.faces.iter().zip(&mut kept.faces) {
            let Some(other) = face.tag.checked_sub(CUT) else { continue };
            kept_face.tag = interior;
            let section = (site < other).then(|| Section::of_triangles(cell.face_triangles(face)));
            let is_wide =
                |section: &Section| section.extents.iter().all(|&half| half > least_width);
            let bond = |section| Bond::new([site, other], section);
            diagram.bonds.extend(section.flatten().filter(is_wide).map(bond));
        }
        diagram.cells.push(kept);
    }
    diagram.bonds.retain(|bond| !diagram.cells[bond.chunks[1] as usize].is_empty());
    diagram
}

/// Points spread evenly at random through a solid.
pub fn scatter(solid: &Convex, count: u32, random: &mut Random) -> Vec<Vector> {
    let apex = solid.bulk().centroid;
    let mut total = 0.0;
    let tetrahedra: Vec<(f32, [Vector; 3])> = (solid.faces.iter())
        .flat_map(|face| solid.face_triangles(face))
        .map(|corners| corners.map(|corner| corner - apex))
        .map(|[a, b, c]| {
            total += a.dot(b.cross(c)).max(0.0);
            (total, [a, b, c])
        })
        .collect();
    let point = |_| {
        let share = random.unit() * total;
        let at = tetrahedra.partition_point(|&(sum, _)| sum <= share).min(tetrahedra.len() - 1);
        let mut cuts = [random.unit(), random.unit(), random.unit()];
        cuts.sort_by(f32::total_cmp);
        let [a, b, c] = tetrahedra[at].1;
        apex + a * cuts[0] + b * (cuts[1] - cuts[0]) + c * (cuts[2] - cuts[1])
    };
    (0..count).map(point).collect()
}

/// One convex solid of an asset.
pub struct Part {
    pub solid: Convex,
    pub cells: u32,
    /// How many children each cell gets, which damage to the loose cell frees. 0 or 1 for none.
    pub subcells: u32,
    pub substance: u32,
}

impl Part {
    pub fn most_chunks(&self) -> u64 {
        1 + u64::from(self.cells) * (1 + u64::from(self.subcells))
    }
}

/// Each part becomes a root, and its cells its support chunks. Parts are bonded where they touch.
pub fn fracture(parts: Vec<Part>, seed: u64) -> Result<Asset> {
    let mut random = Random::new(seed);
    let mut def = AssetDef::default();
    let has_many = parts.len() > 1;
    for Part { solid, cells, subcells, substance } in parts {
        let root = def.chunks.len() as u32;
        def.chunks.push(ChunkDef { substance, hulls: vec![solid], ..ChunkDef::default() });
        let bonds = def.divide(root, cells, &mut random);
        def.bonds.extend(bonds);
        let first_cell = if def.chunks.len() as u32 > root + 1 { root + 1 } else { root };
        for cell in first_cell..def.chunks.len() as u32 {
            def.chunks[cell as usize].support = true;
            def.divide(cell, subcells, &mut random);
        }
    }
    let asset = def.build()?;
    if !has_many {
        return Ok(asset);
    }
    let root = |chunk| asset.ancestors(chunk).last().unwrap_or(chunk);
    let between = asset.touching_bonds(asset.default_gap(), |a, b| root(a) != root(b));
    asset.with_bonds(between)
}

impl AssetDef {
    /// Gives a chunk of one hull `count` children, and returns the bonds between them.
    fn divide(&mut self, parent: u32, count: u32, random: &mut Random) -> Vec<Bond> {
        if count < 2 {
            return Vec::new();
        }
        let ChunkDef { hulls, substance, .. } = &self.chunks[parent as usize];
        let substance = *substance;
        let Diagram { cells, mut bonds } =
            diagram(&hulls[0], &scatter(&hulls[0], count, random), Palette::INSIDE);
        let mut places = Vec::with_capacity(cells.len());
        for cell in cells {
            places.push(self.chunks.len() as u32);
            if !cell.is_empty() {
                let hulls = vec![cell];
                self.chunks.push(ChunkDef { parent, substance, hulls, ..ChunkDef::default() });
            }
        }
        bonds.iter_mut().for_each(|bond| bond.chunks = bond.chunks.map(|at| places[at as usize]));
        bonds
    }
}

/// Sites sorted into cubes, so that a cell meets its neighbours from near to far.
struct Grid<'a> {
    sites: &'a [Vector],
    corner: Vector,
    side: f32,
    size: glam::IVec3,
    /// Each cube's first site, and each site's next in its cube.
    firsts: Vec<u32>,
    nexts: Vec<u32>,
}

impl<'a> Grid<'a> {
    fn new(sites: &'a [Vector]) -> Self {
        let bounds = Aabb::from_points(
            sites.iter().copied().chain(sites.is_empty().then_some(Vector::ZERO)),
        );
        let size_at = |side: f32| (bounds.extents() / side).as_ivec3() + 1;
        let mut side = bounds.extents().max_element().max(1e-6);
        for _ in 0..64 {
            if size_at(side).element_product() as usize * 3 < sites.len() {
                side *= 0.85;
            }
        }
        let size = size_at(side);
        let firsts = vec![u32::MAX; size.element_product() as usize];
        let mut grid = Self { sites, corner: bounds.mins, side, size, firsts, nexts: Vec::new() };
        for (&site, index) in sites.iter().zip(0..) {
            let place = grid.place(grid.cube(site));
            grid.nexts.push(std::mem::replace(&mut grid.firsts[place], index));
        }
        grid
    }

    fn cube(&self, point: Vector) -> glam::IVec3 {
        ((point - self.corner) / self.side).as_ivec3().min(self.size - 1)
    }

    fn place(&self, cube: glam::IVec3) -> usize {
        ((cube.z * self.size.y + cube.y) * self.size.x + cube.x) as usize
    }

    /// Visits the sites in the cubes that are `inner` to `outer` cubes from `home`.
    fn visit_shell(&self, home: glam::IVec3, inner: i32, outer: i32, mut visit: impl FnMut(u32)) {
        let (low, high) =
            ((home - outer).max(glam::IVec3::ZERO), (home + outer).min(self.size - 1));
        for (y, z) in (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| (y, z))) {
            let cubes = (low.x..=high.x).map(|x| glam::IVec3::new(x, y, z));
            for cube in cubes.filter(|&cube| (cube - home).abs().max_element() >= inner) {
                let mut site = self.firsts[self.place(cube)];
                while site != u32::MAX {
                    visit(site);
                    site = self.nexts[site as usize];
                }
            }
        }
    }

    /// Cuts `cell` down to what is nearest to the site. A site more than twice as far away as the
    /// cell's farthest corner cannot cut it.
    fn carve(
        &self,
        site: u32,
        cell: &mut Convex,
        clipper: &mut Clipper,
        near: &mut Vec<(u32, u32)>,
    ) {
        let centre = self.sites[site as usize];
        let reach_of = |cell: &Convex| {
            4.0 * cell.vertices.iter().map(|v| v.distance_squared(centre)).fold(0.0, f32::max)
        };
        let mut reach = reach_of(cell);
        for ring in 1..=self.size.max_element() {
            near.clear();
            self.visit_shell(self.cube(centre), if ring == 1 { 0 } else { ring }, ring, |other| {
                let distance = self.sites[other as usize].distance_squared(centre);
                if other != site && distance < reach {
                    near.push((distance.to_bits(), other));
                }
            });
            near.sort_unstable();
            for &(distance, other) in near.iter() {
                if f32::from_bits(distance) >= reach {
                    break;
                }
                let across = self.sites[other as usize];
                match (across - centre).try_normalize() {
                    Some(normal) => {
                        let plane = Plane::through((centre + across) / 2.0, normal);
                        if clipper.clip(cell, plane, CUT | other) {
                            reach = reach_of(cell);
                        }
                    }
                    // Of two sites in one place, the first gets the cell.
                    None if other < site => return *cell = Convex::default(),
                    None => {}
                }
            }
            let searched = ring as f32 * self.side;
            if searched * searched >= reach {
                return;
            }
        }
    }
}
