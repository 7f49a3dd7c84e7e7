//! Valid programs whose names `usn` cannot work out. It says what and where, and gives no name.

use crate::project::Project;

fn refuses(source: &str, reason: &str) {
    Project::with_source(source)
        .usn("names a.cpp -- -std=c++20")
        .exits(2)
        .says(reason)
        .says("a.cpp:");
}

#[test]
fn a_signature_that_clang_spells_with_more_than_the_source() {
    let declarations = "struct O { int operator()(int); operator int(); } o; int d(int = 0);
        template <class T, T> struct I {};";
    for result in [
        "decltype(o(1) + t)",
        "decltype(int(o) + t)",
        "decltype(d() + t)",
        "I<T, 1 + 2>",
        "decltype(t * 2.0i)",
    ] {
        let function = format!(
            "template <class T> auto f(T t) -> {result} {{ auto k = [] {{}}; launch<decltype(k)>(k); return {{}}; }}"
        );
        refuses(
            &format!("{declarations}\n{function}\nvoid g() {{ f(1); }}\n"),
            "cannot mangle",
        );
    }
}

#[test]
fn a_lambda_that_is_counted_in_a_place_of_its_own() {
    for before in [
        "auto a = [](int = [] { return 1; }()) {};",
        "void g() noexcept([] { return true; }());",
    ] {
        let source = format!("inline void f() {{ {before} auto k = [] {{}}; launch<decltype(k)>(k); }}\n");
        refuses(&source, "may change the numbers of others");
    }
    let start = "template <class F> int start(F f) { launch<F>(f); return 0; }";
    refuses(
        &format!(
            "{start}\ntemplate <class> struct A {{ static int v; }};\ntemplate <> int A<int>::v = start([] {{}});\n"
        ),
        "in an explicit specialization",
    );
    refuses(
        &format!(
            "{start}\ntemplate <class> void f() {{ struct A {{ int m = start([] {{}}); }} a; }}\ntemplate void f<int>();\n"
        ),
        "in a member declaration of the local",
    );
}

#[test]
fn a_local_enumeration_that_a_template_declares_twice() {
    let function = "template <class> void f() { enum class E; enum class E {}; launch<E>([] {}); }";
    refuses(
        &format!("{function}\ntemplate void f<int>();\n"),
        "declared ahead of its definition",
    );
}

#[test]
fn a_conversion_to_a_base_before_the_derived_class_is_defined() {
    let test = "struct B {}; struct D; B *test(B *); D *test(...); using X = decltype(test((D *)0));";
    refuses(
        &format!("{test}\nstruct D : B {{}};\nvoid f() {{ launch<X>([] {{}}); }}\n"),
        "before its definition",
    );
}

#[test]
fn a_kernel_whose_symbol_is_renamed() {
    let project = Project::new();
    project.write(
        "label.cu",
        "template <int> __attribute__((global)) void k() asm(\"other\");\ntemplate <int> __attribute__((global)) void k() {}\ntemplate void k<1>();\n",
    );
    project
        .usn("names label.cu -- -nogpuinc")
        .exits(2)
        .says("this `asm` label of the kernel")
        .says("label.cu:1");
    refuses(
        "#pragma redefine_extname k other\n",
        "`#pragma redefine_extname` is not supported",
    );
}

#[test]
fn a_signature_that_an_attribute_or_a_class_key_changes() {
    let body = "{ auto k = [] {}; launch<decltype(k)>(k); }";
    for attribute in ["ms_abi", "regcall", "swiftcall"] {
        refuses(&format!("__attribute__(({attribute})) void f() {body}\n"), attribute);
    }
    refuses(
        &format!("void f(void *const p __attribute__((pass_object_size(0)))) {body}\n"),
        "the object size",
    );
    refuses(
        &format!(
            "struct A {{ struct B; }};\ntemplate <class T> void f(struct T::B *) {body}\nvoid g() {{ f<A>(0); }}\n"
        ),
        "before the dependent name",
    );
}

#[test]
fn a_number_that_is_taken_in_passing() {
    let launch = "auto k = [] {}; launch<decltype(k)>(k);";
    refuses(
        &format!("inline void f() {{ [[assume([] {{ return true; }}())]]; {launch} }}\n"),
        "in an assumption",
    );
    refuses(
        &format!("template <class> void f() {{ decltype([] {{}}) a, b; {launch} }}\ntemplate void f<int>();\n"),
        "may change the numbers of others",
    );
    refuses(
        "inline void f() { { struct A { friend struct K; }; } struct K {}; launch<K>([] {}); }\n",
        "a friend that first declares",
    );
    refuses(
        "inline void f() { { struct A { struct K *p; }; } struct K {}; launch<K>([] {}); }\n",
        "a member that first declares",
    );
}

#[test]
fn a_lambda_after_one_in_the_declaration_of_a_template() {
    let alias = "template <class T> using Made = decltype([] { return T(); }());";
    let (lambda, launch) = ("auto k = [] {};", "launch<decltype(k)>(k);");
    for source in [
        format!("{alias}\ninline void f() {{ Made<int> n; {lambda} {launch} }}\n"),
        format!(
            "{alias}\ntemplate <class T> using Again = Made<T>;\ninline void f() {{ Again<int> n; {lambda} {launch} }}\n"
        ),
        format!("template <class = decltype([] {{}})> struct A;\n{lambda}\nvoid f() {{ {launch} }}\n"),
        format!(
            "template <int> int n;\ntemplate <> int n<1> = [] {{ return 1; }}();\n{lambda}\nvoid f() {{ {launch} }}\n"
        ),
    ] {
        refuses(&source, "may change the numbers of others");
    }
}

#[test]
fn a_call_before_the_definition_that_adds_its_default_argument() {
    let class = "struct S { char f(int, int); long f(...); }; using Before = decltype(S().f(1));";
    refuses(
        &format!("{class}\nchar S::f(int, int = 0) {{ return 0; }}\nvoid f() {{ launch<Before>([] {{}}); }}\n"),
        "adds its default arguments",
    );
    refuses(
        "struct S { S(int, int); }; template <bool...> struct B; constexpr bool before = __is_convertible(int, S);\n\
         S::S(int, int = 0) {}\nvoid f() { launch<B<__is_convertible(int, S), before>>([] {}); }\n",
        "adds its default arguments",
    );
}

#[test]
fn class_arguments_that_compilers_deduce_differently() {
    refuses(
        "template <class T> struct A { T a[4]; }; A a{\"abc\"};\nvoid f() { launch<decltype(a)>([] {}); }\n",
        "from a string literal",
    );
}
