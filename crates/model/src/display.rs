//! Types, arguments and declarations as plain C++, for people.
//!
//! Printing never fails and is never used to compare: what cannot be found out is left out, and a text that grows
//! past [`LONGEST`] ends in `…`.

use std::fmt::Write;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::Quad;
use usn_base::{Pos, Symbol};

use crate::{
    AddressBase, Arg, Args, Bound, Builtin, Constant, Decl, DeclFlags, DeclKind, FunctionType, Level, Name, Param,
    Program, Quals, Reference, Step, Symbolic, TemplateName, Throwing, Type, TypeKind, Unresolved, Value, flattened,
};

/// Types share their parts, so the full text of one can be exponentially long.
const LONGEST: usize = 2000;

const QUALIFIERS: [(Quals, &str); 9] = [
    (Quals::CONST, "const"),
    (Quals::VOLATILE, "volatile"),
    (Quals::RESTRICT, "__restrict"),
    (Quals::GLOBAL, "__global"),
    (Quals::LOCAL, "__local"),
    (Quals::PRIVATE, "__private"),
    (Quals::CONSTANT, "__constant"),
    (Quals::GLOBAL_DEVICE, "__global_device"),
    (Quals::GLOBAL_HOST, "__global_host"),
];

/// Prints with options. For the defaults, see `show_type` and its siblings on [`Program`].
#[derive(Clone, Copy)]
pub struct Printer<'p, 'a> {
    program: &'p (dyn Program<'a> + 'p),
    place: Option<&'p dyn Fn(Pos) -> String>,
    argument_depth: u32,
}

impl<'p, 'a> Printer<'p, 'a> {
    pub fn new(program: &'p (dyn Program<'a> + 'p)) -> Self {
        Self {
            program,
            place: None,
            argument_depth: u32::MAX,
        }
    }

    /// A closure prints as `(lambda at PLACE)`, and not as `main()::(lambda)`.
    pub fn with_places(self, place: &'p dyn Fn(Pos) -> String) -> Self {
        Self {
            place: Some(place),
            ..self
        }
    }

    /// Template argument lists that are nested deeper than this print as `<…>`.
    pub fn with_argument_depth(self, argument_depth: u32) -> Self {
        Self { argument_depth, ..self }
    }

    pub fn ty(self, ty: Type<'a>) -> String {
        self.print(|writer| writer.ty(ty))
    }

    /// With the angle brackets.
    pub fn args(self, args: Args<'a>) -> String {
        self.print(|writer| writer.args(args))
    }

    /// The qualified name, with any template arguments.
    pub fn name(self, decl: Decl<'a>) -> String {
        self.print(|writer| writer.name(decl))
    }

    /// The last part of the name, with any template arguments.
    pub fn unqualified_name(self, decl: Decl<'a>) -> String {
        self.print(|writer| writer.unqualified_name(decl))
    }

    /// The qualified name, and a function's parameters.
    pub fn decl(self, decl: Decl<'a>) -> String {
        self.print(|writer| {
            writer.name(decl);
            if let Some(signature) = decl.is_function().then(|| self.program.signature(decl).ok()).flatten() {
                writer.parameters(signature);
            }
        })
    }

    fn print(self, write: impl FnOnce(&mut Writer<'p, 'a>)) -> String {
        let mut writer = Writer {
            options: self,
            out: String::new(),
            depth: 0,
        };
        write(&mut writer);
        if writer.is_full() {
            writer.out.truncate(writer.out.floor_char_boundary(LONGEST));
            writer.out.push('…');
        }
        writer.out
    }
}

impl<'a> dyn Program<'a> + '_ {
    pub fn show_type(&self, ty: Type<'a>) -> String {
        Printer::new(self).ty(ty)
    }

    /// The qualified name, with any template arguments. It asks the program nothing that could fail again.
    pub fn show_name(&self, decl: Decl<'a>) -> String {
        Printer::new(self).name(decl)
    }

    /// The qualified name, and a function's parameters.
    pub fn show_decl(&self, decl: Decl<'a>) -> String {
        Printer::new(self).decl(decl)
    }
}

struct Writer<'p, 'a> {
    options: Printer<'p, 'a>,
    out: String,
    /// How many template argument lists are open.
    depth: u32,
}

impl<'a> Writer<'_, 'a> {
    fn is_full(&self) -> bool {
        self.out.len() > LONGEST
    }

    fn put(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn show(&mut self, value: impl std::fmt::Display) {
        write!(self.out, "{value}").expect("a string accepts all text");
    }

    fn symbol(&mut self, symbol: Symbol) {
        self.put(self.options.program.tokens().text(symbol));
    }

    fn list<T>(&mut self, brackets: [&str; 2], items: impl IntoIterator<Item = T>, each: impl Fn(&mut Self, T)) {
        self.put(brackets[0]);
        for (index, item) in items.into_iter().enumerate() {
            if self.is_full() {
                break;
            }
            self.put(if index == 0 { "" } else { ", " });
            each(self, item);
        }
        self.put(brackets[1]);
    }

    fn name(&mut self, decl: Decl<'a>) {
        let is_placed = decl.is_closure() && self.options.place.is_some();
        let is_shown = |outer: &Decl<'a>| match outer.kind {
            DeclKind::Namespace => outer.parent.is_some() && !outer.has(DeclFlags::INLINE),
            DeclKind::Enum => outer.has(DeclFlags::SCOPED),
            _ => !outer.class().is_some_and(|class| class.is_closure()),
        };
        let outer = decl.ancestors().skip(1).find(is_shown);
        if let Some(outer) = outer.filter(|_| !is_placed && !self.is_full()) {
            self.name(outer);
            self.put(if outer.is_function() { "()::" } else { "::" });
        }
        self.unqualified_name(decl);
    }

    fn unqualified_name(&mut self, decl: Decl<'a>) {
        match (decl.name, decl.class()) {
            (Name::Unnamed, _) => self.unnamed(decl),
            (Name::Constructor | Name::Destructor, Some(class)) => {
                self.put(if decl.name == Name::Destructor { "~" } else { "" });
                self.simple_name(class.name);
            }
            (name, _) => self.simple_name(name),
        }
        if let Some((_, args)) = decl.specializes {
            self.args(args);
        }
    }

    fn unnamed(&mut self, decl: Decl<'a>) {
        let is_type = matches!(decl.kind, DeclKind::Class | DeclKind::Enum) && !decl.is_closure();
        if is_type && let Ok(Some(name)) = self.options.program.linkage_name(decl) {
            return self.symbol(name);
        }
        self.put(match decl.kind {
            DeclKind::Class if decl.is_closure() => "(lambda",
            DeclKind::Class if decl.has(DeclFlags::UNION) => "(unnamed union",
            DeclKind::Class => "(unnamed struct",
            DeclKind::Enum => "(unnamed enum",
            DeclKind::Namespace if decl.parent.is_none() => "(global namespace",
            DeclKind::Namespace => "(anonymous namespace",
            _ => "(unnamed",
        });
        if let Some(place) = self.options.place.filter(|_| decl.kind != DeclKind::Namespace) {
            self.show(format_args!(" at {}", place(decl.at)));
        }
        self.put(")");
    }

    fn simple_name(&mut self, name: Name<'a>) {
        let tokens = self.options.program.tokens();
        match name {
            Name::Identifier(symbol) => self.symbol(symbol),
            Name::Operator(operator) => {
                let is_word = operator.spelling().starts_with(char::is_alphabetic);
                self.put(if is_word { "operator " } else { "operator" });
                self.put(operator.spelling());
            }
            Name::LiteralOperator(at) => {
                self.put("operator\"\"");
                self.put(tokens.text(tokens.at(at)).trim_start_matches('"'));
            }
            Name::ConversionTo(ty) => {
                self.put("operator ");
                self.ty(ty);
            }
            Name::Conversion => self.put("(conversion function)"),
            Name::Constructor => self.put("(constructor)"),
            Name::Destructor => self.put("(destructor)"),
            Name::Unnamed => self.put("(unnamed)"),
        }
    }

    fn args(&mut self, args: Args<'a>) {
        if self.depth >= self.options.argument_depth {
            return self.put("<…>");
        }
        self.depth += 1;
        self.list(["<", ">"], flattened(args), Self::arg);
        self.depth -= 1;
    }

    fn arg(&mut self, arg: Arg<'a>) {
        match arg {
            Arg::Type(ty) => self.ty(ty),
            Arg::Value(constant) => self.constant(constant),
            Arg::Template(name) => self.template_name(*name),
            Arg::Pack(elements) => self.list(["", ""], elements.iter().copied(), Self::arg),
            Arg::Symbolic(symbolic) => self.symbolic(symbolic),
        }
    }

    fn template_name(&mut self, name: TemplateName<'a>) {
        match name {
            TemplateName::Decl(decl) => self.name(decl),
            TemplateName::Param(param) => self.param("T", param),
            TemplateName::Member(qualifier, name) => self.member(qualifier, name),
        }
    }

    fn param(&mut self, letter: &str, param: Param) {
        let primes = "'".repeat(param.depth.into());
        self.show(format_args!("{letter}{}{primes}", param.index));
    }

    fn member(&mut self, qualifier: Type<'a>, name: Symbol) {
        self.ty(qualifier);
        self.put("::");
        self.symbol(name);
    }

    fn ty(&mut self, ty: Type<'a>) {
        if !self.is_full() {
            self.before_declarator(ty);
            self.after_declarator(ty);
        }
    }

    /// What stands left of the name in a declaration: `int (*` of `int (*name)[3]`.
    #[usn_base::recursive]
    fn before_declarator(&mut self, ty: Type<'a>) {
        match ty.kind {
            TypeKind::Array(inner, _) | TypeKind::Function(&FunctionType { result: inner, .. }) => {
                self.before_declarator(inner);
            }
            _ if let Some(inner) = pointed_at(ty) => {
                self.before_declarator(inner);
                self.put(if self.out.ends_with(['*', '&']) { "" } else { " " });
                self.put(if needs_parentheses(inner) { "(" } else { "" });
                match ty.kind {
                    TypeKind::MemberPointer { class, .. } => {
                        self.ty(class);
                        self.put("::*");
                    }
                    TypeKind::LvalueReference(_) => self.put("&"),
                    TypeKind::RvalueReference(_) => self.put("&&"),
                    _ => self.put("*"),
                }
                self.put(&qualifiers(ty.quals).collect::<Vec<_>>().join(" "));
            }
            _ => {
                qualifiers(ty.quals).for_each(|word| self.show(format_args!("{word} ")));
                self.specifier(ty);
            }
        }
    }

    #[usn_base::recursive]
    fn after_declarator(&mut self, ty: Type<'a>) {
        match ty.kind {
            TypeKind::Array(element, bound) => {
                self.list(["[", "]"], [bound], Self::bound);
                self.after_declarator(element);
            }
            TypeKind::Function(function) => {
                self.parameters(function);
                if function.throwing == Throwing::Never {
                    self.put(" noexcept");
                }
                self.after_declarator(function.result);
            }
            _ if let Some(inner) = pointed_at(ty) => {
                self.put(if needs_parentheses(inner) { ")" } else { "" });
                self.after_declarator(inner);
            }
            _ => {}
        }
    }

    fn parameters(&mut self, function: &FunctionType<'a>) {
        let ellipsis = function.is_variadic.then_some(None);
        let items = function.parameters.iter().copied().map(Some).chain(ellipsis);
        self.list(["(", ")"], items, |this, item| match item {
            Some(ty) => this.ty(ty),
            None => this.put("..."),
        });
        qualifiers(function.quals).for_each(|word| self.show(format_args!(" {word}")));
        self.put(match function.reference {
            Reference::None => "",
            Reference::Lvalue => " &",
            Reference::Rvalue => " &&",
        });
    }

    fn bound(&mut self, bound: Bound<'a>) {
        match bound {
            Bound::Unknown => {}
            Bound::Fixed(length) => self.show(length),
            Bound::Variable => self.put("*"),
            Bound::Dependent(length) => self.symbolic(length),
        }
    }

    fn specifier(&mut self, ty: Type<'a>) {
        match ty.kind {
            TypeKind::Builtin(builtin) => self.put(builtin.spelling()),
            TypeKind::Class(decl) | TypeKind::Enum(decl) => self.name(decl),
            TypeKind::Complex(element) => self.list(["_Complex ", ""], [element], Self::ty),
            TypeKind::Atomic(inner) => self.list(["_Atomic(", ")"], [inner], Self::ty),
            TypeKind::Vector { element, length, .. } => {
                self.ty(element);
                self.list([" __vector(", ")"], [length], Self::bound);
            }
            TypeKind::BitInt { width, is_signed } => {
                self.put(if is_signed { "" } else { "unsigned " });
                self.show(format_args!("_BitInt({width})"));
            }
            TypeKind::Opaque(name) => self.symbol(name),
            TypeKind::Auto { is_decltype, .. } => self.put(if is_decltype { "decltype(auto)" } else { "auto" }),
            TypeKind::Deduced(name) => self.template_name(name),
            TypeKind::Param(param) => self.param("T", param),
            TypeKind::Specialization(name, args) => {
                self.template_name(name);
                self.args(args);
            }
            TypeKind::Member {
                qualifier,
                name,
                arguments,
            } => {
                self.member(qualifier, name);
                arguments.into_iter().for_each(|args| self.args(args));
            }
            TypeKind::Decltype(operand) => self.list(["decltype(", ")"], [operand], Self::symbolic),
            TypeKind::Expansion(pattern) => self.list(["", "..."], [pattern], Self::ty),
            TypeKind::Transform(name, args) => {
                self.symbol(name);
                self.list(["(", ")"], flattened(args), Self::arg);
            }
            TypeKind::SubstitutedPack(args) => self.args(args),
            TypeKind::Pointer(_)
            | TypeKind::LvalueReference(_)
            | TypeKind::RvalueReference(_)
            | TypeKind::MemberPointer { .. }
            | TypeKind::Array(..)
            | TypeKind::Function(_) => self.ty(ty),
        }
    }

    fn constant(&mut self, constant: &Constant<'a>) {
        match constant.value {
            Value::Integer(value) if constant.ty.is(Builtin::Bool) => self.show(value != 0),
            Value::Integer(value) if constant.ty.is(Builtin::UnsignedInt128) => self.show(value as u128),
            Value::Integer(value) if constant.ty.is_enum() => {
                self.ty(constant.ty);
                self.show(format_args!("({value})"));
            }
            Value::Aggregate(_) | Value::Union(..) => {
                self.ty(constant.ty.bare());
                self.value(constant.value);
            }
            Value::Address(_) if !constant.ty.is_reference() => self.list(["&", ""], [constant.value], Self::value),
            value => self.value(value),
        }
    }

    fn value(&mut self, value: Value<'a>) {
        match value {
            Value::Integer(value) => self.show(value),
            Value::Wide(bits) => self.show(Quad::from_bits(bits)),
            Value::Float(bits) => self.show(format_args!("{:?}", f64::from_bits(bits))),
            Value::Null => self.put("nullptr"),
            Value::Member(member) => self.list(["&", ""], [member], Self::name),
            Value::Aggregate(elements) => self.list(["{", "}"], elements.iter().copied(), Self::value),
            Value::Union(_, value) => self.list(["{", "}"], [*value], Self::value),
            Value::Indeterminate => self.put("{}"),
            Value::Address(address) => {
                match address.base {
                    AddressBase::Decl(decl) => self.name(decl),
                    AddressBase::String(_) => self.put("\"…\""),
                    AddressBase::Object(object) => self.constant(object),
                    AddressBase::TypeInfo(_) => self.put("typeid(…)"),
                }
                for step in address.path {
                    match *step {
                        Step::Element(index) => self.show(format_args!("[{index}]")),
                        Step::Field(field) => self.list([".", ""], [field], Self::unqualified_name),
                        Step::Base(_) => {}
                    }
                }
            }
        }
    }

    /// Names and constants in full; the longer expressions of signatures tell a reader little.
    fn symbolic(&mut self, symbolic: &'a Symbolic<'a>) {
        match *symbolic {
            Symbolic::Param(param) => self.param("N", param),
            Symbolic::Constant(constant) => self.constant(constant),
            Symbolic::Entity(decl) => self.name(decl),
            Symbolic::Unresolved(name) => self.unresolved(name),
            Symbolic::Expansion(pattern) => self.list(["", "..."], [pattern], Self::symbolic),
            Symbolic::Template(arg) => self.arg(arg),
            _ => self.put("…"),
        }
    }

    fn unresolved(&mut self, name: &Unresolved<'a>) {
        for level in name.qualifiers {
            match *level {
                Level::Type(ty) => self.ty(ty),
                Level::Name(name, args) => {
                    self.symbol(name);
                    args.into_iter().for_each(|args| self.args(args));
                }
            }
            self.put("::");
        }
        self.simple_name(name.name);
        name.arguments.into_iter().for_each(|args| self.args(args));
    }
}

fn qualifiers(quals: Quals) -> impl Iterator<Item = &'static str> {
    QUALIFIERS
        .into_iter()
        .filter(move |(flag, _)| quals.contains(*flag))
        .map(|(_, word)| word)
}

fn pointed_at(ty: Type<'_>) -> Option<Type<'_>> {
    match ty.kind {
        TypeKind::MemberPointer { pointee, .. } => Some(pointee),
        _ => ty.pointee().or(ty.referent()),
    }
}

fn needs_parentheses(pointee: Type<'_>) -> bool {
    pointee.is_array() || pointee.is_function()
}
