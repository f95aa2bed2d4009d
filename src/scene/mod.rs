//! Scene files, and the scenes that come with the engine.
//!
//! `docs/scene-format.md` describes the format, and [`Scene::schema`] gives its JSON Schema.

mod benchmark;
mod catalogue;
mod debris;
mod entry;
mod flotsam;
mod generator;
mod heaps;
mod masonry;
mod model_file;
mod timeline;
mod towns;
mod vehicles;
mod water;
mod works;

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    benchmark::Benchmark,
    debris::{Errand, ItemGenerator, Rebound, Salvage, Toss},
    entry::{Addition, Change, Drive, Earthwork, Entry, Part, Pose, Push, Steer, Target},
    generator::{Generator, Pattern},
    timeline::Timeline,
    vehicles::{Control, Dent, Loading, Unloading},
    water::Repair,
    works::{Blow, Door, Extension, Proposal, Strain},
};
use crate::{
    gpu::context::Gpu,
    model::{
        blast::GaugeDef,
        blueprint::Blueprint,
        body::{BodyDef, Motion},
        breaking::PartDef,
        character::CharacterDef,
        check,
        error::{Error, Result, Within},
        item::{ItemDef, ItemKind},
        joint::JointDef,
        material::Material,
        settings::Settings,
        shape::{self, Shape},
        structure::StructureDef,
        vehicle::VehicleDef,
        water::{CompartmentDef, WaterDef},
        weather::Wind,
    },
    world::World,
};

/// The version of the scene format that this build writes. It reads this and every earlier one.
pub const FORMAT_VERSION: u32 = 1;
const LARGEST_FILE: u64 = 2 << 30;

/// The contents of a scene file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scene {
    /// Where an editor finds the JSON Schema.
    #[serde(rename = "$schema", skip_serializing_if = "Option::is_none")]
    pub schema: Option<String>,
    /// The version of the format.
    pub version: u32,
    /// One line on what to watch or try.
    pub description: String,
    /// Where the viewer looks at first. By default, at all that can move.
    pub camera: Option<Camera>,
    /// How the world runs.
    pub settings: Settings,
    /// Materials to add to the built-in ones, by name.
    pub materials: BTreeMap<Arc<str>, Material>,
    /// What objects break into, by name.
    pub part_lists: BTreeMap<Arc<str>, Vec<PartDef>>,
    /// Single bodies.
    pub bodies: Vec<BodyDef>,
    /// Many bodies at a time.
    pub generators: Vec<Generator>,
    /// Elements that are bonded together.
    pub structures: Vec<StructureDef>,
    /// Capsules that walk.
    pub characters: Vec<CharacterDef>,
    /// Grids of parts, which can drive and carry each other.
    pub vehicles: Vec<VehicleDef>,
    /// Joints between the bodies.
    pub joints: Vec<JointDef>,
    /// Pressure probes.
    pub gauges: Vec<GaugeDef>,
    /// Kinds of item to add to the built-in ones, by name.
    pub item_kinds: BTreeMap<Arc<str>, ItemKind>,
    /// Things that lie about, and are no bodies.
    pub items: Vec<ItemDef>,
    /// Many items at a time.
    pub item_generators: Vec<ItemGenerator>,
    /// The wind at the start.
    pub wind: Wind,
    /// A body of water.
    pub water: Option<WaterDef>,
    /// More of them, each with an id of its own.
    pub waters: Vec<WaterDef>,
    /// Spaces of air in bodies and structures.
    pub compartments: Vec<CompartmentDef>,
    /// What happens later.
    pub timeline: Vec<Entry>,
}

/// A point of view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Camera {
    /// Where it is.
    #[schemars(with = "[f32; 3]")]
    pub eye: Vec3,
    /// What it looks at.
    #[schemars(with = "[f32; 3]")]
    pub target: Vec3,
}

impl Default for Scene {
    fn default() -> Self {
        Self {
            schema: None,
            version: FORMAT_VERSION,
            description: String::new(),
            camera: None,
            settings: Settings::default(),
            materials: BTreeMap::new(),
            part_lists: BTreeMap::new(),
            structures: Vec::new(),
            bodies: Vec::new(),
            generators: Vec::new(),
            characters: Vec::new(),
            vehicles: Vec::new(),
            joints: Vec::new(),
            gauges: Vec::new(),
            item_kinds: BTreeMap::new(),
            items: Vec::new(),
            item_generators: Vec::new(),
            wind: Wind::default(),
            water: None,
            waters: Vec::new(),
            compartments: Vec::new(),
            timeline: Vec::new(),
        }
    }
}

impl Scene {
    /// Reads a scene file, and the models that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            check::between("the file's size in bytes", fs::metadata(path)?.len(), 0..=LARGEST_FILE)?;
            Self::parse_in(&encoding_rs::UTF_8.decode(&fs::read(path)?).0, path.parent().unwrap_or(Path::new("")))
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Reads a scene from JSON, and its models from the current folder. Values are checked when the scene is built.
    pub fn parse(json: &str) -> Result<Self> {
        Self::parse_in(json, Path::new(""))
    }

    fn parse_in(json: &str, folder: &Path) -> Result<Self> {
        let mut reader = serde_json::Deserializer::from_str(json);
        let mut scene: Self = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
            let path = error.path().to_string();
            Error::invalid(if matches!(&*path, "." | "?") { "scene" } else { &path }, error.inner())
        })?;
        reader.end().map_err(|error| Error::invalid("scene", error))?;
        scene.load_models(folder)?;
        Ok(scene)
    }

    fn load_models(&mut self, folder: &Path) -> Result<()> {
        let mut models = model_file::Models::in_folder(folder);
        for (index, body) in self.bodies.iter_mut().enumerate() {
            models.load_into(&mut body.shape).within(format_args!("bodies[{index}].shape"))?;
        }
        for (index, generator) in self.generators.iter_mut().enumerate() {
            models.load_into(&mut generator.body.shape).within(format_args!("generators[{index}].body.shape"))?;
        }
        for (index, item) in self.items.iter_mut().enumerate() {
            models.load_into(&mut item.shape).within(format_args!("items[{index}].shape"))?;
        }
        for (index, generator) in self.item_generators.iter_mut().enumerate() {
            models.load_into(&mut generator.item.shape).within(format_args!("item_generators[{index}].item.shape"))?;
        }
        for (name, parts) in &mut self.part_lists {
            for (index, part) in parts.iter_mut().enumerate() {
                models.load_into(&mut part.shape).within(format_args!("part_lists.{name}[{index}].shape"))?;
            }
        }
        let later = self.timeline.iter_mut().filter_map(|entry| entry.spawn_structure.as_mut());
        for structure in self.structures.iter_mut().chain(later) {
            if let Some(Blueprint::Voxels(voxels)) = &mut structure.from {
                voxels.file = folder.join(&voxels.file);
            }
        }
        for (index, entry) in self.timeline.iter_mut().enumerate() {
            let shapes: [Option<&mut Shape>; 3] = [
                entry.spawn.as_mut().map(|body| &mut body.shape),
                entry.add_collider.as_mut().map(|addition| &mut addition.collider.shape),
                entry.query.as_mut().and_then(|query| query.shape.as_mut()),
            ];
            shapes
                .into_iter()
                .flatten()
                .chain(entry.add_items.iter_mut().flatten().map(|item| &mut item.shape))
                .try_for_each(|shape| models.load_into(shape))
                .within(format_args!("timeline[{index}]"))?;
        }
        Ok(())
    }

    /// The JSON Schema of scene files.
    pub fn schema() -> String {
        format!("{:#}\n", schemars::schema_for!(Self).as_value())
    }

    /// A new world with this scene in it. Use [`Timeline`] to play its timeline.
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
            world.spawn_vehicle(vehicle).within(format_args!("vehicles[{index}]"))?;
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
        if let Some(camera) = self.camera {
            check::vector("camera.eye", camera.eye, check::FARTHEST)?;
            check::vector("camera.target", camera.target, check::FARTHEST)?;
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
