//! The calls of the JSON API, and their way from the server to the game and back.

use ecs_core::Entity;
use ecs_core::host::Data;
use hyper::StatusCode;
use serde::Deserialize;
use std::fmt;
use tokio::sync::oneshot;

/// Why a call was not carried out.
pub(crate) struct Refusal {
    pub(crate) status: StatusCode,
    pub(crate) cause: String,
}

impl Refusal {
    pub(crate) fn new(status: StatusCode, cause: impl fmt::Display) -> Self {
        Self { status, cause: cause.to_string() }
    }

    /// The call is well formed, but does not suit the game.
    pub(crate) fn unfit(cause: impl fmt::Display) -> Self {
        Self::new(StatusCode::UNPROCESSABLE_ENTITY, cause)
    }
}

/// Makes the answer, on the server's thread.
pub(crate) type Reply = Box<dyn FnOnce() -> Data + Send>;

pub(crate) type Outcome<T = Reply> = Result<T, Refusal>;

pub(crate) struct Letter {
    pub(crate) call: Call,
    /// The game sends the way to its answer before it starts. If that fails, the client has given up.
    pub(crate) taken: oneshot::Sender<oneshot::Receiver<Outcome>>,
}

/// A value of an entity or of the world, or one field of it.
#[derive(Clone, Deserialize, PartialEq)]
#[serde(deny_unknown_fields)]
pub(crate) struct Place {
    pub(crate) entity: Option<Entity>,
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) path: Vec<String>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Page {
    pub(crate) query: String,
    /// With it the list is the family tree, in which these show their children.
    pub(crate) open: Option<Vec<Entity>>,
    pub(crate) offset: usize,
    pub(crate) limit: usize,
}

impl Default for Page {
    fn default() -> Self {
        Self { query: String::new(), open: None, offset: 0, limit: 100 }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct MapView {
    pub(crate) attribute: String,
    /// The two coordinates that are shown.
    pub(crate) axes: Option<[usize; 2]>,
    /// The least and the greatest of those.
    pub(crate) within: Option<[f32; 4]>,
    pub(crate) selected: Option<Entity>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Control {
    pub(crate) paused: Option<bool>,
    pub(crate) speed: Option<f64>,
    pub(crate) step: Option<u32>,
    pub(crate) seek: Option<u64>,
    #[serde(default)]
    pub(crate) drop_future: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Call {
    Status {},
    Schema {},
    Entities(Page),
    Entity {
        entity: Entity,
    },
    Resources {},
    Map(MapView),
    Plot(Place),
    Diagnostics {},
    Dead {
        query: Option<String>,
    },
    Why(Place),
    WhyDespawned {
        entity: Entity,
    },
    WhySpawned {
        entity: Entity,
    },
    Control(Control),
    Set {
        entity: Option<Entity>,
        name: String,
        #[serde(default)]
        path: Vec<String>,
        value: Data,
    },
    Send {
        entity: Option<Entity>,
        name: String,
        value: Data,
    },
    Spawn {
        definition: String,
        overrides: Option<Data>,
    },
    Switch {
        entity: Entity,
        enabled: bool,
    },
    Despawn {
        entity: Entity,
    },
}

impl Call {
    /// The call `name`, whose arguments are `body`, or none if that is empty.
    pub(crate) fn parse(name: &str, body: &[u8]) -> Outcome<Self> {
        let malformed = |error| Refusal::new(StatusCode::BAD_REQUEST, error);
        let body = if body.is_empty() { b"{}" } else { body };
        let arguments: Data = serde_json::from_slice(body).map_err(malformed)?;
        let whole = serde_json::to_vec(&Data::Map(vec![(name.to_owned(), arguments)]))
            .map_err(malformed)?;
        serde_json::from_slice(&whole).map_err(|error| {
            // The place would be one in `whole`.
            let text = error.to_string();
            let cause = text.rsplit_once(" at line ").map_or(&*text, |(cause, _)| cause);
            match cause.strip_prefix("unknown variant") {
                Some(rest) => {
                    Refusal::new(StatusCode::NOT_FOUND, format_args!("unknown call{rest}"))
                }
                None => Refusal::new(StatusCode::BAD_REQUEST, cause),
            }
        })
    }

    pub(crate) fn changes_the_game(&self) -> bool {
        use Call::*;
        matches!(
            self,
            Control(_) | Set { .. } | Send { .. } | Spawn { .. } | Switch { .. } | Despawn { .. }
        )
    }

    /// Whether somebody has just asked for it, unlike those that a page repeats by itself.
    pub(crate) fn is_urgent(&self) -> bool {
        use Call::*;
        self.changes_the_game()
            || matches!(self, Dead { .. } | Why(_) | WhyDespawned { .. } | WhySpawned { .. })
    }
}
