//! Which templates become generic, and which keep a name for each instance. `generics` and
//! `generic_classes` in `corpus/programs` check that the generic forms compile, and compute what the
//! originals do.

use cu2rs::pipeline::Settings;
use cu2rs::preprocess::MemoryFiles;
use cu2rs::project::Unit;

/// All the Rust for `source`, with each run of white space as one blank.
fn translate(source: &str) -> String {
    let unit = Unit { path: "main.cu".into(), options: Default::default() };
    let files = MemoryFiles::new([("main.cu", source)]);
    let translation = cu2rs::translate(&[unit], &files, &Settings::default());
    assert_eq!(translation.error_count(), 0, "{:#?}", translation.reports);
    let words = translation.files.iter().flat_map(|(_, text)| text.split_whitespace());
    words.collect::<Vec<_>>().join(" ")
}

#[track_caller]
fn check(source: &str, expected: &[&str]) {
    let rust = translate(source);
    for text in expected {
        assert!(rust.contains(text), "no `{text}` in:\n{rust}");
    }
}

/// `f` is the template.
#[track_caller]
fn check_refused(source: &str) {
    let rust = translate(source);
    assert!(
        !rust.contains("fn f<")
            && rust.matches("fn f_").count() + rust.matches("fn f(").count() == 2,
        "{rust}"
    );
}

#[test]
fn the_bound_is_what_the_arguments_have_in_common() {
    let twice = "template <class T> T f(T x) { return x + x; }";
    check(&format!("{twice} int main() {{ f(1.f); f(1.0); }}"), &["fn f<T: num::Real>(x: T) -> T"]);
    check(&format!("{twice} int main() {{ f(1); f(1u); }}"), &["fn f<T: num::Integer>"]);
    check(
        &format!("{twice} int main() {{ return f(1) + f(1.0); }}"),
        &["fn f<T: num::Arithmetic>", "f::<f64>(1.0)"],
    );
}

#[test]
fn a_type_that_is_only_copied_needs_no_arithmetic() {
    check(
        "struct P { int x; };
         template <class T> T f(bool c, T a, T b) { return c ? a : b; }
         int main() { P p = {1}; return f(true, p, p).x + f(false, 1, 2); }",
        &["fn f<T: Copy>", "f::<P>(true, p, p)"],
    );
}

#[test]
fn a_caller_takes_on_the_bound_of_its_callee() {
    check(
        "template <class T> T g(T x) { return x * x; }
         template <class U> U f(U x) { return g(x); }
         int main() { f(1.f); f(1.0); g(1); }",
        &["fn g<T: num::Arithmetic>", "fn f<U: num::Real>(x: U) -> U { g::<U>(x) }"],
    );
}

#[test]
fn only_arguments_that_differ_are_parameters() {
    check(
        "template <class T, int N> T f(T x) { return x * N; } int main() { return f<float, 2>(1) + f<float, -3>(1); }",
        &["fn f<const N: i32>(x: f32) -> f32", "f::<-3>(1.0)"],
    );
    check("template <class T> T f(T x) { return x; } int main() { f(1); }", &["fn f(x: i32)"]);
}

#[test]
fn a_length_is_a_usize_in_every_function_that_it_passes_through() {
    check(
        "template <int N> int g() { return N; }
         template <int N> int f() { int row[N] = {0}; return row[0] + g<N>(); }
         template <int M> int h() { return f<M>(); }
         int main() { h<2>(); h<3>(); }",
        &[
            "fn g<const N: usize>() -> i32 { N as i32 }",
            "fn f<const N: usize>",
            "fn h<const M: usize>",
        ],
    );
}

#[test]
fn a_parameter_hides_none_of_the_program_s_names() {
    check(
        "const int N = 4; int g() { return N; }
         template <int n> int f() { return n + N; } int main() { f<1>(); f<2>(); }",
        &["fn f<const N_2: i32>() -> i32 { N_2 + N }"],
    );
}

#[test]
fn a_kernel_lists_its_instances_and_a_generic_caller_asks_for_them() {
    check(
        "template <class T, int N> __global__ void __launch_bounds__(N) fill(T *p) { p[threadIdx.x] = N; }
         template <class T> void f(T *p) { fill<T, 32><<<1, 32>>>(p); }
         int main() { f((int *)0); f((float *)0); fill<float, 64><<<1, 64>>>(0); }",
        &["max_group_size = N", "<i32, 32>, <f32, 32>", "where FillKernel<T, 32>: rsycl::Instance"],
    );
}

#[test]
fn a_compound_assignment_evaluates_its_right_side_first() {
    check(
        "template <class T> void f(T *p, T *q) { p[0] += q[1]; p[0] -= p[1]; }
         int main() { f((int *)0, (int *)0); f((float *)0, (float *)0); }",
        &["p[0] += q[1]; let value = p[1]; p[0] -= value;"],
    );
}

#[test]
fn instances_that_differ_in_more_are_refused() {
    // In a statement, a callee, a field, and a constant that is no argument.
    check_refused(
        "template <int N> int f() { if constexpr (N > 1) return 5; else for (;;) {} } int main() { f<2>(); f<1>(); }",
    );
    check_refused(
        "int g(int) { return 1; } int g(float) { return 2; }
         template <class T> int f(T x) { return g(x); } int main() { f(1); f(1.f); }",
    );
    check_refused(
        "struct A { int x; }; struct B { int x; };
         template <class T> int f(T v) { return v.x; } int main() { f(A{1}); f(B{2}); }",
    );
    check_refused(
        "template <int N> int f() { int row[N + 1]; return sizeof row; } int main() { f<1>(); f<2>(); }",
    );
}

#[test]
fn an_operation_whose_meaning_depends_on_the_type_is_refused() {
    check_refused(
        "template <class T> unsigned char f(T x) { return x; } int main() { f(300); f(3.f); }",
    );
    check_refused(
        "template <class T> T f(T x) { return x * x / 3; } int main() { f<char>(100); f(1LL); }",
    );
    check_refused("template <class T> T f(T x) { return x + x; } int main() { f(true); f(1); }");
    check_refused(
        "template <class T> int f(T n) { switch (n) { case 1: return 2; } return 3; } int main() { f(1); f(1u); }",
    );
}

#[test]
fn instances_keep_their_own_variables() {
    check_refused(
        "template <class T> int f() { static int n; return ++n; } int main() { f<int>(); f<float>(); }",
    );
    // Rust has one type for both.
    check_refused(
        "template <class T> __device__ int *f() { __shared__ int n; return &n; }
         __global__ void k() { *f<long>() = 1; *f<long long>() = 2; } int main() { k<<<1, 1>>>(); }",
    );
}

#[test]
fn a_kernel_is_refused_if_the_name_of_its_marker_is_taken() {
    check_refused(
        "struct FKernel { int x; };
         template <class T> __global__ void f(T *p) { *p = 1; }
         int main() { f<<<1, 1>>>((int *)0); f<<<1, 1>>>((float *)0); }",
    );
}

#[test]
fn the_integers_of_a_library_wrap_in_any_profile() {
    check_refused(
        "template <class T> T f(T x) { return x + x; } template int f(int); template unsigned f(unsigned);",
    );
}

#[test]
fn long_instances_that_are_refused_are_still_written_once() {
    let body = "x = x * 3 + row[0];".repeat(30);
    check(
        &format!(
            "template <int N> int f(int x) {{ int row[N + 1] = {{0}}; {body} return x; }} int main() {{ f<1>(1); f<2>(1); }}"
        ),
        &["macro_rules! define_f"],
    );
}

/// `C` is the template.
#[track_caller]
fn check_class_refused(source: &str) {
    let rust = translate(source);
    assert!(!rust.contains("struct C<") && rust.matches("repr(C").count() > 1, "{rust}");
}

#[test]
fn each_member_of_a_generic_class_has_the_bound_that_it_needs() {
    check(
        "template <class T, int N> struct C {
           T row[N];
           T first() const { return row[0]; }
           template <class U> U scaled(U by) const { return U(row[0]) * by; }
           T low() const { return row[0] & 1; }
         };
         int main() {
           C<int, 2> a = {}; C<float, 3> b = {};
           return a.first() + b.first() + a.scaled(1.0) + b.scaled(2) + a.low();
         }",
        &[
            "struct C<T: Copy, const N: usize> { pub row: Array<T, N>, }",
            "impl<T: Copy, const N: usize> C<T, N> { pub unsafe fn first(",
            "impl<T: num::Arithmetic, const N: usize> C<T, N> { pub unsafe fn scaled<U: num::Arithmetic>(",
            "impl C<i32, 2> { pub unsafe fn low(",
            "b.scaled::<i32>(2)",
        ],
    );
}

#[test]
fn a_vector_s_element_may_be_a_parameter() {
    check(
        "#include <vector>
         template <class T> T f(int n) { std::vector<T> all(n); all.push_back(2); return all[n]; }
         int main() { return f<int>(1) + f<double>(2); }",
        &["fn f<T: num::Arithmetic>", "vec![T::ZERO; n as usize]", "all.push(T::of(2))"],
    );
}

#[test]
fn a_class_is_refused_if_its_layout_or_a_member_has_no_generic_form() {
    let user = "int main() { C<int> a = {}; C<double> b = {}; return a.get() + b.get(); }";
    for class in [
        "struct C { int x; int get() { return sizeof(T); } };",
        "struct C { C *next; int get() { return !next; } };",
        "struct C { T x; int flag : 1; int get() { return flag; } };",
        "struct alignas(32) C { T x; int get() { return x; } };",
        "union C { T x; int y; int get() { return y; } };",
        "struct C { T x; int get() { static int calls; return ++calls; } };",
        // `Drop` can ask for no more than the struct does.
        "struct C { T x; int get() { return 1; } ~C() { x = x * x; } };",
    ] {
        check_class_refused(&format!("template <class T> {class} {user}"));
    }
}
