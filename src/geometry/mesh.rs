//! Triangle meshes: a tree of bounds over the triangles, and how the surface goes on past each edge.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::{Outline, Row, row};
use crate::model::{
    error::{Error, Result},
    mass::Distribution,
    shape::bounds_of,
};

type Triangle = [Vec3; 3];

/// A triangle has no use if it is thinner than this share of its length.
const THINNEST: f32 = 1e-6;

fn is_degenerate([a, b, c]: &Triangle) -> bool {
    let longest = a.distance_squared(*b).max(b.distance_squared(*c)).max(c.distance_squared(*a));
    (b - a).cross(c - a).length() <= (THINNEST * longest).max(1e-12)
}

pub fn cook(vertices: &[Vec3], indices: &[[u32; 3]]) -> Result<(Outline, Vec<Row>)> {
    let mut triangles: Vec<Triangle> =
        indices.iter().map(|triangle| triangle.map(|index| vertices[index as usize])).collect();
    let outline = Outline::around(bounds_of(triangles.as_flattened()), Distribution::EMPTY);
    triangles.as_flattened_mut().iter_mut().for_each(|corner| *corner -= outline.centre);
    triangles.retain(|triangle| !is_degenerate(triangle));
    if triangles.is_empty() {
        return Err(Error::invalid("", "must hold a triangle with an area"));
    }

    let mut rows = vec![[2 * triangles.len() as u32 - 1, 0, 0, 0]];
    add_node(&mut rows, &mut triangles, 0);
    let neighbours = tips_by_edge(&triangles);
    for triangle in &triangles {
        rows.extend((0..3).map(|edge| row(triangle[edge], pack_unit(wing(triangle, edge, &neighbours)))));
    }
    Ok((outline, rows))
}

/// Splits at the median, and reorders the triangles as the leaves come. `first` is their place among all.
fn add_node(rows: &mut Vec<Row>, triangles: &mut [Triangle], first: u32) {
    let (lower, upper) = bounds_of(triangles.as_flattened());
    let after = (rows.len() / 2 + 2 * triangles.len() - 1) as u32;
    rows.extend([row(lower, after), row(upper, if triangles.len() == 1 { first + 1 } else { 0 })]);
    if triangles.len() > 1 {
        let (axis, middle) = ((upper - lower).max_position(), triangles.len() / 2);
        let along = |[a, b, c]: &Triangle| a[axis] + b[axis] + c[axis];
        triangles.select_nth_unstable_by(middle, |a, b| along(a).total_cmp(&along(b)));
        let (near, far) = triangles.split_at_mut(middle);
        add_node(rows, near, first);
        add_node(rows, far, first + middle as u32);
    }
}

/// By position, since exporters repeat a vertex wherever its normal or texture changes.
type EdgeKey = [[u32; 3]; 2];

fn key_of(triangle: &Triangle, edge: usize) -> EdgeKey {
    let mut key = [edge, (edge + 1) % 3].map(|corner| (triangle[corner] + 0.0).to_array().map(f32::to_bits));
    key.sort_unstable();
    key
}

/// The far corners of the first two different triangles on each edge.
fn tips_by_edge(triangles: &[Triangle]) -> HashMap<EdgeKey, [Vec3; 2]> {
    let mut tips = HashMap::with_capacity(triangles.len() * 3 / 2);
    for (triangle, edge) in triangles.iter().flat_map(|triangle| (0..3).map(move |edge| (triangle, edge))) {
        let tip = triangle[(edge + 2) % 3];
        let known = tips.entry(key_of(triangle, edge)).or_insert([tip; 2]);
        if known[0] == known[1] {
            known[1] = tip;
        }
    }
    tips
}

/// See `Triangle` in `shaders/shapes/convex.wgsl`. With no neighbour, the tip is the triangle's own.
fn wing(triangle: &Triangle, edge: usize, tips: &HashMap<EdgeKey, [Vec3; 2]>) -> Vec2 {
    let [start, end, own] = [0, 1, 2].map(|step| triangle[(edge + step) % 3]);
    let tip = tips[&key_of(triangle, edge)].into_iter().find(|&tip| tip != own).unwrap_or(own);
    let normal = (end - start).cross(own - start).normalize();
    Vec2::new((tip - start).dot((end - start).cross(normal).normalize()), (tip - start).dot(normal))
        .normalize_or(Vec2::NEG_X)
}

fn pack_unit(vector: Vec2) -> u32 {
    bytemuck::cast((vector * f32::from(i16::MAX)).round().to_array().map(|component| component as i16))
}
