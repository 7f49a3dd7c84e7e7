//! Block scopes, \[basic.scope.block\].
//!
//! A block declares its names statement by statement, only as far as a lookup has reached. Declaring parses a
//! declaration's specifiers and declarators; types and initializers wait until they are asked for.
//!
//! ```cpp
//! template <class> void launch();
//! void f() { launch<class K>(); K *p; }  // an expression statement declares `K` in the block
//! ```

use std::cell::Cell;

use usn_base::{Pos, Span, Symbol, sym};
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Failure, Name};
use usn_syntax::ast;
use usn_syntax::index::{self, Key};

use super::unqualified::{self, Found, Gathered, LookupKind, Query};
use super::{class, namespace, qualified, using};
use crate::context::{Declared, Few, Scope, ScopeKind, Sema, Source, decl_node};
use crate::decls::{self, key_of, key_of_id, name_of};
use crate::{classes, enums, parse, types, variables};

pub(crate) struct Block<'a> {
    pub statements: &'a [ast::Stmt<'a>],
    /// How many statements have declared their names.
    declared: Cell<usize>,
    /// A bit for each name that it declares, so that most lookups pass it at once.
    names: Cell<u64>,
    directives: Cell<&'a [(Pos, Directive<'a>)]>,
}

#[derive(Clone, Copy)]
enum Directive<'a> {
    Namespace(&'a ast::Name<'a>),
    Enum(&'a ast::Declaration<'a>),
    /// An anonymous union's object, and its text.
    Union(Decl<'a>, Span),
    /// A statement that could not be read, and so may declare any name in it.
    Unread(Span, Failure<'a>),
}

/// One declaration of a name in a block.
pub(super) struct Local<'a> {
    meaning: Meaning<'a>,
    visible_from: Pos,
    earlier: Option<&'a Local<'a>>,
}

#[derive(Clone, Copy)]
enum Meaning<'a> {
    Decl(Decl<'a>),
    Using(&'a ast::UsingDeclarator<'a>),
    NamespaceAlias(&'a ast::Name<'a>),
    Enumerator(Decl<'a>),
}

pub(crate) fn block_scope<'a>(sema: &Sema<'a>, parent: Scope<'a>, statements: &'a [ast::Stmt<'a>]) -> Scope<'a> {
    let block = sema.alloc(Block {
        statements,
        declared: Cell::new(0),
        names: Cell::new(0),
        directives: Cell::new(&[]),
    });
    sema.scope(parent, ScopeKind::Block(block))
}

/// Looks in one block, and adds to `nominees` the namespaces that its using-directives name.
pub(super) fn in_block<'a>(
    sema: &Sema<'a>,
    scope: Scope<'a>,
    block: &'a Block<'a>,
    query: Query,
    nominees: &mut Few<Decl<'a>>,
) -> Answer<'a, Found<'a>> {
    let Query { key, at, wanted } = query;
    declare_through(sema, scope, at);
    let name = local_name(key);
    let mut gathered = Gathered::default();
    for local in locals(sema, scope, name).filter(|local| local.visible_from <= at) {
        let found = match local.meaning {
            Meaning::Decl(decl) => Found::Decl(decl),
            Meaning::Using(using) if key_of_id(using.name.id) != key => continue,
            Meaning::Using(using) => using::using_target(sema, using, scope)?,
            Meaning::NamespaceAlias(target) => qualified::name(sema, target, scope, LookupKind::Types)?,
            Meaning::Enumerator(enumeration) => enums::enumerator_named(sema, enumeration, name, Pos::MAX)?,
        };
        gathered.add(found, wanted);
    }
    for &(_, directive) in block.directives.get().iter().filter(|(from, _)| *from <= at) {
        match directive {
            Directive::Namespace(namespace) => nominees.push(namespace::named_namespace(sema, namespace, scope)?),
            Directive::Enum(declaration) => {
                gathered.add(namespace::in_using_enum(sema, declaration, scope, name)?, wanted)
            }
            Directive::Union(object, span) if wanted == LookupKind::Any => {
                match types::of_decl(sema, object)?.class() {
                    Some(union) => gathered.add(class::in_class(sema, union, query)?, wanted),
                    // In a template's own text, the union's type is dependent.
                    None if may_declare(sema, span, name) => return Ok(Found::Dependent),
                    None => {}
                }
            }
            Directive::Unread(span, failure) if may_declare(sema, span, name) => return Err(failure.hardened()),
            _ => {}
        }
    }
    unqualified::apply_hiding(sema, gathered, at)
}

/// The name under which a block files a declaration. All operators share one.
fn local_name(key: Key) -> Symbol {
    match key {
        Key::Identifier(name) => name,
        _ => sym::OPERATOR,
    }
}

/// Whether text that was not understood has the name in a place where it could be declared.
fn may_declare(sema: &Sema, span: Span, name: Symbol) -> bool {
    span.positions().any(|at| {
        sema.tokens.at(at) == name
            && at != span.start
            && sema.tokens.at(at + 1) != sym::SCOPE
            && unqualified::is_unqualified_name(sema, at)
    })
}

/// Declares the names of every statement that starts at or before `at`.
pub(crate) fn declare_through<'a>(sema: &Sema<'a>, scope: Scope<'a>, at: Pos) {
    let ScopeKind::Block(block) = scope.kind else { return };
    while let Some(statement) = block.statements.get(block.declared.get())
        && statement.span.start <= at
    {
        block.declared.set(block.declared.get() + 1);
        sema.with_probing(false, || declare_statement(sema, scope, block, statement));
    }
}

#[usn_base::recursive]
fn declare_statement<'a>(sema: &Sema<'a>, scope: Scope<'a>, block: &'a Block<'a>, statement: &'a ast::Stmt<'a>) {
    let declared = match statement.kind {
        ast::StmtKind::Simple(span) => {
            declare_simple(sema, scope, block, span).and_then(|()| declare_mentions(sema, scope, span))
        }
        ast::StmtKind::Return(Some(span)) => declare_mentions(sema, scope, span),
        ast::StmtKind::Labelled(statements) => {
            return statements
                .iter()
                .for_each(|inner| declare_statement(sema, scope, block, inner));
        }
        _ => Ok(()),
    };
    if let Err(failure) = declared {
        let span = statement.span;
        add_directive(sema, block, span.end, Directive::Unread(span, failure));
    }
}

fn add_directive<'a>(sema: &Sema<'a>, block: &'a Block<'a>, from: Pos, directive: Directive<'a>) {
    let directives = [block.directives.get(), &[(from, directive)]].concat();
    block.directives.set(sema.slice(&directives));
}

fn add_local<'a>(sema: &Sema<'a>, scope: Scope<'a>, name: Symbol, meaning: Meaning<'a>, visible_from: Pos) {
    let earlier = locals(sema, scope, name).next();
    let local = sema.alloc(Local {
        meaning,
        visible_from,
        earlier,
    });
    sema.lookup.locals.borrow_mut().insert((scope, name), local);
    if let ScopeKind::Block(block) = scope.kind {
        block.names.set(block.names.get() | bit_of(name));
    }
}

/// The declarations of a name in one block, latest first.
fn locals<'a>(sema: &Sema<'a>, scope: Scope<'a>, name: Symbol) -> impl Iterator<Item = &'a Local<'a>> + use<'a> {
    let is_absent = matches!(scope.kind, ScopeKind::Block(block) if block.names.get() & bit_of(name) == 0);
    let latest = if is_absent {
        None
    } else {
        sema.lookup.locals.borrow().get(&(scope, name)).copied()
    };
    std::iter::successors(latest, |local| local.earlier)
}

pub(crate) fn add_local_decl<'a>(sema: &Sema<'a>, scope: Scope<'a>, decl: Decl<'a>, visible_from: Pos) {
    if decl.name != Name::Unnamed {
        add_local(sema, scope, local_name(key_of(decl)), Meaning::Decl(decl), visible_from);
    }
}

/// The class or enum of this name that the block itself declares.
fn local_tag<'a>(sema: &Sema<'a>, scope: Scope<'a>, name: Symbol) -> Option<Decl<'a>> {
    locals(sema, scope, name).find_map(|local| match local.meaning {
        Meaning::Decl(decl) if matches!(decl.kind, DeclKind::Class | DeclKind::Enum) => Some(decl),
        _ => None,
    })
}

/// `launch<class K>(…)` declares `K` in the block.
fn declare_mentions<'a>(sema: &Sema<'a>, scope: Scope<'a>, span: Span) -> Answer<'a, ()> {
    for (name, at) in index::class_mentions(sema.tokens, span) {
        if unqualified::type_name(sema, name, at + 1, scope)?.is_nothing() {
            let mut flags = DeclFlags::ELABORATED;
            flags.set(DeclFlags::CLASS_KEY, sema.tokens.before(at) == sym::CLASS);
            let source = Source::Tag(sema.alloc(Cell::new(None)));
            let class = sema.declare(DeclKind::Class, Name::Identifier(name), at, flags, scope, source);
            add_local_decl(sema, scope, class, at);
        }
    }
    Ok(())
}

fn declare_simple<'a>(sema: &Sema<'a>, scope: Scope<'a>, block: &'a Block<'a>, span: Span) -> Answer<'a, ()> {
    let Some(declaration) = parse::block_declaration(sema, span, scope)? else {
        return Ok(());
    };
    match *declaration {
        ast::Declaration::Simple(simple) => {
            if let ast::TypeSpecifier::Tag(tag) = simple.specifiers.ty
                && (tag.body.is_some() || simple.declarators.is_empty())
            {
                declare_local_tag(sema, scope, tag)?;
            }
            for &decl in local_decls(sema, span, scope)? {
                match sema.info(decl).source {
                    Source::Local(declared) => add_local_decl(sema, scope, decl, declared.init.end),
                    _ => add_directive(sema, block, span.end, Directive::Union(decl, span)),
                }
            }
        }
        ast::Declaration::Bindings(_) => local_decls(sema, span, scope)?
            .iter()
            .for_each(|&decl| add_local_decl(sema, scope, decl, span.end)),
        ast::Declaration::Using(declarators) => {
            for using in declarators {
                let name = local_name(key_of_id(using.name.id));
                add_local(sema, scope, name, Meaning::Using(using), span.end);
            }
        }
        ast::Declaration::UsingNamespace(name) => add_directive(sema, block, span.end, Directive::Namespace(name)),
        ast::Declaration::UsingEnum(_) => add_directive(sema, block, span.end, Directive::Enum(declaration)),
        ast::Declaration::NamespaceAlias { name, target, .. } => {
            add_local(sema, scope, name, Meaning::NamespaceAlias(target), span.end)
        }
        ast::Declaration::StaticAssert(_) | ast::Declaration::Concept { .. } => {}
    }
    Ok(())
}

fn declare_local_tag<'a>(sema: &Sema<'a>, scope: Scope<'a>, tag: &'a ast::Tag<'a>) -> Answer<'a, ()> {
    let decl = match tag.name.map(|name| (name.id, name.at)) {
        Some((ast::Id::Identifier(name), at)) => local_tag(sema, scope, name).unwrap_or_else(|| {
            let decl = classes::declare_tag(sema, tag, Name::Identifier(name), at, scope);
            add_local_decl(sema, scope, decl, at);
            decl
        }),
        _ => classes::tag_decl(sema, tag, scope)?,
    };
    if let Source::Tag(definition) = sema.info(decl).source
        && tag.body.is_some()
    {
        definition.set(Some(tag));
    }
    if let (ast::TagKey::Enum, Some(body)) = (tag.key, tag.body) {
        for enumerator in parse::enumerators(sema, body, scope)? {
            add_local(sema, scope, enumerator.name, Meaning::Enumerator(decl), body.end);
        }
    }
    Ok(())
}

/// Declares the variables of a condition, a range-based `for` or a handler in `scope`, which lies just within `outer`.
pub(crate) fn declare_in_head<'a>(
    sema: &Sema<'a>,
    span: Span,
    scope: Scope<'a>,
    outer: Scope<'a>,
    source: impl Fn(Declared<'a>) -> Source<'a>,
) -> Answer<'a, &'a [Decl<'a>]> {
    sema.lookup.declared.get_reentrant((scope, span.start), || {
        let decls = declare_locals(sema, parse::declaration(sema, span, outer)?, scope, source)?;
        for &decl in decls {
            add_local_decl(sema, scope, decl, span.end);
        }
        Ok(decls)
    })
}

/// The variables, bindings, aliases and functions that a simple statement declares.
pub(crate) fn local_decls<'a>(sema: &Sema<'a>, span: Span, scope: Scope<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.lookup.declared.get_reentrant((scope, span.start), || {
        match parse::block_declaration(sema, span, scope)? {
            Some(declaration) => declare_locals(sema, declaration, scope, Source::Local),
            None => Ok(&[]),
        }
    })
}

/// `source` tells how a variable of this declaration is initialized.
fn declare_locals<'a>(
    sema: &Sema<'a>,
    declaration: &'a ast::Declaration<'a>,
    scope: Scope<'a>,
    source: impl Fn(Declared<'a>) -> Source<'a>,
) -> Answer<'a, &'a [Decl<'a>]> {
    let simple = match declaration {
        ast::Declaration::Simple(simple) => simple,
        ast::Declaration::Bindings(bindings) => return Ok(variables::declare_bindings(sema, bindings, scope, source)),
        _ => return Ok(&[]),
    };
    if let ast::TypeSpecifier::Tag(tag) = simple.specifiers.ty
        && tag.key == ast::TagKey::Union
        && tag.name.is_none()
        && simple.declarators.is_empty()
    {
        return Ok(sema.slice(&[classes::anonymous_object(sema, classes::tag_decl(sema, tag, scope)?)?]));
    }
    let declare = |init: &'a ast::InitDeclarator<'a>| {
        let declared = Declared::new(simple.specifiers, init);
        let (name, at) = init.declarator.name.map_or((Name::Unnamed, init.end), |name| {
            (name_of(key_of_id(name.id), name.at), name.at)
        });
        let mut flags = declared.flags();
        let kind = match declared.suffix() {
            _ if simple.specifiers.keywords.contains(ast::Keywords::TYPEDEF) => DeclKind::Alias,
            Some(_) => DeclKind::Function,
            None if decls::names_function_type(sema, declared, scope)? => DeclKind::Function,
            None => DeclKind::Variable,
        };
        let is_external = kind == DeclKind::Function || flags.contains(DeclFlags::EXTERN);
        let has_storage_class = flags.intersects(DeclFlags::STATIC | DeclFlags::EXTERN | DeclFlags::THREAD_LOCAL);
        flags.set(DeclFlags::AUTOMATIC, kind == DeclKind::Variable && !has_storage_class);
        // `void f() { extern int x; }` declares a member of the namespace, [basic.link].
        let parent = if is_external {
            scope.owner.namespace()
        } else {
            scope.owner
        };
        Ok(sema.register(decl_node(kind, name, Some(parent), at, flags), scope, source(declared)))
    };
    sema.try_slice(simple.declarators.iter().map(declare))
}

fn bit_of(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}
