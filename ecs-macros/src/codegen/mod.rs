//! From the model to code. Nothing here can fail.

mod checks;
#[cfg(feature = "definitions")]
mod definitions;
mod group;
mod logic;
mod marked;
mod named;
mod persist;
mod prefab;
mod scripts;
mod world;

use crate::groups::{Flat, Manifest};
use crate::model::{Entry, Item, Key, Macro};
use crate::names::{ends, mentions};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{GenericParam, Generics, parse_quote};

pub fn item(item: &Item, manifests: &[Manifest]) -> TokenStream {
    let cx = Context::new(item);
    let (definition, body) = match item.which {
        Macro::World => world::generate(&cx, &Flat::of(item, manifests)),
        Macro::Scripts => scripts::generate(&cx),
        Macro::Group => group::generate(&cx, &Flat::of(item, manifests)),
        _ => (item.input.to_token_stream(), marked::generate(&cx)),
    };
    let impls = cx.enclose(&body);
    quote!(#definition #impls)
}

/// What follows the definition of a type that is not a world or a group.
pub fn impls(item: &Item) -> TokenStream {
    let cx = Context::new(item);
    cx.enclose(&marked::generate(&cx))
}

/// An item, and the pieces that all its impls share.
struct Context<'a> {
    item: &'a Item,
    /// The path to `ecs_core`.
    root: TokenStream,
    /// The path to its hidden module.
    private: TokenStream,
    /// The item's type, with its generic parameters.
    own: TokenStream,
    /// Its generics, without defaults and with the bounds that a marked type needs.
    generics: Generics,
}

impl<'a> Context<'a> {
    fn new(item: &'a Item) -> Self {
        let root = item.args.root();
        let (ident, arguments) = (&item.input.ident, item.input.generics.split_for_impl().1);
        let own = quote!(#ident #arguments);
        let mut generics = item.input.generics.clone();
        let mut bounds: Vec<syn::WherePredicate> = Vec::new();
        for param in &mut generics.params {
            match param {
                GenericParam::Type(param) => {
                    param.default = None;
                    let name = &param.ident;
                    bounds.push(parse_quote!(#name: 'static));
                }
                GenericParam::Const(param) => param.default = None,
                GenericParam::Lifetime(_) => {}
            }
        }
        if !generics.params.is_empty() {
            if item.args.handle_flag().is_some() {
                bounds.push(parse_quote!(#own: ::core::clone::Clone));
            }
            if item.args.flag(Key::Watched).is_some() {
                bounds.push(parse_quote!(#own: ::core::cmp::PartialEq));
            }
            if item.args.flag(Key::Indexed).is_some() {
                bounds.push(parse_quote!(#own: ::core::cmp::Eq + ::core::hash::Hash + ::core::marker::Send + ::core::marker::Sync));
            }
        }
        generics.make_where_clause().predicates.extend(bounds);
        Self { item, private: quote!(#root::__private), root, own, generics }
    }

    /// Keeps the names in `body` from the user's module.
    fn enclose(&self, body: &TokenStream) -> TokenStream {
        let p = &self.private;
        // `body` repeats the names of types that may be deprecated. To allow that lint by name is
        // an error in a crate that forbids it, so it is only named where the user has named it.
        let attrs = &self.item.input.attrs;
        let is_named = mentions(quote!(#(#attrs)*), &|ident| ident == "deprecated");
        let lint = if is_named { quote!(deprecated) } else { quote!(warnings) };
        quote! {
            #[allow(#lint)]
            const _: () = {
                use #p::{Otherwise as _, OtherwiseSized as _, Unable as _};
                #body
            };
        }
    }

    /// The type of `entry`, through an alias that holds its checks. If they fail, rustc takes the
    /// alias for an error that it has reported, and says nothing about the code that uses it.
    fn checked(&self, entry: &Entry) -> TokenStream {
        if self.depends_on_generics(&entry.ty) {
            return entry.ty.to_token_stream();
        }
        format_ident!("__Entry{}", entry.place).into_token_stream()
    }

    fn is_generic(&self) -> bool {
        !self.generics.params.is_empty()
    }

    /// Whether `tokens` use one of the item's generic parameters.
    fn depends_on_generics(&self, tokens: &impl ToTokens) -> bool {
        let is_param = |ident: &Ident| {
            let types = self.generics.type_params().map(|param| &param.ident);
            types
                .chain(self.generics.const_params().map(|param| &param.ident))
                .any(|param| param == ident)
        };
        self.is_generic() && mentions(tokens.to_token_stream(), &is_param)
    }

    /// `impl<params> header where bounds { body }`, with the item's own generics added. `params` and
    /// `bounds` end in a comma unless empty.
    fn implement(
        &self,
        params: TokenStream,
        header: TokenStream,
        bounds: TokenStream,
        body: TokenStream,
    ) -> TokenStream {
        let own_params = &self.generics.params;
        let own_bounds = self.generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        quote! {
            #[automatically_derived]
            impl<#params #own_params> #header where #(#own_bounds,)* #bounds { #body }
        }
    }

    /// `impl path for Item { body }`.
    fn implement_for_own(&self, path: TokenStream, body: TokenStream) -> TokenStream {
        let own = &self.own;
        self.implement(quote!(), quote!(#path for #own), quote!(), body)
    }

    /// What can be done with the values of `ty`, which is concrete.
    fn abilities(&self, ty: &TokenStream) -> TokenStream {
        let p = &self.private;
        let ask = quote!(#p::Ask::<#ty>);
        quote!(#p::Abilities {
            values: [#ask::COPY, #ask::CLONE, #ask::VALUE],
            default: #ask::DEFAULT,
            writing: #ask::WRITING,
            reading: #ask::READING,
            copying: #ask::COPYING,
            debug: #ask::DEBUG,
        })
    }

    /// The `Facts` constant that checks know the item by, and the impls that expose it.
    fn facts(&self) -> TokenStream {
        let (p, item) = (&self.private, self.item);
        let name = item.input.ident.unraw().to_string();
        let stable_name = item.args.name.as_ref().map_or_else(|| name.clone(), syn::LitStr::value);
        let sort = match item.which {
            Macro::Event if item.args.flag(Key::Game).is_some() => "GameEvent".to_owned(),
            Macro::Event => "LocalEvent".to_owned(),
            other => format!("{other:?}"),
        };
        let sort = Ident::new(&sort, Span::call_site());
        // A single value is boxed so that its block of cells is small.
        let boxed = item.args.flag(Key::Sparse).is_some()
            || matches!(item.which, Macro::Resource | Macro::System);
        let (generic, own) = (self.is_generic(), &self.own);
        let known =
            self.implement_for_own(quote!(#p::Known), quote!(const FACTS: #p::Facts = __FACTS;));
        let holds = self.implement(
            quote!(__Way,),
            quote!(#p::Holds<__Way> for #own),
            quote!(),
            quote!(const FOUND: #p::Facts = __FACTS;),
        );
        quote! {
            const __FACTS: #p::Facts = #p::Facts {
                name: #name,
                stable_name: #stable_name,
                id: #p::name_key(::core::concat!(::core::module_path!(), ::core::line!(), ":", ::core::column!(), #name)),
                sort: #p::Sort::#sort,
                generic: #generic,
                boxed: #boxed,
            };
            #known
            #holds
        }
    }
}

/// `tokens`, with errors about them shown at `culprit`.
fn respan(tokens: TokenStream, culprit: &impl ToTokens) -> TokenStream {
    let at = ends(culprit).0;
    let place = |mut token: TokenTree| {
        token.set_span(token.span().located_at(at));
        token
    };
    tokens.into_iter().map(place).collect()
}

/// `items` as a tuple, nested so that none has more than 16 members.
fn nested_tuple(items: &[TokenStream]) -> TokenStream {
    if items.len() <= 16 {
        return quote!((#(#items,)*));
    }
    nested_tuple(&items.chunks(16).map(nested_tuple).collect::<Vec<_>>())
}
