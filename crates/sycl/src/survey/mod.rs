//! Reads one side's kernels into plain data.

mod arguments;
mod function;
mod globals;
mod naming;
mod spelling;
mod wrapped;

use rustc_hash::{FxHashMap, FxHashSet};
use usn_base::{Code, Operator, Side};
use usn_model::{Answer, Arg, Builtin, Decl, Frame, KernelUse, Name, Program, Type, flattened};
use usn_sides::{
    Closure, Closures, Definition, Finding, Fix, Guard, Origin, Owner, Shapes, Site, UnitContext, defines_main,
    mentions::{self, Linkage},
    short_type,
};

pub(crate) use self::function::Function;
pub use self::function::survey_host_functions;
pub use self::globals::survey_globals;
pub(crate) use self::globals::{Global, GlobalKind};
pub(crate) use self::spelling::{Flaw, Spelling};
use crate::Lookup;
use crate::params::Object;

/// One side of one file.
#[derive(Debug, Default)]
pub struct Survey {
    pub(crate) kernels: Vec<Kernel>,
    pub(crate) globals: Vec<Global>,
    pub(crate) functions: Vec<Function>,
    pub defines_main: bool,
    /// The classes that a launch declares and that the header declares too.
    moved_classes: FxHashSet<String>,
}

#[derive(Debug)]
pub(crate) struct Kernel {
    /// Mangled.
    pub name: String,
    /// The type that names it, in plain C++.
    pub name_text: String,
    /// The type of its object, in plain C++.
    pub object_text: String,
    /// The user's lambda or functor, also for the library's wrapper around one; or else the launch.
    pub site: Site,
    pub guard: Option<Guard>,
    /// The user's lines that lead to it, from the launch outward.
    pub launches: Vec<(Site, String)>,
    /// Its object is of a library's class.
    pub is_librarys: bool,
    /// Its object is a lambda.
    pub is_lambda: bool,
    /// Its name is another type than its object's.
    pub is_named: bool,
    /// The closures in its name.
    pub closures: Vec<Closure>,
    /// Where each closure and each local or unnamed class in its name and its object's type is declared.
    pub landmarks: Vec<Site>,
    /// The classes in its name that a launch declares, as the header would spell them.
    pub launch_names: Vec<(String, Site)>,
    /// Present if the compiler's header finds it by type.
    pub spelling: Option<Spelling>,
    pub object: Object,
    pub linkage: Linkage,
    /// The user's.
    pub definition: Definition,
    /// The fix that names it, if it has no name and can be given one.
    pub naming: Option<Fix>,
    pub is_esimd: bool,
    pub faults: arguments::Faults,
}

/// Surveys the SYCL kernels among those that a search found, each given with its mangled name.
pub fn survey<'a>(
    context: &dyn UnitContext<'a>,
    kernels: &[(KernelUse<'a>, &str)],
    lookup: Lookup,
) -> Answer<'a, Survey> {
    let uses: Vec<_> = kernels.iter().map(|(kernel, _)| *kernel).collect();
    let (mut survey, order) = (Survey::default(), crate::earlier::Order::new(&uses));
    let mut closures = Closures::default();
    for (index, (kernel, mangled)) in kernels.iter().enumerate() {
        if let Some(types) = kernel.sycl {
            let mut shapes = order.shapes_for(context, index);
            survey.kernels.push(survey_kernel(
                context,
                &mut shapes,
                &mut closures,
                kernel,
                types,
                mangled,
                lookup,
            )?);
        } else {
            survey.functions.push(function::survey(context, kernel, mangled)?);
        }
    }
    mark_namesakes(&mut survey.kernels);
    let spelled = survey.kernels.iter().filter(|kernel| kernel.spelling.is_some());
    survey.moved_classes = spelled
        .flat_map(|kernel| &kernel.launch_names)
        .map(|(name, _)| name.clone())
        .collect();
    survey.defines_main = defines_main(context.program())?;
    Ok(survey)
}

/// Declared ahead of the file, a class of an anonymous namespace would make each use of its namesake ambiguous.
fn mark_namesakes(kernels: &mut [Kernel]) {
    let plain = |kernel: &Kernel| kernel.name_text.replace("(anonymous namespace)::", "");
    let mut names = FxHashMap::<_, FxHashSet<_>>::default();
    for kernel in &*kernels {
        names.entry(plain(kernel)).or_default().insert(kernel.name_text.clone());
    }
    for kernel in kernels {
        let plain = plain(kernel);
        if let Some(spelling) = kernel
            .spelling
            .as_mut()
            .filter(|_| plain != kernel.name_text && names[&plain].len() > 1)
        {
            spelling.flaws.push(Flaw::Unspellable(
                "a class of an anonymous namespace that has a namesake outside it",
            ));
        }
    }
}

/// Whether the kernel object's own call operator has the attribute of explicit SIMD.
fn is_esimd<'a>(program: &dyn Program<'a>, object: Type<'a>) -> Answer<'a, bool> {
    let functions = match object.class() {
        Some(closure) if closure.is_closure() => vec![program.call_operator(closure)?],
        Some(class) => program.member_functions(class)?,
        None => Vec::new(),
    };
    for function in functions {
        if function.name == Name::Operator(Operator::Call)
            && program.attribute(function, "sycl_explicit_simd")?.is_some()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

fn survey_kernel<'a>(
    context: &dyn UnitContext<'a>,
    shapes: &mut Shapes<'a, '_>,
    closures: &mut Closures<'a>,
    kernel: &KernelUse<'a>,
    (name, object): (Type<'a>, Type<'a>),
    mangled: &str,
    lookup: Lookup,
) -> Answer<'a, Kernel> {
    let (program, tokens) = (context.program(), context.program().tokens());
    let passed = Object::of(context, shapes, kernel)?;
    let (in_name, in_object) = (mentions::of(program, name)?, mentions::of(program, object)?);
    let origin = Origin::of(context, kernel)?;
    let frames = origin.launches(context, kernel);
    let own = object
        .class()
        .map_or(Ok(kernel.entry.at), |class| program.defined_at(class))?;
    let held = if tokens.is_system(own) {
        wrapped::wrapped(program, object)?
    } else {
        None
    };
    let definition = match origin {
        Origin::Own => Some(own),
        Origin::Callable(_, at) => held
            .filter(|&held| context.owner(held) <= context.owner(at))
            .or(Some(at)),
        Origin::Use(_) | Origin::Unprompted => held.filter(|&held| context.owner(held).is_user()),
    };
    let at = definition.or(frames.first().map(|frame| frame.at)).unwrap_or(own);
    let site = context.site(at);
    let is_named = name.bare() != object.bare();
    let spelling = (is_named || lookup == Lookup::Type)
        .then(|| Spelling::ahead(context, name))
        .transpose()?;
    let is_landmark = |decl: &&Decl<'a>| mentions::is_local_or_unnamed(**decl);
    let mut faults = match program.dialect().side {
        Side::Device => arguments::faults(context, shapes, object, &site)?,
        Side::Host => arguments::Faults::default(),
    };
    if holds_nullptr_type(name) {
        let launch = frames
            .first()
            .map_or_else(|| site.clone(), |frame| context.site(frame.at));
        let message = format!(
            "the kernel name `{}` holds `std::nullptr_t`, which DPC++ refuses",
            program.show_type(name)
        );
        let help = "put a class of your own in its place, or give the kernel a name without it";
        faults
            .rejected
            .push(Finding::error(Code::ForbiddenName, &launch, message).with_help(help));
    }
    let lambda = in_name.iter().find(|decl| decl.is_closure() && decl.at == at);
    let naming = lambda
        .zip(frames.first())
        .and_then(|(&lambda, launch)| naming::name_kernel(context, lambda, launch.decl, launch.at));
    Ok(Kernel {
        name: mangled.to_owned(),
        name_text: program.show_type(name),
        object_text: short_type(program, object),
        guard: context
            .guard(frames.first().map_or(at, |frame| frame.at))
            .or_else(|| context.guard(at)),
        launches: (frames.iter())
            .filter_map(|frame| launch_note(context, frame).map(|note| (context.site(frame.at), note)))
            .collect(),
        is_librarys: tokens.is_system(own),
        is_lambda: object.class().is_some_and(|class| class.is_closure()),
        is_named,
        closures: closures.among(context, &in_name),
        landmarks: in_name
            .iter()
            .chain(&in_object)
            .filter(is_landmark)
            .map(|decl| context.site(decl.at))
            .collect(),
        launch_names: (in_name.iter().filter(|decl| spelling::is_launch_name(**decl)))
            .map(|decl| (spelling::qualified(program, *decl), context.site(decl.at)))
            .collect(),
        spelling,
        linkage: mentions::linkage(&in_object),
        definition: Definition::at(context, definition.unwrap_or(own)),
        naming,
        is_esimd: is_esimd(program, object)?,
        faults,
        object: passed,
        site,
    })
}

/// As the name or as a class's template argument, at any depth; DPC++ does not look behind a pointer or into a scope.
fn holds_nullptr_type(name: Type<'_>) -> bool {
    let (mut seen, mut waiting) = (FxHashSet::default(), vec![name]);
    while let Some(ty) = waiting.pop() {
        if ty.is(Builtin::Nullptr) {
            return true;
        }
        let args = ty
            .class()
            .filter(|class| seen.insert(*class))
            .and_then(|class| class.specializes);
        for arg in args.into_iter().flat_map(|(_, args)| flattened(args)) {
            waiting.extend(if let Arg::Type(ty) = arg { Some(ty) } else { None });
        }
    }
    false
}

/// A function that is no template has its kernels whoever calls it, so it gets no note.
fn launch_note<'a>(context: &dyn UnitContext<'a>, frame: &Frame<'a>) -> Option<String> {
    let program = context.program();
    if !Owner::of_definition(context, frame.decl, frame.decl.at).is_user() {
        return Some("launched here".into());
    }
    let name = || usn_model::Printer::new(program).with_argument_depth(2).name(frame.decl);
    frame
        .decl
        .ancestors()
        .any(|decl| decl.specializes.is_some())
        .then(|| format!("`{}` is instantiated here", name()))
}

impl Kernel {
    /// Where the user launches it.
    pub fn launch(&self) -> &Site {
        self.launches.first().map_or(&self.site, |(site, _)| site)
    }

    /// Adds the lines that lead to the kernel, where they are other lines than its own.
    pub fn traced(&self, finding: Finding) -> Finding {
        let elsewhere = self
            .launches
            .iter()
            .filter(|(site, _)| (&site.file, site.line) != (&self.site.file, self.site.line));
        elsewhere.fold(finding, |finding, (site, note)| finding.at(site, note))
    }
}

impl Survey {
    /// A class in the kernel's name that a launch declares, and that the header declares too, for some kernel.
    pub(crate) fn moved_class_in<'k>(&self, kernel: &'k Kernel) -> Option<&'k (String, Site)> {
        kernel
            .launch_names
            .iter()
            .find(|(name, _)| self.moved_classes.contains(name))
    }
}
