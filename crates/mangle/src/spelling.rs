//! Which of the spellings of a dependent type is mangled: Clang takes the first in the unit, \[temp.over.link\].
//!
//! `Int<n::Rank<T>::value>` and `Int<Rank<T>::value>` are one type. The schemes that do not follow today's Clang keep
//! each as it is written, so that no other declaration bears on a name.

use usn_base::Symbol;
use usn_model::{Answer, Arg, Bound, Head, Spelling, Symbolic, TemplateName, Type, TypeKind, Unresolved, flattened};

use crate::{Writer, Written};

impl<'a> Writer<'_, 'a> {
    pub(crate) fn first_spelling(&mut self, ty: Type<'a>) -> Answer<'a, Type<'a>> {
        if self.meanings.is_some() || self.scheme.release().is_some() || !holds_expression(ty) {
            return Ok(ty);
        }
        let (own, templates) = self.meaning(ty)?;
        let mut earlier = templates
            .first()
            .map(|&first| self.program.types_around(first, self.at))
            .unwrap_or_default();
        earlier.retain(|other| is_same_form(ty, other.ty));
        let mut doubt = None;
        for Spelling {
            ty: other,
            is_conditional,
        } in earlier
        {
            // One that cannot be written holds something that this does not.
            if other == ty || matches!(self.meaning(other), Ok((text, _)) if text == own) {
                match doubt {
                    Some(first) if first != other => break,
                    _ if is_conditional => doubt = Some(other),
                    _ => return Ok(other),
                }
            }
        }
        match doubt {
            Some(first) if first != ty => self.unknown(
                "cannot tell whether {} is spelled as a member of a class template spells it",
                ty,
            ),
            _ => Ok(ty),
        }
    }

    /// A text that equivalent types share, and the templates that the type's expressions start their names with.
    fn meaning(&mut self, ty: Type<'a>) -> Answer<'a, (String, Vec<Symbol>)> {
        let mut writer = Writer {
            first_uses: &mut *self.first_uses,
            forms: Default::default(),
            out: String::new(),
            substitutions: Default::default(),
            used_tags: Vec::new(),
            is_trial: true,
            meanings: Some(Vec::new()),
            ..*self
        };
        writer.ty(ty)?;
        Ok((writer.out, writer.meanings.unwrap_or_default()))
    }

    /// Writes a name by what its head means.
    pub(crate) fn name_by_meaning(&mut self, name: &Unresolved<'a>, head: Head<'a>) -> Written<'a> {
        let (template, rest) = match head {
            Head::Type { ty, level } => {
                let template = if let TypeKind::Specialization(TemplateName::Decl(it), _) = ty.kind {
                    Some(it)
                } else {
                    None
                };
                (template, name.qualifiers.get(level + 1..).unwrap_or_default())
            }
            Head::Variable(template) => (Some(template), &[][..]),
            Head::Scopes(_) => (None, name.qualifiers),
        };
        self.meanings
            .get_or_insert_default()
            .extend(template.and_then(|template| template.identifier()));
        match head {
            Head::Type { ty, .. } => self.ty(ty)?,
            Head::Variable(template) => self.show(format_args!("#{}", template.id)),
            Head::Scopes(_) => self.put(if name.is_global { "gs" } else { "" }),
        }
        self.unresolved_name(
            &Unresolved {
                is_global: false,
                qualifiers: rest,
                head: None,
                ..*name
            },
            false,
        )
    }
}

fn holds_expression(ty: Type<'_>) -> bool {
    match ty.kind {
        TypeKind::Specialization(_, args) => {
            flattened(args).any(|arg| matches!(arg, Arg::Symbolic(value) if !matches!(value, Symbolic::Param(_))))
        }
        TypeKind::Decltype(_) | TypeKind::Array(_, Bound::Dependent(_)) => true,
        _ => false,
    }
}

fn is_same_form<'a>(first: Type<'a>, second: Type<'a>) -> bool {
    match (first.kind, second.kind) {
        (TypeKind::Specialization(first, _), TypeKind::Specialization(second, _)) => first == second,
        (TypeKind::Decltype(_), TypeKind::Decltype(_)) | (TypeKind::Array(..), TypeKind::Array(..)) => true,
        _ => false,
    }
}
