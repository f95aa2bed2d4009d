//! What the program can play: a scene, a model, a save or a recording.

use std::{
    fs::{self, File},
    io::Read,
    path::{Path, PathBuf},
    sync::Arc,
};

use riprap::{
    Error, Motion, Recording, Result, Snapshot, World,
    glam::Vec3,
    scene::{Camera, Scene},
};

const MOST_PIECES: i64 = 2_000_000;

/// The arguments that name it.
#[derive(Clone, Default, clap::Args)]
pub struct Subject {
    /// A built-in scene's name, or a file: a scene, save, recording, .vox, .gltf or .glb [default: harbour_town]
    pub scene: Option<PathBuf>,
    /// The size of harbour_town, in elements and items [default: 3300, or in the viewer what suits the adapter]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MOST_PIECES))]
    pub pieces: Option<u32>,
}

#[derive(Clone)]
pub enum Contents {
    Scene(Arc<Scene>),
    Save(Vec<u8>),
    Recording(Recording),
}

#[derive(Clone)]
pub struct Source {
    /// The file or built-in name that it came from.
    pub name: PathBuf,
    pub contents: Contents,
}

impl Subject {
    pub fn name(&self) -> &Path {
        self.scene.as_deref().unwrap_or(Path::new(Scene::TOWN))
    }

    /// A file wins over a built-in scene of the same name.
    pub fn open(&self) -> Result<Source> {
        let name = self.name();
        let built_in = name.to_str().filter(|_| !name.is_file()).and_then(|name| match self.pieces {
            Some(pieces) if name == Scene::TOWN => Some(Scene::harbour_town(pieces)),
            _ => Scene::built_in(name),
        });
        match built_in {
            Some(scene) => Ok(Source::of_scene(name, scene)),
            None if name.extension().is_none() && !name.exists() => {
                let names = Vec::from_iter(Scene::built_in_names()).join(", ");
                let problem = format!("no such file or built-in scene; those are {names}");
                Err(Error::Invalid { field: name.display().to_string(), problem })
            }
            None => Source::read(name),
        }
    }
}

impl Source {
    pub fn of_scene(name: impl Into<PathBuf>, scene: Scene) -> Self {
        Self { name: name.into(), contents: Contents::Scene(Arc::new(scene)) }
    }

    /// Saves and recordings are known by their first bytes, whatever they are called.
    fn read(path: &Path) -> Result<Self> {
        let named = |error: std::io::Error| Error::from(error).in_file(path);
        let mut start = Vec::new();
        if path.is_file() {
            File::open(path).and_then(|file| file.take(64).read_to_end(&mut start)).map_err(named)?;
        }
        let contents = if Snapshot::recognises(&start) {
            Contents::Save(fs::read(path).map_err(named)?)
        } else if Recording::recognises(&start) {
            Contents::Recording(Recording::load(path)?)
        } else {
            Contents::Scene(Arc::new(Scene::load(path)?))
        };
        Ok(Self { name: path.to_owned(), contents })
    }

    pub fn scene(&self) -> Option<&Scene> {
        if let Contents::Scene(scene) = &self.contents { Some(scene) } else { None }
    }

    /// A scene with nothing but a camera and its tour. Without one, it frames most of what can move in `world`.
    pub fn tour(&self, world: &mut World) -> Result<Scene> {
        if let Some(scene) = self.scene() {
            return Ok(Scene { camera: Some(scene.camera_at(0.0)), tour: scene.tour.clone(), ..Scene::default() });
        }
        let bodies = world.bodies_blocking()?.into_iter();
        let moving = bodies.filter(|own| {
            world.element(own.id).is_some() || world.motion(own.handle).is_ok_and(|motion| motion != Motion::Fixed)
        });
        let places = Vec::from_iter(moving.map(|body| body.position));
        let [lower, upper] = [1, 49].map(|fiftieths| {
            Vec3::from([0, 1, 2].map(|axis| {
                let mut along = Vec::from_iter(places.iter().map(|place| place[axis]));
                along.sort_unstable_by(f32::total_cmp);
                along.get(along.len() * fiftieths / 50).copied().unwrap_or(0.0)
            }))
        });
        Ok(Scene { camera: Some(Camera::framing(lower - 2.0, upper + 2.0)), ..Scene::default() })
    }
}
