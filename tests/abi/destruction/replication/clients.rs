//! A client breaks nothing itself, until it stops being one.

use super::kit::*;

/// How many bonds a cause damages, and how many chunks and bonds it adds.
fn broken_by(cause: impl Fn(&Machine), role: Replication) -> usize {
    let machine = Machine::new(Sim::new(), def_of(beam()), role);
    cause(&machine);
    machine.sim.steps(20);
    let state = machine.thing.state();
    machine.thing.health().iter().filter(|&&health| health < 1.0).count()
        + (state.chunks - 6 + state.bonds - 6) as usize
}

#[test]
fn nothing_that_breaks_a_server_breaks_a_client() {
    let field = |effect| DamageField {
        effect,
        half_extents: v(9.0, 9.0, 9.0),
        magnitude: 1.0,
        falloff: 0,
        ..DamageField::default()
    };
    let causes: [&dyn Fn(&Machine); 8] = [
        &|it| it.thing.damage(blast(place(3.0, 0.5, 0.5), 2.0)),
        &|it| Thing { id: Default::default(), ..it.thing }.damage(blast(place(3.0, 0.5, 0.5), 2.0)),
        &|it| it.thing.hit(DAMAGE_BOND, 2, 100.0),
        &|it| it.thing.field(field(FIELD_WEAKEN)),
        &|it| it.thing.field(field(FIELD_ANCHOR)),
        &|it| _ = it.thing.stress(1e3, |_| {}),
        &|it| _ = it.sim.throw(weighing(90.0, sphere(0.2)), at(3.0, 2.0, 0.5), Vector::Y * -30.0),
        &|it| {
            it.shatters(5, 1);
            it.sim.throw(weighing(90.0, sphere(0.2)), at(3.5, 2.0, 0.5), Vector::Y * -30.0);
        },
    ];
    for (at, cause) in causes.into_iter().enumerate() {
        assert!(broken_by(cause, REPLICATION_SERVER) > 0, "cause {at}");
        assert_eq!(broken_by(cause, REPLICATION_CLIENT), 0, "cause {at}");
    }
}

#[test]
fn a_clients_own_filters_cap_and_bounds_remove_nothing() {
    let bounded = WorldDef {
        bounds_min: place(-50.0, -0.5, -50.0),
        bounds_max: place(50.0, 50.0, 50.0),
        bounds_action: BOUNDS_ACTION_DESTROY,
        ..WorldDef::default()
    };
    let [server, client] = [REPLICATION_SERVER, REPLICATION_CLIENT]
        .map(|role| Machine::new(Sim::with(bounded), def_of(beam()), role));
    let all = DebrisFilter { conditions: DEBRIS_SMALL, max_size: 9.0, ..DebrisFilter::default() };
    client.thing.filters(&[DebrisFilter { remove_at_once: 1, ..all }]);
    set_destruction(&client.sim, |settings| settings.max_debris = 1);
    server.knock_out(4);
    server.inform(&client);
    client.sim.run(1.0);
    assert_eq!(client.thing.state().pieces, 3);
    server.sim.run(1.0);
    server.inform(&client);
    assert_eq!(client.thing.state().pieces, 1);
}

#[test]
fn a_client_with_damage_of_its_own_needs_a_full_state() {
    let [server, client] = pair(beam());
    client.become_a(REPLICATION_OFF);
    client.thing.hit(DAMAGE_CHUNK, 1, 100.0);
    client.become_a(REPLICATION_CLIENT);
    client.sim.steps(1);
    assert_eq!(client.thing.state().pieces, 1);
    server.knock_out(5);
    refused!(client.apply(&server.deltas()[0]), STATUS_GAP, "a full state");
    ok!(client.load(&server.full_state(false)));
    server.knock_out(3);
    server.inform(&client);
    client.assert_same_ruin(&server, 0.0);
}

#[test]
fn a_client_takes_over_with_the_damage_that_its_server_had_not_followed_up() {
    let [server, heir] = pair(beam());
    let other = Machine::floating(beam(), REPLICATION_CLIENT);
    server.knock_out(5);
    server.thing.hit(DAMAGE_CHUNK, 3, 100.0);
    for delta in server.deltas() {
        [&heir, &other].iter().for_each(|client| ok!(client.apply(&delta)));
    }
    heir.become_a(REPLICATION_SERVER);
    assert_eq!(heir.thing.state().replication, REPLICATION_SERVER);
    heir.sim.steps(1);
    heir.inform(&other);
    assert_eq!(heir.thing.state().pieces, 4);
    other.assert_same_ruin(&heir, 0.0);
}

#[test]
fn new_pieces_move_as_the_servers_do_and_take_the_clients_loose_preset() {
    let server = Machine::floating(beam(), REPLICATION_SERVER);
    let sim = Sim::weightless();
    let loose_preset = sim.preset("Debris");
    let def = DestructibleDef { loose_preset, ..def_of(beam()) };
    let client = Machine::new(sim, def, REPLICATION_CLIENT);
    server.thing.damage(Damage { push: 4.0, ..blast(place(5.0, 0.0, 0.5), 0.9) });
    server.sim.steps(1);
    server.inform(&client);
    let velocity = server.sim.velocity(server.piece(1));
    assert!(velocity.length() > 0.5);
    assert_near!(client.sim.velocity(client.piece(1)), velocity, 1.0 / 256.0);
    assert_eq!(client.sim.def(client.piece(1)).preset, loose_preset);
}
