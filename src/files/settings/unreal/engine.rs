//! What Unreal defines before a project changes anything.

use crate::types::{
    CHANNEL_CAMERA as CAMERA, CHANNEL_DESTRUCTIBLE as DESTRUCTIBLE, CHANNEL_PAWN as PAWN,
    CHANNEL_PHYSICS_BODY as PHYSICS_BODY, CHANNEL_VEHICLE as VEHICLE,
    CHANNEL_VISIBILITY as VISIBILITY, CHANNEL_WORLD_DYNAMIC as DYNAMIC,
    CHANNEL_WORLD_STATIC as STATIC, COLLISION_NONE as OFF, COLLISION_QUERY_AND_PHYSICS as FULL,
    COLLISION_QUERY_ONLY as QUERY, Channel, CollisionEnabled,
};

/// A channel that is neither ignored nor overlapped gets its default response.
pub struct Profile {
    pub name: &'static str,
    pub enabled: CollisionEnabled,
    pub channel: Channel,
    pub ignores: &'static [Channel],
    pub overlaps: &'static [Channel],
}

const fn profile(
    name: &'static str,
    enabled: CollisionEnabled,
    channel: Channel,
    ignores: &'static [Channel],
    overlaps: &'static [Channel],
) -> Profile {
    Profile { name, enabled, channel, ignores, overlaps }
}

const ALL: &[Channel] =
    &[STATIC, DYNAMIC, PAWN, VISIBILITY, CAMERA, PHYSICS_BODY, VEHICLE, DESTRUCTIBLE];
const ALL_BUT_STATIC: &[Channel] = ALL.split_at(1).1;
const ALL_BUT_VISIBILITY: &[Channel] =
    &[STATIC, DYNAMIC, PAWN, CAMERA, PHYSICS_BODY, VEHICLE, DESTRUCTIBLE];

pub const PROFILES: [Profile; 18] = [
    profile("NoCollision", OFF, STATIC, &[VISIBILITY, CAMERA], &[]),
    profile("BlockAll", FULL, STATIC, &[], &[]),
    profile("OverlapAll", QUERY, STATIC, &[], ALL),
    profile("BlockAllDynamic", FULL, DYNAMIC, &[], &[]),
    profile("OverlapAllDynamic", QUERY, DYNAMIC, &[], ALL),
    profile("IgnoreOnlyPawn", QUERY, DYNAMIC, &[PAWN, VEHICLE], &[]),
    profile("OverlapOnlyPawn", QUERY, DYNAMIC, &[CAMERA], &[PAWN, VEHICLE]),
    profile("Pawn", FULL, PAWN, &[VISIBILITY], &[]),
    profile("Spectator", QUERY, PAWN, ALL_BUT_STATIC, &[]),
    profile("CharacterMesh", QUERY, PAWN, &[PAWN, VEHICLE, VISIBILITY], &[]),
    profile("PhysicsActor", FULL, PHYSICS_BODY, &[], &[]),
    profile("Destructible", FULL, DESTRUCTIBLE, &[], &[]),
    profile("InvisibleWall", FULL, STATIC, &[VISIBILITY], &[]),
    profile("InvisibleWallDynamic", FULL, DYNAMIC, &[VISIBILITY], &[]),
    profile("Trigger", QUERY, DYNAMIC, &[VISIBILITY], ALL_BUT_VISIBILITY),
    profile("Ragdoll", FULL, PHYSICS_BODY, &[PAWN, VISIBILITY], &[]),
    profile("Vehicle", FULL, VEHICLE, &[], &[]),
    profile("UI", QUERY, DYNAMIC, &[], ALL_BUT_VISIBILITY),
];

pub const PROFILE_REDIRECTS: &[(&str, &str)] = &[
    ("BlockingVolume", "InvisibleWall"),
    ("InterpActor", "IgnoreOnlyPawn"),
    ("StaticMeshComponent", "BlockAllDynamic"),
    ("SkeletalMeshActor", "PhysicsActor"),
    ("InvisibleActor", "InvisibleWallDynamic"),
];

pub const CHANNEL_REDIRECTS: &[(&str, &str)] = &[
    ("Static", "WorldStatic"),
    ("Dynamic", "WorldDynamic"),
    ("VehicleMovement", "Vehicle"),
    ("PawnMovement", "Pawn"),
];
