// Unreal's axes and units, for any type with the members X, Y, Z (and W). It needs no engine
// header.
//
// Unreal has X forward, Y right and Z up, in centimetres. A left-handed Talus world has X right,
// Y up and Z forward, in metres. So Talus's (x, y, z) is Unreal's (Y, Z, X), which is a rotation:
// quaternions, torques and the winding of triangles need no change of sign. Mass is kg in both.

#ifndef TALUS_UNREAL_HPP
#define TALUS_UNREAL_HPP

#include "types.g.hpp"

namespace talus::unreal {

inline constexpr double centimeters = 100.0;
inline constexpr double square_centimeters = centimeters * centimeters;
inline constexpr double cubic_centimeters = square_centimeters * centimeters;

namespace detail {

template <class V> constexpr Vec3 divided(const V& v, double unit) {
    return {static_cast<float>(static_cast<double>(v.Y) / unit),
            static_cast<float>(static_cast<double>(v.Z) / unit),
            static_cast<float>(static_cast<double>(v.X) / unit)};
}

template <class V, class From> V multiplied(const From& v, double unit) {
    V out{};
    out.X = static_cast<decltype(out.X)>(static_cast<double>(v.z) * unit);
    out.Y = static_cast<decltype(out.Y)>(static_cast<double>(v.x) * unit);
    out.Z = static_cast<decltype(out.Z)>(static_cast<double>(v.y) * unit);
    return out;
}

} // namespace detail

/// The defaults, in the hand that these conversions need.
inline WorldDef world_def() {
    WorldDef def;
    def.handedness = TALUS_HANDEDNESS_LEFT;
    return def;
}

/// A length, speed, acceleration, force or impulse.
constexpr float to_length(double value) { return static_cast<float>(value / centimeters); }
constexpr double from_length(double value) { return value * centimeters; }

/// A torque, angular impulse or moment of inertia.
constexpr float to_torque_size(double value) {
    return static_cast<float>(value / square_centimeters);
}
constexpr double from_torque_size(double value) { return value * square_centimeters; }

constexpr float to_volume(double value) { return static_cast<float>(value / cubic_centimeters); }
constexpr double from_volume(double value) { return value * cubic_centimeters; }

/// A point in the world, which stays in doubles.
template <class V> constexpr Position to_position(const V& v) {
    return {static_cast<double>(v.Y) / centimeters, static_cast<double>(v.Z) / centimeters,
            static_cast<double>(v.X) / centimeters};
}
template <class V> V from_position(const Position& position) {
    return detail::multiplied<V>(position, centimeters);
}

/// An offset, extent, velocity, acceleration, force or impulse.
template <class V> constexpr Vec3 to_vector(const V& v) { return detail::divided(v, centimeters); }
template <class V> V from_vector(const Vec3& v) { return detail::multiplied<V>(v, centimeters); }

/// What has no length in its unit: a direction, a scale, or an angular velocity in rad/s.
template <class V> constexpr Vec3 to_direction(const V& v) { return detail::divided(v, 1.0); }
template <class V> V from_direction(const Vec3& v) { return detail::multiplied<V>(v, 1.0); }

/// A torque, an angular impulse, or moments of inertia.
template <class V> constexpr Vec3 to_torque(const V& v) {
    return detail::divided(v, square_centimeters);
}
template <class V> V from_torque(const Vec3& v) {
    return detail::multiplied<V>(v, square_centimeters);
}

template <class Q> constexpr Quat to_rotation(const Q& q) {
    const Vec3 axis = to_direction(q);
    return {axis.x, axis.y, axis.z, static_cast<float>(q.W)};
}
template <class Q> Q from_rotation(const Quat& q) {
    Q out = detail::multiplied<Q>(q, 1.0);
    out.W = static_cast<decltype(out.W)>(q.w);
    return out;
}

template <class V, class Q> constexpr Pose to_pose(const V& location, const Q& rotation) {
    return {to_position(location), to_rotation(rotation)};
}

} // namespace talus::unreal

#endif
