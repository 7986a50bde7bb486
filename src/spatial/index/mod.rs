//! Finds the shapes near a box, a line or a point.
//!
//! The order of visits depends on the index's history, so no result may depend on it.

mod boxes;
mod build;
mod item;
mod node;
#[cfg(test)]
mod tests;
mod tree;
mod walk;

pub use self::boxes::BoxTree;
use self::item::{Item, Kind};
use self::node::{Child, LEAF};
use self::tree::Tree;
use super::bounds::{Bounds, lanes};
use super::walk::{Beam, Reach};
use super::{Geometry, Solid};
use crate::math::{Aabb, Isometry, Vector};
use crate::platform::reserve_to_fill;
use crate::prefetch::{prefetch_all, prefetch_past};

/// Filter bits. Each node holds those of all below it, so a walk skips what it has not selected.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tags {
    /// The channels that the shape does not ignore.
    pub responds: u32,
    /// The bit of the shape's own channel.
    pub object: u32,
    /// The scene's own.
    pub flags: u32,
}

/// Matches the shapes that share any of these bits.
#[derive(Clone, Copy, Debug)]
pub enum Select {
    Responds(u32),
    Object(u32),
    Flags(u32),
}

impl Tags {
    const NONE: Self = Self { responds: 0, object: 0, flags: 0 };

    fn union(self, other: Self) -> Self {
        Self {
            responds: self.responds | other.responds,
            object: self.object | other.object,
            flags: self.flags | other.flags,
        }
    }

    #[inline]
    pub fn matches(self, select: Select) -> bool {
        0 != match select {
            Select::Responds(bits) => self.responds & bits,
            Select::Object(bits) => self.object & bits,
            Select::Flags(bits) => self.flags & bits,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    /// A vacant id, or a plane.
    Outside,
    /// Joins its tree at the next `maintain`.
    Waiting,
    InTree,
}

#[derive(Clone)]
struct Entry {
    /// The bounds that the tree has. A moving shape's have room to spare.
    fence: Bounds,
    shape: Option<Geometry>,
    tags: Tags,
    state: State,
    moving: bool,
}

impl Entry {
    const VACANT: Self = Self {
        fence: Bounds::EMPTY,
        shape: None,
        tags: Tags::NONE,
        state: State::Outside,
        moving: false,
    };
}

/// Shapes by dense ids. After any change, call `maintain` before the next search.
#[derive(Clone, Default)]
pub struct Index {
    items: Vec<Item>,
    entries: Vec<Entry>,
    /// What is still, and what moves.
    trees: [Tree; 2],
    planes: Vec<u32>,
    waiting: Vec<u32>,
}

impl Index {
    pub fn reserve(&mut self, more: usize) {
        reserve_to_fill(&mut self.items, more);
        reserve_to_fill(&mut self.entries, more);
    }

    pub fn insert(&mut self, id: u32, shape: &Geometry, pose: &Isometry, tags: Tags, moving: bool) {
        let at = id as usize;
        self.remove(id);
        let item = Item::new(shape, pose);
        let (list, state) = match item.kind {
            Kind::Plane => (&mut self.planes, State::Outside),
            _ => (&mut self.waiting, State::Waiting),
        };
        list.push(id);
        let entry = Entry { fence: Bounds::EMPTY, shape: Some(shape.clone()), tags, state, moving };
        if at < self.items.len() {
            (self.items[at], self.entries[at]) = (item, entry);
            return;
        }
        if at > self.items.len() {
            self.items.resize(at, Item::default());
            self.entries.resize(at, Entry::VACANT);
        }
        prefetch_past(&self.items);
        prefetch_past(&self.entries);
        self.items.push(item);
        self.entries.push(entry);
    }

    /// As `insert`, but cheaper if the id already has this shape.
    pub fn update(&mut self, id: u32, shape: &Geometry, pose: &Isometry, tags: Tags, moving: bool) {
        let held = self.entries.get(id as usize).and_then(|entry| entry.shape.as_ref());
        if !held.is_some_and(|held| held.is_same(shape)) {
            return self.insert(id, shape, pose, tags, moving);
        }
        self.set_moving(id, moving);
        self.set_tags(id, tags);
        self.set_pose(id, pose);
    }

    pub fn remove(&mut self, id: u32) {
        let Some(entry) = self.entries.get_mut(id as usize) else { return };
        let entry = std::mem::replace(entry, Entry::VACANT);
        match entry.state {
            State::InTree => self.trees[usize::from(entry.moving)].remove(id),
            State::Outside if entry.shape.is_some() => self.planes.retain(|&plane| plane != id),
            _ => {}
        }
    }

    #[inline]
    pub fn set_pose(&mut self, id: u32, pose: &Isometry) {
        let item = &mut self.items[id as usize];
        let travel = pose.translation - item.translation;
        (item.translation, item.rotation) = (pose.translation, pose.rotation);
        let (entry, bounds) = (&self.entries[id as usize], item.bounds());
        if entry.state == State::InTree && !entry.fence.contains(&bounds.padded(0.0)) {
            self.follow(id, &bounds, travel);
        }
    }

    /// Asks the cache for what `set_pose` reads.
    #[inline]
    pub fn prefetch(&self, id: u32) {
        let one = id as usize..id as usize + 1;
        if let (Some(item), Some(entry)) = (self.items.get(one.clone()), self.entries.get(one)) {
            prefetch_all(item);
            prefetch_all(entry);
        }
    }

    /// Moves the fence of a shape that has crossed it, with room for two more moves like the last.
    fn follow(&mut self, id: u32, bounds: &Bounds, travel: Vector) {
        let entry = &mut self.entries[id as usize];
        if entry.moving {
            let fence = bounds.padded(self.items[id as usize].margin());
            let ahead = lanes((travel * 2.0).clamp(Vector::splat(-0.5), Vector::splat(0.5)));
            entry.fence = fence.union(&Bounds { min: fence.min + ahead, max: fence.max + ahead });
            if self.trees[1].refit(id, entry.fence) {
                return;
            }
        }
        self.requeue(id);
    }

    fn requeue(&mut self, id: u32) {
        let entry = &mut self.entries[id as usize];
        if entry.state == State::InTree {
            entry.state = State::Waiting;
            self.trees[usize::from(entry.moving)].remove(id);
            self.waiting.push(id);
        }
    }

    pub fn set_tags(&mut self, id: u32, tags: Tags) {
        let entry = &mut self.entries[id as usize];
        if std::mem::replace(&mut entry.tags, tags) != tags && entry.state == State::InTree {
            self.trees[usize::from(entry.moving)].retag(id, tags);
        }
    }

    /// Only a hint: results are the same either way.
    pub fn set_moving(&mut self, id: u32, moving: bool) {
        if self.entries[id as usize].moving != moving {
            self.requeue(id);
            self.entries[id as usize].moving = moving;
        }
    }

    #[inline]
    pub fn maintain(&mut self) {
        if !self.waiting.is_empty() {
            self.admit();
        }
        self.trees[1].refresh();
    }

    fn admit(&mut self) {
        let Self { items, entries, trees, waiting, .. } = self;
        // An id that was removed and used again is in the list twice.
        waiting.retain(|&id| {
            let (entry, item) = (&mut entries[id as usize], &items[id as usize]);
            let waits = entry.state == State::Waiting;
            if waits {
                entry.state = State::InTree;
                entry.fence = item.bounds().padded(if entry.moving { item.margin() } else { 0.0 });
            }
            waits
        });
        waiting.sort_unstable_by_key(|&id| entries[id as usize].moving);
        let (still, moving) =
            waiting.split_at(waiting.partition_point(|&id| !entries[id as usize].moving));
        for (tree, ids) in trees.iter_mut().zip([still, moving]) {
            tree.extend(ids.iter().map(|&id| {
                let entry = &entries[id as usize];
                Child { bounds: entry.fence, tags: entry.tags, link: id | LEAF }
            }));
        }
        waiting.clear();
    }

    /// Has no margin, and depends only on the shape and its pose. A plane's is all of space.
    #[inline]
    pub fn bounds(&self, id: u32) -> Aabb {
        match self.item(id) {
            Item { kind: Kind::Plane, .. } => Aabb::new(Vector::splat(-1e18), Vector::splat(1e18)),
            item => item.bounds().into(),
        }
    }

    #[inline]
    pub fn item(&self, id: u32) -> &Item {
        &self.items[id as usize]
    }

    #[inline]
    pub fn tags(&self, id: u32) -> Tags {
        self.entries[id as usize].tags
    }

    #[inline]
    pub fn shape(&self, id: u32) -> &Geometry {
        self.entries[id as usize].shape.as_ref().expect("a vacant id")
    }

    /// Boxes and spheres need no look at the shape itself.
    #[inline(always)]
    pub fn solid(&self, id: u32) -> Solid<'_> {
        let item = self.item(id);
        match item.kind {
            Kind::Box => Solid::cuboid(&item.pose(), item.half),
            Kind::Sphere => Solid::sphere(item.translation, item.radius),
            _ => Solid::new(self.shape(id), &item.pose()),
        }
    }

    /// Whether any shape at all is selected.
    pub fn holds(&self, select: Select) -> bool {
        self.planes(select).next().is_some()
            || self.trees.iter().any(|tree| tree.len() > 0 && tree.summary(0).tags.matches(select))
    }

    #[inline]
    fn planes(&self, select: Select) -> impl Iterator<Item = u32> {
        self.planes.iter().copied().filter(move |&id| self.tags(id).matches(select))
    }

    /// Visits the shapes whose bounds touch the box, and the planes that it touches or is behind.
    pub fn visit_box(&self, bounds: &Aabb, select: Select, mut visit: impl FnMut(u32)) {
        for id in self.planes(select) {
            let plane = self.item(id);
            let normal = plane.rotation * plane.half;
            let lowest = Vector::select(normal.cmpgt(Vector::ZERO), bounds.mins, bounds.maxs);
            if normal.dot(lowest - plane.translation) <= 0.0 {
                visit(id);
            }
        }
        let bounds = Bounds::from(bounds);
        for tree in &self.trees {
            tree.visit_box(&bounds, select, |id| {
                if self.item(id).bounds().touches(&bounds) {
                    visit(id);
                }
            });
        }
    }

    /// Visits at least the shapes that a box of `half` meets as it moves up to `limit` along a unit
    /// direction. Each visit returns the limit from then on; a negative one ends the search.
    #[inline(always)]
    pub fn visit_line(
        &self,
        (origin, direction, half): (Vector, Vector, Vector),
        limit: f32,
        select: Select,
        visit: impl FnMut(u32) -> f32,
    ) {
        self.visit_nearest(&Beam::new(origin, direction, half), limit, select, visit);
    }

    /// As `visit_line`, for the shapes within `limit` of a box.
    pub fn visit_near(
        &self,
        (centre, half): (Vector, Vector),
        limit: f32,
        select: Select,
        visit: impl FnMut(u32) -> f32,
    ) {
        self.visit_nearest(&Bounds::around(centre, half).padded(0.0), limit, select, visit);
    }

    #[inline(always)]
    fn visit_nearest(
        &self,
        reach: &impl Reach,
        mut limit: f32,
        select: Select,
        mut visit: impl FnMut(u32) -> f32,
    ) {
        for id in self.planes(select) {
            if limit >= 0.0 {
                limit = visit(id);
            }
        }
        for tree in &self.trees {
            limit = tree.visit_nearest(reach, limit, select, &mut visit);
        }
    }
}
