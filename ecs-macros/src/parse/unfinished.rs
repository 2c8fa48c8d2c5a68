//! An item with a field that is still being typed.
//!
//! rustc reports the syntax error itself, and then calls the macro all the same. The impls are made
//! from the fields that are whole, so that its error stays the only one.

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Attribute, DeriveInput, Field, Token, Variant};

/// `item` without the fields or variants that do not parse, if they are all that is wrong with it.
pub fn whole_part(item: &TokenStream) -> Option<TokenStream> {
    let mut tokens: Vec<_> = item.clone().into_iter().collect();
    let keyword =
        tokens.iter().position(|token| is_word(token, "struct") || is_word(token, "enum"))?;
    let (at, body) =
        tokens.iter().enumerate().skip(keyword).rev().find_map(|(at, token)| match token {
            TokenTree::Group(body) => Some((at, body)),
            _ => None,
        })?;
    let members = match body.delimiter() {
        _ if is_word(&tokens[keyword], "enum") => whole_members(body, Variant::parse),
        Delimiter::Brace => whole_members(body, Field::parse_named),
        _ => whole_members(body, Field::parse_unnamed),
    };
    tokens[at] = Group::new(body.delimiter(), members?).into();
    let whole: TokenStream = tokens.into_iter().collect();
    syn::parse2::<DeriveInput>(whole.clone()).is_ok().then_some(whole)
}

fn is_word(token: &TokenTree, word: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == word)
}

fn whole_members<T: ToTokens>(
    body: &Group,
    member: fn(ParseStream) -> syn::Result<T>,
) -> Option<TokenStream> {
    let members = |input: ParseStream| {
        let mut kept = TokenStream::new();
        while !input.is_empty() {
            let attempt = input.fork();
            if let Ok(member) = member(&attempt) {
                input.advance_to(&attempt);
                kept.extend(quote!(#member,));
            } else {
                while !input.is_empty() && !input.peek(Token![,]) {
                    input.parse::<TokenTree>()?;
                }
            }
            input.parse::<Option<Token![,]>>()?;
        }
        Ok(kept)
    };
    members.parse2(body.stream()).ok()
}

/// The definition of an unfinished item. Its derives see `whole`, and then `replace` puts `typed` in
/// its place. rustc gives the same error for that again, which it does not print twice, and knows to
/// say nothing about the uses of the missing field.
pub fn definition(whole: &DeriveInput, typed: TokenStream, replace: &TokenStream) -> TokenStream {
    let bare = |input: ParseStream| input.call(Attribute::parse_outer).and_then(|_| input.parse());
    let typed: TokenStream = bare.parse2(super::without_unchecked(typed)).unwrap_or_default();
    let (derives, attrs) =
        whole.attrs.iter().cloned().partition(|attr| attr.path().is_ident("derive"));
    let (derives, whole): (Vec<_>, _) = (derives, DeriveInput { attrs, ..whole.clone() });
    let attrs = &whole.attrs;
    quote!(#(#derives)* #[#replace(#(#attrs)* #typed)] #whole)
}
