//! Reads stored tables, and writes output files so that none is ever half written.

use std::collections::BTreeSet;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};
use atomic_write_file::AtomicWriteFile;
use usn::Table;

pub fn read_table(path: &Path) -> anyhow::Result<Table> {
    let bytes = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Table::from_json(&bytes).map_err(|failure| anyhow!("{}: {} [{}]", path.display(), failure.message, failure.code))
}

/// Fails if one of the outputs that were asked for is an input, or another output.
pub fn refuse_to_overwrite(outputs: &[Option<&PathBuf>], inputs: &[PathBuf]) -> anyhow::Result<()> {
    for (index, output) in outputs.iter().enumerate().filter_map(|(index, output)| Some((index, (*output)?))) {
        ensure!(!outputs[..index].contains(&Some(output)), "{} is given for two outputs", output.display());
        if let Ok(existing) = output.canonicalize() {
            let mut namesakes = inputs.iter().filter(|input| input.file_name() == existing.file_name());
            let is_input = namesakes.any(|input| input.canonicalize().is_ok_and(|input| input == existing));
            ensure!(!is_input, "{} is an input, and would be overwritten", output.display());
        }
    }
    Ok(())
}

/// Replaces a file atomically, unless it already has these bytes: then it keeps its time stamp.
pub fn update(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    if path.is_file() && fs::read(path).is_ok_and(|old| old == bytes) { Ok(()) } else { replace(path, bytes) }
}

/// Replaces a file atomically. A symbolic link is followed, and a device or a pipe is written in place.
pub fn replace(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        if path.exists() && !path.is_file() {
            return fs::write(path, bytes);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Writes one rule in the syntax that Make and Ninja share.
pub fn write_depfile(
    path: &Path,
    target: &Path,
    dependencies: impl IntoIterator<Item = impl AsRef<Path>>,
) -> anyhow::Result<()> {
    let words: BTreeSet<_> = dependencies.into_iter().map(|file| make_word(file.as_ref())).collect::<Result<_, _>>()?;
    let lines: String = words.iter().map(|word| format!(" \\\n  {word}")).collect();
    replace(path, format!("{}:{lines}\n", make_word(target)?).as_bytes())
}

fn make_word(path: &Path) -> anyhow::Result<String> {
    let text = path.to_string_lossy();
    ensure!(!text.contains(['\n', '\r']), "a depfile cannot hold {path:?}, whose name has a line break");
    let mut word = String::new();
    for c in text.chars() {
        match c {
            ' ' | '\t' => word.push_str(&"\\".repeat(word.len() - word.trim_end_matches('\\').len() + 1)),
            '#' | ':' => word.push('\\'),
            '$' => word.push('$'),
            _ => {}
        }
        word.push(c);
    }
    Ok(word)
}

#[cfg(test)]
mod tests {
    use super::make_word;

    #[test]
    fn a_path_stays_one_word_in_a_depfile() {
        assert_eq!(make_word(r"my dir/$(a)#b:c\ d.h".as_ref()).unwrap(), r"my\ dir/$$(a)\#b\:c\\\ d.h");
        assert!(make_word("a\nall: ; false".as_ref()).is_err());
    }
}
