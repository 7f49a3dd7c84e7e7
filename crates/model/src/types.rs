//! Canonical types, \[basic.types\]. Typedefs and alias templates leave no trace, so equal types are one node.

use bitflags::bitflags;
use usn_base::{IntegerRank, Symbol, Target};

use crate::{Args, Decl, Handle, Param, Symbolic, TemplateName};

pub type Type<'a> = Handle<'a, TypeNode<'a>>;

#[derive(Debug)]
pub struct TypeNode<'a> {
    pub kind: TypeKind<'a>,
    /// Always empty for an array, whose elements carry its qualifiers; see [`Type::cv`].
    pub quals: Quals,
    pub(crate) without_quals: Option<Type<'a>>,
    /// It mentions a template parameter.
    pub is_dependent: bool,
}

bitflags! {
    #[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
    pub struct Quals: u16 {
        const CONST = 1;
        const VOLATILE = 1 << 1;
        const RESTRICT = 1 << 2;
        // The address spaces of the `opencl_*` attributes.
        const GLOBAL = 1 << 3;
        const LOCAL = 1 << 4;
        const PRIVATE = 1 << 5;
        const CONSTANT = 1 << 6;
        const GLOBAL_DEVICE = 1 << 7;
        const GLOBAL_HOST = 1 << 8;
        /// The bits that hold the argument of `address_space`.
        const NUMBERED = 0x7f << 9;
        const CV = Self::CONST.bits() | Self::VOLATILE.bits();
    }
}

impl Quals {
    /// None if the number is too great.
    pub fn of_numbered_space(number: i128) -> Option<Self> {
        let shift = Self::NUMBERED.bits().trailing_zeros();
        (0..i128::from(Self::NUMBERED.bits() >> shift))
            .contains(&number)
            .then(|| Self::from_bits_retain((number as u16 + 1) << shift))
    }

    pub fn numbered_space(self) -> Option<u16> {
        ((self & Self::NUMBERED).bits() >> Self::NUMBERED.bits().trailing_zeros()).checked_sub(1)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind<'a> {
    Builtin(Builtin),
    Pointer(Type<'a>),
    LvalueReference(Type<'a>),
    RvalueReference(Type<'a>),
    MemberPointer {
        class: Type<'a>,
        pointee: Type<'a>,
    },
    Array(Type<'a>, Bound<'a>),
    Function(&'a FunctionType<'a>),
    /// Also a union or a closure.
    Class(Decl<'a>),
    Enum(Decl<'a>),
    Complex(Type<'a>),
    /// `vector_size`, or `ext_vector_type` when extended. The bound counts elements.
    Vector {
        element: Type<'a>,
        length: Bound<'a>,
        is_extended: bool,
    },
    BitInt {
        width: u32,
        is_signed: bool,
    },
    Atomic(Type<'a>),
    /// A pointer-sized handle that the compiler declares, such as `__ocl_event_t`; or the element of
    /// `__builtin_va_list`.
    Opaque(Symbol),
    /// `auto` or `decltype(auto)` before deduction, with its concept and that concept's later arguments.
    Auto {
        is_decltype: bool,
        constraint: Option<(Decl<'a>, Args<'a>)>,
    },
    /// A class template's name whose arguments are to be deduced.
    Deduced(TemplateName<'a>),

    // The rest are dependent.
    Param(Param),
    /// For a class template, its arguments are complete and packed; otherwise they are as written.
    Specialization(TemplateName<'a>, Args<'a>),
    /// `typename Q::name` or `typename Q::template name<arguments>`.
    Member {
        qualifier: Type<'a>,
        name: Symbol,
        arguments: Option<Args<'a>>,
    },
    Decltype(&'a Symbolic<'a>),
    /// `pattern...`.
    Expansion(Type<'a>),
    /// A builtin such as `__underlying_type(T)` or `__make_integer_seq<S, T, N>`.
    Transform(Symbol, Args<'a>),
    /// A pack whose elements are known, in an expansion that waits for another pack.
    SubstitutedPack(Args<'a>),
}

/// The parts of a [`TypeKind::Vector`].
#[derive(Clone, Copy)]
pub struct VectorType<'a> {
    pub element: Type<'a>,
    pub length: Bound<'a>,
    pub is_extended: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Bound<'a> {
    Unknown,
    Fixed(u64),
    /// Known only at run time.
    Variable,
    Dependent(&'a Symbolic<'a>),
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Reference {
    #[default]
    None,
    Lvalue,
    Rvalue,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Throwing<'a> {
    May,
    Never,
    Unless(&'a Symbolic<'a>),
}

impl Throwing<'_> {
    pub fn new(is_noexcept: bool) -> Self {
        if is_noexcept { Self::Never } else { Self::May }
    }
}

/// A calling convention that the target tells apart from its default.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Default)]
pub enum Convention {
    #[default]
    Default,
    Stdcall,
    Fastcall,
    Vectorcall,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct FunctionType<'a> {
    pub result: Type<'a>,
    /// Adjusted: decayed, and with no top-level qualifiers.
    pub parameters: &'a [Type<'a>],
    pub is_variadic: bool,
    pub quals: Quals,
    pub reference: Reference,
    pub throwing: Throwing<'a>,
    pub convention: Convention,
    /// \[GNU\] `__attribute__((noreturn))`, which unlike `[[noreturn]]` is part of the type.
    pub is_noreturn: bool,
}

impl<'a> FunctionType<'a> {
    /// With no ellipsis, qualifier or attribute.
    pub fn new(result: Type<'a>, parameters: &'a [Type<'a>]) -> Self {
        Self {
            result,
            parameters,
            is_variadic: false,
            quals: Quals::empty(),
            reference: Reference::None,
            throwing: Throwing::May,
            convention: Convention::Default,
            is_noreturn: false,
        }
    }
    /// Whether they have one parameter-type-list and the same qualifiers, and so cannot overload each other.
    pub fn has_parameters_of(&self, other: &Self) -> bool {
        (self.parameters, self.is_variadic, self.quals, self.reference)
            == (other.parameters, other.is_variadic, other.quals, other.reference)
    }
}

macro_rules! builtins {
    ($($name:ident = $spelling:literal,)*) => {
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
        pub enum Builtin { $($name,)* }

        impl Builtin {
            pub const ALL: &[Self] = &[$(Self::$name,)*];

            pub fn spelling(self) -> &'static str {
                match self { $(Self::$name => $spelling,)* }
            }
        }
    };
}

// Integers, then floating types, each by rising rank.
builtins! {
    Void = "void", Nullptr = "std::nullptr_t",
    Bool = "bool", Char = "char", SignedChar = "signed char", UnsignedChar = "unsigned char", Char8 = "char8_t",
    Short = "short", UnsignedShort = "unsigned short", Char16 = "char16_t", Wchar = "wchar_t", Char32 = "char32_t",
    Int = "int", UnsignedInt = "unsigned int", Long = "long", UnsignedLong = "unsigned long",
    LongLong = "long long", UnsignedLongLong = "unsigned long long",
    Int128 = "__int128", UnsignedInt128 = "unsigned __int128",
    Bfloat16 = "__bf16", Float16 = "_Float16", Half = "__fp16",
    Float = "float", Double = "double", LongDouble = "long double", Float128 = "__float128",
}

impl Builtin {
    pub fn is_integer(self) -> bool {
        (Self::Bool..=Self::UnsignedInt128).contains(&self)
    }

    pub fn is_floating(self) -> bool {
        self >= Self::Bfloat16
    }

    pub fn is_signed(self, target: &Target) -> bool {
        match self {
            Self::Char => target.char_is_signed,
            Self::Wchar => target.wchar_is_signed,
            Self::SignedChar | Self::Short | Self::Int | Self::Long | Self::LongLong | Self::Int128 => true,
            _ => self.is_floating(),
        }
    }

    /// In bytes; `void` counts as one, as in GNU pointer arithmetic.
    pub fn size(self, target: &Target) -> u64 {
        u64::from(match self {
            Self::Void | Self::Bool | Self::Char | Self::SignedChar | Self::UnsignedChar | Self::Char8 => 1,
            Self::Short | Self::UnsignedShort | Self::Char16 | Self::Bfloat16 | Self::Float16 | Self::Half => 2,
            Self::Char32 | Self::Int | Self::UnsignedInt | Self::Float => 4,
            Self::LongLong | Self::UnsignedLongLong | Self::Double => 8,
            Self::Int128 | Self::UnsignedInt128 | Self::Float128 => 16,
            Self::Nullptr => target.pointer_size,
            Self::Wchar => target.wchar_size,
            Self::Long | Self::UnsignedLong => target.long_size,
            Self::LongDouble => target.long_double_size,
        })
    }

    /// `ptrdiff_t` or `size_t`.
    pub fn sized(target: &Target, is_signed: bool) -> Self {
        let signed = match target.size_rank {
            IntegerRank::Int => Self::Int,
            IntegerRank::Long => Self::Long,
            IntegerRank::LongLong => Self::LongLong,
        };
        if is_signed { signed } else { signed.to_unsigned() }
    }

    /// The unsigned counterpart of a standard signed integer type; any other type is its own.
    pub fn to_unsigned(self) -> Self {
        match self {
            Self::Char | Self::SignedChar => Self::UnsignedChar,
            Self::Short => Self::UnsignedShort,
            Self::Int => Self::UnsignedInt,
            Self::Long => Self::UnsignedLong,
            Self::LongLong => Self::UnsignedLongLong,
            Self::Int128 => Self::UnsignedInt128,
            other => other,
        }
    }
}

impl<'a> Type<'a> {
    /// Without top-level qualifiers. For an array, see [`Store::unqualified`](crate::Store::unqualified).
    pub fn bare(self) -> Self {
        self.0.without_quals.unwrap_or(self)
    }

    /// The qualifiers, which for an array are those of its elements.
    pub fn cv(self) -> Quals {
        self.innermost_element().quals
    }

    pub fn innermost_element(self) -> Self {
        match self.kind {
            TypeKind::Array(element, _) => element.innermost_element(),
            _ => self,
        }
    }

    pub fn builtin(self) -> Option<Builtin> {
        match self.kind {
            TypeKind::Builtin(builtin) => Some(builtin),
            _ => None,
        }
    }

    pub fn class(self) -> Option<Decl<'a>> {
        match self.kind {
            TypeKind::Class(class) => Some(class),
            _ => None,
        }
    }

    pub fn enumeration(self) -> Option<Decl<'a>> {
        match self.kind {
            TypeKind::Enum(enumeration) => Some(enumeration),
            _ => None,
        }
    }

    pub fn function(self) -> Option<&'a FunctionType<'a>> {
        match self.kind {
            TypeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    pub fn pointee(self) -> Option<Self> {
        match self.kind {
            TypeKind::Pointer(pointee) => Some(pointee),
            _ => None,
        }
    }

    /// The class and the member's type of a pointer to a member.
    pub fn member_pointer(self) -> Option<(Self, Self)> {
        match self.kind {
            TypeKind::MemberPointer { class, pointee } => Some((class, pointee)),
            _ => None,
        }
    }

    pub fn vector(self) -> Option<VectorType<'a>> {
        match self.kind {
            TypeKind::Vector {
                element,
                length,
                is_extended,
            } => Some(VectorType {
                element,
                length,
                is_extended,
            }),
            _ => None,
        }
    }

    pub fn element(self) -> Option<Self> {
        match self.kind {
            TypeKind::Array(element, _) => Some(element),
            _ => None,
        }
    }

    pub fn referent(self) -> Option<Self> {
        match self.kind {
            TypeKind::LvalueReference(referent) | TypeKind::RvalueReference(referent) => Some(referent),
            _ => None,
        }
    }

    pub fn without_reference(self) -> Self {
        self.referent().unwrap_or(self)
    }

    pub fn is(self, builtin: Builtin) -> bool {
        self.builtin() == Some(builtin)
    }

    pub fn is_void(self) -> bool {
        self.is(Builtin::Void)
    }

    pub fn is_reference(self) -> bool {
        self.referent().is_some()
    }

    pub fn is_lvalue_reference(self) -> bool {
        matches!(self.kind, TypeKind::LvalueReference(_))
    }

    pub fn is_pointer(self) -> bool {
        matches!(self.kind, TypeKind::Pointer(_))
    }

    pub fn is_member_pointer(self) -> bool {
        matches!(self.kind, TypeKind::MemberPointer { .. })
    }

    pub fn is_array(self) -> bool {
        matches!(self.kind, TypeKind::Array(..))
    }

    pub fn is_function(self) -> bool {
        matches!(self.kind, TypeKind::Function(_))
    }

    pub fn is_class(self) -> bool {
        matches!(self.kind, TypeKind::Class(_))
    }

    pub fn is_enum(self) -> bool {
        matches!(self.kind, TypeKind::Enum(_))
    }

    pub fn is_vector(self) -> bool {
        matches!(self.kind, TypeKind::Vector { .. })
    }

    pub fn is_integer(self) -> bool {
        self.builtin().is_some_and(Builtin::is_integer) || matches!(self.kind, TypeKind::BitInt { .. })
    }

    pub fn is_floating(self) -> bool {
        self.builtin().is_some_and(Builtin::is_floating)
    }

    pub fn is_arithmetic(self) -> bool {
        self.is_integer() || self.is_floating()
    }

    pub fn is_scalar(self) -> bool {
        self.is_arithmetic()
            || self.is(Builtin::Nullptr)
            || matches!(
                self.kind,
                TypeKind::Enum(_) | TypeKind::Pointer(_) | TypeKind::MemberPointer { .. } | TypeKind::Complex(_)
            )
    }

    pub fn is_object(self) -> bool {
        !(self.is_void() || self.is_reference() || self.is_function())
    }
}
