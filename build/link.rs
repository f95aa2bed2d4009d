//! Makes one self-contained WGSL module of each compute entry point under `shaders/`.

use std::{error::Error, fs, path::Path};

use naga::valid::{Capabilities, GlobalUse, ValidationFlags, Validator};
use wesl::{CompileOptions, Mangler, ModulePath, Wesl};

/// Stands between a module's name and an item's in the linked source.
const SEPARATOR: &str = "__";

pub struct Kernel {
    pub name: String,
    pub source: String,
    pub module: naga::Module,
}

/// Types and constants keep their names, which are unique; functions and buffers get their module's.
struct ShortNames;

impl Mangler for ShortNames {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        if item.starts_with(char::is_uppercase) {
            return item.to_owned();
        }
        format!("{}{SEPARATOR}{item}", path.components.join("_"))
    }
}

/// The name that an item has in its own file.
pub fn plain_name(linked: &str) -> &str {
    linked.rsplit(SEPARATOR).next().unwrap_or(linked)
}

/// A shader file, and the constants and entry points that it declares.
pub struct File {
    module: ModulePath,
    constants: Vec<String>,
    entry_points: Vec<String>,
}

pub fn all_files(root: &Path) -> Result<Vec<File>, Box<dyn Error>> {
    let mut paths = Vec::new();
    for folder in fs::read_dir(root)? {
        for file in fs::read_dir(folder?.path())? {
            paths.push(file?.path());
        }
    }
    // The viewer's shader is plain WGSL, which the program puts together as any host would.
    let viewer = root.join("viewer");
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "wgsl") && !path.starts_with(&viewer));
    paths.sort();
    paths.iter().map(|path| read_file(root, path)).collect()
}

fn read_file(root: &Path, path: &Path) -> Result<File, Box<dyn Error>> {
    let parts = path.strip_prefix(root)?.with_extension("");
    let parts: Vec<_> = parts.iter().map(|part| part.to_string_lossy()).collect();
    let text = fs::read_to_string(path)?;
    let first_word = |text: &str| text.split([' ', '(', ':']).next().map(str::to_owned);
    Ok(File {
        module: format!("package::{}", parts.join("::")).parse()?,
        constants: text.lines().filter_map(|line| first_word(line.strip_prefix("const ")?)).collect(),
        entry_points: text
            .split("@compute")
            .skip(1)
            .filter_map(|after| first_word(after.split_once("fn ")?.1))
            .collect(),
    })
}

impl File {
    pub fn kernels(&self, root: &Path) -> Vec<Kernel> {
        self.entry_points.iter().map(|name| link(root, &self.module, name)).collect()
    }

    /// A module of just the file's constants, whether or not a kernel uses them.
    pub fn constants(&self, root: &Path) -> naga::Module {
        let names: Vec<&str> = self.constants.iter().map(String::as_str).collect();
        check(&self.module.to_string(), &linked_source(root, &self.module, &names)).0
    }
}

fn linked_source(root: &Path, module: &ModulePath, kept: &[&str]) -> String {
    let mut linker = Wesl::new(root);
    // Its validator takes a call to another module's function of the same name for recursion; naga checks anyway.
    linker.set_options(CompileOptions { validate: false, ..CompileOptions::default() });
    linker.set_custom_mangler(ShortNames).keep_declarations(kept.iter().map(|&name| name.to_owned()).collect());
    number_bindings(&linker.compile(module).unwrap_or_else(|error| panic!("{module}: {error}")).to_string())
}

/// Functions that hosts paste into their own shaders, with every other name kept out of their way.
pub fn snippet(root: &Path, name: &str, module: &str, functions: &[&str]) -> Result<Kernel, Box<dyn Error>> {
    let linked = linked_source(root, &module.parse()?, functions).replace("read_write", "read");
    let declared = linked.lines().filter_map(|line| line.strip_prefix("struct ").or(line.strip_prefix("const ")));
    let names = Vec::from_iter(declared.filter_map(|rest| rest.split([' ', ':']).next()));
    let renamed = |token: &str| {
        let word = token.trim_end_matches(|last: char| !is_in_word(last));
        let prefix = if word.contains(char::is_lowercase) { "Riprap" } else { "RIPRAP_" };
        if names.contains(&word) && !word.starts_with(prefix) { format!("{prefix}{token}") } else { token.to_owned() }
    };
    let source: String = linked.split_inclusive(|last: char| !is_in_word(last)).map(renamed).collect();
    Ok(Kernel { name: name.to_owned(), module: check(name, &source).0, source })
}

fn is_in_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

fn link(root: &Path, module: &ModulePath, name: &str) -> Kernel {
    let mut source = linked_source(root, module, &[name]);

    // Buffers are declared once, as writable. Drivers do better if told which a kernel only reads.
    let (module, info) = check(name, &source);
    for (handle, variable) in module.global_variables.iter() {
        let written = info.get_entry_point(0)[handle].intersects(GlobalUse::WRITE | GlobalUse::ATOMIC);
        if let Some(buffer) = &variable.name
            && !written
            && !holds_atomics(&module, variable.ty)
        {
            let writable = format!("var<storage, read_write> {buffer}:");
            source = source.replace(&writable, &format!("var<storage, read> {buffer}:"));
        }
    }
    Kernel { name: name.to_owned(), module: check(name, &source).0, source }
}

fn number_bindings(source: &str) -> String {
    let mut bindings = 0..;
    let lines = source.lines().map(|line| {
        if line.starts_with("var<storage") || line.starts_with("var<uniform") {
            format!("@group(0) @binding({}) {line}\n", bindings.next().unwrap_or(0))
        } else {
            format!("{line}\n")
        }
    });
    lines.collect()
}

pub fn check(name: &str, source: &str) -> (naga::Module, naga::valid::ModuleInfo) {
    let module =
        naga::front::wgsl::parse_str(source).unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    let info =
        Validator::new(ValidationFlags::all(), Capabilities::SHADER_FLOAT16_IN_FLOAT32 | Capabilities::SHADER_INT64)
            .validate(&module)
            .unwrap_or_else(|error| panic!("{name}: {}", error.emit_to_string(source)));
    (module, info)
}

fn holds_atomics(module: &naga::Module, ty: naga::Handle<naga::Type>) -> bool {
    match &module.types[ty].inner {
        naga::TypeInner::Atomic(_) => true,
        naga::TypeInner::Array { base, .. } => holds_atomics(module, *base),
        naga::TypeInner::Struct { members, .. } => members.iter().any(|member| holds_atomics(module, member.ty)),
        _ => false,
    }
}
