//! Convex hulls: simplified to a vertex limit, with their coplanar triangles merged into faces.

use glam::{Mat3, Vec3, vec3};

use super::{
    Outline, Row,
    polytope::{self, Face, Plane, Polytope},
    row,
};
use crate::model::{
    error::{Error, Result},
    mass::Distribution,
    shape::bounds_of,
};

/// The most vertices that a hull keeps. A larger cloud is simplified to this many.
pub const MOST_HULL_VERTICES: usize = 64;
/// Contacts use this many corners of a face at most.
const MOST_CORNERS: usize = 8;
/// A large cloud is first cut down to its farthest points in this many directions.
const DIRECTIONS: usize = 1024;

pub struct Hull {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

fn farthest(points: &[Vec3], score: impl Fn(Vec3) -> f32) -> Vec3 {
    let scored = points.iter().map(|&point| (score(point), point));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(Vec3::ZERO, |(_, point)| point)
}

/// Evenly spread, on a Fibonacci spiral.
fn direction(index: usize) -> Vec3 {
    let y = 1.0 - (2 * index + 1) as f32 / DIRECTIONS as f32;
    let (sine, cosine) = (index as f32 * std::f32::consts::PI * (3.0 - 5_f32.sqrt())).sin_cos();
    vec3(cosine, 0.0, sine) * (1.0 - y * y).sqrt() + Vec3::Y * y
}

/// Four points that span as much of the cloud as four can, unless it is flat.
fn tetrahedron(points: &[Vec3]) -> Option<Vec<Vec3>> {
    let any = *points.first()?;
    let first = farthest(points, |point| point.distance_squared(any));
    let second = farthest(points, |point| point.distance_squared(first));
    let third = farthest(points, |point| (point - first).cross(second - first).length_squared());
    let normal = (second - first).cross(third - first).try_normalize()?;
    let fourth = farthest(points, |point| (point - first).dot(normal).abs());
    ((fourth - first).dot(normal).abs() > (1e-5 * first.distance(second)).max(1e-5))
        .then(|| vec![first, second, third, fourth])
}

impl Hull {
    pub fn around(points: &[Vec3]) -> Result<Self> {
        let flat = || {
            Error::invalid(
                "",
                format_args!("must enclose a volume, but these {} points lie in one plane", points.len()),
            )
        };
        let mut kept = tetrahedron(points).ok_or_else(flat)?;
        let mut cloud = points.to_vec();
        if cloud.len() > DIRECTIONS {
            // Stretched by the bounds, so that a long thin cloud is sampled as evenly as a round one.
            let (lower, upper) = bounds_of(points);
            cloud = (0..DIRECTIONS)
                .map(|index| direction(index) / (upper - lower))
                .map(|way| farthest(points, |point| point.dot(way)))
                .collect();
        }
        let frame = Mat3::from_cols(kept[1] - kept[0], kept[2] - kept[0], kept[3] - kept[0]);
        let (origin, to_round) = (kept[0], frame.inverse() * frame.determinant().signum());
        let exact = |points: &[Vec3]| Self::exact(points, |point| to_round * (point - origin)).ok_or_else(flat);
        let mut hull = exact(&cloud)?;
        if hull.vertices.len() > MOST_HULL_VERTICES {
            // Grows from the tetrahedron by whichever point sticks out the farthest.
            cloud = hull.vertices;
            hull = exact(&kept)?;
            while kept.len() < MOST_HULL_VERTICES {
                let planes: Vec<(Vec3, f32)> = hull.planes().collect();
                let beyond =
                    |point| planes.iter().map(|(normal, offset)| normal.dot(point) - offset).fold(f32::MIN, f32::max);
                kept.push(farthest(&cloud, beyond));
                hull = exact(&kept)?;
            }
        }
        Ok(hull)
    }

    /// `stretch` makes the cloud roughly round, since parry takes a thin one for flat.
    fn exact(points: &[Vec3], stretch: impl Fn(Vec3) -> Vec3) -> Option<Self> {
        let stretched: Vec<Vec3> = points.iter().map(|&point| stretch(point)).collect();
        let (corners, triangles) = parry3d::transformation::try_convex_hull(&stretched).ok()?;
        let original = |corner: &Vec3| farthest(points, |point| -stretch(point).distance_squared(*corner));
        let hull = Self { vertices: corners.iter().map(original).collect(), triangles };
        (Distribution::enclosed_by(hull.corners()).mass > 0.0).then_some(hull)
    }

    pub fn corners(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.triangles.iter().map(|triangle| triangle.map(|index| self.vertices[index as usize]))
    }

    /// The largest triangle's first. Each is moved out to the farthest vertex.
    fn planes(&self) -> impl Iterator<Item = (Vec3, f32)> {
        let mut normals: Vec<Vec3> = self.corners().map(|[a, b, c]| (b - a).cross(c - a)).collect();
        normals.sort_by(|a, b| b.length_squared().total_cmp(&a.length_squared()));
        let units = normals.into_iter().filter_map(Vec3::try_normalize);
        units.map(|normal| (normal, normal.dot(farthest(&self.vertices, |vertex| vertex.dot(normal)))))
    }

    /// The vertices in a plane, counter-clockwise. Past `most`, those that add the least area are left out.
    fn face_in(&self, (normal, offset): (Vec3, f32), tolerance: f32, most: usize) -> Vec<u8> {
        let vertex = |index: u8| self.vertices[usize::from(index)];
        let mut face: Vec<u8> =
            (0..self.vertices.len() as u8).filter(|&index| offset - normal.dot(vertex(index)) <= tolerance).collect();
        polytope::sort_around(&mut face, normal, |&index| vertex(index));
        while face.len() > 3 {
            let corner = |place: usize| vertex(face[place % face.len()]);
            let area = |place: usize| {
                (corner(place) - corner(place + face.len() - 1)).cross(corner(place + 1) - corner(place)).dot(normal)
            };
            let least = (0..face.len()).min_by(|&a, &b| area(a).total_cmp(&area(b))).unwrap_or(0);
            if face.len() <= most && area(least) > 0.0 {
                break;
            }
            face.remove(least);
        }
        face
    }

    fn faces(&self, most_corners: usize) -> Vec<((Vec3, f32), Vec<u8>)> {
        let (lower, upper) = bounds_of(&self.vertices);
        let tolerance = 1e-4 * lower.distance(upper) + 1e-6 * lower.midpoint(upper).length();
        let mut faces: Vec<((Vec3, f32), Vec<u8>)> = Vec::new();
        for plane in self.planes() {
            let face = self.face_in(plane, tolerance, most_corners);
            let is_known = |(known, _): &((Vec3, f32), _)| known.0.dot(plane.0) > 0.999_999;
            if face.len() >= 3 && !faces.iter().any(is_known) {
                faces.push((plane, face));
            }
        }
        faces
    }

    pub fn polytope(&self) -> Polytope {
        let face = |((normal, offset), corners): (_, Vec<u8>)| Face {
            plane: Plane { normal, offset },
            corners: corners.into_iter().map(|index| self.vertices[usize::from(index)]).collect(),
        };
        Polytope { faces: self.faces(MOST_HULL_VERTICES).into_iter().map(face).collect() }
    }

    pub fn cook(&self) -> (Outline, Vec<Row>) {
        let outline = Outline::around(bounds_of(&self.vertices), Distribution::enclosed_by(self.corners()));
        let faces = self.faces(MOST_CORNERS);
        let mut rows = vec![[
            self.vertices.len() as u32,
            faces.len() as u32,
            self.triangles.len() as u32,
            (outline.distribution.mass as f32).to_bits(),
        ]];
        rows.extend(self.vertices.iter().map(|&vertex| row(vertex - outline.centre, 0)));
        for ((normal, offset), face) in faces {
            let [first, last] =
                bytemuck::cast::<[u8; MOST_CORNERS], _>(std::array::from_fn(|place| face[place.min(face.len() - 1)]));
            rows.push(row(normal, (offset - normal.dot(outline.centre)).to_bits()));
            rows.push([first, last, face.len() as u32, 0]);
        }
        let word = |&[a, b, c]: &[u32; 3]| a | b << 8 | c << 16;
        rows.extend(self.triangles.chunks(4).map(|four| std::array::from_fn(|place| four.get(place).map_or(0, word))));
        (outline, rows)
    }
}
