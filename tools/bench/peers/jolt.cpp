#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemThreadPool.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/CastResult.h>
#include <Jolt/Physics/Collision/CollisionCollectorImpl.h>
#include <Jolt/Physics/Collision/RayCast.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/ShapeCast.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include <vector>

#include "peer.h"

using namespace JPH;

namespace {

constexpr ObjectLayer STILL = 0, MOVING = 1;

struct Layers final : BroadPhaseLayerInterface {
    uint GetNumBroadPhaseLayers() const override { return 2; }
    BroadPhaseLayer GetBroadPhaseLayer(ObjectLayer layer) const override {
        return BroadPhaseLayer(uint8(layer));
    }
    const char* GetBroadPhaseLayerName(BroadPhaseLayer) const override { return "layer"; }
};

Vec3 vector(const float* v) { return {v[0], v[1], v[2]}; }

Hit hit(float distance, Vec3 normal) {
    return {distance, {normal.GetX(), normal.GetY(), normal.GetZ()}};
}

class Jolt final : public Peer {
  public:
    explicit Jolt(const SceneSpec& spec)
        : scratch(16384 * spec.count),
          jobs(cMaxPhysicsJobs, cMaxPhysicsBarriers, spec.threads - 1) {
        // Scenes that sleep have few contacts, and larger tables would only slow Jolt down.
        const uint contacts = spec.count * (spec.may_sleep ? 1 : 8);
        system.Init(spec.count, 0, 2 * contacts, contacts, layers, every_tree, every_pair);
        system.SetGravity({0.0f, GRAVITY, 0.0f});
        BodyInterface& interface = system.GetBodyInterfaceNoLock();
        std::vector<BodyID> awake, resting;
        for (uint32_t i = 0; i < spec.count; ++i) {
            const BodySpec& body = spec.bodies[i];
            bodies.push_back(interface.CreateBody(settings(body, spec.may_sleep)));
            (body.motion == Motion::Awake ? awake : resting).push_back(bodies.back()->GetID());
        }
        add(resting, EActivation::DontActivate);
        add(awake, EActivation::Activate);
    }

    void step() override {
        if (system.Update(STEP, 1, &scratch, &jobs) != EPhysicsUpdateError::None) abort();
    }

    void optimise() override { system.OptimizeBroadPhase(); }

    float height(uint32_t body) const override { return bodies[body]->GetPosition().GetY(); }

    Hit ray(const Ray& ray, float length) const override {
        const RRayCast cast{vector(ray.origin), vector(ray.direction) * length};
        RayCastResult found;
        if (!system.GetNarrowPhaseQueryNoLock().CastRay(cast, found)) return {};
        const Body* body = system.GetBodyLockInterfaceNoLock().TryGetBody(found.mBodyID);
        const Vec3 point = cast.GetPointOnRay(found.mFraction);
        return hit(found.mFraction * length,
                   body->GetWorldSpaceSurfaceNormal(found.mSubShapeID2, point));
    }

    Hit sweep(const Ray& ray, float length, float radius) const override {
        SphereShape sphere(radius);
        sphere.SetEmbedded();
        const RMat44 start = RMat44::sTranslation(vector(ray.origin));
        const RShapeCast cast(&sphere, Vec3::sReplicate(1.0f), start,
                              vector(ray.direction) * length);
        ClosestHitCollisionCollector<CastShapeCollector> found;
        system.GetNarrowPhaseQueryNoLock().CastShape(cast, {}, vector(ray.origin), found);
        if (!found.HadHit()) return {};
        return hit(found.mHit.mFraction * length,
                   -found.mHit.mPenetrationAxis.NormalizedOr(Vec3::sZero()));
    }

  private:
    static BodyCreationSettings settings(const BodySpec& body, bool may_sleep) {
        ConvexShape* shape;
        if (body.radius > 0.0f) {
            shape = new SphereShape(body.radius);
        } else {
            shape = new BoxShape(vector(body.half_extents));
        }
        shape->SetDensity(DENSITY);
        const bool moves = body.motion != Motion::Static;
        BodyCreationSettings made(shape, vector(body.position), Quat::sIdentity(),
                                  moves ? EMotionType::Dynamic : EMotionType::Static,
                                  moves ? MOVING : STILL);
        made.mFriction = FRICTION;
        made.mRestitution = body.restitution;
        made.mAllowSleeping = may_sleep;
        return made;
    }

    void add(std::vector<BodyID>& ids, EActivation activation) {
        BodyInterface& interface = system.GetBodyInterfaceNoLock();
        const auto state = interface.AddBodiesPrepare(ids.data(), int(ids.size()));
        interface.AddBodiesFinalize(ids.data(), int(ids.size()), state, activation);
    }

    Layers layers;
    ObjectVsBroadPhaseLayerFilter every_tree;
    ObjectLayerPairFilter every_pair;
    TempAllocatorImpl scratch;
    JobSystemThreadPool jobs;
    PhysicsSystem system;
    std::vector<Body*> bodies;
};

} // namespace

extern "C" Peer* jolt_create(const SceneSpec* spec) {
    if (!Factory::sInstance) {
        RegisterDefaultAllocator();
        Factory::sInstance = new Factory;
        RegisterTypes();
    }
    return new Jolt(*spec);
}
