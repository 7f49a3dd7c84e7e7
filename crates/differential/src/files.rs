//! A program is one text, so that it can be printed and reduced. Comments in it mark the parts that are system headers.

use std::path::Path;

use anyhow::Result;

const START: &str = "// system header {";
const END: &str = "// }";
pub const FLAGS: [&str; 2] = ["-isystem", "system"];

pub fn system_header(text: &str) -> String {
    format!("{START}\n{text}\n{END}")
}

/// Writes the program to `main` in a folder, and its system headers beside it.
pub fn write(folder: &Path, main: &str, program: &str) -> Result<()> {
    std::fs::create_dir(folder.join("system"))?;
    let (mut outer, mut text) = (Vec::new(), String::new());
    for (number, line) in program.lines().enumerate() {
        if line == START {
            outer.push(std::mem::take(&mut text));
        } else if let Some(includer) = outer.pop_if(|_| line == END) {
            std::fs::write(folder.join(format!("system/{number}.h")), text)?;
            text = format!("{includer}#include <{number}.h>\n");
        } else {
            text.extend([line, "\n"]);
        }
    }
    Ok(std::fs::write(folder.join(main), outer.concat() + &text)?)
}
