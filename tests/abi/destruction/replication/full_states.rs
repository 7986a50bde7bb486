//! Late joiners and saved games.

use super::kit::*;

#[test]
fn after_200_hits_on_500_chunks_a_late_joiner_has_the_same_bonds_and_rays_and_no_events() {
    let asset = anchored(shattered(vec3(5.0, 2.5, 0.25), 500, 0, 1), Vector::NEG_Y);
    let [server, early] = pair(asset);
    let (mut random, mut sent) = (Random::new(9), 0);
    let spot =
        |random: &mut Random| vec3(random.between(-5.0, 5.0), random.between(-2.5, 2.5), 0.0);
    for _ in 0..200 {
        let position = spot(&mut random).as_dvec3().into();
        let hit = Damage { inner_radius: 0.2, push: 1.0, ..blast(position, 0.5) };
        server.thing.damage(hit);
        server.sim.step();
        for delta in server.deltas() {
            sent += delta.len();
            ok!(early.apply(&delta));
        }
    }
    let (state, late) = (server.full_state(false), Machine::floating(asset, REPLICATION_CLIENT));
    ok!(late.load(&state));
    early.assert_same_ruin(&server, COARSE);
    late.assert_same_ruin(&server, COARSE);

    let (counts, mut struck) = (server.thing.state(), 0);
    assert!(counts.chunks > 500 && counts.pieces > 10 && counts.broken_bonds > 300, "{counts:?}");
    for _ in 0..500 {
        let origin = spot(&mut random) + Vector::Z * 20.0;
        let [own, theirs] = [&server, &late].map(|it| it.sim.first_hit(origin, Vector::NEG_Z));
        assert_eq!(own.map(|hit| hit.item), theirs.map(|hit| hit.item));
        for (own, theirs) in own.into_iter().zip(theirs) {
            assert_near!(theirs.distance, own.distance, 2e-3);
            struck += 1;
        }
    }
    assert!(struck > 400);
    late.sim.steps(10);
    assert_eq!(late.reports(), []);

    // Taking the free pieces away takes their motion out of the state, and leaves the bonds.
    let all = DebrisFilter { conditions: DEBRIS_SMALL, max_size: 99.0, ..DebrisFilter::default() };
    server.thing.filters(&[DebrisFilter { remove_at_once: 1, ..all }]);
    server.sim.step();
    let (whole, bonds) = (state.len(), server.full_state(false).len());
    println!("{counts:?}\ndeltas: {sent} bytes; the state: {whole}; without pieces: {bonds}");
    assert!(bonds < 2048 && whole < 2048 + 30 * counts.pieces as usize);
}

#[test]
fn a_saved_game_keeps_every_bit_of_health_and_cuts_that_can_be_cut_again() {
    let def = DestructibleDef { scale: v(1.5, 1.0, -2.0), ..wall(6, 0) };
    let [first, second] = [(); 2].map(|()| Machine::grounded(def, REPLICATION_OFF));
    first.shatters(8, 2);
    for height in [2.0, 2.1, 0.6] {
        first.thing.damage(Damage { inner_radius: 0.1, ..blast(place(0.1, height, 0.0), 0.7) });
        first.sim.steps(5);
    }
    let state = first.full_state(true);
    ok!(second.load(&state));
    second.assert_same_ruin(&first, 0.0);
    assert!(second.drift_from(&first) < 1e-5 && second.reports().is_empty());
    for piece in first.thing.pieces() {
        let twin = second.piece(piece.number);
        assert_near!(second.sim.velocity(twin), first.sim.velocity(piece.body), 1e-5);
        assert_near!(second.sim.spin(twin), first.sim.spin(piece.body), 1e-5);
    }

    let (chunks, mass) = (second.thing.state().chunks, second.thing.state().mass);
    second.shatters(8, 3);
    second.thing.damage(blast(place(0.1, 0.6, 0.0), 9.0));
    second.sim.steps(3);
    assert!(second.thing.state().chunks > chunks);
    assert_within(0.01, second.thing.state().mass, mass);
}

#[test]
fn what_was_about_to_fall_when_the_game_was_saved_falls() {
    for chunk in [0, 3] {
        let [first, second] = [(); 2].map(|()| Machine::new(Sim::new(), def_of(beam()), 0));
        let bond = bond_defs(beam()).iter().rposition(|bond| bond.first == chunk).unwrap();
        first.thing.hit(DAMAGE_BOND, bond, 100.0);
        ok!(second.load(&first.full_state(true)));
        second.sim.steps(31);
        assert_within(10.0, second.sim.velocity(second.thing.body_of(5)).y, -G / 2.0);
    }
}

#[test]
fn debris_has_the_time_left_that_it_had() {
    let lasting = DebrisFilter {
        conditions: DEBRIS_SMALL,
        max_size: 2.0,
        lifetime_min: 1.0,
        lifetime_max: 1.0,
        ..DebrisFilter::default()
    };
    let [first, second] = [(); 2].map(|()| Machine::floating(beam(), REPLICATION_OFF));
    [&first, &second].iter().for_each(|it| _ = it.thing.filters(&[lasting]));
    first.knock_out(5);
    first.sim.steps(45);
    ok!(second.load(&first.full_state(true)));
    second.sim.steps(13);
    assert_eq!(second.thing.state().pieces, 2);
    second.sim.steps(4);
    assert_eq!(second.thing.state().pieces, 1);
}

#[test]
fn rubble_that_was_asleep_loads_asleep_and_falls_when_its_floor_goes() {
    let def = def_of(Plan::cubes([2, 1, 1]).build());
    let first = Machine::grounded(def, REPLICATION_OFF);
    first.knock_out(0);
    first.sim.run(3.0);
    let second = Machine::new(Sim::new(), def, REPLICATION_OFF);
    let floor = second.sim.floor();
    ok!(second.load(&first.full_state(true)));
    second.sim.steps(2);
    assert_eq!(second.sim.stats().awake_bodies, 0);
    ok!(talus_body_destroy(second.sim.id, floor));
    second.sim.steps(2);
    assert_eq!(second.sim.stats().awake_bodies, 2);
}

#[test]
fn a_server_that_loads_a_game_or_starts_late_tells_its_clients() {
    let saved = Machine::floating(beam(), REPLICATION_OFF);
    saved.knock_out(3);
    let [server, client] = pair(beam());
    server.knock_out(1);
    server.inform(&client);
    ok!(server.load(&saved.full_state(true)));
    server.inform(&client);
    client.assert_same_ruin(&saved, 0.0);

    let fresh = Machine::floating(beam(), REPLICATION_CLIENT);
    saved.become_a(REPLICATION_SERVER);
    saved.inform(&fresh);
    fresh.assert_same_ruin(&saved, 0.0);
    assert_eq!(fresh.reports(), []);
}

#[test]
fn a_world_of_the_other_hand_loads_the_mirror_image() {
    let mirror = vec3(-1.0, 1.0, 1.0);
    let right = Machine::floating(Plan::cubes([2, 1, 1]).build(), REPLICATION_OFF);
    right.shatters(6, 1);
    right.thing.impact(|impact| impact.enabled = 0);
    right.thing.damage(Damage { push: 3.0, ..blast(place(0.3, 0.6, 0.2), 1.0) });
    right.sim.steps(1);
    ok!(talus_body_set_velocity(right.sim.id, right.piece(1), v(-1.0, 2.0, 3.0), v(1.0, 2.0, 3.0)));
    right.sim.steps(20);

    let (mut plan, shape) = (Plan::default(), cube());
    [-0.5, -1.5].into_iter().for_each(|x| _ = plan.block(NO_INDEX, shape, vec3(x, 0.5, 0.5)));
    let sim = Sim::with(WorldDef { handedness: HANDEDNESS_LEFT, ..WorldDef::default() });
    let left = Machine::new(sim, def_of(plan.build()), REPLICATION_OFF);
    ok!(left.load(&right.full_state(true)));
    for piece in right.thing.pieces() {
        let (own, twin) = (piece.body, left.piece(piece.number));
        assert_near!(left.sim.velocity(twin), right.sim.velocity(own) * mirror, 1e-5);
        assert_near!(left.sim.spin(twin), -right.sim.spin(own) * mirror, 1e-5);
        let (target, way) = (point(right.sim.state(own).center_of_mass), vec3(0.6, 0.0, 0.8));
        let hit = right.sim.first_hit(target - way * 9.0, way).unwrap();
        let image = left.sim.first_hit((target - way * 9.0) * mirror, way * mirror).unwrap();
        assert_eq!(hit.item, image.item);
        assert_near!(image.distance, hit.distance, 1e-3);
    }
}
