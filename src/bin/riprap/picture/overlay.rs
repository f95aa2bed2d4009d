//! The overlays, and those of them that tint colliders: loads, bonds, rooms, light and islands.

use std::collections::HashMap;

use riprap::{
    BondState, ElementInfo, Light, Pending, Result, Storey, Tile, TileKind, Tiles, World,
    glam::{IVec2, Quat, Vec3},
};

use super::marks::{Mark, Tint, heat};

/// Elements are drawn at this share of their size, so that the bonds show between them.
const SHRUNK: u8 = 150;
/// How high above its storey's base a tile is marked, as a share of its height: clear of the walls.
const MARK_HEIGHT: f32 = 1.01;

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Overlay {
    /// Each thing's own colour
    #[default]
    Materials,
    /// Each contact's deepest point and normal: blue when just touching, red at 1 cm deep
    Contacts,
    /// A colour for each group of bodies that touch or are joined
    Islands,
    /// Sleeping bodies in blue
    Sleep,
    /// The box around each collider: orange while awake
    Bounds,
    /// Each element by its worst bond: blue without load, red at its strength
    Load,
    /// Each bond, in the same colours
    Bonds,
    /// One storey's rooms: warm indoors, blue outdoors
    Rooms,
    /// One storey's tiles: yellow if lit, grey in soft darkness, black in hard darkness
    Light,
    /// A level slice through the latest blast: blue at 0.3 kPa, red at 100, violet for suction
    Pressure,
    /// Collapse cubes: yellow around the solid part, blue around the square of tiles
    Cubes,
    /// Posts that rise from what floats: yellow from the centre of buoyancy, red from the centre of mass
    Buoyancy,
}

#[derive(Default)]
pub struct Markings {
    /// By collider slot.
    pub tints: HashMap<u32, Tint>,
    pub marks: Vec<Mark>,
}

/// Keeps the markings up to date, without waiting for the statics.
#[derive(Default)]
pub struct Surveyor {
    pub markings: Markings,
    /// What they were made for: the overlay, the storey, the step and the world's revision.
    subject: Option<(Overlay, i32, u64, u64)>,
    bonds: Option<Pending<Result<Vec<BondState>>>>,
}

impl Markings {
    fn of_bonds(world: &World, bonds: &[BondState], overlay: Overlay) -> Self {
        let (mut worst, mut markings) = (HashMap::<u32, f32>::new(), Self::default());
        for bond in bonds {
            let [Some(first), Some(second)] = bond.ids.map(|id| world.element(id)) else { continue };
            for end in [&first, &second].into_iter().filter(|end| !end.anchored) {
                worst.entry(end.collider.slot()).and_modify(|own| *own = own.max(bond.share)).or_insert(bond.share);
            }
            if overlay == Overlay::Bonds && first.body == second.body {
                let along =
                    |end: &ElementInfo| (end.rotation.inverse() * bond.rotation * Vec3::X).abs().dot(end.half_extents);
                let half = Vec3::new(0.45 * along(&first).min(along(&second)), 0.25 * bond.size.x, 0.25 * bond.size.y);
                let holder = if first.open == Some(true) { &second } else { &first };
                markings.marks.push(Mark::on(holder, bond.position, bond.rotation, half, heat(bond.share)));
            }
        }
        let tint = |share| if overlay == Overlay::Load { heat(share) } else { [0, 0, 0, SHRUNK] };
        markings.tints.extend(worst.into_iter().map(|(slot, share)| (slot, tint(share))));
        markings
    }

    fn of_islands(world: &mut World) -> Result<Self> {
        let mut markings = Self::default();
        for island in world.islands_blocking()? {
            let [red, green, blue, _] = island[0].slot().wrapping_mul(0x9e37_79b1).to_be_bytes().map(|own| own.max(40));
            for body in island {
                markings.tints.extend(world.colliders(body)?.iter().map(|own| (own.slot(), [red, green, blue, 255])));
            }
        }
        Ok(markings)
    }

    /// Whatever is above the storey's middle is hidden.
    fn of_storeys(world: &World, level: i32, overlay: Overlay) -> Result<Self> {
        let (mut markings, mut holders) = (Self::default(), HashMap::new());
        for element in world.all_colliders().filter_map(|collider| world.element(collider.id)) {
            let Some(structure) = world.structure(element.structure).filter(|own| own.body == element.body) else {
                continue;
            };
            let height = structure.tiles.unwrap_or_default().storey_height;
            if element.centre.y - element.half_extents.y > (level as f32 + 0.5) * height {
                markings.tints.insert(element.collider.slot(), [0; 4]);
            }
            if element.open != Some(true) {
                holders.entry(structure.id).or_insert((element, structure.tiles.unwrap_or_default()));
            }
        }
        for (structure, (holder, tiles)) in holders {
            let storeys = world.storeys(structure)?;
            storeys
                .iter()
                .filter(|storey| storey.level == level)
                .for_each(|storey| markings.add_tiles(storey, tiles, &holder, overlay));
        }
        Ok(markings)
    }

    fn add_tiles(&mut self, storey: &Storey, tiles: Tiles, holder: &ElementInfo, overlay: Overlay) {
        for (index, tile) in (0..).zip(&storey.tiles) {
            let at =
                (storey.first + IVec2::new(index % storey.width as i32, index / storey.width as i32)).as_vec2() + 0.5;
            let position = Vec3::new(
                at.x * tiles.size,
                (storey.level as f32 + MARK_HEIGHT) * tiles.storey_height,
                at.y * tiles.size,
            );
            let half = tiles.size * Vec3::new(0.46, 0.01, 0.46);
            let tint = tile_tint(storey, tile, overlay);
            self.marks.extend(tint.map(|tint| Mark::on(holder, position, Quat::IDENTITY, half, tint)));
        }
    }
}

fn tile_tint(storey: &Storey, tile: &Tile, overlay: Overlay) -> Option<Tint> {
    if overlay == Overlay::Rooms {
        let (room, shade) = tile.room.map(|room| (storey.rooms[room as usize], (room * 53 % 120) as u8))?;
        return Some(if room.indoors { [240, 95 + shade, 70, 255] } else { [70, 110 + shade, 235, 255] });
    }
    match tile.light {
        _ if tile.kind == TileKind::Wall || (tile.room.is_none() && !tile.roofed) => None,
        Light::Lit => Some([255, 235, 130, 255]),
        Light::SoftDarkness => Some([125, 120, 150, 255]),
        Light::HardDarkness => Some([22, 22, 45, 255]),
    }
}

impl Surveyor {
    pub fn is_busy(&self) -> bool {
        self.bonds.is_some()
    }

    /// Says whether the markings have changed. With `wait`, they are those of the world as it is now.
    pub fn update(&mut self, world: &mut World, overlay: Overlay, level: i32, wait: bool) -> Result<bool> {
        let is_plain =
            !matches!(overlay, Overlay::Load | Overlay::Bonds | Overlay::Rooms | Overlay::Light | Overlay::Islands);
        let (step, revision) = if is_plain { (0, 0) } else { (world.step_count(), world.collider_revision()) };
        let subject = Some((overlay, level, step, revision));
        let is_stale = self.subject != subject;
        self.markings = match overlay {
            Overlay::Load | Overlay::Bonds => {
                if is_stale && !self.is_busy() {
                    (self.bonds, self.subject) = (Some(world.read_bonds(None)?), subject);
                }
                let Some(pending) = &self.bonds else { return Ok(false) };
                let Some(bonds) = (if wait { Some(world.wait_blocking(pending)?) } else { pending.take() }) else {
                    return Ok(false);
                };
                self.bonds = None;
                Markings::of_bonds(world, &bonds?, overlay)
            }
            _ if !is_stale => return Ok(false),
            _ => {
                (self.bonds, self.subject) = (None, subject);
                match overlay {
                    _ if is_plain => Markings::default(),
                    Overlay::Islands => Markings::of_islands(world)?,
                    _ => Markings::of_storeys(world, level, overlay)?,
                }
            }
        };
        Ok(true)
    }
}
