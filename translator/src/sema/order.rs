//! The order of a unit's declarations.
//!
//! A template's body is analysed at the end of the unit, where more overloads are in view than at its definition.

use super::declaration::CallableId;
use crate::source::{FileId, Span};
use std::collections::{BTreeMap, HashMap};

#[derive(Default)]
pub struct Order {
    count: u32,
    /// The number of each declaration at namespace scope, by where it starts.
    numbers: BTreeMap<(FileId, u32), u32>,
    /// The number of the declaration that first has each function.
    functions: HashMap<CallableId, u32>,
}

impl Order {
    pub fn begin_declaration(&mut self, span: Span) {
        self.count += 1;
        self.numbers.insert((span.file, span.start), self.count);
    }

    pub fn add_function(&mut self, function: CallableId) {
        self.functions.entry(function).or_insert(self.count);
    }

    /// Whether the function is first declared after the declaration that holds `place`.
    pub fn is_after(&self, function: CallableId, place: Span) -> bool {
        let holder = self.numbers.range((place.file, 0)..=(place.file, place.start)).next_back();
        holder.zip(self.functions.get(&function)).is_some_and(|((_, holder), own)| own > holder)
    }
}
