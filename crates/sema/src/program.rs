//! The model's questions, each handed to the module that answers it.

use usn_base::{Dialect, Pos, Symbol, Tokens};
use usn_model::{
    Action, Answer, Attribute, Base, Capture, Decl, Defined, Expr, Exprs, Failure, Frame, FunctionType, MemberInit,
    NumberingContext, Program, Space, Spelling, Stmt, StmtId, Store, Symbolic, TemplateParameter, Type, Value,
};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use crate::context::Sema;
use crate::{
    attributes, body, classes, constraints, cuda, entries, enums, functions, init, lambdas, lookup, properties, search,
    special, templates, types, variables,
};

/// Questions that one function of a part answers.
macro_rules! forward {
    ($($name:ident($($parameter:ident: $ty:ty),*) -> $result:ty = $answer:path;)*) => {$(
        fn $name(&self, $($parameter: $ty),*) -> Answer<'a, $result> {
            $answer(self, $($parameter),*)
        }
    )*};
}

impl<'a> Program<'a> for Sema<'a> {
    forward! {
        type_of(decl: Decl<'a>) -> Type<'a> = types::of_decl;
        signature(decl: Decl<'a>) -> &'a FunctionType<'a> = functions::signature;
        attributes(decl: Decl<'a>) -> &'a [Attribute<'a>] = attributes::of;
        defined_at(decl: Decl<'a>) -> Pos = functions::defined_at;
        is_complete(decl: Decl<'a>) -> bool = classes::is_complete;
        bases(decl: Decl<'a>) -> &'a [Base<'a>] = classes::bases;
        fields(decl: Decl<'a>) -> &'a [Decl<'a>] = classes::fields;
        bit_width(decl: Decl<'a>) -> Option<u64> = classes::bit_width;
        requested_alignment(decl: Decl<'a>) -> Option<u64> = attributes::requested_alignment;
        typedef_alignment(decl: Decl<'a>) -> Option<u64> = attributes::typedef_alignment;
        is_polymorphic(decl: Decl<'a>) -> bool = classes::is_polymorphic;
        is_virtual(decl: Decl<'a>) -> bool = classes::is_virtual;
        is_pod_for_layout(decl: Decl<'a>) -> bool = properties::is_pod_for_layout;
        underlying_type(decl: Decl<'a>) -> Type<'a> = enums::underlying_type;
        call_operator(decl: Decl<'a>) -> Decl<'a> = lambdas::call_operator;
        captures(decl: Decl<'a>) -> &'a [Capture<'a>] = lambdas::captures;
        capture_initializers(decl: Decl<'a>) -> Exprs<'a> = lambdas::capture_initializers;
        siblings(decl: Decl<'a>) -> &'a [Decl<'a>] = lambdas::siblings;
        linkage_name(decl: Decl<'a>) -> Option<Symbol> = classes::linkage_name;
        parameters(decl: Decl<'a>) -> &'a [Decl<'a>] = functions::parameters;
        body(decl: Decl<'a>) -> Option<StmtId> = body::of;
        statement(id: StmtId) -> Stmt<'a> = body::statement;
        memberwise_steps(decl: Decl<'a>) -> Exprs<'a> = special::memberwise_steps;
        initializer(decl: Decl<'a>) -> Option<&'a Expr<'a>> = variables::initializer;
        constant_value(decl: Decl<'a>) -> Option<Value<'a>> = variables::constant_value;
        space(decl: Decl<'a>) -> Space = cuda::space;
        extended_lambda_function(decl: Decl<'a>) -> Option<Decl<'a>> = cuda::extended_lambda_function;
        unique_layers(decl: Decl<'a>) -> &'a [usize] = functions::unique_layers;
        enumeration_range(decl: Decl<'a>) -> (i128, i128) = enums::enumeration_range;
        requires_clauses(decl: Decl<'a>) -> [Option<&'a Symbolic<'a>>; 2] = constraints::written_requires_clauses;
        kernel_dimensions(decl: Decl<'a>) -> Option<u8> = entries::kernel_dimensions;
        overrider(class: Decl<'a>, function: Decl<'a>) -> Option<Decl<'a>> = classes::overrider;
        is_device_copyable(ty: Type<'a>, at: Pos) -> bool = properties::is_device_copyable;
        marked_variables(attributes: &[&str]) -> Vec<Decl<'a>> = search::variables_of_marked_classes;
        file_id_definition() -> Option<Decl<'a>> = search::file_id_definition;
    }

    fn member_initializers(&self, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
        special::with_elements_copied(self, constructor, init::member_initializers(self, constructor)?)
    }

    fn has_bad_target(&self, function: Decl<'a>, at: Pos) -> bool {
        cuda::has_bad_target(self, function, at)
    }

    fn own_definitions(&self) -> Vec<Answer<'a, Defined<'a>>> {
        search::own_definitions(self)
    }

    fn actions(&self, decl: Decl<'a>) -> Vec<Action<'a>> {
        search::actions(self, decl)
    }

    fn tokens(&self) -> &'a Tokens {
        self.tokens
    }

    fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    fn is_cancelled(&self) -> bool {
        self.cancellation.is_cancelled()
    }

    fn store(&self) -> &Store<'a> {
        &self.store
    }

    fn trace(&self) -> Option<&'a Frame<'a>> {
        self.backtrace.keep(self.arena)
    }

    fn template_parameters(&self, template: Decl<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        templates::template_parameters(self, templates::template(self, template)?)
    }

    fn numbering_context(&self, decl: Decl<'a>) -> Answer<'a, NumberingContext<'a>> {
        Ok(lambdas::numbering_context(self, decl))
    }

    fn stable_name(&self, ty: Type<'a>, at: Pos) -> Answer<'a, &'a str> {
        let name = self.namer.name(self, ty, at).map_err(Failure::hardened)?;
        Ok(self.store.text(&name))
    }

    fn nontrivial_destructor(&self, class: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let destructor = special::destructor(self, class)?;
        Ok((!special::is_trivial(self, destructor)?).then_some(destructor))
    }

    fn types_around(&self, template: Symbol, limit: Pos) -> Vec<Spelling<'a>> {
        search::types_around(self, template, limit)
    }

    fn member_functions(&self, class: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>> {
        let is_member = |entry: &Entry<'a>| entry.kind == EntryKind::Value && !entry.flags.contains(EntryFlags::FRIEND);
        let members = classes::members(self, class, is_member)?;
        Ok(members.into_iter().filter(|member| member.is_function()).collect())
    }

    fn functions_named(&self, name: Symbol) -> Answer<'a, Vec<Decl<'a>>> {
        let items = lookup::items(self, Key::Identifier(name))
            .filter(|item| item.entry.kind == EntryKind::Value && item.entry.qualifier.is_none());
        let found: Answer<Vec<_>> = items.map(|item| lookup::item_decl(self, item)).collect();
        Ok(found?.into_iter().filter(|decl| decl.is_function()).collect())
    }
}
