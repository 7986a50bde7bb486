// The header after Unreal's macros, and the conversions against physics done in Unreal's own terms.

// A standard header may undefine min and max, so those that talus.hpp uses come first.
#include <array>
#include <cmath>
#include <random>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>

// Each of these breaks whatever uses its name.
#define check(...) @
#define verify(...) @
#define ensure(...) @
#define PI @
#define TEXT(...) @
#define min(...) @
#define max(...) @

#include "harness.hpp"

namespace ue = talus::unreal;

namespace {

struct FVector {
    double X, Y, Z;
};

struct FQuat {
    double X, Y, Z, W;
};

bool is_near(FVector a, FVector b, double tolerance) {
    return std::hypot(a.X - b.X, a.Y - b.Y, a.Z - b.Z) <= tolerance;
}

FVector cross(FVector a, FVector b) {
    return {a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X};
}

FVector rotate(FQuat q, FVector v) {
    const FVector t = cross({2 * q.X, 2 * q.Y, 2 * q.Z}, v), u = cross({q.X, q.Y, q.Z}, t);
    return {v.X + q.W * t.X + u.X, v.Y + q.W * t.Y + u.Y, v.Z + q.W * t.Z + u.Z};
}

struct Random {
    double number(double size) { return size * (static_cast<double>(bits()) / 0x1p31 - 1); }
    FVector vector(double size) { return {number(size), number(size), number(size)}; }
    FQuat rotation() {
        const FVector v = vector(1);
        const double w = number(1), length = std::hypot(std::hypot(v.X, v.Y, v.Z), w);
        return {v.X / length, v.Y / length, v.Z / length, w / length};
    }

    std::mt19937 bits{8};
};

} // namespace

TEST(forward_right_and_up_keep_their_meaning) {
    constexpr talus::Position position = ue::to_position(FVector{100, 200, 300});
    EXPECT(position.z == 1 && position.x == 2 && position.y == 3);
    const talus::WorldDef def = ue::world_def();
    EXPECT(def.handedness == TALUS_HANDEDNESS_LEFT);
    EXPECT(is_near(ue::from_vector<FVector>(def.gravity), {0, 0, -980}, 1e-3));
}

TEST(every_conversion_comes_back) {
    Random random;
    for (int i = 0; i < 1000; i++) {
        const FVector distant = random.vector(1e11), v = random.vector(1000);
        EXPECT(is_near(ue::from_position<FVector>(ue::to_position(distant)), distant, 1e-4));
        EXPECT(is_near(ue::from_vector<FVector>(ue::to_vector(v)), v, 2e-4));
        EXPECT(is_near(ue::from_direction<FVector>(ue::to_direction(v)), v, 2e-4));
        EXPECT(is_near(ue::from_torque<FVector>(ue::to_torque(v)), v, 2e-4));
        EXPECT(within(ue::from_length(ue::to_length(v.X)), v.X, 1e-4));
        EXPECT(within(ue::from_torque_size(ue::to_torque_size(v.X)), v.X, 1e-4));
        EXPECT(within(ue::from_volume(ue::to_volume(v.X)), v.X, 1e-4));
        const FQuat q = random.rotation(), back = ue::from_rotation<FQuat>(ue::to_rotation(q));
        EXPECT(is_near(rotate(back, v), rotate(q, v), 1e-3));
    }
}

TEST(a_turned_body_is_where_unreal_would_put_it) {
    const auto world = must(talus::World::create(ue::world_def()));
    const auto shape = must(talus::Shape::create_sphere(ue::to_length(10)));
    Random random;
    for (int i = 0; i < 50; i++) {
        const FVector location = random.vector(500), offset = random.vector(100);
        const FQuat rotation = random.rotation();
        const auto body =
            must(talus::Body::create(world, dynamic(), ue::to_pose(location, rotation)));
        talus::ColliderDef def;
        def.shape = shape;
        def.offset = ue::to_vector(offset);
        const auto collider = must(talus::Collider::create(world, body, def));
        const FVector arm = rotate(rotation, offset);
        EXPECT(is_near(ue::from_position<FVector>(must(body.get_state()).center_of_mass),
                       {location.X + arm.X, location.Y + arm.Y, location.Z + arm.Z}, 1e-3));
    }
}

TEST(impulses_move_a_ball_as_they_do_in_centimetres) {
    const auto world = must(talus::World::create(ue::world_def()));
    const double mass = 10, radius = 50, inertia = 0.4 * mass * radius * radius;
    talus::BodyDef def = dynamic();
    def.mass_mode = TALUS_MASS_MODE_OVERRIDE;
    def.mass = static_cast<float>(mass);
    const talus::Body struck = add_ball(world, at(0, 0, 0), def);
    const talus::Body spun = add_ball(world, at(5, 0, 0), def);

    const FVector impulse = {100, -200, 400}, point = {30, 20, -10}, twist = cross(point, impulse);
    must(struck.apply_impulse_at(ue::to_vector(impulse), ue::to_position(point)));
    must(spun.apply_angular_impulse(ue::to_torque(twist)));

    const talus::BodyState state = must(struck.get_state());
    EXPECT(is_near(ue::from_vector<FVector>(state.linear_velocity), {10, -20, 40}, 1e-3));
    EXPECT(within(ue::from_torque_size(state.inertia.x), inertia, 0.1));
    const FVector spin = {twist.X / inertia, twist.Y / inertia, twist.Z / inertia};
    for (const talus::Body ball : {struck, spun}) {
        EXPECT(is_near(ue::from_direction<FVector>(must(ball.get_state()).angular_velocity), spin,
                       1e-4));
    }
    const auto box = must(talus::Shape::create_box(ue::to_vector(FVector{10, 20, 30})));
    EXPECT(within(ue::from_volume(must(box.get_info()).volume), 20 * 40 * 60, 0.1));
}
