//! Template arguments, and the parameter declarations and constraints that Clang 18 added to them.

use usn_model::{
    Answer, Arg, Args, Decl, DeclFlags, DeclKind, Param, ParameterKind, Symbolic, TemplateName, TemplateParameter,
    Type, TypeKind,
};

use crate::{Writer, Written};

impl<'a> Writer<'_, 'a> {
    /// `<template-args>`, for a template that may not be known.
    pub(crate) fn template_args(&mut self, template: Option<Decl<'a>>, args: Args<'a>) -> Written<'a> {
        let is_overloadable = template.is_some_and(is_overloadable);
        let shows_head = is_overloadable && self.release > 17;
        let parameters = match template {
            Some(template) if shows_head || args.iter().any(|&arg| is_address(arg)) => {
                self.program.template_parameters(template)?
            }
            _ => &[],
        };
        self.enclosed("I", |this| {
            for (index, &arg) in args.iter().enumerate() {
                let parameter = parameters.get(index);
                if let Some(parameter) = parameter.filter(|_| shows_head)
                    && !this.is_natural(parameter, arg)?
                {
                    this.template_parameter_declaration(parameter)?;
                }
                let is_typed =
                    |it: &TemplateParameter<'a>| matches!(it.kind, ParameterKind::Value(ty) if !is_deduced(ty));
                this.template_arg(arg, is_overloadable || !parameter.is_some_and(is_typed))?;
            }
            template
                .filter(|_| shows_head)
                .map_or(Ok(()), |template| this.requires_clause(template, 0))
        })
    }

    /// `<template-arg>`. Where the parameter does not settle an address's type, it must be exact.
    pub(crate) fn template_arg(&mut self, arg: Arg<'a>, is_exact: bool) -> Written<'a> {
        let arg = match arg {
            Arg::Symbolic(&Symbolic::Expansion(Symbolic::Template(_))) => arg,
            // nvcc leaves out the `...` after a template argument.
            Arg::Symbolic(&Symbolic::Expansion(expression) | expression) if self.is_nvcc() => {
                Arg::Symbolic(self.nvcc_form(expression)?)
            }
            _ => arg,
        };
        match arg {
            Arg::Type(ty) => self.ty(ty),
            Arg::Value(constant) => self.value_argument(constant, is_exact),
            Arg::Template(name) => self.template_name(*name),
            Arg::Pack(elements) => self.enclosed("J", |this| {
                elements
                    .iter()
                    .try_for_each(|&element| this.template_arg(element, is_exact))
            }),
            Arg::Symbolic(&Symbolic::Template(arg)) => self.template_arg(arg, is_exact),
            Arg::Symbolic(&Symbolic::Expansion(&Symbolic::Template(pattern))) => {
                self.put("Dp");
                self.template_arg(pattern, is_exact)
            }
            Arg::Symbolic(expression) if self.is_primary(expression) => self.expression(expression),
            Arg::Symbolic(expression) => self.enclosed("X", |this| this.expression(expression)),
        }
    }

    /// `<template-param-decl>`.
    pub(crate) fn template_parameter_declaration(&mut self, parameter: &TemplateParameter<'a>) -> Written<'a> {
        self.put(if parameter.is_pack { "Tp" } else { "" });
        match parameter.kind {
            ParameterKind::Type(Some((concept, args))) if self.release > 17 => {
                self.put("Tk");
                self.type_constraint(concept, args)
            }
            ParameterKind::Type(_) => {
                self.put("Ty");
                Ok(())
            }
            // Such a pointer is like no other type, so it is neither abbreviated nor referred to.
            ParameterKind::Value(ty)
                if parameter.is_instantiation_dependent
                    && let Some(pointee) = ty.pointee() =>
            {
                self.tagged("TnP", pointee)?;
                self.substitutions.skip();
                Ok(())
            }
            ParameterKind::Value(ty) => {
                self.put("Tn");
                self.ty(if let TypeKind::Expansion(pattern) = ty.kind {
                    pattern
                } else {
                    ty
                })
            }
            ParameterKind::Template(inner) => self.enclosed("Tt", |this| this.template_head(inner)),
        }
    }

    /// `<type-constraint>`.
    pub(crate) fn type_constraint(&mut self, concept: Decl<'a>, args: Args<'a>) -> Written<'a> {
        if args.is_empty() {
            self.name(concept, &[])
        } else {
            self.concept_id(concept, args)
        }
    }

    /// The name of a concept's specialization.
    pub(crate) fn concept_id(&mut self, concept: Decl<'a>, args: Args<'a>) -> Written<'a> {
        let write = |this: &mut Self| {
            this.template_prefix(concept)
                .and_then(|()| this.template_args(Some(concept), args))
        };
        if self.is_unscoped(concept) {
            write(self)
        } else {
            self.enclosed("N", write)
        }
    }

    /// The requires-clause after the template head (0) or the declarator (1).
    pub(crate) fn requires_clause(&mut self, function: Decl<'a>, which: usize) -> Written<'a> {
        let is_templated = function.kind == DeclKind::FunctionTemplate
            || function.class().is_some()
            || function.has(DeclFlags::FRIEND);
        if self.release <= 17 || !is_templated {
            return Ok(());
        }
        let Some(clause) = self.program.requires_clauses(function)?[which] else {
            return Ok(());
        };
        self.put("Q");
        self.expression(clause)
    }

    fn template_head(&mut self, head: &[TemplateParameter<'a>]) -> Written<'a> {
        head.iter()
            .try_for_each(|parameter| self.template_parameter_declaration(parameter))
    }

    /// Whether the parameter is the one that a reader would infer from the argument.
    fn is_natural(&mut self, parameter: &TemplateParameter<'a>, arg: Arg<'a>) -> Answer<'a, bool> {
        match (parameter.kind, arg) {
            (ParameterKind::Type(constraint), _) => Ok(constraint.is_none()),
            (_, Arg::Pack(elements)) => elements
                .first()
                .map_or(Ok(false), |&first| self.is_natural(parameter, first)),
            (ParameterKind::Value(ty), _) => {
                Ok(!ty.is_dependent && !parameter.is_instantiation_dependent && !is_deduced(ty))
            }
            (ParameterKind::Template(wanted), Arg::Template(&TemplateName::Decl(template))) => {
                let given = self.program.template_parameters(template)?;
                let wanted = self.as_outermost(wanted)?;
                let wanted = self.text_on_trial(|this| this.template_head(wanted))?;
                Ok(wanted == self.text_on_trial(|this| this.template_head(given))?)
            }
            (ParameterKind::Template(_), _) => Ok(false),
        }
    }

    /// The head of `template <class T, T> class X` as a template of a namespace would have it, one level less deep.
    fn as_outermost(&mut self, head: &[TemplateParameter<'a>]) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        let (store, mut lifted) = (self.program.store(), head.to_vec());
        for parameter in &mut lifted {
            match parameter.kind {
                ParameterKind::Value(ty) if let TypeKind::Param(own) = ty.kind => {
                    let depth = own.depth.saturating_sub(1);
                    parameter.kind = ParameterKind::Value(store.ty(TypeKind::Param(Param { depth, ..own })));
                }
                ParameterKind::Value(ty) if ty.is_dependent => {
                    self.unknown("cannot mangle a template's parameter of type {}", ty)?
                }
                _ => {}
            }
        }
        Ok(store.slice(&lifted))
    }
}

fn is_overloadable(template: Decl<'_>) -> bool {
    template.kind == DeclKind::FunctionTemplate && !template.class().is_some_and(|class| class.is_closure())
}

fn is_address(arg: Arg<'_>) -> bool {
    match arg {
        Arg::Value(constant) => constant.value.integer().is_none(),
        Arg::Pack(elements) => elements.iter().any(|&element| is_address(element)),
        _ => false,
    }
}

fn is_deduced(ty: Type<'_>) -> bool {
    matches!(ty.kind, TypeKind::Auto { .. } | TypeKind::Deduced(_))
        || ty.pointee().or(ty.referent()).is_some_and(is_deduced)
}
