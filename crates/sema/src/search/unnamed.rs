//! Heat that reaches code which never writes the hot name: operators, overriders, and what a library calls back.

use super::leaf::Leaf;
use super::reach::Library;
use super::spread::Spreader;
use crate::prelude::*;

impl<'a> Spreader<'_, 'a> {
    /// Where a class may use its own operators, or those of a base.
    pub(super) fn warm_self_references(&mut self, class: &Entry<'a>) {
        let tokens = self.sema.tokens;
        let is_use = |&at: &Pos| matches!(tokens.at(at), sym::THIS | sym::OPERATOR) && tokens.at(at + 1) != sym::ARROW;
        class.body.unwrap_or_default().positions().filter(is_use).for_each(|at| self.warm(at));
    }

    /// A template that takes anything may be meant wherever the user writes the syntax that calls it.
    pub(super) fn warm_unnamed_calls(&mut self, entry: &Entry<'a>) {
        let tokens = self.sema.tokens;
        let mut uses: Vec<Pos> = match entry.key {
            Key::LiteralOperator => {
                (entry.span.end..tokens.whole().end).filter(|&at| tokens.at(at).is_literal()).collect()
            }
            Key::Operator(operator) => {
                let rewritten: &[&str] = match operator {
                    Operator::Equal => &["!="],
                    Operator::Spaceship => &["<", ">", "<=", ">="],
                    _ => &[],
                };
                let rewritten = rewritten.iter().filter_map(|text| tokens.symbols.find(text.as_bytes()));
                rewritten.chain([tokens.at(entry.at + 1)]).flat_map(|symbol| self.uses.of(symbol)).collect()
            }
            Key::Identifier(sym::BEGIN | sym::END) => {
                let heads = self.uses.of(sym::FOR).filter(|&at| tokens.at(at + 1) == sym::L_PAREN);
                let heads = heads.map(|at| tokens.inside(at + 1));
                heads.filter(|&head| tokens.slice(head).contains(&sym::COLON)).map(|head| head.end - 1).collect()
            }
            _ => return,
        };
        uses.retain(|&at| !tokens.is_system(at));
        uses.into_iter().for_each(|at| self.warm(at));
    }

    /// A library reaches the user's specialization of its template from the classes that it is specialized for.
    pub(super) fn activate_class(&mut self, class: &Entry<'a>, name: Symbol, library: Option<Library>) {
        self.activate(name, library);
        if library.is_none() && class.flags.contains(EntryFlags::HAS_ARGUMENTS) && self.names_class(name, true) {
            let head = Span::new(class.at + 1, class.body.map_or(class.span.end, |body| body.start));
            for &argument in self.sema.tokens.slice(head) {
                if argument.is_identifier() && self.names_class(argument, false) {
                    self.activate(argument, None);
                }
            }
        }
    }

    /// Whether it is a member of a derived class, and some virtual function has its name, \[class.virtual\].
    pub(super) fn may_override(&self, leaf: &Leaf<'a>, name: Symbol) -> bool {
        let (tokens, [.., class, member]) = (self.sema.tokens, &leaf.path[..]) else { return false };
        let declared_after = |keyword: Pos| {
            let head = (keyword..).take_while(|&at| !matches!(tokens.at(at), sym::SEMI | sym::L_BRACE | sym::EOF));
            head.filter(|&at| tokens.at(at + 1) == sym::L_PAREN).map(|at| tokens.at(at))
        };
        member.heads.is_empty()
            && class.body.is_some_and(|body| tokens.slice(Span::new(class.at, body.start)).contains(&sym::COLON))
            && self
                .virtuals
                .get_or_init(|| self.uses.of(sym::VIRTUAL).flat_map(declared_after).collect())
                .contains(&name)
    }

    /// Whether the language or a library's template could call a user's function by this name.
    pub(super) fn library_may_call(&self, name: Symbol) -> bool {
        let tokens = self.sema.tokens;
        matches!(name, sym::BEGIN | sym::END | sym::GET)
            || self.uses.of(name).any(|at| matches!(tokens.at(at + 1), sym::L_PAREN | sym::LT) && tokens.is_system(at))
    }

    /// Whether the user, or a library, defines a class of this name anywhere.
    pub(super) fn names_class(&self, name: Symbol, is_library: bool) -> bool {
        let tokens = self.sema.tokens;
        let defined = self.classes.get_or_init(|| {
            let names =
                [sym::CLASS, sym::STRUCT, sym::UNION].into_iter().flat_map(|key| self.uses.of(key)).map(|key| key + 1);
            let definitions =
                names.filter(|&at| matches!(tokens.at(at + 1), sym::L_BRACE | sym::COLON | sym::FINAL | sym::LT));
            definitions.map(|at| (tokens.at(at), tokens.is_system(at))).collect()
        });
        defined.contains(&(name, is_library))
    }
}
