//! When nvcc takes two dependent types in a name for one: if they are written alike, with each template parameter at
//! the depth that it has in the source.
//!
//! ```cpp
//! template <class T> struct A { template <class U> void m(U); };  // `U` is `T_`, yet not a kernel's first parameter
//! template <int N> __global__ void k(Int<N>, Int<(N)>);           // one type, where Clang has two
//! ```

use rustc_hash::FxHashMap;
use usn_base::sym;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, TemplateParameter};

use crate::substitution::{Part, Substitutions};
use crate::{Writer, Written};

/// Numbers the dependent parts of one name by their written form.
#[derive(Default)]
pub(crate) struct WrittenForms<'a> {
    numbers: FxHashMap<String, usize>,
    /// How many template heads stand around that of the signature which is being written.
    pub outer_depth: u16,
    /// The template parameters of the function whose signature that is.
    pub parameters: &'a [TemplateParameter<'a>],
    /// A form is being written, in which nothing is abbreviated and each declaration is its id.
    pub is_open: bool,
}

impl<'a> Writer<'_, 'a> {
    /// What the part is filed under among the substitutions. `write` writes it.
    pub(crate) fn nvcc_part(
        &mut self,
        part: Part<'a>,
        write: impl FnOnce(&mut Writer<'_, 'a>) -> Written<'a>,
    ) -> Answer<'a, Part<'a>> {
        let is_dependent = match part {
            Part::Type(ty) => ty.is_dependent,
            Part::Template(_) => true,
            _ => false,
        };
        if !is_dependent {
            return Ok(part);
        }
        let mut writer = Writer {
            first_uses: &mut *self.first_uses,
            out: String::new(),
            substitutions: Substitutions::default(),
            used_tags: Vec::new(),
            is_trial: true,
            meanings: None,
            forms: WrittenForms {
                outer_depth: self.forms.outer_depth,
                parameters: self.forms.parameters,
                is_open: true,
                ..WrittenForms::default()
            },
            ..*self
        };
        write(&mut writer)?;
        let (form, next) = (writer.out, self.forms.numbers.len());
        Ok(Part::Form(*self.forms.numbers.entry(form).or_insert(next)))
    }

    /// Writes the signature of a function or a closure.
    pub(crate) fn in_signature_of(
        &mut self,
        decl: Decl<'a>,
        write: impl FnOnce(&mut Self) -> Written<'a>,
    ) -> Written<'a> {
        if !self.is_nvcc() {
            return write(self);
        }
        let mut depth = 0;
        for outer in decl.ancestors().skip(1).filter(|outer| outer.specializes.is_some()) {
            depth += u16::from(!self.is_explicit_specialization(outer)?);
        }
        let parameters = decl
            .template()
            .map_or(Ok(&[][..]), |it| self.program.template_parameters(it))?;
        let outer = (self.forms.outer_depth, self.forms.parameters);
        (self.forms.outer_depth, self.forms.parameters) = (depth, parameters);
        write(self)?;
        (self.forms.outer_depth, self.forms.parameters) = outer;
        Ok(())
    }

    fn is_explicit_specialization(&self, decl: Decl<'a>) -> Answer<'a, bool> {
        if decl.kind != DeclKind::Class {
            return Ok(decl.has(DeclFlags::NOT_INSTANTIATED));
        }
        let (tokens, name) = (self.program.tokens(), self.program.defined_at(decl)?);
        let head = (0..name).rfind(|&at| matches!(tokens.at(at), sym::TEMPLATE | sym::SEMI | sym::L_BRACE));
        Ok(head.is_some_and(|at| tokens.at(at) == sym::TEMPLATE && tokens.text(tokens.at(at + 2)) == ">"))
    }
}
