// Drops a ball on the ground, and listens for the hit.

#include <cstdio>

#include "talus.hpp"

struct Ear : talus::EventListener {
    void on_hit(const talus::Event& hit) override { std::printf("hit at %.2f s\n", hit.time); }
};

static talus::Status drop_a_ball() {
    const auto world = talus::World::create();
    if (!world) return world;

    talus::BodyDef def;
    const auto plane = talus::Shape::create_plane({0, 1, 0});
    def.shape = *plane;
    const auto ground = talus::Body::create(*world, def, {{0, 0, 0}, {0, 0, 0, 1}});
    if (!ground) return ground;

    const auto sphere = talus::Shape::create_sphere(0.5f);
    def.shape = *sphere;
    def.simulate = true;
    def.notify_hit = TALUS_NOTIFY_YES;
    const auto ball = talus::Body::create(*world, def, {{0, 5, 0}, {0, 0, 0, 1}});
    if (!ball) return ball;

    Ear ear;
    talus::Status status = world->events_subscribe(TALUS_EVENT_HIT, true);
    for (int frame = 0; status && frame < 180; frame++) {
        status = world->step(1.0f / 60.0f);
        if (status) status = talus::dispatch_events(*world, ear);
    }
    std::printf("the ball is %.2f m up\n", ball->get_state()->pose.position.y);
    return status;
}

int main() {
    const talus::Status status = drop_a_ball();
    if (!status) std::fprintf(stderr, "%s\n", status.message());
    return status ? 0 : 1;
}
