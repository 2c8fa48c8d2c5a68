//! The constants in types: the lengths of arrays, and generic arguments in braces.
//!
//! They may be any expression, and syn reads all of those only with its feature `full`, which would add
//! a tenth to a game's first build. One that it cannot read is wrapped in a macro that expands to it.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::quote;

/// `tokens` with each such constant wrapped, or `None` if there is none.
pub fn wrapped(tokens: &TokenStream) -> Option<TokenStream> {
    let mut tokens: Vec<_> = tokens.clone().into_iter().collect();
    let mut any = false;
    for at in 0..tokens.len() {
        let TokenTree::Group(old) = &tokens[at] else { continue };
        let (before, after) = (tokens[..at].last(), tokens.get(at + 1));
        let inside = match old.delimiter() {
            // What a macro or an attribute is given is not a type.
            _ if is_one_of(before, "!#") => None,
            Delimiter::Brace if is_one_of(before, "<,=") && is_one_of(after, ">,") => {
                unreadable(old.stream())
            }
            Delimiter::Bracket => array(old).or_else(|| wrapped(&old.stream())),
            _ => wrapped(&old.stream()),
        };
        if let Some(inside) = inside {
            let mut new = Group::new(old.delimiter(), inside);
            new.set_span(old.span());
            (tokens[at], any) = (new.into(), true);
        }
    }
    any.then(|| tokens.into_iter().collect())
}

fn is_one_of(token: Option<&TokenTree>, marks: &str) -> bool {
    matches!(token, Some(TokenTree::Punct(mark)) if marks.contains(mark.as_char()))
}

/// The inside of `brackets`, if they are an array with such a length.
fn array(brackets: &Group) -> Option<TokenStream> {
    let mut tokens = brackets.stream().into_iter();
    let item: TokenStream = tokens.by_ref().take_while(|it| !is_one_of(Some(it), ";")).collect();
    let length = unreadable(tokens.collect())?;
    let item = wrapped(&item).unwrap_or(item);
    Some(quote!(#item; #length))
}

/// `constant` in the macro, if it needs that.
fn unreadable(constant: TokenStream) -> Option<TokenStream> {
    let is_read = constant.is_empty() || syn::parse2::<syn::Expr>(constant.clone()).is_ok();
    (!is_read).then(|| quote!(::core::cfg_select! { _ => { { #constant } } }))
}
