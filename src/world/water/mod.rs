//! Adds and changes bodies of water, and tells how high they stand and what they bear.

mod compartments;
pub mod news;

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};

use super::{Pending, World, job::Task, requests::Request};
use crate::{
    gpu::shaders::{self as wgsl, Answer, Column},
    model::{
        check,
        error::{Error, Result, Within},
        water::{Buoyancy, Sounding, Splash, WaterDef},
    },
    state::{
        capacity::Layout,
        registry::Features,
        water::{Tide, Water},
    },
    world::recording::Call,
};

const MOST_WAITING_DROPS: usize = 1 << 12;

impl World {
    /// Every body of water. Their places in this list are those that [`WaterBuffers`](crate::WaterBuffers) go by.
    pub fn waters(&self) -> impl Iterator<Item = WaterDef> {
        self.ledger.waters.all.iter().map(|water| water.def)
    }

    /// Adds a body of water, or replaces the one with that id. What is in it wakes. There can be 16.
    pub fn set_water(&mut self, def: WaterDef) -> Result<()> {
        let _call = self.record(|| Call::SetWater(def));
        def.check()?;
        let all = &self.ledger.waters.all;
        let place = all.iter().position(|water| water.def.id == def.id).unwrap_or(all.len());
        check::between("the count of waters", place + 1, 0..=wgsl::MOST_WATERS as usize)?;
        let old = all.get(place).map(|water| (water.def, water.is_new));
        if old.is_some_and(|(old, _)| old == def) {
            return Ok(());
        }
        let cells = |def: WaterDef| def.ripple_grid().1.element_product();
        self.expect_water(self.ledger.waters.ripple_slots() + cells(def) - old.map_or(0, |(old, _)| cells(old)), 0)?;

        let is_regridded = old.is_none_or(|(old, _)| old.ripple_grid() != def.ripple_grid());
        let water = Water { def, is_new: old.is_some_and(|(_, is_new)| is_new), is_changed: true };
        let all = &mut self.ledger.waters.all;
        all.splice(place..(place + 1).min(all.len()), [water]);
        self.note_new_water(if is_regridded { place } else { usize::MAX });
        Ok(())
    }

    /// Removes the body of water with your id `id`.
    pub fn remove_water(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::RemoveWater(id));
        let place = self.waters().position(|def| def.id == id);
        let place = place.ok_or_else(|| Error::invalid("id", format_args!("no water has the id {id}")))?;
        self.ledger.waters.all.remove(place);
        self.ledger.waters.drops.clear();
        self.note_new_water(place);
        Ok(())
    }

    /// The ripples of the waters from `first` on have moved in their buffer.
    fn note_new_water(&mut self, first: usize) {
        let waters = &mut self.ledger.waters;
        waters.all.iter_mut().skip(first).for_each(|water| water.is_new = true);
        (waters.has_changed, waters.drying_until) = (true, self.ledger.step + 3);
        self.ledger.items.unsettle_all();
    }

    fn expect_water(&mut self, ripples: u32, compartments: u32) -> Result<()> {
        let features = Features { water: true, ..self.ledger.registry.features };
        self.check_room(Layout { features, ripples, compartments, ..Layout::default() }, || "the water".to_owned())?;
        self.ledger.registry.features.water = true;
        Ok(())
    }

    /// Makes ripples.
    pub fn splash(&mut self, splash: Splash) -> Result<()> {
        let _call = self.record(|| Call::Splash(splash));
        splash.check()?;
        let Splash { position, radius, depth } = splash;
        let waters = &mut self.ledger.waters;
        check::between("the count of waiting splashes", waters.drops.len(), 0..=MOST_WAITING_DROPS)?;
        let is_near = |water: &Water| {
            let half = water.def.half_extents.unwrap_or(Vec2::INFINITY);
            (water.def.level - position.y).abs() <= radius
                && (position.xz() - water.def.centre).abs().cmple(half + radius).all()
        };
        let near = waters.all.iter().enumerate().filter(|(_, water)| is_near(water));
        waters.drops.extend(near.map(|(index, _)| (index, position.xz(), radius, depth)));
        Ok(())
    }

    /// Asks for the surface of the highest water that each point is in or over; none if there is none.
    pub fn read_soundings(&mut self, points: &[Vec3]) -> Result<Pending<Vec<Option<Sounding>>>> {
        let ask = |(index, &point): (u32, &Vec3)| {
            check::vector("", point, check::FARTHEST).within(format_args!("points[{index}]"))?;
            Ok(Answer { first: index, values: [point.extend(0.0).into(); 4], ..Answer::zeroed() })
        };
        let questions = (0..).zip(points).map(ask).collect::<Result<Vec<_>>>()?;
        let (pending, result) = Pending::pair();
        if self.ledger.waters.all.is_empty() {
            result.fill(vec![None; points.len()]);
            return Ok(pending);
        }
        let count = u32::try_from(points.len()).unwrap_or(u32::MAX);
        let needs = Layout { answers: count, ..Layout::default() };
        self.check_room(needs, || format!("{count} soundings"))?;
        self.submit(Task::Sound(questions), needs, count);
        self.requests.push_back(Request::Soundings(self.waters().map(|def| def.id).collect(), result));
        Ok(pending)
    }

    /// Like [`read_soundings`](Self::read_soundings), and waits for the result.
    pub fn soundings_blocking(&mut self, points: &[Vec3]) -> Result<Vec<Option<Sounding>>> {
        let pending = self.read_soundings(points)?;
        self.wait_blocking(&pending)
    }

    /// What water bore of each wet body when that was last awake, in order of slot.
    pub fn buoyancy_blocking(&mut self) -> Result<Vec<Buoyancy>> {
        if !self.ledger.registry.features.water {
            return Ok(Vec::new());
        }
        let wet = Vec::from_iter(self.whole_bodies_blocking()?.into_iter().filter(|body| body.submerged > 0.0));
        let masses =
            self.read_blocking(&[(Column::Masses, 0..self.ledger.registry.bodies.extent())])?.all::<wgsl::Mass>(0)?;
        let storage = &self.flight.storage;
        let source = (storage.buffers.get(Column::Work), storage.layout.list_bytes(wgsl::BUOYANCY));
        let encoder = storage.gpu().device().create_command_encoder(&Default::default());
        let readback = self.flight.staging.submit(storage.gpu(), encoder, &[source]);
        readback.wait(storage.gpu())?;
        let rows = readback.all::<[f32; 4]>(0)?;
        let of_body = |body: &crate::BodyState| {
            let (slot, row) = (body.handle.slot() as usize, Vec4::from(rows[body.handle.slot() as usize]));
            let centre_of_mass = body.position + body.rotation * Vec3::from(masses[slot].centre);
            Buoyancy { id: body.id, centre: centre_of_mass + row.truncate(), centre_of_mass, volume: row.w }
        };
        Ok(wet.iter().map(of_body).collect())
    }

    /// None while water costs nothing.
    pub(super) fn tide(&self) -> Option<Box<Tide>> {
        let ledger = &self.ledger;
        let is_in_use = ledger.registry.features.water && ledger.waters.is_in_use(ledger.step);
        is_in_use.then(|| Box::new(ledger.waters.tide(ledger.step, &ledger.settings, ledger.origin)))
    }

    /// Takes the point that becomes the origin.
    pub(super) fn shift_waters(&mut self, origin: Vec3) {
        let waters = &mut self.ledger.waters;
        waters.drops.iter_mut().for_each(|(_, place, ..)| *place -= origin.xz());
        for Water { def, .. } in &mut waters.all {
            (def.centre, def.level) = (def.centre - origin.xz(), def.level - origin.y);
        }
    }
}

/// `ids` are those of the waters when the question was asked.
pub(super) fn soundings_of(answers: &[Answer], ids: &[u64]) -> Vec<Option<Sounding>> {
    let sounding = |&Answer { values: [[height, along_x, along_z, _], flow, ..], second, .. }: &Answer| {
        let (water, normal) =
            (*ids.get((second as usize).checked_sub(1)?)?, Vec3::new(-along_x, 1.0, -along_z).normalize());
        Some(Sounding { water, height, normal, flow: Vec4::from(flow).truncate() })
    };
    answers.iter().map(sounding).collect()
}
