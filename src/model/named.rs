//! Reads a value that is given by its name, or as a table.

use std::{fmt, marker::PhantomData};

use serde::{Deserialize, Deserializer, de};

pub enum NameOrTable<T> {
    Name(String),
    Table(T),
}

// Written out because serde's untagged enums hide which field of the table was wrong.
impl<'de, T: Deserialize<'de>> Deserialize<'de> for NameOrTable<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> de::Visitor<'de> for Either<T> {
            type Value = NameOrTable<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a name, or a table of properties")
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<Self::Value, E> {
                Ok(NameOrTable::Name(name.to_owned()))
            }

            fn visit_map<A: de::MapAccess<'de>>(self, table: A) -> Result<Self::Value, A::Error> {
                T::deserialize(de::value::MapAccessDeserializer::new(table)).map(NameOrTable::Table)
            }
        }

        deserializer.deserialize_any(Either(PhantomData))
    }
}
