//! Keeps the bodies of a structure in step with its graph: one for what stands, and one per loose island.

use bytemuck::Zeroable;
use glam::{DVec3, Quat, Vec3};

use super::World;
use crate::{
    gpu::shaders::{self as wgsl, Collider},
    model::{body::Motion, event::EventKind},
    state::{
        commands::Start,
        joint::Role,
        registry::{BodyRecord, Chunk},
    },
    structure::Upheaval,
};

/// Past this, the queued commands are sent, since a dispatch's argument is a small number.
const MOST_ROUNDS: u32 = 64;

impl World {
    /// Makes the bodies follow the graph. `changed` are those that have gained or lost elements already.
    pub(super) fn rehouse(&mut self, mut upheaval: Upheaval, mut changed: Vec<u32>) {
        self.ledger.graph.regroup(&mut upheaval);
        let Upheaval { loosened, mut rebonded, .. } = upheaval;
        rebonded.sort_unstable();
        rebonded.dedup();
        let (graph, registry) = (&self.ledger.graph, &mut self.ledger.registry);
        for (holds, element) in
            graph.holds_of(&rebonded).into_iter().zip(rebonded.iter().map(|&slot| &graph.elements[slot]))
        {
            let membership = registry.colliders[element.collider].element.iter_mut();
            membership.for_each(|own| (own.holds, own.is_anchored) = (holds, element.is_anchored));
        }
        let is_moving = |island: u32| loosened.binary_search(&island).is_ok();
        for element in rebonded.iter().map(|&slot| &graph.elements[slot]).filter(|element| !is_moving(element.island)) {
            self.commands.write_limits(element.collider, registry.gpu_collider(element.collider));
        }

        changed.extend(loosened.iter().map(|&island| self.house(island)));
        changed.sort_unstable();
        changed.dedup();
        for body in changed {
            match &self.ledger.registry.bodies[body] {
                BodyRecord { motion: Motion::Fixed, .. } => self.commands.mark_changed(body),
                BodyRecord { colliders, .. } if colliders.is_empty() => self.take_away(body),
                _ => self.commands.set_mass(body, &self.ledger.registry.weigh(body), wgsl::KEEP_MATERIAL_VELOCITY),
            }
        }
        self.limit_rounds();
    }

    pub(super) fn limit_rounds(&mut self) {
        if self.commands.last_round > MOST_ROUNDS {
            self.flush();
        }
    }

    /// Gives an island a body of its own, and returns the one that it was part of.
    fn house(&mut self, island: u32) -> u32 {
        let heard_from = self.reusable_from();
        let (graph, registry) = (&mut self.ledger.graph, &mut self.ledger.registry);
        graph.deafen(island, heard_from);
        let elements = || graph.islands[island].members.iter().map(|&member| &graph.elements[member]);
        let colliders = Vec::from_iter(elements().map(|element| element.collider));
        let mut ids = Vec::from_iter(elements().map(|element| element.id));
        ids.sort_unstable();
        let origin =
            (elements().map(|element| element.node.centre.as_dvec3()).sum::<DVec3>() / ids.len() as f64).as_vec3();

        let parent = registry.colliders[colliders[0]].body;
        let BodyRecord { id: parent_id, chunk: Some(old), .. } = registry.bodies[parent] else { return parent };
        let (id, shift) = (registry.make_id(), origin - old.origin);
        let record = BodyRecord { chunk: Some(Chunk { origin, ..old }), ..BodyRecord::new(id, Motion::Dynamic) };
        let body =
            self.create(record, Start { pose: (shift, Quat::IDENTITY), velocities: [Vec3::ZERO; 2], flags: 0 }).slot();
        for &collider in &colliders {
            self.take_off_body(collider);
            self.ledger.registry.payloads.upset(collider);
            self.ledger.registry.put_on_body(collider, body);
            self.place_element(collider);
        }
        self.commands.set_mass(body, &self.ledger.registry.weigh(body), wgsl::KEEP_VELOCITIES);
        self.commands.inherit(body, parent);
        self.hand_over_joints(parent, body, shift);
        colliders
            .into_iter()
            .for_each(|slot| self.commands.write_collider(slot, self.ledger.registry.gpu_collider(slot)));
        self.ledger.announce(EventKind::Detached { parent: parent_id, id, elements: ids });
        parent
    }

    fn take_off_body(&mut self, collider: u32) {
        self.lose_wall(collider);
        let registry = &mut self.ledger.registry;
        let Some(own) = &registry.colliders[collider].element else { return };
        let (place, mass) = (own.place, self.ledger.graph.elements[own.slot].node.mass);
        let body = &mut registry.bodies[registry.colliders[collider].body];
        body.mass = (body.mass - mass).max(0.0);
        body.colliders.swap_remove(place as usize);
        if let Some(&moved) = body.colliders.get(place as usize) {
            registry.colliders[moved].element.iter_mut().for_each(|own| own.place = place);
        }
    }

    /// A joint goes with the element that it is fixed to.
    fn hand_over_joints(&mut self, parent: u32, body: u32, shift: Vec3) {
        for slot in self.ledger.registry.bodies[parent].joints.clone() {
            let registry = &mut self.ledger.registry;
            let record = &mut registry.joints[slot];
            let moves = record.elements.map(|collider| collider != 0 && registry.colliders[collider].body == body);
            let Some(side) = moves.iter().position(|&moves| moves) else { continue };
            record.bodies[side] = body;
            if let Role::Joint { lister, .. } = &mut record.role
                && *lister == parent
            {
                *lister = body;
                self.relist_excluded(parent);
            }
            let registry = &mut self.ledger.registry;
            registry.bodies[parent].joints.retain(|&other| other != slot);
            registry.bodies[body].joints.push(slot);
            self.commands.hand_over_joint(slot, &registry.joints[slot], moves.map(|moves| shift * f32::from(moves)));
            self.stir_joint(slot, true);
        }
    }

    /// Removes elements by their colliders.
    pub(super) fn demolish(&mut self, colliders: &[u32]) {
        let (mut upheaval, mut changed) = (Upheaval::default(), Vec::new());
        for &collider in colliders {
            let registry = &self.ledger.registry;
            let body = registry.colliders[collider].body;
            let joints = registry.bodies[body].joints.iter().copied();
            let fixed_to_it =
                Vec::from_iter(joints.filter(|&joint| registry.joints[joint].elements.contains(&collider)));
            fixed_to_it.into_iter().for_each(|joint| self.undo_joint(joint));
            changed.push(body);
            self.take_off_body(collider);
            self.forget_element(collider, &mut upheaval, |id| EventKind::Removed { id });
            self.forget_collider(collider);
            self.commands.write_collider(collider, Collider::zeroed());
        }
        self.rehouse(upheaval, changed);
    }

    fn forget_element(&mut self, collider: u32, upheaval: &mut Upheaval, event: fn(u64) -> EventKind) {
        let id = self.ledger.registry.id_of_collider(collider);
        self.ledger.graph.remove(self.element_of(collider), upheaval);
        self.ledger.registry.elements_by_id.remove(&id);
        self.ledger.announce(event(id));
    }

    /// Drops the elements of a body that is going, each with an event.
    pub(super) fn forget_elements(&mut self, body: u32, event: fn(u64) -> EventKind) {
        let Some(Chunk { structure, .. }) = self.ledger.registry.bodies[body].chunk else { return };
        for collider in self.ledger.registry.bodies[body].colliders.clone() {
            self.forget_element(collider, &mut Upheaval::default(), event);
        }
        self.ledger.graph.count_body(structure, -1);
    }
}
