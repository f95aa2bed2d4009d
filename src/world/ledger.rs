//! All that the host knows of a world, and how a step's reports change it. A save holds this whole.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, VecDeque},
};

use glam::{I16Vec2, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{
    aftermath::{Aftermath, Blasted, LoadChange, Torn},
    debris::news::News,
    job::Stepped,
};
use crate::{
    gpu::shaders::{self as wgsl, Impact},
    items::{Items, litter::LitterIndex},
    model::{
        blast::Pulse,
        event::{Event, EventKind},
        handle::Key,
        settings::Settings,
    },
    passes::reports::{LongNotice, Notice},
    piles::Piles,
    state::{air::Air, joint::Role, registry::Registry, water::Waters, weather::Weather},
    structure::Graph,
    vehicle::Fleet,
};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Ledger {
    pub settings: Settings,
    /// Steps submitted so far.
    pub step: u64,
    /// Time that `advance` has been given but not yet stepped, in s.
    pub unspent_time: f64,
    pub registry: Registry,
    #[serde(default)]
    pub graph: Graph,
    #[serde(default)]
    pub air: Air,
    #[serde(default)]
    pub items: Items,
    #[serde(default)]
    pub piles: Piles,
    #[serde(default)]
    pub litter: LitterIndex,
    #[serde(default)]
    pub weather: Weather,
    #[serde(default)]
    pub waters: Waters,
    #[serde(default)]
    pub fleet: Fleet,
    /// How far the world's origin has been moved in all.
    #[serde(default)]
    pub origin: IVec3,
    pub aftermaths: VecDeque<Aftermath>,
    /// Objects that are due to break, each with the energy of the blow.
    #[serde(default)]
    pub crumbling: VecDeque<(Key, f32)>,
    /// Bodies, each after the step at which it has friction again.
    #[serde(default)]
    pub slipping: VecDeque<(u64, Key)>,
    /// The host's own events. Each waits for its step's reports, so that their order is fixed.
    #[serde(default)]
    announced: VecDeque<Event>,
    /// Those that have not been polled.
    pub events: Vec<Event>,
    touches: BTreeMap<Touching, Touch>,
    /// The touches whose counts have changed since they were last reported.
    unreported: BTreeSet<Touching>,
}

/// Marks the key of an element's collider among those of bodies. An element can change its body while it touches.
const ELEMENT_KEY: u32 = 1 << 31;

/// Two bodies or elements; if the first one's collider is a sensor, that too.
type Touching = ([Key; 2], bool);

/// The GPU reports pairs of colliders, and events are about pairs of bodies.
#[derive(Clone, Serialize, Deserialize)]
struct Touch {
    ids: [u64; 2],
    pairs: u32,
    is_reported: bool,
}

impl Ledger {
    /// Raises an event of the next step.
    pub fn announce(&mut self, kind: EventKind) {
        self.announced.push_back(Event { step: self.step + 1, kind });
    }

    pub fn absorb(&mut self, stepped: &Stepped) {
        let reports = &stepped.reports;
        let news = News { step: stepped.step, origin: stepped.origin, ..News::default() };
        let mut aftermath =
            Aftermath { due: stepped.step + stepped.settings.lag_steps(), news, ..Aftermath::default() };
        let mut kinds: Vec<EventKind> = reports.impacts.iter().map(|impact| self.impact_event(impact)).collect();
        kinds.extend((reports.thinned() > 0).then(|| EventKind::ImpactsThinned { count: reports.thinned() }));
        kinds.extend(reports.notices.iter().filter_map(|&notice| self.take_notice(notice, &mut aftermath)));
        kinds.extend(self.take_long_notices(stepped, &mut aftermath));
        let announced = self.announced.partition_point(|event| event.step <= stepped.step);
        self.events.extend(self.announced.drain(..announced));
        kinds
            .extend(std::mem::take(&mut self.unreported).into_iter().filter_map(|touching| self.touch_event(touching)));
        self.events.extend(kinds.into_iter().map(|kind| Event { step: stepped.step, kind }));
        if !aftermath.is_empty() {
            self.aftermaths.push_back(aftermath);
        }
    }

    fn take_long_notices(&mut self, stepped: &Stepped, aftermath: &mut Aftermath) -> Vec<EventKind> {
        let (mut torn, [mut of_waves, mut of_debris, mut of_water]) = (Vec::new(), [const { Vec::new() }; 3]);
        for notice @ &LongNotice { head: Notice { kind, first, second, value }, vectors } in
            &stepped.reports.long_notices
        {
            match kind {
                wgsl::NOTICE_STRUCK => _ = aftermath.struck.insert(first, vectors),
                wgsl::NOTICE_TORN => torn.push(notice),
                wgsl::NOTICE_LOAD => {
                    let (collider, sources) =
                        (self.registry.colliders.key_of(first), bytemuck::cast::<_, I16Vec2>(value).as_ivec2());
                    aftermath.loads.push(LoadChange { collider, striker: second, sources, change: vectors });
                }
                wgsl::NOTICE_WETTED.. => of_water.push(*notice),
                wgsl::NOTICE_BOUNCED.. => of_debris.push(*notice),
                _ => of_waves.push(*notice),
            }
        }
        let lit = self.take_wave_notices(of_waves, aftermath);
        let bounces = self.take_debris_notices(of_debris, &mut aftermath.news);
        let splashes = self.take_water_notices(of_water, &stepped.settings, &mut aftermath.water);
        let colliders = &self.registry.colliders;
        // Of several blows that tear one element out, the strongest counts.
        torn.sort_unstable_by_key(|own| (own.head.first, Reverse(own.vectors[0].length().to_bits()), own.head.second));
        torn.dedup_by_key(|own| own.head.first);
        aftermath.torn.extend(torn.iter().map(|own| Torn {
            collider: colliders.key_of(own.head.first),
            striker: colliders.key_of(own.head.second),
            impulse: own.vectors[0],
            taken: own.vectors[1].x,
        }));
        let event = |own: &&LongNotice| self.yielded_event([own.head.first, own.head.second], own.vectors[1].x);
        torn.iter().map(event).chain(lit).chain(bounces).chain(splashes).collect()
    }

    fn take_wave_notices(&mut self, mut notices: Vec<LongNotice>, aftermath: &mut Aftermath) -> Vec<EventKind> {
        notices.sort_unstable_by_key(|own| (own.head.kind, own.head.first, own.head.second));
        let mut lit = BTreeMap::new();
        for LongNotice { head: Notice { kind, first, second: blast, .. }, vectors: [vector, figures] } in notices {
            let collider = || self.registry.colliders.key_of(first);
            match kind {
                wgsl::NOTICE_BLASTED => {
                    let [damage, power, extent] = figures.to_array();
                    aftermath.blasted.push(Blasted {
                        collider: collider(),
                        blast,
                        impulse: vector,
                        damage,
                        power,
                        extent,
                    });
                }
                wgsl::NOTICE_WAVE => {
                    let burst = &mut self.air.bursts[first as usize];
                    (burst.reported_time, burst.reported_front) = (vector.x, vector.y);
                    aftermath.waves.push((first, vector.z != 0.0, vector.x));
                }
                wgsl::NOTICE_CRATER => aftermath.craters.push((collider(), blast, vector)),
                wgsl::NOTICE_IGNITED => _ = lit.entry(self.registry.id_of_collider(first)).or_insert(vector),
                _ => {
                    let (start, [arrival, peak_overpressure, impulse]) =
                        (self.air.bursts[blast as usize].start, vector.to_array());
                    self.air.gauges.note(first, blast, Pulse { start, arrival, peak_overpressure, impulse });
                }
            }
        }
        lit.into_iter().map(|(id, position)| EventKind::Ignited { id, position }).collect()
    }

    fn yielded_event(&self, colliders: [u32; 2], impulse: f32) -> EventKind {
        EventKind::Yielded { ids: self.in_id_order(colliders).map(|slot| self.registry.id_of_collider(slot)), impulse }
    }

    /// For when the GPU's pairs are lost, and the next step will report every touch and load afresh.
    pub fn forget_contacts(&mut self) {
        self.graph.forget_loads();
        for slot in self.waters.compartments_by_id.values() {
            self.waters.compartments[*slot].walls.iter_mut().for_each(|wall| wall.borne = None);
        }
        self.aftermaths.iter_mut().for_each(|aftermath| aftermath.loads.clear());
        self.touches.values_mut().for_each(|touch| touch.pairs = 0);
        self.unreported = self.touches.keys().copied().collect();
    }

    /// The two colliders with the lower body id first.
    fn in_id_order(&self, mut colliders: [u32; 2]) -> [u32; 2] {
        colliders.sort_by_key(|&slot| self.registry.id_of_collider(slot));
        colliders
    }

    fn impact_event(&self, impact: &Impact) -> EventKind {
        let colliders = self.in_id_order([impact.a, impact.b]);
        EventKind::Impact {
            ids: colliders.map(|slot| self.registry.id_of_collider(slot)),
            impulse: impact.impulse,
            speed: impact.speed,
            position: impact.position.into(),
            normal: Vec3::from(impact.normal) * if colliders[0] == impact.a { 1.0 } else { -1.0 },
            materials: colliders.map(|slot| self.registry.colliders[slot].material_name.clone()),
        }
    }

    fn take_notice(
        &mut self,
        Notice { kind, first, second, value }: Notice,
        aftermath: &mut Aftermath,
    ) -> Option<EventKind> {
        let registry = &self.registry;
        let id = || registry.bodies[first].id;
        match kind {
            wgsl::NOTICE_REMOVED => registry.bodies[first].duty.is_listed().then(|| EventKind::Removed { id: id() }),
            wgsl::NOTICE_UNSETTLED => {
                aftermath.news.unsettled.push(registry.colliders.key_of(first));
                None
            }
            wgsl::NOTICE_WOKE => Some(EventKind::Wake { id: id() }),
            wgsl::NOTICE_SLEPT => Some(EventKind::Sleep { id: id() }),
            wgsl::NOTICE_LEFT_WORLD => {
                aftermath.left_world.push(registry.bodies.key_of(first));
                registry.bodies[first].duty.is_listed().then(|| EventKind::LeftWorld { id: id() })
            }
            wgsl::NOTICE_YIELDED => Some(self.yielded_event([first, second], value)),
            wgsl::NOTICE_DAMAGED => {
                aftermath.damage.push((registry.colliders.key_of(first), value));
                None
            }
            wgsl::NOTICE_JOINT_BROKEN => {
                aftermath.broken_joints.push(registry.joints.key_of(first));
                let id = registry.joints[first].def()?.id;
                Some(EventKind::JointBroken { id, force: value, torque: f32::from_bits(second) })
            }
            wgsl::NOTICE_FOOTING => {
                let id = registry.bodies[registry.joints[first].bodies[1]].id;
                let ground = (second != 0).then(|| registry.bodies[second].id);
                let Role::Leg(leg) = &mut self.registry.joints[first].role else { return None };
                (std::mem::replace(&mut leg.footing, ground) != ground).then_some(EventKind::Footing { id, ground })
            }
            _ => {
                self.count_touch([first, second], kind == wgsl::NOTICE_TOUCHED);
                None
            }
        }
    }

    fn count_touch(&mut self, colliders: [u32; 2], begins: bool) {
        let registry = &self.registry;
        let mut colliders = self.in_id_order(colliders);
        colliders.sort_by_key(|&slot| !registry.colliders[slot].sensor);
        let bodies = colliders.map(|slot| match registry.colliders[slot].element {
            Some(_) => Key { slot: slot | ELEMENT_KEY, ..registry.colliders.key_of(slot) },
            None => registry.bodies.key_of(registry.colliders[slot].body),
        });
        let touching = (bodies, registry.colliders[colliders[0]].sensor);
        let ids = colliders.map(|slot| registry.id_of_collider(slot));
        let touch = self.touches.entry(touching).or_insert(Touch { ids, pairs: 0, is_reported: false });
        touch.pairs = touch.pairs.saturating_add_signed(if begins { 1 } else { -1 });
        self.unreported.insert(touching);
    }

    fn touch_event(&mut self, touching: Touching) -> Option<EventKind> {
        let touch = self.touches.get_mut(&touching)?;
        let (ids @ [sensor, id], touches) = (touch.ids, touch.pairs > 0);
        let changed = std::mem::replace(&mut touch.is_reported, touches) != touches;
        if !touches {
            self.touches.remove(&touching);
        }
        changed.then_some(match (touching.1, touches) {
            (true, true) => EventKind::SensorEnter { sensor, id },
            (true, false) => EventKind::SensorExit { sensor, id },
            (false, true) => EventKind::TouchBegin { ids },
            (false, false) => EventKind::TouchEnd { ids },
        })
    }
}
