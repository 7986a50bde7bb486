//! A reference that shares no code with the solver: the whole matrix, about each node's own
//! centroid, solved by Gaussian elimination.

use glam::DVec3;

use super::structures::Structure;
use crate::stress::{Bond, BondForce, Load, WORLD};

/// One of a bond's six springs: its stiffness, and its stretch for a unit of each unknown.
type Spring = (f64, Vec<(usize, f64)>);

fn axes(bond: &Bond) -> [DVec3; 3] {
    let (normal, axis) = (bond.section.normal.as_dvec3(), bond.section.axis.as_dvec3());
    [normal, axis, normal.cross(axis)]
}

fn springs(structure: &Structure, bond: &Bond) -> Vec<Spring> {
    let place = |end| match end {
        WORLD => bond.centroid,
        node => structure.nodes[node as usize].centroid,
    };
    let length = place(bond.nodes[0]).distance(place(bond.nodes[1]));
    let (section, e, g) = (bond.section, bond.young, bond.shear);
    let ([uu, vv], area) = (section.second_moments, section.area);
    let rigidities = [e * area, g * area, g * area, g * section.torsion_constant(), e * vv, e * uu];
    let spring = |i: usize| {
        let (axis, mut terms) = (axes(bond)[i % 3], Vec::new());
        for (end, sign) in bond.nodes.into_iter().zip([-1.0, 1.0]).filter(|end| end.0 != WORLD) {
            let arm = (bond.centroid - place(end)).as_dvec3();
            let row = if i < 3 { [axis, arm.cross(axis)] } else { [DVec3::ZERO, axis] };
            terms.extend((0..6).map(|k| (6 * end as usize + k, sign * row[k / 3][k % 3])));
        }
        (f64::from(rigidities[i] / length), terms)
    };
    (0..6).map(spring).collect()
}

pub fn forces(structure: &Structure, loads: &[Load]) -> Vec<BondForce> {
    let size = 6 * loads.len();
    let mut rows = vec![vec![0.0; size]; size];
    for (stiffness, terms) in structure.bonds.iter().flat_map(|bond| springs(structure, bond)) {
        for &(i, a) in &terms {
            terms.iter().for_each(|&(j, b)| rows[i][j] += stiffness * a * b);
        }
    }
    let parts = loads.iter().flat_map(|load| [load.force, load.torque]);
    let mut x: Vec<f64> = parts.flat_map(|part| part.as_dvec3().to_array()).collect();

    // The matrix stays symmetric, so only its upper half is kept up.
    for k in 0..size {
        let (above, below) = rows.split_at_mut(k + 1);
        let pivot = above[k].as_slice();
        for (row, i) in below.iter_mut().zip(k + 1..).filter(|(_, i)| pivot[*i] != 0.0) {
            let (row, factor, mut j) = (row.as_mut_slice(), pivot[i] / pivot[k], i);
            while j < size {
                row[j] -= factor * pivot[j];
                j += 1;
            }
            x[i] -= factor * x[k];
        }
    }
    for k in (0..size).rev() {
        x[k] = (x[k] - (k + 1..size).map(|j| rows[k][j] * x[j]).sum::<f64>()) / rows[k][k];
    }

    let force = |bond: &Bond| {
        let mut sums = [DVec3::ZERO; 2];
        for (i, (stiffness, terms)) in springs(structure, bond).into_iter().enumerate() {
            let stretch: f64 = terms.iter().map(|&(unknown, share)| share * x[unknown]).sum();
            sums[i / 3] += axes(bond)[i % 3] * stiffness * stretch;
        }
        BondForce { force: sums[0].as_vec3(), moment: sums[1].as_vec3() }
    };
    structure.bonds.iter().map(force).collect()
}
