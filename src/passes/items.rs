//! Moves items from one holder to the next, and lists them.

use crate::{
    gpu::{
        context::Gpu,
        frame::Frame,
        shaders::{Kernel, Params},
    },
    state::{errands::Errands, forecast::Forecast},
};

/// For a world with items, so that no kernel is first compiled in the middle of a collapse.
pub fn compile_ahead(gpu: &Gpu) {
    [Kernel::FeelCubes, Kernel::WatchCubes].into_iter().for_each(|kernel| _ = gpu.pipeline(kernel));
}

/// After the solver, and before the bodies move.
pub fn follow_supports(frame: &mut Frame, forecast: &Forecast, errands: &Errands, has_waves: bool) {
    if errands.steers_items || errands.shows_items || errands.has_cubes {
        frame.stage("items");
        frame.run(Kernel::MergeHubs, forecast.awake_bodies());
    }
    if !errands.steers_items {
        return;
    }
    let all = errands.chores.item_slots;
    let loose = forecast.loose_items(all);
    if errands.locates_items {
        frame.run(Kernel::LocateItems, all);
    }
    if has_waves {
        frame.run(Kernel::BlastItems, all);
    }
    frame.run(Kernel::SteerItems, all);
    frame.run(Kernel::SettleItems, loose);
    if errands.chores.lifts_items != 0 {
        frame.run(Kernel::LiftItems, loose);
    }
    frame.run(Kernel::FlyItems, loose);
}

/// Writes items and dust as they are drawn.
pub fn list(frame: &mut Frame, params: &Params) {
    frame.stage("query");
    let kinds = [(Kernel::ListItems, params.chores.item_slots), (Kernel::ListDust, params.chores.dust_slots)];
    kinds.into_iter().filter(|&(_, count)| count > 0).for_each(|(kernel, count)| frame.run(kernel, count));
}

pub fn find(frame: &mut Frame, params: &Params) {
    frame.stage("query");
    frame.run(Kernel::ClearAnswers, 1);
    frame.run(Kernel::ListItems, params.chores.item_slots);
    frame.run(Kernel::FindItems, params.chores.item_slots);
    frame.run(Kernel::HoldAnswersOnOverflow, 1);
}
