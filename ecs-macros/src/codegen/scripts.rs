//! A `#[scripts]`: a group of the types that hold scripts' state, and the lists of what they may use.

use super::Context;
use super::checks::{Checks, call_at};
use crate::model::Key;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

/// Its definition, and its impls.
pub fn generate(cx: &Context) -> (TokenStream, TokenStream) {
    let (p, root, input) = (&cx.private, &cx.root, &cx.item.input);
    let (name, entries) = (&input.ident, &cx.item.args.entries);
    let title = name.unraw().to_string();
    let definition = quote! {
        #[#root::group(crate = #root, events = (#p::ScriptRequest, #p::ScriptGameEvent), schedule = #p::Scripted<#name>)]
        #input
    };

    let mut checks = Checks::new(cx);
    checks.entries();
    checks.aliases();
    let bounds = entries.iter().map(|entry| match (entry.key, cx.checked(entry)) {
        (Key::On, ty) => quote!(#ty: #p::Audible<__W>,),
        (Key::Intercepts, ty) => quote!(#ty: #p::Queued<__W>,),
        (_, ty) => quote!(#ty: #root::Listed<__W>,),
    });
    let offers = entries.iter().map(|entry| {
        let (method, ty) = (Ident::new(&entry.key.name(), Span::call_site()), cx.checked(entry));
        let call = call_at(&entry.ty, quote!(#method::<#ty>), quote!());
        quote!(#p::Offered:: #call)
    });
    let exposes = cx.implement_for_own(
        quote!(#p::Exposes),
        quote! {
            #[inline(never)]
            fn exposure() -> &'static #p::Exposure {
                const { &#p::Exposure { name: #title, types: &[#(#offers),*] } }
            }
        },
    );
    let listed = cx.implement(
        quote!(__W: #p::Schema,),
        quote!(#p::ExposedIn<__W> for #name),
        bounds.collect(),
        quote!(),
    );
    let checks = checks.now;
    // Scripts are held to the rules for a Behavior.
    let facts = quote!(#p::Facts { id: 1, ..#p::Facts::foreign(#title, #p::Sort::Behavior) });
    (definition, quote!(const __FACTS: #p::Facts = #facts; #checks #exposes #listed))
}
