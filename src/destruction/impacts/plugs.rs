//! Impacts by energy: each pair of bodies breaks the cheapest thing that is in its way, if it can pay.

use glam::Vec2;
use smallvec::SmallVec;

use super::bullet::{Bullet, take_bullet};
use super::energy::Group;
use super::{IMPACT_DURATION, closing_speed, reduced_mass, struck_chunk};
use crate::destruction::{Breaker, Destruction, Instances, PieceKey};
use crate::fracture::breakage::{Breakage, LEAST_WEAR};
use crate::id::BodyKey;
use crate::math::Vector;
use crate::scene::{Contact, Scene};
use crate::types::NO_INDEX;
use crate::types::destruction::CONTACT_CAP_ALWAYS;

/// A slower hit, in m/s, is left to the stress solver.
pub(super) const LEAST_SPEED: f32 = 0.5;
/// How far ahead of the other body, in metres, chunks count as in its way.
pub(super) const PLUG_DEPTH: [f32; 2] = [0.03, 0.2];
/// A slow kinematic body breaks what it has sunk this far into, in metres.
const RAM_DEPTH: f32 = 0.02;
/// A whole plug may cost less than one chunk of it, but not this many times less.
const PLUG_DISCOUNT: f32 = 4.0;

/// All the contacts of two bodies.
struct Meeting<'a> {
    contacts: &'a [Contact],
    /// On each side, if hits break it by their energy.
    pieces: [Option<PieceKey>; 2],
    impulse: f32,
    /// Its group's place, or `NO_INDEX` if the solver did not stop the two.
    group: u32,
}

/// What a meeting has to break with.
#[derive(Clone, Copy)]
struct Hit {
    /// From the first body toward the second.
    normal: Vector,
    speed: f32,
    energy: f32,
    /// The part of that which came of the two bodies' own closing, and so may wear them.
    wearing_energy: f32,
    force: f32,
    /// How far to look for the plug. If negative, it is what the other body is that deep in.
    depth: f32,
}

/// What changes colliders, and so waits until all contacts have been read.
enum Sequel {
    Shatter { piece: PieceKey, leaf: u32, point: Vector, group: u32, impulse: f64 },
    Pockmark(PieceKey, Bullet),
}

impl Meeting<'_> {
    /// Its contacts with one side first.
    fn seen_from(&self, side: usize) -> impl Iterator<Item = Contact> {
        self.contacts.iter().map(move |&it| if side == 0 { it } else { it.flipped() })
    }

    /// With its friction.
    fn whole_impulse(&self) -> f64 {
        let size = |it: &Contact| Vec2::new(it.impulse, it.friction.length()).as_dvec2().length();
        self.contacts.iter().map(|it| f64::from(size(it) as f32)).sum()
    }

    fn hit(&self, scene: &Scene, group: Option<&Group>, dt: f32) -> Option<Hit> {
        let closing = self.contacts.iter().map(closing_speed).fold(0.0, f32::max);
        let weight =
            |it: &Contact| if group.is_some() { it.impulse } else { closing_speed(it).max(0.0) };
        let normal = self.contacts.iter().map(|it| it.normal * weight(it)).sum::<Vector>();
        let (speed, impulse, most) = match group {
            Some(group) => (group.speed(), self.impulse.min(group.impulse as f32), group.unspent()),
            None => (closing, reduced_mass(scene, &self.contacts[0]) * closing, f32::INFINITY),
        };
        let is_ram = impulse == f32::INFINITY && speed > 1e-3;
        let whole_impulse = if group.is_some() { self.impulse } else { impulse };
        let energy = (0.5 * whole_impulse * speed).min(most);
        (speed >= LEAST_SPEED || is_ram).then_some(Hit {
            normal: normal.try_normalize()?,
            speed,
            energy,
            wearing_energy: if closing < LEAST_SPEED {
                0.0
            } else {
                energy * (closing / speed).min(1.0)
            },
            force: impulse / IMPACT_DURATION,
            depth: match speed < LEAST_SPEED {
                true => -RAM_DEPTH,
                false => (speed * dt).clamp(PLUG_DEPTH[0], PLUG_DEPTH[1]),
            },
        })
    }
}

impl Hit {
    /// The way in which it pushes one side.
    fn push_on(&self, side: usize) -> Vector {
        if side == 0 { -self.normal } else { self.normal }
    }
}

/// The chunks of one side that the other would reach.
fn plug(scene: &Scene, bodies: [BodyKey; 2], push: Vector, depth: f32, plug: &mut Vec<u32>) {
    for [own, other] in scene.last_step().near_colliders(bodies.map(|body| scene.root(body))) {
        let shape = &scene.colliders[own].shape;
        let [own, other] = [own, other].map(|key| scene.index.solid(key.slot));
        if depth < 0.0 {
            other.gap_parts(0.0, &own, |gap| {
                plug.extend((gap.distance < depth).then(|| shape.item(gap.part)));
                0.0
            });
        } else {
            other.cast_parts(push, depth, &own, |impact| {
                // One that it only grazes is not in its way.
                plug.extend((impact.normal.dot(push) < -0.2).then(|| shape.item(impact.part)));
                depth
            });
        }
    }
    plug.sort_unstable();
    plug.dedup();
}

/// The step's contacts mean nothing after this, since it may change colliders.
pub(in crate::destruction) fn take_energetic_impacts(
    destruction: &mut Destruction,
    scene: &mut Scene,
    dt: f32,
) {
    let (mut meetings, mut groups) =
        meetings(&destruction.instances, scene, &mut destruction.scratch.group_of);
    meetings.retain(|it| groups.get(it.group as usize).is_none_or(|it| it.speed() >= LEAST_SPEED));
    meetings.sort_by(|a, b| b.impulse.total_cmp(&a.impulse));
    let mut sequels = Vec::new();
    for meeting in &meetings {
        let group = groups.get_mut(meeting.group as usize);
        let Some(hit) = meeting.hit(scene, group.as_deref(), dt) else { continue };
        let (spent, has_broken) =
            strike(&mut destruction.breaker(), scene, meeting, hit, &mut sequels);
        if let Some(group) = group {
            group.spent += f64::from(spent);
            group.relieved += if has_broken { meeting.whole_impulse() } else { 0.0 };
        }
    }
    let mut budget = destruction.settings.shatter_budget as usize;
    for sequel in sequels {
        match sequel {
            Sequel::Shatter { piece, leaf, point, group, impulse } => {
                let is_cut =
                    destruction.shatter_at(scene, piece.instance, leaf, point, &mut budget);
                // The next step's hit falls on the children.
                if let Some(group) = groups.get_mut(group as usize).filter(|_| is_cut) {
                    group.relieved += impulse;
                }
            }
            Sequel::Pockmark(piece, bullet) if budget > 0 => {
                budget = budget.saturating_sub(take_bullet(destruction, scene, piece, bullet));
            }
            Sequel::Pockmark(..) => {}
        }
    }
    groups.iter().filter(|group| group.relieved > 0.0).for_each(|group| group.refund(scene));
}

fn meetings<'a>(
    instances: &Instances,
    scene: &'a Scene,
    group_of: &mut Vec<u32>,
) -> (Vec<Meeting<'a>>, Vec<Group>) {
    let (mut meetings, mut groups) = (Vec::new(), Vec::<Group>::new());
    for contacts in scene.contacts.chunk_by(|a, b| a.bodies == b.bodies) {
        let bodies = contacts[0].bodies;
        let is_by_energy = |key: &PieceKey| instances[key.instance].settings.impact.is_by_energy();
        let pieces = bodies.map(|body| instances.piece_of(body).filter(is_by_energy));
        // The host may have asked for the contacts of rubble, which must change nothing.
        let is_watched = |key: &PieceKey| instances[key.instance].needs_contacts(key.number);
        if !pieces.iter().flatten().any(is_watched)
            || bodies
                .into_iter()
                .any(|body| instances.is_on_client(body) || scene.bodies[body].is_harmless())
        {
            continue;
        }
        let roots = bodies.map(|body| scene.root(body));
        let is_capped = pieces.into_iter().flatten().any(|key| {
            instances[key.instance].settings.impact.contact_cap == CONTACT_CAP_ALWAYS
                && scene.bodies[instances.piece(key).body].is_static()
        });
        let dynamic = roots.into_iter().find(|&root| scene.last_step().was_solved(root));
        if dynamic.is_none() && roots.iter().any(|&root| scene.bodies[root].is_character) {
            continue;
        }
        let mut group = NO_INDEX;
        if let Some(root) = dynamic.filter(|_| !is_capped) {
            group_of.resize(scene.bodies.slots() as usize, NO_INDEX);
            if group_of[root.slot as usize] == NO_INDEX {
                let new = Group::around(scene, root);
                new.members.iter().for_each(|it| group_of[it.slot as usize] = groups.len() as u32);
                groups.push(new);
            }
            group = group_of[root.slot as usize];
            let is_kinematic =
                |root: BodyKey| !scene.bodies[root].is_dynamic() && !scene.bodies[root].is_static();
            if let Some(side) = roots.into_iter().position(is_kinematic) {
                let turned = contacts.iter().map(|&it| if side == 0 { it } else { it.flipped() });
                turned.for_each(|contact| groups[group as usize].supply(scene, &contact));
            }
        }
        let impulse = contacts.iter().map(|contact| contact.impulse).sum();
        meetings.push(Meeting { contacts, pieces, impulse, group });
    }
    let members = groups.iter().flat_map(|group| &group.members);
    members.for_each(|member| group_of[member.slot as usize] = NO_INDEX);
    (meetings, groups)
}

/// Returns the energy that it used, and whether anything broke.
fn strike(
    breaker: &mut Breaker,
    scene: &Scene,
    meeting: &Meeting,
    hit: Hit,
    sequels: &mut Vec<Sequel>,
) -> (f32, bool) {
    let mut cheapest: Option<(PieceKey, usize, Vec<u32>, Breakage)> = None;
    for (side, key) in (0..).zip(meeting.pieces).filter_map(|(side, key)| Some((side, key?))) {
        let instance = &breaker.instances[key.instance];
        let (target, frame) =
            (instance.target(key.number), instance.piece(key.number).frame(scene));
        let direction = frame.rotation.inverse() * hit.push_on(side);
        let contacts: SmallVec<[Contact; 4]> = meeting.seen_from(side).collect();
        let (leaf, point) =
            (struck_chunk(scene, &contacts[0]), frame.inverse_transform_point(contacts[0].point));
        let bullet = Bullet { chunk: leaf, point, direction, energy: hit.energy };
        let other = &scene.bodies[scene.root(contacts[0].bodies[1])];
        if other.is_dynamic()
            && bullet.is_small_and_hard(target, (other.mass.mass, other.mass.reach), hit.speed)
        {
            sequels.push(Sequel::Pockmark(key, bullet));
            return (hit.energy, false);
        }
        if instance.shatters_under(key.number, leaf, hit.wearing_energy) {
            sequels.push(Sequel::Shatter {
                piece: key,
                leaf,
                point,
                group: meeting.group,
                impulse: meeting.whole_impulse(),
            });
            return (0.0, false);
        }
        // Most hits are far too weak for even the chunk that they touch, and need no search.
        let most = (hit.energy * PLUG_DISCOUNT).max(hit.wearing_energy / LEAST_WEAR);
        let blow = (direction, hit.force);
        if hit.energy < f32::INFINITY && target.cheapest_breakage(&[leaf], blow, most).is_none() {
            continue;
        }
        let touched = contacts.iter().filter(|_| hit.depth >= 0.0);
        let mut chunks: Vec<u32> = touched.map(|it| struck_chunk(scene, it)).collect();
        if target.structure.piece(key.number).chunks.len() > 1 || hit.depth < 0.0 {
            plug(scene, contacts[0].bodies, hit.push_on(side), hit.depth, &mut chunks);
        }
        chunks.dedup();
        if let Some(way) =
            target.cheapest_breakage(&chunks, blow, f32::MAX).filter(|_| !chunks.is_empty())
            && cheapest.as_ref().is_none_or(|(.., best)| way.cost < best.cost)
        {
            cheapest = Some((key, side, chunks, way));
        }
    }
    let Some((key, side, chunks, way)) = cheapest else { return (0.0, false) };
    if way.cost >= hit.energy {
        return (breaker.wear(key, &way, hit.wearing_energy), false);
    }
    // A ram does not feel what it breaks, and would otherwise leave it behind.
    let ram = (hit.energy == f32::INFINITY).then(|| meeting.seen_from(side).next()).flatten();
    let velocity = ram.map_or(Vector::ZERO, |contact| contact.relative_velocity);
    let velocity = breaker.instances.piece(key).frame(scene).rotation.inverse() * velocity;
    (breaker.knock_out(key, &chunks, &way, hit.energy - way.cost, velocity), true)
}
