//! Random calls on random destructibles. After each step, the world must still add up.

use std::collections::{BTreeMap, BTreeSet};

use talus::types::fracture::ShatterSettings;

use super::kit::*;
use talus::ffi::fracture::shatter::talus_destructible_set_shatter_settings;

fn random_thing(sim: &Sim, random: &mut Random, x: f32) -> Thing {
    let loose =
        shattered(vec3(1.0, 1.5, 0.4), 1 + random.below(50), random.below(4), random.bits());
    let asset = if random.below(3) == 0 { loose } else { anchored(loose, Vector::NEG_Y) };
    let loose_preset =
        if random.below(2) == 0 { sim.preset("Debris") } else { PresetId::default() };
    let def = DestructibleDef { pose: at(x, 1.5, 0.0), loose_preset, ..def_of(asset) };
    Thing::with_body(sim, def, BodyDef { notify_hit: NOTIFY_YES, ..BodyDef::default() })
}

pub fn random_call(sim: &Sim, thing: Thing, random: &mut Random) {
    let position =
        place(random.between(-1.0, 3.0), random.between(0.0, 3.0), random.between(-0.5, 0.5));
    let (state, flag, size) = (thing.state(), random.below(2), random.between(0.1, 1.2));
    match random.below(26) {
        0..6 => thing.damage(Damage {
            shape: random.below(6),
            direction: random.direction().into(),
            amount: random.between(20.0, 200.0),
            push: 3.0,
            ..blast(position, size)
        }),
        6..9 => thing.hit(DAMAGE_CHUNK, random.below(state.chunks) as usize, 100.0),
        9 | 10 => thing.field(DamageField {
            effect: random.below(3),
            pose: Pose { position, ..Pose::default() },
            half_extents: v(size, size, size),
            magnitude: 0.9,
            ..DamageField::default()
        }),
        11 | 12 => drop(thing.stress(size * 1e5, |stress| {
            (stress.enabled, stress.impact_impulses) = (u32::from(size > 0.3), flag);
            (stress.bond_iterations, stress.graph_reduction) =
                (1 + random.below(900), random.below(2));
        })),
        13 => drop(thing.impact(|impact| {
            (impact.enabled, impact.self_collision, impact.contact_cap) = (1, flag, 2 * flag);
        })),
        14 => drop(thing.filters(&[DebrisFilter {
            conditions: random.below(8),
            depth: 1 + random.below(2),
            max_size: size,
            max_separation: size,
            lifetime_max: size / 2.0,
            remove_at_once: flag,
            ..DebrisFilter::default()
        }])),
        15 => drop(thing.strain_limits(&[size, 100.0 * size])),
        16 => ok!(talus_destructible_repair(sim.id, thing.id, size)),
        17 if flag == 1 => ok!(talus_destructible_reset(sim.id, thing.id, std::ptr::null())),
        18 => set_destruction(sim, |settings| {
            (settings.max_splits_per_step, settings.max_debris) = (1 + random.below(9), flag * 20);
        }),
        19 => ok!(talus_world_recenter(sim.id, position)),
        20 => sim.restore(&sim.snapshot()),
        21 => ok!(talus_destructible_apply_load(
            sim.id,
            thing.id,
            random.below(state.chunks),
            v(0.0, -1e5, 0.0),
            position
        )),
        22 => {
            let shatter = ShatterSettings {
                enabled: 1,
                pieces: 6,
                generations: 1 + flag,
                ..Default::default()
            };
            ok!(talus_destructible_set_shatter_settings(sim.id, thing.id, &shatter));
        }
        _ => {
            let start = pose(point(position) + Vector::Z * 1.5, Rotation::IDENTITY);
            sim.throw(weighing(50.0, sphere(0.1)), start, Vector::NEG_Z * 10.0 * size);
        }
    }
}

#[test]
fn random_calls_keep_bodies_masses_and_the_feed_in_step() {
    for seed in 0..8 {
        let (sim, mut random) = (Sim::new(), Random::new(seed));
        sim.floor();
        let things = [0.0, 2.1].map(|x| random_thing(&sim, &mut random, x));
        let mut fed = BTreeMap::new();
        for _ in 0..80 {
            for _ in 0..random.below(3) {
                random_call(&sim, things[random.below(2) as usize], &mut random);
            }
            sim.steps(1);
            fed.extend(
                chunk_changes(&sim).iter().map(|state| ((state.destructible, state.chunk), *state)),
            );
            for thing in things {
                let mut bodies = BTreeSet::new();
                for state in thing.chunks() {
                    let drawn = |state: &ChunkState| {
                        (state.visible == 1).then_some((state.body, state.offset))
                    };
                    assert_eq!(
                        fed.get(&(thing.id, state.chunk)).and_then(drawn),
                        drawn(&state),
                        "seed {seed}"
                    );
                    if state.visible == 1 {
                        bodies.insert(state.body);
                    }
                }
                let pieces = thing.pieces();
                assert_eq!(pieces.iter().map(|piece| piece.body).collect::<BTreeSet<_>>(), bodies);
                for piece in pieces {
                    assert_within(0.1, sim.state(piece.body).mass, piece.volume * DENSITY);
                }
                assert_eq!(
                    thing.bonds().iter().filter(|bond| !bond.utilization.is_finite()).count(),
                    0
                );
            }
        }
    }
}

#[test]
fn chunks_that_a_reset_took_away_are_still_hidden_after_a_restore() {
    let sim = Sim::weightless();
    let block = Thing::new(&sim, Plan::cubes([1, 1, 1]).build());
    let shatter = ShatterSettings { enabled: 1, ..ShatterSettings::default() };
    ok!(talus_destructible_set_shatter_settings(sim.id, block.id, &shatter));
    block.damage(blast(place(0.5, 0.5, 0.5), 2.0));
    sim.steps(1);
    let shown = chunk_changes(&sim).iter().filter(|state| state.visible == 1).count();
    ok!(talus_destructible_reset(sim.id, block.id, std::ptr::null()));
    sim.restore(&sim.snapshot());
    let hidden = chunk_changes(&sim).iter().filter(|state| state.visible == 0).count();
    assert!(shown > 1 && hidden == shown, "{shown} were shown, and {hidden} hidden");
}
