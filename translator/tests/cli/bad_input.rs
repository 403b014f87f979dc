//! Bad input gets a diagnostic with a position, and real code stays within the limits.

use crate::folder::Folder;

fn nested(before: &str, middle: &str, after: &str, depth: usize) -> String {
    format!("{}{middle}{}", before.repeat(depth), after.repeat(depth))
}

/// Each text starts on line 2, and has its error there.
#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, message) in cases {
        let folder = Folder::with(&[("a.cu", &format!("\n{text}"))]);
        let outcome = folder.shell("ulimit -t 60; exec $0 migrate a.cu -o out");
        assert!(!outcome.is(1, message).is(1, "--> a.cu:2:").stderr.contains("CU0901"));
    }
}

#[test]
fn broken_files() {
    check(&[
        ("#include \"gone.h\"\n", "error[CU0101]"),
        ("#include \"a.cu\"\n", "error[CU0102]"),
        ("/* int main() {}", "error[CU0102]"),
        ("\0\x01\x02", "error[CU0102]: this is a binary file"),
        ("int\u{a0}main() {}", "stray U+00A0"),
        ("#error no\n", "error[CU0103]"),
        ("int main() { return 1 +; }", "error[CU0201]"),
        ("int main() { if (1) { return", "error[CU0201]"),
        ("int main() { int *p = 1.5; }", "error[CU0302]"),
        ("void f() {} int main() { f<<<1, 1>>>(); }", "that is not `__global__` is launched"),
        ("float main() { return 0; }", "this result type of `main`"),
    ]);
    let empty = Folder::with(&[("a.cu", "")]).cu2rs("migrate a.cu --dry-run");
    empty.is(0, "a library): 0 of 0").is(0, "warning: `a.cu` is empty");
}

#[test]
fn a_virtual_call_that_would_reach_the_base_is_reported() {
    let source = "#include <vector>\n\
        struct A { virtual int f() { return 1; } int g() { return f(); } };\n\
        struct B : A { std::vector<int> v; B() : v(g()) {} int f() override { return 2; } };\n\
        int main() { return B().v.size(); }";
    let folder = Folder::with(&[("a.cu", source)]);
    folder.cu2rs("migrate a.cu -o out").is(1, "a member initialiser that uses the whole object");
}

#[test]
fn a_pointer_that_would_dangle_once_a_constructor_returns_is_reported() {
    let migrate = |members: &str| {
        let source = format!(
            "#include <algorithm>\n#include <array>\n#include <functional>\n#include <string>\n#include <vector>\n\
            std::vector<void *> all; void enrol(void *p) {{ all.push_back(p); }}\n\
            struct View {{ int *p; View(int *q = 0) : p(q) {{}} void bind(int *q) {{ p = q; }} }};\n\
            struct S {{ int a[4], *p; char name[4]; {members} }}; int main() {{ return (new S)->a[0]; }}"
        );
        Folder::with(&[("a.cu", &source)]).cu2rs("migrate a.cu -o out")
    };
    for members in [
        "S() { p = a; }",
        "S() { reset(); } void reset() { int *q = a + 1; p = q; }",
        "S() { p = last(); } int *last() { return &a[3]; }",
        "S() { enrol(this); }",
        "View v; S() { v.bind(a); }",
        "View v; S() : v(a) {}",
        "std::array<int, 2> b; S() { p = b.data(); }",
        "std::function<int()> f; S() { f = [this] { return a[0]; }; }",
    ] {
        migrate(members).is(1, "keeps a pointer into its own object");
    }
    for members in [
        "S() { for (int *q = a; q != a + 4; q++) *q = 1; View v(a); v.p[0] = 2; }",
        "std::vector<int> v; S() { v.assign(a, a + 4); p = v.data(); }",
        "std::string s; FILE *f; S() { strcpy(name, \"n\"); s = name; f = fopen(name, \"r\"); }",
        "S() { cudaMalloc(&p, 4); std::sort(a, a + 4, [this](int x, int y) { return x + *name < y; }); }",
    ] {
        migrate(members).is(0, "wrote `out`");
    }
}

#[test]
fn ten_thousand_nested_brackets() {
    let too_deep = "error[CU0201]: the code is nested too deeply";
    check(&[
        (&format!("int x = {}1{};", "(".repeat(10_000), ")".repeat(9_999)), "error[CU0201]"),
        (&format!("int x = {};", nested("(", "1", ")", 10_000)), too_deep),
        (&format!("int main() {}", nested("{", "", "}", 10_000)), too_deep),
        (
            &format!("template <class T> struct A {{}}; {} x;", nested("A<", "int", ">", 10_000)),
            too_deep,
        ),
    ]);
}

#[test]
fn macros_that_explode() {
    let text = format!("#define D(x) x x x x x x x x\n{}", nested("D(", "1", ")", 40));
    let folder = Folder::with(&[("a.cu", &text)]);
    folder.cu2rs("migrate a.cu -o out").is(1, "one use of a macro makes over").is(1, "--> a.cu:2:");
}

#[test]
fn recursion_without_end() {
    let too_deep = "instantiation more than 1024 deep";
    check(&[
        (
            "template <int N> struct A { enum { v = A<N + 1>::v }; }; int main() { return A<0>::v; }",
            too_deep,
        ),
        ("template <int N> int f() { return f<N + 1>(); } int main() { return f<0>(); }", too_deep),
        (
            "template <class A, class B> struct P {}; template <class T> int f(T) { return f(P<T, T>()); } \
             int main() { return f(1); }",
            "name more than 5000 types",
        ),
        (
            "constexpr int f(int n) { return f(n + 1); } int main() { enum { e = f(0) }; return e; }",
            "CU0304",
        ),
        ("struct S { S operator->(); }; int main() { S s; s->x; }", "never leads to a pointer"),
    ]);
}

#[test]
fn deep_but_real_code_translates() {
    let chain: String = (0..250).map(|n| format!("if (c == {n}) return {n}; else ")).collect();
    let text = format!(
        "template <int N> int f() {{ return N + f<N - 1>(); }} template <> int f<0>() {{ return 0; }}\n\
         int main(int c, char **) {{ {chain} return f<900>() + {} {}; }}",
        "c + ".repeat(1000),
        nested("(", "c", ")", 100)
    );
    Folder::with(&[("a.cu", &text)]).cu2rs("migrate a.cu --dry-run").is(0, "902 of 902");
}

#[test]
fn a_flood_of_errors_is_cut_short() {
    let folder = Folder::with(&[("a.cu", &"int x y;\n".repeat(500))]);
    folder.cu2rs("migrate a.cu -o out").is(1, "and 300 more errors").is(1, "500 errors");
}
