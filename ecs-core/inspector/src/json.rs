//! Building answers. They are [`Data`], which keeps the order of its keys.

use ecs_core::Entity;
use ecs_core::host::{Data, InspectedValue};

/// A map with these keys.
macro_rules! object {
    ($($key:ident: $value:expr),* $(,)?) => {
        ecs_core::host::Data::Map(vec![
            $((stringify!($key).to_owned(), crate::json::ToData::to_data(&$value))),*
        ])
    };
}
pub(crate) use object;

pub(crate) trait ToData {
    fn to_data(&self) -> Data;
}

macro_rules! plainly {
    ($it:ident: $($($ty:ty),* => $data:expr;)*) => {$($(
        impl ToData for $ty {
            fn to_data(&self) -> Data {
                let $it = self;
                $data
            }
        }
    )*)*};
}

plainly! { it:
    bool => Data::Bool(*it);
    u32, u64, usize => Data::Int(*it as i128);
    f32 => Data::Float((*it).into());
    f64 => Data::Float(*it);
    str, String, Entity => Data::Text(it.to_string());
    Data => it.clone();
    InspectedValue => object! { name: it.name, data: it.data.as_ref().map(exact), text: it.to_string() };
}

impl<T: ToData + ?Sized> ToData for &T {
    fn to_data(&self) -> Data {
        (**self).to_data()
    }
}

impl<T: ToData> ToData for Option<T> {
    fn to_data(&self) -> Data {
        self.as_ref().map_or(Data::Null, T::to_data)
    }
}

impl<T: ToData> ToData for Vec<T> {
    fn to_data(&self) -> Data {
        list(self, |item| item.to_data())
    }
}

pub(crate) fn list<T>(items: impl IntoIterator<Item = T>, describe: impl FnMut(T) -> Data) -> Data {
    Data::List(items.into_iter().map(describe).collect())
}

/// `data`, with text for each number that JSON or JavaScript would change. An edit takes that text.
pub(crate) fn exact(data: &Data) -> Data {
    match data {
        Data::Int(number) if number.unsigned_abs() >= 1 << 53 => Data::Text(number.to_string()),
        Data::Float(number) if !number.is_finite() => Data::Text(number.to_string()),
        Data::List(items) => list(items, exact),
        Data::Map(all) => Data::Map(all.iter().map(|it| (it.0.clone(), exact(&it.1))).collect()),
        _ => data.clone(),
    }
}

/// What `data` is as a number. A truth is 0 or 1.
pub(crate) fn number(data: &Data) -> Option<f64> {
    match *data {
        Data::Bool(truth) => Some(u8::from(truth).into()),
        Data::Int(number) => Some(number as f64),
        Data::Float(number) => Some(number),
        _ => None,
    }
}
