//! Works out what the kernels are told about the settings and the buffers.

use std::f32::consts::TAU;

use bytemuck::Zeroable;

use super::capacity::Layout;
use crate::{gpu::shaders::Params, model::settings::Settings};

/// Contacts are springs whose frequency is this share of the substep rate: 30 Hz by default.
const CONTACT_FREQUENCY: f32 = 0.125;
/// More damping corrects overlaps too slowly for tall walls to stand, and less lets them shiver.
const CONTACT_DAMPING_RATIO: f32 = 3.0;
/// How long bodies must be still before they sleep, in s.
const SLEEP_TIME: f32 = 0.5;

pub fn for_layout(layout: &Layout) -> Params {
    Params {
        set_runs: layout.set_runs(),
        lists: layout.lists().map(|words| [words.start as u32, (words.end - words.start) as u32, 0, 0]),
        ..Params::zeroed()
    }
}

pub fn for_step(layout: &Layout, settings: &Settings, step: u64) -> Params {
    let step_time = settings.step_time();
    let substep_time = step_time / settings.substep_count() as f32;
    // The spring's phase per substep, in radians.
    let phase = TAU * CONTACT_FREQUENCY;
    let damped = 2.0 * CONTACT_DAMPING_RATIO + phase;
    Params {
        gravity: settings.gravity.into(),
        step_time,
        substep_time,
        world_lower: [-settings.world_half_extent; 3],
        world_upper: [settings.world_half_extent; 3],
        push_rate: phase / damped / substep_time,
        softness: 1.0 / (phase * damped),
        resting_depth: settings.gravity.length().max(1.0) * (substep_time / phase).powi(2),
        // Two skins cover the fall of one step, which the predicted motion leaves out.
        least_skin: (0.5 * settings.gravity.length() * step_time * step_time).max(1e-3),
        sleep_steps: if settings.sleep { (SLEEP_TIME * settings.hz).ceil().max(8.0) as i32 } else { 0 },
        step: step as u32,
        impact_speed: settings.impact_speed,
        impact_impulse: settings.impact_impulse,
        impact_budget: settings.impact_budget,
        ..for_layout(layout)
    }
}
