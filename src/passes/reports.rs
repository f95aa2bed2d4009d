//! Collects what a step has to tell.

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Counters, Impact, Kernel},
    },
    state::forecast::Forecast,
};

pub fn collect(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("reports");
    frame.run(Kernel::StoreImpulses, forecast.contacts(wgsl::CONTACTS));
    frame.run(Kernel::BudgetImpacts, 1);
    frame.run(Kernel::ReportImpacts, forecast.contacts(wgsl::IMPACT_CANDIDATES));
    frame.run(Kernel::CloseStep, 1);
}

/// See `shaders/state/notices.wgsl`.
#[derive(Clone, Copy)]
pub struct Notice {
    pub kind: u32,
    pub first: u32,
    pub second: u32,
    pub value: f32,
}

/// One step's reports, in an order that every run shares.
pub struct Reports {
    pub counters: Counters,
    pub notices: Vec<Notice>,
    pub impacts: Vec<Impact>,
}

impl Reports {
    pub fn new(
        counters: Counters,
        mut notices: Vec<[u32; wgsl::NOTICE_WORDS as usize]>,
        mut impacts: Vec<Impact>,
    ) -> Self {
        notices.sort_unstable();
        impacts.sort_unstable_by_key(|impact| (impact.a, impact.b, impact.luck));
        let unpack = |[head, second, value]: [u32; 3]| Notice {
            kind: head >> wgsl::NOTICE_KIND_SHIFT,
            first: head & ((1 << wgsl::NOTICE_KIND_SHIFT) - 1),
            second,
            value: f32::from_bits(value),
        };
        Self { counters, notices: notices.into_iter().map(unpack).collect(), impacts }
    }

    /// How many impacts the budget left out.
    pub fn thinned(&self) -> u32 {
        self.counters.lengths[wgsl::IMPACT_CANDIDATES as usize] - self.counters.impacts
    }
}
