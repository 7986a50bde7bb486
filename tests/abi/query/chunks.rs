//! Hits and overlaps on destructibles name the chunk.

use super::helpers::*;
use crate::destruction::kit::{Plan, Thing};
use crate::support::*;

#[test]
fn every_kind_of_query_names_each_chunk_once() {
    let sim = listening();
    let wall = Thing::new(&sim, Plan::cubes([10, 8, 1]).anchored(Vector::NEG_Y));
    for chunk in 0..80 {
        let front = vec3((chunk % 10) as f32 + 0.5, (chunk / 10) as f32 + 0.5, 3.0);
        let probe = ball_probe(0.3, front, Vector::NEG_Z);
        let closest = sim.search(talus_query_closest, probe, QueryFilter::default(), &[]).pop();
        for hit in [sim.first_hit(front, Vector::NEG_Z), sim.swept(probe), closest] {
            assert_eq!(hit.map(|hit| (hit.destructible, hit.item)), Some((wall.id, chunk)));
        }
    }
    let items = |hits: Vec<Hit>| hits.iter().map(|hit| hit.item).collect::<Vec<_>>();
    let all = QueryFilter { by: QUERY_BY_OBJECT_TYPES, ..in_mode(QUERY_MODE_MULTI) };
    assert_eq!(
        items(sim.ray_hits(ray(vec3(-1.0, 2.5, 0.5), Vector::X), all)),
        Vec::from_iter(20..30)
    );
    let mut round_a_corner = items(sim.search(
        talus_query_overlap,
        ball_probe(0.3, vec3(5.0, 4.0, 0.5), Vector::X),
        all,
        &[],
    ));
    round_a_corner.sort_unstable();
    assert_eq!(round_a_corner, [34, 35, 44, 45]);
    sim.throw(
        BodyDef { preset: sim.preset("OverlapAllDynamic"), ..kinematic(sphere(0.1)) },
        at(7.5, 6.5, 3.0),
        Vector::NEG_Z * 300.0,
    );
    sim.steps(1);
    let told: Vec<_> =
        sim.events().iter().map(|event| (event.other_destructible, event.other_item)).collect();
    assert_eq!(told, [(wall.id, 67); 2]);
}
