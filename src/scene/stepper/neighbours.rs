//! Keeps a pair for each two colliders that are near each other, while one of them is awake.
//!
//! Those that are both awake meet in the broad phase. What is static or asleep is found in the
//! query index, and so costs a step nothing until something comes near.

use super::Awake;
use crate::contact::{BroadPhase, Extent, MARGIN, Pair, Pairs, Proxy};
use crate::id::BodyKey;
use crate::math::{Aabb, BoundingVolume, Matrix, Vector};
use crate::scene::{Collider, Scene, flags};
use crate::spatial::Select;
use crate::threads;
use crate::types::MOTION_DYNAMIC;

/// A new fence has this many metres to spare, and room for this many more steps of travel, up to
/// this many metres.
const SLACK: f32 = 0.02;
const STEPS_AHEAD: f32 = 3.0;
const MOST_AHEAD: f32 = 0.25;
/// A collider with at most one pair has this many times as much, since it has few to gain.
const LONE_SHARE: f32 = 3.0;
/// One that is this many metres wider than a new one would be is made again, since each pair that it
/// holds costs time and memory.
const MOST_EXCESS: f32 = 0.15;
const TASK_PROXIES: usize = 512;

pub struct Neighbours<'a> {
    pub scene: &'a Scene,
    pub awake: &'a mut Awake,
    pub broad_phase: &'a mut BroadPhase,
    pub pairs: &'a mut Pairs,
    /// The pairs that have been made or woken since this was last emptied.
    pub roused: Vec<u32>,
    pub scratch: Vec<u32>,
}

impl Neighbours<'_> {
    /// Brings the pairs of all that was awake as the step began up to date.
    pub fn update(&mut self) {
        let mut refenced = Vec::new();
        let proxies = self.broad_phase.proxies();
        let check = |(task, proxies): (usize, &[Proxy])| {
            let mut changed = Vec::new();
            for (place, proxy) in (TASK_PROXIES * task..).zip(proxies) {
                if let Some(proxy) = self.review(proxy) {
                    changed.push((place, proxy));
                }
            }
            changed
        };
        for (place, proxy) in threads::concatenate(proxies.chunks(TASK_PROXIES).enumerate(), check)
        {
            let is_new = self.broad_phase.proxies()[place].fence != proxy.fence;
            if is_new {
                self.broad_phase.set_fence(place, proxy.fence);
            }
            self.broad_phase.set_extent(place, proxy.extent);
            refenced.extend((is_new || self.has_news(&proxy)).then_some(proxy.collider));
        }
        for &root in self.scene.arrivals.as_slice() {
            self.enter(root, &mut refenced);
        }
        refenced.into_iter().for_each(|collider| self.look_around(collider));
        self.pair_movers();
    }

    /// For a body that the step itself has woken. Follow the last with `pair_movers`.
    pub fn add_woken(&mut self, root: BodyKey) {
        let mut fenced = Vec::new();
        self.enter(root, &mut fenced);
        fenced.into_iter().for_each(|collider| self.look_around(collider));
    }

    pub fn pair_movers(&mut self) {
        for [a, b] in self.broad_phase.update() {
            self.consider(a, b);
        }
    }

    /// What a proxy should become, if it needs any attention.
    #[inline(always)]
    fn review(&self, proxy: &Proxy) -> Option<Proxy> {
        let Proxy { collider, root, fence, .. } = *proxy;
        if self.suits(&fence, &self.needed(collider, root, &proxy.extent), collider, root) {
            return self.has_news(proxy).then_some(*proxy);
        }
        let extent = self.measure(collider);
        let needed = self.needed(collider, root, &extent);
        let stays = self.suits(&fence, &needed, collider, root);
        Some(Proxy {
            extent,
            fence: if stays { fence } else { self.fence(&needed, collider, root) },
            ..*proxy
        })
    }

    /// Whether something near it may have become static or asleep.
    #[inline(always)]
    fn has_news(&self, proxy: &Proxy) -> bool {
        self.scene.newly_still.is_some_and(|all| all.intersects(&proxy.fence))
    }

    fn measure(&self, collider: u32) -> Extent {
        let (item, shape) = (self.scene.index.item(collider), self.scene.index.shape(collider));
        let axes = Matrix::from_quat(item.rotation);
        let bounds = shape.turned_bounds(&axes).translated(-(axes * shape.bounds().center()));
        Extent { bounds, rotation: item.rotation }
    }

    /// Where a collider may get to in this step.
    #[inline(always)]
    fn needed(&self, collider: u32, root: u32, extent: &Extent) -> Aabb {
        let (place, item) = (self.awake.place(root) as usize, self.scene.index.item(collider));
        let motion = &self.awake.motions[place];
        // No point has moved by more than twice the chord between the quaternions, times its arm.
        let chord = (item.rotation - extent.rotation).length_squared();
        let turned = 2.0 * (chord * item.half.length_squared()).sqrt();
        let margin = MARGIN + turned + motion.angle.min(1.0) * motion.reach;
        let (behind, ahead) = (motion.travel.min(Vector::ZERO), motion.travel.max(Vector::ZERO));
        let Aabb { mins, maxs } = extent.bounds.translated(item.middle());
        Aabb::new(mins + behind - margin, maxs + ahead + margin)
    }

    /// Whether a fence holds what is needed, and is not much wider than a new one would be.
    #[inline(always)]
    fn suits(&self, fence: &Aabb, needed: &Aabb, collider: u32, root: u32) -> bool {
        let excess = |than: &Aabb| (fence.extents() - than.extents()).max_element();
        fence.contains(needed)
            && (excess(needed) <= MOST_EXCESS
                || excess(&self.fence(needed, collider, root)) <= MOST_EXCESS)
    }

    fn fence(&self, needed: &Aabb, collider: u32, root: u32) -> Aabb {
        let travel = self.awake.motions[self.awake.place(root) as usize].travel;
        let share = if self.pairs.count_of(collider) <= 1 { LONE_SHARE } else { 1.0 };
        let ahead = (travel * STEPS_AHEAD).clamp_length_max(MOST_AHEAD) * share;
        needed.merged(&needed.translated(ahead)).loosened(SLACK)
    }

    fn enter(&mut self, root: BodyKey, fenced: &mut Vec<u32>) {
        for (key, collider) in self.scene.colliders_of(root).filter(|(_, it)| it.is_solid()) {
            if self.broad_phase.get(key.slot).is_some() {
                continue;
            }
            let extent = self.measure(key.slot);
            let fence = self.fence(&self.needed(key.slot, root.slot, &extent), key.slot, root.slot);
            let channels = [1 << collider.filter.channel, collider.filter.blocks];
            self.broad_phase.insert(Proxy {
                collider: key.slot,
                root: root.slot,
                channels,
                fence,
                extent,
            });
            fenced.push(key.slot);
            self.scratch.extend(self.pairs.of(key.slot).map(|(number, _)| number));
            self.roused.extend(
                self.scratch.drain(..).filter(|&number| self.pairs.set_awake(number, true)),
            );
        }
    }

    /// Drops the pairs that a collider has left behind, and finds what is still within its fence.
    fn look_around(&mut self, collider: u32) {
        let Some(&Proxy { fence, .. }) = self.broad_phase.get(collider) else { return };
        let (index, mut found) = (&self.scene.index, std::mem::take(&mut self.scratch));
        let has_left = |&(_, other): &(u32, u32)| match self.broad_phase.get(other) {
            Some(proxy) => !proxy.fence.intersects(&fence),
            None => !index.bounds(other).intersects(&fence),
        };
        found.extend(self.pairs.of(collider).filter(has_left).map(|(number, _)| number));
        for number in found.drain(..) {
            let pair = self.pairs.remove(number);
            if pair.is_linked {
                pair.roots.into_iter().for_each(|root| self.awake.wake(self.scene, root));
            }
        }
        index.visit_box(&fence, Select::Flags(flags::WALL | flags::RESTING), |slot| {
            found.push(slot)
        });
        found.sort_unstable();
        found.drain(..).for_each(|other| self.consider(collider, other));
        self.scratch = found;
    }

    fn consider(&mut self, a: u32, b: u32) {
        if self.pairs.contains(a, b) {
            return;
        }
        let scene = self.scene;
        let [Some((_, first)), Some((_, second))] = [a, b].map(|slot| scene.colliders.at(slot))
        else {
            return;
        };
        if !scene.collide(first, second) {
            return;
        }
        let side = |slot: u32, collider: &Collider| {
            let root = scene.root(collider.body);
            (
                slot,
                root.slot,
                &scene.bodies[root],
                collider.shape.bounds().extents().length_squared(),
            )
        };
        let mut sides = [side(a, first), side(b, second)];
        let [mut groups, motions] =
            [sides.map(|it| u32::from(it.2.dominance)), sides.map(|it| it.2.motion)];
        if sides[0].2.is_cosmetic != sides[1].2.is_cosmetic {
            groups = sides.map(|it| if it.2.is_cosmetic { 1 } else { 2 });
        }
        let by_group =
            motions == [MOTION_DYNAMIC; 2] && !groups.contains(&0) && groups[0] != groups[1];
        let is_one_way = by_group || motions[0] != motions[1];
        let is_reversed = match (is_one_way, by_group) {
            (_, true) => groups[0] < groups[1],
            (true, _) => motions[0] > motions[1],
            _ => sides[0].3 < sides[1].3,
        };
        if is_reversed {
            sides.reverse();
        }
        let [(_, _, leader, _), (_, _, follower, _)] = sides;
        // A kinematic body meets a static one only to report it.
        if follower.is_dynamic() || (leader.is_static() && leader.watched) {
            let pair = Pair::new(
                sides.map(|it| it.0),
                sides.map(|it| it.1),
                leader.is_static(),
                is_one_way,
            );
            self.roused.push(self.pairs.insert(pair));
        }
    }
}
