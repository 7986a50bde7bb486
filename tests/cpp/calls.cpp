// One test for each way in which the generator passes an argument or a result.

#include <array>
#include <string>
#include <vector>

#include "harness.hpp"

using talus::Body;
using talus::Shape;
using talus::World;

static talus::Ray ray_down_at(double x) {
    talus::Ray ray;
    ray.origin = {x, 10, 0};
    return ray;
}

TEST(structs_start_with_the_defaults_of_c) {
    const talus::BodyDef def;
    const TalusBodyDef from_c = talus_body_def();
    EXPECT(def.size == sizeof from_c && def.scale.x == 1 && def.mass == from_c.mass);
    EXPECT(talus::Event().size == sizeof(TalusEvent));
}

TEST(an_optional_struct_may_be_given_or_left_out) {
    TalusWorldDef def = talus_world_def();
    def.gravity = {0, -2, 0};
    EXPECT(must(must(World::create(def)).get_def()).gravity.y == -2);
    EXPECT(must(must(World::create()).get_def()).gravity.y == -9.8f);
}

TEST(flags_are_bool) {
    const auto world = must(World::create());
    const Body a = add_ball(world, at(0, 0, 0)), b = add_ball(world, at(2, 0, 0));
    EXPECT(!must(a.get_ignored(b)));
    must(a.set_ignored(b, true));
    EXPECT(must(a.get_ignored(b)));
}

TEST(arrays_come_from_any_container_and_with_any_stride) {
    struct Vertex {
        talus::Vec3 position;
        float u;
    };
    struct UnrealArray {
        std::vector<talus::Vec3> items;
        const talus::Vec3* GetData() const { return items.data(); }
        int Num() const { return static_cast<int>(items.size()); }
    };
    const talus::Vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}};
    const std::vector<talus::Vec3> vector(std::begin(corners), std::end(corners));
    const Vertex vertices[] = {{corners[0], 9}, {corners[1], 9}, {corners[2], 9}, {corners[3], 9}};
    const auto is_the_tetrahedron = [](talus::Span<const talus::Vec3> points) {
        return within(must(must(Shape::create_hull(points)).get_info()).volume, 1, 1e-5);
    };
    EXPECT(is_the_tetrahedron(corners));
    EXPECT(is_the_tetrahedron(vector));
    EXPECT(is_the_tetrahedron(UnrealArray{vector}));
    EXPECT(is_the_tetrahedron({vector.data(), 4}));
    EXPECT(is_the_tetrahedron({{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}));
    EXPECT(is_the_tetrahedron({&vertices[0].position, 4, sizeof(Vertex)}));
}

TEST(arrays_that_must_match_are_refused_before_the_library_reads_past_one) {
    const auto world = must(World::create());
    const auto shape = must(Shape::create_sphere(1));
    std::array<talus::BodyDef, 1> defs;
    defs[0].shape = shape;
    const std::array poses = {at(0, 0, 0), at(3, 0, 0), at(6, 0, 0)};
    std::vector<talus::BodyId> bodies(2);
    EXPECT(refused(Body::create_batch(world, defs, poses, bodies), TALUS_STATUS_INVALID_ARGUMENT,
                   "talus_body_create_batch: `bodies` must be as long as `poses`"));
    EXPECT(must(world.get_bodies()).empty());
    bodies.resize(3);
    must(Body::create_batch(world, defs, poses, bodies));
    EXPECT(must(Body(world, bodies[2]).get_state()).pose.position.x == 6);
}

TEST(a_batch_shares_its_hits_equally_among_its_queries) {
    const auto world = must(World::create());
    const Body left = add_ball(world, at(0, 0, 0)), right = add_ball(world, at(4, 0, 0));
    const std::array rays = {ray_down_at(0), ray_down_at(4)};
    std::vector<talus::Hit> hits(6);
    must(world.query_ray_batch(rays, {}, {}, hits));
    EXPECT(hits[0].body == left && !hits[1].found && hits[3].body == right);
    hits.resize(3);
    EXPECT(refused(world.query_ray_batch(rays, {}, {}, hits), TALUS_STATUS_INVALID_ARGUMENT,
                   "equal places"));
    must(world.query_ray_batch({}, {}, {}, hits));
}

TEST(a_list_reports_the_size_needed_or_grows_to_it) {
    const auto world = must(World::create());
    for (uint32_t count = 0; count < 40; count++) {
        EXPECT(must(world.get_bodies()).size() == count);
        add_ball(world, at(count, 0, 0));
    }
    std::array<talus::BodyId, 3> few{};
    const auto needed = world.get_bodies(few);
    EXPECT(needed.code() == TALUS_STATUS_BUFFER_TOO_SMALL && *needed == 40);
    EXPECT(refused(World().get_bodies(), TALUS_STATUS_STALE_HANDLE, "talus_world_get_bodies"));
}

TEST(a_query_takes_its_filter_and_ignore_list) {
    const auto world = must(World::create());
    const Body high = add_ball(world, at(0, 5, 0)), low = add_ball(world, at(0, 0, 0));
    const std::vector<talus::Hit> hits = must(world.query_ray(ray_down_at(0)));
    EXPECT(hits.size() == 1 && hits[0].body == high && within(hits[0].distance, 4.5, 1e-4));
    talus::Ignore self;
    self.body = high;
    EXPECT(must(world.query_ray(ray_down_at(0), {}, {self})).at(0).body == low);
    talus::QueryFilter filter;
    filter.only_body = low;
    EXPECT(must(world.query_ray(ray_down_at(0), filter)).at(0).body == low);
    EXPECT(must(world.query_ray(ray_down_at(9))).empty());
}

TEST(text_of_any_length_comes_back_whole) {
    const auto world = must(World::create());
    for (std::string name = "é"; name.size() < 40; name += 'x') {
        const auto preset = must(talus::Preset::create(world, name, talus::Collision()));
        EXPECT(must(preset.get_name()) == name);
    }
}

TEST(bytes_go_out_and_back) {
    const auto world = must(World::create());
    add_ball(world, at(0, 0, 0), dynamic());
    const uint64_t before = must(world.get_hash());
    const std::vector<uint8_t> snapshot = must(world.snapshot());
    must(world.step(STEP));
    EXPECT(must(world.get_hash()) != before);
    must(world.restore(snapshot));
    EXPECT(must(world.get_hash()) == before);
}

TEST(two_lists_come_back_together) {
    const auto shape = must(Shape::create_box({1, 2, 3}));
    talus::PartDef part;
    part.shape = shape;
    part.cells = 6;
    const auto asset = must(talus::Asset::create_voronoi({part}, 1));
    const auto [vertices, triangles] = must(asset.get_mesh(TALUS_NO_INDEX));
    double volume = 0;
    for (const talus::MeshTriangle& triangle : triangles) {
        const talus::Vec3 a = vertices.at(triangle.a).position,
                          b = vertices.at(triangle.b).position,
                          c = vertices.at(triangle.c).position;
        volume += (a.x * (b.y * c.z - b.z * c.y) + a.y * (b.z * c.x - b.x * c.z) +
                   a.z * (b.x * c.y - b.y * c.x)) /
                  6;
    }
    EXPECT(triangles.size() > 16 && within(volume, 2 * 4 * 6, 0.01));
}

TEST(a_drained_message_comes_whole) {
    const auto shape = must(Shape::create_box({1, 1, 1}));
    talus::PartDef part;
    part.shape = shape;
    part.cells = 20;
    const auto asset = must(talus::Asset::create_voronoi({part}, 1));
    talus::DestructibleDef def;
    def.asset = asset;
    const auto here = must(World::create()), there = must(World::create());
    const auto server = must(talus::Destructible::create(here, def));
    const auto client = must(talus::Destructible::create(there, def));
    must(server.set_replication(TALUS_REPLICATION_SERVER));
    must(client.set_replication(TALUS_REPLICATION_CLIENT));

    talus::Damage damage;
    damage.amount = 1e6f;
    damage.inner_radius = damage.outer_radius = 5;
    must(server.apply_damage(damage));
    must(here.step(STEP));
    for (auto delta = must(server.drain_delta()); !delta.empty();
         delta = must(server.drain_delta())) {
        must(client.apply_delta(delta));
    }
    const uint32_t pieces = must(server.get_state()).pieces;
    EXPECT(pieces > 1 && must(client.get_state()).pieces == pieces);
}

TEST(a_queue_is_drained_to_its_end) {
    for (const int count : {1, 31, 32, 33, 100}) {
        const auto world = must(World::create());
        for (int i = 0; i < count; i++) add_ball(world, at(2 * i, 0, 0), dynamic());
        must(world.step(STEP));
        int seen = 0;
        const auto tally = [&](const talus::MovedBody& moved) {
            seen += moved.pose.position.y < 0;
        };
        must(world.drain_moved_each(tally));
        must(world.drain_moved_each(tally));
        EXPECT(seen == count);
    }
}
