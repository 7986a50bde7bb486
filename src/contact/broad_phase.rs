//! Which moving colliders have come near each other. Rapier finds that, and is named nowhere else.
//!
//! Each collider has a *fence*, a box with room to move in, and two are near while their fences
//! overlap. The fences are state. Rapier's tree only mirrors them, so a snapshot leaves it out.

use rapier3d::prelude::{
    ActiveCollisionTypes, BroadPhaseBvh, BroadPhasePairEvent, ColliderBuilder, ColliderHandle,
    ColliderSet, Group, IntegrationParameters, InteractionGroups, InteractionTestMode, SharedShape,
};
use serde::{Deserialize, Serialize};

use crate::math::{Aabb, BoundingVolume, Rotation, Vector};

const ABSENT: u32 = u32::MAX;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Proxy {
    pub collider: u32,
    pub root: u32,
    /// The bit of its channel, and the bits of those that it blocks.
    pub channels: [u32; 2],
    pub fence: Aabb,
    pub extent: Extent,
}

/// The tight bounds that a collider had around its middle, when it was last measured.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Extent {
    pub bounds: Aabb,
    pub rotation: Rotation,
}

#[derive(Default, Serialize, Deserialize)]
pub struct BroadPhase {
    proxies: Vec<Proxy>,
    /// By collider.
    places: Vec<u32>,
    #[serde(skip)]
    mirror: Option<Box<Mirror>>,
}

struct Mirror {
    tree: BroadPhaseBvh,
    colliders: ColliderSet,
    /// For each proxy.
    handles: Vec<ColliderHandle>,
    /// Removed last: a slot that is filled again before an update would keep its old pairs.
    leaving: Vec<ColliderHandle>,
    /// Only the fences matter, so all share one shape.
    shape: SharedShape,
}

/// A copy builds a mirror of its own when it is first used.
impl Clone for BroadPhase {
    fn clone(&self) -> Self {
        Self { proxies: self.proxies.clone(), places: self.places.clone(), mirror: None }
    }
}

/// Rapier adds a margin of its own to each box, in proportion to this unit. It must not be zero.
fn parameters() -> IntegrationParameters {
    IntegrationParameters { length_unit: 1e-30, ..IntegrationParameters::default() }
}

impl Mirror {
    fn of(proxies: &[Proxy]) -> Box<Self> {
        let mut mirror = Box::new(Self {
            tree: BroadPhaseBvh::new(),
            colliders: ColliderSet::with_capacity(proxies.len()),
            handles: Vec::new(),
            leaving: Vec::new(),
            shape: SharedShape::ball(1.0),
        });
        proxies.iter().for_each(|proxy| mirror.insert(proxy));
        // These pairs are known already.
        mirror.update();
        mirror
    }

    fn insert(&mut self, proxy: &Proxy) {
        let [own, blocked] = proxy.channels.map(Group::from_bits_retain);
        let collider = ColliderBuilder::new(self.shape.clone())
            .collision_groups(InteractionGroups::new(own, blocked, InteractionTestMode::And))
            .active_collision_types(ActiveCollisionTypes::all())
            .user_data(u128::from(proxy.collider));
        let handle = self.colliders.insert(collider);
        self.tree.set_aabb(&parameters(), handle, proxy.fence);
        self.handles.push(handle);
    }

    fn update(&mut self) -> Vec<BroadPhasePairEvent> {
        let (mut islands, mut bodies, mut soft_bodies) = Default::default();
        for handle in self.leaving.drain(..) {
            self.colliders.remove(handle, &mut islands, &mut bodies, &mut soft_bodies, false);
        }
        self.colliders.take_modified();
        let (removed, mut events) = (self.colliders.take_removed(), Vec::new());
        self.tree.update(&parameters(), &self.colliders, &bodies, &[], &removed, &mut events);
        events
    }
}

impl BroadPhase {
    pub fn proxies(&self) -> &[Proxy] {
        &self.proxies
    }

    #[inline]
    pub fn get(&self, collider: u32) -> Option<&Proxy> {
        self.proxies.get(*self.places.get(collider as usize)? as usize)
    }

    pub fn insert(&mut self, proxy: Proxy) {
        self.mirror.get_or_insert_with(|| Mirror::of(&self.proxies)).insert(&proxy);
        let collider = proxy.collider as usize;
        if collider >= self.places.len() {
            self.places.resize(collider + 1, ABSENT);
        }
        self.places[collider] = self.proxies.len() as u32;
        self.proxies.push(proxy);
    }

    pub fn remove(&mut self, collider: u32) {
        let Some(place) = self.places.get_mut(collider as usize).filter(|place| **place != ABSENT)
        else {
            return;
        };
        let place = std::mem::replace(place, ABSENT);
        self.proxies.swap_remove(place as usize);
        if let Some(moved) = self.proxies.get(place as usize) {
            self.places[moved.collider as usize] = place;
        }
        if let Some(mirror) = &mut self.mirror {
            mirror.leaving.push(mirror.handles.swap_remove(place as usize));
        }
    }

    pub fn set_extent(&mut self, place: usize, extent: Extent) {
        self.proxies[place].extent = extent;
    }

    /// By its place among the proxies.
    pub fn set_fence(&mut self, place: usize, fence: Aabb) {
        let mirror = self.mirror.get_or_insert_with(|| Mirror::of(&self.proxies));
        let old = std::mem::replace(&mut self.proxies[place].fence, fence);
        // Rapier ignores a box that lies within the one that it has.
        if old.contains(&fence) {
            let outside = old.maxs + old.maxs.abs() * 1e-3 + Vector::splat(1e-3);
            mirror.tree.set_aabb(&parameters(), mirror.handles[place], Aabb::new(outside, outside));
        }
        mirror.tree.set_aabb(&parameters(), mirror.handles[place], fence);
    }

    /// The colliders whose fences have begun to overlap, in order.
    pub fn update(&mut self) -> Vec<[u32; 2]> {
        let Some(mirror) = &mut self.mirror else { return Vec::new() };
        let events = mirror.update();
        let slot = |handle: ColliderHandle| mirror.colliders[handle].user_data as u32;
        let added = events.into_iter().filter_map(|event| match event {
            BroadPhasePairEvent::AddPair(pair) => {
                Some([slot(pair.collider1), slot(pair.collider2)])
            }
            BroadPhasePairEvent::DeletePair(_) => None,
        });
        let mut pairs: Vec<[u32; 2]> = added.map(|[a, b]| [a.min(b), a.max(b)]).collect();
        pairs.sort_unstable();
        pairs
    }

    /// Only a forged snapshot's is not.
    pub fn is_sound(&self) -> bool {
        self.proxies.iter().zip(0..).all(|(proxy, place)| {
            let Aabb { mins, maxs } = proxy.fence;
            mins.is_finite()
                && maxs.is_finite()
                && self.places.get(proxy.collider as usize) == Some(&place)
        })
    }

    /// Takes over the mirror of a later state, if that has the same colliders, and moves it back.
    pub fn adopt_mirror(&mut self, later: &mut Self) {
        let identity = |proxy: &Proxy| (proxy.collider, proxy.channels);
        if later.mirror.is_none()
            || !self.proxies.iter().map(identity).eq(later.proxies.iter().map(identity))
        {
            return;
        }
        for (place, proxy) in self.proxies.iter().enumerate() {
            if later.proxies[place].fence != proxy.fence {
                later.set_fence(place, proxy.fence);
            }
        }
        later.update();
        self.mirror = later.mirror.take();
    }
}
