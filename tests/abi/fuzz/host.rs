//! A mock host, which knows the scene only from the feeds, and checks that a world adds up.

use std::collections::{BTreeMap, BTreeSet};

use super::values::Handles;
use crate::destruction::kit::*;

#[derive(Default)]
pub struct Host {
    poses: BTreeMap<BodyId, Pose>,
    chunks: BTreeMap<(DestructibleId, u32), ChunkState>,
}

impl Host {
    /// The feed says nothing of a translation: the host that asked for it moves its own objects.
    pub fn forget_poses(&mut self) {
        self.poses.clear();
    }

    pub fn check(&mut self, sim: &Sim, handles: &mut Handles) {
        self.poses.extend(sim.moved().iter().map(|moved| (moved.body, moved.pose)));
        for state in chunk_changes(sim) {
            self.chunks.insert((handles.keep(state.destructible), state.chunk), state);
        }
        let (stats, bodies) = (sim.stats(), list!(talus_world_get_bodies(sim.id) -> BodyId));
        assert_eq!(bodies.len(), stats.bodies as usize);
        assert!(stats.awake_bodies <= stats.bodies, "more bodies are awake than exist");
        let exists = |body: BodyId| body.is_null() || bodies.contains(&body);
        let mut pieces = BTreeMap::<DestructibleId, BTreeSet<BodyId>>::new();
        for &body in &bodies {
            let state = sim.state(body);
            check_body(sim, body, &state, exists);
            if !state.destructible.is_null() {
                pieces.entry(state.destructible).or_default().insert(body);
            }
            let (shown, actual) = (*self.poses.entry(body).or_insert(state.pose), state.pose);
            if stats.interpolation == 1.0 {
                let actual_place = DVec3::from(actual.position);
                let reach = actual_place.distance(stats.origin.into());
                let error = actual_place.distance(shown.position.into());
                assert!(error <= 1e-3 + 1e-6 * reach, "the feed left {shown:?} for {state:?}");
                let turn = Rotation::from(shown.rotation).dot(actual.rotation.into());
                assert!(turn.abs() > 0.9999, "the feed left {shown:?}, not {actual:?}");
            }
        }
        let mut living = BTreeSet::new();
        for id in handles.all::<DestructibleId>() {
            let mut state = DestructibleState::default();
            if unsafe { talus_destructible_get_state(sim.id, id, &mut state) } == STATUS_OK {
                self.check_chunks(
                    Thing { world: sim.id, id },
                    &pieces.remove(&id).unwrap_or_default(),
                );
                living.insert(id);
            }
        }
        self.chunks.retain(|(id, _), _| living.contains(id));
        assert!(pieces.is_empty(), "bodies of a destructible that was never fed: {pieces:?}");
        bodies.iter().for_each(|&body| _ = handles.keep(body));
    }

    fn check_chunks(&self, thing: Thing, bodies: &BTreeSet<BodyId>) {
        let drawn = |it: &ChunkState| (it.visible == 1).then_some((it.chunk, it.body, it.offset));
        let actual = Vec::from_iter(thing.chunks().iter().filter_map(drawn));
        let fed = self.chunks.range((thing.id, 0)..=(thing.id, u32::MAX));
        let shown = Vec::from_iter(fed.filter_map(|(_, state)| drawn(state)));
        assert!(shown == actual, "the chunk feed left {shown:?}, not {actual:?}");
        let pieces = BTreeSet::from_iter(thing.pieces().iter().map(|piece| piece.body));
        assert_eq!(&pieces, bodies, "the pieces are not the destructible's bodies");
        assert_eq!(pieces, actual.iter().map(|chunk| chunk.1).collect(), "a piece shows no chunk");
        assert!(thing.health().iter().all(|&health| health >= 0.0), "a bond's health is not valid");
    }
}

fn check_body(sim: &Sim, body: BodyId, state: &BodyState, exists: impl Fn(BodyId) -> bool) {
    let is_sound = DVec3::from(state.pose.position).is_finite()
        && DVec3::from(state.center_of_mass).is_finite()
        && (Rotation::from(state.pose.rotation).length() - 1.0).abs() < 0.01
        && Vector::from(state.linear_velocity).is_finite()
        && Vector::from(state.angular_velocity).is_finite()
        && !Vector::from(state.inertia).is_nan()
        && state.mass >= 0.0;
    assert!(is_sound, "a body's numbers are not valid: {state:?}");
    let found: BodyId = get!(talus_body_find(sim.id, state.stable_id));
    assert_eq!(found, body);
    assert!(exists(state.weld_root) && exists(sim.def(body).parent), "a body's parent is gone");
    for collider in list!(talus_body_get_colliders(sim.id, body) -> ColliderId) {
        let _: ColliderDef = get!(talus_collider_get_def(sim.id, collider));
    }
    for joint in list!(talus_body_get_joints(sim.id, body) -> JointId) {
        let def: JointDef = get!(talus_joint_get_def(sim.id, joint));
        let ends = [def.body, def.other_body];
        assert!(ends.contains(&body) && ends.into_iter().all(&exists), "a joint's end is gone");
    }
}
