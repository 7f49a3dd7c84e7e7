//! The builtin's value for a constant expression, which is needed before the kernels are known.
//!
//! The first analysis takes nothing to be marked. Each later one assumes the ranks that the one before found. Two
//! analyses share no declaration, so a rank is carried over under an [`Identity`].

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use usn_base::{Code, Pos};
use usn_graph::scheme::{Clang, Scheme};
use usn_graph::{Builder, Graph, Node};
use usn_mangle::{Mangler, Places};
use usn_model::{Answer, Decl, Failure, Findings, Program, Type};

/// A name in the `clang` scheme, and where each numbered declaration in it stands.
type Identity = (String, Vec<Pos>);

pub(super) struct EarlyNamer<'n> {
    source: &'n super::Source,
    scheme: &'static dyn Scheme,
    places: Places<'n>,
    assumed: RefCell<FxHashMap<Identity, u32>>,
    /// The numbered declarations in the names that this analysis has read.
    read: RefCell<Vec<Identity>>,
    last_use: Cell<Option<Pos>>,
    first_kernels: RefCell<Option<BTreeSet<Identity>>>,
}

impl usn_sema::Namer for EarlyNamer<'_> {
    fn name<'a>(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, String> {
        let mut builder = Builder::new(program);
        builder.add_type(ty)?;
        let mut graph = builder.seal();
        if self.scheme.reads_marks() {
            for decl in numbered_in(&graph, Node::Type(ty)) {
                let identity = self.identity(program, &graph, decl)?;
                if let Some(&rank) = self.assumed.borrow().get(&identity) {
                    graph.assume_rank(decl, rank);
                }
                self.read.borrow_mut().push(identity);
                self.last_use.set(Some(at));
            }
        }
        Mangler::new(program, &graph, self.scheme, self.places).evaluation(ty, at)
    }

    fn place(&self, at: Pos) -> Option<usn_sema::SpelledPlace> {
        let (sources, loc) = (self.source.sources(), self.source.tokens().loc(at)?);
        let place = sources.place(loc);
        (place.presumed_line == place.line).then(|| usn_sema::SpelledPlace {
            file: sources.path(place.file).display().to_string(),
            line: place.line,
            column: place.column,
            is_from_macro: !sources.macro_history(loc).is_empty(),
        })
    }
}

impl<'n> EarlyNamer<'n> {
    pub fn new(source: &'n super::Source, scheme: &'static dyn Scheme, places: Places<'n>) -> Self {
        let (assumed, read, last_use, first_kernels) = Default::default();
        Self {
            source,
            scheme,
            places,
            assumed,
            read,
            last_use,
            first_kernels,
        }
    }

    /// Where a constant expression last read a name that marking could change.
    pub fn last_use(&self) -> Option<Pos> {
        self.last_use.get()
    }

    /// Whether the names that were read are the ones that hold. If not, the next analysis will read those.
    pub fn settle<'a>(
        &self,
        program: &dyn Program<'a>,
        graph: &Graph<'a>,
        findings: &Findings<'a>,
    ) -> Answer<'a, bool> {
        let Some(at) = self.last_use() else { return Ok(true) };
        let kernels = self.kernels(program, graph, findings)?;
        if *self.first_kernels.borrow_mut().get_or_insert_with(|| kernels.clone()) != kernels {
            let message = "which kernels there are depends on this name, and the name on which kernels there are";
            return Err(Failure::Fatal(program.fault(Code::UnsettledNames, at, message, ())));
        }
        let ranks = graph
            .ranks()
            .map(|(decl, rank)| Ok((self.identity(program, graph, decl)?, rank)));
        let ranks: FxHashMap<_, _> = ranks.collect::<Answer<_>>()?;
        let assumed = self.assumed.replace(ranks);
        let ranks = self.assumed.borrow();
        Ok(self
            .read
            .take()
            .iter()
            .all(|identity| assumed.get(identity) == ranks.get(identity)))
    }

    fn kernels<'a>(
        &self,
        program: &dyn Program<'a>,
        graph: &Graph<'a>,
        findings: &Findings<'a>,
    ) -> Answer<'a, BTreeSet<Identity>> {
        let identities = findings.kernels.iter().map(|kernel| {
            let name = Mangler::new(program, graph, &Clang, self.places).kernel_name(kernel)?;
            Ok((name, positions(graph, Node::Kernel(kernel.entry))))
        });
        identities.collect()
    }

    fn identity<'a>(&self, program: &dyn Program<'a>, graph: &Graph<'a>, decl: Decl<'a>) -> Answer<'a, Identity> {
        let mut mangler = Mangler::new(program, graph, &Clang, self.places);
        Ok((
            mangler.type_name(program.type_of(decl)?, decl.at)?,
            positions(graph, Node::Decl(decl)),
        ))
    }
}

fn numbered_in<'a>(graph: &Graph<'a>, node: Node<'a>) -> Vec<Decl<'a>> {
    graph
        .spelled_by([node])
        .into_iter()
        .filter(|&decl| graph.is_numbered(decl))
        .collect()
}

fn positions<'a>(graph: &Graph<'a>, node: Node<'a>) -> Vec<Pos> {
    numbered_in(graph, node).into_iter().map(|decl| decl.at).collect()
}
