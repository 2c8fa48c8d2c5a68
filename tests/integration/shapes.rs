//! A value that nests every form that serde has, made from a seed.

use crate::support::Dice;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::net::{IpAddr, Ipv4Addr};
use std::ops::Range;

macro_rules! forms {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        $item
    )*};
}

type Inner = Box<Shape>;

forms! {
    pub enum Shape {
        None,
        Leaf(Leaf),
        Maybe(Option<Option<Inner>>),
        List(Vec<Shape>),
        Pair(Inner, (Inner,)),
        Fields { r#type: Wrapper, #[serde(rename = "odd name")] odd: Bare, empty: Empty },
        Texts(BTreeMap<String, Shape>),
        Numbers(BTreeMap<i16, Shape>),
        Sides(BTreeMap<Side, Shape>),
        Internal(Internal),
        Adjacent(Adjacent),
        Untagged(Untagged),
        Flat(Flat),
    }

    pub enum Leaf {
        Unit(()),
        Truth(bool),
        Small(i8),
        Large(u64),
        Wide(i128),
        Single(f32),
        Double(f64),
        Letter(char),
        Text(String),
        Bytes(Vec<u8>),
        Address(IpAddr),
        Flags(Flags),
        Span(Range<u8>),
        Side(Side),
        Some(Option<()>),
    }

    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum Side { Left, None, #[serde(rename = "far-right")] Right }

    pub struct Wrapper(Inner);
    pub struct Bare;
    pub struct Empty {}
    pub struct Named { inner: Inner, #[serde(skip_serializing_if = "Option::is_none")] spare: Option<u8> }

    #[serde(tag = "kind")]
    pub enum Internal { None, Wraps(Named), Fields { inner: Inner, side: Side, bare: Bare, empty: Empty } }

    #[serde(tag = "t", content = "c")]
    pub enum Adjacent { None, Wraps(Inner), Pair(u8, Inner), Fields { inner: Inner } }

    /// Several variants differ only in what JSON keeps apart.
    #[serde(untagged)]
    pub enum Untagged {
        Whole(i32),
        Real(f64),
        Side(Side),
        Address(IpAddr),
        Text(String),
        Point(u8, u8),
        List(Vec<i64>),
        Named(Named),
        Map(BTreeMap<String, bool>),
        Maybe(Option<bool>),
    }

    pub struct Flat {
        own: u8,
        #[serde(flatten)] named: Named,
        #[serde(flatten)] place: Place,
    }

    pub struct Place { address: IpAddr, flags: Flags, letter: char, side: Option<Side> }
}

/// Text in readable formats and a number in others, as `bitflags` writes itself.
#[derive(Clone, Debug, PartialEq)]
pub struct Flags(u8);

impl Serialize for Flags {
    fn serialize<S: serde::Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        match to.is_human_readable() {
            true => to.collect_str(&self.0),
            false => to.serialize_u8(self.0),
        }
    }
}

impl<'de> Deserialize<'de> for Flags {
    fn deserialize<D: serde::Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match from.is_human_readable() {
            true => String::deserialize(from)?.parse().map(Self).map_err(serde::de::Error::custom),
            false => u8::deserialize(from).map(Self),
        }
    }
}

fn text(dice: &mut Dice) -> String {
    dice.pick(&["", "Left", "None", "7", "a \"b\"\\\n", "é\u{0}☃", "10.0.0.1", "r#\"", "kind"])
        .into()
}

fn side(dice: &mut Dice) -> Side {
    dice.pick(&[Side::Left, Side::None, Side::Right])
}

fn address(dice: &mut Dice) -> IpAddr {
    let address = Ipv4Addr::from_bits(dice.roll() as u32);
    dice.pick(&[address.into(), address.to_ipv6_mapped().into()])
}

fn real(dice: &mut Dice) -> f64 {
    let any = f64::from_bits(dice.roll());
    dice.pick(&[0.0, 2.0, -0.1, 1e300, 1e-40, f64::INFINITY, if any.is_nan() { 0.5 } else { any }])
}

fn leaf(dice: &mut Dice) -> Leaf {
    let bits = dice.roll();
    match dice.below(15) {
        0 => Leaf::Unit(()),
        1 => Leaf::Truth(bits & 1 == 0),
        2 => Leaf::Small(bits as i8),
        3 => Leaf::Large(bits),
        4 => Leaf::Wide(i128::from(bits as i64) << dice.pick(&[0, 40])),
        5 => Leaf::Single(real(dice) as f32),
        6 => Leaf::Double(real(dice)),
        7 => Leaf::Letter(dice.pick(&['a', '\'', '\n', '☃'])),
        8 => Leaf::Text(text(dice)),
        9 => Leaf::Bytes(text(dice).into()),
        10 => Leaf::Address(address(dice)),
        11 => Leaf::Flags(Flags(bits as u8)),
        12 => Leaf::Span(bits as u8..200),
        13 => Leaf::Side(side(dice)),
        _ => Leaf::Some(dice.pick(&[None, Some(())])),
    }
}

impl Shape {
    pub fn survives_json(&self) -> bool {
        let json = serde_json::to_string(self);
        json.and_then(|json| serde_json::from_str(&json)).is_ok_and(|back: Self| back == *self)
    }

    /// One that nests up to `depth` other shapes deep.
    pub fn new(dice: &mut Dice, depth: u32) -> Self {
        let Some(depth) = depth.checked_sub(1) else {
            return if dice.below(12) == 0 { Self::None } else { Self::Leaf(leaf(dice)) };
        };
        let shape = |dice: &mut Dice| Self::new(dice, depth);
        let inner = |dice: &mut Dice| Box::new(shape(dice));
        let named =
            |dice: &mut Dice| Named { inner: inner(dice), spare: dice.pick(&[None, Some(4)]) };
        let (few, byte) = (0..dice.below(3), dice.roll() as u8);
        match dice.below(28) {
            0 => Self::Maybe(dice.pick(&[None, Some(None)]).map(|_: Option<()>| None)),
            1 => Self::Maybe(Some(Some(inner(dice)))),
            2 => Self::List(few.map(|_| shape(dice)).collect()),
            3 => Self::Pair(inner(dice), (inner(dice),)),
            4 => Self::Fields { r#type: Wrapper(inner(dice)), odd: Bare, empty: Empty {} },
            5 => Self::Texts(few.map(|_| (text(dice), shape(dice))).collect()),
            6 => Self::Numbers(few.map(|_| (dice.roll() as i16, shape(dice))).collect()),
            7 => Self::Sides(few.map(|_| (side(dice), shape(dice))).collect()),
            8 => Self::Internal(Internal::None),
            9 | 10 => Self::Internal(Internal::Wraps(named(dice))),
            11 | 12 => {
                let (inner, side) = (inner(dice), side(dice));
                Self::Internal(Internal::Fields { inner, side, bare: Bare, empty: Empty {} })
            }
            13 => Self::Adjacent(Adjacent::None),
            14 => Self::Adjacent(Adjacent::Wraps(inner(dice))),
            15 => Self::Adjacent(Adjacent::Pair(byte, inner(dice))),
            16 => Self::Adjacent(Adjacent::Fields { inner: inner(dice) }),
            17..20 => Self::Untagged(Untagged::Named(named(dice))),
            20..24 => Self::Untagged(match dice.below(9) {
                0 => Untagged::Whole(byte.into()),
                1 => Untagged::Real(real(dice)),
                2 => Untagged::Side(side(dice)),
                3 => Untagged::Address(address(dice)),
                4 => Untagged::Text(text(dice)),
                5 => Untagged::Point(byte, 1),
                6 => Untagged::List(few.map(|_| dice.pick(&[3, -3])).collect()),
                7 => Untagged::Map(few.map(|_| (text(dice), true)).collect()),
                _ => Untagged::Maybe(dice.pick(&[None, Some(true)])),
            }),
            24..27 => {
                let (address, side) = (address(dice), Some(side(dice)).filter(|_| byte > 80));
                let place = Place { address, flags: Flags(byte), letter: 'x', side };
                Self::Flat(Flat { own: byte, named: named(dice), place })
            }
            _ => Self::Leaf(leaf(dice)),
        }
    }
}
