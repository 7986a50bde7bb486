//! Why two bodies do or do not collide, and why a trace missed one.
//!
//! The verdicts come from the same rules that the simulation and the queries use.

use super::words::{self, metres};
use crate::id::BodyKey;
use crate::math::Vector;
use crate::overlap::{Bar, bar};
use crate::query::{Found, Hits, Line, Query, Skip};
use crate::scene::{Collider, Scene};
use crate::spatial::Solid;
use crate::types::query::*;
use crate::types::*;

const SIDES: [&str; 2] = ["the first", "the second"];

/// Two destructibles may have millions of pairs of colliders, and few kinds of collider.
const MOST_KINDS: usize = 16;

fn solid(collider: &Collider) -> Solid<'_> {
    Solid::new(&collider.shape.geometry, &collider.pose)
}

fn colliders(scene: &Scene, body: BodyKey) -> impl Iterator<Item = &Collider> {
    scene.bodies[body].colliders.iter().map(|&key| &scene.colliders[key])
}

/// What takes a whole body out of everything.
fn absence(scene: &Scene, body: BodyKey) -> Option<&'static str> {
    if !scene.bodies.is_enabled(body) {
        Some("is disabled")
    } else {
        scene.bodies[body].colliders.is_empty().then_some("has no colliders")
    }
}

/// The first collider with each set of collision settings, and its shape index.
fn kinds(scene: &Scene, body: BodyKey) -> Vec<(usize, &Collider)> {
    let mut kinds: Vec<(usize, &Collider)> = Vec::new();
    for (at, collider) in colliders(scene, body).enumerate() {
        let same = |(_, it): &(_, &Collider)| {
            (it.filter, it.spec.role) == (collider.filter, collider.spec.role)
        };
        if kinds.len() < MOST_KINDS && !kinds.iter().any(same) {
            kinds.push((at, collider));
        }
    }
    kinds
}

pub fn explain_pair(scene: &Scene, bodies: [BodyKey; 2], mutual: bool) -> String {
    for (side, body) in SIDES.into_iter().zip(bodies) {
        if let Some(absence) = absence(scene, body) {
            return format!("They pass through each other: {side} {absence}.");
        }
    }
    if scene.root(bodies[0]) == scene.root(bodies[1]) {
        let how = if bodies[0] == bodies[1] { "the same body" } else { "welded into one body" };
        return format!("They do not collide: they are {how}.");
    }
    if scene.ignores(bodies[0], bodies[1]) {
        return "They pass through each other: the pair has been set to ignore each other.".into();
    }
    let [firsts, seconds] = bodies.map(|body| kinds(scene, body));
    let verdicts = firsts.iter().flat_map(|&(i, a)| {
        let verdict = move |&(j, b): &(usize, &Collider)| {
            (format!("Shape {i} with shape {j}"), verdict(scene, [a, b], mutual))
        };
        seconds.iter().map(verdict)
    });
    format!("{}\n{}", words::merged(verdicts), distance(scene, bodies))
}

fn distance(scene: &Scene, [first, second]: [BodyKey; 2]) -> String {
    let mut least = f32::MAX;
    for (a, b) in
        colliders(scene, first).flat_map(|a| colliders(scene, second).map(move |b| (a, b)))
    {
        least =
            solid(a).gap(least.max(0.0), &solid(b)).map_or(least, |gap| least.min(gap.distance));
    }
    match least {
        ..-1e17 => "They are now inside each other.".into(),
        ..-0.005 => format!("They are now {} inside each other.", metres(-least)),
        ..0.005 => "They are now touching.".into(),
        _ => format!("They are now {} apart.", metres(least)),
    }
}

fn verdict(scene: &Scene, pair: [&Collider; 2], mutual: bool) -> String {
    let [a, b] = pair;
    let [type_a, type_b] = pair.map(|collider| words::object_type(scene, collider));
    let answer = |own: &Collider, other: &Collider| {
        let response = words::response(own.filter.response(other.filter.channel));
        format!("answers {response} to {}", words::channel(scene, other.filter.channel))
    };
    let answers = format!(
        "The first is {type_a} and {}; the second is {type_b} and {}.",
        answer(a, b),
        answer(b, a)
    );
    let outcome = match a.filter.meet(&b.filter) {
        RESPONSE_BLOCK => blocking(scene, pair, mutual),
        RESPONSE_OVERLAP => overlapping(scene, pair, mutual),
        _ => "They pass through each other: their result is Ignore.".into(),
    };
    format!("{outcome} {answers}")
}

/// The first side that fails a test.
fn culprit(
    pair: [&Collider; 2],
    passes: impl Fn(&Collider) -> bool,
) -> Option<(&'static str, &Collider)> {
    SIDES.into_iter().zip(pair).find(|(_, collider)| !passes(collider))
}

fn blocking(scene: &Scene, pair: [&Collider; 2], mutual: bool) -> String {
    let but = "They make no contacts, although their result is Block";
    let roots = pair.map(|collider| &scene.bodies[scene.root(collider.body)]);
    if let Some((side, collider)) = culprit(pair, |collider| collider.filter.in_physics()) {
        return format!("{but}: {side} is set to {}.", words::enabled(&collider.filter));
    } else if let Some((side, _)) = culprit(pair, |it| it.spec.role != COLLIDER_ROLE_COMPLEX) {
        return format!("{but}: {side} is complex collision, which is only for queries.");
    } else if !roots.iter().any(|root| root.is_dynamic()) {
        return "Neither stops the other, although their result is Block: neither is dynamic."
            .into();
    }
    let mut text = String::from("They collide.");
    if let [a @ (1..), b @ (1..)] =
        roots.map(|root| root.spec.def.dominance * u32::from(root.is_dynamic()))
        && a != b
    {
        let side = SIDES[usize::from(b > a)];
        text += &format!(" As {side} has the higher dominance, the other cannot move it.");
    }
    text += match pair.map(|collider| scene.bodies[collider.body].spec.asks_for_hits()) {
        [false, false] => " There are no hit events: neither asks for them.",
        [true, false] | [false, true] if mutual => {
            " There are no hit events: with mutual events, both must ask."
        }
        _ => " Hits are reported.",
    };
    text
}

fn overlapping(scene: &Scene, pair: [&Collider; 2], mutual: bool) -> String {
    let spec = |collider: &Collider| &scene.bodies[collider.body].spec;
    let blame =
        |passes: &dyn Fn(&Collider) -> bool| culprit(pair, passes).unwrap_or((SIDES[0], pair[0]));
    let cause = match bar(scene, pair, mutual) {
        None if pair.iter().any(|collider| spec(collider).asks_for_overlaps()) => {
            return "They pass through each other, and their overlaps are reported.".into();
        }
        None => "neither asks for overlap events".into(),
        Some(Bar::NotInQueries) => {
            let (side, collider) = blame(&|collider| collider.filter.in_queries());
            format!("{side} is set to {}", words::enabled(&collider.filter))
        }
        Some(Bar::OnlyComplex) => {
            format!("{} is complex collision", blame(&|it| it.spec.role != COLLIDER_ROLE_COMPLEX).0)
        }
        Some(Bar::NotGenerating) => {
            let side = blame(&|collider| spec(collider).def.generate_overlap_events == 1).0;
            format!("{side} has generate_overlap_events off")
        }
        Some(Bar::NotMutual) => "with mutual events, both must answer Overlap".into(),
        Some(Bar::Static) => "a trigger needs trigger_on_static to report a static body".into(),
        Some(Bar::Response | Bar::OneBody | Bar::IgnoredPair) => "they ignore each other".into(),
    };
    format!(
        "They pass through each other. Their result is Overlap, but it is not reported: {cause}."
    )
}

/// Says whether a ray or sweep hits `body`, and if not, why.
pub fn explain_trace(query: &Query, probe: &[Solid], line: Line, body: BodyKey) -> String {
    let scene = query.scene;
    if let Some(absence) = absence(scene, body) {
        return format!("The trace misses it: it {absence}.");
    } else if query.only_body.is_some_and(|only| only != body) {
        return "The trace misses it: only_body names another body.".into();
    }
    let trace = |query: &Query, length: f32| {
        let mut hits = Hits::default();
        query.sweep(probe, Line { length, ..line }, &mut hits);
        hits.iter().copied().collect::<Vec<Found>>()
    };
    let is_own = |found: &&Found| scene.colliders[found.collider].body == body;
    let mut query = query.clone();
    let is_yes_or_no = matches!(query.mode, QUERY_MODE_ANY | QUERY_MODE_ANY_BLOCK);
    if is_yes_or_no {
        query.mode =
            if query.mode == QUERY_MODE_ANY { QUERY_MODE_SINGLE } else { QUERY_MODE_FIRST_BLOCK };
        query.only_body = Some(body);
    }
    let hits = trace(&query, line.length);
    if let Some(found) = hits.iter().find(is_own) {
        let (response, distance) = (words::response(found.response), metres(found.impact.distance));
        return format!("The trace hits it at {distance}, as {response}.");
    }
    let mut alone = Query { only_body: Some(body), mode: QUERY_MODE_SINGLE, ..query.clone() };
    if query.mode == QUERY_MODE_FIRST_BLOCK {
        alone.mode = query.mode;
    }
    if let Some(own) = trace(&alone, 1e10).first() {
        let distance = metres(own.impact.distance);
        return match hits.last().filter(|_| own.impact.distance <= line.length) {
            Some(other) => {
                let blocker = &scene.colliders[other.collider];
                format!(
                    "The trace would hit it at {distance}, but stops at {}, on a body of type {} with user data {}.",
                    metres(other.impact.distance),
                    words::object_type(scene, blocker),
                    scene.bodies[blocker.body].user_data(),
                )
            }
            None => format!(
                "The trace would hit it at {distance}, but is only {} long.",
                metres(line.length)
            ),
        };
    }
    let verdicts = colliders(scene, body).enumerate().map(|(at, collider)| {
        (
            format!("Shape {at}"),
            format!("The trace misses it: {}.", miss(&alone, probe, line.direction, collider)),
        )
    });
    words::merged(verdicts)
}

fn miss(query: &Query, probe: &[Solid], direction: Vector, collider: &Collider) -> String {
    let scene = query.scene;
    let channel = words::channel(scene, query.asker.channel);
    let object_type = words::object_type(scene, collider);
    let meets = |own: &Solid| own.cast(direction, 1e10, &solid(collider)).is_some();
    match query.response(collider) {
        Err(Skip::NotInQueries) => format!("it is set to {}", words::enabled(&collider.filter)),
        Err(Skip::Role) if query.complex => {
            "it is simple collision, and trace_complex is on".into()
        }
        Err(Skip::Role) => "it is complex collision, and trace_complex is off".into(),
        Err(Skip::Mask) => {
            format!(
                "its mask_filter shares the bits {:#04x} with the trace's",
                collider.mask_filter & query.mask_filter
            )
        }
        Err(Skip::Body) => "it is on the ignore list".into(),
        Err(Skip::Family) => "its family is on the ignore list".into(),
        Err(Skip::Owner) => "its owner is on the ignore list".into(),
        Err(Skip::ObjectType) => format!("it is {object_type}, a type that the trace ignores"),
        Err(Skip::Response) => format!("it is {object_type} and answers Ignore to {channel}"),
        Err(Skip::Mode) => {
            format!("it is {object_type}, its result is Overlap, and the mode takes only Blocks")
        }
        Ok(_) if probe.iter().any(meets) => {
            "the trace starts inside it, and skip_inside is on".into()
        }
        Ok(_) => "it is not in the trace's path".into(),
    }
}
