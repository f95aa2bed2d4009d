//! A camera that orbits a point.

use riprap::{
    glam::{Mat3, Mat4, Vec2, Vec3, camera::rh},
    scene::Camera,
};

/// Vertical, in radians.
const FIELD_OF_VIEW: f32 = 0.75;
const STEEPEST: f32 = 1.55;
/// In 1/s.
const CHASE_RATE: f32 = 2.0;
const RADIANS_PER_POINT: f32 = 0.006;

#[derive(Clone, Copy)]
pub struct Orbit {
    pub target: Vec3,
    pub distance: f32,
    yaw: f32,
    pitch: f32,
}

impl Orbit {
    pub fn looking(Camera { eye, target }: Camera) -> Self {
        let offset = eye - target;
        let pitch = offset.y.atan2(offset.x.hypot(offset.z)).clamp(-STEEPEST, STEEPEST);
        Self { target, distance: offset.length().max(0.01), yaw: offset.x.atan2(offset.z), pitch }
    }

    fn axes(&self) -> Mat3 {
        Mat3::from_rotation_y(self.yaw) * Mat3::from_rotation_x(-self.pitch)
    }

    /// Looks at a point, and swings round behind a heading over the `elapsed` time, in s.
    pub fn chase(&mut self, target: Vec3, heading: Vec3, elapsed: f32) {
        let behind = Vec2::from_angle(self.yaw).angle_to(-Vec2::new(heading.z, heading.x).normalize_or(Vec2::X));
        (self.target, self.yaw) = (target, self.yaw + behind * (1.0 - (-CHASE_RATE * elapsed).exp()));
    }

    /// Takes a way to the right, in x, and ahead, in y, to a level one in the world.
    pub fn level_way(&self, way: Vec2) -> Vec3 {
        Mat3::from_rotation_y(self.yaw) * Vec3::new(way.x, 0.0, -way.y)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.axes().z_axis * self.distance
    }

    /// Takes (x, y, 1), with x and y from -1 to 1 across the picture, to the ray through that point.
    pub fn rays(&self, aspect: f32) -> Mat3 {
        let height = (FIELD_OF_VIEW / 2.0).tan();
        self.axes() * Mat3::from_diagonal(Vec3::new(height * aspect, height, -1.0))
    }

    /// Depth runs from 1 at the near plane to 0 at infinity.
    pub fn world_to_clip(&self, aspect: f32) -> Mat4 {
        let lens = rh::proj::directx::perspective_infinite_reverse(FIELD_OF_VIEW, aspect, self.distance / 500.0);
        lens * rh::view::look_at_mat4(self.eye(), self.target, Vec3::Y)
    }

    /// `drag` is in screen points, with y downward.
    pub fn turn(&mut self, drag: Vec2) {
        self.yaw -= drag.x * RADIANS_PER_POINT;
        self.pitch = (self.pitch + drag.y * RADIANS_PER_POINT).clamp(-STEEPEST, STEEPEST);
    }

    /// `drag` is in picture heights, with y downward.
    pub fn pan(&mut self, drag: Vec2) {
        self.target += self.rays(1.0) * Vec3::new(-drag.x, drag.y, 0.0) * (2.0 * self.distance);
    }

    pub fn zoom(&mut self, factor: f32) {
        self.distance = (self.distance / factor).clamp(0.05, 1e5);
    }
}
