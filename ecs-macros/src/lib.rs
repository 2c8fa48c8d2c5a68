//! The procedural macros of `ecs-core`. Depend on that crate, which re-exports them.
//!
//! `parse` turns tokens into the `model`, mending what it can. `check` adds the errors that need the
//! whole item, and `codegen` writes the output and cannot fail. So one mistake gives one error, and
//! the rest of the item keeps working in an editor.

mod check;
mod codegen;
mod expand;
mod groups;
mod model;
mod names;
mod parse;
#[cfg(test)]
mod tests;

use model::Macro;
use proc_macro::TokenStream;

fn start(which: Macro, args: TokenStream, item: TokenStream) -> TokenStream {
    expand::Call::new(which, args.into(), item.into()).expand().into()
}

#[doc = include_str!("../docs/attribute.md")]
#[proc_macro_attribute]
pub fn attribute(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Attribute, args, item)
}

#[doc = include_str!("../docs/resource.md")]
#[proc_macro_attribute]
pub fn resource(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Resource, args, item)
}

#[doc = include_str!("../docs/relation.md")]
#[proc_macro_attribute]
pub fn relation(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Relation, args, item)
}

#[doc = include_str!("../docs/event.md")]
#[proc_macro_attribute]
pub fn event(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Event, args, item)
}

#[doc = include_str!("../docs/behavior.md")]
#[proc_macro_attribute]
pub fn behavior(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Behavior, args, item)
}

#[doc = include_str!("../docs/system.md")]
#[proc_macro_attribute]
pub fn system(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::System, args, item)
}

#[doc = include_str!("../docs/prefab.md")]
#[proc_macro_attribute]
pub fn prefab(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Prefab, args, item)
}

#[doc = include_str!("../docs/world.md")]
#[proc_macro_attribute]
pub fn world(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::World, args, item)
}

#[doc = include_str!("../docs/group.md")]
#[proc_macro_attribute]
pub fn group(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Group, args, item)
}

#[doc = include_str!("../docs/scripts.md")]
#[proc_macro_attribute]
pub fn scripts(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Scripts, args, item)
}

/// Goes on with an expansion that had to ask the compiler about a `cfg` or a group.
#[doc(hidden)]
#[proc_macro]
pub fn __resume(input: TokenStream) -> TokenStream {
    expand::resume(input.into()).into()
}

/// Puts its arguments in the place of its item.
#[doc(hidden)]
#[proc_macro_attribute]
pub fn __replace(args: TokenStream, _: TokenStream) -> TokenStream {
    args
}

macro_rules! misplaced_derives {
    ($($derive:ident $function:ident $which:ident $remedy:literal,)*) => {$(
        #[doc(hidden)]
        #[proc_macro_derive($derive, attributes(unchecked))]
        pub fn $function(item: TokenStream) -> TokenStream {
            let message = concat!("`", stringify!($derive), "` is not derived; put ", $remedy, " on the type instead");
            expand::misplaced_derive(Macro::$which, message, &item.into()).into()
        }
    )*};
}

misplaced_derives! {
    Attribute derive_attribute Attribute "`#[attribute]`",
    Behavior derive_behavior Behavior "`#[behavior(...)]`",
    Component derive_component Attribute "`#[attribute]` for data, or `#[behavior(...)]` for logic,",
    Event derive_event Event "`#[event]`",
    Prefab derive_prefab Prefab "`#[prefab]`",
    Resource derive_resource Resource "`#[resource]`",
    System derive_system System "`#[system(...)]`",
}
