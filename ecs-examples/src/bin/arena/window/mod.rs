//! The window. It reads the world through queries and cues, and changes it only through inputs.

mod bodies;
mod effects;
mod floor;
mod hud;
mod keys;
mod letters;
mod pen;

use crate::Outcome;
use crate::assets::Assets;
use crate::options::Options;
use crate::session::Session;
use arena::prelude::World;
use arena::referee::Phase;
use arena::{STEP, bot};
use effects::Effects;
use keys::Keys;
use macroquad::miniquad::conf::{LinuxBackend, Platform};
use macroquad::prelude::*;
use pen::Light;
use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::{env, mem};

/// Half the size of what is always on screen, in the field's units.
const VIEW: Vec2 = vec2(800.0, 450.0);

struct Game {
    session: Session,
    assets: Assets,
    #[cfg(feature = "net")]
    remote: Option<arena::net::Match>,
    outcome: Option<Outcome>,
}

impl Game {
    /// This player's seat, if another shares the game, so that nothing but inputs may change it.
    fn shared_seat(&self) -> Option<u8> {
        #[cfg(feature = "net")]
        return self.remote.as_ref().map(|remote| remote.seat);
        #[cfg(not(feature = "net"))]
        None
    }
}

/// Plays until the window is closed. Returns `None` if no window can be opened.
pub fn play(session: &mut Session, assets: &mut Assets, options: &Options) -> Option<Outcome> {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(target_os = "linux") && !is_set("DISPLAY") && !is_set("WAYLAND_DISPLAY") {
        return None;
    }
    let linux_backend =
        if is_set("DISPLAY") { LinuxBackend::X11Only } else { LinuxBackend::WaylandOnly };
    let conf = Conf {
        window_title: "arena".to_owned(),
        window_width: 1280,
        window_height: 720,
        sample_count: 4,
        high_dpi: true,
        platform: Platform { linux_backend, ..Platform::default() },
        ..Conf::default()
    };

    // The window's task cannot borrow, so the game moves out for as long as it runs.
    let game = Game {
        #[cfg(feature = "net")]
        remote: match crate::partner::meet(session.arena(), options) {
            Ok(remote) => remote,
            Err(error) => return Some(Err(error)),
        },
        session: mem::replace(session, Session::new(session.arena().clone())),
        assets: mem::take(assets),
        outcome: None,
    };
    let game = Rc::new(RefCell::new(game));
    let has_title = options.remote.is_none() && options.replay.is_none() && !options.inspect;
    let (shared, seed) = (Rc::clone(&game), options.seed);

    // macroquad panics if the display does not answer. Panics are quiet until it has.
    let report_panics = Rc::new(RefCell::new(Some(panic::take_hook())));
    panic::set_hook(Box::new(|_| {}));
    let restore = move || report_panics.take().into_iter().for_each(panic::set_hook);
    let restore_once_open = restore.clone();
    let result = panic::catch_unwind(AssertUnwindSafe(|| {
        macroquad::Window::from_config(conf, async move {
            restore_once_open();
            shared.borrow_mut().outcome = Some(Ok(()));
            let outcome = run(&shared, seed, has_title).await;
            shared.borrow_mut().outcome = Some(outcome);
        });
    }));
    restore();

    let game = &mut *game.borrow_mut();
    mem::swap(session, &mut game.session);
    mem::swap(assets, &mut game.assets);
    let outcome = game.outcome.take()?;
    result.unwrap_or_else(|panic| panic::resume_unwind(panic));
    Some(outcome)
}

async fn run(game: &RefCell<Game>, seed: Option<u64>, has_title: bool) -> Outcome {
    if seed.is_none() {
        game.borrow_mut()
            .session
            .timeline
            .edit(|arena| arena.set_seed(miniquad::date::now().to_bits()));
    }
    // Behind the title, the built-in player plays a copy of the game.
    let demo = has_title.then(|| Session::new(game.borrow().session.arena().clone()));
    let (light, effects, keys) = (Light::new()?, Effects::default(), Keys::default());
    let mut screen = Screen { demo, light, effects, keys, lag: 0.0, is_held: false };
    show_mouse(false);
    prevent_quit();
    while !is_quit_requested() && !is_key_pressed(KeyCode::Q) {
        screen.frame(&mut game.borrow_mut())?;
        next_frame().await;
    }
    Ok(())
}

struct Screen {
    demo: Option<Session>,
    light: Light,
    effects: Effects,
    keys: Keys,
    /// The seconds by which the simulation trails the clock.
    lag: f32,
    /// Whether the inspector has kept the last step from being played.
    is_held: bool,
}

impl Screen {
    fn frame(&mut self, game: &mut Game) -> Outcome {
        let seat = game.shared_seat();
        let Game { session, assets, .. } = game;
        if self.demo.is_some() && keys::start_pressed() {
            (self.demo, self.effects) = (None, Effects::default());
        }
        if seat.is_none() {
            session.refresh(assets);
        }
        let title = self.demo.is_some();
        let session = self.demo.as_mut().unwrap_or(session);
        let pointer = camera(Vec2::ZERO).screen_to_world(mouse_position().into());
        if !title {
            self.keys.poll();
        }

        // After a stall, the game slows down rather than racing to catch up.
        let dt = get_frame_time().min(0.1);
        self.lag += dt;
        while self.lag >= STEP {
            self.lag -= STEP;
            #[cfg(feature = "net")]
            if let Some(remote) = &mut game.remote {
                let input = self.keys.take(session.arena(), remote.seat, pointer);
                // A network game is never replayed, so it needs no keyframe at each step.
                let cues = remote.step(session.timeline.unrecorded(), input)?;
                cues.into_iter().for_each(|cue| self.effects.show(cue));
                continue;
            }
            let before = session.timeline.present();
            let cues = session.step(|arena| {
                let first =
                    if title { bot::play(arena, 0) } else { self.keys.take(arena, 0, pointer) };
                [first, bot::play(arena, 1)]
            })?;
            cues.into_iter().for_each(|cue| self.effects.show(cue));
            self.is_held = session.timeline.present() == before;
        }

        let arena = session.arena();
        let running = *arena.resource::<Phase>() != Phase::Paused && !self.is_held;
        if running {
            self.effects.advance(arena, dt);
        }
        set_camera(&camera(if running { self.effects.shake() } else { Vec2::ZERO }));
        floor::draw();
        self.effects.draw_below();
        bodies::draw(arena, &self.effects, &self.light, if running { self.lag } else { 0.0 });
        self.effects.draw_above(&self.light);

        set_camera(&camera(Vec2::ZERO));
        if title {
            hud::title();
        } else {
            self.effects.draw_words();
            hud::draw(arena, seat.unwrap_or(0));
        }
        #[cfg(feature = "net")]
        if game.remote.as_ref().is_some_and(|remote| remote.is_interrupted) {
            hud::interrupted();
        }
        if let Some(problem) = assets.problem() {
            hud::problem(problem);
        }
        hud::crosshair(pointer);
        Ok(())
    }
}

/// Shows all of [`VIEW`] around `centre`, whatever the shape of the window.
fn camera(centre: Vec2) -> Camera2D {
    let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
    let zoom = (window / VIEW).min_element() / window;
    Camera2D { target: centre, zoom, ..Camera2D::default() }
}
