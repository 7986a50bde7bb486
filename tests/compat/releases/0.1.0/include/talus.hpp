// Talus for C++17: header only, with no exceptions and no RTTI. MIT OR Apache-2.0.
//
//     auto world = talus::World::create();
//     if (!world) { /* see world.message() */ }
//
// Names follow from those in talus.h, whose conventions all hold here:
//
//     talus_body_wake(world, body)       body.wake()
//     talus_body_create(world, ...)      talus::Body::create(world, ...)
//     talus_query_ray(world, ...)        world.query_ray(...)
//
// A class such as Body is a view: a handle with methods, which owns nothing. What creates an object
// returns an Owned<Body>, which destroys it, or a Shared<Shape>, which holds one reference.

#ifndef TALUS_HPP
#define TALUS_HPP

#include "talus/calls.g.hpp"
#include "talus/events.hpp"
#include "talus/providers.hpp"
#include "talus/unreal.hpp"

#endif
