//! The kinds of item that a world knows.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use crate::model::{
    error::{Error, Result, Within},
    item::ItemKind,
    litter::LitterClass,
};

pub const BURNT_TRASH: &str = "burnt_trash";

#[derive(Clone, Serialize, Deserialize)]
pub struct Kinds(BTreeMap<Arc<str>, Arc<ItemKind>>);

impl Default for Kinds {
    fn default() -> Self {
        let built_in = [
            ("trash", LitterClass::Trash, None),
            (BURNT_TRASH, LitterClass::Trash, Some([38, 35, 34])),
            ("debris", LitterClass::Debris, None),
            ("remains", LitterClass::Remains, None),
        ];
        let kind = |(name, class, color): (&str, _, _)| {
            (name.into(), Arc::new(ItemKind { immune: true, litter: Some(class), color, ..ItemKind::default() }))
        };
        Self(built_in.map(kind).into())
    }
}

impl Kinds {
    /// `field` names it in the error.
    pub fn get(&self, field: &str, name: &str) -> Result<&Arc<ItemKind>> {
        self.0.get(name).ok_or_else(|| {
            let known = Vec::from_iter(self.0.keys().map(|name| &**name).take(20)).join(", ");
            Error::invalid(field, format_args!("no kind of item is named `{name}`; among those that are: {known}"))
        })
    }

    pub fn of(&self, name: &Option<Arc<str>>) -> Option<Arc<ItemKind>> {
        self.0.get(name.as_ref()?).cloned()
    }

    /// Adds all or none.
    pub fn add(&mut self, kinds: &BTreeMap<Arc<str>, ItemKind>) -> Result<()> {
        for (name, kind) in kinds {
            let is_known = |(field, named): (&str, Option<&Arc<str>>)| {
                named
                    .filter(|named| !kinds.contains_key(*named))
                    .map_or(Ok(()), |named| self.get(field, named).map(drop))
            };
            let names = [("broken", Some(&kind.broken)), ("burnt", kind.burnt.as_ref())];
            kind.check().and(names.into_iter().try_for_each(is_known)).within(name)?;
        }
        self.0.extend(kinds.iter().map(|(name, kind)| (Arc::clone(name), Arc::new(kind.clone()))));
        Ok(())
    }
}
