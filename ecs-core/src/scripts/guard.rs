//! The guard of a script Attribute.

use super::call::{Caller, invoke_alone};
use super::host;
use super::library::Script;
use super::log::Failure;
use super::value::Fields;
use rhai::Dynamic;

/// `fields`, after the `constrain` of `attribute`. That sees nothing but the value.
pub(super) fn constrain(attribute: &Script, fields: Fields) -> Result<Fields, Failure> {
    let Some(function) = &attribute.constrain else { return Ok(fields) };
    let mut this = attribute.shape.open(&fields);
    drop(host::without(|| invoke_alone(attribute, function, &mut this, Dynamic::UNIT))?);
    let closed = attribute.shape.close(&this, &fields);
    closed
        .map_err(|fault| Failure::new(attribute, function, function.at, fault.about("this"), false))
}

/// Runs the `notify` of `attribute` for a write of `after` to the caller's entity, which still has
/// the old value. What it posts joins the caller's requests.
pub(super) fn notify<'a>(
    caller: &mut Caller<'a>,
    attribute: &'a Script,
    after: &Fields,
) -> Result<(), Failure> {
    let (Some(function), Some(part)) = (&attribute.notify, caller.part(caller.entity, attribute))
    else {
        return Ok(());
    };
    let (before, mut this) = (attribute.shape.open(&part.fields), attribute.shape.open(after));
    let writer = std::mem::replace(&mut caller.script, attribute);
    let outcome = host::enter(caller, || invoke_alone(attribute, function, &mut this, before));
    caller.script = writer;
    drop(outcome?);
    if !attribute.shape.matches(&this, after) {
        let message = "`notify` cannot change the value; do that in `constrain`".to_owned();
        return Err(Failure::new(attribute, function, function.at, message, false));
    }
    Ok(())
}
