// files write|read FOLDER: one small file of each format that Talus stores.
//
// A release writes them. Every later library must read them, and find what was put in.

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "talus.h"

#define EXPECT(condition) expect(condition, #condition, __LINE__)
#define OK(call) EXPECT((call) == TALUS_STATUS_OK)
#define NEAR(value, wanted) EXPECT((value) > (wanted)-1e-3 && (value) < (wanted) + 1e-3)

static const char* folder;
static TalusWorldId world;
static TalusShapeId cube;

static void expect(int holds, const char* what, int line) {
    if (holds) return;
    fprintf(stderr, "files.c:%d: %s\n%s\n", line, what, talus_last_error());
    exit(1);
}

static const char* path(const char* name) {
    static char text[4096];
    snprintf(text, sizeof text, "%s/%s", folder, name);
    return text;
}

static TalusPose at_height(double y) { return (TalusPose){{0, y, 0}, {0, 0, 0, 1}}; }

static double top_of_world(void) {
    TalusRay ray = talus_ray_def();
    TalusHit hit = talus_hit_def();
    uint32_t count;
    ray.origin.y = 20;
    OK(talus_query_ray(world, &ray, NULL, NULL, 0, 0, &hit, 1, sizeof hit, &count));
    EXPECT(count == 1);
    return hit.point.y;
}

static TalusBodyId add_cube(double height) {
    TalusBodyDef def = talus_body_def();
    TalusBodyId body;
    def.shape = cube;
    def.simulate = 1;
    OK(talus_body_create(world, &def, at_height(height), &body));
    return body;
}

static void material(int writes) {
    TalusMaterialDef def = talus_material_def();
    TalusMaterialId made;
    if (writes) {
        def.friction = 0.125f;
        OK(talus_material_create(&def, &made));
        OK(talus_material_save(made, path("material.toml")));
        return;
    }
    OK(talus_material_load(path("material.toml"), &made));
    OK(talus_material_get_def(made, &def));
    NEAR(def.friction, 0.125);
}

static void collision(int writes) {
    const TalusChannelDef def = talus_channel_def();
    TalusChannel channel;
    if (writes) {
        OK(talus_channel_set(world, 20, "Water", &def));
        OK(talus_collision_save(world, path("collision.toml")));
        return;
    }
    OK(talus_collision_load(world, path("collision.toml")));
    OK(talus_channel_find(world, "Water", &channel));
    EXPECT(channel == 20);
}

static void rigid(int writes) {
    TalusBodyDef def = talus_body_def();
    TalusBodyId body;
    if (writes) {
        OK(talus_body_save(world, add_cube(0), path("rigid.glb")));
        return;
    }
    OK(talus_rigid_load(world, path("rigid.glb"), NULL, &def.rigid));
    OK(talus_body_create(world, &def, at_height(3), &body));
    NEAR(top_of_world(), 3.5);
}

// A cube is fixed to the world by a joint, and so stays up.
static void level(int writes) {
    TalusJointDef def = talus_joint_def();
    TalusJointId joint;
    TalusLevelId loaded;
    if (writes) {
        def.kind = TALUS_JOINT_FIXED;
        def.body = add_cube(5);
        def.match_frames = 1;
        OK(talus_joint_create(world, &def, &joint));
        OK(talus_level_save(world, path("level.glb")));
        return;
    }
    OK(talus_level_load(world, path("level.glb"), NULL, &loaded));
    for (int step = 0; step < 10; step++) OK(talus_world_step(world, 1.0f / 60));
    NEAR(top_of_world(), 5.5);
}

static TalusDestructibleId place_asset(void) {
    TalusDestructibleDef def = talus_destructible_def();
    TalusDestructibleId block;
    OK(talus_asset_load(path("asset.glb"), NULL, &def.asset));
    OK(talus_destructible_create(world, &def, NULL, &block));
    return block;
}

static void destructible(int writes) {
    TalusPartDef part = talus_part_def();
    TalusDestructibleState state = talus_destructible_state_def();
    TalusAssetId asset;
    if (writes) {
        part.shape = cube;
        part.cells = 3;
        OK(talus_asset_create_voronoi(&part, 1, sizeof part, 1, &asset));
        OK(talus_asset_save(asset, NULL, path("asset.glb")));
    }
    OK(talus_destructible_get_state(world, place_asset(), &state));
    EXPECT(state.chunks == 4 && state.pieces == 1);
    NEAR(top_of_world(), 0.5);
}

// A save game, of that asset after a blow has cut one of its chunks again.
static void full_state(int writes) {
    static uint8_t bytes[1 << 16];
    uint64_t length;
    TalusShatterSettings shatter = talus_shatter_settings_def();
    TalusDamage blow = talus_damage_def();
    TalusDestructibleState state = talus_destructible_state_def();
    const TalusDestructibleId block = place_asset();
    FILE* file = fopen(path("state.bin"), writes ? "wb" : "rb");
    EXPECT(file != NULL);
    if (writes) {
        shatter.enabled = 1;
        shatter.pieces = 3;
        blow.amount = 1000;
        OK(talus_destructible_set_shatter_settings(world, block, &shatter));
        OK(talus_destructible_apply_damage(world, block, &blow));
        OK(talus_world_step(world, 1.0f / 60));
        OK(talus_destructible_save_full_state(world, block, 1, bytes, sizeof bytes, &length));
        EXPECT(fwrite(bytes, 1, length, file) == length);
    } else {
        length = fread(bytes, 1, sizeof bytes, file);
        OK(talus_destructible_load_full_state(world, block, bytes, length));
    }
    fclose(file);
    OK(talus_destructible_get_state(world, block, &state));
    EXPECT(state.chunks == 7 && state.pieces == 5);
    NEAR(state.mass / 2400, 1);
}

// A level that is saved in play, with a ruin, a character, a car and water.
static void saved_game(int writes) {
    TalusDamage blow = talus_damage_def();
    TalusWaterDef pool = talus_water_def();
    TalusDestructibleState state = talus_destructible_state_def();
    TalusDestructibleId block;
    TalusCharacterId character;
    TalusVehicleId car;
    TalusWaterId water;
    TalusLevelId loaded;
    uint32_t counts[4];
    if (writes) {
        blow.amount = 1000;
        pool.current.x = 2;
        OK(talus_destructible_apply_damage(world, place_asset(), &blow));
        OK(talus_character_create(world, NULL, NULL, at_height(5), &character));
        OK(talus_vehicle_create(world, add_cube(10), NULL, NULL, 0, 0, &car));
        OK(talus_water_create(world, &pool, &water));
        OK(talus_world_step(world, 1.0f / 60));
        OK(talus_level_save(world, path("game.glb")));
        return;
    }
    OK(talus_level_load(world, path("game.glb"), NULL, &loaded));
    OK(talus_world_get_destructibles(world, &block, 1, sizeof block, &counts[0]));
    OK(talus_world_get_characters(world, &character, 1, sizeof character, &counts[1]));
    OK(talus_world_get_vehicles(world, &car, 1, sizeof car, &counts[2]));
    OK(talus_world_get_waters(world, &water, 1, sizeof water, &counts[3]));
    EXPECT(counts[0] && counts[1] && counts[2] && counts[3]);
    OK(talus_destructible_get_state(world, block, &state));
    EXPECT(state.pieces == 3);
    OK(talus_water_get_def(world, water, &pool));
    NEAR(pool.current.x, 2);
}

static void rig(int writes) {
    const TalusRigDef def = talus_rig_def();
    TalusRigBone bones[] = {talus_rig_bone_def(), talus_rig_bone_def()};
    TalusRigId made;
    uint32_t count;
    if (writes) {
        bones[1].parent = 0;
        bones[1].simulated = 1;
        bones[1].rest.position.x = 0.25f;
        OK(talus_rig_create(&def, bones, 2, sizeof *bones, NULL, 0, 0, NULL, 0, 0, &made));
        OK(talus_rig_save(made, TALUS_HANDEDNESS_RIGHT, path("rig.glb")));
        return;
    }
    OK(talus_rig_load(path("rig.glb"), TALUS_HANDEDNESS_RIGHT, &made));
    OK(talus_rig_get_bones(made, bones, 2, sizeof *bones, &count));
    EXPECT(count == 2 && bones[1].simulated);
    NEAR(bones[1].rest.position.x, 0.25);
}

// The command makes this one from arm.gltf, which has two bones.
static void ragdoll(int writes) {
    TalusRagdollDef def = talus_ragdoll_def();
    TalusRagdollId made;
    TalusBodyId bodies[2];
    uint32_t count;
    if (writes) return;
    OK(talus_skeleton_load(world, path("ragdoll.glb"), &def.skeleton));
    OK(talus_ragdoll_create(world, &def, &made));
    OK(talus_ragdoll_get_bodies(world, made, bodies, 2, sizeof *bodies, &count));
    EXPECT(count == 2 && bodies[0].bits && bodies[1].bits);
}

// The command reads this one.
static void replay(int writes) {
    if (!writes) return;
    add_cube(1);
    OK(talus_replay_start(world, NULL));
    for (int step = 0; step < 3; step++) OK(talus_world_step(world, 1.0f / 60));
    OK(talus_replay_save(world, path("replay.glb")));
}

int main(int argc, char** argv) {
    void (*const formats[])(int) = {material,   collision,  rigid, level,   destructible,
                                    full_state, saved_game, rig,   ragdoll, replay};
    EXPECT(argc == 3);
    folder = argv[2];
    OK(talus_shape_create_box((TalusVec3){0.5f, 0.5f, 0.5f}, &cube));
    for (size_t i = 0; i < sizeof formats / sizeof *formats; i++) {
        OK(talus_world_create(NULL, &world));
        formats[i](strcmp(argv[1], "write") == 0);
        OK(talus_world_destroy(world));
    }
    return 0;
}
