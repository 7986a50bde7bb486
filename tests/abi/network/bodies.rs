//! Marked bodies, and the calls on streams.

use super::link::*;
use crate::character::{Hero, going};

fn grounded() -> Sim {
    let sim = Sim::new();
    sim.floor();
    sim
}

fn marked(sim: &Sim, def: BodyDef, pose: Pose, id: u64) -> BodyId {
    let body = sim.add(def, pose);
    ok!(talus_body_set_network_id(sim.id, body, id));
    body
}

#[test]
fn a_marked_body_is_where_the_server_had_it_and_is_dynamic_again_when_unmarked() {
    let (server, client) = (grounded(), grounded());
    ok!(talus_world_translate(client.id, place(-500.0, 0.0, 0.0)));
    let ball = marked(&server, dynamic(sphere(0.3)), at(0.0, 300.0, 0.0), 7);
    let copy = marked(&client, dynamic(sphere(0.3)), at(-490.0, 1.0, 0.0), 7);
    server.edit(ball, |def| def.linear_damping = 0.0);
    server.set_velocity(ball, vec3(3.0, 0.0, 0.0));
    let mut link = Link::new(&server, &client, POOR, 1);
    link.run(&server, &client, 1.0);
    for _ in 0..20 {
        link.run(&server, &client, 0.1);
        let time = link.client.state().time as f32;
        assert_near!(
            client.position(copy),
            vec3(3.0 * time - 500.0, 300.0 - 0.5 * G * time * time, 0.0),
            0.15
        );
        assert!((0.18..0.27).contains(&(link.server.state().time as f32 - time)));
    }
    assert_eq!(client.state(copy).motion, MOTION_KINEMATIC);
    ok!(talus_body_set_network_id(server.id, ball, 0));
    link.run(&server, &client, 1.0);
    assert_eq!(client.state(copy).motion, MOTION_DYNAMIC);
    assert!(client.velocity(copy).y < -30.0);
}

#[test]
fn delay_sets_how_far_behind_a_client_is() {
    let behind = |delay: f32| {
        let (server, client) = (grounded(), grounded());
        let mut link = Link::new(&server, &client, CLEAR, 1);
        link.client.edit(|def| def.delay = delay);
        link.run(&server, &client, 3.0);
        (link.server.state().time - link.client.state().time) as f32
    };
    assert_near!(behind(0.4) - behind(0.1), 0.3, 0.01);
}

#[test]
fn with_too_little_room_what_is_near_the_viewpoint_is_the_more_exact() {
    let errors = |viewpoint: f32| {
        let (server, client) = (Sim::weightless(), Sim::weightless());
        let start = |id: u64| {
            at(if id.is_multiple_of(2) { 0.0 } else { 400.0 }, 0.0, 3.0 * (id / 2) as f32)
        };
        let make = |sim: &Sim| {
            Vec::from_iter((1..=24).map(|id| marked(sim, kinematic(cube()), start(id), id)))
        };
        let (own, copies) = (make(&server), make(&client));
        let mut link = Link::new(&server, &client, CLEAR, 1);
        link.server.edit(|def| {
            (def.bytes_per_second, def.viewpoint) = (4000, place(viewpoint, 0.0, 18.0))
        });
        let mut sums = [0.0; 2];
        for frame in 1..400 {
            let height = |time: f32| (5.0 * time).sin();
            for (&body, id) in own.iter().zip(1..) {
                let at = point(start(id).position).with_y(height(frame as f32 * DT));
                server.target(body, pose(at, Rotation::IDENTITY));
            }
            link.run(&server, &client, 1.01 * DT);
            for (&copy, id) in copies.iter().zip(1..).filter(|_| frame > 150) {
                sums[id % 2] +=
                    (client.position(copy).y - height(link.client.state().time as f32)).abs();
            }
        }
        assert!(link.peak(0) <= 4000);
        sums
    };
    let ([near, far], [other_far, other_near]) = (errors(0.0), errors(400.0));
    assert!(
        near < far / 2.0 && other_near < other_far / 2.0,
        "{near} {far} {other_near} {other_far}"
    );
}

#[test]
fn a_small_piece_pushes_neither_a_body_nor_a_character_and_a_followed_one_does() {
    let moved = |followed_volume: f32| {
        let asset = Plan::grid([1, 1, 1], Vector::splat(0.7)).build();
        let (server, client) = (grounded(), grounded());
        set_destruction(&server, |settings| settings.followed_volume = followed_volume);
        for (sim, z) in [&server, &client].into_iter().flat_map(|sim| [(sim, 0.0), (sim, 5.0)]) {
            let def = DestructibleDef {
                pose: at(-12.0, 0.0, z),
                linear_velocity: v(15.0, 0.0, 0.0),
                ..def_of(asset)
            };
            Thing::with(sim, def).impact(|impact| impact.enabled = 0);
        }
        let crate_ = client.add(weighing(20.0, cuboid(0.3, 0.3, 0.3)), at(0.0, 0.3, 0.35));
        let hero = Hero::new(&client, at(0.0, 0.02, 5.35));
        let mut link = Link::new(&server, &client, CLEAR, 1);
        for _ in 0..150 {
            hero.act(going(Vector::ZERO));
            link.run(&server, &client, 1.01 * DT);
        }
        [client.position(crate_).x.abs(), hero.feet().x.abs()]
    };
    assert!(moved(0.4).iter().all(|&distance| distance < 0.01), "{:?}", moved(0.4));
    assert!(moved(0.3).iter().all(|&distance| distance > 0.5), "{:?}", moved(0.3));
}

#[test]
fn a_packet_that_does_not_fit_waits() {
    let (server, client) = (grounded(), grounded());
    let link = Link::new(&server, &client, CLEAR, 1);
    let mut length = 0;
    let status = unsafe {
        talus_stream_drain_packet(server.id, link.server.id, [0].as_mut_ptr(), 1, &mut length)
    };
    assert_eq!(status, STATUS_BUFFER_TOO_SMALL);
    assert_eq!(link.server.packets()[0].len() as u64, length);
}

#[test]
fn bad_calls_and_packets_are_refused_by_name() {
    let (server, client) = (grounded(), grounded());
    let link = Link::new(&server, &client, CLEAR, 1);
    let good = StreamDef::default();
    for (def, cause) in [
        (StreamDef { replication: REPLICATION_OFF, ..good }, "replication"),
        (StreamDef { replication: REPLICATION_CLIENT, ..good }, "already follows"),
        (StreamDef { bytes_per_second: 100, ..good }, "bytes_per_second"),
        (StreamDef { delay: f32::NAN, ..good }, "delay"),
    ] {
        refused!(
            talus_stream_create(client.id, &def, &mut StreamId::default()),
            STATUS_INVALID_ARGUMENT,
            cause
        );
    }
    refused!(
        talus_stream_set_def(client.id, link.client.id, &good),
        STATUS_INVALID_ARGUMENT,
        "fixed"
    );
    let other = server.add(dynamic(cube()), at(0.0, 1.0, 0.0));
    marked(&server, dynamic(cube()), at(3.0, 1.0, 0.0), 5);
    refused!(
        talus_body_set_network_id(server.id, other, 5),
        STATUS_INVALID_ARGUMENT,
        "another body"
    );

    let packet = link.server.packets().remove(0);
    refused!(link.client.apply(&packet[..packet.len() - 1]), STATUS_BAD_DATA, "corrupt");
    refused!(link.server.apply(&packet), STATUS_BAD_DATA, "not a receipt");
    let left = Sim::with(WorldDef { handedness: HANDEDNESS_LEFT, ..WorldDef::default() });
    refused!(End::new(&left, REPLICATION_CLIENT).apply(&packet), STATUS_BAD_DATA, "handedness");
    ok!(link.client.apply(&packet));
    let rival = End::new(&server, REPLICATION_SERVER).packets().remove(0);
    refused!(link.client.apply(&rival), STATUS_BAD_DATA, "another history");
}

#[test]
fn a_packet_that_follows_a_point_at_no_place_is_refused_and_the_client_recovers() {
    for forged in [f32::NAN, f32::INFINITY, 3e38] {
        let (server, client) = (grounded(), grounded());
        let def =
            || BodyDef { center_of_mass_offset: Vec3::new(0.0, -0.123, 0.0), ..dynamic(cube()) };
        let body = marked(&server, def(), at(0.0, 2.0, 0.0), 7);
        let copy = marked(&client, def(), at(5.0, 2.0, 0.0), 7);
        let mut link = Link::new(&server, &client, CLEAR, 0);
        server.step();
        let mut packet = link.server.packets().remove(0);
        let point = packet.windows(4).position(|it| it == (-0.123f32).to_le_bytes()).unwrap();
        packet[point..][..4].copy_from_slice(&forged.to_le_bytes());
        reseal(&mut packet);
        assert_eq!(link.client.apply(&packet), STATUS_BAD_DATA);
        assert!(last_error().contains("nowhere near its body"), "{}", last_error());
        link.run(&server, &client, 4.0);
        assert_near!(client.position(copy), server.position(body), 0.01);
    }
}
