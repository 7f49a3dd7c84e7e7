//! Copies text with labels in place of kernel names. A table of separated values stays one.

use std::io::{self, BufRead, BufReader, Read, Write};

use usn_printed::{Printed, names_in};

/// Gives the label for a name, if it has one.
type Labeller<'l> = &'l mut dyn FnMut(&Printed) -> Option<String>;

/// Keeps up with a running program: the output is flushed whenever the input has nothing more to give.
pub fn copy(input: impl Read, out: &mut dyn Write, label: Labeller) -> io::Result<()> {
    let (mut input, mut line) = (BufReader::new(input), Vec::new());
    // Lines that hold only a name are a plain list, unless a heading stands above them.
    let mut has_heading = false;
    while input.read_until(b'\n', &mut line)? > 0 {
        for chunk in line.utf8_chunks() {
            out.write_all(relabelled(chunk.valid(), label, &mut has_heading).as_bytes())?;
            out.write_all(chunk.invalid())?;
        }
        line.clear();
        if input.buffer().is_empty() {
            out.flush()?;
        }
    }
    Ok(())
}

fn relabelled(line: &str, label: Labeller, has_heading: &mut bool) -> String {
    let (text, mut result, mut copied) = (line.trim_start_matches('\u{feff}'), String::new(), 0);
    result.push_str(&line[..line.len() - text.len()]);
    let comma = comma_in(text);
    let mut replace = |name: &Printed| {
        let label = label(name)?.replace('"', "'").replace(['\r', '\n', '\t'], " ");
        // A name with commas of its own stands in quotes, if it is in a table at all.
        let may_be_row = text.contains(',') || *has_heading && text.trim() == name.text;
        let keeps_commas = !may_be_row || name.text.contains(',');
        result.push_str(&text[copied..name.range.start]);
        result.push_str(&if keeps_commas { label } else { label.replace(',', comma) });
        copied = name.range.end;
        Some(())
    };
    for name in names_in(text) {
        if replace(&name).is_none() {
            name.inner_words().iter().for_each(|word| _ = replace(word));
        }
    }
    *has_heading |= copied == 0;
    result + &text[copied..]
}

/// What a label has for a comma where that could end a field: nothing that the line may use as its separator.
fn comma_in(line: &str) -> &'static str {
    if line.contains(';') { "" } else { ";" }
}
