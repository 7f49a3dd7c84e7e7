//! Gives a lambda the same captures on both sides, \[expr.prim.lambda.capture\]. Compilers lay out listed captures in the
//! order of the list, used or not, and implicit ones in order of first use.
//!
//! ```cpp
//! [=] { return ON_DEVICE(-b + a) ON_HOST(a - b); }     // b, a on the device and a, b on the host
//! [b, a] { return ON_DEVICE(-b + a) ON_HOST(a - b); }  // b, a on both
//! LAMBDA { (void)b; (void)a; return … }                // the same, where the default must stay
//! ```

use usn_base::{Pos, Tokens, sym};
use usn_model::{Answer, Capture, Decl, Quals};

use super::{Edit, Fix, Written};
use crate::{Likeness, Shape, Site, UnitContext, definition_span};

const LIST: &str = "List the captures";
const USE_FIRST: &str = "Use the captures first, in one order";

/// How a lambda's captures are written, and what it captures on one side.
#[derive(Debug)]
pub struct CaptureList {
    lambda: Site,
    /// Its `=` or `&`, if that can be edited.
    default: Option<Written>,
    /// The `{` of its body, if that can be edited.
    body: Option<Written>,
    /// Its `[` and each token after that, if it has no default, lists only variables and can be edited.
    plain_list: Option<(Written, Vec<Written>)>,
    captures: Vec<Captured>,
    /// It is in a template, and another instantiation may capture something else.
    may_vary: bool,
    has_fold_expressions: bool,
}

#[derive(Debug)]
struct Captured {
    /// `this` for the object.
    name: String,
    is_implicit: bool,
    is_by_reference: bool,
    is_pack: bool,
    /// A mere mention of it is an odr-use, and does nothing else. That of a constant is none.
    is_captured_by_mention: bool,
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
    /// None for a lambda of a system header.
    pub(crate) fn of<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>) -> Answer<'a, Option<Self>> {
        let (program, tokens) = (context.program(), context.program().tokens());
        let span = definition_span(program, closure.at);
        let body = (tokens.before(span.end) == sym::R_BRACE).then(|| tokens.partner(span.end - 1));
        let body = body.and_then(|at| context.written(at));
        let default = default_of(tokens, closure).and_then(|at| context.written(at));
        if default.is_none() && body.is_none() {
            return Ok(None);
        }
        let describe = |capture| Captured::of(context, closure, capture);
        let captures: Vec<_> = program
            .captures(closure)?
            .iter()
            .map(describe)
            .collect::<Result<_, _>>()?;
        let text = tokens.slice(span);
        let may_discard = text.windows(2).any(|pair| pair == [sym::IF, sym::CONSTEXPR]);
        let may_hide_pack = text.contains(&sym::ELLIPSIS) && !captures.iter().any(|it| it.is_pack);
        let is_templated = closure.ancestors().any(|outer| outer.specializes.is_some());
        Ok(Some(Self {
            lambda: context.site(closure.at),
            default,
            body,
            plain_list: plain_list(context, closure),
            captures,
            may_vary: is_templated && (may_discard || may_hide_pack),
            has_fold_expressions: program.dialect().standard >= 2017,
        }))
    }

    fn find(&self, name: &str) -> Option<&Captured> {
        self.captures.iter().find(|capture| capture.name == name)
    }

    /// A statement that captures it and does nothing else.
    fn first_use(&self, capture: &Captured) -> Option<String> {
        match (capture.is_captured_by_mention, capture.is_pack) {
            (true, false) => Some(format!(" (void){};", capture.name)),
            (true, true) if self.has_fold_expressions => Some(format!(" ((void){}, ...);", capture.name)),
            _ => None,
        }
    }
}

fn plain_list<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>) -> Option<(Written, Vec<Written>)> {
    let tokens = context.program().tokens();
    let is_plain = |at| tokens.at(at).is_identifier() || matches!(tokens.at(at), sym::COMMA | sym::THIS);
    let written = |at| context.written(at).filter(|it| !it.is_macro_argument);
    let entries = (closure.at + 1..tokens.partner(closure.at)).map(|at| written(at).filter(|_| is_plain(at)));
    Some((written(closure.at)?, entries.collect::<Option<_>>()?))
}

impl Captured {
    fn of<'a>(context: &dyn UnitContext<'a>, closure: Decl<'a>, capture: &Capture<'a>) -> Answer<'a, Self> {
        let (program, tokens, variable) = (context.program(), context.program().tokens(), capture.variable);
        let name = variable.and_then(Decl::identifier);
        let own_guard = variable.and_then(|variable| context.guard(variable.at));
        let is_captured_by_mention = match variable {
            None => true,
            Some(variable) => {
                let quals = program.type_of(variable)?.without_reference().cv();
                let is_constant = || matches!(program.constant_value(variable), Ok(Some(_)));
                !(quals.contains(Quals::VOLATILE) || quals.contains(Quals::CONST) && is_constant())
            }
        };
        Ok(Self {
            name: name.map_or("this", |name| tokens.text(name)).to_owned(),
            is_implicit: is_implicit(tokens, closure, capture),
            is_by_reference: variable.is_some() && program.type_of(capture.field)?.is_reference(),
            is_pack: variable.is_some_and(|variable| tokens.before(variable.at) == sym::ELLIPSIS),
            is_captured_by_mention,
            is_declared_on_both_sides: own_guard.is_none() || own_guard == context.guard(closure.at),
        })
    }

    /// As a list writes it.
    fn entry(&self) -> String {
        let ampersand = if self.is_by_reference { "&" } else { "" };
        format!("{ampersand}{}{}", self.name, if self.is_pack { "..." } else { "" })
    }
}

/// The fix for a closure whose sides differ only in which variables they capture, or in their order.
pub(crate) fn list_captures(device: &Shape, host: &Shape) -> Option<Fix> {
    let (own, other) = (device.captures.as_ref()?, host.captures.as_ref()?);
    if own.lambda != other.lambda || !differ_only_in_names(device, host) {
        return None;
    }
    let captures = union(own, other)?;
    let listed = |list: &CaptureList| {
        let explicit = list.captures.iter().filter(|it| !it.is_implicit);
        explicit.map(Captured::entry).collect::<Vec<_>>()
    };
    if listed(own) != listed(other) {
        return rewrite_list(own, other, &captures);
    }
    let implicit: Vec<_> = captures.into_iter().filter(|it| it.is_implicit).collect();
    if implicit.is_empty() {
        return None;
    }
    let may_list = own.default == other.default && !own.may_vary && !other.may_vary;
    if let Some(default) = own.default.as_ref().filter(|_| may_list) {
        return Some(Fix::new(LIST, vec![default.replace(entries(&implicit))]));
    }
    let body = own.body.as_ref().filter(|_| own.body == other.body)?;
    let uses: Option<String> = implicit.iter().map(|capture| own.first_use(capture)).collect();
    Some(Fix::new(USE_FIRST, vec![body.insert_after(uses?)]))
}

fn differ_only_in_names(device: &Shape, host: &Shape) -> bool {
    let names = |shape: &Shape| shape.members().iter().map(|it| it.name.clone()).collect::<Vec<_>>();
    let mut likeness = Likeness::default();
    let mut pairs = device
        .members()
        .iter()
        .filter_map(|member| Some((member, host.member(&member.name)?)));
    names(device) != names(host)
        && pairs.all(|(own, other)| own.shape.size == other.shape.size && likeness.members_read_alike(own, other))
}

/// What either side captures, the device's first. None if one of them is unknown to the other side.
fn union<'l>(own: &'l CaptureList, other: &'l CaptureList) -> Option<Vec<&'l Captured>> {
    let mut captures = Vec::<&Captured>::new();
    for capture in own.captures.iter().chain(&other.captures) {
        let is_on_both_sides = own.find(&capture.name).is_some() && other.find(&capture.name).is_some();
        if !capture.is_declared_on_both_sides && !is_on_both_sides {
            return None;
        } else if captures.iter().all(|listed| listed.name != capture.name) {
            captures.push(capture);
        }
    }
    Some(captures)
}

fn entries(captures: &[&Captured]) -> String {
    let entries: Vec<_> = captures.iter().map(|capture| capture.entry()).collect();
    entries.join(", ")
}

/// For a list with a condition inside: all its entries move to its start.
fn rewrite_list(own: &CaptureList, other: &CaptureList, captures: &[&Captured]) -> Option<Fix> {
    let ((bracket, own_tokens), (_, other_tokens)) = (own.plain_list.as_ref()?, other.plain_list.as_ref()?);
    let mut tokens: Vec<_> = own_tokens.iter().chain(other_tokens).collect();
    tokens.sort_by_key(|token| &token.start);
    let mut edits = vec![bracket.insert_after(entries(captures))];
    for token in tokens {
        let is_on_its_line = |edit: &&mut Edit| (&edit.end.file, edit.end.line) == (&token.end.file, token.end.line);
        match edits.last_mut().filter(is_on_its_line) {
            Some(edit) => edit.end = token.end.clone(),
            None => edits.push(token.replace("")),
        }
    }
    Some(Fix::new(LIST, edits))
}

/// One text for two edits of a lambda's captures at one place, as two architectures may ask for. It captures what either
/// does. None for another kind of fix.
pub fn joint_captures(title: &str, first: &str, second: &str) -> Option<String> {
    let separator = match title {
        LIST => ", ",
        USE_FIRST => ";",
        _ => return None,
    };
    let mut parts: Vec<_> = first.split_terminator(separator).collect();
    for part in second.split_terminator(separator) {
        if !parts.contains(&part) {
            parts.push(part);
        }
    }
    Some(parts.join(separator) + if title == USE_FIRST { separator } else { "" })
}
