//! Sizes and alignments, with what `alignas` and `aligned` ask for, \[dcl.align\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// What `alignas` and `aligned` ask of a declaration.
    pub(crate) fn requested_alignment(&self, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
        let scope = match decl.kind {
            DeclKind::Class if !decl.has(DeclFlags::CLOSURE) => self.class_body(decl)?.map(|body| body.scope()),
            _ => None,
        };
        let scope = scope.unwrap_or(self.info(decl).scope);
        let mut alignment = None;
        for attribute in self.alignment_attributes(decl)? {
            let Some(mut span) = attribute.arguments.filter(|span| !span.is_empty()) else {
                alignment = alignment.max(Some(16));
                continue;
            };
            let is_expansion = self.tokens.before(span.end) == sym::ELLIPSIS;
            span.end -= u32::from(is_expansion);
            let value = self.alignment_operand(span, scope)?;
            let argument = self.slice(&[ast::TemplateArgument {
                value,
                is_expansion,
                span,
            }]);
            for arg in self.plain_arguments(argument, scope)? {
                let bytes = match arg {
                    Arg::Type(ty) => self.align_of(*ty, attribute.at)?,
                    Arg::Value(Constant {
                        value: Value::Integer(bytes),
                        ..
                    }) => *bytes as u64,
                    _ => return self.gap(attribute.at, "this alignment is not understood", ()),
                };
                alignment = alignment.max(Some(bytes).filter(|&bytes| bytes > 0));
            }
        }
        Ok(alignment)
    }

    /// What stands in the parentheses of `alignas` or `aligned`.
    pub(crate) fn alignment_operand(&self, span: Span, scope: Scope<'a>) -> Answer<'a, ast::TypeOrExpr<'a>> {
        Ok(
            match self.tokens.slice(span).contains(&sym::GT) && !self.tokens.slice(span).contains(&sym::LT) {
                true => ast::TypeOrExpr::Expr(self.parse_expression(span, scope)?),
                false => self.parse_template_argument(span, scope)?.value,
            },
        )
    }

    /// `alignof` of a variable or a field, which GNU C++ allows.
    pub(crate) fn declared_alignment(&self, decl: Decl<'a>, natural: u64) -> Answer<'a, u64> {
        let requested = self.requested_alignment(decl)?;
        let Some(class) = decl.class().filter(|_| decl.kind == DeclKind::Field) else {
            return Ok(requested.unwrap_or(natural));
        };
        let is_packed = self.has_own_attribute(decl, "packed")? || self.has_own_attribute(class, "packed")?;
        let wanted = requested.unwrap_or(1).max(if is_packed { 1 } else { natural });
        let within = self.layouts.offset_of(self.program(), decl)? | self.align_of(self.class_type(class), decl.at)?;
        Ok(wanted.min(1 << within.trailing_zeros()))
    }

    /// The attributes that may ask for an alignment.
    fn alignment_attributes(&self, decl: Decl<'a>) -> Answer<'a, Few<Attribute<'a>>> {
        let mut all: Few<_> = match decl.kind {
            DeclKind::Class => Few::from_slice(self.attributes(decl)?),
            _ => self
                .own_attributes(decl)?
                .into_iter()
                .map(|attribute| self.plain_attribute(attribute))
                .collect(),
        };
        // `align` is Microsoft's.
        all.retain(|attribute| matches!(attribute.name, "alignas" | "aligned" | "align"));
        if !all.is_empty() && decl.kind == DeclKind::Alias && self.tokens.before(decl.at) == sym::USING {
            // After the `=`, an attribute belongs to the type and has no effect.
            let ty = self.declarator(decl)?.specifiers.span.start;
            all.retain(|attribute| attribute.at < ty);
        }
        Ok(all)
    }

    pub(crate) fn size_of(&self, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        self.layouts.size_of(self.program(), ty, at)
    }

    pub(crate) fn align_of(&self, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        self.layouts.align_of(self.program(), ty, at)
    }
}
