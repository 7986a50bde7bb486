//! The one way in which bodies are created, changed and destroyed.

use super::collider::Fitted;
use super::crowd::Crowd;
use super::mass::weigh;
use super::spec::{
    Fittings, changes_physics, changes_structure, check_weldable, gives_other_colliders,
    make_movable_to_simulate,
};
use super::{
    Body, BodyMass, BodySettings, BodySpec, Change, ColliderSpec, MassSpec, Placement, Scene,
};
use crate::error::{Error, Result};
use crate::id::{BodyKey, ColliderKey, Handle, Shared};
use crate::math::Isometry;
use crate::prefetch::prefetch_all;
use crate::types::*;

/// Bodies that have passed every check, so that creating them cannot fail.
pub struct Batch<'a> {
    /// One for all, or one for each.
    specs: Vec<BodySpec>,
    fittings: Vec<Fittings>,
    placements: &'a [Placement],
    colliders: usize,
    /// Whether to weigh each body at once, while it is in the cache. A weld would repeat that.
    weighs_each: bool,
}

impl Scene {
    /// Checks a host's def. When it replaces a body's, only the handles that differ are looked up,
    /// since the host may have released the others.
    #[inline]
    pub fn resolve(&self, def: BodyDef, replaces: Option<BodyKey>) -> Result<BodySpec> {
        let Self { recent_settings, bodies, collision, gravity, .. } = self;
        BodySpec::resolve(def, replaces, recent_settings, bodies, collision, gravity)
    }

    /// For the defs of a batch, in turn. Each shares its settings with the last if it can.
    pub fn resolver(&self) -> impl FnMut(BodyDef) -> Result<BodySpec> {
        let mut last = [BodySettings::default()];
        move |def| {
            let spec =
                BodySpec::resolve(def, None, &last, &self.bodies, &self.collision, &self.gravity)?;
            if !std::ptr::eq(&*spec.def, &*last[0]) {
                last = [spec.def.clone()];
            }
            Ok(spec)
        }
    }

    /// For features, whose pieces may start anywhere: this does not count the crowd.
    pub fn create_body(&mut self, mut spec: BodySpec, placement: Placement) -> Result<BodyKey> {
        let fittings = Fittings::of(&mut spec)?;
        self.bodies.check_room(1)?;
        self.colliders.check_room(fittings.len(&spec))?;
        Ok(self.commit(spec, &fittings, placement))
    }

    /// Creates one body for each placement, or none. There is one spec for all, or one for each.
    pub fn create_bodies(
        &mut self,
        specs: Vec<BodySpec>,
        placements: &[Placement],
    ) -> Result<Vec<BodyKey>> {
        let (spec_count, count) = (specs.len(), placements.len());
        if spec_count != 1 && spec_count != count {
            let cause = format!("there are {spec_count} defs for {count} poses; give 1 or {count}");
            return Err(Error::invalid(cause));
        }
        let name = |at: usize| (spec_count > 1).then(|| format!("defs[{at}]"));
        let weighs_each = specs.iter().all(|spec| spec.parent.is_none());
        let batch = self.prepare_bodies(specs, placements, name)?;
        Ok(self.commit_bodies(Batch { weighs_each, ..batch }))
    }

    /// All the checks of `create_bodies`. `name` says what an error calls a spec.
    pub fn prepare_bodies<'a>(
        &self,
        mut specs: Vec<BodySpec>,
        placements: &'a [Placement],
        name: impl Fn(usize) -> Option<String>,
    ) -> Result<Batch<'a>> {
        self.bodies.check_room(placements.len())?;
        let (mut fittings, mut colliders) = (Vec::with_capacity(specs.len()), 0);
        let (mut crowd, each) = (Crowd::of(self), placements.len() / specs.len().max(1));
        for at in 0..specs.len() {
            prefetch_ahead(&specs[at..]);
            let blame = |error: Error| name(at).into_iter().fold(error, Error::at);
            let own = Fittings::of(&mut specs[at]).map_err(blame)?;
            colliders += each * own.len(&specs[at]);
            crowd.admit(&self.collision, &specs[at], &own, &placements[at * each..][..each])?;
            fittings.push(own);
        }
        self.colliders.check_room(colliders)?;
        Ok(Batch { specs, fittings, placements, colliders, weighs_each: false })
    }

    pub fn commit_bodies(&mut self, batch: Batch) -> Vec<BodyKey> {
        let Batch { specs, fittings, placements, colliders, weighs_each } = batch;
        self.bodies.reserve(placements.len());
        self.colliders.reserve(colliders);
        self.index.reserve(colliders);
        let (is_shared, mut specs) = (specs.len() != placements.len(), specs.into_iter());
        let commit = |(fittings, placement): (_, &Placement)| {
            prefetch_ahead(specs.as_slice());
            let spec = if is_shared { specs.as_slice().first().cloned() } else { specs.next() };
            let key = self.commit(spec.expect("each body has a spec"), fittings, *placement);
            if weighs_each {
                self.refresh_masses();
            }
            key
        };
        let mut keys = Vec::with_capacity(placements.len());
        keys.extend(fittings.iter().cycle().zip(placements).map(commit));
        keys
    }

    fn attach_all(&mut self, key: BodyKey, fittings: &Fittings) {
        if let Some(colliders) = &fittings.0 {
            for fitted in colliders {
                self.attach(key, fitted.clone());
            }
        } else if let Some(shape) = self.bodies[key].spec.shape.clone() {
            let spec = ColliderSpec::new(shape.clone());
            self.attach(key, Fitted { spec, shape, local: Isometry::IDENTITY, from_def: true });
        }
    }

    #[inline]
    fn commit(&mut self, mut spec: BodySpec, fittings: &Fittings, placement: Placement) -> BodyKey {
        if !self.recent_settings.iter().any(|recent| spec.def.share(recent)) {
            self.recent_settings.truncate(self.recent_settings.inline_size() - 1);
            self.recent_settings.insert(0, spec.def.clone());
        }
        let (filter, parent, field) =
            (spec.filter(&self.collision, None), spec.parent, spec.gravity);
        let key = self.bodies.insert_with(|_| Body::new(spec, placement, filter));
        self.gravity.change_user(key, None, field);
        self.attach_all(key, fittings);
        self.changes.push((key, Change::Created));
        self.stale_mass.insert(key);
        self.enlist(key);
        if let Some(parent) = parent {
            self.bodies[parent].children.push(key);
            self.update_welds(key);
        }
        key
    }

    pub fn destroy_body(&mut self, key: BodyKey) {
        for child in std::mem::take(&mut self.bodies[key].children) {
            self.bodies[child].spec.parent = None;
            self.update_welds(child);
        }
        self.bodies.set_parent(key, None);
        self.update_welds(key);
        self.withdraw(key);
        self.drop_joints_of(key);
        while let Some(&collider) = self.bodies[key].colliders.last() {
            self.detach(collider);
        }
        self.delist(key);
        self.stop_ignoring(key);
        self.gravity.from_host.remove(&key);
        self.marks.remove(key);
        self.gravity.change_user(key, self.bodies[key].spec.gravity, None);
        self.capped.remove(key);
        self.moved.remove(key);
        self.stale_mass.remove(key);
        self.bodies.remove(key);
        self.changes.push((key, Change::Destroyed));
    }

    /// Gives a body new settings. It keeps its contacts unless the change is one of structure.
    pub fn set_spec(&mut self, key: BodyKey, mut spec: BodySpec) -> Result {
        self.bodies.check_parent(key, spec.parent)?;
        make_movable_to_simulate(&mut spec);
        let old = &self.bodies[key].spec;
        let (replaces_colliders, rescaled) =
            (gives_other_colliders(old, &spec), old.def.scale != spec.def.scale);
        let fittings = replaces_colliders.then(|| Fittings::of(&mut spec)).transpose()?;
        let kept = (self.bodies[key].colliders.iter().map(|&key| (key, &self.colliders[key])))
            .filter(|(_, collider)| !(collider.from_def && replaces_colliders));
        kept.clone().try_for_each(|(_, collider)| collider.spec.check_motion(&spec))?;
        check_weldable(&spec, kept.clone().map(|(_, collider)| collider.shape.kind()))?;
        let refitted: Vec<(ColliderKey, Fitted)> = (kept.filter(|_| rescaled))
            .map(|(key, collider)| Ok((key, collider.spec.clone().fit(&spec, collider.from_def)?)))
            .collect::<Result<_>>()?;
        self.colliders.check_room(fittings.as_ref().map_or(0, |fittings| fittings.len(&spec)))?;
        if spec.motion() == MOTION_DYNAMIC && spec.def.enabled == 1 && !self.bodies.is_crowding(key)
        {
            Crowd::of(self).check(key, &self.bodies[key].pose)?;
        }

        let structural = replaces_colliders || rescaled || changes_structure(old, &spec);
        let physical = changes_physics(old, &spec);
        let root = self.root(key);
        if structural {
            self.withdraw(root);
        }
        self.bodies.set_parent(key, spec.parent);
        self.bodies[key].filter = spec.filter(&self.collision, Some(self.bodies[key].filter));
        self.gravity.change_user(key, self.bodies[key].spec.gravity, spec.gravity);
        self.bodies[key].spec = spec;
        self.bodies[key].retune();
        for (collider, fitted) in refitted {
            self.refit(collider, fitted);
        }
        if let Some(fittings) = fittings {
            self.replace_def_colliders(key, &fittings);
        }
        for collider in self.bodies[key].colliders.clone() {
            self.inherit(collider);
        }
        self.changes.push((key, Change::Edited));
        if structural {
            self.enlist(root);
            self.update_welds(key);
        }
        if structural || physical {
            let root = self.root(key);
            self.stale_mass.insert(root);
            let body = &mut self.bodies[root];
            body.velocity = body.allowed(body.velocity);
            self.disturb(root);
        }
        Ok(())
    }

    pub fn set_mobility(&mut self, key: BodyKey, mobility: Mobility) -> Result {
        let mut spec = self.bodies[key].spec.clone();
        spec.def.mobility = mobility;
        spec.def.simulate &= u32::from(mobility != MOBILITY_STATIC);
        spec.def.validate()?;
        self.set_spec(key, spec)
    }

    /// Changes some of a body's settings in a way that cannot be refused.
    pub fn edit_def(&mut self, key: BodyKey, edit: impl FnOnce(&mut BodyDef)) {
        let root = self.root(key);
        self.withdraw(root);
        edit(&mut self.bodies[key].spec.def);
        self.changes.push((key, Change::Edited));
        self.stale_mass.insert(root);
        self.enlist(root);
    }

    /// Puts a body's contacts in `Scene::contacts`, whatever the host asks for.
    pub fn watch_contacts(&mut self, key: BodyKey, watched: bool) {
        if std::mem::replace(&mut self.bodies[key].watched, watched) != watched {
            self.bodies[key].retune();
            // Kinematic bodies look for it again.
            self.reindex(key);
        }
    }

    /// Has each step ask its `Caps` before anything presses on this body, while it is static.
    pub fn cap_contacts(&mut self, key: BodyKey, capped: bool) {
        self.capped.set(key, capped);
    }

    fn refit(&mut self, key: ColliderKey, fitted: Fitted) {
        self.unindex(key);
        let collider = &mut self.colliders[key];
        (collider.shape, collider.local) = (fitted.shape, fitted.local);
        collider.pose = self.bodies[collider.body].pose * collider.local;
    }

    fn replace_def_colliders(&mut self, key: BodyKey, fittings: &Fittings) {
        for collider in self.bodies[key].colliders.clone() {
            if self.colliders[collider].from_def {
                self.detach(collider);
            }
        }
        let count = fittings.len(&self.bodies[key].spec);
        self.attach_all(key, fittings);
        // The def's colliders keep the first shape indices.
        self.bodies[key].colliders.rotate_right(count);
    }

    /// Makes the welds of a body and those below it agree with their settings.
    fn update_welds(&mut self, key: BodyKey) {
        let spec = &self.bodies[key].spec;
        let parent = spec.parent.filter(|_| spec.def.auto_weld == 1);
        let (old_root, new_root) = (self.root(key), parent.map_or(key, |p| self.root(p)));
        if old_root == new_root {
            return;
        }
        for root in [old_root, new_root] {
            if self.bodies[root].weld.is_none() && !self.rewelded.contains(root) {
                self.withdraw(root);
                self.rewelded.insert(root);
            }
        }
        if new_root != key {
            self.delist(key);
        }
        let group = self.bodies.reweld(key, old_root, new_root);
        self.changes.extend(group.into_iter().map(|member| (member, Change::Edited)));
        for root in [old_root, new_root] {
            self.stale_mass.insert(root);
        }
        if new_root == key {
            self.enlist(key);
        }
    }

    /// Once for each root, however many bodies a call has welded to it or taken from it.
    pub(super) fn finish_welds(&mut self) {
        for at in 0..self.rewelded.len() {
            let root = self.rewelded.as_slice()[at];
            if self.bodies.get(root).is_some_and(|body| body.weld.is_none()) {
                self.enlist(root);
            }
        }
        self.rewelded.clear();
    }

    /// Replaces what the body's rigid file, if any, says of its mass.
    pub fn set_mass(&mut self, key: BodyKey, spec: MassSpec) {
        self.bodies[key].mass_spec = Some(Box::new(spec));
        self.stale_mass.insert(self.root(key));
    }

    /// Each point of a body keeps its velocity when the centre of mass moves.
    pub fn refresh_masses(&mut self) {
        let mut next = 0;
        while let Some(&key) = self.stale_mass.as_slice().get(next) {
            next += 1;
            let root = self.root(key);
            // However many of its members have changed, a root is weighed once.
            if root != key {
                self.stale_mass.insert(root);
                continue;
            }
            // Only destruction needs a static body's mass in a step: see `mass_of`.
            if self.bodies[root].is_static() && self.bodies[root].piece_of.is_null() {
                continue;
            }
            let mass = weigh(&self.bodies, &self.colliders, root);
            let body = &mut self.bodies[root];
            body.velocity.linear = body.velocity_at(body.pose * mass.center);
            if std::mem::replace(&mut body.mass, mass).center != mass.center {
                self.each_collider(root, |scene, key| scene.stepper.pairs.expire(key.slot));
            }
            self.note_hollow(root);
        }
        self.stale_mass.clear();
    }

    /// Of a root and all that is welded into it.
    pub fn mass_of(&self, root: BodyKey) -> BodyMass {
        let body = &self.bodies[root];
        if body.is_static() { weigh(&self.bodies, &self.colliders, root) } else { body.mass }
    }

    pub fn mark(&mut self, body: BodyKey, number: u64) -> Result {
        self.marks.set(body, number)?;
        self.changes.push((body, Change::Edited));
        Ok(())
    }
}

/// A spec is fetched a few bodies before its shape is.
#[inline]
fn prefetch_ahead(specs: &[BodySpec]) {
    let Some(ahead) = specs.get(..=12) else { return };
    prefetch_all(&ahead[12..]);
    ahead[8].shape.iter().for_each(Shared::prefetch);
}
