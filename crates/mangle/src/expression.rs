//! `<expression>`: the dependent expressions of a template's signature.

use usn_base::{Operator, Symbol, sym};
use usn_model::{
    Answer, Arg, Args, Builtin, ConceptName, Constant, Decl, DeclKind, Level, Name, Symbolic, SymbolicRequirement,
    Symbolics, Type, TypeKind, Unresolved, Value, flattened,
};

use crate::nvcc::expression::is_variable_template;
use crate::{Writer, Written, operator};

impl<'a> Writer<'_, 'a> {
    /// Whether it can stand as a template argument without `X…E`.
    pub(crate) fn is_primary(&self, expression: &Symbolic<'a>) -> bool {
        match *expression {
            Symbolic::Entity(decl) => !is_instance_member(decl),
            Symbolic::Constant(_) | Symbolic::String(_) => self.release > 11,
            Symbolic::Keyword(sym::SIZEOF | sym::ALIGNOF | sym::GNU_ALIGNOF, Arg::Type(ty)) => {
                !ty.is_dependent && self.release > 11
            }
            Symbolic::Concept(..) => (12..=17).contains(&self.release) && !self.is_nvcc(),
            _ => self.is_nvcc() && is_variable_template(expression),
        }
    }

    #[usn_base::recursive]
    pub(crate) fn expression(&mut self, expression: &Symbolic<'a>) -> Written<'a> {
        if !self.is_nvcc() {
            return self.expression_as_clang(expression);
        }
        let expression = self.nvcc_form(expression)?;
        if !self.nvcc_expression(expression)? {
            self.expression_as_clang(expression)?;
        }
        Ok(())
    }

    fn expression_as_clang(&mut self, expression: &Symbolic<'a>) -> Written<'a> {
        match *expression {
            Symbolic::Param(param) => self.template_param(param),
            Symbolic::FunctionParameter { depth, index, quals } => {
                let Some(levels) = self.prototypes.checked_sub(depth + u16::from(self.is_after_parameters)) else {
                    return self.unknown("cannot mangle a function parameter outside its function's type", ());
                };
                match levels {
                    0 => self.put("fp"),
                    levels => self.show(format_args!("fL{}p", levels - 1)),
                }
                self.qualifiers(quals);
                self.sequence_number(index);
                self.put("_");
            }
            Symbolic::This => self.put("fpT"),
            Symbolic::Constant(constant) if constant.ty.is(Builtin::Nullptr) => self.put("LDnE"),
            Symbolic::Constant(constant) => self.value(constant.ty, constant.value, true)?,
            Symbolic::String(ty) => self.enclosed("L", |this| this.ty(ty))?,
            Symbolic::Entity(member) if is_instance_member(member) => {
                self.put("dtdefpT");
                self.base_name(member.name, None, false)?;
            }
            Symbolic::Entity(decl) => self.entity(decl)?,
            Symbolic::Unresolved(name) => self.unresolved_name(name, false)?,
            Symbolic::Member {
                object,
                is_arrow,
                member,
            } => {
                self.operation(if is_arrow { "pt" } else { "dt" }, &[object])?;
                self.unresolved_name(member, false)?;
            }
            Symbolic::Prefix(Operator::Amp, &Symbolic::Entity(decl)) => {
                self.put("ad");
                self.entity(decl)?;
            }
            // Clang does not tell `++a` from `a++`, as the ABI does.
            Symbolic::Prefix(Operator::Increment, operand) if self.is_nvcc() => self.operation("pp_", &[operand])?,
            Symbolic::Prefix(Operator::Decrement, operand) if self.is_nvcc() => self.operation("mm_", &[operand])?,
            Symbolic::Prefix(operator, operand) | Symbolic::Postfix(operator, operand) => {
                self.operation(operator::code(operator, true), &[operand])?;
            }
            Symbolic::Binary(operator, left, right) => {
                self.operation(operator::code(operator, false), &[left, right])?
            }
            Symbolic::Conditional(test, then, otherwise) => self.operation("qu", &[test, then, otherwise])?,
            Symbolic::Parenthesized(inner) | Symbolic::Grouped(inner) => self.expression(inner)?,
            Symbolic::Call(&Symbolic::Parenthesized(callee), arguments) => {
                self.enclosed("cp", |this| this.call(callee, arguments))?
            }
            Symbolic::Inexact(_) => {
                self.unknown("cannot mangle a constant, a conversion or a call in this signature", ())?
            }
            Symbolic::SizeofBoundPack { pack, .. } => self.operation("sZ", &[&Symbolic::Param(pack)])?,
            Symbolic::Call(callee, arguments) => self.enclosed("cl", |this| this.call(callee, arguments))?,
            Symbolic::Construct {
                ty,
                arguments,
                is_braced,
            } => self.construction(ty, arguments, is_braced)?,
            Symbolic::Cast(keyword, ty, operand) => self.cast(keyword, ty, operand)?,
            Symbolic::Braced(elements) => self.enclosed("il", |this| this.expressions(elements))?,
            Symbolic::Designated(field, value) => {
                self.put("di");
                self.source_name(field);
                self.expression(value)?;
            }
            Symbolic::Expansion(pattern) => self.operation("sp", &[pattern])?,
            Symbolic::Fold {
                operator,
                left,
                right,
                pack_is_left,
            } => {
                let has_initial = left.is_some() && right.is_some();
                self.put([["fl", "fL"], ["fr", "fR"]][usize::from(pack_is_left)][usize::from(has_initial)]);
                self.put(operator::code(operator, false));
                left.into_iter()
                    .chain(right)
                    .try_for_each(|side| self.expression(side))?;
            }
            Symbolic::Keyword(keyword, operand) => self.keyword(keyword, operand)?,
            Symbolic::SizeofPack(elements) => self.sizeof_pack(elements)?,
            Symbolic::New {
                is_global,
                placement,
                ty,
                arguments,
                is_braced,
            } => {
                self.put(if is_global { "gs" } else { "" });
                self.enclosed(if ty.is_array() { "na" } else { "nw" }, |this| {
                    this.expressions(placement)?;
                    this.put("_");
                    this.ty(ty.element().unwrap_or(ty))?;
                    arguments.map_or(Ok(()), |arguments| {
                        this.operation(if is_braced { "il" } else { "pi" }, arguments)
                    })
                })?;
            }
            Symbolic::Delete {
                is_global,
                is_array,
                operand,
            } => {
                self.put(if is_global { "gs" } else { "" });
                self.operation(if is_array { "da" } else { "dl" }, &[operand])?;
            }
            Symbolic::Builtin(name, args) => self.enclosed("u", |this| {
                this.source_name(name);
                args.iter().try_for_each(|&arg| this.template_arg(arg, true))
            })?,
            Symbolic::Concept(concept, args) => self.concept(concept, args)?,
            Symbolic::Requires {
                parameters,
                requirements,
            } => self.requires(parameters, requirements)?,
            Symbolic::Template(arg) => self.template_arg(arg, true)?,
            Symbolic::Opaque(at) => {
                return Err(self.program.unsupported(
                    at,
                    "cannot mangle this expression of a template's signature",
                    (),
                ));
            }
        }
        Ok(())
    }

    pub(crate) fn entity(&mut self, decl: Decl<'a>) -> Written<'a> {
        self.enclosed("L", |this| this.mangled_name(decl))
    }

    pub(crate) fn expressions(&mut self, expressions: &[&Symbolic<'a>]) -> Written<'a> {
        expressions
            .iter()
            .try_for_each(|expression| self.expression(expression))
    }

    fn operation(&mut self, code: &str, operands: &[&Symbolic<'a>]) -> Written<'a> {
        self.put(code);
        self.expressions(operands)
    }

    /// The number of arguments tells `operator-(a)` from `operator-(a, b)`.
    fn call(&mut self, callee: &Symbolic<'a>, arguments: Symbolics<'a>) -> Written<'a> {
        let is_unary = matches!(arguments, [only] if !matches!(only, Symbolic::Expansion(_)));
        match *callee {
            Symbolic::Unresolved(&Unresolved {
                name: Name::Identifier(name),
                qualifiers: [],
                ..
            }) if self.text(name).starts_with("__builtin_") => {
                self.enclosed("L_Z", |this| this.base_name(Name::Identifier(name), None, false))?
            }
            Symbolic::Unresolved(name) => self.unresolved_name(name, is_unary)?,
            Symbolic::Member {
                object,
                is_arrow,
                member,
            } => {
                self.operation(if is_arrow { "pt" } else { "dt" }, &[object])?;
                self.unresolved_name(member, is_unary)?;
            }
            _ => self.expression(callee)?,
        }
        self.expressions(arguments)
    }

    fn construction(&mut self, ty: Type<'a>, arguments: Symbolics<'a>, is_braced: bool) -> Written<'a> {
        self.put(if is_braced { "tl" } else { "cv" });
        self.ty(ty.without_reference())?;
        match arguments {
            [only] if !is_braced => self.expression(only),
            _ => self.enclosed(if is_braced { "" } else { "_" }, |this| this.expressions(arguments)),
        }
    }

    fn cast(&mut self, keyword: Symbol, ty: Type<'a>, operand: &Symbolic<'a>) -> Written<'a> {
        let code = match keyword {
            sym::STATIC_CAST => "sc",
            sym::DYNAMIC_CAST => "dc",
            sym::CONST_CAST => "cc",
            sym::REINTERPRET_CAST => "rc",
            _ => return self.unknown("cannot mangle {} in a signature", keyword),
        };
        self.put(code);
        // Clang writes the type of the expression, which is never a reference.
        self.ty(ty.without_reference())?;
        self.expression(operand)
    }

    fn keyword(&mut self, keyword: Symbol, operand: Arg<'a>) -> Written<'a> {
        match (keyword, operand) {
            (sym::SIZEOF | sym::ALIGNOF | sym::GNU_ALIGNOF, Arg::Type(ty)) if !ty.is_dependent => {
                let size_t = self
                    .program
                    .store()
                    .builtin(Builtin::sized(&self.program.dialect().target, false));
                let bytes = self.measure(keyword, ty)?;
                self.expression(&Symbolic::Constant(self.program.store().alloc(Constant {
                    ty: size_t,
                    value: Value::Integer(bytes.into()),
                })))
            }
            (sym::GNU_ALIGNOF, _) if self.release <= 11 => self.keyword(sym::ALIGNOF, operand),
            (sym::GNU_ALIGNOF, _) => {
                self.expression(&Symbolic::Builtin(keyword, self.program.store().slice(&[operand])))
            }
            (sym::SIZEOF, Arg::Type(ty)) => self.tagged("st", ty),
            (sym::ALIGNOF, Arg::Type(ty)) => self.tagged("at", ty),
            (sym::TYPEID, Arg::Type(ty)) => self.tagged("ti", ty),
            (sym::SIZEOF, Arg::Symbolic(operand)) => self.operation("sz", &[operand]),
            (sym::ALIGNOF, Arg::Symbolic(operand)) => self.operation("az", &[operand]),
            (sym::TYPEID, Arg::Symbolic(operand)) => self.operation("te", &[operand]),
            (sym::NOEXCEPT, Arg::Symbolic(operand)) => self.operation("nx", &[operand]),
            (sym::THROW, Arg::Symbolic(operand)) => self.operation("tw", &[operand]),
            _ => self.unknown("cannot mangle {} in a signature", keyword),
        }
    }

    fn sizeof_pack(&mut self, elements: Args<'a>) -> Written<'a> {
        match *elements {
            [Arg::Type(ty)]
                if let TypeKind::Expansion(pattern) = ty.kind
                    && let TypeKind::Param(param) = pattern.kind =>
            {
                self.operation("sZ", &[&Symbolic::Param(param)])
            }
            [Arg::Symbolic(&Symbolic::Expansion(pack @ (Symbolic::Param(_) | Symbolic::FunctionParameter { .. })))] => {
                self.operation("sZ", &[pack])
            }
            _ => self.enclosed("sP", |this| {
                flattened(elements).try_for_each(|element| this.template_arg(element, false))
            }),
        }
    }

    /// `<unresolved-name>`.
    pub(crate) fn unresolved_name(&mut self, name: &Unresolved<'a>, is_unary: bool) -> Written<'a> {
        if let Some(head) = name.head.filter(|_| self.meanings.is_some()) {
            return self.name_by_meaning(name, head);
        }
        self.put(if name.is_global { "gs" } else { "" });
        match *name.qualifiers {
            [] => {}
            [Level::Type(ty)] => self.tagged("sr", ty)?,
            ref levels => {
                let open = if matches!(levels[0], Level::Type(_)) {
                    "srN"
                } else {
                    "sr"
                };
                self.enclosed(open, |this| {
                    levels.iter().try_for_each(|&level| this.qualifier_level(level))
                })?;
            }
        }
        self.base_name(name.name, name.arguments, is_unary)
    }

    pub(crate) fn qualifier_level(&mut self, level: Level<'a>) -> Written<'a> {
        match level {
            Level::Type(ty) => self.ty(ty),
            Level::Name(name, args) => self.base_name(Name::Identifier(name), args, false),
        }
    }

    /// `<base-unresolved-name>`.
    pub(crate) fn base_name(&mut self, name: Name<'a>, args: Option<Args<'a>>, is_unary: bool) -> Written<'a> {
        match name {
            Name::Identifier(name) => self.source_name(name),
            Name::Operator(operator) => self.show(format_args!("on{}", operator::code(operator, is_unary))),
            _ => {
                self.put("on");
                self.special_operator_name(name)?;
            }
        }
        args.map_or(Ok(()), |args| self.template_args(None, args))
    }

    /// Since Clang 18 a concept is spelled as it was written.
    fn concept(&mut self, name: ConceptName<'a>, args: Args<'a>) -> Written<'a> {
        if self.release > 17 {
            return self.unresolved_name(name.written, false);
        }
        let all = self.concept_arguments(name.concept, args)?;
        self.enclosed("L_Z", |this| this.concept_id(name.concept, all))
    }

    /// The written arguments, one for each of the concept's parameters.
    pub(crate) fn concept_arguments(&self, concept: Decl<'a>, args: Args<'a>) -> Answer<'a, Args<'a>> {
        let parameters = self.program.template_parameters(concept)?;
        let all = match parameters.iter().position(|parameter| parameter.is_pack) {
            Some(pack) if let Some((before, elements)) = args.split_at_checked(pack) => {
                self.program.store().slice(&[before, &[Arg::Pack(elements)]].concat())
            }
            _ => args,
        };
        if all.len() != parameters.len() {
            return self.unknown("cannot mangle the default arguments of the concept {}", concept);
        }
        Ok(all)
    }

    fn requires(&mut self, parameters: &[Type<'a>], requirements: &[SymbolicRequirement<'a>]) -> Written<'a> {
        let each = |this: &mut Self| {
            requirements
                .iter()
                .try_for_each(|&requirement| this.requirement(requirement))
        };
        if parameters.is_empty() {
            return self.enclosed("rq", each);
        }
        self.enclosed("rQ", |this| {
            this.in_prototype(|this| {
                parameters.iter().try_for_each(|&parameter| this.ty(parameter))?;
                this.put("_");
                this.after_parameters(each)
            })
        })
    }

    fn requirement(&mut self, requirement: SymbolicRequirement<'a>) -> Written<'a> {
        match requirement {
            SymbolicRequirement::Type(ty) => self.tagged("T", ty),
            SymbolicRequirement::Nested(expression) => self.operation("Q", &[expression]),
            SymbolicRequirement::Expression {
                expression,
                is_noexcept,
                constraint,
            } => {
                self.operation("X", &[expression])?;
                self.put(if is_noexcept { "N" } else { "" });
                let Some((concept, args)) = constraint else {
                    return Ok(());
                };
                self.put("R");
                self.type_constraint(concept, args)
            }
        }
    }
}

fn is_instance_member(decl: Decl<'_>) -> bool {
    decl.kind == DeclKind::Field || decl.is_method()
}
