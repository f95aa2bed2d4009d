//! Links each WGSL kernel with its imports, and writes the Rust side of what the shaders declare:
//! their structs, their constants, and which buffers each kernel binds. So a layout is written once.

mod link;
mod mirror;

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let out = env::var("OUT_DIR")?;
    let mut mirror = mirror::Mirror::default();
    let root = Path::new("shaders");
    let files = link::all_files(root)?;
    let kernels: Vec<_> = files.iter().flat_map(|file| file.kernels(root)).collect();
    let snippet = link::draw_snippet(root)?;
    for kernel in kernels.iter().chain([&snippet]) {
        fs::write(Path::new(&out).join(format!("{}.wgsl", kernel.name)), &kernel.source)?;
    }
    files.iter().for_each(|file| mirror.add_constants(&file.constants(root)));
    kernels.iter().for_each(|kernel| mirror.add(kernel));
    mirror.add_draw_snippet(&snippet);
    fs::write(Path::new(&out).join("shaders.rs"), mirror.to_rust())?;
    Ok(())
}
