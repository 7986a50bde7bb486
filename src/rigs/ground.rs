//! The floor under a character: the host's word, else its controller's, else a trace.

use super::board::Report;
use super::search::{Found, Origin, object_types};
use super::view::Onlooker;
use crate::bones::Form;
use crate::id::BodyId;
use crate::math::{Rotation, Vector};
use crate::scene::Collider;
use crate::spatial::Impact;
use crate::types::bones::*;

const THICKNESS: f32 = 0.2;
/// How many attachment parents are searched above the owner.
const PARENTS: usize = 8;

/// Where a character stands, and the ball that its bones are in. In the scene's coordinates.
#[derive(Clone, Copy)]
pub struct Stance {
    pub origin: Vector,
    pub centre: Vector,
    pub radius: f32,
}

/// A point and a normal.
type Floor = (Vector, Vector);

pub fn find(
    onlooker: &Onlooker,
    def: &GatherDef,
    stance: Stance,
    stats: &mut GatherStats,
) -> Option<Found> {
    let (view, scene) = (onlooker.view, onlooker.view.scene);
    let lineage =
        || onlooker.owner.into_iter().flat_map(|it| scene.bodies.ancestry(it).take(PARENTS + 1));
    let reported = match view.board.first_report(lineage().map(|key| scene.bodies.handle(key))) {
        Some(Report::NoGround) => return None,
        Some(Report::At(point, normal)) => Some((onlooker.local(point), normal)),
        Some(Report::On(floor, point, normal)) => floor.key(scene).map(|key| {
            let pose = &scene.bodies[key].pose;
            (pose * point, pose.rotation * normal)
        }),
        Some(Report::Unknown) | None => None,
    };
    let controlled = || lineage().find_map(|key| view.characters.floor_of(key)).flatten();
    let from = |source| move |floor| (floor, source);
    let ((point, normal), source) = (reported.map(from(GROUND_SOURCE_REPORT)))
        .or_else(|| controlled().map(from(GROUND_SOURCE_CHARACTER)))
        .or_else(|| trace(onlooker, def, stance, stats).map(from(GROUND_SOURCE_TRACE)))?;
    stats.ground = source;
    let height = (stance.centre - point).dot(normal);
    let centre = stance.centre - normal * (height + 0.5 * THICKNESS);
    let pose = (scene.origin + centre.as_dvec3(), Rotation::from_rotation_arc(Vector::Y, normal));
    Some(Found {
        origin: Origin::Ground,
        name: (0, 0),
        body: BodyId::default(),
        form: Form::Box(Vector::new(stance.radius, 0.5 * THICKNESS, stance.radius)),
        poses: [pose; 2],
        presence: 1.0,
    })
}

/// Straight over the character's origin, so that a table under its hair is not its floor.
fn trace(
    onlooker: &Onlooker,
    def: &GatherDef,
    Stance { origin, centre, radius }: Stance,
    stats: &mut GatherStats,
) -> Option<Floor> {
    let down = onlooker.gravity(centre).try_normalize()?;
    let column = origin + down * (centre - origin).dot(down);
    // A host may keep its character at zero and move the bones instead.
    let start = if column.distance(centre) <= radius { column } else { centre };
    let types = object_types(def) | object_types(&GatherDef::default());
    let wanted = |collider: &Collider| {
        types >> collider.filter.channel & 1 == 1
            && onlooker.view.skeleton_of(collider.body).is_none()
    };
    stats.ground_traces += 1;
    let mut nearest = None::<Impact>;
    onlooker.cast((start, 0.0), (down, 2.0 * radius), wanted, |impact| {
        if !impact.inside && nearest.is_none_or(|nearest| impact.distance < nearest.distance) {
            nearest = Some(impact);
        }
    });
    nearest.map(|impact| (impact.point, impact.normal))
}
