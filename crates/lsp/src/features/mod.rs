//! What the editor shows. Each module reads the workspace and changes nothing.

mod across;
pub mod actions;
pub mod findings;
pub mod hover;
mod places;
pub mod symbols;
