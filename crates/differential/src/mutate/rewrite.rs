//! Each rewrite changes one place of a source, or gives none if it finds no such place.

use std::ops::Range;

use fastrand::Rng;
use regex_lite::{Captures, Regex};

use super::text::{after_partner, declarations, spliced};
use crate::files::system_header;
use crate::generate::relay::{CLASS_ATTRIBUTES, Chains, root};

type Rewrite = fn(&mut Rng, &str) -> Option<String>;

/// In an order in which no rewrite hides the places of a later one.
pub const ALL: [Rewrite; 7] = [
    rename,
    member_out_of_line,
    qualified_definition,
    alias,
    attribute,
    into_system_header,
    relay,
];

/// Names that the language, the relays or a library also use.
const NAMES: [&str; 8] = ["run", "copy", "size", "begin", "get", "Grid", "type", "std"];

fn any<'t>(rng: &mut Rng, pattern: &Regex, text: &'t str) -> Option<Captures<'t>> {
    rng.choice(pattern.captures_iter(text).collect::<Vec<_>>())
}

fn range(found: &Captures<'_>, group: usize) -> Option<Range<usize>> {
    found.get(group).map(|it| it.range())
}

fn rename(rng: &mut Rng, source: &str) -> Option<String> {
    let old = any(rng, pattern!(r"\b(?:struct|namespace|void|auto) (\w+)"), source)?
        .get(1)?
        .as_str();
    let new = rng
        .choice(NAMES)
        .filter(|new| !source.contains(new) && old != "operator")?;
    Some(
        pattern!(r"\w+")
            .replace_all(source, |word: &Captures| {
                if &word[0] == old { new } else { &word[0] }.to_owned()
            })
            .into_owned(),
    )
}

fn attribute(rng: &mut Rng, source: &str) -> Option<String> {
    let at = range(&any(rng, pattern!(r"\b(?:struct|class) (\w+) *[{:]"), source)?, 1)?.start;
    Some(spliced(source, at..at, &format!("{} ", rng.choice(CLASS_ATTRIBUTES)?)))
}

fn member_out_of_line(rng: &mut Rng, source: &str) -> Option<String> {
    let class = any(
        rng,
        pattern!(r"(?m)^(template <([^<>=.]*)>\s*)?(?:struct|class) (\w+)[^;{(<]*\{"),
        source,
    )?;
    let names = |list: &str| {
        list.split(',')
            .filter_map(|it| it.split_whitespace().last())
            .collect::<Vec<_>>()
            .join(", ")
    };
    let arguments = class
        .get(2)
        .map(|list| format!("<{}>", names(list.as_str())))
        .unwrap_or_default();
    let head = class.get(1).map_or("", |head| head.as_str());
    move_definition(
        rng,
        source,
        range(&class, 0)?.end - 1,
        head,
        &format!("{}{arguments}", &class[3]),
    )
}

fn qualified_definition(rng: &mut Rng, source: &str) -> Option<String> {
    let namespace = any(rng, pattern!(r"(?m)^namespace (\w+) \{"), source)?;
    move_definition(rng, source, range(&namespace, 0)?.end - 1, "", &namespace[1])
}

/// Moves the body of a function from the braces that start at `open` to after them.
fn move_definition(rng: &mut Rng, source: &str, open: usize, head: &str, owner: &str) -> Option<String> {
    let end = after_partner(source, open)?;
    let shape = pattern!(
        r"^\s*(template <[^<>=]*>\s*)?((?:static|virtual|explicit) )?((?:__\w+__ )*(?:void |int |bool )?)(~?\w+|operator\(\))(\([^=()]*\)(?: const)?)\s*[:{]"
    );
    let functions = declarations(source, open + 1..end - 1).into_iter();
    let (place, parts) = rng.choice(
        functions
            .filter_map(|it| Some((it.clone(), shape.captures(&source[it])?)))
            .collect::<Vec<_>>(),
    )?;
    let body = place.start + range(&parts, 5)?.end..place.end;
    let own_head = parts.get(1).map_or("", |own| own.as_str());
    let definition = format!(
        "\n{head}{own_head}{}{owner}::{}{}{}\n",
        &parts[3],
        &parts[4],
        &parts[5],
        &source[body.clone()]
    );
    let after = end + usize::from(source[end..].starts_with(';'));
    Some(spliced(&spliced(source, after..after, &definition), body, ";"))
}

/// Later uses of a class template name it through an alias.
fn alias(rng: &mut Rng, source: &str) -> Option<String> {
    let class = any(
        rng,
        pattern!(r"(?m)^template <(?:class|typename) \w+>\s*struct (\w+)[^;{(<]*\{"),
        source,
    )?;
    let (name, end) = (&class[1], after_partner(source, range(&class, 0)?.end - 1)? + 1);
    let rest = source
        .get(end..)?
        .replace(&format!("  {name}<"), &format!("  {name}Alias<"));
    Some(format!(
        "{}\ntemplate <class T> using {name}Alias = {name}<T>;{rest}",
        &source[..end]
    ))
}

fn into_system_header(rng: &mut Rng, source: &str) -> Option<String> {
    let all = declarations(source, 0..source.len());
    let first = rng.choice(0..all.len())?;
    let moved = all[first].start..all[rng.usize(first..all.len())].end;
    let text = Some(&source[moved.clone()]).filter(|_| !source.contains("#if"))?;
    Some(spliced(source, moved, &format!("\n{}\n", system_header(text))))
}

/// Adds a launch that is reached through a chain of relays, before one of the source's own or in a definition apart.
fn relay(rng: &mut Rng, source: &str) -> Option<String> {
    let mut chains = Chains::new(rng);
    let statement = chains.add(rng);
    let source = match any(rng, pattern!(r"(?m)^  \w[^;{}\n]*<<<"), source).filter(|_| rng.bool()) {
        Some(launch) => {
            let at = range(&launch, 0)?.start;
            spliced(source, at..at, &format!("  {{ {} }}\n", statement.replace('$', "int")))
        }
        None => format!("{source}\n{}", root(rng, 0, &statement)),
    };
    Some([chains.early.join("\n"), source, chains.late.join("\n")].join("\n"))
}
