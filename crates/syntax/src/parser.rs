//! The parser's entry points. Each parses a span once and remembers the tree.

use std::cell::RefCell;
use std::cmp::Reverse;

use bumpalo::Bump;
use rustc_hash::FxHashMap;
use usn_base::{Span, Tokens};

use crate::adapter::{self, Adapter};
use crate::ast::{
    BaseSpecifier, Declaration, Enumerator, Expr, MemberInitializer, Qualifier, Stmt, TemplateArgument,
    TemplateParameter, TypeId,
};
use crate::grammar::build::Builder;
use crate::{Names, Parsed, Print};

/// Parses spans of one unit's tokens. A method may be called while another waits for an answer from [`Names`].
pub struct Parser<'a> {
    builder: Builder<'a>,
    trees: Trees<'a>,
    blocks: Memo<&'a [Stmt<'a>]>,
}

/// A tree that the parser has built, as text.
pub struct PrintedTree {
    pub span: Span,
    /// The method of [`Parser`] that read it.
    pub production: &'static str,
    pub text: String,
}

type Memo<T> = RefCell<FxHashMap<Span, T>>;

/// Failures are not kept. If a span is parsed again while it is being parsed, the first tree to be finished stays.
fn remembered<T: Copy>(memo: &Memo<T>, span: Span, parse: impl FnOnce() -> Parsed<T>) -> Parsed<T> {
    if let Some(&tree) = memo.borrow().get(&span) {
        return Ok(tree);
    }
    let tree = parse()?;
    Ok(*memo.borrow_mut().entry(span).or_insert(tree))
}

fn printed<T: Print>(
    memo: &Memo<T>,
    production: &'static str,
    tokens: &Tokens,
    is_wanted: &dyn Fn(Span) -> bool,
) -> Vec<PrintedTree> {
    let memo = memo.borrow();
    let wanted = memo.iter().filter(|&(&span, _)| is_wanted(span));
    wanted
        .map(|(&span, tree)| PrintedTree {
            span,
            production,
            text: tree.print(tokens),
        })
        .collect()
}

macro_rules! entries {
    ($($(#[$doc:meta])* $name:ident -> $tree:ty;)*) => {
        #[derive(Default)]
        struct Trees<'a> { $($name: Memo<$tree>,)* }

        impl Trees<'_> {
            fn printed(&self, tokens: &Tokens, is_wanted: &dyn Fn(Span) -> bool) -> Vec<PrintedTree> {
                [$(printed(&self.$name, stringify!($name), tokens, is_wanted)),*].into_iter().flatten().collect()
            }
        }

        impl<'a> Parser<'a> {$(
            $(#[$doc])*
            pub fn $name(&self, span: Span, names: &dyn Names<'a>) -> Parsed<$tree> {
                remembered(&self.trees.$name, span, || Adapter::new(&self.builder, names).$name(span))
            }
        )*}
    };
}

entries! {
    /// Text that is known to be a declaration, after its template heads and without its `;`.
    declaration -> &'a Declaration<'a>;
    /// A simple statement or a condition. Gives `None` if it is an expression.
    block_declaration -> Option<&'a Declaration<'a>>;
    /// An expression or a braced list.
    expression -> &'a Expr<'a>;
    /// What stands between the parentheses of a call.
    arguments -> &'a [&'a Expr<'a>];
    type_id -> &'a TypeId<'a>;
    template_argument -> &'a TemplateArgument<'a>;
    /// What stands between the angle brackets of a template head.
    template_parameters -> &'a [TemplateParameter<'a>];
    /// A nested-name-specifier, with its last `::`.
    qualifier -> &'a Qualifier<'a>;
    bases -> &'a [BaseSpecifier<'a>];
    enumerators -> &'a [Enumerator];
    member_initializers -> &'a [MemberInitializer<'a>];
}

impl<'a> Parser<'a> {
    pub fn new(tokens: &'a Tokens, arena: &'a Bump) -> Self {
        Self {
            builder: Builder::new(tokens, arena),
            trees: Trees::default(),
            blocks: Memo::default(),
        }
    }

    /// The statements between a block's braces. Simple statements and inner blocks stay text, so no name is looked up.
    pub fn block(&self, span: Span) -> Parsed<&'a [Stmt<'a>]> {
        remembered(&self.blocks, span, || adapter::block(&self.builder, span))
    }

    /// The wanted ones of all the trees so far, in source order and each before those inside it.
    pub fn printed_trees(&self, is_wanted: &dyn Fn(Span) -> bool) -> Vec<PrintedTree> {
        let mut trees = printed(&self.blocks, "block", self.builder.tokens, is_wanted);
        trees.extend(self.trees.printed(self.builder.tokens, is_wanted));
        trees.sort_by_key(|tree| (tree.span.start, Reverse(tree.span.end)));
        trees
    }
}
