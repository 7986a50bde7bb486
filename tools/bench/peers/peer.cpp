// The calls that Rust makes on any peer.
#include "peer.h"

extern "C" {

void peer_destroy(Peer* peer) { delete peer; }

void peer_step(Peer* peer) { peer->step(); }

void peer_optimise(Peer* peer) { peer->optimise(); }

float peer_height(const Peer* peer, uint32_t body) { return peer->height(body); }

void peer_cast(const Peer* peer, const Ray* rays, uint32_t count, float length, float radius,
               Hit* hits) {
    for (uint32_t i = 0; i < count; ++i) {
        hits[i] = radius > 0.0f ? peer->sweep(rays[i], length, radius) : peer->ray(rays[i], length);
    }
}
}
