// Worlds that come and go while the host has threads of its own.

#define _GNU_SOURCE
#include <pthread.h>
#include <sched.h>

#include "harness.h"

#ifdef __GLIBC__
#include <dirent.h>
#include <malloc.h>
#endif

static Stage busy_world(Stage stage, uint32_t threads) {
    DEFAULTS(TalusWorldDef, world_def, def);
    def.threads = threads;
    OK(world_create, &def, &stage.world);
    stage.floor = add_static(stage, stage.cube, at(0, -0.5, 0));
    for (int i = 0; i < 8; i++) add_dynamic(stage, stage.cube, at(0, i + 0.5, 0));
    OK(world_step_begin, stage.world, 1.0f / 60);
    OK(world_step_end, stage.world);
    return stage;
}

#ifdef __GLIBC__
static int count_threads(void) {
    DIR* tasks = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent* entry; (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    closedir(tasks);
    return count;
}

static double bytes_in_use(void) { return (double)(mallinfo2().uordblks + mallinfo2().hblkhd); }

// Every other one is destroyed in the middle of a step.
static void make_and_destroy(Stage stage, int worlds) {
    while (worlds--) {
        const TalusWorldId world = busy_world(stage, 4).world;
        if (worlds % 2) OK(world_step_begin, world, 1.0f / 60);
        OK(world_destroy, world);
    }
}

static void many_worlds(Stage stage) {
    const int threads = count_threads();
    make_and_destroy(stage, 20);
    const double bytes = bytes_in_use();
    make_and_destroy(stage, 200);
    // Rayon frees the records of threads that have ended a little late, at 2 KB each.
    NEAR(bytes_in_use(), bytes, 200 * 1024);
    // The system lists a joined thread for a moment longer.
    for (int tries = 0; count_threads() > threads && tries < 100000; tries++) sched_yield();
    EXPECT(count_threads() <= threads);
}
#endif

typedef struct Onlooker {
    pthread_t thread;
    TalusWorldId world;
    int answers;
} Onlooker;

static void* query_until_stale(void* argument) {
    Onlooker* onlooker = argument;
    DEFAULTS(TalusRay, ray, ray);
    TalusHit hits[1];
    TalusStatus status;
    uint32_t count;
    ray.origin = at(0, 20, 0).position;
    while (!(status = CALL(query_ray)(onlooker->world, &ray, NULL, NONE, ARRAY(hits), &count))) {
        EXPECT(count == 1);
        NEAR(hits[0].distance, 12, 0.2);
        __atomic_add_fetch(&onlooker->answers, 1, __ATOMIC_RELAXED);
    }
    expect_status(status, TALUS_STATUS_STALE_HANDLE, "world", __FILE__, __LINE__);
    return NULL;
}

static void destroyed_under_queries(Stage stage) {
    for (int round = 0; round < 10; round++) {
        const Stage doomed = busy_world(stage, 2);
        Onlooker onlookers[3];
        for (Onlooker* it = onlookers; it < onlookers + COUNT(onlookers); it++) {
            *it = (Onlooker){.world = doomed.world};
            EXPECT(pthread_create(&it->thread, NULL, query_until_stale, it) == 0);
            while (!__atomic_load_n(&it->answers, __ATOMIC_RELAXED)) sched_yield();
        }
        run_steps(doomed, 2);
        if (round % 2) OK(world_step_begin, doomed.world, 1.0f / 60);
        OK(world_destroy, doomed.world);
        for (uint32_t i = 0; i < COUNT(onlookers); i++) pthread_join(onlookers[i].thread, NULL);
    }
}

const Test THREAD_TESTS[] = {
#ifdef __GLIBC__
    {"many worlds", many_worlds},
#endif
    {"destroyed under queries", destroyed_under_queries},
    {NULL, NULL},
};
