//! A prefab: a bundle with a name.

use super::checks::Checks;
use super::marked::requirements;
use super::{Context, nested_tuple};
use crate::model::Key;
use crate::names::spelling;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};

/// The items of its `impl Marked`, and its other impls.
pub fn generate(cx: &Context, checks: &mut Checks) -> (TokenStream, TokenStream) {
    let (p, root, own, item) = (&cx.private, &cx.root, &cx.own, cx.item);
    let types: Vec<_> = item.fields.iter().map(|field| field.ty.to_token_stream()).collect();
    let members: Vec<_> = item.fields.iter().map(|field| &field.member).collect();
    let required = || item.args.under(Key::Requires).map(|entry| &entry.ty);

    let parts: Vec<_> = types.iter().map(|ty| checks.probe(ty, "PART")).collect();
    let needs: Vec<_> = required().map(|ty| checks.probe(ty, "FACTS")).collect();
    for (at, ty) in types.iter().enumerate() {
        let spelt = spelling(ty);
        checks.add(
            ty,
            "part",
            quote!(__FACTS, <#own as #p::Marked>::PARTS, <#own as #p::Marked>::NEEDS, #at, #spelt),
        );
    }
    checks.instances();
    let machine = item.args.under(Key::State).next().map(|entry| &entry.ty);
    if let Some(machine) = machine {
        let facts = checks.probe(machine, "FACTS");
        checks.add(machine, "machine", quote!(__FACTS, <#own as #p::Marked>::PARTS, #facts));
    }
    // The machine of the state that it is, and what that requires.
    let state = machine.map(|machine| {
        let (id, required) = (quote!(::core::any::TypeId::of), required());
        quote!(#id::<#machine>(), &[#(#id::<#required>()),*])
    });
    let is_state = state.is_some();
    let begin = is_state.then(|| quote!(#p::Inspect::<__W>::begin_state(__inspect);));
    let end = state.as_ref().map(|state| quote!(#p::Inspect::<__W>::end_state(__inspect, #state);));
    let mut list = quote!(#p::TypeList::All(&[#(#p::Probe::<#types>::STAGED),*]));
    if let Some(state) = &state {
        list = quote!(#p::TypeList::State(&#list, #state));
    }
    let items = quote! {
        type Me<'__a> = ();
        type Peeks<'__a> = ();
        const NEEDS: &'static [#p::Facts] = &[#(#needs),*];
        const PARTS: &'static [#p::PartFacts] = &[#(#parts),*];
    };

    let tuple = nested_tuple(&types);
    let bundle = cx.implement(
        quote!(__W: #p::Schema, __Parts: #p::Bundle<__W>,),
        quote!(#p::Bundle<__W> for #own),
        quote!(#tuple: #p::Is<It = __Parts>, #(#types: #p::Bundle<__W>,)*),
        quote! {
            type Added<__S: #p::Set> = <__Parts as #p::Bundle<__W>>::Added<__S>;
            const KIND: ::core::primitive::u64 = #p::kind_of::<Self>();
            const PLAIN: ::core::primitive::bool = !#is_state && <__Parts as #p::Bundle<__W>>::PLAIN;
            const HAS_STATES: ::core::primitive::bool = #is_state || <__Parts as #p::Bundle<__W>>::HAS_STATES;

            #[inline(always)]
            fn unpack(self, __sink: &mut impl #p::Sink<__W>) {
                #(#p::Bundle::<__W>::unpack(self.#members, __sink);)*
            }

            #[inline(always)]
            fn inspect(&mut self, __inspect: &mut impl #p::Inspect<__W>) {
                #begin
                #(#p::Bundle::<__W>::inspect(&mut self.#members, __inspect);)*
                #end
            }
        },
    );
    let requirements = requirements(cx, item.args.under(Key::Requires));
    let fits = cx.implement(
        quote!(__W: #p::Schema, __S: #p::Set, __P: #p::Purpose,),
        quote!(#p::Fits<__W, __S, __P> for #own),
        quote!(#(#types: #p::Fits<__W, __S, __P>,)* #requirements),
        quote!(),
    );
    let whole = nested_tuple(
        &types.iter().cloned().chain(required().map(ToTokens::to_token_stream)).collect::<Vec<_>>(),
    );
    let wired = cx.implement(
        quote!(__W: #p::Schema,),
        quote!(#p::Wired<__W> for #own),
        quote!(#whole: #root::Spawn<__W>,),
        quote!(),
    );
    // Through probes, so that a field which is no part is not reported again.
    let generic = types.iter().filter(|ty| cx.depends_on_generics(ty));
    let stage = cx.implement(
        quote!(),
        quote!(#p::Stage for #own),
        quote!(#(#generic: #p::Stage,)*),
        quote! {
            const TYPES: #p::TypeList = #list;

            #[inline]
            fn stage(self, __stager: &mut #p::Stager<'_>) {
                #(#p::Probe::<#types>::stage(self.#members, __stager);)*
            }
        },
    );
    (items, quote!(#bundle #fits #wired #stage))
}
