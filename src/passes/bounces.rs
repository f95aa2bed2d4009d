//! Designed bounces, before and after the solver's sweeps.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::{forecast::Forecast, registry::Features},
};

pub fn soften_rebounds(frame: &mut Frame, forecast: &Forecast, features: Features) {
    if features.bouncers {
        frame.run(Kernel::SoftenRebounds, forecast.contacts(wgsl::CONTACTS));
    }
}

pub fn start_hops(frame: &mut Frame, forecast: &Forecast, features: Features) {
    if features.bouncers {
        frame.stage("bounces");
        frame.run(Kernel::GatherHits, forecast.contacts(wgsl::CONTACTS));
        frame.run(Kernel::PlanHops, forecast.awake_bodies());
        frame.run(Kernel::StartHops, forecast.awake_bodies());
    }
}
