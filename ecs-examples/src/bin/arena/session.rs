//! The game on its timeline, which records it, replays it and shows it to the inspector.

use crate::Outcome;
use crate::assets::Assets;
use crate::options::Options;
use arena::Arena;
use arena::cues::Cue;
use arena::input::{Input, SEATS};
use ecs_core::timeline::Timeline;

type Inputs = [Input; SEATS];
type Play = fn(&mut Arena, &Inputs) -> ecs_core::Result<Vec<Cue>>;

const PLAY: Play = |arena, inputs| arena.step(*inputs);

pub struct Session {
    pub timeline: Timeline<Arena, Inputs, Play>,
    #[cfg(feature = "inspect")]
    inspector: Option<ecs_inspector::Inspector>,
}

impl Session {
    /// A recording of `arena` that nobody inspects.
    #[cfg(feature = "window")]
    pub fn new(arena: Arena) -> Self {
        Self {
            timeline: Timeline::new(arena, PLAY),
            #[cfg(feature = "inspect")]
            inspector: None,
        }
    }

    pub fn start(arena: Arena, options: &Options) -> Outcome<Self> {
        Ok(Self {
            timeline: match &options.replay {
                Some(path) => Timeline::load(path, arena, PLAY)?,
                None => Timeline::new(arena, PLAY),
            },
            #[cfg(feature = "inspect")]
            inspector: options.inspect.then(ecs_inspector::Inspector::start).transpose()?,
        })
    }

    pub fn arena(&self) -> &Arena {
        self.timeline.world()
    }

    pub fn refresh(&mut self, assets: &mut Assets) {
        _ = self.timeline.try_edit(|arena| assets.refresh(arena).then_some(()).ok_or(()));
    }

    /// Plays what is due in a sixtieth of a second: the steps of a replay, and then new ones with `inputs`.
    pub fn step(&mut self, mut inputs: impl FnMut(&Arena) -> Inputs) -> Outcome<Vec<Cue>> {
        #[cfg(feature = "inspect")]
        let due = self.inspector.as_mut().map_or(1, |it| it.poll_timeline(&mut self.timeline));
        #[cfg(not(feature = "inspect"))]
        let due = 1;
        let mut cues = Vec::new();
        for _ in 0..due {
            let replayed = self.timeline.advance()?;
            cues.extend(replayed.unwrap_or_else(|| self.timeline.step(inputs(self.arena())))?);
        }
        Ok(cues)
    }
}
