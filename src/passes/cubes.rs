//! Watches collapse cubes, and moves what is in them for show.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::{errands::Errands, forecast::Forecast},
};

/// Right after the narrow phase.
pub fn feel_contacts(frame: &mut Frame, forecast: &Forecast, errands: &Errands) {
    if errands.has_cubes {
        frame.stage("cubes");
        frame.run(Kernel::FeelCubes, forecast.contacts(wgsl::CONTACTS));
    }
}

/// After the solver, and before the bodies move.
pub fn watch(frame: &mut Frame, forecast: &Forecast, errands: &Errands) {
    if errands.has_cubes {
        frame.stage("cubes");
        frame.run(Kernel::WatchCubes, forecast.colliders(wgsl::ACTIVE_COLLIDERS));
    }
    if errands.shows_items {
        frame.stage("cubes");
        frame.run(Kernel::PlayShows, errands.chores.item_slots.div_ceil(errands.chores.show_hop));
    }
}
