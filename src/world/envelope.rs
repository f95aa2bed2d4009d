//! The header that saves and recordings share: what the file is, its version, and a checksum of its two parts.

use bytemuck::{Pod, Zeroable};
use xxhash_rust::xxh3::xxh3_64;

use crate::model::error::{Error, Result};

/// Little-endian, like everything after it.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Header {
    magic: [u8; 12],
    version: u32,
    /// XXH3 of the two parts together.
    checksum: u64,
    /// In bytes.
    lengths: [u64; 2],
}

const HEADER_BYTES: usize = size_of::<Header>();

pub struct Format {
    pub name: &'static str,
    pub magic: [u8; 12],
    /// The one that this build writes. It reads this and every earlier one.
    pub version: u32,
    pub refuse: fn(String) -> Error,
}

/// Room for a header, to which the caller adds the two parts.
pub fn open() -> Vec<u8> {
    vec![0; HEADER_BYTES]
}

impl Format {
    /// Fills the header in. The second part starts at `middle`.
    pub fn seal(&self, mut bytes: Vec<u8>, middle: usize) -> Vec<u8> {
        let lengths = [middle - HEADER_BYTES, bytes.len() - middle].map(|length| length as u64);
        let checksum = xxh3_64(&bytes[HEADER_BYTES..]);
        let header = Header { magic: self.magic, version: self.version, checksum, lengths };
        bytes[..HEADER_BYTES].copy_from_slice(bytemuck::bytes_of(&header));
        bytes
    }

    /// Checks a file, and returns its two parts.
    pub fn parts_of<'a>(&self, file: &'a [u8]) -> Result<(&'a [u8], &'a [u8])> {
        let refuse = |problem: String| Err((self.refuse)(problem));
        if !file.starts_with(&self.magic[..file.len().min(self.magic.len())]) {
            return refuse(format!("it is not a riprap {}", self.name));
        }
        let Some((header, body)) = file.split_at_checked(HEADER_BYTES) else {
            return refuse("it is cut off in its header".to_owned());
        };
        let Header { version, checksum, lengths: [first, second], .. } = bytemuck::pod_read_unaligned(header);
        let length = first.saturating_add(second);
        if version > self.version {
            refuse(format!("it has format version {version}, which is newer than this build's {}", self.version))
        } else if (body.len() as u64) < length {
            refuse(format!("it is cut off after {} of {length} bytes", body.len()))
        } else if version == 0 || body.len() as u64 != length || xxh3_64(body) != checksum {
            refuse("it is corrupt: its checksum does not match".to_owned())
        } else {
            Ok(body.split_at(first as usize))
        }
    }
}
