//! The builtins that take types: the traits behind <type_traits>, and the kernel-naming builtin.

use crate::classes::Special;
use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(super) fn builtin_with_types(
        &self,
        name: Symbol,
        arguments: &'a [ast::TemplateArgument<'a>],
        site: Site<'a>,
    ) -> Answer<'a, &'a Expr<'a>> {
        let spelling = self.text(name);
        let (mut types, mut values) = (Few::new(), Few::new());
        for written in self.written_arguments(arguments, site.scope)? {
            match written {
                Written::Arg(Arg::Type(ty)) | Written::Injected(ty, _) if !ty.is_dependent => types.push(ty),
                Written::Operand(operand) => values.push(self.resolved(operand)?),
                _ => return self.gap(site.at, "an argument of `{}` is not understood", name),
            }
        }
        let size = |value: usize| Ok(self.integer(self.size_type(), value as i128, site.at));
        let dimensions =
            |ty: Type<'a>| std::iter::successors(Some(ty), |ty| ty.element()).take_while(|ty| ty.is_array());
        match (
            spelling.trim_start_matches("__").trim_start_matches("builtin_"),
            &types[..],
            &values[..],
        ) {
            ("unique_stable_name" | "sycl_unique_stable_name", &[ty], [])
            | ("unique_stable_name" | "sycl_unique_stable_name", [], &[&Expr { ty, .. }]) => {
                self.mark_evaluation(ty, site);
                Ok(self.typed(
                    ExprKind::StableName(ty),
                    self.store
                        .pointer(self.store.qualified(self.builtin(Builtin::Char), Quals::CONST)),
                    site.at,
                ))
            }
            ("bit_cast", &[ty], &[value]) => {
                Ok(self.typed(ExprKind::Builtin(name, self.slice(&[self.glvalue(value)])), ty, site.at))
            }
            ("va_arg" | "convertvector" | "astype", &[ty], _) => {
                Ok(self.typed(ExprKind::Builtin(name, self.slice(&values)), ty, site.at))
            }
            ("real__" | "imag__", [], &[value]) => Ok(match value.ty.kind {
                TypeKind::Complex(part) => self.lane(
                    value,
                    self.integer(self.size_type(), (name == sym::IMAG).into(), site.at),
                    part,
                ),
                _ if name == sym::REAL => value,
                _ => self.typed(ExprKind::Zero, value.ty, site.at),
            }),
            ("datasizeof", &[ty], []) if !ty.is_class() => size(self.size_of(ty, site.at)? as usize),
            ("array_rank", &[ty], []) => size(dimensions(ty).count()),
            ("array_extent", &[ty], &[index]) => {
                match dimensions(ty)
                    .nth(self.integer_value(self.prvalue(index))? as usize)
                    .map(|array| array.kind)
                {
                    Some(TypeKind::Array(_, Bound::Fixed(length))) => size(length as usize),
                    _ => size(0),
                }
            }
            ("num_fields" | "field_type", &[ty], _) if let Some(class) = ty.class() => self.nth_part(
                self.fields(class)?
                    .iter()
                    .map(|&field| self.type_of(field))
                    .collect::<Answer<_>>()?,
                &values,
                site,
            ),
            ("num_bases" | "base_type", &[ty], _) if let Some(class) = ty.class() => self.nth_part(
                self.bases(class)?
                    .iter()
                    .map(|base| self.class_type(base.class))
                    .collect(),
                &values,
                site,
            ),
            (test, _, []) if let Some(holds) = self.type_trait(test, &types, site.at)? => {
                Ok(self.boolean(holds, site.at))
            }
            _ => self.gap(site.at, "`{}` is not supported with these arguments", name),
        }
    }

    /// A value of the type at an index, or with no index, the number of types.
    fn nth_part(&self, types: Few<Type<'a>>, index: &[&'a Expr<'a>], site: Site<'a>) -> Answer<'a, &'a Expr<'a>> {
        let &[index] = index else {
            return Ok(self.integer(self.size_type(), types.len() as i128, site.at));
        };
        let ty = types.get(self.integer_value(self.prvalue(index))? as usize);
        ty.map_or_else(
            || self.ill(site.at, "the index is out of range", ()),
            |&ty| Ok(self.stand_in(ty, site.at)),
        )
    }

    /// None for a trait that is not known.
    fn type_trait(&self, name: &str, types: &[Type<'a>], at: Pos) -> Answer<'a, Option<bool>> {
        // A trait is tested as if from a context unrelated to its types.
        let site = Site {
            scope: self.global,
            at: Pos::MAX - 1,
        };
        let (test, operation) = match name.strip_prefix("is_").unwrap_or(name) {
            name if let Some(operation) = name.strip_prefix("nothrow_") => (Test::Nothrow, operation),
            name if let Some(operation) = name.strip_prefix("trivially_") => (Test::Trivial, operation),
            name => (Test::Valid, name),
        };
        let value = |ty: Type<'a>| {
            Operand::Expr(self.stand_in(
                if ty.is_object() {
                    self.store.rvalue_reference(ty)
                } else {
                    ty
                },
                at,
            ))
        };
        let passes = |work: &dyn Fn() -> Answer<'a, Few<&'a Expr<'a>>>| self.passes(test, work).map(Some);
        match (operation, types) {
            ("constructible", [ty, arguments @ ..]) => passes(&|| {
                match ty.is_reference() {
                    true => attempt(self.require_complete(ty.without_reference(), at)).map(drop)?,
                    false => self.require_complete(*ty, at)?,
                }
                self.check_temporary(*ty, site)?;
                let made = self.construct(
                    *ty,
                    &arguments.iter().map(|&argument| value(argument)).collect::<Few<_>>(),
                    Style::Direct,
                    site,
                )?;
                Ok(self.destruction_of(*ty, site)?.into_iter().chain([made]).collect())
            }),
            ("assignable", &[to, from]) => passes(&|| {
                Ok(Few::from_slice(&[self.binary(
                    Operator::Assign,
                    value(to),
                    value(from),
                    site,
                )?]))
            }),
            ("convertible" | "convertible_to", &[from, to])
                if from.is_void() || !to.is_object() && !to.is_reference() || to.is_array() =>
            {
                Ok(Some(from.is_void() && to.is_void()))
            }
            ("convertible" | "convertible_to", &[from, to]) => passes(&|| {
                self.check_temporary(to, site)?;
                Ok(Few::from_slice(&[self.initialize(
                    to,
                    value(from),
                    Style::Copy,
                    site,
                )?]))
            }),
            ("destructible", &[ty]) if ty.is_reference() || ty.is_function() => Ok(Some(ty.is_reference())),
            ("destructible", &[ty]) => passes(&|| {
                self.require_complete(ty, at)
                    .and_then(|()| Ok(self.destruction_of(ty, site)?.into_iter().collect()))
            }),
            ("equality_comparable", &[ty]) => self.is_compared_by_bytes(ty, at).map(Some),
            ("relocatable" | "cpp_trivially_relocatable" | "bitwise_cloneable", &[ty])
                if self.is_trivially_copyable(ty)? =>
            {
                Ok(Some(true))
            }
            ("relocatable" | "cpp_trivially_relocatable", &[ty])
                if !self.is_trivially_destructible(ty)? && !self.has_trivial_abi(ty)? =>
            {
                Ok(Some(false))
            }
            ("virtual_base_of", &[base, derived]) => match base.class().zip(derived.class()) {
                Some((base, derived)) => self.is_virtual_base_of(base, derived).map(Some),
                None => Ok(Some(false)),
            },
            ("copyable", &[ty]) => self.is_trivially_copyable(ty).map(Some),
            ("same" | "same_as", &[first, second]) => Ok(Some(first == second)),
            ("types_compatible_p", &[first, second]) => Ok(Some(first.bare() == second.bare())),
            ("base_of", &[base, derived]) => Ok(Some(
                !base.class().is_some_and(|class| class.has(DeclFlags::UNION)) && self.is_derived(base, derived)?,
            )),
            (
                "reference_binds_to_temporary"
                | "reference_constructs_from_temporary"
                | "reference_converts_from_temporary",
                &[to, from],
            ) => {
                let bound =
                    self.probe(|| self.initialize(to, Operand::Expr(self.stand_in(from, at)), Style::Direct, site))?;
                Ok(Some(
                    to.is_reference()
                        && bound.is_some_and(|bound| {
                            matches!(
                                bound.kind,
                                ExprKind::Materialize(_)
                                    | ExprKind::Convert(
                                        _,
                                        Expr {
                                            kind: ExprKind::Materialize(_),
                                            ..
                                        }
                                    )
                            )
                        }),
                ))
            }
            (_, &[ty]) if test == Test::Valid => self.type_property(operation, ty, at),
            _ => Ok(None),
        }
    }

    fn destruction_of(&self, ty: Type<'a>, site: Site<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        ty.innermost_element()
            .class()
            .map(|class| self.destruction(class, site))
            .transpose()
    }

    /// Whether a class, or a part of it, is passed in registers although it has a destructor.
    fn has_trivial_abi(&self, ty: Type<'a>) -> Answer<'a, bool> {
        let Some(class) = ty.innermost_element().class() else {
            return Ok(false);
        };
        let parts = self
            .bases(class)?
            .iter()
            .map(|base| base.class)
            .chain(self.fields(class)?.iter().copied());
        Ok(self.has_own_attribute(class, "trivial_abi")?
            || !all(parts, |part| Ok(!self.has_trivial_abi(self.type_of(part)?)?))?)
    }

    /// Whether `==` on two values is `memcmp`.
    fn is_compared_by_bytes(&self, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
        let Some(class) = ty.class() else {
            return Ok(ty.is_integer() || ty.is_pointer() || ty.is_member_pointer());
        };
        let may_be_defaulted = |entry: &Entry| {
            matches!(entry.key, Key::Operator(Operator::Equal | Operator::Spaceship)) && self.is_defaulted_entry(entry)
        };
        match self.class_body(class)? {
            Some(body) if body.index.entries.iter().any(may_be_defaulted) && self.value_bits(ty, at)?.is_some() => {
                self.gap(at, "whether `{}` is compared by its bytes is not worked out", ty)
            }
            _ => Ok(false),
        }
    }

    fn passes(&self, test: Test, work: &dyn Fn() -> Answer<'a, Few<&'a Expr<'a>>>) -> Answer<'a, bool> {
        let Some(parts) = self.probe(work)? else {
            return Ok(false);
        };
        for part in parts {
            if test == Test::Nothrow && self.may_throw(part)? || test == Test::Trivial && !self.is_trivial_expr(part)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn type_property(&self, name: &str, ty: Type<'a>, at: Pos) -> Answer<'a, Option<bool>> {
        let of_class = |test: &dyn Fn(Decl<'a>) -> Answer<'a, bool>| ty.class().map_or(Ok(false), test);
        let has_trivial = |kind: Special| {
            let Some(class) = ty.innermost_element().class() else {
                return Ok(!ty.is_void() && !ty.is_function());
            };
            self.specials(class, &[kind])?
                .into_iter()
                .try_fold(true, |all, function| Ok(all && self.is_trivial(function)?))
        };
        let is_trivial = || Ok(self.is_trivially_copyable(ty)? && self.has_trivial_default_constructor(ty)?);
        let is_signed = || {
            Ok(self
                .program()
                .integer_format(ty)?
                .map_or(ty.is_floating(), |(_, is_signed)| is_signed))
        };
        let member = if let TypeKind::MemberPointer { pointee, .. } = ty.kind {
            Some(pointee)
        } else {
            None
        };
        let is_fundamental = ty.builtin().is_some();
        Ok(Some(match name {
            "abstract" => self.is_abstract(ty)?,
            "aggregate" => self.is_aggregate(ty)?,
            "arithmetic" => ty.is_arithmetic(),
            "array" => ty.is_array(),
            "bounded_array" => matches!(ty.kind, TypeKind::Array(_, Bound::Fixed(_))),
            "unbounded_array" => matches!(ty.kind, TypeKind::Array(_, Bound::Unknown)),
            "class" | "union" => of_class(&|class| Ok(class.has(DeclFlags::UNION) == (name == "union")))?,
            "complete_type" => attempt(self.require_complete(ty, at))?.is_some(),
            "compound" => !is_fundamental,
            "const" => ty.cv().contains(Quals::CONST),
            "volatile" => ty.cv().contains(Quals::VOLATILE),
            "empty" => of_class(&|class| self.is_empty_class(class))?,
            "enum" => ty.is_enum(),
            "scoped_enum" => ty
                .enumeration()
                .is_some_and(|enumeration| enumeration.has(DeclFlags::SCOPED)),
            "final" | "sealed" => of_class(&|class| Ok(self.class_body(class)?.is_some_and(|body| body.tag.is_final)))?,
            "floating_point" => ty.is_floating(),
            "function" => ty.is_function(),
            "fundamental" => is_fundamental,
            "integral" => ty.is_integer(),
            "literal" | "literal_type" => self.is_literal_type(ty)?,
            "lvalue_reference" => ty.is_lvalue_reference(),
            "rvalue_reference" => ty.is_reference() && !ty.is_lvalue_reference(),
            "reference" => ty.is_reference(),
            "member_pointer" => member.is_some(),
            "member_function_pointer" => member.is_some_and(Type::is_function),
            "member_object_pointer" => member.is_some_and(Type::is_object),
            "nullptr" => ty.is(Builtin::Nullptr),
            "object" => ty.is_object(),
            "pod" => is_trivial()? && self.is_standard_layout(ty)?,
            "pointer" => ty.is_pointer(),
            "polymorphic" => of_class(&|class| self.is_polymorphic(class))?,
            "scalar" => ty.is_scalar(),
            "signed" => ty.is_arithmetic() && is_signed()?,
            "unsigned" => ty.is_arithmetic() && !is_signed()?,
            "standard_layout" => self.is_standard_layout(ty)?,
            "trivial" => is_trivial()?,
            "void" => ty.is_void(),
            "has_trivial_constructor" => self.has_trivial_default_constructor(ty)?,
            "has_trivial_destructor" => !ty.is_void() && self.is_trivially_destructible(ty)?,
            "has_trivial_copy" => has_trivial(Special::CopyConstructor)?,
            "has_trivial_assign" => {
                !ty.is_reference() && !ty.cv().contains(Quals::CONST) && has_trivial(Special::CopyAssignment)?
            }
            "has_virtual_destructor" => of_class(&|class| self.is_virtual(self.destructor(class)?))?,
            "has_unique_object_representations" => {
                self.is_trivially_copyable(ty)? && self.value_bits(ty, at)? == Some(8 * self.size_of(ty, at)?)
            }
            _ => return Ok(None),
        }))
    }

    /// How many bits take part in a value. None if equal values may differ in them.
    fn value_bits(&self, ty: Type<'a>, at: Pos) -> Answer<'a, Option<u64>> {
        Ok(match ty.kind {
            TypeKind::Array(element, Bound::Fixed(length)) => self.value_bits(element, at)?.map(|bits| bits * length),
            TypeKind::Class(class) => {
                let mut parts = Few::new();
                for part in self
                    .bases(class)?
                    .iter()
                    .map(|base| base.class)
                    .chain(self.fields(class)?.iter().copied())
                {
                    let width = if part.kind == DeclKind::Field {
                        self.bit_width(part)?
                    } else {
                        None
                    };
                    parts.push(if width.is_some() {
                        width
                    } else {
                        self.value_bits(self.type_of(part)?, at)?
                    });
                }
                if class.has(DeclFlags::UNION) {
                    parts.into_iter().min().flatten()
                } else {
                    parts.into_iter().sum()
                }
            }
            _ => (ty.is_scalar() && !ty.is_floating() && !ty.is(Builtin::Nullptr)).then_some(8 * self.size_of(ty, at)?),
        })
    }
}

/// What a trait asks of an operation besides its being valid.
#[derive(Clone, Copy, PartialEq)]
enum Test {
    Valid,
    Nothrow,
    Trivial,
}
