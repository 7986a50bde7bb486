// A test is a function that registers itself. The first check that fails ends the program.

#ifndef TALUS_TESTS_HARNESS_HPP
#define TALUS_TESTS_HARNESS_HPP

#include <cmath>
#include <cstddef>
#include <cstring>
#include <utility>

#include "talus.hpp"

struct Test {
    Test(const char* its_name, void (*its_body)()) noexcept;

    const char* name;
    void (*body)();
    Test* next;
};

#define TEST(name)                                                                                 \
    static void name();                                                                            \
    static Test name##_test(#name, name);                                                          \
    static void name()

void expect(bool holds, const char* what, const char* file = __builtin_FILE(),
            int line = __builtin_LINE());

#define EXPECT(...) expect(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__)

inline void must(talus::Status status, const char* file = __builtin_FILE(),
                 int line = __builtin_LINE()) {
    expect(static_cast<bool>(status), status.message(), file, line);
}

template <class T>
T must(talus::Result<T> result, const char* file = __builtin_FILE(), int line = __builtin_LINE()) {
    must(talus::Status(result), file, line);
    return *std::move(result);
}

/// How often `operator new` has been called.
std::size_t allocations();

inline bool refused(talus::Status status, TalusStatus code, const char* cause) {
    return status.code() == code && std::strstr(status.message(), cause) != nullptr;
}

inline bool within(double value, double expected, double tolerance) {
    return std::abs(value - expected) <= tolerance;
}

inline talus::Pose at(double x, double y, double z) { return {{x, y, z}, {0, 0, 0, 1}}; }

constexpr float STEP = 1.0f / 60.0f;

/// A ball of radius 0.5 m, which stays in the world.
inline talus::Body add_ball(talus::World world, talus::Pose pose, talus::BodyDef def = {}) {
    const auto shape = must(talus::Shape::create_sphere(0.5f));
    def.shape = shape;
    return must(talus::Body::create(world, def, pose)).detach();
}

/// Without damping, so that it follows the textbook.
inline talus::BodyDef dynamic() {
    talus::BodyDef def;
    def.simulate = true;
    def.linear_damping = 0;
    def.angular_damping = 0;
    return def;
}

#endif
