//! Scene files, and the scenes that come with the engine.
//!
//! `docs/scene-format.md` describes the format, and [`Scene::schema`] gives its JSON Schema.

mod benchmark;
mod catalogue;
mod generator;
mod masonry;
mod timeline;

use std::{collections::BTreeMap, fs, path::Path, sync::Arc};

use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::{
    benchmark::Benchmark,
    generator::{Generator, Pattern},
    timeline::{Change, Entry, Pose, Push, Target, Timeline},
};
use crate::{
    gpu::context::Gpu,
    model::{
        body::{BodyDef, Motion},
        check,
        error::{Error, Result, Within},
        material::Material,
        settings::Settings,
        shape,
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
    /// Single bodies.
    pub bodies: Vec<BodyDef>,
    /// Many bodies at a time.
    pub generators: Vec<Generator>,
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
            bodies: Vec::new(),
            generators: Vec::new(),
            timeline: Vec::new(),
        }
    }
}

impl Scene {
    /// Reads a scene file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let read = || {
            check::between("the file's size in bytes", fs::metadata(path)?.len(), 0..=LARGEST_FILE)?;
            Self::parse(&encoding_rs::UTF_8.decode(&fs::read(path)?).0)
        };
        read().map_err(|error| error.in_file(path))
    }

    /// Reads a scene from JSON. Values are checked when the scene is built.
    pub fn parse(json: &str) -> Result<Self> {
        let mut reader = serde_json::Deserializer::from_str(json);
        let scene: Self = serde_path_to_error::deserialize(&mut reader).map_err(|error| {
            let path = error.path().to_string();
            Error::invalid(if matches!(&*path, "." | "?") { "scene" } else { &path }, error.inner())
        })?;
        reader.end().map_err(|error| Error::invalid("scene", error))?;
        Ok(scene)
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
        self.check(&world)?;
        for (index, body) in self.bodies.iter().enumerate() {
            world.spawn(body.clone()).within(format_args!("bodies[{index}]"))?;
        }
        for (index, generator) in self.generators.iter().enumerate() {
            for body in generator.bodies()? {
                world.spawn(body).within(format_args!("generators[{index}].body"))?;
            }
        }
        Ok(world)
    }

    /// The corners of a box around the bodies that can move at the start, or around all if none can.
    /// Call it only on a scene that builds.
    pub fn bounds(&self) -> (Vec3, Vec3) {
        let mut boxes = [None; 2];
        let mut add = |body: &BodyDef| {
            let own = shape::placed_bounds(body.shape.bounds(), body.position, body.rotation);
            let so_far = &mut boxes[usize::from(body.motion == Motion::Fixed)];
            *so_far = Some(shape::enclose(so_far.iter().copied().chain([own])));
        };
        self.bodies.iter().for_each(&mut add);
        self.generators.iter().flat_map(Generator::bodies).flatten().for_each(|body| add(&body));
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
            world.check_room(bodies, colliders, || format!("generators[{index}], with {count} bodies,"))?;
        }
        let mut entries = self.timeline.iter().enumerate();
        entries.try_for_each(|(index, entry)| entry.check(&self.materials).within(format_args!("timeline[{index}]")))
    }
}
