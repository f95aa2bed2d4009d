//! Links each WGSL kernel with its imports, and writes the Rust side of what the shaders declare:
//! their structs, their constants, and which buffers each kernel binds. So a layout is written once.

mod link;
mod mirror;
mod widen;

use std::{env, error::Error, fs, path::Path};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=shaders");
    let out = env::var("OUT_DIR")?;
    let mut mirror = mirror::Mirror::default();
    let root = Path::new("shaders");
    let files = link::all_files(root)?;
    let kernels: Vec<_> = files.iter().flat_map(|file| file.kernels(root)).collect();
    let snippets = [
        link::snippet(root, "draw", "package::draw::instances", &["riprap_instance", "riprap_rotate"])?,
        link::snippet(
            root,
            "water",
            "package::draw::water",
            &["riprap_water", "riprap_water_bounds", "riprap_water_depth"],
        )?,
    ];
    for kernel in kernels.iter().chain(&snippets) {
        fs::write(Path::new(&out).join(format!("{}.wgsl", kernel.name)), &kernel.source)?;
    }
    for kernel in &kernels {
        fs::write(Path::new(&out).join(format!("{}.wide.wgsl", kernel.name)), widen::widened(kernel))?;
    }
    files.iter().for_each(|file| mirror.add_constants(&file.constants(root)));
    kernels.iter().for_each(|kernel| mirror.add(kernel));
    snippets.iter().for_each(|snippet| mirror.add_snippet(snippet));
    fs::write(Path::new(&out).join("shaders.rs"), mirror.to_rust())?;
    Ok(())
}
