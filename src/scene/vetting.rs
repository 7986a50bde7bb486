//! Refuses a restored scene on which a call would never return, or would take all memory.
//!
//! Only a forged snapshot gives one. Other nonsense ends in a panic, which the guard contains.

use std::collections::BTreeSet;

use rapier3d::prelude::{IntegrationParameters, InteractionGraph};

use super::{Scene, Solver};
use crate::error::{Error, Result};
use crate::shape::{has_loop, has_looped_tree};
use crate::types::MAX_BODY_DEPTH;

fn require(holds: bool, otherwise: &str) -> Result {
    if holds { Ok(()) } else { Err(Error::bad_data(otherwise)) }
}

impl Scene {
    pub fn vet(&self) -> Result {
        for (key, body) in self.bodies.iter() {
            body.spec.def.validate()?;
            let has_a_top = self.ancestry(key).nth(MAX_BODY_DEPTH as usize + 1).is_none();
            let is_parent =
                body.children.iter().all(|&it| self.bodies[it].spec.parent == Some(key));
            require(has_a_top && is_parent, "parents and children do not form trees")?;
        }
        let mut known = BTreeSet::new();
        for shape in self.colliders.iter().flat_map(|(_, it)| [&it.shape, &it.spec.shape]) {
            let is_new = known.insert(std::ptr::from_ref(&**shape));
            require(!(is_new && has_looped_tree(&shape.geometry)), "a tree has a loop")?;
        }
        self.solver.vet()
    }
}

impl Solver {
    fn vet(&self) -> Result {
        let world = &self.world;
        let (own, usual) =
            (world.integration_parameters, Self::default().world.integration_parameters);
        let usual =
            IntegrationParameters { dt: own.dt, max_ccd_substeps: own.max_ccd_substeps, ..usual };
        require(own == usual, "the solver's settings are not this library's")?;
        for (_, body) in world.bodies.iter() {
            let iterations =
                body.additional_solver_iterations().max(body.additional_pgs_iterations());
            require(iterations < 256, "a body has too many iterations")?;
        }
        let mut shapes = world.colliders.iter().map(|(_, collider)| collider.shared_shape());
        let is_looped = has_loop(world.query_pipeline().bvh) || shapes.any(has_looped_tree);
        require(!is_looped, "a tree has a loop")?;
        let is_linked = is_well_linked(world.narrow_phase.contact_graph())
            && is_well_linked(world.narrow_phase.intersection_graph())
            && is_well_linked(world.impulse_joints.joint_graph());
        require(is_linked, "a list of contacts or joints is broken")
    }
}

/// Each edge must be once in the list of each of its ends, or removing a node never finishes.
fn is_well_linked<N: Copy, E>(graph: &InteractionGraph<N, E>) -> bool {
    let graph = graph.raw_graph();
    let edges = graph.raw_edges();
    [0u8, 1].into_iter().all(|end| {
        // Rapier does not export this type, so one can only be read.
        let direction = postcard::from_bytes(&[end]).expect("there are two directions");
        let mut unseen = edges.len();
        for node in 0..graph.raw_nodes().len() as u32 {
            let mut next = graph.first_edge(node.into(), direction);
            while let Some(at) = next {
                let owner =
                    edges.get(at.index()).map(|it| [it.source(), it.target()][end as usize]);
                if owner != Some(node.into()) || unseen == 0 {
                    return false;
                }
                (next, unseen) = (graph.next_edge(at, direction), unseen - 1);
            }
        }
        unseen == 0
    })
}
