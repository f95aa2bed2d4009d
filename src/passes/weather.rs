//! Wind and quakes push bodies, and dust drifts.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{Kernel, Params},
    },
    state::errands::Errands,
};

/// Bodies get these kicks at the start of the next step.
pub fn blow_and_shake(frame: &mut Frame, params: &Params, errands: &Errands) {
    let most_motes = errands.puffs.iter().map(|puff| puff.count).max();
    let kernels = [
        (Kernel::BlowBodies, (params.chores.wind != [0.0; 3]).then_some(params.collider_slots)),
        (Kernel::ShakeBodies, (params.chores.shaking != [0.0; 3]).then_some(params.body_slots)),
        (Kernel::RaiseDust, most_motes),
        (Kernel::DriftDust, errands.has_dust.then_some(params.chores.dust_slots)),
    ];
    if kernels.iter().any(|(_, threads)| threads.is_some()) {
        frame.stage("weather");
    }
    for (kernel, threads) in kernels {
        threads.into_iter().for_each(|threads| frame.run(kernel, threads));
    }
}
