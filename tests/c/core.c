// The library, worlds, shapes, bodies, collision, gravity and events.

#include "harness.h"

static void library_and_errors(Stage stage) {
    EXPECT(CALL(abi_version)() == TALUS_ABI_VERSION);
    char line[4096];
    uint32_t length;
    OK(log_next, line, sizeof line, &length);
    EXPECT(length == strlen(line));

    DEFAULTS(TalusBodyDef, body_def, def);
    TalusBodyId body;
    const TalusStatus invalid = TALUS_STATUS_INVALID_ARGUMENT;
    REFUSED(invalid, "talus_body_create: def is null", body_create, stage.world, NULL, at(0, 0, 0),
            &body);
    REFUSED(invalid, "NaN", body_create, stage.world, &def, at(0, NAN, 0), &body);
    def.size = 3;
    REFUSED(invalid, "size is 3", body_create, stage.world, &def, at(0, 0, 0), &body);

    TalusWorldId other;
    OK(world_create, NULL, &other);
    REFUSED(TALUS_STATUS_FOREIGN_HANDLE, "body", body_destroy, other, stage.floor);
    OK(world_destroy, other);
    REFUSED(TALUS_STATUS_STALE_HANDLE, "world", world_step, other, 0.01f);
}

// The structs are on the heap at their exact size, so that valgrind sees any access past them.
static void older_and_newer_structs(Stage stage) {
    const uint32_t old_size = 8, new_size = sizeof(TalusWorldDef) + 8;
    void* older = malloc(old_size);
    uint8_t* newer = malloc(new_size);
    uint32_t threads;
    OK(world_def_init, older, old_size);
    OK(world_get_def, stage.world, older);
    memcpy(&threads, (char*)older + 4, sizeof threads);
    EXPECT(threads == 2);
    OK(world_set_def, stage.world, older);

    OK(world_def_init, (void*)newer, new_size);
    OK(world_get_def, stage.world, (void*)newer);
    OK(world_set_def, stage.world, (void*)newer);
    newer[new_size - 1] = 1;
    REFUSED(TALUS_STATUS_VERSION, "size", world_set_def, stage.world, (void*)newer);
    free(older);
    free(newer);
}

static void stepping(Stage stage) {
    const TalusBodyId body = add_dynamic(stage, stage.cube, at(0, 100, 0));
    uint32_t steps, count;
    run_steps(stage, 2);
    OK(world_advance, stage.world, 3.0f / 60, &steps);
    OK(world_step_begin, stage.world, 1.0f / 60);
    REFUSED(TALUS_STATUS_BUSY, "begun", body_wake, stage.world, body);
    NEAR(drop_at(stage, 9, 3, 9), 3, 1e-4);
    OK(world_step_end, stage.world);
    NEAR(state_of(stage, body).linear_velocity.y, -0.98, 1e-4);

    DEFAULTS(TalusWorldStats, world_stats, stats);
    TalusMovedBody moved[4];
    OK(world_get_stats, stage.world, &stats);
    OK(world_drain_moved, stage.world, ARRAY(moved), &count);
    EXPECT(steps == 3 && stats.step == 6 && stats.bodies == 2);
    EXPECT(count == 1 && moved[0].body.bits == body.bits);

    OK(world_recenter, stage.world, at(10, 0, 0).position);
    OK(world_translate, stage.world, at(1000, 0, 0).position);
    NEAR(state_of(stage, body).pose.position.x, 1000, 1e-4);
}

static void snapshots(Stage stage) {
    uint64_t first, again;
    add_dynamic(stage, stage.cube, at(0, 0.7, 0));
    SAVED(world_snapshot, stage.world);
    run_steps(stage, 20);
    OK(world_get_hash, stage.world, &first);
    REFUSED(TALUS_STATUS_BAD_DATA, "truncated", world_restore, stage.world, bytes, length / 2);
    OK(world_restore, stage.world, bytes, length);
    run_steps(stage, 20);
    OK(world_get_hash, stage.world, &again);
    EXPECT(first == again);
    free(bytes);
}

// Every shape has its top 1 m above its origin.
static void shapes(Stage stage) {
    const TalusVec3 corners[] = {{-1, 1, -1}, {0, 1, 2}, {2, 1, -1}, {0, 0, 0}};
    const TalusTriangle triangles[] = {{0, 1, 2}};
    const TalusVoxel voxels[] = {{0, 0, 0}};
    const float heights[] = {1, 1, 1, 1};
    TalusShapeId all[7];
    OK(shape_create_sphere, 1, &all[0]);
    OK(shape_create_capsule, 0.5f, 0.5f, &all[1]);
    OK(shape_create_cylinder, 0.5f, 1, &all[2]);
    OK(shape_create_hull, ARRAY(corners), &all[3]);
    OK(shape_create_mesh, ARRAY(corners), ARRAY(triangles), &all[4]);
    OK(shape_create_height_field, 2, 2, vec(1, 1, 1), ARRAY(heights), NONE, &all[5]);
    OK(shape_create_voxels, vec(1, 1, 1), ARRAY(voxels), &all[6]);
    for (uint32_t i = 0; i < COUNT(all); i++) {
        add_static(stage, all[i], at(5.0 * i, 2, 0));
        OK(shape_release, all[i]);
        NEAR(drop_at(stage, 5.0 * i + 0.01, 10, 0.02), 7, 0.01);
    }
    DEFAULTS(TalusShapeInfo, shape_info, info);
    REFUSED(TALUS_STATUS_STALE_HANDLE, "shape", shape_get_info, all[0], &info);
    OK(shape_get_info, stage.cube, &info);
    NEAR(info.volume, 1, 1e-6);
}

static void materials_and_colliders(Stage stage) {
    DEFAULTS(TalusMaterialDef, material_def, steel);
    DEFAULTS(TalusBodyDef, body_def, def);
    DEFAULTS(TalusColliderDef, collider_def, second);
    TalusColliderId collider;
    const TalusBodyId body = add_dynamic(stage, stage.cube, at(0, 5, 0));
    steel.density = 7800;
    second.shape = stage.cube;
    second.offset = vec(2, 0, 0);
    OK(material_create, &steel, &second.material);
    OK(collider_create, stage.world, body, &second, &collider);
    OK(material_release, second.material);
    OK(body_get_def, stage.world, body, &def);
    def.mass_mode = TALUS_MASS_MODE_DENSITY;
    OK(body_set_def, stage.world, body, &def);
    NEAR(state_of(stage, body).mass, 8800, 0.1);
    OK(collider_destroy, stage.world, collider);
    NEAR(state_of(stage, body).mass, 1000, 0.1);
}

static void bodies_and_motion(Stage stage) {
    DEFAULTS(TalusBodyDef, body_def, def);
    const TalusPose poses[] = {at(0, 5, 0), at(3, 5, 0)}, targets[] = {at(1, 5, 0), at(3, 6, 0)};
    TalusBodyId lifts[2], listed[4];
    uint32_t count;
    def.shape = stage.cube;
    def.mobility = TALUS_MOBILITY_MOVABLE;
    OK(body_create_batch, stage.world, &def, 1, sizeof def, ARRAY(poses), lifts, sizeof *lifts);
    OK(body_set_targets, stage.world, ARRAY(lifts), targets, sizeof *targets);

    const TalusBodyId body = add_dynamic(stage, stage.cube, at(0, 9, 0));
    OK(body_teleport, stage.world, body, at(20, 9, 0));
    OK(body_set_velocity, stage.world, body, vec(1, 0, 0), vec(0, 0, 0));
    OK(body_apply_impulse, stage.world, body, vec(2, 0, 0));
    OK(body_apply_force, stage.world, body, vec(60, 0, 0));
    run_steps(stage, 1);
    NEAR(state_of(stage, body).linear_velocity.x, 4, 1e-4);
    NEAR(state_of(stage, lifts[1]).pose.position.y, 6, 1e-4);

    OK(body_destroy_batch, stage.world, ARRAY(lifts));
    OK(world_get_bodies, stage.world, ARRAY(listed), &count);
    EXPECT(count == 2);
}

static void channels_and_presets(Stage stage) {
    DEFAULTS(TalusChannelDef, channel_def, channel);
    DEFAULTS(TalusCollision, collision, collision);
    DEFAULTS(TalusBodyDef, body_def, def);
    TalusBodyId ghost;
    char name[16];
    uint32_t length;
    OK(channel_set, stage.world, TALUS_CHANNEL_FIRST_CUSTOM, "Spirit", &channel);
    collision.channel = TALUS_CHANNEL_FIRST_CUSTOM;
    collision.blocks = TALUS_ALL_CHANNELS & ~(1ull << TALUS_CHANNEL_WORLD_STATIC);
    OK(preset_create, stage.world, "Ghost", &collision, &def.preset);
    OK(preset_get_name, stage.world, def.preset, name, sizeof name, &length);
    EXPECT(strcmp(name, "Ghost") == 0);
    def.shape = stage.cube;
    def.simulate = 1;
    OK(body_create, stage.world, &def, at(0, 0.5, 0), &ghost);
    run_steps(stage, 30);
    NEAR(state_of(stage, ghost).pose.position.y, 0.5 - 4.9 / 4, 0.02);
}

static void gravity(Stage stage) {
    DEFAULTS(TalusGravityDef, gravity_def, def);
    TalusGravityId field;
    TalusVec3 pull;
    def.kind = TALUS_GRAVITY_SPHERE;
    def.volume = TALUS_GRAVITY_VOLUME_EVERYWHERE;
    OK(gravity_create, stage.world, &def, &field);
    OK(gravity_at, stage.world, at(3, 4, 0).position, (TalusBodyId){0}, &pull);
    NEAR(pull.x, -9.8 * 0.6, 1e-4);
    OK(gravity_destroy, stage.world, field);
    OK(gravity_at, stage.world, at(3, 4, 0).position, (TalusBodyId){0}, &pull);
    NEAR(pull.y, -9.8, 1e-4);
}

static void events(Stage stage) {
    DEFAULTS(TalusBodyDef, body_def, def);
    TalusBodyId trigger;
    TalusEvent all[8];
    uint32_t count;
    def.shape = stage.cube;
    OK(preset_find, stage.world, "Trigger", &def.preset);
    OK(body_create, stage.world, &def, at(0, 2.5, 0), &trigger);
    OK(events_subscribe, stage.world, TALUS_EVENT_OVERLAP_BEGIN, 1);
    OK(events_subscribe, stage.world, TALUS_EVENT_HIT, 1);
    const TalusBodyId body = add_dynamic(stage, stage.cube, at(0, 4, 0));
    run_steps(stage, 55);
    OK(events_drain, stage.world, TALUS_EVENT_QUEUE_GAMEPLAY, ARRAY(all), &count);
    EXPECT(count == 2 && all[0].kind == TALUS_EVENT_OVERLAP_BEGIN &&
           all[1].kind == TALUS_EVENT_HIT);
    EXPECT(all[1].body.bits == body.bits && all[1].other_body.bits == stage.floor.bits);
    NEAR(all[1].velocity.y, -sqrt(2 * 9.8 * 3.5), 0.3);
}

const Test CORE_TESTS[] = {
    {"library and errors", library_and_errors},
    {"older and newer structs", older_and_newer_structs},
    {"stepping", stepping},
    {"snapshots", snapshots},
    {"shapes", shapes},
    {"materials and colliders", materials_and_colliders},
    {"bodies and motion", bodies_and_motion},
    {"channels and presets", channels_and_presets},
    {"gravity", gravity},
    {"events", events},
    {NULL, NULL},
};
