//! Setting up, solving and judging one load case, from a copy of all that it needs. The piece may
//! then change while the work goes on, so that steady damage cannot starve it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Bearing, Layout, Reaches, Statics, Undermining};
use crate::fracture::{Asset, Settings, Target};
use crate::id::Shared;
use crate::math::Vector;
use crate::stress::{Load, Meter};
use crate::types::NO_INDEX;

#[derive(Serialize, Deserialize)]
pub enum Gravity {
    Uniform(Vector),
    ByNode(Vec<Vector>),
}

#[derive(Serialize, Deserialize)]
pub struct PointLoad {
    pub node: u32,
    pub point: Vector,
    pub force: Vector,
    pub torque: Vector,
}

/// In the asset's frame.
#[derive(Serialize, Deserialize)]
pub struct Loads {
    pub gravity: Gravity,
    pub spin: Vector,
    pub centre: Vector,
    pub points: Vec<PointLoad>,
}

#[derive(Serialize, Deserialize)]
pub struct Survey {
    pub(super) asset: Shared<Asset>,
    pub(super) settings: Settings,
    /// Unless the last survey's still holds. With each node's place in that one.
    layout: Option<(Arc<Layout>, Vec<u32>)>,
    /// Of each of the layout's bonds.
    pub(super) health: Vec<f32>,
    /// Unless the last survey's still hold.
    pub loads: Option<Loads>,
    pub is_moving: bool,
    /// Whether bearings may lift and settle before anything fails.
    pub may_reseat: bool,
    pub undermining: Option<Undermining>,
}

/// What comes of a load case.
#[derive(Default)]
pub struct Verdict {
    /// Bonds that break, and closed cracks that gape.
    pub opened: Vec<u32>,
    pub crushed: Vec<u32>,
    /// The chunks of the undermined zones that `opened` cuts loose.
    pub shed: Vec<u32>,
    /// The chunks whose bearings lift or settle. If there are any, nothing fails yet.
    pub reseated: Vec<u32>,
    /// If they had to be worked out.
    pub intact_reaches: Option<Arc<Reaches>>,
}

impl Survey {
    /// `last` is the piece's last solution, and `is_current` whether it still has that layout.
    pub fn new(
        asset: &Shared<Asset>,
        target: Target,
        bearings: &[Bearing],
        (last, is_current): (Option<&Statics>, bool),
    ) -> Self {
        let kept = last.filter(|_| is_current).map(|last| last.layout.clone());
        let layout = kept.clone().unwrap_or_else(|| Arc::new(Layout::of(target, bearings)));
        let health = |&bond: &u32| target.structure.bond_health[bond as usize];
        let places = || last.map(|last| layout.places_in(&last.layout, target)).unwrap_or_default();
        Self {
            asset: asset.clone(),
            settings: target.settings.clone(),
            health: layout.bonds.iter().map(health).collect(),
            layout: kept.is_none().then(|| (layout.clone(), places())),
            loads: None,
            is_moving: false,
            may_reseat: true,
            undermining: None,
        }
    }

    pub fn has_new_layout(&self) -> bool {
        self.layout.is_some()
    }

    pub async fn run(
        self: Arc<Self>,
        last: Option<Arc<Statics>>,
        meter: Meter,
    ) -> (Arc<Statics>, Verdict) {
        let mut statics = match (&self.layout, last) {
            (None, last) => last.expect("a survey with no layout follows another"),
            (Some((layout, places)), last) => {
                let mut new =
                    Statics::new(&self.asset, &self.settings, layout.clone(), &meter).await;
                if let Some(last) = last {
                    let place = |node: usize| Some(places[node]).filter(|&at| at != NO_INDEX);
                    let place = |node: usize| place(node).map(|at| at as usize);
                    new.solver.start_from(&last.solver, place, &meter).await;
                }
                Arc::new(new)
            }
        };
        if let Some(loads) = &self.loads {
            let on_nodes = loads.on_nodes(&statics, &meter).await;
            Arc::make_mut(&mut statics).solver.solve(&on_nodes, &meter).await;
        }
        let verdict = self.judge(&statics, &meter).await;
        (statics, verdict)
    }
}

impl Loads {
    async fn on_nodes(&self, statics: &Statics, meter: &Meter) -> Vec<Load> {
        let nodes = statics.solver.nodes();
        let own = |at: usize| {
            let gravity = match &self.gravity {
                Gravity::Uniform(gravity) => *gravity,
                Gravity::ByNode(each) => each[at],
            };
            nodes[at].weight(gravity) + nodes[at].spin(self.spin, self.centre)
        };
        let mut loads = meter.collect(nodes.len(), 4 * nodes.len(), own).await;
        for &PointLoad { node, point, force, torque } in &self.points {
            loads[node as usize] +=
                nodes[node as usize].push(point, force) + Load { force: Vector::ZERO, torque };
        }
        loads
    }
}
