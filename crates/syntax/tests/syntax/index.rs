//! The entries that the index finds.

use bumpalo::Bump;
use usn_base::{Tokens, sym};
use usn_syntax::index::{self, Entry, EntryKind, UnitIndex};
use usn_syntax::{Print, spelled};

use crate::{snapshot, tokens};

fn shown(tokens: &Tokens, arena: &Bump, entries: &[Entry]) -> String {
    let line = |entry: &Entry| {
        let mut words = vec![entry.print(tokens)];
        words.extend(entry.body.map(|body| match entry.kind {
            EntryKind::Namespace => format!(
                "{{ {} }}",
                shown(tokens, arena, &index::namespace(tokens, arena, body, false)).replace('\n', "; ")
            ),
            _ => format!("body {}", body.print(tokens)),
        }));
        words.join(" ")
    };
    entries.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn in_namespace(tokens: &Tokens) -> String {
    let arena = Bump::new();
    shown(tokens, &arena, &index::namespace(tokens, &arena, tokens.whole(), false))
}

#[test]
fn namespace_scope() {
    let cases = r#"
        namespace a::inline b { int x; } inline namespace [[v]] c {} namespace {} namespace d = a; using namespace a;
        extern "C" { int f(); extern "C++" int g(); } extern "C" int x;
        int a = make<b, c>(), *d[2], (*e)(int), (max)(int), (*f(int))(char), T::*g;
        typedef struct { int m; } A, *B; using C = Box<class K>; struct S* p; class D;
        enum { a, b = make<c, d>, e } f; enum class E : int { g }; enum F : int; static union { int u; };
        template <class T> requires Small<T> struct Box<T*> : Base<T> {}; template <class T> Box(T) -> Box<T>;
        template <class T> template <class U> Box<T>::Box(U) : a{1}, b(2) { f(); } X::~X() {} X::operator int() {}
        extern template class Box<int>; template void f<int>(); template <> int v<int> = 1;
        auto f(auto x) -> Box<T, U> requires requires { x; } { g(); } void h() try {} catch (...) {} auto [a, b] = p;
        bool operator<(A, B); T operator""_km(long double); using a::b, ::c; static_assert(x); concept C = true;
        int before; 1 + 2; MACRO(x) T junk() {} int after;
    "#;
    snapshot("index_namespace", cases, in_namespace);
}

#[test]
fn comparisons_in_angle_brackets() {
    let cases = "
        template <class A, class B> struct Less : Constant<bool, A::n < B::n> {}; int after;
        template <int N, If<N < 3, int> = 0> Box<int> f() {} int after;
        template <class A = Box<int>, typename If<N < 3>::type* = nullptr> void f(); int after;
        template <int N> If<Is<T>::value && N < 3, Box<int>> f() {} bool after = a > b;
    ";
    snapshot("index_comparisons", cases, in_namespace);
}

#[test]
fn class_scope() {
    let cases = "
        X(); explicit X(T) : a(1) {} X (*f)(); X x(); ~X(); operator Box<T, U>() const; using Base<T>::Base;
        int a : 3, : 0; private: static int b; public: virtual void f() = 0; void g() override; union { int u; };
        friend class Y; friend Z; template <class T> friend bool operator==(X, T) { return true; } friend void n::f();
    ";
    snapshot("index_class", cases, |tokens| {
        let arena = Bump::new();
        shown(
            tokens,
            &arena,
            &index::class(tokens, &arena, tokens.whole(), tokens.symbols.find(b"X")),
        )
    });
}

#[test]
fn a_name_is_visible_before_its_initializer() {
    let (tokens, arena) = (tokens("template <class T> int a[2] = b;"), Bump::new());
    let [entry] = index::namespace(&tokens, &arena, tokens.whole(), false)[..] else {
        panic!("one entry")
    };
    assert_eq!(tokens.text(tokens.at(entry.visible_from)), "=");
    assert_eq!(spelled(&tokens, entry.declaration()), "int a [ 2 ] = b");
}

#[test]
fn class_mentions_leave_out_inner_scopes() {
    let tokens = tokens("f<class A, struct n::B>(T{g<union C>()}, []<class D>(D) { h<class E>(); })");
    let names: Vec<_> = index::class_mentions(&tokens, tokens.whole())
        .map(|(name, _)| tokens.text(name))
        .collect();
    assert_eq!(names, ["A", "C"]);
}

#[test]
fn lambda_introducers_are_told_from_subscripts() {
    let tokens =
        tokens("f([a] { x[i](1); [[likely]] [b]() -> T {}; }, new int[n]{}, g()[j]->m, (void)[c]<class T>(T) {})");
    let captures = index::lambda_introducers(&tokens, tokens.whole()).map(|at| tokens.text(tokens.at(at + 1)));
    assert_eq!(captures.collect::<Vec<_>>(), ["a", "b", "c"]);
}

#[test]
fn the_stored_index_of_a_preamble_changes_no_entry() {
    let start = format!(
        "namespace a::b {{ template <class T> template <int N> void A<T>::f() {{}} }} {}
         extern \"C\" {{ int f(); namespace c {{ int g(); }} }} struct S {{}} s; void h() try {{}} catch (...) {{}}",
        "template <class T> T v;".repeat(100)
    );
    let described = |tokens: &Tokens, learnt| {
        let (arena, index) = (Bump::new(), UnitIndex::new(tokens, learnt));
        let describe = |number| {
            let (entry, block) = (index.entry(number, &arena), index.placing(number).block);
            format!("{entry:?} {block} {:?}", Vec::from_iter(index.filed_with(entry.key)))
        };
        let places = [sym::TEMPLATE, sym::INT].map(|word| Vec::from_iter(index.occurrences(tokens).of(word)));
        (Vec::from_iter((0..index.entry_count()).map(describe)), places)
    };
    for rest in [" int x;", " catch (int) {} template <int> struct U;"] {
        let whole = tokens(&format!("{start}{rest}"));
        let (expected, mut end) = (described(&whole, None), 0);
        while end < whole.whole().end {
            let mut first = whole.clone();
            first.spellings.truncate(end as usize);
            let learnt = UnitIndex::of_preamble(&first);
            assert!(learnt.is_some());
            assert_eq!(described(&whole, learnt), expected, "a preamble of {end} tokens");
            end = whole.skip(end);
        }
    }
}

#[test]
fn an_entry_is_unpacked_as_it_was() {
    let tokens = tokens(
        "template <class T> requires true template <int> void A<T>::f() {} bool operator==(A, A); int operator\"\"_n();
         A(int) -> A<int>; A::A() {} A::~A() {} A::operator int() {} static union { int u; }; enum { e }; using n::g;",
    );
    let (arena, unit) = (Bump::new(), UnitIndex::new(&tokens, None));
    let unpacked = Vec::from_iter((0..unit.entry_count()).map(|number| unit.entry(number, &arena)));
    let entries = index::namespace(&tokens, &arena, tokens.whole(), false);
    assert_eq!(format!("{unpacked:?}"), format!("{entries:?}"));
}
