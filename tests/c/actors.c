// Joints, characters, ragdolls and bone chains.

#include "harness.h"

static void joints(Stage stage) {
    DEFAULTS(TalusJointDef, joint_def, def);
    TalusJointId joint;
    const TalusBodyId lamp = def.body = add_dynamic(stage, stage.cube, at(0, 50, 0));
    def.kind = TALUS_JOINT_BALL;
    def.frame = at(0, 2, 0);
    def.match_frames = 1;
    OK(joint_create, stage.world, &def, &joint);
    run_steps(stage, 10);
    NEAR(state_of(stage, lamp).pose.position.y, 50, 0.01);
    OK(joint_destroy, stage.world, joint);
    run_steps(stage, 30);
    NEAR(state_of(stage, lamp).linear_velocity.y, -4.9, 0.02);
}

static void characters(Stage stage) {
    DEFAULTS(TalusCharacterInput, character_input, input);
    DEFAULTS(TalusCharacterState, character_state, state);
    TalusCharacterId walker;
    OK(character_create, stage.world, NULL, NULL, at(0, 0.01, 0), &walker);
    input.velocity = vec(3, 0, 0);
    for (int frame = 0; frame < 20; frame++)
        OK(character_move, stage.world, walker, &input, &state);
    NEAR(state.pose.position.x, 1, 0.01);
    EXPECT(state.grounded && state.floor_body.bits == stage.floor.bits);
    OK(character_destroy, stage.world, walker);
}

static void ragdolls(Stage stage) {
    const char file[] =
        "{\"asset\":{\"version\":\"2.0\"},\"skins\":[{\"joints\":[0]}],\"nodes\":[{\"extensions\":"
        "{\"KHR_physics_rigid_bodies\":{\"motion\":{},\"collider\":{\"geometry\":{\"shape\":0}}}}}]"
        ","
        "\"extensions\":{\"KHR_implicit_shapes\":{\"shapes\":[{\"type\":\"sphere\",\"sphere\":{}}]}"
        "}}";
    DEFAULTS(TalusRagdollDef, ragdoll_def, def);
    TalusRagdollId ragdoll;
    TalusPose poses[1];
    def.pose = at(0, 50, 0);
    OK(skeleton_load_bytes, stage.world, (const uint8_t*)file, strlen(file), &def.skeleton);
    OK(ragdoll_create, stage.world, &def, &ragdoll);
    OK(skeleton_release, def.skeleton);
    run_steps(stage, 30);
    OK(ragdoll_update, stage.world, ragdoll, def.pose, NULL, ARRAY(poses));
    NEAR(poses[0].position.y, -4.9 / 4, 0.03);
    OK(ragdoll_destroy, stage.world, ragdoll);
}

// A limp bone that the animation holds out level comes to hang from its root.
static void bone_chains(Stage stage) {
    DEFAULTS(TalusRigDef, rig_def, def);
    DEFAULTS(TalusRigBone, rig_bone, root);
    DEFAULTS(TalusRigFrame, rig_frame, frame);
    TalusRigBone bones[] = {root, root};
    bones[1].parent = 0;
    bones[1].simulated = 1;
    bones[1].stiffness = 0;
    bones[1].rest.position = vec(0.2f, 0, 0);
    OK(rig_create, &def, ARRAY(bones), NONE, NONE, &frame.rig);
    const TalusRigBonePose poses[] = {bones[0].rest, bones[1].rest};
    TalusRigBonePose results[2];
    for (int step = 0; step < 180; step++) {
        OK(rig_update, stage.world, &frame, 1, sizeof frame, ARRAY(poses), results, sizeof *results,
           1.0f / 60);
    }
    NEAR(results[1].position.y, -0.2, 0.002);
    OK(rig_destroy, frame.rig);
}

const Test ACTOR_TESTS[] = {
    {"joints", joints},     {"characters", characters},
    {"ragdolls", ragdolls}, {"bone chains", bone_chains},
    {NULL, NULL},
};
