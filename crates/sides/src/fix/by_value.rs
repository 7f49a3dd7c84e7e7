//! Captures a copy in place of a reference into the host's memory. That keeps a lambda's meaning only if the lambda
//! just reads the object, and nothing changes it before the launch.
//!
//! ```cpp
//! launch([&] { out[0] = step; });  // a copy of `out` and `step` will do
//! launch([&] { total += step; });  // no copy of `total` will
//! ```

#![expect(
    clippy::disallowed_methods,
    reason = "a failure here costs only the fix, and no answer rests on it"
)]

use usn_base::{Pos, sym};
use usn_model::{Capture, Decl, DeclFlags, DeclKind, Expr, ExprKind, Program, Type};

use super::captures::{default_of, is_implicit};
use super::reading::{is_launched_at_once, keeps_its_value, only_reads};
use super::{Edit, Fix};
use crate::UnitContext;

/// The fix that copies all that a lambda captures by reference. What cannot be worked out only costs the fix.
pub fn capture_by_value<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>) -> Option<Fix> {
    let (program, tokens) = (context.program(), context.program().tokens());
    let default = default_of(tokens, closure);
    let (mut edits, mut implicit) = (Vec::new(), Vec::new());
    for capture in program.captures(closure).ok()? {
        let is_reference = program.type_of(capture.field).ok()?.is_reference();
        if is_reference && !can_copy_variable(program, closure, capture)? {
            return None;
        } else if is_implicit(tokens, closure, capture) {
            implicit.push(
                capture
                    .variable
                    .and_then(Decl::identifier)
                    .map_or("this", |name| tokens.text(name)),
            );
        } else if is_reference {
            edits.push(without_ampersand(context, capture.at, default)?);
        }
    }
    if let Some(at) = default.filter(|&at| tokens.at(at) == sym::AMP && !implicit.is_empty()) {
        let is_alone = tokens.at(at + 1) == sym::R_BRACKET;
        let may_vary = closure.ancestors().any(|outer| outer.specializes.is_some());
        if !is_alone && may_vary {
            return None;
        }
        edits.insert(
            0,
            context
                .written(at)?
                .replace(if is_alone { "=".to_owned() } else { implicit.join(", ") }),
        );
    }
    edits.dedup();
    (!edits.is_empty()).then(|| Fix::new("Capture by value", edits))
}

/// The fix that captures `*this` in place of `this`.
pub fn capture_object<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>) -> Option<Fix> {
    let (program, tokens) = (context.program(), context.program().tokens());
    let capture = program
        .captures(closure)
        .ok()?
        .iter()
        .find(|it| it.variable.is_none())?;
    let object = program.type_of(capture.field).ok()?.pointee()?;
    let is_safe = program.dialect().standard >= 2017
        && is_launched_at_once(program, closure)
        && is_copyable(program, object, capture.at)?
        && only_reads(program, closure, &|expr| matches!(expr.kind, ExprKind::This))?;
    let edit = match default_of(tokens, closure).filter(|_| is_implicit(tokens, closure, capture)) {
        Some(default) => context.written(default)?.insert_after(", *this"),
        None => context
            .written(capture.at)
            .filter(|_| tokens.at(capture.at) == sym::THIS)?
            .insert_before("*"),
    };
    is_safe.then(|| Fix::new("Capture `*this`", vec![edit]))
}

/// Beside the default `=`, a variable cannot be listed by value, so its whole entry goes.
fn without_ampersand(context: &dyn UnitContext<'_>, entry: Pos, default: Option<Pos>) -> Option<Edit> {
    let tokens = context.program().tokens();
    let ampersand = [entry, entry - 1].into_iter().find(|&at| tokens.at(at) == sym::AMP)?;
    if default.is_none_or(|at| tokens.at(at) == sym::AMP) {
        return Some(context.written(ampersand)?.replace(""));
    }
    let (comma, name) = (context.written(ampersand - 1)?, context.written(ampersand + 1)?);
    let is_plain = comma.start.line == name.end.line && tokens.at(ampersand + 2) != sym::ELLIPSIS;
    is_plain.then(|| Edit {
        start: comma.start,
        ..name.replace("")
    })
}

fn can_copy_variable<'a>(program: &dyn Program<'a>, closure: Decl<'a>, capture: &Capture<'a>) -> Option<bool> {
    let (tokens, variable) = (program.tokens(), capture.variable?);
    let is_listed_here = variable.has(DeclFlags::INIT_CAPTURE) && tokens.inside(closure.at).contains(variable.at);
    let is_launched_as_it_is = is_launched_at_once(program, closure) || keeps_its_value(program, closure, variable)?;
    let is_variable = |expr: &Expr<'a>| matches!(expr.kind, ExprKind::Variable(named) if named == variable);
    Some(
        !is_listed_here
            && variable.kind != DeclKind::Binding
            && is_launched_as_it_is
            && is_copyable(program, program.type_of(variable).ok()?.without_reference(), capture.at)?
            && only_reads(program, closure, &is_variable)?,
    )
}

fn is_copyable<'a>(program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Option<bool> {
    let Some(class) = ty.innermost_element().class() else {
        return Some(!ty.is_function());
    };
    let is_special = program.attribute(class, "sycl_special_class").ok()?.is_some();
    Some(is_special || program.is_device_copyable(ty.innermost_element().bare(), at).ok()?)
}
