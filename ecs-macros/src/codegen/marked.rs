//! The impls that every Attribute, resource, event, Behavior, System and prefab gets.

use super::checks::{Checks, call_at};
use super::logic::Logic;
use super::{Context, prefab};
use crate::model::{Entry, Key, Macro};
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Data, Fields};

pub fn generate(cx: &Context) -> TokenStream {
    let (p, item) = (&cx.private, cx.item);
    let mut checks = Checks::new(cx);
    checks.entries();
    let (items, impls) = if item.which == Macro::Prefab {
        prefab::generate(cx, &mut checks)
    } else {
        checks.role();
        checks.aliases();
        checks.fields();
        let logic = Logic::new(cx);
        let (impls, bundle) = (logic.impls(&checks), bundle(cx));
        let flags = (item.which == Macro::Relation).then(|| relation_flags(cx));
        (logic.marked_items(&checks), quote!(#impls #bundle #flags))
    };
    #[cfg(feature = "definitions")]
    let impls = {
        let description = super::definitions::describe(cx);
        quote!(#impls #p::if_definitions! { #description })
    };
    let (category, roles) = category_and_roles(cx);
    let hooks = hooks(cx);
    let marked = cx.implement_for_own(
        quote!(#p::Marked),
        quote! {
            type Kind = #p::#category;
            #items
            #hooks
        },
    );
    let (facts, now) = (cx.facts(), checks.now);
    quote!(#now #facts #marked #roles #impls)
}

/// The type's `Category`, and the impls of the traits that say what it is.
fn category_and_roles(cx: &Context) -> (Ident, TokenStream) {
    let args = &cx.item.args;
    let checked = args.handle_flag().is_some();
    let (category, roles): (_, &[_]) = match cx.item.which {
        Macro::Attribute if checked => ("Checked", &["Component", "Attribute"]),
        Macro::Attribute => ("Plain", &["Component", "Attribute", "PlainAttribute"]),
        Macro::Resource => ("Single", &["Resource"]),
        Macro::Event if args.flag(Key::Game).is_some() => ("Single", &["Event", "GameEvent"]),
        Macro::Event => ("Plain", &["Event", "LocalEvent"]),
        Macro::Relation => ("Plain", &[]),
        Macro::Behavior => ("Plain", &["Component", "Logic", "Behavior"]),
        Macro::System => ("Single", &["Logic", "System"]),
        Macro::Prefab | Macro::World | Macro::Group | Macro::Scripts => ("Plain", &["Prefab"]),
    };
    let hidden = [
        ("HasEntity", matches!(cx.item.which, Macro::Attribute | Macro::Behavior)),
        ("IsGuarded", args.flag(Key::Guarded).is_some()),
        ("IsSpatial", args.flag(Key::Spatial).is_some()),
        ("Indexed", args.flag(Key::Indexed).is_some()),
        ("Despawns", args.flag(Key::Despawns).is_some()),
        ("Parents", args.flag(Key::Parents).is_some()),
        ("Disables", args.flag(Key::Disables).is_some()),
        ("Relation", cx.item.which == Macro::Relation),
        (
            "Standalone",
            cx.item.which == Macro::Prefab && args.under(Key::Requires).next().is_none(),
        ),
    ];
    let hidden = hidden.into_iter().filter(|role| role.1).map(|role| (&cx.private, role.0));
    let impls = roles.iter().map(|&role| (&cx.root, role)).chain(hidden).map(|(module, role)| {
        let role = Ident::new(role, Span::call_site());
        cx.implement_for_own(quote!(#module::#role), quote!())
    });
    (Ident::new(category, Span::call_site()), impls.collect())
}

fn relation_flags(cx: &Context) -> TokenStream {
    let p = &cx.private;
    let keys = Macro::Relation.keys().iter().filter(|key| key.is_flag());
    let flags = keys.map(|&key| {
        let (name, is_set) =
            (Ident::new(&key.name(), Span::call_site()), cx.item.args.flag(key).is_some());
        quote!(#name: #is_set)
    });
    cx.implement_for_own(
        quote!(#p::Flagged),
        quote!(const FLAGS: #p::RelationFlags = #p::RelationFlags { #(#flags),* };),
    )
}

/// The constants `HOOKS` and `UNIT`, where they differ from the defaults.
fn hooks(cx: &Context) -> TokenStream {
    let (p, item) = (&cx.private, cx.item);
    let mut items = quote!();
    let flag = |key| item.args.flag(key);
    let steps = [
        ("copied", item.args.handle_flag()),
        ("guarded", flag(Key::Guarded)),
        ("watched", flag(Key::Watched)),
        ("indexed", flag(Key::Indexed)),
        ("spatial", flag(Key::Spatial)),
    ];
    let chain = steps.into_iter().filter_map(|(step, flag)| {
        let step = Ident::new(step, Span::call_site());
        flag.map(|flag| call_at(flag, quote!(.#step), quote!()))
    });
    let chain: TokenStream = chain.collect();
    if !chain.is_empty() {
        items.extend(quote!(const HOOKS: #p::Hooks<Self> = #p::Hooks::<Self>::NONE #chain;));
    }
    let is_unit =
        matches!(&item.input.data, Data::Struct(data) if matches!(data.fields, Fields::Unit));
    if is_unit && matches!(item.which, Macro::Resource | Macro::System) {
        items.extend(quote! {
            const UNIT: ::core::option::Option<fn() -> Self> = ::core::option::Option::Some(|| Self);
        });
    }
    items
}

/// The impls that let a stored type stand in a tuple.
fn bundle(cx: &Context) -> TokenStream {
    let (p, root, own) = (&cx.private, &cx.root, &cx.own);
    let home = match cx.item.which {
        Macro::Attribute | Macro::Behavior => quote!(OnEntity),
        Macro::Resource | Macro::System => quote!(OnWorld),
        _ => return quote!(),
    };
    let bundle = cx.implement(
        quote!(__W: #p::Schema,),
        quote!(#p::Bundle<__W> for #own),
        // Through the projection, rustc does not check the supertraits here as well.
        quote!(<Self as #p::Is>::Within<__W>: #root::Listed<__W>,),
        quote!(#p::bundle_of_one!();),
    );
    let required =
        cx.item.args.accessed().filter(|entry| cx.item.which == Macro::Behavior && !entry.optional);
    let required = requirements(cx, required);
    let fits = cx.implement(
        quote!(__W: #p::Schema, __S: #p::Set, __P: #p::Purpose,),
        quote!(#p::Fits<__W, __S, __P> for #own),
        quote!(Self: #p::#home<__P> + #p::Alone<__W, __S>, #required),
        quote!(),
    );
    quote!(#bundle #fits)
}

/// The bounds of `Fits` that demand each of `entries`.
pub fn requirements<'a>(cx: &Context, entries: impl Iterator<Item = &'a Entry>) -> TokenStream {
    let (p, types) = (&cx.private, entries.map(|entry| cx.checked(entry)));
    quote!(#(#types: #p::Beside<Self, __W, __S, __P>,)*)
}
