//! Channels and presets, as they affect contacts.

use crate::support::*;

const GLASS: Channel = CHANNEL_FIRST_CUSTOM;

fn collision_of(sim: &Sim, body: BodyId) -> Collision {
    get!(talus_body_get_collision(sim.id, body))
}

fn preset_of(sim: &Sim, name: &str) -> Collision {
    get!(talus_preset_get_collision(sim.id, sim.preset(name)))
}

fn responding(channel: Channel, to: Channel, response: Response) -> Collision {
    let bit = |wanted| u64::from(response == wanted) << to;
    Collision {
        channel,
        blocks: bit(RESPONSE_BLOCK),
        overlaps: bit(RESPONSE_OVERLAP),
        ..Default::default()
    }
}

/// A floor, and a box that has gone to sleep on it.
fn resting() -> (Sim, BodyId, BodyId) {
    let sim = Sim::new();
    let (floor, body) = (sim.floor(), sim.add(dynamic(cube()), at(0.0, 0.5, 0.0)));
    sim.run(1.0);
    assert!(sim.asleep(body));
    (sim, floor, body)
}

fn falls(sim: &Sim, body: BodyId) -> bool {
    sim.run(1.0);
    sim.position(body).y < 0.0
}

#[test]
fn the_built_in_presets_are_those_of_the_specification() {
    let sim = Sim::new();
    let presets = [
        ("BlockAll", CHANNEL_WORLD_STATIC, ALL_CHANNELS, 0),
        ("BlockAllDynamic", CHANNEL_WORLD_DYNAMIC, ALL_CHANNELS, 0),
        ("OverlapAll", CHANNEL_WORLD_STATIC, 0, ALL_CHANNELS),
        ("overlapalldynamic", CHANNEL_WORLD_DYNAMIC, 0, ALL_CHANNELS),
        ("Pawn", CHANNEL_PAWN, ALL_CHANNELS, 0),
        ("Destructible", CHANNEL_DESTRUCTIBLE, ALL_CHANNELS, 0),
        ("VehicleWheel", CHANNEL_VEHICLE, 0, 0),
        ("Trigger", CHANNEL_TRIGGER, 0, ALL_CHANNELS),
    ];
    for (name, channel, blocks, overlaps) in presets {
        let found = preset_of(&sim, name);
        assert_eq!((found.channel, found.blocks, found.overlaps), (channel, blocks, overlaps));
    }
    assert_eq!(preset_of(&sim, "NoCollision").enabled, COLLISION_NONE);
    assert_eq!(list!(talus_world_get_presets(sim.id) -> PresetId).len(), 11);
    let types = [fixed(cube()), dynamic(cube())]
        .map(|def| collision_of(&sim, sim.add(def, Pose::default())).channel);
    assert_eq!(types, [CHANNEL_WORLD_STATIC, CHANNEL_WORLD_DYNAMIC]);
}

#[test]
fn two_bodies_collide_only_if_both_block_and_both_have_physics() {
    for (own, other) in (0..9).map(|i| (i / 3, i % 3)) {
        let (sim, floor, body) = resting();
        ok!(talus_body_set_collision(
            sim.id,
            body,
            &responding(CHANNEL_PAWN, CHANNEL_VEHICLE, own)
        ));
        ok!(talus_body_set_collision(
            sim.id,
            floor,
            &responding(CHANNEL_VEHICLE, CHANNEL_PAWN, other)
        ));
        assert_eq!(falls(&sim, body), own.min(other) != RESPONSE_BLOCK);
        assert_eq!(sim.def(body).preset, sim.preset("Custom"));
    }
    for (enabled, solid) in
        [(COLLISION_NONE, false), (COLLISION_QUERY_ONLY, false), (COLLISION_PHYSICS_ONLY, true)]
    {
        let (sim, floor, body) = resting();
        ok!(talus_body_set_collision(sim.id, floor, &Collision { enabled, ..Default::default() }));
        assert_eq!(falls(&sim, body), !solid);
    }
}

#[test]
fn editing_a_preset_changes_its_users_and_deleting_it_leaves_them_custom() {
    let (sim, floor, body) = resting();
    let preset = get!(talus_preset_create(sim.id, c("Trapdoor").as_ptr(), &Collision::default()));
    sim.edit(floor, |def| def.preset = preset);
    assert!(!falls(&sim, body));
    let open = responding(CHANNEL_VEHICLE, CHANNEL_PAWN, RESPONSE_BLOCK);
    ok!(talus_preset_set_collision(sim.id, preset, &open));
    assert!(falls(&sim, body));
    ok!(talus_preset_destroy(sim.id, preset));
    assert_eq!((sim.def(floor).preset, collision_of(&sim, floor)), (sim.preset("Custom"), open));
    sim.edit(floor, |def| def.user_data = 1);
    assert_eq!(collision_of(&sim, floor), open);
    sim.edit(floor, |def| def.preset = PresetId::default());
    assert_eq!(collision_of(&sim, floor), preset_of(&sim, "BlockAll"));
    refused!(talus_preset_destroy(sim.id, preset), STATUS_STALE_HANDLE);
    refused!(
        talus_preset_create(sim.id, c("pawn").as_ptr(), &open, &mut PresetId::default()),
        STATUS_INVALID_ARGUMENT,
        "already"
    );
}

#[test]
fn a_new_channel_starts_at_its_default_except_in_presets_over_all_channels() {
    let (sim, floor, body) = resting();
    ok!(talus_body_set_collision(sim.id, floor, &Collision::default()));
    let def = ChannelDef { default_response: RESPONSE_OVERLAP, ..Default::default() };
    ok!(talus_channel_set(sim.id, GLASS, c("Glass").as_ptr(), &def));
    assert_eq!(
        (GLASS, def),
        (
            get!(talus_channel_find(sim.id, c("GLASS").as_ptr())),
            get!(talus_channel_get_def(sim.id, GLASS))
        )
    );
    let response = |collision: Collision| {
        (collision.blocks >> GLASS & 1) * 2 + (collision.overlaps >> GLASS & 1)
    };
    assert_eq!(
        ["BlockAll", "VehicleWheel", "Ragdoll"].map(|name| response(preset_of(&sim, name))),
        [2, 0, 1]
    );
    assert_eq!(response(collision_of(&sim, floor)), 1);
    ok!(talus_body_set_collision(
        sim.id,
        body,
        &Collision { channel: GLASS, ..Default::default() }
    ));
    assert!(falls(&sim, body));

    let invalid = STATUS_INVALID_ARGUMENT;
    refused!(talus_channel_remove(sim.id, GLASS), invalid, "object type of a body");
    refused!(
        talus_channel_set(sim.id, CHANNEL_PAWN, c("Hero").as_ptr(), &def),
        invalid,
        "built-in Pawn"
    );
    refused!(talus_channel_set(sim.id, 32, c("Far").as_ptr(), &def), invalid, "channel is 32");
    let camera = Collision { channel: CHANNEL_CAMERA, ..Default::default() };
    refused!(talus_body_set_collision(sim.id, body, &camera), invalid, "trace channel");
    ok!(talus_body_destroy(sim.id, body));
    ok!(talus_channel_remove(sim.id, GLASS));
    refused!(talus_channel_find(sim.id, c("Glass").as_ptr(), &mut 0), STATUS_NOT_FOUND, "Glass");
}

#[test]
fn one_pair_can_be_ignored() {
    let (sim, floor, body) = resting();
    let other = sim.add(dynamic(cube()), at(3.0, 0.5, 0.0));
    ok!(talus_body_set_ignored(sim.id, floor, body, 1));
    let ignored: Bool = get!(talus_body_get_ignored(sim.id, body, floor));
    assert!(ignored == 1 && falls(&sim, body) && !falls(&sim, other));
    // A later body in the same slot inherits nothing.
    ok!(talus_body_destroy(sim.id, body));
    let heir = sim.add(dynamic(cube()), at(0.0, 0.5, 0.0));
    [1, 0]
        .into_iter()
        .for_each(|ignored| ok!(talus_body_set_ignored(sim.id, other, floor, ignored)));
    assert!(!falls(&sim, heir) && !falls(&sim, other));
}

#[test]
fn a_collider_can_have_a_preset_of_its_own() {
    let (sim, _, body) = resting();
    let preset = sim.preset("Trigger");
    let sensor =
        ColliderDef { shape: sphere(3.0), preset, offset: v(1.0, 0.0, 0.0), ..Default::default() };
    let _: ColliderId = get!(talus_collider_create(sim.id, body, &sensor));
    sim.run(1.0);
    assert_near!(point(sim.state(body).center_of_mass), vec3(0.0, 0.5, 0.0), 0.01);
}
