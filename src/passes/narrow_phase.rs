//! Finds where the pairs touch.

use super::structure;
use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::{forecast::Forecast, registry::Features},
};

pub fn review_pairs(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("narrow_phase");
    frame.run(Kernel::ReviewPairs, forecast.pairs(wgsl::ACTIVE_PAIRS));
}

pub fn update_manifolds(frame: &mut Frame, forecast: &Forecast, features: Features) {
    frame.stage("narrow_phase");
    frame.run(Kernel::CollideBoxes, forecast.contacts(wgsl::BOX_PAIRS));
    frame.run(Kernel::CollideRound, forecast.contacts(wgsl::ROUND_PAIRS));
    if features.general_shapes {
        frame.run(Kernel::CollideGeneral, forecast.contacts(wgsl::GENERAL_PAIRS));
    }
    if features.surfaces {
        frame.run(Kernel::CollideSurfaces, forecast.contacts(wgsl::SURFACE_PAIRS));
        frame.run_teams(Kernel::CollideWideSurfaces, forecast.wide_pairs());
    }
    structure::lift_loads(frame, forecast, features);
    frame.run(Kernel::ReleasePairs, forecast.pairs(wgsl::PARTED_PAIRS));
}
