//! Sums what presses on each element, and notices when an island needs a new solve.

use glam::{I64Vec3, IVec2, Vec3};
use serde::{Deserialize, Serialize};

use super::{Element, Graph, failure::Load, statics::Wrench};

/// Sums are in integers, so that the order of the reports does not matter.
pub const UNITS_PER_NEWTON: f64 = 1000.0;

/// In the structure's axes, about the middle of the element's bounding box.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Burden {
    /// How many contacts and joints make up `sum`, and how many of those are seats on fixed things.
    sources: IVec2,
    sum: [I64Vec3; 2],
    /// The greatest `sum` of a blow since the last solve began.
    peak: Wrench,
    was_seated: bool,
    /// The host's own, in world axes.
    applied: Vec3,
    /// The mass of the items and piles on it, in kg, and where that is.
    #[serde(default)]
    carried: (f32, Vec3),
}

fn to_units(vector: Vec3) -> I64Vec3 {
    (vector.as_dvec3() * UNITS_PER_NEWTON).as_i64vec3()
}

impl Burden {
    fn is_seated(&self) -> bool {
        self.sources.x == self.sources.y
    }

    fn now(&self) -> Wrench {
        let [force, torque] = self.sum.map(|units| units.as_dvec3() / UNITS_PER_NEWTON);
        Wrench { force, torque }
    }
}

impl Element {
    /// The force, in N, that would do about as much as a load.
    fn measure(&self, load: Wrench) -> f64 {
        load.force.length() + load.torque.length() / f64::from(self.solid.half.length())
    }
}

impl Graph {
    /// Call [`note_peak`](Self::note_peak) once all of a step's changes are in.
    pub fn change_load(&mut self, slot: u32, [force, torque]: [Vec3; 2], sources: IVec2) {
        let element = &mut self.elements[slot];
        let burden = element.burden.get_or_insert_default();
        burden.sources += sources;
        burden.sum = [burden.sum[0].wrapping_add(to_units(force)), burden.sum[1].wrapping_add(to_units(torque))];
        let size = element.measure(Wrench { force: force.as_dvec3(), torque: torque.as_dvec3() });
        self.drift(slot, size);
    }

    pub fn note_peak(&mut self, slot: u32, is_blow: bool, step: u64) {
        let element = &mut self.elements[slot];
        let Some(mut burden) = element.burden.take() else { return };
        if burden.sources.x == 0 {
            // The changes were rounded, so they need not cancel.
            burden.sum = Default::default();
        }
        let listens = is_blow && element.island != 0 && step >= self.islands[element.island].deaf_until;
        if listens && element.measure(burden.now()) > element.measure(burden.peak) {
            (burden.peak, burden.was_seated) = (burden.now(), burden.is_seated());
        }
        element.burden = Some(burden);
    }

    /// Replaces the host's own force on an element.
    pub fn apply_load(&mut self, slot: u32, force: Vec3) {
        let old = std::mem::replace(&mut self.elements[slot].burden.get_or_insert_default().applied, force);
        self.drift(slot, if old == force { 0.0 } else { f64::MAX });
    }

    /// Replaces what rests on an element without touching it. `arm` is in the structure's axes.
    pub fn carry(&mut self, slot: u32, mass: f32, arm: Vec3, gravity: Vec3) {
        let element = &mut self.elements[slot];
        let (old, old_arm) = std::mem::replace(&mut element.burden.get_or_insert_default().carried, (mass, arm));
        let change = (mass - old).abs() + (arm * mass).distance(old_arm * old) / element.solid.half.length();
        self.drift(slot, (change * gravity.length()).into());
    }

    /// Adds a force that is over before the next solve.
    pub fn jolt(&mut self, slot: u32, force: Vec3) {
        let burden = self.elements[slot].burden.get_or_insert_default();
        (burden.peak, burden.was_seated) = (burden.now() + Wrench::of_force(force.as_dvec3()), false);
        self.drift(slot, force.length().into());
    }

    fn drift(&mut self, element: u32, newtons: f64) {
        if let slot @ 1.. = self.elements[element].island {
            let island = &mut self.islands[slot];
            let was_due = island.drift > island.slack;
            (island.drift, island.reading) = (island.drift.saturating_add((newtons * UNITS_PER_NEWTON) as u64), None);
            if island.drift > island.slack && (!was_due || !island.is_solving) {
                self.waiting.insert(slot);
            }
        }
    }

    /// For when the GPU's contacts are lost, and the next step will report every load afresh.
    pub fn forget_loads(&mut self) {
        for slot in
            Vec::from_iter(self.elements.iter().filter(|(_, own)| own.burden.is_some()).map(|(key, _)| key.slot))
        {
            let burden = self.elements[slot].burden.get_or_insert_default();
            (burden.sources, burden.sum) = Default::default();
        }
    }

    /// What acted on an island before `step` acted on another body, or has been undone.
    pub fn deafen(&mut self, island: u32, step: u64) {
        if std::mem::replace(&mut self.islands[island].deaf_until, step) != step {
            self.islands[island].recoils.clear();
            self.forget_peaks(island);
        }
    }

    /// Returns how far the loads are from the peaks, in N.
    pub(super) fn forget_peaks(&mut self, island: u32) -> f64 {
        let mut fallen = 0.0;
        for &member in &self.islands[island].members {
            let element = &mut self.elements[member];
            if let Some(mut burden) = element.burden.take() {
                let peak = std::mem::take(&mut burden.peak);
                fallen += if peak == Wrench::ZERO { 0.0 } else { element.measure(peak - burden.now()) };
                element.burden = Some(burden)
                    .filter(|burden| burden.sources.x != 0 || burden.applied != Vec3::ZERO || burden.carried.0 != 0.0);
            }
        }
        fallen
    }

    /// By place in the island, and about each element's centre of mass.
    pub(super) fn loads_on(&self, island: u32, with_peaks: bool, gravity: Vec3) -> Vec<Load> {
        let island = &self.islands[island];
        let load = |(place, &member): (u32, &u32)| {
            let element = &self.elements[member];
            let burden = element.burden.as_ref()?;
            let is_past = with_peaks && burden.peak != Wrench::ZERO;
            let (touching, is_seat) =
                if is_past { (burden.peak, burden.was_seated) } else { (burden.now(), burden.is_seated()) };
            let own_axes = |force: Vec3| match island.is_loose {
                true => Wrench::ZERO,
                false => Wrench::of_force((self.structures[element.structure].rotation.inverse() * force).as_dvec3()),
            };
            let resting = own_axes(gravity * burden.carried.0).at_arm(burden.carried.1.as_dvec3());
            let load = (touching + resting).at_arm((element.solid.centre - element.node.centre).as_dvec3())
                + own_axes(burden.applied);
            (load != Wrench::ZERO).then_some(Load { node: place, wrench: load, is_seat })
        };
        (0..).zip(&island.members).filter_map(load).collect()
    }
}
