//! ABI tags.
//!
//! A declaration shows the tags that it was given. A function or a variable also shows each tag of its result or type
//! that its name does not otherwise hold, which is found by mangling both on trial. An inline namespace's tags count as
//! held by a name that spells the namespace, and are not shown on it.

use usn_base::{Code, SymbolClass};
use usn_model::{Answer, Decl, DeclKind, Name, Type, TypeKind};

use crate::{Writer, Written};

pub(crate) struct UsedTag {
    tag: String,
    is_shown: bool,
}

impl<'a> Writer<'_, 'a> {
    /// `<abi-tags>`.
    pub(crate) fn abi_tags(&mut self, decl: Decl<'a>, derived: &[String]) -> Written<'a> {
        let mut tags = self.given_tags(decl)?;
        tags.extend_from_slice(derived);
        tags.sort();
        tags.dedup();
        let is_shown = decl.kind != DeclKind::Namespace;
        for tag in tags {
            if is_shown {
                self.put("B");
                self.source_text(&tag);
            }
            self.used_tags.push(UsedTag { tag, is_shown });
        }
        Ok(())
    }

    /// The tags of a function's result or a variable's type.
    pub(crate) fn tags_of_type(&mut self, decl: Decl<'a>) -> Answer<'a, Vec<String>> {
        if !self.derives_tags || matches!(decl.name, Name::Constructor | Name::Destructor) {
            return Ok(Vec::new());
        }
        if self.is_in_internal_namespace(decl)? {
            return Ok(Vec::new());
        }
        match self.tagged_type(decl)? {
            Some(ty) if ty.builtin().is_none() => self.tags_on_trial(|this| this.ty(ty)),
            _ => Ok(Vec::new()),
        }
    }

    /// The tags that `write` would use. Nothing is written.
    pub(crate) fn tags_on_trial(&mut self, write: impl FnOnce(&mut Self) -> Written<'a>) -> Answer<'a, Vec<String>> {
        let start = self.used_tags.len();
        let derived = std::mem::replace(&mut self.derives_tags, false);
        let tried = std::mem::replace(&mut self.is_trial, true);
        self.text_on_trial(write)?;
        (self.derives_tags, self.is_trial) = (derived, tried);
        Ok(self.used_tags.drain(start..).map(|used| used.tag).collect())
    }

    /// What `write` would write here.
    pub(crate) fn text_on_trial(&mut self, write: impl FnOnce(&mut Self) -> Written<'a>) -> Answer<'a, String> {
        let (length, parts) = (self.out.len(), self.substitutions.len());
        write(self)?;
        self.substitutions.truncate(parts);
        Ok(self.out.split_off(length))
    }

    /// The namespaces in the function of a local name lend no tags to the whole.
    pub(crate) fn forget_hidden_tags(&mut self, start: usize) {
        let shown: Vec<_> = self.used_tags.drain(start..).filter(|used| used.is_shown).collect();
        self.used_tags.extend(shown);
    }

    /// None while the type is being deduced, as when the builtin is evaluated in the function's own body.
    fn tagged_type(&self, decl: Decl<'a>) -> Answer<'a, Option<Type<'a>>> {
        if decl.kind == DeclKind::Function {
            let result = self.program.signature(decl)?.result;
            if !is_placeholder(result) {
                return Ok(Some(result));
            }
        }
        match self.program.type_of(decl) {
            Ok(ty) => Ok(Some(ty.function().map_or(ty, |function| function.result))),
            Err(failure) if failure.fault().code == Code::Cycle => Ok(None),
            Err(failure) => Err(failure),
        }
    }

    fn given_tags(&self, decl: Decl<'a>) -> Answer<'a, Vec<String>> {
        let tokens = self.program.tokens();
        let mut tags = Vec::new();
        for attribute in self
            .program
            .attributes(decl)?
            .iter()
            .filter(|attribute| attribute.name == "abi_tag")
        {
            let words = attribute.arguments.map(|span| tokens.slice(span)).unwrap_or_default();
            if words.is_empty() {
                tags.extend(decl.identifier().map(|name| self.text(name).to_owned()));
            }
            for pieces in words
                .split(|word| word.class() != SymbolClass::String)
                .filter(|pieces| !pieces.is_empty())
            {
                tags.push(pieces.iter().map(|&piece| self.text(piece).trim_matches('"')).collect());
            }
        }
        Ok(tags)
    }
}

fn is_placeholder(ty: Type<'_>) -> bool {
    matches!(ty.kind, TypeKind::Auto { .. }) || ty.pointee().or(ty.referent()).is_some_and(is_placeholder)
}
