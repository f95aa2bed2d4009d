//! Collects what a step has to tell, and turns it into events.

use glam::Vec3;

use crate::{
    gpu::{
        frame::Frame,
        shaders::{self as wgsl, Counters, Impact, Kernel},
    },
    model::event::EventKind,
    state::{forecast::Forecast, registry::Registry},
};

pub type Notice = [u32; wgsl::NOTICE_WORDS as usize];

pub fn collect(frame: &mut Frame, forecast: &Forecast) {
    frame.stage("reports");
    frame.run(Kernel::StoreImpulses, forecast.contacts(wgsl::CONTACTS));
    frame.run(Kernel::BudgetImpacts, 1);
    frame.run(Kernel::ReportImpacts, forecast.contacts(wgsl::IMPACT_CANDIDATES));
    frame.run(Kernel::CloseStep, 1);
}

/// One step's reports, in the order in which the GPU happened to write them.
pub struct Reports {
    pub counters: Counters,
    pub notices: Vec<Notice>,
    pub impacts: Vec<Impact>,
}

fn kind_and_slot(notice: &Notice) -> (u32, u32) {
    (notice[0] >> wgsl::NOTICE_KIND_SHIFT, notice[0] & ((1 << wgsl::NOTICE_KIND_SHIFT) - 1))
}

impl Reports {
    /// Puts the reports in an order that every run shares.
    pub fn sort(&mut self) {
        self.notices.sort_unstable();
        self.impacts.sort_unstable_by_key(|impact| (impact.a, impact.b, impact.part));
    }

    /// The slots that the notices of one kind name first.
    pub fn slots_of(&self, wanted: u32) -> impl Iterator<Item = u32> {
        self.notices.iter().map(kind_and_slot).filter(move |&(kind, _)| kind == wanted).map(|(_, slot)| slot)
    }

    pub fn events(&self, registry: &Registry) -> impl Iterator<Item = EventKind> {
        let count = self.counters.lengths[wgsl::IMPACT_CANDIDATES as usize] - self.counters.impacts;
        let impacts = self.impacts.iter().map(|impact| impact_event(impact, registry));
        let notices = self.notices.iter().map(|notice| notice_event(notice, registry));
        impacts.chain((count > 0).then_some(EventKind::ImpactsThinned { count })).chain(notices)
    }
}

/// The two colliders with the lower body id first.
fn in_id_order(registry: &Registry, mut colliders: [u32; 2]) -> [u32; 2] {
    colliders.sort_by_key(|&slot| registry.id_of_collider(slot));
    colliders
}

fn impact_event(impact: &Impact, registry: &Registry) -> EventKind {
    let colliders = in_id_order(registry, [impact.a, impact.b]);
    EventKind::Impact {
        ids: colliders.map(|slot| registry.id_of_collider(slot)),
        impulse: impact.impulse,
        speed: impact.speed,
        position: impact.position.into(),
        normal: Vec3::from(impact.normal) * if colliders[0] == impact.a { 1.0 } else { -1.0 },
        materials: colliders.map(|slot| registry.colliders[slot].material_name.clone()),
    }
}

fn notice_event(notice: &Notice, registry: &Registry) -> EventKind {
    let (kind, slot) = kind_and_slot(notice);
    let id = || registry.bodies[slot].id;
    let ids = || in_id_order(registry, [slot, notice[1]]).map(|slot| registry.id_of_collider(slot));
    match kind {
        wgsl::NOTICE_REMOVED => EventKind::Removed { id: id() },
        wgsl::NOTICE_LEFT_WORLD => EventKind::LeftWorld { id: id() },
        wgsl::NOTICE_WOKE => EventKind::Wake { id: id() },
        wgsl::NOTICE_SLEPT => EventKind::Sleep { id: id() },
        wgsl::NOTICE_YIELDED => EventKind::Yielded { ids: ids(), impulse: f32::from_bits(notice[2]) },
        _ => unreachable!("the shaders post no notice of kind {kind}"),
    }
}
