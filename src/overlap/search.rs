//! Finding what a body overlaps, or passed through on its way.

use super::rules::bar;
use crate::id::{BodyKey, ColliderKey};
use crate::math::{Aabb, BoundingVolume, Isometry, Vector};
use crate::query::Found;
use crate::scene::{Collider, Scene, flags};
use crate::spatial::{Impact, Select, Solid};
use crate::types::{NO_INDEX, RESPONSE_OVERLAP};

/// A turning path is followed in at most this many straight stretches.
const STRETCHES: f32 = 128.0;
/// In metres. A path whose turning moves no point farther than this counts as straight.
const SLIGHT_TURN: f32 = 0.002;

/// How bodies came to be where they are.
#[derive(Clone, Copy)]
pub enum Path {
    Still,
    LastStep,
    /// The root of one weld was moved by this much.
    Moved(BodyKey, Vector),
}

/// Two colliders that overlap, or did on the way. The lower body comes first.
#[derive(Clone, Copy)]
pub struct Touch {
    pub bodies: [BodyKey; 2],
    pub colliders: [ColliderKey; 2],
    pub parts: [u32; 2],
    /// From 0 to 1 along the path.
    pub time: f32,
    /// Whether they still overlap at its end.
    pub lasts: bool,
}

impl Touch {
    pub fn seen_from(&self, body: BodyKey, scene: &Scene) -> Found {
        let other = usize::from(self.bodies[0] == body);
        let impact = Impact::within(scene.bodies[body].pose.translation, self.parts[other]);
        Found { collider: self.colliders[other], response: RESPONSE_OVERLAP, impact }
    }
}

/// One collider on its path.
struct Mover<'a> {
    collider: &'a Collider,
    /// Its body's poses.
    from: Isometry,
    to: Isometry,
    /// At the end.
    bounds: Aabb,
    /// The most that turning moves any point of it.
    swing: f32,
}

impl<'a> Mover<'a> {
    fn new(scene: &'a Scene, key: ColliderKey, path: Path) -> Self {
        let (collider, bounds) = (&scene.colliders[key], scene.index.bounds(key.slot));
        let body = &scene.bodies[collider.body];
        let from = match path {
            Path::LastStep => body.previous,
            Path::Moved(root, by) if root == scene.root(collider.body) => {
                body.pose.append_translation(-by)
            }
            _ => body.pose,
        };
        let mut swing = 0.0;
        if from.rotation != body.pose.rotation {
            let sine = (body.pose.rotation * from.rotation.inverse()).xyz().length();
            let arm =
                bounds.center().distance(body.pose.translation) + bounds.half_extents().length();
            swing = 2.0 * libm::asinf(sine.min(1.0)) * arm;
        }
        Self { collider, from, to: body.pose, bounds, swing }
    }

    fn travel(&self) -> Vector {
        self.to.translation - self.from.translation
    }

    fn at(&self, time: f32) -> Solid<'a> {
        let rotation = match self.swing {
            0.0 => self.to.rotation,
            _ => self.from.rotation.slerp(self.to.rotation, time),
        };
        let pose = Isometry::from_parts(self.from.translation + self.travel() * time, rotation);
        Solid::new(&self.collider.shape.geometry, &(pose * self.collider.local))
    }

    /// Holds the whole path, as seen by something that itself travelled by `frame`.
    fn swept_bounds(&self, frame: Vector) -> Aabb {
        let start = self.bounds.translated(frame - self.travel());
        self.bounds.merged(&start).loosened(self.swing)
    }
}

/// When on their paths two colliders first touch, and where they then are.
fn first_touch<'a>(movers: [&Mover<'a>; 2]) -> Option<(f32, [Solid<'a>; 2])> {
    let (travel, swing) =
        (movers[0].travel() - movers[1].travel(), movers[0].swing + movers[1].swing);
    let (direction, length) = travel.normalize_and_length();
    let mut time = 0.0;
    while time < 1.0 && length + swing > 0.0 {
        let [first, second] = movers.map(|mover| mover.at(time));
        let mut stretch = 1.0 - time;
        if swing > SLIGHT_TURN {
            // However they turn, they cannot touch before their gap has had time to close.
            let safe = first.gap((length + swing) * stretch, &second)?.distance / (length + swing);
            if safe <= 0.0 {
                return Some((time, [first, second]));
            } else if safe >= 1.0 / STRETCHES {
                time += safe;
                continue;
            }
            stretch = stretch.min(1.0 / STRETCHES);
        }
        if let Some(impact) =
            first.cast(direction, length * stretch, &second).filter(|_| length > 0.0)
        {
            let solids = [first.moved(direction * impact.distance), second];
            return Some((time + impact.distance / length, solids));
        }
        time += stretch;
    }
    None
}

/// The parts of each that are deepest in, or nearest to, the other.
fn nearest_parts([first, second]: [Solid; 2], colliders: [&Collider; 2]) -> [u32; 2] {
    let part = |own: &Solid, other: &Solid, collider: &Collider| match collider.shape.items.len() {
        0 | 1 => NO_INDEX,
        _ => other.gap(0.01, own).map_or(NO_INDEX, |gap| gap.part),
    };
    [part(&first, &second, colliders[0]), part(&second, &first, colliders[1])]
}

/// Adds a body's touches. For each pair of bodies, `wanted` says whether it is of interest at all,
/// and if so whether its path is.
pub fn touches(
    scene: &Scene,
    body: BodyKey,
    path: Path,
    mutual: bool,
    wanted: impl Fn([BodyKey; 2]) -> Option<bool>,
    found: &mut Vec<Touch>,
) {
    let Some(record) = scene.bodies.get(body) else { return };
    for &key in &record.colliders {
        let Collider { indexed, filter, .. } = &scene.colliders[key];
        if !(*indexed && filter.in_queries()) {
            continue;
        }
        let select = match filter.overlaps {
            0 => Select::Flags(flags::OVERLAPS),
            _ => Select::Object(filter.blocks | filter.overlaps),
        };
        let own = Mover::new(scene, key, path);
        // The index has only where things ended. Of two that crossed, the faster finds the slower.
        let others_travel = match path {
            Path::LastStep => own.travel().length() + own.swing,
            _ => 0.0,
        };
        let region = own.swept_bounds(Vector::ZERO).loosened(others_travel);
        scene.index.visit_box(&region, select, |slot| {
            let Some((other_key, other)) = scene.colliders.at(slot) else { return };
            if bar(scene, [own.collider, other], mutual).is_some() {
                return;
            }
            let other = Mover::new(scene, other_key, path);
            let (mut movers, mut colliders) = ([&own, &other], [key, other_key]);
            if other.collider.body < body {
                movers.reverse();
                colliders.reverse();
            }
            let bodies = movers.map(|mover| mover.collider.body);
            found.extend(wanted(bodies).and_then(|swept| touch(scene, movers, colliders, swept)));
        });
    }
}

fn touch(
    scene: &Scene,
    movers: [&Mover; 2],
    colliders: [ColliderKey; 2],
    swept: bool,
) -> Option<Touch> {
    let [first, second] = movers;
    if !first.swept_bounds(second.travel()).intersects(&second.bounds.loosened(second.swing)) {
        return None;
    }
    let ends = colliders.map(|key| scene.index.solid(key.slot));
    let lasts = ends[0].overlaps(&ends[1]);
    let on_the_way = if swept { first_touch(movers) } else { None };
    let (time, solids) = on_the_way.or(lasts.then_some((1.0, ends)))?;
    let parts = nearest_parts(solids, movers.map(|mover| mover.collider));
    Some(Touch { bodies: movers.map(|mover| mover.collider.body), colliders, parts, time, lasts })
}

/// Sorts by bodies, and keeps the earliest touch of each pair. It lasts if any of them does.
pub fn one_for_each_pair(touches: &mut Vec<Touch>) {
    touches.sort_unstable_by(|a, b| {
        a.bodies.cmp(&b.bodies).then(a.time.total_cmp(&b.time)).then(a.colliders.cmp(&b.colliders))
    });
    touches.dedup_by(|later, kept| {
        let same = later.bodies == kept.bodies;
        kept.lasts |= same && later.lasts;
        same
    });
}
