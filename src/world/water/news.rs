//! What a step tells of bodies in water, and what the host does about that: spray, waterlogging and a hull's loads.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::{
    gpu::shaders as wgsl,
    model::{
        event::EventKind,
        handle::Key,
        settings::Settings,
        weather::{DustDef, Motes},
    },
    passes::reports::{LongNotice, Notice},
    world::{World, ledger::Ledger},
};

/// A body is weighed again once it has soaked up this much, in kg/m³.
const SOAKING_STEP: f32 = 10.0;
/// A slower splash, in m/s, throws up no spray.
const SPRAYING_SPEED: f32 = 2.0;

/// Each list is in an order that every run shares.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WaterNews {
    /// Bodies that went in or out: whether they are wet now, where, and how fast.
    wetted: Vec<(Key, bool, Vec3, f32)>,
    /// Compartments, each with its flooded share.
    pub flooded: Vec<(Key, Lift, f32)>,
}

/// What water does to a compartment, in N: in its body's axes, and upward.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lift {
    pub force: Vec3,
    pub rise: f32,
}

impl WaterNews {
    pub fn is_empty(&self) -> bool {
        self.wetted.is_empty() && self.flooded.is_empty()
    }
}

impl Ledger {
    pub(in crate::world) fn take_water_notices(
        &self,
        mut notices: Vec<LongNotice>,
        settings: &Settings,
        news: &mut WaterNews,
    ) -> Vec<EventKind> {
        notices.sort_unstable_by_key(|own| (own.head.kind, own.head.first));
        let mut events = Vec::new();
        for LongNotice { head: Notice { kind, first, second: flags, value }, vectors: [vector, more] } in notices {
            if kind == wgsl::NOTICE_FLOODED {
                news.flooded.push((
                    self.waters.compartments.key_of(first),
                    Lift { force: vector, rise: more.y },
                    more.x,
                ));
                continue;
            }
            let (id, speed) = (self.registry.bodies[first].id, more.length());
            let turned = |flag: u32| ((flags ^ value.to_bits()) & flag != 0).then_some(flags & flag != 0);
            if let Some(is_wet) = turned(wgsl::BODY_WET) {
                news.wetted.push((self.registry.bodies.key_of(first), is_wet, vector, speed));
                let splashes = is_wet && flags & wgsl::BODY_SUNK == 0 && speed >= settings.impact_speed;
                events.extend(splashes.then_some(EventKind::Splash { id, position: vector, speed }));
            }
            events.extend(
                turned(wgsl::BODY_SUNK)
                    .map(|sank| if sank { EventKind::Sunk { id } } else { EventKind::Surfaced { id } }),
            );
        }
        events
    }
}

impl World {
    /// `shift` takes the step's positions to today's.
    pub(in crate::world) fn hear_water(&mut self, news: &WaterNews, shift: Vec3) {
        for &(body, is_wet, position, speed) in &news.wetted {
            let (registry, waters) = (&self.ledger.registry, &mut self.ledger.waters);
            waters.wet.remove(&body).into_iter().for_each(|due| _ = waters.soaking.remove(&(due, body)));
            if !(is_wet && registry.bodies.contains(body)) || registry.bodies[body.slot].colliders.is_empty() {
                continue;
            }
            if speed > SPRAYING_SPEED {
                let radius = registry.colliders[registry.bodies[body.slot].colliders[0]]
                    .form
                    .outline(&registry.geometry)
                    .1
                    .length();
                let (radius, count) = (radius.min(2.0), (8.0 * radius * speed).clamp(4.0, 150.0) as u32);
                let spray = DustDef {
                    position: position + shift,
                    radius,
                    count,
                    of: Motes::Spray,
                    speed: speed.min(12.0),
                    lifetime: 1.2,
                    color: None,
                };
                self.raise_cloud(spray, 0);
            }
            self.await_soaking(body);
        }
        for &(compartment, lift, flooded) in &news.flooded {
            self.hear_compartment(compartment, lift, flooded);
        }
    }

    /// In kg/m³ a second. The statics keep the masses of bonded elements, so those do not soak.
    fn soak_rate(&self, body: Key) -> Option<f32> {
        let (registry, record) = (&self.ledger.registry, &self.ledger.registry.bodies[body.slot]);
        let materials = record.colliders.iter().map(|&slot| &registry.colliders[slot].material);
        let rates =
            materials.filter_map(|material| material.soaking.filter(|soaking| soaking.density > material.density));
        let soaks = registry.bodies.contains(body) && (record.chunk.is_none() || record.colliders.len() == 1);
        soaks.then(|| rates.map(|soaking| soaking.rate).reduce(f32::max))?
    }

    fn await_soaking(&mut self, body: Key) {
        if let Some(rate) = self.soak_rate(body) {
            let due = self.ledger.step + 1 + (SOAKING_STEP / rate * self.settings().hz).min(1e15) as u64;
            self.ledger.waters.soaking.insert((due, body));
            self.ledger.waters.wet.insert(body, due);
        }
    }

    pub(in crate::world) fn soak_bodies(&mut self) {
        while let Some(&(_, body)) = self.ledger.waters.soaking.first().filter(|(due, _)| *due <= self.ledger.step) {
            self.ledger.waters.soaking.pop_first();
            self.ledger.waters.wet.remove(&body);
            let Some(fastest) = self.soak_rate(body) else { continue };
            let registry = &mut self.ledger.registry;
            for slot in registry.bodies[body.slot].colliders.clone() {
                let record = &mut registry.colliders[slot];
                let Some(soaking) = record.material.soaking else { continue };
                let dry = record.material.density;
                record.material.density = (dry + SOAKING_STEP * soaking.rate / fastest).min(soaking.density).max(dry);
                if let Some(element) = &record.element {
                    self.ledger.graph.elements[element.slot].node.mass *= record.material.density / dry;
                }
                self.commands.write_limits(slot, registry.gpu_collider(slot));
            }
            self.commands.set_mass(body.slot, &registry.weigh(body.slot), wgsl::KEEP_MATERIAL_VELOCITY);
            self.await_soaking(body);
        }
    }
}
