//! One district of the town, and what happens to it.

use glam::{Vec3, vec3};

use super::{PLOT_DEPTH, PLOT_WIDTH, PLOTS, QUAY_DEPTH, SEA_LEVEL, STREET_WIDTH, Town};
use crate::{
    TNT_ENERGY,
    model::{
        blast::{BlastDef, GaugeDef},
        blueprint::TowerBlock,
        body::BodyDef,
        bounce::Bounce,
        character::CharacterDef,
        joint::{JointDef, JointKind},
        shape::Shape,
        vehicle::VehicleDef,
        weather::{DustDef, Motes},
    },
    scene::timeline::{CharacterMove, Damage, Drive, Entry},
};

/// The steps at which things happen in the first district.
const GAS_MAIN: u64 = 120;
const WAREHOUSE: u64 = 330;
const SHIP: u64 = 600;
const TRUCK: u64 = 760;
/// In J.
const GAS_ENERGY: f32 = 25e6;
/// In m for a kilogram of TNT. With such coarse cells a wave crosses the district on a slow adapter's budget too.
const CELL_SIZE: f32 = 0.55;

pub struct District {
    /// The middle of its edge towards the sea.
    pub front: Vec3,
    /// In steps.
    pub delay: u64,
    pub has_quay: bool,
    pub is_hamlet: bool,
}

impl Town {
    pub(super) fn settle(&mut self, district: District) {
        let District { front, delay, is_hamlet, .. } = district;
        for (row, column) in (0..2_u8).flat_map(|row| (0..PLOTS).map(move |column| (row, column))) {
            let across = (f32::from(column) - f32::from(PLOTS / 2)) * PLOT_WIDTH;
            let plot = front + vec3(across, 0.0, -0.5 - f32::from(row) * (PLOT_DEPTH + STREET_WIDTH));
            match (row, column) {
                (0, 3) if is_hamlet => self.doom_warehouse(plot, TowerBlock { bays: [1, 1], storeys: 2 }, delay),
                (0, 3) => self.doom_warehouse(plot, TowerBlock { bays: [2, 2], storeys: 4 }, delay),
                (1, 1) if is_hamlet => self.build_house(plot, 1),
                _ if is_hamlet => {}
                _ => {
                    let storeys = self.pick(&[1, 2, 2]) + u32::from(row);
                    self.build_house(plot, storeys);
                }
            }
        }
        let street = front + vec3(-PLOT_WIDTH, 1.0, -PLOT_DEPTH - STREET_WIDTH / 2.0);
        self.blow_up(GAS_MAIN + delay, street, GAS_ENERGY);
        let gauge = GaugeDef { id: self.ids(1), position: street + Vec3::X * 2.5 * PLOT_WIDTH };
        self.scene.gauges.extend(district.has_quay.then_some(gauge));
        if district.has_quay {
            self.fill_quay(front + Vec3::Z * QUAY_DEPTH, delay, is_hamlet);
        }
    }

    fn blow_up(&mut self, step: u64, position: Vec3, energy: f32) {
        let color = Some([96, 90, 86]);
        let smoke = DustDef { position, radius: 2.0, count: 250, of: Motes::Dust, speed: 6.0, lifetime: 5.0, color };
        let cell_size = Some(CELL_SIZE * (energy / TNT_ENERGY).cbrt());
        let blast = Some(BlastDef { cell_size, ..BlastDef::of_energy(position, energy) });
        self.at(step, Entry { blast, ..Entry::default() });
        self.at(step, Entry { dust: Some(smoke), ..Entry::default() });
    }

    /// It loses its front columns, and the rest is left to its weight.
    fn doom_warehouse(&mut self, front: Vec3, block: TowerBlock, delay: u64) {
        for id in self.build_warehouse(front, block) {
            self.at(WAREHOUSE + delay, Entry { damage: Some(Damage { id, energy: None }), ..Entry::default() });
        }
    }

    /// `edge` is the middle of the quay's.
    fn fill_quay(&mut self, edge: Vec3, delay: u64, is_hamlet: bool) {
        let berth = edge + vec3(-8.0, 0.0, 6.0);
        self.moor_ship(berth);
        self.blow_up(SHIP + delay, berth + vec3(2.5, SEA_LEVEL + 0.4, -2.4), 6e6);
        self.blow_up(SHIP + 70 + delay, berth + vec3(-1.0, SEA_LEVEL + 0.4, 2.3), 6e6);
        if !is_hamlet {
            let in_hold = Some(BlastDef::of_energy(berth + vec3(-0.8, SEA_LEVEL + 0.6, 0.0), 8e6));
            self.at(SHIP + 110 + delay, Entry { blast: in_hold, ..Entry::default() });
        }
        for place in 0..6_u8 {
            self.stand_freight(edge + vec3(-14.0 + 1.1 * f32::from(place), 0.0, -1.2), place % 3 > 0);
        }
        self.raise_hoist(edge + vec3(-19.0, 0.0, -0.8));

        let walker = CharacterDef::new(self.ids(1), edge + vec3(-4.0, 0.0, -8.5));
        self.scene.characters.push(walker);
        for (step, speed) in [(0, 1.2), (GAS_MAIN + delay, -4.0), (SHIP + delay, 0.0)] {
            let steer = CharacterMove { id: walker.id, walk: Some(Vec3::X * speed), jump: None };
            self.at(step, Entry { move_character: Some(steer), ..Entry::default() });
        }
        let ball = BodyDef::new(self.ids(1), Shape::sphere(0.15)).made_of("plastic").moving([3.0, 0.0, 0.0]);
        self.scene
            .bodies
            .push(BodyDef { bounce: Bounce::preset("tennis_ball"), ..ball.at(edge + vec3(-6.0, 2.0, -9.0)) });
        self.send_truck(edge + vec3(-26.0, 0.77, -3.7), TRUCK + delay);
    }

    /// A post and a jib, with a crate on a rope.
    fn raise_hoist(&mut self, foot: Vec3) {
        let beams = [([0.15, 3.0, 0.15], [0.0, 3.0, 0.0]), ([0.12, 0.12, 2.2], [0.0, 6.1, 1.5])];
        for (half, middle) in beams {
            let beam = BodyDef::new(self.ids(1), Shape::Box { half_extents: half.into() }).made_of("steel");
            self.scene.bodies.push(beam.at(foot + Vec3::from(middle)).fixed());
        }
        let tip = foot + vec3(0.0, 6.0, 3.5);
        self.stand_freight(tip - Vec3::Y * 3.0, true);
        let load = self.last_id;
        let rope = JointDef::new(self.ids(1), JointKind::Rope, load, None, tip - Vec3::Y * 2.2);
        self.scene.joints.push(JointDef { to_anchor: Some(tip), ..rope });
    }

    /// With a cart on a pickup on its bed, along the quay and over what has fallen there.
    fn send_truck(&mut self, start: Vec3, step: u64) {
        let mut vehicle = |name: &str, color, plan: &[&str], cargo| VehicleDef {
            data: name.into(),
            color: Some(color),
            cargo,
            ..VehicleDef::from_plan(self.ids(1), plan)
        };
        let cart = vehicle("Cart", [236, 190, 50], &["GF"], vec![]);
        let pickup = vehicle("Pickup", [50, 110, 190], &["OBCW", "OBCW"], vec![cart]);
        let mut truck = vehicle("Truck", [200, 70, 40], &["OBBBOCWA", "BBBBBCGA", "OBBBOCWA"], vec![pickup]).at(start);
        (truck.chassis.drive, truck.chassis.top_speed) = (Some(36_000.0), 8.0);
        for (step, throttle, brake) in [(step, 1.0, 0.0), (step + 380, 0.0, 1.0)] {
            self.at(
                step,
                Entry { drive: Some(Drive { id: truck.id, throttle, brake, steer: 0.0 }), ..Entry::default() },
            );
        }
        self.scene.vehicles.push(truck);
    }
}
