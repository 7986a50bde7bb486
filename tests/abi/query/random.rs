//! Random scenes, filters and queries, against testing every shape in turn.
//!
//! The reference keeps its own list of shapes and applies the filter rules itself. Its geometry is
//! the library's, which has tests of its own, and its rays are also checked against parry's.

use std::collections::BTreeSet;

use parry3d::shape::{HeightField, SharedShape};
use parry3d::utils::Array2;
use talus::math::Isometry;
use talus::shape::SHAPES;
use talus::spatial::{Geometry, Solid};

use super::helpers::*;
use crate::support::*;

const TYPES: [Channel; 4] =
    [CHANNEL_WORLD_STATIC, CHANNEL_WORLD_DYNAMIC, CHANNEL_PAWN, CHANNEL_VEHICLE];

struct Thing {
    body: BodyId,
    def: BodyDef,
    collision: Collision,
    shape: SharedShape,
    geometry: Geometry,
}

fn pick<T: Copy>(random: &mut Random, choices: &[T]) -> T {
    choices[random.below(choices.len() as u32) as usize]
}

fn random_pose(random: &mut Random) -> Pose {
    pose(
        random.direction() * random.between(0.0, 9.0),
        Rotation::from_scaled_axis(random.direction() * 2.0),
    )
}

fn isometry(pose: Pose) -> Isometry {
    Isometry::from_parts(point(pose.position), pose.rotation.into())
}

fn geometry_of(shape: ShapeId) -> Geometry {
    SHAPES.get(shape).unwrap().geometry.clone()
}

/// The same shape, in the library and outside it.
fn random_shape(random: &mut Random, kinds: u32) -> (ShapeId, SharedShape) {
    let [x, y, z] = [(); 3].map(|_| random.between(0.3, 1.5));
    let points: Vec<_> = (0..9).map(|_| random.direction() * 1.5).collect();
    match random.below(kinds) {
        0 => (cuboid(x, y, z), SharedShape::cuboid(x, y, z)),
        1 => (sphere(x), SharedShape::ball(x)),
        2 => (get!(talus_shape_create_capsule(x, y)), SharedShape::capsule_y(y, x)),
        3 => (get!(talus_shape_create_cylinder(x, y)), SharedShape::cylinder(y, x)),
        4 => (hull_shape(&points), SharedShape::convex_hull(&points).unwrap()),
        5 => {
            let (vertices, faces): (Vec<Vec3>, _) =
                (points.iter().map(|&at| at.into()).collect(), [[0, 1, 2], [2, 3, 4], [5, 6, 7]]);
            (mesh(&vertices, &faces), SharedShape::trimesh(points, faces.to_vec()).unwrap())
        }
        6 => {
            let heights: Vec<_> = (0..9).map(|_| random.unit()).collect();
            let by_column =
                Array2::new(3, 3, (0..9).map(|at| heights[at % 3 * 3 + at / 3]).collect());
            let field = HeightField::new(by_column, vec3(2.0 * x, y, 2.0 * z));
            (field_shape(3, v(x, y, z), &heights, &[]), SharedShape::new(field))
        }
        _ => {
            let cells: Vec<_> = points.iter().map(|at| (at * 2.0).as_ivec3()).collect();
            let listed: Vec<_> = cells.iter().map(|cell| cell.to_array()).collect();
            (voxel_shape(0.6, &listed), SharedShape::voxels(Vector::splat(0.6), &cells))
        }
    }
}

fn random_collision(random: &mut Random) -> Collision {
    let blocks = random.bits() & ALL_CHANNELS;
    let overlaps = (random.bits() | random.bits()) & ALL_CHANNELS & !blocks;
    Collision {
        enabled: pick(random, &[0, 1, 1, 2, 3, 3, 3, 3]),
        channel: pick(random, &TYPES),
        blocks,
        overlaps,
        ..Collision::default()
    }
}

fn response(collision: &Collision, channel: Channel) -> Response {
    (collision.blocks >> channel & 1) as u32 * 2 + (collision.overlaps >> channel & 1) as u32
}

fn change(sim: &Sim, things: &mut Vec<Thing>, random: &mut Random) {
    let at = random.below(45) as usize;
    let Some(thing) = things.get_mut(at) else {
        let motion = pick(random, &[fixed, kinematic, dynamic]);
        let (id, shape) =
            random_shape(random, if motion(ShapeId::default()).simulate == 1 { 5 } else { 8 });
        let def =
            BodyDef { mask_filter: random.below(4), owner: random.below(4).into(), ..motion(id) };
        let (body, collision) = (sim.add(def, random_pose(random)), random_collision(random));
        ok!(talus_body_set_collision(sim.id, body, &collision));
        return things.push(Thing { body, def, collision, shape, geometry: geometry_of(id) });
    };
    match random.below(7) {
        0 => ok!(talus_body_destroy(sim.id, things.swap_remove(at).body)),
        1 => ok!(talus_body_teleport(sim.id, thing.body, random_pose(random))),
        2 => {
            thing.collision = random_collision(random);
            ok!(talus_body_set_collision(sim.id, thing.body, &thing.collision));
        }
        3 => {
            thing.def.enabled = random.below(4).min(1);
            sim.edit(thing.body, |def| def.enabled = thing.def.enabled);
        }
        4 => {
            _ = unsafe {
                talus_body_move(
                    sim.id,
                    thing.body,
                    random_pose(random).position,
                    &mut Hit::default(),
                )
            }
        }
        _ if thing.def.mobility == MOBILITY_MOVABLE && thing.def.enabled == 1 => {
            sim.target(thing.body, random_pose(random))
        }
        _ if thing.def.simulate == 1 => sim.set_velocity(thing.body, random.direction() * 5.0),
        _ => {}
    }
}

/// A world that changes at random, and what is in it after each step.
fn evolve(seed: u64, steps: u32, mut check: impl FnMut(&Sim, &[(&Thing, Isometry)], &mut Random)) {
    let (sim, mut things, random) = (listening(), Vec::new(), &mut Random::new(seed));
    for step in 0..steps {
        (0..if step == 0 { 80 } else { 6 }).for_each(|_| change(&sim, &mut things, random));
        sim.steps(random.below(2));
        if step % 10 == 9 {
            sim.restore(&sim.snapshot());
        }
        let visible = things
            .iter()
            .filter(|it| it.def.enabled == 1 && it.collision.enabled & COLLISION_QUERY_ONLY != 0);
        let placed: Vec<_> = visible.map(|it| (it, isometry(sim.state(it.body).pose))).collect();
        check(&sim, &placed, random);
    }
}

fn expected_response(
    thing: &Thing,
    filter: &QueryFilter,
    preset: &Collision,
    ignored: &Ignore,
) -> Response {
    let Thing { body, def, collision, .. } = thing;
    let of_type = (filter.object_types >> collision.channel & 1) as u32 * RESPONSE_BLOCK;
    let result = match filter.by {
        QUERY_BY_CHANNEL => response(collision, filter.channel),
        QUERY_BY_OBJECT_TYPES => of_type,
        QUERY_BY_OBJECT_TYPES_AND_CHANNEL => of_type.min(response(collision, filter.channel)),
        _ => response(preset, collision.channel).min(response(collision, preset.channel)),
    };
    let skipped = def.mask_filter & filter.mask_filter != 0
        || *body == ignored.body
        || (ignored.owner != 0 && def.owner == ignored.owner);
    let blocks_only = matches!(filter.mode, QUERY_MODE_FIRST_BLOCK | QUERY_MODE_ANY_BLOCK);
    if skipped || (blocks_only && result != RESPONSE_BLOCK) { RESPONSE_IGNORE } else { result }
}

#[test]
fn random_queries_give_the_same_hits_as_testing_every_shape_in_turn() {
    let mut totals = [0; 4];
    evolve(1, 40, |sim, placed, random| {
        let asker = random_collision(random);
        let preset = sim.preset("Debris");
        ok!(talus_preset_set_collision(sim.id, preset, &asker));
        for kind in (0..4).cycle().take(40) {
            let filter = QueryFilter {
                mode: pick(random, &[0, 1, 2, 2, 2, 3, 4]),
                by: random.below(4),
                channel: random.below(9),
                object_types: (random.bits() | random.bits()) & pick(random, &[ALL_CHANNELS, 7]),
                mask_filter: pick(random, &[0, 0, 1, 2]),
                skip_inside: random.below(2),
                preset,
                ..QueryFilter::default()
            };
            let ignored = Ignore {
                body: pick(random, placed).0.body,
                owner: random.below(8).into(),
                ..Ignore::default()
            };
            let (shape, pose) = (random_shape(random, 8).0, random_pose(random));
            let geometry = geometry_of(shape);
            let (start, distance) = (isometry(pose), if kind == 3 { 2.0 } else { 14.0 });
            let direction = (random.direction() * 3.0 - start.translation).normalize();
            let probe = Probe {
                kind: PROBE_SHAPE,
                shape,
                pose,
                distance,
                direction: direction.into(),
                ..Probe::default()
            };
            let actual = match kind {
                0 => sim.search(
                    talus_query_ray,
                    Ray { distance, ..ray(start.translation, direction) },
                    filter,
                    &[ignored],
                ),
                _ => sim.search(
                    [talus_query_sweep, talus_query_overlap, talus_query_closest][kind - 1],
                    probe,
                    filter,
                    &[ignored],
                ),
            };
            let mover = if kind == 0 {
                Solid::point(start.translation)
            } else {
                Solid::new(&geometry, &start)
            };
            let meet = |thing: &Thing, pose: &Isometry| {
                let target = Solid::new(&thing.geometry, pose);
                match kind {
                    0 | 1 => mover
                        .cast(direction, distance, &target)
                        .filter(|it| !(it.inside && filter.skip_inside == 1))
                        .map(|it| it.distance - it.depth),
                    2 => mover.overlaps(&target).then_some(0.0),
                    _ => mover.gap(distance, &target).map(|gap| gap.distance),
                }
            };
            let mut expected: Vec<_> = (placed.iter())
                .filter_map(|(thing, pose)| {
                    let response = Some(expected_response(thing, &filter, &asker, &ignored))
                        .filter(|&it| it != RESPONSE_IGNORE)?;
                    Some((meet(thing, pose)?, response, thing.body))
                })
                .collect();
            expected.sort_by(|a, b| a.0.total_cmp(&b.0));
            totals[kind] += actual.len();
            compare(&actual, expected, &filter, kind < 2);
        }
    });
    assert!(totals.iter().all(|&total| total > 100), "{totals:?}");
}

/// `all` has each signed distance, response and body that passes the filter, nearest first.
fn compare(
    actual: &[Hit],
    mut all: Vec<(f32, Response, BodyId)>,
    filter: &QueryFilter,
    is_cast: bool,
) {
    assert_eq!(actual.is_empty(), all.is_empty(), "{filter:?}");
    if all.is_empty() || filter.mode >= QUERY_MODE_ANY {
        return;
    }
    for hit in actual {
        let &(distance, response, _) =
            all.iter().find(|it| it.2 == hit.body).expect("a hit on nothing");
        assert_near!(hit.distance - hit.depth, distance, 1e-3);
        assert_eq!(hit.response, response);
    }
    assert!(actual.is_sorted_by_key(|hit| hit.distance));
    let last = actual[actual.len() - 1];
    let block = all.iter().find(|it| it.1 == RESPONSE_BLOCK).copied();
    match block.filter(|_| is_cast && filter.by != QUERY_BY_OBJECT_TYPES) {
        _ if filter.mode != QUERY_MODE_MULTI => all.truncate(1),
        Some(block) => {
            all.retain(|it| it.1 == RESPONSE_OVERLAP && it.0 <= block.0.max(0.0));
            all.push(block);
            assert_eq!(last.response, RESPONSE_BLOCK);
        }
        None => {}
    }
    assert_eq!(actual.len(), all.len(), "{filter:?}");
    assert_near!(last.distance - last.depth, all[all.len() - 1].0, 1e-3);
}

#[test]
fn random_rays_agree_with_parry_singly_and_in_batches() {
    let filter = QueryFilter { by: QUERY_BY_OBJECT_TYPES, ..QueryFilter::default() };
    let mut counts = [2100].into_iter().chain([70; 7]);
    evolve(2, 8, |sim, placed, random| {
        // A large batch is run in another order.
        let count = counts.next().unwrap();
        let rays: Vec<_> = (0..count)
            .map(|_| ray(point(random_pose(random).position), random.direction()))
            .collect();
        let mut hits = vec![Hit::default(); rays.len()];
        ok!(talus_query_ray_batch(
            sim.id,
            rays.as_ptr(),
            count,
            stride(&rays),
            &filter,
            null(),
            0,
            0,
            hits.as_mut_ptr(),
            1,
            HIT
        ));
        for (ray, hit) in rays.into_iter().zip(hits) {
            assert_eq!(sim.ray_hits(ray, filter).pop().unwrap_or_default(), hit);
            let theirs = parry3d::query::Ray::new(point(ray.origin), ray.direction.into());
            let casts = placed
                .iter()
                .filter_map(|(thing, pose)| thing.shape.cast_ray(pose, &theirs, 1e3, true));
            let ours = if hit.found == 1 { hit.distance } else { -1.0 };
            assert_near!(ours, casts.reduce(f32::min).unwrap_or(-1.0), 0.01);
        }
    });
}

#[test]
fn batches_of_probes_give_what_single_calls_give() {
    type Batch = unsafe extern "C" fn(
        WorldId,
        *const Probe,
        u32,
        u32,
        *const QueryFilter,
        *const Ignore,
        u32,
        u32,
        *mut Hit,
        u32,
        u32,
    ) -> Status;
    let calls: [(Batch, Search<Probe>); 3] = [
        (talus_query_sweep_batch, talus_query_sweep),
        (talus_query_overlap_batch, talus_query_overlap),
        (talus_query_closest_batch, talus_query_closest),
    ];
    evolve(3, 2, |sim, placed, random| {
        let (filter, ignored) =
            (in_mode(QUERY_MODE_MULTI), Ignore { body: placed[0].0.body, ..Ignore::default() });
        let probe = |_| Probe {
            distance: 3.0,
            ..ball_probe(1.0, random.direction() * 4.0, random.direction())
        };
        let probes: Vec<_> = (0..40).map(probe).collect();
        for (batch, single) in calls {
            let mut hits = vec![Hit::default(); 40 * 45];
            ok!(batch(
                sim.id,
                probes.as_ptr(),
                40,
                stride(&probes),
                &filter,
                &ignored,
                1,
                ignored.size,
                hits.as_mut_ptr(),
                45,
                HIT
            ));
            assert!(hits.iter().any(|hit| hit.found == 1));
            for (&probe, hits) in probes.iter().zip(hits.chunks(45)) {
                let mut expected = sim.search(single, probe, filter, &[ignored]);
                expected.resize(45, Hit::default());
                assert_eq!(hits, expected);
            }
        }
    });
}

#[test]
fn begins_less_ends_are_always_the_pairs_that_overlap() {
    let (mut open, mut ends) = (BTreeSet::new(), 0);
    evolve(4, 120, |sim, placed, _| {
        for event in sim.events() {
            let pair = (event.body.min(event.other_body), event.body.max(event.other_body));
            assert!(if event.kind == EVENT_OVERLAP_BEGIN {
                open.insert(pair)
            } else {
                open.remove(&pair)
            });
            ends += usize::from(event.kind == EVENT_OVERLAP_END);
        }
        let mut expected = BTreeSet::new();
        for (a, at_a) in placed {
            let overlapped = placed.iter().filter(|(b, at_b)| {
                let result = response(&a.collision, b.collision.channel)
                    .min(response(&b.collision, a.collision.channel));
                a.body != b.body
                    && result == RESPONSE_OVERLAP
                    && Solid::new(&a.geometry, at_a).overlaps(&Solid::new(&b.geometry, at_b))
            });
            let others: BTreeSet<_> = overlapped.map(|(b, _)| b.body).collect();
            assert_eq!(BTreeSet::from_iter(sim.overlapping(a.body)), others);
            expected.extend(others.range(a.body..).map(|&other| (a.body, other)));
        }
        assert_eq!(open, expected);
    });
    assert!(ends > 100, "{ends}");
}
