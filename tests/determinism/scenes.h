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
#define INTO_MESSAGE message.bytes, sizeof message.bytes, &message.length

// ---- main.c ----

typedef struct Message {
    uint64_t length;
    uint8_t bytes[1 << 22];
} Message;

extern Message message;
void send_message(const char* name);
uint64_t receive_message(const char* name);

void check(TalusStatus status, const char* file, int line);
void expect(int holds, const char* what, const char* file, int line);

TalusWorldId new_world(void);
void run_steps(TalusWorldId world, int count);
void print_world(const char* scene, const char* moment, TalusWorldId world);
// Adds what the library told the host to the scene's hash of answers.
void note(TalusVec3 answer);

// ---- scenes.c ----

typedef struct Scene {
    const char* name;
    // Builds it in an empty world, plays it, and checks that it shows what it is meant to.
    void (*play)(TalusWorldId world);
} Scene;

// It ends with an empty entry.
extern const Scene SCENES[];

void add_floor(TalusWorldId world);
TalusDestructibleState remains_of(TalusWorldId world, TalusDestructibleId destructible);
TalusDestructibleId place_wall(TalusWorldId world);
void strike(TalusWorldId world, TalusDestructibleId target, TalusPosition where, float radius);

// ---- replication.c ----

void serve(void);
void follow(void);
void join_late(void);

#endif
