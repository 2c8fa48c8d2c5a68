//! Flattening a world or group, and the groups that it includes, into one list of types.
//!
//! A group defines a `macro_rules!` with its own name, which hands over its *manifest*. The manifest
//! has no paths, which might not resolve where it is used: the types are reached by their place,
//! through the `Member` trait.

use crate::model::{Args, Entry, Item, Key};
use crate::names::{ends, hash, spelling};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use std::collections::{BTreeMap, BTreeSet};
use syn::parse::{Parse, ParseStream};
use syn::{LitInt, braced, bracketed};

/// The entries that include a group.
pub fn included(args: &Args) -> impl Iterator<Item = &Entry> {
    args.entries.iter().filter(|entry| entry.spread)
}

/// What a group has in it. An *origin* identifies a listing, however many groups pass it on.
#[derive(Default)]
pub struct Manifest {
    /// The key and origin of each type.
    members: Vec<(Key, u64)>,
    /// The member and origin of each entry of the schedule.
    steps: Vec<(usize, u64)>,
}

impl ToTokens for Manifest {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let members = self.members.iter().map(|(key, origin)| {
            let key = Ident::new(&key.name(), Span::call_site());
            quote!(#key #origin)
        });
        let steps = self.steps.iter().map(|(member, origin)| quote!(#member #origin));
        tokens.extend(quote!({ [#(#members)*] [#(#steps)*] }));
    }
}

impl Parse for Manifest {
    fn parse(input: ParseStream) -> syn::Result<Self> {
        let (both, members, steps);
        braced!(both in input);
        bracketed!(members in both);
        bracketed!(steps in both);
        let mut manifest = Self::default();
        while !members.is_empty() {
            let key = Key::named(&members.parse::<Ident>()?.to_string());
            let key = key.ok_or_else(|| members.error("expected a key"))?;
            manifest.members.push((key, members.parse::<LitInt>()?.base10_parse()?));
        }
        while !steps.is_empty() {
            let member = steps.parse::<LitInt>()?.base10_parse()?;
            if member >= manifest.members.len() {
                return Err(steps.error("expected the place of a member"));
            }
            manifest.steps.push((member, steps.parse::<LitInt>()?.base10_parse()?));
        }
        Ok(manifest)
    }
}

/// One type of a world or group.
pub struct Member<'a> {
    pub key: Key,
    pub ty: TokenStream,
    /// The entry that lists it, or that includes its group.
    pub entry: &'a Entry,
    /// Its place in that group.
    pub place: Option<usize>,
    origin: u64,
}

pub struct Flat<'a> {
    /// Each type once. Those of the schedules are in the order of their first places.
    pub members: Vec<Member<'a>>,
    /// For each schedule, the member and origin of each entry.
    pub schedules: Vec<Vec<(usize, u64)>>,
    /// What tells this item from all others.
    pub origin: u64,
}

impl<'a> Flat<'a> {
    pub fn of(item: &'a Item, manifests: &[Manifest]) -> Self {
        let (owner, root) = (&item.input.ident, item.args.root());
        let spellings: Vec<_> = item.args.entries.iter().map(Entry::spelling).collect();
        let origin = hash(&format!("{owner} {} {spellings:?}", location(owner)));
        let mut flat = Self {
            members: Vec::new(),
            schedules: vec![Vec::new(); item.args.schedules.len() + 1],
            origin,
        };
        let mut places = BTreeMap::new();
        let mut add = |members: &mut Vec<Member<'a>>, member: Member<'a>| {
            *places.entry(member.origin).or_insert_with(|| {
                members.push(member);
                members.len() - 1
            })
        };

        let mut manifests = manifests.iter();
        let mut entries: Vec<_> = item
            .args
            .entries
            .iter()
            .map(|entry| (entry, entry.spread.then(|| manifests.next()).flatten()))
            .collect();
        entries.sort_by_key(|(entry, _)| entry.schedule);
        let mut placed = BTreeSet::new();
        for (at, (entry, manifest)) in entries.into_iter().enumerate() {
            let (ty, mut steps) = (&entry.ty, Vec::new());
            if let Some(manifest) = manifest {
                // An error about one of its types marks the group's name.
                let (first, last) = ends(ty);
                let (open, name) = (quote_spanned!(first=> <), Ident::new("Type", last));
                let members = manifest.members.iter().enumerate().map(|(place, &(key, origin))| {
                    let ty = quote!(#open #ty as #root::__private::Member<#owner, #place>>::#name);
                    add(&mut flat.members, Member { key, ty, entry, place: Some(place), origin })
                });
                let members: Vec<_> = members.collect();
                steps.extend(
                    manifest.steps.iter().map(|&(member, origin)| (members[member], origin)),
                );
            } else {
                let origin = hash(&format!("{origin} {}", spelling(ty)));
                let member = add(
                    &mut flat.members,
                    Member { key: entry.key, ty: ty.to_token_stream(), entry, place: None, origin },
                );
                steps.extend(
                    (entry.key == Key::Schedule).then(|| (member, hash(&format!("{origin} {at}")))),
                );
            }
            // A group that is reached twice runs once, at its first place.
            steps.retain(|&(_, origin)| placed.insert((entry.schedule, origin)));
            flat.schedules[entry.schedule].extend(steps);
        }
        flat
    }

    pub fn manifest(&self) -> Manifest {
        let members = self.members.iter().map(|member| (member.key, member.origin)).collect();
        Manifest { members, steps: self.schedules[0].clone() }
    }
}

/// Where `ident` is in the source, if that is known. Two groups may be spelt alike in every token.
fn location(ident: &Ident) -> String {
    if !proc_macro::is_available() {
        return String::new();
    }
    let span = ident.span().unwrap();
    format!("{}:{}:{}", span.file(), span.line(), span.column())
}
