//! A world: the place of each type, and the listing that its registry is built from.

use super::Context;
use super::checks::Checks;
use crate::groups::{Flat, Member};
use crate::model::Key;
use crate::names::{ends, last_segment, spelling};
use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use std::collections::BTreeSet;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

/// The derives that this macro implements itself.
const OWN_DERIVES: [&str; 5] = ["Debug", "Default", "Clone", "Serialize", "Deserialize"];

/// Its definition, and its impls.
pub fn generate(cx: &Context, flat: &Flat) -> (TokenStream, TokenStream) {
    let (p, input) = (&cx.private, &cx.item.input);
    let (name, visibility) = (&input.ident, &input.vis);
    let (attrs, derives) = take_derives(&input.attrs);
    // After the error for a derive above the macro, the struct stays as that derive saw it.
    let is_hollow = !cx.item.derives_above.is_empty();
    let fields = if is_hollow { quote!(;) } else { quote!({ __state: #p::TypedState<#name> }) };
    let definition = quote!(#(#attrs)* #visibility struct #name #fields);

    // `ecs-core` relies on this order: Attributes first, Behaviors and Systems last.
    let mut order: Vec<_> =
        (0..flat.members.len()).filter(|&at| flat.members[at].key != Key::Needs).collect();
    order.sort_by_key(|&at| flat.members[at].key);
    let listed: Vec<_> = order.iter().map(|&at| &flat.members[at]).collect();
    let mut index_of = vec![0; flat.members.len()];
    (0..).zip(&order).for_each(|(index, &at)| index_of[at] = index);

    let mut checks = Checks::new(cx);
    checks.entries();
    check_schedules(&mut checks, flat);
    let pieces = [
        cx.facts(),
        places(cx, &listed, &checks),
        schema(cx, flat, &listed, &index_of, &checks),
        starts(cx, &listed, &checks),
        derived(cx, &derives),
        super::persist::generate(cx, &listed, &derives),
        #[cfg(feature = "definitions")]
        super::definitions::generate(cx, &listed),
    ];
    let checks = checks.now;
    (definition, quote!(#checks #(#pieces)*))
}

/// Checks that each entry of a schedule does something, and that only Systems come up twice.
pub fn check_schedules(checks: &mut Checks, flat: &Flat) {
    let mut checked = BTreeSet::new();
    for schedule in &flat.schedules {
        let mut seen = BTreeSet::new();
        for &(member, _) in schedule {
            let again = !seen.insert(member);
            if checked.insert((member, again)) {
                let Member { ty, place, .. } = &flat.members[member];
                // A group has checked its own.
                if place.is_some() && !again {
                    continue;
                }
                let [facts, updates, reacts] =
                    ["FACTS", "UPDATES", "REACTS"].map(|question| checks.probe(ty, question));
                checks.add(
                    ty,
                    "step",
                    quote!(__FACTS, #facts, #updates | #reacts | #again, #again),
                );
            }
        }
    }
}

/// Splits off the derives that are in `OWN_DERIVES`.
fn take_derives(attrs: &[Attribute]) -> (Vec<TokenStream>, Vec<syn::Ident>) {
    let (mut kept, mut taken) = (Vec::new(), Vec::new());
    for attr in attrs {
        let paths = attr.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated);
        let (true, Ok(paths)) = (attr.path().is_ident("derive"), paths) else {
            kept.push(quote!(#attr));
            continue;
        };
        for path in paths {
            match path.segments.last() {
                Some(last) if OWN_DERIVES.iter().any(|own| last.ident == own) => {
                    taken.push(last.ident.clone())
                }
                _ => kept.push(quote!(#[derive(#path)])),
            }
        }
    }
    (kept, taken)
}

fn derived(cx: &Context, derives: &[syn::Ident]) -> TokenStream {
    let (p, root) = (&cx.private, &cx.root);
    let implement = |derive: &syn::Ident| match &*derive.to_string() {
        "Debug" => cx.implement_for_own(
            quote!(::core::fmt::Debug),
            quote! {
                fn fmt(&self, __f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    ::core::fmt::Debug::fmt(<Self as #p::Schema>::__state(self), __f)
                }
            },
        ),
        "Default" => {
            let new = super::checks::call_at(derive, quote!(<Self as #root::World>::new), quote!());
            cx.implement_for_own(
                quote!(::core::default::Default),
                quote!(fn default() -> Self { #new }),
            )
        }
        _ => quote!(),
    };
    derives.iter().map(implement).collect()
}

/// Each type's `Listed`.
fn places(cx: &Context, listed: &[&Member], checks: &Checks) -> TokenStream {
    let (p, root, name) = (&cx.private, &cx.root, &cx.own);
    let impls = (0_u32..).zip(listed).map(|(index, Member { ty, entry, place, .. })| {
        let bits = (0..u32::BITS - index.leading_zeros()).rev();
        let id = bits.fold(quote!(#p::End), |rest, bit| match index >> bit & 1 {
            0 => quote!(#p::B0<#rest>),
            _ => quote!(#p::B1<#rest>),
        });
        let checked = if place.is_some() { ty.clone() } else { cx.checked(entry) };
        let postponed = checks.probe(&quote!((#name, #checked)), "CHECKS");
        let postponed = super::respan(postponed, ty);
        // So that an error about the impl marks just the entry.
        let (first, last) = ends(ty);
        let keyword = quote_spanned!(first=> impl);
        let items = quote!(const INDEX: ::core::primitive::u32 = #index; type Id = #id;);
        let items = quote_spanned!(last=> { #items });
        quote! {
            const _: () = #postponed;

            #[automatically_derived]
            #keyword #root::Listed<#name> for #ty #items
        }
    });
    impls.collect()
}

fn schema(
    cx: &Context,
    flat: &Flat,
    listed: &[&Member],
    index_of: &[u32],
    checks: &Checks,
) -> TokenStream {
    let (p, root, name) = (&cx.private, &cx.root, &cx.own);
    let title = cx.item.input.ident.unraw().to_string();
    let types: Vec<_> = listed.iter().map(|member| &member.ty).collect();
    let listings = types.iter().map(|ty| {
        let (abilities, update) = (cx.abilities(ty), checks.probe(ty, "UPDATE"));
        quote!(#p::TypeListing::new::<Self, #ty, _>(#p::Ask::<#ty>::DESCRIPTOR, #abilities, #update))
    });
    let kept = (0_u32..).zip(listed).filter(|(_, member)| member.key == Key::Outputs);
    let kept = kept.map(|(index, _)| index);
    let transient = &cx.item.args.transient;
    let needs =
        flat.members.iter().filter(|member| member.key == Key::Needs).map(|member| &member.ty);
    let outputs =
        listed.iter().filter(|member| member.key == Key::Outputs).map(|member| &member.ty);
    let further = &cx.item.args.schedules;
    let titles = further.iter().map(|ty| last_segment(ty).map_or_else(|| spelling(ty), spelling));
    let schedules = std::iter::once("main".to_owned()).chain(titles).zip(&flat.schedules).map(
        |(title, steps)| {
            let members = steps.iter().map(|&(member, _)| index_of[member]);
            quote!((#title, &[#(#members),*]))
        },
    );
    let places = 1..=further.len();
    let mut access = [quote!(Self { __state }), quote!(&self.__state), quote!(&mut self.__state)];
    if !cx.item.derives_above.is_empty() {
        access.fill(quote!(::core::unreachable!()));
    }
    let [wrap, state, state_mut] = access;
    let installs = quote!();
    #[cfg(feature = "definitions")]
    let installs = super::definitions::install(cx).unwrap_or(installs);
    quote! {
        #[automatically_derived]
        impl #p::Schema for #name {
            const __COLUMNS: &'static [::core::any::TypeId] = &[#(#p::column_type::<Self, #types>()),*];

            #[inline(never)]
            fn __registry() -> &'static #p::Registry {
                static __REGISTRY: #p::RegistryCell = #p::RegistryCell::new();
                __REGISTRY.get(const {
                    #(#p::needs::<Self, #needs>();)*
                    &#p::WorldListing {
                        name: #title,
                        types: &[#(#listings),*],
                        outputs: &[#(#kept),*],
                        transient: &[#(<#transient as #root::Listed<#name>>::INDEX),*],
                        schedules: &[#(#schedules),*],
                        installs: &[(#p::TOPICS, 0), #installs],
                    }
                })
            }

            #[inline(always)]
            fn __wrap(__state: #p::TypedState<Self>) -> Self {
                #wrap
            }

            #[inline(always)]
            fn __state(&self) -> &#p::TypedState<Self> {
                #state
            }

            #[inline(always)]
            fn __state_mut(&mut self) -> &mut #p::TypedState<Self> {
                #state_mut
            }
        }

        #(impl #root::Output<#name> for #outputs {})*
        #(impl #root::ScheduleOf<#name> for #further { const PLACE: ::core::primitive::usize = #places; })*
    }
}

/// The impl that demands, at `new` or `with`, each resource and System that has no default.
fn starts(cx: &Context, listed: &[&Member], checks: &Checks) -> TokenStream {
    let (p, name) = (&cx.private, &cx.own);
    let singles =
        listed.iter().filter(|member| matches!(member.key, Key::Resources | Key::Schedule));
    let bounds = singles.map(|Member { ty, .. }| {
        let [facts, unit, default] =
            ["FACTS", "IS_UNIT", "HAS_DEFAULT"].map(|question| checks.probe(ty, question));
        quote!(#ty: #p::Supplied<#name, __S, { #facts.starts(#unit | #default) }>,)
    });
    cx.implement(
        quote!(__S: #p::Set,),
        quote!(#p::Starts<__S> for #name),
        bounds.collect(),
        quote!(),
    )
}
