// Talus: gameplay physics and destruction as one native plugin. MIT OR Apache-2.0.
//
//     TalusWorldDef def = talus_world_def();
//     TalusWorldId world;
//     if (talus_world_create(&def, &world) != TALUS_STATUS_OK) { /* see talus_last_error */ }
//
// Status. A call that can fail returns a TalusStatus, and checks its arguments before it changes
// anything. talus_last_error then names the function, the field and the value. Results are the
// last parameters. A query that hits nothing is no error.
//
// Handles are 64 bits, with one type for each kind of object, and zero is null. A handle is never
// issued twice, so one that is stale or from another world gets an error. Shapes, materials and
// assets are immutable, counted and shared between worlds. All else belongs to one world.
//
// Structs grow. Vectors, poses and handles are frozen. Every other struct starts with its size,
// passes by pointer, and gains fields only at its end. Start from talus_x_def(), which sets the
// size and the defaults, also when the library is to fill the struct. Fields that your version
// lacks take their defaults when you create, and keep their values when you set.
//
// Arrays pass as pointer, count and stride in bytes. For growable structs the stride is your
// sizeof. A buffer that is too small gets the size needed, and nothing is lost. Text is UTF-8.
//
// Threads. Any thread may call. Reads of a world run side by side, writes exclude, and worlds are
// independent. The library keeps no pointer of yours and never calls back: you drain its queues.
//
// Units are SI, and Y is up. World positions are doubles. A world is right-handed unless its def
// says otherwise. Files are always right-handed.

#ifndef TALUS_H
#define TALUS_H

#include <stdint.h>

// Define this as __declspec(dllimport) to call a DLL without a thunk. Linking works without it.
#ifndef TALUS_API
#define TALUS_API
#endif

#ifdef __cplusplus
extern "C" {
#endif
