//! The user's function object within a library's kernel.

use usn_base::Pos;
use usn_model::{Answer, Program, Type};
use usn_sides::{definition_span, is_call_operator};

/// Where the user defines the function object that a library's kernel holds: a lambda, or else a class.
pub(super) fn wrapped<'a>(program: &dyn Program<'a>, object: Type<'a>) -> Answer<'a, Option<Pos>> {
    let mut classes = Vec::from_iter(object.class());
    let (mut functor, mut next) = (None, 0);
    while let Some(&class) = classes.get(next) {
        let at = program.defined_at(class)?;
        if program.tokens().is_system(at) {
            for &field in program.fields(class)? {
                classes.extend(program.type_of(field)?.class().filter(|class| !classes.contains(class)));
            }
        } else if class.is_closure() {
            return Ok(Some(at));
        } else if functor.is_none()
            && program
                .tokens()
                .slice(definition_span(program, at))
                .windows(2)
                .any(is_call_operator)
        {
            functor = Some(at);
        }
        next += 1;
    }
    Ok(functor)
}
