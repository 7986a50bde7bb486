//! Limits the impulse that a static body gives back, so that what breaks it carries on through.

use super::Awake;
use crate::contact::{Motion, Pairs};
use crate::dynamics::GROUND;
use crate::scene::{Contact, Scene};

/// Takes the contacts that a dynamic body is about to make with a capped one, which comes first.
/// Gives the most impulse for all of them together, if there is to be a limit.
pub type Caps<'a> = &'a (dyn Fn(&mut [Contact]) -> Option<f32> + Sync);

/// A contact with no impulse at all would not be reported, in N·s.
const LEAST_CAP: f32 = 1e-6;

/// Returns, in order, the slots of each static and dynamic root whose contacts were capped.
pub fn apply(scene: &Scene, awake: &Awake, pairs: &mut Pairs, caps: Caps) -> Vec<[u32; 2]> {
    let is_capped =
        |root: u32| scene.bodies.at(root).is_some_and(|(key, _)| scene.capped.contains(key));
    if scene.capped.is_empty() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    pairs.busy_mut().each(|number, pair| {
        let place = awake.place(pair.roots[1]);
        if pair.is_static && !pair.patches.is_empty() && is_capped(pair.roots[0]) && place != GROUND
        {
            candidates
                .extend(awake.movers[place as usize].is_dynamic.then_some((pair.roots, number)));
        }
    });
    candidates.sort_unstable();
    let (mut capped, mut contacts) = (Vec::new(), Vec::new());
    for group in candidates.chunk_by(|a, b| a.0 == b.0) {
        let (roots, motion) = (group[0].0, awake.motion(scene, group[0].0[1]));
        contacts.clear();
        for pair in group.iter().map(|&(_, number)| &pairs[number]) {
            for patch in &pair.patches {
                let arrives = |at: usize| {
                    f32::from(patch.gap_after(&patch.points[at], &Motion::STATIC, &motion) <= 0.0)
                };
                contacts.extend(
                    scene
                        .contact(pair, patch, arrives)
                        .map(|it| Contact { impulse: LEAST_CAP, ..it }),
                );
            }
        }
        let count = contacts.len() as f32;
        if let Some(cap) = Some(&mut contacts[..]).filter(|all| !all.is_empty()).and_then(caps) {
            for &(_, number) in group {
                pairs[number]
                    .patches
                    .iter_mut()
                    .for_each(|patch| patch.cap = (cap / count).max(LEAST_CAP));
            }
            capped.push(roots);
        }
    }
    capped
}
