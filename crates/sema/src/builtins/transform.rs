//! The types and type templates that the compiler declares.

use usn_base::{BuiltinFlags, Pos, Processor, Symbol};
use usn_model::{
    Answer, Arg, Args, Builtin, Constant, Quals, Reference, TemplateName, Type, TypeKind, Value, any_dependent,
};

use super::invoke;
use crate::context::{Few, Sema, Site};
use crate::templates::{self, Written};
use crate::{attributes, enums};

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
        (None, Processor::RiscV) | (Some(usn_base::Device::Spir), _) => sema.store.pointer(sema.builtin(Builtin::Void)),
        _ => sema.store.pointer(sema.builtin(Builtin::Char)),
    }
}

pub(crate) fn is_builtin_template(sema: &Sema, name: Symbol) -> bool {
    BuiltinFlags::TEMPLATE.holds_for(sema.text(name))
}

pub(crate) fn transform<'a>(sema: &Sema<'a>, name: Symbol, args: Args<'a>, site: Site<'a>) -> Answer<'a, Type<'a>> {
    if any_dependent(args) {
        return Ok(sema.store.ty(TypeKind::Transform(name, args)));
    }
    match (sema.text(name), args) {
        (
            "__make_integer_seq",
            &[
                Arg::Template(&template),
                Arg::Type(ty),
                Arg::Value(&Constant {
                    value: Value::Integer(length),
                    ..
                }),
            ],
        ) => {
            sema.check_pack_length(length, site.at)?;
            let values = (0..length).map(|index| Written::Arg(templates::integer_argument(sema, ty, index)));
            templates::specialized_type(
                sema,
                template,
                &std::iter::once(Written::Arg(Arg::Type(ty)))
                    .chain(values)
                    .collect::<Vec<_>>(),
                site,
            )
        }
        (
            "__type_pack_element",
            [
                Arg::Value(Constant {
                    value: Value::Integer(index),
                    ..
                }),
                types @ ..,
            ],
        ) => match types.get(*index as usize) {
            Some(&Arg::Type(ty)) => Ok(ty),
            _ => sema.ill(site.at, "the index is outside the pack", ()),
        },
        (
            "__builtin_common_type",
            [
                Arg::Template(base),
                Arg::Template(with_member),
                Arg::Type(without_member),
                types @ ..,
            ],
        ) => {
            let applied = |template: TemplateName<'a>, types: &[Type<'a>]| {
                templates::specialized_type(
                    sema,
                    template,
                    &types.iter().map(|&ty| Written::Arg(Arg::Type(ty))).collect::<Few<_>>(),
                    site,
                )
            };
            let types: Few<_> = types.iter().filter_map(|arg| arg.ty()).collect();
            let common = invoke::common_type(sema, &types, &|types| sema.probe(|| applied(**base, types)), site)?;
            common.map_or(Ok(*without_member), |common| applied(**with_member, &[common]))
        }
        (text, &[Arg::Type(ty)]) => unary_transform(sema, text, ty, site.at)?
            .map_or_else(|| sema.gap(site.at, "`{}` is not supported", name), Ok),
        _ => sema.gap(site.at, "`{}` is not supported with these arguments", name),
    }
}

fn unary_transform<'a>(sema: &Sema<'a>, name: &str, ty: Type<'a>, at: Pos) -> Answer<'a, Option<Type<'a>>> {
    let store = &sema.store;
    let without = |ty: Type<'a>, quals: Quals| store.with_quals(ty, ty.cv() - quals);
    let is_referenceable = !ty.is_void()
        && ty
            .function()
            .is_none_or(|function| function.quals.is_empty() && function.reference == Reference::None);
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
        "__make_signed" | "__make_unsigned" => {
            use Builtin::*;
            let size = attributes::size_of(sema, ty, at)?;
            let standard = [SignedChar, Short, Int, Long, LongLong, Int128];
            let twin = standard
                .into_iter()
                .find(|signed| ty.builtin().map(Builtin::to_unsigned) == Some(signed.to_unsigned()));
            match twin.or_else(|| {
                standard
                    .into_iter()
                    .find(|signed| signed.size(&sema.dialect.target) == size)
            }) {
                Some(signed) if (ty.is_integer() || ty.is_enum()) && !ty.is(Bool) => store.qualified(
                    sema.builtin(if name == "__make_signed" {
                        signed
                    } else {
                        signed.to_unsigned()
                    }),
                    ty.quals,
                ),
                _ => return sema.ill(at, "`{}` is not an integer type", ty),
            }
        }
        _ => return Ok(None),
    }))
}
