//! A file's functions and constants, and calling them.

use super::{ENGINE, Outcome, meter};
use rhai::{AST, Caches, Dynamic, EvalAltResult, EvalContext, GlobalRuntimeState, Map, Scope};
use std::sync::{Arc, Mutex, PoisonError};

/// The constants at the top of a file, as the tag of a call holds them.
#[derive(Clone, Default)]
struct Constants(Arc<Map>);

#[derive(Default)]
pub(in crate::scripts) struct Program {
    ast: AST,
    constants: Constants,
    /// Those that are not in use. Worlds on several threads share a program.
    sessions: Mutex<Vec<Session>>,
}

/// What the interpreter keeps from one call to the next, which spares it looking functions up again.
pub(in crate::scripts) struct Session(Box<(GlobalRuntimeState, Caches, Scope<'static>)>);

impl Program {
    pub(in crate::scripts) fn new(ast: AST, constants: Map) -> Self {
        Self { ast, constants: Constants(Arc::new(constants)), sessions: Mutex::default() }
    }

    pub(in crate::scripts) fn open(&self) -> Session {
        let idle = self.sessions.lock().unwrap_or_else(PoisonError::into_inner).pop();
        idle.unwrap_or_else(|| {
            let mut global = ENGINE.new_global_runtime_state();
            global.lib.push(self.ast.shared_lib().clone());
            global.source = self.ast.source().map(Into::into);
            global.tag = Dynamic::from(self.constants.clone());
            Session(Box::new((global, Caches::new(), Scope::new())))
        })
    }

    /// Takes back what `open` gave.
    pub(in crate::scripts) fn close(&self, session: Session) {
        self.sessions.lock().unwrap_or_else(PoisonError::into_inner).push(session);
    }
}

impl Session {
    /// Calls the function `name` on the first of `values`, with the others.
    #[inline]
    pub(in crate::scripts) fn call(
        &mut self,
        name: &str,
        values: &mut [&mut Dynamic],
    ) -> Outcome<Dynamic> {
        let (global, caches, scope) = &mut *self.0;
        let mut cx = EvalContext::new(&ENGINE, global, caches, scope, None);
        cx.call_fn_raw(name, true, true, values).or_else(|error| match *error {
            EvalAltResult::Exit(value, _) => Ok(value),
            _ => Err(error),
        })
    }
}

/// The constant `name` of the file whose function is running.
pub(super) fn constant(name: &str, cx: &EvalContext) -> Outcome<Option<Dynamic>> {
    let value = cx.tag().read_lock::<Constants>().and_then(|all| all.0.get(name).cloned());
    value.map(|value| meter::charge_copy(&value).map(|()| value)).transpose()
}
