//! The mistakes that show in a script's functions before they run.
//!
//! Each is also refused at run time, where a name that is put together from strings shows.

use super::engine::FUNCTIONS;
use super::fault::hint;
use super::library::{Member, Script};
use super::manifest::Sheet;
use crate::base::order;
use rhai::{AST, ASTNode, Expr, FnCallExpr, Position, ScriptFuncDef, Stmt};
use std::collections::HashSet;

/// Where the name of `function` is.
pub(super) fn start(sheet: &Sheet, function: &ScriptFuncDef) -> usize {
    let body = sheet.offset(function.body.start_position());
    let keyword = sheet.text[..body].rfind(&format!("fn {}", function.name));
    keyword.map_or(body, |at| at + "fn ".len())
}

/// `entries` are the names of the functions that the world calls.
pub(super) fn check(sheet: &mut Sheet, script: &Script, ast: &AST, entries: &[String]) {
    let mut functions: Vec<_> = ast.iter_fn_def().collect();
    order::sort_by_key(&mut functions, |function| function.body.start_position());
    let mut lint = Lint { sheet, script, ast, own: entries.to_vec() };

    // In any other function, `this` is whatever it was called on.
    let mut done = 0;
    while let Some(name) = lint.own.get(done).cloned() {
        done += 1;
        walk(ast, &name, &mut |node| lint.this(node));
    }
    let mut called = HashSet::new();
    for function in &functions {
        walk(ast, &function.name, &mut |node| {
            called.extend(as_call(node).map(|(call, ..)| call.name.clone()));
            lint.call(node);
        });
    }
    for function in functions {
        let name = function.name.as_str();
        if entries.iter().any(|entry| entry == name) {
            continue;
        }
        let remedy = match (script.is_behavior, name) {
            (true, _) if name.starts_with("on_") => "add its event under `on`",
            (true, _) if name.starts_with("intercept_") => "add its event under `intercepts`",
            (false, "update") => "an Attribute is never updated, so move it to a Behavior",
            (false, _) if name.starts_with("on_") => "move it to a Behavior",
            _ => continue,
        };
        if !called.contains(&function.name) {
            let at = start(lint.sheet, function);
            lint.sheet.report(at, format!("`{name}` would never run; {remedy}"));
        }
    }
}

/// Visits each node of the functions called `name`.
fn walk(ast: &AST, name: &str, visit: &mut dyn FnMut(&ASTNode)) {
    // `clone_functions_only_filtered` keeps them all.
    ast.clone().retain_functions(|_, _, other, _| other == name).walk(&mut |path| {
        path.last().into_iter().for_each(&mut *visit);
        true
    });
}

/// A call, where it is, and how many of its arguments stand before a dot.
fn as_call<'a>(node: &ASTNode<'a>) -> Option<(&'a FnCallExpr, Position, usize)> {
    match node {
        ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at)) => {
            Some((call, *at, 0))
        }
        ASTNode::Expr(Expr::MethodCall(call, at)) => Some((call, *at, 1)),
        _ => None,
    }
}

/// What comes right after `this`, if `chain` starts with it.
fn after_this(chain: &Expr) -> Option<&Expr> {
    let (Expr::Dot(link, ..) | Expr::Index(link, ..)) = chain else { return None };
    match (&link.lhs, &link.rhs) {
        (Expr::ThisPtr(_), Expr::Dot(next, ..) | Expr::Index(next, ..))
            if matches!(chain, Expr::Dot(..)) =>
        {
            Some(&next.lhs)
        }
        (Expr::ThisPtr(_), next) => Some(next),
        _ => None,
    }
}

struct Lint<'a, 's> {
    sheet: &'a mut Sheet<'s>,
    script: &'a Script,
    /// Its functions, as they are written.
    ast: &'a AST,
    /// The functions whose `this` is the script's own.
    own: Vec<String>,
}

impl Lint<'_, '_> {
    fn report(&mut self, at: Position, message: String) {
        self.sheet.report(self.sheet.offset(at), message);
    }

    fn is_full(&self) -> bool {
        self.sheet.problems.len() >= ecs_format::limit::PROBLEMS
    }

    fn this(&mut self, node: &ASTNode) {
        let script = self.script;
        let (chain, assigned) = match node {
            _ if self.is_full() => return,
            ASTNode::Stmt(Stmt::Assignment(assignment)) => (&assignment.1.lhs, true),
            ASTNode::Expr(chain) => (*chain, false),
            _ => return,
        };
        let (field, at) = match after_this(chain) {
            Some(Expr::Property(property, at)) => (property.2.as_str(), *at),
            Some(Expr::StringConstant(key, at)) => (key.as_str(), *at),
            Some(Expr::MethodCall(call, _))
                if !self.own.iter().any(|own| call.name == *own)
                    && self.ast.iter_fn_def().any(|function| function.name == call.name) =>
            {
                return self.own.push(call.name.to_string());
            }
            _ => return,
        };
        match script.members.iter().find(|member| *member.0 == *field) {
            None if !assigned && script.is_behavior => self.report(at, script.undeclared(field)),
            None if !assigned => {
                let help = hint(field, script.shape.names());
                self.report(at, format!("`{}` has no field `{field}`{help}", script.name));
            }
            Some(&(_, Member::Access(entry))) if assigned && !script.access[entry].writes => {
                self.report(at, script.only_reads(&script.access[entry]));
            }
            _ => {}
        }
    }

    fn call(&mut self, node: &ASTNode) {
        let Some((call, at, before_dot)) = as_call(node).filter(|_| !self.is_full()) else {
            return;
        };
        let (script, name) = (self.script, call.name.as_str());
        let ast = self.ast;
        let defined = || ast.iter_fn_def().map(|function| function.name.as_str());
        if call.op_token.is_some() || defined().any(|own| own == name) {
            return;
        }
        // After a dot, the name may be that of a function kept in a map.
        if !FUNCTIONS.contains(name) && before_dot == 0 {
            let mut known: Vec<_> = defined().chain(FUNCTIONS.iter().map(String::as_str)).collect();
            order::sort(&mut known);
            return self.report(
                at,
                format!("there is no function `{name}`{}", hint(name, known.into_iter())),
            );
        }
        let literal = |place: usize| match call.args.get(place.checked_sub(before_dot)?)? {
            Expr::StringConstant(text, _) => Some(text.as_str()),
            _ => None,
        };
        let declared = |key, place| literal(place).map(|name| script.declared(key, name).map(drop));
        let verdict = match name {
            "post" => declared("posts", 0),
            "send" | "post_after" | "post_every" => declared("posts", 1),
            "send_after" | "send_every" => declared("posts", 2),
            "peek" => declared("peeks", 1),
            // These came later than the functions that a game may keep in its maps under such names.
            "link" | "unlink" if before_dot == 0 => declared("links", 2),
            "unlink_all" if before_dot == 0 => declared("links", 1),
            "targets" | "sources" | "linked" if before_dot == 0 => declared("peeks", 1),
            "within" | "nearest" | "find" if before_dot == 0 => declared("peeks", 0),
            "set_enabled" if before_dot == 0 => Some(script.may("disables")),
            "spawn_child" if before_dot == 0 => literal(1).map(|name| script.may_spawn(name)),
            "others" => declared("peeks", 0),
            // Arrays, maps and strings have methods of these names.
            "insert" | "remove" if before_dot == 0 => declared("inserts", 1),
            "spawn" => literal(0).map(|name| script.may_spawn(name)),
            "apply" => literal(1).map(|name| script.may_spawn(name)),
            "despawn" => Some(script.may("despawns")),
            "set_parent" | "remove_parent" => Some(script.may("parents")),
            _ => None,
        };
        if let Some(Err(message)) = verdict {
            self.report(at, message);
        }
    }
}
