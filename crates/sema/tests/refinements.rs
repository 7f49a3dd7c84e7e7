//! The rules by which the search passes a mention over must never change what it finds.

use std::collections::BTreeSet;

use bumpalo::Bump;
use usn_base::{Dialect, Language, Pos};
use usn_differential::{Profile, generate};
use usn_model::{Answer, Program, Type};
use usn_sema::{Namer, Refinements, Search, Sema, SpelledPlace};
use usn_syntax::index::UnitIndex;

struct Nameless;

impl Namer for Nameless {
    fn name<'a>(&self, program: &dyn Program<'a>, ty: Type<'a>, at: Pos) -> Answer<'a, String> {
        Err(program.unsupported(at, "`{}` has no name in this test", ty))
    }

    fn place(&self, _: Pos) -> Option<SpelledPlace> {
        None
    }
}

fn kernels(source: &str, refinements: Refinements) -> BTreeSet<String> {
    let dialect = Dialect {
        language: Language::Cuda,
        ..Dialect::default()
    };
    let Ok(unit) = usn_pp::preprocess_text(source, dialect) else {
        panic!("cannot preprocess:\n{source}")
    };
    let arena = Bump::new();
    let index = UnitIndex::new(&unit.tokens, None);
    let sema = Sema::new(&unit.tokens, &index, &arena, dialect, &Nameless);
    let program: &dyn Program = &sema;
    let found = sema.search(Search {
        kernels: true,
        refinements,
        ..Search::default()
    });
    let found = found.unwrap_or_else(|failure| panic!("{}:\n{source}", failure.fault().text(program)));
    found
        .kernels
        .iter()
        .map(|kernel| program.show_name(kernel.entry))
        .collect()
}

#[test]
fn each_can_be_switched_off() {
    let all = Refinements::default();
    let fewer = [
        Refinements {
            declarators: false,
            ..all
        },
        Refinements {
            membership: false,
            ..all
        },
        Refinements {
            namespaces: false,
            ..all
        },
        Refinements { order: false, ..all },
        Refinements { arity: false, ..all },
        Refinements { objects: false, ..all },
        Refinements {
            arguments: false,
            ..all
        },
    ];
    let compare = move || {
        let mut count = 0;
        for source in (0..200).map(|seed| generate(Profile::Library, seed)) {
            let expected = kernels(&source, all);
            fewer
                .iter()
                .for_each(|&some| assert_eq!(kernels(&source, some), expected, "{some:?}\n{source}"));
            count += expected.len();
        }
        assert!(count > 400, "only {count} kernels were compared");
    };
    usn_base::stack::start(compare);
}
