//! A message that is cut short, changed or misdirected is refused, and changes nothing.

use super::kit::*;

/// A delta, a full state and a correction, with a cut, an anchor and moving pieces in them.
fn messages() -> [Vec<u8>; 3] {
    let server = Machine::floating(beam(), REPLICATION_SERVER);
    server.shatters(3, 1);
    server.thing.field(DamageField {
        effect: FIELD_ANCHOR,
        pose: at(1.5, 0.5, 0.5),
        half_extents: v(0.2, 0.2, 0.2),
        ..DamageField::default()
    });
    let hit = Damage { push: 3.0, inner_radius: 0.6, ..blast(place(4.5, 0.5, 0.5), 2.0) };
    server.thing.damage(hit);
    server.sim.steps(4);
    [server.deltas().remove(0), server.full_state(true), server.correction(Default::default())]
}

const READERS: [fn(&Machine, &[u8]) -> Status; 3] =
    [Machine::apply, Machine::load, |client, bytes| client.correct(bytes, 1.0)];

#[test]
fn one_that_is_truncated_flipped_or_of_another_kind_or_version_is_refused() {
    let (messages, client) = (messages(), Machine::floating(beam(), REPLICATION_CLIENT));
    let hash = client.sim.hash();
    for (kind, read) in READERS.into_iter().enumerate() {
        let (message, magic) = (&messages[kind], if kind == 1 { 9 } else { 2 });
        for length in 0..message.len() {
            refused!(read(&client, &message[..length]), STATUS_BAD_DATA, "truncated");
        }
        for at in magic + 4..message.len() {
            let mut flipped = message.clone();
            flipped[at] ^= 1 << (at % 8);
            refused!(read(&client, &flipped), STATUS_BAD_DATA, "checksum");
        }
        let mut later = message.clone();
        later[magic] ^= 2;
        refused!(read(&client, &later), STATUS_VERSION, "version");
        refused!(read(&client, &messages[(kind + 1) % 3]), STATUS_BAD_DATA, "are not a");
    }
    assert_eq!((client.sim.hash(), client.thing.state().sequence), (hash, 0));
}

#[test]
fn one_that_lies_under_a_true_checksum_is_refused_whole_or_leaves_a_world_that_works() {
    let (messages, asset, mut random) = (messages(), beam(), Random::new(3));
    let (mut taken, mut refusals) = (0, 0);
    for round in 0..900 {
        let (kind, client) = (round % 3, Machine::floating(asset, REPLICATION_CLIENT));
        if kind == 2 {
            ok!(client.apply(&messages[0]));
        }
        let (mut message, hash) = (messages[kind].clone(), client.sim.hash());
        // Most of a full state is shapes, so half the changes go to its end, which is not.
        let reach = if round % 2 == 0 { message.len() - 14 } else { 200.min(message.len() - 14) };
        for _ in 0..=random.below(2) {
            let at = message.len() - 1 - random.below(reach as u32) as usize;
            message[at] = [0, 1, 2, 0x7f, 0xff, random.bits() as u8][random.below(6) as usize];
        }
        reseal(&mut message);
        match READERS[kind](&client, &message) {
            STATUS_OK => taken += 1,
            status => {
                assert!([STATUS_BAD_DATA, STATUS_GAP].contains(&status), "{}", last_error());
                assert_eq!(client.sim.hash(), hash);
                refusals += 1;
                continue;
            }
        }
        client.become_a(REPLICATION_SERVER);
        client.sim.step();
        client.thing.damage(blast(place(3.0, 0.5, 0.5), 4.0));
        client.sim.step();
        client.picture();
    }
    assert!(taken > 100 && refusals > 100, "{taken} were taken, and {refusals} refused");
}
