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

/// Marks a struct or enum as an Attribute: one category of an entity's data.
///
/// | Key | Meaning |
/// |---|---|
/// | `guarded` | Every value passes through its `impl Guard`. Needs `Clone`. |
/// | `watched` | A write that changes it posts `Changed<Self>`. Needs `Clone` and `PartialEq`. |
/// | `sparse` | Each value gets an allocation of its own. For large values that few entities have. |
/// | `on = E` | Its `impl On<E>` is called. |
/// | `posts = E` | Its guard and handlers may post the local event `E`. |
/// | `name = "..."` | The name that saves and files know it by. The default is the type's own. |
/// | `crate = path` | Where to find `ecs_core`. |
///
/// `#[unchecked]` on a field allows a thread-safe back door, such as a `Mutex`, or a copy of another
/// Attribute.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// #[attribute]
/// struct Name(String);
///
/// #[attribute(guarded)]
/// #[derive(Clone)]
/// struct Health(i32);
///
/// impl Guard for Health {
///     fn constrain(&mut self) {
///         self.0 = self.0.clamp(0, 100);
///     }
/// }
/// # #[world(attributes = (Name, Health))]
/// # struct Game;
///
/// let mut game = Game::new();
/// let orc = game.spawn((Name("Grub".into()), Health(999)));
/// assert_eq!(game.get::<Health>(orc).unwrap().0, 100);
/// ```
#[proc_macro_attribute]
pub fn attribute(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Attribute, args, item)
}

/// Marks a struct or enum as a resource: data of the world itself.
///
/// It takes the keys `name` and `crate`, as [`macro@attribute`] does.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// #[resource]
/// #[derive(Default)]
/// struct Score(u32);
/// # #[world(resources = Score)]
/// # struct Game;
///
/// let mut game = Game::new();
/// game.resource_mut::<Score>().0 += 10;
/// assert_eq!(game.resource::<Score>().0, 10);
/// ```
#[proc_macro_attribute]
pub fn resource(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Resource, args, item)
}

/// Marks a struct or enum as an event: a local one, which goes to one entity, or with
/// `#[event(game)]` a game-level one, which goes to every subscriber.
///
/// It also takes the keys `name` and `crate`, as [`macro@attribute`] does.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// #[event]
/// struct Damage(u32);
///
/// #[event(game)]
/// struct Nightfall;
/// # #[world(outputs = (Damage, Nightfall))]
/// # struct Game;
///
/// let mut game = Game::new();
/// let orc = game.spawn(());
/// game.send(orc, Damage(5));
/// game.post(Nightfall);
/// game.flush()?;
/// assert_eq!(game.drain::<Damage>().next().unwrap().0, Some(orc));
/// assert_eq!(game.drain::<Nightfall>().next().unwrap().0, None);
/// # Ok::<(), ecs_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn event(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Event, args, item)
}

/// Marks a struct or enum as a Behavior: logic on one entity, with private state.
///
/// One type stands bare, and several go in `( )` or `[ ]`.
///
/// | Key | Gives |
/// |---|---|
/// | `reads = T` | `me.t`, for an Attribute or resource. `Option<T>` makes it optional, and `name: T` names the field. |
/// | `writes = T` | The same, to change. |
/// | `peeks = T` | `cx.peek::<T>(entity)` and `cx.others()`. |
/// | `on = E` | Its `impl On<E>` is called. |
/// | `intercepts = E` | Its `impl Intercept<E>` is called. |
/// | `posts = E` | `cx.post`, `cx.send`, `cx.post_after` and `cx.send_after`. |
/// | `spawns = P` | `cx.spawn` and `cx.apply`, for a prefab. |
/// | `inserts = T` | `cx.insert` and `cx.remove`, for an Attribute. |
/// | `despawns` | `cx.despawn`. |
/// | `parents` | `cx.set_parent` and `cx.remove_parent`. |
///
/// It also takes `sparse`, `name` and `crate`, as [`macro@attribute`] does.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[attribute]
/// # struct Position(f32);
/// # #[attribute]
/// # struct Velocity(f32);
/// #[behavior(reads = Velocity, writes = Position)]
/// struct Movement;
///
/// impl Update for Movement {
///     fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
///         me.position.0 += me.velocity.0 * cx.dt();
///     }
/// }
/// # #[world(attributes = (Position, Velocity), schedule = Movement)]
/// # struct Game;
///
/// let mut game = Game::new();
/// let ball = game.spawn((Position(0.0), Velocity(2.0), Movement));
/// game.tick(0.5)?;
/// assert_eq!(game.get::<Position>(ball).unwrap().0, 1.0);
/// # Ok::<(), ecs_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn behavior(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Behavior, args, item)
}

/// Marks a struct or enum as a System: logic that runs once for the whole world.
///
/// It takes the keys of [`macro@behavior`], except `peeks` and `sparse`. Its Attributes are views of
/// every entity's values.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[attribute]
/// # struct Position(f32);
/// # #[attribute]
/// # struct Velocity(f32);
/// #[system(reads = Velocity, writes = Position)]
/// struct MoveAll;
///
/// impl Update for MoveAll {
///     fn update(&mut self, mut me: Me<Self>, cx: &mut Cx<Self>) {
///         for (_, (position, velocity)) in join((&mut me.position, &me.velocity)) {
///             position.0 += velocity.0 * cx.dt();
///         }
///     }
/// }
/// # #[world(attributes = (Position, Velocity), schedule = MoveAll)]
/// # struct Game;
///
/// let mut game = Game::new();
/// let ball = game.spawn((Position(0.0), Velocity(2.0)));
/// game.tick(0.5)?;
/// assert_eq!(game.get::<Position>(ball).unwrap().0, 1.0);
/// # Ok::<(), ecs_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn system(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::System, args, item)
}

/// Marks a struct of Attributes, Behaviors and other prefabs as a prefab.
///
/// `requires = T` leaves the Attribute `T` to the entity that the prefab is applied to. It also takes
/// the keys `name` and `crate`, as [`macro@attribute`] does.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[attribute]
/// # struct Position(f32);
/// # #[attribute]
/// # struct Velocity(f32);
/// # #[behavior(reads = Velocity, writes = Position)]
/// # struct Movement;
/// # impl Update for Movement {
/// #     fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
/// #         me.position.0 += me.velocity.0 * cx.dt();
/// #     }
/// # }
/// #[prefab]
/// struct Ball(Position, Velocity, Movement);
///
/// impl Ball {
///     fn thrown(speed: f32) -> Self {
///         Self(Position(0.0), Velocity(speed), Movement)
///     }
/// }
/// # #[world(attributes = (Position, Velocity), schedule = Movement)]
/// # struct Game;
///
/// let mut game = Game::new();
/// let ball = game.spawn(Ball::thrown(2.0));
/// game.tick(0.5)?;
/// assert_eq!(game.get::<Position>(ball).unwrap().0, 1.0);
/// # Ok::<(), ecs_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn prefab(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Prefab, args, item)
}

/// Turns a unit struct into a world, with the methods of the `World` trait.
///
/// | Key | Lists |
/// |---|---|
/// | `attributes`, `resources`, `events` | The types of each sort. |
/// | `outputs` | Events that are also kept for `drain`. |
/// | `schedule` | Behaviors and Systems, in running order. `..Group` includes a group there. |
/// | `schedules = (Name: (...))` | Further schedules, each named by a type, for `run`. |
/// | `definitions` | Nothing: it lets the world load definition files. `definitions = "../assets"` also checks and embeds that folder. Needs the feature of that name. |
/// | `transient` | Listed types that copies, checksums and saves leave out, such as a texture handle. |
/// | `crate = path` | Where to find `ecs_core`. |
///
/// Derives go below this macro. `Clone` gives snapshots of the whole state. With the `serde`
/// feature, `Serialize` gives checksums and saves, and `Deserialize` loads them. Each demands the
/// same trait of every type that is not `transient`.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[attribute]
/// # struct Position(f32);
/// # #[attribute]
/// # struct Velocity(f32);
/// # #[behavior(reads = Velocity, writes = Position)]
/// # struct Movement;
/// # impl Update for Movement {
/// #     fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
/// #         me.position.0 += me.velocity.0 * cx.dt();
/// #     }
/// # }
/// #[world(attributes = (Position, Velocity), schedule = Movement)]
/// #[derive(Debug)]
/// struct Game;
///
/// let mut game = Game::new();
/// let ball = game.spawn((Position(0.0), Velocity(2.0), Movement));
/// game.tick(0.5)?;
/// assert_eq!(game.get::<Position>(ball).unwrap().0, 1.0);
/// # Ok::<(), ecs_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn world(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::World, args, item)
}

/// Turns a unit struct into a group: a piece of a world that a library names once.
///
/// It takes the keys of [`macro@world`], except `schedules`, `definitions` and `transient`, for the types that it owns, and `needs`
/// for those that the world must get from elsewhere. A world or another group includes it with
/// `..Name` in a schedule. Its types must be as visible as it is.
///
/// # Examples
///
/// ```
/// # use ecs_core::prelude::*;
/// # #[attribute]
/// # struct Position(f32);
/// # #[attribute]
/// # struct Velocity(f32);
/// # #[behavior(reads = Velocity, writes = Position)]
/// # struct Movement;
/// # impl Update for Movement {
/// #     fn update(&mut self, me: Me<Self>, cx: &mut Cx<Self>) {
/// #         me.position.0 += me.velocity.0 * cx.dt();
/// #     }
/// # }
/// #[group(attributes = Velocity, needs = Position, schedule = Movement)]
/// struct Physics;
///
/// #[world(attributes = Position, schedule = ..Physics)]
/// struct Game;
///
/// let mut game = Game::new();
/// let ball = game.spawn((Position(0.0), Velocity(2.0), Movement));
/// game.tick(0.5)?;
/// assert_eq!(game.get::<Position>(ball).unwrap().0, 1.0);
/// # Ok::<(), ecs_core::Error>(())
/// ```
#[proc_macro_attribute]
pub fn group(args: TokenStream, item: TokenStream) -> TokenStream {
    start(Macro::Group, args, item)
}

/// Turns a unit struct into the place where a world's scripts run, and says which compiled types
/// they may use. A world with `definitions` includes it with `..Name` in a schedule.
///
/// | Key | Lets a script declare | The type needs |
/// |---|---|---|
/// | `reads = T` | `reads` and `peeks`, for an Attribute or resource. | `Serialize` |
/// | `writes = T` | Those, `writes` and `inserts`. | `Serialize`, `Deserialize` |
/// | `on = E` | `on`. | `Serialize` |
/// | `intercepts = E` | `intercepts`. | `Serialize`, `Deserialize` |
/// | `posts = E` | `posts`. | `Deserialize` |
///
/// It also takes `crate`, as [`macro@attribute`] does, and needs the feature `scripts`. The trait
/// `Scripting` has an example.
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
