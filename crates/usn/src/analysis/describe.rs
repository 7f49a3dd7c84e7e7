//! Kernels for people: what each is in plain C++, where it comes from, whose wrapper it is, and a hash of its text.

use std::hash::Hasher;

use fnv::FnvHasher;
use rustc_hash::FxHashMap;
use usn_base::Pos;
use usn_graph::{Home, Node};
use usn_model::{Decl, Printer};
use usn_sides::{Origin, Owner, definition_span};

use super::{Analysis, AnalysisContext, NamedKernel};
use crate::{Kernel, Site};

/// How deep template arguments are shown.
const ARGUMENT_DEPTH: u32 = 2;

impl<'a> Analysis<'_, 'a> {
    /// One public kernel for each of these, in order, without sizes or parameters.
    pub fn describe_kernels(&self, kernels: &[NamedKernel<'a>]) -> Vec<Kernel> {
        let wrapped = self.wrapped_kernels(kernels);
        let described = kernels.iter().zip(wrapped).map(|(kernel, wrapped)| {
            let (location, origin) = (self.source.location(kernel.at), self.origin(kernel));
            Kernel {
                name: kernel.name.clone(),
                origin: Some(origin.as_ref().map_or(&location, |origin| &origin.location).clone()),
                origin_description: origin.map(|origin| origin.description),
                location,
                description: self.describe_kernel(kernel),
                in_library: self.program.tokens().is_system(kernel.at),
                wraps: wrapped.map(|index| kernels[index].name.clone()),
                fingerprint: Some(self.fingerprint(kernel.at)),
                ..Kernel::default()
            }
        });
        described.collect()
    }

    /// For each kernel that a library defines around one of the user's, the index of that one.
    pub fn wrapped_kernels(&self, kernels: &[NamedKernel<'a>]) -> Vec<Option<usize>> {
        let is_own = |kernel: &NamedKernel<'a>| !self.program.tokens().is_system(kernel.at);
        let own = kernels.iter().enumerate().filter(|(_, kernel)| is_own(kernel));
        let own: FxHashMap<_, _> = own.rev().map(|(index, kernel)| (kernel.definition, index)).collect();
        let wrapped = |kernel: &NamedKernel<'a>| {
            self.graph
                .spelled_by([Node::Decl(kernel.definition)])
                .iter()
                .find_map(|decl| own.get(decl).copied())
        };
        kernels
            .iter()
            .map(|kernel| if is_own(kernel) { None } else { wrapped(kernel) })
            .collect()
    }

    /// The user's code behind a kernel that a library makes.
    pub fn origin(&self, kernel: &NamedKernel<'a>) -> Option<Site> {
        match kernel.origin {
            Origin::Own => None,
            Origin::Callable(class, at) => Some(self.site(at, self.describe(class))),
            Origin::Use(frame) => {
                let used = Printer::new(self.program).with_argument_depth(0).name(frame.decl);
                Some(self.site(frame.at, format!("use of {used}")))
            }
            Origin::Unprompted => {
                let first_use = kernel.kernel.trace.and_then(|frame| frame.outwards().last());
                let include = self
                    .source
                    .users_include(first_use.map_or(kernel.at, |frame| frame.at))?;
                let location = self.source.location_of(include);
                Some(Site {
                    description: "included header".to_owned(),
                    location,
                    in_library: false,
                })
            }
        }
    }

    pub fn kernel_site(&self, kernel: &NamedKernel<'a>) -> Site {
        self.site(kernel.at, self.describe_kernel(kernel))
    }

    pub fn site(&self, at: Pos, description: String) -> Site {
        Site {
            description,
            location: self.source.location(at),
            in_library: self.program.tokens().is_system(at),
        }
    }

    /// Such as "lambda in main(), named Scale".
    fn describe_kernel(&self, kernel: &NamedKernel<'a>) -> String {
        let what = self.describe(kernel.definition);
        match kernel.kernel.sycl {
            Some((name, object)) if name.bare() != object => {
                let printer = self.printer(kernel.definition);
                let name = name
                    .class()
                    .map_or_else(|| printer.ty(name), |class| printer.unqualified_name(class));
                format!("{what}, named {name}")
            }
            _ => what,
        }
    }

    /// A closure by the nearest named declaration around it; anything else by its name.
    pub fn describe(&self, decl: Decl<'a>) -> String {
        let decl = decl.class().filter(|class| class.is_closure()).unwrap_or(decl);
        if !decl.is_closure() && self.is_librarys(decl) {
            return self.printer(decl).name(decl);
        } else if !decl.is_closure() {
            return self.printer(decl).decl(decl);
        }
        let mut closure = decl;
        while let Some(home) = self.graph.home(closure).or(closure.parent.map(Home::plain)) {
            let owner = home.owner();
            match owner.class().filter(|class| class.is_closure()) {
                Some(outer) => closure = outer,
                None if owner.parent.is_none() => break,
                None => return format!("lambda in {}", self.describe(owner)),
            }
        }
        "lambda at file scope".to_owned()
    }

    /// A library's arguments are long, and mean little to its user.
    fn printer(&self, decl: Decl<'a>) -> Printer<'_, 'a> {
        Printer::new(self.program).with_argument_depth(if self.is_librarys(decl) { 1 } else { ARGUMENT_DEPTH })
    }

    fn is_librarys(&self, decl: Decl<'a>) -> bool {
        !Owner::of_definition(&AnalysisContext::new(self), decl, decl.at).is_user()
    }

    /// Hashes the tokens that follow a name or a lambda's `[`, to the end of the body.
    fn fingerprint(&self, at: Pos) -> String {
        let tokens = self.program.tokens();
        let mut hasher = FnvHasher::default();
        for token in at + 1..definition_span(self.program, at).end {
            hasher.write(tokens.symbols.bytes(tokens.at(token)));
            hasher.write_u8(0);
        }
        format!("{:016x}", hasher.finish())
    }
}
