#include <box3d/box3d.h>

#include <vector>

#include "peer.h"

namespace {

constexpr int SUBSTEPS = 4;

b3Vec3 vector(const float* v, float scale = 1.0f) {
    return {v[0] * scale, v[1] * scale, v[2] * scale};
}

float keep_nearest(b3ShapeId, b3Pos, b3Vec3 normal, float fraction, uint64_t, int, int, void* hit) {
    *static_cast<Hit*>(hit) = {fraction, {normal.x, normal.y, normal.z}};
    return fraction;
}

class Box3D final : public Peer {
  public:
    explicit Box3D(const SceneSpec& spec) {
        b3WorldDef def = b3DefaultWorldDef();
        def.gravity = {0.0f, GRAVITY, 0.0f};
        def.enableSleep = spec.may_sleep;
        def.workerCount = spec.threads;
        world = b3CreateWorld(&def);
        for (uint32_t i = 0; i < spec.count; ++i) bodies.push_back(create(spec.bodies[i]));
    }

    ~Box3D() override { b3DestroyWorld(world); }

    void step() override { b3World_Step(world, STEP, SUBSTEPS); }

    void optimise() override { b3World_RebuildStaticTree(world); }

    float height(uint32_t body) const override { return b3Body_GetPosition(bodies[body]).y; }

    Hit ray(const Ray& ray, float length) const override {
        const b3RayResult found = b3World_CastRayClosest(world, vector(ray.origin),
                                                         vector(ray.direction, length), filter);
        if (!found.hit) return {};
        return {found.fraction * length, {found.normal.x, found.normal.y, found.normal.z}};
    }

    Hit sweep(const Ray& ray, float length, float radius) const override {
        const b3ShapeProxy sphere{&b3Vec3_zero, 1, radius};
        Hit hit;
        b3World_CastShape(world, vector(ray.origin), &sphere, vector(ray.direction, length), filter,
                          keep_nearest, &hit);
        hit.distance *= length;
        return hit;
    }

  private:
    b3BodyId create(const BodySpec& body) {
        b3BodyDef def = b3DefaultBodyDef();
        def.type = body.motion == Motion::Static ? b3_staticBody : b3_dynamicBody;
        def.position = vector(body.position);
        def.isAwake = body.motion == Motion::Awake;
        const b3BodyId id = b3CreateBody(world, &def);
        b3ShapeDef shape = b3DefaultShapeDef();
        shape.density = DENSITY;
        shape.baseMaterial.friction = FRICTION;
        shape.baseMaterial.restitution = body.restitution;
        // Box3D's advice for loading many static shapes.
        shape.invokeContactCreation = body.motion != Motion::Static;
        if (body.radius > 0.0f) {
            const b3Sphere sphere{b3Vec3_zero, body.radius};
            b3CreateSphereShape(id, &shape, &sphere);
        } else {
            const float* half = body.half_extents;
            const b3BoxHull box = b3MakeBoxHull(half[0], half[1], half[2]);
            b3CreateHullShape(id, &shape, &box.base);
        }
        return id;
    }

    const b3QueryFilter filter = b3DefaultQueryFilter();
    b3WorldId world;
    std::vector<b3BodyId> bodies;
};

} // namespace

extern "C" Peer* box3d_create(const SceneSpec* spec) { return new Box3D(*spec); }
