// A server shoots a wall down, and two clients follow it over a link that loses, delays and
// reorders packets. One of them joins late. All three are worlds of this one process.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "talus.h"

#define OK(call) check(call, __LINE__)

enum { TICKS = 600, LAST_SHOT = 180, LATE_JOIN = 100, LOSS_PERCENT = 20 };
enum { MOST_BYTES = 8192, MOST_DELTAS = 1024, MOST_FLYING = 256, MOST_BONDS = 1024 };

typedef struct {
    uint64_t length;
    uint8_t bytes[MOST_BYTES];
} Message;

typedef struct {
    TalusWorldId world;
    TalusDestructibleId wall;
} Machine;

typedef struct {
    int arrival, is_delta;
    const Message* message;
} Packet;

typedef struct {
    const char* name;
    Machine machine;
    Packet flying[MOST_FLYING];
    int flying_count, lost, early;
    uint32_t acknowledged, breaks;
} Client;

// Delta n is deltas[n - 1]. A real server would drop those that every client has acknowledged.
static Message deltas[MOST_DELTAS], corrections[TICKS];
static uint32_t delta_count;

static void check(TalusStatus status, int line) {
    if (status == TALUS_STATUS_OK) return;
    fprintf(stderr, "replicate.c:%d: %s\n", line, talus_last_error());
    exit(1);
}

static uint32_t random_below(uint32_t count) {
    static uint32_t state = 1;
    state = state * 1664525u + 1013904223u;
    return (state >> 16) % count;
}

static TalusAssetId make_asset(void) {
    TalusPartDef part = talus_part_def();
    TalusAssetId loose, asset;
    OK(talus_shape_create_box((TalusVec3){3, 1.5f, 0.2f}, &part.shape));
    part.cells = 80;
    OK(talus_asset_create_voronoi(&part, 1, sizeof part, 1, &loose));
    OK(talus_asset_create_anchored(loose, NULL, &asset));
    OK(talus_asset_release(loose));
    OK(talus_shape_release(part.shape));
    return asset;
}

static Machine start(TalusAssetId asset, TalusReplication role) {
    TalusWorldId world;
    TalusBodyId floor;
    TalusBodyDef ground = talus_body_def();
    OK(talus_world_create(NULL, &world));
    OK(talus_events_subscribe(world, TALUS_EVENT_BREAK, 1));
    OK(talus_shape_create_plane((TalusVec3){0, 1, 0}, &ground.shape));
    OK(talus_body_create(world, &ground, (TalusPose){{0, 0, 0}, {0, 0, 0, 1}}, &floor));
    OK(talus_shape_release(ground.shape));

    TalusDestructibleId wall;
    TalusDestructibleDef def = talus_destructible_def();
    def.asset = asset;
    def.pose.position.y = 1.5;
    def.notify_break = role == TALUS_REPLICATION_CLIENT;
    OK(talus_destructible_create(world, &def, NULL, &wall));
    OK(talus_destructible_set_replication(world, wall, role));
    return (Machine){world, wall};
}

static TalusDestructibleState state_of(Machine machine) {
    TalusDestructibleState state = talus_destructible_state_def();
    OK(talus_destructible_get_state(machine.world, machine.wall, &state));
    return state;
}

static void shoot(Machine server) {
    TalusDamage damage = talus_damage_def();
    damage.position = (TalusPosition){random_below(50) / 10.0 - 2.5, random_below(30) / 10.0, 0.4};
    damage.inner_radius = 0.7f;
    damage.outer_radius = 1.2f;
    damage.push = 6;
    OK(talus_destructible_apply_damage(server.world, server.wall, &damage));
}

static void drain_deltas(TalusWorldId world, TalusDestructibleId wall) {
    while (delta_count < MOST_DELTAS) {
        Message* delta = &deltas[delta_count];
        OK(talus_destructible_drain_delta(world, wall, delta->bytes, MOST_BYTES, &delta->length));
        if (delta->length == 0) break;
        delta_count++;
    }
}

static int is_lost(void) { return random_below(100) < LOSS_PERCENT; }

static void post(Client* client, int tick, int is_delta, const Message* message) {
    if (is_lost() || client->flying_count == MOST_FLYING) {
        client->lost++;
        return;
    }
    const int arrival = tick + 2 + (int)random_below(5);
    client->flying[client->flying_count++] = (Packet){arrival, is_delta, message};
}

// Each delta is sent until the client has acknowledged it. A correction is sent once.
static void serve(Client* client, int tick) {
    for (uint32_t at = client->acknowledged; at < delta_count; at++)
        post(client, tick, 1, &deltas[at]);
    if (corrections[tick].length > 0) post(client, tick, 0, &corrections[tick]);
}

static void take(Client* client, Packet packet) {
    const TalusWorldId world = client->machine.world;
    const TalusDestructibleId wall = client->machine.wall;
    const uint8_t* bytes = packet.message->bytes;
    const uint64_t length = packet.message->length;
    if (packet.is_delta) {
        const TalusStatus status = talus_destructible_apply_delta(world, wall, bytes, length);
        if (status == TALUS_STATUS_GAP)
            client->early++; // It will be sent again, after the one that is missing.
        else
            OK(status);
    } else {
        OK(talus_destructible_apply_correction(world, wall, bytes, length, 0.5f));
    }
}

static uint32_t count_breaks(TalusWorldId world) {
    TalusEvent events[64];
    uint32_t count, total = 0;
    do {
        OK(talus_events_drain(world, TALUS_EVENT_QUEUE_GAMEPLAY, events, 64, sizeof *events,
                              &count));
        total += count;
    } while (count > 0);
    return total;
}

static void run_client(Client* client, int tick) {
    int kept = 0;
    for (int at = 0; at < client->flying_count; at++) {
        if (client->flying[at].arrival <= tick)
            take(client, client->flying[at]);
        else
            client->flying[kept++] = client->flying[at];
    }
    client->flying_count = kept;
    OK(talus_world_step(client->machine.world, 1.0f / 60));
    client->breaks += count_breaks(client->machine.world);
    if (!is_lost()) client->acknowledged = state_of(client->machine).sequence;
}

// The state goes over a reliable channel, with the rest of what a new player needs.
static void join_late(Client* client, Machine server) {
    static uint8_t state[MOST_BYTES];
    const Machine own = client->machine;
    uint64_t length;
    OK(talus_destructible_save_full_state(server.world, server.wall, 0, state, sizeof state,
                                          &length));
    OK(talus_destructible_load_full_state(own.world, own.wall, state, length));
    client->acknowledged = state_of(own).sequence;
    printf("%s joins: %u pieces from a state of %u bytes, and %u breaks\n", client->name,
           state_of(own).pieces, (unsigned)length, count_breaks(own.world));
}

static int has_same_bonds(Machine server, Machine client) {
    static TalusBondState own[MOST_BONDS], theirs[MOST_BONDS];
    uint32_t count;
    OK(talus_destructible_get_bonds(server.world, server.wall, own, MOST_BONDS, sizeof *own,
                                    &count));
    OK(talus_destructible_get_bonds(client.world, client.wall, theirs, MOST_BONDS, sizeof *own,
                                    &count));
    for (uint32_t at = 0; at < count; at++)
        if (fabsf(own[at].health - theirs[at].health) > 1.0f / 255) return 0;
    return 1;
}

// Handles differ between machines, so a piece is known by its number.
static double farthest_sleeper(Machine server, Machine client) {
    static TalusPieceState pieces[128];
    uint32_t count;
    double farthest = 0;
    OK(talus_destructible_get_pieces(server.world, server.wall, pieces, 128, sizeof *pieces,
                                     &count));
    for (uint32_t at = 0; at < count; at++) {
        TalusBodyId twin;
        TalusBodyState own = talus_body_state_def(), theirs = own;
        OK(talus_destructible_find_piece(client.world, client.wall, pieces[at].number, &twin));
        OK(talus_body_get_state(server.world, pieces[at].body, &own));
        OK(talus_body_get_state(client.world, twin, &theirs));
        const TalusPosition a = own.pose.position, b = theirs.pose.position;
        if (own.asleep) farthest = fmax(farthest, hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z));
    }
    return farthest;
}

int main(void) {
    const TalusAssetId asset = make_asset();
    const Machine server = start(asset, TALUS_REPLICATION_SERVER);
    static Client clients[2] = {{.name = "the first client"}, {.name = "the second client"}};
    for (int at = 0; at < 2; at++) clients[at].machine = start(asset, TALUS_REPLICATION_CLIENT);
    OK(talus_asset_release(asset));

    uint64_t delta_bytes = 0, correction_bytes = 0;
    for (int tick = 0; tick < TICKS; tick++) {
        if (tick <= LAST_SHOT && tick % 20 == 0) shoot(server);
        OK(talus_world_step(server.world, 1.0f / 60));
        if (tick == LATE_JOIN) join_late(&clients[1], server);
        const int joined = tick < LATE_JOIN ? 1 : 2;
        if (tick % 3 == 0) {
            Message* correction = &corrections[tick];
            drain_deltas(server.world, server.wall);
            OK(talus_destructible_make_correction(server.world, server.wall, NULL,
                                                  correction->bytes, MOST_BYTES,
                                                  &correction->length));
            correction_bytes += correction->length;
            for (int at = 0; at < joined; at++) serve(&clients[at], tick);
        }
        for (int at = 0; at < joined; at++) run_client(&clients[at], tick);
    }

    for (uint32_t at = 0; at < delta_count; at++) delta_bytes += deltas[at].length;
    printf("the server: %u pieces, %u deltas of %u bytes in all, and %u bytes of corrections\n",
           state_of(server).pieces, delta_count, (unsigned)delta_bytes, (unsigned)correction_bytes);
    int agree = 1;
    for (int at = 0; at < 2; at++) {
        const Client* client = &clients[at];
        const double farthest = farthest_sleeper(server, client->machine);
        printf("%s: %d packets lost, %d too early, %u breaks, rubble within %.0f mm\n",
               client->name, client->lost, client->early, client->breaks, ceil(1000 * farthest));
        agree &= has_same_bonds(server, client->machine) &&
                 state_of(server).pieces == state_of(client->machine).pieces;
        OK(talus_world_destroy(client->machine.world));
    }
    OK(talus_world_destroy(server.world));
    puts(agree ? "all three have the same ruin" : "the ruins differ");
    return !agree;
}
