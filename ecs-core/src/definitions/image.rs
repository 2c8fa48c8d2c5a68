//! Typed values as trees, so that a reload can compare and merge them field by field.

use super::sets::{Sets, insides, loose_hash};
use crate::base::entity::Entity;
use crate::base::order;
use crate::reflect::handles::parse_entity;
use crate::reflect::problem::Problem;
use crate::reflect::tree::{Form, Tree};
use ecs_format::node::{Node, Value};
use ecs_format::problem::Place;
use std::collections::BTreeMap;

/// How an image has the items of lists.
#[derive(Clone, Copy)]
pub(super) enum Order<'a> {
    AsItIs,
    Reversed,
    /// Those of these sets are in an order that depends only on what they are.
    Settled(&'a Sets),
}

pub(crate) fn image(value: &dyn erased_serde::Serialize) -> Result<Node, Problem> {
    Tree::of(value).map(|tree| image_in(&tree, Order::AsItIs))
}

pub(super) fn image_in(tree: &Tree, order: Order<'_>) -> Node {
    image_at(tree, 0, order)
}

fn image_at(tree: &Tree, place: u64, order: Order<'_>) -> Node {
    let mut inner = insides(tree, place);
    match (&tree.form, order) {
        (Form::List(_), Order::Reversed) => inner.reverse(),
        (Form::List(_), Order::Settled(sets)) if sets.has(place) => {
            let mut keyed: Vec<_> = inner.iter().map(|&it| (loose_hash(it.0), it)).collect();
            order::sort_by_key(&mut keyed, |it| it.0);
            inner = keyed.into_iter().map(|it| it.1).collect();
        }
        _ => {}
    }
    let mut inner = inner.into_iter().map(|(tree, place)| image_at(tree, place, order));
    let text = |text: &str| Value::Text(text.to_owned());
    node(match &tree.form {
        Form::Unit | Form::UnitStruct => Value::Tuple(Vec::new()),
        &Form::Bool(truth) => Value::Bool(truth),
        &Form::Int(number) => Value::Int(number),
        &Form::Huge(number) => Value::Huge(number),
        &Form::F32(number) => Value::Float(number.into(), number),
        &Form::F64(number) => Value::Float(number, number as f32),
        &Form::Char(letter) => Value::Text(letter.into()),
        Form::Text(it) => text(it),
        Form::Bytes(it) => Value::List(it.iter().map(|&it| node(Value::Int(it.into()))).collect()),
        Form::Option(None) => Value::Named("None".to_owned(), None),
        Form::Option(Some(_)) => Value::Named("Some".to_owned(), inner.next().map(Box::new)),
        Form::Tuple(items) if items.len() > 1 => Value::Tuple(inner.collect()),
        // A tuple of one would read as its item in parentheses.
        Form::List(_) | Form::Tuple(_) => Value::List(inner.collect()),
        Form::Map(_) => {
            Value::Table(std::iter::from_fn(|| inner.next().zip(inner.next())).collect())
        }
        Form::Struct(fields) => {
            Value::Table(fields.iter().map(|it| node(text(it.0))).zip(inner).collect())
        }
        Form::Variant(name, None) => text(name),
        Form::Variant(name, Some(_)) => {
            Value::Named((*name).to_owned(), inner.next().map(Box::new))
        }
    })
}

/// Puts the second of each pair of `handles` in place of the first. Returns whether there was any.
pub(super) fn replace_handles(image: &mut Node, handles: &[(Entity, Entity)]) -> bool {
    let inner: Vec<&mut Node> = match &mut image.value {
        Value::Text(text) => {
            let found = parse_entity(text).and_then(|old| handles.iter().find(|it| it.0 == old));
            return found.map(|(_, new)| *text = new.to_string()).is_some();
        }
        Value::List(items) | Value::Tuple(items) => items.iter_mut().collect(),
        Value::Table(entries) => entries.iter_mut().flat_map(|(key, item)| [key, item]).collect(),
        Value::Named(_, Some(inner)) => vec![inner],
        _ => Vec::new(),
    };
    inner.into_iter().fold(false, |any, node| replace_handles(node, handles) | any)
}

fn node(value: Value) -> Node {
    Node { place: Place::default(), value }
}

fn by_key(entries: &[(Node, Node)]) -> BTreeMap<String, &Node> {
    order::tree_of(entries.iter().map(|(key, item)| (spelling(key), item)))
}

fn spelling(key: &Node) -> String {
    format!("{:?}", key.value)
}

/// Equality, with floats compared by their bits and tables in any order.
pub(crate) fn same(a: &Node, b: &Node) -> bool {
    match (&a.value, &b.value) {
        (Value::Bool(a), Value::Bool(b)) => a == b,
        (Value::Int(a), Value::Int(b)) => a == b,
        (Value::Huge(a), Value::Huge(b)) => a == b,
        (Value::Float(a, _), Value::Float(b, _)) => a.to_bits() == b.to_bits(),
        (Value::Text(a), Value::Text(b)) => a == b,
        (Value::List(a), Value::List(b)) | (Value::Tuple(a), Value::Tuple(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same(a, b))
        }
        (Value::Table(a), Value::Table(b)) if a.len() == b.len() => {
            if a.iter().zip(b).all(|(a, b)| same(&a.0, &b.0)) {
                return a.iter().zip(b).all(|(a, b)| same(&a.1, &b.1));
            }
            by_key(a).into_iter().zip(by_key(b)).all(|(a, b)| a.0 == b.0 && same(a.1, b.1))
        }
        (Value::Named(a, inner_a), Value::Named(b, inner_b)) => {
            a == b && same_if_any(inner_a.as_deref(), inner_b.as_deref())
        }
        _ => false,
    }
}

fn same_if_any(a: Option<&Node>, b: Option<&Node>) -> bool {
    a.zip(b).map_or(a.is_none() && b.is_none(), |(a, b)| same(a, b))
}

/// Gives `live` each field that differs between `old` and `new`, where it still has the old value.
/// Returns whether that changed it.
pub(crate) fn merge(old: &Node, new: &Node, live: &mut Node) -> bool {
    if same(old, new) {
        return false;
    }
    if same(old, live) {
        *live = new.clone();
        return true;
    }
    match (&old.value, &new.value, &mut live.value) {
        (Value::Table(old), Value::Table(new), Value::Table(live)) => merge_tables(old, new, live),
        (Value::Tuple(old), Value::Tuple(new), Value::Tuple(live)) => {
            let items = old.iter().zip(new).zip(live);
            items.fold(false, |changed, ((old, new), live)| merge(old, new, live) | changed)
        }
        (Value::Named(a, Some(old)), Value::Named(b, Some(new)), Value::Named(c, Some(live))) => {
            a == b && b == c && merge(old, new, live)
        }
        _ => false,
    }
}

fn merge_tables(old: &[(Node, Node)], new: &[(Node, Node)], live: &mut Vec<(Node, Node)>) -> bool {
    let (old, mut unseen, mut changed) = (by_key(old), by_key(new), false);
    live.retain_mut(|(key, item)| {
        let key = spelling(key);
        match (old.get(&key), unseen.remove(&key)) {
            (Some(old), Some(new)) => changed |= merge(old, new, item),
            (Some(old), None) if same(old, item) => {
                changed = true;
                return false;
            }
            _ => {}
        }
        true
    });
    unseen.retain(|key, _| !old.contains_key(key));
    live.extend(new.iter().filter(|(key, _)| unseen.contains_key(&spelling(key))).cloned());
    changed || !unseen.is_empty()
}
