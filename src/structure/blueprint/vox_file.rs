//! Reads the voxels of a MagicaVoxel file, where its scene graph puts them.

use std::{fs, path::Path};

use dot_vox::{Dict, DotVoxData, Model, Rotation, SceneNode};
use glam::{DAffine3, DVec3, IVec3, Mat3};

use crate::model::{
    check,
    error::{Error, Result},
};

const LARGEST_FILE: u64 = 1 << 30;
/// Both count each use of a shared node or model. The first also ends a file whose nodes form a loop.
const MOST_NODES: usize = 1 << 20;
const MOST_VOXELS: usize = 1 << 27;
/// In voxels.
const FARTHEST: f64 = (1 << 20) as f64;

pub struct VoxFile {
    data: DotVoxData,
    /// Places among the models.
    placed: Vec<(usize, DAffine3)>,
}

fn corrupt(problem: impl std::fmt::Display) -> Error {
    Error::invalid("vox", format_args!("the file is corrupt: {problem}"))
}

/// dot_vox passes over a chunk that it cannot read, so they are counted here: models, then nodes.
fn count_chunks(bytes: &[u8]) -> Option<[usize; 2]> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let mut rest = bytes.get(20 + word(bytes, 12)?..)?.get(..word(bytes, 16)?)?;
    let mut counts = [0; 2];
    while !rest.is_empty() {
        counts[0] += usize::from(rest.starts_with(b"XYZI"));
        counts[1] += usize::from([b"nTRN", b"nGRP", b"nSHP"].iter().any(|name| rest.starts_with(*name)));
        rest = rest.get(12 + word(rest, 4)?..).filter(|_| word(rest, 8) == Some(0))?;
    }
    Some(counts)
}

fn transform_of(frame: &dot_vox::Frame) -> Result<DAffine3> {
    let code = frame.attributes.get("_r").map_or(Some(4), |text| text.parse::<u8>().ok());
    let code = code.filter(|code| code & 3 != 3 && code >> 2 & 3 != 3 && code & 3 != code >> 2 & 3);
    let axes = Rotation::from_byte(code.ok_or_else(|| corrupt("a node has no valid rotation"))?).to_cols_array_2d();
    let shift = frame.position().map_or(IVec3::ZERO, |at| IVec3::new(at.x, at.y, at.z));
    Ok(DAffine3::from_mat3_translation(Mat3::from_cols_array_2d(&axes).as_dmat3(), shift.as_dvec3()))
}

fn place_models(data: &DotVoxData) -> Result<Vec<(usize, DAffine3)>> {
    if data.scenes.is_empty() {
        return Ok((0..data.models.len()).map(|model| (model, DAffine3::IDENTITY)).collect());
    }
    let is_hidden = |attributes: &Dict| attributes.get("_hidden").is_some_and(|value| value == "1");
    let (mut placed, mut open) = (Vec::new(), vec![(0, DAffine3::IDENTITY)]);
    let mut visits = 1;
    while let Some((node, outer)) = open.pop() {
        let before = open.len();
        match data.scenes.get(node as usize).ok_or_else(|| corrupt(format_args!("it has no node {node}")))? {
            SceneNode::Transform { attributes, frames, child, layer_id } => {
                if !is_hidden(attributes) && !data.layers.get(*layer_id as usize).is_some_and(dot_vox::Layer::hidden) {
                    open.push((*child, outer * frames.first().map_or(Ok(DAffine3::IDENTITY), transform_of)?));
                }
            }
            SceneNode::Group { children, .. } => open.extend(children.iter().rev().map(|&child| (child, outer))),
            SceneNode::Shape { models, .. } => {
                placed.extend(models.first().map(|model| (model.model_id as usize, outer)))
            }
        }
        visits += open.len() - before;
        if visits > MOST_NODES || outer.translation.abs().max_element() > FARTHEST {
            return Err(corrupt("its nodes form a loop, or reach too far"));
        }
    }
    Ok(placed)
}

impl VoxFile {
    pub fn load(path: &Path) -> Result<Self> {
        check::between("the file's size in bytes", fs::metadata(path)?.len(), 0..=LARGEST_FILE)?;
        let bytes = fs::read(path)?;
        if !bytes.starts_with(b"VOX ") {
            return Err(Error::invalid("vox", "this is not a MagicaVoxel file"));
        }
        let counts = count_chunks(&bytes).ok_or_else(|| corrupt("it is cut off, or a chunk has the wrong length"))?;
        let data = dot_vox::load_bytes(&bytes).map_err(corrupt)?;
        if counts != [data.models.len(), data.scenes.len()] {
            return Err(corrupt("a model or a node cannot be read"));
        }
        let is_inside = |model: &Model| {
            model.voxels.iter().all(|own| {
                u32::from(own.x) < model.size.x && u32::from(own.y) < model.size.y && u32::from(own.z) < model.size.z
            })
        };
        if !data.models.iter().all(is_inside) {
            return Err(corrupt("a model has voxels outside its size"));
        }
        let placed = place_models(&data)?;
        let mut voxels = 0;
        for &(model, _) in &placed {
            voxels +=
                data.models.get(model).ok_or_else(|| corrupt(format_args!("it has no model {model}")))?.voxels.len();
        }
        check::between("the count of voxels", voxels, 1..=MOST_VOXELS)?;
        Ok(Self { data, placed })
    }

    /// Each voxel's place, with y up, and its colour number. Where two share a place, the later one counts.
    pub fn voxels(&self) -> impl Iterator<Item = (IVec3, u8)> {
        self.placed.iter().flat_map(|&(model, transform)| {
            let Model { size, voxels } = &self.data.models[model];
            // A model turns about the corner nearest to its middle.
            let pivot = glam::UVec3::new(size.x, size.y, size.z).min(glam::UVec3::splat(256)) / 2;
            voxels.iter().map(move |voxel| {
                let own = DVec3::new(voxel.x.into(), voxel.y.into(), voxel.z.into()) - pivot.as_dvec3();
                let at = transform.transform_point3(own + 0.5);
                (DVec3::new(at.x, at.z, -at.y).floor().as_ivec3(), voxel.i + 1)
            })
        })
    }

    /// In sRGB.
    pub fn color(&self, number: u8) -> [u8; 3] {
        self.data.palette.get(usize::from(number) - 1).map_or([128; 3], |color| [color.r, color.g, color.b])
    }
}
