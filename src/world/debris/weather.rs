//! Wind, quakes and dust.

use glam::Vec3;

use super::noise;
use crate::{
    gpu::shaders::TNT_ENERGY,
    model::{
        error::Result,
        event::EventKind,
        litter::Area,
        water::Splash,
        weather::{DustDef, Quake, Wind},
    },
    piles::tile::{CELLS, offset_of},
    state::{capacity::Layout, errands::Errands, registry::Features},
    world::{World, recording::Call},
};

/// The wind's pattern starts over after this long, in s.
const WIND_PERIOD: f64 = 600.0;
/// A stronger wind than this, in m/s, blows dust off piles: a wisp from one tile in each so many steps.
const SCOURING_SPEED: f32 = 5.0;
const SCOURING_STEPS: u64 = 3;
/// A blast of 1 kg of TNT throws a pile out within this radius, in m, at this speed, in m/s.
const CRATER_RADIUS: f32 = 1.0;
const CRATER_SPEED: f32 = 8.0;

impl World {
    /// The wind that blows now.
    pub fn wind(&self) -> Wind {
        self.ledger.weather.wind
    }

    /// Sets the wind from the next step on.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        let _call = self.record(|| Call::SetWind(wind));
        wind.check()?;
        if wind.velocity != Vec3::ZERO {
            self.expect_weather()?;
        }
        self.ledger.weather.wind = wind;
        Ok(())
    }

    /// Starts a quake in the next step, in place of any that is going on.
    pub fn shake(&mut self, quake: Quake) -> Result<()> {
        let _call = self.record(|| Call::Shake(quake));
        quake.check()?;
        self.expect_weather()?;
        self.ledger.weather.quake = Some((quake, self.ledger.step));
        Ok(())
    }

    fn expect_weather(&mut self) -> Result<()> {
        let features = Features { weather: true, ..Features::default() };
        self.check_room(Layout { features, ..Layout::default() }, || "the weather".to_owned())?;
        self.ledger.registry.features.weather = true;
        Ok(())
    }

    /// Raises a cloud in the next step. Past [`dust_budget`](crate::Settings::dust_budget), the oldest motes make room.
    pub fn raise_dust(&mut self, def: DustDef) -> Result<()> {
        let _call = self.record(|| Call::RaiseDust(def));
        def.check()?;
        self.raise_cloud(def, 0);
        Ok(())
    }

    /// The cloud is in the frame of `body`, or with 0 of the world. Without room for dust it is thinned away.
    pub(in crate::world) fn raise_cloud(&mut self, def: DustDef, body: u32) {
        let budget = self.settings().dust_budget;
        let is_new = self.ledger.weather.dust.slots != budget;
        if is_new && self.check_room(Layout { dust: budget, ..Layout::default() }, String::new).is_ok() {
            self.ledger.weather.dust.slots = budget;
        }
        self.ledger.weather.dust.clouds.extend((budget > 0).then_some((def, body)));
    }

    /// For something of this reach, in m, that breaks at a point of a body.
    pub(in crate::world) fn raise_breaking_dust(&mut self, body: u32, position: Vec3, reach: f32, color: [u8; 3]) {
        let paler = color.map(|channel| channel / 2 + 100);
        let count = (40.0 * reach).clamp(4.0, 100.0) as u32;
        self.raise_cloud(
            DustDef { position, radius: reach.min(3.0), count, speed: 2.0, color: Some(paler), ..DustDef::default() },
            body,
        );
    }

    /// Blasts that go off in the next step raise dust and ripples, and throw piles out.
    pub(super) fn feel_new_blasts(&mut self) {
        let new = self.ledger.air.bursts.iter().filter(|burst| burst.first_step == self.ledger.step + 1);
        let area = |def: &crate::BlastDef| {
            let of_rule = def.radius.unwrap_or(0.0) * def.rule.edges[0];
            Area::new(def.position, def.energy.map_or(of_rule, |energy| CRATER_RADIUS * (energy / TNT_ENERGY).cbrt()))
        };
        for area @ Area { position, radius } in Vec::from_iter(new.map(|burst| area(&burst.def))) {
            self.throw_out(area, CRATER_SPEED * radius.clamp(0.25, 9.0).sqrt());
            _ = self.splash(Splash { position, radius: 4.0 * radius, depth: 3.0 * radius.min(0.5) });
            let count = (300.0 * radius).min(1500.0) as u32;
            self.raise_cloud(DustDef { position, radius: 1.5 * radius, count, speed: 20.0, ..DustDef::default() }, 0);
        }
    }

    /// Structures are solved under a quake's last peak, as often as their solves keep up with that.
    pub(super) fn sway_structures(&mut self) {
        let (step, hz, weather) = (self.ledger.step + 1, self.ledger.settings.hz, &mut self.ledger.weather);
        weather.quake.take_if(|(quake, start)| (step - *start) as f32 / hz > quake.duration);
        let sway = weather.quake.map_or((Vec3::ZERO, 0), |(quake, start)| {
            let peaks = (2.0 * quake.frequency * (step - start) as f32 / hz + 0.5) as u32;
            (quake.shaking((peaks as f32 - 0.5) / (2.0 * quake.frequency)), peaks)
        });
        if sway.0 != weather.sway.0 && self.ledger.graph.has_seen_all() {
            weather.sway = sway;
            self.ledger.graph.reweigh(None);
        }
    }

    fn scour_piles(&mut self, step: u64) {
        let piles = &self.ledger.piles;
        let luck = noise(0, step).abs();
        let slot = 1 + (luck.x * (piles.tiles.extent() - 1) as f32) as u32;
        let tile =
            (slot < piles.tiles.extent() && piles.tiles.contains(piles.tiles.key_of(slot))).then(|| &piles.tiles[slot]);
        let index = (luck.y * CELLS as f32) as usize;
        let wisp = tile.and_then(|tile| {
            let cell = tile.cells.get(index).filter(|cell| cell.has_floor() && cell.volume > 0)?;
            let position = tile.middle + offset_of(index).with_y(cell.floor + cell.depth() + 0.2);
            let color = piles.materials[tile.shown? as usize].1.color.map(|channel| channel / 2 + 100);
            Some(DustDef { position, radius: 0.4, count: 24, lifetime: 4.0, color: Some(color), ..DustDef::default() })
        });
        wisp.into_iter().for_each(|wisp| self.raise_cloud(wisp, 0));
    }

    pub(super) fn add_weather(&mut self, errands: &mut Errands) {
        let (step, settings) = (self.ledger.step + 1, self.ledger.settings);
        if self.wind().velocity.length() > SCOURING_SPEED && step.is_multiple_of(SCOURING_STEPS) {
            self.scour_piles(step);
        }
        let (weather, chores) = (&mut self.ledger.weather, &mut errands.chores);
        let Wind { velocity, gusts, swirl } = weather.wind;
        (chores.wind, chores.gusts, chores.swirl) = (velocity.into(), gusts, swirl);
        chores.time = (step as f64 / f64::from(settings.hz) % WIND_PERIOD) as f32;
        let shaking =
            weather.quake.map_or(Vec3::ZERO, |(quake, start)| quake.shaking((step - start) as f32 / settings.hz));
        chores.shaking = shaking.into();
        errands.after_kicks = weather.kicked_at == Some(step - 1);
        if velocity != Vec3::ZERO || shaking != Vec3::ZERO {
            weather.kicked_at = Some(step);
        }

        let thinned;
        (errands.puffs, thinned) = weather.dust.take_puffs(step, settings.hz, settings.gravity.length());
        (chores.puffs, errands.has_dust) = (errands.puffs.len() as u32, weather.dust.until >= step);
        if thinned > 0 {
            self.ledger.announce(EventKind::DustThinned { count: thinned });
        }
    }
}
