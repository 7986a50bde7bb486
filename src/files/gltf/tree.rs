//! The node hierarchy: who is whose parent, and where each node ends up.

use glam::{DAffine3, DMat4, DQuat, DVec3};

use super::item;
use super::schema::{Node, Root};
use crate::error::{Error, Result};

pub struct Tree {
    pub parents: Vec<Option<usize>>,
    pub worlds: Vec<DAffine3>,
    /// The nodes of the default scene, parents first.
    pub scene: Vec<usize>,
}

impl Tree {
    pub fn new(json: &Root) -> Result<Self> {
        let nodes = &json.nodes;
        let parents = parents(nodes)?;
        let roots: Vec<usize> = (0..nodes.len()).filter(|&node| parents[node].is_none()).collect();
        let order = descend(nodes, &roots);
        let mut worlds = vec![None; nodes.len()];
        for &node in &order {
            let above = parents[node].and_then(|parent| worlds[parent]);
            let world: DAffine3 = above.unwrap_or(DAffine3::IDENTITY) * nodes[node].local();
            if !world.is_finite() {
                let cause = format!("{}: its transform is not finite", describe(nodes, node));
                return Err(Error::bad_data(cause));
            }
            worlds[node] = Some(world);
        }
        if let Some(node) = worlds.iter().position(Option::is_none) {
            // Only a cycle keeps a node from every root, and climbing far enough ends on it.
            let node = nodes.iter().fold(node, |node, _| parents[node].unwrap_or(node));
            let cause = format!("{} is its own ancestor: a cycle", describe(nodes, node));
            return Err(Error::bad_data(cause));
        }
        let mut scene = order;
        if json.scene.is_some() || !json.scenes.is_empty() {
            let mut is_shown = vec![false; nodes.len()];
            for &node in &item(&json.scenes, json.scene.unwrap_or(0), "scene")?.nodes {
                item(nodes, node, "the scene's node")?;
                is_shown[node] = true;
            }
            scene.retain(|&node| {
                is_shown[node] |= parents[node].is_some_and(|parent| is_shown[parent]);
                is_shown[node]
            });
        }
        Ok(Self { parents, worlds: worlds.into_iter().flatten().collect(), scene })
    }
}

fn parents(nodes: &[Node]) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; nodes.len()];
    for (parent, node) in nodes.iter().enumerate() {
        for &child in &node.children {
            item(nodes, child, "child node").map_err(|error| error.at(describe(nodes, parent)))?;
            if let Some(other) = parents[child].replace(parent) {
                return Err(Error::bad_data(format!(
                    "{} is a child twice, of nodes {other} and {parent}: a cycle or a shared node",
                    describe(nodes, child)
                )));
            }
        }
    }
    Ok(parents)
}

/// Depth first, and without recursion, since a file chooses the depth.
pub fn descend(nodes: &[Node], roots: &[usize]) -> Vec<usize> {
    let mut waiting: Vec<usize> = roots.iter().rev().copied().collect();
    let mut order = Vec::new();
    while let Some(node) = waiting.pop() {
        order.push(node);
        waiting.extend(nodes[node].children.iter().rev());
    }
    order
}

pub fn describe(nodes: &[Node], node: usize) -> String {
    describe_node(node, &nodes[node].name)
}

pub fn describe_node(node: usize, name: &str) -> String {
    match name {
        "" => format!("node {node}"),
        name => format!("node {node} ({name})"),
    }
}

impl Node {
    /// The transform into its parent's space.
    pub fn local(&self) -> DAffine3 {
        if let Some(matrix) = &self.matrix {
            return DAffine3::from_mat4(DMat4::from_cols_array(matrix));
        }
        DAffine3::from_scale_rotation_translation(
            self.scale.map_or(DVec3::ONE, DVec3::from),
            self.turn(),
            self.translation.map_or(DVec3::ZERO, DVec3::from),
        )
    }

    /// Its `rotation`, with length 1.
    pub fn turn(&self) -> DQuat {
        let unit = self.rotation.and_then(|parts| glam::DVec4::from(parts).try_normalize());
        unit.map_or(DQuat::IDENTITY, DQuat::from_vec4)
    }
}
