//! A server that takes random calls, and clients behind links that lose, repeat and reorder.

use std::collections::BTreeMap;

use super::kit::*;
use crate::destruction::random_calls::random_call;

struct Peer {
    machine: Machine,
    /// The deltas on their way, each with its number.
    flying: Vec<(u32, Vec<u8>)>,
    /// What it would draw from the feed alone.
    fed: BTreeMap<u32, ChunkState>,
}

impl Peer {
    fn new(def: DestructibleDef) -> Self {
        let machine = Machine::grounded(def, REPLICATION_CLIENT);
        Self { machine, flying: Vec::new(), fed: BTreeMap::new() }
    }

    fn receive(&mut self, random: &mut Random) {
        while !self.flying.is_empty() && random.below(4) != 0 {
            let (number, delta) =
                self.flying.remove(random.below(self.flying.len() as u32) as usize);
            let (last, hash) = (self.machine.thing.state().sequence, self.machine.sim.hash());
            let status = self.machine.apply(&delta);
            let now = self.machine.thing.state().sequence;
            if status == STATUS_GAP {
                assert!(number > last + 1);
            } else {
                ok!(status);
                assert_eq!(now, last.max(number));
            }
            assert!(now > last || self.machine.sim.hash() == hash);
        }
    }

    fn check_feed(&mut self) {
        self.fed.extend(chunk_changes(&self.machine.sim).iter().map(|state| (state.chunk, *state)));
        let drawn = |it: &ChunkState| (it.visible == 1).then_some((it.chunk, it.body, it.offset));
        let fed: Vec<_> = self.fed.values().filter_map(drawn).collect();
        assert_eq!(fed, self.machine.thing.chunks().iter().filter_map(drawn).collect::<Vec<_>>());
    }
}

fn assert_same_rays(server: &Machine, copy: &Machine, random: &mut Random) {
    for _ in 0..20 {
        let origin = vec3(random.between(-1.0, 1.0), random.between(0.0, 3.0), 30.0);
        let [own, theirs] = [server, copy].map(|machine| {
            let hit = machine.sim.first_hit(origin, Vector::NEG_Z)?;
            Some((hit.destructible == machine.thing.id, hit.distance))
        });
        // The server has thrown balls too.
        if own.is_none_or(|(is_piece, _)| is_piece) {
            assert_near!(theirs.map_or(0.0, |hit| hit.1), own.map_or(0.0, |hit| hit.1), 0.05);
        }
    }
}

fn play(seed: u64) {
    let mut random = Random::new(seed);
    let loose = shattered(vec3(1.0, 1.5, 0.4), 1 + random.below(30), random.below(4), seed);
    let asset = if random.below(3) == 0 { loose } else { anchored(loose, Vector::NEG_Y) };
    let turn = Rotation::from_rotation_y(random.between(-0.3, 0.3));
    let def = DestructibleDef { pose: pose(vec3(0.0, 1.5, 0.0), turn), ..def_of(asset) };
    let (server, mut peers) = (Machine::grounded(def, REPLICATION_SERVER), vec![Peer::new(def)]);
    let mut history: Vec<Vec<u8>> = Vec::new();
    for step in 0..60 {
        for _ in 0..random.below(4) {
            random_call(&server.sim, server.thing, &mut random);
        }
        if step % 20 == 10 {
            peers.push(Peer::new(def));
            ok!(peers.last().unwrap().machine.load(&server.full_state(step == 30)));
        }
        if random.below(5) != 0 {
            server.sim.step();
        }
        if random.below(3) != 0 {
            history.extend(server.deltas());
        }
        let correction = server.correction(CorrectionDef::default());
        for peer in &mut peers {
            // All that it has not acknowledged is sent again, and some of that is lost.
            let acknowledged = peer.machine.thing.state().sequence as usize;
            let owed = (1..).zip(history.iter().cloned()).skip(acknowledged).take(4);
            peer.flying.extend(owed.filter(|_| random.below(3) != 0));
            peer.receive(&mut random);
            if !correction.is_empty() && random.below(2) == 0 {
                ok!(peer.machine.correct(&correction, 1.0));
            }
            peer.machine.sim.step();
            peer.check_feed();
        }
    }
    set_destruction(&server.sim, |settings| settings.max_splits_per_step = 10_000);
    server.sim.step();
    server.thing.pieces().iter().for_each(|piece| _ = talus_body_wake(server.sim.id, piece.body));
    history.extend(server.deltas());
    let all = server.correction(CorrectionDef { max_bytes: !0, ..CorrectionDef::default() });
    for peer in &mut peers {
        history.iter().for_each(|delta| ok!(peer.machine.apply(delta)));
        peer.check_feed();
        peer.machine.assert_same_ruin(&server, COARSE);
        if !all.is_empty() {
            ok!(peer.machine.correct(&all, 1.0));
        }
        assert!(peer.machine.drift_from(&server) < 2e-3, "{}", peer.machine.drift_from(&server));
        assert_same_rays(&server, &peer.machine, &mut random);
    }
    let saved = Machine::grounded(def, REPLICATION_OFF);
    ok!(saved.load(&server.full_state(true)));
    assert_eq!(saved.picture(), server.picture());
    assert_eq!(saved.thing.health(), server.thing.health());
}

#[test]
fn clients_end_with_the_servers_ruin_whatever_the_link_does() {
    let seeds = std::env::var("TALUS_SEEDS").map_or(12, |count| count.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        play(seed);
    }
}
