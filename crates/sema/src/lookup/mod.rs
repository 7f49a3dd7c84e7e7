//! Name lookup, \[basic.lookup\], and access control, \[class.access\].

mod access;
mod argument_dependent;
mod block;
mod class;
mod items;
mod mentions;
mod namesakes;
mod namespace;
mod qualified;
mod redeclaration;
mod unqualified;
mod using;

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use usn_base::{Pos, Symbol};
use usn_model::{Decl, Type};
use usn_syntax::index::Key;

use self::block::Local;
use self::items::Namespaces;
use self::namesakes::Namesakes;
use crate::context::{Scope, Table};

pub(crate) use self::access::{check_access, check_base_access, check_object_access};
pub(crate) use self::argument_dependent::add_associated;
pub(crate) use self::block::{Block, add_local_decl, block_scope, declare_in_head, declare_through, local_decls};
pub(crate) use self::class::{declares_member, has_member, in_class, own_members, within_class};
pub(crate) use self::items::{
    Item, declare_namespaces, filed_with, irregular_items, is_part_of, item, item_decl, items, items_at, items_where,
    mentioned_class, namespace_scope,
};
pub(crate) use self::mentions::mentions_in_members;
pub(crate) use self::namesakes::declaring;
pub(crate) use self::namespace::{in_library, in_namespace, in_std, std_type};
pub(crate) use self::qualified::{LookupContext, context_of, name, name_in, qualified, undeclared};
pub(crate) use self::redeclaration::{Declarations, Redeclaration, declarations, redeclared, same_named};
pub(crate) use self::unqualified::{
    ExpansionIndex, Found, LookupKind, Query, is_unqualified_name, type_name, unqualified, unqualified_local,
    unqualified_pack, unqualified_while,
};
pub(crate) use self::using::using_declarator;

#[derive(Default)]
pub(crate) struct Tables<'a> {
    namespaces: Namespaces<'a>,
    namesakes: Namesakes<'a>,
    nominees: Table<'a, Pos, Option<Decl<'a>>>,

    /// Where a member of a class first names a class, with that member's namespace.
    mentions: Table<'a, Symbol, &'a [(Pos, Decl<'a>)]>,
    /// What a name in a template means at namespace scope, which is the same in every instantiation.
    outward: Table<'a, (Scope<'a>, Query), Found<'a>>,
    qualified: Table<'a, (Decl<'a>, Query), Found<'a>>,
    locals: RefCell<FxHashMap<(Scope<'a>, Symbol), &'a Local<'a>>>,
    /// What the statement at a position declares.
    declared: Table<'a, (Scope<'a>, Pos), &'a [Decl<'a>]>,
    members: Table<'a, (Decl<'a>, Key, LookupKind), Found<'a>>,
    declarations: Table<'a, (Decl<'a>, Key), Declarations<'a>>,
    usings: Table<'a, (Scope<'a>, Pos), Found<'a>>,
    associated: Table<'a, Type<'a>, &'a [Decl<'a>]>,
}
