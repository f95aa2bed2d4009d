//! Finds where the pairs touch.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::forecast::Forecast,
};

pub fn review_pairs(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("narrow_phase");
    frame.run(Kernel::ReviewPairs, forecast.pairs(wgsl::ACTIVE_PAIRS));
}

pub fn update_manifolds(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("narrow_phase");
    frame.run(Kernel::CollideBoxes, forecast.contacts(wgsl::BOX_PAIRS));
    frame.run(Kernel::CollideRound, forecast.contacts(wgsl::ROUND_PAIRS));
    frame.run(Kernel::ReleasePairs, forecast.pairs(wgsl::PARTED_PAIRS));
}
