// A server breaks a wall. A client and a late joiner, perhaps on another machine, follow it.

#include <stdio.h>

#include "scenes.h"

static const char* delta_name(int number) {
    static char name[32];
    snprintf(name, sizeof name, "delta-%d", number);
    return name;
}

static TalusDestructibleId place_copy(TalusWorldId world, TalusReplication replication) {
    add_floor(world);
    const TalusDestructibleId wall = place_wall(world);
    OK(talus_destructible_set_replication(world, wall, replication));
    return wall;
}

// The last delta that it leaves is empty.
void serve(void) {
    const TalusWorldId world = new_world();
    const TalusDestructibleId wall = place_copy(world, TALUS_REPLICATION_SERVER);
    int deltas = 0;
    for (int blow = 0; blow < 2; blow++) {
        strike(world, wall, (TalusPosition){blow - 0.5, 1.5, 0.25}, 0.5f);
        run_steps(world, 3);
        do {
            OK(talus_destructible_drain_delta(world, wall, INTO_MESSAGE));
            send_message(delta_name(deltas));
            deltas += message.length > 0;
        } while (message.length > 0);
    }
    EXPECT(deltas >= 2);
    OK(talus_destructible_make_correction(world, wall, NULL, INTO_MESSAGE));
    send_message("correction");
    OK(talus_destructible_save_full_state(world, wall, 0, INTO_MESSAGE));
    send_message("full-state");
    OK(talus_world_destroy(world));
}

static void finish(const char* name, TalusWorldId world, TalusDestructibleId wall) {
    EXPECT(remains_of(world, wall).pieces > 1);
    run_steps(world, 5);
    print_world(name, "end", world);
    OK(talus_world_destroy(world));
}

void follow(void) {
    const TalusWorldId world = new_world();
    const TalusDestructibleId wall = place_copy(world, TALUS_REPLICATION_CLIENT);
    for (int number = 0; receive_message(delta_name(number)) > 0; number++) {
        OK(talus_destructible_apply_delta(world, wall, message.bytes, message.length));
    }
    print_world("client", "deltas", world);
    receive_message("correction");
    OK(talus_destructible_apply_correction(world, wall, message.bytes, message.length, 0.5f));
    finish("client", world, wall);
}

void join_late(void) {
    const TalusWorldId world = new_world();
    const TalusDestructibleId wall = place_copy(world, TALUS_REPLICATION_CLIENT);
    receive_message("full-state");
    OK(talus_destructible_load_full_state(world, wall, message.bytes, message.length));
    finish("joiner", world, wall);
}
