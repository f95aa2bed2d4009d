//! Questions about structures. None of them changes how the world goes on.

use std::sync::Arc;

use super::{World, requests::Pending};
use crate::{
    model::{
        error::Result,
        handle::{BodyHandle, ColliderHandle},
        material::MaterialRef,
        rooms::Storey,
        structure::{Assessment, BondState, ElementDef, ElementInfo, StructureInfo},
    },
    worker::Task,
};

impl World {
    /// The structures whose main bodies exist.
    pub fn structures(&self) -> impl Iterator<Item = StructureInfo> {
        self.ledger.graph.structures.iter().filter_map(|(key, own)| {
            self.structure(own.id).filter(|_| self.structure_slot(own.id).is_ok_and(|slot| slot == key.slot))
        })
    }

    /// The structure with your id `id`.
    pub fn structure(&self, id: u64) -> Option<StructureInfo> {
        let own = &self.ledger.graph.structures[self.structure_slot(id).ok()?];
        Some(StructureInfo { id, body: BodyHandle(own.body), elements: own.element_count, tiles: own.tiles })
    }

    /// How many elements there are.
    pub fn element_count(&self) -> usize {
        self.ledger.graph.elements.len()
    }

    /// The element with your id `id`.
    pub fn element(&self, id: u64) -> Option<ElementInfo> {
        let (graph, registry) = (&self.ledger.graph, &self.ledger.registry);
        let collider = *registry.elements_by_id.get(&id)?;
        let (slot, record) = (self.element_of(collider), &registry.colliders[collider]);
        let element = &graph.elements[slot];
        Some(ElementInfo {
            structure: graph.structures[element.structure].id,
            body: BodyHandle(registry.bodies.key_of(record.body)),
            body_origin: registry.bodies[record.body].chunk?.origin,
            collider: ColliderHandle(registry.colliders.key_of(collider)),
            centre: element.solid.centre,
            rotation: element.solid.rotation,
            half_extents: element.solid.half,
            material: record.material_name.clone().map_or(record.material.into(), MaterialRef::Named),
            anchored: element.is_anchored,
            stands: graph.stands(slot),
            open: element.is_open,
        })
    }

    /// The rooms and light of a structure's main body as it is now, from its lowest storey up.
    pub fn storeys(&self, structure: u64) -> Result<Arc<[Storey]>> {
        let (slot, graph) = (self.structure_slot(structure)?, &self.ledger.graph);
        graph.storeys(slot, || self.ledger.registry.elements_on(graph.structures[slot].body.slot))
    }

    /// Asks what the bonds of one structure, or of all, carry under the loads that the host knows of now.
    /// They come in order of ids. Another thread solves what has changed since it was last asked.
    pub fn read_bonds(&mut self, structure: Option<u64>) -> Result<Pending<Result<Vec<BondState>>>> {
        let islands = self.ledger.graph.islands_of(structure.map(|id| self.structure_slot(id)).transpose()?);
        let work = self.ledger.graph.read(&islands, self.ledger.settings.gravity);
        Ok(self.survey(work))
    }

    /// Like [`read_bonds`](Self::read_bonds), and waits for the result.
    pub fn bonds_blocking(&mut self, structure: Option<u64>) -> Result<Vec<BondState>> {
        let pending = self.read_bonds(structure)?;
        self.wait_blocking(&pending)?
    }

    /// Asks what would come of [adding](Self::add_elements) an element, under the loads of now.
    pub fn assess(&mut self, structure: u64, element: &ElementDef) -> Result<Pending<Result<Assessment>>> {
        let (slot, draft, records) = self.draft_for(structure, std::slice::from_ref(element), &[])?;
        self.ledger.registry.discard(&records);
        let gravity = self.settings().gravity;
        let work = self.ledger.graph.assess(slot, &draft, gravity);
        Ok(self.survey(work))
    }

    /// Like [`assess`](Self::assess), and waits for the result.
    pub fn assess_blocking(&mut self, structure: u64, element: &ElementDef) -> Result<Assessment> {
        let pending = self.assess(structure, element)?;
        self.wait_blocking(&pending)?
    }

    fn survey<T: Send + 'static>(&mut self, work: impl FnOnce() -> T + Send + 'static) -> Pending<T> {
        let (pending, result) = Pending::pair();
        self.surveys.retain(|survey| survey.fits(u64::MAX, false).is_none());
        self.surveys.push(Task::start(true, move |_| result.fill(work())));
        pending
    }
}
