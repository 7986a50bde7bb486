// Queries, destruction, fracture, files and replays.

#include "harness.h"

static void queries(Stage stage) {
    DEFAULTS(TalusProbe, probe, probe);
    TalusHit hits[2];
    uint32_t count;
    const TalusBodyId block = add_static(stage, stage.cube, at(0, 0.5, 0));
    probe.radius = 0.25f;
    probe.pose = at(0, 5, 0);
    OK(query_sweep, stage.world, &probe, NULL, NONE, ARRAY(hits), &count);
    EXPECT(count == 1 && hits[0].body.bits == block.bits);
    NEAR(hits[0].distance, 3.75, 1e-4);

    TalusProbe probes[] = {probe, probe};
    probes[1].pose = at(0, 1.1, 0);
    OK(query_overlap_batch, stage.world, ARRAY(probes), NULL, NONE, hits, 1, sizeof *hits);
    EXPECT(!hits[0].found && hits[1].found);
}

static void debugging(Stage stage) {
    TalusDebugLine lines[64];
    char text[512];
    uint32_t count;
    OK(world_get_debug_lines, stage.world, NULL, ARRAY(lines), &count);
    EXPECT(count == 12);
    const TalusBodyId body = add_dynamic(stage, stage.cube, at(0, 0.5, 0));
    OK(debug_explain_pair, stage.world, body, stage.floor, text, sizeof text, &count);
    EXPECT(count > 0 && count == strlen(text));
}

// Puts a cube-shaped asset on the floor, breaks all its bonds, and returns how many pieces it made.
static uint32_t smash(Stage stage, TalusAssetId asset) {
    DEFAULTS(TalusDestructibleDef, destructible_def, def);
    DEFAULTS(TalusDestructibleState, destructible_state, state);
    DEFAULTS(TalusStressSettings, stress_settings, stress);
    DEFAULTS(TalusDamage, damage, damage);
    TalusDestructibleId block;
    TalusChunkState chunks[64];
    uint32_t count;
    OK(asset_create_anchored, asset, NULL, &def.asset);
    def.pose = at(0, 0.5, 0);
    OK(destructible_create, stage.world, &def, NULL, &block);
    OK(asset_release, def.asset);
    stress.enabled = 1;
    OK(destructible_set_stress_settings, stage.world, block, &stress);
    run_steps(stage, 2);
    OK(destructible_get_state, stage.world, block, &state);
    EXPECT(state.pieces == 1);

    damage.inner_radius = damage.outer_radius = 5;
    OK(destructible_apply_damage, stage.world, block, &damage);
    run_steps(stage, 3);
    OK(destructible_get_state, stage.world, block, &state);
    OK(world_drain_chunks, stage.world, ARRAY(chunks), &count);
    EXPECT(count >= state.pieces);
    NEAR(state.mass, 2400, 1);
    OK(destructible_destroy, stage.world, block);
    return state.pieces;
}

static void destruction(Stage stage) {
    DEFAULTS(TalusPartDef, part_def, part);
    TalusAssetId made, loaded;
    part.shape = stage.cube;
    part.cells = 8;
    OK(asset_create_voronoi, &part, 1, sizeof part, 1, &made);
    SAVED(asset_save_bytes, made, NULL);
    OK(asset_load_bytes, bytes, length, NULL, &loaded);
    EXPECT(smash(stage, loaded) == 8);
    OK(asset_release, made);
    OK(asset_release, loaded);
    free(bytes);
}

static void fracture(Stage stage) {
    const char cube[] = "v -.5 -.5 -.5\nv .5 -.5 -.5\nv .5 .5 -.5\nv -.5 .5 -.5\n"
                        "v -.5 -.5 .5\nv .5 -.5 .5\nv .5 .5 .5\nv -.5 .5 .5\n"
                        "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 3 4 8 7\nf 2 3 7 6\nf 1 5 8 4\n";
    DEFAULTS(TalusFractureDef, fracture_def, def);
    TalusSolidId solid;
    TalusAssetId asset;
    def.cells = 6;
    OK(solid_load_bytes, (const uint8_t*)cube, strlen(cube), NULL, &solid);
    OK(solid_fracture, solid, &def, NONE, &asset);
    EXPECT(smash(stage, asset) == 6);
    OK(solid_release, solid);
    OK(asset_release, asset);
}

static void levels(Stage stage) {
    Stage copy = stage;
    TalusLevelId level;
    TalusLevelBody bodies[4];
    uint32_t count;
    add_dynamic(stage, stage.cube, at(0, 2, 0));
    SAVED(level_save_bytes, stage.world);
    OK(world_create, NULL, &copy.world);
    REFUSED(TALUS_STATUS_BAD_DATA, "", level_load_bytes, copy.world, bytes, length / 2, NULL,
            &level);
    OK(level_load_bytes, copy.world, bytes, length, NULL, &level);
    OK(level_get_bodies, copy.world, level, ARRAY(bodies), &count);
    EXPECT(count == 2);
    NEAR(drop_at(copy, 0, 10, 0), 7.5, 1e-4);
    OK(level_unload, copy.world, level);
    EXPECT(drop_at(copy, 0, 10, 0) == -1);
    OK(world_destroy, copy.world);
    free(bytes);
}

static void rigid_files(Stage stage) {
    DEFAULTS(TalusBodyDef, body_def, def);
    TalusBodyId body;
    SAVED(body_save_bytes, stage.world, stage.floor);
    OK(rigid_load_bytes, stage.world, bytes, length, NULL, &def.rigid);
    OK(body_create, stage.world, &def, at(0, 5, 0), &body);
    OK(rigid_release, def.rigid);
    NEAR(drop_at(stage, 0, 10, 0), 4, 1e-4);
    free(bytes);
}

static void settings_files(Stage stage) {
    DEFAULTS(TalusChannelDef, channel_def, def);
    TalusChannel channel;
    OK(channel_set, stage.world, 20, "Water", &def);
    SAVED(collision_save_bytes, stage.world);
    OK(channel_remove, stage.world, 20);
    OK(collision_load_bytes, stage.world, bytes, length);
    OK(channel_find, stage.world, "water", &channel);
    EXPECT(channel == 20);
    free(bytes);
}

static void replays(Stage stage) {
    const TalusBodyId body = add_dynamic(stage, stage.cube, at(0, 2, 0));
    OK(replay_start, stage.world, NULL);
    OK(replay_name_body, stage.world, body, "crate");
    OK(replay_paint_body, stage.world, body, 0xff8000);
    run_steps(stage, 6);
    SAVED(replay_save_bytes, stage.world);
    EXPECT(memcmp(bytes, "glTF", 4) == 0);
    OK(replay_stop, stage.world);
    free(bytes);
}

const Test FEATURE_TESTS[] = {
    {"queries", queries},
    {"debugging", debugging},
    {"destruction", destruction},
    {"fracture", fracture},
    {"levels", levels},
    {"rigid files", rigid_files},
    {"settings files", settings_files},

    {"replays", replays},
    {NULL, NULL},
};
