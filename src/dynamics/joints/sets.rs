//! Divides joints into sets that share no dynamic body.

use super::Joint;
use super::pattern::is_net;
use crate::dynamics::Mover;
use crate::dynamics::islands::{top, unite};

#[derive(Default)]
pub struct Set<'a, 'b> {
    pub joints: Vec<&'a mut Joint<'b>>,
    /// Joints between two dynamic bodies, without those that only double another.
    links: usize,
    merges: usize,
    has_other_kinds: bool,
}

impl Set<'_, '_> {
    pub fn is_net_of_balls(&self) -> bool {
        !self.has_other_kinds && is_net(self.links, self.merges + 1)
    }
}

pub fn divide<'a, 'b>(joints: Vec<&'a mut Joint<'b>>, movers: &[Mover]) -> Vec<Set<'a, 'b>> {
    let mut above: Vec<u32> = (0..movers.len() as u32).collect();
    // For each joint, whether it is a link, and whether that joined two sets.
    let mut partners = vec![[u32::MAX; 2]; movers.len()];
    let classify = |joint: &&mut Joint| {
        let [a, b] = joint.bodies;
        let known = &mut partners[a.min(b) as usize];
        if known.contains(&a.max(b))
            || !(movers[a as usize].is_dynamic && movers[b as usize].is_dynamic)
        {
            return (false, false);
        }
        *known = [a.max(b), known[0]];
        (true, unite(&mut above, a, b))
    };
    let classes: Vec<(bool, bool)> = joints.iter().map(classify).collect();
    let (mut numbers, mut sets) = (vec![u32::MAX; movers.len()], Vec::<Set>::new());
    for (joint, (is_link, merges)) in joints.into_iter().zip(classes) {
        let number = &mut numbers[top(&mut above, joint.dynamic_end(movers)) as usize];
        if *number == u32::MAX {
            *number = sets.len() as u32;
            sets.push(Set::default());
        }
        let set = &mut sets[*number as usize];
        set.links += usize::from(is_link);
        set.merges += usize::from(merges);
        set.has_other_kinds |= !joint.plan.is_plain_ball();
        set.joints.push(joint);
    }
    sets
}
