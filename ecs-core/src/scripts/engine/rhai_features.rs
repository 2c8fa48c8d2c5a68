//! Refusing the features of Rhai that would take limits or errors away, and bearing with `no_optimize`.
//!
//! Cargo gives every user of Rhai in a program the features that any of them asks for.

use rhai::{AST, Dynamic, Engine, Position, Scope};

const _: () = assert!(
    size_of::<Position>() != 0,
    "scripts need the positions that Rhai's feature `no_position` takes away, for their limits and \
     errors; turn it off where `cargo tree -e features -i rhai` shows it"
);

#[diagnostic::on_unimplemented(
    message = "scripts need the limits that Rhai's feature `unchecked` takes away",
    note = "turn it off where `cargo tree -e features -i rhai` shows it"
)]
pub(super) trait Limited {}

/// Stands in for the methods that `unchecked` takes away, so that the one error is that above.
#[allow(dead_code, reason = "the engine's own methods come first")]
pub(super) trait Unchecked {
    fn on_progress(&mut self, _: impl Fn(u64) -> Option<Dynamic>) -> &mut Self
    where
        Self: Limited,
    {
        self
    }

    fn set_max_expr_depths(&mut self, _: usize, _: usize) -> &mut Self {
        self
    }

    fn set_max_array_size(&mut self, _: usize) -> &mut Self {
        self
    }

    fn set_max_call_levels(&mut self, _: usize) -> &mut Self {
        self
    }

    fn set_max_functions(&mut self, _: usize) -> &mut Self {
        self
    }

    fn set_max_map_size(&mut self, _: usize) -> &mut Self {
        self
    }

    fn set_max_string_size(&mut self, _: usize) -> &mut Self {
        self
    }

    fn set_max_variables(&mut self, _: usize) -> &mut Self {
        self
    }
}

impl Unchecked for Engine {}

/// Stands in for what `no_optimize` takes away. Rhai's own items come first, wherever they exist.
#[allow(dead_code)]
mod unoptimised {
    use super::{AST, Engine, Scope};

    pub enum OptimizationLevel {
        None,
        Simple,
    }

    pub trait Unoptimised {
        fn set_optimization_level(&mut self, _: OptimizationLevel) {}

        fn optimize_ast(&self, _: &Scope, ast: AST, _: OptimizationLevel) -> AST {
            ast
        }
    }

    impl Unoptimised for Engine {}
}

#[allow(unused_imports, reason = "either these names are used, or those of Rhai")]
use unoptimised::*;

#[allow(unused_imports, reason = "as above")]
pub(super) fn stop_optimising(engine: &mut Engine) {
    use rhai::*;
    engine.set_optimization_level(OptimizationLevel::None);
}

/// `ast` without what can never run, and with its constants worked out.
#[allow(unused_imports, reason = "as above")]
pub(in crate::scripts) fn simplified(engine: &Engine, ast: AST) -> AST {
    use rhai::*;
    engine.optimize_ast(&Scope::new(), ast, OptimizationLevel::Simple)
}
