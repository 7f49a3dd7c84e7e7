//! \[Clang\] The types of the functions that the compiler declares, from the table that was recorded from Clang and
//! DPC++.
//!
//! A type is written there as its base and then what is built on it: `float x4 const global *`.
//!
//! ```cpp
//! auto n = __builtin_strlen("abc");  // nothing declares it, and its `size` result depends on the target
//! ```

use usn_base::Symbol;
use usn_model::{Answer, Bound, Builtin, Decl, FunctionType, Name, Quals, Type, TypeKind};

use super::transform;
use crate::context::{Few, Sema};
use crate::special;

/// Each line has names between spaces, a colon, and their overloads between semicolons.
const TABLE: &str = include_str!("../../data/builtins.txt");

/// The overloads of a builtin; none if the table lacks it.
pub(super) fn builtin_overloads<'a>(sema: &Sema<'a>, name: Symbol) -> Answer<'a, &'a [Decl<'a>]> {
    sema.builtins.builtins.get_reentrant(name, || {
        let line = memchr::memmem::find(TABLE.as_bytes(), format!(" {} ", sema.text(name)).as_bytes());
        let overloads = line.and_then(|start| TABLE[start..].lines().next()?.split_once(" : "));
        let signatures = overloads.into_iter().flat_map(|(_, overloads)| overloads.split("; "));
        // One whose types the unit never spells cannot be called.
        let functions: Vec<_> = signatures.filter_map(|it| declare_builtin(sema, name, it)).collect();
        Ok(sema.slice(&functions))
    })
}

fn declare_builtin<'a>(sema: &Sema<'a>, name: Symbol, signature: &str) -> Option<Decl<'a>> {
    let fixed = signature.trim_end_matches(", ...");
    let is_variadic = fixed.len() < signature.len();
    let types = fixed.split(", ").map(|text| table_type(sema, text));
    let mut types: Few<_> = types.collect::<Option<_>>()?;
    let result = types.remove(0);
    types.iter_mut().for_each(|parameter| *parameter = parameter.bare());
    let mut signature = FunctionType::new(result, sema.slice(&types));
    signature.is_variadic = is_variadic;
    Some(special::builtin_function(sema, Name::Identifier(name), signature))
}

fn table_type<'a>(sema: &Sema<'a>, text: &str) -> Option<Type<'a>> {
    let (mut words, store) = (text.split(' '), &sema.store);
    let base = table_base(sema, words.next()?)?;
    words.try_fold(base, |element, word| {
        let number = |prefix| word.strip_prefix(prefix)?.parse::<u16>().into_iter().next();
        let vector = |length: u16, is_extended| store.vector(element, Bound::Fixed(length.into()), is_extended);
        Some(match word {
            "*" => store.pointer(element),
            "ref" => store.lvalue_reference(element),
            "complex" => store.ty(TypeKind::Complex(element)),
            "const" => store.qualified(element, Quals::CONST),
            "volatile" => store.qualified(element, Quals::VOLATILE),
            "global" => store.qualified(element, Quals::GLOBAL),
            "local" => store.qualified(element, Quals::LOCAL),
            "private" => store.qualified(element, Quals::PRIVATE),
            "constant" => store.qualified(element, Quals::CONSTANT),
            _ if let Some(length) = number("v") => vector(length, false),
            _ if let Some(length) = number("x") => vector(length, true),
            _ => store.qualified(element, Quals::of_numbered_space(number("as")?.into())?),
        })
    })
}

fn table_base<'a>(sema: &Sema<'a>, word: &str) -> Option<Type<'a>> {
    use Builtin::*;
    let target = &sema.dialect.target;
    let named = |name: &str| transform::compiler_type(sema, sema.tokens.symbols.find(name.as_bytes())?);
    let int64 = if target.long_size == 8 { Long } else { LongLong };
    Some(sema.builtin(match word {
        "schar" => SignedChar,
        "uchar" => UnsignedChar,
        "ushort" => UnsignedShort,
        "uint" => UnsignedInt,
        "ulong" => UnsignedLong,
        "llong" => LongLong,
        "ullong" => UnsignedLongLong,
        "int128" => Int128,
        "uint128" => UnsignedInt128,
        "wchar" => Wchar,
        "bf16" => Bfloat16,
        "f16" => Float16,
        "half" => Half,
        "ldouble" => LongDouble,
        "f128" => Float128,
        "size" => Builtin::sized(target, false),
        "ptrdiff" => Builtin::sized(target, true),
        "int64" => int64,
        "uint64" => int64.to_unsigned(),
        "va_list" => return Some(sema.store.decayed(named("__builtin_va_list")?)),
        _ if word.starts_with("__") => return named(word),
        _ => *Builtin::ALL.iter().find(|builtin| builtin.spelling() == word)?,
    }))
}
