//! One step, stage by stage.

use crate::{
    gpu::{frame::Frame, shaders::Params},
    passes::{activity, broad_phase, capacity, colouring, narrow_phase, reports, sleep, solver},
    state::forecast::Forecast,
};

/// What decides which kernels a step runs. A step that is held and submitted again keeps it.
#[derive(Clone, Copy)]
pub struct Plan {
    pub substeps: u32,
    pub after_commands: bool,
    pub has_bounce: bool,
}

/// Records everything that follows the step's commands.
pub fn record(frame: &mut Frame, forecast: &Forecast, params: &Params, plan: Plan) {
    activity::list_awake(frame, forecast, params, plan.after_commands);
    broad_phase::update_grid(frame, forecast);
    broad_phase::find_pairs(frame, forecast);
    narrow_phase::review_pairs(frame, forecast);
    capacity::hold_step_on_overflow(frame, forecast);
    narrow_phase::update_manifolds(frame, forecast);
    sleep::wake_islands(frame, forecast, params);
    colouring::colour_contacts(frame, forecast);
    solver::solve(frame, forecast, plan.substeps, plan.has_bounce);
    reports::collect(frame, forecast);
}
