//! The results of the `__spirv_` functions, which DPC++ declares on the device. An overloaded one is known only for
//! scalars that match exactly.

use Builtin::*;

use crate::prelude::*;

const REALS: &[Builtin] = &[Float16, Float, Double];
const SIGNED: &[Builtin] = &[Short, Int, Long];
const UNSIGNED: &[Builtin] = &[UnsignedShort, UnsignedInt, UnsignedLong];

/// How the names of the tests on reals start.
const TESTS: [&str; 8] = ["FOrd", "FUnord", "IsFinite", "IsInf", "IsN", "Ordered", "SignBitSet", "Unordered"];

/// The type of all the arguments, if it is one of these.
fn shared(arguments: &[Type<'_>], among: &[Builtin]) -> Option<Builtin> {
    among.iter().copied().find(|&ty| !arguments.is_empty() && arguments.iter().all(|argument| argument.is(ty)))
}

fn integer(arguments: &[Type<'_>]) -> Option<Builtin> {
    shared(arguments, SIGNED).or(shared(arguments, UNSIGNED))
}

fn number(arguments: &[Type<'_>]) -> Option<Builtin> {
    integer(arguments).or(shared(arguments, REALS))
}

/// Of a function that OpenCL has too.
fn library_result(name: &str, arguments: &[Type<'_>]) -> Option<Builtin> {
    match (name, arguments) {
        ("ldexp" | "pown" | "rootn", [real, exponent]) if exponent.is(Int) => shared(&[*real], REALS),
        ("nan", [code]) => UNSIGNED.iter().position(|&ty| code.is(ty)).map(|width| REALS[width]),
        ("ilogb", _) => shared(arguments, REALS).and(Some(Int)),
        ("clz" | "ctz" | "popcount" | "rotate", _) => integer(arguments),
        ("s_abs" | "s_abs_diff", _) => shared(arguments, SIGNED).map(Builtin::to_unsigned),
        ("nan" | "s_upsample" | "u_upsample", _) => None,
        ("s_mul24" | "s_mad24", _) => shared(arguments, &[Int]),
        ("u_mul24" | "u_mad24", _) => shared(arguments, &[UnsignedInt]),
        _ if name.starts_with("s_") => shared(arguments, SIGNED),
        _ if name.starts_with("u_") => shared(arguments, UNSIGNED),
        _ if ["half_", "native_", "fast_"].iter().any(|start| name.starts_with(start)) => shared(arguments, &[Float]),
        _ => shared(arguments, REALS),
    }
}

/// Of an operation across a group, whose scope comes first.
fn group_result(name: &str, arguments: &[Type<'_>]) -> Option<Builtin> {
    let value = arguments.get(2..3).unwrap_or_default();
    match name.trim_end_matches("KHR") {
        "All" | "Any" | "LogicalAnd" | "LogicalOr" => Some(Bool),
        "WaitEvents" => Some(Void),
        "BallotBitCount" => Some(UnsignedInt),
        "IAdd" | "IMul" | "BitwiseAnd" | "BitwiseOr" | "BitwiseXor" => integer(value),
        "SMin" | "SMax" => shared(value, SIGNED),
        "UMin" | "UMax" => shared(value, UNSIGNED),
        "FAdd" | "FMul" | "FMin" | "FMax" => shared(value, REALS),
        "Broadcast" | "Shuffle" | "ShuffleUp" | "ShuffleDown" | "ShuffleXor" => number(arguments.get(1..2)?),
        _ => None,
    }
}

impl<'a> Sema<'a> {
    /// `name` is what follows `__spirv_`.
    pub(super) fn spirv_result(&self, name: &str, arguments: &[Type<'a>]) -> Option<Type<'a>> {
        Some(self.builtin(match name {
            "GroupNonUniformBallot" => {
                let element = self.builtin(UnsignedInt);
                return Some(self.store.ty(TypeKind::Vector { element, length: Bound::Fixed(4), is_extended: true }));
            }
            "ControlBarrier" | "MemoryBarrier" => Void,
            _ if name.starts_with("SubgroupShuffle") => number(arguments.split_last()?.1)?,
            _ if let Some(name) = name.strip_prefix("ocl_") => library_result(name, arguments)?,
            _ if let Some(name) = name.strip_prefix("Group") => {
                group_result(name.trim_start_matches("NonUniform"), arguments)?
            }
            _ if TESTS.iter().any(|start| name.starts_with(start)) => shared(arguments, REALS).and(Some(Bool))?,
            _ => return None,
        }))
    }
}
