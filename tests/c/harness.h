// A host that knows only talus.h, and finds the library with dlopen as an engine's editor does.
#ifndef HARNESS_H
#define HARNESS_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "talus.h"

typedef void (*AnyFunction)(void);

AnyFunction find_function(const char* name);
void expect(int holds, const char* what, const char* file, int line);
void expect_status(TalusStatus status, TalusStatus wanted, const char* cause, const char* file,
                   int line);

// The function talus_NAME of the loaded library, with the type that the header gives it.
#define CALL(name) ((__typeof__(&talus_##name))find_function("talus_" #name))

#define OK(name, ...) REFUSED(TALUS_STATUS_OK, "", name, __VA_ARGS__)
#define REFUSED(status, cause, name, ...)                                                          \
    expect_status(CALL(name)(__VA_ARGS__), status, cause, __FILE__, __LINE__)
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define NEAR(value, wanted, tolerance) EXPECT(fabs((double)(value) - (wanted)) <= (tolerance))
#define COUNT(array) (uint32_t)(sizeof(array) / sizeof *(array))

// The arguments that pass an array in, or take a list out.
#define ARRAY(array) array, COUNT(array), sizeof *(array)
#define NONE NULL, 0, 0

// Declares a struct with its defaults. The header's inline functions would need linking.
#define DEFAULTS(Type, name, variable)                                                             \
    Type variable;                                                                                 \
    OK(name##_init, &(variable), sizeof(variable))

// Declares `bytes` and `length`, and fills them from a function that saves into a buffer.
#define SAVED(name, ...)                                                                           \
    uint64_t length = 0;                                                                           \
    REFUSED(TALUS_STATUS_BUFFER_TOO_SMALL, "needed", name, __VA_ARGS__, NULL, 0, &length);         \
    uint8_t* bytes = malloc(length);                                                               \
    OK(name, __VA_ARGS__, bytes, length, &length)

// Each test is given a world with a floor whose top is at y = 0, and a cube one metre on a side.
typedef struct Stage {
    TalusWorldId world;
    TalusBodyId floor;
    TalusShapeId cube;
} Stage;

typedef struct Test {
    const char* name;
    void (*run)(Stage stage);
} Test;

// Each list ends with an empty entry.
extern const Test CORE_TESTS[], FEATURE_TESTS[], ACTOR_TESTS[], THREAD_TESTS[];

TalusVec3 vec(float x, float y, float z);
TalusPose at(double x, double y, double z);
TalusBodyId add_static(Stage stage, TalusShapeId shape, TalusPose pose);
TalusBodyId add_dynamic(Stage stage, TalusShapeId shape, TalusPose pose);
TalusBodyState state_of(Stage stage, TalusBodyId body);
void run_steps(Stage stage, int count);
// How far below a point the first thing is, or -1.
float drop_at(Stage stage, double x, double y, double z);

#endif
