//! Calls of `ecs-core`'s rules, which rustc evaluates once it knows what each name stands for.

use super::Context;
use super::named::{Named, named_types};
use crate::model::{Entry, Key, Macro};
use crate::names::{ends, last_segment, near};
use proc_macro2::{Delimiter, Group, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};

/// The checks of one item.
pub struct Checks<'a> {
    cx: &'a Context<'a>,
    /// Items that fail where they stand.
    pub now: TokenStream,
    /// Statements that use generic parameters, for `Wired::CHECKS`.
    pub later: TokenStream,
}

/// `function(arguments)`, with a span that runs from the first of `culprit`'s tokens to the last.
pub fn call_at(
    culprit: &impl ToTokens,
    function: TokenStream,
    arguments: TokenStream,
) -> TokenStream {
    let (first, last) = ends(culprit);
    let mut arguments = Group::new(Delimiter::Parenthesis, arguments);
    // With the user's own spans at both ends, rustc adds no notes about macros.
    let is_absolute = matches!(function.clone().into_iter().next(), Some(TokenTree::Punct(colon)) if colon.as_char() == ':');
    arguments.set_span(if is_absolute { last } else { near(last) });
    let function = function.into_iter().map(|mut token| {
        // Hygiene is otherwise kept, since the path may start with `$crate`.
        token.set_span(if is_absolute && matches!(token, TokenTree::Punct(_)) {
            first
        } else {
            token.span().located_at(first)
        });
        token
    });
    function.chain([TokenTree::Group(arguments)]).collect()
}

impl<'a> Checks<'a> {
    pub fn new(cx: &'a Context<'a>) -> Self {
        Self { cx, now: quote!(), later: quote!() }
    }

    /// A call of `rule`, whose failure points at `culprit`.
    fn call(&self, culprit: &impl ToTokens, rule: &str, arguments: TokenStream) -> TokenStream {
        let (p, rule) = (&self.cx.private, Ident::new(rule, Span::call_site()));
        call_at(culprit, quote!(#p::rules::#rule), arguments)
    }

    /// Adds a call of `rule`, whose failure points at `culprit`.
    pub fn add(&mut self, culprit: &impl ToTokens, rule: &str, arguments: TokenStream) {
        let call = self.call(culprit, rule, arguments);
        if self.cx.depends_on_generics(&call) {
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

    /// The `Facts` of whatever marked types and back doors are in `named`, each before a comma.
    fn found(&self, named: &Named) -> TokenStream {
        let ask =
            |ty: &dyn ToTokens| ["FIRST", "LAST", "INNERMOST"].map(|way| self.probe(&ty, way));
        let ty = named.ty;
        if !named.may_be_constant {
            let found = ask(ty);
            quote!(#(#found,)*)
        } else if self.cx.depends_on_generics(ty) {
            quote!()
        } else {
            // The import hides the enum only if the name is a type's.
            let found = ask(&quote!(__Argument));
            quote!(#({
                enum __Argument {}
                {
                    use #ty as __Argument;
                    #found
                }
            },)*)
        }
    }

    /// Checks that each entry is the right sort of type for its key, and defines the aliases that
    /// [`Context::checked`] names.
    pub fn entries(&mut self) {
        let (cx, p) = (self.cx, &self.cx.private);
        let is_container = matches!(cx.item.which, Macro::World | Macro::Group);
        for entry in cx.item.args.entries.iter().filter(|entry| !entry.spread) {
            let Entry { ty, optional, .. } = entry;
            let key = Ident::new(&format!("{:?}", entry.key), Span::call_site());
            let (key, facts, spelt) =
                (quote!(#p::rules::Key::#key), self.probe(ty, "FACTS"), entry.spelling());
            let owner = if is_container { facts.clone() } else { quote!(__FACTS) };
            let mut calls = quote!();
            for argument in named_types(ty).iter().skip(1) {
                let found = self.found(argument);
                let call = self.call(argument.ty, "argument", quote!(#owner, #key, &[#found]));
                calls.extend(quote!(#call;));
            }
            let call = self.call(ty, "entry", quote!(__FACTS, #key, #facts, #spelt, #optional));
            if cx.depends_on_generics(ty) {
                self.later.extend(quote!(#calls #call;));
            } else {
                let alias = cx.checked(entry);
                self.now.extend(quote!(type #alias = #p::Passed<#ty, { #calls #call; 0 }>;));
                // An alias is checked where it is used, and other items use theirs in impls.
                if is_container {
                    self.now.extend(quote!(const _: ::core::marker::PhantomData<#alias> = ::core::marker::PhantomData;));
                }
            }
        }
    }

    /// Checks that no trait which grants a right was implemented by hand, as rustc's errors might
    /// lead one to.
    pub fn role(&mut self) {
        let item = self.cx.item;
        let lacks = |key| item.args.flag(key).is_none();
        let acts = matches!(item.which, Macro::Attribute | Macro::Behavior | Macro::System);
        let rights = [
            ("IS_LOGIC", !matches!(item.which, Macro::Behavior | Macro::System)),
            ("IS_GUARDED", item.which == Macro::Attribute && lacks(Key::Guarded)),
            ("IS_SPATIAL", item.which == Macro::Attribute && lacks(Key::Spatial)),
            ("IS_INDEXED", item.which == Macro::Attribute && lacks(Key::Indexed)),
            ("DESPAWNS", acts && lacks(Key::Despawns)),
            ("PARENTS", acts && lacks(Key::Parents)),
            ("DISABLES", acts && lacks(Key::Disables)),
        ];
        let rights = rights.into_iter().filter(|right| right.1);
        let found: Vec<_> = rights.map(|right| self.probe(&self.cx.own, right.0)).collect();
        self.add(&item.input.ident, "by_hand", quote!(__FACTS, &[#(#found),*]));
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
                self.add(&entry.ty, "distinct", quote!(__FACTS, #same  , #facts));
            }
        }
        for entry in args.under(Key::Peeks) {
            if let Some(same) = self.same_as_any(entry, args.under(Key::Writes)) {
                let (facts, clone) =
                    (self.probe(&entry.ty, "FACTS"), self.probe(&entry.ty, "IS_CLONE"));
                self.add(&entry.ty, "peeked_and_written", quote!(__FACTS, #same, #facts, #clone));
            }
        }
    }

    fn same_as_any<'e>(
        &self,
        entry: &Entry,
        others: impl Iterator<Item = &'e Entry>,
    ) -> Option<TokenStream> {
        let (a, root) = (&entry.ty, &self.cx.root);
        let same = others.map(|Entry { ty: b, .. }| {
            if self.cx.depends_on_generics(&quote!(#a #b)) {
                quote!((<#a as #root::Listed<__W>>::INDEX == <#b as #root::Listed<__W>>::INDEX))
            } else {
                self.probe(&quote!((#a, #b)), "SAME")
            }
        });
        same.reduce(|earlier, next| quote!(#earlier | #next))
    }

    /// Checks what each field holds, and the default of each type parameter.
    pub fn fields(&mut self) {
        for param in self.cx.item.input.generics.type_params() {
            for named in param.default.iter().flat_map(|default| named_types(&default.1)) {
                let (place, found) =
                    (format!("the default of `{}`", param.ident), self.found(&named));
                self.add(named.ty, "field", quote!(__FACTS, #place, false, &[], &[#found], true));
            }
        }
        for field in &self.cx.item.fields {
            let types = named_types(&field.ty);
            // A type that is free of generic parameters is checked now, even inside one that is not.
            let (later, now): (Vec<_>, Vec<_>) =
                types.into_iter().partition(|named| self.cx.depends_on_generics(named.ty));
            let is_generic = self.cx.depends_on_generics(&field.ty);
            for types in [now, later].into_iter().filter(|types| !types.is_empty()) {
                let [held, mentioned] = [false, true].map(|in_signature| {
                    let types = types.iter().filter(|named| named.in_signature == in_signature);
                    types.map(|named| self.found(named)).collect::<TokenStream>()
                });
                // A world demands it of each instance of a generic type.
                let thread_safe =
                    if is_generic { quote!(true) } else { self.probe(&field.ty, "THREAD_SAFE") };
                let (place, unchecked) = (&field.place, field.unchecked);
                let arguments =
                    quote!(__FACTS, #place, #unchecked, &[#held], &[#mentioned], #thread_safe);
                self.add(&field.ty, "field", arguments);
            }
        }
    }

    /// Checks that no instance of a generic type is in two of a prefab's fields. Instances share
    /// their `Facts`, so each one that is spelt out is compared with the other fields.
    pub fn instances(&mut self) {
        let fields = &self.cx.item.fields;
        let is_instance = |ty| last_segment(ty).is_some_and(|last| !last.arguments.is_none());
        for (at, field) in fields.iter().enumerate() {
            let ty = &field.ty;
            let rivals = fields[..at].iter().map(|other| &other.ty);
            let rivals = rivals.filter(|other| is_instance(ty) || is_instance(other));
            let same = rivals.map(|other| self.probe(&quote!((#ty, #other)), "SAME"));
            if let Some(same) = same.reduce(|earlier, next| quote!(#earlier | #next)) {
                let facts = self.probe(ty, "FACTS");
                self.add(ty, "instance", quote!(__FACTS, #same, #facts));
            }
        }
    }
}
