//! Lists a lambda's captures, \[expr.prim.lambda.capture\]. Compilers lay out implicit captures in order of first use,
//! and listed ones in the order of the list, used or not.
//!
//! ```cpp
//! [=] { return ON_DEVICE(-b + a) ON_HOST(a - b); }     // b, a on the device and a, b on the host
//! [b, a] { return ON_DEVICE(-b + a) ON_HOST(a - b); }  // b, a on both
//! ```

use usn_base::{Pos, Tokens, sym};
use usn_model::{Answer, Capture, Decl};

use super::{Fix, Written};
use crate::{Likeness, Shape, UnitContext, definition_span};

/// The capture default of a lambda, and what it captures on one side.
#[derive(Debug)]
pub struct CaptureList {
    default: Written,
    is_by_reference: bool,
    implicit: Vec<Implicit>,
    /// It is in a template, and another instantiation may capture something else.
    may_vary: bool,
    allows_init_captures: bool,
}

#[derive(Debug)]
struct Implicit {
    /// Empty for `this`.
    name: String,
    is_pack: bool,
    is_array: bool,
    /// No condition stands around its declaration, but that around the lambda.
    is_declared_on_both_sides: bool,
}

/// The position of a lambda's `=` or `&`, if it has a capture default.
pub(super) fn default_of(tokens: &Tokens, closure: Decl<'_>) -> Option<Pos> {
    let at = closure.at + 1;
    let is_default =
        matches!(tokens.at(at), sym::ASSIGN | sym::AMP) && matches!(tokens.at(at + 1), sym::COMMA | sym::R_BRACKET);
    is_default.then_some(at)
}

pub(super) fn is_implicit(tokens: &Tokens, closure: Decl<'_>, capture: &Capture<'_>) -> bool {
    capture.at > tokens.partner(closure.at)
}

impl CaptureList {
    /// None if there is no default that can be edited.
    pub(crate) fn of<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>) -> Answer<'a, Option<Self>> {
        let (program, tokens) = (context.program(), context.program().tokens());
        let Some(default) = default_of(tokens, closure).and_then(|at| context.written(at)) else {
            return Ok(None);
        };
        let (guard, mut implicit) = (context.guard(closure.at), Vec::new());
        for capture in program
            .captures(closure)?
            .iter()
            .filter(|it| is_implicit(tokens, closure, it))
        {
            let (variable, ty) = (capture.variable, program.type_of(capture.field)?);
            let own_guard = variable.and_then(|variable| context.guard(variable.at));
            implicit.push(Implicit {
                name: variable
                    .and_then(Decl::identifier)
                    .map_or("", |name| tokens.text(name))
                    .to_owned(),
                is_pack: variable.is_some_and(|variable| tokens.before(variable.at) == sym::ELLIPSIS),
                is_array: ty.is_array(),
                is_declared_on_both_sides: own_guard.is_none() || own_guard == guard,
            });
        }
        let text = tokens.slice(definition_span(program, closure.at));
        let may_discard = text.windows(2).any(|pair| pair == [sym::IF, sym::CONSTEXPR]);
        let may_hide_pack = text.contains(&sym::ELLIPSIS) && !implicit.iter().any(|it| it.is_pack);
        let is_templated = closure.ancestors().any(|outer| outer.specializes.is_some());
        Ok(Some(Self {
            default,
            is_by_reference: tokens.at(closure.at + 1) == sym::AMP,
            implicit,
            may_vary: is_templated && (may_discard || may_hide_pack),
            allows_init_captures: program.dialect().standard >= 2014,
        }))
    }

    /// As a list writes it.
    fn entry(&self, capture: &Implicit) -> String {
        match (capture.name.as_str(), self.is_by_reference, capture.is_pack) {
            ("", ..) => "this".to_owned(),
            (name, true, true) => format!("&{name}..."),
            (name, true, false) => format!("&{name}"),
            (name, false, true) => format!("{name}..."),
            (name, false, false) => name.to_owned(),
        }
    }

    /// As it may stand beside the default, if it can.
    fn init_capture(&self, capture: &Implicit) -> Option<String> {
        let can_be_copied = !capture.name.is_empty() && !capture.is_pack && !capture.is_array;
        (self.allows_init_captures && can_be_copied).then(|| format!("{} = {}", self.entry(capture), capture.name))
    }
}

/// The fix for a closure whose sides differ only in which variables they capture, or in their order.
pub(crate) fn list_captures(device: &Shape, host: &Shape) -> Option<Fix> {
    let (own, other) = (device.captures.as_ref()?, host.captures.as_ref()?);
    let names = |shape: &Shape| {
        shape
            .members()
            .iter()
            .map(|member| member.name.clone())
            .collect::<Vec<_>>()
    };
    let mut likeness = Likeness::default();
    let mut pairs = device
        .members()
        .iter()
        .filter_map(|member| Some((member, host.member(&member.name)?)));
    let has_same_types =
        pairs.all(|(own, other)| own.shape.size == other.shape.size && likeness.members_read_alike(own, other));
    if own.default != other.default || names(device) == names(host) || !has_same_types {
        return None;
    }
    let has = |list: &CaptureList, capture: &Implicit| list.implicit.iter().any(|it| it.name == capture.name);
    let mut captures = Vec::<&Implicit>::new();
    for capture in own.implicit.iter().chain(&other.implicit) {
        if !(capture.is_declared_on_both_sides || has(own, capture) && has(other, capture)) {
            return None;
        } else if captures.iter().all(|listed| listed.name != capture.name) {
            captures.push(capture);
        }
    }
    let edit = if own.may_vary || other.may_vary {
        let entries: Option<Vec<_>> = captures.iter().map(|capture| own.init_capture(capture)).collect();
        own.default.insert_after(format!(", {}", entries?.join(", ")))
    } else {
        let entries: Vec<_> = captures.iter().map(|capture| own.entry(capture)).collect();
        own.default.replace(entries.join(", "))
    };
    (!captures.is_empty()).then(|| Fix::new("List the captures", vec![edit]))
}
