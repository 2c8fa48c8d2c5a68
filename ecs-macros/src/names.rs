//! Names: those that are generated, and those that users may have meant.

use crate::model::Entry;
use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::ToTokens;
use syn::Type;
use syn::ext::IdentExt;

/// A type as a user would write it.
pub fn spelling(tokens: &impl ToTokens) -> String {
    let text = tokens.to_token_stream().to_string().replace('\n', " ");
    let tight = [
        (" :: ", "::"),
        (":: ", "::"),
        (" <", "<"),
        ("< ", "<"),
        (" >", ">"),
        (" ,", ","),
        ("& ", "&"),
    ];
    tight.iter().fold(text, |text, (loose, tight)| text.replace(loose, tight))
}

/// `ty` without the invisible groups and parentheses around it.
pub fn bare(mut ty: &Type) -> &Type {
    loop {
        ty = match ty {
            Type::Group(group) => &group.elem,
            Type::Paren(paren) => &paren.elem,
            _ => return ty,
        }
    }
}

/// The last segment of a type's path.
pub fn last_segment(ty: &Type) -> Option<&syn::PathSegment> {
    match bare(ty) {
        Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

/// `MaxHP` gives `max_hp`, `HTTPClient` gives `http_client`, and `Position2D` gives `position2d`.
fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (at, &letter) in letters.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| letters[at]).filter(|&before| before != '_');
        let starts_word = before.is_some_and(|before| {
            before.is_lowercase() || letters.get(at + 1).is_some_and(|next| next.is_lowercase())
        });
        if letter.is_uppercase() && starts_word {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

/// The field of `me` for an entry of `reads` or `writes`.
pub fn field_name(entry: &Entry) -> Ident {
    if let Some(label) = &entry.label {
        return label.clone();
    }
    let Some(segment) = last_segment(&entry.ty) else {
        return Ident::new("value", Span::call_site());
    };
    let name = snake_case(&segment.ident.unraw().to_string());
    // The name itself, then as a raw identifier, then, for `self` and its kin, with an underscore.
    let spellings = [name.clone(), format!("r#{name}"), format!("{name}_")];
    let mut valid = spellings.iter().skip(usize::from(name == "gen"));
    let mut ident = valid
        .find_map(|text| syn::parse_str::<Ident>(text).ok())
        .unwrap_or_else(|| segment.ident.clone());
    ident.set_span(near(segment.ident.span()));
    ident
}

/// A span that points at the user's token but counts as generated, so that lints leave it alone.
pub fn near(span: Span) -> Span {
    Span::call_site().located_at(span)
}

/// The spans of the first and last of `tokens`, inside any invisible groups.
pub fn ends(tokens: &impl ToTokens) -> (Span, Span) {
    let span = |token: TokenTree| match token {
        TokenTree::Group(group) if group.delimiter() == Delimiter::None => ends(&group.stream()),
        other => (other.span(), other.span()),
    };
    let spans = tokens.to_token_stream().into_iter().map(span);
    let ends = spans.reduce(|(first, _), (_, last)| (first, last));
    ends.unwrap_or_else(|| (Span::call_site(), Span::call_site()))
}

/// Whether any identifier in `tokens` satisfies `wanted`.
pub fn mentions(tokens: TokenStream, wanted: &impl Fn(&Ident) -> bool) -> bool {
    tokens.into_iter().any(|token| match token {
        TokenTree::Ident(ident) => wanted(&ident),
        TokenTree::Group(group) => mentions(group.stream(), wanted),
        _ => false,
    })
}

/// The name for a generated struct, such as `FleeMe`, that hides nothing in `used`.
pub fn companion(owner: &Ident, suffix: &str, used: &TokenStream) -> Ident {
    let mut name = format!("{}{suffix}", owner.unraw());
    while mentions(used.clone(), &|ident| ident.unraw() == name) {
        name.push('_');
    }
    Ident::new(&name, Span::call_site())
}

/// The one of `known` that `typed` is most likely a slip for.
pub fn closest<T>(typed: &str, known: impl Iterator<Item = (String, T)>) -> Option<T> {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let near = known.map(|(name, value)| (strsim::levenshtein(&name, &typed), name.len(), value));
    near.filter(|(distance, len, _)| *distance <= (len / 2).min(2))
        .min_by_key(|near| near.0)
        .map(|near| near.2)
}

/// FNV-1a, which unlike the standard hasher is the same in every compiler.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xCBF2_9CE4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01B3)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn acronyms_and_digits_stay_whole() {
        for (name, snake) in [
            ("Position", "position"),
            ("MaxHP", "max_hp"),
            ("HTTPClient", "http_client"),
            ("AI", "ai"),
            ("Position2D", "position2d"),
            ("Vec3Field", "vec3_field"),
            ("Old_Style", "old_style"),
            ("Größe", "größe"),
        ] {
            assert_eq!(snake_case(name), snake);
        }
    }

    #[test]
    fn only_near_misses_are_suggested() {
        let suggest = |typed| {
            closest(typed, ["reads", "writes", "on"].into_iter().map(|key| (key.to_owned(), key)))
        };
        assert_eq!(suggest("raeds"), Some("reads"));
        assert_eq!(suggest("write"), Some("writes"));
        assert_eq!(suggest("after"), None);
    }
}
