//! `<type>`.

use usn_base::{Language, Side, Symbol};
use usn_model::{
    Arg, Args, Bound, Builtin, Convention, FunctionType, Param, Quals, Reference, TemplateName, Throwing, Type,
    TypeKind,
};

use crate::substitution::Part;
use crate::{Writer, Written};

/// Each address space with its number on a SPIR device, and its name elsewhere.
const ADDRESS_SPACES: [(Quals, &str, &str); 6] = [
    (Quals::PRIVATE, "AS0", "CLprivate"),
    (Quals::GLOBAL, "AS1", "CLglobal"),
    (Quals::CONSTANT, "AS2", "CLconstant"),
    (Quals::LOCAL, "AS3", "CLlocal"),
    (Quals::GLOBAL_DEVICE, "AS5", "CLdevice"),
    (Quals::GLOBAL_HOST, "AS6", "CLhost"),
];

impl<'a> Writer<'_, 'a> {
    #[usn_base::recursive]
    pub(crate) fn ty(&mut self, ty: Type<'a>) -> Written<'a> {
        if !ty.quals.is_empty() {
            return self.substitutable(Part::Type(ty), |this| {
                this.qualifiers(ty.quals);
                this.ty(ty.bare())
            });
        }
        let ty = self.first_spelling(ty)?;
        match ty.kind {
            TypeKind::Builtin(_) | TypeKind::Auto { .. } | TypeKind::Deduced(_) => self.unqualified_type(ty),
            _ => self.substitutable(ty.into(), |this| this.unqualified_type(ty)),
        }
    }

    /// `<qualifiers>`.
    pub(crate) fn qualifiers(&mut self, quals: Quals) {
        let dialect = self.program.dialect();
        let is_spir = dialect.language == Language::Sycl && dialect.side == Side::Device;
        for (_, number, name) in ADDRESS_SPACES.into_iter().filter(|(space, ..)| quals.contains(*space)) {
            self.put("U");
            self.source_text(if is_spir { number } else { name });
        }
        if let Some(number) = quals.numbered_space().filter(|&number| number > 0) {
            self.put("U");
            self.source_text(&format!("AS{number}"));
        }
        for (flag, code) in [(Quals::RESTRICT, "r"), (Quals::VOLATILE, "V"), (Quals::CONST, "K")] {
            self.put(if quals.contains(flag) { code } else { "" });
        }
    }

    pub(crate) fn ref_qualifier(&mut self, reference: Reference) {
        self.put(match reference {
            Reference::None => "",
            Reference::Lvalue => "R",
            Reference::Rvalue => "O",
        });
    }

    /// `<bare-function-type>`, less the result.
    pub(crate) fn parameters(&mut self, function: &FunctionType<'a>) -> Written<'a> {
        self.partly_unique_parameters(function, &[])
    }

    /// A type whose outer pointers and references neither refer to an earlier one nor can be referred to.
    pub(crate) fn partly_unique(&mut self, ty: Type<'a>, layers: usize) -> Written<'a> {
        let (code, inner) = match ty.kind {
            TypeKind::Pointer(inner) if layers > 0 => ("P", inner),
            TypeKind::LvalueReference(inner) if layers > 0 => ("R", inner),
            TypeKind::RvalueReference(inner) if layers > 0 => ("O", inner),
            _ => return self.ty(ty),
        };
        self.qualifiers(ty.quals);
        self.put(code);
        self.partly_unique(inner, layers - 1)?;
        (0..=usize::from(!ty.quals.is_empty())).for_each(|_| self.substitutions.skip());
        Ok(())
    }

    pub(crate) fn partly_unique_parameters(&mut self, function: &FunctionType<'a>, layers: &[usize]) -> Written<'a> {
        for (index, &parameter) in function.parameters.iter().enumerate() {
            self.partly_unique(parameter, layers.get(index).copied().unwrap_or(0))?;
        }
        if function.is_variadic {
            self.put("z");
        } else if function.parameters.is_empty() {
            self.put("v");
        }
        Ok(())
    }

    /// `<template-param>`.
    pub(crate) fn template_param(&mut self, param: Param) {
        self.put("T");
        if self.forms.is_open {
            self.show(format_args!("L{}_", param.depth + self.forms.outer_depth));
        } else if param.depth > 0 && self.release > 11 && !self.is_nvcc() {
            self.show(format_args!("L{}_", param.depth - 1));
        }
        self.sequence_number(param.index);
        self.put("_");
    }

    /// A template as an argument.
    pub(crate) fn template_name(&mut self, name: TemplateName<'a>) -> Written<'a> {
        match name {
            TemplateName::Decl(template) => self.substitutable(Part::Decl(template), |this| this.name(template, &[])),
            TemplateName::Param(_) => self.any_template_prefix(name),
            TemplateName::Member(..) => self.unknown("cannot mangle a dependent member template as an argument", ()),
        }
    }

    /// A code, and the type that it applies to.
    pub(crate) fn tagged(&mut self, code: &str, inner: Type<'a>) -> Written<'a> {
        self.put(code);
        self.ty(inner)
    }

    fn unqualified_type(&mut self, ty: Type<'a>) -> Written<'a> {
        match ty.kind {
            TypeKind::Builtin(Builtin::LongDouble)
                if self.program.dialect().target.processor == usn_base::Processor::Power =>
            {
                self.unknown(
                    "cannot mangle {}, whose format on POWER the compiler's build decides",
                    ty,
                )?
            }
            TypeKind::Builtin(builtin) => self.put(builtin_code(builtin)),
            TypeKind::Pointer(pointee) => self.tagged("P", pointee)?,
            TypeKind::LvalueReference(referent) => self.tagged("R", referent)?,
            TypeKind::RvalueReference(referent) => self.tagged("O", referent)?,
            TypeKind::Complex(element) => self.tagged("C", element)?,
            TypeKind::Atomic(inner) => self.tagged("U7_Atomic", inner)?,
            TypeKind::Expansion(pattern) => self.tagged("Dp", pattern)?,
            TypeKind::MemberPointer { class, pointee } => self.member_pointer(class, pointee)?,
            TypeKind::Array(element, length) => self.sequence("A", length, element)?,
            TypeKind::Vector { element, length, .. } => self.sequence("Dv", length, element)?,
            TypeKind::Function(function) => self.function_type(function)?,
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.name(decl, &[])?,
            TypeKind::BitInt { width, is_signed } => {
                self.show(format_args!("D{}{width}_", if is_signed { 'B' } else { 'U' }));
            }
            TypeKind::Opaque(name) => match self.text(name).strip_prefix("__").and_then(|it| it.strip_suffix("_t")) {
                Some(name) if name.starts_with("ocl_") => self.source_text(name),
                _ if self.text(name) == "__builtin_va_list"
                    && self.program.dialect().target.processor == usn_base::Processor::X86 =>
                {
                    self.source_text("__va_list_tag")
                }
                _ if self.text(name) == "__builtin_va_list" => self.put("St9__va_list"),
                _ => self.unknown("cannot mangle the type {}", ty)?,
            },
            TypeKind::Auto {
                is_decltype,
                constraint: Some((concept, args)),
            } if self.release > 17 => {
                self.put(if is_decltype { "DK" } else { "Dk" });
                self.type_constraint(concept, args)?;
            }
            TypeKind::Auto { is_decltype, .. } => self.put(if is_decltype { "Dc" } else { "Da" }),
            TypeKind::Deduced(name) => self.template_name(name)?,
            TypeKind::Param(param) => self.template_param(param),
            TypeKind::Specialization(TemplateName::Decl(template), _) if self.is_unscoped(template) => {
                self.dependent_parts(ty)?;
            }
            TypeKind::Specialization(TemplateName::Param(_), _) => self.dependent_parts(ty)?,
            TypeKind::Specialization(..) | TypeKind::Member { .. } => {
                self.enclosed("N", |this| this.dependent_parts(ty))?;
            }
            TypeKind::Decltype(operand) => {
                let open = if operand.names_an_entity() { "Dt" } else { "DT" };
                self.enclosed(open, |this| this.expression(operand))?;
            }
            TypeKind::Transform(name, args) => self.transform(name, args)?,
            TypeKind::SubstitutedPack(_) => self.unknown("cannot mangle the partly expanded pack {}", ty)?,
        }
        Ok(())
    }

    /// A member function's type takes a number, but nothing refers to it.
    fn member_pointer(&mut self, class: Type<'a>, pointee: Type<'a>) -> Written<'a> {
        self.tagged("M", class)?;
        let Some(function) = pointee.function() else {
            return self.ty(pointee);
        };
        self.function_type(function)?;
        self.substitutions.skip();
        Ok(())
    }

    fn sequence(&mut self, code: &str, length: Bound<'a>, element: Type<'a>) -> Written<'a> {
        self.put(code);
        match length {
            Bound::Unknown => {}
            Bound::Fixed(length) => self.show(length),
            Bound::Dependent(length) => self.expression(length)?,
            Bound::Variable => self.unknown("cannot mangle an array whose length is not constant", ())?,
        }
        self.tagged("_", element)
    }

    fn function_type(&mut self, function: &FunctionType<'a>) -> Written<'a> {
        self.put(match function.convention {
            Convention::Default | Convention::Vectorcall => "",
            Convention::Stdcall => "U7stdcall",
            Convention::Fastcall => "U8fastcall",
        });
        self.qualifiers(function.quals);
        match function.throwing {
            Throwing::May => {}
            Throwing::Never => self.put("Do"),
            Throwing::Unless(condition) => self.enclosed("DO", |this| this.expression(condition))?,
        }
        self.enclosed("F", |this| {
            this.in_prototype(|this| {
                this.after_parameters(|this| this.ty(function.result))
                    .and_then(|()| this.parameters(function))
            })?;
            this.ref_qualifier(function.reference);
            Ok(())
        })
    }

    /// A dependent specialization or member type, without the `N…E` around it.
    fn dependent_parts(&mut self, ty: Type<'a>) -> Written<'a> {
        match ty.kind {
            // What goes to the pack of `template <class...> class X` is one argument.
            TypeKind::Specialization(name @ TemplateName::Param(param), args)
                if let Some((fixed, rest)) = param.own_pack.and_then(|first| args.split_at_checked(first.into()))
                    && !fixed.iter().any(|arg| arg.is_expansion()) =>
            {
                self.any_template_prefix(name)?;
                self.template_args(None, self.program.store().slice(&[fixed, &[Arg::Pack(rest)]].concat()))
            }
            TypeKind::Specialization(name, args) => {
                self.any_template_prefix(name)?;
                self.template_args(
                    if let TemplateName::Decl(template) = name {
                        Some(template)
                    } else {
                        None
                    },
                    args,
                )
            }
            TypeKind::Member {
                qualifier,
                name,
                arguments: Some(args),
            } => {
                self.any_template_prefix(TemplateName::Member(qualifier, name))?;
                self.template_args(None, args)
            }
            TypeKind::Member {
                qualifier,
                name,
                arguments: None,
            } => {
                self.type_prefix(qualifier)?;
                self.source_name(name);
                Ok(())
            }
            _ => self.ty(ty),
        }
    }

    /// A type as a `<prefix>`. A plain dependent name there can be referred to only since Clang 15.
    #[usn_base::recursive]
    fn type_prefix(&mut self, ty: Type<'a>) -> Written<'a> {
        let ty = self.first_spelling(ty.bare())?;
        match ty.kind {
            TypeKind::Member { arguments: None, .. } if self.release <= 14 => self.dependent_parts(ty),
            TypeKind::Member { arguments: None, .. } if self.keeps_qualifiers_apart() => {
                self.substitutable(Part::Qualifier(ty), |this| this.dependent_parts(ty))
            }
            TypeKind::Specialization(..) | TypeKind::Member { .. } => {
                self.substitutable(Part::Type(ty), |this| this.dependent_parts(ty))
            }
            _ => self.ty(ty),
        }
    }

    /// Clang 22 made the two one, whatever the ABI version. DPC++, which asks for 17, is built on an earlier release.
    fn keeps_qualifiers_apart(&self) -> bool {
        self.release < 22 && !self.is_nvcc()
    }

    pub(crate) fn any_template_prefix(&mut self, name: TemplateName<'a>) -> Written<'a> {
        match name {
            TemplateName::Decl(template) => self.template_prefix(template),
            TemplateName::Param(param) => self.substitutable(Part::Template(name), |this| {
                this.template_param(param);
                Ok(())
            }),
            TemplateName::Member(qualifier, member) => {
                let repeats_qualifier = self.release <= 11;
                if repeats_qualifier {
                    self.type_prefix(qualifier)?;
                }
                self.substitutable(Part::Template(name), |this| {
                    if !repeats_qualifier {
                        this.type_prefix(qualifier)?;
                    }
                    this.source_name(member);
                    Ok(())
                })
            }
        }
    }

    /// A builtin template, or a trait that gives a type.
    fn transform(&mut self, name: Symbol, args: Args<'a>) -> Written<'a> {
        match (self.text(name), args) {
            _ if self.is_nvcc() => self.unknown("cannot tell how nvcc mangles a dependent use of {}", name),
            ("__type_pack_element", &[index, ref rest @ ..]) if !matches!(rest, [Arg::Pack(_)]) => {
                self.transform(name, self.program.store().slice(&[index, Arg::Pack(rest)]))
            }
            ("__make_integer_seq" | "__type_pack_element", _) => {
                self.substitutable(Part::BuiltinTemplate(name), |this| {
                    this.source_name(name);
                    Ok(())
                })?;
                self.template_args(None, args)
            }
            ("__underlying_type", &[Arg::Type(operand)]) if self.release <= 15 => self.tagged("U3eut", operand),
            (_, &[Arg::Type(operand)]) => {
                self.put("u");
                self.source_name(name);
                self.enclosed("I", |this| this.ty(operand))
            }
            _ => self.unknown("cannot mangle a dependent use of {}", name),
        }
    }
}

fn builtin_code(builtin: Builtin) -> &'static str {
    match builtin {
        Builtin::Void => "v",
        Builtin::Nullptr => "Dn",
        Builtin::Bool => "b",
        Builtin::Char => "c",
        Builtin::SignedChar => "a",
        Builtin::UnsignedChar => "h",
        Builtin::Char8 => "Du",
        Builtin::Short => "s",
        Builtin::UnsignedShort => "t",
        Builtin::Char16 => "Ds",
        Builtin::Wchar => "w",
        Builtin::Char32 => "Di",
        Builtin::Int => "i",
        Builtin::UnsignedInt => "j",
        Builtin::Long => "l",
        Builtin::UnsignedLong => "m",
        Builtin::LongLong => "x",
        Builtin::UnsignedLongLong => "y",
        Builtin::Int128 => "n",
        Builtin::UnsignedInt128 => "o",
        Builtin::Bfloat16 => "DF16b",
        Builtin::Float16 => "DF16_",
        Builtin::Half => "Dh",
        Builtin::Float => "f",
        Builtin::Double => "d",
        Builtin::LongDouble => "e",
        Builtin::Float128 => "g",
    }
}
