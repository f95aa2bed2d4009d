//! Forms, divides and dissolves collapse cubes.

use std::collections::BTreeMap;

use glam::Vec3;

use super::{Made, news::News, noise};
use crate::{
    gpu::shaders as wgsl,
    items::{
        Cube, Place,
        gather::{self, Berth, Loose, Plan},
    },
    model::{
        body::Motion,
        error::{Error, Result},
        event::EventKind,
        handle::{BodyHandle, ColliderHandle},
        item::CubeInfo,
        material::Material,
        shape::Shape,
    },
    state::registry::{BodyRecord, Duty},
    world::{World, recording::Call},
};

/// Things that fall together come down up to this far from where they were, in m.
const SCATTER: f32 = 0.12;

impl World {
    /// Every cube, in order of its body's slot.
    pub fn cubes(&self) -> impl Iterator<Item = CubeInfo> {
        let registry = &self.ledger.registry;
        self.ledger.items.cubes.iter().map(|(&body, cube)| CubeInfo {
            id: registry.bodies[body].id,
            body: BodyHandle(registry.bodies.key_of(body)),
            collider: ColliderHandle(registry.colliders.key_of(registry.bodies[body].colliders[0])),
            tiles: cube.tiles,
            half_extents: cube.half,
            mass: cube.mass,
            items: cube.berths.len(),
        })
    }

    /// Divides the cube with the id `id` into two of about half its mass, and returns their ids.
    pub fn divide_cube(&mut self, id: u64) -> Result<[u64; 2]> {
        let _call = self.record(|| Call::DivideCube(id));
        let body = self.find(id).map(BodyHandle::slot);
        let body = body.filter(|body| self.ledger.items.cubes.get(body).is_some_and(|cube| cube.berths.len() > 1));
        let halves = self.divide(
            body.ok_or_else(|| Error::invalid("id", format_args!("no cube of several items has the id {id}")))?,
        );
        self.weigh_holders();
        halves
    }

    /// Gives an item that travels in a cube a small one of its own, and returns that one's id.
    /// One that is inside or on another takes that along.
    pub fn branch_item(&mut self, id: u64) -> Result<u64> {
        let _call = self.record(|| Call::BranchItem(id));
        let slot = self.ledger.items.root_of(self.item_slot(id)?);
        let outside = || Error::invalid("id", format_args!("item {id} is in no cube"));
        let mut body = self.ledger.items.cube_of(slot).ok_or_else(outside)?;
        let cube = &self.ledger.items.cubes[&body];
        if cube.berths.len() > 1 {
            body = self.form_cube(&[self.member(slot, cube.berths[&slot])], Some(body), false)?;
            self.weigh_holders();
        }
        Ok(self.ledger.registry.bodies[body].id)
    }

    fn member(&self, slot: u32, berth: Berth) -> Loose {
        Loose { slot, berth, velocity: Vec3::ZERO, mass: self.ledger.items.records[slot].gross }
    }

    fn divide(&mut self, body: u32) -> Result<[u64; 2]> {
        self.check_room(self.needs(2, 2, 0), || "two cubes".to_owned())?;
        let members = self.ledger.items.cubes[&body].berths.iter().map(|(&slot, &berth)| self.member(slot, berth));
        let [first, second] = gather::halves(members.collect());
        let halves = [self.form_cube(&first, Some(body), false)?, self.form_cube(&second, Some(body), false)?];
        Ok(halves.map(|half| self.ledger.registry.bodies[half].id))
    }

    pub(super) fn form_cubes(&mut self, loose: Vec<Loose>, widest: u32, scatters: bool) {
        for group in gather::gather(loose, self.settings().tile, widest) {
            self.form_or_drop(&group, scatters);
        }
    }

    /// Without room for a cube, each item flies by itself.
    pub(super) fn form_or_drop(&mut self, group: &[Loose], scatters: bool) {
        if self.form_cube(group, None, scatters).is_err() {
            group.iter().for_each(|own| self.release_item(own.slot, wgsl::ORDER_FLY, own.velocity));
        }
    }

    /// The group is in the frame of `parent`, or else of the world. Returns the slot of the cube's body.
    fn form_cube(&mut self, group: &[Loose], parent: Option<u32>, scatters: bool) -> Result<u32> {
        let Plan { tiles, solid: Berth { middle, half }, mass, velocity } = Plan::of(group, self.settings().tile);
        let (id, step) = (self.ledger.registry.make_id(), self.ledger.step + 1);
        let duty = Duty::Cube { is_divisible: group.len() > 1 };
        let record = BodyRecord::new(id, Motion::Dynamic);
        let [body, collider] = self.make_body(Made {
            record: BodyRecord {
                duty,
                displacement: Some(self.volume_of(group.iter().map(|own| own.slot))),
                lock_rotation: true,
                can_sleep: false,
                report_sleep: false,
                ..record
            },
            shape: Shape::Box { half_extents: half },
            material: (None, Material { density: density_of(mass, half), ..Material::default() }),
            position: middle,
            velocity,
        })?;
        parent.into_iter().for_each(|parent| self.commands.inherit(body, parent));

        let berth_of = |own: &Loose| {
            let room = (half - own.berth.half).max(Vec3::ZERO);
            let strayed = noise(self.ledger.items.records[own.slot].id, step) * (SCATTER * f32::from(scatters));
            let level = (own.berth.middle - middle + strayed).clamp(-room, room);
            (own.slot, Berth { middle: level.with_y(own.berth.half.y - half.y), ..own.berth })
        };
        let berths = BTreeMap::from_iter(group.iter().map(berth_of));
        let since = parent.map_or(step, |parent| self.ledger.items.cubes[&parent].since);
        self.ledger
            .items
            .cubes
            .insert(body, Cube { berths: berths.clone(), tiles, half, mass: 0.0, since, pushed_at: step });
        for (slot, berth) in berths {
            self.move_item(slot, Some(Place::InCube(body)));
            self.order_item(slot, wgsl::ORDER_JOIN, berth.middle.with_y(-half.y), collider);
        }
        self.ledger.items.unweighed_cubes.remove(&body);
        let items = self.ids_in(body);
        let parent = parent.map(|parent| self.ledger.registry.bodies[parent].id);
        self.ledger.announce(EventKind::CubeFormed { id, parent, tiles, items });
        self.limit_rounds();
        Ok(body)
    }

    /// Of these items and all that stands on them, in m³.
    fn volume_of(&self, slots: impl Iterator<Item = u32>) -> f32 {
        let items = &self.ledger.items;
        let with_riders = |slot: u32| match items.records[slot].children.is_empty() {
            true => items.records[slot].volume,
            false => items.stack(slot).into_iter().map(|own| items.records[own].volume).sum(),
        };
        slots.map(with_riders).sum::<f64>() as f32
    }

    fn ids_in(&self, body: u32) -> Vec<u64> {
        let items = &self.ledger.items;
        let mut ids = Vec::from_iter(items.cubes[&body].berths.keys().map(|&slot| items.records[slot].id));
        ids.sort_unstable();
        ids
    }

    pub(super) fn push_cube(&mut self, body: u32, impulse: Vec3) {
        let step = self.ledger.step + 1;
        self.ledger.items.cubes.entry(body).and_modify(|cube| cube.pushed_at = step);
        self.commands.impulse(body, impulse, Vec3::ZERO);
    }

    /// An empty one goes.
    pub(super) fn weigh_cubes(&mut self) {
        for body in std::mem::take(&mut self.ledger.items.unweighed_cubes) {
            match self.ledger.items.cubes.get(&body) {
                Some(cube) if cube.berths.is_empty() => self.take_away(body),
                Some(cube) => {
                    let displacement = Some(self.volume_of(cube.berths.keys().copied()));
                    let registry = &mut self.ledger.registry;
                    registry.bodies[body].displacement = displacement;
                    let collider = registry.bodies[body].colliders[0];
                    registry.colliders[collider].material.density = density_of(cube.mass, cube.half);
                    self.commands.set_mass(body, &registry.weigh(body), wgsl::KEEP_VELOCITIES);
                }
                None => {}
            }
        }
    }

    /// However a cube's body goes, its items are set down.
    pub(super) fn forget_cube(&mut self, body: u32) {
        let (id, items) = (self.ledger.registry.bodies[body].id, self.ids_in(body));
        self.ledger.announce(EventKind::CubeDissolved { id, items });
        for slot in self.ledger.items.cubes.remove(&body).into_iter().flat_map(|cube| cube.berths.into_keys()) {
            self.release_item(slot, wgsl::ORDER_SETTLE, Vec3::ZERO);
        }
        self.ledger.items.unweighed_cubes.remove(&body);
    }

    /// For a body that has left the world.
    pub(in crate::world) fn lose_cube(&mut self, body: u32) {
        for slot in
            Vec::from_iter(self.ledger.items.cubes.get(&body).into_iter().flat_map(|cube| cube.berths.keys().copied()))
        {
            self.discard_item(slot, |id| EventKind::LeftWorld { id });
        }
    }

    pub(super) fn hear_cubes(&mut self, news: &News, shift: Vec3) {
        for own in &news.cubes {
            let colliders = &self.ledger.registry.colliders;
            let body = colliders[own.collider.slot].body;
            let Some(cube) = self.ledger.items.cubes.get(&body).filter(|_| colliders.contains(own.collider)) else {
                continue;
            };
            let has = |sign: u32| own.signs & sign != 0;
            let is_at_rest = has(wgsl::CUBE_AT_REST) && cube.pushed_at <= news.step;
            let divides =
                cube.berths.len() > 1 && (has(wgsl::CUBE_OVERLAPS) || (has(wgsl::CUBE_CAUGHT) && cube.tiles > 1));
            let is_ghost = has(wgsl::CUBE_OVERLAPS);
            for (slot, berth) in if own.hit > 0.0 { cube.berths.clone() } else { BTreeMap::new() } {
                self.land_hard(slot, own.hit, own.position + shift + berth.middle);
            }
            // One that has let a wall be cannot go on as it is.
            let is_divided = divides && self.divide(body).is_ok();
            if !is_divided && (is_at_rest || is_ghost) {
                self.take_away(body);
            }
        }
        self.weigh_cubes();
    }

    pub(super) fn time_cubes_out(&mut self) {
        let steps = (self.settings().cube_timeout * self.settings().hz) as u64;
        let late = self.ledger.items.cubes.iter().filter(|(_, cube)| cube.since + steps <= self.ledger.step);
        Vec::from_iter(late.map(|(&body, _)| body)).into_iter().for_each(|body| self.take_away(body));
    }
}

fn density_of(mass: f64, half: Vec3) -> f32 {
    (mass / f64::from(8.0 * half.element_product())).max(1e-12) as f32
}
