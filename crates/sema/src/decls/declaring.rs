//! Declarations, \[dcl.pre\]: making one from an entry of the index, and finding its declarator again. The kind of a
//! declaration is told from its tokens where possible, so most are never parsed.
//!
//! ```cpp
//! struct T { T(int); }; int a; using b = int;
//! T x(a), y(b);  // only parsing tells that `x` is a variable and `y` a function
//! ```

use usn_base::{Operator, Pos, Span, sym};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Name};
use usn_syntax::ast;
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key, Summary, TemplateHead};

use crate::context::{Declared, Scope, ScopeKind, Sema, Source, decl_node};
use crate::lookup::{self, Found, LookupKind};
use crate::{parse, templates};

/// The access that a member has in the class whose scope this is.
pub(crate) fn access_of(entry: &Entry<'_>, scope: Scope<'_>) -> DeclFlags {
    match entry.access {
        Some(ast::Access::Protected) => DeclFlags::PROTECTED,
        Some(ast::Access::Private) => DeclFlags::PRIVATE,
        None if matches!(scope.kind, ScopeKind::Class(body) if body.tag.key == ast::TagKey::Class) => {
            DeclFlags::PRIVATE
        }
        _ => DeclFlags::empty(),
    }
}

pub(crate) fn add_flags(decl: Decl<'_>, flags: DeclFlags) {
    decl.flags.set(decl.flags.get() | flags);
}

/// The name that an index key stands for. `at` is its first token, which locates a literal operator's suffix.
pub(crate) fn name_of<'a>(key: Key, at: Pos) -> Name<'a> {
    match key {
        Key::Identifier(symbol) | Key::Guide(symbol) => Name::Identifier(symbol),
        Key::Operator(operator) => Name::Operator(operator),
        Key::LiteralOperator => Name::LiteralOperator(at + 1),
        Key::Conversion => Name::Conversion,
        Key::Constructor => Name::Constructor,
        Key::Destructor => Name::Destructor,
        Key::Unnamed => Name::Unnamed,
    }
}

/// The key under which the index files a declaration.
pub(crate) fn key_of(decl: Decl<'_>) -> Key {
    match decl.name {
        Name::Identifier(symbol) => Key::Identifier(symbol),
        Name::Operator(operator) => Key::Operator(operator),
        Name::LiteralOperator(_) => Key::LiteralOperator,
        Name::Conversion | Name::ConversionTo(_) => Key::Conversion,
        Name::Constructor => Key::Constructor,
        Name::Destructor => Key::Destructor,
        Name::Unnamed => Key::Unnamed,
    }
}

pub(crate) fn key_of_id(id: ast::Id<'_>) -> Key {
    match id {
        ast::Id::Identifier(symbol) => Key::Identifier(symbol),
        ast::Id::Operator(operator) => Key::Operator(operator),
        ast::Id::LiteralOperator(_) => Key::LiteralOperator,
        ast::Id::Conversion(_) => Key::Conversion,
        ast::Id::Constructor(_) => Key::Constructor,
        ast::Id::Destructor => Key::Destructor,
    }
}

/// Whether an entry ends in `= default`, which the index does not tell.
pub(crate) fn is_defaulted_entry(sema: &Sema, entry: &Entry<'_>) -> bool {
    sema.tokens.before(entry.span.end) == sym::DEFAULT
}

/// The entry's innermost template head, unless that is `template <>`.
pub(crate) fn template_head<'a>(entry: &Entry<'a>) -> Option<&'a TemplateHead> {
    entry.heads.last().filter(|head| !head.parameters.is_empty())
}

/// Whether the entry's innermost template head is `template <>`, \[temp.expl.spec\].
pub(crate) fn is_explicit_specialization(entry: &Entry<'_>) -> bool {
    entry.heads.last().is_some_and(|head| head.parameters.is_empty())
}

/// The declaration that an entry makes.
pub(crate) fn declare_entry<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
    owner: Decl<'a>,
) -> Answer<'a, Decl<'a>> {
    let is_template = template_head(entry).is_some();
    let in_class = owner.kind == DeclKind::Class;
    let mut flags = if in_class {
        access_of(entry, scope)
    } else {
        DeclFlags::empty()
    };
    for (written, flag) in [
        (EntryFlags::STATIC, DeclFlags::STATIC),
        (EntryFlags::EXTERN, DeclFlags::EXTERN),
        (EntryFlags::INLINE, DeclFlags::INLINE),
        (EntryFlags::VIRTUAL, DeclFlags::VIRTUAL),
        (EntryFlags::FRIEND, DeclFlags::FRIEND),
        (EntryFlags::C_LINKAGE, DeclFlags::C_LINKAGE),
    ] {
        flags.set(flag, entry.flags.contains(written));
    }
    let kind = match entry.kind {
        EntryKind::Class if is_template => DeclKind::ClassTemplate,
        EntryKind::Class | EntryKind::ClassMention => DeclKind::Class,
        EntryKind::Enum => DeclKind::Enum,
        EntryKind::Alias if is_template => DeclKind::AliasTemplate,
        EntryKind::Alias => DeclKind::Alias,
        EntryKind::Concept => DeclKind::Concept,
        _ if declares_function(sema, entry, scope, in_class || is_template)? => {
            if entry.body.is_some() && entry.qualifier.is_none() && matches!(scope.kind, ScopeKind::Class(_)) {
                flags |= DeclFlags::INLINE;
            }
            // A class's allocation functions are static even without the keyword, [class.free].
            use Operator::{Delete, DeleteArray, New, NewArray};
            if in_class && matches!(entry.key, Key::Operator(New | NewArray | Delete | DeleteArray)) {
                flags |= DeclFlags::STATIC;
            }
            let has_object = in_class && Summary::of(sema.tokens, entry).has_explicit_object();
            flags.set(DeclFlags::EXPLICIT_OBJECT, has_object);
            if is_template || entry.flags.contains(EntryFlags::AUTO_PARAMETER) {
                DeclKind::FunctionTemplate
            } else {
                DeclKind::Function
            }
        }
        _ if is_template => DeclKind::VariableTemplate,
        _ if in_class && !flags.contains(DeclFlags::STATIC) => DeclKind::Field,
        _ => DeclKind::Variable,
    };
    if matches!(kind, DeclKind::Class | DeclKind::ClassTemplate | DeclKind::Enum) {
        flags = (flags & (DeclFlags::PRIVATE | DeclFlags::PROTECTED)) | tag_flags(sema, entry);
    }
    let node = decl_node(kind, name_of(entry.key, entry.at), Some(owner), entry.at, flags);
    Ok(sema.register(node, scope, Source::Entry(entry)))
}

/// What the keywords before a class's or an enum's name say.
fn tag_flags<'a>(sema: &Sema<'a>, entry: &Entry<'a>) -> DeclFlags {
    let key = (entry.start..entry.at)
        .rev()
        .find(|&at| matches!(sema.tokens.at(at), sym::CLASS | sym::STRUCT | sym::UNION | sym::ENUM));
    let Some(key) = key else { return DeclFlags::empty() };
    let mut flags = match sema.tokens.at(key) {
        _ if sema.tokens.before(key) == sym::ENUM => DeclFlags::SCOPED | DeclFlags::FIXED,
        sym::ENUM if sema.tokens.at(entry.at + 1) == sym::COLON => DeclFlags::FIXED,
        sym::UNION => DeclFlags::UNION,
        sym::CLASS => DeclFlags::CLASS_KEY,
        _ => DeclFlags::empty(),
    };
    flags.set(DeclFlags::ELABORATED, entry.kind == EntryKind::ClassMention);
    flags
}

/// Whether an entry declares a function, \[dcl.ambig.res\]. Only `T x(a);` outside a class has to be parsed to tell.
fn declares_function<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
    cannot_initialize: bool,
) -> Answer<'a, bool> {
    if !matches!(entry.key, Key::Identifier(_) | Key::Unnamed) || entry.body.is_some() {
        return Ok(true);
    }
    if !entry.flags.contains(EntryFlags::CALL_SHAPED) {
        return Ok(may_have_named_type(sema, entry)
            && names_function_type(sema, entry_declarator(sema, entry, scope)?, scope)?);
    }
    let first = sema.tokens.at(entry.at + 2);
    if cannot_initialize
        || matches!(first, sym::R_PAREN | sym::CONST)
        || first.is_builtin_type() && sema.tokens.at(entry.at + 3) != sym::L_PAREN
    {
        return Ok(true);
    }
    Ok(entry_declarator(sema, entry, scope)?.suffix().is_some())
}

/// Whether the tokens allow `Callback run;`: a name for a type, a bare declarator, and no initializer but `= 0`.
fn may_have_named_type(sema: &Sema, entry: &Entry<'_>) -> bool {
    let (before, after) = (sema.tokens.before(entry.at), sema.tokens.at(entry.at + 1));
    let is_pure = || entry.flags.contains(EntryFlags::VIRTUAL);
    entry.heads.is_empty()
        && (before.is_identifier() || matches!(before, sym::R_PAREN | sym::COMMA))
        && (!matches!(after, sym::ASSIGN | sym::L_BRACE | sym::L_BRACKET | sym::COLON) || is_pure())
}

/// Whether a declaration takes a function's type from a typedef, `decltype(f)` or `typeof(f)`, \[dcl.fct\]. Nothing is
/// instantiated to tell, so a use of any other such declaration is refused.
#[usn_base::recursive]
pub(crate) fn names_function_type<'a>(sema: &Sema<'a>, declared: Declared<'a>, scope: Scope<'a>) -> Answer<'a, bool> {
    if !declared.init.declarator.derivations.is_empty() {
        return Ok(declared.suffix().is_some());
    }
    let is_namespace =
        |name| lookup::items(sema, Key::Identifier(name)).any(|it| it.entry.kind == EntryKind::Namespace);
    let is_plain = |name: &ast::Name| {
        name.arguments.is_none()
            && (name.qualifier.is_none() || !scope.is_templated || is_namespace(sema.tokens.before(name.at - 1)))
    };
    match declared.specifiers.ty {
        _ if declared.init.initializer.is_some() && !declared.flags().contains(DeclFlags::VIRTUAL) => Ok(false),
        ast::TypeSpecifier::Named(name) if is_plain(name) => {
            match lookup::name(sema, name, scope, LookupKind::Types)?.decl_of(DeclKind::Alias) {
                Some(alias) if let Source::Entry(_) | Source::Local(_) = sema.info(alias).source => {
                    names_function_type(sema, declarator(sema, alias)?, sema.info(alias).scope)
                }
                _ => Ok(false),
            }
        }
        ast::TypeSpecifier::Decltype(operand) | ast::TypeSpecifier::Typeof(ast::TypeOrExpr::Expr(operand))
            if let ast::ExprKind::Name(name) = operand.kind
                && is_plain(name) =>
        {
            Ok(matches!(
                lookup::name(sema, name, scope, LookupKind::Any)?,
                Found::Functions(_)
            ))
        }
        _ => Ok(false),
    }
}

/// Parses an entry's declaration and picks the entry's declarator. The scope must hold its template parameters.
pub(crate) fn entry_declarator<'a>(
    sema: &Sema<'a>,
    entry: &'a Entry<'a>,
    scope: Scope<'a>,
) -> Answer<'a, Declared<'a>> {
    if let ast::Declaration::Simple(simple) = parse::declaration(sema, entry.declaration(), scope)? {
        let is_meant = |init: &&ast::InitDeclarator| match init.declarator.name {
            Some(name) => name.at == entry.at,
            None => init.bit_width.is_some_and(|width| width.start == entry.at + 1),
        };
        let init = match simple.declarators {
            [only] => Some(only),
            several => several.iter().find(is_meant),
        };
        if let Some(init) = init {
            return Ok(Declared::new(simple.specifiers, init));
        }
    }
    sema.gap(entry.at, "this declaration is not understood", ())
}

/// The syntax of a function, variable, field or alias, or of such a template. Reading it completes the flags.
pub(crate) fn declarator<'a>(sema: &Sema<'a>, decl: Decl<'a>) -> Answer<'a, Declared<'a>> {
    let info = sema.info(decl);
    let entry = match info.source {
        Source::Local(declared) | Source::RangeElement(declared, _) | Source::Decomposed(declared) => {
            return Ok(declared);
        }
        Source::Entry(entry) => entry,
        _ => return sema.gap(decl.at, "`{}` has no declarator", decl),
    };
    let read = || {
        let declared = match decl.template() {
            Some(template) if sema.entry(template).is_some_and(|other| std::ptr::eq(other, entry)) => {
                declarator(sema, template)?
            }
            _ => entry_declarator(sema, entry, parsing_scope(sema, decl, entry)?)?,
        };
        let mut flags = declared.flags();
        if flags.contains(DeclFlags::CONSTEXPR) && (decl.is_function() || decl.class().is_some()) {
            flags |= DeclFlags::INLINE;
        }
        // `virtual Callback run = 0;`
        if decl.is_function() && declared.init.initializer.is_some() {
            flags |= DeclFlags::PURE;
        }
        add_flags(decl, flags);
        Ok(declared)
    };
    info.declarator.get(|| sema.cycle(decl), read)
}

/// A scope in which the parser can tell what the names in an entry are.
fn parsing_scope<'a>(sema: &Sema<'a>, decl: Decl<'a>, entry: &'a Entry<'a>) -> Answer<'a, Scope<'a>> {
    let scope = sema.info(decl).scope;
    let Some(head) = template_head(entry).filter(|_| decl.specializes.is_none()) else {
        return Ok(scope);
    };
    let formals = templates::formals(sema, head.parameters, scope)?;
    Ok(templates::identity_scope(sema, scope, formals))
}

/// The parameter list of a function or a function template that was written in the source.
pub(crate) fn suffix<'a>(sema: &Sema<'a>, function: Decl<'a>) -> Answer<'a, Option<&'a ast::FunctionSuffix<'a>>> {
    match sema.info(function).source {
        Source::Lambda(lambda) => Ok(Some(lambda.function)),
        Source::Implicit | Source::Inherited(_) => Ok(None),
        _ => Ok(declarator(sema, function)?.suffix()),
    }
}

/// The text of a declaration, up to its body.
pub(crate) fn head_of(entry: &Entry<'_>) -> Span {
    Span::new(entry.start, entry.body.map_or(entry.span.end, |body| body.start))
}
