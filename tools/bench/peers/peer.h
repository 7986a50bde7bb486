// What the benchmark asks of another engine. The structs mirror src/scenes.rs.
#pragma once

#include <cstdint>

constexpr float STEP = 1.0f / 60.0f;
constexpr float GRAVITY = -9.8f;
constexpr float FRICTION = 0.5f;
constexpr float DENSITY = 1000.0f;

enum class Motion : uint32_t { Static, Awake, Asleep };

struct BodySpec {
    float position[3];
    float half_extents[3];
    float radius; // A sphere if this is not zero.
    float restitution;
    Motion motion;
};

struct SceneSpec {
    const BodySpec* bodies;
    uint32_t count;
    uint32_t threads;
    uint32_t may_sleep;
};

struct Ray {
    float origin[3];
    float direction[3];
};

struct Hit {
    float distance = -1.0f;
    float normal[3] = {};
};

struct Peer {
    virtual ~Peer() = default;
    virtual void step() = 0;
    // Brings the query trees to their best, as a game would after loading.
    virtual void optimise() = 0;
    virtual float height(uint32_t body) const = 0;
    virtual Hit ray(const Ray& ray, float length) const = 0;
    virtual Hit sweep(const Ray& ray, float length, float radius) const = 0;
};
