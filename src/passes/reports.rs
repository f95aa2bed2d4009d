//! Collects what a step has to tell.

use glam::Vec3;

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Counters, Impact, Kernel},
    },
    state::{forecast::Forecast, registry::Features},
};

pub fn collect(frame: &mut Frame, forecast: &Forecast, features: Features) {
    frame.stage("reports");
    frame.run(Kernel::StoreImpulses, forecast.contacts(wgsl::CONTACTS));
    if features.damage {
        frame.run(Kernel::ReportDamage, forecast.contacts(wgsl::CONTACTS));
    }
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

/// A notice with two vectors. Its value has the bits of two counts.
#[derive(Clone, Copy)]
pub struct LongNotice {
    pub head: Notice,
    pub vectors: [Vec3; 2],
}

/// One step's reports. All but the long notices are in an order that every run shares.
pub struct Reports {
    pub counters: Counters,
    pub notices: Vec<Notice>,
    pub long_notices: Vec<LongNotice>,
    pub impacts: Vec<Impact>,
}

impl Reports {
    pub fn new(counters: Counters, words: Vec<[u32; wgsl::NOTICE_WORDS as usize]>, mut impacts: Vec<Impact>) -> Self {
        impacts.sort_unstable_by_key(|impact| (impact.a, impact.b, impact.luck));
        let unpack = |[head, second, value]: [u32; 3]| Notice {
            kind: head >> wgsl::NOTICE_KIND_SHIFT,
            first: head & ((1 << wgsl::NOTICE_KIND_SHIFT) - 1),
            second,
            value: f32::from_bits(value),
        };
        let (mut words, mut notices, mut long_notices) = (words.into_iter(), Vec::new(), Vec::new());
        while let Some(head) = words.next().map(unpack) {
            if head.kind < wgsl::NOTICE_LOAD {
                notices.push(head);
            } else {
                let vectors = [(); 2].map(|()| bytemuck::cast(words.next().unwrap_or_default()));
                long_notices.push(LongNotice { head, vectors });
            }
        }
        notices.sort_unstable_by_key(|notice| (notice.kind, notice.first, notice.second, notice.value.to_bits()));
        Self { counters, notices, long_notices, impacts }
    }

    /// How many impacts the budget left out.
    pub fn thinned(&self) -> u32 {
        self.counters.lengths[wgsl::IMPACT_CANDIDATES as usize] - self.counters.impacts
    }
}
