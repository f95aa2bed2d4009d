//! What is selected, and all that the world says of it.

use riprap::{
    BodyHandle, BondState, CubeInfo, ElementInfo, Filter, ItemInfo, MaterialRef, Query, Result, World,
    glam::{Quat, Vec3},
};

use super::tools::Ray;
use crate::picture::{Mark, edges};

const HIGHLIGHT: [u8; 4] = [255, 230, 60, 255];
/// Only so many of a body's colliders are outlined.
const MOST_OUTLINED: usize = 200;
/// Ids from here up are the engine's own.
const FIRST_MADE: u64 = 1 << 63;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selection {
    /// A body, element, vehicle, item or cube.
    Thing(u64),
    Bond([u64; 2]),
}

pub struct Inspection {
    pub of: Selection,
    pub title: String,
    pub facts: Vec<(&'static str, String)>,
    /// Under headings.
    pub links: Vec<(&'static str, Vec<(String, Selection)>)>,
    pub position: Option<Vec3>,
    pub outline: Vec<Mark>,
    /// Of the outline, in m.
    line: f32,
}

/// The engine's own ids are too long to read.
pub fn name_of(id: u64) -> String {
    id.checked_sub(FIRST_MADE).map_or_else(|| id.to_string(), |made| format!("#{made}"))
}

fn link(id: u64) -> (String, Selection) {
    (name_of(id), Selection::Thing(id))
}

fn vector(value: Vec3, unit: &str) -> String {
    format!("{:.2}, {:.2}, {:.2} {unit}", value.x, value.y, value.z)
}

fn yes_or_no(is_so: bool) -> String {
    if is_so { "yes" } else { "no" }.to_owned()
}

impl Selection {
    /// Cubes are invisible, so they are found only `with_cubes`.
    pub fn along(world: &mut World, ray: Ray, with_cubes: bool) -> Result<Option<Self>> {
        let query = Query::ray(ray.origin, ray.direction).finding(Filter { cubes: with_cubes, ..Filter::default() });
        let hit = world.query_blocking(&[query])?.concat().pop();
        let item = ray.first_item(world)?.filter(|item| hit.is_none_or(|hit| item.distance <= hit.distance));
        Ok(item.map(|item| item.id).or(hit.map(|hit| hit.id)).map(Self::Thing))
    }

    /// `line` is the half width of its outline, in m.
    pub fn inspect(self, world: &mut World, line: f32) -> Result<Inspection> {
        let (title, facts, links, outline) = Default::default();
        let mut inspection = Inspection { of: self, title, facts, links, position: None, outline, line };
        let (kind, name) = match self {
            Self::Bond(ids) => (inspection.of_bond(world, ids)?, ids.map(name_of).join(" to ")),
            Self::Thing(id) => (inspection.of_thing(world, id)?, name_of(id)),
        };
        Ok(Inspection { title: format!("{} {name}", kind.unwrap_or("Gone:")), ..inspection })
    }
}

impl Inspection {
    /// Returns what kind of thing it is, unless it is gone.
    fn of_thing(&mut self, world: &mut World, id: u64) -> Result<Option<&'static str>> {
        let cube = world.cubes().find(|cube| cube.id == id);
        if let Some(item) = world.item(id) {
            self.of_item(world, item).map(|()| Some("Item"))
        } else if let Some(cube) = cube {
            self.of_cube(world, cube).map(|()| Some("Cube"))
        } else if let Some(element) = world.element(id) {
            self.of_element(world, id, element).map(|()| Some("Element"))
        } else if let Some(body) = world.find(id) {
            self.of_body(world, id, body)?;
            let kinds = [
                ("Vehicle", world.vehicle(id).is_some()),
                ("Pile", world.is_pile(id)),
                ("Structure", world.structure(id).is_some()),
            ];
            Ok(Some(kinds.into_iter().find(|&(_, is_so)| is_so).map_or("Body", |(kind, _)| kind)))
        } else {
            Ok(None)
        }
    }

    fn add_motion(&mut self, world: &mut World, body: BodyHandle) -> Result<()> {
        let state = match world.body_blocking(body) {
            // It has left the world, and the host has yet to hear of it.
            Err(riprap::Error::StaleHandle(_)) => return Ok(()),
            state => state?,
        };
        self.position = Some(state.position);
        self.facts.extend([
            ("Position", vector(state.position, "m")),
            ("Velocity", vector(state.velocity, "m/s")),
            ("Spin", vector(state.angular_velocity, "rad/s")),
            ("Mass", format!("{:.2} kg", state.mass)),
            ("Asleep", yes_or_no(state.asleep)),
        ]);
        self.facts.extend((state.submerged > 0.0).then(|| ("Submerged", format!("{:.0}%", 100.0 * state.submerged))));
        self.links.push(("Carried by", Vec::from_iter(state.carried_by.map(link))));
        Ok(())
    }

    fn add_health(&mut self, world: &World, id: u64) {
        self.facts.extend(world.health(id).ok().flatten().map(|health| ("Health", format!("{health:.0} J"))));
    }

    fn add_contacts(&mut self, world: &mut World, id: u64) -> Result<()> {
        let contacts = world.contacts_blocking()?.into_iter().filter(|contact| contact.ids.contains(&id));
        let links = contacts.map(|contact| {
            let other = contact.ids[usize::from(contact.ids[0] == id)];
            let label = format!("{}: {:.0} N, gap {:.1} mm", name_of(other), contact.force.length(), 1e3 * contact.gap);
            (label, Selection::Thing(other))
        });
        self.links.push(("Contacts", links.collect()));
        Ok(())
    }

    fn of_body(&mut self, world: &mut World, id: u64, body: BodyHandle) -> Result<()> {
        self.facts.push(("Motion", format!("{:?}", world.motion(body)?).to_lowercase()));
        self.add_motion(world, body)?;
        self.add_health(world, id);
        let mut own = world.colliders(body)?;
        own.sort_unstable();
        let colliders = Vec::from_iter(
            world.all_colliders().filter(|collider| collider.id == id || own.binary_search(&collider.handle).is_ok()),
        );
        self.facts.push(("Colliders", colliders.len().to_string()));
        self.facts.extend(colliders.first().and_then(|first| Some(("Material", first.material?.to_owned()))));
        for collider in colliders.iter().take(MOST_OUTLINED) {
            let outline = edges(collider.half_extents, Vec3::ZERO, self.line, HIGHLIGHT);
            self.outline.extend(outline.map(|edge| edge.following(collider.handle)));
        }
        let elements = colliders.iter().map(|collider| collider.id).filter(|&id| world.element(id).is_some());
        self.links.push(("Elements", elements.map(link).collect()));
        let flooded = world.compartments().filter(|own| own.body == id);
        self.facts
            .extend(flooded.map(|own| ("Compartment", format!("{}: {:.0}% flooded", own.id, 100.0 * own.flooded))));
        self.add_contacts(world, id)
    }

    fn of_element(&mut self, world: &mut World, id: u64, element: ElementInfo) -> Result<()> {
        self.position = in_world(world, &element, element.centre);
        self.facts.extend(self.position.map(|position| ("Position", vector(position, "m"))));
        let material = if let MaterialRef::Named(name) = &element.material { name } else { "inline" };
        self.facts.extend([
            ("Size", vector(2.0 * element.half_extents, "m")),
            ("Material", material.to_owned()),
            ("Anchored", yes_or_no(element.anchored)),
            ("Stands", yes_or_no(element.stands)),
        ]);
        self.add_health(world, id);
        self.outline_element(&element);
        self.links.push(("Part of", vec![link(world.id(element.body)?)]));
        let bonds = world.bonds_blocking(Some(element.structure))?.into_iter().filter(|bond| bond.ids.contains(&id));
        let link = |BondState { ids, share, .. }| {
            let other = name_of(ids[usize::from(ids[0] == id)]);
            (format!("to {other}: {:.0}% of its strength", 100.0 * share), Selection::Bond(ids))
        };
        self.links.push(("Bonds", bonds.map(link).collect()));
        self.add_contacts(world, id)
    }

    fn outline_element(&mut self, element: &ElementInfo) {
        let outline = edges(element.half_extents, Vec3::ZERO, self.line, HIGHLIGHT);
        self.outline.extend(outline.map(|edge| edge.following(element.collider)));
    }

    fn of_bond(&mut self, world: &mut World, ids: [u64; 2]) -> Result<Option<&'static str>> {
        self.links.push(("Elements", ids.map(link).into()));
        let [Some(first), Some(second)] = ids.map(|id| world.element(id)) else { return Ok(None) };
        let bonds = world.bonds_blocking(Some(first.structure))?;
        let Some(bond) = bonds.into_iter().find(|bond| ids.iter().all(|id| bond.ids.contains(id))) else {
            return Ok(None);
        };
        self.position = in_world(world, &first, bond.position);
        self.facts.extend([
            ("Load", format!("{:.1}% of its strength", 100.0 * bond.share)),
            ("Would fail in", format!("{:?}", bond.failure).to_lowercase()),
            ("Force", vector(bond.force / 1e3, "kN")),
            ("Torque", vector(bond.torque / 1e3, "kN m")),
            ("Section", format!("{:.2} by {:.2} m", bond.size.x, bond.size.y)),
        ]);
        [first, second].iter().for_each(|end| self.outline_element(end));
        Ok(Some("Bond"))
    }

    fn of_item(&mut self, world: &mut World, item: ItemInfo) -> Result<()> {
        let state = world.items_blocking()?.into_iter().find(|state| state.info.id == item.id);
        self.position = state.map(|state| state.position);
        self.facts.extend(self.position.map(|position| ("Position", vector(position, "m"))));
        self.facts.extend([
            ("Kind", item.kind.as_deref().unwrap_or("none").to_owned()),
            ("Quantity", item.quantity.to_string()),
            ("Mass", format!("{:.3} kg", item.mass)),
            ("Data", item.data.chars().take(500).collect()),
        ]);
        let dot = |position| Mark::in_world(position, Quat::IDENTITY, Vec3::splat(4.0 * self.line), HIGHLIGHT);
        self.outline.extend(self.position.map(dot));
        let places = [("Inside", item.inside), ("Rests on", item.on), ("Travels in cube", item.cube)];
        self.links.extend(places.map(|(heading, id)| (heading, Vec::from_iter(id.map(link)))));
        self.links.push(("Holds", world.item_contents(item.id)?.into_iter().map(link).collect()));
        Ok(())
    }

    fn of_cube(&mut self, world: &mut World, cube: CubeInfo) -> Result<()> {
        self.add_motion(world, cube.body)?;
        self.facts
            .extend([("Tiles", format!("{0} by {0}", cube.tiles)), ("Size", vector(2.0 * cube.half_extents, "m"))]);
        self.outline.extend(
            edges(cube.half_extents, Vec3::ZERO, self.line, HIGHLIGHT).map(|edge| edge.following(cube.collider)),
        );
        let items =
            world.items_blocking()?.into_iter().map(|state| state.info).filter(|item| item.cube == Some(cube.id));
        let link = |item: ItemInfo| {
            let label = format!("{}: {} × {}", name_of(item.id), item.quantity, item.kind.as_deref().unwrap_or("item"));
            (label, Selection::Thing(item.id))
        };
        self.links.push(("Items", items.map(link).collect()));
        Ok(())
    }
}

/// Where a point of an element's structure is now, if its body is still in the world.
fn in_world(world: &mut World, element: &ElementInfo, point: Vec3) -> Option<Vec3> {
    let body = world.body_blocking(element.body).ok()?;
    Some(body.position + body.rotation * (point - element.body_origin))
}
