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
    /// `a ?: c` has no `then`.
    Conditional {
        condition: &'a Expr<'a>,
        then: Option<&'a Expr<'a>>,
        otherwise: &'a Expr<'a>,
    },
    Call {
        callee: &'a Expr<'a>,
        arguments: &'a [&'a Expr<'a>],
    },
    /// `callee<<<configuration>>>(arguments)`.
    Launch {
        callee: &'a Expr<'a>,
        configuration: &'a [&'a Expr<'a>],
        arguments: &'a [&'a Expr<'a>],
    },
    Member {
        object: &'a Expr<'a>,
        is_arrow: bool,
        name: &'a Name<'a>,
    },
    /// `T(arguments)` or `T{arguments}`; also the compound literal `(T){arguments}`.
    Construct {
        ty: &'a TypeId<'a>,
        arguments: &'a [&'a Expr<'a>],
        is_braced: bool,
    },
    Cast {
        kind: CastKind,
        ty: &'a TypeId<'a>,
        operand: &'a Expr<'a>,
    },
    Braced(&'a [&'a Expr<'a>]),
    /// `.field = value` or `.field{…}` in a braced list.
    Designated(Symbol, &'a Expr<'a>),
    /// `pattern...` in a list.
    Expansion(&'a Expr<'a>),
    /// `(left op ... op right)`; a unary fold lacks one side.
    Fold {
        operator: Operator,
        left: Option<&'a Expr<'a>>,
        right: Option<&'a Expr<'a>>,
    },
    Sizeof(TypeOrExpr<'a>),
    Alignof(TypeOrExpr<'a>),
    SizeofPack(Symbol, Pos),
    Typeid(TypeOrExpr<'a>),
    Noexcept(&'a Expr<'a>),
    New(&'a New<'a>),
    Delete {
        is_array: bool,
        is_global: bool,
        operand: &'a Expr<'a>,
    },
    Throw(Option<&'a Expr<'a>>),
    /// `co_yield`; `co_await` is a prefix operator.
    Yield(&'a Expr<'a>),
    Lambda(&'a Lambda<'a>),
    Requires {
        parameters: &'a [Parameter<'a>],
        requirements: &'a [Requirement<'a>],
    },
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
    /// C11's `_Generic`.
    Generic {
        controlling: &'a Expr<'a>,
        associations: &'a [Association<'a>],
    },
    /// GNU `({ … })`: the inside of the braces, for `Parser::block`.
    Statements(Span),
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
    /// A simple or a compound requirement.
    Expression {
        expression: &'a Expr<'a>,
        is_noexcept: bool,
        constraint: Option<&'a Name<'a>>,
    },
    Type(&'a TypeId<'a>),
    Nested(&'a Expr<'a>),
}
