//! Finds where cargo goes on a bed.

use std::{cmp::Reverse, collections::BTreeSet, f32::consts::FRAC_PI_2};

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::{Placing, UNDERSIDE, Vehicle};
use crate::model::{
    error::{Error, Result},
    vehicle::Cell,
};

/// Where a vehicle stands on another.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Mount {
    /// Its body slot.
    pub carrier: u32,
    /// The carrier's cell under the cargo's `[0, 0]`.
    offset: Cell,
    /// Whether it faces left.
    is_turned: bool,
    /// Of its origin over the carrier's.
    height: f32,
}

impl Mount {
    pub fn cell_under(&self, [x, z]: Cell) -> Cell {
        let [x, z] = if self.is_turned { [z, -x] } else { [x, z] };
        [x + self.offset[0], z + self.offset[1]]
    }

    pub fn placing(&self, cell_size: f32) -> Placing {
        let position = Vec3::new(self.offset[0] as f32 * cell_size, self.height, self.offset[1] as f32 * cell_size);
        (position, if self.is_turned { Quat::from_rotation_y(FRAC_PI_2) } else { Quat::IDENTITY })
    }
}

fn from_front_left([x, z]: Cell) -> (Reverse<i32>, i32) {
    (Reverse(x), z)
}

impl Vehicle {
    /// The first spot from the front left at which `cargo` fits straight, or else turned. `slot` is this one's own.
    pub fn spot_for(&self, slot: u32, cargo: &Self, taken: &BTreeSet<Cell>) -> Result<Mount> {
        let beds = BTreeSet::from_iter(self.beds().into_iter().flatten());
        let problem = if beds.is_empty() {
            "the carrier has no bed"
        } else if cargo.cell_size != self.cell_size {
            "it has another cell size than the carrier"
        } else if let Some(mount) = self.first_fit(slot, cargo, &(&beds - taken)) {
            return Ok(mount);
        } else if self.first_fit(slot, cargo, &beds).is_some() {
            "the carrier's bed is full"
        } else {
            "it is too large for any bed of the carrier"
        };
        Err(Error::invalid("cargo", problem))
    }

    /// Cargo is connected, so cells that are all free are all of one bed.
    fn first_fit(&self, carrier: u32, cargo: &Self, free: &BTreeSet<Cell>) -> Option<Mount> {
        let mut spots = Vec::from_iter(free.iter().copied());
        spots.sort_unstable_by_key(|&cell| from_front_left(cell));
        let cells = |mount: Mount| cargo.parts.keys().map(move |&cell| mount.cell_under(cell));
        let fit = |is_turned| {
            let unmoved = Mount { carrier, offset: [0; 2], is_turned, height: 0.0 };
            let corner = cells(unmoved).min_by_key(|&cell| from_front_left(cell))?;
            let mut mounts =
                spots.iter().map(|spot| Mount { offset: [spot[0] - corner[0], spot[1] - corner[1]], ..unmoved });
            mounts.find(|&mount| cells(mount).all(|cell| free.contains(&cell)))
        };
        let mount = fit(false).or_else(|| fit(true))?;
        let top = cells(mount).map(|cell| self.parts[&cell].height).fold(0.0, f32::max) - UNDERSIDE * self.cell_size;
        Some(Mount { height: top + cargo.ride_height(), ..mount })
    }
}
