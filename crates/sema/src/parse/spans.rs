//! Parsing a span of tokens. The grammar needs to know which names are types and templates, \[temp.names\], and asks
//! back.
//!
//! A span is parsed once for all instantiations, so the answers must not depend on template arguments: a member of a
//! qualifier that mentions a template parameter is never looked up, even where that parameter has its argument.
//!
//! ```cpp
//! template <class T> int f(int p) { T::x * p; return p; }  // a product, whatever `T::x` turns out to be
//! ```

use std::cell::Cell;

use usn_base::{Code, Pos, Span, Symbol};
use usn_model::{Answer, Decl, DeclKind, Failure};
use usn_syntax::{NameKind, Names, Parsed, SyntaxError, ast};

use crate::classes::ClassBody;
use crate::context::{Scope, ScopeKind, Sema, Source, enclosing};
use crate::lookup::{self, Found, Query};
use crate::{builtins, dependence, expr};

struct Classifier<'s, 'a> {
    sema: &'s Sema<'a>,
    scope: Scope<'a>,
    failure: Cell<Option<Failure<'a>>>,
}

impl<'a> Classifier<'_, 'a> {
    /// Stores a lookup's failure, which the parser's error type cannot hold.
    fn keep<T>(&self, answer: Answer<'a, T>) -> Parsed<T> {
        answer.map_err(|failure| {
            self.failure.set(Some(failure));
            SyntaxError::Lookup
        })
    }
}

impl<'a> Names<'a> for Classifier<'_, 'a> {
    fn classify(&self, qualifier: Option<&'a ast::Qualifier<'a>>, name: Symbol, at: Pos) -> Parsed<NameKind> {
        self.keep(classify(self.sema, qualifier, name, at, self.scope))
    }

    /// Whether `<` after `object.name` opens template arguments, \[basic.lookup.classref\].
    fn is_member_template(&self, object: &'a ast::Expr<'a>, is_arrow: bool, name: Symbol) -> Parsed<bool> {
        self.keep(is_member_template(self.sema, object, is_arrow, name, self.scope))
    }
}

macro_rules! parsers {
    ($($name:ident -> $result:ty;)*) => {$(
        pub(crate) fn $name<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, $result> {
            let names = Classifier { sema, scope, failure: Cell::new(None) };
            sema.parser.$name(span, &names).or_else(|error| syntax_error(sema, error, names.failure.get(), span))
        }
    )*};
}

parsers! {
    declaration -> &'a ast::Declaration<'a>;
    block_declaration -> Option<&'a ast::Declaration<'a>>;
    expression -> &'a ast::Expr<'a>;
    arguments -> &'a [&'a ast::Expr<'a>];
    type_id -> &'a ast::TypeId<'a>;
    template_argument -> &'a ast::TemplateArgument<'a>;
    template_parameters -> &'a [ast::TemplateParameter<'a>];
    qualifier -> &'a ast::Qualifier<'a>;
    bases -> &'a [ast::BaseSpecifier<'a>];
    enumerators -> &'a [ast::Enumerator];
    member_initializers -> &'a [ast::MemberInitializer<'a>];
}

impl<'a> Sema<'a> {
    /// The parser, with every tree that has been needed so far.
    pub fn parser(&self) -> &usn_syntax::Parser<'a> {
        &self.parser
    }
}

pub(crate) fn block<'a>(sema: &Sema<'a>, span: Span) -> Answer<'a, &'a [ast::Stmt<'a>]> {
    sema.parser
        .block(span)
        .or_else(|error| syntax_error(sema, error, None, span))
}

/// The expressions of an initializer: one, unless it is in parentheses.
pub(crate) fn initializer<'a>(
    sema: &Sema<'a>,
    initializer: ast::Initializer,
    scope: Scope<'a>,
) -> Answer<'a, &'a [&'a ast::Expr<'a>]> {
    match initializer {
        ast::Initializer::Parentheses(span) => arguments(sema, span, scope),
        _ => Ok(sema.slice(&[expression(sema, initializer.span(), scope)?])),
    }
}

fn syntax_error<'a, T>(sema: &Sema<'a>, error: SyntaxError, lookup: Option<Failure<'a>>, span: Span) -> Answer<'a, T> {
    match (error, lookup) {
        (SyntaxError::Unexpected { at, reading }, _) => {
            let message = sema.store.text(&format!("`{{}}` is not understood here, in {reading}"));
            sema.fatal(Code::Syntax, at, message, sema.tokens.at(at))
        }
        (SyntaxError::TooDeep { at, limit }, _) => sema.fatal(Code::Limit, at, limit, ()),
        (_, Some(failure)) => Err(failure.hardened()),
        _ => sema.fatal(Code::Syntax, span.start, "this cannot be parsed", ()),
    }
}

fn classify<'a>(
    sema: &Sema<'a>,
    qualifier: Option<&'a ast::Qualifier<'a>>,
    name: Symbol,
    at: Pos,
    scope: Scope<'a>,
) -> Answer<'a, NameKind> {
    let query = Query::any(name, at);
    let found = match qualifier {
        None => lookup::unqualified_pack(sema, query, scope)?.0,
        Some(qualifier) if dependence::is_templated_text(sema, qualifier.span, scope)? => {
            let own = |body| lookup::own_members(sema, body, Query::any(name, Pos::MAX));
            let found = current_instantiation(qualifier, scope).map(own).transpose()?;
            found.filter(|found| !found.is_nothing()).unwrap_or(Found::Dependent)
        }
        Some(qualifier) => lookup::qualified(sema, lookup::context_of(sema, qualifier, scope)?, query)?,
    };
    Ok(match found {
        Found::Nothing if qualifier.is_none() && builtins::compiler_type(sema, name).is_some() => NameKind::Type,
        Found::Nothing if builtins::is_builtin_template(sema, name) => NameKind::TypeTemplate,
        Found::Nothing => NameKind::Undeclared,
        Found::Dependent => NameKind::Dependent,
        Found::Injected(class) if class.specializes.is_some() || is_template_pattern(sema, class) => {
            NameKind::InjectedClass
        }
        Found::Injected(_) => NameKind::Type,
        Found::Variables(_) => NameKind::Value,
        Found::Argument(formal, _) => match formal.kind() {
            Some(ast::TemplateParameterKind::Value(_)) => NameKind::Value,
            Some(ast::TemplateParameterKind::Template(_)) => NameKind::TypeTemplate,
            _ => NameKind::Type,
        },
        Found::Functions(_) if found.has_function_template() => NameKind::ValueTemplate,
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
fn current_instantiation<'a>(qualifier: &ast::Qualifier<'a>, scope: Scope<'a>) -> Option<&'a ClassBody<'a>> {
    let ast::QualifierKind::Named { name, .. } = qualifier.kind else {
        return None;
    };
    enclosing(scope).find_map(|scope| match scope.kind {
        ScopeKind::Class(body) if body.class.identifier() == Some(name) => Some(body),
        _ => None,
    })
}

/// Whether a class stands for a template's definition, so that its own name may take arguments.
pub(crate) fn is_template_pattern<'a>(sema: &Sema<'a>, class: Decl<'a>) -> bool {
    let info = sema.info(class);
    matches!(info.source, Source::Tag(_)) && matches!(info.scope.kind, ScopeKind::Template { .. })
}

fn is_member_template<'a>(
    sema: &Sema<'a>,
    object: &'a ast::Expr<'a>,
    is_arrow: bool,
    name: Symbol,
    scope: Scope<'a>,
) -> Answer<'a, bool> {
    if scope.is_dependent && dependence::is_dependent_text(sema, object.span, scope)? {
        return Ok(false);
    }
    // A pack, or a name bound in the text being parsed, makes the object dependent, and then `template` is needed.
    let class =
        match expr::check(sema, object, scope).and_then(|object| expr::member_object(sema, object, is_arrow, scope)) {
            Ok(object) => object.ty.class(),
            // If the object is not dependent after all, its typing fails again once it is parsed.
            Err(_) if scope.is_templated => None,
            Err(failure) => return Err(failure),
        };
    let Some(class) = class else { return Ok(false) };
    let found = lookup::in_class(sema, class, Query::any(name, object.span.start))?;
    Ok(found.has_function_template() || found.decl_of(DeclKind::VariableTemplate).is_some())
}
