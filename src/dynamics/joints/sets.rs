//! Divides joints into sets that share no dynamic body.

use super::Joint;
use super::pattern::{Topology, is_net};
use crate::dynamics::islands::{top, unite};

#[derive(Default)]
pub struct Set<'a, 'b> {
    pub joints: Vec<&'a mut Joint<'b>>,
    /// Its movers, in the order of its `Layout`.
    pub bodies: Vec<u32>,
    /// Joints between two dynamic bodies, without those that only double another.
    links: usize,
    merges: usize,
    has_other_kinds: bool,
}

/// All that sets must have in common to be solved side by side.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Layout {
    /// For each joint, the places of its bodies.
    pub ends: Vec<[usize; 2]>,
    pub is_dynamic: Vec<bool>,
    kinds: Vec<u32>,
}

impl Layout {
    /// All that cannot be moved counts as one body.
    pub fn has_loop(&self) -> bool {
        let dynamic = self.is_dynamic.iter().filter(|&&is_dynamic| is_dynamic).count();
        self.ends.len() >= self.is_dynamic.len().min(dynamic + 1)
    }

    /// `set` is any that has it.
    pub fn topology(&self, set: &Set) -> Topology {
        let mut topology = Topology::new();
        for ((joint, ends), number) in set.joints.iter().zip(&self.ends).zip(0..) {
            let ends = ends.map(|end| self.is_dynamic[end].then_some(end as u32));
            topology.extend(joint.plan.blocks().map(|_| (number, ends)));
        }
        topology
    }
}

impl Set<'_, '_> {
    /// Lists its bodies. `places` is by mover, and is all `u32::MAX` before and after.
    pub fn lay_out(&mut self, layout: &mut Layout, places: &mut [u32]) {
        layout.ends.clear();
        layout.is_dynamic.clear();
        layout.kinds.clear();
        self.bodies.reserve(self.joints.len() + 1);
        for joint in &self.joints {
            let ends = [0, 1].map(|side| {
                let place = &mut places[joint.bodies[side] as usize];
                if *place == u32::MAX {
                    *place = self.bodies.len() as u32;
                    self.bodies.push(joint.bodies[side]);
                    layout.is_dynamic.push(joint.is_dynamic[side]);
                }
                *place as usize
            });
            layout.ends.push(ends);
            layout.kinds.extend(joint.plan.kinds());
        }
        self.bodies.iter().for_each(|&body| places[body as usize] = u32::MAX);
    }

    pub fn is_net(&self) -> bool {
        is_net(self.links, self.merges + 1)
    }

    pub fn is_net_of_balls(&self) -> bool {
        !self.has_other_kinds && self.is_net()
    }
}

pub fn divide<'a, 'b>(joints: Vec<&'a mut Joint<'b>>, movers: usize) -> Vec<Set<'a, 'b>> {
    let mut above: Vec<u32> = (0..movers as u32).collect();
    // For each joint, whether it is a link, and whether that joined two sets.
    let mut partners = vec![[u32::MAX; 2]; movers];
    let classify = |joint: &&mut Joint| {
        let [a, b] = joint.bodies;
        let known = &mut partners[a.min(b) as usize];
        if known.contains(&a.max(b)) || joint.is_dynamic != [true; 2] {
            return (false, false);
        }
        *known = [a.max(b), known[0]];
        (true, unite(&mut above, a, b))
    };
    let classes: Vec<(bool, bool)> = joints.iter().map(classify).collect();
    let (mut numbers, mut sets) = (vec![u32::MAX; movers], Vec::<Set>::new());
    for (joint, (is_link, merges)) in joints.into_iter().zip(classes) {
        let number = &mut numbers[top(&mut above, joint.dynamic_end()) as usize];
        if *number == u32::MAX {
            *number = sets.len() as u32;
            sets.push(Set::default());
        }
        let set = &mut sets[*number as usize];
        set.links += usize::from(is_link);
        set.merges += usize::from(merges);
        set.has_other_kinds |= !joint.is_plain_ball;
        set.joints.push(joint);
    }
    sets
}
