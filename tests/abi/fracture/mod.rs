//! Fracture of meshes, ahead of time and at run time.

mod chunks;
mod corpus;
mod files;
mod kit;
mod patterns;
mod repair;
mod shatter;
