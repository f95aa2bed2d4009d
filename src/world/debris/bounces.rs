//! Gives bodies designed bounces, and tosses things.

use std::f32::consts::PI;

use bytemuck::Zeroable;
use glam::Vec3;

use super::noise;
use crate::{
    gpu::shaders::{self as wgsl, Throw},
    model::{body::Motion, bounce::Bounce, check, error::Result, event::EventKind, handle::BodyHandle},
    state::{capacity::Layout, registry::Features},
    world::{World, recording::Call},
};

impl World {
    /// Gives a body a bounce profile, or takes it away. Its next hit counts as the first of a throw.
    pub fn set_bounce(&mut self, body: BodyHandle, bounce: Option<Bounce>) -> Result<()> {
        let _call = self.record(|| Call::SetBounce(body, bounce.clone()));
        let slot = self.ledger.registry.body_slot(body)?;
        self.check_bounce(bounce.as_ref())?;
        if bounce.is_some() || self.ledger.registry.bodies[slot].bounce.is_some() {
            self.ledger.registry.bodies[slot].bounce = bounce.map(Box::new);
            self.send_throw(slot, wgsl::BOUNCE_ARMED, 0);
        }
        Ok(())
    }

    /// Ends a throw, as for a catch. The body hops no more until it has come to rest, or is tossed or given a profile.
    pub fn cancel_throw(&mut self, body: BodyHandle) -> Result<()> {
        let _call = self.record(|| Call::CancelThrow(body));
        let slot = self.ledger.registry.body_slot(body)?;
        if self.ledger.registry.bodies[slot].bounce.is_some() {
            self.send_throw(slot, wgsl::BOUNCE_SPENT, 0);
        }
        Ok(())
    }

    /// Pops the dynamic body or the item with your id `id` up from where it lies, so that it comes down `tiles` away
    /// in a random direction. A body then bounces harmlessly by its profile. Unless `silent`, that raises an event.
    pub fn toss(&mut self, id: u64, tiles: f32, silent: bool) -> Result<()> {
        let _call = self.record(|| Call::Toss(id, tiles, silent));
        check::size("tiles", tiles)?;
        let gravity = self.settings().gravity;
        let up = -gravity.normalize_or(Vec3::NEG_Y);
        let (sine, cosine) = (PI * noise(id, self.ledger.step).x).sin_cos();
        let (first, second) = up.any_orthonormal_pair();
        let speed = (tiles * self.settings().tile * gravity.length() / 2.0).sqrt().min(check::FASTEST / 2.0);
        let velocity = (first * cosine + second * sine + up) * speed;
        let mut sound = None;
        if self.ledger.registry.items_by_id.contains_key(&id) {
            self.throw_item(id, velocity)?;
        } else {
            let slot = self.slot_if(self.ledger.registry.body_with_id("id", id)?, &[Motion::Dynamic])?;
            self.commands.set_velocity(slot, Some(velocity), None);
            if let Some(bounce) = &self.ledger.registry.bodies[slot].bounce {
                sound = bounce.sound.clone();
                self.send_throw(slot, wgsl::BOUNCE_HOPPING, 0);
            }
        }
        if !silent {
            self.ledger.announce(EventKind::Tossed { id, sound });
        }
        Ok(())
    }

    /// A silent toss of one tile, as for a spent casing.
    pub fn eject(&mut self, id: u64) -> Result<()> {
        let _call = self.record(|| Call::Eject(id));
        self.toss(id, 1.0, true)
    }

    pub(in crate::world) fn check_bounce(&self, bounce: Option<&Bounce>) -> Result<()> {
        let Some(bounce) = bounce else { return Ok(()) };
        bounce.check()?;
        let features = Features { bouncers: true, ..Features::default() };
        self.check_room(Layout { features, ..self.needs(1, 0, 0) }, || "a bounce profile".to_owned())
    }

    pub(in crate::world) fn send_throw(&mut self, slot: u32, phase: u32, hops: u32) {
        let (tile, registry) = (self.ledger.settings.tile, &mut self.ledger.registry);
        registry.features.bouncers = true;
        let (record, sounds) = (&registry.bodies[slot], &mut registry.sounds);
        let mut number_of = |sound| {
            let known = sounds.iter().position(|known| known == sound);
            sounds.extend(known.is_none().then(|| std::sync::Arc::clone(sound)));
            known.map_or(sounds.len(), |index| index + 1) as u32
        };
        let thrown = record.bounce.as_ref().map_or(Throw::zeroed(), |bounce| Throw {
            phase,
            hops,
            most_hops: bounce.max_bounces,
            keep: bounce.keep.sqrt(),
            veer_chance: bounce.veer_chance,
            longest: bounce.max_tiles * tile,
            luck: (record.id ^ record.id >> 32) as u32,
            sound: bounce.sound.as_ref().map_or(0, &mut number_of),
        });
        self.commands.bouncers.insert(slot, thrown);
    }
}
