//! What a query sees.

use smallvec::SmallVec;

use super::history::{Ghost, History, Past};
use crate::collision::Filter;
use crate::error::{Error, Result, STATUS_STALE_HANDLE};
use crate::id::{BodyId, BodyKey};
use crate::scene::{Collider, Scene};
use crate::spatial::Select;
use crate::types::query::*;
use crate::types::*;

/// A query's settings. Its searches are in `search`.
#[derive(Clone)]
pub struct Query<'a> {
    pub scene: &'a Scene,
    pub mode: QueryMode,
    /// The query's own response to each object type, and its channel.
    pub asker: Filter,
    /// False by object types alone, where colliders have no say.
    pub has_channel: bool,
    pub mask_filter: u8,
    pub complex: bool,
    pub skip_inside: bool,
    pub only_body: Option<BodyKey>,
    pub ignored: Ignored,
    pub past: Option<Past<'a>>,
}

/// Each list is sorted.
#[derive(Clone, Default)]
pub struct Ignored {
    bodies: SmallVec<[BodyKey; 4]>,
    families: SmallVec<[BodyKey; 2]>,
    owners: SmallVec<[u64; 2]>,
    /// Whether it also skips the pieces that are only for show.
    pub cosmetic: bool,
}

/// Why a query passes over a collider, in the order of the tests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    NotInQueries,
    Role,
    Mask,
    Body,
    Family,
    Owner,
    ObjectType,
    Response,
    /// It says Overlap, and the mode wants a Block.
    Mode,
}

fn add<T: Ord>(list: &mut SmallVec<impl smallvec::Array<Item = T>>, value: T) {
    if let Err(at) = list.binary_search(&value) {
        list.insert(at, value);
    }
}

impl Ignored {
    pub fn has_body(&self, body: BodyKey) -> bool {
        self.bodies.binary_search(&body).is_ok()
    }

    pub fn add_body(&mut self, body: BodyKey) {
        add(&mut self.bodies, body);
    }

    pub fn add_family(&mut self, scene: &Scene, member: BodyKey) {
        add(&mut self.families, scene.bodies.family(member));
    }

    pub fn add_owner(&mut self, owner: u64) {
        if owner != 0 {
            add(&mut self.owners, owner);
        }
    }

    /// Takes one entry of a host's list.
    pub fn add(&mut self, scene: &Scene, entry: &Ignore) -> Result {
        // A shooter may be gone while its bullets still fly.
        let living = |body: BodyId, name: &str| match scene.bodies.optional_key(body) {
            Err(error) if error.status == STATUS_STALE_HANDLE => Ok(None),
            key => key.map_err(|error| error.at(name)),
        };
        check::reserved(entry.reserved)?;
        living(entry.body, "body")?.inspect(|&body| self.add_body(body));
        living(entry.family, "family")?.inspect(|&member| self.add_family(scene, member));
        self.add_owner(entry.owner);
        Ok(())
    }

    #[inline]
    fn is_empty(&self) -> bool {
        self.bodies.is_empty() && self.families.is_empty() && self.owners.is_empty()
    }

    fn has_ghost(&self, ghost: &Ghost) -> bool {
        self.has_body(ghost.collider.body)
            || self.families.binary_search(&ghost.family).is_ok()
            || self.owners.binary_search(&ghost.owner).is_ok()
    }

    fn reason(&self, scene: &Scene, body: BodyKey) -> Option<Skip> {
        let owner = || scene.bodies[body].spec.owner;
        if self.has_body(body) || (self.cosmetic && scene.bodies[body].is_only_for_show()) {
            Some(Skip::Body)
        } else if !self.families.is_empty()
            && self.families.binary_search(&scene.bodies.family(body)).is_ok()
        {
            Some(Skip::Family)
        } else if !self.owners.is_empty() && self.owners.binary_search(&owner()).is_ok() {
            Some(Skip::Owner)
        } else {
            None
        }
    }
}

fn past(history: Option<&History>, seconds_ago: f64) -> Result<Past<'_>> {
    let history = history.ok_or_else(|| Error::invalid("this query takes no seconds_ago"))?;
    if !(0.0..=history.length).contains(&(seconds_ago as f32)) {
        let kept = history.length;
        let cause = format!("seconds_ago is {seconds_ago:?}, but the world's history is {kept} s");
        return Err(Error::invalid(cause));
    }
    Ok(history.past(seconds_ago))
}

impl<'a> Query<'a> {
    /// Sees what a body with these settings would meet.
    pub fn by_filter(scene: &'a Scene, mode: QueryMode, asker: Filter) -> Self {
        Self {
            scene,
            mode,
            asker,
            has_channel: true,
            mask_filter: 0,
            complex: false,
            skip_inside: false,
            only_body: None,
            ignored: Ignored::default(),
            past: None,
        }
    }

    pub fn by_channel(scene: &'a Scene, mode: QueryMode, channel: Channel) -> Self {
        Self::by_filter(scene, mode, Filter::uniform(COLLISION_QUERY_ONLY, channel, RESPONSE_BLOCK))
    }

    /// Checks a host's filter. With no history, it cannot look into the past.
    #[inline(always)]
    pub fn new(
        scene: &'a Scene,
        history: Option<&'a History>,
        filter: &QueryFilter,
    ) -> Result<Self> {
        filter.validate()?;
        let mut query = Self::by_channel(scene, filter.mode, filter.channel);
        match filter.by {
            QUERY_BY_PRESET => {
                let preset = scene.collision.named_preset(filter.preset);
                query.asker = scene.collision.presets[preset.map_err(|e| e.at("preset"))?].filter;
            }
            QUERY_BY_OBJECT_TYPES => query.has_channel = false,
            _ => _ = scene.collision.channel(filter.channel)?,
        }
        if matches!(filter.by, QUERY_BY_OBJECT_TYPES | QUERY_BY_OBJECT_TYPES_AND_CHANNEL) {
            query.asker.blocks = filter.object_types as u32;
        }
        query.only_body =
            scene.bodies.optional_key(filter.only_body).map_err(|e| e.at("only_body"))?;
        query.mask_filter = filter.mask_filter as u8;
        query.complex = filter.trace_complex == 1;
        query.skip_inside = filter.skip_inside == 1;
        if filter.seconds_ago != 0.0 {
            query.past = Some(past(history, filter.seconds_ago)?);
        }
        Ok(query)
    }

    /// The index can test one set of bits: whichever is likelier to rule things out.
    #[inline]
    pub(super) fn select(&self) -> Select {
        let types = self.asker.blocks | self.asker.overlaps;
        match self.has_channel && types.count_ones() > 4 {
            true => Select::Responds(1 << self.asker.channel),
            false => Select::Object(types),
        }
    }

    /// Block or Overlap, or the reason for neither.
    #[inline(always)]
    pub fn response(&self, collider: &Collider) -> std::result::Result<Response, Skip> {
        self.response_unless(collider, || self.ignored.reason(self.scene, collider.body))
    }

    pub(super) fn response_of_ghost(&self, ghost: &Ghost) -> Option<Response> {
        let is_wanted = self.only_body.is_none_or(|body| body == ghost.collider.body);
        let reason = || self.ignored.has_ghost(ghost).then_some(Skip::Body);
        self.response_unless(&ghost.collider, reason).ok().filter(|_| is_wanted)
    }

    #[inline(always)]
    fn response_unless(
        &self,
        collider: &Collider,
        is_ignored: impl FnOnce() -> Option<Skip>,
    ) -> std::result::Result<Response, Skip> {
        if !(collider.indexed && collider.filter.in_queries()) {
            return Err(Skip::NotInQueries);
        }
        let other_role = if self.complex { COLLIDER_ROLE_SIMPLE } else { COLLIDER_ROLE_COMPLEX };
        if collider.spec.role == other_role {
            return Err(Skip::Role);
        }
        if collider.mask_filter & self.mask_filter != 0 {
            return Err(Skip::Mask);
        }
        if !self.ignored.is_empty()
            && let Some(reason) = is_ignored()
        {
            return Err(reason);
        }
        let own = self.asker.response(collider.filter.channel);
        let theirs =
            if self.has_channel { collider.filter.response(self.asker.channel) } else { own };
        match own.min(theirs) {
            RESPONSE_BLOCK => Ok(RESPONSE_BLOCK),
            RESPONSE_IGNORE if own == RESPONSE_IGNORE => Err(Skip::ObjectType),
            RESPONSE_IGNORE => Err(Skip::Response),
            _ if matches!(self.mode, QUERY_MODE_FIRST_BLOCK | QUERY_MODE_ANY_BLOCK) => {
                Err(Skip::Mode)
            }
            overlap => Ok(overlap),
        }
    }
}
