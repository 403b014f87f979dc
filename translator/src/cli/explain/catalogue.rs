//! Every name that the library headers declare, read from their tokens after macro expansion.

use crate::preprocess::{EMBEDDED_HEADERS, Language, Token, TokenKind, preprocess_text};
use crate::source::SourceMap;
use std::collections::HashSet;

/// Words before a bracket that does not open a function's parameters.
const NOT_FUNCTIONS: [&str; 6] =
    ["alignas", "__align__", "__attribute__", "decltype", "noexcept", "static_assert"];
/// The starts of the headers in which no name with two underscores is for programs.
const HELPER_HEADERS: [&str; 10] = [
    "cu2rs/member_pointer.h",
    "cu2rs/prelude.h",
    "cu2rs/ptx.h",
    "cu2rs/external.h",
    "cu2rs/operations.h",
    "cu2rs/launches.h",
    "cu2rs/textures.h",
    "cu2rs/cub_",
    "cu2rs/thrust_",
    "cooperative_groups",
];

pub struct Entry {
    /// With its namespaces and classes.
    pub name: String,
    pub is_member: bool,
    pub header: String,
    pub declaration: String,
    /// The `rust...` attributes, each with its text.
    pub attributes: Vec<(String, String)>,
    pub has_body: bool,
}

impl Entry {
    pub fn attribute(&self, wanted: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == wanted).map(|(_, text)| &**text)
    }
}

pub fn entries() -> Vec<Entry> {
    let headers = EMBEDDED_HEADERS
        .iter()
        .filter_map(|(path, text)| Some((path.strip_prefix("include/")?, *text)));
    // The others are parts, which these include in the right order.
    let public = headers.clone().filter(|(name, _)| !name.starts_with("cu2rs/"));
    let includes: String = public.map(|(name, _)| format!("#include <{name}>\n")).collect();
    let mut entries = declared_in(&includes);
    let mut macros: Vec<_> = headers.flat_map(|(header, text)| macros(header, text)).collect();
    // A macro that calls what is not translated is not translated either.
    for reported in entries.iter().filter(|entry| entry.attribute("rust_unsupported").is_some()) {
        let calls = |entry: &&mut Entry| {
            let mut words = entry.declaration.split(|c: char| !c.is_alphanumeric() && c != '_');
            words.any(|word| word == reported.name)
        };
        macros
            .iter_mut()
            .filter(calls)
            .for_each(|entry| entry.attributes = reported.attributes.clone());
    }
    entries.extend(macros);
    entries
}

fn declared_in(source: &str) -> Vec<Entry> {
    let text = preprocess_text(source, Language::Cuda);
    let mut reader =
        Reader { tokens: &text.host.tokens, sources: &text.sources, entries: Vec::new() };
    reader.scope("", Kind::Namespace);
    reader.entries
}

fn macros(header: &str, text: &str) -> Vec<Entry> {
    let removed: HashSet<_> =
        text.lines().filter_map(|line| line.strip_prefix("#undef ")).collect();
    let entry = |line: &str| {
        let rest = line.strip_prefix("#define ")?;
        let name = rest
            .split([' ', '('])
            .next()
            .filter(|name| !name.starts_with("__") && !removed.contains(name))?;
        let (name, header, declaration) = (name.into(), header.into(), line.into());
        Some(Entry {
            name,
            is_member: false,
            header,
            declaration,
            attributes: Vec::new(),
            has_body: false,
        })
    };
    text.lines().filter_map(entry).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Namespace,
    Class,
    Enum,
}

struct Reader<'a> {
    tokens: &'a [Token],
    sources: &'a SourceMap,
    entries: Vec<Entry>,
}

/// A declaration up to its `;` or `{`.
#[derive(Default)]
struct Head<'a> {
    words: Vec<&'a str>,
    attributes: Vec<(String, String)>,
    header: String,
}

impl<'a> Reader<'a> {
    /// Reads declarations up to and with the closing brace.
    fn scope(&mut self, prefix: &str, kind: Kind) {
        loop {
            let (head, end) = self.head(kind);
            let words = without_template(&head.words);
            let key =
                words.iter().take(2).position(|w| ["struct", "class", "union", "enum"].contains(w));
            let named = |name: &str| {
                if name.is_empty() { prefix.to_owned() } else { format!("{prefix}{name}::") }
            };
            match (end, key) {
                ("{", _)
                    if words.contains(&"namespace")
                        || words.first() == Some(&"extern") && words.len() == 2 =>
                {
                    let name =
                        if words[0] == "namespace" { words[1..].concat() } else { String::new() };
                    self.scope(&named(&name), kind);
                }
                ("{", Some(key)) if words.last() != Some(&")") || words.len() < key + 6 => {
                    let rest = outside_brackets(&words[key + 1..]);
                    let name = rest
                        .iter()
                        .find(|w| !["class", "struct"].contains(w) && !NOT_FUNCTIONS.contains(w));
                    let name = name.copied().filter(|name| is_name(name)).unwrap_or_default();
                    self.add(prefix, name, &head, kind, false);
                    match (words[key], words.contains(&"class")) {
                        ("enum", false) => self.scope(prefix, Kind::Enum),
                        ("enum", true) => self.scope(&named(name), Kind::Enum),
                        _ => self.scope(&named(name), Kind::Class),
                    }
                }
                _ => {
                    let has_body = end == "{" && words.contains(&"(");
                    for name in declared_names(words) {
                        self.add(prefix, &name, &head, kind, has_body);
                    }
                    match end {
                        "{" => self.skip_body(),
                        "}" | "" => return,
                        _ => {}
                    }
                }
            }
        }
    }

    /// Also gives the token that ended it.
    fn head(&mut self, kind: Kind) -> (Head<'a>, &'a str) {
        let (mut head, mut depth) = (Head::default(), 0);
        while let Some(token) = self.tokens.split_off_first() {
            let path = self.sources.file(token.span.file).path.iter().skip(2);
            head.header = path.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
            match &*token.text {
                "[" if self.tokens.first().is_some_and(|next| &*next.text == "[") => {
                    let end = self
                        .tokens
                        .windows(2)
                        .position(|pair| pair.iter().all(|t| &*t.text == "]"));
                    let attribute =
                        self.tokens.split_off(..end.map_or(0, |end| end + 2)).unwrap_or_default();
                    let strings = attribute.iter().filter(|token| token.kind == TokenKind::String);
                    let text: String = strings.map(|it| &it.text[1..it.text.len() - 1]).collect();
                    let name =
                        attribute.get(1).map(|name| name.text.to_string()).unwrap_or_default();
                    head.attributes.push((name, text.replace("\\\"", "\"")));
                }
                end @ (";" | "{" | "}") if depth == 0 => return (head, end),
                "," if depth == 0 && kind == Kind::Enum => return (head, ","),
                ":" if matches!(head.words[..], ["public" | "private" | "protected"]) => {
                    head.words.clear()
                }
                word => {
                    depth += i32::from(word == "(") - i32::from(word == ")");
                    head.words.push(word);
                }
            }
        }
        (head, "")
    }

    /// Skips to the end of a body or a braced initialiser, and any member initialisers on the way.
    fn skip_body(&mut self) {
        let mut depth = 1;
        while let Some(token) = self.tokens.split_off_first() {
            depth += i32::from(&*token.text == "{") - i32::from(&*token.text == "}");
            let goes_on = self.tokens.first().is_some_and(|next| matches!(&*next.text, "," | "{"));
            if depth == 0 && &*token.text == "}" && !goes_on {
                return;
            }
        }
    }

    fn add(&mut self, prefix: &str, name: &str, head: &Head, kind: Kind, has_body: bool) {
        let is_mapped = head.attributes.iter().any(|(name, _)| name.starts_with("rust"));
        // The headers' own helpers have reserved names. So have CUDA's intrinsics, which are global.
        let is_helper = prefix
            .split("::")
            .any(|part| part.starts_with('_') && part != "__half" || part == "detail")
            || name.starts_with("__rust_")
            || name.starts_with("__")
                && HELPER_HEADERS.iter().any(|start| head.header.starts_with(start))
            || name.starts_with('_')
                && (!prefix.is_empty()
                    || !is_mapped && head.words.first() == Some(&"template") && !has_body);
        if !name.is_empty() && !is_helper {
            self.entries.push(Entry {
                name: format!("{prefix}{name}"),
                is_member: kind == Kind::Class,
                header: head.header.clone(),
                declaration: spell(&head.words),
                attributes: head.attributes.clone(),
                has_body,
            });
        }
    }
}

fn is_name(word: &str) -> bool {
    word.starts_with(|first: char| first.is_alphabetic() || first == '_')
}

fn without_template<'w, 'a>(words: &'w [&'a str]) -> &'w [&'a str] {
    let ["template", rest @ ..] = words else { return words };
    let (mut angles, mut brackets) = (0, 0);
    let closes = |word: &&str| {
        brackets += i32::from(*word == "(") - i32::from(*word == ")");
        angles += if brackets == 0 { angle_change(word) } else { 0 };
        angles <= 0
    };
    rest.iter().position(closes).map_or(rest, |end| without_template(&rest[end + 1..]))
}

fn angle_change(word: &str) -> i32 {
    match word {
        "<" => 1,
        ">" | ">>" | ">>>" => -(word.len() as i32),
        _ => 0,
    }
}

/// `words` without what is in round, square or angle brackets, but for each opening round one.
fn outside_brackets<'a>(words: &[&'a str]) -> Vec<&'a str> {
    let (mut angles, mut brackets) = (0, 0);
    let is_outside = |(index, word): &(usize, &str)| {
        let was_outside = angles <= 0 && brackets == 0;
        brackets += i32::from(["(", "["].contains(word)) - i32::from([")", "]"].contains(word));
        angles += if brackets == 0 { angle_change(word) } else { 0 };
        let opens_parameters =
            *word == "(" && *index > 0 && !NOT_FUNCTIONS.contains(&words[index - 1]);
        was_outside && (opens_parameters || angles <= 0 && brackets == 0)
    };
    words.iter().copied().enumerate().filter(is_outside).map(|(_, word)| word).collect()
}

fn declared_names(words: &[&str]) -> Vec<String> {
    if matches!(words, ["using", "namespace", ..] | ["static_assert" | "friend", ..]) {
        return Vec::new();
    }
    if let Some(at) = words.iter().position(|word| *word == "operator") {
        let rest = &words[at + 1..];
        let end =
            rest.iter().skip(1).position(|word| *word == "(").map_or(rest.len(), |end| end + 1);
        return vec![spell(&words[at..=at + end]).replace("operator ()", "operator()")];
    }
    if let ["typedef", ..] = words
        && let Some(pointer) = words.windows(3).find(|it| it[..2] == ["(", "*"])
    {
        return vec![pointer[2].into()];
    }
    let outside = outside_brackets(words);
    let is_variable = outside.iter().find(|word| ["(", "="].contains(word)) != Some(&"(");
    let declarators = outside.split(|word| is_variable && *word == ",");
    let name = |declarator: &[&str]| {
        let before = declarator.split(|word| ["(", "="].contains(word)).next()?;
        before.last().filter(|last| is_name(last)).map(|last| last.to_string())
    };
    declarators.filter_map(name).collect()
}

fn spell(words: &[&str]) -> String {
    let mut text = String::new();
    for (index, word) in words.iter().enumerate() {
        let previous = index.checked_sub(1).map_or("(", |index| words[index]);
        let is_joined = ["(", "[", "<", "::", "*", "&", "&&", "~"].contains(&previous)
            || ["(", ")", "[", "]", ",", ">", ">>", "::"].contains(word)
            || *word == "<" && previous != "template"
            || previous == "operator" && !is_name(word);
        text.extend((!is_joined).then_some(' '));
        text += word;
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_name_in_each_kind_of_declaration() {
        let source = "namespace n { template <class T, int N = (1 > 0)> struct alignas(8) [[rust(\"V\")]] v : b<T> {\n\
            public: v(int a) : x{a}, y(1) { if (a) {} } int x, y[2]; bool operator<(v) const; int operator()(int);\n\
            int _hidden; }; enum e { one = f(1, 2), two }; enum class s { three };\n\
            using t = v<int, 2>; using ::puts; typedef void (*callback)(int); }\n\
            decltype(1) g(int, int); const int k = h(1, 2);";
        let entries = declared_in(source);
        let names: Vec<_> =
            entries.iter().filter(|it| it.header.is_empty()).map(|it| &*it.name).collect();
        let expected = "n::v n::v::v n::v::x n::v::y n::v::operator< n::v::operator() n::e n::one n::two n::s \
                        n::s::three n::t n::puts n::callback g k";
        assert_eq!(names.join(" "), expected);
    }
}
