//! Which kernels a side lists, and their names.

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Code, Language, Pos};
use usn_graph::{Node, Number};
use usn_model::{Answer, Decl, KernelUse};
use usn_sides::mentions::{self, Linkage};
use usn_sides::{Origin, kernel_definition};

use super::{Analysis, AnalysisContext};
use crate::{Diagnostic, Scheme};

pub(crate) struct NamedKernel<'a> {
    pub kernel: KernelUse<'a>,
    pub name: String,
    /// Its closure, its functor or its `__global__` function.
    pub definition: Decl<'a>,
    /// Its lambda's `[`, or the name in its definition.
    pub at: Pos,
    pub origin: Origin<'a>,
}

impl<'a> Analysis<'_, 'a> {
    /// The kernels of this side, in order of first use. Two may have one name.
    pub fn kernels(&self, scheme: Scheme) -> Answer<'a, Vec<NamedKernel<'a>>> {
        let (mut mangler, context) = (self.mangler(scheme), AnalysisContext::new(self));
        let mut seen = FxHashSet::default();
        let mut named = Vec::new();
        for &kernel in &self.findings.kernels {
            let is_listed = match kernel.sycl {
                Some(types) => seen.insert(types),
                // DPC++ also lists a free function kernel that is only declared.
                None => self.program.dialect().language == Language::Sycl || self.program.body(kernel.entry)?.is_some(),
            };
            if is_listed {
                if scheme != Scheme::Nvcc {
                    self.refuse_hashed_name(&kernel)?;
                }
                let definition = kernel_definition(&kernel);
                let (name, at) = (mangler.kernel_name(&kernel)?, self.program.defined_at(definition)?);
                if mangler.lacks_file_id() {
                    self.file_id(at)?;
                    return self.kernels(scheme);
                }
                named.push(NamedKernel {
                    kernel,
                    name,
                    definition,
                    at,
                    origin: Origin::of(&context, &kernel)?,
                });
            }
        }
        Ok(named)
    }

    /// With relocatable device code, a CUDA or HIP kernel that no other file can have gets a hash of the command.
    fn refuse_hashed_name(&self, kernel: &KernelUse<'a>) -> Answer<'a, ()> {
        let dialect = self.program.dialect();
        if dialect.has_relocatable_device_code
            && dialect.language != Language::Sycl
            && mentions::linkage(&mentions::of_decl(self.program, kernel.entry)?) != Linkage::Shared
        {
            let message = "with relocatable device code, the name of `{}` holds a hash of the compiler's command";
            return Err(self.program.unsupported(kernel.entry.at, message, kernel.entry));
        }
        Ok(())
    }

    /// What makes a name of the analysis's own scheme less than it seems.
    pub fn naming_warnings(&self, kernels: &[NamedKernel<'a>]) -> Vec<Diagnostic> {
        let loc = |at| self.program.tokens().loc(at);
        let mut first_with_name = FxHashMap::default();
        let mut warnings = Vec::new();
        for kernel in kernels {
            let first = *first_with_name.entry(&kernel.name).or_insert(kernel);
            if !std::ptr::eq(first, kernel) {
                let message = format!("two kernels have the name `{}`", kernel.name);
                let warning = usn_base::Diagnostic::warning(Code::DuplicateName, loc(kernel.at), message);
                warnings.push(warning.with_related(loc(first.at), "the other kernel"));
            }
            if let Some(unnamed) = self.unnamed_type_in(kernel) {
                let message = format!(
                    "the name `{}` depends on the order in which types are mangled",
                    kernel.name
                );
                let warning = usn_base::Diagnostic::warning(Code::UnnamedType, loc(unnamed.at), message);
                warnings.push(
                    warning
                        .with_related(loc(kernel.at), "the kernel")
                        .with_help("give this type a name"),
                );
            }
        }
        let published = warnings.iter().map(|warning| self.source.publish(warning));
        published.chain(self.process_id_warning(kernels)).collect()
    }

    /// A type that a CUDA or HIP kernel's name spells as `$_N`.
    fn unnamed_type_in(&self, kernel: &NamedKernel<'a>) -> Option<Decl<'a>> {
        if kernel.kernel.sycl.is_some() || !kernel.name.contains("$_") {
            return None;
        }
        self.graph
            .spelled_by([Node::Kernel(kernel.kernel.entry)])
            .into_iter()
            .find(|&decl| {
                matches!(
                    self.graph.number(decl, self.scheme.numbering()),
                    Ok(Some(Number::FirstUse))
                ) && decl.identifier().is_none()
                    && matches!(self.program.linkage_name(decl), Ok(None))
            })
    }
}
