//! The boxes and colours that overlays are made of.

use bytemuck::{Pod, Zeroable};
use riprap::{
    ColliderHandle, ElementInfo,
    glam::{Quat, Vec3},
};

/// A colour in sRGB, which black leaves as it is, and a size out of 255.
pub type Tint = [u8; 4];
pub const UNTINTED: Tint = [0, 0, 0, u8::MAX];

/// A box in a collider's frame: `Mark` in `shaders/viewer/marks.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct Mark {
    rotation: [f32; 4],
    position: Vec3,
    half_extents: Vec3,
    slot: u32,
    tint: Tint,
}

pub fn heat(share: f32) -> Tint {
    let stops = [[50, 100, 210], [60, 190, 190], [110, 205, 80], [250, 205, 50], [230, 45, 35]];
    let place = 4.0 * share.clamp(0.0, 0.9999);
    let [low, high] = [0, 1].map(|next| Vec3::from(stops[place as usize + next].map(|channel: u8| f32::from(channel))));
    low.lerp(high, place.fract()).extend(255.0).as_u8vec4().into()
}

impl Mark {
    pub fn in_world(position: Vec3, rotation: Quat, half_extents: Vec3, tint: Tint) -> Self {
        Self { rotation: rotation.into(), position, half_extents, slot: 0, tint }
    }

    /// The same box in the frame of a collider.
    pub fn following(self, collider: ColliderHandle) -> Self {
        Self { slot: collider.slot(), ..self }
    }

    /// Takes the box in the structure's frame.
    pub fn on(element: &ElementInfo, position: Vec3, rotation: Quat, half_extents: Vec3, tint: Tint) -> Self {
        let inverse = element.rotation.inverse();
        let (position, rotation) = (inverse * (position - element.centre), (inverse * rotation).into());
        Self { rotation, position, half_extents, slot: element.collider.slot(), tint }
    }
}

/// The edges of a box about the origin, as bars of this half width. A flat box has four.
pub fn edges(half: Vec3, middle: Vec3, line: f32, tint: Tint) -> impl Iterator<Item = Mark> {
    let all = (0..3).filter(move |&axis| half[axis] > 0.0).flat_map(|axis| (0..4).map(move |corner| (axis, corner)));
    all.map(move |(axis, corner)| {
        let side = |step: usize| Vec3::AXES[(axis + step) % 3] * if corner & step == 0 { -1.0 } else { 1.0 };
        Mark::in_world(middle + half * (side(1) + side(2)), Quat::IDENTITY, half * Vec3::AXES[axis] + line, tint)
    })
}
