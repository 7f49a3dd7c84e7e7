//! Typed expressions, with every conversion and call spelled out. Unevaluated operands are gone.

use usn_base::{Operator, Pos, Symbol};

use crate::{Decl, StmtId, Type, Value};

pub type Exprs<'a> = &'a [&'a Expr<'a>];

#[derive(Clone, Copy, Debug)]
pub struct Expr<'a> {
    pub kind: ExprKind<'a>,
    /// Never a reference.
    pub ty: Type<'a>,
    pub category: Category,
    pub at: Pos,
}

/// A prvalue initializes an object; a glvalue designates one. A reference is always initialized by a glvalue.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Category {
    Prvalue,
    Lvalue,
    Xvalue,
}

#[derive(Clone, Copy, Debug)]
pub enum ExprKind<'a> {
    /// For a glvalue, an address.
    Constant(&'a Value<'a>),
    /// An integer literal 0 or `__null`, which also converts to a pointer.
    NullLiteral,
    /// The code units with the terminator. As a prvalue it initializes an array, which may be longer.
    String(&'a [u32]),
    /// The object, or what it refers to. In a lambda, a captured variable is still named by its own declaration.
    /// A structured binding is replaced by what it stands for.
    Variable(Decl<'a>),
    Function(Decl<'a>),
    /// In a lambda, that of the enclosing member function.
    This,
    /// A field of a glvalue of the field's own class; for a reference field, what it refers to.
    Field(&'a Expr<'a>, Decl<'a>),
    /// `object.*pointer`, for data.
    PointerToMember(&'a Expr<'a>, &'a Expr<'a>),
    /// A lane of a vector, or a part of a complex number.
    Lane(&'a Expr<'a>, &'a Expr<'a>),
    Convert(Conversion<'a>, &'a Expr<'a>),
    Dereference(&'a Expr<'a>),
    AddressOf(&'a Expr<'a>),
    /// `+`, `-`, `~` or `!`, on an operand of the result's type.
    Unary(Operator, &'a Expr<'a>),
    /// `++` or `--`.
    IncDec {
        is_increment: bool,
        is_postfix: bool,
        operand: &'a Expr<'a>,
    },
    /// Built in, on converted operands. In pointer arithmetic the pointer is on the left; `a[i]` is `*(a + i)`.
    /// Also `&&`, `||` and the comma. `<=>` yields a class with one integer field: -1, 0, 1, or 2 if unordered.
    Binary(Operator, &'a Expr<'a>, &'a Expr<'a>),
    Assign(&'a Expr<'a>, &'a Expr<'a>),
    /// `left op= right`: the left value is converted to `through`, and the result back.
    CompoundAssign {
        operator: Operator,
        through: Type<'a>,
        left: &'a Expr<'a>,
        right: &'a Expr<'a>,
    },
    Conditional(&'a Expr<'a>, &'a Expr<'a>, &'a Expr<'a>),
    /// The object is a glvalue of the function's own class. There is an argument for every parameter.
    Call {
        function: Decl<'a>,
        object: Option<&'a Expr<'a>>,
        arguments: Exprs<'a>,
        is_qualified: bool,
    },
    /// Through a pointer to a function, or with an object, through a pointer to a member function.
    IndirectCall {
        pointer: &'a Expr<'a>,
        object: Option<&'a Expr<'a>>,
        arguments: Exprs<'a>,
    },
    /// `kernel<<<configuration>>>(…)`, around the call.
    Launch {
        call: &'a Expr<'a>,
        configuration: Exprs<'a>,
    },
    /// A trivial copy or move is [`Conversion::Load`] and not this.
    Construct {
        constructor: Decl<'a>,
        arguments: Exprs<'a>,
        zeroes_first: bool,
    },
    /// The first elements of an array or vector, with the filler for the rest; or all bases, then all fields.
    Aggregate {
        elements: Exprs<'a>,
        filler: Option<&'a Expr<'a>>,
    },
    Union(Decl<'a>, &'a Expr<'a>),
    /// Zero-initialization of any type.
    Zero,
    Uninitialized,
    /// The default argument of a parameter, or the default initializer of a field, which sees the object under
    /// construction as `this`. [`Program::initializer`](crate::Program::initializer) gives it.
    Default(Decl<'a>),
    /// A temporary that the prvalue initializes.
    Materialize(&'a Expr<'a>),
    /// A `std::initializer_list`, whose two fields are the start and the length of this array glvalue.
    InitializerList(&'a Expr<'a>),
    /// A closure object, initialized by [`Program::capture_initializers`](crate::Program::capture_initializers).
    Lambda(Decl<'a>),
    /// A function that the compiler declares. Arguments are prvalues, except where it takes a reference.
    Builtin(Symbol, Exprs<'a>),
    /// A `const char *` to the name of this type.
    StableName(Type<'a>),
    /// GNU `({ … })`.
    Statements(StmtId),
    /// `new`, `delete`, `throw`, `typeid` and the like, by keyword: the operands and the calls that it makes.
    Runtime(Symbol, Exprs<'a>),
    /// A function that is used without a call in sight, such as a destructor by `delete`.
    Uses(Decl<'a>),
}

#[derive(Clone, Copy, Debug)]
pub enum Conversion<'a> {
    /// Lvalue-to-rvalue, also of a whole trivially copied object.
    Load,
    ArrayToPointer,
    FunctionToPointer,
    /// Between arithmetic and enumeration types, by the operand's and the result's types.
    Arithmetic,
    /// From any scalar.
    ToBool,
    ToNull,
    /// Only qualifiers, `noexcept`, an array's bound or the value category change; also to `void *`.
    Adjust,
    /// Of a glvalue or a pointer, through these direct bases in turn.
    ToBase(&'a [Decl<'a>]),
    /// Of a glvalue or a pointer, back along the path that would lead from the result's class to the operand's.
    ToDerived(&'a [Decl<'a>]),
    /// Between pointers to members of related classes.
    MemberPointer,
    /// A scalar to each lane of a vector, or to a complex number.
    Splat,
    ToVoid,
    /// What no constant expression may do: `reinterpret_cast`, `dynamic_cast`, from `void *`.
    Reinterpret,
}

impl<'a> Expr<'a> {
    pub fn is_glvalue(&self) -> bool {
        self.category != Category::Prvalue
    }

    pub fn is_lvalue(&self) -> bool {
        self.category == Category::Lvalue
    }

    /// Calls `visit` on each direct operand, in source order.
    #[usn_base::recursive]
    pub fn for_each_operand(&self, mut visit: impl FnMut(&'a Expr<'a>)) {
        use ExprKind::*;
        let (first, rest): ([Option<&'a Expr<'a>>; 3], Exprs<'a>) = match self.kind {
            Constant(_) | NullLiteral | String(_) | Variable(_) | Function(_) | This | Zero | Uninitialized
            | Default(_) | Lambda(_) | StableName(_) | Statements(_) | Uses(_) => return,
            Field(a, _)
            | Convert(_, a)
            | Dereference(a)
            | AddressOf(a)
            | Unary(_, a)
            | IncDec { operand: a, .. }
            | Union(_, a)
            | Materialize(a)
            | InitializerList(a) => ([Some(a), None, None], &[]),
            PointerToMember(a, b)
            | Lane(a, b)
            | Binary(_, a, b)
            | Assign(a, b)
            | CompoundAssign { left: a, right: b, .. } => ([Some(a), Some(b), None], &[]),
            Conditional(a, b, c) => ([Some(a), Some(b), Some(c)], &[]),
            Call { object, arguments, .. } => ([object, None, None], arguments),
            IndirectCall {
                pointer,
                object,
                arguments,
            } => ([object, Some(pointer), None], arguments),
            Launch { call, configuration } => ([Some(call), None, None], configuration),
            Aggregate { elements, filler } => ([filler, None, None], elements),
            Construct { arguments, .. } | Builtin(_, arguments) | Runtime(_, arguments) => ([None; 3], arguments),
        };
        first.into_iter().flatten().for_each(&mut visit);
        rest.iter().copied().for_each(visit);
    }
}
