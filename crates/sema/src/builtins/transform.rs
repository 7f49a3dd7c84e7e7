//! \[meta.trans\] The types, type templates and type transformations that the compiler declares.
//!
//! ```cpp
//! template <class T, T... N> struct List;
//! using Three = __make_integer_seq<List, int, 3>;  // `List<int, 0, 1, 2>`, with no recursion
//! ```

use usn_base::{BuiltinFlags, Pos, Processor, Symbol};
use usn_model::{
    Answer, Arg, Args, Builtin, FunctionType, Quals, Reference, TemplateName, Type, TypeKind, Value, any_dependent,
};

use super::invoke;
use crate::context::{Few, Sema, Site};
use crate::templates::{self, Written};
use crate::{attributes, enums};

/// The type that a name such as `__int128_t` stands for in every unit.
pub(crate) fn compiler_type<'a>(sema: &Sema<'a>, name: Symbol) -> Option<Type<'a>> {
    let text = sema.text(name);
    match text {
        "__int128_t" => Some(sema.builtin(Builtin::Int128)),
        "__uint128_t" => Some(sema.builtin(Builtin::UnsignedInt128)),
        "__builtin_va_list" => Some(variable_argument_list(sema, name)),
        "__builtin_ms_va_list" => Some(sema.store.pointer(sema.builtin(Builtin::Char))),
        _ if text.starts_with("__ocl_") && text.ends_with("_t") => Some(sema.store.ty(TypeKind::Opaque(name))),
        _ => None,
    }
}

fn variable_argument_list<'a>(sema: &Sema<'a>, name: Symbol) -> Type<'a> {
    let (target, record) = (&sema.dialect.target, sema.store.ty(TypeKind::Opaque(name)));
    match (target.device, target.processor) {
        (None, Processor::X86) if target.pointer_size == 8 && !target.is_windows => sema.store.array(record, 1),
        (None, Processor::Arm) if !target.is_windows => record,
        (None, Processor::RiscV) | (Some(usn_base::Device::Spir), _) => sema.store.pointer(sema.void()),
        _ => sema.store.pointer(sema.builtin(Builtin::Char)),
    }
}

pub(crate) fn is_builtin_template(sema: &Sema, name: Symbol) -> bool {
    BuiltinFlags::TEMPLATE.holds_for(sema.text(name))
}

/// Applies a builtin template, or a transformation such as `__remove_cv(T)`.
pub(crate) fn transform<'a>(sema: &Sema<'a>, name: Symbol, args: Args<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    if any_dependent(args) {
        let args = match (sema.text(name), args) {
            ("__type_pack_element", [Arg::Value(index), types @ ..]) if let Value::Integer(index) = index.value => {
                sema.slice(&[&[templates::integer_argument(sema, sema.size_type(), index)], types].concat())
            }
            _ => args,
        };
        return Ok(sema.store.ty(TypeKind::Transform(name, args)));
    }
    match (sema.text(name), args) {
        ("__make_integer_seq", &[Arg::Template(&template), Arg::Type(ty), Arg::Value(length)])
            if let Value::Integer(length) = length.value =>
        {
            sema.check_pack_length(length, site.at)?;
            let values = (0..length).map(|index| templates::integer_argument(sema, ty, index));
            let written: Vec<_> = [Arg::Type(ty)].into_iter().chain(values).map(Written::Arg).collect();
            templates::specialized_type(sema, template, &written, site)
        }
        ("__type_pack_element" | "...", [Arg::Value(index), types @ ..]) if let Value::Integer(index) = index.value => {
            match types.get(index as usize) {
                Some(&Arg::Type(ty)) => Ok(ty),
                _ => sema.ill(site.at, "the index is outside the pack", ()),
            }
        }
        // `none` is the result if there is no common type.
        ("__builtin_common_type", [Arg::Template(base), Arg::Template(some), Arg::Type(none), types @ ..]) => {
            let applied = |template: TemplateName<'a>, types: &[Type<'a>]| {
                let written: Few<_> = types.iter().map(|&ty| Written::Arg(Arg::Type(ty))).collect();
                templates::specialized_type(sema, template, &written, site)
            };
            let types: Few<_> = types.iter().filter_map(|arg| arg.ty()).collect();
            let common = invoke::common_type(sema, &types, &|types| sema.probe(|| applied(**base, types)), site)?;
            common.map_or(Ok(*none), |common| applied(**some, &[common]))
        }
        (text, &[Arg::Type(ty)]) => unary_transform(sema, text, ty, site.at)?
            .map_or_else(|| sema.gap(site.at, "`{}` is not supported", name), Ok),
        _ => sema.gap(site.at, "`{}` is not supported with these arguments", name),
    }
}

fn unary_transform<'a>(sema: &Sema<'a>, name: &str, ty: Type<'a>, at: Pos) -> Answer<'a, Option<Type<'a>>> {
    let store = &sema.store;
    let without = |ty: Type<'a>, quals: Quals| store.with_quals(ty, ty.cv() - quals);
    let is_unqualified = |it: &FunctionType| it.quals.is_empty() && it.reference == Reference::None;
    let is_referenceable = !ty.is_void() && ty.function().is_none_or(is_unqualified);
    Ok(Some(match name {
        "_Atomic" => store.ty(TypeKind::Atomic(ty)),
        "__underlying_type" => match ty.enumeration() {
            Some(enumeration) => enums::underlying_type(sema, enumeration)?,
            None => return sema.ill(at, "`{}` is not an enumeration", ty),
        },
        "__remove_const" => without(ty, Quals::CONST),
        "__remove_volatile" => without(ty, Quals::VOLATILE),
        "__remove_restrict" => without(ty, Quals::RESTRICT),
        "__remove_cv" => without(ty, Quals::CV),
        "__remove_cvref" => without(ty.without_reference(), Quals::CV),
        "__remove_reference" | "__remove_reference_t" => ty.without_reference(),
        "__remove_pointer" => ty.pointee().unwrap_or(ty),
        "__remove_extent" => ty.element().unwrap_or(ty),
        "__remove_all_extents" => ty.innermost_element(),
        "__add_pointer" if is_referenceable || ty.is_void() => store.pointer(ty.without_reference()),
        "__add_lvalue_reference" if is_referenceable => store.lvalue_reference(ty),
        "__add_rvalue_reference" if is_referenceable => store.rvalue_reference(ty),
        "__add_pointer" | "__add_lvalue_reference" | "__add_rvalue_reference" => ty,
        "__decay" => store.decayed(ty.without_reference()),
        "__make_signed" => store.qualified(sema.builtin(signed_type(sema, ty, at)?), ty.quals),
        "__make_unsigned" => store.qualified(sema.builtin(signed_type(sema, ty, at)?.to_unsigned()), ty.quals),
        _ => return Ok(None),
    }))
}

/// \[meta.trans.sign\] The signed type of the same rank, or else the first of the same size.
fn signed_type<'a>(sema: &Sema<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, Builtin> {
    use Builtin::*;
    let size = attributes::size_of(sema, ty, at)?;
    let standard = || [SignedChar, Short, Int, Long, LongLong, Int128].into_iter();
    let same_rank = standard().find(|it| ty.builtin().map(Builtin::to_unsigned) == Some(it.to_unsigned()));
    match same_rank.or_else(|| standard().find(|it| it.size(&sema.dialect.target) == size)) {
        Some(signed) if (ty.is_integer() || ty.is_enum()) && !ty.is(Bool) => Ok(signed),
        _ => sema.ill(at, "`{}` is not an integer type", ty),
    }
}
