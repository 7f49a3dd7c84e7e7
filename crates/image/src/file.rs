//! A file of an image: any words of the writer's own, then the image, then its length and its checksum.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use bytemuck::cast_slice;
use serde::Serialize;
use serde::de::DeserializeOwned;
use twox_hash::XxHash3_64;

use crate::{Column, Image};

/// A mapped file, of which nothing has been checked yet.
pub struct ImageFile {
    /// What stands before the image. No checksum covers it, so none of it need be touched.
    pub front: Column<u32>,
    image: Column<u64>,
    checksum: u64,
}

impl ImageFile {
    /// The file must only ever be replaced whole.
    pub fn open(path: &Path) -> Option<Self> {
        let mut words = Column::map(&File::open(path).ok()?).ok()?;
        let (before, &[length, checksum]) = words.split_last_chunk()?;
        let length = usize::try_from(length).ok()?;
        let start = before.len().checked_sub(length)?;
        let front = words.split_front(start, 2 * start)?;
        words.truncate(length);
        Some(Self {
            front,
            image: words,
            checksum,
        })
    }

    /// The front and the value, unless that is damaged or was written under another key.
    pub fn read<T: DeserializeOwned>(self, key: u64) -> Option<(Column<u32>, T)> {
        let image = (checksum(&self.image, key) == self.checksum).then_some(Image(self.image))?;
        Some((self.front, image.into_value()?))
    }

    /// The value of a file that [`Self::read`] has accepted, and that has not changed since.
    pub fn read_again<T: DeserializeOwned>(self) -> Option<T> {
        Image(self.image).into_value()
    }

    /// Ends a file whose front has so many words.
    pub fn write(value: &impl Serialize, key: u64, front_length: usize, output: &mut dyn Write) -> io::Result<()> {
        let Image(image) = Image::of(value).ok_or(io::ErrorKind::InvalidData)?;
        output.write_all(&[0; 4][..4 * (front_length % 2)])?;
        output.write_all(cast_slice(&image))?;
        output.write_all(cast_slice(&[image.len() as u64, checksum(&image, key)]))
    }
}

fn checksum(words: &[u64], key: u64) -> u64 {
    XxHash3_64::oneshot_with_seed(key, cast_slice(words))
}
