//! Moves the waves of blasts on, and gives colliders what those bring.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel, Params},
    },
    state::{air::Orders, forecast::Forecast},
};

/// A round is at most one update, and five dispatches. A step has one for each so many cell updates of its budget.
const UPDATES_PER_ROUND: u32 = 32_768;
const MOST_ROUNDS: u32 = 64;
/// Idle workgroups cost time in software.
const SOFTWARE_GROUPS: u32 = 64;

/// At the very start of a step, like a command.
pub fn kick_bodies(frame: &mut Frame, params: &Params, after_waves: bool) {
    frame.stage(if after_waves { "shockwave" } else { "weather" });
    if after_waves {
        frame.run(Kernel::GatherKicks, params.collider_slots);
    }
    frame.run(Kernel::KickBodies, params.body_slots);
}

pub fn advance(frame: &mut Frame, forecast: &Forecast, params: &Params, orders: &Orders) {
    frame.stage("shockwave");
    frame.run(Kernel::ExposeColliders, params.collider_slots);
    if orders.goes_off {
        frame.run(Kernel::SetCharges, 64 * wgsl::MOST_BLASTS);
    }
    let most_groups = if forecast.is_software { SOFTWARE_GROUPS } else { wgsl::GRID_BLOCKS };
    let threads = 64 * (3 * orders.budget).div_ceil(wgsl::BLOCK_CELLS).min(most_groups);
    for round in 0..orders.budget.div_ceil(UPDATES_PER_ROUND).min(MOST_ROUNDS) {
        frame.run_with(Kernel::PlanRound, 1, round);
        frame.run(Kernel::FindWalls, threads);
        (0..2).for_each(|turn| frame.run_with(Kernel::SweepGas, threads, turn));
        frame.run(Kernel::SweepAndRecordGas, threads);
    }
    frame.run(Kernel::AdvanceBlasts, 1);
    if !orders.gauges.is_empty() {
        frame.run(Kernel::ReadGauges, orders.gauges.len() as u32);
    }
}

/// The grid of colliders must be up to date.
pub fn answer(frame: &mut Frame, params: &Params) {
    frame.stage("query");
    frame.run(Kernel::ExposePoints, params.query_count);
    frame.run(Kernel::FinishExposures, params.query_count);
}
