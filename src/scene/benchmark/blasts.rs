//! The benchmarks of shockwaves.

use crate::{
    model::{
        blast::BlastDef,
        error::Result,
        settings::{Settings, WAVE_BUDGETS},
    },
    scene::Scene,
    world::World,
};

pub fn open_air(size: u32) -> Scene {
    let wave_budget = size.saturating_mul(100).clamp(*WAVE_BUDGETS.start(), *WAVE_BUDGETS.end());
    Scene { settings: Settings { wave_budget, ..Settings::default() }, ..Scene::default() }
}

pub fn keep_blasting(world: &mut World) -> Result<()> {
    if world.blasts().any(|blast| blast.grid_radius.is_some()) {
        return Ok(());
    }
    world.detonate(BlastDef::of_energy([0.0, 6.0, 0.0], crate::TNT_ENERGY))
}

pub fn blast_rubble(world: &mut World) -> Result<()> {
    if world.step_count() == 0 {
        let wave_budget = World::suggest_wave_budget_blocking(world.gpu(), None)?;
        world.set_settings(Settings { wave_budget, ..*world.settings() })?;
    }
    if world.step_count() < 115 { Ok(()) } else { keep_blasting(world) }
}
