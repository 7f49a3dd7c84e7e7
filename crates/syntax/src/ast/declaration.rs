//! Declarations, specifiers and declarators.

use bitflags::bitflags;
use usn_base::{Pos, Span, Symbol};

use super::{Expr, Name, Qualifier, TemplateArgument, TypeOrExpr};

/// A declaration after its template heads, which the index cuts off.
#[derive(Clone, Copy, Debug)]
pub enum Declaration<'a> {
    /// Variables, functions, typedefs, classes and enums. `using A = T` is here too, as the typedef that it means.
    Simple(SimpleDeclaration<'a>),
    Bindings(Bindings<'a>),
    Using(&'a [UsingDeclarator<'a>]),
    UsingNamespace(&'a Name<'a>),
    UsingEnum(&'a Name<'a>),
    NamespaceAlias {
        name: Symbol,
        at: Pos,
        target: &'a Name<'a>,
    },
    /// The inside of the parentheses, for `Parser::arguments`.
    StaticAssert(Span),
    /// The definition is for `Parser::expression`.
    Concept {
        name: Symbol,
        definition: Span,
    },
}

#[derive(Clone, Copy, Debug)]
pub struct SimpleDeclaration<'a> {
    pub specifiers: &'a Specifiers<'a>,
    pub declarators: &'a [InitDeclarator<'a>],
}

/// `auto [a, b] = e`.
#[derive(Clone, Copy, Debug)]
pub struct Bindings<'a> {
    pub specifiers: &'a Specifiers<'a>,
    /// It has only the `&` or `&&`.
    pub declarator: Declarator<'a>,
    pub names: &'a [(Symbol, Pos)],
    pub initializer: Option<Initializer>,
}

#[derive(Clone, Copy, Debug)]
pub struct UsingDeclarator<'a> {
    pub is_typename: bool,
    pub name: &'a Name<'a>,
    pub is_expansion: bool,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
    pub struct Keywords: u32 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        const TYPEDEF = 1 << 3;
        const STATIC = 1 << 4;
        const EXTERN = 1 << 5;
        const THREAD_LOCAL = 1 << 6;
        const MUTABLE = 1 << 7;
        const INLINE = 1 << 8;
        const VIRTUAL = 1 << 9;
        /// `explicit` with no condition.
        const EXPLICIT = 1 << 10;
        const FRIEND = 1 << 11;
        const CONSTEXPR = 1 << 12;
        const CONSTEVAL = 1 << 13;
        const CONSTINIT = 1 << 14;
        const OVERRIDE = 1 << 15;
        const FINAL = 1 << 16;
    }
}

/// One attribute in any syntax. `alignas(…)` and a calling-convention keyword are attributes named by the keyword.
#[derive(Clone, Copy, Debug)]
pub struct Attribute {
    pub namespace: Option<Symbol>,
    /// As written, with any underscores.
    pub name: Symbol,
    /// The inside of its parentheses.
    pub arguments: Option<Span>,
    pub at: Pos,
}

#[derive(Clone, Copy, Debug)]
pub struct Specifiers<'a> {
    pub keywords: Keywords,
    pub ty: TypeSpecifier<'a>,
    pub attributes: &'a [Attribute],
    /// The inside of `explicit(…)`.
    pub explicit_condition: Option<Span>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TypeSpecifier<'a> {
    /// A constructor, destructor, conversion function or deduction guide has none.
    None,
    /// The keywords of `unsigned long int`, in any order.
    Builtin(&'a [Symbol]),
    /// `_BitInt(N)`.
    BitInt {
        is_unsigned: bool,
        width: &'a Expr<'a>,
    },
    /// With or without `typename`.
    Named(&'a Name<'a>),
    Decltype(&'a Expr<'a>),
    Typeof(TypeOrExpr<'a>),
    Auto(Auto<'a>),
    /// A builtin that yields a type: `__underlying_type(T)`, `__remove_cv(T)`, `_Atomic(T)`. Also `T...[i]`, named `...`.
    Transform {
        name: Symbol,
        arguments: &'a [TemplateArgument<'a>],
    },
    /// A definition, an opaque declaration or an elaborated name.
    Tag(&'a Tag<'a>),
}

/// `auto` or `decltype(auto)`, perhaps after a concept.
#[derive(Clone, Copy, Debug)]
pub struct Auto<'a> {
    pub is_decltype: bool,
    pub constraint: Option<&'a Name<'a>>,
    pub at: Pos,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TagKey {
    Struct,
    Class,
    Union,
    Enum,
    ScopedEnum,
}

impl TagKey {
    pub fn is_enum(self) -> bool {
        matches!(self, Self::Enum | Self::ScopedEnum)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Tag<'a> {
    pub key: TagKey,
    /// The position of the key.
    pub at: Pos,
    pub name: Option<&'a Name<'a>>,
    /// Those after the key, and the GNU ones right after the closing brace.
    pub attributes: &'a [Attribute],
    pub is_final: bool,
    /// What follows the colon: for `Parser::bases`, or in an enum for `Parser::type_id`.
    pub bases: Option<Span>,
    /// The inside of the braces: for the index, or in an enum for `Parser::enumerators`.
    pub body: Option<Span>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Copy, Debug)]
pub struct BaseSpecifier<'a> {
    pub ty: &'a TypeId<'a>,
    pub access: Option<Access>,
    pub is_virtual: bool,
    pub is_expansion: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Enumerator {
    pub name: Symbol,
    pub at: Pos,
    /// For `Parser::expression`.
    pub value: Option<Span>,
}

#[derive(Clone, Copy, Debug)]
pub struct TypeId<'a> {
    pub specifiers: &'a Specifiers<'a>,
    pub declarator: Declarator<'a>,
    pub span: Span,
}

/// A declarator with its parentheses undone.
#[derive(Clone, Copy, Debug, Default)]
pub struct Declarator<'a> {
    pub name: Option<&'a Name<'a>>,
    /// In the order in which they apply to the specifiers' type: `*f(int)` is a pointer, then a function.
    pub derivations: &'a [Derivation<'a>],
    /// All those in and after the declarator, other than the ones after a `*` or `&`.
    pub attributes: &'a [Attribute],
    /// It has a `...`.
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Derivation<'a> {
    Pointer {
        qualifiers: Keywords,
        attributes: &'a [Attribute],
    },
    MemberPointer {
        class: &'a Qualifier<'a>,
        qualifiers: Keywords,
    },
    LvalueReference,
    RvalueReference,
    Array(Option<&'a Expr<'a>>),
    Function(&'a FunctionSuffix<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Debug, Default)]
pub enum RefQualifier {
    #[default]
    None,
    Lvalue,
    Rvalue,
}

#[derive(Clone, Copy, Debug, Default)]
pub enum Noexcept {
    #[default]
    Absent,
    /// `noexcept` or `throw()`.
    Always,
    /// For `Parser::expression`.
    If(Span),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FunctionSuffix<'a> {
    /// `(void)` is kept as its one parameter.
    pub parameters: &'a [Parameter<'a>],
    pub is_variadic: bool,
    /// The first parameter follows `this`.
    pub has_explicit_object: bool,
    pub qualifiers: Keywords,
    pub reference: RefQualifier,
    pub noexcept: Noexcept,
    pub trailing_return: Option<&'a TypeId<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct Parameter<'a> {
    /// Its declarator may have a name. Its span leaves out the default argument.
    pub ty: &'a TypeId<'a>,
    /// After the `=`: for `Parser::expression`, or in a template head for `Parser::template_argument`.
    pub default: Option<Span>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct InitDeclarator<'a> {
    pub declarator: Declarator<'a>,
    /// `override` and `final`.
    pub keywords: Keywords,
    /// The trailing requires-clause, for `Parser::expression`.
    pub requires: Option<Span>,
    /// For `Parser::expression`.
    pub bit_width: Option<Span>,
    pub initializer: Option<Initializer>,
    pub body: Option<&'a FunctionBody<'a>>,
    /// The position after the declarator, where its name comes into scope.
    pub end: Pos,
}

#[derive(Clone, Copy, Debug)]
pub enum Initializer {
    /// After the `=`, for `Parser::expression`. It may be a braced list.
    Equals(Span),
    /// The inside of the parentheses, for `Parser::arguments`.
    Parentheses(Span),
    /// With the braces, for `Parser::expression`.
    Braces(Span),
}

impl Initializer {
    pub fn span(self) -> Span {
        let (Self::Equals(span) | Self::Parentheses(span) | Self::Braces(span)) = self;
        span
    }
}

#[derive(Clone, Copy, Debug)]
pub enum FunctionBody<'a> {
    Defaulted,
    Deleted,
    /// `= 0`.
    Pure,
    Block {
        /// After the colon, for `Parser::member_initializers`.
        initializers: Option<Span>,
        /// The inside of the braces, for `Parser::block`.
        body: Span,
        /// Those of a function-try-block.
        handlers: &'a [super::Handler],
    },
}

#[derive(Clone, Copy, Debug)]
pub struct MemberInitializer<'a> {
    /// A member is given as a named type too; lookup tells them apart.
    pub target: &'a TypeId<'a>,
    pub initializer: Initializer,
    pub is_expansion: bool,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub struct TemplateParameter<'a> {
    pub name: Option<Symbol>,
    pub kind: TemplateParameterKind<'a>,
    pub is_pack: bool,
    /// After the `=`, for `Parser::template_argument`.
    pub default: Option<Span>,
    /// Without the default.
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum TemplateParameterKind<'a> {
    Type { constraint: Option<&'a Name<'a>> },
    Value(&'a TypeId<'a>),
    Template(&'a [TemplateParameter<'a>]),
}
