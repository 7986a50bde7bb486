//! Chooses what to look at, from where, and for how long.

use std::collections::BTreeMap;

use glam::{DMat3, DQuat, DVec3};

use super::bounds::Bounds;
use super::raster::NOTHING;
use super::scene::{Placed, Scene};
use super::view::{Camera, FOCAL, View};

const MOMENTS: usize = 48;

/// The part of a scene, in space and time, in which something happens.
pub struct Subject {
    boxes: Vec<Bounds>,
    /// The nodes that move, or all if none does.
    actors: Vec<usize>,
    /// Seconds until nothing in view moves any more.
    pub duration: f32,
}

impl Subject {
    pub fn find(scene: &Scene) -> Self {
        let whole = scene.duration();
        let time = |moment: usize| whole * moment as f32 / MOMENTS as f32;
        let mut paths: BTreeMap<usize, Vec<(usize, Bounds)>> = BTreeMap::new();
        for moment in 0..=if whole > 0.0 { MOMENTS } else { 0 } {
            for placed in scene.at(time(moment)) {
                let (path, now) = (paths.entry(placed.node).or_default(), scene.bounds(&placed));
                if path.last().is_none_or(|(_, last)| has_moved(last, &now)) {
                    path.push((moment, now));
                }
            }
        }
        let (moving, still): (Vec<_>, Vec<_>) = paths.iter().partition(|(_, path)| path.len() > 1);
        let scenery: Vec<Bounds> = still.iter().map(|(_, path)| path[0].1).collect();
        if moving.is_empty() {
            let actors = paths.keys().copied().collect();
            return Self { boxes: without_backdrop(scenery), actors, duration: whole };
        }
        let starts: Vec<Bounds> = moving.iter().map(|(_, path)| path[0].1).collect();
        let mut steps: Vec<_> = moving.iter().flat_map(|(_, path)| path.iter().copied()).collect();
        drop_the_lost(&mut steps, &starts, &scenery);
        if moving.len() >= 20 {
            drop_strays(&mut steps);
        }
        let last_moment = steps.iter().map(|step| step.0).max().unwrap_or(MOMENTS);
        let mut boxes: Vec<Bounds> = steps.iter().map(|step| step.1).collect();
        let action = join(&boxes);
        let reach = action.diagonal();
        let is_a_prop =
            |part: &&Bounds| part.diagonal() < reach && part.distance(&action) < reach / 2.0;
        boxes.extend(scenery.iter().filter(is_a_prop));
        let actors = moving.iter().map(|(node, _)| **node).collect();
        Self { boxes, actors, duration: time((last_moment + 1).min(MOMENTS)) }
    }

    /// Of a few usual directions, the one that shows the actors best.
    pub fn best_direction(&self, scene: &Scene) -> [f64; 2] {
        let moments = [0.0, 0.5, 1.0].map(|share| scene.at(share * self.duration));
        let score = |(rank, direction): (usize, &[f64; 2])| {
            let camera = self.camera(scene, *direction, 1.5, 1.0);
            let seen: f64 = moments.iter().map(|placed| self.seen(scene, placed, &camera)).sum();
            // The earlier directions look better, so a later one must show clearly more.
            seen * 0.87f64.powi(rank as i32)
        };
        let directions = [
            [30.0, 22.0],
            [-30.0, 22.0],
            [65.0, 22.0],
            [150.0, 22.0],
            [-120.0, 22.0],
            [30.0, 55.0],
        ];
        let scores = directions.iter().enumerate().map(score);
        let best = scores.zip(directions).reduce(|a, b| if b.0 > a.0 { b } else { a });
        best.map_or(directions[0], |(_, direction)| direction)
    }

    /// Roots, so that seeing a little of each actor beats seeing a lot of one.
    fn seen(&self, scene: &Scene, placed: &[Placed], camera: &Camera) -> f64 {
        let view = View::new(scene, placed, camera);
        let mut samples = vec![0.0; scene.nodes.len()];
        for triangle in
            view.raster([240, 160], false).triangle.into_iter().filter(|t| *t != NOTHING)
        {
            samples[view.parts[view.triangles[triangle as usize].part as usize].node] += 1.0;
        }
        self.actors.iter().map(|node| f64::sqrt(samples[*node])).sum()
    }

    /// As near as it can be from that direction, in degrees, with the whole subject in view.
    pub fn camera(&self, scene: &Scene, [turn, tilt]: [f64; 2], aspect: f64, zoom: f64) -> Camera {
        const MARGIN: f64 = 0.88;
        let up = scene.up.unwrap_or(DVec3::Y);
        let axes = DMat3::from_quat(
            DQuat::from_rotation_arc(DVec3::Y, up)
                * DQuat::from_rotation_y(turn.to_radians())
                * DQuat::from_rotation_x(-tilt.to_radians()),
        );
        let corners = self.boxes.iter().flat_map(|part| part.corners());
        let points: Vec<DVec3> = corners.map(|corner| axes.transpose() * corner).collect();
        let whole: Bounds = points.iter().copied().collect();
        if whole.diagonal() == 0.0 {
            return Camera { axes, eye: axes.z_axis, distance: 1.0, radius: 1.0, up };
        }
        // Slides two opposite sides of the view's pyramid in until each touches a point. Gives
        // where they then meet: across the view, and back along it.
        let fit = |axis: usize, size: f64| {
            let slope = size / 2.0 / FOCAL;
            let touch = |sign: f64| {
                points.iter().map(|at| sign * at[axis] + slope * at.z).fold(f64::MIN, f64::max)
            };
            ((touch(1.0) - touch(-1.0)) / 2.0, (touch(1.0) + touch(-1.0)) / 2.0 / slope)
        };
        let back = fit(0, MARGIN * aspect).1.max(fit(1, MARGIN).1);
        // The axis with room to spare is centred by narrowing it until it fits from there too.
        let centre = |axis: usize, mut size: f64| {
            while size > 0.01 && fit(axis, size * 0.95).1 < back {
                size *= 0.95;
            }
            fit(axis, size).0
        };
        let (middle, radius) = (whole.centre().z, whole.diagonal() / 2.0);
        let distance = (back - middle) / zoom;
        let eye = DVec3::new(centre(0, MARGIN * aspect), centre(1, MARGIN), middle + distance);
        Camera { axes, eye: axes * eye, distance, radius, up }
    }
}

fn has_moved(before: &Bounds, now: &Bounds) -> bool {
    before.min.distance(now.min).max(before.max.distance(now.max)) > 0.01 * now.diagonal()
}

fn join(boxes: &[Bounds]) -> Bounds {
    boxes.iter().fold(Bounds::EMPTY, Bounds::joined)
}

/// Leaves out a floor or a planet that dwarfs everything on it.
fn without_backdrop(mut boxes: Vec<Bounds>) -> Vec<Bounds> {
    boxes.sort_by(|a, b| a.diagonal().total_cmp(&b.diagonal()));
    if let [rest @ .., largest] = boxes.as_slice()
        && !rest.is_empty()
        && largest.diagonal() > 4.0 * join(rest).diagonal()
    {
        boxes.pop();
    }
    boxes
}

/// Stops following what has fallen past all scenery, or flies through empty space.
fn drop_the_lost(steps: &mut Vec<(usize, Bounds)>, starts: &[Bounds], scenery: &[Bounds]) {
    let start = join(starts);
    let stage = join(scenery).joined(&start);
    let reach = start.diagonal() * if scenery.is_empty() { 3.0 } else { 0.3 };
    steps.retain(|(_, at)| at.distance(&stage) <= reach);
}

/// In a crowd, a few small things that fly far would leave the rest too small to see.
fn drop_strays(steps: &mut Vec<(usize, Bounds)>) {
    let quantile = |mut values: Vec<f64>, share: f64| {
        let place = ((values.len() - 1) as f64 * share) as usize;
        *values.select_nth_unstable_by(place, f64::total_cmp).1
    };
    let along = |axis| steps.iter().map(|step| step.1.centre()[axis]).collect();
    let middle = DVec3::from([0, 1, 2].map(|axis| quantile(along(axis), 0.5)));
    let away = |step: &(usize, Bounds)| step.1.centre().distance(middle);
    let limit = 1.3 * quantile(steps.iter().map(away).collect(), 0.85);
    let large = 2.5 * quantile(steps.iter().map(|step| step.1.diagonal()).collect(), 0.5);
    steps.retain(|step| away(step) <= limit || step.1.diagonal() > large);
}
