//! What can be told of one declaration without looking a name up.
//!
//! The search for kernels knows a declaration only by its [`Summary`]. Each question says which way its answer errs.
//! In `template <class T> Grid<T>::Grid() {}` the head holds one template-id for its one template head, so the
//! constructor is a member of a template and no template itself.

use smallvec::SmallVec;
use usn_base::{Pos, Span, Symbol, Tokens, sym};

use super::{Arity, Entry, EntryFlags, EntryKind, Key, may_declare_type};
use crate::skim::{List, NameShape, Text, is_class_key, is_closing_angle, is_cv, is_pointer_operator};

/// How many tokens back a local's declaration is looked for, which keeps a long function linear.
const LOCALS_REACH: Pos = 2048;

#[derive(Clone, Copy)]
pub struct Summary<'a> {
    tokens: &'a Tokens,
    entry: &'a Entry<'a>,
}

impl<'a> Summary<'a> {
    pub fn of(tokens: &'a Tokens, entry: &'a Entry<'a>) -> Self {
        Self { tokens, entry }
    }

    fn text(self) -> Text<'a> {
        Text::new(self.tokens, self.entry.span.end)
    }

    /// Outside a class, it may also be a variable with its initializer in parentheses.
    pub fn may_be_function(self) -> bool {
        let entry = self.entry;
        entry.kind == EntryKind::Value && (entry.flags.contains(EntryFlags::CALL_SHAPED) || entry.body.is_some())
    }

    /// Whether it is surely a function.
    pub fn is_function(self) -> bool {
        self.may_be_function() && (self.entry.body.is_some() || !self.entry.heads.is_empty())
    }

    /// The part of a function that only its definition instantiates: member initializers, the body and its handlers.
    pub fn definition(self) -> Option<Span> {
        let body = self.entry.body.filter(|_| self.entry.kind == EntryKind::Value)?;
        let head = Text::new(self.tokens, body.start - 1);
        let start = if self.entry.key == Key::Constructor {
            head.find(self.entry.at, sym::COLON)
        } else {
            head.end()
        };
        Some(Span::new(start, self.entry.span.end))
    }

    /// All that is not the [`Self::definition`] of a function or the braces of a class.
    pub fn head(self) -> Span {
        let end = self
            .definition()
            .or(self.entry.body)
            .map_or(self.entry.span.end, |part| part.start);
        Span::new(self.entry.span.start, end)
    }

    /// Whether a function's result may come from its body, \[dcl.spec.auto\].
    pub fn may_deduce_result(self) -> bool {
        let head = Text::new(self.tokens, self.head().end);
        let arrow = head.find(self.entry.at, sym::ARROW);
        let is_declared_last = arrow < head.end() && !matches!(self.entry.key, Key::Operator(_));
        let result = Span::new(if is_declared_last { arrow } else { self.entry.start }, head.end());
        self.tokens.slice(result).contains(&sym::AUTO)
    }

    /// Whether a use that is not evaluated may instantiate a function's body, \[temp.inst\].
    pub fn may_be_defined_when_named(self) -> bool {
        let is_constant = |word: &Symbol| matches!(*word, sym::CONSTEXPR | sym::CONSTEVAL);
        self.may_deduce_result() || self.tokens.slice(self.head()).iter().any(is_constant)
    }

    /// Whether it surely has template parameters of its own, besides those of its classes.
    pub fn is_template(self) -> bool {
        let class_heads = self.entry.qualifier.map_or(0, |qualifier| {
            let ends_class = |&at: &Pos| self.tokens.at(at) == sym::SCOPE && is_closing_angle(self.tokens.before(at));
            qualifier.positions().filter(ends_class).count()
        });
        let own = self.entry.heads.get(class_heads..).and_then(<[_]>::last);
        self.entry.flags.contains(EntryFlags::AUTO_PARAMETER) || own.is_some_and(|head| !head.parameters.is_empty())
    }

    /// The last name of the qualifier of a definition out of line. None also for `::f` and `decltype(x)::f`.
    pub fn owner(self) -> Option<Symbol> {
        let qualifier = self.entry.qualifier?;
        let name = Text::new(self.tokens, qualifier.end - 1).name_shape(qualifier.start)?;
        name.key?.identifier()
    }

    /// Whether the head has this name anywhere.
    pub fn head_names(self, name: Symbol) -> bool {
        self.tokens.slice(self.head()).contains(&name)
    }

    /// The name of each base of a class. None for one that a template parameter or an expression may give.
    pub fn bases(self) -> SmallVec<[Option<Symbol>; 2]> {
        let head = Text::new(self.tokens, self.head().end.saturating_sub(1));
        let mut bases = SmallVec::new();
        let after_name = head.name_shape(self.entry.at).map_or(self.entry.at, |name| name.end);
        let mut at = head.find(after_name, sym::COLON) + 1;
        while at < head.end() {
            let is_specifier =
                |at: &Pos| matches!(head.at(*at), sym::PUBLIC | sym::PROTECTED | sym::PRIVATE | sym::VIRTUAL);
            let name = (at..)
                .find(|at| !is_specifier(at))
                .and_then(|start| head.name_shape(start));
            bases.push(name.and_then(|name| self.plain_name(name)));
            at = next_in_list(head, at);
        }
        bases
    }

    /// The name of the class that an alias stands for. None if it may be any type.
    pub fn aliased(self) -> Option<Symbol> {
        let (text, entry) = (self.text(), self.entry);
        let is_typedef = |&at: &Pos| text.at(at) == sym::TYPEDEF;
        let (start, end) = match text.at(entry.at + 1) {
            sym::ASSIGN => (entry.at + 2, entry.span.end - 1),
            _ => (entry.span.positions().find(is_typedef)? + 1, entry.at),
        };
        self.plain_name(text.name_shape(start).filter(|name| name.end >= end)?)
    }

    /// For the `size` in `cells.size()`, the name of the class that the local `cells` is declared with, if that is plain
    /// to see: every mention since its declaration stands before a `.` too, so none declares another.
    pub fn object_type(self, member: Pos) -> Option<Symbol> {
        let (text, object) = (self.text(), member.checked_sub(2)?);
        let name = text.at(object);
        if text.before(member) != sym::DOT
            || !name.is_identifier()
            || matches!(text.before(object), sym::DOT | sym::ARROW | sym::SCOPE)
        {
            return None;
        }
        let is_other_use = |&at: &Pos| text.at(at) == name && text.at(at + 1) != sym::DOT;
        let declared = (object.saturating_sub(LOCALS_REACH).max(self.entry.at)..object).rfind(is_other_use)?;
        let (open, block) = self.block_of(declared)?;
        let end = declared - Pos::from(text.before(declared) == sym::AMP);
        // Only `const` makes `Name<T> &x` a declaration whatever `Name` is.
        let starts_type =
            |&at: &Pos| text.at(at) == sym::CONST && text.name_shape(at + 1).is_some_and(|ty| ty.end == end);
        let start = (open..end).rfind(starts_type)?;
        let is_first =
            start == open + 1 || matches!(text.before(start), sym::SEMI | sym::COMMA | sym::L_BRACE | sym::R_BRACE);
        let is_in_scope =
            self.tokens.inside(block).contains(object) && !(declared..object).any(|at| is_class_key(text.at(at)));
        self.plain_name(text.name_shape(start + 1)?)
            .filter(|_| is_first && is_in_scope)
    }

    /// Whether the word at a position is an enumerator that this enumeration declares.
    pub fn declares_enumerator(self, at: Pos) -> bool {
        let Some(body) = self.entry.body.filter(|_| self.entry.kind == EntryKind::Enum) else {
            return false;
        };
        let list = Text::new(self.tokens, body.end);
        let starts = std::iter::successors(Some(body.start), |&start| {
            Some(list.initializer_end(start, List::Declarators) + 1)
        });
        starts.take_while(|&start| start <= at).any(|start| start == at)
    }

    /// Whether the name at a position means a parameter or a local that is plainly declared before it, as in
    /// `Add<T> sum; sum(a, b);`.
    pub fn names_local(self, at: Pos) -> bool {
        let (text, name) = (self.text(), self.tokens.at(at));
        let Some(body) = self
            .definition()
            .filter(|body| body.contains(at) && text.at(at + 1) != sym::SCOPE)
        else {
            return false;
        };
        let reach = at.saturating_sub(LOCALS_REACH).max(self.entry.at + 1);
        let Some(declared) = (reach..at).find(|&at| text.at(at) == name) else {
            return false;
        };
        let (before, after) = (text.before(declared), text.at(declared + 1));
        let follows_word = before.is_identifier() || before.is_builtin_type();
        if declared < body.start {
            let is_own_list = |(open, _)| text.name_shape(self.entry.at).is_some_and(|own| own.end == open);
            return follows_word
                && matches!(after, sym::COMMA | sym::R_PAREN | sym::ASSIGN)
                && self.block_of(declared).is_some_and(is_own_list);
        }
        // `a < b > name;` could be an expression, but one with no effect whose `name` is no function.
        let is_own_statement = || {
            let starts = |at: &Pos| matches!(text.before(*at), sym::SEMI | sym::L_BRACE | sym::R_BRACE);
            let start = (body.start..declared).rfind(starts);
            start
                .and_then(|start| text.name_shape(start))
                .is_some_and(|ty| ty.end == declared)
        };
        (follows_word && after == sym::ASSIGN || (follows_word || is_closing_angle(before)) && after == sym::SEMI)
            && is_own_statement()
            && (self.block_of(declared)).is_some_and(|(open, block)| open == block && text.inside(block).contains(at))
    }

    /// The opening bracket around a local declaration, and that of the block in which it is in scope. For a parameter,
    /// that block follows the list and any member initializers.
    fn block_of(self, declared: Pos) -> Option<(Pos, Pos)> {
        let (text, mut open) = (self.text(), declared);
        while open > self.entry.at && !text.at(open).is_opening_bracket() {
            if declared - open > LOCALS_REACH {
                return None;
            }
            if matches!(text.at(open), sym::R_PAREN | sym::R_BRACKET | sym::R_BRACE) {
                open = self.tokens.partner(open);
            }
            open -= 1;
        }
        if text.at(open) == sym::L_BRACE {
            return Some((open, open));
        }
        let after = text.at(open).is_opening_bracket().then(|| text.skip(open))?;
        let stops = |&at: &Pos| matches!(text.at(at), sym::L_BRACE | sym::SEMI | sym::R_PAREN | sym::R_BRACE);
        let block = text.level(after).find(stops)?;
        let has_body =
            text.at(block) == sym::L_BRACE && matches!(text.at(after), sym::L_BRACE | sym::COLON | sym::CONST);
        has_body.then_some((open, block))
    }

    /// Whether a template parameter, or a class or an alias in a function's body, may have this name.
    pub fn may_declare_type(self, name: Symbol) -> bool {
        let mut body = self.definition().into_iter().flat_map(Span::positions);
        self.is_parameter(name) || body.any(|at| self.tokens.at(at) == name && may_declare_type(self.tokens, at))
    }

    /// The last word of a name that no template parameter and no specialization qualifies or stands for.
    fn plain_name(self, name: NameShape) -> Option<Symbol> {
        let qualifier = name.qualifier().map_or(&[][..], |span| self.tokens.slice(span));
        let is_plain = |&word: &Symbol| word == sym::SCOPE || word.is_identifier() && !self.is_parameter(word);
        match name.key? {
            Key::Identifier(word) if qualifier.iter().chain([&word]).all(is_plain) => Some(word),
            _ => None,
        }
    }

    /// Whether it declares a function whose first parameter follows `this`.
    pub fn has_explicit_object(self) -> bool {
        let text = self.text();
        let name = text.name_shape(self.entry.at);
        name.is_some_and(|name| text.at(name.end) == sym::L_PAREN && text.has_explicit_object(name.end))
    }

    /// Bounds on how many arguments this declaration of a function takes.
    pub fn arity(self) -> Arity {
        let text = self.text();
        let name_end = text.name_shape(self.entry.at).map(|name| name.end);
        let Some(open) = name_end.filter(|&open| text.at(open) == sym::L_PAREN && self.may_be_function()) else {
            return Arity::ANY;
        };
        let list = text.within(open);
        // The `...` of a pack may stand in parentheses: `T (&...arrays)[N]`.
        let is_nested_pack =
            |at: Pos| list.at(at) == sym::L_PAREN && self.tokens.slice(list.inside(at)).contains(&sym::ELLIPSIS);
        if list.level(open + 1).any(is_nested_pack) {
            return Arity::ANY;
        }
        let is_optional = |&at: &Pos| matches!(list.at(at), sym::ASSIGN | sym::ELLIPSIS | sym::THIS);
        let first_optional = list.level(open + 1).find(is_optional);
        let required_end = first_optional.unwrap_or(list.end());
        // The last one before that may be the optional one, or `void`.
        let commas = std::iter::successors(Some(open + 1), |&at| Some(next_in_list(list, at)));
        let least = commas.skip(1).take_while(|&at| at <= required_end).count();
        let is_last_required = required_end == list.end() && (least > 0 || list.end() > open + 2);
        Arity {
            least: least + usize::from(is_last_required),
            ..Arity::of_list(list, open)
        }
    }

    /// Whether a using-declaration, a using-directive or a namespace alias may stand in it.
    pub fn may_import_names(self) -> bool {
        let text = self.text();
        let imports = |at: Pos| match text.at(at) {
            sym::USING => text.declaration_kind(at) != Some(EntryKind::Alias),
            word => word == sym::NAMESPACE,
        };
        self.entry.span.positions().skip(1).any(imports)
    }

    /// Whether something in it may bring in a name without spelling it: a using-directive, `using enum` or a namespace alias.
    pub fn may_import_unspelled(self) -> bool {
        let imports = |pair: &[Symbol]| pair[1] == sym::NAMESPACE || pair == [sym::USING, sym::ENUM];
        self.tokens.slice(self.entry.span).windows(2).any(imports)
    }

    /// Whether a class may be defined in its body, with bases whose members are then found by lookup.
    pub fn may_hold_class(self) -> bool {
        let text = self.text();
        let starts_class = |at: Pos| is_class_key(text.at(at)) && !is_closing_angle(text.at(at + 2));
        self.entry.declaration().positions().any(starts_class)
    }

    /// Whether a generic lambda may stand in it.
    pub fn may_hold_template(self) -> bool {
        let text = self.text();
        let follows_introducer = |at: Pos| text.at(at) == sym::LT && text.before(at) == sym::R_BRACKET;
        let is_generic = |at: Pos| text.at(at) == sym::AUTO || follows_introducer(at);
        self.entry.span.positions().any(is_generic)
    }

    /// The names that lead a specialization's arguments or a function template's parameters, where only that very type
    /// fits: `Grid` in `hash<Grid<T> *>` and in `operator+(const Grid<T> &, T)`. Each may yet be an alias.
    pub fn required_types(self) -> SmallVec<[Symbol; 2]> {
        let (text, mut found) = (self.text(), SmallVec::new());
        let Some(name) = text.name_shape(self.entry.at) else {
            return found;
        };
        let is_function = matches!(self.entry.key, Key::Operator(_)) || self.is_function();
        let (mut at, list) = match (name.has_arguments, is_function) {
            (true, false) => (self.entry.at + 2, Text::new(self.tokens, name.end - 1)),
            (false, true) if text.at(name.end) == sym::L_PAREN => (name.end + 1, text.within(name.end)),
            _ => return found,
        };
        while at < list.end() {
            let start = (at..).find(|&at| !is_cv(list.at(at))).unwrap_or(at);
            let Some(ty) = list.name_shape(start).filter(|_| !list.at(start).is_builtin_type()) else {
                at = next_in_list(list, at);
                continue;
            };
            let is_declarator = |word| is_pointer_operator(word) || is_cv(word) || is_function && word.is_identifier();
            at = next_in_list(list, ty.end);
            let is_whole = (ty.end..at - 1).all(|at| is_declarator(list.at(at)));
            if let Some(word) = self.plain_name(ty)
                && is_whole
                && (!is_function || self.deduces_from(Span::new(ty.at, ty.end)))
            {
                found.push(word);
            }
        }
        found
    }

    /// What stands between the angle brackets after the name of a specialization.
    pub fn specialization_arguments(self) -> Option<Span> {
        let name = self.text().name_shape(self.entry.at)?;
        name.has_arguments.then(|| Span::new(self.entry.at + 2, name.end - 1))
    }

    /// Whether the arguments after a template's name surely use one of this declaration's template parameters.
    /// `is_class` says whether a word can only be a class template.
    pub fn has_parameter_among_arguments(self, name: Pos, is_class: &dyn Fn(Symbol) -> bool) -> bool {
        let text = self.text();
        if self.entry.heads.is_empty() || text.at(name + 1) != sym::LT {
            return false;
        }
        let is_own = |at: Pos| {
            let word = text.at(at);
            word.is_identifier()
                && !matches!(text.before(at), sym::DOT | sym::ARROW | sym::SCOPE)
                && self.is_parameter(word)
                && self.parameter_names().any(|it| it == word)
        };
        // A nested list counts only if it is a class template's, since an alias need not use its arguments.
        let (mut from, mut lists) = (name + 2, SmallVec::<[Pos; 4]>::new());
        for (angle, _) in text.angles(name + 1) {
            let has_own = text.level(from).take_while(|&at| at < angle).any(is_own);
            if has_own && lists.iter().all(|&open| is_class(text.before(open))) {
                return true;
            }
            match text.at(angle) {
                sym::LT => lists.push(angle),
                _ => drop(lists.pop()),
            }
            from = angle + 1;
        }
        false
    }

    /// Words that the template heads surely declare.
    fn parameter_names(self) -> impl Iterator<Item = Symbol> {
        self.entry.heads.iter().flat_map(move |head| {
            let list = Text::new(self.tokens, head.parameters.end);
            let starts = std::iter::successors(Some(head.parameters.start), move |&at| Some(next_in_list(list, at)));
            starts.take_while(move |&at| at < list.end()).filter_map(move |start| {
                let parameter = Text::new(self.tokens, next_in_list(list, start) - 1);
                let name = parameter
                    .find(start, sym::ASSIGN)
                    .checked_sub(1)
                    .filter(|&name| name > start)?;
                let before = list.before(name);
                let follows_kind = matches!(before, sym::CLASS | sym::TYPENAME | sym::ELLIPSIS | sym::AUTO)
                    || before.is_builtin_type()
                    || before.is_identifier();
                Some(list.at(name)).filter(|word| follows_kind && word.is_identifier())
            })
        })
    }

    /// Whether a template head may declare this name.
    pub fn is_parameter(self, name: Symbol) -> bool {
        let mut heads = self.entry.heads.iter();
        heads.any(|head| self.tokens.slice(head.parameters).contains(&name))
    }

    /// Whether a template-id has a template parameter for one whole argument, so that no conversion can make it.
    fn deduces_from(self, template_id: Span) -> bool {
        let (list, mut at) = (Text::new(self.tokens, template_id.end - 1), template_id.start + 2);
        let Some(head) = self.entry.heads.last() else {
            return false;
        };
        let is_own = |name: Symbol| {
            let ends = |at: Pos| at == head.parameters.end || matches!(self.tokens.at(at), sym::COMMA | sym::ASSIGN);
            let follows_kind =
                |at: Pos| !matches!(self.tokens.before(at), sym::ASSIGN | sym::LT | sym::COMMA | sym::SCOPE);
            head.parameters
                .positions()
                .any(|at| self.tokens.at(at) == name && ends(at + 1) && follows_kind(at))
        };
        while at < list.end() {
            let after = list.skip_if(at + 1, sym::ELLIPSIS);
            if matches!(list.at(after), sym::COMMA | sym::EOF) && list.at(at).is_identifier() && is_own(list.at(at)) {
                return true;
            }
            at = next_in_list(list, at);
        }
        false
    }
}

/// The position after the comma that ends an item, or one past the end of the list.
pub(super) fn next_in_list(list: Text<'_>, mut at: Pos) -> Pos {
    while at < list.end() && list.at(at) != sym::COMMA {
        at = if list.at(at) == sym::LT {
            list.skip_angles(at).unwrap_or(list.end())
        } else {
            list.skip(at)
        };
    }
    at + 1
}
