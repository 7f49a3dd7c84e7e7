//! How a use can come to a declaration.
//!
//! Every use of a declaration takes each of its *routes*, so following any one of them loses nothing, and the walk takes
//! the one with the fewest mentions. `grid.size()` needs both the name `size` and an object of the class `Grid`. A
//! constructor has no name, so it has only the second route.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::{SmallVec, smallvec};
use usn_base::{Pos, Symbol};
use usn_model::Decl;
use usn_syntax::index::{Arity, Entry, EntryFlags, EntryKind, Key, Summary};

use crate::classes::{ClassName, classes_named};
use crate::scope::{Home, Sort};
use crate::{Index, Leaf};

/// A name, with what lookup needs to find one declaration of it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Name<'a> {
    pub symbol: Symbol,
    pub home: Home<'a>,
    pub sort: Sort,
    /// How many arguments a call of it has.
    pub arity: Arity,
    /// A class that one argument must have, unless template arguments are written.
    pub required: Option<ClassName<'a>>,
    /// No declaration of this very function stands earlier. For a member that is declared in its class, the class's place.
    pub since: Pos,
    /// A `<` after it may compare, or open arguments that an alias does not use.
    pub may_be_operand: bool,
}

impl<'a> Name<'a> {
    /// The same for the overloads of a namespace, of which the first has the mentions of all.
    pub fn key(self) -> Self {
        match self.home {
            Home::Class(_) => self,
            _ => Self { since: 0, ..self },
        }
    }

    /// One that has the mentions of every name with this spelling.
    pub fn widest(self) -> Self {
        Self {
            may_be_operand: true,
            ..Self::new(self.symbol, Home::Any, Sort::Other)
        }
    }

    pub fn new(symbol: Symbol, home: Home<'a>, sort: Sort) -> Self {
        Self {
            symbol,
            home,
            sort,
            arity: Arity::ANY,
            required: None,
            since: 0,
            may_be_operand: false,
        }
    }
}

/// For each name in any namespace, what its declarations without a body tell of a function that has it.
#[derive(Default)]
pub(crate) struct Namesakes(RefCell<FxHashMap<Key, Declared>>);

/// The place of the first, and their arities.
type Declared = (Pos, Rc<[Arity]>);

impl Namesakes {
    fn of<'a>(&self, index: &dyn Index<'a>, key: Key) -> Declared {
        let find = || {
            let named = index.items_named(key).into_iter().map(|(entry, _)| entry);
            let declared: Vec<_> = named.filter(|entry| entry.body.is_none()).collect();
            let first = declared.iter().map(|entry| entry.at).min();
            (first.unwrap_or(Pos::MAX), arities(index, declared).into())
        };
        self.0.borrow_mut().entry(key).or_insert_with(find).clone()
    }
}

#[derive(Clone)]
pub(crate) enum Route<'a> {
    Name(Name<'a>),
    /// By way of this class.
    Class(Leaf<'a>),
    /// By way of any class with this name.
    Classes(ClassName<'a>),
    /// From within a namespace, by a using-directive, or by way of any of its types, \[over.match.oper\].
    Namespace(Decl<'a>),
    /// The shape is not known.
    Anywhere,
}

/// The part of a declaration that leads to an entry.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Part {
    /// What a use that is not evaluated may instantiate too.
    Head,
    /// A function's definition.
    Body,
}

pub(crate) type Routes<'a> = SmallVec<[Route<'a>; 2]>;

/// The members that the language calls with no name written.
#[rustfmt::skip]
const IMPLIED_MEMBERS: [&str; 16] = [
    "await_ready", "await_resume", "await_suspend", "await_transform", "begin", "end", "final_suspend", "get",
    "get_return_object", "get_return_object_on_allocation_failure", "initial_suspend", "promise_type", "return_value",
    "return_void", "unhandled_exception", "yield_value",
];

/// The choices for each kind of use that a declaration has. One route of every list must be followed.
pub(crate) fn routes<'a>(
    index: &dyn Index<'a>,
    namesakes: &Namesakes,
    leaf: &Leaf<'a>,
    part: Part,
) -> SmallVec<[Routes<'a>; 2]> {
    let entry = leaf.entry();
    let in_own_namespace = |sort| in_namespace(index, namesakes, leaf, sort);
    match leaf.class() {
        // Uses go to the template.
        None if entry.flags.contains(EntryFlags::INSTANTIATION) => SmallVec::new(),
        Some(class) if entry.flags.contains(EntryFlags::FRIEND) => friend(index, leaf, class),
        // A member of a namespace's anonymous union is named with no class and no object.
        Some(_) if leaf.path[0].flags.contains(EntryFlags::ANONYMOUS) => smallvec![smallvec![Route::Anywhere]],
        Some(class) => {
            let name = member_name(index, leaf, part, class.is_templated(), class.name());
            smallvec![name.into_iter().chain([Route::Class(class)]).collect()]
        }
        None if entry.kind == EntryKind::Using => [Sort::Function, Sort::Other].map(in_own_namespace).into(),
        None if entry.qualifier.is_some() => out_of_line(index, namesakes, leaf, part),
        None => sorts(leaf.summary(index)).map(in_own_namespace).collect(),
    }
}

/// A member's name is a route, unless the class's instantiation, its layout or its virtual table is a use of the member.
fn member_name<'a>(
    index: &dyn Index<'a>,
    leaf: &Leaf<'a>,
    part: Part,
    is_in_template: bool,
    class: Option<Symbol>,
) -> Option<Route<'a>> {
    let (entry, summary, symbol) = (leaf.entry(), leaf.summary(index), leaf.name()?);
    let is_only_named = match entry.kind {
        EntryKind::Class => !is_in_template || !is_in_explicit_instantiation(index, leaf),
        EntryKind::Value if part == Part::Body => {
            summary.is_template() || !is_in_template && summary.may_deduce_result()
        }
        EntryKind::Value => !is_in_template && (summary.may_be_function() || entry.flags.contains(EntryFlags::STATIC)),
        _ => !is_in_template && matches!(entry.kind, EntryKind::Alias | EntryKind::Using),
    };
    let is_implied = IMPLIED_MEMBERS.contains(&index.tokens().text(symbol));
    if !is_only_named || is_implied {
        return None;
    }
    let declarations: Vec<_> = match (entry.qualifier, class) {
        (Some(_), Some(owner)) => {
            let members = classes_named(index, owner)
                .into_iter()
                .flat_map(|class| index.members(class.entry()));
            members.filter(|member| member.key == entry.key).collect()
        }
        _ => vec![entry],
    };
    let may_be_static = declarations
        .iter()
        .any(|member| member.flags.contains(EntryFlags::STATIC));
    let sort = if summary.is_function() && !may_be_static {
        Sort::Method
    } else {
        Sort::Other
    };
    Some(Route::Name(Name {
        since: leaf.class().map_or(0, |class| class.entry().at),
        may_be_operand: may_be_operand(index, leaf),
        arity: arity(index, entry, &arities(index, declarations)),
        ..Name::new(symbol, Home::Class(class), sort)
    }))
}

/// Whether a declaration may be of an alias, or of a variable or an enumerator that is no template.
fn may_be_operand<'a>(index: &dyn Index<'a>, leaf: &Leaf<'a>) -> bool {
    let summary = leaf.summary(index);
    match leaf.entry().kind {
        EntryKind::Class => false,
        EntryKind::Value => !summary.is_function() && !summary.is_template(),
        _ => true,
    }
}

/// Whether a class around it may be explicitly instantiated: `template struct Outer<int>;` defines `Inner::f` too.
fn is_in_explicit_instantiation<'a>(index: &dyn Index<'a>, leaf: &Leaf<'a>) -> bool {
    let qualifier = index.tokens().slice(leaf.path[0].qualifier.unwrap_or_default());
    let enclosing = leaf.path.iter().filter_map(|entry| entry.key.identifier());
    let names = qualifier
        .iter()
        .copied()
        .filter(|word| word.is_identifier())
        .chain(enclosing);
    let mut items = names.flat_map(|name| index.items_named(Key::Identifier(name)));
    items.any(|(entry, _)| entry.flags.contains(EntryFlags::INSTANTIATION) && !entry.flags.contains(EntryFlags::EXTERN))
}

/// The different ones of those that may be functions.
fn arities<'a>(index: &dyn Index<'a>, declarations: Vec<&'a Entry<'a>>) -> Vec<Arity> {
    let summaries = declarations.into_iter().map(|entry| Summary::of(index.tokens(), entry));
    let different: FxHashSet<_> = summaries
        .filter(|it| it.may_be_function())
        .map(Summary::arity)
        .collect();
    different.into_iter().collect()
}

/// A template's default arguments stand on its first declaration, which may be any of the others, \[dcl.fct.default\].
fn arity<'a>(index: &dyn Index<'a>, entry: &'a Entry<'a>, others: &[Arity]) -> Arity {
    let own = Summary::of(index.tokens(), entry);
    if !own.is_function() || !own.is_template() {
        return Arity::ANY;
    }
    let own = own.arity();
    let comparable = others.iter().filter(|other| other.most >= own.least);
    // A member that is defined out of line has a declaration, even if none was found.
    let alone = if entry.qualifier.is_some() { 0 } else { own.least };
    let least = comparable.map(|other| other.least).min().unwrap_or(alone);
    Arity {
        least: least.min(own.least),
        ..own
    }
}

/// Only its class leads lookup to a friend, \[namespace.memdef\], unless another declaration names the same function.
/// One whose head names the class makes that other declaration relevant too.
fn friend<'a>(index: &dyn Index<'a>, leaf: &Leaf<'a>, class: Leaf<'a>) -> SmallVec<[Routes<'a>; 2]> {
    let entry = leaf.entry();
    let is_about_class = class.name().is_some_and(|name| leaf.summary(index).head_names(name));
    let by_name = leaf
        .name()
        .map(|symbol| Route::Name(Name::new(symbol, Home::Any, Sort::Function)));
    let all = match by_name {
        _ if entry.kind != EntryKind::Value => [None, None],
        None => [Some(Route::Class(class)), None],
        Some(_) if entry.body.is_none() => [by_name, None],
        Some(_) => [Some(Route::Class(class)), by_name.filter(|_| !is_about_class)],
    };
    all.into_iter().flatten().map(|route| smallvec![route]).collect()
}

fn in_namespace<'a>(index: &dyn Index<'a>, namesakes: &Namesakes, leaf: &Leaf<'a>, sort: Sort) -> Routes<'a> {
    let (entry, home) = (leaf.entry(), Home::Namespace(leaf.namespace));
    let own = match entry.key {
        _ if entry.kind == EntryKind::UsingNamespace => Some(namespace(leaf.namespace)),
        Key::Identifier(symbol) if sort == Sort::Function => {
            let (first, arities) = namesakes.of(index, entry.key);
            let since = match entry.kind {
                EntryKind::Using => entry.at,
                _ => first.min(entry.at),
            };
            Some(Route::Name(Name {
                required: required_classes(index, leaf).max_by_key(|class| class.namespace.is_some()),
                since,
                arity: arity(index, entry, &arities),
                ..Name::new(symbol, home, sort)
            }))
        }
        Key::Identifier(symbol) => Some(Route::Name(Name {
            since: if entry.kind == EntryKind::Using { entry.at } else { 0 },
            may_be_operand: may_be_operand(index, leaf),
            ..Name::new(symbol, home, sort)
        })),
        Key::Guide(template) => Some(Route::Classes(ClassName::anywhere(template))),
        Key::Operator(_) | Key::LiteralOperator => Some(namespace(leaf.namespace)),
        // An assertion has no uses, and the declarators of an unnamed type share its text.
        Key::Unnamed if entry.kind != EntryKind::UsingEnum => return Routes::new(),
        _ => Some(Route::Anywhere),
    };
    // A function's explicit template arguments can convert an argument, but an operator has none.
    let is_matched = entry.kind == EntryKind::Class || matches!(entry.key, Key::Operator(_));
    let classes = required_classes(index, leaf).filter(|_| is_matched);
    classes.map(Route::Classes).chain(own).collect()
}

/// The classes without which a specialization or a function template is not chosen.
fn required_classes<'a>(index: &dyn Index<'a>, leaf: &Leaf<'a>) -> impl Iterator<Item = ClassName<'a>> {
    let names = leaf.summary(index).required_types().into_iter();
    names.filter_map(move |name| ClassName::in_head(index, name, leaf))
}

/// `Owner::name`, where the owner may be a class or a namespace.
fn out_of_line<'a>(
    index: &dyn Index<'a>,
    namesakes: &Namesakes,
    leaf: &Leaf<'a>,
    part: Part,
) -> SmallVec<[Routes<'a>; 2]> {
    let (mut all, summary) = (SmallVec::new(), leaf.summary(index));
    if let Some(owner) = summary.owner() {
        let is_alias = index
            .items_named(Key::Identifier(owner))
            .iter()
            .any(|(entry, _)| entry.kind == EntryKind::NamespaceAlias);
        let is_meant =
            |namespace: Decl<'a>| is_alias || namespace.ancestors().any(|outer| outer.identifier() == Some(owner));
        let is_namespace = |(entry, _): &(&Entry<'a>, Decl<'a>)| entry.kind == EntryKind::Namespace;
        let may_be_namespace = is_alias || index.items_named(Key::Identifier(owner)).iter().any(is_namespace);
        let mut homes = match may_be_namespace {
            true => index.items_named(leaf.entry().key),
            false => Vec::new(),
        };
        homes.retain(|&(entry, namespace)| entry.qualifier.is_none() && is_meant(namespace));
        homes.dedup_by_key(|&mut (_, namespace)| namespace);
        for (_, namespace) in homes {
            let declared = Leaf {
                namespace,
                ..leaf.clone()
            };
            all.extend(sorts(summary).map(|sort| in_namespace(index, namesakes, &declared, sort)));
        }
        if !classes_named(index, owner).is_empty() {
            let name = member_name(index, leaf, part, leaf.is_templated(), Some(owner));
            all.push(
                name.into_iter()
                    .chain([Route::Classes(ClassName::of_owner(index, owner, leaf))])
                    .collect(),
            );
        }
    }
    if all.is_empty() {
        all.push(smallvec![Route::Anywhere]);
    }
    all
}

fn sorts(summary: Summary<'_>) -> impl Iterator<Item = Sort> + use<> {
    let function = summary.may_be_function().then_some(Sort::Function);
    let other = (!summary.is_function()).then_some(Sort::Other);
    function.into_iter().chain(other)
}

/// Lookup passes through an inline or an unnamed namespace, so the route starts at the one around it.
fn namespace(inner: Decl<'_>) -> Route<'_> {
    match inner.non_transparent() {
        global if global.parent.is_none() => Route::Anywhere,
        named => Route::Namespace(named),
    }
}
