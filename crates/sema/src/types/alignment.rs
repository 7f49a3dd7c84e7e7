//! Sizes and alignments, with what `alignas` and `aligned` ask for, \[dcl.align\].

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// What `alignas` and `aligned` ask of a declaration, or of the typedef that it is declared with.
    pub(crate) fn requested_alignment(&self, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
        let scope = match decl.kind {
            DeclKind::Class if !decl.has(DeclFlags::CLOSURE) => self.class_body(decl)?.map(|body| body.scope()),
            _ => None,
        };
        let scope = scope.unwrap_or(self.info(decl).scope);
        let mut alignment = None;
        for attribute in self
            .own_attributes(decl)?
            .iter()
            .filter(|attribute| matches!(self.attribute_name(attribute), "alignas" | "aligned"))
        {
            let Some(mut span) = attribute.arguments.filter(|span| !span.is_empty()) else {
                alignment = alignment.max(Some(16));
                continue;
            };
            let is_expansion = self.tokens.before(span.end) == sym::ELLIPSIS;
            span.end -= u32::from(is_expansion);
            let value = match self.tokens.slice(span).contains(&sym::GT) && !self.tokens.slice(span).contains(&sym::LT)
            {
                true => ast::TypeOrExpr::Expr(self.parse_expression(span, scope)?),
                false => self.parse_template_argument(span, scope)?.value,
            };
            let argument = self.slice(&[ast::TemplateArgument { value, is_expansion, span }]);
            for arg in self.plain_arguments(argument, scope)? {
                let bytes = match arg {
                    Arg::Type(ty) => self.align_of(*ty, attribute.at)?,
                    Arg::Value(Constant { value: Value::Integer(bytes), .. }) => *bytes as u64,
                    _ => return self.gap(attribute.at, "this alignment is not understood", ()),
                };
                alignment = alignment.max(Some(bytes).filter(|&bytes| bytes > 0));
            }
        }
        if matches!(decl.kind, DeclKind::Field | DeclKind::Variable | DeclKind::Alias)
            && matches!(self.info(decl).source, Source::Entry(_) | Source::Local(_))
        {
            let declared = self.declarator(decl)?;
            if let Some(alias) = self.named_alias(declared.specifiers, &declared.init.declarator, scope)? {
                alignment = alignment.max(self.requested_alignment(alias)?);
            }
        }
        Ok(alignment)
    }

    /// The typedef whose alignment a declared type has.
    pub(crate) fn named_alias(
        &self,
        specifiers: &'a ast::Specifiers<'a>,
        declarator: &ast::Declarator<'a>,
        scope: Scope<'a>,
    ) -> Answer<'a, Option<Decl<'a>>> {
        let keeps_alignment =
            declarator.derivations.iter().all(|derivation| matches!(derivation, ast::Derivation::Array(_)));
        let (true, ast::TypeSpecifier::Named(name @ ast::Name { arguments: None, .. })) =
            (keeps_alignment, specifiers.ty)
        else {
            return Ok(None);
        };
        Ok(if let Found::Decl(alias) = self.lookup_name(name, scope, Wanted::Types)? {
            Some(alias).filter(|alias| alias.kind == DeclKind::Alias)
        } else {
            None
        })
    }

    pub(crate) fn size_of(&self, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        self.layouts.size_of(self.program(), ty, at)
    }

    pub(crate) fn align_of(&self, ty: Type<'a>, at: Pos) -> Answer<'a, u64> {
        self.layouts.align_of(self.program(), ty, at)
    }
}
