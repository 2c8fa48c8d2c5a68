//! Script parts that come from a save.

use super::stored::Part;
use super::{guard, run};
use crate::SaveError;
use crate::world::schema::Schema;
use crate::world::state::State;

impl<W: Schema> State<W> {
    /// Checks the order of each entity's parts, and runs the guards of script Attributes.
    ///
    /// A part whose script is not loaded, or lacks what it requires, is let through: a reload can
    /// leave a running world so, and its save must load.
    pub(crate) fn admit_loaded_scripts(&mut self) -> Result<(), SaveError> {
        let Some(exposed) = &self.registry.scripts else { return Ok(()) };
        let library = self.scripts.library.clone().unwrap_or_default();
        for entity in run::holders(self, exposed.index) {
            let refuse = |problem: String| {
                SaveError::invalid(problem).within(format_args!("the scripts of entity {entity}"))
            };
            let Some(parts) = (exposed.parts_mut)(self, entity.slot()) else { continue };
            let is_ordered = |part: &Part| part.fields.is_sorted_by(|a, b| a.0 < b.0);
            if !(parts.is_sorted_by(|a, b| a.name < b.name) && parts.iter().all(is_ordered)) {
                return Err(refuse("each name must stand once, in ascending order".into()));
            }
            for part in parts {
                let found = library.attributes.iter().find(|script| script.name == part.name);
                let Some(script) = found.filter(|script| script.constrain.is_some()) else {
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
}
