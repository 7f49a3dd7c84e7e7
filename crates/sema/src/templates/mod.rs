//! Templates, \[temp\]: their parameters here, and in the submodules what is done with them.

mod arguments;
mod call;
mod clauses;
mod completion;
mod constraints;
mod deduction;
mod dependence;
mod guides;
mod instantiation_point;
mod mentions;
mod ordering;
mod packs;
mod placeholder;
mod specialization;
mod subsumption;
mod symbolic;

pub(crate) use arguments::Written;
pub(crate) use deduction::{Deducer, Leeway};
pub(crate) use ordering::Pattern;
pub(crate) use packs::{Packs, is_open};

use crate::prelude::*;

#[derive(Default)]
pub(crate) struct Tables<'a> {
    formals: Table<'a, Pos, &'a [Formal<'a>]>,
    parameters: Table<'a, Scope<'a>, &'a [TemplateParameter<'a>]>,
    packs: Table<'a, Span, &'a [(Symbol, Pos)]>,
    elements: Table<'a, (Scope<'a>, Option<u32>, bool), Scope<'a>>,
    /// Whether a declaration depends on a template parameter, and whether on one that has no argument yet.
    dependence: Table<'a, (Decl<'a>, bool), bool>,
    types: Table<'a, (Decl<'a>, Args<'a>), Type<'a>>,
    decls: Table<'a, (Decl<'a>, Args<'a>), Decl<'a>>,
    variants: Table<'a, Decl<'a>, &'a [specialization::Variant<'a>]>,
    patterns: Table<'a, (Decl<'a>, Args<'a>), (&'a [Type<'a>], bool)>,
    completions: Table<'a, (Decl<'a>, &'a [Option<Arg<'a>>]), Args<'a>>,
    concepts: Table<'a, (Decl<'a>, Args<'a>), bool>,
    shadows: Table<'a, (Decl<'a>, Args<'a>), Decl<'a>>,
    /// The members of the class that is defined at a position, under its own parameters.
    pub(crate) spellings: Table<'a, (Pos, bool), Option<Type<'a>>>,
    pub(crate) class_patterns: Table<'a, Pos, Scope<'a>>,
}

/// A template parameter as written.
#[derive(Clone, Copy)]
pub(crate) struct Formal<'a> {
    pub name: Option<Symbol>,
    pub is_pack: bool,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    Written(&'a ast::TemplateParameter<'a>),
    /// For the `auto` at this position, \[dcl.fct\].
    Invented(Pos, Option<&'a ast::Name<'a>>),
}

impl<'a> Formal<'a> {
    pub fn kind(&self) -> Option<ast::TemplateParameterKind<'a>> {
        if let Origin::Written(parameter) = self.origin {
            Some(parameter.kind)
        } else {
            None
        }
    }

    pub fn constraint(&self) -> Option<&'a ast::Name<'a>> {
        match self.origin {
            Origin::Written(ast::TemplateParameter {
                kind: ast::TemplateParameterKind::Type { constraint },
                ..
            }) => *constraint,
            Origin::Written(_) => None,
            Origin::Invented(_, constraint) => constraint,
        }
    }

    pub fn default(&self) -> Option<Span> {
        if let Origin::Written(parameter) = self.origin {
            parameter.default
        } else {
            None
        }
    }

    /// Whether the argument is of the right sort.
    pub fn admits(&self, arg: Arg<'a>) -> bool {
        match (arg, self.kind()) {
            (Arg::Pack(elements), _) => {
                self.is_pack
                    && elements.iter().all(|&element| {
                        Self {
                            is_pack: false,
                            ..*self
                        }
                        .admits(element)
                    })
            }
            _ if self.is_pack => false,
            (Arg::Type(_), kind) => matches!(kind, None | Some(ast::TemplateParameterKind::Type { .. })),
            (Arg::Value(_), kind) => matches!(kind, Some(ast::TemplateParameterKind::Value(_))),
            (Arg::Template(_), kind) => matches!(kind, Some(ast::TemplateParameterKind::Template(_))),
            (Arg::Symbolic(_), kind) => !matches!(kind, None | Some(ast::TemplateParameterKind::Type { .. })),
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

impl<'a> Sema<'a> {
    pub(crate) fn formals(&self, span: Span, scope: Scope<'a>) -> Answer<'a, &'a [Formal<'a>]> {
        self.templates.formals.get_reentrant(span.start, || {
            Ok(self.with_invented(self.parse_template_parameters(span, scope)?, None))
        })
    }

    /// The written parameters, then one for each `auto` among a function's parameters.
    pub(crate) fn with_invented(
        &self,
        written: &'a [ast::TemplateParameter<'a>],
        suffix: Option<&'a ast::FunctionSuffix<'a>>,
    ) -> &'a [Formal<'a>] {
        let written = written.iter().map(|parameter| Formal {
            name: parameter.name,
            is_pack: parameter.is_pack,
            origin: Origin::Written(parameter),
        });
        let invented = suffix
            .iter()
            .flat_map(|suffix| suffix.parameters)
            .filter_map(|parameter| match parameter.ty.specifiers.ty {
                ast::TypeSpecifier::Auto { constraint, at, .. } if !has_trailing_return(&parameter.ty.declarator) => {
                    Some(Formal {
                        name: None,
                        is_pack: parameter.ty.declarator.is_pack,
                        origin: Origin::Invented(at, constraint),
                    })
                }
                _ => None,
            });
        self.slice(&written.chain(invented).collect::<Few<_>>())
    }

    pub(crate) fn template(&self, decl: Decl<'a>) -> Answer<'a, &'a Template<'a>> {
        let info = self.info(decl);
        info.template.get(
            || self.cycle(decl),
            || {
                let (formals, requires) = match info.source {
                    Source::Lambda(lambda) => (
                        self.with_invented(lambda.template_parameters, Some(lambda.function)),
                        lambda.template_requires,
                    ),
                    Source::Entry(entry) => {
                        let head = entry.heads.last().filter(|head| !head.parameters.is_empty());
                        let formals = match entry.flags.contains(EntryFlags::AUTO_PARAMETER) {
                            true => self.with_invented(
                                head.map_or(Ok(&[][..]), |head| {
                                    self.parse_template_parameters(head.parameters, info.scope)
                                })?,
                                self.suffix(decl)?,
                            ),
                            false => head.map_or(Ok(&[][..]), |head| self.formals(head.parameters, info.scope))?,
                        };
                        (formals, head.and_then(|head| head.requires))
                    }
                    _ => return self.gap(decl.at, "`{}` is not a template", decl),
                };
                Ok(self.new_template(Some(decl), formals, requires, info.scope))
            },
        )
    }

    pub(crate) fn new_template(
        &self,
        decl: Option<Decl<'a>>,
        formals: &'a [Formal<'a>],
        requires: Option<Span>,
        outer: Scope<'a>,
    ) -> &'a Template<'a> {
        let args = self.identity_arguments(formals, outer.depth, 0);
        self.alloc(Template {
            decl,
            formals,
            requires,
            outer,
            args,
            identity: self.bind(outer, formals, args),
        })
    }

    pub(crate) fn identity_scope(&self, outer: Scope<'a>, formals: &'a [Formal<'a>]) -> Scope<'a> {
        self.bind(outer, formals, self.identity_arguments(formals, outer.depth, 0))
    }

    pub(crate) fn identity_arguments(&self, formals: &[Formal<'a>], depth: u16, first: usize) -> Args<'a> {
        self.arena
            .alloc_slice_fill_iter(formals.iter().enumerate().map(|(index, formal)| {
                let param = Param {
                    depth,
                    index: (first + index) as u16,
                    is_pack: formal.is_pack,
                };
                let arg = match formal.kind() {
                    Some(ast::TemplateParameterKind::Value(_)) => Arg::Symbolic(self.alloc(Symbolic::Param(param))),
                    Some(ast::TemplateParameterKind::Template(_)) => {
                        Arg::Template(self.alloc(TemplateName::Param(param)))
                    }
                    _ => Arg::Type(self.store.ty(TypeKind::Param(param))),
                };
                if formal.is_pack {
                    Arg::Pack(self.slice(&[self.expansion_of(arg)]))
                } else {
                    arg
                }
            }))
    }

    /// The argument for the `auto` at a position, if that stands for a template parameter.
    pub(crate) fn invented_argument(&self, at: Pos, scope: Scope<'a>) -> Answer<'a, Option<Type<'a>>> {
        let (found, expansion) = find_invented(at, scope);
        let found = if matches!(found, Found::Argument(_, Arg::Pack(_))) {
            self.pack_element(found, expansion, at)?
        } else {
            found
        };
        Ok(if let Found::Argument(_, arg) = found {
            arg.ty()
        } else {
            None
        })
    }

    /// The parameters in terms of each other, as templates are compared and mangled.
    pub(crate) fn template_parameters(&self, template: &'a Template<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        self.templates.parameters.get_reentrant(template.identity, || {
            self.describe_formals(template.formals, template.identity)
        })
    }

    fn describe_formals(&self, formals: &'a [Formal<'a>], scope: Scope<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        let mut described = Few::new();
        for formal in formals {
            let kind = match formal.kind() {
                Some(ast::TemplateParameterKind::Value(ty)) => {
                    let scope = self.scope(
                        scope,
                        ScopeKind::Expansion {
                            index: None,
                            is_open: true,
                        },
                    );
                    ParameterKind::Value(self.store.decayed(self.read_type(ty, scope)?))
                }
                Some(ast::TemplateParameterKind::Template(inner)) => {
                    let inner = self.with_invented(inner, None);
                    ParameterKind::Template(self.describe_formals(inner, self.identity_scope(scope, inner))?)
                }
                _ => {
                    let spelled = |name: &'a ast::Name<'a>| {
                        Ok((
                            self.type_constraint(name, scope)?.0,
                            self.spelled_arguments(name.arguments.unwrap_or_default(), scope)?,
                        ))
                    };
                    ParameterKind::Type(formal.constraint().map(spelled).transpose()?)
                }
            };
            let hides_dependence = match (kind, formal.kind()) {
                (ParameterKind::Value(ty), Some(ast::TemplateParameterKind::Value(written))) if !ty.is_dependent => {
                    self.placeholder(ty).is_none() && self.is_dependent_text(written.specifiers.span, scope)?
                }
                _ => false,
            };
            described.push(TemplateParameter {
                kind,
                is_pack: formal.is_pack,
                is_invented: formal.kind().is_none(),
                hides_dependence,
            });
        }
        Ok(self.slice(&described))
    }
}

fn has_trailing_return(declarator: &ast::Declarator<'_>) -> bool {
    matches!(declarator.derivations.first(), Some(ast::Derivation::Function(suffix)) if suffix.trailing_return.is_some())
}

/// Like a lookup of the parameter that was invented for an `auto`.
fn find_invented(at: Pos, scope: Scope<'_>) -> (Found<'_>, Option<Option<u32>>) {
    let mut expansion = None;
    for scope in enclosing(scope).take_while(|scope| scope.is_templated) {
        match scope.0.kind {
            ScopeKind::Expansion { index, .. } => expansion = expansion.or(Some(index)),
            ScopeKind::Template { formals, args } => {
                if let Some((formal, &arg)) = formals
                    .iter()
                    .zip(args)
                    .find(|(formal, _)| matches!(formal.origin, Origin::Invented(own, _) if own == at))
                {
                    return (Found::Argument(formal, arg), expansion);
                }
            }
            _ => {}
        }
    }
    (Found::Nothing, None)
}
