//! One value as a run of words: its columns in order, then the rest of it, then the length of that.
//!
//! Serde hands a value's fields to their types alone. So a column finds the image that it is written to, or read from,
//! in a variable of the thread.

use std::cell::RefCell;

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use serde::de::{DeserializeOwned, Error};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Column;

/// A stored column has room to grow by this part of its length.
const ROOM_DIVISOR: usize = 16;

thread_local! {
    /// The columns that have been written, or those that are yet to be read.
    static COLUMNS: RefCell<Column<u64>> = RefCell::default();
}

/// A value of a type that its holder need not know. It can be a field of another.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Image(pub(crate) Column<u64>);

impl Image {
    /// `None` if serde has no form for the value, as for a path that is not UTF-8.
    pub fn of(value: &impl Serialize) -> Option<Self> {
        COLUMNS.set(Column::default());
        let rest = postcard::to_allocvec(value);
        let (mut words, rest) = (COLUMNS.take(), rest.ok()?);
        append(&mut words, &rest, 0);
        words.push(rest.len() as u64);
        Some(Self(words))
    }

    /// The value of which it was made. That of a file has its columns in the file.
    pub fn into_value<T: DeserializeOwned>(self) -> Option<T> {
        let Self(mut words) = self;
        let (&length, before) = words.split_last()?;
        let length = usize::try_from(length).ok()?;
        let start = before.len().checked_sub(words_for(length))?;
        COLUMNS.set(words.split_front(start, start)?);
        let value = postcard::from_bytes(&cast_slice(&words)[..length]);
        COLUMNS.take();
        value.ok()
    }
}

fn words_for(bytes: usize) -> usize {
    bytes.div_ceil(size_of::<u64>())
}

/// Gives the number of words that the bytes and the room after them take.
fn append(words: &mut Column<u64>, bytes: &[u8], room: usize) -> usize {
    let (start, count) = (words.len(), words_for(bytes.len() + room));
    words.fill_up_to(start + count);
    cast_slice_mut(&mut words[start..])[..bytes.len()].copy_from_slice(bytes);
    count
}

impl<T: Pod> Serialize for Column<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bytes: &[u8] = cast_slice(self);
        let words = COLUMNS.with_borrow_mut(|words| append(words, bytes, bytes.len() / ROOM_DIVISOR));
        (words, self.len()).serialize(serializer)
    }
}

impl<'de, T: Pod> Deserialize<'de> for Column<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (words, length) = Deserialize::deserialize(deserializer)?;
        let column = COLUMNS.with_borrow_mut(|rest| rest.split_front(words, length));
        column.ok_or_else(|| D::Error::custom("a column lies outside its image"))
    }
}
