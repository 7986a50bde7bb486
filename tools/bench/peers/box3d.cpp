#include <box3d/box3d.h>

#include <vector>

#include "peer.h"

namespace {

constexpr int SUBSTEPS = 4;

b3Vec3 vector(const float* v, float scale = 1.0f) {
    return {v[0] * scale, v[1] * scale, v[2] * scale};
}

b3Quat rotation(const Pose& pose) { return {vector(pose.rotation), pose.rotation[3]}; }

std::vector<b3Vec3> points(const ShapeSpec& shape) {
    std::vector<b3Vec3> all;
    for (uint32_t i = 0; i < shape.point_count; ++i) all.push_back(vector(shape.points[i]));
    return all;
}

b3MeshData* create_mesh(const ShapeSpec& shape) {
    std::vector<b3Vec3> vertices = points(shape);
    const auto* first = reinterpret_cast<const int32_t*>(shape.triangles);
    std::vector<int32_t> indices(first, first + 3 * shape.triangle_count);
    b3MeshDef def{};
    def.vertices = vertices.data();
    def.vertexCount = int(shape.point_count);
    def.indices = indices.data();
    def.triangleCount = int(shape.triangle_count);
    def.identifyEdges = true;
    return b3CreateMesh(&def, nullptr, 0);
}

// Box3D's cone and twist are about Z.
b3Transform local_frame(b3BodyId body, const Pose& frame) {
    const b3Quat z_to_x = b3MakeQuatFromAxisAngle(b3Vec3_axisY, B3_PI / 2.0f);
    return {b3Body_GetLocalPoint(body, vector(frame.position)),
            b3InvMulQuat(b3Body_GetRotation(body), b3MulQuat(rotation(frame), z_to_x))};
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
        for (uint32_t i = 0; i < spec.joint_count; ++i) join(spec.joints[i]);
    }

    ~Box3D() override {
        b3DestroyWorld(world);
        for (b3MeshData* mesh : meshes) b3DestroyMesh(mesh);
    }

    void step() override { b3World_Step(world, STEP, SUBSTEPS); }

    void optimise() override { b3World_RebuildStaticTree(world); }

    Pose pose(uint32_t body) const override {
        const b3Pos p = b3Body_GetPosition(bodies[body]);
        const b3Quat q = b3Body_GetRotation(bodies[body]);
        return {{p.x, p.y, p.z}, {q.v.x, q.v.y, q.v.z, q.s}};
    }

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
        def.position = vector(body.pose.position);
        def.rotation = rotation(body.pose);
        def.isAwake = body.motion == Motion::Awake;
        const b3BodyId id = b3CreateBody(world, &def);
        b3ShapeDef shape = b3DefaultShapeDef();
        shape.density = DENSITY;
        shape.baseMaterial.friction = FRICTION;
        shape.baseMaterial.restitution = body.restitution;
        // Box3D's advice for loading many static shapes.
        shape.invokeContactCreation = body.motion != Motion::Static;
        attach(id, shape, body.shape);
        return id;
    }

    void attach(b3BodyId body, const b3ShapeDef& def, const ShapeSpec& shape) {
        const float* size = shape.size;
        switch (shape.kind) {
        case Kind::Box: {
            const b3BoxHull box = b3MakeBoxHull(size[0], size[1], size[2]);
            b3CreateHullShape(body, &def, &box.base);
            break;
        }
        case Kind::Sphere: {
            const b3Sphere sphere{b3Vec3_zero, size[0]};
            b3CreateSphereShape(body, &def, &sphere);
            break;
        }
        case Kind::Capsule: {
            const b3Capsule capsule{{0.0f, -size[1], 0.0f}, {0.0f, size[1], 0.0f}, size[0]};
            b3CreateCapsuleShape(body, &def, &capsule);
            break;
        }
        case Kind::Hull: {
            const int count = int(shape.point_count);
            b3HullData* hull = b3CreateHull(points(shape).data(), count, count);
            if (!hull) refuse("Box3D", "a hull");
            b3CreateHullShape(body, &def, hull);
            b3DestroyHull(hull);
            break;
        }
        case Kind::Mesh:
            meshes.push_back(create_mesh(shape));
            if (!meshes.back()) refuse("Box3D", "a mesh");
            b3CreateMeshShape(body, &def, meshes.back(), b3Vec3_one);
            break;
        }
    }

    void join(const JointSpec& joint) {
        b3SphericalJointDef def = b3DefaultSphericalJointDef();
        def.base.bodyIdA = bodies[joint.bodies[0]];
        def.base.bodyIdB = bodies[joint.bodies[1]];
        def.base.localFrameA = local_frame(def.base.bodyIdA, joint.frame);
        def.base.localFrameB = local_frame(def.base.bodyIdB, joint.frame);
        def.enableConeLimit = def.enableTwistLimit = joint.cone > 0.0f;
        def.coneAngle = joint.cone;
        def.lowerTwistAngle = -joint.twist;
        def.upperTwistAngle = joint.twist;
        b3CreateSphericalJoint(world, &def);
    }

    const b3QueryFilter filter = b3DefaultQueryFilter();
    b3WorldId world;
    std::vector<b3BodyId> bodies;
    // A shape copies its hull, but only borrows its mesh.
    std::vector<b3MeshData*> meshes;
};

} // namespace

extern "C" Peer* box3d_create(const SceneSpec* spec) { return new Box3D(*spec); }
