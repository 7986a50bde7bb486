//! Brings the patches up to date, and wakes all that the awake bodies touch or are joined to.

use smallvec::SmallVec;

use super::Awake;
use super::joints::JointSet;
use super::neighbours::Neighbours;
use super::wheels::WheelSet;
use crate::contact::{Batch, BroadPhase, Encounter, Floor, Motion, Pair, Pairs, Side};
use crate::dynamics::GROUND;
use crate::prefetch::prefetch_all;
use crate::scene::{Body, Collider, Rest, Scene};
use crate::spatial::Geometry;

/// A body that will come this near to a sleeper, in metres, wakes it.
const WAKING_GAP: f32 = 0.002;
/// Without `ccd`, two dynamic bodies see each other coming from this many metres. At 60 Hz that
/// is farther than a blast can throw anything in a step.
const USUAL_LOOK_AHEAD: f32 = 4.0;

pub fn find(
    scene: &Scene,
    awake: &mut Awake,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs,
    (joints, wheels): (&mut JointSet, &mut WheelSet),
) {
    let mut near =
        Neighbours { scene, awake, broad_phase, pairs, roused: Vec::new(), scratch: Vec::new() };
    near.update();
    near.roused.clear();
    let mut notable = near.pairs.select_awake(|batch| refresh(scene, near.awake, batch));
    let (mut on_seams, mut followed, mut entered) = (Vec::new(), 1, near.awake.first_woken);
    // Each that wakes may touch more, so a whole heap wakes in one step.
    loop {
        for number in notable {
            wake_touched(scene, near.awake, &mut near.pairs[number]);
            on_seams.extend(may_be_on_a_seam(&near.pairs[number]).then_some(number));
        }
        while followed < near.awake.movers.len() {
            if followed >= joints.followed {
                joints.follow(scene, near.awake);
            }
            wheels.follow(scene, near.awake, followed);
            if followed >= entered {
                near.add_woken(near.awake.entries[followed].key);
            }
            followed += 1;
        }
        entered = followed;
        let mut roused = std::mem::take(&mut near.roused);
        roused.sort_unstable();
        roused.dedup();
        roused.retain(|&number| near.pairs.is_awake(number));
        if roused.is_empty() {
            break;
        }
        notable = near.pairs.select(&roused, |batch| refresh(scene, near.awake, batch));
    }
    if entered > near.awake.first_woken {
        near.pair_movers();
    }
    for number in on_seams {
        smooth_seam(scene, awake, pairs, number);
    }
}

#[inline]
fn motions(scene: &Scene, awake: &Awake, pair: &Pair) -> [Motion; 2] {
    let first = if pair.is_static { Motion::STATIC } else { awake.motion(scene, pair.roots[0]) };
    [first, awake.motion(scene, pair.roots[1])]
}

/// Returns the pairs that may wake a sleeper or lie on a seam.
fn refresh(scene: &Scene, awake: &Awake, batch: Batch) -> Vec<u32> {
    let (mut notable, mut stale) = (Vec::new(), SmallVec::<[_; 128]>::new());
    let may_wake = |pair: &Pair| pair.is_linked || !pair.patches.is_empty();
    batch.each(
        #[inline(always)]
        |number, pair| {
            let first = if pair.is_static { GROUND } else { awake.place(pair.roots[0]) };
            let second = awake.place(pair.roots[1]);
            let has_sleeper = second == GROUND || (first == GROUND && !pair.is_static);
            let resting;
            let (a, b) = if has_sleeper {
                resting = motions(scene, awake, pair);
                (&resting[0], &resting[1])
            } else {
                (&awake.motions[first as usize], &awake.motions[second as usize])
            };
            if !(pair.reuse(a, b) || pair.passes_by(a, b)) {
                stale.push((number, pair, has_sleeper));
            } else if has_sleeper && may_wake(pair) {
                notable.push(number);
            }
        },
    );
    for at in 0..stale.len() + PREFETCH_STAGES {
        for stage in 0..PREFETCH_STAGES {
            if let Some((_, pair, _)) = stale.get(at.wrapping_sub(stage)) {
                pair.colliders.into_iter().for_each(|slot| prefetch_shape(scene, slot, stage));
            }
        }
        if let Some((number, pair, has_sleeper)) = stale.get_mut(at.wrapping_sub(PREFETCH_STAGES)) {
            collide(scene, awake, pair, &[]);
            notable.extend(
                (may_be_on_a_seam(pair) || *has_sleeper && may_wake(pair)).then_some(*number),
            );
        }
    }
    notable.sort_unstable();
    notable
}

const PREFETCH_STAGES: usize = 4;

/// A hull's corners are four pointers away from a pair. Each stage asks the cache for the next.
#[inline(always)]
fn prefetch_shape(scene: &Scene, slot: u32, stage: usize) {
    if stage == 0 {
        return scene.colliders.prefetch_slot(slot, 0..size_of::<Collider>());
    }
    let Some((_, collider)) = scene.colliders.at(slot) else { return };
    if stage == 1 {
        scene.bodies.prefetch(collider.body, Body::HOT);
        collider.shape.prefetch();
    } else if let Geometry::Hull(hull) = &collider.shape.geometry {
        if stage == 2 {
            prefetch_all(std::slice::from_ref(&**hull))
        } else {
            hull.prefetch_corners()
        }
    }
}

#[inline(never)]
fn collide(scene: &Scene, awake: &Awake, pair: &mut Pair, floors: &[Floor]) {
    let (motions, mut is_swept) = (motions(scene, awake, pair), false);
    let mut has_siblings = pair.is_static;
    let mut side = |at: usize| {
        let (_, collider) =
            scene.colliders.at(pair.colliders[at]).expect("a pair goes with its collider");
        let body = &scene.bodies[collider.body];
        let root = if body.is_welded { &scene.bodies[scene.root(collider.body)] } else { body };
        is_swept |= root.tuning.is_swept || !root.is_dynamic();
        has_siblings |= at == 0 && (body.colliders.len() > 1 || body.is_welded || root.has_members);
        Side {
            shape: &collider.shape,
            material: collider.material.as_ref(),
            rotation: collider.pose.rotation,
            position: body.exact_point(collider.local.translation),
            motion: motions[at],
        }
    };
    let sides = [side(0), side(1)];
    let look_ahead = if is_swept { 1e18 } else { USUAL_LOOK_AHEAD };
    pair.collide(&Encounter { sides, is_static: pair.is_static, look_ahead, floors });
    pair.has_siblings = has_siblings;
}

fn wake_touched(scene: &Scene, awake: &mut Awake, pair: &mut Pair) {
    let places = pair.roots.map(|root| awake.place(root));
    let Some(side) = places.iter().position(|&place| place == GROUND).filter(|_| !pair.is_static)
    else {
        return;
    };
    let Some((_, sleeper)) = scene.bodies.at(pair.roots[side]) else { return };
    let (mover, [a, b]) = (&awake.movers[places[1 - side] as usize], motions(scene, awake, pair));
    // A kinematic body that stands still wakes only what it has been put into, or taken from under.
    let disturbs =
        mover.is_dynamic || mover.is_moving() || (pair.is_fresh && sleeper.rest == Rest::Asleep);
    if disturbs && (pair.is_linked || pair.least_gap(&a, &b) < WAKING_GAP) {
        awake.wake(scene, pair.roots[side]);
    }
}

#[inline]
fn may_be_on_a_seam(pair: &Pair) -> bool {
    pair.is_fresh && pair.has_siblings && !pair.patches.is_empty()
}

/// Collides a pair again, with the faces of the colliders that stand beside its first.
fn smooth_seam(scene: &Scene, awake: &Awake, pairs: &mut Pairs, number: u32) {
    let pair = &pairs[number];
    if !pairs.is_awake(number) {
        return;
    }
    let is_sibling = |other: &&Pair| {
        other.colliders[1] == pair.colliders[1]
            && (other.roots[0] == pair.roots[0] || (other.is_static && pair.is_static))
    };
    let others = pairs.of(pair.colliders[1]).filter(|&(other, _)| other != number);
    let floors: SmallVec<[Floor; 4]> = (others.map(|(other, _)| &pairs[other]).filter(is_sibling))
        .flat_map(|other| other.patches.iter().filter_map(Floor::of_patch))
        .collect();
    if floors.is_empty() {
        return;
    }
    let [a, b] = motions(scene, awake, pair);
    let travel = (b.travel - a.travel).length();
    if floors.iter().any(|floor| pair.patches.iter().any(|patch| floor.may_bury(patch, travel))) {
        collide(scene, awake, &mut pairs[number], &floors);
    }
}
