//! Drops a stack of crates, and prints where they come to rest.

use riprap::{BodyDef, Settings, Shape, World};

fn main() -> riprap::Result<()> {
    let mut world = World::open(Settings::default())?;
    world.spawn(BodyDef::new(0, Shape::cuboid(50.0, 1.0, 50.0)).at([0.0, -1.0, 0.0]).fixed())?;
    for id in 1..=5 {
        let position = [0.1 * id as f32, 1.5 * id as f32, 0.0];
        world.spawn(BodyDef::new(id, Shape::cuboid(0.5, 0.5, 0.5)).at(position).made_of("wood"))?;
    }

    for _ in 0..300 {
        world.step_blocking()?;
    }
    for body in world.bodies_blocking()?.iter().skip(1) {
        println!("crate {} is at {:.2}, asleep: {}", body.id, body.position, body.asleep);
    }
    Ok(())
}
