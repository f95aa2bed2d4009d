//! Floats bodies, floods hulls and moves ripples.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel, Params},
    },
    state::{forecast::Forecast, registry::Features, water::Tide},
};

/// Sleepers are looked at, and crowds weighed, once in this many steps.
const LOOK_STEPS: u32 = 4;

/// Whether this step's water may kick a body awake.
pub fn may_wake(tide: &Tide, step: u32) -> bool {
    tide.waters.has_changed != 0 || step.is_multiple_of(LOOK_STEPS)
}

/// Once the solver has its bodies, and before it has its contacts.
pub fn float_bodies(frame: &mut Frame, forecast: &Forecast, features: Features, tide: &Tide) {
    frame.stage("water");
    let colliders = forecast.colliders(wgsl::ACTIVE_COLLIDERS);
    frame.run(Kernel::FloatColliders, colliders);
    if tide.waters.compartment_slots > 1 {
        frame.run(Kernel::FloodCompartments, tide.waters.compartment_slots);
    }
    if features.compounds {
        frame.run(Kernel::FloatCompounds, forecast.awake_bodies());
    }
    if features.structures {
        frame.run(Kernel::ReportUpthrusts, colliders);
    }
}

/// After the bodies have moved.
pub fn move_surface(frame: &mut Frame, params: &Params, tide: &Tide) {
    frame.stage("water");
    let waters = &tide.waters.all[..tide.waters.count as usize];
    frame.run(Kernel::TimeRipples, 1);
    for (index, water) in (0..).zip(waters).filter(|(_, water)| water.cells[0] > 0) {
        let cells = water.cells[0] * water.cells[1];
        frame.run_with(
            Kernel::SoundDepths,
            if water.is_new != 0 { cells } else { cells / wgsl::SOUNDING_STEPS },
            index,
        );
        for update in 0..tide.updates {
            frame.run_with(if update == 0 { Kernel::StirRipples } else { Kernel::MoveRipples }, cells / 4, index);
            frame.run_with(Kernel::SpeedRipples, cells / 4, index);
        }
    }
    if may_wake(tide, params.step) {
        frame.run(Kernel::WakeFloaters, params.collider_slots / 4);
        if tide.waters.has_changed != 0 || waters.iter().any(|water| water.most_load > 0.0) {
            frame.run(Kernel::ClearCrowds, wgsl::CROWD_WORDS / 16);
            frame.run(Kernel::WeighCrowds, params.collider_slots);
            frame.run(Kernel::SwampCrowds, params.body_slots);
        }
    }
}

pub fn answer(frame: &mut Frame, params: &Params) {
    frame.stage("query");
    frame.run(Kernel::SoundPoints, params.query_count);
}
