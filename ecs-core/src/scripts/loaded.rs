//! Script parts that come from a save.

use super::parts::parts_mut;
use super::stored::ScriptPart;
use super::{Runtime, guard};
use crate::engine::state::State;

/// Checks the order of each entity's parts, and runs the guards of script Attributes.
///
/// A part whose script is not loaded, or lacks what it requires, is let through: a reload can
/// leave a running world so, and its save must load.
pub(super) fn admit(state: &mut State, carrier: u32) -> Result<(), String> {
    let library = Runtime::of(state).library.clone().unwrap_or_default();
    for entity in state.holders(carrier) {
        let refuse = |problem: String| format!("the scripts of entity {entity}: {problem}");
        let Some(parts) = parts_mut(state, entity) else { continue };
        let is_ordered = |part: &ScriptPart| part.fields.is_sorted_by(|a, b| a.0 < b.0);
        if !(parts.is_sorted_by(|a, b| a.name < b.name) && parts.iter().all(is_ordered)) {
            return Err(refuse("each name must stand once, in ascending order".into()));
        }
        for part in parts {
            let Some(script) =
                library.attribute(&part.name).filter(|script| script.constrain.is_some())
            else {
                continue;
            };
            let fields = guard::constrain(script, part.fields.clone())
                .map_err(|failure| refuse(failure.in_guard()))?;
            // A record that the guard leaves alone keeps its form, and so its checksum.
            if !script.shape.matches(&script.shape.open(&fields), &part.fields) {
                part.fields = fields;
            }
        }
    }
    Ok(())
}
