//! What goes into the grammar and what comes out. The grammar's `extern` block gives each token's spelling.

use usn_base::{Operator, Pos, Span, Symbol};

use crate::ast::{
    Attribute, BaseSpecifier, CastKind, Declaration, Enumerator, Expr, ExprKind, FunctionSuffix, Keywords, Lambda,
    MemberInitializer, Name, Noexcept, Parameter, Qualifier, Requirement, Stmt, TagKey, TemplateArgument,
    TemplateParameter, TypeId,
};

/// A token between its first position and the one after its last.
pub(crate) type Terminal<'a> = (Pos, Token<'a>, Pos);

#[derive(Clone, Copy, Debug)]
pub enum Token<'a> {
    Goal(Goal),
    /// A punctuator or keyword that stands for itself.
    Plain(Symbol),

    Name(&'a Name<'a>),
    /// The name of a function that has no type before it.
    SpecialName(&'a Name<'a>),
    MemberPointer(&'a Qualifier<'a>),
    Label,
    Literal(Symbol),
    Strings,
    Primary(&'a ExprKind<'a>),
    /// The type of a functional cast, a named cast or a new-expression.
    Type(&'a TypeId<'a>),
    Cast(CastKind),
    Fold(Operator),
    CompoundAssignment(Operator),
    ComplexPart(Symbol),
    Builtin(Symbol),
    Transform(Symbol),
    Cv(Keywords),
    Specifier(Keywords),
    Noexcept(Noexcept),
    TagKey(TagKey),
    TagFinal,
    Attributes(&'a [Attribute]),
    TagAttributes(&'a [Attribute]),
    LaunchOpen,
    LaunchClose,

    // Groups that are already parsed.
    TypeInParentheses(&'a TypeId<'a>),
    BuiltinArguments(&'a [TemplateArgument<'a>]),
    Operand(&'a Expr<'a>),
    Placement(&'a [&'a Expr<'a>]),
    Required(&'a Expr<'a>),
    Parameters(&'a FunctionSuffix<'a>),
    TemplateParameters(&'a [TemplateParameter<'a>]),
    Bound(Option<&'a Expr<'a>>),
    /// An array designator's index, or one end of its range.
    Index(&'a Expr<'a>),

    // Text that stays unparsed, without the brackets or the token that introduce it.
    Text(Span),
    Parentheses(Span),
    Braces(Span),
    Members(Span),
    Equals(Span),
    Bases(Span),
    Width(Span),
    MemberInitializers(Span),
    Requires(Span),
    Explicit(Span),
    Asm,
}

macro_rules! goals {
    ($($goal:ident($tree:ty) = $description:literal,)*) => {
        /// What a parse is to find.
        #[derive(Clone, Copy, Debug)]
        pub enum Goal { $($goal,)* }

        pub enum Tree<'a> { $($goal($tree),)* }

        impl Goal {
            pub(crate) fn description(self) -> &'static str {
                match self { $(Self::$goal => $description,)* }
            }
        }

        /// The tree that one goal yields.
        pub(crate) trait Wanted<'a>: Sized {
            const GOAL: Goal;

            fn from_tree(tree: Tree<'a>) -> Self;
        }

        $(impl<'a> Wanted<'a> for $tree {
            const GOAL: Goal = Goal::$goal;

            fn from_tree(tree: Tree<'a>) -> Self {
                let Tree::$goal(tree) = tree else { unreachable!("the start rule pairs each goal with its tree") };
                tree
            }
        })*
    };
}

goals! {
    Declaration(&'a Declaration<'a>) = "a declaration",
    TypeId(&'a TypeId<'a>) = "a type",
    Parameter(Parameter<'a>) = "a parameter",
    TypeParameter(&'a TemplateParameter<'a>) = "a template parameter",
    Bases(&'a [BaseSpecifier<'a>]) = "a list of base classes",
    Enumerators(&'a [Enumerator]) = "a list of enumerators",
    MemberInitializers(&'a [MemberInitializer<'a>]) = "a list of member initializers",
    Expression(&'a Expr<'a>) = "an expression",
    Arguments(&'a [&'a Expr<'a>]) = "a list of arguments",
    Lambda(&'a Lambda<'a>) = "a lambda",
    Requirement(Requirement<'a>) = "a requirement",
    Block(&'a [Stmt<'a>]) = "a statement",
}
