//! Characters: capsules on a leg that the solver walks.

use glam::{Quat, Vec3};

use super::{World, recording::Call};
use crate::{
    gpu::shaders as wgsl,
    model::{
        character::CharacterDef,
        check,
        error::{Error, Result},
        handle::BodyHandle,
    },
    state::joint::{JointRecord, Leg, Role},
};

/// In kg/m³: a character floats with its head out.
const SWIMMING_DENSITY: f32 = 850.0;

impl World {
    /// Adds a character. It is a body like any other, which can also [`walk`](Self::walk) and [`jump`](Self::jump).
    /// [`EventKind::Footing`](crate::EventKind::Footing) tells what it stands on.
    pub fn spawn_character(&mut self, def: CharacterDef) -> Result<BodyHandle> {
        let _call = self.record(|| Call::SpawnCharacter(def));
        self.check_room(self.needs(1, 2, 1), || format!("character {}", def.id))?;
        let body = self.spawn(def.body()?)?;
        let registry = &mut self.ledger.registry;
        registry.bodies[body.slot()].displacement = Some(def.build.mass / SWIMMING_DENSITY);
        self.commands.set_mass(body.slot(), &registry.weigh(body.slot()), wgsl::KEEP_VELOCITIES);
        registry.features.characters = true;
        let collider = registry.bodies[body.slot()].colliders[0];
        let leg = Leg { build: def.build, collider, walk: Vec3::ZERO, jump: (0.0, 0), footing: None };
        let record = JointRecord { bodies: [0, body.slot()], elements: [0; 2], role: Role::Leg(leg) };
        self.make_joint(record, [(Vec3::ZERO, Quat::IDENTITY); 2], wgsl::JOINT_CREATE_IN_BODIES);
        Ok(body)
    }

    /// Sets the level velocity, in m/s, at which a character walks over what it stands on, until it is set again.
    pub fn walk(&mut self, character: BodyHandle, velocity: Vec3) -> Result<()> {
        let _call = self.record(|| Call::Walk(character, velocity));
        check::vector("velocity", velocity, check::FASTEST)?;
        self.steer(character, |leg| leg.walk = velocity)
    }

    /// Makes a character leave the ground at `speed`, in m/s, in the next step, if it stands on something then.
    pub fn jump(&mut self, character: BodyHandle, speed: f32) -> Result<()> {
        let _call = self.record(|| Call::Jump(character, speed));
        check::positive("speed", speed, 0.0..=check::FASTEST)?;
        let step = self.ledger.step + 1;
        self.steer(character, |leg| leg.jump = (speed, step))
    }

    /// They never sleep.
    pub(super) fn standing_characters(&self) -> usize {
        let stands = |joint: &JointRecord| matches!(&joint.role, Role::Leg(leg) if leg.walk == Vec3::ZERO && leg.footing.is_some());
        self.ledger.registry.joints.iter().filter(|(_, joint)| stands(joint)).count()
    }

    fn steer(&mut self, character: BodyHandle, change: impl FnOnce(&mut Leg)) -> Result<()> {
        let registry = &mut self.ledger.registry;
        let body = &registry.bodies[registry.body_slot(character)?];
        let is_no_character = || Error::invalid("character", format_args!("body {} is not one", body.id));
        let Some(&slot) = body.joints.first() else { return Err(is_no_character()) };
        let Role::Leg(leg) = &mut registry.joints[slot].role else { return Err(is_no_character()) };
        change(leg);
        self.commands.tune_joint(slot, registry.joints[slot].tuning(self.ledger.step + 1));
        Ok(())
    }
}
