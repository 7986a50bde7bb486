//! Changes to who collides with whom, which take effect at once.

use super::{Change, Collider, RigidCollision, Scene, flags};
use crate::collision::{Filter, Settings};
use crate::error::{Error, Result};
use crate::id::{BodyKey, Handle};

impl Scene {
    /// Gives a body collision settings of its own, which makes its preset Custom.
    pub fn set_filter(&mut self, key: BodyKey, filter: Filter) -> Result {
        self.collision.check_filter(&filter)?;
        self.bodies[key].spec.preset = Some(self.collision.custom());
        self.refilter(key, filter);
        Ok(())
    }

    /// Changes channels and presets, all or nothing, and then all that follows them.
    pub fn edit_collision<R>(
        &mut self,
        edit: impl FnOnce(&mut Settings) -> Result<R>,
    ) -> Result<R> {
        let mut settings = self.collision.clone();
        let result = edit(&mut settings)?;
        let lost_type = |filter: &Filter| {
            self.collision.check_filter(filter).is_ok() && settings.check_filter(filter).is_err()
        };
        let filters = self.bodies.iter().map(|(_, body)| (body.spec.preset, body.filter));
        let kept = |preset| preset == settings.custom() || !settings.presets.contains(preset);
        let own = filters.filter(|(preset, _)| preset.is_some_and(kept));
        if let Some(filter) = own.map(|(_, filter)| filter).find(lost_type) {
            let cause = format!("channel {} is the object type of a body", filter.channel);
            return Err(Error::invalid(cause));
        }
        let added: Vec<_> = (settings.channels())
            .filter(|&(channel, _)| self.collision.channel(channel).is_err())
            .map(|(channel, entry)| (channel, entry.def.default_response))
            .collect();
        let with_added = |mut filter: Filter| {
            added.iter().for_each(|&(channel, response)| filter.set_response(channel, response));
            filter
        };
        self.collision = settings;
        for (_, collider) in self.colliders.iter_mut() {
            let spec = &mut collider.spec;
            if spec.preset.take_if(|preset| !self.collision.presets.contains(*preset)).is_some() {
                let last = RigidCollision { preset: None, otherwise: collider.filter };
                spec.collision = Some(Box::new(last));
            }
            if let Some(own) = &mut spec.collision {
                own.otherwise = with_added(own.otherwise);
            }
        }
        for key in self.bodies.keys() {
            let body = &mut self.bodies[key];
            if body.spec.preset.is_some_and(|preset| !self.collision.presets.contains(preset)) {
                body.spec.preset = Some(self.collision.custom());
            }
            let body = &self.bodies[key];
            self.refilter(key, body.spec.filter(&self.collision, Some(with_added(body.filter))));
        }
        Ok(result)
    }

    fn refilter(&mut self, key: BodyKey, filter: Filter) {
        let mut changed = std::mem::replace(&mut self.bodies[key].filter, filter) != filter;
        for at in 0..self.bodies[key].colliders.len() {
            let collider = self.bodies[key].colliders[at];
            let before = self.colliders[collider].filter;
            self.inherit(collider);
            if self.colliders[collider].filter != before {
                changed = true;
                if self.colliders[collider].indexed {
                    self.disturb_within(&self.index.bounds(collider.slot), flags::DYNAMIC);
                }
            }
        }
        if changed {
            self.reenter(key);
        }
    }

    /// Has the next step find a body's pairs again.
    fn reenter(&mut self, key: BodyKey) {
        let root = self.root(key);
        self.withdraw(root);
        self.enlist(root);
        self.disturb(root);
        self.stale_mass.insert(root);
        self.changes.push((key, Change::Edited));
    }

    /// Makes two bodies pass through each other, with no contacts and no overlaps, or undoes that.
    pub fn set_ignored(&mut self, a: BodyKey, b: BodyKey, ignored: bool) -> Result {
        if a == b {
            return Err(Error::invalid("a body cannot ignore itself"));
        }
        if self.ignores(a, b) != ignored {
            let pairs = &mut self.ignored;
            for pair in [(a.slot, b.slot), (b.slot, a.slot)] {
                let _ = if ignored { pairs.insert(pair) } else { pairs.remove(&pair) };
            }
            // One side is enough, and a floor would wake all that stands on it.
            for key in [a, b] {
                match self.bodies[key].is_static() {
                    true => self.changes.push((key, Change::Edited)),
                    false => self.reenter(key),
                }
            }
        }
        Ok(())
    }

    pub fn set_emerging(&mut self, key: BodyKey, is_emerging: bool) {
        if std::mem::replace(&mut self.bodies[key].is_emerging, is_emerging) != is_emerging {
            self.wake(key);
            self.renew_pairs(key);
        }
    }

    pub fn set_cosmetic(&mut self, key: BodyKey, is_cosmetic: bool) {
        let has_changed =
            std::mem::replace(&mut self.bodies[key].is_cosmetic, is_cosmetic) != is_cosmetic;
        if has_changed && self.bodies[key].is_dynamic() && self.has_been_stepped(key) {
            self.wake(key);
            self.renew_pairs(key);
        }
    }

    #[inline]
    pub fn ignores(&self, a: BodyKey, b: BodyKey) -> bool {
        self.ignored.contains(&(a.slot, b.slot))
    }

    /// The bodies that one body has been told to pass through.
    pub fn ignored_by(&self, key: BodyKey) -> impl Iterator<Item = BodyKey> {
        (self.ignored.range((key.slot, 0)..=(key.slot, u32::MAX)))
            .filter_map(|&(_, other)| Some(self.bodies.at(other)?.0))
    }

    pub(super) fn stop_ignoring(&mut self, key: BodyKey) {
        for other in self.ignored_by(key).collect::<Vec<_>>() {
            let pairs = &mut self.ignored;
            pairs.remove(&(key.slot, other.slot));
            pairs.remove(&(other.slot, key.slot));
        }
    }

    /// Whether the solver would keep two colliders apart, if one of them could move.
    pub fn collide(&self, a: &Collider, b: &Collider) -> bool {
        let emerges = |piece: &Collider, wall: &Collider| {
            let wall = &self.bodies[wall.body];
            wall.is_static()
                && !wall.piece_of.is_null()
                && self.bodies[piece.body].emerges_from(wall)
        };
        a.is_solid()
            && b.is_solid()
            && a.filter.makes_contact(&b.filter)
            && self.root(a.body) != self.root(b.body)
            && !self.ignores(a.body, b.body)
            && !self.joints.is_jointed_through(&self.bodies, a.body, b.body)
            && !emerges(a, b)
            && !emerges(b, a)
    }
}
