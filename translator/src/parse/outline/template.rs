//! Template heads. The parameters are in the table before the declaration is respelled.

use crate::parse::ast::*;
use crate::parse::respell::Place;
use crate::parse::scope::Meaning;
use crate::parse::{Parser, Result};
use std::rc::Rc;

impl Parser<'_> {
    pub(super) fn template(&mut self, place: Place) -> Result<DeclarationKind> {
        let start = self.position;
        self.expect("template")?;
        self.restoring_scope(|parser| {
            let parameters = parser.template_parameters()?;
            let declaration = parser.declaration(place)?;
            Ok(DeclarationKind::Template(Rc::new(Template {
                parameters,
                declaration,
                span: parser.span_from(start),
            })))
        })
    }

    pub(super) fn explicit_instantiation(&mut self, place: Place) -> Result<DeclarationKind> {
        let is_extern = self.eat("extern");
        self.expect("template")?;
        Ok(DeclarationKind::ExplicitInstantiation {
            is_extern,
            declaration: Box::new(self.declaration(place)?),
        })
    }

    /// Only a guide has an arrow after its parameters, and no `auto` before its name.
    pub(super) fn is_deduction_guide(&mut self) -> bool {
        self.look_ahead(|parser| {
            while ["explicit", "__host__", "__device__"].iter().any(|word| parser.eat(word)) {}
            parser.eat_identifier().is_some()
                && parser.at("(")
                && parser.skip_brackets().is_ok()
                && parser.at("->")
        })
    }

    pub(super) fn deduction_guide(&mut self) -> Result<DeclarationKind> {
        while !self.eat("(") {
            self.position += 1;
        }
        let mut parameters = Vec::new();
        while !self.eat(")") {
            if !parameters.is_empty() {
                self.expect(",")?;
            }
            parameters.push(self.lone_parameter()?);
        }
        self.expect("->")?;
        let result = self.type_id_with(&mut Attributes::default())?;
        self.expect(";")?;
        Ok(DeclarationKind::DeductionGuide { parameters, result })
    }

    /// Reads `<parameters>`, and stays in their scope.
    pub(in crate::parse) fn template_parameters(&mut self) -> Result<Vec<TemplateParameter>> {
        self.expect("<")?;
        self.scopes.enter_template_head();
        let mut parameters = Vec::new();
        while !self.at(">") {
            parameters.push(self.nested(Self::template_parameter)?);
            if !self.eat(",") {
                break;
            }
        }
        self.expect(">")?;
        Ok(parameters)
    }

    fn template_parameter(&mut self) -> Result<TemplateParameter> {
        let start = self.position;
        let inner = match self.eat("template") {
            true => Some(self.restoring_scope(Self::template_parameters)?),
            false => None,
        };
        let after_name = self.ahead(1 + usize::from(self.is_identifier_ahead(1)));
        let is_type = matches!(self.text(), "typename" | "class")
            && matches!(after_name, "," | ">" | "=" | "...");
        let (is_pack, name, meaning, kind) = if is_type {
            self.position += 1;
            let meaning = Meaning::Type { is_template: inner.is_some() };
            let kind = inner.map_or(TemplateParameterKind::Type, TemplateParameterKind::Template);
            (self.eat("..."), self.eat_identifier(), meaning, kind)
        } else if inner.is_some() {
            return Err(self.expected("`class` or `typename`"));
        } else {
            let Parameter { is_pack, name, ty, .. } = self.lone_parameter()?;
            (is_pack, name, Meaning::Value { is_template: false }, TemplateParameterKind::Value(ty))
        };
        let default = if self.eat("=") { Some(self.template_argument()?) } else { None };
        if let Some(name) = &name {
            self.scopes.declare_template_parameter(name, meaning);
        }
        Ok(TemplateParameter { name, kind, default, is_pack, span: self.span_from(start) })
    }
}
