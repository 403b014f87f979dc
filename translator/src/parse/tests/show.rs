//! Prints a tree with every grouping explicit, so that a test can state its shape in one line.

use crate::parse::ast::*;

pub trait Show {
    fn show(&self) -> String;
}

impl<T: Show> Show for [T] {
    fn show(&self) -> String {
        self.iter().map(Show::show).collect::<Vec<_>>().join(", ")
    }
}

impl<T: Show> Show for Option<T> {
    fn show(&self) -> String {
        self.as_ref().map_or("_".to_owned(), Show::show)
    }
}

impl<T: Show> Show for Box<T> {
    fn show(&self) -> String {
        (**self).show()
    }
}

fn flags(words: &[(bool, &str)]) -> String {
    words.iter().filter(|(is_set, _)| *is_set).map(|(_, word)| format!("{word} ")).collect()
}

fn prefixed(prefix: &str, value: &Option<impl Show>) -> String {
    value.as_ref().map_or(String::new(), |value| format!("{prefix}{}", value.show()))
}

impl Show for QualifiedName {
    fn show(&self) -> String {
        let segments = self.qualifiers.iter().chain([&self.last]).map(|segment| {
            let name = match &segment.kind {
                NameKind::Identifier(name) => name.to_string(),
                NameKind::Destructor(name) => format!("~{name}"),
                NameKind::Operator(operator) => format!("operator {operator:?}"),
                NameKind::Conversion(ty) => format!("operator {}", ty.show()),
                NameKind::LiteralOperator(suffix) => format!("operator\"\"{suffix}"),
                NameKind::Decltype(value) => format!("decltype({})", value.show()),
            };
            name + &segment
                .arguments
                .as_ref()
                .map_or(String::new(), |list| format!("<{}>", list.show()))
        });
        flags(&[(self.is_global, "::")]).trim().to_owned()
            + &segments.collect::<Vec<_>>().join("::")
    }
}

impl Show for TemplateArgument {
    fn show(&self) -> String {
        match self {
            Self::Type(ty) => format!("type {}", ty.show()),
            Self::Expression(value) => value.show(),
            Self::Name(name) => name.show(),
            Self::PackExpansion(pattern) => format!("{}...", pattern.show()),
        }
    }
}

impl Show for Qualifiers {
    fn show(&self) -> String {
        flags(&[
            (self.is_const, "const"),
            (self.is_volatile, "volatile"),
            (self.is_restrict, "restrict"),
        ])
    }
}

impl Show for Type {
    fn show(&self) -> String {
        let kind = match &self.kind {
            TypeKind::Builtin(builtin) => format!("{builtin:?}"),
            TypeKind::Named(name) => name.show(),
            TypeKind::Elaborated(_, name) => format!("tag {}", name.show()),
            TypeKind::Class(class) => class.show(),
            TypeKind::Enum(enumeration) => enumeration.show(),
            TypeKind::Auto => "auto".to_owned(),
            TypeKind::DecltypeAuto => "decltype(auto)".to_owned(),
            TypeKind::Decltype(value) => format!("decltype({})", value.show()),
            TypeKind::Typeof(value) => format!("typeof({})", value.show()),
            TypeKind::Pointer(pointee) => format!("*{}", pointee.show()),
            TypeKind::LvalueReference(referent) => format!("&{}", referent.show()),
            TypeKind::RvalueReference(referent) => format!("&&{}", referent.show()),
            TypeKind::MemberPointer { class, pointee } => {
                format!("{}::*{}", class.show(), pointee.show())
            }
            TypeKind::Array { element, length } => {
                format!("[{}; {}]", element.show(), length.show())
            }
            TypeKind::Function(signature) => format!("fn{}", signature.show()),
        };
        self.qualifiers.show() + &kind
    }
}

impl Show for FunctionType {
    fn show(&self) -> String {
        let rest = if self.is_variadic { " ..." } else { "" };
        format!(
            "({}{rest}) {}-> {}",
            self.parameters.show(),
            self.qualifiers.show(),
            self.result.show()
        )
    }
}

impl Show for Parameter {
    fn show(&self) -> String {
        let name = self.name.as_ref().map_or(String::new(), |name| format!("{name}: "));
        format!(
            "{}{name}{}{}",
            flags(&[(self.is_pack, "pack")]),
            self.ty.show(),
            prefixed(" = ", &self.default)
        )
    }
}

impl Show for Literal {
    fn show(&self) -> String {
        match self {
            Self::Bool(value) => value.to_string(),
            Self::Nullptr => "nullptr".to_owned(),
            Self::Integer(integer) => integer.value.to_string(),
            Self::Float(float) => format!("{:?}", float.value),
            Self::Character { value, .. } => format!("char {value}"),
            Self::String { bytes, .. } => format!("\"{}\"", bytes.escape_ascii()),
            Self::UserDefined { literal, suffix } => format!("{} {suffix}", literal.show()),
        }
    }
}

impl Show for Expression {
    fn show(&self) -> String {
        use ExpressionKind::*;
        match &self.kind {
            Literal(literal) => literal.show(),
            Name(name) => name.show(),
            This => "this".to_owned(),
            Parenthesized(inner) => format!("({})", inner.show()),
            Macro { role: crate::preprocess::MacroRole::Object, name, inner, .. } => {
                format!("{name}!({})", inner.show())
            }
            Macro { inner, .. } => inner.show(),
            Unary(operator, operand) => format!("{operator:?}({})", operand.show()),
            Binary(operator, left, right) => {
                format!("{operator:?}({}, {})", left.show(), right.show())
            }
            Assign { operator, target, value } => {
                let operator = operator.map_or(String::new(), |operator| format!("{operator:?}"));
                format!("{operator}Assign({}, {})", target.show(), value.show())
            }
            Conditional { condition, then, otherwise } => {
                format!("Select({}, {}, {})", condition.show(), then.show(), otherwise.show())
            }
            Call { callee, arguments } => format!("Call({}; {})", callee.show(), arguments.show()),
            Launch { callee, configuration, arguments } => {
                format!("Launch({}; {}; {})", callee.show(), configuration.show(), arguments.show())
            }
            Index { base, index } => format!("Index({}, {})", base.show(), index.show()),
            Member { object, is_arrow, member } => {
                format!(
                    "{}({}, {})",
                    if *is_arrow { "Arrow" } else { "Dot" },
                    object.show(),
                    member.show()
                )
            }
            Cast { kind, ty, operand } => {
                format!("{kind:?}Cast({}, {})", ty.show(), operand.show())
            }
            Construct { ty, initializer } => {
                format!("Construct {}{}", ty.show(), initializer.show())
            }
            CompoundLiteral { ty, list } => format!("Compound {}{}", ty.show(), list.show()),
            Braced(list) => list.show(),
            SizeOfType(ty) => format!("SizeOfType({})", ty.show()),
            SizeOfExpression(operand) => format!("SizeOf({})", operand.show()),
            SizeOfPack(name) => format!("SizeOfPack({name})"),
            AlignOfType(ty) => format!("AlignOfType({})", ty.show()),
            AlignOfExpression(operand) => format!("AlignOf({})", operand.show()),
            OffsetOf { ty, path } => format!("OffsetOf({}; {})", ty.show(), path.show()),
            VaArg { list, ty } => format!("VaArg({}, {})", list.show(), ty.show()),
            TypeTrait { name, arguments } => format!("{name}({})", arguments.show()),
            TypeIdOfType(ty) => format!("TypeIdOfType({})", ty.show()),
            TypeIdOfExpression(operand) => format!("TypeId({})", operand.show()),
            Noexcept(operand) => format!("Noexcept({})", operand.show()),
            New(new) => {
                let (placement, initializer) = (new.placement.show(), new.initializer.show());
                format!("New({placement}; {}; {}; {initializer})", new.ty.show(), new.count.show())
            }
            Delete { is_array, operand, .. } => {
                format!("Delete{}({})", if *is_array { "[]" } else { "" }, operand.show())
            }
            Throw(value) => format!("Throw({})", value.show()),
            Lambda(lambda) => {
                let captures = lambda.default_capture.iter().map(|mode| format!("{mode:?}"));
                let captures: Vec<_> =
                    captures.chain(lambda.captures.iter().map(Show::show)).collect();
                let head = lambda.attributes.show() + &flags(&[(lambda.is_mutable, "mutable")]);
                format!(
                    "{head}[{}]{} {}",
                    captures.join(", "),
                    lambda.signature.show(),
                    lambda.body.show()
                )
            }
            Statements(block) => format!("Statements{}", block.show()),
            PackExpansion(pattern) => format!("Expand({})", pattern.show()),
            Fold { operator, left, right, .. } => {
                format!("Fold{operator:?}({}, {})", left.show(), right.show())
            }
        }
    }
}

impl Show for Capture {
    fn show(&self) -> String {
        format!(
            "{:?} {}{}",
            self.mode,
            self.name.as_deref().unwrap_or("this"),
            prefixed(" = ", &self.initializer)
        )
    }
}

impl Show for Designator {
    fn show(&self) -> String {
        match self {
            Self::Field(name, _) => format!(".{name}"),
            Self::Index(index) => format!("[{}]", index.show()),
        }
    }
}

impl Show for Element {
    fn show(&self) -> String {
        let designators: String = self.designators.iter().map(Show::show).collect();
        format!(
            "{designators}{}{}",
            if designators.is_empty() { "" } else { " = " },
            self.value.show()
        )
    }
}

impl Show for BracedList {
    fn show(&self) -> String {
        format!("{{{}}}", self.elements.show())
    }
}

impl Show for Initializer {
    fn show(&self) -> String {
        match self {
            Self::Equals(value) => format!("= {}", value.show()),
            Self::Parenthesized(arguments, _) => format!("({})", arguments.show()),
            Self::Braced(list) => list.show(),
        }
    }
}

impl Show for Block {
    fn show(&self) -> String {
        format!("{{{}}}", self.statements.iter().map(Show::show).collect::<Vec<_>>().join("; "))
    }
}

impl Show for Condition {
    fn show(&self) -> String {
        match self {
            Self::Expression(value) => value.show(),
            Self::Variable(variable) => variable.show(),
        }
    }
}

impl Show for Unroll {
    fn show(&self) -> String {
        format!("{:?}", self.count)
    }
}

impl Show for AsmOperand {
    fn show(&self) -> String {
        format!("{} {}", self.constraint, self.value.show())
    }
}

impl Show for Handler {
    fn show(&self) -> String {
        format!("catch ({}) {}", self.parameter.show(), self.body.show())
    }
}

impl Show for Statement {
    fn show(&self) -> String {
        use StatementKind::*;
        match &self.kind {
            Empty | Default | Break | Continue => format!("{:?}", self.kind),
            Expression(value) => value.show(),
            Declaration(declaration) => declaration.show(),
            Block(block) => block.show(),
            If { is_constexpr, initializer, condition, then, otherwise } => format!(
                "{}If({}; {}; {}; {})",
                flags(&[(*is_constexpr, "constexpr")]),
                initializer.show(),
                condition.show(),
                then.show(),
                otherwise.show()
            ),
            Switch { initializer, condition, body } => {
                format!("Switch({}; {}) {}", initializer.show(), condition.show(), body.show())
            }
            While { condition, body, .. } => format!("While({}) {}", condition.show(), body.show()),
            DoWhile { body, condition, .. } => {
                format!("Do {} While({})", body.show(), condition.show())
            }
            For { initializer, condition, step, body, unroll } => {
                let head = format!("{}; {}; {}", initializer.show(), condition.show(), step.show());
                format!("For({head}{}) {}", prefixed("; unroll ", unroll), body.show())
            }
            RangeFor { variable, range, body, .. } => {
                format!("For({} in {}) {}", variable.show(), range.show(), body.show())
            }
            Case { value, last } => format!("Case {}{}", value.show(), prefixed(" to ", last)),
            Label(name) => format!("Label {name}"),
            Goto(name) => format!("Goto {name}"),
            Return(value) => format!("Return {}", value.show()),
            Try { body, handlers } => format!("Try {} {}", body.show(), handlers.show()),
            Asm(asm) => format!(
                "Asm({}; {}; {}; {:?})",
                asm.template,
                asm.outputs.show(),
                asm.inputs.show(),
                asm.clobbers
            ),
            Pragma(text) => format!("Pragma {text}"),
        }
    }
}

impl Show for Attributes {
    fn show(&self) -> String {
        let mut text = flags(&[
            (self.is_global, "global"),
            (self.is_host, "host"),
            (self.is_device, "device"),
            (self.is_shared, "shared"),
            (self.is_constant, "constant"),
            (self.is_packed, "packed"),
        ]);
        for (name, values) in [("bounds", &self.launch_bounds), ("align", &self.alignments)] {
            text += &flags(&[(!values.is_empty(), &format!("{name}({})", values.show()))]);
        }
        text.extend(
            self.named.iter().map(|attribute| {
                format!("[{}:{}] ", attribute.name, attribute.arguments.join(","))
            }),
        );
        text
    }
}

impl Show for Specifiers {
    fn show(&self) -> String {
        flags(&[(self.is_static, "static"), (self.is_extern, "extern"), (self.is_friend, "friend")])
    }
}

impl Show for Variable {
    fn show(&self) -> String {
        let head = self.attributes.show() + &self.specifiers.show();
        let tail = prefixed(" bits ", &self.bit_width) + &prefixed(" ", &self.initializer);
        format!("{head}let {}: {}{tail}", self.name.show(), self.ty.show())
    }
}

impl Show for MemberInitializer {
    fn show(&self) -> String {
        self.name.show() + &self.initializer.show()
    }
}

impl Show for FunctionBody {
    fn show(&self) -> String {
        match self {
            Self::None => String::new(),
            Self::Defined { member_initializers, block } if member_initializers.is_empty() => {
                format!(" {}", block.show())
            }
            Self::Defined { member_initializers, block } => {
                format!(" : {} {}", member_initializers.show(), block.show())
            }
            Self::Error(diagnostic) => format!(" Error({})", diagnostic.message),
            other => format!(" {other:?}"),
        }
    }
}

impl Show for Base {
    fn show(&self) -> String {
        self.ty.show()
    }
}

impl Show for Class {
    fn show(&self) -> String {
        let pack = self.pack.map_or(String::new(), |pack| format!("pack({pack}) "));
        let bases =
            if self.bases.is_empty() { String::new() } else { format!(": {}", self.bases.show()) };
        let members = self
            .members
            .as_ref()
            .map_or(String::new(), |members| format!(" {{{}}}", members.show()));
        format!(
            "{pack}{}{:?} {}{bases}{members}",
            self.attributes.show(),
            self.key,
            self.name.show()
        )
    }
}

impl Show for Enumerator {
    fn show(&self) -> String {
        format!("{}{}{}", self.attributes.show(), self.name, prefixed(" = ", &self.value))
    }
}

impl Show for Enum {
    fn show(&self) -> String {
        let enumerators =
            self.enumerators.as_ref().map_or(String::new(), |list| format!(" {{{}}}", list.show()));
        format!(
            "{}Enum {}{}{enumerators}",
            self.attributes.show(),
            self.name.show(),
            prefixed(": ", &self.underlying)
        )
    }
}

impl Show for TemplateParameter {
    fn show(&self) -> String {
        let kind = match &self.kind {
            TemplateParameterKind::Type => String::new(),
            TemplateParameterKind::Value(ty) => format!(": {}", ty.show()),
            TemplateParameterKind::Template(parameters) => format!("<{}>", parameters.show()),
        };
        let name = self.name.as_deref().unwrap_or("_");
        format!(
            "{}{name}{kind}{}",
            flags(&[(self.is_pack, "pack")]),
            prefixed(" = ", &self.default)
        )
    }
}

impl Show for Declaration {
    fn show(&self) -> String {
        use DeclarationKind::*;
        let text = match &self.kind {
            Group(declarations) => format!("Group({})", declarations.show()),
            Variable(variable) => variable.show(),
            StructuredBinding(binding) => {
                let names: Vec<_> = binding.names.iter().map(|(name, _)| &**name).collect();
                format!(
                    "let [{}]: {}{}",
                    names.join(", "),
                    binding.ty.show(),
                    prefixed(" ", &binding.initializer)
                )
            }
            Function(function) => {
                let head = function.attributes.show() + &function.specifiers.show();
                let kind = if function.kind == FunctionKind::Ordinary {
                    "fn".to_owned()
                } else {
                    format!("{:?}", function.kind)
                };
                let bodies =
                    function.body.show() + &prefixed(" on the device", &function.device_body);
                format!(
                    "{head}{kind} {}{}{bodies}",
                    function.name.show(),
                    function.signature.show()
                )
            }
            Alias(alias) => {
                format!("{}type {} = {}", alias.attributes.show(), alias.name, alias.ty.show())
            }
            Class(class) => class.show(),
            Enum(enumeration) => enumeration.show(),
            Template(template) => {
                format!("template<{}> {}", template.parameters.show(), template.declaration.show())
            }
            ExplicitInstantiation { declaration, .. } => {
                format!("instantiate {}", declaration.show())
            }
            Namespace { name, declarations, .. } => {
                format!("namespace {} {{{}}}", name.as_deref().unwrap_or("_"), declarations.show())
            }
            NamespaceAlias { name, target } => format!("namespace {name} = {}", target.show()),
            UsingNamespace(name) => format!("using namespace {}", name.show()),
            Using(name) => format!("using {}", name.show()),
            UsingEach(name) => format!("using {}...", name.show()),
            DeductionGuide { parameters, result } => {
                format!("guide ({}) -> {}", parameters.show(), result.show())
            }
            Linkage { declarations, .. } => format!("linkage {{{}}}", declarations.show()),
            StaticAssert { condition, .. } => format!("assert {}", condition.show()),
            Access(access) => format!("{access:?}"),
            FriendType(ty) => format!("friend {}", ty.show()),
            Error { name, diagnostic } => {
                format!("Error({}: {})", name.as_deref().unwrap_or("_"), diagnostic.message)
            }
        };
        if self.reading == Reading::Both { text } else { format!("{:?} {text}", self.reading) }
    }
}
