//! Block scopes, \[basic.scope.block\].
//!
//! A block declares its names statement by statement, only as far as a lookup has reached. Declaring parses a
//! declaration's specifiers and declarators; types and initializers wait until they are asked for.

use usn_syntax::index;

use super::Gathered;
use crate::decl::Declared;
use crate::prelude::*;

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

impl<'a> Sema<'a> {
    pub(crate) fn block_scope(&self, parent: Scope<'a>, statements: &'a [ast::Stmt<'a>]) -> Scope<'a> {
        self.scope(
            parent,
            ScopeKind::Block(self.alloc(Block {
                statements,
                declared: Cell::new(0),
                names: Cell::new(0),
                directives: Cell::new(&[]),
            })),
        )
    }

    pub(super) fn lookup_in_block(
        &self,
        scope: Scope<'a>,
        block: &'a Block<'a>,
        key: Key,
        at: Pos,
        wanted: Wanted,
        nominees: &mut Few<Decl<'a>>,
    ) -> Answer<'a, Found<'a>> {
        self.declare_through(scope, at);
        let name = self.local_name(key);
        let mut gathered = Gathered::default();
        for local in self.locals(scope, name).filter(|local| local.visible_from <= at) {
            let found = match local.meaning {
                Meaning::Decl(decl) => Found::Decl(decl),
                Meaning::Using(using) if crate::decl::key_of_id(using.name.id) != key => continue,
                Meaning::Using(using) => self.using_target(using, scope)?,
                Meaning::NamespaceAlias(target) => self.lookup_name(target, scope, Wanted::Types)?,
                Meaning::Enumerator(enumeration) => self.lookup_enumerator(enumeration, name, Pos::MAX)?,
            };
            gathered.add(found, wanted);
        }
        for &(_, directive) in block.directives.get().iter().filter(|(from, _)| *from <= at) {
            match directive {
                Directive::Namespace(namespace) => nominees.push(self.named_namespace(namespace, scope)?),
                Directive::Enum(declaration) => gathered.add(self.lookup_using_enum(declaration, scope, name)?, wanted),
                Directive::Union(object, span) if wanted == Wanted::Any => match self.type_of(object)?.class() {
                    Some(union) => gathered.add(self.lookup_member(union, key, wanted, at)?, wanted),
                    // It is a template's.
                    None if self.may_declare(span, name) => return Ok(Found::Dependent),
                    None => {}
                },
                Directive::Unread(span, failure) if self.may_declare(span, name) => return Err(failure.hardened()),
                _ => {}
            }
        }
        self.settle(gathered, at)
    }

    /// Operators share one slot.
    fn local_name(&self, key: Key) -> Symbol {
        if let Key::Identifier(name) = key {
            name
        } else {
            sym::OPERATOR
        }
    }

    fn may_declare(&self, span: Span, name: Symbol) -> bool {
        span.positions().any(|at| {
            self.tokens.at(at) == name
                && at != span.start
                && self.tokens.at(at + 1) != sym::SCOPE
                && self.is_unqualified_name(at)
        })
    }

    /// Declares the names of every statement that starts at or before `at`.
    pub(crate) fn declare_through(&self, scope: Scope<'a>, at: Pos) {
        let ScopeKind::Block(block) = scope.kind else { return };
        while let Some(statement) = block
            .statements
            .get(block.declared.get())
            .filter(|statement| statement.span.start <= at)
        {
            block.declared.set(block.declared.get() + 1);
            let was_probing = self.is_probing.replace(false);
            self.declare_statement(scope, block, statement);
            self.is_probing.set(was_probing);
        }
    }

    fn declare_statement(&self, scope: Scope<'a>, block: &'a Block<'a>, statement: &'a ast::Stmt<'a>) {
        let declared = match statement.kind {
            ast::StmtKind::Simple(span) => self
                .declare_simple(scope, block, span)
                .and_then(|()| self.declare_mentions(scope, span)),
            ast::StmtKind::Return(Some(span)) => self.declare_mentions(scope, span),
            ast::StmtKind::Labelled(statements) => {
                return statements
                    .iter()
                    .for_each(|inner| self.declare_statement(scope, block, inner));
            }
            _ => Ok(()),
        };
        if let Err(failure) = declared {
            self.add_directive(block, statement.span.end, Directive::Unread(statement.span, failure));
        }
    }

    fn add_directive(&self, block: &'a Block<'a>, from: Pos, directive: Directive<'a>) {
        block
            .directives
            .set(self.slice(&[block.directives.get(), &[(from, directive)]].concat()));
    }

    fn add_local(&self, scope: Scope<'a>, name: Symbol, meaning: Meaning<'a>, visible_from: Pos) {
        let earlier = self.locals(scope, name).next();
        self.names.locals.borrow_mut().insert(
            (scope, name),
            self.alloc(Local {
                meaning,
                visible_from,
                earlier,
            }),
        );
        if let ScopeKind::Block(block) = scope.kind {
            block.names.set(block.names.get() | bit_of(name));
        }
    }

    /// The declarations of a name in one block, latest first.
    fn locals(&self, scope: Scope<'a>, name: Symbol) -> impl Iterator<Item = &'a Local<'a>> + use<'a> {
        let is_absent = matches!(scope.kind, ScopeKind::Block(block) if block.names.get() & bit_of(name) == 0);
        let latest = if is_absent {
            None
        } else {
            self.names.locals.borrow().get(&(scope, name)).copied()
        };
        std::iter::successors(latest, |local| local.earlier)
    }

    pub(crate) fn add_local_decl(&self, scope: Scope<'a>, decl: Decl<'a>, visible_from: Pos) {
        if decl.name != Name::Unnamed {
            self.add_local(
                scope,
                self.local_name(crate::decl::key_of(decl)),
                Meaning::Decl(decl),
                visible_from,
            );
        }
    }

    /// The class or enum of this name that the block itself declares.
    pub(crate) fn local_tag(&self, scope: Scope<'a>, name: Symbol) -> Option<Decl<'a>> {
        self.locals(scope, name).find_map(|local| match local.meaning {
            Meaning::Decl(decl) if matches!(decl.kind, DeclKind::Class | DeclKind::Enum) => Some(decl),
            _ => None,
        })
    }

    /// `launch<class K>(…)` declares `K` in the block.
    fn declare_mentions(&self, scope: Scope<'a>, span: Span) -> Answer<'a, ()> {
        for (name, at) in index::class_mentions(self.tokens, span) {
            if self
                .lookup(Key::Identifier(name), at + 1, scope, Wanted::Types)?
                .is_nothing()
            {
                let flags = DeclFlags::MENTIONED
                    | if self.tokens.before(at) == sym::CLASS {
                        DeclFlags::CLASS_KEY
                    } else {
                        DeclFlags::empty()
                    };
                let class = self.declare(
                    DeclKind::Class,
                    Name::Identifier(name),
                    at,
                    flags,
                    scope,
                    Source::Tag(self.alloc(Cell::new(None))),
                );
                self.add_local_decl(scope, class, at);
            }
        }
        Ok(())
    }

    fn declare_simple(&self, scope: Scope<'a>, block: &'a Block<'a>, span: Span) -> Answer<'a, ()> {
        let Some(declaration) = self.parse_block_declaration(span, scope)? else {
            return Ok(());
        };
        match *declaration {
            ast::Declaration::Simple(simple) => {
                if let ast::TypeSpecifier::Tag(tag) = simple.specifiers.ty
                    && (tag.body.is_some() || simple.declarators.is_empty())
                {
                    self.declare_local_tag(scope, tag)?;
                }
                for &decl in self.local_decls(span, scope)? {
                    match self.info(decl).source {
                        Source::Local(declared) => self.add_local_decl(scope, decl, declared.init.end),
                        _ => self.add_directive(block, span.end, Directive::Union(decl, span)),
                    }
                }
            }
            ast::Declaration::Bindings { .. } => self
                .local_decls(span, scope)?
                .iter()
                .for_each(|&decl| self.add_local_decl(scope, decl, span.end)),
            ast::Declaration::Using(declarators) => {
                for using in declarators {
                    self.add_local(
                        scope,
                        self.local_name(crate::decl::key_of_id(using.name.id)),
                        Meaning::Using(using),
                        span.end,
                    );
                }
            }
            ast::Declaration::UsingNamespace(name) => self.add_directive(block, span.end, Directive::Namespace(name)),
            ast::Declaration::UsingEnum(_) => self.add_directive(block, span.end, Directive::Enum(declaration)),
            ast::Declaration::NamespaceAlias { name, target, .. } => {
                self.add_local(scope, name, Meaning::NamespaceAlias(target), span.end)
            }
            ast::Declaration::StaticAssert(_) | ast::Declaration::Concept { .. } => {}
        }
        Ok(())
    }

    fn declare_local_tag(&self, scope: Scope<'a>, tag: &'a ast::Tag<'a>) -> Answer<'a, ()> {
        let decl = match tag.name.map(|name| (name.id, name.at)) {
            Some((ast::Id::Identifier(name), at)) => self.local_tag(scope, name).unwrap_or_else(|| {
                let decl = self.declare_tag(tag, Name::Identifier(name), at, scope);
                self.add_local_decl(scope, decl, at);
                decl
            }),
            _ => self.tag_decl(tag, scope)?,
        };
        if let Source::Tag(definition) = self.info(decl).source
            && tag.body.is_some()
        {
            definition.set(Some(tag));
        }
        if let (ast::TagKey::Enum, Some(body)) = (tag.key, tag.body) {
            for enumerator in self.parse_enumerators(body, scope)? {
                self.add_local(scope, enumerator.name, Meaning::Enumerator(decl), body.end);
            }
        }
        Ok(())
    }

    /// The variables, bindings, aliases and functions that a simple statement declares.
    pub(crate) fn local_decls(&self, span: Span, scope: Scope<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.variables.locals.get_reentrant((scope, span.start), || {
            match self.parse_block_declaration(span, scope)? {
                Some(declaration) => self.declare_locals(declaration, scope, Source::Local),
                None => Ok(&[]),
            }
        })
    }

    /// `source` tells how a variable of this declaration is initialized.
    pub(crate) fn declare_locals(
        &self,
        declaration: &'a ast::Declaration<'a>,
        scope: Scope<'a>,
        source: impl Fn(Declared<'a>) -> Source<'a>,
    ) -> Answer<'a, &'a [Decl<'a>]> {
        let simple = match declaration {
            ast::Declaration::Simple(simple) => simple,
            ast::Declaration::Bindings { .. } => return Ok(self.declare_bindings(declaration, scope, source)),
            _ => return Ok(&[]),
        };
        if let (
            ast::TypeSpecifier::Tag(
                tag @ ast::Tag {
                    key: ast::TagKey::Union,
                    name: None,
                    ..
                },
            ),
            [],
        ) = (simple.specifiers.ty, simple.declarators)
        {
            return Ok(self.slice(&[self.anonymous_object(self.tag_decl(tag, scope)?)?]));
        }
        let declare = |init: &'a ast::InitDeclarator<'a>| {
            let declared = Declared {
                specifiers: simple.specifiers,
                init,
            };
            let (name, at) = init.declarator.name.map_or((Name::Unnamed, init.end), |name| {
                (crate::decl::name_of(crate::decl::key_of_id(name.id), name.at), name.at)
            });
            let mut flags = declared.flags();
            let kind = match declared.suffix() {
                _ if simple.specifiers.keywords.contains(ast::Keywords::TYPEDEF) => DeclKind::Alias,
                Some(_) => DeclKind::Function,
                None => DeclKind::Variable,
            };
            let is_external = kind == DeclKind::Function || flags.contains(DeclFlags::EXTERN);
            flags.set(
                DeclFlags::AUTOMATIC,
                kind == DeclKind::Variable
                    && !flags.intersects(DeclFlags::STATIC | DeclFlags::EXTERN | DeclFlags::THREAD_LOCAL),
            );
            let parent = Some(if is_external {
                scope.owner.namespace()
            } else {
                scope.owner
            });
            self.register(
                DeclNode {
                    id: 0,
                    kind,
                    name,
                    parent,
                    at,
                    specializes: None,
                    flags: Cell::new(flags),
                },
                scope,
                source(declared),
            )
        };
        Ok(self.slice(&simple.declarators.iter().map(declare).collect::<Few<_>>()))
    }
}

fn bit_of(name: Symbol) -> u64 {
    1 << (name.index() % 64)
}
