// reload LIBRARY: unloading gives mimalloc's memory back, and the process's end does not.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "talus.h"

#define CYCLES 40
#define MOST_KB_A_CYCLE 256L
#define EXPECT(status, name, ...)                                                                  \
    do {                                                                                           \
        __typeof__(name)* function;                                                                \
        void* symbol = dlsym(library, #name);                                                      \
        memcpy(&function, &symbol, sizeof symbol);                                                 \
        if (function(__VA_ARGS__) != (status)) fail(#name);                                        \
    } while (0)
#define CALL(name, ...) EXPECT(TALUS_STATUS_OK, name, __VA_ARGS__)

static void* library;

static void fail(const char* what) {
    fprintf(stderr, "reload: %s failed\n", what);
    _exit(1);
}

static long resident_kb(void) {
    char line[128], *rest;
    FILE* file = fopen("/proc/self/statm", "r");
    if (!file || !fgets(line, sizeof line, file)) fail("reading the memory in use");
    fclose(file);
    if (strtol(line, &rest, 10) <= 0) fail("reading the memory in use");
    return strtol(rest, NULL, 10) * (sysconf(_SC_PAGESIZE) / 1024);
}

static void load(const char* path) {
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) fail(dlerror());
}

static void load_and_use(const char* path) {
    TalusWorldId world;
    load(path);
    CALL(talus_world_create, NULL, &world);
    CALL(talus_world_step, world, 1.0f / 60);
    CALL(talus_world_destroy, world);
}

static void* reload(void* path) {
    long settled = 0;
    for (int cycle = -4; cycle < CYCLES; cycle++) {
        if (cycle == 0) settled = resident_kb();
        load_and_use(path);
        if (dlclose(library) != 0) fail("unloading");
    }
    if (resident_kb() - settled > CYCLES * MOST_KB_A_CYCLE) fail("giving the memory back");
    return NULL;
}

// As after a thousand reloads, each of which keeps one.
static void run_out_of_thread_keys(const char* path) {
    static pthread_key_t keys[PTHREAD_KEYS_MAX];
    TalusWorldId world;
    int taken = 0;
    load(path);
    while (taken < PTHREAD_KEYS_MAX && pthread_key_create(&keys[taken], NULL) == 0) taken++;
    EXPECT(TALUS_STATUS_SYSTEM, talus_world_create, NULL, &world);
    while (taken > 0) pthread_key_delete(keys[--taken]);
}

// Streams are flushed after every destructor has run, so this stands for a thread that is still at
// work.
static ssize_t call_late(void* shape, const char* bytes, size_t size) {
    (void)bytes, (void)size;
    CALL(talus_shape_release, *(TalusShapeId*)shape);
    _exit(0);
}

int main(int argc, char** argv) {
    static TalusShapeId shape;
    const cookie_io_functions_t late = {NULL, call_late, NULL, NULL};
    pthread_t thread;
    if (argc != 2) fail("finding a library in the arguments");
    if (pthread_create(&thread, NULL, reload, argv[1]) || pthread_join(thread, NULL))
        fail("a thread");

    run_out_of_thread_keys(argv[1]);
    load_and_use(argv[1]);
    CALL(talus_shape_create_sphere, 1.0f, &shape);
    fputc('.', fopencookie(&shape, "w", late));
    return 2; // Only the late call ends it well.
}
