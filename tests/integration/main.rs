//! Every test of the public API and the program, in one binary, so that pipelines compile once.

mod bad_input;
#[cfg(feature = "app")]
mod command_line;
mod commands;
mod contacts;
mod fixture;
mod flight;
mod narrow_phase;
mod repeatability;
mod scenes;
mod sleep;
mod stepping;
