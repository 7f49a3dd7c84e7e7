//! Name lookup, \[basic.lookup\].
//!
//! The index knows the whole unit, so each lookup has a horizon: the position of the name. That also gives
//! two-phase lookup, since a template's tokens stay where the template was defined.

use usn_base::{Code, Pos, Symbol, sym};
use usn_model::{Answer, Arg, Context, Decl, DeclFlags, DeclKind, Failure};
use usn_syntax::ast;
use usn_syntax::ast::visit::Visitor as _;
use usn_syntax::index::{Entry, EntryKind, Key};

use super::block::{self};
use super::{class, namespace, qualified};
use crate::context::{Few, Scope, ScopeKind, Sema, Source, enclosing};
use crate::decls::{key_of_id, name_of};
use crate::templates::{self, Formal};
use crate::{classes, enums, functions, lambdas, parse, types};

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

impl<'a> Found<'a> {
    pub fn is_nothing(self) -> bool {
        matches!(self, Self::Nothing)
    }

    pub fn functions(self) -> &'a [Decl<'a>] {
        if let Self::Functions(functions) = self {
            functions
        } else {
            &[]
        }
    }
}

fn names_a_scope(decl: Decl<'_>) -> bool {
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
    /// Another meaning of the same sort, which must be the same entity.
    rival: Option<(Decl<'a>, Decl<'a>)>,
}

impl<'a> Gathered<'a> {
    pub fn add_decl(&mut self, decl: Decl<'a>, wanted: LookupKind) {
        if decl.is_function() {
            if wanted != LookupKind::Types {
                self.functions.push(decl);
            }
        } else if names_a_scope(decl) {
            match self.ty {
                Some(Found::Decl(first)) if first != decl => self.rival = Some((first, decl)),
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
    if let (None, Some((first, second))) = (gathered.value, gathered.rival) {
        let is_plain = |decl: Decl<'a>| matches!(decl.kind, DeclKind::Class | DeclKind::Enum | DeclKind::Alias);
        // `typedef struct s s;` and a repeated typedef are in one scope, and are one type in a valid program.
        if first.parent == second.parent {
            return Ok(Found::Decl(
                if first.kind == DeclKind::Alias && second.kind != DeclKind::Alias {
                    second
                } else {
                    first
                },
            ));
        }
        if !(is_plain(first) && is_plain(second) && types::of_decl(sema, first)? == types::of_decl(sema, second)?) {
            return sema.fatal(Code::Ambiguous, at, "`{}` is ambiguous", first);
        }
    }
    Ok(gathered.value.or(gathered.ty).unwrap_or(Found::Nothing))
}

/// Unqualified lookup. Within an expansion, a pack stands for its current element.
pub(crate) fn unqualified<'a>(
    sema: &Sema<'a>,
    key: Key,
    at: Pos,
    scope: Scope<'a>,
    wanted: LookupKind,
) -> Answer<'a, Found<'a>> {
    let (found, expansion) = unqualified_pack(sema, key, at, scope, wanted)?;
    match found {
        Found::Argument(_, Arg::Pack(_)) | Found::Variables(_) => templates::pack_element(sema, found, expansion, at),
        _ => Ok(found),
    }
}

/// Unqualified lookup that leaves a pack whole, and gives the innermost expansion on the way to it.
pub(crate) fn unqualified_pack<'a>(
    sema: &Sema<'a>,
    key: Key,
    at: Pos,
    scope: Scope<'a>,
    wanted: LookupKind,
) -> Answer<'a, (Found<'a>, Option<Option<u32>>)> {
    unqualified_while(sema, key, at, scope, wanted, |_| true)
}

/// Unqualified lookup that stops short of the namespaces.
pub(crate) fn unqualified_local<'a>(
    sema: &Sema<'a>,
    key: Key,
    at: Pos,
    scope: Scope<'a>,
) -> Answer<'a, (Found<'a>, Option<Option<u32>>)> {
    unqualified_while(sema, key, at, scope, LookupKind::Any, |scope| {
        !matches!(scope.kind, ScopeKind::Namespace)
    })
}

/// Whether the token is an identifier that unqualified lookup would be asked about.
pub(crate) fn is_unqualified_name(sema: &Sema, at: Pos) -> bool {
    sema.tokens.at(at).is_identifier() && !matches!(sema.tokens.before(at), sym::DOT | sym::ARROW | sym::SCOPE)
}

/// Unqualified lookup that gives up at the first scope that is not to be searched.
pub(crate) fn unqualified_while<'a>(
    sema: &Sema<'a>,
    key: Key,
    at: Pos,
    scope: Scope<'a>,
    wanted: LookupKind,
    is_searched: impl Fn(&Scope<'a>) -> bool,
) -> Answer<'a, (Found<'a>, Option<Option<u32>>)> {
    let name = if let Key::Identifier(name) = key {
        Some(name)
    } else {
        None
    };
    let mut expansion = None;
    // A function body, a default argument and a default member initializer see their whole class, [class.mem].
    let mut class_horizon = at;
    let (mut nominated, is_templated) = (Few::new(), scope.is_templated);
    for scope in enclosing(scope).take_while(is_searched) {
        let found = match (scope.kind, name) {
            (ScopeKind::Namespace, _) if is_templated && nominated.is_empty() => {
                let look = || namespace::outward(sema, scope, key, at, wanted, nominated);
                return Ok((sema.lookup.outward.get_reentrant((scope, key, at, wanted), look)?, None));
            }
            (ScopeKind::Namespace, _) => {
                return Ok((namespace::outward(sema, scope, key, at, wanted, nominated)?, None));
            }
            (ScopeKind::Class(body), _) if wanted != LookupKind::NonMembers => {
                class::within_class(sema, body, key, at, class_horizon, wanted)?
            }
            (ScopeKind::Block(block), _) => {
                class_horizon = Pos::MAX;
                block::in_block(sema, scope, block, key, at, wanted, &mut nominated)?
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
            (ScopeKind::Template { formals, args }, Some(name)) => {
                let bound = formals.iter().zip(args).find(|(formal, _)| formal.name == Some(name));
                bound.map_or(Found::Nothing, |(formal, &arg)| Found::Argument(formal, arg))
            }
            (ScopeKind::Prototype { suffix, .. }, Some(name)) if wanted == LookupKind::Any => {
                lookup_parameter(sema, scope, suffix, name, at)?
            }
            (ScopeKind::Closure(closure), Some(name)) if wanted == LookupKind::Any => {
                lambdas::lookup_init_capture(sema, closure, name)?
            }
            (ScopeKind::Enum(enumeration), Some(name)) if wanted == LookupKind::Any => {
                enums::lookup_enumerator(sema, enumeration, name, at)?
            }
            _ => Found::Nothing,
        };
        if !found.is_nothing() {
            return Ok((found, expansion));
        }
    }
    Ok((Found::Nothing, None))
}

fn lookup_parameter<'a>(
    sema: &Sema<'a>,
    prototype: Scope<'a>,
    suffix: &'a ast::FunctionSuffix<'a>,
    name: Symbol,
    at: Pos,
) -> Answer<'a, Found<'a>> {
    for (index, parameter) in suffix.parameters.iter().enumerate() {
        let declarator = parameter.ty.declarator;
        if declarator
            .name
            .is_some_and(|own| matches!(own.id, ast::Id::Identifier(own) if own == name))
            && parameter.ty.span.end <= at
        {
            let decls = functions::parameter_decls(sema, prototype, index)?;
            return Ok(if declarator.is_pack {
                Found::Variables(decls)
            } else {
                decls.first().map_or(Found::Nothing, |&decl| Found::Decl(decl))
            });
        }
    }
    Ok(Found::Nothing)
}

/// What one declarator of a using-declaration brings in, \[namespace.udecl\].
pub(super) fn using_target<'a>(
    sema: &Sema<'a>,
    using: &'a ast::UsingDeclarator<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Found<'a>> {
    let name = using.name;
    sema.lookup
        .usings
        .get_reentrant((scope, name.at), || {
            let Some(qualifier) = name.qualifier else {
                return sema.gap(name.at, "a using-declaration needs a qualifier", ());
            };
            let mut gathered = Gathered::default();
            for scope in templates::element_scopes(
                sema,
                using.is_expansion,
                |packs| packs.name(name),
                qualifier.span,
                scope,
            )? {
                gathered.add(
                    qualified::qualified(
                        sema,
                        qualified::context_of(sema, qualifier, scope)?,
                        key_of_id(name.id),
                        name.at,
                        LookupKind::Any,
                    )?,
                    LookupKind::Any,
                );
            }
            Ok(match apply_hiding(sema, gathered, name.at)? {
                Found::Dependent if using.is_typename => Found::Decl(dependent_alias(sema, name, scope)),
                found => found,
            })
        })
        .map_err(Failure::hardened)
}

/// What `using typename Base<T>::name` declares in a template's own text, \[namespace.udecl\].
fn dependent_alias<'a>(sema: &Sema<'a>, name: &ast::Name<'a>, scope: Scope<'a>) -> Decl<'a> {
    let spelling = name_of(key_of_id(name.id), name.at);
    let alias = sema.declare(
        DeclKind::Alias,
        spelling,
        name.at,
        DeclFlags::empty(),
        scope,
        Source::Implicit,
    );
    sema.info(alias).ty.set(types::unknown_dependent_type(sema, name.at));
    alias
}

pub(crate) fn using_declarator<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
) -> Answer<'a, &'a ast::UsingDeclarator<'a>> {
    if let ast::Declaration::Using(declarators) = parse::declaration(sema, entry.declaration(), scope)?
        && let Some(using) = declarators
            .iter()
            .find(|using| using.name.at == entry.at)
            .or(declarators.first())
    {
        return Ok(using);
    }
    sema.gap(entry.at, "this using-declaration is not understood", ())
}

/// What an entry of a namespace or a class means, for the kinds that declare nothing of their own.
pub(super) fn borrowed_meaning<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Option<Found<'a>>> {
    Ok(Some(match (entry.kind, entry.key) {
        (EntryKind::Using, _) => using_target(sema, using_declarator(sema, entry, scope)?, scope)?,
        (EntryKind::NamespaceAlias, _) => match parse::declaration(sema, entry.declaration(), scope)? {
            ast::Declaration::NamespaceAlias { target, .. } => qualified::name(sema, target, scope, LookupKind::Types)?,
            _ => Found::Nothing,
        },
        (EntryKind::Enumerator, Key::Identifier(name)) => {
            let enumeration =
                classes::entry_tag(sema, entry, scope).and_then(|tag| classes::tag_decl(sema, tag, scope))?;
            enums::lookup_enumerator(sema, enumeration, name, Pos::MAX)?
        }
        _ => return Ok(None),
    }))
}
