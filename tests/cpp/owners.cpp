// Who ends what, and when.

#include <type_traits>
#include <vector>

#include "harness.hpp"

using talus::Body;
using talus::Owned;
using talus::Shape;
using talus::Shared;
using talus::World;

static_assert(!std::is_copy_constructible_v<Owned<Body>>);
static_assert(std::is_nothrow_move_constructible_v<Owned<Body>>);
static_assert(std::is_constructible_v<Body, const Owned<Body>&>);
static_assert(!std::is_constructible_v<Body, Owned<Body>>, "a view of a temporary would be stale");
static_assert(!std::is_assignable_v<Shape&, Shared<Shape>>);
static_assert(!std::is_convertible_v<Body, TalusColliderId>, "handles are typed");
static_assert(!std::is_convertible_v<Body, Owned<Body>>, "taking over is explicit");

static Owned<Body> owned_ball(World world) { return Owned<Body>(add_ball(world, at(0, 0, 0))); }

static bool is_stale(talus::Status status) { return status.code() == TALUS_STATUS_STALE_HANDLE; }

TEST(an_owner_destroys_its_object_once) {
    const auto world = must(World::create());
    Body view;
    EXPECT(!view);
    {
        Owned<Body> first = owned_ball(world);
        view = first;
        const Owned<Body> second = std::move(first);
        first = {};
        EXPECT(view == second && view == second.id() && view.world() == world);
        must(view.get_state());
    }
    EXPECT(is_stale(view.get_state()));
}

TEST(assigning_to_an_owner_destroys_what_it_had) {
    const auto world = must(World::create());
    Owned<Body> owner = owned_ball(world);
    const Body old = owner;
    owner = owned_ball(world);
    EXPECT(is_stale(old.get_state()) && owner != old);

    Owned<Body>& itself = owner;
    owner = std::move(itself);
    must(owner.get_state());

    const Body kept = owner.detach();
    EXPECT(!owner);
    owner = {};
    EXPECT(must(world.get_bodies()) == std::vector{kept.id()});
}

TEST(an_owner_may_outlive_its_world) {
    auto world = must(World::create());
    const World view = world;
    const Owned<Body> body = owned_ball(world);
    world = {};
    EXPECT(is_stale(view.step(STEP)) && is_stale(body.wake()));
}

TEST(finding_an_object_does_not_own_it) {
    const auto world = must(World::create());
    const Body body = add_ball(world, at(0, 0, 0));
    EXPECT(must(Body::find(world, must(body.get_state()).stable_id)) == body);
    must(body.get_state());
}

TEST(a_level_is_unloaded_by_its_owner) {
    const auto source = must(World::create());
    add_ball(source, at(0, 1, 0));
    add_ball(source, at(0, 3, 0));
    const std::vector<uint8_t> file = must(talus::Level::save_bytes(source));

    const auto world = must(World::create());
    auto level = must(talus::Level::load_bytes(world, file));
    EXPECT(must(world.get_bodies()).size() == 2);
    level = {};
    EXPECT(must(world.get_bodies()).empty());
}

TEST(each_copy_of_a_shared_object_is_one_reference) {
    auto first = must(Shape::create_sphere(1));
    const Shape view = first;
    auto second = first;
    auto third = Shared<Shape>::share(view);
    Shared<Shape> fourth;
    fourth = third;
    for (Shared<Shape>* each : {&first, &second, &third, &fourth}) {
        must(view.get_info());
        *each = {};
    }
    EXPECT(is_stale(view.get_info()));
    EXPECT(!Shared<Shape>::share(view));
}

TEST(a_failed_create_gives_a_null_owner_and_the_cause) {
    const auto shape = Shape::create_sphere(-1);
    EXPECT(refused(shape, TALUS_STATUS_INVALID_ARGUMENT, "radius"));
    EXPECT(!shape && !*shape);
}
