//! What waves do to things, before each step. The physical wave and the radius rule end in the same damage.

use std::collections::BTreeMap;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{
    World,
    aftermath::{Aftermath, Blasted},
};
use crate::{
    model::{
        blast::Zone,
        body::Motion,
        event::EventKind,
        handle::{ColliderHandle, Key},
        heightfield::TerrainEdit,
        shape::Shape,
    },
    structure::Upheaval,
};

/// A shorter pulse loads a structure as one of this length would, in s.
const SHORTEST_PULSE: f32 = 1.0 / 60.0;
/// As a share of its radius.
const CRATER_DEPTH: f32 = 0.35;

impl World {
    pub(super) fn weather_blasts(&mut self, aftermath: &Aftermath) {
        let (step, settings) = (self.ledger.step + 1, self.ledger.settings);
        for &(slot, is_running, time) in &aftermath.waves {
            self.ledger.air.note(slot as usize, is_running, time, step, &settings);
        }
        for &(terrain, blast, place) in &aftermath.craters {
            self.dig_crater(terrain, blast, place);
        }

        let hits = Vec::from_iter(
            aftermath.blasted.iter().filter(|hit| self.ledger.registry.colliders.contains(hit.collider)),
        );
        let mut blows = BTreeMap::<u32, f32>::new();
        let (mut upheaval, mut thrown) = (Upheaval::default(), Vec::new());
        for hit in hits {
            let collider = hit.collider.slot;
            let is_destroyed = self.is_destroyed_by_rule(hit);
            let object = self.object_of(collider);
            let own = self.ledger.registry.toughness(&self.ledger.registry.colliders[collider]);
            let energy = if is_destroyed { self.toughness(object) } else { hit.damage * own };
            *blows.entry(object).or_default() += energy;
            let element = self.element_of(collider);
            if element == 0 {
                continue;
            }
            if is_destroyed || (own > 0.0 && energy >= self.health_of(object)) {
                self.push_element(collider, -hit.impulse);
                self.tear_out(collider, hit.impulse, &mut upheaval);
                thrown.push((collider, hit.impulse, hit.power == 0.0));
            } else if hit.power == 0.0 {
                self.ledger.graph.jolt(element, hit.impulse / hit.extent.max(SHORTEST_PULSE));
            }
        }
        self.rehouse(upheaval, Vec::new());
        for (collider, impulse, may_be_stuck) in thrown {
            self.push_element(collider, impulse);
            if may_be_stuck {
                self.let_slip(self.ledger.registry.colliders[collider].body, 0);
            }
        }
        self.strike(blows);
    }

    fn is_destroyed_by_rule(&self, hit: &Blasted) -> bool {
        let registry = &self.ledger.registry;
        let record = &registry.colliders[hit.collider.slot];
        let def = &self.ledger.air.bursts[hit.blast as usize].def;
        let Some(hardness) =
            record.material.hardness().filter(|_| hit.power > 0.0 && !registry.is_spared_by_blasts(record))
        else {
            return false;
        };
        let is_loose = registry.bodies[record.body].motion == Motion::Dynamic;
        match def.zone_within(hit.extent) {
            Some(Zone::Total) => hit.power >= hardness,
            Some(Zone::Light) if hardness >= def.rule.powers[3] => false,
            _ => hit.power >= hardness * if is_loose { def.rule.loose_hardness } else { 1.0 },
        }
    }

    /// A bowl, where the ground is within the crater's radius of the blast. `place` is from the middle of the terrain's bounds.
    fn dig_crater(&mut self, terrain: Key, blast: u32, place: Vec3) {
        let (registry, def) = (&self.ledger.registry, &self.ledger.air.bursts[blast as usize].def);
        let Some(record) = registry.colliders.contains(terrain).then(|| &registry.colliders[terrain.slot]) else {
            return;
        };
        let Shape::Heightfield(field) = record.form.shape(&registry.geometry) else { return };
        let centre = place + record.form.outline(&registry.geometry).0;
        let radius = def.radius.unwrap_or(0.0) * def.rule.edges[0] * def.rule.crater;
        let sample_at = |point: Vec2| (point - field.point(UVec2::ZERO).xz()) / Vec2::from(field.cell_size);
        let first = sample_at(centre.xz() - radius).ceil().as_uvec2();
        let end = (sample_at(centre.xz() + radius).floor() + 1.0).as_uvec2().min(field.samples.into());
        let height = |sample: UVec2| {
            let point = field.point(sample);
            point.y - CRATER_DEPTH * (radius - point.distance_squared(centre) / radius).max(0.0)
        };
        let heights = (first.y..end.y).map(|z| (first.x..end.x).map(|x| height(UVec2::new(x, z))).collect()).collect();
        let edit = TerrainEdit { first: first.into(), heights, ..TerrainEdit::default() };
        if first.cmplt(end).all()
            && radius > 0.0
            && let Err(error) = self.edit_terrain(ColliderHandle(terrain), &edit)
        {
            self.ledger.announce(EventKind::Refused { reason: format!("no crater was dug: {error}") });
        }
    }
}
