//! What the `nvcc` scheme needs beyond one analysis: the file's id, which the host's pass settles, and names in tags.

use bumpalo::Bump;
use usn_base::{Code, Pos};
use usn_cuda::nvcc::ExtendedLambdas;
use usn_graph::Builder;
use usn_graph::scheme::Nvcc;
use usn_mangle::Mangler;
use usn_mangle::nvcc::Tag;
use usn_mangle::nvcc::file_id::{FileId, WILDCARD};
use usn_model::{Answer, Program};

use super::namer::EarlyNamer;
use super::{Analysis, NamedKernel, Request, Source};
use crate::{Diagnostic, Scheme, Side, Unit};

impl<'a> Analysis<'_, 'a> {
    /// A failure is reported at `at`, the kernel whose name needs the id.
    pub(super) fn file_id(&self, at: Pos) -> Answer<'a, &FileId> {
        if let Some(known) = self.file_id.get() {
            return Ok(known);
        }
        let symbol = if self.request.side == Side::Host {
            naming_symbol(self.program)?
        } else {
            self.hosts_naming_symbol(at)?
        };
        let configuration = &self.source.configuration;
        let path = configuration.directory.join(&configuration.file);
        let base_name = path.file_name().unwrap_or_default().as_encoded_bytes();
        // A file that exists only in memory has no links to resolve.
        let real_path = path.canonicalize().unwrap_or_else(|_| path_clean::clean(&path));
        Ok(self
            .file_id
            .get_or_init(|| FileId::new(&real_path, base_name, symbol.as_deref())))
    }

    fn hosts_naming_symbol(&self, at: Pos) -> Answer<'a, Option<String>> {
        let request = Request {
            architectures: &[],
            ..self.request.on(Side::Host)
        };
        let read = |source: &Source| {
            let (arena, places) = (Bump::new(), |at| source.place_suffix(at));
            let namer = EarlyNamer::new(source, &Nvcc, &places);
            let sema = source.sema(&arena, &namer);
            naming_symbol(&sema).map_err(|failure| Box::new(Unit::default().refused(source.refusal(&sema, failure))))
        };
        request.preprocess(read).map_err(|unit| {
            let cause = unit.diagnostics.last().map(ToString::to_string).unwrap_or_default();
            let message = format!("this name holds the file's id, which the host's pass settles: {cause}");
            self.program.unsupported(at, self.program.store().text(&message), ())
        })
    }

    /// Each kernel's name with the tags of its extended lambdas, by which nvcc's host code knows it.
    pub fn names_in_tags(&self, kernels: &[NamedKernel<'a>]) -> Answer<'a, Vec<String>> {
        let lambdas = ExtendedLambdas::new(self.program);
        let tag = |decl| {
            Ok(lambdas.standing(decl)?.map(|standing| Tag {
                function: standing.function,
                number: standing.index + 1,
            }))
        };
        let mut mangler = self.mangler(Scheme::Nvcc).with_file_id(None).with_tags(&tag);
        kernels.iter().map(|named| mangler.kernel_name(&named.kernel)).collect()
    }

    /// One warning for all the names that change with every build.
    pub(super) fn process_id_warning(&self, kernels: &[NamedKernel<'a>]) -> Option<Diagnostic> {
        let first = kernels.iter().find(|kernel| kernel.name.contains(WILDCARD))?;
        let message = "nvcc puts its process id in this name, so it changes with every build; `*` stands for that part";
        let help = if self.program.dialect().has_relocatable_device_code {
            "define an external function or an initialized variable first, before any `#include` that launches kernels"
        } else {
            "define an external function or an initialized variable in this file"
        };
        let warning = usn_base::Diagnostic::warning(Code::ProcessId, self.program.tokens().loc(first.at), message);
        Some(self.source.publish(&warning.with_help(help)))
    }
}

/// The symbol that ends the file's id, unless a process id does.
fn naming_symbol<'a>(program: &dyn Program<'a>) -> Answer<'a, Option<String>> {
    let Some(definition) = program.file_id_definition()? else {
        return Ok(None);
    };
    let mut builder = Builder::new(program);
    builder.add_decl(definition)?;
    let graph = builder.seal();
    Mangler::new(program, &graph, &Nvcc, &|_| String::new())
        .symbol(definition)
        .map(Some)
}
