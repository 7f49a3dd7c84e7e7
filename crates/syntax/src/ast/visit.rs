//! Walking a syntax tree. A visitor overrides the nodes it cares for, and calls the matching `walk_*` to go deeper.

use usn_base::Span;

use super::{
    Attribute, Declarator, Delete, Derivation, Expr, ExprKind, FunctionSuffix, Id, Initializer, Lambda, Name, Noexcept,
    Parameter, Qualifier, QualifierKind, Requirement, Specifiers, TemplateArgument, TypeId, TypeOrExpr, TypeSpecifier,
};

pub trait Visitor<'a> {
    fn expr(&mut self, expr: &'a Expr<'a>) {
        walk_expr(self, expr);
    }

    fn type_id(&mut self, ty: &'a TypeId<'a>) {
        walk_type_id(self, ty);
    }

    /// A name that is used. The name that a declarator declares is not visited.
    fn name(&mut self, name: &'a Name<'a>) {
        walk_name(self, name);
    }

    fn qualifier(&mut self, qualifier: &'a Qualifier<'a>) {
        walk_qualifier(self, qualifier);
    }

    fn template_argument(&mut self, argument: &'a TemplateArgument<'a>) {
        walk_template_argument(self, argument);
    }

    /// Text that the tree holds as tokens: a body, an initializer, a clause, the arguments of an attribute.
    fn unparsed(&mut self, _span: Span) {}
}

#[usn_base::recursive]
pub fn walk_expr<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, expr: &'a Expr<'a>) {
    match expr.kind {
        ExprKind::Literal(_) | ExprKind::Strings | ExprKind::This | ExprKind::SizeofPack(..) => {}
        ExprKind::Name(name) => visitor.name(name),
        ExprKind::Parenthesized(operand)
        | ExprKind::Prefix(_, operand)
        | ExprKind::Postfix(_, operand)
        | ExprKind::Designated(_, operand)
        | ExprKind::Expansion(operand)
        | ExprKind::Noexcept(operand)
        | ExprKind::Delete(&Delete { operand, .. })
        | ExprKind::Yield(operand) => visitor.expr(operand),
        ExprKind::Binary(_, left, right) => each(visitor, &[left, right]),
        ExprKind::Indexed { first, last, value } => each(visitor, [first].iter().chain(&last).chain([&value])),
        ExprKind::Conditional(it) => each(visitor, [it.condition].iter().chain(&it.then).chain([&it.otherwise])),
        ExprKind::Call { callee, arguments } => each(visitor, [callee].iter().chain(arguments)),
        ExprKind::Launch(it) => each(visitor, [it.callee].iter().chain(it.configuration).chain(it.arguments)),
        ExprKind::Member { object, name, .. } => {
            visitor.expr(object);
            visitor.name(name);
        }
        ExprKind::Construct(construct) => {
            visitor.type_id(construct.ty);
            each(visitor, construct.arguments);
        }
        ExprKind::Cast { ty, operand, .. } | ExprKind::Offsetof { ty, member: operand } => {
            visitor.type_id(ty);
            visitor.expr(operand);
        }
        ExprKind::Braced(elements) => each(visitor, elements),
        ExprKind::Fold(fold) => each(visitor, fold.left.iter().chain(&fold.right)),
        ExprKind::Sizeof(operand) | ExprKind::Alignof(operand) | ExprKind::Typeid(operand) => {
            walk_type_or_expr(visitor, operand);
        }
        ExprKind::New(new) => {
            each(visitor, new.placement);
            visitor.type_id(new.ty);
            each(visitor, new.arguments.unwrap_or_default());
        }
        ExprKind::Throw(operand) => each(visitor, &operand),
        ExprKind::Lambda(lambda) => walk_lambda(visitor, lambda),
        ExprKind::Requires(requires) => {
            walk_parameters(visitor, requires.parameters);
            for &requirement in requires.requirements {
                walk_requirement(visitor, requirement);
            }
        }
        ExprKind::Builtin { arguments, .. } => walk_arguments(visitor, Some(arguments)),
        ExprKind::Generic(generic) => {
            visitor.expr(generic.controlling);
            for association in generic.associations {
                association.ty.into_iter().for_each(|ty| visitor.type_id(ty));
                visitor.expr(association.value);
            }
        }
        ExprKind::Statements(body) => visitor.unparsed(body),
    }
}

#[usn_base::recursive]
pub fn walk_type_id<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, ty: &'a TypeId<'a>) {
    walk_specifiers(visitor, ty.specifiers);
    walk_declarator(visitor, &ty.declarator);
}

pub fn walk_name<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, name: &'a Name<'a>) {
    if let Some(qualifier) = name.qualifier {
        visitor.qualifier(qualifier);
    }
    if let Id::Conversion(ty) = name.id {
        visitor.type_id(ty);
    }
    walk_arguments(visitor, name.arguments);
}

#[usn_base::recursive]
pub fn walk_qualifier<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, qualifier: &'a Qualifier<'a>) {
    if let Some(parent) = qualifier.parent {
        visitor.qualifier(parent);
    }
    match qualifier.kind {
        QualifierKind::Global => {}
        QualifierKind::Named { arguments, .. } => walk_arguments(visitor, arguments),
        QualifierKind::Decltype(operand) => visitor.expr(operand),
    }
}

pub fn walk_template_argument<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, argument: &'a TemplateArgument<'a>) {
    walk_type_or_expr(visitor, argument.value);
}

pub fn walk_specifiers<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, specifiers: &Specifiers<'a>) {
    walk_attributes(visitor, specifiers.attributes);
    match specifiers.ty {
        TypeSpecifier::None | TypeSpecifier::Builtin(_) => {}
        TypeSpecifier::BitInt { width: operand, .. } | TypeSpecifier::Decltype(operand) => visitor.expr(operand),
        TypeSpecifier::Named(name) => visitor.name(name),
        TypeSpecifier::Auto(auto) => auto.constraint.into_iter().for_each(|name| visitor.name(name)),
        TypeSpecifier::Typeof(operand) => walk_type_or_expr(visitor, operand),
        TypeSpecifier::Transform { arguments, .. } => walk_arguments(visitor, Some(arguments)),
        TypeSpecifier::Tag(tag) => {
            tag.name.into_iter().for_each(|name| visitor.name(name));
            spans(visitor, [tag.bases, tag.body]);
        }
    }
}

pub fn walk_declarator<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, declarator: &Declarator<'a>) {
    walk_attributes(visitor, declarator.attributes);
    for derivation in declarator.derivations {
        match *derivation {
            Derivation::Pointer { attributes, .. } => walk_attributes(visitor, attributes),
            Derivation::MemberPointer { class, .. } => visitor.qualifier(class),
            Derivation::LvalueReference | Derivation::RvalueReference => {}
            Derivation::Array(bound) => each(visitor, &bound),
            Derivation::Function(function) => walk_function(visitor, function),
        }
    }
}

fn walk_function<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, function: &FunctionSuffix<'a>) {
    walk_parameters(visitor, function.parameters);
    if let Noexcept::If(condition) = function.noexcept {
        visitor.unparsed(condition);
    }
    if let Some(ty) = function.trailing_return {
        visitor.type_id(ty);
    }
}

fn walk_parameters<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, parameters: &[Parameter<'a>]) {
    for parameter in parameters {
        visitor.type_id(parameter.ty);
        spans(visitor, [parameter.default]);
    }
}

/// The captures and the template parameters are given as text.
fn walk_lambda<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, lambda: &Lambda<'a>) {
    for capture in lambda.captures {
        visitor.unparsed(
            capture
                .initializer
                .map_or(Span::new(capture.at, capture.at + 1), Initializer::span),
        );
    }
    for parameter in lambda.template_parameters {
        spans(visitor, [Some(parameter.span), parameter.default]);
    }
    walk_function(visitor, lambda.function);
    spans(visitor, [lambda.template_requires, lambda.requires, Some(lambda.body)]);
}

fn walk_requirement<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, requirement: Requirement<'a>) {
    match requirement {
        Requirement::Expression(required) => {
            visitor.expr(required.expression);
            required.constraint.into_iter().for_each(|name| visitor.name(name));
        }
        Requirement::Type(ty) => visitor.type_id(ty),
        Requirement::Nested(constraint) => visitor.expr(constraint),
    }
}

fn walk_type_or_expr<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, operand: TypeOrExpr<'a>) {
    match operand {
        TypeOrExpr::Type(ty) => visitor.type_id(ty),
        TypeOrExpr::Expr(expr) => visitor.expr(expr),
    }
}

fn walk_arguments<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, arguments: Option<&'a [TemplateArgument<'a>]>) {
    arguments
        .into_iter()
        .flatten()
        .for_each(|argument| visitor.template_argument(argument));
}

fn walk_attributes<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, attributes: &[Attribute]) {
    spans(visitor, attributes.iter().map(|attribute| attribute.arguments));
}

fn each<'e, 'a: 'e, V: Visitor<'a> + ?Sized>(visitor: &mut V, exprs: impl IntoIterator<Item = &'e &'a Expr<'a>>) {
    exprs.into_iter().for_each(|expr| visitor.expr(expr));
}

fn spans<'a, V: Visitor<'a> + ?Sized>(visitor: &mut V, spans: impl IntoIterator<Item = Option<Span>>) {
    spans.into_iter().flatten().for_each(|span| visitor.unparsed(span));
}
