//! What a world gets by deriving `Clone`, `Serialize` or `Deserialize`.

use super::Context;
use super::checks::{Checks, call_at};
use crate::groups::Member;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};

/// The derives that are implemented here.
pub const DERIVES: [&str; 3] = ["Clone", "Serialize", "Deserialize"];

pub fn generate(cx: &Context, listed: &[&Member], derives: &[Ident]) -> TokenStream {
    let (p, root, name) = (&cx.private, &cx.root, &cx.own);
    let transient = &cx.item.args.transient;
    let above = &cx.item.derives_above;
    let derives: Vec<_> = derives
        .iter()
        .chain(above)
        .filter(|derive| DERIVES.iter().any(|own| derive == own))
        .collect();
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
            ["FACTS", "IS_UNIT", "HAS_DEFAULT"].map(|question| probes.probe(ty, question));
        checks.push(check(cx, ty, quote!(restarts), quote!(#facts, #unit | #default)));
    }
    let demand = |derive: &Ident| {
        let (title, question) = (derive.to_string(), question(derive));
        let demands = listed.iter().map(|Member { ty, .. }| {
            let (facts, is_transient) = (probes.probe(ty, "FACTS"), is_transient(ty));
            let has = quote!(#p::Ask::<#ty>::#question.is_some());
            check(cx, ty, quote!(derives), quote!(__FACTS, #title, #facts, #has, #is_transient))
        });
        demands.collect::<TokenStream>()
    };
    for Member { ty, .. } in listed.iter().filter(|_| !transient.is_empty()) {
        let (part, is_transient) = (probes.probe(ty, "PART"), is_transient(ty));
        checks.push(check(cx, ty, quote!(keeps_whole), quote!(#part, #is_transient, __TRANSIENT)));
    }
    let (mut impls, mut with_serde) = (quote!(), quote!());
    for derive in &derives {
        let demands = demand(derive);
        // A derive above the macro has implemented its trait already.
        let own = |code: TokenStream| if above.contains(derive) { quote!() } else { code };
        let marker = |marker: TokenStream| cx.implement_for_own(quote!(#p::#marker), quote!());
        match &*derive.to_string() {
            "Clone" => impls.extend([demands, own(clone(cx))]),
            "Serialize" => with_serde.extend([demands, marker(quote!(Saved)), own(serialize(cx))]),
            _ => with_serde.extend([demands, marker(quote!(Loaded)), own(deserialize(cx))]),
        }
    }
    if let Some(derive) = derives.iter().find(|derive| **derive != "Clone") {
        let members = listed.iter().map(|Member { ty, .. }| {
            let (facts, is_transient) = (probes.probe(ty, "FACTS"), is_transient(ty));
            quote!((#facts, #is_transient))
        });
        let names = check(cx, name, quote!(distinct_names), quote!(__FACTS, [#(#members),*]));
        let items = quote! {
            use #p::NoMigration as _;
            #with_serde
            #names

            #[automatically_derived]
            impl #p::Versioned for #name {
                const GAME_VERSION: ::core::primitive::u32 = #p::AskMigrate::<#name>::GAME_VERSION;
                const MIGRATE: fn(&mut #root::Migration<Self>) = #p::AskMigrate::<#name>::MIGRATE;
            }
        };
        let call = call_at(derive, quote!(#p::with_serde!), items);
        impls.extend(quote!(#call;));
    }
    let facts = transient.iter().map(|ty| probes.probe(ty, "FACTS"));
    quote! {
        const _: () = {
            const __TRANSIENT: &[#p::Facts] = &[#(#facts),*];
            #(#checks)*
            #impls
        };
    }
}

/// The constant of `Ask` that is `Some` for a type with the trait `derive`.
fn question(derive: &Ident) -> TokenStream {
    match &*derive.to_string() {
        "Clone" => quote!(CLONE),
        "Serialize" => quote!(WRITING),
        _ => quote!(READING),
    }
}

/// An item that fails on `culprit` if `rule` does.
fn check(
    cx: &Context,
    culprit: &impl ToTokens,
    rule: TokenStream,
    arguments: TokenStream,
) -> TokenStream {
    let p = &cx.private;
    let call = call_at(culprit, quote!(#p::derives::#rule), arguments);
    quote!(const _: () = #call;)
}

fn clone(cx: &Context) -> TokenStream {
    let (p, name) = (&cx.private, &cx.own);
    quote! {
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

fn serialize(cx: &Context) -> TokenStream {
    let (p, name) = (&cx.private, &cx.own);
    quote! {
        #[automatically_derived]
        impl #p::serde::Serialize for #name {
            fn serialize<__S: #p::serde::Serializer>(&self, __to: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                #p::serialize(self, __to)
            }
        }
    }
}

fn deserialize(cx: &Context) -> TokenStream {
    let (p, name) = (&cx.private, &cx.own);
    quote! {
        #[automatically_derived]
        impl<'__de> #p::serde::Deserialize<'__de> for #name {
            fn deserialize<__D: #p::serde::Deserializer<'__de>>(__from: __D) -> ::core::result::Result<Self, __D::Error> {
                #p::deserialize(__from)
            }
        }
    }
}
