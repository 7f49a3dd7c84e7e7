//! The dependent expressions that nvcc writes otherwise than Clang.
//!
//! ```cpp
//! Int<Alias<T>::value>  // the class is named in full, whatever the source says: sr1n2TrIT_EE5value
//! Flag<wide<T>>         // a variable template loses its arguments: L_Z4wideE
//! Int<a::Alias::f(T())> // a namespace is named as in the source, and a class by its own name: clsr1a1SE1f…
//! ```

use usn_base::sym;
use usn_model::{
    Answer, Arg, Args, Builtin, Decl, DeclKind, Head, Level, Name, Symbolic, TemplateName, Type, TypeKind, Unresolved,
    Value,
};

use crate::name::Reach;
use crate::{Writer, Written};

impl<'a> Writer<'_, 'a> {
    /// The expression that nvcc writes in place of this one. Parentheses leave no trace.
    pub(crate) fn nvcc_form<'s>(&self, expression: &'s Symbolic<'a>) -> Answer<'a, &'s Symbolic<'a>> {
        match *expression {
            Symbolic::Grouped(inner) => self.nvcc_form(inner),
            _ => self.with_folded_constants(expression),
        }
    }

    /// Writes the expression, unless it is written as Clang does. Returns whether it did.
    pub(crate) fn nvcc_expression(&mut self, expression: &Symbolic<'a>) -> Answer<'a, bool> {
        match *expression {
            Symbolic::Unresolved(name) => self.nvcc_name(name)?,
            Symbolic::Call(callee, arguments) => self.enclosed(call_code(callee, self.forms.is_open), |this| {
                this.nvcc_callee(callee)?;
                // A function's argument is never folded.
                arguments.iter().try_for_each(|argument| match argument {
                    Symbolic::Entity(variable)
                        if variable.kind == DeclKind::Variable && variable.specializes.is_none() =>
                    {
                        this.entity(*variable)
                    }
                    _ => this.expression(argument),
                })
            })?,
            Symbolic::Construct {
                ty,
                arguments: [],
                is_braced,
            } if !ty.is_dependent && (ty.is_scalar() || ty.is_void()) => self.nvcc_zero(ty.bare(), is_braced)?,
            // Unless the type is known to be a class, this is read as a cast of the pattern.
            Symbolic::Construct {
                ty,
                arguments: [Symbolic::Expansion(pattern)],
                is_braced: false,
            } if !matches!(ty.kind, TypeKind::Class(_) | TypeKind::Specialization(..)) => {
                self.tagged("cv", ty)?;
                self.expression(pattern)?;
            }
            Symbolic::Construct { ty, arguments, .. } if ty.builtin().is_some() && arguments.len() == 1 => {
                self.tagged("cv", ty)?;
                self.expressions(arguments)?;
            }
            Symbolic::Cast(sym::STATIC_CAST, ty, operand) => {
                self.tagged("sc", ty)?;
                self.expression(operand)?;
            }
            Symbolic::Keyword(sym::GNU_ALIGNOF, Arg::Type(ty)) if ty.is_dependent => self.tagged("at", ty)?,
            Symbolic::Cast(_, ty, _) | Symbolic::Construct { ty, .. } if ty.is_reference() => self.unknown_to_nvcc()?,
            Symbolic::Entity(decl) if decl.kind == DeclKind::Field || decl.is_method() => self.unknown_to_nvcc()?,
            Symbolic::Entity(decl) if decl.kind == DeclKind::Variable && decl.specializes.is_some() => {
                self.unknown_to_nvcc()?
            }
            Symbolic::Concept(name, args) => self.nvcc_concept(name.concept, args)?,
            Symbolic::Builtin(..)
            | Symbolic::Requires { .. }
            | Symbolic::SizeofBoundPack { .. }
            | Symbolic::String(_)
            | Symbolic::This => self.unknown_to_nvcc()?,
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// `T{}` is a literal, and `void()` a cast of 0. So is `long()` in a `decltype`, but not in a template argument.
    fn nvcc_zero(&mut self, ty: Type<'a>, is_braced: bool) -> Written<'a> {
        if is_braced && (ty.is_integer() || ty.is_enum() || ty.is_pointer()) {
            return self.value(ty, Value::Integer(0), true);
        }
        if is_braced || !(ty.is_void() || ty.is(Builtin::Int) || ty.is_pointer()) {
            return self.unknown_to_nvcc();
        }
        self.tagged("cv", ty)?;
        self.put(if ty.is_void() { "Li0E" } else { "_E" });
        Ok(())
    }

    fn unknown_to_nvcc(&self) -> Written<'a> {
        self.unknown("cannot tell how nvcc mangles an expression in this signature", ())
    }

    /// nvcc spells a callee as it is written, also where Clang has resolved it.
    fn nvcc_callee(&mut self, callee: &Symbolic<'a>) -> Written<'a> {
        match *callee {
            // A member template of a dependent class loses the class.
            Symbolic::Unresolved(name) if name.arguments.is_some() && has_dependent_qualifier(name) => {
                self.base_name(name.name, name.arguments, false)
            }
            Symbolic::Unresolved(name) if matches!(name.name, Name::Identifier(_)) => self.nvcc_qualified_name(name),
            Symbolic::Grouped(inner) | Symbolic::Parenthesized(inner) => self.nvcc_callee(inner),
            Symbolic::Unresolved(_) | Symbolic::Entity(_) => self.unknown_to_nvcc(),
            _ => self.expression(callee),
        }
    }

    /// A concept loses its namespace. Its default arguments are spelled too, and those are not known here.
    fn nvcc_concept(&mut self, concept: Decl<'a>, args: Args<'a>) -> Written<'a> {
        let all = self.concept_arguments(concept, args)?;
        if self.forms.is_open {
            self.show(format_args!("#{};", concept.id));
        }
        self.base_name(concept.name, Some(all), false)
    }

    /// A name that is not called.
    fn nvcc_name(&mut self, name: &Unresolved<'a>) -> Written<'a> {
        match (name.head, name.arguments) {
            (Some(Head::Variable(template)), Some(args)) => self.variable_template(template, args),
            (_, Some(_)) => self.unknown_to_nvcc(),
            _ => self.nvcc_qualified_name(name),
        }
    }

    fn variable_template(&mut self, template: Decl<'a>, args: Args<'a>) -> Written<'a> {
        self.enclosed("L_Z", |this| match template.parent {
            Some(scope) if !this.is_unscoped(template) => this.enclosed("N", |this| {
                this.prefix(scope, Reach::Whole)?;
                this.unqualified_name(template, &[])
            }),
            Some(scope) => {
                this.prefix(scope, Reach::Whole)?;
                this.unqualified_name(template, &[])
            }
            None => this.unknown_to_nvcc(),
        })?;
        // Two uses with different arguments look alike, and are still two.
        if self.forms.is_open {
            self.template_args(None, args)?;
        }
        Ok(())
    }

    /// `<unresolved-name>`, with the class of a member spelled from the global namespace.
    fn nvcc_qualified_name(&mut self, name: &Unresolved<'a>) -> Written<'a> {
        let mut levels = Vec::new();
        match (name.head, name.qualifiers) {
            (Some(Head::Type { ty, level }), written) => {
                self.levels_of(ty, &mut levels)?;
                levels.extend(written.iter().skip(level + 1).map(|&level| Qualifier::Written(level)));
            }
            (_, [Level::Type(ty), ..]) if !ty.is_dependent => return self.unknown_to_nvcc(),
            (_, [Level::Type(_), ..]) => return self.unresolved_name(name, false),
            (Some(Head::Scopes(scopes)), _) => return self.name_in_scopes(name, scopes),
            (_, [] | [Level::Name(sym::STD, None)]) => return self.unresolved_name(name, false),
            // Without a head, a qualifier may be an alias for what is not known here.
            _ => return self.unknown_to_nvcc(),
        }
        match levels[..] {
            [Qualifier::Written(Level::Type(ty))] => self.tagged("sr", ty)?,
            [Qualifier::Written(Level::Type(_)), ..] => self.qualifiers_of_nvcc("srN", &levels)?,
            _ => self.qualifiers_of_nvcc("sr", &levels)?,
        }
        self.base_name(name.name, name.arguments, false)
    }

    /// A name whose qualifiers are not dependent. Two are one substitution if they lead to one scope.
    fn name_in_scopes(&mut self, name: &Unresolved<'a>, scopes: &[Decl<'a>]) -> Written<'a> {
        if let Some(innermost) = scopes.last().filter(|_| self.forms.is_open) {
            self.show(format_args!("#{};", innermost.id));
        } else {
            let level = |(&written, &scope): (&Level<'a>, &Decl<'a>)| match scope.kind {
                DeclKind::Namespace => Qualifier::Written(written),
                _ => Qualifier::of(scope),
            };
            let levels: Vec<_> = name.qualifiers.iter().zip(scopes).map(level).collect();
            self.put(if name.is_global { "gs" } else { "" });
            self.qualifiers_of_nvcc("sr", &levels)?;
        }
        self.base_name(name.name, name.arguments, false)
    }

    fn qualifiers_of_nvcc(&mut self, open: &str, levels: &[Qualifier<'a>]) -> Written<'a> {
        self.enclosed(open, |this| {
            levels.iter().try_for_each(|&level| match level {
                Qualifier::Written(level) => this.qualifier_level(level),
                Qualifier::Declared(decl, args) => {
                    this.unqualified_name(decl, &[])?;
                    args.map_or(Ok(()), |args| this.template_args(None, args))
                }
            })
        })
    }

    /// The qualifiers that name a class, outermost first.
    fn levels_of(&self, ty: Type<'a>, levels: &mut Vec<Qualifier<'a>>) -> Written<'a> {
        match ty.kind {
            TypeKind::Specialization(TemplateName::Decl(template), args) => {
                self.scopes_of(template, levels)?;
                levels.push(Qualifier::Declared(template, Some(args)));
            }
            TypeKind::Member {
                qualifier,
                name,
                arguments,
            } => {
                self.levels_of(qualifier, levels)?;
                levels.push(Qualifier::Written(Level::Name(name, arguments)));
            }
            TypeKind::Param(_) | TypeKind::Decltype(_) => levels.push(Qualifier::Written(Level::Type(ty))),
            _ => self.unknown_to_nvcc()?,
        }
        Ok(())
    }

    fn scopes_of(&self, decl: Decl<'a>, levels: &mut Vec<Qualifier<'a>>) -> Written<'a> {
        let mut scopes: Vec<_> = decl.ancestors().skip(1).filter(|it| it.parent.is_some()).collect();
        if scopes.iter().any(|scope| scope.is_function()) {
            return self.unknown_to_nvcc();
        }
        scopes.reverse();
        levels.extend(scopes.into_iter().map(Qualifier::of));
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum Qualifier<'a> {
    Written(Level<'a>),
    /// A namespace, a class or a class template, with its arguments.
    Declared(Decl<'a>, Option<Args<'a>>),
}

impl<'a> Qualifier<'a> {
    fn of(scope: Decl<'a>) -> Self {
        Self::Declared(scope, scope.specializes.map(|(_, args)| args))
    }
}

/// Parentheses around the name of a function of a namespace are shown, qualified or not. They keep no two types apart.
fn call_code(callee: &Symbolic<'_>, is_compared: bool) -> &'static str {
    let mut inner = callee;
    while let Symbolic::Grouped(next) | Symbolic::Parenthesized(next) = inner {
        inner = next;
    }
    let is_of_namespace = |name: &Unresolved<'_>| match name.head {
        Some(Head::Scopes(scopes)) => scopes.iter().all(|scope| scope.kind == DeclKind::Namespace),
        _ => !has_dependent_qualifier(name),
    };
    let is_shown = !std::ptr::eq(inner, callee) && matches!(inner, Symbolic::Unresolved(name) if is_of_namespace(name));
    if is_shown && !is_compared { "cp" } else { "cl" }
}

/// Whether it stands as a template argument without `X…E`.
pub(crate) fn is_variable_template(expression: &Symbolic<'_>) -> bool {
    matches!(expression, Symbolic::Unresolved(name) if matches!(name.head, Some(Head::Variable(_))))
}

pub(super) fn has_dependent_qualifier(name: &Unresolved<'_>) -> bool {
    if let Some(Head::Scopes(_)) = name.head {
        return false;
    }
    name.qualifiers.iter().any(|level| match *level {
        Level::Type(ty) => ty.is_dependent,
        Level::Name(_, args) => args.is_some_and(usn_model::any_dependent),
    })
}
