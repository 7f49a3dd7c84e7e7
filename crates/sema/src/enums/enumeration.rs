//! Enumerations, \[dcl.enum\]: their enumerators, values and underlying types. Before the closing brace, an enumerator
//! of an enumeration with no fixed type has the type of its initializer.
//!
//! ```cpp
//! enum E { a = 'x', b = sizeof(a) };  // `b` is 1
//! ```

use usn_base::{Pos, Symbol};
use usn_model::{Answer, Builtin, Conversion, Decl, DeclFlags, DeclKind, Name, Type};
use usn_syntax::ast;

use crate::attributes::{self, attribute_name};
use crate::context::{Scope, ScopeKind, Sema, Source};
use crate::lookup::Found;
use crate::{classes, conversion, expr, parse, types, value};

/// An enumeration's definition, or else its opaque declaration.
pub(crate) fn definition<'a>(sema: &Sema<'a>, enumeration: Decl<'a>) -> Answer<'a, (&'a ast::Tag<'a>, Scope<'a>)> {
    let info = sema.info(enumeration);
    match info.source {
        Source::Tag(tag) if let Some(tag) = tag.get() => Ok((tag, info.scope)),
        Source::Entry(entry) => classes::tag_definition(sema, enumeration)?
            .map_or_else(|| Ok((classes::entry_tag(sema, entry, info.scope)?, info.scope)), Ok),
        _ => sema.gap(enumeration.at, "`{}` is not defined", enumeration),
    }
}

fn enumerator_syntax<'a>(sema: &Sema<'a>, enumeration: Decl<'a>) -> Answer<'a, (&'a [ast::Enumerator], Scope<'a>)> {
    let (tag, scope) = definition(sema, enumeration)?;
    let Some(body) = tag.body else { return Ok((&[], scope)) };
    Ok((parse::enumerators(sema, body, scope)?, scope))
}

pub(crate) fn enumerators<'a>(sema: &Sema<'a>, enumeration: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
    sema.enums.enumerators.get_reentrant(enumeration, || {
        let (written, outer) = enumerator_syntax(sema, enumeration)?;
        let scope = sema.owned_scope(outer, ScopeKind::Enum(enumeration), enumeration);
        let mut anchor = None;
        let declare = |(index, enumerator): (u32, &ast::Enumerator)| {
            anchor = enumerator.value.map(|_| index).or(anchor);
            let (name, flags) = (Name::Identifier(enumerator.name), DeclFlags::empty());
            let source = Source::Enumerator { index, anchor };
            sema.declare(DeclKind::Enumerator, name, enumerator.at, flags, scope, source)
        };
        Ok(sema.slice(&(0..).zip(written).map(declare).collect::<Vec<_>>()))
    })
}

pub(crate) fn enumerator_named<'a>(
    sema: &Sema<'a>,
    enumeration: Decl<'a>,
    name: Symbol,
    at: Pos,
) -> Answer<'a, Found<'a>> {
    let enumerators = enumerators(sema, enumeration)?;
    let is_meant = |it: &Decl<'a>| it.name == Name::Identifier(name) && it.at < at;
    let Some(index) = enumerators.iter().position(is_meant) else {
        return Ok(Found::Nothing);
    };
    // An enumerator is declared only after its own initializer.
    let is_declared = at == Pos::MAX || enumerators.get(index + 1).is_some_and(|next| next.at <= at);
    Ok(match is_declared {
        true => Found::Decl(enumerators[index]),
        false => Found::Nothing,
    })
}

/// An enumerator's value, and the type that it has before the closing brace.
pub(crate) fn enumerator_value<'a>(sema: &Sema<'a>, enumerator: Decl<'a>) -> Answer<'a, (i128, Type<'a>)> {
    let info = sema.info(enumerator);
    let (Source::Enumerator { index, anchor }, Some(enumeration)) = (info.source, enumerator.parent) else {
        return sema.gap(enumerator.at, "`{}` is no enumerator", enumerator);
    };
    let compute = || {
        let (written, index) = (enumerator_syntax(sema, enumeration)?.0, index as usize);
        let is_fixed = enumeration.has(DeclFlags::FIXED);
        let fixed = is_fixed.then(|| underlying_type(sema, enumeration)).transpose()?;
        match (written[index].value, anchor.map(|anchor| anchor as usize)) {
            (Some(span), _) => {
                let typed = expr::check(sema, parse::expression(sema, span, info.scope)?, info.scope)?;
                let value = value::integer_operand(sema, typed, info.scope)?;
                let own = match value.ty.enumeration() {
                    Some(other) => underlying_type(sema, other)?,
                    None => value.ty,
                };
                let converted = value::convert(sema, Conversion::Arithmetic, value, fixed.unwrap_or(own));
                let integer = value::evaluate(sema, converted)?.integer();
                // The compilers keep another enumeration's type, which promotes to `int` where its underlying one would not.
                Ok((integer.unwrap_or_default(), fixed.unwrap_or(value.ty)))
            }
            (None, Some(earlier)) => {
                let (value, ty) = enumerator_value(sema, enumerators(sema, enumeration)?[earlier])?;
                let value = value.wrapping_add((index - earlier) as i128);
                Ok((value, fixed.map_or_else(|| widened_for(sema, value, ty), Ok)?))
            }
            (None, None) => Ok((index as i128, fixed.unwrap_or(sema.builtin(Builtin::Int)))),
        }
    };
    sema.instantiating_once(&sema.enums.values, enumerator, compute)
}

/// The type, or the next larger one of its signedness that holds the value.
fn widened_for<'a>(sema: &Sema<'a>, value: i128, ty: Type<'a>) -> Answer<'a, Type<'a>> {
    let Some((width, is_signed)) = sema.program().integer_format(ty)? else {
        return Ok(ty);
    };
    let holds = |width| usn_constant::wrap_integer(value, width, is_signed) == value;
    let wider = [Builtin::Short, Builtin::Int, Builtin::Long, Builtin::LongLong]
        .into_iter()
        .find(|wider| !holds(width) && holds(8 * wider.size(&sema.dialect.target) as u32));
    Ok(wider.map_or(ty, |wider| {
        sema.builtin(if is_signed { wider } else { wider.to_unsigned() })
    }))
}

pub(crate) fn underlying_type<'a>(sema: &Sema<'a>, enumeration: Decl<'a>) -> Answer<'a, Type<'a>> {
    Ok(underlying_and_promoted(sema, enumeration)?.0)
}

/// The values of the smallest bit-field that holds every enumerator.
pub(crate) fn enumeration_range<'a>(sema: &Sema<'a>, enumeration: Decl<'a>) -> Answer<'a, (i128, i128)> {
    let (mut is_signed, mut magnitude) = (false, 0);
    for &enumerator in enumerators(sema, enumeration)? {
        let value = enumerator_value(sema, enumerator)?.0;
        is_signed |= value < 0;
        magnitude |= if value < 0 { !value } else { value };
    }
    let greatest = i128::MAX.checked_shr(magnitude.leading_zeros() - 1).unwrap_or(0);
    Ok(if is_signed {
        (!greatest, greatest)
    } else {
        (0, greatest.max(1))
    })
}

/// The underlying type, and the type that the enumeration is promoted to, \[conv.prom\].
pub(crate) fn underlying_and_promoted<'a>(sema: &Sema<'a>, enumeration: Decl<'a>) -> Answer<'a, (Type<'a>, Type<'a>)> {
    use Builtin::*;
    let compute = || {
        let (tag, scope) = definition(sema, enumeration)?;
        if tag.bases.is_some() || tag.key == ast::TagKey::ScopedEnum {
            let fixed = match tag.bases {
                Some(span) => types::of_syntax(sema, parse::type_id(sema, span, scope)?, scope)?.bare(),
                None => sema.builtin(Int),
            };
            return Ok((fixed, conversion::promoted(sema, fixed)?));
        }
        let attribute = |name| tag.attributes.iter().find(|it| attribute_name(sema, it) == name);
        if let Some(mode) = attribute("mode") {
            let sized = attributes::mode_type(sema, sema.builtin(Int), mode)?;
            return Ok((sized, conversion::promoted(sema, sized)?));
        }
        let (mut least, mut greatest) = (0, 0);
        for &enumerator in enumerators(sema, enumeration)? {
            let value = enumerator_value(sema, enumerator)?.0;
            (least, greatest) = (value.min(least), value.max(greatest));
        }
        let target = &sema.dialect.target;
        let holds = |ty: &Builtin| {
            [least, greatest].iter().all(|&value| {
                usn_constant::wrap_integer(value, 8 * ty.size(target) as u32, ty.is_signed(target)) == value
            })
        };
        let first = |types: &[Builtin]| sema.builtin(types.iter().copied().find(holds).unwrap_or(LongLong));
        let is_packed = target.has_short_enums || attribute("packed").is_some();
        let narrow = [UnsignedChar, SignedChar, UnsignedShort, Short];
        let wide = [UnsignedInt, Int, UnsignedLong, Long, UnsignedLongLong];
        let underlying = match narrow.into_iter().find(holds) {
            _ if target.is_windows => sema.builtin(Int),
            Some(narrow) if is_packed => sema.builtin(narrow),
            _ => first(&wide),
        };
        let promoted = first(&[Int, UnsignedInt, Long, UnsignedLong, LongLong, UnsignedLongLong]);
        Ok((underlying, promoted))
    };
    sema.instantiating_once(&sema.enums.underlying_and_promoted, enumeration, compute)
}
