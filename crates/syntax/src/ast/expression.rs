//! Expressions.

use usn_base::{Operator, Pos, Span, Symbol};

use super::{
    Attribute, FunctionSuffix, Initializer, Keywords, Name, Parameter, TemplateArgument, TemplateParameter, TypeId,
    TypeOrExpr,
};

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// A number, a character, `true`, `false`, `nullptr` or `__null`; or `consteval`, as the condition of an `if`.
    Literal(Symbol),
    /// Adjacent string literals: every token of the span.
    Strings,
    This,
    /// Also a concept-id.
    Name(&'a Name<'a>),
    Parenthesized(&'a Expr<'a>),
    Prefix(Operator, &'a Expr<'a>),
    Postfix(Operator, &'a Expr<'a>),
    /// Also assignment, the comma, `.*`, `->*`, and `a[b]` as [`Operator::Index`].
    Binary(Operator, &'a Expr<'a>, &'a Expr<'a>),
    Conditional(&'a Conditional<'a>),
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [&'a Expr<'a>],
    },
    Launch(&'a Launch<'a>),
    Member {
        object: &'a Expr<'a>,
        is_arrow: bool,
        name: &'a Name<'a>,
    },
    Construct(&'a Construct<'a>),
    Cast {
        kind: CastKind,
        ty: &'a TypeId<'a>,
        operand: &'a Expr<'a>,
    },
    Braced(&'a [&'a Expr<'a>]),
    /// `.field = value` or `.field{…}` in a braced list. In `.a.b = 1` the value is designated in turn.
    Designated(Symbol, &'a Expr<'a>),
    /// \[C99\] `[first] = value` in a braced list, or \[GNU\] `[first ... last] = value`.
    Indexed {
        first: &'a Expr<'a>,
        last: Option<&'a Expr<'a>>,
        value: &'a Expr<'a>,
    },
    /// `pattern...` in a list.
    Expansion(&'a Expr<'a>),
    Fold(&'a Fold<'a>),
    Sizeof(TypeOrExpr<'a>),
    Alignof(TypeOrExpr<'a>),
    SizeofPack(Symbol, Pos),
    Typeid(TypeOrExpr<'a>),
    Noexcept(&'a Expr<'a>),
    New(&'a New<'a>),
    Delete(&'a Delete<'a>),
    Throw(Option<&'a Expr<'a>>),
    /// `co_yield`; `co_await` is a prefix operator.
    Yield(&'a Expr<'a>),
    Lambda(&'a Lambda<'a>),
    Requires(&'a Requires<'a>),
    /// A builtin whose arguments may be types: a type trait, `__builtin_bit_cast`, `__builtin_va_arg`,
    /// `__builtin_unique_stable_name`. `__real__ x` and `__imag__ x` are here, named by the keyword.
    Builtin {
        name: Symbol,
        arguments: &'a [TemplateArgument<'a>],
    },
    /// The member is a name with `.` and `[]` applied to it.
    Offsetof {
        ty: &'a TypeId<'a>,
        member: &'a Expr<'a>,
    },
    Generic(&'a Generic<'a>),
    /// GNU `({ … })`: the inside of the braces, for `Parser::block`.
    Statements(Span),
}

#[derive(Clone, Copy, Debug)]
pub struct Conditional<'a> {
    pub condition: &'a Expr<'a>,
    /// `a ?: c` has none.
    pub then: Option<&'a Expr<'a>>,
    pub otherwise: &'a Expr<'a>,
}

/// `callee<<<configuration>>>(arguments)`.
#[derive(Clone, Copy, Debug)]
pub struct Launch<'a> {
    pub callee: &'a Expr<'a>,
    pub configuration: &'a [&'a Expr<'a>],
    pub arguments: &'a [&'a Expr<'a>],
}

/// `T(arguments)` or `T{arguments}`; also the compound literal `(T){arguments}`.
#[derive(Clone, Copy, Debug)]
pub struct Construct<'a> {
    pub ty: &'a TypeId<'a>,
    pub arguments: &'a [&'a Expr<'a>],
    pub is_braced: bool,
}

/// `(left op ... op right)`; a unary fold lacks one side.
#[derive(Clone, Copy, Debug)]
pub struct Fold<'a> {
    pub operator: Operator,
    pub left: Option<&'a Expr<'a>>,
    pub right: Option<&'a Expr<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Delete<'a> {
    pub is_array: bool,
    pub is_global: bool,
    pub operand: &'a Expr<'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Requires<'a> {
    pub parameters: &'a [Parameter<'a>],
    pub requirements: &'a [Requirement<'a>],
}

/// C11's `_Generic`.
#[derive(Clone, Copy, Debug)]
pub struct Generic<'a> {
    pub controlling: &'a Expr<'a>,
    pub associations: &'a [Association<'a>],
}

#[derive(Clone, Copy, Debug)]
pub struct Association<'a> {
    /// None for `default`.
    pub ty: Option<&'a TypeId<'a>>,
    pub value: &'a Expr<'a>,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CastKind {
    CStyle,
    Static,
    Const,
    Reinterpret,
    Dynamic,
}

#[derive(Clone, Copy, Debug)]
pub struct New<'a> {
    pub is_global: bool,
    pub placement: &'a [&'a Expr<'a>],
    /// For `new T[n]` the last derivation is the array, with a bound that need not be constant.
    pub ty: &'a TypeId<'a>,
    pub arguments: Option<&'a [&'a Expr<'a>]>,
    pub is_braced: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum CaptureDefault {
    None,
    Copy,
    Reference,
}

#[derive(Clone, Copy, Debug)]
pub struct Lambda<'a> {
    /// The position of the `[`.
    pub at: Pos,
    pub default: CaptureDefault,
    pub captures: &'a [Capture],
    pub template_parameters: &'a [TemplateParameter<'a>],
    /// The requires-clause after the template parameters, for `Parser::expression`.
    pub template_requires: Option<Span>,
    /// Empty when the lambda has no parentheses.
    pub function: &'a FunctionSuffix<'a>,
    /// The trailing requires-clause, for `Parser::expression`.
    pub requires: Option<Span>,
    pub keywords: Keywords,
    pub attributes: &'a [Attribute],
    /// The inside of the braces, for `Parser::block`.
    pub body: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct Capture {
    /// [`sym::THIS`](usn_base::sym::THIS) for `this`, which is by reference, and for `*this`, which is not.
    pub name: Symbol,
    pub at: Pos,
    pub by_reference: bool,
    pub is_pack: bool,
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Copy, Debug)]
pub enum Requirement<'a> {
    Expression(ExprRequirement<'a>),
    Type(&'a TypeId<'a>),
    Nested(&'a Expr<'a>),
}

/// A simple or a compound requirement.
#[derive(Clone, Copy, Debug)]
pub struct ExprRequirement<'a> {
    pub expression: &'a Expr<'a>,
    pub is_noexcept: bool,
    pub constraint: Option<&'a Name<'a>>,
}
