//! What the tests share.

use std::sync::LazyLock;

pub use riprap::{
    BodyDef, BodyHandle, BodyState, ColliderDef, Error, Event, EventKind, Gpu, Material, Motion, Settings, Shape,
    World,
    glam::{Quat, Vec3, vec3},
};
use riprap::{scene::Benchmark, wgpu};

pub const G: f32 = 9.81;

/// A device as a host might bring it, with WebGPU's default limits.
pub fn open_device(limits: wgpu::Limits) -> (wgpu::Device, wgpu::Queue) {
    let adapter = riprap::find_adapter(None).unwrap();
    let descriptor = wgpu::DeviceDescriptor { required_limits: limits, ..riprap::device_descriptor(&adapter) };
    pollster::block_on(adapter.request_device(&descriptor)).unwrap()
}

pub static GPU: LazyLock<Gpu> = LazyLock::new(|| {
    let (device, queue) = open_device(wgpu::Limits::default());
    Gpu::new(&device, &queue).unwrap()
});

pub fn world_with(settings: Settings, bodies: impl IntoIterator<Item = BodyDef>) -> World {
    let mut world = World::on(&GPU, settings).unwrap();
    bodies.into_iter().for_each(|body| _ = world.spawn(body).unwrap());
    world
}

/// The ground has id 0, and its top is y = 0.
pub fn on_ground(bodies: impl IntoIterator<Item = BodyDef>) -> World {
    world_with(Settings::default(), [ground()].into_iter().chain(bodies))
}

pub fn weightless(bodies: impl IntoIterator<Item = BodyDef>) -> World {
    world_with(Settings { gravity: Vec3::ZERO, sleep: false, ..Settings::default() }, bodies)
}

pub fn sleepless() -> Settings {
    Settings { sleep: false, ..Settings::default() }
}

pub fn ground() -> BodyDef {
    slab(0, [100.0, 1.0, 100.0]).at(Vec3::NEG_Y).fixed()
}

pub fn slab(id: u64, half_extents: impl Into<Vec3>) -> BodyDef {
    BodyDef::new(id, Shape::Box { half_extents: half_extents.into() })
}

/// Of 1 m and 1000 kg.
pub fn cube(id: u64, position: impl Into<Vec3>) -> BodyDef {
    slab(id, Vec3::splat(0.5)).at(position)
}

pub fn ball(id: u64, radius: f32, position: impl Into<Vec3>) -> BodyDef {
    BodyDef::new(id, Shape::sphere(radius)).at(position)
}

/// Cubes with ids from 1.
pub fn stack(count: u64) -> impl Iterator<Item = BodyDef> {
    (1..=count).map(|id| cube(id, [0.0, id as f32 - 0.5, 0.0]))
}

pub fn dense(density: f32) -> Material {
    Material { density, ..Material::default() }
}

pub fn rough(friction: f32) -> Material {
    Material { friction, ..Material::default() }
}

pub fn bouncy(restitution: f32) -> Material {
    Material { restitution, ..Material::default() }
}

/// Tumbled boxes, about to land in a pile.
pub fn rubble(count: u32) -> riprap::scene::Scene {
    let scene = Benchmark::named("rubble").unwrap().scene(count);
    riprap::scene::Scene { settings: Settings::default(), ..scene }
}

pub fn random_vector(random: &mut fastrand::Rng) -> Vec3 {
    vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0
}

pub fn random_rotation(random: &mut fastrand::Rng) -> Quat {
    Quat::from_scaled_axis(random_vector(random) * 3.0)
}

pub trait Drive {
    fn run(&mut self, steps: u32) -> &mut Self;
    fn handle(&self, id: u64) -> BodyHandle;
    fn state(&mut self, id: u64) -> BodyState;
    fn events(&mut self) -> Vec<Event>;
}

impl Drive for World {
    fn run(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.step_blocking().unwrap());
        self
    }

    fn handle(&self, id: u64) -> BodyHandle {
        self.find(id).unwrap()
    }

    fn state(&mut self, id: u64) -> BodyState {
        self.body_blocking(self.handle(id)).unwrap()
    }

    fn events(&mut self) -> Vec<Event> {
        self.finish_blocking().unwrap();
        self.poll().unwrap()
    }
}

#[track_caller]
pub fn assert_near(actual: f32, wanted: f32, tolerance: f32) {
    assert!((actual - wanted).abs() <= tolerance, "got {actual}, wanted {wanted} within {tolerance}");
}

#[track_caller]
pub fn assert_close(actual: Vec3, wanted: impl Into<Vec3>, tolerance: f32) {
    let wanted = wanted.into();
    assert!(actual.distance(wanted) <= tolerance, "got {actual}, wanted {wanted} within {tolerance}");
}

#[track_caller]
pub fn assert_names<T: std::fmt::Debug>(result: riprap::Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "`{message}` does not say `{words}`");
}

/// A square of `cells` by `cells` one-metre cells, as a mesh and as a heightfield.
pub fn both_floors(cells: u32, height: impl Fn(f32, f32) -> f32) -> [BodyDef; 2] {
    let field = Shape::heightfield(riprap::Heightfield::from_fn([cells + 1; 2], 1.0, height));
    [soup(&field.triangles()), field].map(|shape| BodyDef::new(0, shape).fixed())
}

/// A mesh in which no vertex is shared.
pub fn soup(triangles: &[[Vec3; 3]]) -> Shape {
    Shape::mesh(
        triangles.as_flattened(),
        Vec::from_iter((0..triangles.len() as u32).map(|index| [0, 1, 2].map(|corner| 3 * index + corner))),
    )
}

pub fn box_hull(half: Vec3) -> Shape {
    Shape::hull(Vec::from_iter(
        (0..8).map(|corner| half * Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }))),
    ))
}

/// The events that `keep` accepts, without their steps.
pub fn kinds(events: &[Event], keep: impl Fn(&EventKind) -> bool) -> Vec<EventKind> {
    events.iter().map(|event| event.kind.clone()).filter(keep).collect()
}

/// The world at the end of a recording that has been through its bytes. Every hash on the way must be the same.
#[track_caller]
pub fn replayed(recording: &riprap::Recording) -> World {
    let recording = riprap::Recording::from_bytes(&recording.to_bytes().unwrap()).unwrap();
    let mut world = recording.start(&GPU).unwrap();
    for step in recording.steps() {
        assert!(recording.apply_blocking(&mut world).unwrap(), "the hash differs at step {step}");
        world.run(1);
    }
    assert!(recording.apply_blocking(&mut world).unwrap(), "the last hash differs");
    world
}
