//! What a defaulted special member does to each subobject, and so whether it is deleted or trivial.

use super::Special;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// What a defaulted special member does to each subobject; ill-formed if it is therefore deleted.
    /// For a destructor that is not defaulted, it is what follows the body.
    pub(crate) fn subobject_operations(&self, function: Decl<'a>) -> Answer<'a, Exprs<'a>> {
        // An inherited constructor does what a default one would, to all but the base that it comes from.
        let (special, origin) = match self.info(function).source {
            Source::Inherited(base) => (Some(Special::DefaultConstructor), base.class()),
            _ => (self.special(function)?, None),
        };
        let (Some(class), Some(special)) = (function.class(), special) else {
            return Ok(&[]);
        };
        let collect = || {
            let site = Site {
                scope: self.member_scope(class)?,
                at: function.at,
            };
            let source = self
                .signature(function)?
                .parameters
                .first()
                .copied()
                .filter(|_| special != Special::DefaultConstructor);
            let mut operations = Few::new();
            for base in self
                .handled_bases(class, special)?
                .into_iter()
                .filter(|&base| Some(base) != origin)
            {
                operations.extend(self.subobject_operation(special, self.class_type(base), source, site)?);
            }
            let fields = self.fields(class)?;
            let mut has_default = false;
            for &field in fields.iter().filter(|_| special == Special::DefaultConstructor) {
                has_default |= self.initial_syntax(field)?.is_some();
            }
            for &field in fields {
                let ty = self.type_of(field)?;
                if special == Special::DefaultConstructor && self.initial_syntax(field)?.is_some() {
                    operations.push(self.typed(ExprKind::Default(field), ty, site.at));
                } else if !(has_default && class.has(DeclFlags::UNION))
                    && let Some(operation) = self.subobject_operation(
                        special,
                        ty.innermost_element(),
                        source.map(|source| self.source_of(field, source)),
                        site,
                    )?
                {
                    if class.has(DeclFlags::UNION)
                        && function.has(DeclFlags::DEFAULTED)
                        && !self.is_trivial_expr(operation)?
                    {
                        return self.ill(field.at, "the variant member `{}` is not trivial", field);
                    }
                    operations.push(operation);
                }
            }
            Ok(self.slice(&operations))
        };
        self.classes.operations.get(
            function,
            || Ok(&[]),
            || self.substituting(function, function.at, collect),
        )
    }

    /// The direct ones; but it is the complete object that constructs and destroys all virtual ones, \[special\].
    pub(crate) fn handled_bases(&self, class: Decl<'a>, special: Special) -> Answer<'a, Few<Decl<'a>>> {
        let mut bases = Few::from_slice(self.bases(class)?);
        if !matches!(special, Special::CopyAssignment | Special::MoveAssignment) {
            for base in self.all_bases(class)? {
                bases.extend(self.bases(base.class)?.iter().copied().filter(|inner| inner.is_virtual));
            }
            if bases.iter().any(|base| base.is_virtual) && self.is_abstract(self.class_type(class))? {
                bases.retain(|base| !base.is_virtual);
            }
        }
        Ok(bases.iter().map(|base| base.class).collect())
    }

    /// A mutable field is not constant in a constant source.
    fn source_of(&self, field: Decl<'a>, source: Type<'a>) -> Type<'a> {
        match source.kind {
            TypeKind::LvalueReference(object) if field.has(DeclFlags::MUTABLE) => {
                self.store.lvalue_reference(object.bare())
            }
            _ => source,
        }
    }

    fn subobject_operation(
        &self,
        special: Special,
        ty: Type<'a>,
        source: Option<Type<'a>>,
        site: Site<'a>,
    ) -> Answer<'a, Option<&'a Expr<'a>>> {
        let is_deleted = match special {
            Special::DefaultConstructor => self.needs_initializer(ty)?,
            Special::CopyConstructor => matches!(ty.kind, TypeKind::RvalueReference(_)),
            Special::CopyAssignment | Special::MoveAssignment => {
                ty.is_reference() || ty.quals.contains(Quals::CONST) && !ty.is_class()
            }
            _ => false,
        };
        if is_deleted {
            return self.ill(site.at, "a member of type `{}` deletes this function", ty);
        }
        let Some(class) = ty.class() else { return Ok(None) };
        // An anonymous union's members are variant members of its class, which only a defaulted function minds.
        if special == Special::Destructor
            && class.has(DeclFlags::ANONYMOUS)
            && !self.destructor(site.scope.owner)?.has(DeclFlags::DEFAULTED)
        {
            return Ok(None);
        }
        let from = source.map(|source| {
            let member = self.store.qualified(ty, source.without_reference().quals);
            Operand::Expr(self.stand_in(
                if source.is_lvalue_reference() {
                    self.store.lvalue_reference(member)
                } else {
                    self.store.rvalue_reference(member)
                },
                site.at,
            ))
        });
        if source.is_some_and(|source| source.without_reference().quals.contains(Quals::CONST))
            && self.copies_only_mutable(class, special)?
        {
            return self.gap(
                site.at,
                "an implicit copy of what holds `{}`, which cannot be copied from a constant, is not supported",
                class,
            );
        }
        Ok(Some(match (special, from) {
            (Special::Destructor, _) => self.destruction(class, site)?,
            (Special::CopyAssignment | Special::MoveAssignment, Some(from)) => self.binary(
                Operator::Assign,
                Operand::Expr(self.stand_in(self.store.lvalue_reference(ty), site.at)),
                from,
                site,
            )?,
            _ => self.construct(ty, from.as_slice(), Style::Direct, site)?,
        }))
    }

    /// Whether all its own copy constructors, or copy assignments, take a reference that is not `const`.
    fn copies_only_mutable(&self, class: Decl<'a>, special: Special) -> Answer<'a, bool> {
        let key = if special == Special::CopyConstructor {
            Key::Constructor
        } else {
            Key::Operator(Operator::Assign)
        };
        let mut sources: Few<Type<'a>> = Few::new();
        for function in self.own_functions(class, key)? {
            if self.special(function)? == Some(special) {
                sources.extend(self.signature(function)?.parameters.first().copied());
            }
        }
        let is_mutable = |source: &Type<'a>| {
            source
                .referent()
                .is_some_and(|object| !object.quals.contains(Quals::CONST))
        };
        Ok(!sources.is_empty() && sources.iter().all(is_mutable))
    }

    /// It is defaulted, or is an inherited constructor.
    pub(crate) fn is_defined_by_language(&self, function: Decl<'a>) -> bool {
        function.has(DeclFlags::DEFAULTED) || matches!(self.info(function).source, Source::Inherited(_))
    }

    pub(crate) fn is_deleted(&self, function: Decl<'a>) -> Answer<'a, bool> {
        self.suffix(function)?;
        Ok(function.has(DeclFlags::DELETED)
            || self.is_probing.get() && self.is_deleted_equality(function)?
            || self.is_defined_by_language(function) && attempt(self.subobject_operations(function))?.is_none())
    }

    /// A deleted function counts as trivial.
    pub(crate) fn is_trivial(&self, function: Decl<'a>) -> Answer<'a, bool> {
        self.classes.trivial.get_reentrant(function, || {
            let (Some(class), Some(special)) = (function.class(), self.special(function)?) else {
                return Ok(false);
            };
            self.suffix(function)?;
            if !function.has(DeclFlags::DEFAULTED) || function.has(DeclFlags::DELETED) {
                return Ok(function.has(DeclFlags::DELETED));
            }
            let is_dynamic = match special {
                Special::Destructor => self.is_virtual(function)?,
                _ => self.is_polymorphic(class)? || self.all_bases(class)?.iter().any(|base| base.is_virtual),
            };
            if is_dynamic {
                return Ok(false);
            }
            let Some(operations) = attempt(self.subobject_operations(function))? else {
                return Ok(!class.has(DeclFlags::UNION));
            };
            for operation in operations {
                if !self.is_trivial_expr(operation)? {
                    return Ok(false);
                }
            }
            Ok(true)
        })
    }
}
