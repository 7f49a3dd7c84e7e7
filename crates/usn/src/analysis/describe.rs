//! Kernels for people: what each is in plain C++, whose wrapper it is, and a hash of its text.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;
use usn_base::{Pos, sym};
use usn_graph::{Anchor, Home, Node};
use usn_model::{Answer, Decl, DeclFlags, Printer};

use super::{Analysis, NamedKernel};
use crate::Kernel;

/// How deep template arguments are shown.
const ARGUMENT_DEPTH: u32 = 2;

impl<'a> Analysis<'_, 'a> {
    /// One public kernel for each of these, in order, without sizes or parameters.
    pub fn describe_kernels(&self, kernels: &[NamedKernel<'a>]) -> Answer<'a, Vec<Kernel>> {
        let wrapped = self.wrapped_kernels(kernels);
        let described = kernels.iter().zip(wrapped).map(|(kernel, wrapped)| Kernel {
            name: kernel.name.clone(),
            location: self.source.location(kernel.at),
            description: self.describe_kernel(kernel),
            in_library: self.program.tokens().is_system(kernel.at),
            wraps: wrapped.map(|index| kernels[index].name.clone()),
            fingerprint: Some(self.fingerprint(kernel.at)),
            ..Kernel::default()
        });
        Ok(described.collect())
    }

    /// For each kernel that a library defines around one of the user's, the index of that one.
    pub fn wrapped_kernels(&self, kernels: &[NamedKernel<'a>]) -> Vec<Option<usize>> {
        let is_own = |kernel: &NamedKernel<'a>| !self.program.tokens().is_system(kernel.at);
        let own = kernels.iter().enumerate().filter(|(_, kernel)| is_own(kernel));
        let own: FxHashMap<_, _> = own.rev().map(|(index, kernel)| (kernel.definition, index)).collect();
        let wrapped = |kernel: &NamedKernel<'a>| {
            self.graph.spelled_by([Node::Decl(kernel.definition)]).iter().find_map(|decl| own.get(decl).copied())
        };
        kernels.iter().map(|kernel| if is_own(kernel) { None } else { wrapped(kernel) }).collect()
    }

    /// Such as "lambda in main(), named Scale".
    pub fn describe_kernel(&self, kernel: &NamedKernel<'a>) -> String {
        let what = self.describe(kernel.definition);
        match kernel.kernel.sycl {
            Some((name, object)) if name.bare() != object => {
                let printer = self.printer(kernel.definition);
                let name = name.class().map_or_else(|| printer.ty(name), |class| printer.unqualified_name(class));
                format!("{what}, named {name}")
            }
            _ => what,
        }
    }

    /// A closure by the nearest named declaration around it; anything else by its name.
    pub fn describe(&self, decl: Decl<'a>) -> String {
        let decl = decl.class().filter(|class| class.has(DeclFlags::CLOSURE)).unwrap_or(decl);
        if !decl.has(DeclFlags::CLOSURE) && self.program.tokens().is_system(decl.at) {
            return self.printer(decl).name(decl);
        } else if !decl.has(DeclFlags::CLOSURE) {
            return self.printer(decl).decl(decl);
        }
        let mut closure = decl;
        let by_parent = |closure: Decl<'a>| closure.parent.map(|scope| Home { scope, anchor: Anchor::None });
        while let Some(home) = self.graph.home(closure).or_else(|| by_parent(closure)) {
            let owner = if let Anchor::Initializer(owner) = home.anchor { owner } else { home.scope };
            match owner.class().filter(|class| class.has(DeclFlags::CLOSURE)) {
                Some(outer) => closure = outer,
                None if owner.parent.is_none() => break,
                None => return format!("lambda in {}", self.describe(owner)),
            }
        }
        "lambda at file scope".to_owned()
    }

    /// A library's arguments are long, and mean little to its user.
    fn printer(&self, decl: Decl<'a>) -> Printer<'_, 'a> {
        let is_library = self.program.tokens().is_system(decl.at);
        Printer::new(self.program).with_argument_depth(if is_library { 1 } else { ARGUMENT_DEPTH })
    }

    /// Hashes the tokens that follow a name or a lambda's `[`, to the end of the body.
    fn fingerprint(&self, at: Pos) -> String {
        let tokens = self.program.tokens();
        let mut last = at;
        while !matches!(tokens.at(last), sym::L_BRACE | sym::SEMI | sym::EOF) {
            last = tokens.skip(last);
        }
        let mut hasher = FnvHasher::default();
        for token in at + 1..tokens.skip(last) {
            hasher.write(tokens.symbols.bytes(tokens.at(token)));
            hasher.write_u8(0);
        }
        format!("{:016x}", hasher.finish())
    }
}
