//! What the parser makes of each construct, and which names it asks about.
//!
//! Capitalized names are types, `Box` is a class template, `make` a function template, `Small` a concept, and the
//! members of `Dep` are dependent.

use bumpalo::Bump;
use usn_base::Tokens;
use usn_syntax::{Parsed, Parser, Print, SyntaxError};

use crate::{BySpelling, snapshot};

fn shown(tree: Parsed<impl Print>, names: &BySpelling) -> String {
    let tree = match tree {
        Ok(tree) => tree.print(names.tokens),
        Err(SyntaxError::Unexpected { at, reading }) => format!("error at token {at}, in {reading}"),
        Err(SyntaxError::TooDeep { limit, .. }) => limit.to_owned(),
        Err(SyntaxError::Lookup) => "lookup failed".to_owned(),
    };
    let asked = names.asked.borrow();
    if asked.is_empty() {
        tree
    } else {
        format!("{tree}\nasked: {}", asked.join(" "))
    }
}

macro_rules! parsed_as {
    ($entry:ident) => {
        |tokens: &Tokens| {
            let (arena, names) = (Bump::new(), BySpelling::new(tokens));
            shown(Parser::new(tokens, &arena).$entry(tokens.whole(), &names), &names)
        }
    };
}

#[test]
fn operators() {
    let cases = r#"
        a = b += c ? d, e : f || g && h | i ^ j & k == l < m <=> n << o + p * q .* r
        a - b - c >> 1 >= 2
        -*p++ + !--a[i, j].m->n(x, ys...)
        a ?: throw
        "a" "b", 'c', nullptr, this
        {1, {.x = 2, .y{3}},}
        (xs + ...) * (... && ys) * (0 >> ... >> zs) * (f(xs), ...)
        sizeof(T) * sizeof x + sizeof(x) + sizeof...(Ts) + alignof(T*) + noexcept(f()) + typeid(int()).name()
        ::new (p) T*[n]{1}, new (T)(1), new (p) (T), delete[] p, ::delete p
        p->~T(), x.T::~T(), x.operator()(1), x.operator const T*(), &T::operator>>, operator<(a, b)
        kernel<<<g, Dim(1), 0>>>(x), make<T><<<1, make<2>>>>(), k << <1, 2>> >()
        ({ f(); }) + __real__ z + co_await x
        __is_same(T, Ts...) && __builtin_bit_cast(int, a > b) && __is_signed && __builtin_offsetof(T, a.b[1])
    "#;
    snapshot("operators", cases, parsed_as!(expression));
}

#[test]
fn ambiguous_expressions() {
    let cases = "
        (T)-x + (a)-x + (T)x + (T()) + 1 + (T){1}.m + (a)(b) + (Dep::n)*p
        T(1) + f(1) + T{1} + int(x) + typename Dep::U() + decltype(x){} + static_cast<Box<T>&&>(x)
        i < n
        f(a < b, c > (d))
        f(make<b, c>(d))
        make<T, n, T(), T(n), T{}, T(U), (a > b), Dep::n, typename Dep::U, Box, Dep::template apply, Ts&...>
        make<Dep::n < 3, x.n < 3>
        make<Box<Box<T>>>() >> 1
        x.get<0>(y) + x.get<int, n>(y) + x.template get<a, b>(y)
        f(x.size < a, b > (c), x.make<a, b>(c))
        x.n < a && b > c
    ";
    snapshot("ambiguous_expressions", cases, parsed_as!(expression));
}

#[test]
fn lambdas_and_requirements() {
    let cases = "
        [] { return 1; }()
        [=, &a, *this, b = make<c, d>(), &e{f}, ...g = h, i...](int x = 1, ...) mutable noexcept -> T* {}
        [&] __attribute__((device)) (auto... xs) [[gnu::cold]] {}
        []<class u, int N> requires Small<u> (Box<u> b, Box<N> c) -> Box<u::n> requires (N > 1) {}
        [](T Shadow) -> decltype(Shadow(1)) {}, Shadow(1)
        requires(T a) { a + 1; typename T::U; { a.f() } noexcept -> Small<int>; requires Small<T>; }
    ";
    snapshot("lambdas_and_requirements", cases, parsed_as!(expression));
}

#[test]
fn declarations() {
    let cases = r#"
        static const unsigned long a, *const b[2][n], (*c(int))(char), T::*d, (T::*e)() const&
        T a = make<b, c>(), d = e < f, g = h > i, j{1}
        T a(n), b(U), c(U(n)), d(U(n), 1), e(), f(U u, V v), g(Dep::U)
        void f(T, int (x), int (U), T (&...a)[1], Box<T> = make<a, b>(), bool = a < b, Box<U> c = {}, int...)
        [[nodiscard, gnu::aligned(8)]] T* __attribute__((device)) f() asm("g") __attribute__((cold))
        virtual auto f(int) const && noexcept(true) -> Box<T> override final = 0
        auto f(Small auto x) -> decltype(x) requires Small<T> && (n > 1) { return x; }
        explicit(n) X(T) try : a(1), Box<T>{} { f(); } catch (...) {}
        X(T)
        X (x)
        X (*f)(T)
        Box<T>::~Box() = default
        operator const T*() = delete
        Box(T) -> Box<T>
        friend bool operator< <>(T, T)
        T operator""_km(const char*)
        struct alignas(8) S final : Box<T> { int m; } __attribute__((packed)) s
        enum class E : unsigned char
        int a : 3, : 0, b : 2 = 1
        const auto& [a, b] = pair
        using F [[deprecated]] = typename Dep::template U<T> (*)(Ts......)
        using typename Dep::U, Ts::operator()...
        namespace a = ::b::c
        concept C = make<a, b> || c
        unsigned _BitInt(7) a
        __underlying_type(E) f(__typeof__(x), decltype(auto), decltype(x)::U)
    "#;
    snapshot("declarations", cases, parsed_as!(declaration));
}

#[test]
fn declaration_or_expression() {
    let cases = "
        T x
        f(a, b)
        x.y = 1
        make<T>(a, b)
        T * p
        a * b
        T(x)
        f(x)
        T(x + 1)
        T(x).m
        T(*f)(int) = 0
        T{}.m
        Dep::n * p
        typename Dep::U * p
        Box<T> b(n), c(b)
        int(x) + 1
    ";
    snapshot("declaration_or_expression", cases, |tokens| {
        let (arena, names) = (Bump::new(), BySpelling::new(tokens));
        let declaration = Parser::new(tokens, &arena).block_declaration(tokens.whole(), &names);
        shown(
            declaration.map(|found| found.map_or("expression".to_owned(), |found| found.print(tokens))),
            &names,
        )
    });
}

#[test]
fn lists() {
    let parameters = "
        class t, t N, typename... Us, Box<t::n> = {}, int..., typename t::U* = nullptr
        template <class, int> class... b, Small S = Box<a, b>, Small<int>... Ss, Small auto n, bool = (a > b)
    ";
    snapshot("template_parameters", parameters, parsed_as!(template_parameters));
    snapshot(
        "bases",
        "A, public virtual Box<T>, virtual private ::B, decltype(x), Ts...",
        parsed_as!(bases),
    );
    snapshot(
        "enumerators",
        "a, b [[deprecated]] = make<c, d>, e = f < g, h = i > j,",
        parsed_as!(enumerators),
    );
    snapshot(
        "member_initializers",
        "a(1, 2), Box<T>{b}, Ts(xs)...",
        parsed_as!(member_initializers),
    );
}

#[test]
fn statements() {
    let cases = r#"
        ; int x = 1; { f(); } return {}; break; continue; goto end; end: asm volatile("" ::: "memory"); co_return;
        if (a) if (b) f(); else g();
        if constexpr (T t; t) [[likely]] {} else if (c) again: f();
        for (;;) ; for (int i = 0; a ? b : c; ++i) f(); for (T t; auto& x : a ? b : c) {}
        do f(); while (a); while (b) do {} while (c);
        switch (x) case 1 ... 2: case a ? b : c: default: [[fallthrough]];
        try { f(); } catch (const T&) {} catch (...) { g(); }
        f(); else g();
        f()
    "#;
    snapshot("statements", cases, |tokens| {
        let arena = Bump::new();
        shown(
            Parser::new(tokens, &arena).block(tokens.whole()),
            &BySpelling::new(tokens),
        )
    });
}

#[test]
fn errors() {
    snapshot(
        "expression_errors",
        "a +\n a b\n f(,)\n make<T;>\n [x]\n static_cast(x)\n x.1",
        parsed_as!(expression),
    );
    snapshot(
        "declaration_errors",
        "int *\n T a b\n void f(int,)\n int a =\n using",
        parsed_as!(declaration),
    );
}

#[test]
fn a_span_has_one_tree() {
    let (tokens, arena) = (crate::tokens("f(x)"), Bump::new());
    let (parser, names) = (Parser::new(&tokens, &arena), BySpelling::new(&tokens));
    let [first, second] = [(); 2].map(|()| parser.expression(tokens.whole(), &names).unwrap());
    assert!(std::ptr::eq(first, second));
    assert_eq!(*names.asked.borrow(), ["f"]);
}
