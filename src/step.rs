//! One step, stage by stage.

use crate::{
    gpu::{frame::Frame, shaders::Params},
    passes::{
        activity, bounces, broad_phase, capacity, colouring, cubes, items, joints, narrow_phase, piles, reports,
        shockwave, sleep, solver, structure, water, weather,
    },
    state::{air::Orders, errands::Errands, forecast::Forecast, registry::Features},
};

/// What decides which kernels a step runs. A step that is held and submitted again keeps it.
#[derive(Clone, Copy)]
pub struct Plan {
    pub substeps: u32,
    pub after_commands: bool,
    pub features: Features,
    /// Whether the last step's waves may have pushed anything; and whether those or its weather may have.
    pub after_waves: bool,
    pub after_kicks: bool,
}

/// The start of a step, which is also all that a query needs. It changes no result.
pub fn catch_up(frame: &mut Frame, forecast: &Forecast, params: &Params, plan: Plan) {
    activity::list_awake(frame, forecast, params, plan.after_commands || plan.after_kicks);
    broad_phase::update_grid(frame, forecast);
}

/// Records everything that follows the step's commands.
pub fn record(
    frame: &mut Frame,
    forecast: &Forecast,
    params: &Params,
    plan: Plan,
    waves: Option<&Orders>,
    errands: &Errands,
) {
    let waves = waves.filter(|orders| orders.is_live);
    if plan.after_kicks {
        shockwave::kick_bodies(frame, params, plan.after_waves);
    }
    catch_up(frame, forecast, params, plan);
    broad_phase::find_pairs(frame, forecast);
    narrow_phase::review_pairs(frame, forecast);
    capacity::hold_step_on_overflow(frame, forecast);
    narrow_phase::update_manifolds(frame, forecast, plan.features);
    cubes::feel_contacts(frame, forecast, errands);
    joints::review(frame, params, plan.features);
    sleep::wake_islands(frame, forecast, params);
    joints::list_awake(frame, params);
    colouring::colour_contacts(frame, forecast);
    errands.tide.iter().for_each(|tide| water::float_bodies(frame, forecast, plan.features, tide));
    solver::solve(frame, forecast, params, plan.substeps, plan.features);
    bounces::start_hops(frame, forecast, plan.features);
    structure::report_loads(frame, forecast, params, plan.features);
    items::follow_supports(frame, forecast, errands, waves.is_some());
    cubes::watch(frame, forecast, errands);
    solver::move_bodies(frame, forecast);
    piles::settle(frame, forecast, errands, plan.features);
    errands.tide.iter().for_each(|tide| water::move_surface(frame, params, tide));
    weather::blow_and_shake(frame, params, errands);
    if let Some(orders) = waves {
        shockwave::advance(frame, forecast, params, orders);
    }
    reports::collect(frame, forecast, plan.features);
}
