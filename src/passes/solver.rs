//! Solves the contacts and moves the bodies, in substeps.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::forecast::Forecast,
};

/// The sweeps' share of a step's 200 dispatches.
const SWEEP_DISPATCHES: u32 = 140;
/// A colour with fewer contacts than this is not worth a dispatch of its own.
const FEW_CONTACTS: u32 = 2 * wgsl::TEAM_SIZE;
const FEW_CONTACTS_IN_SOFTWARE: u32 = 1200;

pub fn solve(frame: &mut Frame, forecast: &Forecast, substeps: u32, has_bounce: bool) {
    frame.stage("solver");
    let bodies = forecast.awake_bodies();
    let sweeps = 2 * substeps + 2;
    let most_wide = (SWEEP_DISPATCHES / sweeps).clamp(9, wgsl::COLOUR_COUNT) - 1;
    let few = if forecast.is_software { FEW_CONTACTS_IN_SOFTWARE } else { FEW_CONTACTS };
    let worthwhile = (0..most_wide).rfind(|&colour| forecast.in_colour(colour) > few).map_or(0, |colour| colour + 1);
    let wide = forecast.stress.wide_colours.unwrap_or(worthwhile).min(wgsl::COLOUR_COUNT);
    let sweep = |frame: &mut Frame, kernel| {
        frame.run_with(kernel, 1, wgsl::TAIL_FROM + wide);
        for colour in (0..wide).rev() {
            frame.run_with(kernel, forecast.in_colour(colour), colour);
        }
    };

    frame.run(Kernel::PrepareContacts, forecast.contacts(wgsl::CONTACTS));
    sweep(frame, Kernel::WarmStart);
    for substep in 0..substeps {
        frame.run_with(Kernel::IntegrateVelocities, bodies, substep);
        sweep(frame, Kernel::PushApart);
        frame.run(Kernel::IntegratePositions, bodies);
        sweep(frame, Kernel::Relax);
    }
    if has_bounce {
        frame.run(Kernel::MergeHubs, bodies);
        sweep(frame, Kernel::Bounce);
    }
    frame.run(Kernel::FinishBodies, bodies);
}
