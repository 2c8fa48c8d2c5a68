//! The keys and lists between a macro's parentheses.
//!
//! After a mistake the parser goes on with what was most likely meant, so that one build reports all
//! the independent mistakes and none of their consequences.

use super::Cfgs;
use crate::model::{Args, Entry, Errors, Key, Macro};
use crate::names::{bare, closest, last_segment, spelling};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::{Attribute, GenericArgument, PathArguments, Token, Type, token};

pub fn parse(which: Macro, tokens: TokenStream, cfgs: &mut Cfgs, errors: &mut Errors) -> Args {
    let mut parser = ArgParser { which, args: Args::default(), seen: Vec::new(), cfgs, errors };
    parser.separated(tokens, ArgParser::conditional_argument);
    let transient = parser.args.entries.extract_if(.., |entry| entry.key == Key::Transient);
    parser.args.transient = transient.map(|entry| entry.ty).collect();
    if parser.args.definitions.is_some() {
        // `ecs-core` relies on this being the last Attribute, so it follows even the groups.
        let (root, schedule) = (parser.args.root(), parser.args.schedules.len());
        parser.args.entries.push(Entry {
            key: Key::Attributes,
            ty: syn::parse_quote!(#root::definitions::__private::Lineage),
            optional: false,
            label: None,
            spread: false,
            schedule,
            place: parser.args.entries.iter().map(|entry| entry.place + 1).max().unwrap_or(0),
        });
    }
    parser.args
}

struct ArgParser<'a, 'b> {
    which: Macro,
    args: Args,
    seen: Vec<Key>,
    cfgs: &'a mut Cfgs<'b>,
    errors: &'a mut Errors,
}

/// The contents of the `( )` or `[ ]` that comes next, if one does.
fn bracketed(input: ParseStream) -> syn::Result<Option<TokenStream>> {
    if !input.peek(token::Paren) && !input.peek(token::Bracket) {
        return Ok(None);
    }
    let mut token: TokenTree = input.parse()?;
    while let TokenTree::Group(group) = token {
        match group.stream().into_iter().next() {
            Some(inner) if group.delimiter() == Delimiter::None => token = inner,
            _ => return Ok(Some(group.stream())),
        }
    }
    Ok(None)
}

fn peek_colon(input: ParseStream) -> bool {
    input.peek(Token![:]) && !input.peek(Token![::])
}

impl ArgParser<'_, '_> {
    /// Runs `one` on each comma-separated piece of `tokens`, and skips the rest of any that fails.
    fn separated(
        &mut self,
        tokens: TokenStream,
        mut one: impl FnMut(&mut Self, ParseStream) -> syn::Result<()>,
    ) {
        let all = |input: ParseStream| {
            while !input.is_empty() {
                match one(self, input) {
                    Ok(()) if input.is_empty() || input.peek(Token![,]) => {}
                    // The next piece most likely starts here.
                    Ok(()) if input.peek(syn::Ident) => {
                        self.errors.push(input.error("expected a comma before this"));
                        continue;
                    }
                    Ok(()) => self.errors.push(input.error("expected a comma")),
                    Err(error) => self.errors.push(error),
                }
                while !input.is_empty() && input.parse::<Option<Token![,]>>()?.is_none() {
                    input.parse::<TokenTree>()?;
                }
            }
            Ok(())
        };
        if let Err(error) = all.parse2(tokens) {
            self.errors.push(error);
        }
    }

    /// A key and its value, under any `cfg`s.
    fn conditional_argument(&mut self, input: ParseStream) -> syn::Result<()> {
        let attrs = input.call(Attribute::parse_outer)?;
        self.refuse_all_but_cfgs(&attrs);
        if self.cfgs.enabled(&attrs) {
            return self.argument(input);
        }
        let (args, seen, errors) = (Args::default(), Vec::new(), &mut Errors::default());
        // It is only skipped, so what is wrong with it does not count.
        let _ =
            ArgParser { which: self.which, args, seen, cfgs: self.cfgs, errors }.argument(input);
        Ok(())
    }

    fn refuse_all_but_cfgs(&mut self, attrs: &[Attribute]) {
        if let Some(other) = attrs.iter().find(|attr| !attr.path().is_ident("cfg")) {
            self.errors.at(other, "only `#[cfg(...)]` can stand on a key or an entry");
        }
    }

    fn argument(&mut self, input: ParseStream) -> syn::Result<()> {
        let ahead = input.fork();
        let word = Ident::parse_any(&ahead).ok();
        let takes_value = ahead.peek(Token![=]) || ahead.peek(token::Paren) || peek_colon(&ahead);
        let is_type = !takes_value
            && word.as_ref().is_none_or(|word| {
                word.to_string().starts_with(char::is_uppercase) || ahead.peek(Token![::])
            });
        let last_list = self
            .args
            .entries
            .last()
            .map(|entry| entry.key)
            .filter(|key| self.seen.last() == Some(key));
        if let (true, Some(key)) = (is_type, last_list) {
            return self.stray_entries(key, input);
        }
        let Some(word) = word else {
            return Err(input.error(format!("expected a key; {}", self.known_keys())));
        };
        Ident::parse_any(input)?;
        let key = self.key(&word).inspect_err(|_| {
            // Its value may have commas between angle brackets.
            let _ = input.parse::<Token![=]>().and_then(|_| input.parse::<Type>());
        })?;
        let name = key.name();
        if self.seen.contains(&key) {
            let remedy =
                if key.is_flag() || matches!(key, Key::Name | Key::Definitions | Key::Crate) {
                    "take one out".to_owned()
                } else {
                    format!("join the lists: `{name} = (A, B)`")
                };
            self.errors.at(&word, format!("`{name}` is given twice; {remedy}"));
        }
        self.seen.push(key);
        if key.is_flag() {
            self.args.flags.push((key, word.clone()));
            return match takes_value {
                true => Err(syn::Error::new_spanned(
                    word,
                    format!("`{name}` takes no value; write it alone"),
                )),
                false => Ok(()),
            };
        }
        if key == Key::Definitions {
            return self.definitions(&word, takes_value, input);
        }
        self.equals(key, &word, input)?;
        match key {
            Key::Name => {
                self.args.name = Some(input.parse().map_err(|error| {
                    syn::Error::new(error.span(), "`name` takes a string: `name = \"Health\"`")
                })?)
            }
            Key::Crate => self.args.krate = Some(input.call(syn::Path::parse_mod_style)?),
            Key::Schedules => match bracketed(input)? {
                Some(list) => self.separated(list, Self::named_schedule),
                None => self.named_schedule(input)?,
            },
            _ => self.list(key, 0, input)?,
        }
        Ok(())
    }

    fn definitions(
        &mut self,
        word: &Ident,
        has_folder: bool,
        input: ParseStream,
    ) -> syn::Result<()> {
        if !cfg!(feature = "definitions") {
            let message = "`definitions` needs the `definitions` feature of `ecs-core`; turn it on in Cargo.toml";
            return Err(syn::Error::new_spanned(word, message));
        }
        self.args.definitions = Some(None);
        if has_folder {
            self.equals(Key::Definitions, word, input)?;
            let folder = input.parse().map_err(|error| {
                syn::Error::new(
                    error.span(),
                    "`definitions` takes a folder: `definitions = \"../assets\"`",
                )
            })?;
            self.args.definitions = Some(Some(folder));
        }
        Ok(())
    }

    fn equals(&mut self, key: Key, word: &Ident, input: ParseStream) -> syn::Result<()> {
        let name = key.name();
        if input.parse::<Option<Token![=]>>()?.is_none() {
            let written = match bracketed(&input.fork())? {
                Some(list) => format!("({})", spelling(&list)),
                None if peek_colon(input) => {
                    input.parse::<Token![:]>().map(|_| "...".to_owned())?
                }
                None => {
                    return Err(syn::Error::new_spanned(
                        word,
                        format!("`{name}` needs a value: `{name} = ...`"),
                    ));
                }
            };
            self.errors
                .at(word, format!("expected `=` after `{name}`; write `{name} = {written}`"));
        }
        if input.is_empty() || input.peek(Token![,]) {
            return Err(syn::Error::new_spanned(
                word,
                format!("`{name}` needs a value after the `=`"),
            ));
        }
        Ok(())
    }

    /// Takes the `B, C` of `reads = A, B, C` as part of the list.
    fn stray_entries(&mut self, key: Key, input: ParseStream) -> syn::Result<()> {
        let first = self.args.entries.len();
        self.entry(key, 0, input)?;
        while input.peek(Token![,]) && {
            let ahead = input.fork();
            ahead.parse::<Token![,]>()?;
            ahead.parse::<Type>().is_ok_and(|ty| spelling(&ty).contains(char::is_uppercase))
                && (ahead.is_empty() || ahead.peek(Token![,]))
        } {
            input.parse::<Token![,]>()?;
            self.entry(key, 0, input)?;
        }
        if let Some(stray) = self.args.entries.get(first) {
            let list: Vec<_> = self.args.under(key).map(Entry::spelling).collect();
            let message = format!(
                "several types go in parentheses; write `{} = ({})`",
                key.name(),
                list.join(", ")
            );
            self.errors.at(&stray.ty, message);
        }
        Ok(())
    }

    fn known_keys(&self) -> String {
        let keys: Vec<_> =
            self.which.keys().iter().map(|key| format!("`{}`", key.name())).collect();
        format!("`#[{}]` takes {}", self.which.name(), keys.join(", "))
    }

    /// The key that `word` is, or was meant to be.
    fn key(&mut self, word: &Ident) -> syn::Result<Key> {
        let (typed, keys) = (word.unraw().to_string(), self.which.keys());
        let message = match (self.which, Key::named(&typed)) {
            (_, Some(key)) if keys.contains(&key) => return Ok(key),
            (Macro::Attribute | Macro::Resource, Some(Key::Reads | Key::Writes | Key::Peeks)) => {
                let noun =
                    if self.which == Macro::Attribute { "an Attribute" } else { "a resource" };
                format!(
                    "{noun} depends on nothing, so it has no `{typed}`; move that logic into a `#[behavior]`"
                )
            }
            (Macro::Behavior | Macro::System, None) if matches!(&*typed, "after" | "before") => {
                format!(
                    "there is no `{typed}`, since logic never names other logic; set the order in the world's `schedule`"
                )
            }
            (Macro::World | Macro::Group, None)
                if matches!(&*typed, "behaviors" | "systems" | "groups") =>
            {
                format!(
                    "there is no `{typed}`; list Behaviors, Systems and `..Group`s under `schedule`"
                )
            }
            (_, Some(_)) => format!("`{typed}` does not go here; {}", self.known_keys()),
            (_, None) => match closest(&typed, keys.iter().map(|&key| (key.name(), key))) {
                Some(key) => {
                    self.errors
                        .at(word, format!("unknown key `{typed}`; did you mean `{}`?", key.name()));
                    return Ok(key);
                }
                None => format!("unknown key `{typed}`; {}", self.known_keys()),
            },
        };
        Err(syn::Error::new_spanned(word, message))
    }

    fn named_schedule(&mut self, input: ParseStream) -> syn::Result<()> {
        let enabled = self.cfgs.enabled(&input.call(Attribute::parse_outer)?);
        let name: Type = input.parse()?;
        if input.parse::<Option<Token![:]>>()?.is_none() {
            let message =
                format!("expected the schedule's members; write `{}: (A, B)`", spelling(&name));
            return Err(syn::Error::new_spanned(name, message));
        }
        let before = self.args.entries.len();
        self.list(Key::Schedule, self.args.schedules.len() + 1, input)?;
        if enabled {
            self.args.schedules.push(name)
        } else {
            self.args.entries.truncate(before)
        }
        Ok(())
    }

    fn list(&mut self, key: Key, schedule: usize, input: ParseStream) -> syn::Result<()> {
        match bracketed(input)? {
            Some(list) => self.separated(list, |parser, input| parser.entry(key, schedule, input)),
            None => self.entry(key, schedule, input)?,
        }
        Ok(())
    }

    fn entry(&mut self, key: Key, schedule: usize, input: ParseStream) -> syn::Result<()> {
        let attrs = input.call(Attribute::parse_outer)?;
        self.refuse_all_but_cfgs(&attrs);
        let spread = input.parse::<Option<Token![..]>>()?;
        let ahead = input.fork();
        let mut label = None;
        if ahead.parse::<syn::Ident>().is_ok() && peek_colon(&ahead) {
            label = Some(input.parse::<syn::Ident>()?);
            input.parse::<Token![:]>()?;
        }
        let ty: Type = input.parse().map_err(|error| {
            syn::Error::new(error.span(), format!("expected a type in `{}`", key.name()))
        })?;
        if !self.cfgs.enabled(&attrs) {
            return Ok(());
        }
        let (name, is_access) = (key.name(), matches!(key, Key::Reads | Key::Writes));
        if let Some(label) = label.take_if(|_| !is_access) {
            self.errors
                .at(label, format!("`{name}` adds no field to `me`, so its entries have no names"));
        }
        let ty = self.plain_type(key, ty)?;
        let (ty, mut optional) = match option_of(&ty) {
            Some(inner) => {
                if !is_access {
                    self.errors.at(
                        &ty,
                        format!(
                            "`Option` goes only in `reads` and `writes`; write `{}` in `{name}`",
                            spelling(inner)
                        ),
                    );
                } else if self.which == Macro::System {
                    let message = format!(
                        "a System sees every entity, so it has no `Option`; write `{}`, and use `get` or `maybe`",
                        spelling(inner)
                    );
                    self.errors.at(&ty, message);
                }
                (self.plain_type(key, inner.clone())?, true)
            }
            None => (ty, false),
        };
        optional &= is_access && self.which == Macro::Behavior;
        let has_arguments = last_segment(&ty).is_none_or(|last| !last.arguments.is_none());
        if spread.is_some() && (key != Key::Schedule || has_arguments) {
            return Err(syn::Error::new_spanned(
                ty,
                "`..` includes a group, by its name, in a schedule",
            ));
        }
        self.args.entries.push(Entry {
            key,
            ty,
            optional,
            label,
            spread: spread.is_some(),
            schedule,
            place: self.args.entries.len(),
        });
        Ok(())
    }

    /// `ty` if it is a name, or the name that it was meant to be.
    fn plain_type(&mut self, key: Key, ty: Type) -> syn::Result<Type> {
        match bare(&ty) {
            Type::Path(_) | Type::Macro(_) => Ok(ty),
            Type::Reference(reference) => {
                let message = format!(
                    "write `{}` without the `&`; the key says how it is borrowed",
                    spelling(&reference.elem)
                );
                self.errors.at(&ty, message);
                self.plain_type(key, (*reference.elem).clone())
            }
            _ => Err(syn::Error::new_spanned(
                &ty,
                format!("expected the name of a type in `{}`", key.name()),
            )),
        }
    }
}

/// The `T` of `Option<T>`.
fn option_of(ty: &Type) -> Option<&Type> {
    let last = last_segment(ty).filter(|last| last.ident == "Option")?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match arguments.args.first()? {
        GenericArgument::Type(inner) if arguments.args.len() == 1 => Some(inner),
        _ => None,
    }
}
