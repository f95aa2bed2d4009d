//! Shows contacts.

use riprap::{
    Contact, Result, World,
    glam::{Quat, Vec3},
};

use super::{
    Orbit,
    marks::{Mark, heat},
};

/// Only so many are shown, of those nearest to what the camera looks at.
const MOST: usize = 5000;
/// The depth, in m, that is drawn red.
const DEEP: f32 = 0.01;
/// A pin's half width, as a share of the camera's distance.
const WIDTH: f32 = 0.0012;

/// A pin along each contact's normal.
pub fn marks(world: &mut World, orbit: &Orbit) -> Result<Vec<Mark>> {
    let mut contacts = world.contacts_blocking()?;
    contacts.retain(|contact| contact.gap < DEEP);
    contacts.sort_by_cached_key(|contact| contact.position.distance_squared(orbit.target).to_bits());
    let half = Vec3::new(1.0, 1.0, 5.0) * WIDTH * orbit.distance;
    let pin = |contact: &Contact| {
        let rotation = Quat::from_rotation_arc(Vec3::Z, contact.normal.normalize_or(Vec3::Y));
        Mark::in_world(contact.position, rotation, half, heat(-contact.gap / DEEP))
    };
    Ok(contacts.iter().take(MOST).map(pin).collect())
}
