//! Handing a list's items, a table's entries and an enum's variant to the type that reads them.

use super::{Fault, Input, Layers, feed_stand_in, unwrapped};
use ecs_format::node::{Node, Value};
use serde::Deserializer;
use serde::de::value::StrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor};
use std::collections::HashMap;

struct Items<'a, 'b>(&'b Input<'a>, std::slice::Iter<'a, Node>);

impl<'de> SeqAccess<'de> for Items<'_, '_> {
    type Error = Fault;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        self.1.next().map(|item| self.0.inner([item]).feed(seed)).transpose()
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.1.len())
    }
}

pub(super) enum Key<'a> {
    Field(&'a str),
    Written(Input<'a>),
}

/// The entries that are left, and the value for the last key. A value that is `None` gets a stand-in.
struct Entries<'a>(std::vec::IntoIter<Entry<'a>>, Option<Input<'a>>);

pub(super) type Entry<'a> = (Key<'a>, Option<Input<'a>>);

impl<'de> MapAccess<'de> for Entries<'_> {
    type Error = Fault;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Fault> {
        let Some((key, value)) = self.0.next() else { return Ok(None) };
        self.1 = value;
        match key {
            Key::Field(name) => seed.deserialize(StrDeserializer::new(name)).map(Some),
            Key::Written(key) => Input { is_key: true, ..key }.feed(seed).map(Some),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Fault> {
        match self.1.take() {
            Some(value) => value.feed(seed),
            None => feed_stand_in(seed),
        }
    }
}

pub(super) fn visit_entries<'de, V: Visitor<'de>>(
    entries: Vec<Entry<'_>>,
    visitor: V,
) -> Result<V::Value, Fault> {
    visitor.visit_map(Entries(entries.into_iter(), None))
}

impl<'a> Input<'a> {
    pub(super) fn visit_items<'de, V: Visitor<'de>>(
        &self,
        items: &'a [Node],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        let mut rest = Items(self, items.iter());
        let value = visitor.visit_seq(&mut rest)?;
        match rest.1.next() {
            Some(extra) => {
                Err(Fault::wrong("this value is one too many".to_owned()).at(extra.place))
            }
            None => Ok(value),
        }
    }

    /// Merges the layers key by key.
    pub(super) fn map_entries(&self) -> Result<Vec<Entry<'a>>, Fault> {
        let (mut merged, mut places) = (Vec::<(&Node, Layers)>::new(), HashMap::new());
        for &layer in &self.layers {
            let layer = match &layer.value {
                Value::Named(_, Some(inner)) => inner,
                _ => layer,
            };
            for (key, item) in layer.entries().ok_or_else(|| Fault::expected("a table", layer))? {
                let spelling = match &key.value {
                    Value::Int(number) => Some(number.to_string()),
                    Value::Bool(truth) => Some(truth.to_string()),
                    _ => key.text().map(str::to_owned),
                };
                let next = merged.len();
                let at = spelling.map_or(next, |spelling| *places.entry(spelling).or_insert(next));
                if at == next {
                    merged.push((key, Layers::new()));
                }
                if !matches!(item.value, Value::Removed) {
                    merged[at].1.push(item);
                } else if std::mem::take(&mut merged[at].1).is_empty() {
                    let key = key.text().unwrap_or_default();
                    self.complain_at(item.place, format!("no `{key}` is inherited, to remove"));
                }
            }
        }
        merged.retain(|(_, layers)| !layers.is_empty());
        let entry = |(key, layers)| (Key::Written(self.inner([key])), Some(self.inner(layers)));
        Ok(merged.into_iter().map(entry).collect())
    }

    /// The last layer's variant, with the contents of the unbroken run of layers that agree.
    pub(super) fn variant(&self) -> Result<Variant<'a>, Fault> {
        fn split(node: &Node) -> Option<(&str, Option<&Node>)> {
            match &node.value {
                Value::Text(name) => Some((name, None)),
                Value::Bool(truth) => Some((if *truth { "true" } else { "false" }, None)),
                Value::Float(f64::INFINITY, _) => Some(("inf", None)),
                Value::Float(number, _) if number.is_nan() => Some(("NaN", None)),
                Value::Named(name, contents) => Some((name, contents.as_deref())),
                Value::Table(entries) if entries.len() == 1 => {
                    Some((entries[0].0.text()?, Some(&entries[0].1)))
                }
                _ => None,
            }
        }

        let top = self.top();
        let (name, _) =
            split(top).ok_or_else(|| Fault::expected("the name of one variant", top))?;
        let agreeing =
            self.layers.iter().rev().map_while(|layer| split(layer).filter(|it| it.0 == name));
        let mut contents: Layers = agreeing.filter_map(|(_, contents)| contents).collect();
        contents.reverse();
        Ok(Variant { name, contents: (!contents.is_empty()).then(|| self.inner(contents)) })
    }
}

pub(super) struct Variant<'a> {
    name: &'a str,
    contents: Option<Input<'a>>,
}

impl<'a> Variant<'a> {
    fn contents(self) -> Result<Input<'a>, Fault> {
        let lacking = || Fault::wrong(format!("the variant `{}` needs a value", self.name));
        self.contents.ok_or_else(lacking)
    }
}

impl<'de> EnumAccess<'de> for Variant<'_> {
    type Error = Fault;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Fault> {
        let name = ecs_format::node::normal(self.name);
        Ok((seed.deserialize(StrDeserializer::new(&name))?, self))
    }
}

impl<'de> VariantAccess<'de> for Variant<'_> {
    type Error = Fault;

    fn unit_variant(self) -> Result<(), Fault> {
        self.contents.map_or(Ok(()), |contents| contents.struct_fields(None, &[]).map(drop))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Fault> {
        let contents = self.contents()?;
        contents.inner(contents.layers.iter().map(|layer| unwrapped(layer))).feed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Fault> {
        self.contents()?.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Fault> {
        match self.contents {
            Some(contents) => contents.deserialize_struct("", fields, visitor),
            None => visit_entries(Vec::new(), visitor),
        }
    }
}
