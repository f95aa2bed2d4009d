//! A game loop that never waits for the GPU: it hears of impacts and a sensor, and shoots what a ray finds.

use std::{thread, time::Duration};

use riprap::{BodyDef, EventKind, Query, Settings, Shape, World, glam::Vec3};

const FRAME: Duration = Duration::from_millis(16);

fn main() -> riprap::Result<()> {
    let mut world = World::open(Settings::default())?;
    world.spawn(BodyDef::new(0, Shape::cuboid(50.0, 1.0, 50.0)).at([0.0, -1.0, 0.0]).fixed().made_of("concrete"))?;
    world.spawn(BodyDef::new(1, Shape::cylinder(0.3, 0.5)).at([0.0, 2.0, 0.0]).made_of("wood"))?;
    world
        .spawn(BodyDef { sensor: true, ..BodyDef::new(2, Shape::cuboid(0.1, 2.0, 5.0)).at([2.0, 2.0, 0.0]).fixed() })?;

    let mut shot = None;
    while world.step_count() < 300 {
        world.advance(FRAME.as_secs_f32())?;
        for event in world.poll()? {
            match event.kind {
                EventKind::Impact { impulse, materials: [Some(first), Some(second)], .. } => {
                    println!("step {}: play {first} on {second}, {impulse:.0} N s loud", event.step);
                }
                EventKind::Sleep { id: 1 } if shot.is_none() => {
                    shot = Some(world.query(&[Query::ray([-10.0, 0.6, 0.0], Vec3::X)])?);
                }
                EventKind::SensorEnter { id, .. } => println!("step {}: body {id} crossed the line", event.step),
                _ => {}
            }
        }
        // The answer comes a frame or two after the question.
        for hit in shot.iter().filter_map(riprap::Pending::take).flatten().flatten() {
            println!("the ray hit body {} after {:.2} m", hit.id, hit.distance);
            world.apply_impulse_at(hit.body, Vec3::X * 1200.0, hit.position)?;
        }
        thread::sleep(FRAME);
    }
    Ok(())
}
