//! Answering calls inside the game's poll, in a small share of its time.

use crate::call::{Call, Letter, Outcome, Place, Refusal, Reply};
use crate::json::{exact, object};
use crate::listing::{self, Listings};
use crate::playback::Playback;
use crate::plots::Plots;
use crate::target::{Question, Target};
use crate::{map, views};
use ecs_core::host::{AnyWorld, Data, Profile};
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use tokio::sync::{mpsc, oneshot};

/// The share of the time that goes to keeping pages up to date, while the game runs and while it stands.
const SHARE: f64 = 0.04;
const SHARE_IN_A_PAUSE: f64 = 0.5;
/// A poll uses its share of at most this many seconds.
const SAVED_UP: f64 = 0.04;
/// Profiling ends when nobody has asked for this long.
const PROFILE_FOR: Duration = Duration::from_secs(3);

pub(crate) struct Desk {
    letters: mpsc::Receiver<Letter>,
    waiting: VecDeque<Letter>,
    /// The seconds that may still be spent, and when that was so.
    credit: (f64, Instant),
    playback: Playback,
    listings: Listings,
    plots: Plots,
    /// If the desk has turned profiling on, when it was last asked, and the last profile with any tick.
    profiling: Option<(Instant, Profile)>,
}

impl Desk {
    pub(crate) fn new(letters: mpsc::Receiver<Letter>) -> Self {
        Self {
            letters,
            waiting: VecDeque::new(),
            credit: (0.0, Instant::now()),
            playback: Playback::new(),
            listings: Listings::default(),
            plots: Plots::default(),
            profiling: None,
        }
    }

    pub(crate) fn poll(&mut self, target: &mut dyn Target) -> u32 {
        while let Ok(letter) = self.letters.try_recv() {
            self.waiting.push_back(letter);
        }
        self.waiting.retain(|letter| !letter.taken.is_closed());
        self.plots.sample(target);
        if self.profiling.take_if(|(asked, _)| asked.elapsed() > PROFILE_FOR).is_some() {
            target.set_profiling(false);
        }
        let urgent = self.waiting.iter().position(|letter| letter.call.is_urgent());
        if let Some(letter) = urgent.and_then(|at| self.waiting.remove(at)) {
            self.deliver(target, letter);
        }
        if !self.waiting.is_empty() || self.listings.is_busy() {
            self.work_within_share(target);
        }
        self.playback.advance(target)
    }

    fn work_within_share(&mut self, target: &mut dyn Target) {
        let share = if self.playback.is_paused { SHARE_IN_A_PAUSE } else { SHARE };
        let began = Instant::now();
        let earned = (began - self.credit.1).as_secs_f64() * share;
        let credit = (self.credit.0 + earned).min(SAVED_UP * share);
        while began.elapsed().as_secs_f64() < credit {
            match self.waiting.pop_front_if(|letter| !letter.call.is_urgent()) {
                Some(letter) => self.deliver(target, letter),
                None if self.listings.is_busy() => self.listings.work(target.world()),
                None => break,
            }
        }
        // No one call keeps the others waiting for more than a second or so.
        self.credit = ((credit - began.elapsed().as_secs_f64()).max(-share), began);
    }

    fn deliver(&mut self, target: &mut dyn Target, Letter { call, taken }: Letter) {
        let (answer, answered) = oneshot::channel();
        if taken.send(answered).is_ok() {
            _ = answer.send(self.answer(target, call));
        }
    }

    fn answer(&mut self, target: &mut dyn Target, call: Call) -> Outcome {
        let mut why = |question| {
            let why = target.expect_past()?.why(question);
            why.map(|why| views::why(&why)).map_err(Refusal::unfit)
        };
        let data = match &call {
            Call::Why(place) => why(Question::Value(place))?,
            &Call::WhyDespawned { entity } => why(Question::Despawned(entity))?,
            &Call::WhySpawned { entity } => why(Question::Spawned(entity))?,
            Call::Status {} => self.playback.status(target),
            Call::Schema {} => views::schema(target.world()),
            Call::Entities(page) => self.listings.page(target.world(), page)?,
            &Call::Entity { entity } => views::entity(target.world(), entity),
            Call::Resources {} => views::resources(target.world()),
            Call::Map(view) => return map::points(target.world(), view),
            Call::Plot(place) => return self.plots.series(target, place),
            Call::Diagnostics {} => views::diagnostics(&self.profile(target), target.world()),
            Call::Dead { query } => listing::dead(target, query.as_deref().unwrap_or_default())?,
            Call::Control(control) => {
                self.playback.control(target, control)?;
                if control.seek.is_some() {
                    self.listings = Listings::default();
                }
                self.playback.status(target)
            }
            Call::Set { entity, name, path, value } => {
                let place = Place { entity: *entity, name: name.clone(), path: path.clone() };
                self.edit(target, &|world| set(world, &place, value))?
            }
            Call::Send { entity, name, value } => self.edit(target, &|world| {
                world.send(*entity, name, value).map(|()| object! {}).map_err(Refusal::unfit)
            })?,
            Call::Spawn { definition, overrides } => {
                self.edit(target, &|world| spawn(world, definition, overrides.as_ref()))?
            }
            &Call::Switch { entity, enabled } => self.edit(target, &|world| {
                world.set_enabled(entity, enabled).map(|()| object! {}).map_err(Refusal::unfit)
            })?,
            &Call::Despawn { entity } => self.edit(target, &|world| {
                world.despawn(entity).map(|()| object! {}).map_err(Refusal::unfit)
            })?,
        };
        Ok(Box::new(|| data) as Reply)
    }

    fn edit(
        &mut self,
        target: &mut dyn Target,
        change: &dyn Fn(&mut dyn AnyWorld) -> Outcome<Data>,
    ) -> Outcome<Data> {
        let mut answer = Data::Null;
        target.edit(&mut |world| change(world).map(|data| answer = data))?;
        self.listings = Listings::default();
        Ok(answer)
    }

    /// That of the ticks since the last call. The game's own profile is left running.
    fn profile(&mut self, target: &mut dyn Target) -> Profile {
        let running = target.world().profile();
        if let (None, Some(own)) = (&self.profiling, &running) {
            return own.clone();
        }
        let last = self.profiling.take().map(|(_, last)| last).unwrap_or_default();
        let profile = running.filter(|profile| profile.runs != 0).unwrap_or(last);
        target.set_profiling(true);
        self.profiling = Some((Instant::now(), profile.clone()));
        profile
    }
}

/// Answers with what is there afterwards, since a guard may have had its say.
fn set(
    world: &mut dyn AnyWorld,
    Place { entity, name, path }: &Place,
    value: &Data,
) -> Outcome<Data> {
    let read = |world: &dyn AnyWorld| world.get(*entity, name).and_then(|it| it.data);
    let mut whole = value.clone();
    if let Some(mut data) = read(world).filter(|_| !path.is_empty()) {
        let field = path.iter().try_fold(&mut data, |data, key| data.get_mut(key));
        let missing = || Refusal::unfit(format_args!("`{name}` has no field `{}`", path.join(".")));
        *field.ok_or_else(missing)? = whole;
        whole = data;
    } else if !path.is_empty() && world.get(*entity, name).is_some() {
        return Err(Refusal::unfit(format_args!("`{name}` lacks `Serialize`")));
    }
    world.set(*entity, name, &whole).map_err(Refusal::unfit)?;
    Ok(object! { value: read(world).as_ref().and_then(|data| data.at(path)).map(exact) })
}

fn spawn(world: &mut dyn AnyWorld, definition: &str, overrides: Option<&Data>) -> Outcome<Data> {
    let overrides = match overrides {
        None => &[][..],
        Some(Data::Map(parts)) => parts,
        Some(_) => {
            return Err(Refusal::unfit("the overrides have to be a map from names to values"));
        }
    };
    Ok(object! { entity: world.spawn(definition, overrides).map_err(Refusal::unfit)? })
}
