//! The model's questions, each handed to the module that answers it.

use usn_base::{Dialect, Pos, Symbol, Tokens};
use usn_model::{
    Action, Answer, Attribute, Base, Capture, Decl, DeclKind, Defined, Expr, Exprs, Failure, Frame, FunctionType,
    MemberInit, Program, Space, Spelling, Standing, Stmt, StmtId, Store, Symbolic, TemplateParameter, Type, Value,
};
use usn_syntax::index::{Entry, EntryFlags, EntryKind, Key};

use crate::context::Sema;
use crate::{
    attributes, body, classes, constraints, cuda, entries, enums, functions, init, lambdas, lookup, properties, search,
    special, templates, types, variables,
};

/// Questions that one function of a part answers.
macro_rules! forward {
    ($($name:ident($subject:ty) -> $result:ty = $answer:path;)*) => {$(
        fn $name(&self, subject: $subject) -> Answer<'a, $result> {
            $answer(self, subject)
        }
    )*};
}

impl<'a> Program<'a> for Sema<'a> {
    forward! {
        type_of(Decl<'a>) -> Type<'a> = types::of_decl;
        signature(Decl<'a>) -> &'a FunctionType<'a> = functions::signature;
        attributes(Decl<'a>) -> &'a [Attribute<'a>] = attributes::of;
        defined_at(Decl<'a>) -> Pos = functions::defined_at;
        is_complete(Decl<'a>) -> bool = classes::is_complete;
        bases(Decl<'a>) -> &'a [Base<'a>] = classes::bases;
        fields(Decl<'a>) -> &'a [Decl<'a>] = classes::fields;
        bit_width(Decl<'a>) -> Option<u64> = classes::bit_width;
        requested_alignment(Decl<'a>) -> Option<u64> = attributes::requested_alignment;
        typedef_alignment(Decl<'a>) -> Option<u64> = attributes::typedef_alignment;
        is_polymorphic(Decl<'a>) -> bool = classes::is_polymorphic;
        is_virtual(Decl<'a>) -> bool = classes::is_virtual;
        is_pod_for_layout(Decl<'a>) -> bool = properties::is_pod_for_layout;
        underlying_type(Decl<'a>) -> Type<'a> = enums::underlying_type;
        call_operator(Decl<'a>) -> Decl<'a> = lambdas::call_operator;
        captures(Decl<'a>) -> &'a [Capture<'a>] = lambdas::captures;
        capture_initializers(Decl<'a>) -> Exprs<'a> = lambdas::capture_initializers;
        siblings(Decl<'a>) -> &'a [Decl<'a>] = lambdas::siblings;
        linkage_name(Decl<'a>) -> Option<Symbol> = classes::linkage_name;
        parameters(Decl<'a>) -> &'a [Decl<'a>] = functions::parameters;
        body(Decl<'a>) -> Option<StmtId> = body::of;
        statement(StmtId) -> Stmt<'a> = body::statement;
        memberwise_steps(Decl<'a>) -> Exprs<'a> = special::memberwise_steps;
        initializer(Decl<'a>) -> Option<&'a Expr<'a>> = variables::initializer;
        constant_value(Decl<'a>) -> Option<Value<'a>> = variables::constant_value;
        space(Decl<'a>) -> Space = cuda::space;
        extended_lambda_function(Decl<'a>) -> Option<Decl<'a>> = cuda::extended_lambda_function;
        unique_layers(Decl<'a>) -> &'a [usize] = functions::unique_layers;
        enumeration_range(Decl<'a>) -> (i128, i128) = enums::enumeration_range;
    }

    fn member_initializers(&self, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
        special::with_elements_copied(self, constructor, init::member_initializers(self, constructor)?)
    }

    fn is_named_outright(&self, function: Decl<'a>, at: Pos) -> bool {
        cuda::has_bad_target(self, function, at)
    }

    fn naming_definition(&self) -> Answer<'a, Option<Decl<'a>>> {
        search::naming_definition(self)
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
        self.frames.get()
    }

    fn template_parameters(&self, template: Decl<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        templates::template_parameters(self, templates::template(self, template)?)
    }

    fn requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        constraints::written_requires_clauses(self, decl)
    }

    fn standing(&self, decl: Decl<'a>) -> Answer<'a, Standing<'a>> {
        Ok(lambdas::standing(self, decl))
    }

    fn stable_name(&self, ty: Type<'a>, at: Pos) -> Answer<'a, &'a str> {
        Ok(self
            .store
            .text(&self.namer.name(self, ty, at).map_err(Failure::hardened)?))
    }

    fn nontrivial_destructor(&self, class: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let destructor = special::destructor(self, class)?;
        Ok((!special::is_trivial(self, destructor)?).then_some(destructor))
    }

    fn marked_variables(&self, attributes: &[&str]) -> Answer<'a, Vec<Decl<'a>>> {
        search::variables_of_marked_classes(self, attributes)
    }

    fn kernel_dimensions(&self, function: Decl<'a>) -> Answer<'a, Option<u8>> {
        entries::kernel_dimensions(self, function)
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
        let mut found = items
            .map(|item| lookup::item_decl(self, item))
            .collect::<Answer<Vec<_>>>()?;
        found.retain(|decl| matches!(decl.kind, DeclKind::Function | DeclKind::FunctionTemplate));
        Ok(found)
    }

    fn overrider(&self, class: Decl<'a>, function: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        classes::overrider(self, class, function)
    }

    fn is_device_copyable(&self, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
        properties::is_device_copyable(self, ty, at)
    }
}
