//! The equations of one structure: everything that does not change with its loads.

use std::sync::Arc;

use glam::DVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::block::{Six, Symmetric};
use super::graph::Graph;
use super::grouping::Groups;
use super::multilevel::Level;
use super::relief::FreeIsland;
use super::{Bond, BondForce, Load, Meter, Node, WORLD};

pub struct System {
    pub nodes: Vec<Node>,
    pub bonds: Vec<Bond>,
    reduction: u32,
    /// The point that motions and wrenches are taken about.
    pub origin: DVec3,
    /// The nodes that graph reduction merged. Each group has six unknowns.
    pub groups: Groups,
    pub free: Vec<FreeIsland>,
}

#[derive(Clone)]
pub struct Equations {
    pub system: Arc<System>,
    /// Most of their memory. Forces can be read without it.
    pub level: Option<Arc<Level>>,
}

impl Equations {
    pub async fn new(nodes: Vec<Node>, bonds: Vec<Bond>, reduction: u32, meter: &Meter) -> Self {
        let origin = nodes.iter().map(|node| node.centroid.as_dvec3()).sum::<DVec3>()
            / nodes.len().max(1) as f64;
        let beam = |bond: usize| Beam::new(&bonds[bond], &nodes, origin);
        let ground = nodes.len() as u32;
        let count = bonds.len();
        let ends = |bond: usize| bonds[bond].nodes.map(|node| node.min(ground));
        let mut pairs = meter.collect(count, 2 * count, ends).await;
        let mut strengths = Vec::new();
        if reduction > 0 {
            strengths = meter.collect(count, 8 * count, |bond| beam(bond).sliding[0]).await;
        }
        let groups = Groups::new(nodes.len(), &pairs, &strengths, reduction, meter).await;

        // One spring holds each free island. Its loads balance, so the spring carries nothing.
        let free = FreeIsland::find(&nodes, &pairs, origin, meter).await;
        let pins: Vec<_> = free.iter().map(|island| island.members[0]).collect();
        pairs.extend(pins.iter().map(|&node| [node, ground]));
        pairs.iter_mut().for_each(|pair| *pair = groups.ends(*pair));
        let mut stiffest = Beam::UNIT;
        if !pins.is_empty() {
            meter.each(count, 8 * count, |bond| stiffest.stiffen_to(&beam(bond))).await;
        }

        let add = |index: usize, spring: &mut Symmetric| match index.checked_sub(count) {
            Some(pin) => {
                let centroid = nodes[pins[pin] as usize].centroid.as_dvec3() - origin;
                Beam { centroid, ..stiffest }.add_to(spring);
            }
            None => beam(index).add_to(spring),
        };
        let graph = Graph::new(groups.count, &pairs, (add, 20), meter).await;
        let level = Level::new(graph, meter).await;
        let system = System { nodes, bonds, reduction, origin, groups, free };
        Self { system: Arc::new(system), level: Some(Arc::new(level)) }
    }
}

impl System {
    /// One for each group, and one for the ground.
    pub async fn zeros(&self, meter: &Meter) -> Vec<Six> {
        meter.collect(self.groups.count + 1, 3 * self.groups.count, |_| Six::ZERO).await
    }

    pub fn group(&self, node: u32) -> usize {
        self.groups.of[(node as usize).min(self.nodes.len())] as usize
    }

    /// The wrench on each group.
    pub async fn wrenches(&self, loads: &[Load], meter: &Meter) -> Vec<Six> {
        let wrench = |at: usize| {
            let (node, load) = (&self.nodes[at], &loads[at]);
            Six::force_at(node.centroid.as_dvec3() - self.origin, load.force.as_dvec3())
                + Six::new(DVec3::ZERO, load.torque.as_dvec3())
        };
        let mut wrenches = meter.collect(loads.len(), 4 * loads.len(), wrench).await;
        for island in &self.free {
            meter.spend(4 * island.members.len()).await;
            island.relieve(&self.nodes, self.origin, &mut wrenches);
        }
        let mut sums = self.zeros(meter).await;
        for (wrench, &group) in wrenches.into_iter().zip(&self.groups.of) {
            sums[group as usize] += wrench;
        }
        sums
    }

    pub fn force(&self, bond: usize, motions: &[Six]) -> BondForce {
        let bond = &self.bonds[bond];
        let [first, second] = bond.nodes.map(|node| motions[self.group(node)]);
        Beam::new(bond, &self.nodes, self.origin).force(&(second - first))
    }
}

/// Only the description is saved. The same equations are built from it again.
impl Serialize for Equations {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let System { nodes, bonds, reduction, .. } = &*self.system;
        (nodes, bonds, reduction).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Equations {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (nodes, bonds, reduction): (Vec<Node>, Vec<Bond>, u32) =
            Deserialize::deserialize(deserializer)?;
        let missing = |node: u32| node != WORLD && node as usize >= nodes.len();
        if bonds.iter().flat_map(|bond| bond.nodes).any(missing) {
            return Err(serde::de::Error::custom("a stress bond names a missing node"));
        }
        Ok(Meter::unlimited(async |meter| Self::new(nodes, bonds, reduction, meter).await))
    }
}

/// A bond as six springs at its centroid, along and about its normal and its section's axes.
#[derive(Clone, Copy)]
struct Beam {
    centroid: DVec3,
    axes: [DVec3; 3],
    sliding: [f64; 3],
    turning: [f64; 3],
}

impl Beam {
    const UNIT: Self =
        Self { centroid: DVec3::ZERO, axes: DVec3::AXES, sliding: [1.0; 3], turning: [1.0; 3] };

    fn new(bond: &Bond, nodes: &[Node], origin: DVec3) -> Self {
        let section = &bond.section;
        let [from, to] =
            bond.nodes.map(|end| nodes.get(end as usize).map_or(bond.centroid, |n| n.centroid));
        // Concave chunks can share a centroid, and a bond can be a sliver: neither may be singular.
        let area = f64::from(section.area).max(1e-12);
        let length = f64::from(from.distance(to)).max(0.01 * area.sqrt());
        let [young, shear] = [bond.young, bond.shear].map(|modulus| f64::from(modulus) / length);
        let centroid = bond.centroid.as_dvec3() - origin;
        let least = area * (1e-11 * centroid.length_squared() + 1e-6 * area);
        let [across_u, across_v] = section.second_moments;
        let [twist, about_u, about_v] =
            [section.torsion_constant(), across_v, across_u].map(|i| f64::from(i).max(least));
        let (normal, axis) = (section.normal.as_dvec3(), section.axis.as_dvec3());
        Self {
            centroid,
            axes: [normal, axis, normal.cross(axis)],
            sliding: [young * area, shear * area, shear * area],
            turning: [shear * twist, young * about_u, young * about_v],
        }
    }

    /// Makes it at least as stiff every way as another is any way.
    fn stiffen_to(&mut self, other: &Self) {
        self.sliding = [self.sliding[0].max(other.sliding[0]); 3];
        self.turning = [other.turning.into_iter().fold(self.turning[0], f64::max); 3];
    }

    fn add_to(&self, spring: &mut Symmetric) {
        for (i, &axis) in self.axes.iter().enumerate() {
            spring.add_spring(&Six::force_at(self.centroid, axis), self.sliding[i]);
            spring.add_spring(&Six::new(DVec3::ZERO, axis), self.turning[i]);
        }
    }

    fn force(&self, stretch: &Six) -> BondForce {
        let resist = |motion: DVec3, stiffness: [f64; 3]| {
            let along = |i: usize| self.axes[i] * (self.axes[i].dot(motion) * stiffness[i]);
            (along(0) + along(1) + along(2)).as_vec3()
        };
        BondForce {
            force: resist(stretch.at(self.centroid), self.sliding),
            moment: resist(stretch.angular(), self.turning),
        }
    }
}
