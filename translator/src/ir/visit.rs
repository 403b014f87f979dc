//! Walks over the IR. Children come in the order in which they are written.

use super::{Block, Callee, Expr, ExprKind, LoopKind, Stmt, StmtKind};

/// A direct child of a statement or an expression.
pub enum Child<'a> {
    Expr(&'a Expr),
    /// A statement list that is a scope: a block's, or a `for` loop's `initial`.
    Statements(&'a [Stmt]),
}

pub enum ChildMut<'a> {
    Expr(&'a mut Expr),
    Statements(&'a mut Vec<Stmt>),
}

macro_rules! children {
    ($name:ident, $child:ident $(, $mutable:tt)?) => {
        impl Expr {
            pub fn $name<'a>(&'a $($mutable)? self, visit: &mut dyn FnMut($child<'a>)) {
                use ExprKind::*;
                let mut expr = |child| visit($child::Expr(child));
                match & $($mutable)? self.kind {
                    Integer(..) | Float(..) | Bool(_) | Null | String(_) | Enumerator(..)
                    | Function(_) | Local(_) | Global(_) | Zero | Uninitialized | SizeOf(_)
                    | AlignOf(_) | OffsetOf(..) => {}
                    Deref(a) | Field(a, _) | Temporary(a) | Load(a) | Move(a) | AddressOf(a)
                    | Decay(a) | Convert(a) | Unary(_, a) | Step(_, a) | Repeat(a) | Union(_, a)
                    | Delete { pointer: a, .. } => expr(& $($mutable)? **a),
                    Index(a, b) | Binary(_, a, b) | PointerOffset(_, a, b) | PointerDifference(a, b)
                    | Comma(a, b) | Assign(a, b) | CompoundAssign(_, a, b) => {
                        expr(a);
                        expr(b);
                    }
                    Conditional(a, b, c) => {
                        expr(a);
                        expr(b);
                        expr(c);
                    }
                    Call(callee, arguments) => {
                        if let Callee::Indirect(pointer) = callee {
                            expr(pointer);
                        }
                        arguments.into_iter().for_each(expr);
                    }
                    Launch(launch) => {
                        let super::Launch { kernel, grid, block, shared_bytes, stream, arguments } =
                            & $($mutable)? **launch;
                        if let Callee::Indirect(pointer) = kernel {
                            expr(pointer);
                        }
                        let shape = [grid, block].into_iter().chain(shared_bytes).chain(stream);
                        shape.chain(arguments).for_each(expr);
                    }
                    Aggregate(elements) => elements.into_iter().for_each(expr),
                    New { count, value } => {
                        if let Some(count) = count {
                            expr(count);
                        }
                        expr(value);
                    }
                    Block(block, value) => {
                        visit($child::Statements(& $($mutable)? block.statements));
                        if let Some(value) = value {
                            visit($child::Expr(value));
                        }
                    }
                }
            }
        }

        impl Stmt {
            pub fn $name<'a>(&'a $($mutable)? self, visit: &mut dyn FnMut($child<'a>)) {
                use StmtKind::*;
                let block = |block: &'a $($mutable)? super::Block| $child::Statements(& $($mutable)? block.statements);
                match & $($mutable)? self.kind {
                    Static(_) | Break(_) | Continue(_) | Return(None) | Case(_) | Label(_) | Goto(_) => {}
                    Let(_, value) | LetVariableArray(_, value) | Expr(value) | Return(Some(value)) => {
                        visit($child::Expr(value))
                    }
                    Block(body) | Labeled(_, body) => visit(block(body)),
                    If(condition, then, otherwise) => {
                        visit($child::Expr(condition));
                        visit(block(then));
                        otherwise.into_iter().map(block).for_each(visit);
                    }
                    Switch(_, value, body) => {
                        visit($child::Expr(value));
                        visit(block(body));
                    }
                    Match(value, arms) => {
                        visit($child::Expr(value));
                        arms.into_iter().for_each(|arm| visit(block(& $($mutable)? arm.body)));
                    }
                    Loop(repeated) => {
                        let super::Loop { kind, body, .. } = & $($mutable)? **repeated;
                        match kind {
                            LoopKind::For { initial, condition, step } => {
                                visit($child::Statements(initial));
                                condition.into_iter().chain(step).for_each(|part| visit($child::Expr(part)));
                            }
                            LoopKind::DoWhile(condition) => {
                                visit(block(body));
                                return visit($child::Expr(condition));
                            }
                            LoopKind::Each(_, range) => visit($child::Expr(range)),
                            LoopKind::Counted(range) => {
                                visit($child::Expr(& $($mutable)? range.start));
                                visit($child::Expr(& $($mutable)? range.end));
                                if let Some(stride) = & $($mutable)? range.stride {
                                    visit($child::Expr(stride));
                                }
                            }
                        }
                        visit(block(body));
                    }
                }
            }
        }
    };
}

children!(children, Child);
children!(children_mut, ChildMut, mut);

/// Something that a walk meets.
#[derive(Clone, Copy)]
pub enum Node<'a> {
    Expr(&'a Expr),
    Stmt(&'a Stmt),
}

impl<'a> Child<'a> {
    /// Visits every statement and expression, parents first.
    pub fn walk(self, visit: &mut dyn FnMut(Node<'a>)) {
        match self {
            Child::Expr(expr) => {
                visit(Node::Expr(expr));
                expr.children(&mut |child| child.walk(visit));
            }
            Child::Statements(statements) => statements.iter().for_each(|each| each.walk(visit)),
        }
    }
}

impl ChildMut<'_> {
    /// Visits every expression, children first.
    pub fn rewrite_exprs(self, visit: &mut dyn FnMut(&mut Expr)) {
        match self {
            ChildMut::Expr(expr) => {
                expr.children_mut(&mut |child| child.rewrite_exprs(visit));
                visit(expr);
            }
            ChildMut::Statements(statements) => {
                for statement in statements {
                    statement.children_mut(&mut |child| child.rewrite_exprs(visit));
                }
            }
        }
    }

    /// Visits every statement list, inner ones first.
    pub fn rewrite_scopes(self, visit: &mut dyn FnMut(&mut Vec<Stmt>)) {
        match self {
            ChildMut::Expr(expr) => expr.children_mut(&mut |child| child.rewrite_scopes(visit)),
            ChildMut::Statements(statements) => {
                for statement in statements.iter_mut() {
                    statement.children_mut(&mut |child| child.rewrite_scopes(visit));
                }
                visit(statements);
            }
        }
    }
}

impl Expr {
    /// Visits this expression and all that are within it, parents first.
    pub fn walk_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        Child::Expr(self).walk(&mut |node| {
            if let Node::Expr(expr) = node {
                visit(expr);
            }
        });
    }

    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        let mut found = false;
        self.walk_exprs(&mut |expr| found = found || test(expr));
        found
    }

    pub fn rewrite_exprs(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        ChildMut::Expr(self).rewrite_exprs(visit);
    }
}

impl Stmt {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        visit(Node::Stmt(self));
        self.children(&mut |child| child.walk(visit));
    }
}

impl Block {
    pub fn walk<'a>(&'a self, visit: &mut dyn FnMut(Node<'a>)) {
        Child::Statements(&self.statements).walk(visit);
    }

    pub fn walk_exprs<'a>(&'a self, visit: &mut dyn FnMut(&'a Expr)) {
        self.walk(&mut |node| {
            if let Node::Expr(expr) = node {
                visit(expr);
            }
        });
    }

    pub fn walk_statements<'a>(&'a self, visit: &mut dyn FnMut(&'a Stmt)) {
        self.walk(&mut |node| {
            if let Node::Stmt(statement) = node {
                visit(statement);
            }
        });
    }

    pub fn rewrite_exprs(&mut self, visit: &mut dyn FnMut(&mut Expr)) {
        ChildMut::Statements(&mut self.statements).rewrite_exprs(visit);
    }

    pub fn rewrite_scopes(&mut self, visit: &mut dyn FnMut(&mut Vec<Stmt>)) {
        ChildMut::Statements(&mut self.statements).rewrite_scopes(visit);
    }
}
