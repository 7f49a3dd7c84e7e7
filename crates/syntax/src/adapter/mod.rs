//! The adapter between the unit's tokens and the grammar.
//!
//! C++ cannot be cut into grammar symbols without knowing which names are types and templates. A [`Feed`] walks a span
//! and hands the grammar tokens that carry that knowledge: a qualified name with its template arguments is one token,
//! and parentheses are marked as a cast, a parameter list or an initializer. Where a part binds names or must be tried
//! two ways, the [`Adapter`] parses it first, and its tree becomes a token of the enclosing parse.

mod ambiguity;
mod declarations;
mod declarators;
mod expressions;
mod limits;
mod lookup;
mod names;
mod operands;
mod parameters;
mod specifiers;
mod statements;

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub(crate) use statements::block;
use usn_base::{Pos, Span, Symbol, sym};

use self::lookup::Binding;
use crate::ast::{Attribute, Expr, TemplateArgument, TypeSpecifier};
use crate::grammar::build::Builder;
use crate::grammar::token::{Goal, Terminal, Token, Tree, Wanted};
use crate::skim::Text;
use crate::{NameKind, Names, Parsed, SyntaxError, grammar};

/// The state of one request to the parser.
pub(crate) struct Adapter<'a, 'r> {
    tree: &'r Builder<'a>,
    names: &'r dyn Names<'a>,
    /// The names that the text read so far has bound, innermost last.
    bindings: RefCell<Vec<Binding>>,
    nesting: Cell<u32>,
    // Text that fails as a type is read again as an expression. These keep nested retries from multiplying.
    kinds: Retried<NameKind>,
    argument_lists: Retried<(&'a [TemplateArgument<'a>], Pos)>,
    operands: Retried<&'a Expr<'a>>,
}

/// Results by the position where their text starts.
type Retried<T> = RefCell<FxHashMap<Pos, Parsed<T>>>;

fn once<T: Copy>(results: &Retried<T>, at: Pos, read: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    if let Some(&result) = results.borrow().get(&at) {
        return result;
    }
    let result = read();
    results.borrow_mut().insert(at, result);
    result
}

fn unexpected<T>(at: Pos, reading: &'static str) -> Parsed<T> {
    Err(SyntaxError::Unexpected { at, reading })
}

/// Turns a reading that the text does not allow into `None`. A failed lookup is never passed over.
fn attempt<T>(result: Parsed<T>) -> Parsed<Option<T>> {
    match result {
        Err(SyntaxError::Unexpected { .. }) => Ok(None),
        result => result.map(Some),
    }
}

impl<'a, 'r> Adapter<'a, 'r> {
    pub fn new(tree: &'r Builder<'a>, names: &'r dyn Names<'a>) -> Self {
        Self {
            tree,
            names,
            bindings: RefCell::default(),
            nesting: Cell::new(0),
            kinds: Retried::default(),
            argument_lists: Retried::default(),
            operands: Retried::default(),
        }
    }

    fn text(&self, span: Span) -> Text<'a> {
        Text::new(self.tree.tokens, span.end)
    }

    fn feed(&self, text: Text<'a>, start: Pos) -> Feed<'a, '_> {
        Feed {
            adapter: self,
            text,
            start,
            at: start,
            terminals: SmallVec::new(),
        }
    }

    /// Reads a part within which the same kind of part may occur.
    #[usn_base::recursive]
    fn nested<T>(&self, at: Pos, read: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
        limits::NESTING.check(self.nesting.get() + 1, at)?;
        self.nesting.update(|depth| depth + 1);
        let result = read();
        self.nesting.update(|depth| depth - 1);
        result
    }
}

/// The tokens of one parse, gathered from left to right.
struct Feed<'a, 'f> {
    adapter: &'f Adapter<'a, 'f>,
    text: Text<'a>,
    start: Pos,
    /// The first source token that is not yet fed.
    at: Pos,
    terminals: SmallVec<[Terminal<'a>; 8]>,
}

impl<'a> Feed<'a, '_> {
    fn peek(&self) -> Symbol {
        self.text.at(self.at)
    }

    fn peek_second(&self) -> Symbol {
        self.text.at(self.at + 1)
    }

    /// Feeds one token for the text up to `end`.
    fn push(&mut self, token: Token<'a>, end: Pos) {
        self.terminals.push((self.at, token, end));
        self.at = end;
    }

    /// Feeds one token for the next source token, or the group that it opens.
    fn push_next(&mut self, token: Token<'a>) {
        self.push(token, self.text.skip(self.at));
    }

    fn push_plain(&mut self) {
        self.push(Token::Plain(self.peek()), self.at + 1);
    }

    fn push_if(&mut self, symbol: Symbol) -> bool {
        let is_next = self.peek() == symbol;
        if is_next {
            self.push_plain();
        }
        is_next
    }

    /// Feeds the next group unparsed.
    fn push_group(&mut self, token: fn(Span) -> Token<'a>) {
        self.push_next(token(self.text.inside(self.at)));
    }

    /// Feeds the text after the next token and up to `end` unparsed.
    fn push_clause(&mut self, token: fn(Span) -> Token<'a>, end: Option<Pos>) -> Parsed<()> {
        let Some(end) = end.filter(|&end| end > self.at + 1) else {
            return unexpected(self.at + 1, "a declaration");
        };
        self.push(token(Span::new(self.at + 1, end)), end);
        Ok(())
    }

    /// Feeds a run of attribute specifiers, if there is one.
    fn push_attributes(&mut self) -> bool {
        self.push_attributes_while(Token::Attributes, |_| true)
    }

    fn push_attributes_while(&mut self, token: fn(&'a [Attribute]) -> Token<'a>, belongs: fn(Symbol) -> bool) -> bool {
        let (mut attributes, mut at) = (Vec::new(), self.at);
        while let Some(end) = self.text.attribute_end(at).filter(|_| belongs(self.text.at(at))) {
            self.text.attributes(at, &mut attributes);
            at = end;
        }
        let has_any = at > self.at;
        if has_any {
            self.push(token(self.adapter.tree.slice(&attributes)), at);
        }
        has_any
    }

    fn push_requires_clause(&mut self) -> Parsed<()> {
        if self.peek() == sym::REQUIRES {
            self.push_clause(Token::Requires, self.text.constraint_end(self.at + 1))?;
        }
        Ok(())
    }

    /// Parses what was fed.
    fn parse<T: Wanted<'a>>(&self) -> Parsed<T> {
        // A quarter of all parses are of a type that is one name.
        if let (Goal::TypeId, &[(start, Token::Name(name), end)]) = (T::GOAL, &self.terminals[..]) {
            let ty = self
                .adapter
                .tree
                .simple_type(TypeSpecifier::Named(name), Span::new(start, end));
            return Ok(T::from_tree(Tree::TypeId(ty)));
        }
        limits::check_parts(&self.terminals)?;
        let mut terminals = self.terminals.iter().copied().map(Ok);
        grammar::parse(self.adapter.tree, T::GOAL, self.start, &mut terminals).map(T::from_tree)
    }

    /// Parses what was fed, which must be the whole text.
    fn parse_all<T: Wanted<'a>>(&self) -> Parsed<T> {
        if self.at < self.text.end() {
            unexpected(self.at, T::GOAL.description())
        } else {
            self.parse()
        }
    }
}
