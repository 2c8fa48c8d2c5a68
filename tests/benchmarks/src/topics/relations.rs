//! Goods that are put into stores, added up there and taken out again, against bevy_ecs's
//! relationships.

use super::race;
use crate::Result;
use crate::data::{mix, total};
use crate::harness::Case;
use crate::options::Options;
use crate::report::Table;
use crate::suite::Suite;
use crate::target::Rival::Named;
use crate::target::Target::Faster;
use crate::target::{BEVY, OURS, TIE};

const GOODS: usize = 100_000;
const STORES: usize = 10_000;

fn store_of(good: usize) -> usize {
    mix(good as u64) as usize % STORES
}

/// A world of goods and stores, which starts without links.
trait Depot: 'static {
    fn new() -> Self;
    fn link(&mut self);
    fn unlink(&mut self);
    /// Goes from each store to its goods, and returns a checksum of the weight in each store.
    fn walk(&mut self) -> u64;
}

fn case<D: Depot>(row: &str) -> Case {
    let mut depot = D::new();
    depot.link();
    match row {
        "link" => Case::resetting(depot, D::unlink, D::link, D::walk),
        "unlink" => Case::resetting(depot, D::link, D::unlink, D::walk),
        _ => Case::new((depot, 0), |(depot, sum)| *sum = depot.walk(), |(_, sum)| *sum),
    }
}

pub fn run(_: &Suite, options: &Options) -> Result<Table> {
    let caption = format!("Least nanoseconds per link, from {GOODS} sources to {STORES} targets.");
    let mut table = Table::comparing(caption, &[BEVY, OURS]);
    for row in ["link", "unlink", "walk"] {
        let cases = [
            (BEVY, case::<bevy::Stores<bevy::InTable>>(row).way("table")),
            (BEVY, case::<bevy::Stores<bevy::InSparseSet>>(row).way("sparse set")),
            (OURS, case::<ours::Stores>(row)),
        ];
        let figures = race(row, cases, GOODS, options)?;
        table.push_figures(row, &figures, Some(Faster(TIE, Named(BEVY))));
    }
    Ok(table)
}

mod ours {
    use super::*;
    use ecs_core::prelude::*;
    use ecs_core::relations::*;

    #[attribute]
    struct Weight(u32);

    #[attribute]
    struct Store;

    #[relation]
    struct StoredIn;

    #[world(attributes = (Weight, Store), relations = StoredIn)]
    struct Game;

    pub struct Stores {
        game: Game,
        stores: Vec<Entity>,
        links: Vec<(Entity, Entity)>,
    }

    impl Depot for Stores {
        fn new() -> Self {
            let mut game = Game::new();
            let stores: Vec<_> = (0..STORES).map(|_| game.spawn(Store)).collect();
            let link = |good| (game.spawn(Weight(good as u32)), stores[store_of(good)]);
            let links = (0..GOODS).map(link).collect();
            Self { game, stores, links }
        }

        fn link(&mut self) {
            for &(good, store) in &self.links {
                self.game.link(good, store, StoredIn).expect("both are alive");
            }
        }

        fn unlink(&mut self) {
            for &(good, store) in &self.links {
                self.game.unlink::<StoredIn>(good, store).expect("the good is alive");
            }
        }

        fn walk(&mut self) -> u64 {
            total(self.stores.iter().map(|&store| {
                let goods = self.game.sources::<StoredIn>(store);
                let weights = goods.filter_map(|(good, _)| self.game.get::<Weight>(good));
                weights.map(|weight| u64::from(weight.0)).sum::<u64>().pow(2)
            }))
        }
    }
}

mod bevy {
    use super::*;
    use bevy_ecs::prelude::*;
    use bevy_ecs::relationship::Relationship;

    #[derive(Component)]
    struct Weight(u32);

    #[derive(Component)]
    #[relationship(relationship_target = TableGoods)]
    pub struct InTable(Entity);

    #[derive(Component)]
    #[relationship_target(relationship = InTable)]
    pub struct TableGoods(Vec<Entity>);

    #[derive(Component)]
    #[component(storage = "SparseSet")]
    #[relationship(relationship_target = SparseGoods)]
    pub struct InSparseSet(Entity);

    #[derive(Component)]
    #[component(storage = "SparseSet")]
    #[relationship_target(relationship = InSparseSet)]
    pub struct SparseGoods(Vec<Entity>);

    pub struct Stores<R: Relationship> {
        world: World,
        links: Vec<(Entity, Entity)>,
        stores: QueryState<&'static R::RelationshipTarget>,
        weights: QueryState<&'static Weight>,
    }

    impl<R: Relationship> Depot for Stores<R> {
        fn new() -> Self {
            let mut world = World::new();
            let stores: Vec<_> = (0..STORES).map(|_| world.spawn_empty().id()).collect();
            let link = |good| (world.spawn(Weight(good as u32)).id(), stores[store_of(good)]);
            let links = (0..GOODS).map(link).collect();
            Self { stores: world.query(), weights: world.query(), world, links }
        }

        fn link(&mut self) {
            for &(good, store) in &self.links {
                self.world.entity_mut(good).insert(<R as Relationship>::from(store));
            }
        }

        fn unlink(&mut self) {
            for &(good, _) in &self.links {
                self.world.entity_mut(good).remove::<R>();
            }
        }

        fn walk(&mut self) -> u64 {
            let weights = self.weights.query(&self.world);
            total(self.stores.iter(&self.world).map(|goods| {
                let weights = goods.iter().filter_map(|good| weights.get(good).ok());
                weights.map(|weight| u64::from(weight.0)).sum::<u64>().pow(2)
            }))
        }
    }
}
