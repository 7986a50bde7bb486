// Prints the hashes that golden.txt holds.
//
//     scenes play FOLDER THREADS [--odd-floats]   plays each scene, and leaves messages in FOLDER
//     scenes resume FOLDER THREADS                carries on from those, perhaps another machine's
//     scenes avx2                                 says whether the processor has AVX2

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scenes.h"

// A scene runs on for this long after its snapshot.
enum { LAST_STEPS = 20 };

#ifdef __aarch64__
// Flush to zero, and round toward zero.
static const uint64_t ODD_FLOATS = 1 << 24 | 3 << 22;

static uint64_t float_mode(void) {
    uint64_t mode;
    __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
}

static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }

static int has_avx2(void) { return 0; }
#else
#include <xmmintrin.h>

// Flush to zero, subnormal inputs are zero, and round toward zero.
static const uint64_t ODD_FLOATS = 1 << 15 | 1 << 6 | 3 << 13;

static uint64_t float_mode(void) { return _mm_getcsr() & ~0x3fu; }

static void set_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }

static int has_avx2(void) { return __builtin_cpu_supports("avx2"); }
#endif

static const char* folder;
static uint32_t threads;
static uint64_t host_mode, answers;

void expect(int holds, const char* what, const char* file, int line) {
    if (holds) return;
    fprintf(stderr, "%s:%d: %s\n", file, line, what);
    exit(1);
}

void check(TalusStatus status, const char* file, int line) {
    expect(status == TALUS_STATUS_OK, talus_last_error(), file, line);
    expect(float_mode() == host_mode, "the host's floating-point mode was changed", file, line);
}

void note(TalusVec3 answer) {
    uint32_t words[3];
    memcpy(words, &answer, sizeof words);
    for (int i = 0; i < 3; i++) {
        const int is_zero = words[i] << 1 == 0; // Of either sign.
        answers = (answers ^ (is_zero ? 0 : words[i])) * 0x100000001b3u + 1;
    }
}

void run_steps(TalusWorldId world, int count) {
    while (count--) OK(talus_world_step(world, 1.0f / 64));
}

static void print(const char* scene, const char* moment, uint64_t hash) {
    printf("%s.%s %08x%08x\n", scene, moment, (unsigned)(hash >> 32), (unsigned)hash);
}

void print_world(const char* scene, const char* moment, TalusWorldId world) {
    uint64_t hash;
    OK(talus_world_get_hash(world, &hash));
    print(scene, moment, hash);
}

TalusWorldId new_world(void) {
    TalusWorldDef def = talus_world_def();
    TalusWorldId world;
    def.threads = threads;
    OK(talus_world_create(&def, &world));
    return world;
}

Message message;

static FILE* open_message(const char* name, const char* mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.bin", folder, name);
    FILE* file = fopen(path, mode);
    expect(file != NULL, path, __FILE__, __LINE__);
    return file;
}

void send_message(const char* name) {
    FILE* file = open_message(name, "wb");
    EXPECT(fwrite(message.bytes, 1, message.length, file) == message.length && fclose(file) == 0);
}

uint64_t receive_message(const char* name) {
    FILE* file = open_message(name, "rb");
    message.length = fread(message.bytes, 1, sizeof message.bytes, file);
    fclose(file);
    return message.length;
}

static void run(const Scene* scene, int resumes) {
    const TalusWorldId world = new_world();
    if (resumes) {
        receive_message(scene->name);
        OK(talus_world_restore(world, message.bytes, message.length));
    } else {
        answers = 0;
        scene->play(world);
        if (answers) print(scene->name, "answers", answers);
        OK(talus_world_snapshot(world, INTO_MESSAGE));
        send_message(scene->name);
    }
    print_world(scene->name, "snapshot", world);
    if (!resumes) {
        // Those who resume do not rewind, and must still end the same.
        TalusCheckpointId checkpoint;
        OK(talus_checkpoint_create(world, &checkpoint));
        run_steps(world, 4);
        OK(talus_checkpoint_restore(world, checkpoint));
    }
    run_steps(world, LAST_STEPS);
    print_world(scene->name, "end", world);
    OK(talus_world_destroy(world));
}

int main(int argc, char** argv) {
    if (argc == 2 && strcmp(argv[1], "avx2") == 0) {
        puts(has_avx2() ? "yes" : "no");
        return 0;
    }
    expect(argc == 4 || argc == 5, "usage: scenes ACTION FOLDER THREADS [--odd-floats]", __FILE__,
           __LINE__);
    const int resumes = strcmp(argv[1], "resume") == 0;
    folder = argv[2];
    threads = (uint32_t)atoi(argv[3]);
    host_mode = float_mode() | (argc == 5 ? ODD_FLOATS : 0);
    set_float_mode(host_mode);
    for (const Scene* scene = SCENES; scene->name; scene++) run(scene, resumes);
    if (!resumes) serve();
    follow();
    join_late();
    return 0;
}
