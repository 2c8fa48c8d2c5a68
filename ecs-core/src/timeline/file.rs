//! From a timeline to its replay.

use super::history::{History, Stage};
use crate::base::stopwatch::Stopwatch;
use crate::engine::state::State;
use crate::save::checksum::checksum;
use crate::save::error::SaveError;
use crate::save::replay::Replay;
use std::collections::BTreeMap;

/// What errors call the save of a replay at `step`.
pub(super) fn place(step: u64) -> String {
    match step {
        0 => "the start of the replay".to_owned(),
        _ => format!("the edit after step {step} of the replay"),
    }
}

/// `present` is the timeline's own world, and `stage` has a copy.
pub(super) fn write(
    history: &History,
    stage: &mut dyn Stage,
    present: &State,
    inputs: Vec<u8>,
) -> Result<Vec<u8>, SaveError> {
    let (checksums, contents) = (history.checksums.clone(), history.contents.clone());
    let mut replay = Replay {
        inputs,
        checksums,
        contents,
        panics: history.panics.clone(),
        saves: BTreeMap::new(),
    };
    for keyframe in &history.keyframes {
        if keyframe.is_edit {
            keyframe.restore(stage.state());
            let save = stage.save().map_err(|error| error.within(place(keyframe.step)))?;
            replay.saves.insert(keyframe.step, save);
            let content = keyframe.content_checksum(present);
            replay.contents.extend(content.filter(|it| !replay.contents.contains(it)));
        } else {
            let known = replay.checksums.entry(keyframe.step);
            known.or_insert_with(|| keyframe.with_state(present, checksum));
        }
    }
    if !history.is_astray && !replay.saves.contains_key(&history.present) {
        replay.checksums.entry(history.present).or_insert_with(|| checksum(present));
    }
    check_each_step(history, stage, &mut replay.checksums);
    Ok(replay.to_bytes())
}

/// Adds the checksum of each step from the start on, for as long as there is patience. A checksum costs
/// more than many a step, so none is taken while recording.
fn check_each_step(history: &History, stage: &mut dyn Stage, known: &mut BTreeMap<u64, u64>) {
    let clock = Stopwatch::start();
    for (at, keyframe) in history.keyframes.iter().enumerate() {
        keyframe.restore(stage.state());
        let mut stretch = Vec::new();
        for step in keyframe.step + 1..=history.end_of_stretch(at, history.reached) {
            if clock.elapsed() >= history.patience {
                return;
            }
            stage.play(step);
            stretch.push((step, checksum(stage.state())));
        }
        // If this play is not the recorded one, its checksums would put the blame on another step.
        if stretch.iter().all(|(step, own)| known.get(step).is_none_or(|known| known == own)) {
            known.extend(stretch);
        }
    }
}
