//! Reads the triangles of a glTF or GLB file.

use std::{fs, path::Path};

use glam::{Mat4, Vec3};
use gltf::mesh::Mode;

use crate::model::{
    check,
    error::{Error, Result, Within},
    shape::{ModelUse, Shape},
};

/// Nodes visited, counting each use of a shared one. It also ends a file whose nodes form a loop.
const MOST_NODES: usize = 1 << 20;

#[derive(Default)]
struct Triangles {
    vertices: Vec<Vec3>,
    indices: Vec<[u32; 3]>,
}

fn corrupt(problem: impl std::fmt::Display) -> Error {
    Error::invalid("glTF", problem)
}

impl Shape {
    /// The triangles of a glTF or GLB file's default scene, with its nodes' transforms, times `scale`.
    pub fn load(path: impl AsRef<Path>, used_as: ModelUse, scale: f32) -> Result<Self> {
        check::positive("scale", scale, 1e-6..=1e6)?;
        let path = path.as_ref();
        let convert = |Triangles { vertices, indices }| {
            let shape = match used_as {
                ModelUse::Mesh => Self::mesh(vertices, indices),
                ModelUse::Hull => Self::hull(vertices),
                ModelUse::Concave => Self::concave(vertices, indices),
            };
            shape.check().map(|()| shape)
        };
        read(path, scale).and_then(convert).map_err(|error| error.in_file(path))
    }
}

/// Reads each of a scene's models once.
pub struct Models<'a> {
    folder: &'a Path,
    loaded: Vec<(Shape, Shape)>,
}

impl<'a> Models<'a> {
    pub fn in_folder(folder: &'a Path) -> Self {
        Self { folder, loaded: Vec::new() }
    }

    /// Replaces each model in a shape by its triangles.
    pub fn load_into(&mut self, shape: &mut Shape) -> Result<()> {
        if let Some((_, loaded)) = self.loaded.iter().find(|(model, _)| model == shape) {
            *shape = loaded.clone();
        }
        match shape {
            Shape::Model { file, used_as, scale } => {
                let loaded = Shape::load(self.folder.join(file), *used_as, scale.unwrap_or(1.0));
                let loaded = loaded.map_err(|error| Error::invalid("model", error))?;
                self.loaded.push((std::mem::replace(shape, loaded.clone()), loaded));
                Ok(())
            }
            Shape::Compound { parts } => (0..).zip(parts).try_for_each(|(index, part): (usize, _)| {
                self.load_into(&mut part.shape).within(format_args!("compound.parts[{index}].shape"))
            }),
            _ => Ok(()),
        }
    }
}

/// The glTF reader panics on a GLB length that is shorter than its header, and on positions that name no accessor.
fn parse(bytes: &[u8]) -> Result<gltf::Gltf> {
    let declared = bytes.get(8..12).filter(|_| bytes.starts_with(b"glTF")).map(bytemuck::pod_read_unaligned::<u32>);
    if declared.is_some_and(|length| length < 12) {
        return Err(corrupt("its header gives an impossible length"));
    }
    let gltf::Gltf { document, blob } = gltf::Gltf::from_slice_without_validation(bytes).map_err(corrupt)?;
    let json = document.into_json();
    let mut attributes =
        json.meshes.iter().flat_map(|mesh| &mesh.primitives).flat_map(|primitive| primitive.attributes.values());
    if let Some(accessor) = attributes.find(|accessor| accessor.value() >= json.accessors.len()) {
        return Err(corrupt(format_args!("a mesh names accessor {accessor}, which does not exist")));
    }
    Ok(gltf::Gltf { document: gltf::Document::from_json(without_looks(json)).map_err(corrupt)?, blob })
}

/// Extensions for materials and textures do not change the triangles, so they need not be understood.
fn without_looks(mut json: gltf::json::Root) -> gltf::json::Root {
    json.extensions_required.retain(|name| !["material", "texture", "light"].iter().any(|word| name.contains(word)));
    json
}

fn read(path: &Path, scale: f32) -> Result<Triangles> {
    let bytes = fs::read(path)?;
    let gltf::Gltf { document, blob } = parse(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes))?;
    let buffers = gltf::import_buffers(&document, path.parent(), blob)
        .map_err(|error| corrupt(format_args!("a buffer cannot be read: {error}")))?;
    let scene = document.default_scene().or(document.scenes().next()).ok_or_else(|| corrupt("it has no scene"))?;

    let mut all = Triangles::default();
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, Mat4::from_scale(Vec3::splat(scale)))).collect();
    for _ in 0..MOST_NODES {
        let Some((node, parent)) = waiting.pop() else { return Ok(all) };
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        for primitive in node.mesh().iter().flat_map(gltf::Mesh::primitives) {
            all.add(&primitive, &buffers, transform)?;
        }
        waiting.extend(node.children().map(|child| (child, transform)));
        check::between("its nodes", waiting.len(), 0..=MOST_NODES)?;
    }
    Err(corrupt(format_args!("its nodes form a loop, or are more than {MOST_NODES}")))
}

/// The glTF reader trusts an accessor's type and extent, and panics if they are wrong.
fn check_accessor(accessor: &gltf::Accessor, is_position: bool) -> Result<()> {
    use gltf::accessor::{DataType, Dimensions};
    let has_type = match (accessor.dimensions(), accessor.data_type()) {
        (Dimensions::Vec3, DataType::F32) => is_position,
        (Dimensions::Scalar, DataType::U8 | DataType::U16 | DataType::U32) => !is_position,
        _ => false,
    };
    let stride = accessor.view().and_then(|view| view.stride()).unwrap_or(accessor.size());
    if has_type && stride >= accessor.size() && (1..=3 * check::MOST_TRIANGLES).contains(&accessor.count()) {
        return Ok(());
    }
    Err(corrupt(format_args!("accessor {} has the wrong type, stride or count", accessor.index())))
}

impl Triangles {
    /// Points and lines are left out.
    fn add(&mut self, primitive: &gltf::Primitive, buffers: &[gltf::buffer::Data], transform: Mat4) -> Result<()> {
        if !matches!(primitive.mode(), Mode::Triangles | Mode::TriangleStrip | Mode::TriangleFan) {
            return Ok(());
        }
        primitive.get(&gltf::Semantic::Positions).map(|accessor| check_accessor(&accessor, true)).transpose()?;
        primitive.indices().map(|accessor| check_accessor(&accessor, false)).transpose()?;
        let reader = primitive.reader(|buffer| buffers.get(buffer.index()).map(|data| &data[..]));
        let positions = reader.read_positions().ok_or_else(|| corrupt("a mesh's positions are missing or cut off"))?;
        let first = self.vertices.len() as u32;
        self.vertices.extend(positions.map(|position| transform.transform_point3(position.into())));
        let count = self.vertices.len() as u32 - first;
        let order: Vec<u32> = match (primitive.indices(), reader.read_indices()) {
            (None, _) => (0..count).collect(),
            (_, Some(indices)) => indices.into_u32().collect(),
            (_, None) => return Err(corrupt("a mesh's indices are cut off")),
        };
        if let Some(index) = order.iter().find(|&&index| index >= count) {
            return Err(corrupt(format_args!("a mesh has the index {index}, but only {count} vertices")));
        }

        let corners = (0..order.len().saturating_sub(2)).filter_map(|at| match primitive.mode() {
            Mode::TriangleStrip => Some([at, at + 1 + at % 2, at + 2 - at % 2]),
            Mode::TriangleFan => Some([0, at + 1, at + 2]),
            _ => (at % 3 == 0).then_some([at, at + 1, at + 2]),
        });
        let is_mirrored = transform.determinant() < 0.0;
        let wound = corners.map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] });
        self.indices.extend(wound.map(|triangle| triangle.map(|at| first + order[at])));
        check::between("its triangles", self.indices.len().max(self.vertices.len() / 3), 0..=check::MOST_TRIANGLES)
    }
}
