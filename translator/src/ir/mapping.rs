//! The Rust form of something that a library header declares, from its `[[rust...]]` attributes.

use crate::source::Name;

/// Each attribute with its string arguments, as written. `docs/library.md` has their meanings.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub attributes: Vec<(Name, Vec<String>)>,
}

impl Mapping {
    pub fn has(&self, attribute: &str) -> bool {
        self.attributes.iter().any(|(name, _)| &**name == attribute)
    }

    /// Whether the function gives a part of its object, and leaves the object as it is.
    pub fn is_element_access(&self) -> bool {
        self.has("rust_address") && !self.has("rust_changes")
    }

    /// Whether a method, in this form, gives an address through a shared borrow of its object.
    pub fn only_points(&self, form: &str) -> bool {
        let is_address =
            ["$self.data()", "$self.end()"].iter().any(|start| form.starts_with(start));
        (is_address || self.has("rust_accessor") && !form.contains("_mut("))
            && !form.starts_with("$self[")
    }

    /// The first argument of an attribute.
    pub fn get(&self, attribute: &str) -> Option<&str> {
        let (_, arguments) = self.attributes.iter().find(|(name, _)| &**name == attribute)?;
        arguments.first().map(String::as_str)
    }
}
