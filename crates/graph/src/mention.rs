//! The declarations that a type or a template argument spells directly.

use rustc_hash::FxHashSet;
use usn_model::{
    AddressBase, Arg, Args, Bound, Constant, Decl, FunctionType, Level, Name, Symbolic, SymbolicRequirement,
    TemplateName, Throwing, Type, TypeKind, Unresolved, Value,
};

#[derive(Clone, Copy)]
pub(crate) struct Mention<'a> {
    pub decl: Decl<'a>,
    /// What a dependent expression mentions has no bearing on linkage.
    pub is_in_expression: bool,
}

/// Collects mentions, in the order of spelling.
#[derive(Default)]
pub(crate) struct Mentions<'a> {
    pub found: Vec<Mention<'a>>,
    seen: FxHashSet<Type<'a>>,
    expression_depth: u32,
}

impl<'a> Mentions<'a> {
    pub fn decl(&mut self, decl: Decl<'a>) {
        self.found.push(Mention {
            decl,
            is_in_expression: self.expression_depth > 0,
        });
    }

    #[usn_base::recursive]
    pub fn ty(&mut self, ty: Type<'a>) {
        if ty.builtin().is_some() || !self.seen.insert(ty.bare()) {
            return;
        }
        match ty.kind {
            TypeKind::Builtin(_) | TypeKind::BitInt { .. } | TypeKind::Opaque(_) | TypeKind::Param(_) => {}
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.decl(decl),
            TypeKind::Pointer(inner)
            | TypeKind::LvalueReference(inner)
            | TypeKind::RvalueReference(inner)
            | TypeKind::Complex(inner)
            | TypeKind::Atomic(inner)
            | TypeKind::Expansion(inner) => self.ty(inner),
            TypeKind::MemberPointer { class, pointee } => self.types(&[class, pointee]),
            TypeKind::Array(element, length) | TypeKind::Vector { element, length, .. } => {
                if let Bound::Dependent(length) = length {
                    self.expression(length);
                }
                self.ty(element);
            }
            TypeKind::Function(function) => self.function(function),
            TypeKind::Auto { constraint, .. } => self.constraint(constraint),
            TypeKind::Deduced(name) => self.template(name),
            TypeKind::Specialization(name, args) => {
                self.template(name);
                self.args(args);
            }
            TypeKind::Member {
                qualifier, arguments, ..
            } => {
                self.ty(qualifier);
                self.args(arguments.unwrap_or_default());
            }
            TypeKind::Decltype(operand) => self.expression(operand),
            TypeKind::Transform(_, args) | TypeKind::SubstitutedPack(args) => self.args(args),
        }
    }

    pub fn types(&mut self, types: &[Type<'a>]) {
        types.iter().for_each(|&ty| self.ty(ty));
    }

    pub fn args(&mut self, args: &[Arg<'a>]) {
        for &arg in args {
            match arg {
                Arg::Type(ty) => self.ty(ty),
                Arg::Value(constant) => self.constant(constant),
                Arg::Template(name) => self.template(*name),
                Arg::Pack(elements) => self.args(elements),
                Arg::Symbolic(expression) => self.expression(expression),
            }
        }
    }

    fn function(&mut self, function: &FunctionType<'a>) {
        if let Throwing::Unless(condition) = function.throwing {
            self.expression(condition);
        }
        self.ty(function.result);
        self.types(function.parameters);
    }

    fn template(&mut self, name: TemplateName<'a>) {
        match name {
            TemplateName::Decl(decl) => self.decl(decl),
            TemplateName::Member(qualifier, _) => self.ty(qualifier),
            TemplateName::Param(_) => {}
        }
    }

    fn constraint(&mut self, constraint: Option<(Decl<'a>, Args<'a>)>) {
        self.args(constraint.map(|(_, args)| args).unwrap_or_default());
    }

    fn constant(&mut self, constant: &Constant<'a>) {
        self.ty(constant.ty);
        self.value(constant.value);
    }

    fn value(&mut self, value: Value<'a>) {
        match value {
            Value::Integer(_) | Value::Float(_) | Value::Wide(_) | Value::Null | Value::Indeterminate => {}
            Value::Member(member) => self.decl(member),
            Value::Aggregate(elements) => elements.iter().for_each(|&element| self.value(element)),
            Value::Union(_, value) => self.value(*value),
            Value::Address(address) => match address.base {
                AddressBase::Decl(decl) => self.decl(decl),
                AddressBase::Object(object) => self.constant(object),
                AddressBase::String(_) | AddressBase::TypeInfo(_) => {}
            },
        }
    }

    fn expressions(&mut self, expressions: &[&Symbolic<'a>]) {
        expressions.iter().for_each(|expression| self.expression(expression));
    }

    #[usn_base::recursive]
    fn expression(&mut self, expression: &Symbolic<'a>) {
        self.expression_depth += 1;
        match *expression {
            Symbolic::Param(_)
            | Symbolic::FunctionParameter { .. }
            | Symbolic::This
            | Symbolic::SizeofBoundPack { .. }
            | Symbolic::Opaque(_) => {}
            Symbolic::Constant(constant) => self.constant(constant),
            Symbolic::String(ty) => self.ty(ty),
            Symbolic::Entity(decl) => self.decl(decl),
            Symbolic::Unresolved(name) => self.unresolved(name),
            Symbolic::Member { object, member, .. } => {
                self.expression(object);
                self.unresolved(member);
            }
            Symbolic::Prefix(_, operand)
            | Symbolic::Postfix(_, operand)
            | Symbolic::Designated(_, operand)
            | Symbolic::Expansion(operand)
            | Symbolic::Parenthesized(operand)
            | Symbolic::Grouped(operand)
            | Symbolic::Inexact(operand)
            | Symbolic::Delete { operand, .. } => self.expression(operand),
            Symbolic::Binary(_, left, right) => self.expressions(&[left, right]),
            Symbolic::Conditional(test, then, otherwise) => self.expressions(&[test, then, otherwise]),
            Symbolic::Call(callee, arguments) => {
                self.expression(callee);
                self.expressions(arguments);
            }
            Symbolic::Construct { ty, arguments, .. } => {
                self.ty(ty);
                self.expressions(arguments);
            }
            Symbolic::Cast(_, ty, operand) => self.args(&[Arg::Type(ty), Arg::Symbolic(operand)]),
            Symbolic::Braced(elements) => self.expressions(elements),
            Symbolic::Fold { left, right, .. } => left.into_iter().chain(right).for_each(|side| self.expression(side)),
            Symbolic::Keyword(_, operand) | Symbolic::Template(operand) => self.args(&[operand]),
            Symbolic::SizeofPack(args) | Symbolic::Builtin(_, args) | Symbolic::Concept(_, args) => self.args(args),
            Symbolic::New {
                placement,
                ty,
                arguments,
                ..
            } => {
                self.expressions(placement);
                self.ty(ty);
                self.expressions(arguments.unwrap_or_default());
            }
            Symbolic::Requires {
                parameters,
                requirements,
            } => {
                self.types(parameters);
                requirements
                    .iter()
                    .for_each(|&requirement| self.requirement(requirement));
            }
        }
        self.expression_depth -= 1;
    }

    fn requirement(&mut self, requirement: SymbolicRequirement<'a>) {
        match requirement {
            SymbolicRequirement::Expression {
                expression, constraint, ..
            } => {
                self.expression(expression);
                self.constraint(constraint);
            }
            SymbolicRequirement::Type(ty) => self.ty(ty),
            SymbolicRequirement::Nested(expression) => self.expression(expression),
        }
    }

    fn unresolved(&mut self, name: &Unresolved<'a>) {
        for &level in name.qualifiers {
            match level {
                Level::Type(ty) => self.ty(ty),
                Level::Name(_, args) => self.args(args.unwrap_or_default()),
            }
        }
        if let Name::ConversionTo(ty) = name.name {
            self.ty(ty);
        }
        self.args(name.arguments.unwrap_or_default());
    }
}
