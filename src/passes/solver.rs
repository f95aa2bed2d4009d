//! Solves the contacts and joints, and moves the bodies, in substeps.

use std::{sync::LazyLock, thread};

use super::{bounces, joints, structure};
use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel, Params},
    },
    state::{forecast::Forecast, registry::Features},
};

/// The sweeps' share of a step's 200 dispatches.
const SWEEP_DISPATCHES: u32 = 130;
/// A colour with fewer contacts than this is not worth a dispatch of its own.
const FEW_CONTACTS: u32 = 2 * wgsl::TEAM_SIZE;
/// In software, this divided by the cores: a system may well run the threads of a short dispatch on one core.
const FEW_CONTACTS_IN_SOFTWARE: u32 = 24_000;

fn few_contacts(is_software: bool) -> u32 {
    static CORES: LazyLock<u32> =
        LazyLock::new(|| thread::available_parallelism().map_or(1, |cores| cores.get() as u32));
    if is_software { (FEW_CONTACTS_IN_SOFTWARE / *CORES).max(FEW_CONTACTS) } else { FEW_CONTACTS }
}

pub fn solve(frame: &mut Frame, forecast: &Forecast, params: &Params, substeps: u32, features: Features) {
    frame.stage("solver");
    let bodies = forecast.awake_bodies();
    let sweeps = 2 * substeps + 2;
    let most_wide = (SWEEP_DISPATCHES / sweeps).clamp(9, wgsl::COLOUR_COUNT) - 1;
    let few = few_contacts(forecast.is_software);
    let worthwhile = (0..most_wide).rfind(|&colour| forecast.in_colour(colour) > few).map_or(0, |colour| colour + 1);
    let wide = forecast.stress.wide_colours.unwrap_or(worthwhile).min(wgsl::COLOUR_COUNT);
    let sweep = |frame: &mut Frame, kernel| {
        frame.run_with(kernel, 1, wgsl::TAIL_FROM + wide);
        for colour in (0..wide).rev() {
            frame.run_with(kernel, forecast.in_colour(colour), colour);
        }
    };

    let (edges, has_joints) = (forecast.contacts(wgsl::CONTACTS), joints::are_present(params));
    let [warm_start, push_apart, relax] = match has_joints {
        true => [Kernel::WarmStartWithJoints, Kernel::PushApartWithJoints, Kernel::RelaxWithJoints],
        false => [Kernel::WarmStart, Kernel::PushApart, Kernel::Relax],
    };
    frame.run(Kernel::PrepareContacts, edges);
    structure::limit_contacts(frame, forecast, features);
    bounces::soften_rebounds(frame, forecast, features);
    if has_joints {
        frame.run(Kernel::PrepareJoints, edges);
    }
    sweep(frame, warm_start);
    for substep in 0..substeps {
        frame.run_with(Kernel::IntegrateVelocities, bodies, substep);
        sweep(frame, push_apart);
        frame.run(Kernel::IntegratePositions, bodies);
        sweep(frame, relax);
    }
    if features.bounce {
        frame.run(Kernel::MergeHubs, bodies);
        sweep(frame, Kernel::Bounce);
    }
    if has_joints {
        frame.run(Kernel::FinishJoints, edges);
    }
}

pub fn move_bodies(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("solver");
    (0..2).for_each(|round| frame.run_with(Kernel::GuardPaths, forecast.colliders(wgsl::ACTIVE_COLLIDERS), round));
    frame.run(Kernel::FinishBodies, forecast.awake_bodies());
}
