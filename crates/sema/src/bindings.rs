//! Structured bindings, \[dcl.struct.bind\].

use crate::decl::Declared;
use crate::lookup::Item;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// The hidden object, then its bindings.
    pub(crate) fn declare_bindings(
        &self,
        declaration: &'a ast::Declaration<'a>,
        scope: Scope<'a>,
        source: impl Fn(Declared<'a>) -> Source<'a>,
    ) -> &'a [Decl<'a>] {
        let &ast::Declaration::Bindings {
            specifiers,
            declarator,
            names,
            initializer,
        } = declaration
        else {
            return &[];
        };
        let at = names.first().map_or(specifiers.span.end, |&(_, at)| at);
        let init = self.alloc(ast::InitDeclarator {
            declarator,
            keywords: ast::Keywords::empty(),
            requires: None,
            bit_width: None,
            initializer,
            body: None,
            end: at,
        });
        let declared = Declared { specifiers, init };
        let source = match source(declared) {
            Source::Local(_) => Source::Decomposed(declared),
            other => other,
        };
        let mut flags = declared.flags();
        flags.set(
            DeclFlags::AUTOMATIC,
            scope.owner.kind != DeclKind::Namespace && !flags.contains(DeclFlags::STATIC),
        );
        let object = self.declare(DeclKind::Variable, Name::Unnamed, at, flags, scope, source);
        let bindings = (0..).zip(names).map(|(index, &(name, at))| {
            self.declare(
                DeclKind::Binding,
                Name::Identifier(name),
                at,
                flags,
                scope,
                Source::Binding { object, index },
            )
        });
        self.slice(&std::iter::once(object).chain(bindings).collect::<Few<_>>())
    }

    pub(crate) fn declare_namespace_binding(&self, item: &Item<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let entry = item.entry;
        let is_listed = matches!(self.tokens.before(entry.at), sym::L_BRACKET | sym::COMMA)
            && matches!(self.tokens.at(entry.at + 1), sym::R_BRACKET | sym::COMMA);
        if entry.kind != EntryKind::Value || !is_listed {
            return Ok(None);
        }
        let decls = self.variables.locals.get_reentrant((item.scope, entry.start), || {
            Ok(self.declare_bindings(
                self.parse_declaration(entry.declaration(), item.scope)?,
                item.scope,
                Source::Local,
            ))
        })?;
        Ok(decls
            .iter()
            .copied()
            .find(|decl| decl.kind == DeclKind::Binding && decl.at == entry.at))
    }

    /// What a structured binding stands for, and its referenced type, \[dcl.struct.bind\].
    pub(crate) fn binding(&self, binding: Decl<'a>) -> Answer<'a, (&'a Expr<'a>, Type<'a>)> {
        let Source::Binding { object, index } = self.info(binding).source else {
            return self.gap(binding.at, "`{}` is no binding", binding);
        };
        self.variables.bindings.get_reentrant(binding, || {
            let (declared, site) = (
                self.type_of(object)?,
                Site {
                    scope: self.info(binding).scope,
                    at: binding.at,
                },
            );
            let whole = self.typed(
                ExprKind::Variable(object),
                self.store.lvalue_reference(declared),
                site.at,
            );
            let position = self.integer(self.size_type(), index.into(), site.at);
            let Some(mut class) = whole.ty.class() else {
                let element = self.binary(Operator::Index, Operand::Expr(whole), Operand::Expr(position), site)?;
                return Ok((element, element.ty));
            };
            let written = [
                Written::Operand(Operand::Expr(position)),
                Written::Arg(Arg::Type(whole.ty)),
            ];
            let std_member = |template: &str, written: &[Written<'a>], member: Symbol| {
                let Some(template) = self.lookup_std(template)? else {
                    return Ok(None);
                };
                let home = Home::Type(self.specialized_type(TemplateName::Decl(template), written, site)?);
                Ok(
                    attempt(self.lookup_in(home, Key::Identifier(member), site.at, Wanted::Any))?
                        .filter(|found| !found.is_nothing()),
                )
            };
            if std_member("tuple_size", &written[1..], sym::VALUE)?.is_some()
                && let Some(Found::Decl(alias)) = std_member("tuple_element", &written, sym::TYPE)?
            {
                let whole = if declared.is_lvalue_reference() {
                    whole
                } else {
                    self.with_category(whole, Category::Xvalue)
                };
                let has_member = self
                    .lookup_member(class, Key::Identifier(sym::GET), Wanted::Any, site.at)?
                    .functions()
                    .iter()
                    .any(|get| get.kind == DeclKind::FunctionTemplate);
                let value = self.call_by_name(sym::GET, Some(self.slice(&written[..1])), whole, has_member, site)?;
                let ty = self.type_of(alias)?;
                let reference = if value.is_lvalue() {
                    self.store.lvalue_reference(ty)
                } else {
                    self.store.rvalue_reference(ty)
                };
                return Ok((self.hidden_variable(reference, Operand::Expr(value), site)?.1, ty));
            }
            for base in self.all_bases(class)? {
                if self.fields(class)?.is_empty() {
                    class = base.class;
                }
            }
            let Some(&field) = self
                .fields(class)?
                .iter()
                .filter(|field| field.name != Name::Unnamed)
                .nth(index as usize)
            else {
                return self.ill(site.at, "`{}` has too few members", whole.ty);
            };
            let member = self.field_access(whole, field, site)?;
            Ok((
                member,
                if self.type_of(field)?.is_reference() {
                    self.type_of(field)?
                } else {
                    member.ty
                },
            ))
        })
    }
}
