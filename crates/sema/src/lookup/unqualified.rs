//! Unqualified lookup, \[basic.lookup.unqual\]: each enclosing scope in turn, until one has the name.
//!
//! The index knows the whole unit, so each lookup has a horizon: the position of the name. That also gives two-phase
//! lookup, since a template's tokens stay where the template was defined.
//!
//! ```cpp
//! char g(long); template <class T> auto f(T x) { return g(x); }
//! int g(int); auto c = f(0);  // a `char`: the second `g` lies beyond the horizon
//! ```

use usn_base::{Code, Pos, Symbol, sym};
use usn_model::{Answer, Arg, Context, Decl, DeclKind};
use usn_syntax::ast;
use usn_syntax::index::Key;

use super::{block, class, namespace};
use crate::context::{Few, Scope, ScopeKind, Sema, enclosing};
use crate::templates::{self, Formal};
use crate::{enums, functions, lambdas, types};

/// The result of a lookup.
#[derive(Clone, Copy)]
pub(crate) enum Found<'a> {
    Nothing,
    /// Anything but a function.
    Decl(Decl<'a>),
    Functions(&'a [Decl<'a>]),
    /// A class's name within itself or what derives from it.
    Injected(Decl<'a>),
    /// A template parameter, with its argument.
    Argument(&'a Formal<'a>, Arg<'a>),
    /// A pack of function parameters or init-captures.
    Variables(&'a [Decl<'a>]),
    /// A member of a dependent type.
    Dependent,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum LookupKind {
    Any,
    /// Types, their templates and namespaces, as before `::` or after `struct`.
    Types,
    /// An operator's non-member candidates.
    NonMembers,
}

/// What a lookup is for: a name, where it stands, and which declarations count.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Query {
    pub key: Key,
    pub at: Pos,
    pub wanted: LookupKind,
}

impl Query {
    pub fn any(name: impl Into<Key>, at: Pos) -> Self {
        let (key, wanted) = (name.into(), LookupKind::Any);
        Self { key, at, wanted }
    }

    pub fn types(name: impl Into<Key>, at: Pos) -> Self {
        let (key, wanted) = (name.into(), LookupKind::Types);
        Self { key, at, wanted }
    }

    pub fn non_members(name: impl Into<Key>, at: Pos) -> Self {
        let (key, wanted) = (name.into(), LookupKind::NonMembers);
        Self { key, at, wanted }
    }
}

impl<'a> Found<'a> {
    pub fn is_nothing(self) -> bool {
        matches!(self, Self::Nothing)
    }

    pub fn decl(self) -> Option<Decl<'a>> {
        if let Self::Decl(decl) = self { Some(decl) } else { None }
    }

    pub fn decl_of(self, kind: DeclKind) -> Option<Decl<'a>> {
        self.decl().filter(|decl| decl.kind == kind)
    }

    pub fn has_function_template(self) -> bool {
        self.functions().iter().any(|it| it.kind == DeclKind::FunctionTemplate)
    }

    pub fn functions(self) -> &'a [Decl<'a>] {
        match self {
            Self::Functions(functions) => functions,
            _ => &[],
        }
    }
}

fn is_type_or_namespace(decl: Decl<'_>) -> bool {
    use DeclKind::*;
    matches!(
        decl.kind,
        Namespace | Class | Enum | Alias | ClassTemplate | AliasTemplate
    )
}

/// The declarations of one name that one scope offers.
#[derive(Default)]
pub(crate) struct Gathered<'a> {
    pub(super) functions: Few<Decl<'a>>,
    value: Option<Found<'a>>,
    ty: Option<Found<'a>>,
    /// Two declarations of a type or a namespace, which must be of the same entity.
    conflict: Option<(Decl<'a>, Decl<'a>)>,
}

impl<'a> Gathered<'a> {
    pub fn add_decl(&mut self, decl: Decl<'a>, wanted: LookupKind) {
        if decl.is_function() {
            if wanted != LookupKind::Types {
                self.functions.push(decl);
            }
        } else if is_type_or_namespace(decl) {
            match self.ty {
                Some(Found::Decl(first)) if first != decl => self.conflict = Some((first, decl)),
                _ => self.ty = Some(Found::Decl(decl)),
            }
        } else if wanted != LookupKind::Types {
            self.value.get_or_insert(Found::Decl(decl));
        }
    }

    pub fn add(&mut self, found: Found<'a>, wanted: LookupKind) {
        match found {
            Found::Nothing => {}
            Found::Decl(decl) => self.add_decl(decl, wanted),
            Found::Functions(functions) => {
                for &function in functions {
                    if !self.functions.contains(&function) {
                        self.add_decl(function, wanted);
                    }
                }
            }
            Found::Variables(_) if wanted == LookupKind::Types => {}
            Found::Injected(_) => self.ty = self.ty.or(Some(found)),
            _ => self.value = self.value.or(Some(found)),
        }
    }
}

/// A function or a variable hides a class of its name, \[basic.scope.hiding\].
pub(super) fn apply_hiding<'a>(sema: &Sema<'a>, gathered: Gathered<'a>, at: Pos) -> Answer<'a, Found<'a>> {
    if !gathered.functions.is_empty() {
        return Ok(Found::Functions(sema.slice(&gathered.functions)));
    }
    if let (None, Some((first, second))) = (gathered.value, gathered.conflict) {
        let is_type = |decl: Decl<'a>| matches!(decl.kind, DeclKind::Class | DeclKind::Enum | DeclKind::Alias);
        // `typedef struct s s;` and a repeated typedef are in one scope, and are one type in a valid program.
        if first.parent == second.parent {
            let is_second_a_tag = first.kind == DeclKind::Alias && second.kind != DeclKind::Alias;
            return Ok(Found::Decl(if is_second_a_tag { second } else { first }));
        }
        if !(is_type(first) && is_type(second) && types::of_decl(sema, first)? == types::of_decl(sema, second)?) {
            return sema.fatal(Code::Ambiguous, at, "`{}` is ambiguous", first);
        }
    }
    Ok(gathered.value.or(gathered.ty).unwrap_or(Found::Nothing))
}

/// Unqualified lookup. Within an expansion, a pack stands for its current element.
pub(crate) fn unqualified<'a>(sema: &Sema<'a>, query: Query, scope: Scope<'a>) -> Answer<'a, Found<'a>> {
    let (found, expansion) = unqualified_pack(sema, query, scope)?;
    match found {
        Found::Argument(_, Arg::Pack(_)) | Found::Variables(_) => {
            templates::pack_element(sema, found, expansion, query.at)
        }
        _ => Ok(found),
    }
}

/// Unqualified lookup of an identifier among types, their templates and namespaces, \[basic.lookup.elab\].
pub(crate) fn type_name<'a>(sema: &Sema<'a>, name: Symbol, at: Pos, scope: Scope<'a>) -> Answer<'a, Found<'a>> {
    unqualified(sema, Query::types(name, at), scope)
}

/// The innermost pack expansion around a name, if there is one, with the index of its element, if that is known.
pub(crate) type ExpansionIndex = Option<Option<u32>>;

/// What a name stands for with a pack left whole, and the innermost expansion on the way to it.
type Unexpanded<'a> = (Found<'a>, ExpansionIndex);

/// Unqualified lookup that leaves a pack whole.
pub(crate) fn unqualified_pack<'a>(sema: &Sema<'a>, query: Query, scope: Scope<'a>) -> Answer<'a, Unexpanded<'a>> {
    unqualified_while(sema, query, scope, |_| true)
}

/// Unqualified lookup that stops short of the namespaces.
pub(crate) fn unqualified_local<'a>(sema: &Sema<'a>, query: Query, scope: Scope<'a>) -> Answer<'a, Unexpanded<'a>> {
    unqualified_while(sema, query, scope, |it| !matches!(it.kind, ScopeKind::Namespace))
}

/// Whether the token is an identifier that unqualified lookup would be asked about.
pub(crate) fn is_unqualified_name(sema: &Sema, at: Pos) -> bool {
    sema.tokens.at(at).is_identifier() && !matches!(sema.tokens.before(at), sym::DOT | sym::ARROW | sym::SCOPE)
}

/// Unqualified lookup that gives up at the first scope that is not to be searched.
pub(crate) fn unqualified_while<'a>(
    sema: &Sema<'a>,
    query: Query,
    scope: Scope<'a>,
    is_searched: impl Fn(&Scope<'a>) -> bool,
) -> Answer<'a, Unexpanded<'a>> {
    let (Query { key, at, wanted }, mut expansion) = (query, None);
    // A function body, a default argument and a default member initializer see their whole class, [class.mem].
    let mut class_horizon = at;
    let (mut nominated, is_templated) = (Few::new(), scope.is_templated);
    for scope in enclosing(scope).take_while(is_searched) {
        let found = match (scope.kind, key) {
            (ScopeKind::Namespace, _) if is_templated && nominated.is_empty() => {
                let look = || namespace::outward(sema, scope, query, nominated);
                return Ok((sema.lookup.outward.get_reentrant((scope, query), look)?, None));
            }
            (ScopeKind::Namespace, _) => {
                return Ok((namespace::outward(sema, scope, query, nominated)?, None));
            }
            (ScopeKind::Class(body), _) if wanted != LookupKind::NonMembers => {
                class::within_class(sema, body, query, class_horizon)?
            }
            (ScopeKind::Block(block), _) => {
                class_horizon = Pos::MAX;
                block::in_block(sema, scope, block, query, &mut nominated)?
            }
            (ScopeKind::Context(context), _) => {
                if !matches!(context, Context::Initializer(variable) if variable.kind == DeclKind::Variable) {
                    class_horizon = Pos::MAX;
                }
                Found::Nothing
            }
            (ScopeKind::Expansion { index, .. }, _) => {
                expansion.get_or_insert(index);
                Found::Nothing
            }
            (ScopeKind::Template { formals, args }, Key::Identifier(name)) => {
                let bound = formals.iter().zip(args).find(|(formal, _)| formal.name == Some(name));
                bound.map_or(Found::Nothing, |(formal, &arg)| Found::Argument(formal, arg))
            }
            (ScopeKind::Prototype { suffix, .. }, Key::Identifier(name))
                if wanted == LookupKind::Any
                    && let Some(index) = parameter_named(suffix, name, at) =>
            {
                match functions::parameter_decls(sema, scope, index)? {
                    pack if suffix.parameters[index].ty.declarator.is_pack => Found::Variables(pack),
                    decls => decls.first().map_or(Found::Nothing, |&decl| Found::Decl(decl)),
                }
            }
            (ScopeKind::Closure(closure), Key::Identifier(name)) if wanted == LookupKind::Any => {
                lambdas::lookup_init_capture(sema, closure, name)?
            }
            (ScopeKind::Enum(enumeration), Key::Identifier(name)) if wanted == LookupKind::Any => {
                enums::enumerator_named(sema, enumeration, name, at)?
            }
            _ => Found::Nothing,
        };
        if !found.is_nothing() {
            return Ok((found, expansion));
        }
    }
    Ok((Found::Nothing, None))
}

/// The index of the parameter that has this name and is declared before `at`.
fn parameter_named(suffix: &ast::FunctionSuffix, name: Symbol, at: Pos) -> Option<usize> {
    suffix.parameters.iter().position(|parameter| {
        let id = parameter.ty.declarator.name.map(|own| own.id);
        matches!(id, Some(ast::Id::Identifier(own)) if own == name) && parameter.ty.span.end <= at
    })
}
