//! What the key `definitions` adds to a world, and what it needs to know of other types.

use super::Context;
use super::checks::{Checks, call_at};
use crate::groups::Member;
use crate::model::Macro;
use crate::names::{mentions, near};
use ecs_format::file::{File, Language};
use ecs_format::folder;
use ecs_format::node::{Value, normal};
use ecs_format::outline::{Body, Name, Outline, USES};
use ecs_format::problem::{Problems, locate};
use ecs_format::resolve::{Resolved, resolve};
use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use std::collections::BTreeSet;
use std::path::PathBuf;
use syn::ext::IdentExt;
use syn::{Data, Fields, LitStr};

fn hidden(cx: &Context) -> TokenStream {
    let root = &cx.root;
    quote!(#root::definitions::__private)
}

/// The entry of the world's `installs`, if it has definitions.
pub fn install(cx: &Context) -> Option<TokenStream> {
    let (d, root, name) = (hidden(cx), &cx.root, &cx.own);
    let install = quote!((#d::INSTALL, <#d::Lineage as #root::Listed<#name>>::INDEX));
    cx.item.args.definitions.as_ref().map(|_| install)
}

/// The world's `impl Definitions`, and the checks of its folder.
pub fn generate(cx: &Context, listed: &[&Member]) -> TokenStream {
    let Some(folder) = &cx.item.args.definitions else { return quote!() };
    let found = folder.as_ref().map(|folder| (folder, find(folder)));
    let checks = found.as_ref().map(|(folder, found)| {
        let files: Vec<_> = found.iter().map(|(_, file)| file).collect();
        Checker {
            cx,
            folder,
            files: &files,
            scripts: scripts(&files),
            seen: BTreeSet::new(),
            code: quote!(),
        }
        .check(listed)
    });
    let sound = found.iter().flat_map(|(_, found)| found).filter(|(_, file)| file.fault.is_none());
    let embedded = sound.map(|(path, File { name, .. })| {
        let path = path.to_string_lossy();
        quote!((#name, ::core::include_bytes!(#path)))
    });
    let root = &cx.root;
    let implementation = cx.implement_for_own(
        quote!(#root::definitions::Definitions),
        quote! {
            const __EMBEDDED: &'static [(&'static ::core::primitive::str, &'static [::core::primitive::u8])] =
                &[#(#embedded),*];
        },
    );
    quote!(#checks #implementation)
}

/// The files under `folder`, which is relative to the source file that names it.
fn find(folder: &LitStr) -> Vec<(PathBuf, File)> {
    // An editor may expand the macro without saying where it stands.
    let source = proc_macro::is_available().then(|| folder.span().unwrap().local_file()).flatten();
    let Some(source) = source.and_then(|source| std::path::absolute(source).ok()) else {
        return Vec::new();
    };
    let title = folder.value();
    let path = source.parent().unwrap_or(&source).join(&title);
    if !path.exists() {
        let message = "there is no such folder; the path starts at this source file, as that of `include_str!` does";
        return vec![(path, File::faulty(title, message.to_owned()))];
    }
    folder::read(&path, title.trim_start_matches("../").trim_start_matches("./"))
}

/// The types that scripts declare. The load checks all that concerns them.
fn scripts(files: &[&File]) -> BTreeSet<String> {
    let scripts = files.iter().filter(|file| file.language() == Some(Language::Rhai));
    scripts.map(|file| normal(file.stem())).collect()
}

/// A type's name without its generic arguments.
fn base(name: &str) -> &str {
    name.split('<').next().unwrap_or(name)
}

struct Checker<'a> {
    cx: &'a Context<'a>,
    folder: &'a LitStr,
    files: &'a [&'a File],
    scripts: BTreeSet<String>,
    /// What has been checked. A mistake that is made again is reported once it is the first.
    seen: BTreeSet<Vec<String>>,
    code: TokenStream,
}

impl Checker<'_> {
    fn check(mut self, listed: &[&Member]) -> TokenStream {
        let mut problems = Problems::default();
        let outline = Outline::read(self.files, &mut problems);
        outline.bodies.values().for_each(|body| body.visit(&mut |body| self.body(body)));
        for entity in
            resolve(&outline, &mut 0, &mut problems).iter().filter(|entity| !entity.is_abstract)
        {
            self.whole(entity);
        }
        let errors = problems.finish(self.files).into_iter();
        let errors =
            errors.map(|problem| syn::Error::new(self.folder.span(), problem).into_compile_error());

        let (d, probes) = (hidden(self.cx), Checks::new(self.cx));
        let listings = listed.iter().map(|Member { ty, .. }| {
            let (part, ask) = (probes.probe(ty, "PART"), quote!(#d::AskFiles::<#ty>));
            quote!(#d::Listing { part: #part, shape: #ask::SHAPE, readable: #ask::READABLE })
        });
        let (scripts, code, reminder) = (&self.scripts, &self.code, self.reminder());
        quote! {
            #(#errors)*
            #reminder

            const _: () = {
                use #d::Unreadable as _;
                const __TYPES: &[#d::Listing] = &[#(#listings),*];
                const __SCRIPTS: &[&::core::primitive::str] = &[#(#scripts),*];
                #code
            };
        }
    }

    /// A warning, if the package has no build script. Cargo notices edits to the embedded files by
    /// itself, but on stable Rust only a build script can make it look for new ones.
    fn reminder(&self) -> TokenStream {
        if std::env::var_os("OUT_DIR").is_some() || std::env::var_os("CARGO").is_none() {
            return quote!();
        }
        let note = "Cargo will not notice files that are added to this folder; give the package a \
                    `build.rs` that prints `cargo::rerun-if-changed=` and the folder's path";
        let used = quote_spanned!(self.folder.span()=> const _: () = without_a_build_script(););
        quote_spanned! {near(self.folder.span())=>
            #[warn(warnings, deprecated)]
            const _: () = {
                #[deprecated = #note]
                const fn without_a_build_script() {}
                #used
            };
        }
    }

    fn is_new<'k>(&mut self, key: impl IntoIterator<Item = &'k str>) -> bool {
        self.seen.insert(key.into_iter().map(str::to_owned).collect())
    }

    fn call(&mut self, function: TokenStream, arguments: TokenStream) {
        let d = hidden(self.cx);
        let call = call_at(self.folder, quote!(#d::#function), quote!(__TYPES, #arguments));
        self.code.extend(quote!(const _: () = #call;));
    }

    fn mention(&self, name: &Name) -> TokenStream {
        let text = locate(self.files, name.place, "\0".to_owned()).to_string();
        let (name, (head, tail)) = (base(&name.text), text.split_once('\0').unwrap_or_default());
        quote!([#name, #head, #tail])
    }

    fn body(&mut self, body: &Body) {
        let parts = body.parts.iter().map(|part| (&part.name, false));
        for (name, is_required) in parts.chain(body.requires.iter().map(|name| (name, true))) {
            if !self.scripts.contains(&name.text)
                && self.is_new([if is_required { "requires" } else { "part" }, &name.text])
            {
                let mention = self.mention(name);
                self.call(quote!(name), quote!(__SCRIPTS, #mention, #is_required));
            }
        }
        for part in &body.parts {
            let (owner, value) = match &part.value.value {
                Value::Named(_, Some(inner)) => (base(&part.name.text), &**inner),
                _ => (base(&part.name.text), &part.value),
            };
            for (key, _) in value.entries().unwrap_or_default() {
                if let Some(text) = key.text().filter(|text| self.is_new(["field", owner, text])) {
                    let mention = self.mention(&Name { text: normal(text), place: key.place });
                    self.call(quote!(field), quote!(#owner, #mention));
                }
            }
        }
        for stated in &body.depends {
            let names = stated.names.iter().map(|name| &*name.text);
            if !self.is_new(
                ["depends", stated.key.unwrap_or_default(), &stated.behavior.text]
                    .into_iter()
                    .chain(names),
            ) {
                continue;
            }
            let (keys, under) = match &stated.key {
                Some(key) => (std::slice::from_ref(key), format!("`{key}`")),
                None => (&USES[..3], "`reads`, `writes` or `peeks`".to_owned()),
            };
            let (owner, names) = (
                self.mention(&stated.behavior),
                stated.names.iter().map(|name| self.mention(name)),
            );
            self.call(quote!(stated), quote!(#owner, &[#(#keys),*], #under, &[#(#names),*]));
        }
    }

    fn whole(&mut self, entity: &Resolved) {
        let (parts, requires) = (entity.parts.keys().copied(), entity.requires.keys().copied());
        if self
            .is_new(["whole"].into_iter().chain(parts.clone()).chain([""]).chain(requires.clone()))
        {
            let (path, all) = (&entity.path, parts.chain(requires).map(base));
            let parts = entity.parts.values().map(|layers| self.mention(layers.name));
            self.call(quote!(whole), quote!(#path, &[#(#all),*], &[#(#parts),*]));
        }
        entity.children.iter().for_each(|child| self.whole(child));
    }
}

/// The `impl Described` of an Attribute or Behavior that files may be able to name.
pub fn describe(cx: &Context) -> TokenStream {
    let (d, item, probes) = (hidden(cx), cx.item, Checks::new(cx));
    let fields = fields(cx);
    if item.which != Macro::Behavior && (item.which != Macro::Attribute || fields.is_none()) {
        return quote!();
    }
    let fields = match fields {
        Some(fields) => quote!(::core::option::Option::Some(&[#(#fields),*])),
        None => quote!(::core::option::Option::None),
    };
    let uses = item.args.entries.iter().map(|entry| {
        let (key, facts) = (entry.key.name(), probes.probe(&entry.ty, "FACTS"));
        quote!((#key, #facts))
    });
    let shape = quote!(#d::Shape { fields: #fields, uses: &[#(#uses),*] });
    cx.implement_for_own(quote!(#d::Described), quote!(const SHAPE: #d::Shape = #shape;))
}

/// The names of a struct's fields, if it derives `Deserialize` with no option that bears on them.
fn fields(cx: &Context) -> Option<Vec<String>> {
    const RESHAPING: [&str; 9] = [
        "rename",
        "rename_all",
        "alias",
        "flatten",
        "transparent",
        "from",
        "try_from",
        "tag",
        "remote",
    ];

    let input = &cx.item.input;
    let Data::Struct(data) = &input.data else { return None };
    let says = |attrs: &[syn::Attribute], words: &[&str]| {
        let is_word = |ident: &syn::Ident| words.iter().any(|word| ident == word);
        attrs.iter().any(|attr| mentions(attr.to_token_stream(), &is_word))
    };
    let is_reshaped = says(&input.attrs, &RESHAPING)
        || data.fields.iter().any(|field| says(&field.attrs, &RESHAPING));
    let is_known = says(&input.attrs, &["Deserialize"])
        && !is_reshaped
        && !matches!(data.fields, Fields::Unnamed(_));
    is_known.then(|| {
        data.fields
            .iter()
            .flat_map(|field| &field.ident)
            .map(|name| name.unraw().to_string())
            .collect()
    })
}
