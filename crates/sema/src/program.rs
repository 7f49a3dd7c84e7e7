//! The model's questions, each handed to the module that answers it.

use usn_base::{Dialect, Tokens};

use crate::prelude::*;

/// Questions that a method of the same name answers.
macro_rules! forward {
    ($($name:ident($subject:ty) -> $result:ty;)*) => {$(
        fn $name(&self, subject: $subject) -> Answer<'a, $result> {
            Sema::$name(self, subject)
        }
    )*};
}

impl<'a> Program<'a> for Sema<'a> {
    forward! {
        type_of(Decl<'a>) -> Type<'a>;
        signature(Decl<'a>) -> &'a FunctionType<'a>;
        attributes(Decl<'a>) -> &'a [Attribute<'a>];
        defined_at(Decl<'a>) -> Pos;
        is_complete(Decl<'a>) -> bool;
        bases(Decl<'a>) -> &'a [Base<'a>];
        fields(Decl<'a>) -> &'a [Decl<'a>];
        bit_width(Decl<'a>) -> Option<u64>;
        requested_alignment(Decl<'a>) -> Option<u64>;
        typedef_alignment(Decl<'a>) -> Option<u64>;
        is_polymorphic(Decl<'a>) -> bool;
        is_virtual(Decl<'a>) -> bool;
        is_pod_for_layout(Decl<'a>) -> bool;
        underlying_type(Decl<'a>) -> Type<'a>;
        call_operator(Decl<'a>) -> Decl<'a>;
        captures(Decl<'a>) -> &'a [Capture<'a>];
        capture_initializers(Decl<'a>) -> Exprs<'a>;
        siblings(Decl<'a>) -> &'a [Decl<'a>];
        linkage_name(Decl<'a>) -> Option<Symbol>;
        parameters(Decl<'a>) -> &'a [Decl<'a>];
        body(Decl<'a>) -> Option<StmtId>;
        statement(StmtId) -> Stmt<'a>;
        memberwise_steps(Decl<'a>) -> Exprs<'a>;
        initializer(Decl<'a>) -> Option<&'a Expr<'a>>;
        constant_value(Decl<'a>) -> Option<Value<'a>>;
        space(Decl<'a>) -> Space;
        unique_layers(Decl<'a>) -> &'a [usize];
        enumeration_range(Decl<'a>) -> (i128, i128);
    }

    fn member_initializers(&self, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
        self.with_elements_copied(constructor, Sema::member_initializers(self, constructor)?)
    }

    fn is_named_outright(&self, function: Decl<'a>, at: Pos) -> bool {
        self.functions.named_outright.borrow().contains(&(function, at))
    }

    fn own_definitions(&self) -> Vec<Answer<'a, Defined<'a>>> {
        Sema::own_definitions(self)
    }

    fn actions(&self, decl: Decl<'a>) -> Vec<Action<'a>> {
        Sema::actions(self, decl)
    }

    fn tokens(&self) -> &'a Tokens {
        self.tokens
    }

    fn dialect(&self) -> &Dialect {
        &self.dialect
    }

    fn store(&self) -> &Store<'a> {
        &self.store
    }

    fn trace(&self) -> Option<&'a Frame<'a>> {
        self.frames.get()
    }

    fn template_parameters(&self, template: Decl<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        Sema::template_parameters(self, self.template(template)?)
    }

    fn requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        self.written_requires_clauses(decl)
    }

    fn standing(&self, decl: Decl<'a>) -> Answer<'a, Standing<'a>> {
        Ok(Sema::standing(self, decl))
    }

    fn stable_name(&self, ty: Type<'a>, at: Pos) -> Answer<'a, &'a str> {
        Ok(self
            .store
            .text(&self.namer.name(self, ty, at).map_err(Failure::hardened)?))
    }

    fn nontrivial_destructor(&self, class: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        let destructor = self.destructor(class)?;
        Ok((!self.is_trivial(destructor)?).then_some(destructor))
    }

    fn marked_variables(&self, attributes: &[&str]) -> Answer<'a, Vec<Decl<'a>>> {
        self.variables_of_marked_classes(attributes)
    }

    fn kernel_dimensions(&self, function: Decl<'a>) -> Answer<'a, Option<u8>> {
        Sema::kernel_dimensions(self, function)
    }

    fn types_around(&self, template: Symbol, limit: Pos) -> Vec<Spelling<'a>> {
        Sema::types_around(self, template, limit)
    }

    fn functions_named(&self, name: Symbol) -> Answer<'a, Vec<Decl<'a>>> {
        let items = self
            .items(Key::Identifier(name))
            .filter(|item| item.entry.kind == EntryKind::Value && item.entry.qualifier.is_none());
        let mut found = items.map(|item| self.item_decl(item)).collect::<Answer<Vec<_>>>()?;
        found.retain(|decl| matches!(decl.kind, DeclKind::Function | DeclKind::FunctionTemplate));
        Ok(found)
    }

    fn overrider(&self, class: Decl<'a>, function: Decl<'a>) -> Answer<'a, Option<Decl<'a>>> {
        Sema::overrider(self, class, function)
    }

    fn is_device_copyable(&self, ty: Type<'a>, at: Pos) -> Answer<'a, bool> {
        Sema::is_device_copyable(self, ty, at)
    }
}
