// Scenes that must give the same hashes on every platform.
//
// Their own arithmetic is exact, on small multiples of powers of two, so that neither the compiler
// nor the rounding mode can change what they ask of the library.
#ifndef SCENES_H
#define SCENES_H

#include "talus.h"

#define OK(call) check(call, __FILE__, __LINE__)
#define EXPECT(condition) expect(condition, #condition, __FILE__, __LINE__)
#define COUNT(array) (uint32_t)(sizeof(array) / sizeof *(array))
#define ARRAY(array) array, COUNT(array), sizeof *(array)

void check(TalusStatus status, const char* file, int line);
void expect(int holds, const char* what, const char* file, int line);

// Adds what the library told the host to the scene's hash of answers.
void note(TalusVec3 answer);
void run_steps(TalusWorldId world, int count);

typedef struct Scene {
    const char* name;
    // Builds it in an empty world, plays it, and checks that it shows what it is meant to.
    void (*play)(TalusWorldId world);
} Scene;

// It ends with an empty entry.
extern const Scene SCENES[];

TalusDestructibleId place_wall(TalusWorldId world);
void strike(TalusWorldId world, TalusDestructibleId target, TalusPosition where, float radius);

#endif
