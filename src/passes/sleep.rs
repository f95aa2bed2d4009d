//! Wakes the sleepers that this step disturbs. Bodies fall asleep as the solver finishes them.

use super::activity;
use crate::{
    gpu::{
        frame::Frame,
        shaders::{Kernel, Params},
    },
    state::forecast::Forecast,
};

pub fn wake_islands(frame: &mut Frame, forecast: &Forecast, params: &Params) {
    if params.sleep_steps == 0 {
        return;
    }
    frame.stage("sleep");
    let bodies = forecast.for_rare(params.body_slots);
    frame.run(Kernel::HeatTiles, params.body_slots / 32);
    frame.run(Kernel::MarkHotBodies, bodies);
    frame.run(Kernel::JoinIslands, forecast.for_rare(forecast.capacity.contacts));
    frame.run(Kernel::WakeIslands, bodies);
    activity::activate_woken(frame, forecast, true);
}
