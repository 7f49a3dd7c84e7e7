//! \[Clang\] Lambdas in the declarations of templates, which may change the numbers of others.
//!
//! Clang counts one in a template's head, signature, concept or alias with those of the scope around the template. It
//! counts it again wherever it substitutes there, which for an alias may be in a function. That order is not followed
//! here, so a later lambda whose signature may be the same is refused.
//!
//! ```cpp
//! template <class T> using Made = decltype([] { return T(); }());
//! inline void f() { Made<int> n; auto second = [] {}; }
//! ```

use usn_base::{Pos, Span, Symbol, sym};
use usn_model::{Answer, Context, Decl};
use usn_syntax::index::{self, Entry, EntryKind, Summary};

use crate::context::Sema;
use crate::{body, classes, decls, functions, lookup};

/// A lambda in a template's declaration.
#[derive(Clone, Copy)]
pub(super) struct Uncounted {
    at: Pos,
    /// An alias that makes it anew.
    alias: Option<Symbol>,
}

pub(super) fn refuse_uncounted<'a>(sema: &Sema<'a>, closure: Decl<'a>, context: Context<'a>) -> Answer<'a, ()> {
    let start = match context {
        Context::Scope(_) => None,
        _ if !sema.is_cxx20() => return Ok(()),
        Context::Function(function) => Some(functions::defined_at(sema, function)?),
        Context::Initializer(owner) | Context::DefaultArgument { function: owner, .. } => Some(owner.at),
    };
    let all = sema.lambdas.uncounted.get_or_init(|| {
        let mut all = Vec::new();
        lookup::items_where(sema, |_, _, _| true).for_each(|item| collect(sema, item.entry, &mut all));
        all
    });
    let is_used = |alias: Symbol, start: Pos| {
        sema.tokens
            .slice(Span::new(start.min(closure.at), closure.at))
            .contains(&alias)
    };
    let may_precede = |other: &&Uncounted| {
        other.at < closure.at
            && start.is_none_or(|start| other.alias.is_some_and(|alias| is_used(alias, start)))
            && shape(sema, other.at)
                .is_none_or(|shape_of_other| shape(sema, closure.at).is_none_or(|own| own == shape_of_other))
    };
    match all.iter().find(may_precede) {
        Some(other) => sema.gap(
            other.at,
            "a lambda here is not supported, and may change the numbers of others",
            (),
        ),
        None => Ok(()),
    }
}

/// Adds the lambdas of one declaration and of its members. The standard library has none that matter.
#[usn_base::recursive]
fn collect<'a>(sema: &Sema<'a>, entry: &'a Entry<'a>, all: &mut Vec<Uncounted>) {
    let is_template = !entry.heads.is_empty();
    if !is_template && entry.kind != EntryKind::Class || sema.tokens.is_system(entry.at) {
        return;
    }
    let (summary, name) = (Summary::of(sema.tokens, entry), entry.key.identifier());
    let alias = name.filter(|_| entry.kind == EntryKind::Alias);
    let head = match entry.kind {
        _ if !is_template => Span::default(),
        // A variable template counts its own, and an explicit specialization of one does not.
        EntryKind::Value
            if !summary.may_be_function()
                && (entry.qualifier.is_some() || !decls::is_explicit_specialization(entry)) =>
        {
            Span::new(entry.span.start, entry.at)
        }
        _ => summary.head(),
    };
    let is_named = |other: &&Uncounted| {
        other
            .alias
            .is_some_and(|other| sema.tokens.slice(head).contains(&other))
    };
    let inherited: Vec<_> = all
        .iter()
        .filter(|_| alias.is_some())
        .filter(is_named)
        .map(|other| other.at)
        .collect();
    all.extend(
        index::lambda_introducers(sema.tokens, head)
            .chain(inherited)
            .map(|at| Uncounted { at, alias }),
    );
    let may_add =
        |&members: &Span| entry.kind == EntryKind::Class && (!all.is_empty() || body::has_lambda(sema, members));
    if let Some(members) = entry.body.filter(may_add) {
        for member in classes::class_index(sema, members, name).entries {
            collect(sema, member, all);
        }
    }
}

/// Whether the lambda at a position is generic, and whether it has parameters. None if a pack may decide that.
fn shape(sema: &Sema, at: Pos) -> Option<(bool, bool)> {
    let (tokens, next) = (sema.tokens, sema.tokens.skip(at));
    let parameters = match tokens.at(next) {
        sym::LT => return Some((true, true)),
        sym::L_BRACE => &[],
        sym::L_PAREN => tokens.slice(tokens.inside(next)),
        _ => return None,
    };
    let is_empty = matches!(parameters, [] | [sym::VOID]);
    (!parameters.contains(&sym::ELLIPSIS)).then_some((parameters.contains(&sym::AUTO), !is_empty))
}
