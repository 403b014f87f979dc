//! Splits a file into declarations, and reads those that only hold or name other declarations.

mod class;
mod enumeration;
mod template;

pub use class::ClassPass;

use super::ast::*;
use super::input::Category;
use super::respell::{NameContext, Place, Until};
use super::{Parser, Result};
use crate::source::Name;
use std::rc::Rc;

impl Parser<'_> {
    /// Reads declarations up to the token at `end`. One that is faulty becomes an error node.
    pub(super) fn declarations_until(&mut self, end: usize, place: Place) -> Vec<Declaration> {
        let mut declarations = Vec::new();
        while self.position < end {
            if self.eat(";") {
                continue;
            }
            let start = self.position;
            if place == Place::Namespace && !self.template_arguments.is_empty() {
                self.template_arguments.clear();
            }
            declarations.push(
                self.restoring_scope(|parser| parser.declaration(place)).unwrap_or_else(
                    |diagnostic| {
                        self.position = start;
                        let name = self.skip_declaration(end);
                        self.faults.push((*diagnostic).clone());
                        self.finish_declaration(DeclarationKind::Error { name, diagnostic }, start)
                    },
                ),
            );
        }
        self.position = end;
        declarations
    }

    /// Skips what seems to be one declaration, and returns what seems to be its name.
    fn skip_declaration(&mut self, end: usize) -> Option<Name> {
        let (mut name, mut is_name_settled, mut is_function, mut has_initializer) =
            (None, false, false, false);
        while self.position < end {
            let (token, follows_name) =
                (self.token(), self.input.token(self.position.wrapping_sub(1)).name.is_some());
            self.skip_tree();
            match token.text {
                ";" | "}" => break,
                "{" if is_function
                    && !has_initializer
                    && !matches!(self.text(), "," | "{" | "catch") =>
                {
                    break;
                }
                "operator" => (name, is_name_settled, is_function) = (None, true, true),
                "(" if follows_name => (is_name_settled, is_function) = (true, true),
                "=" if !is_function && !matches!(self.ahead(1), ">" | ",") => {
                    (is_name_settled, has_initializer) = (true, true);
                }
                ":" => is_name_settled = true,
                _ if !is_name_settled => name = token.name.cloned().or(name),
                _ => {}
            }
        }
        self.position = self.position.min(end);
        name
    }

    pub(super) fn finish_declaration(&self, kind: DeclarationKind, start: usize) -> Declaration {
        Declaration { kind, reading: Reading::Both, span: self.span_from(start) }
    }

    pub(super) fn declaration(&mut self, place: Place) -> Result<Declaration> {
        let start = self.position;
        let kind = self.nested(|parser| match (parser.text(), parser.ahead(1)) {
            ("namespace", _) | ("inline", "namespace") => parser.namespace(),
            ("template", "<") => parser.template(place),
            ("template", _) | ("extern", "template") => parser.explicit_instantiation(place),
            ("using", _) => parser.using(),
            ("static_assert", _) => parser.static_assertion(),
            ("extern", _) if parser.input.token(start + 1).category == Category::String => {
                parser.linkage(place)
            }
            ("public" | "protected" | "private", ":") if place == Place::Class => {
                let access =
                    parser.access().ok_or_else(|| parser.expected("an access specifier"))?;
                parser.expect(":")?;
                Ok(DeclarationKind::Access(access))
            }
            ("asm", _) => Err(parser.unsupported("assembly outside a function")),
            _ if place == Place::Namespace && parser.is_deduction_guide() => {
                parser.deduction_guide()
            }
            _ => parser.simple_declaration(place),
        })?;
        Ok(self.finish_declaration(kind, start))
    }

    fn braced_declarations(&mut self, place: Place) -> Result<Vec<Declaration>> {
        if !self.at("{") {
            return Err(self.expected("`{`"));
        }
        let end = self.closer()?;
        self.position += 1;
        let declarations = self.declarations_until(end, place);
        self.expect("}")?;
        Ok(declarations)
    }

    fn namespace(&mut self) -> Result<DeclarationKind> {
        let is_inline = self.eat("inline");
        self.expect("namespace")?;
        if self.ahead(1) == "=" {
            let name = self.identifier()?;
            self.expect("=")?;
            let target = self.name(NameContext::Type)?;
            self.expect(";")?;
            self.scopes.declare_namespace(&name, self.scopes.members_of(&target));
            return Ok(DeclarationKind::NamespaceAlias { name, target });
        }
        self.restoring_scope(|parser| parser.namespace_definition(is_inline))
    }

    fn namespace_definition(&mut self, is_inline: bool) -> Result<DeclarationKind> {
        self.skip_attributes()?;
        let name = self.eat_identifier();
        self.skip_attributes()?;
        self.scopes.enter_namespace(name.as_ref(), is_inline);
        let declarations = if self.eat("::") {
            let start = self.position;
            let inner = self.nested(|parser| parser.namespace_definition(false))?;
            vec![self.finish_declaration(inner, start)]
        } else {
            self.braced_declarations(Place::Namespace)?
        };
        Ok(DeclarationKind::Namespace { name, is_inline, declarations })
    }

    fn linkage(&mut self, place: Place) -> Result<DeclarationKind> {
        self.expect("extern")?;
        let is_c = self.string_text()? == "C";
        if self.at("{") {
            return Ok(DeclarationKind::Linkage {
                is_c,
                declarations: self.braced_declarations(place)?,
            });
        }
        let mut declaration = self.declaration(place)?;
        mark_extern(&mut declaration);
        Ok(DeclarationKind::Linkage { is_c, declarations: vec![declaration] })
    }

    fn using(&mut self) -> Result<DeclarationKind> {
        let start = self.position;
        self.expect("using")?;
        let kind = if self.eat("namespace") {
            let name = self.name(NameContext::Type)?;
            if let Some(members) = self.scopes.members_of(&name) {
                self.scopes.import(members);
            }
            DeclarationKind::UsingNamespace(name)
        } else if self.is_identifier_ahead(0)
            && matches!(self.ahead(1), "=" | "[" | "__attribute__")
        {
            let name = self.identifier()?;
            let mut attributes = Attributes::default();
            self.attributes(&mut attributes)?;
            self.expect("=")?;
            let ty = self.type_id_with(&mut attributes)?;
            self.scopes.declare_type(&name, self.members_of_type(&ty));
            DeclarationKind::Alias(Rc::new(Alias {
                name,
                ty,
                attributes,
                span: self.span_from(start),
            }))
        } else {
            let is_typename = self.eat("typename");
            let name = self.name(NameContext::Type)?;
            self.scopes.declare_using(&name, is_typename);
            if self.eat("...") {
                DeclarationKind::UsingEach(name)
            } else {
                DeclarationKind::Using(name)
            }
        };
        self.expect(";")?;
        Ok(kind)
    }

    fn static_assertion(&mut self) -> Result<DeclarationKind> {
        self.expect("static_assert")?;
        self.expect("(")?;
        let condition = self.expression(Until::Comma)?;
        let message = if self.eat(",") { Some(self.string_text()?) } else { None };
        self.expect(")")?;
        self.expect(";")?;
        Ok(DeclarationKind::StaticAssert { condition, message })
    }
}

fn mark_extern(declaration: &mut Declaration) {
    match &mut declaration.kind {
        DeclarationKind::Variable(variable) => Rc::make_mut(variable).specifiers.is_extern = true,
        DeclarationKind::Group(declarations) => declarations.iter_mut().for_each(mark_extern),
        _ => {}
    }
}
