//! Finds the debris that has settled, and lets piles slump.

use crate::{
    gpu::{
        context::Gpu,
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::{errands::Errands, forecast::Forecast, registry::Features},
};

const SLUMPING: [Kernel; 3] = [Kernel::PourPiles, Kernel::ShedPiles, Kernel::GatherPiles];

/// For a world in which something can break, so that no kernel is first compiled in the middle of a collapse.
pub fn compile_ahead(gpu: &Gpu) {
    let of_surfaces = [Kernel::EditGeometry, Kernel::CollideSurfaces, Kernel::CollideWideSurfaces];
    let others = [Kernel::WatchRubble, Kernel::FindFloors, Kernel::RaiseDust, Kernel::DriftDust];
    SLUMPING.into_iter().chain(of_surfaces).chain(others).for_each(|kernel| _ = gpu.pipeline(kernel));
}

/// After the bodies have moved.
pub fn settle(frame: &mut Frame, forecast: &Forecast, errands: &Errands, features: Features) {
    if features.debris {
        frame.stage("piles");
        frame.run(Kernel::WatchRubble, forecast.colliders(wgsl::ACTIVE_COLLIDERS));
    }
    let cells = errands.chores.pile_orders * wgsl::PILE_CELLS;
    if errands.piles.iter().any(|order| order.finds_floors != 0) {
        frame.run(Kernel::FindFloors, cells);
    }
    SLUMPING.into_iter().filter(|_| cells > 0).for_each(|kernel| frame.run(kernel, cells));
}
