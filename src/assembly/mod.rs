//! How objects come apart: damage, part lists and shattering.

pub mod damage;
pub mod groups;
pub mod parts;
pub mod shatter;
