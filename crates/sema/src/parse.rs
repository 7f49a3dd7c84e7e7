//! The door to the parser, which asks back what each name is.
//!
//! A span is parsed once for all instantiations, so the answers must not depend on template arguments: a member of
//! a qualifier that mentions a template parameter is never looked up, even where that parameter has its argument.

use usn_syntax::{NameKind, Names, Parsed, SyntaxError};

use crate::prelude::*;

struct Oracle<'s, 'a> {
    sema: &'s Sema<'a>,
    scope: Scope<'a>,
    failure: Cell<Option<Failure<'a>>>,
}

impl<'a> Oracle<'_, 'a> {
    fn keep<T>(&self, answer: Answer<'a, T>) -> Parsed<T> {
        answer.map_err(|failure| {
            self.failure.set(Some(failure));
            SyntaxError::Lookup
        })
    }
}

impl<'a> Names<'a> for Oracle<'_, 'a> {
    fn classify(&self, qualifier: Option<&'a ast::Qualifier<'a>>, name: Symbol, at: Pos) -> Parsed<NameKind> {
        self.keep(self.sema.classify(qualifier, name, at, self.scope))
    }

    fn is_member_template(&self, object: &'a ast::Expr<'a>, is_arrow: bool, name: Symbol) -> Parsed<bool> {
        self.keep(self.sema.is_member_template(object, is_arrow, name, self.scope))
    }
}

macro_rules! parsers {
    ($($name:ident = $entry:ident -> $result:ty;)*) => {
        impl<'a> Sema<'a> {$(
            pub(crate) fn $name(&self, span: Span, scope: Scope<'a>) -> Answer<'a, $result> {
                let oracle = Oracle { sema: self, scope, failure: Cell::new(None) };
                self.parser.$entry(span, &oracle).or_else(|error| self.syntax_error(error, oracle.failure.get(), span))
            }
        )*}
    };
}

parsers! {
    parse_declaration = declaration -> &'a ast::Declaration<'a>;
    parse_block_declaration = block_declaration -> Option<&'a ast::Declaration<'a>>;
    parse_expression = expression -> &'a ast::Expr<'a>;
    parse_arguments = arguments -> &'a [&'a ast::Expr<'a>];
    parse_type = type_id -> &'a ast::TypeId<'a>;
    parse_template_argument = template_argument -> &'a ast::TemplateArgument<'a>;
    parse_template_parameters = template_parameters -> &'a [ast::TemplateParameter<'a>];
    parse_qualifier = qualifier -> &'a ast::Qualifier<'a>;
    parse_bases = bases -> &'a [ast::BaseSpecifier<'a>];
    parse_enumerators = enumerators -> &'a [ast::Enumerator];
    parse_member_initializers = member_initializers -> &'a [ast::MemberInitializer<'a>];
}

impl<'a> Sema<'a> {
    /// It holds every tree that the questions so far have needed.
    pub fn parser(&self) -> &usn_syntax::Parser<'a> {
        &self.parser
    }

    pub(crate) fn parse_block(&self, span: Span) -> Answer<'a, &'a [ast::Stmt<'a>]> {
        self.parser
            .block(span)
            .or_else(|error| self.syntax_error(error, None, span))
    }

    /// The expressions of an initializer: one, unless it is in parentheses.
    pub(crate) fn parse_initializer(
        &self,
        initializer: ast::Initializer,
        scope: Scope<'a>,
    ) -> Answer<'a, &'a [&'a ast::Expr<'a>]> {
        match initializer {
            ast::Initializer::Parentheses(span) => self.parse_arguments(span, scope),
            _ => Ok(self.slice(&[self.parse_expression(initializer.span(), scope)?])),
        }
    }

    fn syntax_error<T>(&self, error: SyntaxError, lookup: Option<Failure<'a>>, span: Span) -> Answer<'a, T> {
        match (error, lookup) {
            (SyntaxError::Unexpected { at, reading }, _) => {
                let message = self.store.text(&format!("`{{}}` is not understood here, in {reading}"));
                self.fatal(Code::Syntax, at, message, self.tokens.at(at))
            }
            (SyntaxError::TooDeep { at, limit }, _) => self.fatal(Code::Limit, at, limit, ()),
            (_, Some(failure)) => Err(failure.hardened()),
            _ => self.fatal(Code::Syntax, span.start, "this cannot be parsed", ()),
        }
    }

    fn classify(
        &self,
        qualifier: Option<&'a ast::Qualifier<'a>>,
        name: Symbol,
        at: Pos,
        scope: Scope<'a>,
    ) -> Answer<'a, NameKind> {
        let key = Key::Identifier(name);
        let found = match qualifier {
            None => self.lookup_pack(key, at, scope, Wanted::Any)?.0,
            Some(qualifier) if self.is_templated_text(qualifier.span, scope)? => {
                match self.current_instantiation(qualifier, scope)? {
                    Some(body) => match self.lookup_declared(body, key, Pos::MAX, Wanted::Any)? {
                        Found::Nothing => Found::Dependent,
                        found => found,
                    },
                    None => Found::Dependent,
                }
            }
            Some(qualifier) => self.lookup_in(self.home(qualifier, scope)?, key, at, Wanted::Any)?,
        };
        Ok(match found {
            Found::Nothing if qualifier.is_none() && self.compiler_type(name).is_some() => NameKind::Type,
            Found::Nothing if self.is_builtin_template(name) => NameKind::TypeTemplate,
            Found::Nothing => NameKind::Undeclared,
            Found::Dependent => NameKind::Dependent,
            Found::Injected(class) if class.specializes.is_some() || self.is_template_pattern(class) => {
                NameKind::InjectedClass
            }
            Found::Injected(_) => NameKind::Type,
            Found::Variables(_) => NameKind::Value,
            Found::Argument(formal, _) => match formal.kind() {
                Some(ast::TemplateParameterKind::Value(_)) => NameKind::Value,
                Some(ast::TemplateParameterKind::Template(_)) => NameKind::TypeTemplate,
                _ => NameKind::Type,
            },
            Found::Functions(functions)
                if functions
                    .iter()
                    .any(|function| function.kind == DeclKind::FunctionTemplate) =>
            {
                NameKind::ValueTemplate
            }
            Found::Functions(_) => NameKind::Value,
            Found::Decl(decl) => match decl.kind {
                DeclKind::Namespace => NameKind::Namespace,
                DeclKind::Class | DeclKind::Enum | DeclKind::Alias => NameKind::Type,
                DeclKind::ClassTemplate | DeclKind::AliasTemplate => NameKind::TypeTemplate,
                DeclKind::VariableTemplate => NameKind::ValueTemplate,
                DeclKind::Concept => NameKind::Concept,
                _ => NameKind::Value,
            },
        })
    }

    /// The enclosing class, if the qualifier ends in its name, \[temp.dep.type\].
    fn current_instantiation(
        &self,
        qualifier: &ast::Qualifier<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Option<&'a crate::classes::ClassBody<'a>>> {
        let ast::QualifierKind::Named { name, .. } = qualifier.kind else {
            return Ok(None);
        };
        Ok(crate::scope::enclosing(scope).find_map(|scope| match scope.kind {
            ScopeKind::Class(body) if body.class.identifier() == Some(name) => Some(body),
            _ => None,
        }))
    }

    /// Whether a class stands for a template's definition, so that its own name may take arguments.
    pub(crate) fn is_template_pattern(&self, class: Decl<'a>) -> bool {
        let info = self.info(class);
        matches!(
            (info.source, info.scope.kind),
            (Source::Tag(_), ScopeKind::Template { .. })
        )
    }

    fn is_member_template(
        &self,
        object: &'a ast::Expr<'a>,
        is_arrow: bool,
        name: Symbol,
        scope: Scope<'a>,
    ) -> Answer<'a, bool> {
        if scope.is_dependent && self.is_dependent_text(object.span, scope)? {
            return Ok(false);
        }
        // A pack, or a name bound in the text being parsed, makes the object dependent, and then `template` is needed.
        let class = match self
            .expr(object, scope)
            .and_then(|object| self.member_object(object, is_arrow, scope))
        {
            Ok(object) => object.ty.class(),
            // If the object is not dependent after all, its typing fails again once it is parsed.
            Err(_) if scope.is_templated => None,
            Err(failure) => return Err(failure),
        };
        let Some(class) = class else { return Ok(false) };
        Ok(
            match self.lookup_member(class, Key::Identifier(name), Wanted::Any, object.span.start)? {
                Found::Functions(functions) => functions
                    .iter()
                    .any(|function| function.kind == DeclKind::FunctionTemplate),
                Found::Decl(decl) => decl.kind == DeclKind::VariableTemplate,
                _ => false,
            },
        )
    }
}
