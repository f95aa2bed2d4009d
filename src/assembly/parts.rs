//! The named lists of parts that objects break into.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use crate::model::{
    breaking::PartDef,
    check,
    error::{Error, Result, Within},
};

const MOST_PARTS: usize = 1 << 16;
const DEEPEST: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct PartLists(BTreeMap<Arc<str>, Arc<[PartDef]>>);

impl PartLists {
    pub fn get(&self, name: &str) -> Result<&Arc<[PartDef]>> {
        self.0.get(name).ok_or_else(|| Error::invalid("parts", format_args!("no part list is named `{name}`")))
    }

    pub fn check_name(&self, name: &Option<Arc<str>>) -> Result<()> {
        name.iter().try_for_each(|name| self.get(name).map(drop))
    }

    /// These lists and some more, which take the place of any with the same name.
    pub fn with(&self, more: &BTreeMap<Arc<str>, Vec<PartDef>>) -> Result<Self> {
        let mut all = self.clone();
        all.0.extend(more.iter().map(|(name, parts)| (Arc::clone(name), parts.as_slice().into())));
        for (name, parts) in more {
            check::between(name, parts.len(), 1..=MOST_PARTS)?;
            for (index, part) in parts.iter().enumerate() {
                part.check().and(all.check_name(&part.parts)).within(format_args!("{name}[{index}]"))?;
            }
        }
        let mut sound = Default::default();
        more.keys().try_for_each(|name| all.check_ends(name, &mut Vec::new(), &mut sound))?;
        Ok(all)
    }

    fn check_ends<'a>(&'a self, name: &'a str, path: &mut Vec<&'a str>, sound: &mut BTreeSet<&'a str>) -> Result<()> {
        if let Some(start) = path.iter().position(|&outer| outer == name) {
            return Err(Error::invalid(name, format_args!("contains itself: {} > {name}", path[start..].join(" > "))));
        } else if path.len() == DEEPEST {
            return Err(Error::invalid(path[0], format_args!("has parts within parts more than {DEEPEST} deep")));
        } else if !sound.contains(name) {
            path.push(name);
            let mut inner = self.get(name)?.iter().filter_map(|part| part.parts.as_deref());
            inner.try_for_each(|inner| self.check_ends(inner, path, sound))?;
            sound.extend(path.pop());
        }
        Ok(())
    }
}
