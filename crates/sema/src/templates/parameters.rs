//! Template parameters, \[temp.param\]. Each `auto` in a function's parameters invents one more, \[dcl.fct\]. A
//! template's own text is read with each parameter bound to itself, which is its *identity*.
//!
//! ```cpp
//! template <class T> void f(T, auto...);  // two parameters, of which the second is an invented pack
//! ```

use usn_base::{Pos, Span, Symbol};
use usn_model::{
    Answer, Arg, Args, Decl, Param, ParameterKind, Symbolic, TemplateName, TemplateParameter, Type, TypeKind,
};
use usn_syntax::ast;
use usn_syntax::index::EntryFlags;

use super::packs;
use crate::context::{Few, Scope, ScopeKind, Sema, Source, enclosing};
use crate::lookup::{ExpansionIndex, Found};
use crate::{constraints, decls, deduction, dependence, parse, types};

/// A template parameter as written.
#[derive(Clone, Copy)]
pub(crate) struct Formal<'a> {
    pub name: Option<Symbol>,
    pub is_pack: bool,
    source: FormalSource<'a>,
}

#[derive(Clone, Copy)]
enum FormalSource<'a> {
    Written(&'a ast::TemplateParameter<'a>),
    /// For the `auto` at this position, \[dcl.fct\].
    Invented(Pos, Option<&'a ast::Name<'a>>),
}

impl<'a> Formal<'a> {
    pub fn invented(at: Pos, constraint: Option<&'a ast::Name<'a>>, is_pack: bool) -> Self {
        let (name, source) = (None, FormalSource::Invented(at, constraint));
        Self { name, is_pack, source }
    }
    /// Those of a template template parameter.
    pub fn own_parameters(&self) -> &'a [ast::TemplateParameter<'a>] {
        match self.kind() {
            Some(ast::TemplateParameterKind::Template(own)) => own,
            _ => &[],
        }
    }

    pub fn own_pack(&self) -> Option<u8> {
        let mut own = (0..=u8::MAX).zip(self.own_parameters());
        own.find_map(|(index, own)| own.is_pack.then_some(index))
    }

    fn written(&self) -> Option<&'a ast::TemplateParameter<'a>> {
        match self.source {
            FormalSource::Written(parameter) => Some(parameter),
            FormalSource::Invented(..) => None,
        }
    }

    /// None for an invented parameter, which is a type.
    pub fn kind(&self) -> Option<ast::TemplateParameterKind<'a>> {
        self.written().map(|parameter| parameter.kind)
    }

    pub fn is_type(&self) -> bool {
        matches!(self.kind(), None | Some(ast::TemplateParameterKind::Type { .. }))
    }

    pub fn constraint(&self) -> Option<&'a ast::Name<'a>> {
        match (self.source, self.kind()) {
            (FormalSource::Invented(_, constraint), _) | (_, Some(ast::TemplateParameterKind::Type { constraint })) => {
                constraint
            }
            _ => None,
        }
    }

    pub fn default(&self) -> Option<Span> {
        self.written()?.default
    }

    /// Whether the argument is of this parameter's kind.
    pub fn admits(&self, arg: Arg<'a>) -> bool {
        match (arg, self.kind()) {
            (Arg::Pack(elements), _) => {
                let mut single = *self;
                single.is_pack = false;
                self.is_pack && elements.iter().all(|&element| single.admits(element))
            }
            _ if self.is_pack => false,
            (Arg::Type(_), _) => self.is_type(),
            (Arg::Value(_), kind) => matches!(kind, Some(ast::TemplateParameterKind::Value(_))),
            (Arg::Template(_), kind) => matches!(kind, Some(ast::TemplateParameterKind::Template(_))),
            (Arg::Symbolic(_), _) => !self.is_type(),
        }
    }
}

/// The head of a template or of a partial specialization.
pub(crate) struct Template<'a> {
    /// Where its default arguments are to be found, if not in `formals`.
    pub decl: Option<Decl<'a>>,
    pub formals: &'a [Formal<'a>],
    pub requires: Option<Span>,
    pub outer: Scope<'a>,
    /// Each parameter as its own argument, and the scope that binds them so.
    pub args: Args<'a>,
    pub identity: Scope<'a>,
}

impl<'a> Template<'a> {
    /// The scope that gives the parameters these arguments.
    pub fn bind(&self, sema: &Sema<'a>, args: Args<'a>) -> Scope<'a> {
        sema.bind(self.outer, self.formals, args)
    }
}

/// The parameters of the template head whose brackets hold `span`.
pub(crate) fn formals<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, &'a [Formal<'a>]> {
    sema.templates.formals.get_reentrant(span.start, || {
        let written = parse::template_parameters(sema, span, scope)?;
        Ok(with_invented(sema, written, None))
    })
}

/// The written parameters, then one for each `auto` among a function's parameters.
pub(crate) fn with_invented<'a>(
    sema: &Sema<'a>,
    written: &'a [ast::TemplateParameter<'a>],
    suffix: Option<&'a ast::FunctionSuffix<'a>>,
) -> &'a [Formal<'a>] {
    let written = written.iter().map(|parameter| Formal {
        name: parameter.name,
        is_pack: parameter.is_pack,
        source: FormalSource::Written(parameter),
    });
    let types = suffix.iter().flat_map(|suffix| suffix.parameters).map(|it| it.ty);
    let invented = types.filter_map(|ty| match ty.specifiers.ty {
        ast::TypeSpecifier::Auto(auto) if !has_trailing_return(&ty.declarator) => {
            Some(Formal::invented(auto.at, auto.constraint, ty.declarator.is_pack))
        }
        _ => None,
    });
    sema.slice(&written.chain(invented).collect::<Few<_>>())
}

/// The head of a template or of a generic lambda's call operator.
pub(crate) fn template<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, &'a Template<'a>> {
    let info = sema.info(decl);
    let read = || {
        let (formals, requires) = match info.source {
            Source::Lambda(lambda) => {
                let formals = with_invented(sema, lambda.template_parameters, Some(lambda.function));
                (formals, lambda.template_requires)
            }
            Source::Entry(entry) => {
                let head = decls::template_head(entry);
                let formals = if entry.flags.contains(EntryFlags::AUTO_PARAMETER) {
                    let written = head.map(|head| parse::template_parameters(sema, head.parameters, info.scope));
                    with_invented(sema, written.unwrap_or(Ok(&[]))?, decls::suffix(sema, decl)?)
                } else {
                    head.map_or(Ok(&[][..]), |head| formals(sema, head.parameters, info.scope))?
                };
                (formals, head.and_then(|head| head.requires))
            }
            _ => return sema.gap(decl.at, "`{}` is not a template", decl),
        };
        Ok(new_template(sema, Some(decl), formals, requires, info.scope))
    };
    info.template.get(|| sema.cycle(decl), read)
}

pub(super) fn new_template<'a>(
    sema: &Sema<'a>,
    decl: Option<Decl<'a>>,
    formals: &'a [Formal<'a>],
    requires: Option<Span>,
    outer: Scope<'a>,
) -> &'a Template<'a> {
    let args = identity_arguments(sema, formals, outer.depth, 0);
    sema.alloc(Template {
        decl,
        formals,
        requires,
        outer,
        args,
        identity: sema.bind(outer, formals, args),
    })
}

pub(crate) fn identity_scope<'a>(sema: &Sema<'a>, outer: Scope<'a>, formals: &'a [Formal<'a>]) -> Scope<'a> {
    sema.bind(outer, formals, identity_arguments(sema, formals, outer.depth, 0))
}

/// Each parameter as its own argument, numbered from `first`.
pub(crate) fn identity_arguments<'a>(sema: &Sema<'a>, formals: &[Formal<'a>], depth: u16, first: usize) -> Args<'a> {
    let identity = |(index, formal): (usize, &Formal<'a>)| {
        let param = Param {
            depth,
            index: (first + index) as u16,
            is_pack: formal.is_pack,
            own_pack: formal.own_pack(),
        };
        let arg = match formal.kind() {
            Some(ast::TemplateParameterKind::Value(_)) => Arg::Symbolic(sema.alloc(Symbolic::Param(param))),
            Some(ast::TemplateParameterKind::Template(_)) => Arg::Template(sema.alloc(TemplateName::Param(param))),
            _ => Arg::Type(sema.store.ty(TypeKind::Param(param))),
        };
        if formal.is_pack {
            Arg::Pack(sema.slice(&[packs::expansion_of(sema, arg)]))
        } else {
            arg
        }
    };
    sema.arena
        .alloc_slice_fill_iter(formals.iter().enumerate().map(identity))
}

/// The argument for the `auto` at a position, if that stands for a template parameter.
pub(crate) fn invented_argument<'a>(sema: &Sema<'a>, at: Pos, scope: Scope<'a>) -> Answer<'a, Option<Type<'a>>> {
    let (mut found, expansion) = find_invented(at, scope);
    if let Found::Argument(_, Arg::Pack(_)) = found {
        found = packs::pack_element(sema, found, expansion, at)?;
    }
    Ok(match found {
        Found::Argument(_, arg) => arg.ty(),
        _ => None,
    })
}

/// The parameters in terms of each other, as templates are compared and mangled.
pub(crate) fn template_parameters<'a>(
    sema: &Sema<'a>,
    template: &'a Template<'a>,
) -> Answer<'a, &'a [TemplateParameter<'a>]> {
    sema.templates.parameters.get_reentrant(template.identity, || {
        describe_formals(sema, template.formals, template.identity)
    })
}

fn describe_formals<'a>(
    sema: &Sema<'a>,
    formals: &'a [Formal<'a>],
    scope: Scope<'a>,
) -> Answer<'a, &'a [TemplateParameter<'a>]> {
    let mut described = Few::new();
    for formal in formals {
        let kind = match formal.kind() {
            Some(ast::TemplateParameterKind::Value(ty)) => {
                let (index, is_open) = (None, true);
                let scope = sema.scope(scope, ScopeKind::Expansion { index, is_open });
                ParameterKind::Value(sema.store.decayed(types::of_syntax(sema, ty, scope)?))
            }
            Some(ast::TemplateParameterKind::Template(inner)) => {
                let inner = with_invented(sema, inner, None);
                ParameterKind::Template(describe_formals(sema, inner, identity_scope(sema, scope, inner))?)
            }
            _ => {
                let spelled = |name: &'a ast::Name<'a>| {
                    let concept = constraints::type_constraint(sema, name, scope)?.0;
                    let arguments = name.arguments.unwrap_or_default();
                    Ok((concept, dependence::spelled_arguments(sema, arguments, scope)?))
                };
                ParameterKind::Type(formal.constraint().map(spelled).transpose()?)
            }
        };
        let is_instantiation_dependent = match (kind, formal.kind()) {
            (ParameterKind::Value(ty), Some(ast::TemplateParameterKind::Value(written))) if !ty.is_dependent => {
                deduction::placeholder(ty).is_none()
                    && dependence::is_dependent_text(sema, written.specifiers.span, scope)?
            }
            _ => false,
        };
        described.push(TemplateParameter {
            kind,
            is_pack: formal.is_pack,
            is_invented: formal.kind().is_none(),
            is_instantiation_dependent,
        });
    }
    Ok(sema.slice(&described))
}

fn has_trailing_return(declarator: &ast::Declarator<'_>) -> bool {
    matches!(declarator.derivations.first(), Some(ast::Derivation::Function(suffix)) if suffix.trailing_return.is_some())
}

/// Looks up the parameter that was invented for the `auto` at a position.
pub(crate) fn find_invented(at: Pos, scope: Scope<'_>) -> (Found<'_>, ExpansionIndex) {
    let mut expansion = None;
    for scope in enclosing(scope).take_while(|scope| scope.is_templated) {
        match scope.0.kind {
            ScopeKind::Expansion { index, .. } => expansion = expansion.or(Some(index)),
            ScopeKind::Template { formals, args } => {
                let is_meant = |formal: &Formal| matches!(formal.source, FormalSource::Invented(own, _) if own == at);
                if let Some((formal, &arg)) = formals.iter().zip(args).find(|(formal, _)| is_meant(formal)) {
                    return (Found::Argument(formal, arg), expansion);
                }
            }
            _ => {}
        }
    }
    (Found::Nothing, None)
}
