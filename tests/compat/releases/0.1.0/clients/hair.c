// A dancer twirls, kicks and backs into a wall. Her hair and skirt meet her body and the wall.
//
//     hair REPLAY.glb
//     talus render REPLAY.glb --picture hair.png

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "talus.h"

#define OK(call) check(call, __LINE__)

// A chain is a root and ROWS bones below it. The last bone of all is the right thigh.
enum { STRANDS = 7, PANELS = 14, ROWS = 6, CHAIN = ROWS + 1, LINKS = PANELS * ROWS };
enum { THIGH = (STRANDS + PANELS) * CHAIN, BONES, LIMBS = 4 };
enum { SKIN = 0xe8b996, AUBURN = 0x9c3d1a, BLUE = 0x2a62c9, PLASTER = 0xd8d2c4 };

static const float STEP = 1.0f / 60.0f, PI = 3.14159265f, WALL = -0.19f, RADIUS = 0.02f;

static TalusWorldId world;
static TalusBodyId dancer;
static TalusRigBone bones[BONES];
static TalusRigLink links[LINKS];
static TalusRigCollider limbs[LIMBS];

static void check(TalusStatus status, int line) {
    if (status == TALUS_STATUS_OK) return;
    fprintf(stderr, "hair.c:%d: %s\n", line, talus_last_error());
    exit(1);
}

static TalusVec3 vec(float x, float y, float z) { return (TalusVec3){x, y, z}; }

static void add_chain(uint32_t root, TalusVec3 start, TalusVec3 step, float stiffness) {
    for (uint32_t row = 0; row < CHAIN; row++) {
        TalusRigBone* bone = &bones[root + row];
        *bone = talus_rig_bone_def();
        bone->parent = row > 0 ? root + row - 1 : TALUS_NO_INDEX;
        bone->rest.position = start;
        start = vec(start.x + step.x, start.y + step.y, start.z + step.z);
    }
    TalusRigChain chain = talus_rig_chain_def();
    chain.root = root;
    chain.stiffness = (TalusRigCurve){stiffness, stiffness / 2, stiffness / 3, stiffness / 4, 0};
    chain.ignored_motion = (TalusRigCurve){0.5f, 0.4f, 0.3f, 0.3f, 0.3f};
    chain.radius = (TalusRigCurve){RADIUS, RADIUS, RADIUS, RADIUS, RADIUS};
    OK(talus_rig_chain_apply(&chain, bones, root + CHAIN, sizeof *bones));
}

static TalusRigCollider limb(uint32_t bone, TalusVec3 offset, float radius, float half_height) {
    TalusRigCollider capsule = talus_rig_collider_def();
    capsule.kind = TALUS_RIG_SHAPE_CAPSULE;
    capsule.bone = bone;
    capsule.offset = offset;
    capsule.radius = radius;
    capsule.half_height = half_height;
    return capsule;
}

static TalusRigId dress(void) {
    for (uint32_t strand = 0; strand < STRANDS; strand++) {
        const float angle = PI + 0.5f * ((float)strand - 3), x = sinf(angle), z = cosf(angle);
        add_chain(strand * CHAIN, vec(0.09f * x, 1.65f, 0.09f * z),
                  vec(0.02f * x, -0.08f, 0.03f * z), 0.1f);
    }
    for (uint32_t panel = 0; panel < PANELS; panel++) {
        const float angle = 2 * PI * (float)panel / PANELS, x = sinf(angle), z = cosf(angle);
        const uint32_t root = (STRANDS + panel) * CHAIN,
                       next = (STRANDS + (panel + 1) % PANELS) * CHAIN;
        add_chain(root, vec(0.14f * x, 1.0f, 0.14f * z), vec(0.055f * x, -0.07f, 0.055f * z), 0.2f);
        for (uint32_t row = 1; row <= ROWS; row++) {
            TalusRigLink* link = &links[panel * ROWS + row - 1];
            *link = talus_rig_link_def();
            link->first = root + row;
            link->second = next + row;
        }
    }
    bones[THIGH] = talus_rig_bone_def();
    bones[THIGH].rest.position = vec(-0.06f, 0.88f, 0);
    limbs[0] = limb(TALUS_NO_INDEX, vec(0, 1.58f, 0), 0.1f, 0.02f);
    limbs[1] = limb(TALUS_NO_INDEX, vec(0, 1.17f, 0), 0.125f, 0.17f);
    limbs[2] = limb(TALUS_NO_INDEX, vec(0.06f, 0.47f, 0), 0.055f, 0.41f);
    limbs[3] = limb(THIGH, vec(0, -0.41f, 0), 0.055f, 0.41f);

    TalusRigDef def = talus_rig_def();
    def.owner = dancer;
    def.simple_world_collision = 1;
    def.warm_up = 1;
    TalusRigId rig;
    OK(talus_rig_create(&def, bones, BONES, sizeof *bones, links, LINKS, sizeof *links, limbs,
                        LIMBS, sizeof *limbs, &rig));
    return rig;
}

static float ramp(float time, float from, float to) {
    const float share = fminf(fmaxf((time - from) / (to - from), 0), 1);
    return share * share * (3 - 2 * share);
}

// The rest only draws: a capsule for each limb, bone and link, in the dancer's own family.

static TalusVec3 place(TalusPose pose, TalusVec3 v) {
    const float sine = 2 * pose.rotation.y * pose.rotation.w,
                cosine = 1 - 2 * pose.rotation.y * pose.rotation.y;
    return vec((float)pose.position.x + cosine * v.x + sine * v.z, v.y,
               (float)pose.position.z - sine * v.x + cosine * v.z);
}

static void draw(TalusBodyId* body, TalusVec3 a, TalusVec3 b, float radius, uint32_t color) {
    const TalusVec3 d =
        b.y > a.y ? vec(b.x - a.x, b.y - a.y, b.z - a.z) : vec(a.x - b.x, a.y - b.y, a.z - b.z);
    const float length = sqrtf(d.x * d.x + d.y * d.y + d.z * d.z),
                norm = sqrtf(2 * length * (length + d.y));
    const TalusPose pose = {{(a.x + b.x) / 2, (a.y + b.y) / 2, (a.z + b.z) / 2},
                            {d.z / norm, 0, -d.x / norm, (length + d.y) / norm}};
    if (body->bits == 0) {
        TalusBodyDef def = talus_body_def();
        def.mobility = TALUS_MOBILITY_MOVABLE;
        def.parent = dancer;
        OK(talus_shape_create_capsule(radius, length / 2, &def.shape));
        OK(talus_body_create(world, &def, pose, body));
        OK(talus_shape_release(def.shape));
        OK(talus_replay_paint_body(world, *body, color));
    }
    OK(talus_body_set_targets(world, body, 1, sizeof *body, &pose, sizeof pose));
}

static void draw_dancer(TalusPose pose, const TalusRigBonePose* shown, float kick) {
    static TalusBodyId bodies[LIMBS + BONES + LINKS];
    TalusBodyId* body = bodies;
    for (uint32_t at = 0; at < LIMBS; at++) {
        TalusVec3 top = limbs[at].offset;
        top.y += limbs[at].half_height;
        if (limbs[at].bone == THIGH) top = shown[THIGH].position;
        const float angle = limbs[at].bone == THIGH ? kick : 0, length = 2 * limbs[at].half_height;
        const TalusVec3 end =
            vec(top.x, top.y - length * cosf(angle), top.z + length * sinf(angle));
        draw(body++, place(pose, top), place(pose, end), limbs[at].radius, at == 1 ? BLUE : SKIN);
    }
    for (uint32_t at = 0; at < BONES; at++) {
        if (!bones[at].simulated) continue;
        draw(body++, place(pose, shown[at - 1].position), place(pose, shown[at].position), RADIUS,
             at < STRANDS * CHAIN ? AUBURN : BLUE);
    }
    for (uint32_t at = 0; at < LINKS; at++) {
        draw(body++, place(pose, shown[links[at].first].position),
             place(pose, shown[links[at].second].position), RADIUS / 3, BLUE);
    }
}

static void add_slab(TalusVec3 half, TalusPosition center) {
    TalusBodyDef def = talus_body_def();
    TalusBodyId body;
    OK(talus_shape_create_box(half, &def.shape));
    OK(talus_body_create(world, &def, (TalusPose){center, {0, 0, 0, 1}}, &body));
    OK(talus_shape_release(def.shape));
    OK(talus_replay_paint_body(world, body, PLASTER));
}

int main(int argc, char** argv) {
    if (argc != 2) {
        fprintf(stderr, "usage: hair REPLAY.glb\n");
        return 2;
    }
    const TalusWorldDef world_def = talus_world_def();
    OK(talus_world_create(&world_def, &world));
    OK(talus_replay_start(world, NULL));
    add_slab(vec(0.9f, 0.05f, 0.9f), (TalusPosition){0, -0.05, 0.5});
    add_slab(vec(0.9f, 0.95f, 0.1f), (TalusPosition){0, 0.95, WALL - 0.1f});
    TalusRigFrame frame = talus_rig_frame_def();
    TalusBodyDef body = talus_body_def();
    body.mobility = TALUS_MOBILITY_MOVABLE;
    OK(talus_body_create(world, &body, frame.pose, &dancer));
    frame.rig = dress();

    float nearest = 1;
    for (int number = 0; number < 240; number++) {
        const float time = (float)number * STEP, turn = 4 * PI * ramp(time, 0.3f, 1.9f);
        const float kick = 1.5f * (ramp(time, 2.4f, 2.6f) - ramp(time, 2.9f, 3.3f));
        frame.pose = (TalusPose){{0, 0, 0.6f - 0.6f * ramp(time, 0.3f, 2.0f)},
                                 {0, sinf(turn / 2), 0, cosf(turn / 2)}};
        TalusRigBonePose poses[BONES];
        for (uint32_t at = 0; at < BONES; at++) poses[at] = bones[at].rest;
        poses[THIGH].rotation = (TalusQuat){-sinf(kick / 2), 0, 0, cosf(kick / 2)};

        OK(talus_rig_update(world, &frame, 1, sizeof frame, poses, BONES, sizeof *poses, poses,
                            sizeof *poses, STEP));

        for (uint32_t at = 0; at < BONES; at++) {
            if (bones[at].simulated)
                nearest = fminf(nearest, place(frame.pose, poses[at].position).z - WALL);
        }
        draw_dancer(frame.pose, poses, kick);
        OK(talus_world_step(world, STEP));
    }
    printf("bones of %.0f mm radius came within %.1f mm of the wall\n", RADIUS * 1000,
           nearest * 1000);
    OK(talus_replay_save(world, argv[1]));
    OK(talus_rig_destroy(frame.rig));
    OK(talus_world_destroy(world));
    return fabsf(nearest - RADIUS) < 0.001f ? 0 : 1;
}
