// harness LIBRARY: runs every test, each in a world of its own, and then unloads the library.

#include <dlfcn.h>
#include <pthread.h>

#include "harness.h"

static void* library;

AnyFunction find_function(const char* name) {
    // ISO C has no cast from an object pointer to a function pointer.
    union {
        void* object;
        AnyFunction function;
    } symbol = {dlsym(library, name)};
    expect(symbol.object != NULL, name, __FILE__, __LINE__);
    return symbol.function;
}

void expect(int holds, const char* what, const char* file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
    exit(1);
}

void expect_status(TalusStatus status, TalusStatus wanted, const char* cause, const char* file,
                   int line) {
    const char* message = CALL(last_error)();
    if (status == wanted && strstr(message, cause)) return;
    fprintf(stderr, "%s:%d: status %u, not %u with \"%s\": %s\n", file, line, status, wanted, cause,
            message);
    exit(1);
}

TalusVec3 vec(float x, float y, float z) { return (TalusVec3){x, y, z}; }

TalusPose at(double x, double y, double z) { return (TalusPose){{x, y, z}, {0, 0, 0, 1}}; }

static TalusBodyId add(Stage stage, TalusShapeId shape, TalusPose pose, TalusBool simulate) {
    DEFAULTS(TalusBodyDef, body_def, def);
    TalusBodyId body;
    def.shape = shape;
    def.simulate = simulate;
    def.notify_hit = simulate ? TALUS_NOTIFY_YES : TALUS_NOTIFY_DEFAULT;
    OK(body_create, stage.world, &def, pose, &body);
    return body;
}

TalusBodyId add_static(Stage stage, TalusShapeId shape, TalusPose pose) {
    return add(stage, shape, pose, 0);
}

TalusBodyId add_dynamic(Stage stage, TalusShapeId shape, TalusPose pose) {
    return add(stage, shape, pose, 1);
}

TalusBodyState state_of(Stage stage, TalusBodyId body) {
    DEFAULTS(TalusBodyState, body_state, state);
    OK(body_get_state, stage.world, body, &state);
    return state;
}

void run_steps(Stage stage, int count) {
    while (count--) OK(world_step, stage.world, 1.0f / 60);
}

float drop_at(Stage stage, double x, double y, double z) {
    DEFAULTS(TalusRay, ray, ray);
    TalusHit hits[1];
    uint32_t count;
    ray.origin = at(x, y, z).position;
    OK(query_ray, stage.world, &ray, NULL, NONE, ARRAY(hits), &count);
    return count ? hits[0].distance : -1;
}

static void run(const Test* test) {
    DEFAULTS(TalusWorldDef, world_def, def);
    Stage stage = {{0}, {0}, {0}};
    TalusShapeId slab;
    def.threads = 2;
    OK(world_create, &def, &stage.world);
    OK(shape_create_box, vec(0.5f, 0.5f, 0.5f), &stage.cube);
    OK(shape_create_box, vec(50, 1, 50), &slab);
    stage.floor = add_static(stage, slab, at(0, -1, 0));
    OK(shape_release, slab);
    test->run(stage);
    OK(shape_release, stage.cube);
    OK(world_destroy, stage.world);
    printf("c: %s ... ok\n", test->name);
}

// Valgrind can tell what is leaked only while the library's globals are still there. It would also
// take minutes over the tests of threads.
static void* run_all(void* path) {
    const int is_in_valgrind = getenv("TALUS_IN_VALGRIND") != NULL;
    library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    expect(library != NULL, library ? "" : dlerror(), __FILE__, __LINE__);
    const Test* const lists[] = {CORE_TESTS, FEATURE_TESTS, ACTOR_TESTS, THREAD_TESTS, NULL};
    int passed = 0;
    for (uint32_t list = 0; lists[list]; list++) {
        if (is_in_valgrind && lists[list] == THREAD_TESTS) continue;
        for (const Test* test = lists[list]; test->run; test++, passed++) run(test);
    }
    if (!is_in_valgrind) {
        EXPECT(dlclose(library) == 0);
#ifdef __GLIBC__
        EXPECT(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL);
#endif
    }
    printf("c: %d passed, 0 failed\n", passed);
    return NULL;
}

// The thread ends after the library is gone, and would crash if it had been left a destructor.
int main(int argc, char** argv) {
    pthread_t thread;
    expect(argc == 2, "usage: harness LIBRARY", __FILE__, __LINE__);
    EXPECT(pthread_create(&thread, NULL, run_all, argv[1]) == 0);
    return pthread_join(thread, NULL);
}
