//! The semantic layer's interface.
#![allow(unused_variables)]
use usn_base::*;
use usn_model::*;
pub trait Namer {
    fn name<'a>(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, String>;
}
#[derive(Clone, Copy, Debug, Default)]
pub struct Search {
    pub kernels: bool,
    pub evaluations: bool,
    pub exhaustive: bool,
}
pub struct Sema<'a> {
    tokens: &'a Tokens,
    dialect: Dialect,
    store: Store<'a>,
}
impl<'a> Sema<'a> {
    pub fn new(tokens: &'a Tokens, arena: &'a bumpalo::Bump, dialect: Dialect, namer: &'a dyn Namer) -> Self {
        Self { tokens, dialect, store: Store::new(arena) }
    }
    pub fn search(&self, search: Search) -> Answer<'a, Findings<'a>> {
        self.missing()
    }
    fn missing<T>(&self) -> Answer<'a, T> {
        Err((self as &dyn Program<'a>).unsupported(0, "semantic analysis is not available", ()))
    }
}
impl<'a> Program<'a> for Sema<'a> {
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
        None
    }
    fn type_of(&self, decl: Decl<'a>) -> Answer<'a, Type<'a>> {
        self.missing()
    }
    fn signature(&self, function: Decl<'a>) -> Answer<'a, &'a FunctionType<'a>> {
        self.missing()
    }
    fn template_parameters(&self, template: Decl<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]> {
        self.missing()
    }
    fn requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]> {
        self.missing()
    }
    fn attributes(&self, decl: Decl<'a>) -> Answer<'a, &'a [Attribute<'a>]> {
        self.missing()
    }
    fn defined_at(&self, decl: Decl<'a>) -> Answer<'a, Pos> {
        self.missing()
    }
    fn is_complete(&self, class: Decl<'a>) -> Answer<'a, bool> {
        self.missing()
    }
    fn bases(&self, class: Decl<'a>) -> Answer<'a, &'a [Base<'a>]> {
        self.missing()
    }
    fn fields(&self, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.missing()
    }
    fn bit_width(&self, field: Decl<'a>) -> Answer<'a, Option<u64>> {
        self.missing()
    }
    fn requested_alignment(&self, decl: Decl<'a>) -> Answer<'a, Option<u64>> {
        self.missing()
    }
    fn is_polymorphic(&self, class: Decl<'a>) -> Answer<'a, bool> {
        self.missing()
    }
    fn is_virtual(&self, function: Decl<'a>) -> Answer<'a, bool> {
        self.missing()
    }
    fn is_pod_for_layout(&self, class: Decl<'a>) -> Answer<'a, bool> {
        self.missing()
    }
    fn underlying_type(&self, enumeration: Decl<'a>) -> Answer<'a, Type<'a>> {
        self.missing()
    }
    fn call_operator(&self, closure: Decl<'a>) -> Answer<'a, Decl<'a>> {
        self.missing()
    }
    fn captures(&self, closure: Decl<'a>) -> Answer<'a, &'a [Capture<'a>]> {
        self.missing()
    }
    fn capture_initializers(&self, closure: Decl<'a>) -> Answer<'a, Exprs<'a>> {
        self.missing()
    }
    fn standing(&self, decl: Decl<'a>) -> Answer<'a, Standing<'a>> {
        self.missing()
    }
    fn peers(&self, decl: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.missing()
    }
    fn linkage_name(&self, decl: Decl<'a>) -> Answer<'a, Option<usn_base::Symbol>> {
        self.missing()
    }
    fn parameters(&self, function: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]> {
        self.missing()
    }
    fn body(&self, function: Decl<'a>) -> Answer<'a, Option<StmtId>> {
        self.missing()
    }
    fn statement(&self, statement: StmtId) -> Answer<'a, Stmt<'a>> {
        self.missing()
    }
    fn member_initializers(&self, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]> {
        self.missing()
    }
    fn initializer(&self, decl: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>> {
        self.missing()
    }
    fn constant_value(&self, variable: Decl<'a>) -> Answer<'a, Option<Value<'a>>> {
        self.missing()
    }
    fn stable_name(&self, ty: Type<'a>, at: Pos) -> Answer<'a, &'a str> {
        self.missing()
    }
}
