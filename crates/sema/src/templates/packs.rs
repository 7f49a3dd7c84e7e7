//! Pack expansion, \[temp.variadic\]: a pattern is read once under a scope for each element. An element is *open* if it
//! is itself an expansion, and so stands for any number of elements.
//!
//! ```cpp
//! template <class...> struct L {}; template <class... T> using P = L<T *...>;
//! template <class... U> P<int, U...> f();  // `L<int *, U *...>`: the second element is open
//! ```

use smallvec::SmallVec;
use usn_base::{Pos, Span, Symbol, sym};
use usn_model::{Answer, Arg, Args, Decl, DeclKind, Symbolic, Type, TypeKind};
use usn_syntax::ast;
use usn_syntax::ast::visit::{self, Visitor};

use super::parameters::find_invented;
use crate::context::{Few, Scope, ScopeKind, Sema};
use crate::lookup::{self, ExpansionIndex, Found, Query};
use crate::{dependence, types};

/// What `...` expands.
#[derive(Clone, Copy)]
pub(crate) enum PackPattern<'a> {
    Type(&'a ast::TypeId<'a>),
    Expr(&'a ast::Expr<'a>),
    /// Of a using-declaration.
    Name(&'a ast::Name<'a>),
    Unparsed(Span),
}

impl<'a> From<ast::TypeOrExpr<'a>> for PackPattern<'a> {
    fn from(value: ast::TypeOrExpr<'a>) -> Self {
        match value {
            ast::TypeOrExpr::Type(ty) => Self::Type(ty),
            ast::TypeOrExpr::Expr(expr) => Self::Expr(expr),
        }
    }
}

impl PackPattern<'_> {
    fn span(self) -> Span {
        match self {
            Self::Type(&ast::TypeId { span, .. }) | Self::Expr(&ast::Expr { span, .. }) | Self::Unparsed(span) => span,
            Self::Name(name) => name.qualifier.map_or_else(Span::default, |qualifier| qualifier.span),
        }
    }
}

/// Collects the names in a pattern that no inner expansion expands.
#[derive(Default)]
struct Packs {
    names: Few<(Symbol, Pos)>,
    unparsed: Few<Span>,
}

impl<'a> Visitor<'a> for Packs {
    fn expr(&mut self, expr: &'a ast::Expr<'a>) {
        use ast::ExprKind::{Expansion, Fold, SizeofPack};
        if !matches!(expr.kind, Expansion(_) | Fold(_) | SizeofPack(..)) {
            visit::walk_expr(self, expr);
        }
    }

    fn type_id(&mut self, id: &'a ast::TypeId<'a>) {
        // Only the outermost type can be the pattern itself; an inner one with `...` is a parameter pack.
        let is_outermost = self.names.is_empty();
        let auto = match id.specifiers.ty {
            ast::TypeSpecifier::Auto(auto) => auto.at,
            _ => Pos::MAX,
        };
        self.names.push((sym::AUTO, auto));
        if is_outermost || !id.declarator.is_pack {
            visit::walk_type_id(self, id);
        }
    }

    fn name(&mut self, name: &'a ast::Name<'a>) {
        if let (None, ast::Id::Identifier(symbol)) = (name.qualifier, name.id) {
            self.names.push((symbol, name.at));
        }
        visit::walk_name(self, name);
    }

    fn qualifier(&mut self, qualifier: &'a ast::Qualifier<'a>) {
        if let (None, ast::QualifierKind::Named { name, at, .. }) = (qualifier.parent, qualifier.kind) {
            self.names.push((name, at));
        }
        visit::walk_qualifier(self, qualifier);
    }

    fn template_argument(&mut self, argument: &'a ast::TemplateArgument<'a>) {
        if !argument.is_expansion {
            visit::walk_template_argument(self, argument);
        }
    }

    fn unparsed(&mut self, span: Span) {
        self.unparsed.push(span);
    }
}

/// Whether what is read under this element's scope is itself an expansion.
pub(crate) fn is_open(scope: Scope<'_>) -> bool {
    matches!(scope.kind, ScopeKind::Expansion { is_open: true, .. })
}

/// The type that is read under an element's scope, as an expansion if that element is open.
pub(crate) fn element_type<'a>(sema: &Sema<'a>, ty: Type<'a>, is_expansion: bool, scope: Scope<'a>) -> Type<'a> {
    match is_expansion && is_open(scope) {
        true => sema.store.ty(TypeKind::Expansion(ty)),
        false => ty,
    }
}

fn lookup_whole_pack<'a>(sema: &Sema<'a>, name: Symbol, at: Pos, scope: Scope<'a>) -> Answer<'a, Found<'a>> {
    if name == sym::AUTO {
        return Ok(find_invented(at, scope).0);
    }
    Ok(lookup::unqualified_while(sema, Query::any(name, at), scope, |it| it.is_templated)?.0)
}

/// The packs that an expansion of this pattern would expand.
fn unexpanded_packs<'a>(
    sema: &Sema<'a>,
    pattern: PackPattern<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a [(Symbol, Pos)]> {
    sema.templates.packs.get_reentrant(pattern.span(), || {
        let mut packs = Packs::default();
        match pattern {
            PackPattern::Type(ty) => packs.type_id(ty),
            PackPattern::Expr(expr) => packs.expr(expr),
            PackPattern::Name(name) => packs.name(name),
            PackPattern::Unparsed(span) => packs.unparsed(span),
        }
        for span in packs.unparsed {
            scan_unexpanded(sema, span, &mut packs.names);
        }
        let mut found: Few<(Symbol, Pos)> = Few::new();
        for (name, at) in packs.names {
            if found.iter().all(|(known, _)| *known != name)
                && let Found::Argument(_, Arg::Pack(_)) | Found::Variables(_) =
                    lookup_whole_pack(sema, name, at, scope)?
            {
                found.push((name, at));
            }
        }
        Ok(sema.slice(&found))
    })
}

pub(crate) fn has_pack<'a>(sema: &Sema<'a>, pattern: PackPattern<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    Ok(!unexpanded_packs(sema, pattern, scope)?.is_empty())
}

/// In text that is not parsed, such as a lambda's body: the names with no `...` in their statement or brackets.
#[usn_base::recursive]
fn scan_unexpanded(sema: &Sema, span: Span, names: &mut Few<(Symbol, Pos)>) {
    let (mut at, mut kept) = (span.start, names.len());
    let mut is_expanded = false;
    while at < span.end {
        match sema.tokens.at(at) {
            sym::ELLIPSIS => is_expanded = true,
            sym::SEMI => (kept, is_expanded) = (names.len(), false),
            token if token.is_opening_bracket() => scan_unexpanded(sema, sema.tokens.inside(at), names),
            token if lookup::is_unqualified_name(sema, at) => names.push((token, at)),
            _ => {}
        }
        if is_expanded {
            names.truncate(kept);
        }
        at = sema.tokens.skip(at);
    }
}

/// The scopes under which to read a pattern: one for each element, or just `scope` if it is no expansion.
pub(crate) fn element_scopes<'a>(
    sema: &Sema<'a>,
    is_expansion: bool,
    pattern: PackPattern<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Few<Scope<'a>>> {
    if !is_expansion {
        return Ok(Few::from_slice(&[scope]));
    }
    let element = |index, is_open| {
        sema.templates.elements.get_reentrant((scope, index, is_open), || {
            Ok(sema.scope(scope, ScopeKind::Expansion { index, is_open }))
        })
    };
    // For each element, whether it is open.
    let mut shape: Option<SmallVec<[bool; 32]>> = None;
    for &(name, at) in unexpanded_packs(sema, pattern, scope)? {
        let own = match lookup_whole_pack(sema, name, at, scope)? {
            Found::Argument(_, Arg::Pack(elements)) => elements.iter().map(|element| element.is_expansion()).collect(),
            Found::Variables(variables) => variables
                .iter()
                .map(|&variable| is_open_variable(sema, variable))
                .collect::<Answer<_>>()?,
            _ => continue,
        };
        match &shape {
            None => shape = Some(own),
            Some(shape) if *shape == own => {}
            Some(shape) if shape.iter().chain(&own).any(|&is_open| is_open) => {
                return Ok(Few::from_slice(&[element(None, true)?]));
            }
            Some(_) => return sema.ill(at, "`{}` differs in length from another pack in this expansion", name),
        }
    }
    let Some(shape) = shape else {
        return sema.gap(pattern.span().start, "no pack is found in this expansion", ());
    };
    sema.check_pack_length(shape.len() as i128, pattern.span().start)?;
    let elements = (0..).zip(shape);
    elements.map(|(index, is_open)| element(Some(index), is_open)).collect()
}

fn is_open_variable<'a>(sema: &Sema<'a>, variable: Decl<'a>) -> Answer<'a, bool> {
    Ok(sema.info(variable).scope.is_dependent
        && variable.kind == DeclKind::Parameter
        && matches!(types::of_decl(sema, variable)?.kind, TypeKind::Expansion(_)))
}

/// What a pack stands for in an expansion.
pub(crate) fn pack_element<'a>(
    sema: &Sema<'a>,
    pack: Found<'a>,
    expansion: ExpansionIndex,
    at: Pos,
) -> Answer<'a, Found<'a>> {
    let element = match (pack, expansion) {
        (Found::Argument(formal, Arg::Pack(elements)), Some(Some(index))) => elements
            .get(index as usize)
            .map(|&element| Found::Argument(formal, pattern_of(element))),
        (Found::Argument(formal, Arg::Pack(&[only])), _) if only.is_expansion() => {
            Some(Found::Argument(formal, pattern_of(only)))
        }
        (Found::Argument(formal, Arg::Pack(elements)), Some(None)) if formal.is_type() => Some(Found::Argument(
            formal,
            Arg::Type(sema.store.ty(TypeKind::SubstitutedPack(elements))),
        )),
        (Found::Argument(formal, whole @ Arg::Pack(_)), Some(None)) => Some(Found::Argument(
            formal,
            Arg::Symbolic(sema.alloc(Symbolic::Template(whole))),
        )),
        (Found::Variables(variables), Some(Some(index))) => {
            variables.get(index as usize).map(|&variable| Found::Decl(variable))
        }
        (Found::Variables(variables), Some(None)) => {
            Some(variables.last().map_or(Found::Dependent, |&last| Found::Decl(last)))
        }
        _ => None,
    };
    let unexpanded = || sema.gap(at, "the pack `{}` is not expanded here", sema.tokens.at(at));
    element.map_or_else(unexpanded, Ok)
}

/// The argument `pattern...`.
pub(crate) fn expansion_of<'a>(sema: &Sema<'a>, pattern: Arg<'a>) -> Arg<'a> {
    match pattern {
        Arg::Type(ty) => Arg::Type(sema.store.ty(TypeKind::Expansion(ty))),
        _ => Arg::Symbolic(sema.alloc(Symbolic::Expansion(dependence::symbolic_argument(sema, pattern)))),
    }
}

/// The elements that `sizeof...` counts.
pub(crate) fn pack_elements<'a>(sema: &Sema<'a>, name: Symbol, at: Pos, scope: Scope<'a>) -> Answer<'a, Args<'a>> {
    match lookup_whole_pack(sema, name, at, scope)? {
        Found::Argument(_, Arg::Pack(elements)) => Ok(elements),
        Found::Variables(variables) => {
            let element = |&variable: &Decl<'a>| {
                Ok(match is_open_variable(sema, variable)? {
                    true => expansion_of(sema, Arg::Symbolic(dependence::symbolic_parameter(sema, variable)?)),
                    false => Arg::Symbolic(sema.alloc(Symbolic::Entity(variable))),
                })
            };
            sema.try_slice(variables.iter().map(element))
        }
        _ => sema.gap(at, "`{}` is not a pack", name),
    }
}

/// An expansion's pattern; any other argument is its own.
pub(crate) fn pattern_of(arg: Arg<'_>) -> Arg<'_> {
    match arg {
        Arg::Type(ty) if let TypeKind::Expansion(pattern) = ty.kind => Arg::Type(pattern),
        Arg::Symbolic(Symbolic::Expansion(Symbolic::Template(pattern))) => *pattern,
        Arg::Symbolic(Symbolic::Expansion(pattern)) => Arg::Symbolic(pattern),
        _ => arg,
    }
}
