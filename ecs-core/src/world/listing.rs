//! What `#[world]` says of a world, as constant data, and the registry that is built from it.
#![allow(missing_docs, reason = "this is hidden, for generated code")]

use crate::engine::hooks::Install;
use crate::engine::registry::Registry;
use crate::engine::schema::{Listed, Schema};
use crate::engine::wiring::Updates;
use crate::mail::request::{Action, Op};
use crate::reflect::descriptor::{Abilities, Descriptor, Descriptors};
use std::marker::PhantomData;
use std::sync::OnceLock;

pub struct WorldListing {
    pub name: &'static str,
    /// By index.
    pub types: &'static [TypeListing],
    pub outputs: &'static [u32],
    pub transient: &'static [u32],
    /// The name and the members of each, the main one first.
    pub schedules: &'static [(&'static str, &'static [u32])],
    /// What its keys bring, each with the index of its type.
    pub installs: &'static [(Install, u32)],
}

pub struct TypeListing {
    described: Described,
    install: Option<Install>,
}

#[allow(clippy::large_enum_variant, reason = "a constant cannot box one")]
enum Described {
    ByItself(fn() -> &'static Descriptor),
    ByTheWorld(Descriptor),
}

impl TypeListing {
    /// `U` says whether `T` has `Update`. Unless it has no descriptor of its `own`, what it `can` do
    /// is thrown away while the constant is worked out, and so is never compiled here.
    pub const fn new<W: Schema, T: Listed<W>, U: Updates<T>>(
        own: Option<fn() -> &'static Descriptor>,
        can: Abilities,
        _: PhantomData<U>,
    ) -> Self {
        let described = match own {
            Some(own) => Described::ByItself(own),
            None => Described::ByTheWorld(Descriptor::new::<T>(can, T::__wiring::<U>)),
        };
        Self { described, install: T::__INSTALL }
    }

    fn descriptor(&self) -> &Descriptor {
        match &self.described {
            Described::ByItself(own) => own(),
            Described::ByTheWorld(descriptor) => descriptor,
        }
    }
}

/// Demands that the world lists `T`, which one of its groups needs.
pub const fn needs<W: Schema, T: Listed<W>>() {}

/// Where a world type keeps its registry.
pub struct RegistryCell(OnceLock<Registry>);

impl RegistryCell {
    #[allow(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self(OnceLock::new())
    }

    /// The registry, which the first call builds from `world`.
    pub fn get(&self, world: &'static WorldListing) -> &Registry {
        self.0.get_or_init(|| world.register())
    }
}

impl WorldListing {
    fn register(&self) -> Registry {
        let descriptors: Vec<_> = self.types.iter().map(TypeListing::descriptor).collect();
        let declarations: Vec<_> = descriptors.iter().map(|it| &it.declaration).collect();
        let mut registry = Registry::new(self.name, &declarations);
        registry.add_extension(Descriptors(descriptors));
        for &event in self.outputs {
            registry.subscribers_mut(Op::new(Action::Event, event)).is_output = true;
        }
        registry.make_transient(self.transient);
        let own = self.types.iter().zip(0..).filter_map(|(it, index)| Some((it.install?, index)));
        for (Install(install), index) in own.chain(self.installs.iter().copied()) {
            install(&mut registry, index);
        }
        registry.finish(self.schedules)
    }
}
