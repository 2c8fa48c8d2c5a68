//! What a world gets by deriving `Clone`, `Serialize` or `Deserialize`.

use super::Context;
use super::checks::{Checks, call_at};
use crate::groups::Member;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// The derives that are implemented here.
pub const DERIVES: [&str; 1] = ["Clone"];

pub fn generate(cx: &Context, listed: &[&Member], derives: &[Ident]) -> TokenStream {
    let (p, root, name) = (&cx.private, &cx.root, &cx.own);
    let transient = &cx.item.args.transient;
    let derives: Vec<_> =
        derives.iter().filter(|derive| DERIVES.iter().any(|own| derive == own)).collect();
    if derives.is_empty() && transient.is_empty() {
        return quote!();
    }
    let probes = Checks::new(cx);
    let is_transient = |ty: &TokenStream| {
        let same = transient.iter().map(|other| probes.probe(&quote!((#ty, #other)), "SAME"));
        quote!(false #(| #same)*)
    };
    let mut checks = Vec::new();
    for ty in transient {
        let [facts, unit, default] =
            ["FACTS", "IS_UNIT", "DEFAULT"].map(|question| probes.probe(ty, question));
        checks.push(check(cx, ty, quote!(restarts), quote!(#facts, #unit | #default.is_some())));
    }
    for Member { ty, .. } in listed {
        let (facts, is_transient) = (probes.probe(ty, "FACTS"), is_transient(ty));
        for derive in &derives {
            let (title, question) = (derive.to_string(), question(derive));
            let has = quote!(#p::Ask::<#name, #ty>::#question.is_some());
            let arguments = quote!(__FACTS, #title, #facts, #has, #is_transient);
            checks.push(check(cx, ty, quote!(derives), arguments));
        }
        if !transient.is_empty() {
            let part = probes.probe(ty, "PART");
            let arguments = quote!(#part, #is_transient, __TRANSIENT);
            checks.push(check(cx, ty, quote!(keeps_whole), arguments));
        }
    }
    let facts = transient.iter().map(|ty| probes.probe(ty, "FACTS"));
    let impls = derives.iter().map(|_| clone(cx, listed));
    quote! {
        const _: () = {
            use #p::NoCopier as _;
            const __TRANSIENT: &[#p::Facts] = &[#(#facts),*];
            #(#checks)*

            #[automatically_derived]
            impl #p::Persist for #name {
                const TRANSIENT: &'static [::core::primitive::u32] =
                    &[#(<#transient as #root::Listed<#name>>::INDEX),*];
            }

            #(#impls)*
        };
    }
}

/// The constant of `Ask` that is `Some` for a type with the trait `derive`.
fn question(_derive: &Ident) -> TokenStream {
    quote!(CLONED)
}

/// An item that fails on `culprit` if `rule` does.
fn check(
    cx: &Context,
    culprit: &impl ToTokens,
    rule: TokenStream,
    arguments: TokenStream,
) -> TokenStream {
    let p = &cx.private;
    let call = call_at(culprit, quote!(#p::persist_checks::#rule), arguments);
    quote!(const _: () = #call;)
}

fn clone(cx: &Context, listed: &[&Member]) -> TokenStream {
    let (p, name) = (&cx.private, &cx.own);
    let types = listed.iter().map(|member| &member.ty);
    quote! {
        #[automatically_derived]
        impl #p::Snapshot for #name {
            const COPIERS: &'static [::core::option::Option<#p::Copier<Self>>] = &[
                #(#p::Copier::pick(#p::Ask::<#name, #types>::COPIED, #p::Ask::<#name, #types>::CLONED)),*
            ];
        }

        #[automatically_derived]
        impl ::core::clone::Clone for #name {
            fn clone(&self) -> Self {
                #p::clone(self)
            }

            fn clone_from(&mut self, __source: &Self) {
                #p::clone_from(self, __source)
            }
        }
    }
}
