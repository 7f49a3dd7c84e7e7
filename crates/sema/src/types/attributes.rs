//! Attributes: those that a declaration has, and those that change a type.

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Without the underscores around it.
    pub(crate) fn attribute_name(&self, attribute: &ast::Attribute) -> &'a str {
        self.text(attribute.name).trim_matches('_')
    }

    pub(crate) fn plain_attribute(&self, attribute: &ast::Attribute) -> Attribute<'a> {
        Attribute {
            name: self.attribute_name(attribute),
            arguments: attribute.arguments,
            at: attribute.at,
        }
    }

    pub(crate) fn attributed_type(
        &self,
        ty: Type<'a>,
        attribute: &ast::Attribute,
        scope: Scope<'a>,
    ) -> Answer<'a, Type<'a>> {
        let argument = || self.parse_expression(attribute.arguments.unwrap_or_default(), scope);
        let space = match self.attribute_name(attribute) {
            "opencl_global" => Quals::GLOBAL,
            "opencl_local" => Quals::LOCAL,
            "opencl_private" => Quals::PRIVATE,
            "opencl_constant" => Quals::CONSTANT,
            "opencl_global_device" => Quals::GLOBAL_DEVICE,
            "opencl_global_host" => Quals::GLOBAL_HOST,
            "address_space" => match Quals::of_numbered_space(self.integer_constant(argument()?, scope)?) {
                Some(space) => space,
                None => return self.gap(attribute.at, "an address space with this number is not supported", ()),
            },
            name if self.makes_unsupported_type(name) => {
                return self.gap(attribute.at, "the attribute `{}` is not supported", attribute.name);
            }
            "mode" => return self.mode_type(ty, attribute),
            name @ ("vector_size" | "ext_vector_type") => {
                let is_extended = name == "ext_vector_type";
                let length = match self.bound(argument()?, scope)? {
                    // How many lanes the bytes make is not known yet.
                    Bound::Fixed(_) if !is_extended && ty.is_dependent => {
                        Bound::Dependent(self.symbolic(argument()?, scope)?)
                    }
                    Bound::Fixed(bytes) if !is_extended => Bound::Fixed(bytes / self.size_of(ty, attribute.at)?.max(1)),
                    length => length,
                };
                if !ty.is_dependent && !ty.is_arithmetic() {
                    return self.ill(attribute.at, "there is no vector of `{}`", ty);
                }
                return Ok(self.store.ty(TypeKind::Vector {
                    element: ty,
                    length,
                    is_extended,
                }));
            }
            _ => return Ok(ty),
        };
        Ok(self.store.qualified(ty, space))
    }

    /// Vectors of one processor, and what sets a function's type or name apart only on some targets.
    fn makes_unsupported_type(&self, attribute: &str) -> bool {
        match attribute {
            "matrix_type" | "neon_vector_type" | "neon_polyvector_type" | "arm_sve_vector_bits" => true,
            "regcall" | "preserve_most" | "preserve_all" | "preserve_none" | "swiftcall" | "swiftasynccall" => true,
            "intel_ocl_bicc" | "pcs" | "aarch64_vector_pcs" | "aarch64_sve_pcs" | "regparm" => true,
            "no_caller_saved_registers" | "cfi_unchecked_callee" => true,
            "ms_abi" => !self.dialect.target.is_windows,
            "sysv_abi" => self.dialect.target.is_windows,
            _ => false,
        }
    }

    pub(crate) fn mode_type(&self, ty: Type<'a>, attribute: &ast::Attribute) -> Answer<'a, Type<'a>> {
        let mode = self.tokens.at(attribute.arguments.unwrap_or_default().start);
        let signed = match self.text(mode).trim_matches('_') {
            "SF" if ty.is_floating() => return Ok(self.store.qualified(self.builtin(Builtin::Float), ty.quals)),
            "DF" if ty.is_floating() => return Ok(self.store.qualified(self.builtin(Builtin::Double), ty.quals)),
            _ if !ty.is_integer() => return self.gap(attribute.at, "a machine mode for `{}` is not supported", ty),
            "QI" | "byte" => Builtin::SignedChar,
            "HI" => Builtin::Short,
            "SI" => Builtin::Int,
            "DI" if self.dialect.target.long_size == 8 => Builtin::Long,
            "DI" => Builtin::LongLong,
            "word" | "pointer" => Builtin::sized(&self.dialect.target, true),
            "TI" => Builtin::Int128,
            _ => return self.gap(attribute.at, "the machine mode `{}` is not supported", mode),
        };
        let is_signed = ty
            .builtin()
            .is_some_and(|builtin| builtin.is_signed(&self.dialect.target));
        Ok(self.store.qualified(
            self.builtin(if is_signed { signed } else { signed.to_unsigned() }),
            ty.quals,
        ))
    }

    pub(crate) fn convention<'s>(&self, mut attributes: impl Iterator<Item = &'s ast::Attribute>) -> Convention {
        let is_32_bit = self.dialect.target.pointer_size == 4;
        let convention = attributes.find_map(|attribute| match self.attribute_name(attribute) {
            "stdcall" if is_32_bit => Some(Convention::Stdcall),
            "fastcall" if is_32_bit => Some(Convention::Fastcall),
            "vectorcall" => Some(Convention::Vectorcall),
            _ => None,
        });
        convention.unwrap_or_default()
    }

    /// Whether one of them is GNU's `noreturn`.
    pub(crate) fn has_gnu_noreturn<'s>(&self, mut attributes: impl Iterator<Item = &'s ast::Attribute>) -> bool {
        let is_in_parentheses = |at: Pos| {
            let mut level =
                std::iter::successors(Some(at), |&at| Some(self.tokens.skip(at))).map(|at| self.tokens.at(at));
            level.find(|token| matches!(*token, sym::R_PAREN | sym::R_BRACKET | sym::EOF)) == Some(sym::R_PAREN)
        };
        attributes
            .any(|it| self.attribute_name(it) == "noreturn" && (it.namespace.is_some() || is_in_parentheses(it.at)))
    }

    /// `noescape` sets a function's type apart. A call needs no such type.
    pub(crate) fn refuse_noescape(&self, suffix: &'a ast::FunctionSuffix<'a>) -> Answer<'a, ()> {
        let types = suffix.parameters.iter().map(|parameter| parameter.ty);
        let mut attributes = types.flat_map(|ty| ty.specifiers.attributes.iter().chain(ty.declarator.attributes));
        match attributes.find(|attribute| self.attribute_name(attribute) == "noescape") {
            Some(attribute) => self.gap(attribute.at, "the attribute `{}` is not supported", attribute.name),
            None => Ok(()),
        }
    }

    /// Those on this one declaration.
    pub(crate) fn own_attributes(&self, decl: Decl<'a>) -> Answer<'a, Few<&'a ast::Attribute>> {
        Ok(match (decl.kind, self.info(decl).source) {
            (DeclKind::Namespace, Source::Entry(_)) => Few::new(),
            (DeclKind::Function | DeclKind::FunctionTemplate, Source::Lambda(lambda)) => {
                lambda.attributes.iter().collect()
            }
            (DeclKind::Class, _) if !decl.has(DeclFlags::CLOSURE) => self
                .class_body(decl)?
                .iter()
                .flat_map(|body| body.tag.attributes)
                .collect(),
            (DeclKind::Enum, _) => self.enum_definition(decl)?.0.attributes.iter().collect(),
            (DeclKind::ClassTemplate | DeclKind::Concept, _) => Few::new(),
            (_, Source::Entry(_) | Source::Local(_)) => {
                let declared = self.declarator(decl)?;
                let after_pointers =
                    declared
                        .init
                        .declarator
                        .derivations
                        .iter()
                        .flat_map(|derivation| match derivation {
                            ast::Derivation::Pointer { attributes, .. } => *attributes,
                            _ => &[],
                        });
                declared
                    .specifiers
                    .attributes
                    .iter()
                    .chain(declared.init.declarator.attributes)
                    .chain(after_pointers)
                    .collect()
            }
            _ => Few::new(),
        })
    }

    pub(crate) fn has_own_attribute(&self, decl: Decl<'a>, name: &str) -> Answer<'a, bool> {
        Ok(self
            .own_attributes(decl)?
            .iter()
            .any(|attribute| self.attribute_name(attribute) == name))
    }

    /// Those of all its declarations, and of its template.
    pub(crate) fn attributes(&self, decl: Decl<'a>) -> Answer<'a, &'a [Attribute<'a>]> {
        self.variables.attributes.get_reentrant(decl, || {
            let mut written = self.own_attributes(decl)?;
            let mut scanned = Vec::new();
            let primary = decl.template().unwrap_or(decl);
            match decl.kind {
                DeclKind::Function | DeclKind::FunctionTemplate => {
                    if let Some(other) = self
                        .definition(decl)?
                        .map(|definition| definition.declaration)
                        .filter(|&other| other != primary)
                    {
                        written.extend(self.own_attributes(other)?);
                    }
                    written.extend(self.hidden_parameters(decl)?);
                }
                DeclKind::Class | DeclKind::ClassTemplate if self.entry(primary).is_some() => {
                    for other in self.namesakes(primary)?.iter().filter(|other| {
                        other.entry.kind == EntryKind::Class
                            && (other.entry.body.is_none() || decl.kind == DeclKind::ClassTemplate)
                            && !other.is_specialization()
                    }) {
                        scanned.extend(self.scan_attributes(Span::new(other.entry.start, other.entry.at)));
                    }
                }
                DeclKind::Namespace => {
                    if let Some(entry) = self.entry(decl) {
                        scanned.extend(self.scan_attributes(Span::new(
                            entry.span.start,
                            entry.body.map_or(entry.at, |body| body.start - 1),
                        )));
                    }
                }
                _ => {}
            }
            let all = written.into_iter().copied().chain(scanned);
            Ok(self.slice(
                &all.map(|attribute| self.plain_attribute(&attribute))
                    .collect::<Few<_>>(),
            ))
        })
    }

    /// The attributes by which a parameter brings its object's size along. They are part of the function's name.
    fn hidden_parameters(&self, function: Decl<'a>) -> Answer<'a, Few<&'a ast::Attribute>> {
        let (Source::Entry(_) | Source::Local(_)) = self.info(function).source else {
            return Ok(Few::new());
        };
        let parameters = self
            .declarator(function)?
            .suffix()
            .into_iter()
            .flat_map(|suffix| suffix.parameters);
        Ok(parameters
            .flat_map(|parameter| {
                parameter
                    .ty
                    .specifiers
                    .attributes
                    .iter()
                    .chain(parameter.ty.declarator.attributes)
            })
            .filter(|attribute| {
                matches!(
                    self.attribute_name(attribute),
                    "pass_object_size" | "pass_dynamic_object_size" | "noescape"
                )
            })
            .collect())
    }

    /// The attributes in a head that is not parsed: a namespace's, or a forward declaration's.
    fn scan_attributes(&self, head: Span) -> Vec<ast::Attribute> {
        let tokens = self.tokens;
        let mut attributes = Vec::new();
        for open in head
            .positions()
            .filter(|&at| tokens.at(at).is_opening_bracket() && tokens.at(at) == tokens.before(at))
        {
            let mut at = open + 1;
            while at < tokens.partner(open) {
                if tokens.at(at).is_identifier() && tokens.at(at + 1) != sym::SCOPE {
                    attributes.push(ast::Attribute {
                        namespace: None,
                        name: tokens.at(at),
                        arguments: (tokens.at(at + 1) == sym::L_PAREN).then(|| tokens.inside(at + 1)),
                        at,
                    });
                }
                at = tokens.skip(at);
            }
        }
        attributes
    }
}
