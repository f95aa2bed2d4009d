//! Lists what is awake, so that the rest of the step never looks at what sleeps.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel, Params},
    },
    state::forecast::Forecast,
};

pub fn list_awake(frame: &mut Frame, forecast: &Forecast, params: &Params, after_commands: bool) {
    frame.stage("activity");
    if after_commands {
        activate_woken(frame, forecast, false);
    }
    frame.run(Kernel::CountSets, params.set_runs);
    frame.run(Kernel::ScanSets, 1);
    frame.run(Kernel::ListSets, params.set_runs * wgsl::RUN_WORDS);
}

pub fn activate_woken(frame: &mut Frame, forecast: &Forecast, after_narrow_phase: bool) {
    frame.run(Kernel::ActivateColliders, forecast.for_rare(forecast.capacity.colliders));
    frame.run_with(Kernel::ActivatePairs, forecast.for_rare(forecast.capacity.pairs), after_narrow_phase.into());
}
