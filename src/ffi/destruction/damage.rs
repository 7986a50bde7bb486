//! Damage, explosions, fields and loads.

use crate::error::Status;
use crate::ffi::args;
use crate::ffi::guard::write;
use crate::id::{DestructibleId, WorldId};
use crate::types::destruction::{Damage, DamageField, Explosion};
use crate::types::{Position, Vec3};

/// Damages one destructible or, with a null handle, all that have collision. Health falls at once,
/// and the next step makes the pieces.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_apply_damage(
    world: WorldId,
    destructible: DestructibleId,
    damage: *const Damage,
) -> Status {
    write(world, |w| {
        let only = w.destruction.instances.optional_key(destructible)?;
        let damage = args::record(damage, "damage", Damage::default())?;
        w.destruction.damage(&mut w.scene, &mut w.events, only, &damage)
    })
}

/// Sets off a charge. It crushes what is near, and pushes bodies and characters, at once; the next
/// step makes the pieces that it throws. Whatever is solid gives cover. Subscribe to `EVENT_BLAST` to
/// hear what it reached, and how hard.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_world_explode(
    world: WorldId,
    explosion: *const Explosion,
) -> Status {
    write(world, |w| w.explode(&args::record(explosion, "explosion", Explosion::default())?))
}

/// Applies a field once, to one destructible or, with a null handle, to all that have collision.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn talus_destructible_apply_field(
    world: WorldId,
    destructible: DestructibleId,
    field: *const DamageField,
) -> Status {
    write(world, |w| {
        let only = w.destruction.instances.optional_key(destructible)?;
        w.destruction.breaker().apply_field(
            &w.scene,
            only,
            &args::record(field, "field", DamageField::default())?,
        )
    })
}

/// Loads a chunk for the next step with a force (N) that only stress feels: the weight of
/// something that is no body, such as a character. It does nothing while stress is off.
#[unsafe(no_mangle)]
pub extern "C" fn talus_destructible_apply_load(
    world: WorldId,
    destructible: DestructibleId,
    chunk: u32,
    force: Vec3,
    point: Position,
) -> Status {
    write(world, |w| {
        let (key, point) =
            (w.destruction.instances.key(destructible)?, w.scene.local_point(point, "point")?);
        w.destruction.add_load(&w.scene, key, chunk, point, force.checked("force")?)
    })
}
