//! Every test of the public API and the program, in one binary, so that pipelines compile once.

mod bad_input;
mod breaking;
mod building;
mod characters;
mod city_blasts;
mod collapse;
#[cfg(feature = "app")]
mod command_line;
mod commands;
mod contacts;
mod drawing;
mod events;
mod fast_bodies;
mod fixture;
mod flight;
mod joints;
mod models;
mod narrow_phase;
mod oracle;
mod queries;
mod random_calls;
mod repeatability;
mod rooms;
mod ruins;
mod saves;
mod scenes;
mod shapes;
mod shockwaves;
mod sleep;
mod statics;
mod stepping;
mod terrain;
mod voxels;
mod works;
