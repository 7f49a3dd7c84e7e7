//! The questions that can be asked of a translation unit. Each is answered on demand and remembered.

use usn_base::{Code, Dialect, Pos, Tokens};

use crate::{
    Action, Answer, Attribute, Base, Builtin, Capture, Decl, Defined, Expr, Exprs, Failure, Fault, Frame, FunctionType,
    MemberInit, NumberingContext, Space, Stmt, StmtId, Store, Subject, Symbolic, TemplateParameter, Type, TypeKind,
    Value,
};

pub trait Program<'a> {
    fn tokens(&self) -> &'a Tokens;
    fn dialect(&self) -> &Dialect;
    /// Whether the caller no longer wants an answer.
    fn is_cancelled(&self) -> bool;
    fn store(&self) -> &Store<'a>;
    /// The instantiations under way.
    fn trace(&self) -> Option<&'a Frame<'a>>;

    /// The type of a variable, field, parameter or function, with every `auto` deduced; or that a class or enum is.
    fn type_of(&self, decl: Decl<'a>) -> Answer<'a, Type<'a>>;
    /// A function's type as declared: an `auto` result stays, and a conditional `noexcept` counts as absent.
    /// A function template's is in terms of its own parameters, with those of enclosing templates replaced.
    fn signature(&self, function: Decl<'a>) -> Answer<'a, &'a FunctionType<'a>>;
    fn template_parameters(&self, template: Decl<'a>) -> Answer<'a, &'a [TemplateParameter<'a>]>;
    /// For a function template's result and then each parameter, how many pointers and references stand around an alias
    /// that drops a template parameter, as one does in `void_t<T> *`. Clang takes each for a type like no other.
    fn unique_layers(&self, template: Decl<'a>) -> Answer<'a, &'a [usize]>;
    /// The dependent types that are written around a mention of this template in an expression, in source order and up to
    /// the end of the declaration at `limit`. For `is_integral`, one may be `enable_if<is_integral<T>::value>`.
    fn types_around(&self, template: usn_base::Symbol, limit: Pos) -> Vec<Spelling<'a>>;
    /// The least and the greatest value of an enumeration with no fixed type, \[dcl.enum\].
    fn enumeration_range(&self, enumeration: Decl<'a>) -> Answer<'a, (i128, i128)>;
    /// The requires-clause after the template head and the one after the declarator, of a template or a member
    /// function. They are as written: the parameters of enclosing templates stay.
    fn requires_clauses(&self, decl: Decl<'a>) -> Answer<'a, [Option<&'a Symbolic<'a>>; 2]>;
    /// Those of all its declarations, and of its template.
    fn attributes(&self, decl: Decl<'a>) -> Answer<'a, &'a [Attribute<'a>]>;
    /// The name in its definition, or else [`DeclNode::at`](crate::DeclNode::at).
    fn defined_at(&self, decl: Decl<'a>) -> Answer<'a, Pos>;

    fn is_complete(&self, class: Decl<'a>) -> Answer<'a, bool>;
    /// Direct bases, in order of declaration.
    fn bases(&self, class: Decl<'a>) -> Answer<'a, &'a [Base<'a>]>;
    /// Non-static data members in order, unnamed bit-fields and anonymous members too; a closure's captures.
    fn fields(&self, class: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]>;
    /// The functions and function templates that the class itself declares.
    fn member_functions(&self, class: Decl<'a>) -> Answer<'a, Vec<Decl<'a>>>;
    fn bit_width(&self, field: Decl<'a>) -> Answer<'a, Option<u64>>;
    /// What `alignas` and `aligned` ask of a class, an enumeration, a field or a variable.
    fn requested_alignment(&self, decl: Decl<'a>) -> Answer<'a, Option<u64>>;
    /// The alignment that a typedef gives the type of a field or a variable. It replaces the type's own, and may be less.
    fn typedef_alignment(&self, decl: Decl<'a>) -> Answer<'a, Option<u64>>;
    /// It declares or inherits a virtual function.
    fn is_polymorphic(&self, class: Decl<'a>) -> Answer<'a, bool>;
    fn is_virtual(&self, function: Decl<'a>) -> Answer<'a, bool>;
    /// Whether it is a POD as C++03 has it, so that nothing may be placed in its tail padding.
    fn is_pod_for_layout(&self, class: Decl<'a>) -> Answer<'a, bool>;
    fn underlying_type(&self, enumeration: Decl<'a>) -> Answer<'a, Type<'a>>;

    /// A function, or for a generic lambda a function template.
    fn call_operator(&self, closure: Decl<'a>) -> Answer<'a, Decl<'a>>;
    /// In the order of the closure's fields.
    fn captures(&self, closure: Decl<'a>) -> Answer<'a, &'a [Capture<'a>]>;
    /// For each capture, what initializes its field where the lambda stands.
    fn capture_initializers(&self, closure: Decl<'a>) -> Answer<'a, Exprs<'a>>;
    /// Where a closure, a local class or enum, or an unnamed class or enum is counted.
    fn numbering_context(&self, decl: Decl<'a>) -> Answer<'a, NumberingContext<'a>>;
    /// What is counted with it, in the compiler's order: closures for a closure, and otherwise classes and enums
    /// (all of a function's; the unnamed ones of a class or namespace). It holds `decl` and all that come before
    /// it, and may hold later ones. The lambdas of plain variables count with their namespace's.
    fn siblings(&self, decl: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]>;
    /// The typedef that names an unnamed class or enum for linkage, \[dcl.typedef\].
    fn linkage_name(&self, decl: Decl<'a>) -> Answer<'a, Option<usn_base::Symbol>>;

    /// The parameters of the definition, if there is one, with packs expanded.
    fn parameters(&self, function: Decl<'a>) -> Answer<'a, &'a [Decl<'a>]>;
    /// None for a function that is not defined, or is defaulted.
    fn body(&self, function: Decl<'a>) -> Answer<'a, Option<StmtId>>;
    fn statement(&self, statement: StmtId) -> Answer<'a, Stmt<'a>>;
    /// For every subobject, also of a defaulted constructor.
    fn member_initializers(&self, constructor: Decl<'a>) -> Answer<'a, &'a [MemberInit<'a>]>;
    /// What a defaulted assignment or comparison does for each subobject in turn, in terms of `this` and the parameters.
    fn memberwise_steps(&self, function: Decl<'a>) -> Answer<'a, Exprs<'a>>;
    /// A variable's initialization (default initialization too), a field's default, or a default argument.
    /// None if there is none, or the variable is defined elsewhere.
    fn initializer(&self, decl: Decl<'a>) -> Answer<'a, Option<&'a Expr<'a>>>;
    /// The value of a variable that is usable in constant expressions, \[expr.const\]; for a reference, an address.
    fn constant_value(&self, variable: Decl<'a>) -> Answer<'a, Option<Value<'a>>>;
    /// The value of `__builtin_unique_stable_name`, for a constant expression that reads it.
    fn stable_name(&self, ty: Type<'a>, at: Pos) -> Answer<'a, &'a str>;

    /// In CUDA and HIP, where a function runs, or where a variable with static storage is.
    fn space(&self, decl: Decl<'a>) -> Answer<'a, Space>;
    /// Clang's bad target: whether a function that its caller can never reach is the only thing that its name could mean there.
    /// No overload resolution rejects such a use, so it is a fault only in code that is emitted.
    fn has_bad_target(&self, function: Decl<'a>, at: Pos) -> bool;
    /// For the closure of one of nvcc's extended lambdas, the nearest function around it that is no lambda.
    fn extended_lambda_function(&self, closure: Decl<'a>) -> Answer<'a, Option<Decl<'a>>>;
    /// The function or variable that nvcc names the file after. None if it takes its process id.
    fn file_id_definition(&self) -> Answer<'a, Option<Decl<'a>>>;
    /// What is defined outside templates and system headers.
    fn own_definitions(&self) -> Vec<Answer<'a, Defined<'a>>>;
    /// All that a function's body or another declaration's initializer does, but not the lambdas' bodies in it.
    fn actions(&self, decl: Decl<'a>) -> Vec<Action<'a>>;

    /// None if it is trivial.
    fn nontrivial_destructor(&self, class: Decl<'a>) -> Answer<'a, Option<Decl<'a>>>;
    /// The function of this class itself that overrides a virtual function of a base.
    fn overrider(&self, class: Decl<'a>, function: Decl<'a>) -> Answer<'a, Option<Decl<'a>>>;
    /// Whether a copy of its bytes constructs a copy of it, or the program says so with `sycl::is_device_copyable`.
    fn is_device_copyable(&self, ty: Type<'a>, at: Pos) -> Answer<'a, bool>;
    /// The variables with static storage whose class has one of these attributes, and perhaps others.
    fn marked_variables(&self, attributes: &[&str]) -> Answer<'a, Vec<Decl<'a>>>;
    /// For a free function kernel, the dimensions of its range: 0 for a single task.
    fn kernel_dimensions(&self, function: Decl<'a>) -> Answer<'a, Option<u8>>;
    /// The functions and function templates with this name, in any namespace.
    fn functions_named(&self, name: usn_base::Symbol) -> Answer<'a, Vec<Decl<'a>>>;
}

impl<'a> dyn Program<'a> + '_ {
    pub fn fault(&self, code: Code, at: Pos, message: &'a str, subject: impl Into<Subject<'a>>) -> &'a Fault<'a> {
        self.store().alloc(Fault {
            code,
            at,
            message,
            subject: subject.into(),
            trace: self.trace(),
        })
    }

    pub fn ill_formed(&self, at: Pos, message: &'a str, subject: impl Into<Subject<'a>>) -> Failure<'a> {
        Failure::IllFormed(self.fault(Code::IllFormed, at, message, subject))
    }

    /// Valid C++, as far as is known, that `usn` does not handle.
    pub fn unsupported(&self, at: Pos, message: &'a str, subject: impl Into<Subject<'a>>) -> Failure<'a> {
        Failure::Fatal(self.fault(Code::Unsupported, at, message, subject))
    }

    pub fn attribute(&self, decl: Decl<'a>, name: &str) -> Answer<'a, Option<Attribute<'a>>> {
        Ok(self.attributes(decl)?.iter().find(|it| it.name == name).copied())
    }

    /// The direct bases and then the fields.
    pub fn subobjects(&self, class: Decl<'a>) -> Answer<'a, impl DoubleEndedIterator<Item = Decl<'a>> + use<'a>> {
        let bases = self.bases(class)?.iter().map(|base| base.class);
        Ok(bases.chain(self.fields(class)?.iter().copied()))
    }

    /// The width in bits and the signedness of an integer or an enumeration.
    pub fn integer_format(&self, ty: Type<'a>) -> Answer<'a, Option<(u32, bool)>> {
        let target = &self.dialect().target;
        Ok(match ty.kind {
            TypeKind::Builtin(Builtin::Bool) => Some((1, false)),
            TypeKind::Builtin(builtin) if builtin.is_integer() => {
                Some((8 * builtin.size(target) as u32, builtin.is_signed(target)))
            }
            TypeKind::BitInt { width, is_signed } => Some((width, is_signed)),
            TypeKind::Enum(enumeration) => self.integer_format(self.underlying_type(enumeration)?)?,
            _ => None,
        })
    }
}

/// A dependent type as one template writes it.
#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub ty: Type<'a>,
    /// It is a member template's, and is made only if the class template around that is instantiated.
    pub is_conditional: bool,
}

/// What a search of the unit finds.
#[derive(Default)]
pub struct Findings<'a> {
    /// In order of first use, depth first through instantiations.
    pub kernels: Vec<KernelUse<'a>>,
    /// Every specialization of an entry template whose declaration was instantiated, in dead code too.
    /// On the host side of CUDA and HIP, these are the kernels that only the device has.
    pub declared_entries: Vec<KernelUse<'a>>,
    /// Uses of the builtin outside system headers, each type once for each place.
    pub evaluations: Vec<(Pos, Type<'a>)>,
    /// With nothing pruned, all that failed. The rest of the findings are an answer only if this is empty.
    pub failures: Vec<Failure<'a>>,
}

#[derive(Clone, Copy, Debug)]
pub struct KernelUse<'a> {
    /// A specialization of a SYCL entry template, a free function kernel, or a `__global__` function.
    pub entry: Decl<'a>,
    /// For a SYCL entry template, the type that names the kernel and the unqualified type of its object.
    pub sycl: Option<(Type<'a>, Type<'a>)>,
    /// The name that `asm("name")` gives it.
    pub label: Option<&'a str>,
    /// The uses that lead to it: the entry and where it is used, then the function that holds that use, and so on.
    pub trace: Option<&'a Frame<'a>>,
}
