use super::*;
use crate::engine::Engine;
use crate::engine::lex::Kind;

fn with_syntax<T>(text: &str, ask: impl for<'a> FnOnce(&'a Syntax<'a>) -> T) -> T {
    let source = Engine::new(Default::default(), &[]).unwrap().analyse("main.cu", text.into()).unwrap();
    ask(&Syntax::new(&source))
}

fn marked(syntax: &Syntax<'_>) -> usize {
    (0..syntax.tokens.len()).find(|&at| syntax.tokens.word(at) == b"here").unwrap()
}

fn spelling(syntax: &Syntax<'_>, tokens: std::ops::Range<usize>) -> String {
    String::from_utf8_lossy(&syntax.tokens.text[syntax.tokens.span(tokens)]).into_owned()
}

#[test]
fn ordinary_cuda_parses() {
    let programs = [
        "struct R { int operator()() const { return 0; } int& operator[](int i); void* operator new[](size_t n); };",
        "struct R { explicit operator bool() const; R& operator=(R&&) noexcept = default; ~R() override {} };",
        "struct R final : B<int, 2> { HD R() : a{1}, b(2) {} HD ~R(); private: int a : 3, b = 0; };",
        "template <class T> HD R<T>::R(int a) : a(a) {}",
        "template class Net<float, 128>; extern template struct Net<int, 1>; template __global__ void k<1>(int*);",
        "EXPORT std::vector<int> f(float* RESTRICT p, const T& q UNUSED) NOTHROW { UNROLL for (;;) {} }",
        "extern \"C\" __global__ void __launch_bounds__(256, 2) k(const __grid_constant__ P p) { __shared__ __align__(8) T a[4]; }",
        "void f() { k<T, 2><<<dim3{1, 2}, (n + 1) >> 1, 0, s>>>(p); k<< <1, 1>> >(); }",
        "void f() { do x(); while (a); do { y(); } while (b); if (a) b(); else if (c) {} else d(); }",
        "void f() { switch (a) { case A::b: case 2: { break; } default: x = a ? b : c; } end: return; }",
        "void f() { auto g = [=] __device__ (int i) mutable -> int { return i; }; h([&] { x(); }, 1); auto [a, b] = p; }",
        "void f() { try { x(); } catch (const E& e) { throw; } catch (...) {} for (auto& a : {1, 2}) delete[] a; }",
        "void f() { printf(\"%\" PRIu64 \"\\n\", a); asm volatile(\"mov.u32 %0, %%laneid;\" : \"=r\"(a) :: \"memory\"); }",
        "void f() { DISPATCH(float*, a); CHECK(a) CHECK(b) FOR_EACH(i, n) { x(i); } T t{1, {2, 3}}; g(T{1}); }",
        "void f() { x = g(1,\n#if A\n2\n#else\n3\n#endif\n);\n#if A\nif (a) {\n#else\nif (b) {\n#endif\nx(); } }",
        "namespace a::b { enum class E : int { x = 1, y }; typedef struct { int a; } S; using F = int (*)(int); }",
        "template <class... T, int N = (1 > 2)> auto f(T&&... a) -> decltype(g(a...)) { return t.template h<N>(sizeof...(T)); }",
        "template <class T, class A> inline DEVICE_ONLY T atomic<T, A>::exchange(const T desired, const order o) noexcept {}",
        "template <class T> template <ENABLE_IF(is_integral_v<T> || b<T>)> inline HD T A<T>::add(const T a) {}",
        "Approx operator \"\" _a(long double v) {} void f() { cerr << \"in \" NAME \": \" STR(a) << e; }",
        "void f() { do { x();\n#ifdef A\n} while (a);\n#else\n} while (b);\n#endif\n}",
        "int final = 1; void f() { int override = final; if constexpr (A<int>::b) final = override; static_assert(1, \"\"); }",
    ];
    let unread = |text: &&str| {
        with_syntax(text, |syntax| {
            let tokens = syntax.tokens;
            let ends = (0..tokens.len())
                .filter(|&at| matches!(tokens.kind(at), Kind::Punct(b';') | Kind::Open(b'{')));
            { ends }.any(|at| syntax.node_at(at).is_none())
        })
    };
    assert_eq!(programs.into_iter().filter(unread).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_cast_is_told_from_a_call_and_from_a_product() {
    let outer = |text: &str| {
        with_syntax(&format!("void f() {{ a = {text}; }}"), |syntax| {
            let inner = syntax.expression_at(marked(syntax)).unwrap().with_parentheses();
            spelling(syntax, inner.parent().unwrap_or(inner).tokens())
        })
    };
    assert_eq!(outer("(Count)(*p).here + 1"), "(Count)(*p).here");
    assert_eq!(outer("(here) * 10 + b"), "(here) * 10");
    assert_eq!(outer("(size_t)*here + 1"), "*here");
    assert_eq!(outer("(here)(b, c) + 1"), "(here)(b, c)");
    assert_eq!(outer("DISPATCH(float*, here >= 9)"), "here >= 9");
}

#[test]
fn only_declarations_bind() {
    let binds = |text: &str| with_syntax(text, |syntax| syntax.binding(marked(syntax)).is_some());
    for text in [
        "EXPORT int* here(int);",
        "void f(T* RESTRICT here) {}",
        "void f() { for (int a = 0, here = 1;;) {} }",
        "struct A { int b, here; };",
    ] {
        assert!(binds(text), "{text}");
    }
    for text in [
        "void f() { T t(a * here); }",
        "void f() { g(a), here(); }",
        "void f() { M(a & here) M(b) }",
        "int a = b * here;",
    ] {
        assert!(!binds(text), "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_noted_unless_asked_quietly() {
    with_syntax("void f() { a = = here; }", |syntax| {
        assert!(
            syntax.quietly(|| syntax.expression_at(marked(syntax))).is_none()
                && syntax.take_unread().is_empty()
        );
        assert!(syntax.expression_at(marked(syntax)).is_none());
        assert_eq!(syntax.take_unread(), [marked(syntax)]);
    });
}
