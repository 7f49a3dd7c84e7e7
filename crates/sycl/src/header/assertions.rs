//! What a header asserts about the host, so that one written from a wrong reading of the host does not compile.
//!
//! The runtime's own headers assert each object's size against its entry. They look up an unnamed kernel by calling
//! the naming builtin on the object's type; a macro around their inclusion shows each such type to the assertions.
//! These require that a lambda has an entry at all, that the entry is that lambda's and no other's, and that each
//! class in the object has the members it was taken to have. A capture's offset has no spelling in C++, but follows
//! from the captures before it. A named kernel's object never reaches the header, so only its size is asserted.

use std::fmt::Write;

use rustc_hash::FxHashSet;
use usn_sides::{Encoding, Form, Member, Shape};

use super::text::{Entry, Key, quoted};

/// The most classes that are looked into for one kernel.
const CLASS_LIMIT: usize = 64;

const OPENING: &str = "
#ifdef __SYCL_UNNAMED_LAMBDA__
namespace usn_host {
template <int Entry> struct layout {
  template <class T> static constexpr bool holds() { return true; }
};
constexpr bool mentions(const char *text, const char *part) {
  for (; *text; ++text)
    if (*text == *part && !__builtin_strncmp(text, part, __builtin_strlen(part))) return true;
  return false;
}
";

/// Needs `names` and `places`, which end with a null pointer.
const CLOSING: &str = r#"constexpr int entry(const char *name) {
  int index = 0;
  while (names[index] && __builtin_strcmp(names[index], name)) ++index;
  return index;
}
// A #line directive moves a lambda, so only another entry's place is a sure sign.
template <class T> constexpr bool is_mistaken(int index) {
  if (!names[index] || !*places[index] || mentions(__PRETTY_FUNCTION__, places[index])) return false;
  for (int other = 0; places[other]; ++other)
    if (*places[other] && mentions(__PRETTY_FUNCTION__, places[other])) return true;
  return false;
}
template <class T> constexpr const char *checked_name() {
  constexpr const char *name = __builtin_sycl_unique_stable_name(T);
  constexpr int index = entry(name);
  static_assert(names[index] || !mentions(name, "Ul"), "usn has misread the host: this lambda has no entry");
  static_assert(!is_mistaken<T>(index), "usn has misread the host: this lambda has another's entry");
  static_assert(layout<index>::template holds<T>(), "");
  return name;
}
} // namespace usn_host
#define __builtin_sycl_unique_stable_name(T) ::usn_host::checked_name<T>()
#endif
"#;

/// The text around `inclusion`, which includes the runtime's look-up.
pub(super) fn around(inclusion: &str, entries: &[Entry<'_>]) -> String {
    let (mut text, mut names, mut places) = (OPENING.to_owned(), String::new(), String::new());
    let by_characters = entries.iter().filter_map(|entry| match entry.key {
        Key::Characters(name) => Some((name, entry.host)),
        Key::Type(_) => None,
    });
    for (index, (name, kernel)) in by_characters.enumerate() {
        let is_placed = kernel.is_lambda && !kernel.is_named && !kernel.is_librarys;
        let place = if is_placed {
            format!(":{}:{})", kernel.site.line, kernel.site.column)
        } else {
            String::new()
        };
        let _ = writeln!(names, "  {},", quoted(name));
        let _ = write!(places, "{}, ", quoted(&place));
        if !kernel.is_named {
            text += &Layout::text(index, &kernel.object.shape);
        }
    }
    let _ = writeln!(text, "constexpr const char *names[] = {{\n{names}  nullptr}};");
    let _ = writeln!(text, "constexpr const char *places[] = {{{places}nullptr}};");
    format!("{text}{CLOSING}{inclusion}#undef __builtin_sycl_unique_stable_name\n")
}

/// The assertions about one object.
#[derive(Default)]
struct Layout {
    /// Overloads that measure a member's offset if it is accessible.
    offsets: String,
    body: String,
    seen: FxHashSet<*const Shape>,
    aliases: usize,
}

impl Layout {
    fn text(index: usize, object: &Shape) -> String {
        let mut layout = Self::default();
        layout.shape("T", object, true);
        let Self { offsets, body, .. } = layout;
        format!(
            "template <> struct layout<{index}> {{\n{offsets}  template <class T> static constexpr bool holds() {{\n\
             {body}    return true;\n  }}\n}};\n"
        )
    }

    fn assert(&mut self, condition: &str) {
        let _ = writeln!(
            self.body,
            "    static_assert({condition}, \"usn has misread the host's layout\");"
        );
    }

    /// A library's class is looked into only where its members are passed one by one.
    #[usn_base::recursive]
    fn shape(&mut self, ty: &str, shape: &Shape, is_object: bool) {
        let kind = match shape.form {
            Form::Pointer(_) => format!(" && __is_pointer({ty})"),
            Form::Scalar(Encoding::Floating) => format!(" && __is_floating_point({ty})"),
            Form::Scalar(Encoding::Integer) if shape.size > 2 => {
                format!(" && !__is_floating_point({ty}) && !__is_pointer({ty})")
            }
            _ => String::new(),
        };
        self.assert(&format!("sizeof({ty}) == {}{kind}", shape.size));
        match &shape.form {
            Form::Array(element, _) => {
                let element_type = self.alias(&format!("__remove_extent({ty})"));
                self.shape(&element_type, element, false);
            }
            Form::Class(members)
                if (is_object || shape.is_split || !shape.is_library)
                    && self.seen.len() < CLASS_LIMIT
                    && self.seen.insert(shape) =>
            {
                self.members(ty, members);
            }
            _ => {}
        }
    }

    fn members(&mut self, class: &str, members: &[Member]) {
        let (bases, fields): (Vec<_>, Vec<_>) = members.iter().partition(|member| member.is_base);
        for (kind, members) in [("base", bases), ("field", fields)] {
            self.assert(&format!("__builtin_num_{kind}s({class}) == {}", members.len()));
            for (index, member) in members
                .into_iter()
                .enumerate()
                .filter(|(_, member)| member.shape.size > 0)
            {
                let ty = self.alias(&format!("decltype(__builtin_{kind}_type({class}, {index}))"));
                self.shape(&ty, &member.shape, false);
                self.offset(class, &ty, member);
            }
        }
    }

    /// `tag` is a name that no other member of the object has.
    fn offset(&mut self, class: &str, tag: &str, member: &Member) {
        let is_identifier = member.name.chars().all(|c| c.is_alphanumeric() || c == '_');
        if member.is_base || member.is_capture || member.bit_width.is_some() || !is_identifier {
            return;
        }
        let (name, offset) = (&member.name, member.offset());
        let _ = writeln!(
            self.offsets,
            "  template <class T, unsigned long At = __builtin_offsetof(T, {name})> \
             static constexpr bool places_{tag}(int) {{ return At == {offset}; }}\n  \
             template <class> static constexpr bool places_{tag}(long) {{ return true; }}"
        );
        self.assert(&format!("places_{tag}<{class}>(0)"));
    }

    fn alias(&mut self, ty: &str) -> String {
        self.aliases += 1;
        let _ = writeln!(self.body, "    using usn_{} = {ty};", self.aliases);
        format!("usn_{}", self.aliases)
    }
}
