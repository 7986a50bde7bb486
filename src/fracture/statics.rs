//! One piece as the stress solver sees it, and which of its bonds fail.

use serde::{Deserialize, Serialize};

use super::{Section, Target, WORLD};
use crate::math::Vector;
use crate::stress::{self, Node, Solver, Stress};

/// E/G, for a Poisson's ratio of 0.25.
const YOUNG_OVER_SHEAR: f32 = 2.5;

#[derive(Clone, Serialize, Deserialize)]
pub struct Statics {
    /// Its nodes are the piece's chunks, in the piece's order.
    pub solver: Solver,
    /// The asset's number for each of the solver's bonds.
    pub bonds: Vec<u32>,
    chunks: Vec<u32>,
}

impl Statics {
    /// `before` is the same piece when it had more bonds, and gives the first guess.
    pub fn new(target: Target, before: Option<&Self>) -> Self {
        let Target { asset, structure, settings, piece } = target;
        let chunks = structure.piece(piece).chunks.to_vec();
        let node = |&chunk: &u32| {
            let moments = asset.moments(chunk, settings);
            let centroid = moments.centre().as_vec3();
            Node { mass: moments.mass as f32, centroid, inertia: moments.inertia() }
        };
        let links = |&chunk: &u32| asset.links(chunk).iter().filter(move |link| link.other > chunk);
        let all = chunks.iter().flat_map(links).map(|link| link.bond);
        let bonds: Vec<u32> = all.filter(|&bond| structure.holds(bond)).collect();
        let beam = |&bond: &u32| {
            let bond = asset.bond(bond);
            let Section { centroid, normal, axis, area, second_moments, extents } = bond.section;
            let young = settings.substance(bond.substance).stiffness;
            stress::Bond {
                nodes: bond.chunks.map(|end| match end {
                    WORLD => stress::WORLD,
                    chunk => structure.place(chunk),
                }),
                centroid,
                section: stress::Section { area, normal, axis, second_moments, extents },
                young,
                shear: young / YOUNG_OVER_SHEAR,
            }
        };
        let (nodes, beams) = (chunks.iter().map(node).collect(), bonds.iter().map(beam).collect());
        let mut solver = Solver::new(nodes, beams, settings.stress.graph_reduction);
        if let Some(before) = before {
            let mut old_places = vec![None; chunks.len()];
            for (old, &chunk) in before.chunks.iter().enumerate() {
                if structure.lister(chunk) == piece {
                    old_places[structure.place(chunk) as usize] = Some(old);
                }
            }
            solver.start_from(&before.solver, |node| old_places[node]);
        }
        Self { solver, bonds, chunks }
    }

    pub fn stress(&self, target: Target, at: usize) -> Stress {
        let fraction = target.settings.stress.angular_fraction;
        self.solver.bonds()[at].section.stress(&self.solver.force(at), fraction)
    }

    /// The highest of a bond's stresses over its limit, as damage has left that limit.
    pub fn utilization(&self, target: Target, at: usize) -> f32 {
        let Stress { tension, compression, shear } = self.stress(target, at);
        let substance = target.settings.substance(target.asset.bond(self.bonds[at]).substance);
        let worst = tension
            .max(compression / substance.compression_factor)
            .max(shear / substance.shear_factor);
        let health = target.structure.bond_health[self.bonds[at] as usize];
        if health > 0.0 { worst / (substance.tensile_strength * health) } else { 0.0 }
    }

    /// The overloaded bonds that go first. A bond is spared for now if a worse one lies across a
    /// chunk from it, since that break will relieve it: a beam parts at its root, and not at every
    /// bond that is over its limit. Bonds side by side go together, so a crack crosses a wall fast.
    pub fn failures(&self, target: Target) -> Vec<u32> {
        let beams = self.solver.bonds();
        let is_breakable = |&at: &usize| !target.asset.bond(self.bonds[at]).unbreakable;
        let rated =
            (0..beams.len()).filter(is_breakable).map(|at| (at, self.utilization(target, at)));
        let overloaded: Vec<(usize, f32)> = rated.filter(|&(_, share)| share > 1.0).collect();
        let mut ends: Vec<(u32, usize, Vector)> = Vec::with_capacity(2 * overloaded.len());
        for (place, &(at, _)) in overloaded.iter().enumerate() {
            let (nodes, normal) = (beams[at].nodes, beams[at].section.normal);
            ends.push((nodes[0], place, normal));
            ends.extend((nodes[1] != stress::WORLD).then_some((nodes[1], place, -normal)));
        }
        ends.sort_by_key(|&(node, ..)| node);
        let mut spared = vec![false; overloaded.len()];
        for around in ends.chunk_by(|a, b| a.0 == b.0) {
            for &(_, place, outward) in around {
                let (at, share) = overloaded[place];
                spared[place] |= around.iter().any(|&(_, rival, its_outward)| {
                    let (other, its_share) = overloaded[rival];
                    outward.dot(its_outward) < -0.5
                        && (its_share, at) > (share, other)
                        && beams[other].section.area >= 0.5 * beams[at].section.area
                });
            }
        }
        let failed = overloaded.iter().zip(spared).filter(|(_, spared)| !spared);
        failed.map(|(&(at, _), _)| self.bonds[at]).collect()
    }
}
