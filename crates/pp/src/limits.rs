//! Bounds on what one unit can ask of the preprocessor, \[implimits\]. Each lies far above what real code needs.

pub const FILE_BYTES: u64 = 256 << 20;
/// The text of all inclusions together.
pub const UNIT_BYTES: u64 = 512 << 20;
pub const UNIT_TOKENS: usize = 50_000_000;
pub const INCLUDE_DEPTH: usize = 200;
pub const INCLUSIONS: usize = 200_000;
/// The tokens that macros take and give, those of intermediate steps included.
pub const EXPANDED_TOKENS: u64 = 40_000_000;
/// The text that `#`, `##` and `__FILE__` make.
pub const CREATED_BYTES: u64 = 64 << 20;
/// Macro invocations within the arguments of others, and brackets and operators within one `#if`.
pub const NESTING: u32 = 256;
/// How often a unit is read again because the compiler's answers led to new feature tests.
pub const READINGS: u32 = 32;
