//! Writes a template once, as a `macro_rules!`, where its instances differ only in single words.
//!
//! This serves the templates that have no generic form which is sure to compile. A macro
//! expands to exactly the items that it replaces.

use super::names::snake;
use std::collections::HashSet;
use std::ops::Range;

/// A macro must save this many lines to be worth its indirection.
const WORTHWHILE_LINES: usize = 20;
const PARAMETER_LIMIT: usize = 10;

const PRIMITIVES: &str = "bool i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize f32 f64";

pub struct Instance {
    pub text: String,
    /// The name of each template parameter, and the word that its argument is in Rust.
    pub arguments: Vec<(String, String)>,
}

/// The texts that stand for all the instances of the template called `name`.
pub fn fold(name: &str, instances: &[Instance], macros: &mut HashSet<String>) -> Vec<String> {
    let mut families: Vec<Vec<Lexed>> = Vec::new();
    for instance in instances {
        let lexed = Lexed { instance, words: words(&instance.text) };
        match families.iter_mut().find(|family| family[0].is_like(&lexed)) {
            Some(family) => family.push(lexed),
            None => families.push(vec![lexed]),
        }
    }
    let texts = families.iter().flat_map(|family| match write_macro(name, family, macros) {
        Some(text) => vec![text],
        None => family.iter().map(|each| each.instance.text.clone()).collect(),
    });
    texts.collect()
}

struct Lexed<'a> {
    instance: &'a Instance,
    words: Vec<Range<usize>>,
}

impl Lexed<'_> {
    fn word(&self, index: usize) -> &str {
        self.words.get(index).map_or("", |range| &self.instance.text[range.clone()])
    }

    fn is_like(&self, other: &Self) -> bool {
        self.words.len() == other.words.len()
            && (0..self.words.len()).all(|index| {
                self.word(index) == other.word(index)
                    || self.may_vary(index) && other.may_vary(index)
            })
    }

    /// A macro's argument cannot name its variables, nor can a format string that it is given.
    fn may_vary(&self, index: usize) -> bool {
        let word = self.word(index);
        if word.ends_with('"') {
            return !word.starts_with('/') && !word.contains('{');
        }
        word.starts_with(|first: char| first.is_ascii_digit() || first.is_ascii_uppercase())
            || is_primitive(word)
            || matches!(word, "true" | "false")
            || is_identifier(word)
                && (self.word(index + 1) == "(" || index > 0 && self.word(index - 1) == "fn")
    }
}

fn is_primitive(word: &str) -> bool {
    PRIMITIVES.split(' ').any(|each| each == word)
}

fn is_identifier(word: &str) -> bool {
    syn::parse_str::<syn::Ident>(word).is_ok()
}

/// The tokens and comments of printed Rust, less the commas that only its line breaks caused.
fn words(text: &str) -> Vec<Range<usize>> {
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii();
    let (bytes, mut start) = (text.as_bytes(), 0);
    let mut words: Vec<Range<usize>> = Vec::new();
    while let Some(&first) = bytes.get(start) {
        let rest = &bytes[start..];
        let quoted = |open: usize| {
            let mut end = open + 1;
            while end < rest.len() && rest[end] != rest[open] {
                end += if rest[end] == b'\\' { 2 } else { 1 };
            }
            (end + 1).min(rest.len())
        };
        let length = match rest {
            [b'/', b'/', ..] => rest.iter().take_while(|&&byte| byte != b'\n').count(),
            [b'"', ..] | [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => quoted(0),
            [b'b' | b'c', b'"' | b'\'', ..] => quoted(1),
            [b'0'..=b'9', ..] => {
                let is_hexadecimal = rest.starts_with(b"0x");
                let continues = |&at: &usize| match rest[at] {
                    b'.' => rest.get(at + 1).is_some_and(u8::is_ascii_digit),
                    b'+' | b'-' => !is_hexadecimal && matches!(rest[at - 1], b'e' | b'E'),
                    byte => is_word(byte),
                };
                // After a dot it is a tuple's field, and what follows is the next field.
                match start > 0 && bytes[start - 1] == b'.' && !bytes[..start].ends_with(b"..") {
                    true => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
                    false => (0..rest.len()).take_while(continues).count(),
                }
            }
            _ if is_word(first) || first == b'\'' => {
                1 + rest[1..].iter().take_while(|&&byte| is_word(byte)).count()
            }
            _ => 1,
        };
        if matches!(first, b')' | b']' | b'}') {
            let is_own_line = |last: &mut Range<usize>| text[last.end..start].contains('\n');
            words.pop_if(|last| &text[last.clone()] == "," && is_own_line(last));
        }
        if !first.is_ascii_whitespace() {
            words.push(start..start + length);
        }
        start += length;
    }
    words
}

fn write_macro(name: &str, family: &[Lexed], macros: &mut HashSet<String>) -> Option<String> {
    let first = &family[0];
    let text = &first.instance.text;
    if (family.len() - 1) * text.lines().count() < WORTHWHILE_LINES + family.len() {
        return None;
    }
    let mut parameters: Vec<(String, Vec<&str>)> = Vec::new();
    let mut taken = HashSet::new();
    let (mut body, mut copied) = (String::new(), 0);
    for (index, range) in first.words.iter().enumerate() {
        let values: Vec<_> = family.iter().map(|each| each.word(index)).collect();
        if values.iter().all(|value| *value == values[0]) {
            continue;
        }
        let position = parameters.iter().position(|(_, known)| *known == values);
        let position = position.unwrap_or_else(|| {
            let name = parameter_name(family, &values, parameters.is_empty());
            parameters.push((super::names::unique(&name, &mut taken).to_string(), values));
            parameters.len() - 1
        });
        body += &format!("{}${}", &text[copied..range.start], parameters[position].0);
        copied = range.end;
    }
    body += &text[copied..];
    if !(1..=PARAMETER_LIMIT).contains(&parameters.len()) {
        return None;
    }

    let name = super::names::unique(&snake(&format!("define_{name}")), macros);
    let list = |value: &dyn Fn(&str, &[&str]) -> String| {
        let all =
            parameters.iter().map(|(name, values)| format!("{name} = {}", value(name, values)));
        all.collect::<Vec<_>>().join(", ")
    };
    let pattern = list(&|name, values| {
        format!(
            "${name}:{}",
            if values.iter().copied().all(is_identifier) { "ident" } else { "tt" }
        )
    });
    let mut text = format!("macro_rules! {name} {{\n    ({pattern}) => {{\n");
    for line in body.lines() {
        text += &format!("{}{line}\n", if line.is_empty() { "" } else { "        " });
    }
    text += "    };\n}\n";
    for index in 0..family.len() {
        text += &format!("{name}!({});\n", list(&|_, values| values[index].into()));
    }
    Some(text)
}

/// The template parameter that has these values, or else a word for what they have in common.
fn parameter_name(family: &[Lexed], values: &[&str], is_first: bool) -> String {
    let has_values = |&index: &usize| {
        let given = family.iter().map(|each| each.instance.arguments.get(index));
        given.zip(values).all(|(given, value)| given.is_some_and(|(_, word)| word == value))
    };
    let arguments = &family[0].instance.arguments;
    if let Some(index) = (0..arguments.len()).find(has_values) {
        return arguments[index].0.clone();
    }
    if !values.iter().copied().all(is_identifier) {
        return if values[0].ends_with('"') { "text" } else { "constant" }.into();
    }
    let snakes: Vec<_> = values.iter().map(|value| snake(value)).collect();
    let is_common = |(index, word): &(usize, &str)| {
        snakes.iter().all(|all| all.split('_').nth(*index) == Some(word))
    };
    let common: Vec<_> =
        snakes[0].split('_').enumerate().take_while(is_common).map(|pair| pair.1).collect();
    match () {
        _ if values.iter().copied().any(is_primitive) => "Type".into(),
        _ if is_first => "name".into(),
        _ if common.is_empty() => "item".into(),
        _ => snake(&common.join("_")),
    }
}
