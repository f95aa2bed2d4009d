//! A scene being played: its world and its timeline.

use std::path::{Path, PathBuf};

use riprap::{
    Error, Event, Gpu, Result, World,
    scene::{Scene, Timeline},
};

/// A scene, and the file or built-in name that it came from.
#[derive(Clone)]
pub struct Source {
    pub name: PathBuf,
    pub scene: Scene,
}

impl Source {
    /// A file wins over a built-in scene of the same name. With no name, the default scene.
    pub fn open(name: Option<&Path>) -> Result<Self> {
        let names = || Scene::built_in_names();
        let name = name.or(names().next().map(Path::new)).unwrap_or(Path::new("")).to_owned();
        let scene = match name.to_str().and_then(Scene::built_in) {
            Some(scene) if !name.is_file() => scene,
            _ if name.extension().is_none() && !name.exists() => {
                let problem =
                    format!("no such file or built-in scene; those are {}", names().collect::<Vec<_>>().join(", "));
                return Err(Error::Invalid { field: name.display().to_string(), problem });
            }
            _ => Scene::load(&name)?,
        };
        Ok(Self { name, scene })
    }
}

pub struct Stage {
    pub world: World,
    timeline: Timeline,
    timeline_events: Vec<Event>,
}

impl Stage {
    pub fn new(source: &Source, gpu: &Gpu) -> Result<Self> {
        let world = source.scene.build(gpu).map_err(|error| error.in_file(&source.name))?;
        Ok(Self::playing(source, world))
    }

    /// Plays the scene's timeline on a world from elsewhere, from the step that it has reached.
    pub fn playing(source: &Source, world: World) -> Self {
        Self { world, timeline: Timeline::of(&source.scene), timeline_events: Vec::new() }
    }

    pub fn step_blocking(&mut self) -> Result<()> {
        self.timeline_events.extend(self.timeline.apply(&mut self.world));
        self.world.step_blocking()
    }

    pub fn is_at_rest_blocking(&mut self) -> Result<bool> {
        self.world.finish_blocking()?;
        Ok(self.timeline.is_over(self.world.step_count()) && self.world.is_at_rest())
    }

    pub fn advance(&mut self, elapsed: f32) -> Result<u32> {
        self.world.advance_with(elapsed, |world| {
            self.timeline_events.extend(self.timeline.apply(world));
            Ok(())
        })
    }

    /// The timeline's events, then the world's.
    pub fn poll(&mut self) -> Result<Vec<Event>> {
        let mut events = std::mem::take(&mut self.timeline_events);
        events.append(&mut self.world.poll()?);
        Ok(events)
    }
}
