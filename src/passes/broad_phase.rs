//! Keeps the grid up to date, and finds the pairs of colliders that have come near each other.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Kernel},
    },
    state::forecast::Forecast,
};

pub fn update_grid(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("broad_phase");
    frame.run(Kernel::RefitColliders, forecast.colliders(wgsl::ACTIVE_COLLIDERS));
    frame.run(Kernel::UnlinkProxies, forecast.colliders(wgsl::STALE_BUCKETS));
    frame.run(Kernel::LinkProxies, forecast.colliders(wgsl::MOVED_COLLIDERS));
}

pub fn find_pairs(frame: &mut Frame, forecast: &Forecast) {
    frame.run(Kernel::FindPairs, forecast.colliders(wgsl::MOVED_COLLIDERS));
    let groups = (forecast.counters.lengths[wgsl::LARGE_MOVERS as usize] + 8).min(4096);
    frame.run(Kernel::FindPairsOfLarge, forecast.for_rare(forecast.capacity.colliders).max(groups * wgsl::GROUP_SIZE));
}
