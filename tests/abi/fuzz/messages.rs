//! Spoilt deltas, full states and corrections. These come from networks and saved games, so even
//! with the checksum mended none may cause a fault, at once or later.

use super::calls::Session;
use super::values::Handles;
use super::{Choices, mutate, process};
use crate::destruction::replication::kit::*;

type Reader = fn(&Machine, &[u8]) -> Status;

/// What a server sent about one destructible, in order.
struct Game {
    def: DestructibleDef,
    messages: Vec<(Reader, Vec<u8>)>,
}

fn game(seed: u64) -> Game {
    let mut random = Random::new(seed);
    let def = if seed.is_multiple_of(4) { def_of(beam()) } else { wall(7, random.pick(&[0, 3])) };
    let server = Machine::grounded(def, REPLICATION_SERVER);
    if seed.is_multiple_of(2) {
        server.shatters(3, 1 + random.below(2));
    }
    let filter = DebrisFilter { conditions: DEBRIS_SMALL, max_size: 0.8, ..Default::default() };
    server.thing.filters(&[DebrisFilter { lifetime_max: 0.2, ..filter }][..random.index(2)]);
    let mut messages = Vec::<(Reader, _)>::new();
    for _ in 0..5 {
        let spot = at(random.between(-1.0, 2.0), random.between(0.0, 2.5), 0.2);
        let (amount, effect) = (random.between(40.0, 200.0), random.below(3));
        server.thing.damage(Damage { amount, push: 3.0, ..blast(spot.position, 0.7) });
        match random.below(8) {
            0..3 => server.thing.field(DamageField { effect, pose: spot, ..Default::default() }),
            3 => ok!(talus_destructible_repair(server.sim.id, server.thing.id, 0.3)),
            4 => ok!(talus_destructible_reset(server.sim.id, server.thing.id, &spot)),
            _ => (),
        }
        (0..4).for_each(|_| server.sim.step());
        messages.extend(server.deltas().into_iter().map(|delta| (Machine::apply as Reader, delta)));
        messages.push(match random.below(2) {
            0 => (Machine::load, server.full_state(random.one_in(2))),
            _ => (|client, it| client.correct(it, 0.5), server.correction(Default::default())),
        });
    }
    messages.retain(|(_, message)| !message.is_empty());
    Game { def, messages }
}

#[test]
fn no_spoilt_message_causes_a_fault_or_half_a_change() {
    process::fuzz(500, || {
        let games = Vec::from_iter((0..12).map(game));
        move |random: &mut Random| {
            let Game { def, messages } = random.among(&games).unwrap();
            let client = Machine::grounded(*def, REPLICATION_CLIENT);
            let (earlier, later) = messages.split_at(random.index(messages.len()));
            earlier.iter().for_each(|(read, message)| ok!(read(&client, message)));
            let takes = |read: &Reader, message: &[u8]| {
                let (before, status) = (client.sim.snapshot(), read(&client, message));
                assert_ne!(status, STATUS_PANIC, "{}", last_error());
                let is_taken = status == STATUS_OK;
                assert!(is_taken || client.sim.snapshot() == before, "a refusal changed the world");
                is_taken
            };
            let (read, sound) = &later[0];
            let mut spoilt = sound.clone();
            (0..random.pick(&[1, 1, 2, 4])).for_each(|_| mutate::bytes(random, &mut spoilt));
            assert!(spoilt == *sound || !takes(read, &spoilt), "the checksum missed it");
            spoilt.resize(spoilt.len().max(4), 0);
            reseal(&mut spoilt);
            if !takes(read, &spoilt) {
                return;
            }
            for (read, message) in later[1..].iter().take(random.index(4)) {
                client.sim.step();
                takes(read, message);
            }
            // What it now holds must do for a server too.
            client.become_a(REPLICATION_SERVER);
            client.thing.damage(blast(place(0.5, 1.0, 0.0), random.between(0.3, 3.0)));
            (0..2).for_each(|_| client.sim.step());
            drop((client.deltas(), client.correction(Default::default())));
            ok!(client.load(&client.full_state(true)));
            // Either of the calls may come upon the asset and release it.
            (0..2).for_each(|_| ok!(talus_asset_retain(def.asset)));
            let mut session = Session::new(client.sim, Handles::default(), random, &[]);
            session.run(2, u32::MAX);
            session.caller.values.handles.bury(def.asset.bits());
        }
    });
}
