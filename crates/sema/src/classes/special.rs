//! Special member functions, \[special\]: which they are, and those that the language declares.

use crate::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Special {
    DefaultConstructor,
    CopyConstructor,
    MoveConstructor,
    CopyAssignment,
    MoveAssignment,
    Destructor,
}

const IMPLICIT: DeclFlags = DeclFlags::IMPLICIT
    .union(DeclFlags::DEFAULTED)
    .union(DeclFlags::INLINE)
    .union(DeclFlags::CONSTEXPR);

impl<'a> Sema<'a> {
    /// A member of the scope's owner that has no syntax.
    pub(crate) fn implicit_function(
        &self,
        name: Name<'a>,
        scope: Scope<'a>,
        result: Type<'a>,
        parameters: &[Type<'a>],
        flags: DeclFlags,
    ) -> Decl<'a> {
        let function = self.declare(DeclKind::Function, name, scope.owner.at, flags, scope, Source::Implicit);
        let (quals, reference, throwing, convention) =
            (Quals::empty(), Reference::None, Throwing::May, Convention::Default);
        self.info(function).signature.set(self.alloc(FunctionType {
            result,
            parameters: self.slice(parameters),
            is_variadic: false,
            quals,
            reference,
            throwing,
            convention,
            is_noreturn: false,
        }));
        function
    }

    /// The scope of a class's members.
    pub(crate) fn member_scope(&self, class: Decl<'a>) -> Answer<'a, Scope<'a>> {
        match self.class_body(class)? {
            Some(body) => Ok(body.scope()),
            None if class.has(DeclFlags::CLOSURE) => Ok(self.info(self.call_operator(class)?).scope),
            None => self.ill(class.at, "`{}` is incomplete", class),
        }
    }

    pub(crate) fn special(&self, function: Decl<'a>) -> Answer<'a, Option<Special>> {
        self.step(function.at)?;
        let is_constructor = match function.name {
            _ if function.kind != DeclKind::Function || function.specializes.is_some() => return Ok(None),
            Name::Destructor => return Ok(Some(Special::Destructor)),
            Name::Constructor if self.accepts_count(function, 0)? => return Ok(Some(Special::DefaultConstructor)),
            Name::Constructor if self.accepts_count(function, 1)? => true,
            Name::Operator(Operator::Assign) => false,
            _ => return Ok(None),
        };
        let first = self
            .signature(function)?
            .parameters
            .first()
            .filter(|first| first.without_reference().class() == function.class());
        Ok(first.map(
            |first| match (is_constructor, matches!(first.kind, TypeKind::RvalueReference(_))) {
                (true, false) => Special::CopyConstructor,
                (true, true) => Special::MoveConstructor,
                (false, false) => Special::CopyAssignment,
                (false, true) => Special::MoveAssignment,
            },
        ))
    }

    /// The implicit copy and move constructors, or assignments, \[class.copy.ctor\] and \[class.copy.assign\].
    fn implicit_copies(&self, class: Decl<'a>, is_constructor: bool) -> Answer<'a, Few<Decl<'a>>> {
        let mut declared: Few<Special> = Few::new();
        for key in [Key::Constructor, Key::Operator(Operator::Assign), Key::Destructor] {
            for function in self.own_functions(class, key)? {
                declared.extend(
                    self.special(function)?
                        .filter(|&special| special != Special::DefaultConstructor),
                );
            }
        }
        let (ty, scope) = (self.class_type(class), self.member_scope(class)?);
        let (name, result, copy) = match is_constructor {
            true => (Name::Constructor, self.builtin(Builtin::Void), Special::CopyConstructor),
            false => (
                Name::Operator(Operator::Assign),
                self.store.lvalue_reference(ty),
                Special::CopyAssignment,
            ),
        };
        let is_frozen =
            !is_constructor && class.has(DeclFlags::CLOSURE) && !(self.is_cxx20() && self.is_captureless(class));
        let mut functions = Few::new();
        if !declared.contains(&copy) {
            let is_deleted = is_frozen
                || declared.contains(&Special::MoveConstructor)
                || declared.contains(&Special::MoveAssignment);
            let flags = if is_deleted {
                IMPLICIT | DeclFlags::DELETED
            } else {
                IMPLICIT
            };
            functions.push(self.implicit_function(
                name,
                scope,
                result,
                &[self.store.lvalue_reference(self.store.qualified(ty, Quals::CONST))],
                flags,
            ));
        }
        if declared.is_empty() && !is_frozen {
            functions.push(self.implicit_function(name, scope, result, &[self.store.rvalue_reference(ty)], IMPLICIT));
        }
        Ok(functions)
    }

    pub(crate) fn implicit_assignments(&self, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.classes
            .assignments
            .get_reentrant(class, || Ok(self.slice(&self.implicit_copies(class, false)?)))
    }

    /// Declared, implicit and inherited ones. An inherited one is still its base's; see [`Self::own_constructor`].
    pub(crate) fn constructors(&self, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.classes.constructors.get_reentrant(class, || {
            let scope = self.member_scope(class)?;
            let mut functions: Vec<_> = self.own_functions(class, Key::Constructor)?.to_vec();
            let needs_default = functions.is_empty()
                && (!class.has(DeclFlags::CLOSURE) || self.is_cxx20() && self.is_captureless(class));
            functions.extend(self.implicit_copies(class, true)?);
            let mut inherited = Vec::new();
            for base in self.inherited_from(class)? {
                inherited.extend(
                    self.constructors(base)?
                        .iter()
                        .filter(|constructor| !constructor.has(DeclFlags::IMPLICIT)),
                );
            }
            if needs_default {
                functions.push(self.implicit_function(
                    Name::Constructor,
                    scope,
                    self.builtin(Builtin::Void),
                    &[],
                    IMPLICIT,
                ));
            }
            functions.append(&mut inherited);
            Ok(self.slice(&functions))
        })
    }

    /// The bases that `using Base::Base` names.
    pub(crate) fn inherited_from(&self, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
        use usn_syntax::ast::visit::Visitor as _;
        let mut bases = Few::new();
        let Some(body) = self.class_body(class)?.filter(|body| body.tag.bases.is_some()) else {
            return Ok(bases);
        };
        for entry in body.index.entries.iter().filter(|entry| entry.kind == EntryKind::Using) {
            // `using Alias::Base` names the constructors too, which only lookup can tell.
            let direct = self.bases(class)?;
            let may_be_base = |name| direct.iter().any(|base| base.class.identifier() == Some(name));
            if !(entry.key == Key::Constructor || matches!(entry.key, Key::Identifier(name) if may_be_base(name))) {
                continue;
            }
            let using = self.using_declarator(entry, body.scope())?;
            let Some(qualifier) = using.name.qualifier else {
                continue;
            };
            for scope in self.element_scopes(
                using.is_expansion,
                |packs| packs.name(using.name),
                qualifier.span,
                body.scope(),
            )? {
                if let Home::Type(ty) = self.home(qualifier, scope)? {
                    bases.extend(ty.class());
                }
            }
        }
        Ok(bases)
    }

    /// The constructor of `class` that stands for one that it may have inherited.
    pub(crate) fn own_constructor(&self, class: Decl<'a>, constructor: Decl<'a>) -> Answer<'a, Decl<'a>> {
        let Some(origin) = constructor.class().filter(|&origin| origin != class) else {
            return Ok(constructor);
        };
        self.classes.inherited.get_reentrant((class, constructor), || {
            let direct = self.base_path(class, origin, class.at)?[0];
            let flags = DeclFlags::IMPLICIT | DeclFlags::INLINE | (constructor.flags.get() & DeclFlags::CONSTEXPR);
            let own = self.declare(
                DeclKind::Function,
                Name::Constructor,
                class.at,
                flags,
                self.member_scope(class)?,
                Source::Inherited(self.own_constructor(direct, constructor)?),
            );
            self.info(own).signature.set(self.signature(constructor)?);
            Ok(own)
        })
    }

    pub(crate) fn destructor(&self, class: Decl<'a>) -> Answer<'a, Decl<'a>> {
        self.classes.destructors.get_reentrant(class, || {
            let mut chosen = None;
            for destructor in self.own_functions(class, Key::Destructor)? {
                let is_constrained = self.trailing_requires(destructor)?.is_some();
                if (chosen.is_none() || is_constrained)
                    && self.meets_trailing_requires(destructor, || self.info(destructor).scope)?
                {
                    self.declarator(destructor)?;
                    chosen = Some(destructor);
                }
            }
            chosen.map_or_else(
                || {
                    Ok(self.implicit_function(
                        Name::Destructor,
                        self.member_scope(class)?,
                        self.builtin(Builtin::Void),
                        &[],
                        IMPLICIT,
                    ))
                },
                Ok,
            )
        })
    }

    /// A use of a class's destructor.
    pub(crate) fn destruction(&self, class: Decl<'a>, site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let destructor = self.destructor(class)?;
        self.check_usable(destructor, None, site)?;
        Ok(self.typed(ExprKind::Uses(destructor), self.builtin(Builtin::Void), site.at))
    }
}
