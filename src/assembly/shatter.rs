//! Cuts a convex shape into the pieces that its material breaks into.

use std::sync::{Arc, OnceLock};

use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::{
    geometry::{
        self, Outline, Row,
        polytope::{Plane, Polytope},
    },
    model::{
        breaking::{Fracture, Fragments, PartDef},
        shape::{Shape, bounds_of},
    },
};

/// Each shape breaks in this many ways, so that pieces share their hulls.
const VARIANTS: u64 = 3;
/// Patterns that are remembered.
const MOST_KNOWN: usize = 4096;
/// No cut takes off less than this share of the least length.
const THINNEST_SHARE: f32 = 0.05;

/// Remembers patterns, which depend on nothing but their key.
#[derive(Default)]
pub struct Patterns(FxHashMap<(u64, Fragments, u32, u64), Arc<Pattern>>);

/// It is worked out by the first thread that asks.
pub struct Pattern {
    whole: Shape,
    fracture: Fracture,
    seed: u64,
    pieces: OnceLock<Vec<Piece>>,
}

/// With its hull ready for the GPU.
pub type Piece = (PartDef, (Outline, Vec<Row>));

impl Pattern {
    /// None for a shape that is too small to break.
    pub fn pieces(&self) -> &[Piece] {
        self.pieces.get_or_init(|| {
            let cook = |part: PartDef| Some((geometry::cook(&part.shape, Default::default()).ok()?, part));
            let cooked = shatter(&self.whole, self.fracture, self.seed).into_iter().filter_map(cook);
            cooked.map(|(cooked, part)| (part, cooked)).collect()
        })
    }
}

impl Patterns {
    /// `luck` picks the variant.
    pub fn of(&mut self, shape: &Shape, fracture: Fracture, luck: u64) -> Arc<Pattern> {
        if self.0.len() >= MOST_KNOWN {
            self.0.clear();
        }
        let (lower, upper) = shape.bounds();
        let form = match shape {
            Shape::Hull { points } => geometry::fingerprint(points, &[]),
            Shape::Box { .. } => geometry::fingerprint(&[lower, upper], &[]),
            Shape::Cylinder { .. } => geometry::fingerprint(&[upper, lower], &[]),
            _ => geometry::fingerprint(&[upper], &[]),
        };
        let variant = luck % VARIANTS;
        let key = (form, fracture.into, fracture.smallest.to_bits(), variant);
        let new = || Pattern { whole: shape.clone(), fracture, seed: form ^ variant, pieces: OnceLock::new() }.into();
        Arc::clone(self.0.entry(key).or_insert_with(new))
    }
}

/// Whether a box of these half extents is large enough to be cut.
pub fn can_shatter(half: Vec3, fracture: Fracture) -> bool {
    half.max_element() >= fracture.smallest
}

fn size_of(piece: &Polytope) -> (Vec3, Vec3) {
    let (lower, upper) = bounds_of(&Vec::from_iter(piece.corners()));
    (lower.midpoint(upper), upper - lower)
}

fn cut_through(piece: &Polytope, fracture: Fracture, random: &mut fastrand::Rng) -> Plane {
    let size = size_of(piece).1;
    let mut spread = || 2.0 * random.f32() - 1.0;
    let skew = Vec3::new(spread(), spread(), spread());
    let longest = Vec3::AXES[size.max_position()];
    let crosswise = size * (1.0 - longest);
    let normal = match fracture.into {
        // Along the grain, until the piece is a sliver.
        Fragments::Splinters if crosswise.max_element() > (0.2 * size.max_element()).max(0.5 * fracture.smallest) => {
            Vec3::AXES[crosswise.max_position()] + skew * 0.15
        }
        Fragments::Splinters => longest + skew * 0.9,
        Fragments::Shards => longest + skew * 1.2 * (1.0 - longest - Vec3::AXES[size.min_position()]).max(Vec3::ZERO),
        Fragments::Chunks => longest + skew * 0.45,
    };
    let offset = 0.12 * spread() * size;
    Plane::through(piece.distribution().centre.as_vec3() + offset, normal.normalize())
}

fn shatter(shape: &Shape, fracture: Fracture, seed: u64) -> Vec<PartDef> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut pieces = vec![Polytope::of(shape)];
    pieces.retain(|whole| !whole.faces.is_empty());
    let cuts = if fracture.into == Fragments::Shards { 7 } else { 5 };
    for _ in 0..cuts {
        let lengths = pieces.iter().map(|piece| size_of(piece).1).enumerate();
        let breakable = lengths.filter(|&(_, size)| can_shatter(size / 2.0, fracture));
        let Some((largest, _)) = breakable.max_by(|a, b| a.1.element_product().total_cmp(&b.1.element_product()))
        else {
            break;
        };
        let plane = cut_through(&pieces[largest], fracture, &mut random);
        let halves = [plane, plane.flipped()].map(|plane| pieces[largest].below(plane));
        let (low, high) = pieces[largest].span(plane.normal);
        if (plane.offset - low).min(high - plane.offset) > THINNEST_SHARE * fracture.smallest {
            pieces.swap_remove(largest);
            pieces.extend(halves);
        }
    }
    let part = |piece: &Polytope| {
        let (middle, size) = size_of(piece);
        let mut points: Vec<Vec3> = Vec::new();
        for corner in piece.corners().map(|corner| corner - middle) {
            if points.iter().all(|known| known.distance(corner) > 1e-4 * size.length()) {
                points.push(corner);
            }
        }
        PartDef::new(Shape::hull(points), middle)
    };
    pieces.iter().filter(|_| pieces.len() > 1).map(part).collect()
}
