//! Calls of `ecs-core`'s rules, which rustc evaluates once it knows what each name stands for.

use super::Context;
use crate::model::{Entry, Key, Macro};
use crate::names::{bare, last_segment, near};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{GenericArgument, PathArguments, Type};

/// The checks of one item.
pub struct Checks<'a> {
    cx: &'a Context<'a>,
    /// Items that fail where they stand.
    pub now: TokenStream,
    /// Statements that use generic parameters, for `Marked::CHECKS`.
    pub later: TokenStream,
}

/// `function(arguments)`, with a span that runs from the first of `culprit`'s tokens to the last.
pub fn call_at(
    culprit: &impl ToTokens,
    function: TokenStream,
    arguments: TokenStream,
) -> TokenStream {
    let mut spans = culprit.to_token_stream().into_iter().map(|token| near(token.span()));
    let first = spans.next().unwrap_or_else(Span::call_site);
    let mut arguments = Group::new(Delimiter::Parenthesis, arguments);
    arguments.set_span(spans.last().unwrap_or(first));
    let function = function.into_iter().map(|mut token| {
        // Hygiene is kept, since the path may start with `$crate`.
        token.set_span(token.span().located_at(first));
        token
    });
    function.chain([TokenTree::Group(arguments)]).collect()
}

impl<'a> Checks<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        Self { cx, now: quote!(), later: quote!() }
    }

    /// Adds a call of `rule`, whose failure points at `culprit`.
    pub fn add(&mut self, culprit: &impl ToTokens, rule: &str, arguments: TokenStream) {
        let (p, rule) = (&self.cx.private, Ident::new(rule, Span::call_site()));
        let generic = self.cx.depends_on_generics(&arguments);
        let call = call_at(culprit, quote!(#p::rules::#rule), arguments);
        if generic {
            self.later.extend(quote!(#call;));
        } else {
            // An array length is evaluated before any impl is checked, so this error comes first.
            self.now.extend(quote!(const _: [(); { #call; 0 }] = [];));
        }
    }

    pub fn probe(&self, ty: &impl ToTokens, question: &str) -> TokenStream {
        let (p, question) = (&self.cx.private, Ident::new(question, Span::call_site()));
        quote!(#p::Probe::<#ty>::#question)
    }

    /// Checks that each entry is the right sort of type for its key.
    pub fn entries(&mut self) {
        let (cx, p) = (self.cx, &self.cx.private);
        let is_container = matches!(cx.item.which, Macro::World | Macro::Group);
        for entry in cx.item.args.entries.iter().filter(|entry| !entry.spread) {
            let Entry { ty, optional, .. } = entry;
            let key = Ident::new(&format!("{:?}", entry.key), Span::call_site());
            let (key, facts, spelt) =
                (quote!(#p::rules::Key::#key), self.probe(ty, "FACTS"), entry.spelling());
            self.add(ty, "entry", quote!(__FACTS, #key, #facts, #spelt, #optional));
            let owner = if is_container { facts } else { quote!(__FACTS) };
            for argument in named_types(ty).into_iter().skip(1) {
                let facts = self.probe(argument, "FACTS");
                self.add(argument, "argument", quote!(#owner, #key, #facts));
            }
        }
    }

    /// Checks that no type that is written comes up again under another name.
    pub fn aliases(&mut self) {
        let args = &self.cx.item.args;
        let accessed: Vec<_> = args.accessed().collect();
        for (at, entry) in accessed.iter().enumerate() {
            let rivals = accessed[..at]
                .iter()
                .filter(|other| entry.key == Key::Writes || other.key == Key::Writes);
            if let Some(same) = self.same_as_any(entry, rivals.copied()) {
                let facts = self.probe(&entry.ty, "FACTS");
                let places = "among its `reads` and `writes`; list it once, under `writes`, which also reads";
                self.add(&entry.ty, "distinct", quote!(__FACTS, #same, #facts, #places));
            }
        }
        for entry in args.under(Key::Peeks) {
            if let Some(same) = self.same_as_any(entry, args.under(Key::Writes)) {
                let (facts, clone) =
                    (self.probe(&entry.ty, "FACTS"), self.probe(&entry.ty, "CLONE"));
                self.add(
                    &entry.ty,
                    "peeked_and_written",
                    quote!(__FACTS, #same, #facts, #clone.is_some()),
                );
            }
        }
    }

    fn same_as_any<'e>(
        &self,
        entry: &Entry,
        others: impl Iterator<Item = &'e Entry>,
    ) -> Option<TokenStream> {
        let a = &entry.ty;
        let same = others.map(|Entry { ty: b, .. }| self.probe(&quote!((#a, #b)), "SAME"));
        same.reduce(|earlier, next| quote!(#earlier | #next))
    }

    /// Checks what each field holds.
    pub fn fields(&mut self) {
        for field in &self.cx.item.fields {
            let types = named_types(&field.ty);
            // A type that is free of generic parameters is checked now, even inside one that is not.
            let (later, now): (Vec<_>, Vec<_>) =
                types.into_iter().partition(|ty| self.cx.depends_on_generics(ty));
            for types in [now, later].into_iter().filter(|types| !types.is_empty()) {
                let found = types
                    .iter()
                    .flat_map(|ty| ["FIRST", "LAST", "INNERMOST"].map(|way| self.probe(ty, way)));
                let thread_safe = match self.cx.depends_on_generics(&field.ty) {
                    true => quote!(true),
                    false => self.probe(&field.ty, "THREAD_SAFE"),
                };
                let (place, unchecked) = (&field.place, field.unchecked);
                let arguments = quote!(__FACTS, #place, #unchecked, &[#(#found),*], #thread_safe);
                self.add(&field.ty, "field", arguments);
            }
        }
    }
}

/// The named types that `ty` is made of, outermost first. Primitives are left out.
fn named_types(ty: &Type) -> Vec<&Type> {
    const PRIMITIVES: [&str; 17] = [
        "bool", "char", "str", "f32", "f64", "i8", "i16", "i32", "i64", "i128", "isize", "u8",
        "u16", "u32", "u64", "u128", "usize",
    ];
    match bare(ty) {
        Type::Path(path) if PRIMITIVES.iter().any(|name| path.path.is_ident(name)) => Vec::new(),
        Type::Path(path) => {
            let lists = path.path.segments.iter().filter_map(|segment| match &segment.arguments {
                PathArguments::AngleBracketed(list) => Some(&list.args),
                _ => None,
            });
            let arguments = lists.flatten().filter_map(|argument| match argument {
                GenericArgument::Type(ty) if !may_be_constant(ty) => Some(ty),
                _ => None,
            });
            std::iter::once(ty).chain(arguments.flat_map(named_types)).collect()
        }
        Type::Macro(_) => vec![ty],
        Type::Array(array) => named_types(&array.elem),
        Type::Slice(slice) => named_types(&slice.elem),
        Type::Reference(reference) => named_types(&reference.elem),
        Type::Ptr(pointer) => named_types(&pointer.elem),
        Type::Tuple(tuple) => tuple.elems.iter().flat_map(named_types).collect(),
        _ => Vec::new(),
    }
}

/// Whether a generic argument is spelt like a constant, which the parser cannot tell from a type.
fn may_be_constant(ty: &Type) -> bool {
    matches!(bare(ty), Type::Macro(_))
        || last_segment(ty).is_some_and(|last| {
            let name = last.ident.to_string();
            last.arguments.is_none()
                && !(name.contains(char::is_lowercase) && name.contains(char::is_uppercase))
        })
}
