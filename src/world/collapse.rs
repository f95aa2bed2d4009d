//! What loads and blows do to structures, before each step.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{
    World,
    aftermath::{Aftermath, Torn},
};
use crate::{
    model::{body::Motion, event::EventKind, handle::Key},
    state::registry::Duty,
    structure::{Landing, Recoil, Upheaval},
};

/// Breaking takes at least the rest of a blow, so that a part which keeps breaking comes to a stop.
const MOST_RECOIL: f32 = 0.85;
/// A crushed element is squeezed out sideways, without friction, within about this time, in s.
const SQUEEZE_TIME: f32 = 0.5;
const SQUEEZE_SPEEDS: [f32; 2] = [1.5, 6.0];

impl World {
    /// Takes in the loads that a step reported.
    pub(super) fn bear_loads(&mut self, aftermath: &Aftermath) {
        let step = self.ledger.step + 1;
        let (graph, registry) = (&mut self.ledger.graph, &self.ledger.registry);
        let element_of =
            |key: Key| registry.colliders[key.slot].element.as_ref().filter(|_| registry.colliders.contains(key));
        let loads =
            Vec::from_iter(aftermath.loads.iter().filter_map(|load| Some((element_of(load.collider)?.slot, load))));
        loads.iter().for_each(|&(element, load)| graph.change_load(element, load.change, load.sources));
        loads.iter().for_each(|&(element, load)| graph.note_peak(element, load.striker != 0, step));
        let body_of = |collider: u32| registry.colliders[collider].body;
        for load in aftermath.loads.iter().filter(|load| registry.colliders.contains(load.collider)) {
            if let Duty::Pile(tile) = registry.bodies[body_of(load.collider.slot)].duty {
                self.ledger.piles.press(tile, load.sources.x, -load.change[0].y);
            }
        }
        let mut given = BTreeMap::<u32, f32>::new();
        aftermath.torn.iter().for_each(|torn| *given.entry(body_of(torn.striker.slot)).or_default() += torn.taken);
        for &(element, load) in loads.iter().filter(|(_, load)| load.striker != 0) {
            // What the striker has given to elements that it tore out, it cannot have back.
            let striker = body_of(load.striker);
            let lost =
                aftermath.struck.get(&striker).map_or(0.0, |taken| taken[0].length() * registry.bodies[striker].mass);
            let share = given.get(&striker).map_or(1.0, |given| (1.0 - given / lost).max(0.0));
            for body in [body_of(load.collider.slot), striker] {
                if let Some(taken) = aftermath.struck.get(&body) {
                    graph.note_recoil(
                        element,
                        registry.bodies.key_of(body),
                        taken.map(|velocity| velocity * share),
                        step,
                    );
                }
            }
        }
    }

    /// Frees the elements that gave way on the GPU, each with the impulse that it took from what struck it.
    pub(super) fn free_torn(&mut self, aftermath: &Aftermath) {
        let torn =
            Vec::from_iter(aftermath.torn.iter().filter(|own| self.ledger.registry.colliders.contains(own.collider)));
        let mut upheaval = Upheaval::default();
        for &&Torn { collider, impulse, .. } in &torn {
            self.push_element(collider.slot, -impulse);
            self.tear_out(collider.slot, impulse, &mut upheaval);
        }
        self.rehouse(upheaval, Vec::new());
        for &&Torn { collider, striker, impulse, .. } in &torn {
            self.push_element(collider.slot, impulse);
            let registry = &self.ledger.registry;
            let (body, other) = (registry.colliders[collider.slot].body, registry.colliders[striker.slot].body);
            let is_shot = registry.colliders.contains(striker) && registry.bodies[other].chunk.is_none();
            self.let_slip(body, if is_shot { other } else { 0 });
        }
    }

    /// Breaks all the bonds of an element that is pushed along `direction`.
    pub(super) fn tear_out(&mut self, collider: u32, direction: Vec3, upheaval: &mut Upheaval) {
        let element = self.element_of(collider);
        for (ids, failure) in self.ledger.graph.failures_of(element, direction) {
            self.ledger.announce(EventKind::BondBroken { ids, failure });
        }
        self.ledger.graph.tear_out(element, upheaval);
    }

    /// At its centre of mass, and in its structure's axes.
    pub(super) fn push_element(&mut self, collider: u32, impulse: Vec3) {
        let body = self.ledger.registry.colliders[collider].body;
        let record = &self.ledger.registry.bodies[body];
        if let Some(chunk) = record.chunk.filter(|_| record.motion == Motion::Dynamic) {
            let centre = self.ledger.graph.elements[self.element_of(collider)].node.centre;
            self.commands.impulse_within(body, impulse, centre - chunk.origin);
        }
    }

    /// Breaks the bonds that the solves which land now have found overloaded, and starts new solves.
    pub(super) fn run_statics(&mut self) {
        let settings = *self.settings();
        let landings = self.ledger.graph.land_solves(settings.statics_work(), self.ledger.step + 1, settings.hz);
        if !landings.is_empty() {
            self.break_bonds(&landings);
        }
        self.ledger.graph.start_solves(settings.gravity + self.ledger.weather.sway.0, self.ledger.step + 1);
    }

    fn break_bonds(&mut self, landings: &[Landing]) {
        let (mut upheaval, mut crushed) = (Upheaval::default(), BTreeMap::new());
        for &(bond, stress) in landings.iter().flat_map(|landing| &landing.breaks) {
            let graph = &mut self.ledger.graph;
            if graph.bonds.contains(bond) {
                crushed.extend(graph.crushed_by(bond.slot).filter(|_| stress.crushes));
                let ids = graph.ids_of(bond.slot);
                graph.sever(bond.slot, &mut upheaval);
                self.ledger.announce(EventKind::BondBroken { ids, failure: stress.failure });
            }
        }
        let mut squeezed = Vec::new();
        for (element, normal) in crushed {
            let own = &self.ledger.graph.elements[element];
            let (collider, (way, width)) = (own.collider, own.way_out(normal));
            let speed = (2.0 * width / SQUEEZE_TIME).clamp(SQUEEZE_SPEEDS[0], SQUEEZE_SPEEDS[1]);
            let impulse = way * speed * own.node.mass;
            self.push_element(collider, -impulse);
            self.tear_out(collider, normal, &mut upheaval);
            squeezed.push((collider, impulse));
        }
        self.ledger.graph.regroup(&mut upheaval);
        self.undo_blows(landings, &upheaval);
        self.rehouse(upheaval, Vec::new());
        for (collider, impulse) in squeezed {
            self.push_element(collider, impulse);
            self.let_slip(self.ledger.registry.colliders[collider].body, 0);
            self.crumble(collider, 0.0);
        }
    }

    /// On the GPU a structure is rigid, and has stopped all of a blow that it could only stop part of.
    /// Where it has come apart, the bodies of the blow get the rest back, and meet again.
    fn undo_blows(&mut self, landings: &[Landing], Upheaval { loosened, parted, .. }: &Upheaval) {
        let heard_from = self.reusable_from();
        for Landing { island, worst, recoils, .. } in landings {
            let graph = &self.ledger.graph;
            let has_parted = |recoil: &Recoil| match recoil.struck {
                Some(element) => {
                    graph.elements.contains(element)
                        && loosened.binary_search(&graph.elements[element.slot].island).is_ok()
                }
                None => parted.binary_search(&island.slot).is_ok(),
            };
            let due = Vec::from_iter(recoils.iter().filter(|(recoil, _)| has_parted(recoil)));
            let share = (1.0 - 1.0 / worst).min(MOST_RECOIL);
            for (&Recoil { body, step, .. }, taken) in due {
                let bodies = &mut self.ledger.registry.bodies;
                if !bodies.contains(body)
                    || bodies[body.slot].motion != Motion::Dynamic
                    || bodies[body.slot].recoiled_until >= step
                {
                    continue;
                }
                bodies[body.slot].recoiled_until = step;
                self.commands.recoil(body.slot, taken.map(|velocity| velocity * share));
                if let element @ 1.. = self.element_of(self.ledger.registry.bodies[body.slot].colliders[0]) {
                    self.ledger.graph.deafen(self.ledger.graph.elements[element].island, heard_from);
                }
            }
        }
    }

    /// For a moment a body has no friction, so that it gets out of a tight place, and lets `passing` through.
    pub(super) fn let_slip(&mut self, body: u32, passing: u32) {
        let due = self.ledger.step + (1.5 * SQUEEZE_TIME * self.settings().hz) as u64;
        self.ledger.slipping.push_back((due, self.ledger.registry.bodies.key_of(body)));
        self.set_slipping(body, Some(passing));
    }

    fn set_slipping(&mut self, body: u32, slipping: Option<u32>) {
        self.ledger.registry.bodies[body].slipping = slipping;
        self.relist_excluded(body);
    }

    pub(super) fn restore_friction(&mut self) {
        let step = self.ledger.step;
        while let Some((_, body)) = self.ledger.slipping.pop_front_if(|(due, _)| *due <= step) {
            if self.ledger.registry.bodies.contains(body) {
                self.set_slipping(body.slot, None);
            }
        }
    }
}
