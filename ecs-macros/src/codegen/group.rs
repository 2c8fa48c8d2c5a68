//! A group: its members by place, and the macro that hands over its manifest.

use super::Context;
use super::checks::Checks;
use crate::groups::Flat;
use crate::names::ends;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Visibility;

/// Its definition, and its impls.
pub fn generate(cx: &Context, flat: &Flat) -> (TokenStream, TokenStream) {
    let (p, input) = (&cx.private, &cx.item.input);
    let (name, visibility, manifest) = (&input.ident, &input.vis, flat.manifest());
    // Exported macros share the crate root, so the name has to be unique there.
    let hidden = format_ident!("__ecs_group_{:016x}", flat.origin);
    let export = matches!(visibility, Visibility::Public(_)).then(|| quote!(#[macro_export]));
    let definition = quote! {
        #input

        #[doc(hidden)]
        #[allow(warnings)]
        #export
        macro_rules! #hidden {
            ({ $($resume:tt)* } $($state:tt)*) => { $($resume)*! { $($state)* #manifest } };
        }

        #[doc(hidden)]
        #[allow(warnings)]
        #visibility use #hidden as #name;
    };

    let mut checks = Checks::new(cx);
    checks.entries();
    super::world::check_schedules(&mut checks, flat);
    let members = flat.members.iter().enumerate().map(|(place, member)| {
        // The asker is passed on: coherence sees through a projection only if a local type is in it.
        let ty = match (&member.entry.ty, member.place) {
            (group, Some(place)) => quote!(<#group as #p::Member<__W, #place>>::Type),
            (_, None) => member.ty.clone(),
        };
        cx.implement(
            quote!(__W,),
            quote!(#p::Member<__W, #place> for #name),
            quote!(),
            quote_spanned!(ends(&member.entry.ty).0=> type Type = #ty;),
        )
    });
    let (facts, checks) = (cx.facts(), checks.now);
    // A group is only ever named, which alone would not keep it from counting as dead code.
    (definition, quote!(#checks #facts #(#members)* let _ = #name {};))
}
