//! One step, stage by stage.

use crate::{
    gpu::{frame::Frame, shaders::Params},
    passes::{
        activity, broad_phase, capacity, colouring, joints, narrow_phase, reports, shockwave, sleep, solver, structure,
    },
    state::{air::Orders, forecast::Forecast, registry::Features},
};

/// What decides which kernels a step runs. A step that is held and submitted again keeps it.
#[derive(Clone, Copy)]
pub struct Plan {
    pub substeps: u32,
    pub after_commands: bool,
    pub features: Features,
    /// Whether the last step's waves may have pushed anything.
    pub after_waves: bool,
}

/// The start of a step, which is also all that a query needs. It changes no result.
pub fn catch_up(frame: &mut Frame, forecast: &Forecast, params: &Params, plan: Plan) {
    activity::list_awake(frame, forecast, params, plan.after_commands || plan.after_waves);
    broad_phase::update_grid(frame, forecast);
}

/// Records everything that follows the step's commands.
pub fn record(frame: &mut Frame, forecast: &Forecast, params: &Params, plan: Plan, waves: Option<&Orders>) {
    if plan.after_waves {
        shockwave::kick_bodies(frame, params);
    }
    catch_up(frame, forecast, params, plan);
    broad_phase::find_pairs(frame, forecast);
    narrow_phase::review_pairs(frame, forecast);
    capacity::hold_step_on_overflow(frame, forecast);
    narrow_phase::update_manifolds(frame, forecast, plan.features);
    joints::review(frame, params, plan.features);
    sleep::wake_islands(frame, forecast, params);
    joints::list_awake(frame, params);
    colouring::colour_contacts(frame, forecast);
    solver::solve(frame, forecast, params, plan.substeps, plan.features);
    structure::report_loads(frame, forecast, params, plan.features);
    solver::move_bodies(frame, forecast);
    if let Some(orders) = waves.filter(|orders| orders.is_live) {
        shockwave::advance(frame, forecast, params, orders);
    }
    reports::collect(frame, forecast, plan.features);
}
