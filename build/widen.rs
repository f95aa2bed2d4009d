//! Derives from each kernel a twin that moves records 64 bits at a time, for software adapters.
//!
//! Those spend most of a step gathering, one word from each of eight threads at a time, and a gather of
//! double words costs hardly more. The twin has the same bindings, layouts and arithmetic.

use std::collections::{BTreeMap, BTreeSet};

use naga::{AddressSpace, ArraySize, GlobalVariable, Module, ScalarKind, TypeInner, back::wgsl};

use crate::link::{Kernel, check};

/// A buffer, and for one of tiles the field, whose elements are records.
type Table<'a> = (&'a str, &'a str);

/// A line that loads or stores all or part of one record.
struct Transfer<'a> {
    table: Table<'a>,
    record: &'a str,
    /// What follows the record, such as `.position.x`.
    part: &'a str,
    is_store: bool,
    /// The name that a load defines, or the value to store.
    operand: &'a str,
}

/// A part of a record.
struct Shape {
    type_name: String,
    /// In words. Only a scalar has no fields.
    offset: u32,
    fields: Vec<(String, Shape)>,
}

struct Record {
    shape: Shape,
    words: u32,
    /// The first words of the pairs that move as one. A pair of which a store writes half stays apart.
    doubles: BTreeSet<u32>,
}

pub fn widened(kernel: &Kernel) -> String {
    let source = spelled_out(kernel);
    let module = check(&kernel.name, &source).0;
    assert_eq!(module.entry_points[0].name, kernel.name);
    let mut lines = Vec::from_iter(source.lines().map(str::to_owned));
    for (_, buffer) in module.global_variables.iter() {
        for (line, text) in rewrite(&module, buffer, &source).unwrap_or_default() {
            lines[line] = text;
        }
    }
    let twin = lines.join("\n");
    check(&kernel.name, &twin);
    twin
}

/// With no names to keep, naga gives each load and store a line that starts from the buffer.
fn spelled_out(kernel: &Kernel) -> String {
    let (mut module, info) = check(&kernel.name, &kernel.source);
    module.functions.iter_mut().for_each(|(_, function)| function.named_expressions.clear());
    module.entry_points[0].function.named_expressions.clear();
    wgsl::write_string(&module, &info, wgsl::WriterFlags::empty()).unwrap_or_else(|error| panic!("{error}"))
}

/// The new text of each line that names the buffer. `None` if it has atomics, or a record is indexed at run time.
fn rewrite(module: &Module, buffer: &GlobalVariable, source: &str) -> Option<Vec<(usize, String)>> {
    let name = buffer.name.as_deref().filter(|_| matches!(buffer.space, AddressSpace::Storage { .. }))?;
    let (mut records, declaration) = records_of(module, name, &module.types[buffer.ty].inner)?;
    let (declared_at, declared) = source.lines().enumerate().find(|(_, line)| line.contains(&format!("> {name}:")))?;
    let is_tiled = !records.contains_key(&(name, ""));
    let indexed = format!("{name}[");
    let uses = source.lines().enumerate().filter(|(_, line)| line.contains(&indexed));
    let transfers: Vec<_> =
        uses.map(|(at, line)| Some((at, Transfer::parse(line, name, is_tiled)?))).collect::<Option<_>>()?;

    for (_, store) in transfers.iter().filter(|(_, transfer)| transfer.is_store) {
        let record = records.get_mut(&store.table)?;
        let written = record.shape.part(store.part)?.scalars("");
        record.doubles.retain(|first| written.contains_key(first) == written.contains_key(&(first + 1)));
    }
    let structs: String = records.iter().map(|(&table, record)| record.declaration(table)).collect();
    let head = format!("{}: array<{}>;{declaration}{structs}", declared.split_once(':')?.0, type_name((name, "")));
    let rewritten = transfers.iter().map(|(at, own)| Some((*at, records.get(&own.table)?.transfer(own)?)));
    rewritten.chain([Some((declared_at, head))]).collect()
}

fn type_name((buffer, field): Table) -> String {
    format!("Wide_{buffer}_{field}")
}

/// The buffer's tables, and the struct of a tile if it has those.
fn records_of<'a>(
    module: &'a Module,
    name: &'a str,
    buffer: &TypeInner,
) -> Option<(BTreeMap<Table<'a>, Record>, String)> {
    let TypeInner::Array { base, .. } = buffer else { return None };
    if let Some(record) = Record::of(module, buffer) {
        return Some(([((name, ""), record)].into(), String::new()));
    }
    let TypeInner::Struct { members, .. } = &module.types[*base].inner else { return None };
    let (mut records, mut fields) = (BTreeMap::new(), String::new());
    for member in members {
        let (table, column) = ((name, member.name.as_deref()?), &module.types[member.ty].inner);
        let TypeInner::Array { size: ArraySize::Constant(length), .. } = column else { return None };
        records.insert(table, Record::of(module, column)?);
        fields += &format!("{}: array<{}, {length}>, ", table.1, type_name(table));
    }
    Some((records, format!("\nstruct {} {{ {fields}}}", type_name((name, "")))))
}

impl<'a> Transfer<'a> {
    fn parse(line: &'a str, buffer: &'a str, is_tiled: bool) -> Option<Self> {
        let (left, right) = line.trim().strip_suffix(';')?.split_once(" = ")?;
        let (place, operand, is_store) =
            left.strip_prefix("let ").map_or((left, right, true), |name| (right, name, false));
        let (mut field, mut part) = ("", after_index(place.strip_prefix(buffer)?)?);
        if is_tiled {
            (field, part) = part.strip_prefix('.').and_then(|rest| rest.split_at_checked(rest.find('[')?))?;
            part = after_index(part)?;
        }
        Some(Self { table: (buffer, field), record: &place[..place.len() - part.len()], part, is_store, operand })
    }
}

/// What follows the brackets that `text` starts with.
fn after_index(text: &str) -> Option<&str> {
    let mut depth = 0;
    let close = text.find(|letter| {
        depth += i32::from(letter == '[') - i32::from(letter == ']');
        depth == 0
    })?;
    text.starts_with('[').then(|| &text[close + 1..])
}

impl Shape {
    fn of(module: &Module, ty: &TypeInner, type_name: Option<&String>, offset: u32) -> Option<Self> {
        let (type_name, fields) = match ty {
            TypeInner::Scalar(scalar) => {
                let name = [(ScalarKind::Float, "f32"), (ScalarKind::Sint, "i32"), (ScalarKind::Uint, "u32")];
                (name.iter().find(|(kind, _)| *kind == scalar.kind)?.1.to_owned(), Vec::new())
            }
            TypeInner::Vector { size, scalar } => {
                let component = |(word, name): (u32, &str)| {
                    Some((name.to_owned(), Self::of(module, &TypeInner::Scalar(*scalar), None, word)?))
                };
                let components = (offset..).zip([".x", ".y", ".z", ".w"]).take(*size as usize).map(component);
                (format!("vec{}", *size as u8), components.collect::<Option<_>>()?)
            }
            TypeInner::Struct { members, .. } => {
                let fields = members.iter().map(|member| {
                    let ty = &module.types[member.ty];
                    let shape = Self::of(module, &ty.inner, ty.name.as_ref(), offset + member.offset / 4)?;
                    Some((format!(".{}", member.name.as_ref()?), shape))
                });
                (type_name?.clone(), fields.collect::<Option<_>>()?)
            }
            _ => return None,
        };
        Some(Self { type_name, offset, fields })
    }

    fn part(&self, path: &str) -> Option<&Self> {
        let mut steps = path.split('.');
        steps.next().filter(|before| before.is_empty())?;
        steps.try_fold(self, |shape, step| Some(&shape.fields.iter().find(|(name, _)| name[1..] == *step)?.1))
    }

    /// By word, how to reach each scalar from `value`.
    fn scalars(&self, value: &str) -> BTreeMap<u32, String> {
        match self.fields.is_empty() {
            true => [(self.offset, value.to_owned())].into(),
            false => self.fields.iter().flat_map(|(name, field)| field.scalars(&format!("{value}{name}"))).collect(),
        }
    }

    fn assembled(&self, word: &impl Fn(u32) -> String) -> String {
        if self.fields.is_empty() {
            return format!("bitcast<{}>({})", self.type_name, word(self.offset));
        }
        format!(
            "{}({})",
            self.type_name,
            Vec::from_iter(self.fields.iter().map(|(_, own)| own.assembled(word))).join(", ")
        )
    }
}

impl Record {
    fn of(module: &Module, array: &TypeInner) -> Option<Self> {
        let TypeInner::Array { base, stride, .. } = array else { return None };
        let shape = Shape::of(module, &module.types[*base].inner, module.types[*base].name.as_ref(), 0)?;
        let used = shape.scalars("");
        let doubles = used.keys().copied().filter(|word| word % 2 == 0 && used.contains_key(&(word + 1))).collect();
        (stride % 8 == 0).then_some(Self { shape, words: stride / 4, doubles })
    }

    /// The first word of the field that holds `word`.
    fn holder(&self, word: u32) -> u32 {
        if self.doubles.contains(&(word & !1)) { word & !1 } else { word }
    }

    fn declaration(&self, table: Table) -> String {
        let field = |word| format!("at{word}: {}, ", if self.doubles.contains(&word) { "u64" } else { "u32" });
        let fields: String = (0..self.words).filter(|&word| self.holder(word) == word).map(field).collect();
        format!("\nstruct {} {{ {fields}}}", type_name(table))
    }

    fn transfer(&self, &Transfer { record, part, is_store, operand, .. }: &Transfer) -> Option<String> {
        let shape = self.shape.part(part)?;
        let scalars = shape.scalars("_stored");
        let holders = BTreeSet::from_iter(scalars.keys().map(|&word| self.holder(word)));
        if is_store {
            let bits = |word: u32| format!("bitcast<u32>({})", scalars[&word]);
            let store = |&word: &u32| match self.doubles.contains(&word) {
                true => format!("{record}.at{word} = u64({}) | (u64({}) << 32u); ", bits(word), bits(word + 1)),
                false => format!("{record}.at{word} = {}; ", bits(word)),
            };
            return Some(format!("{{ let _stored = {operand}; {}}}", holders.iter().map(store).collect::<String>()));
        }
        let loads: String =
            holders.iter().map(|word| format!("let {operand}_at{word} = {record}.at{word}; ")).collect();
        let bits =
            |word: u32| format!("u32({operand}_at{} >> {}u)", self.holder(word), 32 * (word - self.holder(word)));
        Some(format!("{loads}let {operand} = {};", shape.assembled(&bits)))
    }
}
