//! Makes a world of a scene.

use std::sync::Arc;

use glam::Vec3;

use super::{FORMAT_VERSION, Generator, ItemGenerator, Scene};
use crate::{
    gpu::context::Gpu,
    model::{
        body::{BodyDef, Motion},
        character::CharacterDef,
        error::{Error, Result, Within},
        shape::{self, Shape},
    },
    world::World,
};

impl Scene {
    /// A new world with this scene in it. Use [`Timeline`](super::Timeline) to play its timeline.
    pub fn build(&self, gpu: &Gpu) -> Result<World> {
        if !(1..=FORMAT_VERSION).contains(&self.version) {
            let problem = format_args!("is {}, but this build reads versions 1 to {FORMAT_VERSION}", self.version);
            return Err(Error::invalid("version", problem));
        }
        let mut world = World::on(gpu, self.settings)?;
        for (name, material) in &self.materials {
            world.add_material(Arc::clone(name), *material).within(format_args!("materials.{name}"))?;
        }
        world.add_part_lists(&self.part_lists).within("part_lists")?;
        self.check(&world)?;
        for (index, body) in self.bodies.iter().enumerate() {
            world.spawn(body.clone()).within(format_args!("bodies[{index}]"))?;
        }
        for (index, generator) in self.generators.iter().enumerate() {
            for body in generator.bodies()? {
                world.spawn(body).within(format_args!("generators[{index}].body"))?;
            }
        }
        for (index, structure) in self.structures.iter().enumerate() {
            world.spawn_structure(structure.clone()).within(format_args!("structures[{index}]"))?;
        }
        for (index, &character) in self.characters.iter().enumerate() {
            world.spawn_character(character).within(format_args!("characters[{index}]"))?;
        }
        for (index, vehicle) in self.vehicles.iter().enumerate() {
            world.spawn_vehicle(vehicle.clone()).within(format_args!("vehicles[{index}]"))?;
        }
        for (index, &joint) in self.joints.iter().enumerate() {
            world.add_joint(joint).within(format_args!("joints[{index}]"))?;
        }
        for (index, &gauge) in self.gauges.iter().enumerate() {
            world.add_gauge(gauge).within(format_args!("gauges[{index}]"))?;
        }
        self.add_water(&mut world)?;
        self.add_items(&mut world)?;
        world.set_wind(self.wind).within("wind")?;
        Ok(world)
    }

    fn add_water(&self, world: &mut World) -> Result<()> {
        self.water.map_or(Ok(()), |def| world.set_water(def)).within("water")?;
        for (index, &def) in self.waters.iter().enumerate() {
            let is_taken = world.waters().any(|other| other.id == def.id);
            let added = match is_taken {
                true => Err(Error::id_in_use(def.id)),
                false => world.set_water(def),
            };
            added.within(format_args!("waters[{index}]"))?;
        }
        for (index, def) in self.compartments.iter().enumerate() {
            world.add_compartment(def.clone()).within(format_args!("compartments[{index}]"))?;
        }
        Ok(())
    }

    /// In one batch, so that generated items can be on and inside the others.
    fn add_items(&self, world: &mut World) -> Result<()> {
        world.add_item_kinds(&self.item_kinds).within("item_kinds")?;
        let (mut all, mut ends) = (self.items.clone(), vec![self.items.len()]);
        for (index, generator) in self.item_generators.iter().enumerate() {
            let count = generator.of_bodies().most_bodies().within(format_args!("item_generators[{index}]"))?;
            world
                .expect_items(count.saturating_add(all.len() as u64))
                .within(format_args!("item_generators[{index}]"))?;
            all.extend(generator.items().within(format_args!("item_generators[{index}]"))?);
            ends.push(all.len());
        }
        world.add_named_items(&all, |index, result| match ends.partition_point(|&end| end <= index) {
            0 => result.within(format_args!("items[{index}]")),
            after => result.within(format_args!("item_generators[{}].item", after - 1)),
        })
    }

    /// The corners of a box around the structures, the items and the bodies that can move at the start, or around all if none can.
    /// Call it only on a scene that builds.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let mut boxes = [None; 2];
        let mut add = |body: &BodyDef| {
            let own = shape::placed_bounds(body.shape.bounds(), body.position, body.rotation);
            let so_far = &mut boxes[usize::from(body.motion == Motion::Fixed)];
            *so_far = Some(shape::enclose(so_far.iter().copied().chain([own])));
        };
        self.bodies.iter().for_each(&mut add);
        let loose = self.items.iter().filter(|item| item.inside.or(item.on).is_none());
        loose.for_each(|item| add(&BodyDef::new(0, item.shape.clone()).at(item.position)));
        let generators = Vec::from_iter(self.item_generators.iter().map(ItemGenerator::of_bodies));
        generators.iter().flat_map(Generator::bodies).flatten().for_each(|body| add(&body));
        for vehicle in &self.vehicles {
            let size = vehicle.cell_size.unwrap_or(1.0);
            for [x, z] in vehicle.checked_parts().into_iter().flatten().map(|part| part.cell) {
                add(&BodyDef::new(0, Shape::sphere(size))
                    .at(vehicle.position + vehicle.rotation * Vec3::new(x as f32, 0.0, z as f32) * size));
            }
        }
        self.characters.iter().flat_map(CharacterDef::body).for_each(|body| add(&body));
        self.generators.iter().flat_map(Generator::bodies).flatten().for_each(|body| add(&body));
        for structure in self.structures.iter().flat_map(|structure| structure.clone().expanded()) {
            let own = structure
                .elements
                .iter()
                .map(|own| shape::placed_bounds(own.shape().bounds(), own.position, own.rotation));
            let (lower, upper) = shape::placed_bounds(shape::enclose(own), structure.position, structure.rotation);
            add(&BodyDef::new(0, Shape::Box { half_extents: (upper - lower) / 2.0 }).at(lower.midpoint(upper)));
        }
        boxes[0].or(boxes[1]).unwrap_or_default()
    }

    /// Everything but the single bodies, which spawning checks. Nothing is allocated before this holds.
    fn check(&self, world: &World) -> Result<()> {
        self.camera.map_or(Ok(()), |camera| camera.check()).within("camera")?;
        for (index, stop) in self.tour.iter().enumerate() {
            stop.check_after(self.tour[..index].last()).within(format_args!("tour[{index}]"))?;
        }
        let (mut bodies, mut colliders) = (self.bodies.len() as u64, self.bodies.len() as u64);
        for (index, generator) in self.generators.iter().enumerate() {
            let count = generator.most_bodies().within(format_args!("generators[{index}]"))?;
            bodies = bodies.saturating_add(count);
            colliders = colliders.saturating_add(count.saturating_mul(generator.body.shape.collider_count()));
            world.check_room(world.needs(bodies, colliders, 0), || {
                format!("generators[{index}], with {count} bodies,")
            })?;
        }
        for (index, entry) in self.timeline.iter().enumerate() {
            let material =
                entry.spawn.as_ref().map(|body| body.material.resolve(&self.materials).within("spawn.material"));
            entry.check().and(material.transpose()).within(format_args!("timeline[{index}]"))?;
        }
        Ok(())
    }
}
