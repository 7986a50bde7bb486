//! Random damage to random hierarchies, against the plainest way to get each answer.

use std::collections::BTreeSet;

use super::*;
use crate::fracture::{AssetDef, Bond, ChunkDef, Convex, Section, voronoi};
use crate::math::{Aabb, Random, Vector};

/// A forest with support at mixed levels, bonded at random.
fn random_asset(random: &mut Random) -> Asset {
    let mut def = AssetDef::default();
    let mut is_held = Vec::new();
    for index in 0..2 + random.below(80) {
        let parent =
            if index == 0 || random.below(12) == 0 { NO_INDEX } else { random.below(index) };
        let is_under_support = parent != NO_INDEX && is_held[parent as usize];
        let support = !is_under_support && parent != NO_INDEX && random.below(5) == 0;
        is_held.push(is_under_support || support);
        let half = Vector::splat(random.between(0.1, 1.0));
        let hulls =
            vec![Convex::cuboid(&Aabb::from_half_extents(random.direction() * 9.0, half), 0)];
        def.chunks.push(ChunkDef { parent, support, hulls, ..ChunkDef::default() });
    }
    let asset = def.build().unwrap();
    let ends: Vec<u32> = asset.supports().chain([WORLD]).collect();
    let section = Section::rectangle(Vector::ZERO, Vector::Y, Vector::X, [1.0; 2]);
    let mut bonds = Vec::new();
    for _ in 0..2 * ends.len() {
        let chunks = [0; 2].map(|_| ends[random.below(ends.len() as u32) as usize]);
        let bond = Bond { unbreakable: random.below(20) == 0, ..Bond::new(chunks, section) };
        bonds.extend((chunks[0] != chunks[1]).then_some(bond));
    }
    asset.with_bonds(bonds).unwrap()
}

fn flood(asset: &Asset, structure: &Structure, start: u32) -> BTreeSet<u32> {
    let mut island = BTreeSet::from([start]);
    loop {
        let live = asset.bonds.iter().zip(0..).filter(|&(_, bond)| structure.holds(bond));
        let touching = live
            .map(|(bond, _)| bond.chunks)
            .filter(|ends| ends.iter().any(|end| *end != WORLD && island.contains(end)));
        let grown: BTreeSet<u32> = touching.flatten().chain([start]).collect();
        if grown == island {
            return island;
        }
        island = grown;
    }
}

fn check(asset: &Asset, structure: &Structure) {
    let pieces = structure.pieces.iter().filter(|piece| !piece.chunks.is_empty());
    let mass: f64 = pieces.clone().map(|piece| piece.moments.mass).sum();
    assert!((mass / (2400.0 * f64::from(asset.volume())) - 1.0).abs() < 1e-4);
    for piece in pieces {
        let listed = piece.chunks.iter().copied().chain(piece.is_anchored().then_some(WORLD));
        assert_eq!(listed.collect::<BTreeSet<_>>(), flood(asset, structure, piece.chunks[0]));
    }
    for leaf in asset.leaves() {
        let is_visible = |&at: &u32| {
            structure.owner(asset, at).is_some() && structure.visible_over(asset, at) == at
        };
        let visible: Vec<u32> = asset.ancestors(leaf).chain([leaf]).filter(is_visible).collect();
        let [shown] = visible[..] else { panic!("leaf {leaf} is shown by {visible:?}") };
        assert_eq!(structure.owner(asset, shown), structure.owner(asset, leaf));
        if let Some(parent) = asset.ancestors(shown).next() {
            let under = asset.leaves().filter(|&at| asset.ancestors(at).any(|up| up == parent));
            let owners: BTreeSet<_> = under.map(|at| structure.owner(asset, at)).collect();
            let has_crumbled = asset.chunk(shown).role == Role::Below || owners.len() == 1;
            assert!(owners.len() > 1 || has_crumbled && asset.supports().all(|at| at != shown));
        }
    }
}

fn settle(asset: &Asset, structure: &mut Structure, budget: u32) {
    while let Some(piece) = structure.pieces.iter().position(Piece::awaits_split) {
        structure.split(
            asset,
            &asset.settings,
            piece as u32,
            &mut { budget },
            &mut Search::default(),
        );
    }
}

#[test]
fn random_damage_keeps_mass_islands_and_visibility_right() {
    for seed in 0..300 {
        let mut random = Random::new(seed);
        let asset = random_asset(&mut random);
        let mut structure = Structure::new(&asset, &asset.settings, &mut Search::default());
        for _ in 0..12 {
            check(&asset, &structure);
            for _ in 0..random.below(12) {
                let (amount, bonds) = (random.between(0.3, 1.5), asset.bonds.len() as u32);
                let command = match random.below(3) {
                    1.. if bonds > 0 => Command::Bond { bond: random.below(bonds), amount },
                    _ => Command::Chunk { chunk: random.below(asset.chunks.len() as u32), amount },
                };
                structure.apply(&asset, command);
            }
            if random.below(8) == 0 {
                structure.repair(&asset, 0.5);
            }
            settle(&asset, &mut structure, 1 + random.below(6));
        }
    }
}

#[test]
fn a_refined_leaf_hands_its_bonds_to_its_children() {
    let block = |y: f32| Convex::cuboid(&Aabb::new(Vector::Y * y, Vector::ONE + Vector::Y * y), 0);
    let part = |y: f32| voronoi::Part { solid: block(y), cells: 1, subcells: 0, substance: 0 };
    let column = voronoi::fracture(vec![part(0.0), part(1.0)], 0).unwrap();
    let anchors =
        column.anchor_bonds(crate::fracture::Anchor::Side { direction: -Vector::Y, depth: 0.0 });
    let column = column.with_bonds(anchors).unwrap();
    let mut structure = Structure::new(&column, &column.settings, &mut Search::default());
    structure.apply(&column, Command::Bond { bond: 0, amount: 0.25 });

    let cut =
        voronoi::diagram(&block(0.0), &voronoi::scatter(&block(0.0), 12, &mut Random::new(1)), 1);
    let children =
        cut.cells.into_iter().map(|cell| ChunkDef { hulls: vec![cell], ..ChunkDef::default() });
    let refinement = column.refined(0, children.collect(), cut.bonds).unwrap();
    structure.refine(&column, &column.settings, &refinement);
    let asset = &refinement.asset;
    settle(asset, &mut structure, 9);
    check(asset, &structure);
    assert_eq!((structure.pieces.len(), structure.piece(0).chunks.len()), (1, 13));
    for (other, health) in [(1, 0.75), (WORLD, 1.0)] {
        let shared =
            asset.bonds.iter().zip(&structure.bond_health).filter(|(b, _)| b.chunks[1] == other);
        let strength: f32 = shared.map(|(bond, health)| bond.section.area * health).sum();
        assert!((strength - health).abs() < 1e-3, "{strength} toward {other}");
    }
}
