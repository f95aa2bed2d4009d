//! Builds and demolishes structures.

use glam::{Quat, Vec3};
use rustc_hash::FxHashSet;

use super::{World, recording::Call};
use crate::{
    assembly::damage::Condition,
    gpu::shaders as wgsl,
    model::{
        blueprint::Blueprint,
        body::Motion,
        check,
        error::{self, Error, Result, Within},
        event::EventKind,
        handle::BodyHandle,
        shape::Shape,
        structure::{BondDef, ElementDef, MOST_ELEMENTS, StructureDef},
    },
    state::{
        collider::{ColliderRecord, Inherited, Membership},
        commands::Start,
        registry::{BodyRecord, Chunk, Registry},
    },
    structure::{Draft, Element, Solid, Structure, Upheaval},
};

/// Adds an element's collider to `records`, and returns its part in the graph.
fn make_element(
    registry: &mut Registry,
    def: &ElementDef,
    structure: &Structure,
    records: &mut Vec<ColliderRecord>,
) -> Result<Element> {
    registry.check_id_is_free(def.id)?;
    registry.part_lists.check_name(&def.parts)?;
    if def.anchored && !structure.is_anchored {
        return Err(Error::invalid(
            "anchored",
            format_args!("structure {} moves, so nothing in it can be", structure.id),
        ));
    }
    let shape = def.shape();
    let inherited = Inherited { material: &def.material, layers: structure.layers, sensor: false, report_touch: false };
    let known = records.len();
    registry.flatten(&shape, inherited, records).map_err(error::as_points)?;
    let record = &mut records[known];
    (record.position, record.rotation) = (def.position, def.rotation.normalize());
    record.material.color = def.color.unwrap_or(record.material.color);
    record.material.hardness = def.hardness.or(record.material.hardness);
    let condition = Condition::new(&def.parts, def.immune, def.debris);
    record.element =
        Some(Membership { id: def.id, slot: 0, place: 0, is_anchored: def.anchored, holds: None, condition });

    let (middle, half, _) = record.form.outline(&registry.geometry);
    let hull = if let Shape::Hull { points } = shape { Some((points, middle)) } else { None };
    let solid = Solid { centre: record.position + record.rotation * middle, rotation: record.rotation, half, hull };
    Ok(Element::new(def, &record.material, solid, record.distribution(&registry.geometry)))
}

impl World {
    /// Adds a structure, and returns its main body. Parts that nothing holds come loose at once.
    ///
    /// A voxel model, or a structure with a `reserve`, is solved before this returns, and raises
    /// [`EventKind::Overloaded`] if it is too weak. Others get their first solve in the background.
    pub fn spawn_structure(&mut self, def: StructureDef) -> Result<BodyHandle> {
        let _call = self.record(|| Call::SpawnStructure(def.without_files()));
        let is_proved = def.reserve.is_some() || matches!(def.from, Some(Blueprint::Voxels(_)));
        let given = def.elements.len();
        let def = def.expanded()?;
        self.ledger.registry.check_id_is_free(def.id)?;
        check::between("elements", def.elements.len(), 1..=MOST_ELEMENTS)?;
        let structure = Structure::new(&def);
        let generated = def.elements.len() - given;
        let (draft, records) = self.draft(&structure, &def.elements, generated, &def.bonds)?;

        let motion = if structure.is_anchored { Motion::Fixed } else { Motion::Dynamic };
        let start = Start { pose: (def.position, structure.rotation), velocities: [Vec3::ZERO; 2], flags: 0 };
        let slot = self.ledger.graph.structures.insert(structure).slot;
        let chunk = Some(Chunk { structure: slot, origin: Vec3::ZERO, centre: Vec3::ZERO });
        let body = self.create(BodyRecord { chunk, ..BodyRecord::new(def.id, motion) }, start);
        self.ledger.graph.structures[slot].body = body.0;
        let proof = is_proved.then_some(def.reserve);
        drop(def);
        self.install(slot, draft, records, proof);
        if motion == Motion::Fixed {
            self.commands.set_mass(body.slot(), &self.ledger.registry.weigh(body.slot()), wgsl::KEEP_VELOCITIES);
        }
        Ok(body)
    }

    /// Adds elements to the main body of the structure with your id `structure`, in its frame as it was
    /// built. They are bonded to what they share a face with, and by `bonds`. What nothing holds falls.
    pub fn add_elements(&mut self, structure: u64, elements: &[ElementDef], bonds: &[BondDef]) -> Result<()> {
        let _call = self.record(|| Call::AddElements(structure, elements.to_vec(), bonds.to_vec()));
        let (slot, draft, records) = self.draft_for(structure, elements, bonds)?;
        self.install(slot, draft, records, None);
        Ok(())
    }

    /// Removes elements. What they held falls, and what rested on them wakes.
    pub fn remove_elements(&mut self, ids: &[u64]) -> Result<()> {
        let _call = self.record(|| Call::RemoveElements(ids.to_vec()));
        let mut colliders = ids.iter().map(|&id| self.element_collider(id)).collect::<Result<Vec<_>>>()?;
        colliders.sort_unstable();
        colliders.dedup();
        self.demolish(&colliders);
        Ok(())
    }

    /// Removes a structure, with all of its elements that have come loose.
    pub fn remove_structure(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::RemoveStructure(id));
        let slot = self.structure_slot(id)?;
        let is_own = |record: &BodyRecord| record.chunk.is_some_and(|chunk| chunk.structure == slot);
        let bodies = self.ledger.registry.bodies.iter().filter(|(_, record)| is_own(record));
        Vec::from_iter(bodies.map(|(key, _)| BodyHandle(key))).into_iter().try_for_each(|body| self.remove(body))
    }

    /// Swings a door open about one of its upright edges, or shuts it.
    pub fn set_door(&mut self, id: u64, open: bool) -> Result<()> {
        let _call = self.record(|| Call::SetDoor(id, open));
        let collider = self.element_collider(id)?;
        let slot = self.element_of(collider);
        match self.ledger.graph.elements[slot].is_open {
            None => return Err(Error::invalid("id", format_args!("element {id} is not a door"))),
            Some(is_open) if is_open == open => return Ok(()),
            Some(_) => self.ledger.graph.set_open(slot, open),
        }
        self.place_element(collider);
        self.commands.write_collider(collider, self.ledger.registry.gpu_collider(collider));
        self.rehouse(Upheaval::default(), vec![self.ledger.registry.colliders[collider].body]);
        Ok(())
    }

    /// Loads an element with a force, in N and world axes, until it is set again: snow, wind or stored
    /// goods that are not bodies. It counts only while the element stands, and moves nothing.
    pub fn stress_element(&mut self, id: u64, force: Vec3) -> Result<()> {
        let _call = self.record(|| Call::StressElement(id, force));
        check::vector("force", force, check::STRONGEST)?;
        self.ledger.graph.apply_load(self.element_of(self.element_collider(id)?), force);
        Ok(())
    }

    pub(super) fn structure_slot(&self, id: u64) -> Result<u32> {
        let registry = &self.ledger.registry;
        let chunk = registry.bodies_by_id.get(&id).and_then(|body| registry.bodies[body.slot()].chunk);
        let slot = chunk.map(|chunk| chunk.structure).filter(|&slot| self.ledger.graph.structures[slot].id == id);
        slot.ok_or_else(|| Error::invalid("structure", format_args!("no structure has the id {id}")))
    }

    pub(super) fn element_collider(&self, id: u64) -> Result<u32> {
        let known = self.ledger.registry.elements_by_id.get(&id).copied();
        known.ok_or_else(|| Error::invalid("id", format_args!("no element has the id {id}")))
    }

    /// Its slot in the graph, or 0.
    pub(super) fn element_of(&self, collider: u32) -> u32 {
        self.ledger.registry.colliders[collider].element.as_ref().map_or(0, |element| element.slot)
    }

    /// Puts an element's collider where it lies in its body.
    pub(super) fn place_element(&mut self, collider: u32) {
        let element = &self.ledger.graph.elements[self.element_of(collider)];
        let Solid { centre, rotation, half, ref hull } = element.solid;
        let swing =
            Quat::from_rotation_y(if element.is_open == Some(true) { std::f32::consts::FRAC_PI_2 } else { 0.0 });
        let hinge = if half.x > half.z { Vec3::X * (half.z - half.x) } else { Vec3::Z * (half.x - half.z) };
        let middle = hull.as_ref().map_or(Vec3::ZERO, |(_, middle)| *middle);
        let registry = &mut self.ledger.registry;
        let record = &mut registry.colliders[collider];
        let origin = registry.bodies[record.body].chunk.map_or(Vec3::ZERO, |chunk| chunk.origin);
        record.position = centre - origin + rotation * (hinge - swing * (hinge + middle));
        record.rotation = rotation * swing;
    }

    /// Checks an addition to a structure that exists. The records must be installed or discarded.
    pub(super) fn draft_for(
        &mut self,
        structure: u64,
        elements: &[ElementDef],
        bonds: &[BondDef],
    ) -> Result<(u32, Draft, Vec<ColliderRecord>)> {
        let slot = self.structure_slot(structure)?;
        StructureDef::check_parts(elements, bonds)?;
        let (graph, registry) = (&mut self.ledger.graph, &self.ledger.registry);
        let body = graph.structures[slot].body.slot;
        graph.index(slot, || registry.elements_on(body));
        let structure = graph.structures[slot].clone();
        self.draft(&structure, elements, 0, bonds).map(|(draft, records)| (slot, draft, records))
    }

    /// The first `generated` of the elements came from a blueprint.
    fn draft(
        &mut self,
        structure: &Structure,
        defs: &[ElementDef],
        generated: usize,
        bonds: &[BondDef],
    ) -> Result<(Draft, Vec<ColliderRecord>)> {
        self.check_room(self.needs(1, defs.len() as u64, 0), || format!("{} elements", defs.len()))?;
        let mut elements = Vec::with_capacity(defs.len());
        let records = self.new_colliders(1, |registry, records| {
            let mut ids = FxHashSet::from_iter([structure.id]);
            ids.reserve(defs.len());
            records.reserve(defs.len());
            defs.iter().enumerate().try_for_each(|(index, def)| {
                let made = match ids.insert(def.id) {
                    true => make_element(registry, def, structure, records).map(|element| elements.push(element)),
                    false => Err(Error::id_in_use(def.id)),
                };
                match index.checked_sub(generated) {
                    Some(index) => made.within(format_args!("elements[{index}]")),
                    None => made.within("from"),
                }
            })
        })?;
        let is_own = |&collider: &u32| self.ledger.registry.colliders[collider].body == structure.body.slot;
        let find = |id| Some(self.element_of(self.element_collider(id).ok().filter(is_own)?));
        match self.ledger.graph.draft(structure, elements, bonds, find) {
            Ok(draft) => Ok((draft, records)),
            Err(error) => {
                self.ledger.registry.discard(&records);
                Err(error)
            }
        }
    }

    /// With a `proof`, the structure is solved now, and strengthened if that holds a reserve.
    fn install(&mut self, structure: u32, draft: Draft, records: Vec<ColliderRecord>, proof: Option<Option<f32>>) {
        let mut upheaval = Upheaval::default();
        let slots = self.ledger.graph.commit(structure, draft, &mut upheaval);
        if let Some(reserve) = proof {
            let (share, strengthened) =
                self.ledger.graph.prove(structure, &slots, self.ledger.settings.gravity, reserve);
            if share > 1.0 {
                let id = self.ledger.graph.structures[structure].id;
                self.ledger.announce(EventKind::Overloaded { id, share, strengthened });
            }
        }

        let (graph, registry) = (&mut self.ledger.graph, &mut self.ledger.registry);
        let body = graph.structures[structure].body.slot;
        registry.colliders.reserve(records.len());
        registry.elements_by_id.reserve(records.len());
        self.commands.colliders.reserve(records.len());
        for ((mut record, holds), &slot) in records.into_iter().zip(graph.holds_of(&slots)).zip(&slots) {
            record.element.iter_mut().for_each(|element| (element.slot, element.holds) = (slot, holds));
            let collider = registry.add_collider(body, record);
            registry.bodies[body].mass += graph.elements[slot].node.mass;
            registry.elements_by_id.insert(graph.elements[slot].id, collider);
            graph.elements[slot].collider = collider;
            self.commands.write_collider(collider, registry.gpu_collider(collider));
        }
        self.rehouse(upheaval, vec![body]);
    }
}
