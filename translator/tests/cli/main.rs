//! The `cu2rs` command as a user meets it: exit statuses, messages, and what it leaves on the disk.

mod bad_input;
mod files;
mod folder;
mod fuzz;
mod help;
mod layouts;
mod libraries;
mod mappings;
mod output;
mod projects;
mod verify;

use folder::{Folder, HELLO};
use std::fs;

#[test]
fn wrong_usage_and_unreadable_input_exit_2() {
    let folder = Folder::with(&[
        ("a.cu", ""),
        ("notes.txt", ""),
        ("empty/notes.txt", ""),
        ("broken/Makefile", "ifdef A\n"),
        ("compile_commands.json", "{"),
        ("bad.jsonl", "{\"program\": 1}"),
    ]);
    for (arguments, message) in [
        ("", "Usage"),
        ("migrate a.cu", "--output"),
        ("migrate gone.cu -o out", "cannot read `gone.cu`"),
        ("migrate a.cu -I gone -o out", "cannot read `gone`"),
        ("migrate notes.txt -o out", "is not a source file"),
        ("migrate empty -o out", "has no CUDA, C++ or C source"),
        ("migrate broken -o out", "no `endif`"),
        ("migrate compile_commands.json -o out", "is not a compilation database"),
        ("run gone", "cannot read `gone`"),
        ("survey empty", "no CUDA program"),
        ("survey . --expected bad.jsonl", "cannot read `bad.jsonl`"),
        ("survey . --only gone", "no program named `gone`"),
        ("survey . --work empty", "is not empty"),
        ("survey --packed empty", "pack.json"),
        ("explain CU9999", "neither a diagnostic code nor a mapped name"),
    ] {
        folder.cu2rs(arguments).is(2, message);
    }
    assert!(!folder.0.path().join("out").exists());
}

#[test]
fn include_folders_and_macros_come_from_the_command_line() {
    let source = "#include <n.h>\n#if N + M != 3\n#error wrong sum\n#endif\nint main() {}\n";
    let folder = Folder::with(&[("src/a.cu", source), ("include/n.h", "#define N 1\n")]);
    folder.cu2rs("migrate src/a.cu -I include -o out").is(1, "wrong sum");
    folder.cu2rs("migrate src/a.cu -I include -DM=2 -o out").is(0, "wrote `out`");
}

#[test]
fn migrate_keeps_what_it_did_not_write() {
    let folder = Folder::with(&[("a.cu", HELLO), ("mine/Cargo.toml", "mine")]);
    folder.cu2rs("migrate a.cu -o mine").is(2, "is not empty");
    assert_eq!(folder.read("mine/Cargo.toml").unwrap(), "mine");

    folder.cu2rs("migrate a.cu -o out").is(0, "wrote `out`");
    let first = folder.read("out/src/main.rs").unwrap();
    folder.write("out/src/main.rs", "edited");
    folder.cu2rs("migrate a.cu -o out").is(2, "your edits");
    assert_eq!(folder.read("out/src/main.rs").unwrap(), "edited");
    folder.cu2rs("migrate a.cu -o out --force").is(0, "wrote `out`");
    assert_eq!(folder.read("out/src/main.rs").unwrap(), first);
}

#[test]
fn a_crate_runs_after_it_is_moved() {
    let folder = Folder::with(&[("a.cu", HELLO)]);
    folder.cu2rs("migrate a.cu -o out").is(0, "wrote `out`");
    let checkout = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    assert!(folder.tree("out").values().all(|text| !text.contains(checkout.to_str().unwrap())));
    fs::rename(folder.0.path().join("out"), folder.0.path().join("moved")).unwrap();
    folder.run(env!("CARGO"), "run --manifest-path moved/Cargo.toml").is(0, "42\n");
}

#[test]
fn run_gives_the_stdout_and_status_of_the_program() {
    let outcome = Folder::with(&[("a.cu", HELLO)]).cu2rs("run a.cu -- a --b c");
    assert_eq!(outcome.is(3, "").stdout, "42\n");
}

#[test]
fn a_void_main_ends_with_status_0() {
    for body in ["", "cudaDeviceSynchronize();"] {
        let source = format!("void main() {{ {body} puts(\"done\"); return; }}");
        assert_eq!(Folder::with(&[("a.cu", &source)]).cu2rs("run a.cu").is(0, "").stdout, "done\n");
    }
}

#[test]
fn run_refuses_an_incomplete_translation() {
    Folder::with(&[("a.cu", "#include <gone.h>\nint main() {}")])
        .cu2rs("run a.cu")
        .is(1, "was not run");
}

#[test]
fn survey_ranks_what_blocks_programs() {
    let (one, two) = ("#include <one.h>\n", "#include <one.h>\n#include <two.h>\n");
    let folder =
        Folder::with(&[("p/a/main.cu", one), ("p/more/b/main.cu", two), ("p/c/main.c", one)]);
    folder
        .cu2rs("survey p --until translated")
        .is(1, "2   (1)  CU0101 cannot find the header `one.h`")
        .is(1, "1   (0)  CU0101 cannot find the header `two.h`  [more/b main.cu:2]")
        .is(1, "programs       2");
}

#[test]
fn survey_writes_an_overview_in_which_source_text_stays_text() {
    let folder =
        Folder::with(&[("p/a&b/main.cu", "#error <script>\n"), ("p/c/main.cu", "int main() {}")]);
    folder.cu2rs("survey p --until translated").is(1, "index.html");
    let page = folder.read("cu2rs-survey/index.html").unwrap();
    assert!(
        page.contains("<a href=\"logs/a-b/\">a&amp;b</a><td class=missed>incomplete"),
        "{page}"
    );
    assert!(page.contains(">c</a><td class=passed>") && page.contains("&lt;script&gt;"), "{page}");
    assert!(!page.contains("<script"));
}

#[test]
fn survey_judges_runs_here_and_from_a_pack() {
    let writer = "#include <stdio.h>\nint main() { fclose(fopen(\"made\", \"w\")); }\n";
    let folder = Folder::with(&[
        ("p/right/main.cu", HELLO),
        ("p/right/expected.txt", "42\n"),
        ("p/wrong/main.cu", HELLO),
        ("p/writer/main.cu", writer),
        (
            "expected.jsonl",
            "{\"program\": \"wrong\", \"lines\": [\"43\"]}\n{\"program\": \"writer\"}",
        ),
    ]);
    let survey = "survey p --expected expected.jsonl";
    folder.cu2rs(&format!("{survey} --pack pack")).is(0, "packed 3 programs");
    let packed = folder.0.path().join("pack/cu2rs");
    let remote =
        folder.run(packed.to_str().unwrap(), "survey --packed pack --device cpu --work remote");
    remote.is(1, "printed `42`, not `43`").is(1, "matched        1  of 2");
    folder.cu2rs("survey --merge remote/results.json --device cpu").is(1, "ran            3");

    folder.cu2rs(&format!("{survey} --failed")).is(1, "matched        1  of 2");
    assert_eq!(folder.read("cu2rs-survey/logs/wrong/cpu-stdout.txt").unwrap(), "42\n");
    assert_eq!(folder.read("cu2rs-survey/logs/right/cpu-stdout.txt"), None);
    folder.cu2rs(&format!("{survey} --only writer")).is(0, "ran            1");
    assert_eq!(folder.read("p/writer/made"), None);
}

#[test]
fn survey_looks_inside_a_collection_of_cmake_projects() {
    let folder = Folder::with(&[
        ("p/group/CMakeLists.txt", "add_subdirectory(a)\nadd_subdirectory(b)\n"),
        ("p/group/a/CMakeLists.txt", "project(a CUDA)"),
        ("p/group/a/a.cu", "int main() {}"),
        ("p/group/b/CMakeLists.txt", "PROJECT (b CUDA)"),
        ("p/group/b/b.cu", "int main() {}"),
    ]);
    folder.cu2rs("survey p --until translated").is(0, "programs       2");
}
