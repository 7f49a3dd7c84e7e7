//! A growable array that may start out in a mapped file.
//!
//! The mapping is private, so a change copies only the pages that it touches. A column that outgrows its place there
//! moves to the heap. Reading one costs what reading a `Vec` does, wherever it lies.

#![allow(unsafe_code)]

use std::fs::File;
use std::mem::ManuallyDrop;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::{fmt, io, ptr, slice};

use bytemuck::{Pod, cast_slice};
use memmap2::{MmapOptions, MmapRaw};

/// It alone may touch the `capacity` items from `start` on, of which the first `length` are initialized.
pub struct Column<T: Pod> {
    start: *mut T,
    length: usize,
    capacity: usize,
    /// Where there is none, the three fields are those of a `Vec`.
    mapping: Option<Arc<MmapRaw>>,
}

// SAFETY: it owns its items as a `Vec` does.
unsafe impl<T: Pod + Send> Send for Column<T> {}
// SAFETY: a shared reference to it only reads them.
unsafe impl<T: Pod + Sync> Sync for Column<T> {}

impl Column<u64> {
    /// The whole words of a file that is only ever replaced, and never changed in place.
    pub(crate) fn map(file: &File) -> io::Result<Self> {
        // SAFETY: no writer changes the file in place, so the mapped bytes stay as they are.
        let mapping = MmapRaw::from(unsafe { MmapOptions::new().map_copy(file) }?);
        let length = mapping.len() / size_of::<u64>();
        Ok(Self {
            start: mapping.as_mut_ptr().cast(),
            length,
            capacity: length,
            mapping: Some(Arc::new(mapping)),
        })
    }

    /// Takes off the first `words`, as a column that starts with `length` items. `None` if they do not hold so many.
    pub(crate) fn split_front<T: Pod>(&mut self, words: usize, length: usize) -> Option<Column<T>> {
        const { assert!(align_of::<T>() <= align_of::<u64>()) };
        let capacity = size_of_val(self.get(..words)?) / size_of::<T>();
        if length > capacity {
            return None;
        }
        if self.mapping.is_none() {
            let bytes: &[u8] = cast_slice(self);
            let front = Column::from(cast_slice::<u8, T>(&bytes[..length * size_of::<T>()]).to_vec());
            *self = self[words..].to_vec().into();
            return Some(front);
        }
        let front = Column {
            start: self.start.cast(),
            length,
            capacity,
            mapping: self.mapping.clone(),
        };
        self.start = self.start.wrapping_add(words);
        (self.length, self.capacity) = (self.length - words, self.capacity - words);
        Some(front)
    }
}

impl<T: Pod> Column<T> {
    #[inline]
    pub fn reserve(&mut self, more: usize) {
        if self.capacity - self.length < more {
            self.grow(more);
        }
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self, more: usize) {
        let mut items = self.take_vector().unwrap_or_else(|| {
            let mut items = Vec::with_capacity(2 * self.length + more);
            items.extend_from_slice(self);
            items
        });
        items.reserve(more);
        *self = items.into();
    }

    /// Leaves it empty, unless it lies in a file.
    fn take_vector(&mut self) -> Option<Vec<T>> {
        if self.mapping.is_some() {
            return None;
        }
        let old = ManuallyDrop::new(std::mem::take(self));
        // SAFETY: these are the parts of a `Vec`, and their holder is not dropped.
        Some(unsafe { Vec::from_raw_parts(old.start, old.length, old.capacity) })
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.reserve(1);
        // SAFETY: there is room for it.
        unsafe { self.start.add(self.length).write(item) };
        self.length += 1;
    }

    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.reserve(items.len());
        // SAFETY: there is room for them, and a shared slice cannot lie in that room.
        unsafe { ptr::copy_nonoverlapping(items.as_ptr(), self.start.add(self.length), items.len()) };
        self.length += items.len();
    }

    /// Adds zeros, up to at least that length. It writes them: a page that is first read and then written takes two
    /// faults, and the second interrupts every other thread.
    pub fn fill_up_to(&mut self, length: usize) {
        let more = length.saturating_sub(self.length);
        self.reserve(more);
        // SAFETY: there is room for them, and any bytes are a `T`.
        unsafe { self.start.add(self.length).write_bytes(0, more) };
        self.length += more;
    }

    pub fn truncate(&mut self, length: usize) {
        self.length = self.length.min(length);
    }
}

impl<T: Pod> From<Vec<T>> for Column<T> {
    fn from(items: Vec<T>) -> Self {
        let (start, length, capacity) = items.into_raw_parts();
        Self {
            start,
            length,
            capacity,
            mapping: None,
        }
    }
}

impl<T: Pod> Deref for Column<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        // SAFETY: so many are initialized.
        unsafe { slice::from_raw_parts(self.start, self.length) }
    }
}

impl<T: Pod> DerefMut for Column<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: so many are initialized, and no other column has them.
        unsafe { slice::from_raw_parts_mut(self.start, self.length) }
    }
}

impl<T: Pod> Drop for Column<T> {
    fn drop(&mut self) {
        self.take_vector();
    }
}

impl<T: Pod> Default for Column<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

impl<T: Pod> Clone for Column<T> {
    fn clone(&self) -> Self {
        self.to_vec().into()
    }
}

impl<T: Pod + fmt::Debug> fmt::Debug for Column<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        (**self).fmt(formatter)
    }
}
