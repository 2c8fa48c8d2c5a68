//! What follows from a type's keys: its `me`, its peeks, its wiring and its descriptor.

use super::checks::{Checks, call_at};
use super::{Context, nested_tuple};
use crate::model::{Entry, Key, Macro};
use crate::names::{companion, field_name};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

pub struct Logic<'a> {
    cx: &'a Context<'a>,
    me: Companion,
    peeks: Companion,
}

/// A generated struct of borrows. Being a struct, it keeps private types out of public impls.
struct Companion {
    /// `None` if it would be empty, and `()` serves.
    name: Option<Ident>,
    fields: Vec<(Ident, TokenStream)>,
}

impl Companion {
    fn ty(&self, cx: &Context) -> TokenStream {
        let Some(name) = &self.name else { return quote!(()) };
        let types = cx.generics.params.iter().map(|param| match param {
            syn::GenericParam::Type(param) => &param.ident,
            syn::GenericParam::Const(param) => &param.ident,
            syn::GenericParam::Lifetime(param) => &param.lifetime.ident,
        });
        quote!(#name<'__a, #(#types),*>)
    }

    fn needs_marker(&self, cx: &Context) -> bool {
        cx.is_generic() || self.fields.is_empty()
    }

    fn define(&self, cx: &Context, copy: bool) -> TokenStream {
        let Some(name) = &self.name else { return quote!() };
        let (params, bounds, own, ty) =
            (&cx.generics.params, &cx.generics.where_clause, &cx.own, self.ty(cx));
        // Only `me`, which is not `Copy`, is for the user.
        let visibility = (!copy).then(|| quote!(pub));
        let fields = self.fields.iter().map(|(name, ty)| quote!(#visibility #name: #ty,));
        let marker = self
            .needs_marker(cx)
            .then(|| quote!(__marker: ::core::marker::PhantomData<&'__a #own>));
        let mut items = quote!(pub struct #name<'__a, #params> #bounds { #(#fields)* #marker });
        if copy {
            let implement =
                |path, body| cx.implement(quote!('__a,), quote!(#path for #ty), quote!(), body);
            items.extend(implement(
                quote!(::core::clone::Clone),
                quote!(
                    #[inline(always)]
                    fn clone(&self) -> Self {
                        *self
                    }
                ),
            ));
            items.extend(implement(quote!(::core::marker::Copy), quote!()));
        }
        items
    }

    fn build(&self, cx: &Context, values: impl Iterator<Item = TokenStream>) -> TokenStream {
        let Some(name) = &self.name else { return quote!() };
        let fields =
            self.fields.iter().zip(values).map(|((name, _), value)| quote!(#name: #value,));
        let marker = self.needs_marker(cx).then(|| quote!(__marker: ::core::marker::PhantomData));
        quote!(#name { #(#fields)* #marker })
    }
}

fn ident(name: &str) -> Ident {
    Ident::new(name, Span::call_site())
}

/// The locals `__0`, `__1` and so on.
fn locals(count: usize) -> Vec<TokenStream> {
    (0..count).map(|at| format_ident!("__{at}")).map(|local| quote!(#local)).collect()
}

impl<'a> Logic<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        let (p, item) = (&cx.private, cx.item);
        let types = item.args.entries.iter().map(|entry| &entry.ty);
        let (generics, bounds) = (&cx.generics, &cx.generics.where_clause);
        let used = quote!(#(#types)* #generics #bounds);
        let companion = |suffix, always: bool, fields: Vec<_>| Companion {
            name: (always || !fields.is_empty())
                .then(|| companion(&item.input.ident, suffix, &used)),
            fields,
        };
        let me = item.args.accessed().map(|entry| {
            let ty = cx.checked(entry);
            let ty = match (item.which, entry.key) {
                (Macro::System, Key::Reads) => quote!(#p::Viewed<'__a, #ty>),
                (Macro::System, _) => quote!(#p::ViewedMut<'__a, #ty>),
                (_, Key::Reads) => quote!(&'__a #ty),
                _ => quote!(#p::Mut<'__a, #ty>),
            };
            (
                field_name(entry),
                if entry.optional { quote!(::core::option::Option<#ty>) } else { ty },
            )
        });
        let numbered = |(at, entry): (usize, &Entry)| {
            let ty = &entry.ty;
            (format_ident!("__{at}"), quote!(#p::Peek<'__a, #ty>))
        };
        Self {
            cx,
            me: companion(
                "Me",
                matches!(item.which, Macro::Behavior | Macro::System),
                me.collect(),
            ),
            peeks: companion(
                "Peeks",
                false,
                item.args.under(Key::Peeks).enumerate().map(numbered).collect(),
            ),
        }
    }

    /// The entries of `posts`, `inserts` and `links`, by port.
    fn ported(&self) -> impl Iterator<Item = &Entry> {
        let entries = self.cx.item.args.entries.iter();
        entries.filter(|entry| matches!(entry.key, Key::Posts | Key::Inserts | Key::Links))
    }

    /// The items of `impl Marked` that follow from the keys.
    pub fn marked_items(&self, checks: &Checks) -> TokenStream {
        let (cx, p, args) = (self.cx, &self.cx.private, &self.cx.item.args);
        let (me, peeks) = (self.me.ty(cx), self.peeks.ty(cx));
        let mut items = quote!(type Me<'__a> = #me; type Peeks<'__a> = #peeks;);
        if cx.item.which == Macro::Behavior {
            let needs = args
                .accessed()
                .filter(|entry| !entry.optional)
                .map(|entry| checks.probe(&entry.ty, "FACTS"));
            items.extend(quote!(const NEEDS: &'static [#p::Facts] = &[#(#needs),*];));
        }
        if args.under(Key::On).chain(args.under(Key::Intercepts)).next().is_some() {
            items.extend(quote!(
                const REACTS: ::core::primitive::bool = true;
            ));
        }
        items
    }

    pub fn impls(&self, checks: &Checks) -> TokenStream {
        let cx = self.cx;
        let structs = [self.me.define(cx, false), self.peeks.define(cx, true)];
        let (declarations, wired) = (self.declarations(), self.wired(checks));
        quote!(#(#structs)* #declarations #wired)
    }

    /// One impl for each entry that allows a call of `cx`, or an `impl` of a handler.
    fn declarations(&self) -> TokenStream {
        let (cx, p) = (self.cx, &self.cx.private);
        let mut impls = quote!();
        let args = &cx.item.args;
        for (port, entry) in self.ported().enumerate().chain(args.under(Key::Spawns).enumerate()) {
            let (declaration, ty) = (ident(&format!("{:?}", entry.key)), &entry.ty);
            let body = quote!(const PORT: ::core::primitive::usize = #port;);
            impls.extend(cx.implement_for_own(quote!(#p::#declaration<#ty>), body));
        }
        for (Entry { ty, .. }, (field, holder)) in args.under(Key::Peeks).zip(&self.peeks.fields) {
            let body = quote! {
                #[inline(always)]
                fn peek<'__a>(__all: &Self::Peeks<'__a>) -> #holder {
                    __all.#field
                }
            };
            impls.extend(cx.implement_for_own(quote!(#p::PeeksAt<#ty>), body));
        }
        for (at, entry) in args.accessed().enumerate().filter(|_| cx.item.which == Macro::System) {
            let (ty, writes) = (&entry.ty, entry.key == Key::Writes);
            impls.extend(
                cx.implement_for_own(quote!(#p::Sees<#ty, #p::Entry<#at, #writes>>), quote!()),
            );
        }
        for Entry { key, ty, .. } in &args.entries {
            match key {
                Key::On => {
                    impls.extend(cx.implement_for_own(quote!(#p::Subscribes<#ty>), quote!()))
                }
                Key::Intercepts => {
                    impls.extend(cx.implement_for_own(quote!(#p::Intercepts<#ty>), quote!()))
                }
                _ => {}
            }
        }
        impls
    }

    /// The entries of `reads` and `writes`, and those of `peeks`, as types.
    fn entry_types(&self) -> (TokenStream, TokenStream) {
        let (p, item) = (&self.cx.private, self.cx.item);
        let as_type = |entry: &Entry| {
            let wrapper = ident(match (item.which, entry.key, entry.optional) {
                (_, Key::Peeks, _) => "Peeks",
                (Macro::System, Key::Reads, _) => "ReadsAll",
                (Macro::System, ..) => "WritesAll",
                (_, Key::Reads, false) => "Reads",
                (_, Key::Reads, true) => "MayRead",
                (_, _, false) => "Writes",
                (_, _, true) => "MayWrite",
            });
            let ty = self.cx.checked(entry);
            quote!(#p::#wrapper<#ty>)
        };
        (
            nested_tuple(&item.args.accessed().map(as_type).collect::<Vec<_>>()),
            nested_tuple(&item.args.under(Key::Peeks).map(as_type).collect::<Vec<_>>()),
        )
    }

    fn assemble(&self, access: &TokenStream, peeks: &TokenStream) -> TokenStream {
        let (cx, p) = (self.cx, &self.cx.private);
        let functions = [("me", "Me", access, &self.me), ("peeks", "Peeks", peeks, &self.peeks)];
        let functions = functions.map(|(function, result, entries, companion)| {
            let (function, result, locals) = (ident(function), ident(result), locals(companion.fields.len()));
            let (pattern, value) = (nested_tuple(&locals), companion.build(cx, locals.iter().cloned()));
            quote! {
                #[inline(always)]
                fn #function<'__a>(#pattern: #p::ItemsOf<'__a, #entries>) -> Self::#result<'__a> { #value }
            }
        });
        cx.implement_for_own(quote!(#p::Assemble<#access, #peeks>), quote!(#(#functions)*))
    }

    fn wired(&self, checks: &Checks) -> TokenStream {
        let (cx, p, root, own) = (self.cx, &self.cx.private, &self.cx.root, &self.cx.own);
        let args = &cx.item.args;
        let bounds = args.entries.iter().map(|entry| {
            let ty = cx.checked(entry);
            // A generic type's handler may have bounds of its own, which only an instance can meet.
            let handler = |name| cx.is_generic().then(|| quote!(Self: #root::#name<#ty>,));
            let [on, intercept] = ["On", "Intercept"].map(ident).map(handler);
            match entry.key {
                Key::On => quote!(#ty: #p::Audible<__W>, #on),
                Key::Intercepts => quote!(#ty: #p::Queued<__W>, #intercept),
                Key::Spawns => quote!(#ty: #p::Spawnable<__W>,),
                // The binder keeps rustc from checking the supertraits here as well.
                _ => quote!(for<'__x> #ty: #root::Listed<__W>,),
            }
        });
        let later = &checks.later;
        let mut body = quote!();
        body.extend((!later.is_empty()).then(|| quote!(const CHECKS: () = { #later };)));
        if cx.item.which == Macro::Relation {
            body.extend(quote! {
                const __INSTALL: ::core::option::Option<#p::Install> =
                    ::core::option::Option::Some(<Self as #p::Flagged>::INSTALL);
            });
        }
        let has_logic = self.me.name.is_some() || !args.entries.is_empty();
        let (access, peeks) = self.entry_types();
        let assemble = has_logic.then(|| self.assemble(&access, &peeks));
        let wiring = |update| has_logic.then(|| self.wiring(&access, &peeks, update));

        // Only a world knows the arguments of a generic type. Any other is compiled here, once.
        let mut reflect = quote!();
        if !cx.is_generic() {
            let wiring = wiring(checks.probe(own, "UPDATE"));
            let wiring = wiring.map_or_else(|| quote!(#p::Wiring::none), |it| quote!(|| #it));
            let abilities = cx.abilities(own);
            reflect = cx.implement_for_own(
                quote!(#p::Reflect),
                quote! {
                    #[inline(never)]
                    fn descriptor() -> &'static #p::Descriptor {
                        const { &#p::Descriptor::new::<Self>(#abilities, #wiring) }
                    }
                },
            );
        } else if let Some(wiring) = wiring(quote!(::core::marker::PhantomData::<__U>)) {
            body.extend(quote! {
                fn __wiring<__U: #p::Updates<Self>>() -> &'static #p::Wiring { #wiring }
            });
        }
        let wired = cx.implement(
            quote!(__W: #p::Schema,),
            quote!(#p::Wired<__W> for #own),
            bounds.collect(),
            body,
        );
        quote!(#assemble #wired #reflect)
    }

    /// The constant `&Wiring`. `update` is a marker that says whether the type has `Update`.
    fn wiring(
        &self,
        access: &TokenStream,
        peeks: &TokenStream,
        update: TokenStream,
    ) -> TokenStream {
        let (cx, p, args) = (self.cx, &self.cx.private, &self.cx.item.args);
        let call = |owner: TokenStream, entry: &Entry| {
            let (method, ty) =
                (ident(&entry.key.name()), super::respan(cx.checked(entry), &entry.ty));
            let call = call_at(&entry.ty, quote!(#method::<#ty>), quote!());
            quote!(#owner #call)
        };
        let handlers = args.entries.iter().filter(|it| matches!(it.key, Key::On | Key::Intercepts));
        let handlers = handlers.map(|entry| call(quote!(__signature.), entry));
        let ports = self.ported().map(|entry| call(quote!(#p::Port::), entry));
        let prefabs = args.under(Key::Spawns).map(|entry| call(quote!(#p::PrefabUse::), entry));
        let [despawns, parents, disables] =
            [Key::Despawns, Key::Parents, Key::Disables].map(|key| args.flag(key).is_some());
        quote! {
            const {
                let __signature = #p::Signature::<Self, #access, #peeks>::NEW;
                &#p::Wiring {
                    borrows: ::core::option::Option::Some(__signature.borrows()),
                    update: __signature.update(#update),
                    handlers: &[#(#handlers),*],
                    ports: &[#(#ports),*],
                    prefabs: &[#(#prefabs),*],
                    despawns: #despawns,
                    parents: #parents,
                    disables: #disables,
                }
            }
        }
    }
}
