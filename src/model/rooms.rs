//! Rooms and light, as they are read back.

use glam::IVec2;
use serde::Serialize;

/// One storey of a building, on its [`Tiles`](crate::Tiles).
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Storey {
    /// 0 for the one that starts at the structure's origin.
    pub level: i32,
    /// The x and z of the first of `tiles`.
    pub first: IVec2,
    /// How many of `tiles` make a row along x.
    pub width: u32,
    /// Row by row.
    #[serde(skip)]
    pub tiles: Vec<Tile>,
    /// In the order of their first tiles.
    pub rooms: Vec<Room>,
}

/// An area that is closed by walls and doors.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Room {
    /// The x and z of its first tile.
    pub first: IVec2,
    /// How many tiles it has.
    pub tiles: u32,
    /// Whether every one of them is roofed.
    pub indoors: bool,
}

/// One tile of a storey. The default is open ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tile {
    /// What stands on it at half the storey's height.
    pub kind: TileKind,
    /// Whether anything is above its middle.
    pub roofed: bool,
    /// Its room's place in [`Storey::rooms`].
    pub room: Option<u32>,
    /// How light it is.
    pub light: Light,
}

/// What stands on a tile.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum TileKind {
    /// Nothing.
    #[default]
    Open,
    /// It closes a room, but not to light.
    OpenDoor,
    /// It closes a room, and is dark.
    ClosedDoor,
    /// So does a wall, a column or a pane.
    Wall,
}

/// How light a tile is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Light {
    /// It has no roof.
    #[default]
    Lit,
    /// It is roofed, and one of its four neighbours is lit.
    SoftDarkness,
    /// Any other roofed tile, and every wall and closed door.
    HardDarkness,
}

impl Storey {
    /// The tile at that x and z.
    pub fn tile(&self, at: impl Into<IVec2>) -> Tile {
        let offset = at.into().as_i64vec2() - self.first.as_i64vec2();
        let width = i64::from(self.width);
        let index = usize::try_from(offset.y * width + offset.x).ok().filter(|_| (0..width).contains(&offset.x));
        index.and_then(|index| self.tiles.get(index)).copied().unwrap_or_default()
    }
}
