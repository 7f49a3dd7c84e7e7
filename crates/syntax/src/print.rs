//! Index entries and syntax trees as text. A node is `(kind parts…)`, a type is `<…>`, and unparsed text is in backquotes.

use usn_base::{Operator, Span, Symbol, Tokens};

use crate::ast::{
    Attribute, BaseSpecifier, Capture, Declaration, Declarator, Derivation, Enumerator, Expr, ExprKind, FunctionBody,
    FunctionSuffix, Handler, Head, Id, InitDeclarator, Initializer, Keywords, Lambda, MemberInitializer, Name,
    Noexcept, Parameter, Qualifier, QualifierKind, Requirement, Specifiers, Stmt, StmtKind, TemplateArgument,
    TemplateParameter, TemplateParameterKind, TypeId, TypeOrExpr, TypeSpecifier, UsingDeclarator,
};
use crate::index::{Entry, Key};

/// Text that holds no address, position or symbol number.
pub trait Print {
    fn print(&self, tokens: &Tokens) -> String;
}

/// The tokens of a span, with a space between each two.
pub fn spelled(tokens: &Tokens, span: Span) -> String {
    tokens
        .slice(span)
        .iter()
        .map(|&symbol| tokens.text(symbol))
        .collect::<Vec<_>>()
        .join(" ")
}

fn words(tokens: &Tokens, parts: &[&dyn Print]) -> String {
    parts
        .iter()
        .map(|part| part.print(tokens))
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join(" ")
}

macro_rules! words {
    ($tokens:ident: $($part:expr),*) => { words($tokens, &[$(&$part),*]) };
}

macro_rules! node {
    ($tokens:ident: $($part:expr),*) => { format!("({})", words!($tokens: $($part),*)) };
}

macro_rules! printers {
    ($tokens:ident; $($ty:ty: |$value:pat_param| $text:expr;)*) => {$(
        impl Print for $ty {
            fn print(&self, $tokens: &Tokens) -> String {
                let ($value, _) = (self, $tokens);
                $text
            }
        }
    )*};
}

impl<T: Print + ?Sized> Print for &T {
    fn print(&self, tokens: &Tokens) -> String {
        T::print(self, tokens)
    }
}

impl<T: Print> Print for Option<T> {
    fn print(&self, tokens: &Tokens) -> String {
        self.as_ref().map(|value| value.print(tokens)).unwrap_or_default()
    }
}

impl<T: Print> Print for [T] {
    fn print(&self, tokens: &Tokens) -> String {
        self.iter()
            .map(|value| value.print(tokens))
            .collect::<Vec<_>>()
            .join(", ")
    }
}

fn when(is_set: bool, word: &str) -> &str {
    if is_set { word } else { "" }
}

fn angled(tokens: &Tokens, arguments: Option<&[TemplateArgument]>) -> String {
    arguments
        .map(|arguments| format!("[{}]", arguments.print(tokens)))
        .unwrap_or_default()
}

printers! { t;
    str: |text| text.to_owned();
    String: |text| text.clone();
    Symbol: |&symbol| t.text(symbol).to_owned();
    Operator: |operator| operator.spelling().to_owned();
    Span: |&span| format!("`{}`", spelled(t, span));
    Key: |&key| match key {
        Key::Identifier(name) => name.print(t),
        Key::Guide(name) => words!(t: "guide for", name),
        other => format!("{other:?}"),
    };
    Entry<'_>: |it| {
        let flags = it.flags.iter_names().map(|(name, _)| name).collect::<Vec<_>>().join(" ");
        let heads: Vec<_> = it.heads.iter().map(|head| words!(t: "head", head.parameters) + &head.requires.print(t)).collect();
        let (access, qualifier) = (it.access.map(|access| format!("{access:?}")), it.qualifier.map(|span| words!(t: "in", span)));
        words!(t: format!("{:?}", it.kind), it.key, flags, access, heads.join(" "), qualifier)
    };
    Keywords: |keywords| keywords.iter_names().map(|(name, _)| name.to_lowercase()).collect::<Vec<_>>().join(" ");
    Attribute: |it| format!("@{}", words!(t: it.namespace, it.name, it.arguments));
    Name<'_>: |name| {
        let id = match name.id {
            Id::Identifier(symbol) => symbol.print(t),
            Id::Operator(operator) => node!(t: "operator", operator),
            Id::LiteralOperator(at) => node!(t: "suffix", t.at(at)),
            Id::Conversion(ty) => node!(t: "conversion", ty),
            Id::Constructor(symbol) => node!(t: "constructor", symbol),
            Id::Destructor => node!(t: "destructor"),
        };
        name.qualifier.print(t) + &id + &angled(t, name.arguments)
    };
    Qualifier<'_>: |qualifier| qualifier.parent.print(t) + &match qualifier.kind {
        QualifierKind::Global => String::new(),
        QualifierKind::Named { name, arguments, .. } => name.print(t) + &angled(t, arguments),
        QualifierKind::Decltype(operand) => node!(t: "decltype", operand),
    } + "::";
    TemplateArgument<'_>: |argument| argument.value.print(t) + when(argument.is_expansion, "...");
    TypeOrExpr<'_>: |value| match value {
        TypeOrExpr::Type(ty) => ty.print(t),
        TypeOrExpr::Expr(expr) => expr.print(t),
    };
    TypeId<'_>: |ty| format!("<{}>", words!(t: ty.specifiers, ty.declarator));
    Specifiers<'_>: |it| words!(t: it.attributes, it.keywords, it.explicit_condition, it.ty);
    TypeSpecifier<'_>: |&ty| match ty {
        TypeSpecifier::None => String::new(),
        TypeSpecifier::Builtin(keywords) => keywords.print(t).replace(',', ""),
        TypeSpecifier::BitInt { is_unsigned, width } => node!(t: when(is_unsigned, "unsigned"), "bits", width),
        TypeSpecifier::Named(name) => name.print(t),
        TypeSpecifier::Decltype(operand) => node!(t: "decltype", operand),
        TypeSpecifier::Typeof(operand) => node!(t: "typeof", operand),
        TypeSpecifier::Auto(it) => words!(t: it.constraint, when(it.is_decltype, "decltype"), "auto"),
        TypeSpecifier::Transform { name, arguments } => node!(t: name, arguments),
        TypeSpecifier::Tag(tag) => {
            node!(t: format!("{:?}", tag.key), tag.attributes, tag.name, when(tag.is_final, "final"), tag.bases, tag.body)
        }
    };
    Declarator<'_>: |it| words!(t: it.derivations, when(it.is_pack, "..."), it.name, it.attributes);
    Derivation<'_>: |&derivation| match derivation {
        Derivation::Pointer { qualifiers, attributes } => words!(t: "*", qualifiers, attributes),
        Derivation::MemberPointer { class, qualifiers } => words!(t: class, "*", qualifiers),
        Derivation::LvalueReference => "&".to_owned(),
        Derivation::RvalueReference => "&&".to_owned(),
        Derivation::Array(bound) => node!(t: "array", bound),
        Derivation::Function(function) => function.print(t),
    };
    FunctionSuffix<'_>: |it| {
        let reference = ["", "&", "&&"][it.reference as usize];
        let returns = it.trailing_return.map(|ty| words!(t: "->", ty));
        node!(t: "function", it.parameters, when(it.is_variadic, "variadic"), it.qualifiers, reference, it.noexcept, returns)
    };
    Noexcept: |noexcept| match noexcept {
        Noexcept::Absent => String::new(),
        Noexcept::Always => "noexcept".to_owned(),
        Noexcept::If(condition) => words!(t: "noexcept", condition),
    };
    Parameter<'_>: |parameter| words!(t: parameter.ty, parameter.default);
    TemplateParameter<'_>: |it| match it.kind {
        TemplateParameterKind::Type { constraint } => node!(t: "type", constraint, when(it.is_pack, "..."), it.name, it.default),
        TemplateParameterKind::Value(ty) => node!(t: "value", ty, it.default),
        TemplateParameterKind::Template(inner) => node!(t: "template", inner, when(it.is_pack, "..."), it.name, it.default),
    };
    Initializer: |initializer| match initializer {
        Initializer::Equals(span) => words!(t: "=", span),
        Initializer::Parentheses(span) => node!(t: "arguments", span),
        Initializer::Braces(span) => span.print(t),
    };
    InitDeclarator<'_>: |it| {
        let (requires, width) = (it.requires.map(|span| node!(t: "requires", span)), it.bit_width.map(|span| node!(t: "width", span)));
        node!(t: it.declarator, it.keywords, requires, width, it.initializer, it.body)
    };
    FunctionBody<'_>: |&body| match body {
        FunctionBody::Block { initializers, body, handlers } => node!(t: "body", initializers, body, handlers),
        other => format!("{other:?}"),
    };
    Handler: |handler| node!(t: "catch", handler.declaration, handler.body);
    UsingDeclarator<'_>: |using| using.name.print(t) + when(using.is_expansion, "...");
    BaseSpecifier<'_>: |it| {
        node!(t: it.access.map(|access| format!("{access:?}")), when(it.is_virtual, "virtual"), it.ty, when(it.is_expansion, "..."))
    };
    Enumerator: |enumerator| node!(t: enumerator.name, enumerator.value);
    MemberInitializer<'_>: |it| node!(t: it.target, it.initializer, when(it.is_expansion, "..."));
    Declaration<'_>: |&declaration| match declaration {
        Declaration::Simple(simple) => node!(t: "declare", simple.specifiers, simple.declarators),
        Declaration::Bindings(it) => {
            let names: Vec<_> = it.names.iter().map(|name| name.0).collect();
            node!(t: "bind", it.specifiers, it.declarator, names.as_slice(), it.initializer)
        }
        Declaration::Using(declarators) => node!(t: "using", declarators),
        Declaration::UsingNamespace(name) => node!(t: "using namespace", name),
        Declaration::UsingEnum(name) => node!(t: "using enum", name),
        Declaration::NamespaceAlias { name, target, .. } => node!(t: "namespace", name, target),
        Declaration::StaticAssert(arguments) => node!(t: "static_assert", arguments),
        Declaration::Concept { name, definition } => node!(t: "concept", name, definition),
    };
    Capture: |it| words!(t: when(it.by_reference, "&"), when(it.is_pack, "..."), it.name, it.initializer);
    Lambda<'_>: |it| {
        let captures = node!(t: format!("{:?}", it.default), it.captures);
        node!(t: "lambda", captures, it.template_parameters, it.template_requires, it.attributes, it.keywords, it.function, it.requires, it.body)
    };
    Requirement<'_>: |&requirement| match requirement {
        Requirement::Expression(it) => words!(t: it.expression, when(it.is_noexcept, "noexcept"), it.constraint),
        Requirement::Type(ty) => ty.print(t),
        Requirement::Nested(constraint) => node!(t: "nested", constraint),
    };
    Expr<'_>: |expr| match expr.kind {
        ExprKind::Literal(_) | ExprKind::Strings | ExprKind::This => spelled(t, expr.span),
        ExprKind::Name(name) => name.print(t),
        ExprKind::Parenthesized(inner) => node!(t: inner),
        ExprKind::Prefix(operator, operand) => node!(t: operator, operand),
        ExprKind::Postfix(operator, operand) => node!(t: operand, operator),
        ExprKind::Binary(operator, left, right) => node!(t: operator, left, right),
        ExprKind::Conditional(it) => node!(t: "?", it.condition, it.then, it.otherwise),
        ExprKind::Call { callee, arguments } => node!(t: "call", callee, arguments),
        ExprKind::Launch(it) => node!(t: "launch", it.callee, it.configuration, "with", it.arguments),
        ExprKind::Member { object, is_arrow, name } => node!(t: if is_arrow { "->" } else { "." }, object, name),
        ExprKind::Construct(it) => node!(t: "construct", it.ty, when(it.is_braced, "braced"), it.arguments),
        ExprKind::Cast { kind, ty, operand } => node!(t: format!("{kind:?}"), ty, operand),
        ExprKind::Braced(elements) => format!("{{{}}}", elements.print(t)),
        ExprKind::Designated(field, value) => node!(t: "field", field, value),
        ExprKind::Indexed { first, last, value } => node!(t: "element", first, last, value),
        ExprKind::Expansion(pattern) => pattern.print(t) + "...",
        ExprKind::Fold(it) => node!(t: "fold", it.operator, it.left, "...", it.right),
        ExprKind::Sizeof(operand) => node!(t: "sizeof", operand),
        ExprKind::Alignof(operand) => node!(t: "alignof", operand),
        ExprKind::SizeofPack(pack, _) => node!(t: "sizeof...", pack),
        ExprKind::Typeid(operand) => node!(t: "typeid", operand),
        ExprKind::Noexcept(operand) => node!(t: "noexcept", operand),
        ExprKind::New(it) => node!(t: when(it.is_global, "::"), "new", it.placement, it.ty, when(it.is_braced, "braced"), it.arguments),
        ExprKind::Delete(it) => node!(t: when(it.is_global, "::"), "delete", when(it.is_array, "[]"), it.operand),
        ExprKind::Throw(operand) => node!(t: "throw", operand),
        ExprKind::Yield(operand) => node!(t: "co_yield", operand),
        ExprKind::Lambda(lambda) => lambda.print(t),
        ExprKind::Requires(it) => node!(t: "requires", it.parameters, "that", it.requirements),
        ExprKind::Builtin { name, arguments } => node!(t: name, arguments),
        ExprKind::Offsetof { ty, member } => node!(t: "offsetof", ty, member),
        ExprKind::Generic(_) => "generic".into(),
        ExprKind::Statements(body) => node!(t: "statements", body),
    };
    Head: |head| words!(t: head.init.map(|init| node!(t: "init", init)), head.condition);
    Stmt<'_>: |statement| match statement.kind {
        StmtKind::Simple(span) => span.print(t),
        StmtKind::Compound(body) => node!(t: "block", body),
        StmtKind::If(it) => node!(t: "if", when(it.is_constexpr, "constexpr"), it.head, it.then, it.otherwise),
        StmtKind::Switch { head, body } => node!(t: "switch", head, body),
        StmtKind::Loop { head, step, body } => node!(t: "loop", head, step.map(|step| node!(t: "step", step)), body),
        StmtKind::Do { body, condition } => node!(t: "do", body, condition),
        StmtKind::RangeFor(it) => node!(t: "each", it.init, it.declaration, it.range, it.body),
        StmtKind::Case { value, last } => node!(t: "case", value, last),
        StmtKind::Return(value) => node!(t: "return", value),
        StmtKind::CoReturn(value) => node!(t: "co_return", value),
        StmtKind::Labelled(statements) => node!(t: "labelled", statements),
        StmtKind::Try { body, handlers } => node!(t: "try", body, handlers),
        other => format!("{other:?}"),
    };
}
