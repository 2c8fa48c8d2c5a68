//! The stages of one expansion.
//!
//! A macro cannot evaluate a `cfg` or look inside a group. It asks by expanding to code that calls
//! it again, through `__resume!`, with the answer added.

use crate::groups::{self, Manifest};
use crate::model::{Errors, Macro};
use crate::parse::{self, Cfgs};
use crate::{check, codegen};
use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::quote;
use syn::parse::{ParseStream, Parser};

pub struct Call {
    which: Macro,
    args: TokenStream,
    item: TokenStream,
    /// The truth of each distinct `cfg` so far.
    cfgs: Vec<bool>,
    /// What each included group so far has in it.
    manifests: Vec<Manifest>,
}

impl Call {
    pub fn new(which: Macro, args: TokenStream, item: TokenStream) -> Self {
        let [args, item] = [args, item].map(|it| parse::constants::wrapped(&it).unwrap_or(it));
        Self { which, args, item, cfgs: Vec::new(), manifests: Vec::new() }
    }

    pub fn expand(self) -> TokenStream {
        let mut errors = Errors::default();
        let mut cfgs = Cfgs::new(&self.cfgs);
        let whole_part = self.whole_part();
        let tokens = whole_part.as_ref().unwrap_or(&self.item);
        let Some(mut item) = parse::item(self.which, &self.args, tokens, &mut cfgs, &mut errors)
        else {
            let (errors, item) = (errors.into_tokens(), parse::without_unchecked(self.item));
            return quote!(#errors #item);
        };
        let root = item.args.root();
        let resume = quote!(#root::__private::resume);
        if let Some(predicate) = cfgs.unanswered() {
            let (yes, no) = (self.state(Some(true)), self.state(Some(false)));
            return quote! {
                #[cfg(#predicate)] #resume! { #yes }
                #[cfg(not(#predicate))] #resume! { #no }
            };
        }
        check::item(&mut item, &mut errors);
        if let Some(group) = groups::included(&item.args).nth(self.manifests.len()) {
            let (group, state) = (crate::names::bare(&group.ty), self.state(None));
            return quote!(#group! { { #resume } #state });
        }
        let code = if whole_part.is_some() {
            let replace = quote!(#root::__private::replace);
            let definition = parse::unfinished::definition(&item.input, self.item, &replace);
            let impls = codegen::impls(&item);
            quote!(#definition #impls)
        } else {
            codegen::item(&item, &self.manifests)
        };
        let errors = errors.into_tokens();
        quote!(#errors #code)
    }

    /// What can be used of the item, if it has a field that is still being typed.
    fn whole_part(&self) -> Option<TokenStream> {
        let has_fields = !matches!(self.which, Macro::World | Macro::Group | Macro::Scripts);
        let is_broken = has_fields && syn::parse2::<syn::DeriveInput>(self.item.clone()).is_err();
        is_broken.then(|| parse::unfinished::whole_part(&self.item))?
    }

    /// The input of `__resume!`.
    fn state(&self, next_cfg: Option<bool>) -> TokenStream {
        let Self { args, item, manifests, .. } = self;
        let which = Ident::new(&self.which.name(), Span::call_site());
        let cfgs = self.cfgs.iter().chain(&next_cfg);
        quote!(#which { #args } { #item } { #(#cfgs)* } #(#manifests)*)
    }
}

/// The error for a derive that stands in for `which`, and the impls that keep it the only error.
pub fn misplaced_derive(which: Macro, message: &str, item: &TokenStream) -> TokenStream {
    let error = syn::Error::new(Span::call_site(), message).into_compile_error();
    let item = &parse::constants::wrapped(item).unwrap_or_else(|| item.clone());
    let item = parse::item(which, &quote!(), item, &mut Cfgs::new(&[]), &mut Errors::default());
    let impls = item.as_ref().map(codegen::impls);
    quote!(#error #impls)
}

pub fn resume(input: TokenStream) -> TokenStream {
    fn braced(input: ParseStream) -> syn::Result<TokenStream> {
        match input.parse()? {
            TokenTree::Group(group) => Ok(group.stream()),
            other => Err(syn::Error::new(other.span(), "expected braces")),
        }
    }

    let parse = |input: ParseStream| {
        let name: Ident = input.parse()?;
        let which = Macro::ALL.into_iter().find(|which| name == which.name());
        let which = which.ok_or_else(|| input.error("expected the name of a macro"))?;
        let mut call = Call::new(which, braced(input)?, braced(input)?);
        call.cfgs = braced(input)?.into_iter().map(|truth| truth.to_string() == "true").collect();
        while !input.is_empty() {
            call.manifests.push(input.parse()?);
        }
        Ok(call)
    };
    parse.parse2(input).map_or_else(syn::Error::into_compile_error, Call::expand)
}
