//! A size that is not g++'s gets a warning, and one that is gets none.

use crate::folder::Folder;

/// Each has the size that g++ gives `T`.
const CLASSES: &[(&str, usize)] = &[
    ("struct T {};", 1),
    ("struct B {}; struct T : B {};", 1),
    ("struct B {}; struct T : B { int i; };", 4),
    ("struct B {}; struct T { B b; int i; };", 8),
    ("struct B { int i; char c; }; struct T : B { char d; };", 12),
    ("struct B { int i; char c; B() {} }; struct T : B { char d; };", 8),
    ("struct B { int i; char c; B() {} }; struct T : B { int d; };", 12),
    ("struct B { int i; char c; B() {} }; struct T : B { int d : 3; };", 8),
    ("struct B { int i; char c; B() {} }; struct T { B b; char d; };", 12),
    ("struct B { int i; char c; B() = default; }; struct T : B { char d; };", 12),
    ("struct B { int i = 1; char c; }; struct T : B { char d; };", 8),
    ("struct B { int i; char c; ~B() {} }; struct T : B { char d; };", 8),
    ("struct B { int i; char c; void operator=(const B &) {} }; struct T : B { char d; };", 8),
    ("class B { int i; char c; }; struct T : B { char d; };", 8),
    ("struct B { virtual void f() {} int i; }; struct T : B { int d; };", 16),
    ("struct B { int i; char c; B() {} }; struct M : B {}; struct T : M { char d; };", 8),
    ("class B { int i; char c; }; struct D : B { char d; }; struct T { D all[2]; };", 16),
];

#[test]
fn a_size_is_that_of_gcc_or_has_a_warning() {
    let (mut classes, mut prints) = (String::new(), String::new());
    for (index, (class, _)) in CLASSES.iter().enumerate() {
        classes += &format!("namespace n{index} {{ {class} }}\n");
        prints += &format!("printf(\"%zu\\n\", sizeof(n{index}::T));\n");
    }
    let folder = Folder::with(&[("a.cu", &format!("{classes}int main() {{\n{prints}}}"))]);
    let outcome = folder.cu2rs("run a.cu");
    let sizes: Vec<_> = outcome.is(0, "warning[CU0407]").stdout.lines().collect();
    assert_eq!(sizes.len(), CLASSES.len());
    for (index, (class, size)) in CLASSES.iter().enumerate() {
        let is_warned = outcome.stderr.contains(&format!("a.cu:{}:", CLASSES.len() + 2 + index));
        assert_eq!(is_warned, sizes[index] != size.to_string(), "{class}");
    }
}

#[test]
fn a_size_that_the_translation_does_not_compute_has_no_warning() {
    let source = "struct No {}; struct Yes { char c[2]; }; Yes test(int); No test(...);\n\
        template <bool B> struct Answer { char is[B + 1]; };\n\
        int unused() { return sizeof(No); }\n\
        int main() { return sizeof(Answer<sizeof(test(\"\")) == sizeof(No)>); }";
    let outcome = Folder::with(&[("a.cu", source)]).cu2rs("migrate a.cu -o out");
    assert!(!outcome.is(0, "wrote").stderr.contains("CU0407"), "{}", outcome.stderr);
}
