//! The names of closures and unnamed types, and the discriminators of local types.

use rustc_hash::FxHashMap;
use usn_base::{Symbol, sym};
use usn_graph::{Number, is_instantiated};
use usn_model::{Answer, Decl, DeclKind};

use crate::{Writer, Written};

/// The number of a scope's first marked closure.
const FIRST_MARKED: u32 = 10_000;

/// The numbers that compilers hand out as they mangle.
#[derive(Default)]
pub(crate) struct FirstUses<'a> {
    numbers: FxHashMap<Decl<'a>, u32>,
    /// By scope and name, how many have a number.
    counts: FxHashMap<(Decl<'a>, Option<Symbol>), u32>,
    /// How many unnamed types have one.
    unnamed: u32,
}

impl<'a> FirstUses<'a> {
    fn within(&mut self, scope: Decl<'a>, decl: Decl<'a>) -> u32 {
        *self.numbers.entry(decl).or_insert_with(|| {
            let count = self.counts.entry((scope, decl.identifier())).or_default();
            std::mem::replace(count, *count + 1)
        })
    }

    /// The file's count takes in the types that are counted apart in their functions.
    fn unnamed(&mut self, function: Option<Decl<'a>>, decl: Decl<'a>) -> u32 {
        let in_file = self.unnamed;
        if !self.numbers.contains_key(&decl) {
            self.unnamed += 1;
        }
        match function {
            Some(function) => self.within(function, decl),
            None => *self.numbers.entry(decl).or_insert(in_file),
        }
    }
}

impl<'a> Writer<'_, 'a> {
    /// `<closure-type-name>`.
    pub(crate) fn closure_name(&mut self, closure: Decl<'a>) -> Written<'a> {
        let operator = self.program.call_operator(closure)?;
        let outer = std::mem::replace(&mut self.at, closure.at);
        let signature = |this: &mut Self| {
            if operator.kind == DeclKind::FunctionTemplate && !this.is_nvcc() {
                let head = this.program.template_parameters(operator)?;
                for parameter in head.iter().take_while(|parameter| !parameter.is_invented) {
                    this.template_parameter_declaration(parameter)?;
                }
                this.requires_clause(operator, 0)?;
            }
            this.in_prototype(|this| this.parameters(this.program.signature(operator)?))
        };
        self.in_signature_of(closure, |this| this.enclosed("Ul", signature))?;
        self.at = outer;
        self.closure_number(closure)
    }

    /// What follows a closure's signature.
    pub(crate) fn closure_number(&mut self, closure: Decl<'a>) -> Written<'a> {
        match self.number(closure)? {
            Number::Ordinal(index) => self.sequence_number(index),
            Number::Rank(rank) => self.show(FIRST_MARKED + rank),
            Number::Place | Number::FirstUse => {
                self.put(&(self.places)(closure.at));
                return Ok(());
            }
        }
        self.put("_");
        Ok(())
    }

    /// `<unnamed-type-name>`, or Clang's `$_N` where the ABI gives none.
    pub(crate) fn unnamed_type_name(&mut self, decl: Decl<'a>) -> Written<'a> {
        let number = match self.number(decl)? {
            Number::Ordinal(index) => {
                self.put("Ut");
                self.sequence_number(index);
                self.put("_");
                return self.abi_tags(decl, &[]);
            }
            Number::Rank(rank) => rank,
            Number::FirstUse | Number::Place => {
                let function = decl
                    .parent
                    .filter(|parent| parent.is_function() && self.scheme.counts_unnamed_types_by_function());
                self.first_uses.unnamed(function, decl)
            }
        };
        self.source_text(&format!("$_{number}"));
        Ok(())
    }

    /// `<discriminator>`, of what is declared directly in `function`.
    pub(crate) fn discriminator(&mut self, decl: Decl<'a>, function: Decl<'a>) -> Written<'a> {
        if self.is_trial || decl.is_closure() {
            return Ok(());
        }
        if !matches!(decl.kind, DeclKind::Class | DeclKind::Enum) {
            return self.check_local_is_alone(decl, function);
        }
        if decl.identifier().is_none() && self.program.linkage_name(decl)?.is_none() {
            return Ok(());
        }
        let index = match self.number(decl)? {
            Number::Ordinal(_) if !self.scheme.numbers_open_classes() && self.is_asked_inside(decl) => 0,
            Number::Ordinal(index) | Number::Rank(index) => index,
            Number::FirstUse | Number::Place => self.first_uses.within(function, decl),
        };
        match index {
            0 => {}
            1..=10 => self.show(format_args!("_{}", index - 1)),
            _ => self.show(format_args!("__{}_", index - 1)),
        }
        Ok(())
    }

    fn number(&self, decl: Decl<'a>) -> Answer<'a, Number> {
        if self.is_trial {
            return Ok(Number::Ordinal(0));
        }
        self.graph
            .number(decl, self.scheme)?
            .map_or_else(|| self.unknown("cannot tell the number of {}", decl), Ok)
    }

    /// Whether the name is asked for within the braces of a class that is no template's.
    fn is_asked_inside(&self, class: Decl<'a>) -> bool {
        let tokens = self.program.tokens();
        let open = (class.at..self.asked_at).find(|&at| matches!(tokens.at(at), sym::L_BRACE | sym::SEMI));
        !is_instantiated(class)
            && open.is_some_and(|open| tokens.at(open) == sym::L_BRACE && self.asked_at < tokens.partner(open))
    }

    /// The graph does not count static local variables, so one is named only if it is plainly the first of its name.
    fn check_local_is_alone(&self, decl: Decl<'a>, function: Decl<'a>) -> Written<'a> {
        let tokens = self.program.tokens();
        if (self.program.defined_at(function)? + 1..decl.at).any(|at| Some(tokens.at(at)) == decl.identifier()) {
            return self.unknown("cannot tell which of its function's variables of that name {} is", decl);
        }
        Ok(())
    }
}
