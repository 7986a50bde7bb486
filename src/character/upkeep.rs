//! Keeping characters true to a world that changes round them.

use xxhash_rust::xxh3::Xxh3;

use super::walker::Walker;
use super::{Character, Characters};
use crate::destruction::Destruction;
use crate::math::WorldVector;
use crate::scene::Scene;

impl Characters {
    /// Runs before the solver of every step.
    pub fn prepare(&mut self, scene: &mut Scene, _dt: f32) {
        self.all.iter().for_each(|(_, character)| character.press_floor(scene));
    }

    /// Has the stress solver feel, in the next step, those that stand on destructibles.
    pub fn load_structures(&self, scene: &Scene, destruction: &mut Destruction) {
        self.all.iter().for_each(|(_, character)| character.load_structure(scene, destruction));
    }

    /// Runs at the end of every call that writes, before `scene.changes` is cleared. In a step
    /// `stepped` is true.
    pub fn notice(&mut self, scene: &mut Scene, stepped: bool) {
        if self.all.is_empty() {
            return;
        }
        if std::mem::take(&mut self.recentred) {
            self.all.iter_mut().for_each(|(_, character)| character.take_new_origin(scene));
        }
        self.disturbed |= !scene.changes.is_empty();
        for at in 0..scene.changes.len() {
            let body = scene.changes[at].0;
            let Some(&key) = self.by_body.get(&body) else { continue };
            if !scene.bodies.contains(body) {
                self.by_body.remove(&body);
                self.all.remove(key);
            } else if scene.bodies[body].pose.translation != self.all[key].feet {
                scene.settle();
                self.all[key].look_for_floor(scene);
            }
        }
        if stepped && (std::mem::take(&mut self.disturbed) || !scene.stepped.is_empty()) {
            self.follow_step(scene);
        }
    }

    fn follow_step(&mut self, scene: &mut Scene) {
        for at in 0..scene.contacts.len() {
            for contact in [scene.contacts[at], scene.contacts[at].flipped()] {
                let Some(&key) = self.by_body.get(&contact.bodies[0]) else { continue };
                if scene.bodies.contains(contact.bodies[1])
                    && self.all[key].check_fit(scene).is_ok()
                {
                    self.all[key].take_knock(scene, &contact);
                }
            }
        }
        for (_, character) in self.all.iter_mut() {
            if character.check_fit(scene).is_err() {
                character.floor = None;
                continue;
            }
            scene.settle();
            let mut walker = Walker::new(scene, character);
            let before = walker.pose();
            walker.catch_up(character.floor);
            let (pose, Walker { floor, momentum, .. }) = (walker.pose(), walker);
            // A floor that only carries it has no need to wake.
            character.feet = pose.translation;
            if character.arrive(scene, pose, floor, momentum).is_ok() && pose != before {
                // The step moved it, so it is interpolated and swept for overlaps like any other.
                scene.bodies[character.body].come_from(before);
                scene.stepped.push(character.body);
            }
        }
    }

    /// After recentring, which added `shift` to every position around the origin.
    pub fn shift(&mut self, shift: WorldVector) {
        self.recentred = !self.all.is_empty();
        for floor in self.all.iter_mut().filter_map(|(_, character)| character.floor.as_mut()) {
            for point in [&mut floor.footing.point, &mut floor.found.impact.point] {
                *point = (point.as_dvec3() + shift).as_vec3();
            }
        }
    }

    /// Takes the place of `replaced` after a restore.
    pub fn succeed(&mut self, replaced: &Self, same_world: bool) {
        self.all.succeed(&replaced.all, same_world);
    }

    /// Their poses are in the hash as their bodies'.
    pub fn hash_into(&self, hasher: &mut Xxh3) {
        for (_, Character { def, momentum, crouched, floor, .. }) in self.all.iter() {
            hasher.update(bytemuck::bytes_of(def));
            hasher.update(bytemuck::bytes_of(&momentum.to_array()));
            hasher.update(&[u8::from(*crouched), u8::from(floor.is_some())]);
        }
    }
}

impl Character {
    fn take_new_origin(&mut self, scene: &Scene) {
        self.feet = scene.bodies[self.body].pose.translation;
        if let Some(floor) = &mut self.floor {
            floor.base = scene.bodies.get(floor.footing.body).map_or(floor.base, |base| base.pose);
        }
    }

    /// After the host has put its body somewhere. It stays exactly there until it next moves.
    fn look_for_floor(&mut self, scene: &Scene) {
        let mut walker = Walker::new(scene, self);
        self.feet = walker.feet;
        walker.find_floor(0.0);
        self.floor = walker.floor;
    }
}
