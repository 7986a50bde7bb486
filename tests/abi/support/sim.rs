//! A world that destroys itself, with the commonest calls made short.

use super::*;

pub struct Sim {
    pub id: WorldId,
}

impl Drop for Sim {
    fn drop(&mut self) {
        talus_world_destroy(self.id);
    }
}

impl Sim {
    pub fn new() -> Self {
        Self::with(WorldDef::default())
    }

    pub fn weightless() -> Self {
        Self::with(WorldDef { gravity: Vec3::default(), ..WorldDef::default() })
    }

    pub fn with(def: WorldDef) -> Self {
        Self { id: get!(talus_world_create(&def)) }
    }

    pub fn add(&self, def: BodyDef, pose: Pose) -> BodyId {
        get!(talus_body_create(self.id, &def, pose))
    }

    pub fn add_many(&self, def: BodyDef, poses: &[Pose]) -> Vec<BodyId> {
        let (mut bodies, count) = (vec![BodyId::default(); poses.len()], poses.len() as u32);
        let (step, handles) = (stride(poses), bodies.as_mut_ptr());
        ok!(talus_body_create_batch(
            self.id,
            &def,
            1,
            def.size,
            poses.as_ptr(),
            count,
            step,
            handles,
            8
        ));
        bodies
    }

    /// A static box 1 km wide, whose top is at y = 0.
    pub fn floor(&self) -> BodyId {
        self.add(fixed(cuboid(500.0, 0.5, 500.0)), at(0.0, -0.5, 0.0))
    }

    /// Adds a body that is already moving.
    pub fn throw(&self, def: BodyDef, pose: Pose, velocity: Vector) -> BodyId {
        let body = self.add(def, pose);
        self.set_velocity(body, velocity);
        body
    }

    pub fn set_velocity(&self, body: BodyId, velocity: Vector) {
        ok!(talus_body_set_velocity(self.id, body, velocity.into(), Vec3::default()));
    }

    pub fn target(&self, body: BodyId, pose: Pose) {
        ok!(talus_body_set_targets(self.id, &body, 1, 8, &pose, size_of::<Pose>() as u32));
    }

    pub fn edit(&self, body: BodyId, edit: impl FnOnce(&mut BodyDef)) {
        let mut def = self.def(body);
        edit(&mut def);
        ok!(talus_body_set_def(self.id, body, &def));
    }

    pub fn def(&self, body: BodyId) -> BodyDef {
        get!(talus_body_get_def(self.id, body))
    }

    pub fn steps(&self, count: u32) {
        for _ in 0..count {
            rewind::sometimes_check(self);
            self.step();
        }
    }

    /// With no rewind check, for tests that count memory or threads.
    pub fn step(&self) {
        ok!(talus_world_step(self.id, DT));
    }

    pub fn checkpoint(&self) -> CheckpointId {
        get!(talus_checkpoint_create(self.id))
    }

    pub fn rewind(&self, checkpoint: CheckpointId) {
        ok!(talus_checkpoint_restore(self.id, checkpoint));
    }

    pub fn run(&self, seconds: f32) {
        self.steps((seconds * 60.0).round() as u32);
    }

    pub fn state(&self, body: BodyId) -> BodyState {
        get!(talus_body_get_state(self.id, body))
    }

    pub fn position(&self, body: BodyId) -> Vector {
        point(self.state(body).pose.position)
    }

    pub fn velocity(&self, body: BodyId) -> Vector {
        self.state(body).linear_velocity.into()
    }

    pub fn spin(&self, body: BodyId) -> Vector {
        self.state(body).angular_velocity.into()
    }

    pub fn asleep(&self, body: BodyId) -> bool {
        self.state(body).asleep == 1
    }

    pub fn preset(&self, name: &str) -> PresetId {
        get!(talus_preset_find(self.id, c(name).as_ptr()))
    }

    pub fn stats(&self) -> WorldStats {
        get!(talus_world_get_stats(self.id))
    }

    pub fn hash(&self) -> u64 {
        get!(talus_world_get_hash(self.id))
    }

    pub fn subscribe(&self, kinds: &[EventKind]) {
        kinds.iter().for_each(|&kind| ok!(talus_events_subscribe(self.id, kind, 1)));
    }

    /// Drains the gameplay queue.
    pub fn events(&self) -> Vec<Event> {
        self.drain(EVENT_QUEUE_GAMEPLAY, self.stats().gameplay_events)
    }

    pub fn cosmetic_events(&self) -> Vec<Event> {
        self.drain(EVENT_QUEUE_COSMETIC, self.stats().cosmetic_events)
    }

    pub fn drain(&self, queue: EventQueue, most: u32) -> Vec<Event> {
        let mut events = vec![Event::default(); most as usize];
        let step = stride(&events);
        let count: u32 = get!(talus_events_drain(self.id, queue, events.as_mut_ptr(), most, step));
        events[..count as usize].to_vec()
    }

    /// Drains the feed of moved bodies.
    pub fn moved(&self) -> Vec<MovedBody> {
        let mut moved = vec![MovedBody::default(); self.stats().bodies as usize];
        let (most, step) = (moved.len() as u32, stride(&moved));
        let count: u32 = get!(talus_world_drain_moved(self.id, moved.as_mut_ptr(), most, step));
        moved[..count as usize].to_vec()
    }

    /// Asks until it fits, since another thread may step the world between two calls.
    pub fn snapshot(&self) -> Vec<u8> {
        let mut length = 0;
        let nowhere = std::ptr::null_mut();
        refused!(talus_world_snapshot(self.id, nowhere, 0, &mut length), STATUS_BUFFER_TOO_SMALL);
        loop {
            let (room, mut bytes) = (length, vec![0; length as usize]);
            let status =
                unsafe { talus_world_snapshot(self.id, bytes.as_mut_ptr(), room, &mut length) };
            if length <= room {
                ok!(status);
                bytes.truncate(length as usize);
                return bytes;
            }
            refused!(status, STATUS_BUFFER_TOO_SMALL);
        }
    }

    pub fn restore(&self, snapshot: &[u8]) {
        ok!(talus_world_restore(self.id, snapshot.as_ptr(), snapshot.len() as u64));
    }
}
