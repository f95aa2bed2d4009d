//! Reads scene files, and makes scenes of models.

use std::{ffi::OsStr, fs, path::Path};

use super::{Camera, Scene, model_file};
use crate::model::{
    blueprint::{Blueprint, Voxels},
    body::BodyDef,
    check,
    error::{Error, Result, Within},
    shape::{ModelUse, Shape},
    structure::StructureDef,
};

const LARGEST_FILE: u64 = 2 << 30;

/// Its top is at `level`.
fn ground(level: f32) -> BodyDef {
    BodyDef::new(0, Shape::cuboid(1000.0, 1.0, 1000.0)).at([0.0, level - 1.0, 0.0]).fixed().made_of("soil")
}

impl Scene {
    /// Reads a scene file, and the models that it names. A `.vox` file gives a structure on the ground, and a
    /// `.gltf` or `.glb` file a fixed mesh on it.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        match path.extension().and_then(OsStr::to_str).map(str::to_lowercase).as_deref() {
            Some("vox") => Self::of_voxels(path),
            Some("gltf" | "glb") => Self::of_mesh(path),
            _ => Self::of_json(path),
        }
    }

    fn of_voxels(path: &Path) -> Result<Self> {
        let model =
            StructureDef::from_blueprint(1, Blueprint::Voxels(Voxels { file: path.into(), ..Voxels::default() }));
        Ok(Self {
            description: "A voxel model in concrete. Throw things at it, or blast it.".to_owned(),
            bodies: vec![ground(0.0)],
            structures: vec![StructureDef { reserve: Some(2.0), ..model.expanded()? }],
            ..Self::default()
        })
    }

    fn of_mesh(path: &Path) -> Result<Self> {
        let shape = Shape::load(path, ModelUse::Mesh, 1.0)?;
        let (lower, upper) = shape.bounds();
        Ok(Self {
            description: "A fixed mesh. Throw things at it, or walk on it.".to_owned(),
            camera: Some(Camera::framing(lower, upper)),
            bodies: vec![ground(lower.y - 0.01), BodyDef::new(1, shape).fixed().made_of("concrete")],
            ..Self::default()
        })
    }

    fn of_json(path: &Path) -> Result<Self> {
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
}
