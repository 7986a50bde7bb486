//! Servers, clients and saved games.

mod bad_messages;
mod clients;
mod corrections;
mod full_states;
pub mod kit;
mod random_links;
mod streams;
