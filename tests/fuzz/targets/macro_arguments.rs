//! No input makes a macro panic. An input is source text: `#[name(arguments)] item`.
#![no_main]
#![allow(dead_code, reason = "the entry points of the macro crate are left out")]
#![allow(unexpected_cfgs, reason = "so are its features")]

// A proc-macro crate cannot be linked, so its modules are compiled in.
extern crate proc_macro;

#[path = "../../../ecs-macros/src"]
mod source {
    pub mod check;
    pub mod codegen;
    pub mod expand;
    pub mod groups;
    pub mod model;
    pub mod names;
    pub mod parse;
}
use source::*;

use proc_macro2::{TokenStream, TokenTree};

fn inside(token: Option<TokenTree>) -> TokenStream {
    match token {
        Some(TokenTree::Group(group)) => group.stream(),
        _ => TokenStream::new(),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    // Recursion follows nesting, as it does in rustc, so depth is bounded through length.
    let Some(tokens) = text.parse::<TokenStream>().ok().filter(|_| text.len() <= 600) else {
        return;
    };
    expand::resume(tokens.clone());
    let mut tokens = tokens.into_iter();
    let args = inside(inside(tokens.nth(1)).into_iter().nth(1));
    let item: TokenStream = tokens.collect();
    for which in model::Macro::ALL {
        expand::Call::new(which, args.clone(), item.clone()).expand();
    }
});
