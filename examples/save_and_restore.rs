//! Saves a collapse as it runs, and shows that the restored world ends in the very same state.

use riprap::{World, scene::Scene};

fn hash_at(world: &mut World, step: u64) -> riprap::Result<u64> {
    while world.step_count() < step {
        world.step_blocking()?;
    }
    world.hash_blocking()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let gpu = riprap::Gpu::open(None)?;
    let mut world = Scene::built_in("wrecking_ball").ok_or("no such scene")?.build(&gpu)?;
    hash_at(&mut world, 110)?;

    // The world runs on while the snapshot comes back.
    let pending = world.save();
    let original = hash_at(&mut world, 200)?;
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("collapse.save");
    world.wait_blocking(&pending)?.write(&path)?;

    let restored = hash_at(&mut World::load(&gpu, &path)?, 200)?;
    println!("original {original:016x}, restored {restored:016x}");
    Ok(())
}
