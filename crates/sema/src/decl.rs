//! Making declarations, and the way back from one to its syntax.

use bumpalo::Bump;

use crate::classes::ClassBody;
use crate::prelude::*;
use crate::scope::ScopeNode;
use crate::templates::Template;

/// What only this crate knows of a declaration.
pub(crate) struct Info<'a> {
    /// Where its syntax is read. For a specialization, that binds the template's parameters.
    pub scope: Scope<'a>,
    pub source: Source<'a>,
    pub ty: Memo<'a, Type<'a>>,
    pub signature: Memo<'a, &'a FunctionType<'a>>,
    pub class: Memo<'a, Option<&'a ClassBody<'a>>>,
    pub template: Memo<'a, &'a Template<'a>>,
    pub declarator: Memo<'a, Declared<'a>>,
    /// For a specialization, how many others it was first needed as a subobject of.
    pub nesting: Cell<u32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Source<'a> {
    /// Made by the language.
    Implicit,
    /// In a namespace or a class, parsed when needed.
    Entry(&'a Entry<'a>),
    /// In a block.
    Local(Declared<'a>),
    /// An unnamed or a local class or enum. A local one may be defined after it is declared.
    Tag(&'a Cell<Option<&'a ast::Tag<'a>>>),
    Parameter {
        syntax: &'a ast::Parameter<'a>,
        index: u16,
    },
    /// A closure, or its call operator.
    Lambda(&'a ast::Lambda<'a>),
    InitCapture(&'a ast::Capture),
    /// The hidden object of a structured binding declaration.
    Decomposed(Declared<'a>),
    Binding {
        object: Decl<'a>,
        index: u32,
    },
    /// The variable of a range-based `for`.
    RangeElement(Declared<'a>, StmtId),
    Enumerator {
        index: u32,
        /// The last one up to it that has a written value.
        anchor: Option<u32>,
    },
    /// A constructor that forwards to this one of a base.
    Inherited(Decl<'a>),
    /// A primary class template under arguments that might select another, for the guides that its constructors imply.
    Shadow,
    /// A variable that the language declares, with its initializer.
    Hidden(&'a Expr<'a>),
}

/// One declarator with its specifiers.
#[derive(Clone, Copy)]
pub(crate) struct Declared<'a> {
    pub specifiers: &'a ast::Specifiers<'a>,
    pub init: &'a ast::InitDeclarator<'a>,
}

impl<'a> Declared<'a> {
    pub fn suffix(self) -> Option<&'a ast::FunctionSuffix<'a>> {
        match self.init.declarator.derivations.last() {
            Some(ast::Derivation::Function(suffix)) => Some(suffix),
            _ => None,
        }
    }

    pub fn flags(self) -> DeclFlags {
        use ast::Keywords as K;
        let keywords = self.specifiers.keywords | self.init.keywords;
        let mut flags = match self.init.body {
            Some(ast::FunctionBody::Deleted) => DeclFlags::DELETED,
            Some(ast::FunctionBody::Defaulted) => DeclFlags::DEFAULTED | DeclFlags::CONSTEXPR,
            Some(ast::FunctionBody::Pure) => DeclFlags::PURE | DeclFlags::VIRTUAL,
            _ => DeclFlags::empty(),
        };
        for (keyword, flag) in [
            (K::STATIC, DeclFlags::STATIC),
            (K::EXTERN, DeclFlags::EXTERN),
            (K::INLINE, DeclFlags::INLINE),
            (K::CONSTEXPR | K::CONSTEVAL, DeclFlags::CONSTEXPR),
            (K::VIRTUAL | K::OVERRIDE | K::FINAL, DeclFlags::VIRTUAL),
            (K::MUTABLE, DeclFlags::MUTABLE),
            (K::THREAD_LOCAL, DeclFlags::THREAD_LOCAL),
        ] {
            if keywords.intersects(keyword) {
                flags |= flag;
            }
        }
        flags
    }
}

fn info<'a>(scope: Scope<'a>, source: Source<'a>) -> Info<'a> {
    Info {
        scope,
        source,
        ty: Memo::default(),
        signature: Memo::default(),
        class: Memo::default(),
        template: Memo::default(),
        declarator: Memo::default(),
        nesting: Cell::new(0),
    }
}

pub(crate) fn global_namespace(arena: &Bump) -> (Scope<'_>, &Info<'_>) {
    let node = DeclNode {
        id: 0,
        kind: DeclKind::Namespace,
        name: Name::Unnamed,
        parent: None,
        at: 0,
        specializes: None,
        flags: Cell::default(),
    };
    let owner = Handle(&*arena.alloc(node));
    let scope = Handle(&*arena.alloc(ScopeNode {
        kind: ScopeKind::Namespace,
        parent: None,
        owner,
        depth: 0,
        is_dependent: false,
        is_templated: false,
    }));
    (scope, arena.alloc(info(scope, Source::Implicit)))
}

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

impl<'a> Sema<'a> {
    pub(crate) fn info(&self, decl: Decl<'a>) -> &'a Info<'a> {
        self.infos.borrow()[decl.id as usize]
    }

    pub(crate) fn entry(&self, decl: Decl<'a>) -> Option<&'a Entry<'a>> {
        if let Source::Entry(entry) = self.info(decl).source {
            Some(entry)
        } else {
            None
        }
    }

    /// Whether an entry ends in `= default`, which the index does not tell.
    pub(crate) fn is_defaulted_entry(&self, entry: &Entry<'_>) -> bool {
        self.tokens.before(entry.span.end) == sym::DEFAULT
    }

    /// A new member of the scope's owner.
    pub(crate) fn declare(
        &self,
        kind: DeclKind,
        name: Name<'a>,
        at: Pos,
        flags: DeclFlags,
        scope: Scope<'a>,
        source: Source<'a>,
    ) -> Decl<'a> {
        let node = DeclNode {
            id: 0,
            kind,
            name,
            parent: Some(scope.owner),
            at,
            specializes: None,
            flags: Cell::new(flags),
        };
        self.register(node, scope, source)
    }

    pub(crate) fn register(&self, node: DeclNode<'a>, scope: Scope<'a>, source: Source<'a>) -> Decl<'a> {
        let mut infos = self.infos.borrow_mut();
        let id = infos.len() as u32;
        infos.push(self.alloc(info(scope, source)));
        Handle(self.alloc(DeclNode { id, ..node }))
    }

    /// The declaration that an entry makes.
    pub(crate) fn declare_entry(
        &self,
        entry: &'a Entry<'a>,
        scope: Scope<'a>,
        owner: Decl<'a>,
    ) -> Answer<'a, Decl<'a>> {
        let is_template = entry.heads.last().is_some_and(|head| !head.parameters.is_empty());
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
            EntryKind::Class | EntryKind::ClassMention if is_template && entry.kind == EntryKind::Class => {
                DeclKind::ClassTemplate
            }
            EntryKind::Class | EntryKind::ClassMention => DeclKind::Class,
            EntryKind::Enum => DeclKind::Enum,
            EntryKind::Alias if is_template => DeclKind::AliasTemplate,
            EntryKind::Alias => DeclKind::Alias,
            EntryKind::Concept => DeclKind::Concept,
            _ if self.declares_function(entry, scope, in_class || is_template)? => {
                if entry.body.is_some() && entry.qualifier.is_none() && matches!(scope.kind, ScopeKind::Class(_)) {
                    flags |= DeclFlags::INLINE;
                }
                if in_class
                    && matches!(
                        entry.key,
                        Key::Operator(Operator::New | Operator::NewArray | Operator::Delete | Operator::DeleteArray)
                    )
                {
                    flags |= DeclFlags::STATIC;
                }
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
            flags = (flags & (DeclFlags::PRIVATE | DeclFlags::PROTECTED)) | self.tag_flags(entry);
        }
        let name = name_of(entry.key, entry.at);
        let node = DeclNode {
            id: 0,
            kind,
            name,
            parent: Some(owner),
            at: entry.at,
            specializes: None,
            flags: Cell::new(flags),
        };
        Ok(self.register(node, scope, Source::Entry(entry)))
    }

    /// What the keywords before a class's or an enum's name say.
    fn tag_flags(&self, entry: &Entry<'a>) -> DeclFlags {
        let key = (entry.start..entry.at)
            .rev()
            .find(|&at| matches!(self.tokens.at(at), sym::CLASS | sym::STRUCT | sym::UNION | sym::ENUM));
        let Some(key) = key else { return DeclFlags::empty() };
        let mut flags = match self.tokens.at(key) {
            _ if self.tokens.before(key) == sym::ENUM => DeclFlags::SCOPED | DeclFlags::FIXED,
            sym::ENUM if self.tokens.at(entry.at + 1) == sym::COLON => DeclFlags::FIXED,
            sym::UNION => DeclFlags::UNION,
            sym::CLASS => DeclFlags::CLASS_KEY,
            _ => DeclFlags::empty(),
        };
        flags.set(DeclFlags::MENTIONED, entry.kind == EntryKind::ClassMention);
        flags
    }

    /// Only `T x(a);` outside a class has to be parsed to tell.
    fn declares_function(&self, entry: &'a Entry<'a>, scope: Scope<'a>, cannot_initialize: bool) -> Answer<'a, bool> {
        if !matches!(entry.key, Key::Identifier(_) | Key::Unnamed) || entry.body.is_some() {
            return Ok(true);
        }
        if !entry.flags.contains(EntryFlags::CALL_SHAPED) {
            return Ok(false);
        }
        let first = self.tokens.at(entry.at + 2);
        if cannot_initialize
            || matches!(first, sym::R_PAREN | sym::CONST)
            || first.is_builtin_type() && self.tokens.at(entry.at + 3) != sym::L_PAREN
        {
            return Ok(true);
        }
        Ok(self.entry_declarator(entry, scope)?.suffix().is_some())
    }

    /// Parses an entry's declaration and picks the entry's declarator. The scope must hold its template parameters.
    pub(crate) fn entry_declarator(&self, entry: &'a Entry<'a>, scope: Scope<'a>) -> Answer<'a, Declared<'a>> {
        if let ast::Declaration::Simple(simple) = self.parse_declaration(entry.declaration(), scope)? {
            let is_meant = |init: &&ast::InitDeclarator| match init.declarator.name {
                Some(name) => name.at == entry.at,
                None => init.bit_width.is_some_and(|width| width.start == entry.at + 1),
            };
            let only = if let [only] = simple.declarators {
                Some(only)
            } else {
                None
            };
            if let Some(init) = only.or_else(|| simple.declarators.iter().find(is_meant)) {
                return Ok(Declared {
                    specifiers: simple.specifiers,
                    init,
                });
            }
        }
        self.gap(entry.at, "this declaration is not understood", ())
    }

    /// The syntax of a function, variable, field or alias, or of such a template. Reading it completes the flags.
    pub(crate) fn declarator(&self, decl: Decl<'a>) -> Answer<'a, Declared<'a>> {
        let info = self.info(decl);
        match info.source {
            Source::Local(declared) | Source::RangeElement(declared, _) | Source::Decomposed(declared) => Ok(declared),
            Source::Entry(entry) => info.declarator.get(
                || self.cycle(decl),
                || {
                    let declared = match decl.template() {
                        Some(template) if self.entry(template).is_some_and(|other| std::ptr::eq(other, entry)) => {
                            self.declarator(template)?
                        }
                        _ => self.entry_declarator(entry, self.parsing_scope(decl, entry)?)?,
                    };
                    let mut flags = declared.flags();
                    if flags.contains(DeclFlags::CONSTEXPR) && (decl.is_function() || decl.class().is_some()) {
                        flags |= DeclFlags::INLINE;
                    }
                    add_flags(decl, flags);
                    Ok(declared)
                },
            ),
            _ => self.gap(decl.at, "`{}` has no declarator", decl),
        }
    }

    /// A scope in which the parser can tell what the names in an entry are.
    fn parsing_scope(&self, decl: Decl<'a>, entry: &'a Entry<'a>) -> Answer<'a, Scope<'a>> {
        let scope = self.info(decl).scope;
        match entry.heads.last() {
            Some(head) if decl.specializes.is_none() && !head.parameters.is_empty() => {
                Ok(self.identity_scope(scope, self.formals(head.parameters, scope)?))
            }
            _ => Ok(scope),
        }
    }

    /// The parameter list of a function or a function template that was written in the source.
    pub(crate) fn suffix(&self, function: Decl<'a>) -> Answer<'a, Option<&'a ast::FunctionSuffix<'a>>> {
        match self.info(function).source {
            Source::Lambda(lambda) => Ok(Some(lambda.function)),
            Source::Implicit | Source::Inherited(_) => Ok(None),
            _ => Ok(self.declarator(function)?.suffix()),
        }
    }
}
