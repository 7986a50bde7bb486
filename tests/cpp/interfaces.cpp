// Listeners, providers and query handlers.

#include <array>
#include <limits>
#include <vector>

#include "harness.hpp"

using talus::Body;
using talus::World;

namespace {

struct Recorder : talus::EventListener {
    void on_hit(const talus::Event& event) override { hits.push_back(event.body); }
    void on_world_hit(const talus::Event& /*event*/) override { world_hits++; }
    void on_sleep(const talus::Event& event) override { must(Body(world, event.body).destroy()); }

    World world;
    std::vector<talus::BodyId> hits;
    int world_hits = 0;
};

struct Spring : talus::GravityProvider {
    talus::Vec3 gravity(Body /*body*/, const talus::BodyState& state) override {
        calls++;
        return {-stiffness * static_cast<float>(state.pose.position.x), 0, 0};
    }

    float stiffness = 4;
    int calls = 0;
};

struct Floor : talus::GroundProvider {
    talus::GroundReport ground(Body /*body*/) override {
        talus::GroundReport report;
        report.answer = TALUS_GROUND_ANSWER_HIT;
        report.point = {0, height, 0};
        return report;
    }

    double height = -1;
};

/// Traces where things were, as lag compensation does.
struct Rewound : talus::QueryHandler {
    talus::Result<uint32_t> ray(World /*world*/, const TalusRay& ray,
                                talus::Optional<TalusQueryFilter> filter,
                                talus::Span<const TalusIgnore> ignored,
                                talus::Span<TalusHit> hits) override {
        return past.query_ray(ray, filter, ignored, hits);
    }

    World past;
};

void run(World world, talus::Providers& providers, int steps) {
    for (int step = 0; step < steps; step++) {
        must(providers.update());
        must(world.step(STEP));
    }
}

} // namespace

TEST(events_of_both_queues_reach_a_listener_that_calls_the_world) {
    const auto world = must(World::create());
    for (const auto kind : {TALUS_EVENT_HIT, TALUS_EVENT_WORLD_HIT, TALUS_EVENT_SLEEP}) {
        must(world.events_subscribe(kind, true));
    }
    const auto plane = must(talus::Shape::create_plane({0, 1, 0}));
    talus::BodyDef def;
    def.shape = plane;
    const auto ground = must(Body::create(world, def, at(0, 0, 0)));
    def = dynamic();
    def.notify_hit = TALUS_NOTIFY_YES;
    def.notify_world_hit = true;
    def.notify_sleep = true;
    const Body ball = add_ball(world, at(0, 1, 0), def);

    Recorder recorder;
    recorder.world = world;
    for (int step = 0; step < 300; step++) {
        must(world.step(STEP));
        must(talus::dispatch_events(world, recorder));
    }
    EXPECT(recorder.hits == std::vector{ball.id()} && recorder.world_hits == 1);
    EXPECT(must(world.get_bodies()) == std::vector{ground.id()});
    EXPECT(talus::dispatch_events({}, recorder).code() == TALUS_STATUS_STALE_HANDLE);
}

TEST(a_gravity_provider_replaces_the_fields_until_it_is_taken_off) {
    const auto world = must(World::create());
    const Body ball = add_ball(world, at(3, 0, 0), dynamic());
    Spring spring;
    talus::Providers providers(world);
    must(providers.set_gravity(ball, &spring));

    run(world, providers, 30);
    const talus::Position swung = must(ball.get_state()).pose.position;
    EXPECT(within(swung.x, 3 * std::cos(2 * 0.5), 0.05) && swung.y == 0);

    must(providers.set_gravity(ball, nullptr));
    run(world, providers, 60);
    EXPECT(spring.calls == 30 && within(must(ball.get_state()).linear_velocity.y, -9.8, 0.01));
}

TEST(providers_forget_destroyed_bodies_and_report_bad_answers) {
    auto world = must(World::create());
    talus::Providers providers(world);
    Spring broken, sound;
    broken.stiffness = std::numeric_limits<float>::quiet_NaN();
    std::array<Body, 3> balls;
    for (std::size_t i = 0; i < balls.size(); i++) {
        balls[i] = add_ball(world, at(1, 0, 2.0 * static_cast<double>(i)), dynamic());
        must(providers.set_gravity(balls[i], i == 0 ? &broken : &sound));
    }
    must(balls[1].destroy());
    EXPECT(providers.set_gravity(balls[1], &sound).code() == TALUS_STATUS_STALE_HANDLE);
    EXPECT(refused(providers.update(), TALUS_STATUS_INVALID_ARGUMENT, "talus_gravity_supply"));
    EXPECT(sound.calls == 1);

    // The last body has moved up the list, and must still be found.
    must(providers.set_gravity(balls[0], nullptr));
    must(providers.set_gravity(balls[2], &sound));
    must(providers.update());
    EXPECT(sound.calls == 2);

    world = {};
    EXPECT(providers.update().code() == TALUS_STATUS_STALE_HANDLE);
}

TEST(a_provider_may_take_itself_off) {
    struct Once : talus::GravityProvider {
        talus::Vec3 gravity(Body body, const talus::BodyState& /*state*/) override {
            must(providers.set_gravity(body, nullptr));
            return {5, 0, 0};
        }
        talus::Providers providers;
    } once;
    const auto world = must(World::create());
    const Body ball = add_ball(world, at(0, 0, 0), dynamic());
    once.providers = talus::Providers(world);
    must(once.providers.set_gravity(ball, &once));
    run(world, once.providers, 2);
    EXPECT(must(ball.get_state()).linear_velocity.x == 0);
}

TEST(a_ground_provider_gives_bone_chains_their_floor) {
    const auto world = must(World::create());
    const Body owner = add_ball(world, at(0, 0, 0));
    talus::GatherDef def;
    def.fade_time = 0;
    const auto gatherer = must(talus::Gatherer::create(def, owner));
    const auto pushed_to = [&] {
        std::array<talus::Position, 1> centers = {{{0, -1, 0}}};
        must(gatherer.update(world, {0, 0, 0}, 2, true, STEP));
        must(gatherer.push_out(centers, {0.25f}));
        return centers[0].y;
    };
    Floor floor;
    talus::Providers providers(world);
    must(providers.set_ground(owner, &floor));
    must(providers.update());
    EXPECT(within(pushed_to(), floor.height + 0.25, 1e-4));
    must(providers.set_ground(owner, nullptr));
    EXPECT(within(pushed_to(), -1, 1e-4));
}

TEST(a_query_handler_redirects_what_it_overrides) {
    const auto world = must(World::create()), past = must(World::create());
    const Body ball = add_ball(world, at(0, 0, 0));
    must(past.restore(must(world.snapshot())));
    must(ball.teleport(at(0, -5, 0)));

    talus::Ray ray;
    ray.origin = {0, 10, 0};
    talus::Probe probe;
    probe.pose = at(0, 10, 0);
    talus::Queries queries(world);
    Rewound rewound;
    rewound.past = past;
    queries.set_handler(&rewound);
    EXPECT(within(must(queries.ray(ray)).at(0).distance, 9.5, 1e-3));
    EXPECT(within(must(queries.sweep(probe)).at(0).distance, 14.5, 1e-3));
    queries.set_handler(nullptr);
    EXPECT(within(must(queries.ray(ray)).at(0).distance, 14.5, 1e-3));
}

TEST(the_wrapper_allocates_nothing_in_a_frame) {
    const auto world = must(World::create());
    const Body ball = add_ball(world, at(3, 0, 0), dynamic());
    Spring spring;
    Floor floor;
    talus::EventListener listener;
    talus::Providers providers(world);
    const std::size_t at_first = allocations();
    must(providers.set_gravity(ball, &spring));
    must(providers.set_ground(ball, &floor));
    const talus::Queries queries(world);
    std::array<talus::Hit, 4> hits;
    int moves = 0;

    const std::size_t before = allocations();
    for (int frame = 0; frame < 1000; frame++) {
        run(world, providers, 1);
        must(talus::dispatch_events(world, listener));
        must(world.drain_moved_each([&](const talus::MovedBody& /*moved*/) { moves++; }));
        must(queries.ray(talus::Ray(), {}, {}, hits));
    }
    EXPECT(before > at_first && allocations() == before && moves == 1000);
}
