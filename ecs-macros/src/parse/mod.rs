//! From tokens to the model.

pub mod above;
mod args;
pub mod constants;
pub mod unfinished;

use crate::model::{Errors, Field, Item, Macro};
use proc_macro2::{Group, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Fields, Member, Type};

/// The `cfg` predicates that have come up, and the truth of those that the compiler has been asked.
pub struct Cfgs<'a> {
    answers: &'a [bool],
    seen: Vec<TokenStream>,
}

impl<'a> Cfgs<'a> {
    pub fn new(answers: &'a [bool]) -> Self {
        Self { answers, seen: Vec::new() }
    }

    /// Whether every `cfg` among `attrs` holds, as far as is known.
    fn enabled(&mut self, attrs: &[Attribute]) -> bool {
        let cfgs = attrs.iter().filter(|attr| attr.path().is_ident("cfg"));
        cfgs.filter_map(|attr| attr.meta.require_list().ok()).all(|cfg| self.holds(&cfg.tokens))
    }

    fn holds(&mut self, predicate: &TokenStream) -> bool {
        let text = predicate.to_string();
        let at = self.seen.iter().position(|seen| seen.to_string() == text).unwrap_or_else(|| {
            self.seen.push(predicate.clone());
            self.seen.len() - 1
        });
        self.answers.get(at).copied().unwrap_or(true)
    }

    /// For `#[unchecked]`, plain or alone in a `cfg_attr`: whether it applies.
    fn unchecked(&mut self, attr: &Attribute) -> Option<bool> {
        if !attr.path().is_ident("cfg_attr") {
            return attr.path().is_ident("unchecked").then_some(true);
        }
        let tokens: Vec<_> = attr.meta.require_list().ok()?.tokens.clone().into_iter().collect();
        let comma = tokens.iter().position(|token| token.to_string() == ",")?;
        match tokens.split_at(comma) {
            (predicate, [_, word]) if word.to_string() == "unchecked" => {
                Some(self.holds(&quote!(#(#predicate)*)))
            }
            _ => None,
        }
    }

    /// The first predicate whose truth is not known.
    pub fn unanswered(&self) -> Option<&TokenStream> {
        self.seen.get(self.answers.len())
    }
}

/// Parses a macro call. Returns `None` if there is nothing to generate code for.
pub fn item(
    which: Macro,
    args: &TokenStream,
    item: &TokenStream,
    cfgs: &mut Cfgs,
    errors: &mut Errors,
) -> Option<Item> {
    let shapes = match which {
        Macro::Scripts => "a unit struct, such as `struct Mods;`",
        Macro::World | Macro::Group => "a unit struct, such as `struct Game;`",
        Macro::Prefab => "a struct",
        _ => "a struct or an enum",
    };
    let wrong_shape = format!("`#[{}]` goes on {shapes}", which.name());
    let Ok(mut input) = syn::parse2::<DeriveInput>(item.clone()) else {
        errors.push(syn::Error::new(proc_macro2::Span::call_site(), wrong_shape));
        return None;
    };
    refuse_second_macro(which, &mut input, errors);
    let is_container = matches!(which, Macro::World | Macro::Group | Macro::Scripts);
    let mut fields = Vec::new();
    match &mut input.data {
        Data::Struct(data) if is_container && !data.fields.is_empty() => {
            errors.at(&data.fields, format!("{wrong_shape}; keep other data in a `#[resource]`"));
        }
        Data::Struct(data) => collect(&mut data.fields, None, cfgs, &mut fields),
        Data::Enum(data) if !is_container && which != Macro::Prefab => {
            for variant in &mut data.variants {
                let mut own = Vec::new();
                collect(&mut variant.fields, Some(&variant.ident), cfgs, &mut own);
                fields.extend(own.into_iter().filter(|_| cfgs.enabled(&variant.attrs)));
            }
        }
        _ => {
            errors.at(&input.ident, wrong_shape);
            return None;
        }
    }
    if let Some(lifetime) = input.generics.lifetimes().next() {
        errors.at(
            lifetime,
            format!(
                "a world keeps `{}`, so it cannot borrow; own the data, or use `'static`",
                input.ident
            ),
        );
        return None;
    }
    if is_container && !input.generics.params.is_empty() {
        errors.at(
            &input.generics,
            format!(
                "a {} cannot be generic; list each instance of a generic type in it",
                which.name()
            ),
        );
        return None;
    }
    let mut args = args::parse(which, args.clone(), cfgs, errors);
    // Generated code names these types where `Self` means something else.
    let (ident, generics) = (&input.ident, input.generics.split_for_impl().1);
    let own = quote!(#ident #generics);
    let types = fields.iter_mut().map(|field| &mut field.ty);
    for ty in types.chain(args.entries.iter_mut().map(|entry| &mut entry.ty)) {
        resolve_self(ty, &own);
    }
    let mut derives_above = Vec::new();
    if which == Macro::World {
        derives_above = above::derives(&input, cfgs, errors);
    }
    Some(Item { which, args, input, fields, derives_above })
}

/// Reports and takes off any other of this crate's macros on the item.
fn refuse_second_macro(which: Macro, input: &mut DeriveInput, errors: &mut Errors) {
    // Below a derive, the same name may be that derive's helper.
    let end = input.attrs.iter().take_while(|attr| !attr.path().is_ident("derive")).count();
    let is_macro =
        // A game may have a `relation` macro of its own, since the prelude lacks that name.
        |attr: &mut Attribute| Macro::ALL.iter().any(|one| *one != Macro::Relation && attr.path().is_ident(&one.name()));
    for attr in input.attrs.extract_if(..end, is_macro) {
        let message = format!(
            "`{}` is already marked `#[{}]`, and a type has one role; make a second type",
            input.ident,
            which.name()
        );
        errors.at(attr, message);
    }
}

/// Lists the enabled `fields`, and takes `#[unchecked]` off all.
fn collect(
    fields: &mut Fields,
    variant: Option<&syn::Ident>,
    cfgs: &mut Cfgs,
    into: &mut Vec<Field>,
) {
    for field in fields {
        let mut unchecked = false;
        field
            .attrs
            .retain(|attr| cfgs.unchecked(attr).map(|applies| unchecked |= applies).is_none());
        if !cfgs.enabled(&field.attrs) {
            continue;
        }
        let member = field.ident.clone().map_or_else(|| Member::from(into.len()), Member::Named);
        let name = field
            .ident
            .as_ref()
            .map_or_else(|| into.len().to_string(), |name| name.unraw().to_string());
        let place = match variant {
            Some(variant) => format!("the field `{name}` of `{variant}`"),
            None => format!("the field `{name}`"),
        };
        into.push(Field { member, place, ty: field.ty.clone(), unchecked });
    }
}

/// Copies `tokens`, putting what `edit` makes of each level of them in its place.
fn rewrite(tokens: TokenStream, edit: &impl Fn(Vec<TokenTree>) -> TokenStream) -> TokenStream {
    let inner = |token| match token {
        TokenTree::Group(old) => {
            let mut new = Group::new(old.delimiter(), rewrite(old.stream(), edit));
            // A group can only be given one span, and syntax errors point at the closing one.
            new.set_span(old.span_close());
            TokenTree::Group(new)
        }
        other => other,
    };
    edit(tokens.into_iter().map(inner).collect())
}

fn resolve_self(ty: &mut Type, own: &TokenStream) {
    if !crate::names::mentions(quote!(#ty), &|ident| ident == "Self") {
        return;
    }
    let resolved = rewrite(quote!(#ty), &|tokens| {
        let resolve = |token: TokenTree| match &token {
            TokenTree::Ident(ident) if ident == "Self" => own.clone(),
            _ => token.into(),
        };
        tokens.into_iter().map(resolve).collect()
    });
    if let Ok(resolved) = syn::parse2(resolved) {
        *ty = resolved;
    }
}

/// An item that could not be parsed, without the helper attributes that would each be an error.
pub fn without_unchecked(item: TokenStream) -> TokenStream {
    rewrite(item, &|tokens| {
        let mut kept: Vec<TokenTree> = Vec::new();
        for token in tokens {
            let is_helper = matches!(&token, TokenTree::Group(group) if group.stream().to_string() == "unchecked");
            if !(is_helper && kept.pop_if(|last| last.to_string() == "#").is_some()) {
                kept.push(token);
            }
        }
        kept.into_iter().collect()
    })
}
