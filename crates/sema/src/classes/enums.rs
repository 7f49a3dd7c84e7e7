//! Enumerations, \[dcl.enum\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// Its definition, or else its opaque declaration.
    pub(crate) fn enum_definition(&self, enumeration: Decl<'a>) -> Answer<'a, (&'a ast::Tag<'a>, Scope<'a>)> {
        let info = self.info(enumeration);
        match info.source {
            Source::Tag(tag) if let Some(tag) = tag.get() => Ok((tag, info.scope)),
            Source::Entry(entry) => self
                .tag_definition(enumeration)?
                .map_or_else(|| Ok((self.entry_tag(entry, info.scope)?, info.scope)), Ok),
            _ => self.gap(enumeration.at, "`{}` is not defined", enumeration),
        }
    }

    fn enumerator_syntax(&self, enumeration: Decl<'a>) -> Answer<'a, (&'a [ast::Enumerator], Scope<'a>)> {
        let (tag, scope) = self.enum_definition(enumeration)?;
        Ok((
            tag.body
                .map_or(Ok(&[][..]), |body| self.parse_enumerators(body, scope))?,
            scope,
        ))
    }

    pub(crate) fn enumerators(&self, enumeration: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.classes.enumerators.get_reentrant(enumeration, || {
            let (written, outer) = self.enumerator_syntax(enumeration)?;
            let scope = self.owned_scope(outer, ScopeKind::Enum(enumeration), enumeration);
            let mut anchor = None;
            let declare = |(index, enumerator): (usize, &ast::Enumerator)| {
                anchor = enumerator.value.map(|_| index as u32).or(anchor);
                self.declare(
                    DeclKind::Enumerator,
                    Name::Identifier(enumerator.name),
                    enumerator.at,
                    DeclFlags::empty(),
                    scope,
                    Source::Enumerator {
                        index: index as u32,
                        anchor,
                    },
                )
            };
            Ok(self.slice(&written.iter().enumerate().map(declare).collect::<Vec<_>>()))
        })
    }

    pub(crate) fn lookup_enumerator(&self, enumeration: Decl<'a>, name: Symbol, at: Pos) -> Answer<'a, Found<'a>> {
        let enumerators = self.enumerators(enumeration)?;
        let Some(index) = enumerators
            .iter()
            .position(|enumerator| enumerator.name == Name::Identifier(name) && enumerator.at < at)
        else {
            return Ok(Found::Nothing);
        };
        // An enumerator is declared only after its own initializer.
        let is_declared = at == Pos::MAX || enumerators.get(index + 1).is_some_and(|next| next.at <= at);
        Ok(if is_declared {
            Found::Decl(enumerators[index])
        } else {
            Found::Nothing
        })
    }

    /// Its value, and the type that it has before the closing brace.
    pub(crate) fn enumerator_value(&self, enumerator: Decl<'a>) -> Answer<'a, (i128, Type<'a>)> {
        let info = self.info(enumerator);
        let (Source::Enumerator { index, anchor }, Some(enumeration)) = (info.source, enumerator.parent) else {
            return self.gap(enumerator.at, "`{}` is no enumerator", enumerator);
        };
        let compute = || {
            let (written, index) = (self.enumerator_syntax(enumeration)?.0, index as usize);
            let fixed = if enumeration.has(DeclFlags::FIXED) {
                Some(self.underlying_type(enumeration)?)
            } else {
                None
            };
            match (written[index].value, anchor.map(|anchor| anchor as usize)) {
                (Some(span), _) => {
                    let value = self.integer_operand(
                        self.expr(self.parse_expression(span, info.scope)?, info.scope)?,
                        info.scope,
                    )?;
                    let own = value
                        .ty
                        .enumeration()
                        .map_or(Ok(value.ty), |other| self.underlying_type(other))?;
                    let converted = self.convert(Conversion::Arithmetic, value, fixed.unwrap_or(own));
                    Ok((self.evaluate(converted)?.integer().unwrap_or_default(), converted.ty))
                }
                (None, Some(earlier)) => {
                    let (value, ty) = self.enumerator_value(self.enumerators(enumeration)?[earlier])?;
                    let value = value.wrapping_add((index - earlier) as i128);
                    Ok((value, fixed.map_or_else(|| self.widened_for(value, ty), Ok)?))
                }
                (None, None) => Ok((index as i128, fixed.unwrap_or(self.builtin(Builtin::Int)))),
            }
        };
        self.classes.values.get(
            enumerator,
            || self.cycle(enumerator),
            || self.instantiating(enumerator, compute),
        )
    }

    /// The type, or the next larger one of its signedness that holds the value.
    fn widened_for(&self, value: i128, ty: Type<'a>) -> Answer<'a, Type<'a>> {
        let Some((width, is_signed)) = self.program().integer_format(ty)? else {
            return Ok(ty);
        };
        let holds = |width| usn_constant::wrap_integer(value, width, is_signed) == value;
        let wider = [Builtin::Short, Builtin::Int, Builtin::Long, Builtin::LongLong]
            .into_iter()
            .find(|wider| !holds(width) && holds(8 * wider.size(&self.dialect.target) as u32));
        Ok(wider.map_or(ty, |wider| {
            self.builtin(if is_signed { wider } else { wider.to_unsigned() })
        }))
    }

    pub(crate) fn underlying_type(&self, enumeration: Decl<'a>) -> Answer<'a, Type<'a>> {
        Ok(self.enum_types(enumeration)?.0)
    }

    /// The values of the smallest bit-field that holds every enumerator.
    pub(crate) fn enumeration_range(&self, enumeration: Decl<'a>) -> Answer<'a, (i128, i128)> {
        let (mut is_signed, mut magnitude) = (false, 0);
        for &enumerator in self.enumerators(enumeration)? {
            let value = self.enumerator_value(enumerator)?.0;
            (is_signed, magnitude) = (
                is_signed || value < 0,
                magnitude | if value < 0 { !value } else { value },
            );
        }
        let greatest = i128::MAX.checked_shr(magnitude.leading_zeros() - 1).unwrap_or(0);
        Ok(if is_signed {
            (!greatest, greatest)
        } else {
            (0, greatest.max(1))
        })
    }

    /// The underlying type, and the first that holds all its values, \[conv.prom\].
    pub(crate) fn enum_types(&self, enumeration: Decl<'a>) -> Answer<'a, (Type<'a>, Type<'a>)> {
        use Builtin::*;
        let compute = || {
            let (tag, scope) = self.enum_definition(enumeration)?;
            if tag.bases.is_some() || tag.key == ast::TagKey::ScopedEnum {
                let fixed = tag
                    .bases
                    .map_or(Ok(self.builtin(Int)), |span| {
                        self.read_type(self.parse_type(span, scope)?, scope)
                    })?
                    .bare();
                return Ok((fixed, self.promoted(fixed)?));
            }
            if let Some(mode) = tag
                .attributes
                .iter()
                .find(|attribute| self.attribute_name(attribute) == "mode")
            {
                let sized = self.mode_type(self.builtin(Int), mode)?;
                return Ok((sized, self.promoted(sized)?));
            }
            let (mut least, mut greatest) = (0, 0);
            for &enumerator in self.enumerators(enumeration)? {
                let value = self.enumerator_value(enumerator)?.0;
                (least, greatest) = (value.min(least), value.max(greatest));
            }
            let target = &self.dialect.target;
            let holds = |ty: &Builtin| {
                [least, greatest].iter().all(|&value| {
                    usn_constant::wrap_integer(value, 8 * ty.size(target) as u32, ty.is_signed(target)) == value
                })
            };
            let first = |types: &[Builtin]| self.builtin(types.iter().copied().find(holds).unwrap_or(LongLong));
            let is_packed = target.has_short_enums
                || tag
                    .attributes
                    .iter()
                    .any(|attribute| self.attribute_name(attribute) == "packed");
            let candidates = [
                UnsignedChar,
                SignedChar,
                UnsignedShort,
                Short,
                UnsignedInt,
                Int,
                UnsignedLong,
                Long,
                UnsignedLongLong,
            ];
            let underlying = if target.is_windows {
                self.builtin(Int)
            } else {
                first(&candidates[if is_packed { 0 } else { 4 }..])
            };
            Ok((
                underlying,
                first(&[Int, UnsignedInt, Long, UnsignedLong, LongLong, UnsignedLongLong]),
            ))
        };
        self.classes.enum_types.get(
            enumeration,
            || self.cycle(enumeration),
            || self.instantiating(enumeration, compute),
        )
    }
}
