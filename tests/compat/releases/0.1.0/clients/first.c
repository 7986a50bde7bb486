#include <stdio.h>
#include <talus.h>

#define TRY(call)                                                                                  \
    if ((call) != TALUS_STATUS_OK) return fprintf(stderr, "%s\n", talus_last_error()), 1

int main(void) {
    TalusWorldId world;
    TRY(talus_world_create(NULL, &world));

    TalusBodyId floor, crate;
    TalusBodyDef def = talus_body_def();
    TRY(talus_shape_create_plane((TalusVec3){0, 1, 0}, &def.shape));
    TRY(talus_body_create(world, &def, (TalusPose){{0, 0, 0}, {0, 0, 0, 1}}, &floor));
    TRY(talus_shape_release(def.shape));

    def.simulate = 1;
    TRY(talus_shape_create_box((TalusVec3){0.5f, 0.5f, 0.5f}, &def.shape));
    TRY(talus_body_create(world, &def, (TalusPose){{0, 5, 0}, {0, 0, 0, 1}}, &crate));
    TRY(talus_shape_release(def.shape));

    for (int frame = 0; frame < 300; frame++) {
        uint32_t steps, count;
        TalusMovedBody moved[16];
        TRY(talus_world_advance(world, 1.0f / 144, &steps));
        TRY(talus_world_drain_moved(world, moved, 16, sizeof moved[0], &count));
        for (uint32_t i = 0; i < count; i++)
            if (moved[i].asleep) printf("at rest, %.2f m up\n", moved[i].pose.position.y);
    }
    TRY(talus_world_destroy(world));
    return 0;
}
