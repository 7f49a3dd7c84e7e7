//! The point of instantiation, \[temp.point\].
//!
//! A template is read once for its arguments, with the whole unit in sight. That is right when it means the same at
//! every point, as the standard asks. A program that counts on the difference is refused where that can be seen.

use crate::prelude::*;

impl<'a> Sema<'a> {
    /// For `sizeof` or a conversion to a base, which tell whether a class is complete yet.
    pub(crate) fn refuse_later_class(&self, ty: Type<'a>, at: Pos) -> Answer<'a, ()> {
        match ty
            .class()
            .filter(|&class| self.is_plain(class) && !self.tokens.is_system(at))
        {
            Some(class) if self.lies_ahead(self.defined_at(class)?)? => self.gap(
                at,
                "a test of whether `{}` is complete, before its definition, is not supported",
                class,
            ),
            _ => Ok(()),
        }
    }

    /// For the function that a call in a template has chosen.
    pub(crate) fn refuse_later_function(&self, function: Decl<'a>, site: Site<'a>) -> Answer<'a, ()> {
        let is_later = function.at > site.at && function.class().is_none() && !function.has(DeclFlags::FRIEND);
        if is_later && site.scope.is_templated && !self.tokens.is_system(function.at) && self.lies_ahead(function.at)? {
            return self.gap(
                site.at,
                "this is instantiated before `{}` is declared, which is not supported",
                function,
            );
        }
        Ok(())
    }

    /// Whether a position follows the declaration outside templates that needs the instantiation under way. Nothing
    /// follows a function template's body, which is instantiated at the end of the unit.
    fn lies_ahead(&self, at: Pos) -> Answer<'a, bool> {
        let mut askers = std::iter::successors(self.frames.get(), |frame| frame.outer).map(|frame| frame.decl);
        let asker = askers.find(|&decl| {
            decl.kind == DeclKind::Function
                || matches!(decl.kind, DeclKind::Variable | DeclKind::Alias) && self.is_plain(decl)
        });
        let place = match asker.filter(|&asker| self.is_plain(asker)) {
            None => return Ok(false),
            Some(function) if function.is_function() => self
                .namesakes(function)?
                .iter()
                .map(|other| other.entry.at)
                .fold(function.at, Pos::max),
            Some(other) => self
                .initial_syntax(other)?
                .map_or(other.at, |(initializer, _)| initializer.span().start),
        };
        Ok(self
            .items_at(place)
            .first()
            .is_some_and(|item| item.entry.span.end <= at))
    }

    fn is_plain(&self, decl: Decl<'a>) -> bool {
        decl.specializes.is_none() && !self.info(decl).scope.is_templated
    }
}
