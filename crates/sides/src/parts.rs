//! A class's bases, fields and captures, under the names that its user knows.

use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_model::{Answer, Decl, Printer, Program, Type};

/// How deep the template arguments in a member's type are shown.
const ARGUMENT_DEPTH: u32 = 2;

/// What a member with no name is called.
pub(crate) const UNNAMED: &str = "(unnamed)";

/// A base or a field, as the user knows it.
pub struct Part<'a> {
    pub decl: Decl<'a>,
    pub ty: Type<'a>,
    pub name: String,
    pub at: Pos,
    pub is_base: bool,
}

pub fn short_type<'a>(program: &dyn Program<'a>, ty: Type<'a>) -> String {
    Printer::new(program).with_argument_depth(ARGUMENT_DEPTH).ty(ty)
}

/// The bases and the fields of a class. A closure's fields are named after what they capture.
pub fn parts<'a>(program: &dyn Program<'a>, class: Decl<'a>) -> Answer<'a, Vec<Part<'a>>> {
    let mut parts = Vec::new();
    for base in program.bases(class)? {
        let ty = program.type_of(base.class)?;
        parts.push(Part {
            decl: base.class,
            ty,
            name: short_type(program, ty),
            at: program.defined_at(class)?,
            is_base: true,
        });
    }
    let captures = if class.is_closure() {
        program.captures(class)?
    } else {
        &[]
    };
    let text = |decl: Decl<'a>| {
        decl.identifier()
            .map_or(UNNAMED, |symbol| program.tokens().text(symbol))
    };
    for &field in program.fields(class)? {
        let (name, at) = match captures.iter().find(|capture| capture.field == field) {
            Some(capture) => (capture.variable.map_or("this", text), capture.at),
            None => (text(field), field.at),
        };
        parts.push(Part {
            decl: field,
            ty: program.type_of(field)?,
            name: name.to_owned(),
            at,
            is_base: false,
        });
    }
    let mut counts = FxHashMap::<String, u32>::default();
    for part in &mut parts {
        let count = counts
            .entry(part.name.clone())
            .and_modify(|count| *count += 1)
            .or_insert(1);
        if *count > 1 {
            part.name += &format!("#{count}");
        }
    }
    Ok(parts)
}
