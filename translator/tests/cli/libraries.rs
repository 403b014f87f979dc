//! What is reported of CUDA's libraries and of inline assembly. The corpus has what is translated.

use crate::folder::Folder;

const WITH_CUBLAS: &str = r#"
#include <cublas_v2.h>
#include <mpi.h>
void unused() { MPI_Barrier(MPI_COMM_WORLD); }
int main() {
  printf("before\n");
  cublasHandle_t handle = nullptr;
  cublasPointerMode_t mode = 0;
  float sum;
  if (cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS) printf("%s", cublasGetStatusString(1));
  cublasSetPointerMode(handle, mode + CUBLAS_POINTER_MODE_HOST);
  cublasSasum(handle, 0, nullptr, 1, &sum);
}
"#;

#[test]
fn a_library_with_no_translation_is_reported_once_and_the_rest_is_translated() {
    let folder = Folder::with(&[("a.cu", WITH_CUBLAS)]);
    let calls = "`cublasCreate`, `cublasGetStatusString`, `cublasSasum`, `cublasSetPointerMode`";
    let outcome = folder.cu2rs("migrate a.cu -o out");
    let said = &outcome.is(1, calls).stderr;
    assert!(said.contains("error[CU0406]: cuBLAS has no translation"), "{said}");
    assert!(said.contains("warning[CU0406]: MPI has no translation"), "{said}");
    assert_eq!(said.matches("[CU0").count(), 2, "{said}");
    let rust = folder.read("out/src/main.rs").unwrap();
    assert!(rust.contains("println!(\"before\")") && !rust.contains("todo!"), "{rust}");
}

#[test]
fn a_library_s_names_are_unknown_without_its_header() {
    let folder = Folder::with(&[("a.cu", "int main() { return MPI_Finalize(); }")]);
    folder.cu2rs("migrate a.cu -o out").is(1, "unknown name `MPI_Finalize`");
}

#[test]
fn inline_assembly_with_no_translation_is_named() {
    for (statement, message) in [
        (r#""bra done;""#, "`bra`"),
        (r#""bar.sync 1, 64;""#, "these operands of `bar`"),
        (r#""ld.shared.u32 %0, [%0];" : "+r"(x)"#, "`ld.shared.u32`"),
        (r#""ld.u32 %0, [%0];" : "+r"(x)"#, "an address of 32 bits"),
        (r#""mov.u32 %0, %%gridid;" : "=r"(x)"#, "the operand `%gridid`"),
        (r#""add.u32 %1, %0, 1;" : "=r"(x) : "r"(x)"#, "the result `%1`"),
    ] {
        let source = format!(
            "__global__ void k(int x) {{ asm({statement}); }} int main() {{ k<<<1, 1>>>(0); }}"
        );
        Folder::with(&[("a.cu", &source)]).cu2rs("migrate a.cu -o out").is(1, message);
    }
}

#[test]
fn a_program_s_macros_do_not_reach_into_the_library() {
    let source = "#define a 3\n#define value (\n#include <cooperative_groups/reduce.h>\n\
        namespace cg = cooperative_groups;\n\
        __global__ void k(int *p) { *p = cg::reduce(cg::coalesced_threads(), a, cg::plus<int>()); }\n\
        int main() { k<<<1, 1>>>(0); }";
    Folder::with(&[("a.cu", source)]).cu2rs("migrate a.cu -o out").is(0, "wrote `out`");
}

#[test]
fn arguments_that_a_library_class_has_no_form_for_are_reported() {
    for (header, declaration, message) in [
        ("complex", "std::complex<int> x;", "only complex floats"),
        ("atomic", "struct P { int a, b, c; }; std::atomic<P> x;", "only atomic numbers"),
        (
            "cooperative_groups.h",
            "using namespace cooperative_groups; auto x = tiled_partition<64>(this_thread_block());",
            "a tile of several warps",
        ),
    ] {
        let source = format!(
            "#include <{header}>\n__global__ void k() {{ {declaration} }} int main() {{ k<<<1, 64>>>(); }}"
        );
        let folder = Folder::with(&[("a.cu", &source)]);
        folder.cu2rs("migrate a.cu -o out").is(1, message).is(1, "a.cu:2:");
    }
}

#[test]
fn an_allocator_that_would_not_be_called_is_reported() {
    let own = "#include <list>\n#include <map>\n#include <new>\n#include <unordered_set>\ntemplate <class T> struct Own : std::allocator<T> {};\n";
    for (rest, message) in [
        ("int main() { return std::list<int, Own<int>>().size(); }", "only a vector can have"),
        (
            "int main() { return std::map<int, int, std::less<int>, Own<std::pair<const int, int>>>().size(); }",
            "only a vector can have",
        ),
        (
            "int main() { return std::unordered_set<int, std::hash<int>, std::equal_to<int>, Own<int>>().size(); }",
            "only a vector can have",
        ),
        (
            "void *operator new(size_t n) { return malloc(n); } int main() { return *new int(0); }",
            "replacing the global `operator new`",
        ),
    ] {
        let folder = Folder::with(&[("a.cu", &format!("{own}{rest}"))]);
        folder.cu2rs("migrate a.cu -o out").is(1, message);
    }
}

#[test]
fn a_container_brings_no_algorithm_that_would_outbid_a_function_of_the_program() {
    let source = "#include <vector>\nusing namespace std;\n\
        void rotate(const int *a, const int *b, int *to) { *to = *a - *b; }\n\
        void reverse(const int *from, int *to) { *to = -*from; }\n\
        int main() { int v[3] = {5, 2, 0}; rotate(v, v + 1, v + 2); reverse(v, v + 1); printf(\"%d %d\", v[1], v[2]); }";
    assert_eq!(Folder::with(&[("a.cu", source)]).cu2rs("run a.cu").is(0, "").stdout, "-5 3");
}
