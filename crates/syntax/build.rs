//! Generates the parser from the grammar. `grammar` here is a link to the workspace's, so that packages hold it too.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    lalrpop::Configuration::new()
        .emit_rerun_directives(true)
        .emit_whitespace(false)
        .process_dir("grammar")
}
