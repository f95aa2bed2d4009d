//! Writes the Rust twins of the shaders' structs and constants, and the tables of buffers and kernels.

use std::collections::BTreeMap;

use heck::ToUpperCamelCase;
use naga::{AddressSpace, ArraySize, Expression, Handle, Literal, Module, ScalarKind, StorageAccess, Type, TypeInner};

use crate::link::{Kernel, plain_name};

#[derive(Default)]
pub struct Mirror {
    /// Rust source by name.
    items: BTreeMap<String, String>,
    /// The bytes before a buffer's array, and per element of it.
    columns: BTreeMap<String, (u32, u32)>,
    kernels: Vec<(String, String)>,
}

impl Mirror {
    pub fn add_constants(&mut self, module: &Module) {
        for (_, constant) in module.constants.iter() {
            let typed = match module.global_expressions[constant.init] {
                Expression::Literal(Literal::U32(value)) => format!("u32 = {value}"),
                Expression::Literal(Literal::I32(value)) => format!("i32 = {value}"),
                Expression::Literal(Literal::F32(value)) => format!("f32 = {value:?}"),
                _ => continue,
            };
            let name = constant.name.clone().unwrap_or_default();
            self.insert(&name, format!("pub const {name}: {typed};"));
        }
    }

    pub fn add(&mut self, kernel: &Kernel) {
        let module = &kernel.module;
        for (column, _, ty) in bound_buffers(module) {
            let layout = self.layout(module, ty);
            self.columns.insert(column, layout);
        }
        let (name, width) = (&kernel.name, module.entry_points[0].workgroup_size[0]);
        let sources = format!("source: {}, wide_source: {}", included(name), included(&format!("{name}.wide")));
        let bindings = bindings_of(kernel);
        let info = format!("KernelInfo {{ name: {name:?}, {sources}, width: {width}, bindings: {bindings} }}");
        self.kernels.push((name.to_upper_camel_case(), info));
    }

    pub fn add_snippet(&mut self, snippet: &Kernel) {
        let name = snippet.name.to_uppercase();
        let (source, bindings) = (format!("{name}_SOURCE"), format!("{name}_BINDINGS"));
        self.insert(&source, format!("pub const {source}: &str = {};", included(&snippet.name)));
        self.insert(&bindings, format!("pub const {bindings}: &[(Column, Access)] = {};", bindings_of(snippet)));
    }

    fn insert(&mut self, name: &str, item: String) {
        let earlier = self.items.entry(name.to_owned()).or_insert_with(|| item.clone());
        assert_eq!(*earlier, item, "two shaders give the name {name} to different things");
    }

    fn layout(&mut self, module: &Module, ty: Handle<Type>) -> (u32, u32) {
        match &module.types[ty].inner {
            TypeInner::Array { base, size: ArraySize::Dynamic, stride } => {
                self.rust_type(module, *base);
                (0, *stride)
            }
            TypeInner::Struct { members, .. } if module.types[ty].inner.is_dynamically_sized(&module.types) => {
                let layouts = members.iter().map(|member| (member.offset, self.layout(module, member.ty).1));
                layouts.collect::<Vec<_>>().pop().unwrap_or_default()
            }
            sized => {
                self.rust_type(module, ty);
                (0, sized.size(module.to_ctx()))
            }
        }
    }

    fn rust_type(&mut self, module: &Module, ty: Handle<Type>) -> String {
        let scalar_name = |kind| match kind {
            ScalarKind::Float => "f32",
            ScalarKind::Sint => "i32",
            _ => "u32",
        };
        match &module.types[ty].inner {
            TypeInner::Scalar(scalar) | TypeInner::Atomic(scalar) => scalar_name(scalar.kind).to_owned(),
            TypeInner::Vector { size, scalar } => format!("[{}; {}]", scalar_name(scalar.kind), *size as u8),
            TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
                format!("[{}; {length}]", self.rust_type(module, *base))
            }
            TypeInner::Struct { members, span } => {
                let name = module.types[ty].name.clone().unwrap_or_default();
                let mut fields = String::new();
                for (index, member) in members.iter().enumerate() {
                    let field = member.name.as_deref().unwrap_or_default();
                    fields += &format!("    pub {field}: {},\n", self.rust_type(module, member.ty));
                    let end = member.offset + module.types[member.ty].inner.size(module.to_ctx());
                    let padding = members.get(index + 1).map_or(*span, |next| next.offset) - end;
                    if padding > 0 {
                        fields += &format!("    pub after_{field}: [u32; {}],\n", padding / 4);
                    }
                }
                let derive = "#[repr(C)]\n#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]";
                let check = format!("const _: () = assert!(size_of::<{name}>() == {span});");
                self.insert(&name, format!("{derive}\npub struct {name} {{\n{fields}}}\n{check}"));
                name
            }
            other => panic!("a buffer holds {other:?}, which has no Rust twin"),
        }
    }

    pub fn to_rust(&self) -> String {
        let columns = self.columns.iter().map(|(name, (header, stride))| {
            (name.clone(), format!("ColumnInfo {{ name: {name:?}, header: {header}, stride: {stride} }}"))
        });
        let mut parts: Vec<String> = self.items.values().cloned().collect();
        parts.push(table("Column", &columns.collect::<Vec<_>>()));
        parts.push(table("Kernel", &self.kernels));
        parts.join("\n")
    }
}

/// Each buffer's column, access and type, in the order of their binding numbers.
fn bound_buffers(module: &Module) -> Vec<(String, &'static str, Handle<Type>)> {
    let mut bound: Vec<_> = module.global_variables.iter().map(|(_, variable)| variable).collect();
    bound.retain(|variable| variable.binding.is_some());
    bound.sort_by_key(|variable| variable.binding);
    let describe = |variable: &naga::GlobalVariable| {
        let access = match variable.space {
            AddressSpace::Storage { access } if access.contains(StorageAccess::STORE) => "Write",
            AddressSpace::Storage { .. } => "Read",
            _ => "Uniform",
        };
        (plain_name(variable.name.as_deref().unwrap_or_default()).to_upper_camel_case(), access, variable.ty)
    };
    bound.into_iter().map(describe).collect()
}

fn bindings_of(kernel: &Kernel) -> String {
    let bound = bound_buffers(&kernel.module);
    let rows: String =
        bound.iter().map(|(column, access, _)| format!("(Column::{column}, Access::{access}), ")).collect();
    format!("&[{rows}]")
}

fn included(stem: &str) -> String {
    format!("include_str!(concat!(env!(\"OUT_DIR\"), \"/{stem}.wgsl\"))")
}

/// An enum with a variant per row, `ALL`, and `info` to look a row up.
fn table(name: &str, rows: &[(String, String)]) -> String {
    let variants: String = rows.iter().map(|(variant, _)| format!("{variant}, ")).collect();
    let all: String = rows.iter().map(|(variant, _)| format!("Self::{variant}, ")).collect();
    let arms: String = rows.iter().map(|(variant, info)| format!("Self::{variant} => {info},\n")).collect();
    format!(
        "#[derive(Clone, Copy, Debug, PartialEq, Eq)]\npub enum {name} {{ {variants} }}\n\
         impl {name} {{\npub const ALL: [Self; {}] = [{all}];\n\
         pub const fn info(self) -> {name}Info {{ match self {{\n{arms}}} }}\n}}",
        rows.len()
    )
}
