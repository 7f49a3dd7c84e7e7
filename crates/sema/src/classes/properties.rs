//! Properties of classes and types, \[class.prop\], which the traits, initialization and layout ask for.

use super::Special;
use crate::prelude::*;

impl<'a> Sema<'a> {
    /// \[dcl.init.aggr\].
    pub(crate) fn is_aggregate(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.class() else {
            return Ok(ty.is_array() || ty.is_vector());
        };
        let is_harmless = |constructor: Decl<'a>| {
            let is_defined = self.entry(constructor).is_some_and(|entry| entry.body.is_some());
            Ok(!self.is_cxx20()
                && !is_defined
                && self
                    .declarator(constructor)?
                    .flags()
                    .intersects(DeclFlags::DEFAULTED | DeclFlags::DELETED)
                && !self.is_explicit(constructor)?)
        };
        Ok(self.class_body(class)?.is_some()
            && all(self.own_functions(class, Key::Constructor)?, is_harmless)?
            && self.inherited_from(class)?.is_empty()
            && !self.is_polymorphic(class)?
            && self.bases(class)?.iter().all(|base| base.is_public && !base.is_virtual)
            && self
                .fields(class)?
                .iter()
                .all(|field| !field.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)))
    }

    pub(crate) fn is_empty_class(&self, class: Decl<'a>) -> Answer<'a, bool> {
        let takes_no_room = |&field: &Decl<'a>| match self.type_of(field)?.class() {
            Some(member) => Ok(self.has_own_attribute(field, "no_unique_address")? && self.is_empty_class(member)?),
            None => Ok(self.bit_width(field)? == Some(0)),
        };
        Ok(!class.has(DeclFlags::UNION)
            && !self.is_polymorphic(class)?
            && all(self.fields(class)?, takes_no_room)?
            && all(self.bases(class)?, |base| {
                Ok(!base.is_virtual && self.is_empty_class(base.class)?)
            })?)
    }

    /// The special members of these kinds whose constraints hold.
    pub(crate) fn specials(&self, class: Decl<'a>, kinds: &[Special]) -> Answer<'a, Few<Decl<'a>>> {
        let mut candidates: Vec<_> = self
            .constructors(class)?
            .iter()
            .copied()
            .filter(|constructor| constructor.class() == Some(class))
            .collect();
        if kinds.contains(&Special::CopyAssignment) {
            candidates.extend(
                self.own_functions(class, Key::Operator(Operator::Assign))?
                    .iter()
                    .chain(self.implicit_assignments(class)?),
            );
        }
        let mut found: Few<(Decl<'a>, Special, bool)> = Few::new();
        for function in candidates {
            if let Some(kind) = self.special(function)?.filter(|kind| kinds.contains(kind))
                && self.meets_trailing_requires(function, || self.info(function).scope)?
            {
                found.push((function, kind, self.trailing_requires(function)?.is_some()));
            }
        }
        let is_outranked =
            |kind, is_constrained: bool| !is_constrained && found.iter().any(|other| other.1 == kind && other.2);
        Ok(found
            .iter()
            .filter(|found| !is_outranked(found.1, found.2))
            .map(|found| found.0)
            .collect())
    }

    pub(crate) fn is_trivially_destructible(&self, ty: Type<'a>) -> Answer<'a, bool> {
        ty.innermost_element()
            .class()
            .map_or(Ok(true), |class| self.is_trivial(self.destructor(class)?))
    }

    pub(crate) fn is_trivially_copyable(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(ty.is_object());
        };
        let copies = [
            Special::CopyConstructor,
            Special::MoveConstructor,
            Special::CopyAssignment,
            Special::MoveAssignment,
        ];
        Ok(self.is_trivially_destructible(ty)?
            && all(self.specials(class, &copies)?, |function| self.is_trivial(function))?)
    }

    pub(crate) fn has_trivial_default_constructor(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(ty.is_object());
        };
        let constructors = self.specials(class, &[Special::DefaultConstructor])?;
        Ok(!constructors.is_empty() && all(constructors, |function| self.is_trivial(function))?)
    }

    pub(crate) fn is_standard_layout(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(ty.is_object());
        };
        let (fields, bases) = (self.fields(class)?, self.all_bases(class)?);
        let access = |field: &Decl<'a>| field.flags.get() & (DeclFlags::PRIVATE | DeclFlags::PROTECTED);
        let mut leading = Vec::new();
        self.add_leading_classes(class, &mut leading)?;
        let mut holders = usize::from(!fields.is_empty());
        for base in bases {
            holders += usize::from(!self.fields(base.class)?.is_empty());
        }
        let is_regular = |base: &Base<'a>| {
            !base.is_virtual
                && !leading.contains(&base.class)
                && bases.iter().filter(|other| other.class == base.class).count() == 1
        };
        Ok(holders <= 1
            && !self.is_polymorphic(class)?
            && fields.iter().all(|field| access(field) == access(&fields[0]))
            && all(bases, |base| {
                Ok(is_regular(base) && self.is_standard_layout(self.class_type(base.class))?)
            })?
            && all(fields, |&field| self.is_standard_layout(self.type_of(field)?))?)
    }

    /// The classes of the members that start where the class does.
    fn add_leading_classes(&self, class: Decl<'a>, leading: &mut Vec<Decl<'a>>) -> Answer<'a, ()> {
        for &field in self
            .fields(class)?
            .iter()
            .take(if class.has(DeclFlags::UNION) { usize::MAX } else { 1 })
        {
            if let Some(member) = self
                .type_of(field)?
                .innermost_element()
                .class()
                .filter(|member| !leading.contains(member))
            {
                leading.push(member);
                self.add_leading_classes(member, leading)?;
            }
        }
        Ok(())
    }

    /// A POD as C++03 has it, by Clang's reading of that for newer features.
    pub(crate) fn is_pod_for_layout(&self, class: Decl<'a>) -> Answer<'a, bool> {
        if class.has(DeclFlags::CLOSURE) || !self.bases(class)?.is_empty() || self.is_polymorphic(class)? {
            return Ok(false);
        }
        let is_harmless = |function: Decl<'a>| {
            let is_special = function.name == Name::Constructor || self.special(function)?.is_some();
            let is_defaulted = self
                .declarator(function)?
                .flags()
                .intersects(DeclFlags::DEFAULTED | DeclFlags::DELETED);
            Ok(!is_special
                || is_defaulted
                    && self.dialect.abi_version > 15
                    && !(self.is_cxx20() && function.name == Name::Constructor))
        };
        let is_plain = |&field: &Decl<'a>| {
            let ty = self.type_of(field)?.innermost_element();
            Ok(!field.has(DeclFlags::PRIVATE | DeclFlags::PROTECTED)
                && !ty.is_reference()
                && self.initial_syntax(field)?.is_none()
                && ty.class().map_or(Ok(true), |member| self.is_pod_for_layout(member))?)
        };
        let keys = [Key::Constructor, Key::Operator(Operator::Assign), Key::Destructor];
        Ok(all(keys, |key| all(self.own_functions(class, key)?, is_harmless))? && all(self.fields(class)?, is_plain)?)
    }

    /// \[basic.types\].
    pub(crate) fn is_literal_type(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(!ty.is_function());
        };
        let is_not_constant = |&constructor: &Decl<'a>| {
            self.suffix(constructor)?;
            Ok(!constructor.has(DeclFlags::CONSTEXPR)
                || matches!(
                    self.special(constructor)?,
                    Some(Special::CopyConstructor | Special::MoveConstructor)
                ))
        };
        Ok(self.is_trivially_destructible(ty)?
            && (class.has(DeclFlags::CLOSURE)
                || self.is_aggregate(self.class_type(class))?
                || !all(self.constructors(class)?, is_not_constant)?))
    }

    pub(crate) fn has_mutable_part(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(false);
        };
        let is_fixed =
            |&field: &Decl<'a>| Ok(!field.has(DeclFlags::MUTABLE) && !self.has_mutable_part(self.type_of(field)?)?);
        let is_fixed_base = |base: &Base<'a>| Ok(!self.has_mutable_part(self.class_type(base.class))?);
        Ok(!all(self.fields(class)?, is_fixed)? || !all(self.bases(class)?, is_fixed_base)?)
    }

    pub(crate) fn is_device_copyable(&self, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
        if self.is_trivially_copyable(ty)? {
            return Ok(true);
        }
        // The SYCL specification names this trait as the way for a program to vouch for a type.
        let site = Site { scope: self.global, at };
        match self.lookup_library("sycl", "is_device_copyable")? {
            Some(template) => {
                let answer =
                    self.specialized_type(TemplateName::Decl(template), &[Written::Arg(Arg::Type(ty))], site)?;
                let Found::Decl(value) =
                    self.lookup_in(Home::Type(answer), Key::Identifier(sym::VALUE), at, Wanted::Any)?
                else {
                    return Ok(false);
                };
                Ok(self.constant_value(value)? == Some(Value::Integer(1)))
            }
            None => Ok(false),
        }
    }

    /// A reference, or a constant that default-initialization would leave without a value, \[dcl.init.general\].
    pub(crate) fn needs_initializer(&self, ty: Type<'a>) -> Answer<'a, bool> {
        Ok(ty.is_reference() || ty.cv().contains(Quals::CONST) && !self.is_const_default_constructible(ty)?)
    }

    fn is_const_default_constructible(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(false);
        };
        let is_defaulted =
            |&constructor: &Decl<'a>| Ok(!self.accepts_count(constructor, 0)? || constructor.has(DeclFlags::DEFAULTED));
        let has_value = |&field: &Decl<'a>| {
            Ok(self.initial_syntax(field)?.is_some() || self.is_const_default_constructible(self.type_of(field)?)?)
        };
        let fields = self.fields(class)?;
        Ok(!all(self.constructors(class)?, is_defaulted)?
            || class.has(DeclFlags::UNION) && !all(fields, |field| Ok(!has_value(field)?))?
            || all(fields, has_value)?
                && all(self.bases(class)?, |base| {
                    self.is_const_default_constructible(self.class_type(base.class))
                })?)
    }
}
