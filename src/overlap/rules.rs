//! Which pairs of colliders can overlap at all.

use crate::scene::{Collider, Scene};
use crate::types::*;

/// What keeps two colliders from overlapping, wherever they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Bar {
    /// Their result is Block or Ignore.
    Response,
    NotInQueries,
    OnlyComplex,
    /// The world has mutual events, and only one says Overlap.
    NotMutual,
    OneBody,
    IgnoredPair,
    NotGenerating,
    /// One is a trigger, and the other is static.
    Static,
}

pub fn bar(scene: &Scene, [a, b]: [&Collider; 2], mutual: bool) -> Option<Bar> {
    let either = |test: &dyn Fn(&Collider, &Collider) -> bool| test(a, b) || test(b, a);
    let def = |collider: &Collider| &scene.bodies[collider.body].spec.def;
    let is_trigger = |collider: &Collider| collider.filter.channel == CHANNEL_TRIGGER;
    let fires = |own: &Collider, other: &Collider| {
        is_trigger(own)
            && (def(own).trigger_on_static == 1 || !scene.bodies[other.body].is_static())
    };
    Some(if a.filter.meet(&b.filter) != RESPONSE_OVERLAP {
        Bar::Response
    } else if either(&|own, _| !(own.indexed && own.filter.in_queries())) {
        Bar::NotInQueries
    } else if either(&|own, _| own.spec.role == COLLIDER_ROLE_COMPLEX) {
        Bar::OnlyComplex
    } else if mutual
        && either(&|own, other| own.filter.response(other.filter.channel) == RESPONSE_BLOCK)
    {
        Bar::NotMutual
    } else if scene.root(a.body) == scene.root(b.body) {
        Bar::OneBody
    } else if scene.ignores(a.body, b.body) {
        Bar::IgnoredPair
    } else if either(&|own, _| def(own).generate_overlap_events == 0) {
        Bar::NotGenerating
    } else if either(&|own, _| is_trigger(own)) && !either(&fires) {
        Bar::Static
    } else {
        return None;
    })
}
