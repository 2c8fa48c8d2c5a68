//! What a macro call says, with the user's own tokens kept for their spans.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::{DeriveInput, LitStr, Member, Path, Type};

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Macro {
    Attribute,
    Resource,
    Event,
    Behavior,
    System,
    Prefab,
    World,
    Group,
    Scripts,
    Relation,
}

impl Macro {
    pub const ALL: [Self; 10] = [
        Self::Attribute,
        Self::Resource,
        Self::Event,
        Self::Behavior,
        Self::System,
        Self::Prefab,
        Self::World,
        Self::Group,
        Self::Scripts,
        Self::Relation,
    ];

    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// The keys that it takes.
    pub fn keys(self) -> &'static [Key] {
        use Key::*;
        match self {
            Self::Attribute => {
                &[Guarded, Watched, Indexed, Spatial, Sparse, On, Posts, Name, Crate]
            }
            Self::Resource => &[Name, Crate],
            Self::Event => &[Game, Name, Crate],
            Self::Behavior => &[
                Reads, Writes, Peeks, On, Intercepts, Posts, Spawns, Inserts, Links, Despawns,
                Parents, Disables, Sparse, Name, Crate,
            ],
            Self::System => &[
                Reads, Writes, Peeks, On, Intercepts, Posts, Spawns, Inserts, Links, Despawns,
                Parents, Disables, Name, Crate,
            ],
            Self::Prefab => &[Requires, State, Name, Crate],
            Self::Relation => {
                &[Many, Exclusive, Symmetric, Acyclic, DespawnWithTarget, Name, Crate]
            }
            Self::World => &[
                Attributes,
                Resources,
                Relations,
                Events,
                Outputs,
                Schedule,
                Schedules,
                Transient,
                Definitions,
                Crate,
            ],
            Self::Scripts => &[Reads, Writes, Peeks, On, Intercepts, Posts, Links, Crate],
            Self::Group => {
                &[Attributes, Resources, Relations, Events, Outputs, Schedule, Needs, Crate]
            }
        }
    }
}

/// A key. Those that list types have a namesake in `ecs-core`'s rules, and the flags stand together.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Key {
    Reads,
    Writes,
    Peeks,
    On,
    Intercepts,
    Posts,
    Spawns,
    Inserts,
    Links,
    Requires,
    State,
    Attributes,
    Resources,
    Relations,
    Events,
    Outputs,
    Schedule,
    Needs,
    Schedules,
    Transient,
    Definitions,
    Despawns,
    Parents,
    Disables,
    Many,
    Exclusive,
    Symmetric,
    Acyclic,
    DespawnWithTarget,
    Guarded,
    Watched,
    Indexed,
    Spatial,
    Sparse,
    Game,
    Name,
    Crate,
}

impl Key {
    pub fn name(self) -> String {
        match self {
            Self::DespawnWithTarget => "despawn_with_target".to_owned(),
            _ => format!("{self:?}").to_lowercase(),
        }
    }

    /// The key that any macro knows by `name`.
    pub fn named(name: &str) -> Option<Self> {
        Macro::ALL.iter().flat_map(|which| which.keys()).copied().find(|key| key.name() == name)
    }

    pub fn is_flag(self) -> bool {
        (Self::Despawns..=Self::Game).contains(&self)
    }
}

/// One type in a list.
#[derive(Clone)]
pub struct Entry {
    pub key: Key,
    /// Without the `Option`, if it was `optional`.
    pub ty: Type,
    pub optional: bool,
    /// The name before a colon.
    pub label: Option<Ident>,
    /// Whether it came after `..`, which makes it a group.
    pub spread: bool,
    /// For an entry of a schedule: 0 for the main one, otherwise 1 more than the place of its name.
    pub schedule: usize,
    /// Tells it from the other entries of its item.
    pub place: usize,
}

impl Entry {
    /// The type as text, for comparing spellings and for messages.
    pub fn spelling(&self) -> String {
        crate::names::spelling(&self.ty)
    }
}

#[derive(Default)]
pub struct Args {
    pub entries: Vec<Entry>,
    pub flags: Vec<(Key, Ident)>,
    /// The types that name the further schedules.
    pub schedules: Vec<Type>,
    /// The types that copies, checksums and saves leave out.
    pub transient: Vec<Type>,
    /// Whether the world has definitions, and the folder to embed.
    pub definitions: Option<Option<LitStr>>,
    pub name: Option<LitStr>,
    pub krate: Option<Path>,
}

impl Args {
    pub fn under(&self, key: Key) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(move |entry| entry.key == key)
    }

    /// The entries of `reads` and `writes`.
    pub fn accessed(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| matches!(entry.key, Key::Reads | Key::Writes))
    }

    pub fn flag(&self, key: Key) -> Option<&Ident> {
        self.flags.iter().find(|flag| flag.0 == key).map(|flag| &flag.1)
    }

    /// The first flag for which an Attribute is written through a handle.
    pub fn handle_flag(&self) -> Option<&Ident> {
        [Key::Guarded, Key::Watched, Key::Indexed].into_iter().find_map(|key| self.flag(key))
    }

    /// The path to `ecs_core`.
    pub fn root(&self) -> TokenStream {
        self.krate.as_ref().map_or_else(|| quote!(::ecs_core), ToTokens::to_token_stream)
    }
}

/// A field of a struct, or of one of an enum's variants.
pub struct Field {
    pub member: Member,
    /// How a message refers to it.
    pub place: String,
    pub ty: Type,
    pub unchecked: bool,
}

/// One macro call, parsed.
pub struct Item {
    pub which: Macro,
    pub args: Args,
    /// Without its `#[unchecked]`s.
    pub input: DeriveInput,
    pub fields: Vec<Field>,
    /// The derives that stand above `#[world]` by mistake.
    pub derives_above: Vec<Ident>,
}

/// The errors of one macro call.
#[derive(Default)]
pub struct Errors(Vec<syn::Error>);

impl Errors {
    pub fn push(&mut self, error: syn::Error) {
        self.0.push(error);
    }

    pub fn at(&mut self, tokens: impl ToTokens, message: impl std::fmt::Display) {
        self.push(syn::Error::new_spanned(tokens, message));
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_iter().map(syn::Error::into_compile_error).collect()
    }
}
