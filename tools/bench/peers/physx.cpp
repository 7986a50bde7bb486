#include <PxPhysicsAPI.h>

#include <map>
#include <vector>

#include "peer.h"

using namespace physx;

namespace {

PxPhysics& sdk() {
    static PxDefaultAllocator allocator;
    static PxDefaultErrorCallback errors;
    static PxFoundation* foundation = PxCreateFoundation(PX_PHYSICS_VERSION, allocator, errors);
    static PxPhysics* physics = PxCreatePhysics(PX_PHYSICS_VERSION, *foundation, {});
    return *physics;
}

PxVec3 vector(const float* v) { return {v[0], v[1], v[2]}; }

Hit hit(const PxLocationHit& found) {
    return {found.distance, {found.normal.x, found.normal.y, found.normal.z}};
}

class PhysX final : public Peer {
  public:
    explicit PhysX(const SceneSpec& spec) {
        PxSceneDesc desc(sdk().getTolerancesScale());
        // The calling thread only waits, unless there is no worker at all.
        dispatcher = PxDefaultCpuDispatcherCreate(spec.threads > 1 ? spec.threads : 0);
        desc.gravity = {0.0f, GRAVITY, 0.0f};
        desc.cpuDispatcher = dispatcher;
        desc.filterShader = PxDefaultSimulationFilterShader;
        scene = sdk().createScene(desc);
        for (uint32_t i = 0; i < spec.count; ++i) {
            actors.push_back(create(spec.bodies[i], spec.may_sleep));
        }
        scene->addActors(actors.data(), spec.count);
    }

    ~PhysX() override {
        scene->release();
        for (PxActor* actor : actors) actor->release();
        for (auto& material : materials) material.second->release();
        dispatcher->release();
    }

    void step() override {
        scene->simulate(STEP);
        scene->fetchResults(true);
    }

    void optimise() override { scene->forceDynamicTreeRebuild(true, true); }

    float height(uint32_t body) const override {
        return static_cast<PxRigidActor*>(actors[body])->getGlobalPose().p.y;
    }

    Hit ray(const Ray& ray, float length) const override {
        PxRaycastBuffer found;
        scene->raycast(vector(ray.origin), vector(ray.direction), length, found, wanted);
        return found.hasBlock ? hit(found.block) : Hit{};
    }

    Hit sweep(const Ray& ray, float length, float radius) const override {
        PxSweepBuffer found;
        const PxTransform start(vector(ray.origin));
        scene->sweep(PxSphereGeometry(radius), start, vector(ray.direction), length, found, wanted);
        return found.hasBlock ? hit(found.block) : Hit{};
    }

  private:
    PxActor* create(const BodySpec& body, bool may_sleep) {
        PxMaterial*& material = materials[body.restitution];
        if (!material) material = sdk().createMaterial(FRICTION, FRICTION, body.restitution);
        const PxTransform pose(vector(body.position));
        PxGeometryHolder shape = PxBoxGeometry(vector(body.half_extents));
        if (body.radius > 0.0f) shape = PxSphereGeometry(body.radius);
        if (body.motion == Motion::Static)
            return PxCreateStatic(sdk(), pose, shape.any(), *material);
        PxRigidDynamic* actor = PxCreateDynamic(sdk(), pose, shape.any(), *material, DENSITY);
        if (!may_sleep) actor->setSleepThreshold(0.0f);
        if (body.motion == Motion::Asleep) actor->setWakeCounter(0.0f);
        return actor;
    }

    const PxHitFlags wanted = PxHitFlag::ePOSITION | PxHitFlag::eNORMAL;
    PxDefaultCpuDispatcher* dispatcher;
    PxScene* scene;
    std::map<float, PxMaterial*> materials;
    std::vector<PxActor*> actors;
};

} // namespace

extern "C" Peer* physx_create(const SceneSpec* spec) { return new PhysX(*spec); }
