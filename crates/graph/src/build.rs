//! Adds kernels and types to the graph, with every declaration that their names spell.

use petgraph::graph::NodeIndex;
use rustc_hash::FxHashSet;
use usn_base::Language;
use usn_model::{Answer, Decl, DeclFlags, DeclKind, Frame, Handle, KernelUse, Name, Printer, Program, Type};

use crate::count::{Counter, likeness};
use crate::home::{home, is_instantiated};
use crate::mention::Mentions;
use crate::number::{Kind, Numbered};
use crate::{Anchor, Edge, Facts, Graph, Home, Node};

pub struct Builder<'p, 'a> {
    program: &'p dyn Program<'a>,
    graph: Graph<'a>,
    counter: Counter<'a>,
    nvcc_counter: Counter<'a>,
    kernels: Vec<Node<'a>>,
    links: FxHashSet<(NodeIndex, Edge, NodeIndex)>,
    frames: FxHashSet<Handle<'a, Frame<'a>>>,
}

impl<'p, 'a> Builder<'p, 'a> {
    pub fn new(program: &'p dyn Program<'a>) -> Self {
        let (links, frames) = Default::default();
        Self {
            program,
            graph: Graph::default(),
            counter: Counter::default(),
            nvcc_counter: Counter::of_nvcc(),
            kernels: Vec::new(),
            links,
            frames,
        }
    }

    /// Adds a kernel, or an entry's declaration, which marks just as a kernel does.
    pub fn add_kernel(&mut self, kernel: &KernelUse<'a>) -> Answer<'a, ()> {
        let node = Node::Kernel(kernel.entry);
        let mut mentions = Mentions::default();
        match kernel.sycl {
            Some((name, object)) => {
                mentions.types(&[object, name]);
                self.add_type(name)?;
            }
            None => mentions.decl(kernel.entry),
        }
        self.add_names(node, mentions)?;
        self.add_trace(node, kernel.trace);
        self.kernels.push(node);
        Ok(())
    }

    /// Adds a type whose name will be asked for. It marks nothing.
    pub fn add_type(&mut self, ty: Type<'a>) -> Answer<'a, ()> {
        let mut mentions = Mentions::default();
        mentions.ty(ty);
        self.add_names(Node::Type(ty), mentions).map(drop)
    }

    /// Adds a declaration with all that its name spells.
    #[usn_base::recursive]
    pub fn add_decl(&mut self, decl: Decl<'a>) -> Answer<'a, ()> {
        if self.graph.facts.contains_key(&decl) {
            return Ok(());
        }
        let home = home(self.program, decl)?;
        self.graph.facts.insert(
            decl,
            Facts {
                home,
                is_visible: true,
                numbered: None,
            },
        );
        let mut is_visible = true;
        if let Some(home) = home {
            let outer = home.owner();
            self.add_decl(outer)?;
            self.link(Node::Decl(decl), Edge::EnclosedBy, Node::Decl(outer));
            is_visible = self.graph.is_visible(outer) && self.has_own_linkage(decl, home)?;
        }
        is_visible &= self.add_names(Node::Decl(decl), self.mentions(decl)?)?;
        let numbered = match home {
            Some(home) => self.numbered(decl, home, is_visible)?,
            None => None,
        };
        self.graph.facts.insert(
            decl,
            Facts {
                home,
                is_visible,
                numbered,
            },
        );
        Ok(())
    }

    /// Marks what the kernels' names spell, and ranks it.
    pub fn seal(mut self) -> Graph<'a> {
        self.graph.counted = self.counter.lists;
        self.graph.counted_by_nvcc = self.nvcc_counter.lists;
        let marked = self.graph.spelled_by(self.kernels);
        let place = |at: usn_base::Pos| format!("{at:010}");
        self.graph.rank(&marked, |decl| {
            Printer::new(self.program).with_places(&place).name(decl)
        });
        self.graph
    }

    /// Returns whether all that bears on linkage is visible.
    fn add_names(&mut self, node: Node<'a>, mentions: Mentions<'a>) -> Answer<'a, bool> {
        self.index(node);
        let mut is_visible = true;
        for mention in mentions.found {
            self.add_decl(mention.decl)?;
            self.link(node, Edge::Names, Node::Decl(mention.decl));
            is_visible &= mention.is_in_expression || self.graph.is_visible(mention.decl);
        }
        Ok(is_visible)
    }

    /// Kernels share the outer parts of their traces, so each frame is read once.
    fn add_trace(&mut self, kernel: Node<'a>, trace: Option<&'a Frame<'a>>) {
        let (mut inner, mut edge) = (kernel, Edge::LaunchedBy);
        for frame in trace
            .into_iter()
            .flat_map(Frame::outwards)
            .filter(|frame| Node::Kernel(frame.decl) != kernel)
        {
            self.link(inner, edge, Node::Decl(frame.decl));
            if !self.frames.insert(Handle(frame)) {
                break;
            }
            (inner, edge) = (Node::Decl(frame.decl), Edge::InstantiatedBy);
        }
    }

    fn mentions(&self, decl: Decl<'a>) -> Answer<'a, Mentions<'a>> {
        let mut mentions = Mentions::default();
        mentions.args(decl.specializes.map(|(_, args)| args).unwrap_or_default());
        if decl.is_closure() {
            mentions.types(self.program.signature(self.program.call_operator(decl)?)?.parameters);
        } else if decl.kind == DeclKind::Function {
            let signature = self.program.signature(decl.template().unwrap_or(decl))?;
            if decl.template().is_some() || decl.name == Name::Conversion {
                mentions.ty(signature.result);
            }
            mentions.types(signature.parameters);
        }
        Ok(mentions)
    }

    /// Whether it would be visible if all around it, and all that it names, were.
    fn has_own_linkage(&self, decl: Decl<'a>, home: Home<'a>) -> Answer<'a, bool> {
        let is_shared = |function: Decl<'a>| {
            function.has(DeclFlags::INLINE) || is_instantiated(function) && !function.has(DeclFlags::NOT_INSTANTIATED)
        };
        Ok(match home.scope.kind {
            _ if home.anchor != Anchor::None => true,
            DeclKind::Function => is_shared(home.scope) || home.scope.class().is_some_and(is_closure),
            DeclKind::Namespace if decl.has(DeclFlags::STATIC | DeclFlags::CLOSURE) => false,
            DeclKind::Namespace if decl.name == Name::Unnamed => {
                is_type(decl) && self.program.linkage_name(decl)?.is_some()
            }
            _ => true,
        })
    }

    fn numbered(&mut self, decl: Decl<'a>, home: Home<'a>, is_visible: bool) -> Answer<'a, Option<Numbered<'a>>> {
        let kind = match decl.name {
            _ if is_closure(decl) => Kind::Closure,
            _ if !is_type(decl) => return Ok(None),
            Name::Identifier(name) => Kind::Local(name),
            _ => self.program.linkage_name(decl)?.map_or(Kind::Unnamed, Kind::Local),
        };
        if matches!(kind, Kind::Local(_)) && home.scope.kind != DeclKind::Function {
            return Ok(None);
        }
        let is_counted = kind == Kind::Closure || is_visible;
        let ordinal = if is_counted {
            self.counter.ordinal(self.program, decl)
        } else {
            Ok(None)
        };
        let nvcc_ordinal = if self.program.dialect().language == Language::Cuda {
            self.nvcc_counter.ordinal(self.program, decl)
        } else {
            Ok(None)
        };
        Ok(Some(Numbered {
            kind,
            likeness: likeness(self.program, decl)?,
            ordinal,
            nvcc_ordinal,
        }))
    }

    fn link(&mut self, source: Node<'a>, edge: Edge, target: Node<'a>) {
        let (source, target) = (self.index(source), self.index(target));
        if self.links.insert((source, edge, target)) {
            self.graph.edges.add_edge(source, target, edge);
        }
    }

    fn index(&mut self, node: Node<'a>) -> NodeIndex {
        *self
            .graph
            .indices
            .entry(node)
            .or_insert_with(|| self.graph.edges.add_node(node))
    }
}

fn is_closure(decl: Decl<'_>) -> bool {
    decl.is_closure()
}

fn is_type(decl: Decl<'_>) -> bool {
    matches!(decl.kind, DeclKind::Class | DeclKind::Enum)
}
