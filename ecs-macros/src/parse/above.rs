//! Derives that stand above `#[world]`.
//!
//! rustc runs those first, on the unit struct, and takes them off before it calls this crate. The
//! only trace of them is in the source file.

use super::Cfgs;
use crate::model::Errors;
use proc_macro2::{Ident, Span, TokenStream};
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::spanned::Spanned;
use syn::{Attribute, DeriveInput, Meta, Path, Token, Visibility};

/// The derives that cannot work on the unit struct.
const NEED_THE_WORLD: [&str; 4] = ["Clone", "Default", "Serialize", "Deserialize"];

/// All derives above the macro, if one of them does not belong there, which is reported.
pub fn derives(input: &DeriveInput, cfgs: &mut Cfgs, errors: &mut Errors) -> Vec<Ident> {
    let start = match &input.vis {
        Visibility::Inherited => keyword(input),
        visibility => visibility.span(),
    };
    let written = source_before(start).map(|source| last_attributes(&source)).unwrap_or_default();
    let below = derived(input.attrs.iter().map(|attr| attr.meta.clone()).collect(), cfgs);
    let mut above = derived(written, cfgs);
    above.retain(|derive| !below.contains(derive));
    let misplaced: Vec<_> = above
        .iter()
        .map(Ident::to_string)
        .filter(|name| NEED_THE_WORLD.contains(&&**name))
        .collect();
    if misplaced.is_empty() {
        return Vec::new();
    }
    let message = format!(
        "`#[derive({})]` stands above `#[world]`, where it sees an empty struct; move it below",
        misplaced.join(", ")
    );
    errors.at(&input.ident, message);
    above
}

fn keyword(input: &DeriveInput) -> Span {
    match &input.data {
        syn::Data::Struct(data) => data.struct_token.span,
        _ => input.ident.span(),
    }
}

/// The text of the file up to `span`, where the compiler tells.
fn source_before(span: Span) -> Option<String> {
    let span = proc_macro::is_available().then(|| span.unwrap())?;
    let text = std::fs::read_to_string(span.local_file()?).ok()?;
    let mut lines = text.split_inclusive('\n');
    let mut before: String = lines.by_ref().take(span.line().checked_sub(1)?).collect();
    before.extend(lines.next()?.chars().take(span.column().checked_sub(1)?));
    Some(before)
}

/// The run of attributes that `source` ends with.
fn last_attributes(source: &str) -> Vec<Meta> {
    let code: Vec<_> = source.lines().map(|line| line.split("//").next().unwrap_or(line)).collect();
    let (code, mut found) = (code.join("\n"), Vec::new());
    let mut rest = code.trim_end();
    while let Some(at) = rest.ends_with(']').then(|| opening_bracket(rest)).flatten() {
        let Some(before) = rest[..at].strip_suffix('#') else { break };
        let attrs = Attribute::parse_outer.parse_str(&rest[before.len()..]);
        found.extend(attrs.into_iter().flatten().map(|attr| attr.meta));
        rest = before.trim_end();
    }
    found.reverse();
    found
}

/// Where the bracket that `text` ends with was opened.
fn opening_bracket(text: &str) -> Option<usize> {
    let mut depth = 0;
    let mut brackets = text.rmatch_indices(['[', ']']);
    let closes_all = |(_, bracket): &(usize, &str)| {
        depth += if *bracket == "]" { 1 } else { -1 };
        depth == 0
    };
    brackets.find(closes_all).map(|(at, _)| at)
}

/// The last segment of each derive in `attrs`, also in a `cfg_attr` that applies.
fn derived(attrs: Vec<Meta>, cfgs: &mut Cfgs) -> Vec<Ident> {
    let conditional = |input: ParseStream| {
        let mut predicate = TokenStream::new();
        while input.parse::<Option<Token![,]>>()?.is_none() {
            predicate.extend([input.parse::<proc_macro2::TokenTree>()?]);
        }
        Ok((predicate, Punctuated::<Meta, Token![,]>::parse_terminated(input)?))
    };
    let mut names = Vec::new();
    for attr in attrs {
        let Meta::List(list) = attr else { continue };
        if list.path.is_ident("derive") {
            let paths = list.parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated);
            let paths = paths.into_iter().flatten();
            names.extend(paths.filter_map(|path| Some(path.segments.last()?.ident.clone())));
        } else if list.path.is_ident("cfg_attr")
            && let Ok((predicate, attrs)) = list.parse_args_with(conditional)
        {
            let inner = derived(attrs.into_iter().collect(), cfgs);
            if !inner.is_empty() && cfgs.holds(&predicate) {
                names.extend(inner);
            }
        }
    }
    names
}
