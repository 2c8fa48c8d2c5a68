//! Adding to a script's text what lets the meter see it. Rhai has no hooks for this, and its functions
//! cannot be changed once they are parsed.
//!
//! - A unary `+`, which weighs its value, goes before each place where an array or a map may be copied.
//! - A variable is made at the start of each loop and function, so that even one which uses no other
//!   is sampled.

use crate::base::order;
use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, Stmt};
use std::ptr;

const GAUGE: &str = "let __gauge;";
/// Keeps the optimiser from taking away a loop that does nothing, which limits count like any other.
const KEEP: &str = "+();";
/// A literal with more items than this is weighed, since the optimiser makes it one step.
const SHORT_LITERAL: usize = 16;

/// `text`, whose unoptimised tree is `ast`, with those additions on the same lines.
pub(in crate::scripts) fn instrument(text: &str, ast: &AST) -> String {
    let (mut blocks, mut copies, mut idle) = (Vec::new(), Vec::new(), Vec::new());
    // The world calls `update` most, and a call of it from anywhere else comes through another one.
    let functions =
        ast.iter_fn_def().filter(|it| it.name != "update" && rhai::is_valid_identifier(&it.name));
    blocks.extend(functions.map(|function| function.body.start_position()));
    ast.walk(&mut |path| {
        match path {
            [.., ASTNode::Stmt(Stmt::While(it, ..) | Stmt::Do(it, ..))] => {
                blocks.push(it.body.position())
            }
            [.., ASTNode::Stmt(Stmt::For(it, ..))] => {
                blocks.push(it.2.body.position());
                idle.extend(it.2.body.iter().all(Stmt::is_pure).then(|| it.2.body.position()));
            }
            [.., parent, ASTNode::Expr(value)]
                if may_be_large(value) && copies_it(parent, value, ast) =>
            {
                copies.push(value.start_position());
            }
            _ => {}
        }
        true
    });
    let [blocks, copies, idle] = [blocks, copies, idle].map(|mut places: Vec<Position>| {
        order::sort(&mut places);
        places
    });
    let mut added = String::new();
    for (line, number) in text.split_inclusive('\n').zip(1..=u16::MAX) {
        let mut columns = 1..=u16::MAX;
        for letter in line.chars() {
            let at = columns.next().map_or(Position::NONE, |column| Position::new(number, column));
            if copies.binary_search(&at).is_ok() {
                added.push_str(" +");
            }
            added.push(letter);
            if letter == '{' && blocks.binary_search(&at).is_ok() {
                added.push_str(GAUGE);
                added.push_str(if idle.binary_search(&at).is_ok() { KEEP } else { "" });
            }
        }
    }
    added
}

/// Whether `value` is a copy of something that is there already.
fn may_be_large(value: &Expr) -> bool {
    fn ends_in_call(chain: &Expr) -> bool {
        match chain {
            Expr::Dot(link, ..) => ends_in_call(&link.rhs),
            Expr::Index(link, ..) => matches!(link.rhs, Expr::Dot(..)) && ends_in_call(&link.rhs),
            other => matches!(other, Expr::MethodCall(..)),
        }
    }

    match value {
        Expr::Variable(..) | Expr::ThisPtr(_) => true,
        Expr::Array(items, _) => items.len() > SHORT_LITERAL,
        Expr::Map(map, _) => map.0.len() > SHORT_LITERAL,
        Expr::Dot(..) | Expr::Index(..) => !ends_in_call(value),
        _ => false,
    }
}

/// Whether `parent` takes `value` whole, rather than a part of it or only as a number.
fn copies_it(parent: &ASTNode, value: &Expr, ast: &AST) -> bool {
    match parent {
        ASTNode::Stmt(Stmt::Assignment(it)) => {
            ptr::eq(&it.1.rhs, value) && !it.0.is_op_assignment()
        }
        ASTNode::Stmt(Stmt::FnCall(call, _)) | ASTNode::Expr(Expr::FnCall(call, _)) => {
            copies_argument(call, value, ast)
        }
        ASTNode::Stmt(Stmt::If(..) | Stmt::While(..) | Stmt::Do(..))
        | ASTNode::Expr(Expr::Dot(..) | Expr::Index(..) | Expr::And(..) | Expr::Or(..)) => false,
        _ => true,
    }
}

fn copies_argument(call: &FnCallExpr, value: &Expr, ast: &AST) -> bool {
    if call.op_token.is_some() {
        // Any two values can be compared. The other operators weigh their own operands, or fail.
        let is_number =
            |it: &Expr| matches!(it, Expr::IntegerConstant(..) | Expr::FloatConstant(..));
        return matches!(&*call.name, "==" | "!=") && !call.args.iter().any(is_number);
    }
    // A function of the engine borrows a variable that is its first argument.
    let is_borrowed =
        ptr::eq(&call.args[0], value) && matches!(value, Expr::Variable(..) | Expr::ThisPtr(_));
    !is_borrowed || ast.iter_fn_def().any(|function| function.name == call.name)
}
