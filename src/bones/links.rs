//! Links between chains: they keep their distance, and keep limbs from passing between.

use wide::f32x4;

use super::Blueprint;
use super::collide::{SLOP, Surroundings};
use super::lanes::{LANES, TINY, Vectors, all, clamp, each, mask};
use super::obstacle::{Form, Placed};
use crate::types::bones::RigLink;

/// How many unfinished packets a link is offered to.
const SEARCHED: usize = 16;

/// Four links that share no particle. Spare lanes repeat the first.
#[derive(Clone)]
pub struct Links {
    ends: [[u32; LANES]; 2],
    /// 1 for an end that can move, else 0.
    freedom: [f32x4; 2],
    radius: f32x4,
    shortest: f32x4,
    longest: f32x4,
    /// Zero for a link that does not collide.
    groups: [u64; LANES],
}

pub fn pack(blueprint: &Blueprint, slots: &[u32], swings: impl Fn(u32) -> bool) -> Vec<Links> {
    let ends = |link: &RigLink| [link.first, link.second];
    let mut fours: Vec<Vec<&RigLink>> = Vec::new();
    for link in blueprint.links.iter().filter(|link| swings(link.first) || swings(link.second)) {
        let is_apart = |other: &&RigLink| ends(other).iter().all(|end| !ends(link).contains(end));
        let start = fours.len().saturating_sub(SEARCHED);
        match fours[start..].iter_mut().find(|it| it.len() < LANES && it.iter().all(is_apart)) {
            Some(four) => four.push(link),
            None => fours.push(vec![link]),
        }
    }
    let pack = |four: &Vec<&RigLink>| {
        let link = |lane: usize| *four.get(lane).unwrap_or(&four[0]);
        let bones = |lane| ends(link(lane)).map(|end| &blueprint.bones[end as usize]);
        Links {
            ends: [0, 1].map(|end| std::array::from_fn(|at| slots[ends(link(at))[end] as usize])),
            freedom: [0, 1].map(|end| each(|at| swings(ends(link(at))[end]).into())),
            radius: each(|at| bones(at)[0].radius.min(bones(at)[1].radius)),
            shortest: each(|at| link(at).shortest),
            longest: each(|at| link(at).longest),
            groups: std::array::from_fn(|at| match link(at).collides {
                0 => 0,
                _ => bones(at)[0].collides_with & bones(at)[1].collides_with,
            }),
        }
    };
    fours.iter().map(pack).collect()
}

impl Links {
    #[inline(always)]
    fn gather(&self, particles: &[Vectors]) -> [Vectors; 2] {
        [Vectors::gather(particles, &self.ends[0]), Vectors::gather(particles, &self.ends[1])]
    }

    fn scatter(&self, [first, second]: [Vectors; 2], particles: &mut [Vectors]) {
        first.scatter(particles, &self.ends[0]);
        second.scatter(particles, &self.ends[1]);
    }

    pub fn keep_distance(&self, particles: &mut [Vectors], animated: &[Vectors]) {
        let ([first, second], [from, to]) = (self.gather(particles), self.gather(animated));
        let (length, along) = (second - first).length_and_direction(Vectors::default);
        let rest = (to - from).length();
        let excess = length - clamp(length, rest * self.shortest, rest * self.longest);
        let pull = along * (excess / (self.freedom[0] + self.freedom[1]));
        self.scatter([first + pull * self.freedom[0], second - pull * self.freedom[1]], particles);
    }

    pub fn collide(&self, particles: &mut [Vectors], earlier: &[Vectors], around: &Surroundings) {
        let mut ends = self.gather(particles);
        let low = ends[0].zip(ends[1], |a, b| a.fast_min(b) - self.radius);
        let high = ends[0].zip(ends[1], |a, b| a.fast_max(b) + self.radius);
        let mut has_moved = false;
        around.shapes.each_near(low, high, |at, shape| {
            let (Form::Round { inside: false, .. }, Some(groups)) = (shape.form, shape.groups)
            else {
                return;
            };
            let (share, away, girth) = nearest(shape, ends);
            let hit = (girth + self.radius - away.length()).simd_gt(all(SLOP))
                & mask(|lane| self.groups[lane] & groups != 0);
            if !hit.any() {
                return;
            }
            let mut normal = away.direction_or(Vectors::default);
            if let Some(before) = around.earlier.get(at) {
                let side = nearest(before, self.gather(earlier)).1.direction_or(|| normal);
                normal = side.or(normal, side.dot(normal).simd_lt(all(0.5)));
            }
            let depth = hit & (girth + self.radius - away.dot(normal));
            let shares = [(f32x4::ONE - share) * self.freedom[0], share * self.freedom[1]];
            // Near a fixed end no push can help, so the lever is limited.
            let lever = (shares[0] * shares[0] + shares[1] * shares[1]).fast_max(all(0.25));
            let push = normal * (depth / lever);
            ends = [ends[0] + push * shares[0], ends[1] + push * shares[1]];
            has_moved = true;
        });
        if has_moved {
            self.scatter(ends, particles);
        }
    }
}

/// How far along each line its nearest point to a round shape is, with that point's offset from
/// the shape's core and the shape's radius there.
#[inline(always)]
fn nearest(shape: &Placed, [first, second]: [Vectors; 2]) -> (f32x4, Vectors, f32x4) {
    let half_height = match shape.form {
        Form::Round { half_height, .. } => half_height,
        _ => 0.0,
    };
    let (start, line) = (first - Vectors::splat(shape.centre), second - first);
    let up = Vectors::splat(shape.axes.y_axis);
    let (square, rise, height) = (line.dot(line), line.dot(up), start.dot(up));
    let within = |share| clamp(share, f32x4::ZERO, f32x4::ONE);
    let toward = -start.dot(line);
    let share = within((toward + height * rise) / (square - rise * rise).fast_max(all(TINY)));
    let core = clamp(height + rise * share, all(-half_height), all(half_height));
    let share = within((toward + core * rise) / square.fast_max(all(TINY)));
    let (away, girth) = shape.away_from_core(start + line * share);
    (share, away, girth)
}
