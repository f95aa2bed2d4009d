//! Makes many items from one.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::generator::{Generator, Pattern};
use crate::model::{
    body::BodyDef,
    error::{Result, Within},
    item::ItemDef,
};

/// Copies of an item, laid out in a pattern.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemGenerator {
    /// The item to copy, which is placed as a generator's body is.
    pub item: ItemDef,
    /// How the copies lie.
    pub pattern: Pattern,
}

impl ItemGenerator {
    pub(super) fn of_bodies(&self) -> Generator {
        let ItemDef { id, position, rotation, .. } = self.item;
        Generator {
            body: BodyDef { position, rotation, ..BodyDef::new(id, self.item.shape.clone()) },
            pattern: self.pattern,
        }
    }

    /// The items, made one by one.
    pub fn items(&self) -> Result<Vec<ItemDef>> {
        self.item.check().within("item")?;
        let copy = |BodyDef { id, shape, position, rotation, .. }| ItemDef {
            id,
            shape,
            position,
            rotation,
            ..self.item.clone()
        };
        Ok(self.of_bodies().bodies()?.map(copy).collect())
    }
}
