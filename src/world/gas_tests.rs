//! The grid's gas against exact solutions. These write the gas directly, which the public API cannot.
//! Lengths are in cells, and density and pressure in those of still air.

use glam::{IVec3, Vec3};

use super::World;
use crate::{
    BlastDef, BodyDef, Settings, Shape,
    gpu::shaders::{self as wgsl, BLOCK_CELLS, BLOCK_SIDE, Column, GRID_SIDE, Grid},
    kernel_tests::GPU,
};

/// Large enough that an update takes about a step, so a test can stop close to any time.
const CELL: f32 = 16.0;
const MIDDLE: i32 = GRID_SIDE * BLOCK_SIDE / 2;

#[derive(Clone, Copy)]
struct Gas {
    density: f32,
    velocity: Vec3,
    pressure: f32,
}

fn still(density: f32, pressure: f32) -> Gas {
    Gas { density, velocity: Vec3::ZERO, pressure }
}

fn cells(half: IVec3) -> impl Iterator<Item = IVec3> {
    (-half.z..half.z)
        .flat_map(move |z| (-half.y..half.y).flat_map(move |y| (-half.x..half.x).map(move |x| IVec3::new(x, y, z))))
}

fn block_and_index(cell: IVec3) -> (usize, usize) {
    let flatten = |at: IVec3, side: i32| ((at.z * side + at.y) * side + at.x) as usize;
    (flatten((cell + MIDDLE) / BLOCK_SIDE, GRID_SIDE), flatten((cell + MIDDLE) % BLOCK_SIDE, BLOCK_SIDE))
}

/// A blast in a box of thin walls with these half extents.
struct Chamber {
    world: World,
    half: IVec3,
}

impl Chamber {
    fn new(half: IVec3) -> Self {
        let settings = Settings { wave_budget: 1 << 18, ..Settings::default() };
        let mut world = World::on(&GPU, settings).unwrap();
        for (id, side) in (0..).zip(Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis])) {
            let half_extents = (half.as_vec3() + 1.0) * CELL * (1.0 - side.abs()) + 0.01;
            world
                .spawn(BodyDef::new(id, Shape::Box { half_extents }).at(side * half.as_vec3() * CELL).fixed())
                .unwrap();
        }
        world.detonate(BlastDef::of_energy(Vec3::ZERO, wgsl::TNT_ENERGY * (4.0 * CELL).powi(3))).unwrap();
        let mut chamber = Self { world, half };
        chamber.step();
        chamber
    }

    fn step(&mut self) {
        self.world.step_blocking().and_then(|()| self.world.finish_blocking()).unwrap();
    }

    fn read<T: bytemuck::Pod>(&mut self, column: Column, skipped: u64) -> Vec<T> {
        let buffer = self.world.flight.storage.buffers.get(column);
        let encoder = GPU.device().create_command_encoder(&Default::default());
        let readback = self.world.flight.staging.submit(&GPU, encoder, &[(buffer, skipped..buffer.size())]);
        readback.wait(&GPU).unwrap();
        readback.all(0).unwrap()
    }

    fn grid(&mut self) -> Grid {
        self.read(Column::Air, Column::Air.info().header)[0]
    }

    /// Starts the time anew, with this gas.
    fn fill(&mut self, gas: impl Fn(Vec3) -> Gas) {
        let mut grid = self.grid();
        cells(self.half).map(block_and_index).for_each(|(block, _)| grid.wanted[block / 32] |= 1 << (block % 32));
        let write = |world: &World, grid: Grid| {
            world.flight.storage.buffers.write(Column::Air, Column::Air.info().header, &[grid])
        };
        write(&self.world, grid);
        while self.grid().known != self.grid().wanted {
            self.step();
        }
        let (mut all, mut fastest) = (self.read::<f32>(Column::Gas, 0), 0.0_f32);
        for cell in cells(self.half) {
            let (Gas { density, velocity, pressure }, (block, index)) =
                (gas(cell.as_vec3() + 0.5), block_and_index(cell));
            let (momentum, energy) = (density * velocity, 2.5 * pressure + 0.5 * density * velocity.length_squared());
            fastest = fastest.max(velocity.length() + 2.0 * (1.4 * pressure / density).sqrt());
            for (field, value) in [density, momentum.x, momentum.y, momentum.z, energy].into_iter().enumerate() {
                all[(5 * block + field) * BLOCK_CELLS as usize + index] = value;
            }
        }
        self.world.flight.storage.buffers.write(Column::Gas, 0, &all);
        grid = self.grid();
        (grid.time, grid.goal, grid.updates, grid.stage, grid.is_begun, grid.speed) =
            (0.0, 0.0, 0, 0, 0, fastest.to_bits());
        write(&self.world, grid);
    }

    /// Returns the time that it has really come to, and the gas by cell.
    fn run_until(&mut self, time: f32) -> (f32, impl Fn(IVec3) -> Gas + use<>) {
        let unit = CELL / 287.601;
        while self.grid().time < time * unit {
            assert!(self.grid().is_running != 0);
            self.step();
        }
        let (grid, all) = (self.grid(), self.read::<f32>(Column::Gas, 0));
        // An update that has run is only counted in the next round.
        let uncounted = grid.stage / wgsl::STAGE_COUNT;
        let copy = all[((grid.updates + uncounted) % 2) as usize * all.len() / 2..].to_vec();
        let gas = move |cell| {
            let (block, index) = block_and_index(cell);
            let [density, x, y, z, energy] =
                std::array::from_fn(|field| copy[(5 * block + field) * BLOCK_CELLS as usize + index]);
            let velocity = Vec3::new(x, y, z) / density;
            Gas { density, velocity, pressure: 0.4 * (energy - 0.5 * density * velocity.length_squared()) }
        };
        ((grid.time + uncounted as f32 * grid.update_time) / unit, gas)
    }
}

#[test]
fn sods_tube_has_its_star_pressure_and_speed_along_every_axis() {
    for axis in IVec3::AXES {
        let mut tube = Chamber::new(axis * 39 + 1);
        // Ten times the usual figures, so that the gas is above the still air's pressure.
        tube.fill(|at| if at.dot(axis.as_vec3()) < 0.0 { still(10.0, 10.0) } else { still(1.25, 1.0) });
        let (time, gas) = tube.run_until(16.0);
        for speed in [0.45, 1.3] {
            let star = gas(axis * (speed * time) as i32);
            assert!((star.pressure / 3.0313 - 1.0).abs() < 0.01, "{}", star.pressure);
            assert!((star.velocity.dot(axis.as_vec3()) / 0.92745 - 1.0).abs() < 0.01, "{}", star.velocity);
        }
    }
}

#[test]
fn strong_blast_has_sedovs_radius_in_every_direction() {
    let (mut room, energy) = (Chamber::new(IVec3::splat(24)), 1e8);
    room.fill(|at| still(1.0, if at.abs().max_element() < 1.0 { 0.4 * energy / 8.0 } else { 1.0 }));
    let (time, gas) = room.run_until((18.0_f32 / 1.0328).powf(2.5) / energy.sqrt());
    let wanted = 1.0328 * (energy * time * time).powf(0.2);
    for way in [IVec3::X, IVec3::new(0, 1, 1), IVec3::ONE] {
        let densities = Vec::from_iter((0..24).map(|steps| gas(way * steps).density));
        let top = (1..23).max_by(|&a, &b| densities[a].total_cmp(&densities[b])).unwrap();
        // The shock is where the density peaks: the top of a parabola through three cells.
        let [before, peak, after] = [top - 1, top, top + 1].map(|steps| densities[steps]);
        let steps = top as f32 + 0.5 * (before - after) / (before - 2.0 * peak + after);
        let radius = (way.as_vec3() * steps + 0.5).length();
        assert!((radius / wanted - 1.0).abs() < 0.05, "{way}: {radius} for {wanted}");
    }
}

#[test]
fn shock_reflects_from_a_wall_as_rankine_and_hugoniot_say() {
    for overpressure in [0.1_f32, 1.0, 10.0] {
        let mut tube = Chamber::new(IVec3::new(40, 1, 1));
        let shock = (1.4 + 1.2 * overpressure).sqrt();
        let density = (7.0 + 6.0 * overpressure) / (7.0 + overpressure);
        let behind = Gas { density, velocity: Vec3::X * overpressure / shock, pressure: 1.0 + overpressure };
        tube.fill(|at| if at.x < 30.0 { behind } else { still(1.0, 1.0) });
        let gain = (tube.run_until(10.0 / shock + 6.0).1(IVec3::X * 38).pressure - 1.0) / overpressure;
        assert!((gain / (2.0 * (7.0 + 4.0 * overpressure) / (7.0 + overpressure)) - 1.0).abs() < 0.02, "{gain}");
    }
}

#[test]
fn sealed_room_keeps_its_mass_and_energy_and_nothing_leaks_out() {
    let mut room = Chamber::new(IVec3::new(9, 5, 7));
    let (_, gas) = room.run_until(20.0);
    let sum = |of: fn(Gas) -> f32| cells(room.half).map(|cell| f64::from(of(gas(cell)))).sum::<f64>();
    let (count, tnt) = (8.0 * 315.0, 64.0);
    assert!((sum(|own| own.density) / (count + tnt / 1.225) - 1.0).abs() < 1e-5);
    let energy = sum(|own| 2.5 * own.pressure + 0.5 * own.density * own.velocity.length_squared());
    assert!((energy / (2.5 * count + tnt * 4.184e6 / 101_325.0) - 1.0).abs() < 1e-5);
    assert!((gas(IVec3::X * 9).pressure - 1.0).abs() < 1e-5);
}
