//! Bringing a client's pieces back to where the server has them.

use super::kit::*;

/// The beam's last chunk, as piece 1, on both.
fn with_a_loose_end() -> [Machine; 2] {
    let [server, client] = pair(beam());
    server.knock_out(5);
    server.inform(&client);
    [server, client]
}

fn plain() -> CorrectionDef {
    CorrectionDef::default()
}

#[test]
fn a_correction_goes_a_share_of_the_way_once() {
    let [server, client] = with_a_loose_end();
    server.sim.set_velocity(server.piece(1), Vector::X * 4.0);
    server.sim.steps(30);
    let (from, to) = (client.sim.position(client.piece(1)), server.sim.position(server.piece(1)));
    let correction = server.correction(plain());
    for _ in 0..2 {
        ok!(client.correct(&correction, 0.25));
        assert_near!(client.sim.position(client.piece(1)), from.lerp(to, 0.25), 1e-3);
    }
    assert_near!(client.sim.velocity(client.piece(1)), server.sim.velocity(server.piece(1)), 0.01);
    refused!(client.correct(&correction, 1.5), STATUS_INVALID_ARGUMENT, "share");
}

#[test]
fn one_that_is_older_than_a_correction_a_delta_or_a_reset_does_nothing() {
    let [server, client] = with_a_loose_end();
    server.sim.set_velocity(server.piece(1), Vector::X);
    let [first, second, third, fourth] = [(); 4].map(|()| {
        server.sim.steps(10);
        server.correction(plain())
    });
    let assert_ignored = |correction: &[u8]| {
        let hash = client.sim.hash();
        ok!(client.correct(correction, 1.0));
        assert_eq!(client.sim.hash(), hash);
    };
    ok!(client.correct(&second, 1.0));
    assert_ignored(&first);
    ok!(talus_body_sleep(server.sim.id, server.piece(1)));
    server.inform(&client);
    assert_ignored(&third);
    ok!(talus_destructible_reset(server.sim.id, server.thing.id, std::ptr::null()));
    server.knock_out(5);
    server.inform(&client);
    assert_ignored(&fourth);
}

#[test]
fn pieces_that_do_not_fit_take_turns() {
    let [server, client] = pair(Plan::cubes([5, 5, 1]).build());
    server.thing.impact(|impact| impact.enabled = 0);
    server.thing.damage(Damage { push: 9.0, ..blast(place(2.5, 2.5, 0.0), 9.0) });
    server.sim.steps(1);
    server.inform(&client);
    server.sim.steps(20);
    // Each has room for at least 6 of the 25.
    for _ in 0..5 {
        let correction = server.correction(CorrectionDef { max_bytes: 240, ..plain() });
        assert!((200..=240).contains(&correction.len()), "{}", correction.len());
        ok!(client.correct(&correction, 1.0));
    }
    assert!(client.drift_from(&server) < 1e-3);
}

#[test]
fn a_sleeper_that_only_the_client_has_pushed_goes_back_after_a_second() {
    let [server, client] = with_a_loose_end();
    server.sim.run(3.0);
    server.inform(&client);
    assert!(server.correction(plain()).is_empty());
    client.sim.set_velocity(client.piece(1), Vector::X);
    client.sim.steps(55);
    assert!(client.drift_from(&server) > 0.8);
    client.sim.steps(10);
    assert!(client.drift_from(&server) < 1e-5 && client.sim.asleep(client.piece(1)));

    // One that the server pushes too is left to go on.
    [&server, &client].iter().for_each(|it| it.sim.set_velocity(it.piece(1), Vector::X));
    server.inform(&client);
    [&server, &client].iter().for_each(|it| it.sim.steps(90));
    assert!(client.drift_from(&server) < 0.01 && !client.sim.asleep(client.piece(1)));
}

#[test]
fn a_jump_into_a_fragile_wall_does_it_no_damage() {
    let [server, client] = with_a_loose_end();
    let def = DestructibleDef {
        pose: at(9.9, -1.0, -1.0),
        ..def_of(Plan::cubes([1, 3, 3]).anchored(Vector::NEG_Y))
    };
    let fragile = Thing::with(&client.sim, def).impact(|impact| impact.hardness = 0.01);
    // The server's piece stops 0.1 m inside a wall that only the client has.
    server.sim.set_velocity(server.piece(1), Vector::X * 4.0);
    server.sim.steps(60);
    server.sim.set_velocity(server.piece(1), Vector::ZERO);
    ok!(client.correct(&server.correction(plain()), 1.0));
    assert!(client.sim.position(client.piece(1)).x > 9.45);
    client.sim.steps(30);
    assert!(fragile.health().iter().all(|&health| health == 1.0));

    client.sim.throw(weighing(50.0, sphere(0.2)), at(12.0, 0.5, 0.5), Vector::X * -4.0);
    client.sim.steps(30);
    assert!(!fragile.broken().is_empty(), "anything else does break it");
}

#[test]
fn rubble_ends_where_the_servers_does_with_no_corrections_at_all() {
    let def = wall(40, 0);
    let [server, client] =
        [REPLICATION_SERVER, REPLICATION_CLIENT].map(|role| Machine::grounded(def, role));
    server.thing.damage(Damage { push: 3.0, ..blast(place(0.0, 1.5, -0.3), 1.4) });
    let mut worst = 0f32;
    for step in 0..400 {
        server.sim.step();
        client.sim.step();
        if step % 6 == 0 {
            server.inform(&client);
            worst = worst.max(client.drift_from(&server));
        }
    }
    // One may still be rocking.
    server.thing.pieces().iter().for_each(|piece| _ = talus_body_sleep(server.sim.id, piece.body));
    server.inform(&client);
    client.sim.run(2.0);
    assert_eq!([&server, &client].map(|it| it.sim.stats().awake_bodies), [0, 0]);
    let drift = client.drift_from(&server);
    assert!(worst > 0.1 && drift < 0.01, "{worst} m at worst, and {drift} m in the end");
}
