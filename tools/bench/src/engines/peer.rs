//! PhysX, Jolt and Box3D, through the C++ in `peers/`.

use std::ffi::c_void;

// Named so that their libraries are linked.
use {boxddd_sys as _, joltc_sys as _, physx_sys as _};

use super::{Caster, Engine, World};
use crate::scenes::{Body, Casts, Hit, Ray, Scene};

pub const PHYSX: Engine = Engine { name: "PhysX", create: |scene| create(physx_create, scene) };
pub const JOLT: Engine = Engine { name: "Jolt", create: |scene| create(jolt_create, scene) };
pub const BOX3D: Engine = Engine { name: "Box3D", create: |scene| create(box3d_create, scene) };

#[repr(C)]
struct SceneSpec {
    bodies: *const Body,
    count: u32,
    threads: u32,
    may_sleep: u32,
}

type Handle = *mut c_void;

unsafe extern "C" {
    fn physx_create(spec: &SceneSpec) -> Handle;
    fn jolt_create(spec: &SceneSpec) -> Handle;
    fn box3d_create(spec: &SceneSpec) -> Handle;
    fn peer_destroy(peer: Handle);
    fn peer_step(peer: Handle);
    fn peer_optimise(peer: Handle);
    fn peer_height(peer: Handle, body: u32) -> f32;
    fn peer_cast(
        peer: Handle,
        rays: *const Ray,
        count: u32,
        length: f32,
        radius: f32,
        hits: *mut Hit,
    );
}

/// `handle` is live until the drop, which is all that the calls below need.
struct Peer {
    handle: Handle,
    bodies: u32,
}

fn create(make: unsafe extern "C" fn(&SceneSpec) -> Handle, scene: &Scene) -> Box<dyn World> {
    let spec = SceneSpec {
        bodies: scene.bodies.as_ptr(),
        count: scene.bodies.len() as u32,
        threads: scene.threads,
        may_sleep: scene.may_sleep.into(),
    };
    Box::new(Peer { handle: unsafe { make(&spec) }, bodies: spec.count })
}

impl Drop for Peer {
    fn drop(&mut self) {
        unsafe { peer_destroy(self.handle) }
    }
}

impl World for Peer {
    fn step(&mut self) {
        unsafe { peer_step(self.handle) }
    }

    fn heights(&self) -> Vec<f32> {
        (0..self.bodies).map(|body| unsafe { peer_height(self.handle, body) }).collect()
    }

    fn optimise(&mut self) {
        unsafe { peer_optimise(self.handle) }
    }

    fn caster<'a>(&'a self, casts: &'a Casts) -> Option<Box<dyn Caster + 'a>> {
        Some(Box::new(Batch { peer: self, casts, hits: vec![Hit::default(); casts.rays.len()] }))
    }
}

struct Batch<'a> {
    peer: &'a Peer,
    casts: &'a Casts,
    hits: Vec<Hit>,
}

impl Caster for Batch<'_> {
    fn run(&mut self) {
        let Casts { rays, length, radius } = self.casts;
        let (count, hits) = (rays.len() as u32, self.hits.as_mut_ptr());
        unsafe { peer_cast(self.peer.handle, rays.as_ptr(), count, *length, *radius, hits) }
    }

    fn hits(&self) -> Vec<Hit> {
        self.hits.clone()
    }
}
