//! Bond forces on Voronoi assets against a direct solve of the whole stiffness matrix.

use super::kit::*;
use super::stress::solved;

/// A spring along or about an axis of a bond, and how far each unknown stretches it.
struct Spring {
    stiffness: f64,
    axis: DVec3,
    stretches: Vec<f64>,
}

/// Three springs against sliding and three against turning, for E = 2.5 and G = 1. The unknowns of
/// a chunk are its turn and the motion that it gives the origin.
fn springs(bond: &BondDef, chunks: &[ChunkInfo]) -> [Spring; 6] {
    let wide = |vector: Vec3| Vector::from(vector).as_dvec3();
    let end =
        |chunk: u32| wide(chunks.get(chunk as usize).map_or(bond.centroid, |info| info.centroid));
    let length = end(bond.first).distance(end(bond.second));
    let (normal, u) = (wide(bond.normal), wide(bond.axis));
    let [area, uu, vv] = [bond.area, bond.second_moment_u, bond.second_moment_v].map(f64::from);
    // Roark's torsion constant for the rectangle of the same second moments.
    let [long, short] = [uu.max(vv), uu.min(vv)].map(|moment| (12.0 * moment / area).sqrt());
    let torsion = area
        * short
        * short
        * (1.0 / 3.0 - 0.21 * short / long * (1.0 - (short / long).powi(4) / 12.0));
    let rigidities = [2.5 * area, area, area, torsion, 2.5 * vv, 2.5 * uu];
    std::array::from_fn(|at| {
        let axis = [normal, u, normal.cross(u)][at % 3];
        let row =
            if at < 3 { [axis, wide(bond.centroid).cross(axis)] } else { [DVec3::ZERO, axis] };
        let mut stretches = vec![0.0; 6 * (chunks.len() - 1)];
        for (chunk, sign) in
            [(bond.first, -1.0), (bond.second, 1.0)].into_iter().filter(|end| end.0 != NO_INDEX)
        {
            (0..6).for_each(|k| stretches[6 * (chunk as usize - 1) + k] = sign * row[k / 3][k % 3]);
        }
        Spring { stiffness: rigidities[at] / length, axis, stretches }
    })
}

/// Chunk 0 is the root, and has no unknowns.
fn motions(springs: &[[Spring; 6]], chunks: &[ChunkInfo]) -> Vec<f64> {
    let weights = chunks[1..].iter().flat_map(|chunk| {
        let weight = DVec3::NEG_Y * f64::from(chunk.volume * DENSITY * G);
        [weight.to_array(), Vector::from(chunk.centroid).as_dvec3().cross(weight).to_array()]
            .concat()
    });
    let size = 6 * (chunks.len() - 1);
    let mut rows: Vec<Vec<f64>> =
        weights.map(|load| [vec![0.0; size], vec![load]].concat()).collect();
    for Spring { stiffness, stretches, .. } in springs.as_flattened() {
        let used: Vec<_> =
            stretches.iter().enumerate().filter(|(_, stretch)| **stretch != 0.0).collect();
        used.iter()
            .for_each(|&(i, a)| used.iter().for_each(|&(j, b)| rows[i][j] += stiffness * a * b));
    }
    for k in 0..size {
        let pivot = rows[k].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(i, row)| *i != k && row[k] != 0.0) {
            let factor = row[k] / pivot[k];
            row[k..].iter_mut().zip(&pivot[k..]).for_each(|(own, above)| *own -= factor * above);
        }
    }
    rows.iter().enumerate().map(|(k, row)| row[size] / row[k]).collect()
}

#[test]
fn bond_forces_on_random_voronoi_structures_agree_with_a_dense_solve() {
    for (seed, side) in [Vector::NEG_X, Vector::NEG_Y, Vector::Z, Vector::Y].into_iter().enumerate()
    {
        let sim = Sim::new();
        let asset = anchored(shattered(vec3(2.0, 0.5, 1.0), 45, 0, seed as u64), side);
        let (chunks, states) = (chunk_infos(asset), solved(&sim, Thing::new(&sim, asset), |_| ()));
        let springs: Vec<_> = bond_defs(asset).iter().map(|bond| springs(bond, &chunks)).collect();
        let motions = motions(&springs, &chunks);
        let carried = |springs: &[Spring]| -> Vector {
            let stretch = |spring: &Spring| {
                spring.stretches.iter().zip(&motions).map(|(a, b)| a * b).sum::<f64>()
            };
            springs
                .iter()
                .map(|spring| spring.axis * spring.stiffness * stretch(spring))
                .sum::<DVec3>()
                .as_vec3()
        };
        for (springs, state) in springs.iter().zip(states) {
            let (force, moment) = (carried(&springs[..3]), carried(&springs[3..]));
            assert_near!(Vector::from(state.force), force, 0.01 * force.length());
            assert_near!(Vector::from(state.moment), moment, 0.01 * moment.length());
        }
    }
}
