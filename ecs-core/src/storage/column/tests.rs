//! Blocks are cut short, outgrown, moved and copied, and no value may notice.

use super::fill::Filler;
use super::{Column, UntypedColumn};
use crate::base::random::Random;
use crate::storage::mask::{Mask, PAGE, slot_at};
use crate::storage::value::{Stored, ValueType};
use std::collections::BTreeMap;
use std::fmt::Debug;

#[derive(Clone, Copy, Debug, PartialEq)]
struct Item<T, const BOXED: bool>(T);

impl<T: 'static, const BOXED: bool> Stored for Item<T, BOXED> {
    const BOXED: bool = BOXED;
}

fn assert_holds<T: Stored + PartialEq + Debug>(column: &Column<T>, model: &BTreeMap<u32, T>) {
    let found = column.presence().slots().map(|slot| (slot, column.get(slot).unwrap()));
    assert!(found.eq(model.iter().map(|(&slot, value)| (slot, value))));
    assert_eq!(column.presence().len(), model.len());
}

fn follows_a_map<T: Stored + Clone + PartialEq + Debug>(
    ty: &'static ValueType,
    make: fn(u32) -> T,
) {
    let (mut random, mut model) = (Random::new(6), BTreeMap::new());
    let [mut column, mut spare] = [(); 2].map(|()| UntypedColumn::new(ty));
    for step in 0..4000 {
        let (page, end) = (random.range(0..40), *random.pick(&[4, 16, 16, 18, PAGE]).unwrap());
        let slot = slot_at(page, random.range(0..end));
        match random.range(0..40) {
            0 => column.shrink_to_fit(),
            1 => {
                spare.copy(&column);
                std::mem::swap(&mut column, &mut spare);
            }
            2 => {
                let places = Mask::below(end);
                column.copy_to_shadow((0..page).map(|page| (page, places)));
                let mut copied = model.clone();
                copied.retain(|&it, _| it < slot_at(page, 0) && it as usize % PAGE < end);
                assert_holds(column.typed().shadow().unwrap(), &copied);
            }
            3..10 => {
                let doomed = slot_at(page, 8 * random.range(0..3_usize))..slot_at(page + 1, 0);
                model.extract_if(doomed, |_, _| true).for_each(|it| column.discard(it.0));
                column.tidy();
            }
            10..13 if model.range(slot..slot + 20).next().is_none() => {
                let mut filler = Filler::new(std::slice::from_mut(&mut column), slot);
                filler.add(0);
                let count = filler.room().min(20);
                filler.fill(make(step), count - 1, || Some(make(step)), |it, row| row.write(it));
                model.extend((slot..).take(count).map(|slot| (slot, make(step))));
            }
            _ => {
                let old = column.typed_mut().insert(slot, make(step), || ());
                assert_eq!(old, model.insert(slot, make(step)));
            }
        }
        assert_holds(column.typed(), &model);
    }
    column.shrink_to_fit();
    assert!(column.capacity < column.presence.pages().len() * PAGE * 3 / 4);
}

#[test]
fn a_column_of_any_sort_holds_what_a_map_does() {
    type Plain = Item<[u32; 3], false>;
    follows_a_map(const { &ValueType::copyable::<Plain>() }, |it| -> Plain { Item([it; 3]) });
    follows_a_map(const { &ValueType::cloneable::<Plain>() }, |it| -> Plain { Item([it; 3]) });
    type Owner = Item<String, false>;
    follows_a_map(const { &ValueType::cloneable::<Owner>() }, |it| -> Owner {
        Item(it.to_string())
    });
    type Boxed = Item<u32, true>;
    follows_a_map(const { &ValueType::copyable::<Boxed>() }, |it| -> Boxed { Item(it) });
}
