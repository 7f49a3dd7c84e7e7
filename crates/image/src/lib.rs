//! Values that are stored in a file, and used where that is mapped.
//!
//! Touching fresh memory is much of a short run's time. So the large arrays of a value are [`Column`]s, which an
//! [`Image`] holds as they lie in memory. The rest of the value goes through serde. An image is only ever read by the
//! program that wrote it.

mod column;
mod file;
mod image;

pub use self::column::Column;
pub use self::file::ImageFile;
pub use self::image::Image;
