//! Virtual functions and abstract classes, \[class.virtual\] and \[class.abstract\].

use crate::decl::key_of;
use crate::prelude::*;

impl<'a> Sema<'a> {
    pub(crate) fn is_polymorphic(&self, class: Decl<'a>) -> Answer<'a, bool> {
        self.classes.polymorphic.get_reentrant(class, || {
            let declares_one = self.class_body(class)?.is_some_and(|body| {
                body.index
                    .entries
                    .iter()
                    .any(|entry| entry.flags.contains(EntryFlags::VIRTUAL))
            });
            Ok(declares_one || !all(self.bases(class)?, |base| Ok(!self.is_polymorphic(base.class)?))?)
        })
    }

    pub(crate) fn is_virtual(&self, function: Decl<'a>) -> Answer<'a, bool> {
        let Some(class) = function
            .class()
            .filter(|_| function.is_method() && function.kind == DeclKind::Function && function.specializes.is_none())
        else {
            return Ok(false);
        };
        if function.has(DeclFlags::VIRTUAL) {
            return Ok(true);
        }
        for base in self.all_bases(class)? {
            if !all(self.own_functions(base.class, key_of(function))?, |other| {
                Ok(!(other.has(DeclFlags::VIRTUAL) && self.overrides(function, other)?))
            })? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn overrides(&self, function: Decl<'a>, other: Decl<'a>) -> Answer<'a, bool> {
        if function.kind != DeclKind::Function || other.kind != DeclKind::Function {
            return Ok(false);
        }
        Ok(self.signature(function)?.has_parameters_of(self.signature(other)?))
    }

    /// The pure functions that nothing overrides.
    fn pure_functions(&self, class: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
        let mut pure = Vec::new();
        for base in self.bases(class)? {
            for inherited in self
                .pure_functions(base.class)?
                .into_iter()
                .filter(|inherited| inherited.name != Name::Destructor)
            {
                let mut overriders = self.own_functions(class, key_of(inherited))?;
                // Through a virtual base, a sibling can override it.
                if let Some(origin) = inherited.class()
                    && self.is_virtual_base_of(origin, class)?
                {
                    for sibling in self.all_bases(class)?.iter().filter(|sibling| sibling.class != origin) {
                        overriders.extend(self.own_functions(sibling.class, key_of(inherited))?);
                    }
                }
                if all(overriders, |function| Ok(!self.overrides(function, inherited)?))? {
                    pure.push(inherited);
                }
            }
        }
        let may_be_pure = |entry: &Entry| {
            entry.kind == EntryKind::Value
                && entry.body.is_none()
                && self.tokens.before(entry.span.end - 1) == sym::ASSIGN
        };
        for function in self.members(class, may_be_pure)? {
            if function.kind == DeclKind::Function && self.declarator(function)?.flags().contains(DeclFlags::PURE) {
                pure.push(function);
            }
        }
        Ok(pure)
    }

    pub(crate) fn is_abstract(&self, ty: Type<'a>) -> Answer<'a, bool> {
        ty.class().map_or(Ok(false), |class| {
            Ok(self.is_polymorphic(class)? && !self.pure_functions(class)?.is_empty())
        })
    }

    /// The function of the class itself that overrides this one.
    pub(crate) fn overrider(&self, class: Decl<'a>, function: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        for own in self.own_functions(class, key_of(function))? {
            if self.overrides(own, function)? {
                return Ok(Some(own));
            }
        }
        Ok(None)
    }

    /// Those that the class itself declares, in order.
    pub(crate) fn virtual_functions(&self, class: Decl<'a>) -> Answer<'a, Few<Decl<'a>>> {
        let mut functions = Few::new();
        let may_be_one = |entry: &Entry| {
            entry.kind == EntryKind::Value
                && entry.heads.is_empty()
                && (entry.flags.contains(EntryFlags::CALL_SHAPED)
                    || !matches!(entry.key, Key::Identifier(_) | Key::Unnamed))
                && crate::lookup::declares_member(entry)
        };
        if self.is_polymorphic(class)? {
            for function in self.members(class, may_be_one)? {
                functions.extend(self.is_virtual(function)?.then_some(function));
            }
        }
        Ok(functions)
    }
}
