//! A recipe's figures for the release and the working tree, measured or stored as the options say.

use std::cell::RefCell;
use std::collections::HashMap;

use super::recipe::{Recipe, Sample};
use super::stored::Stored;
use crate::Result;
use crate::options::Options;
use crate::sections::tree::Tree;

thread_local! {
    /// What this run has found, by the recipe's name. Some recipes serve two sections.
    static FOUND: RefCell<HashMap<String, Sides>> = RefCell::default();
}

#[derive(Clone, Copy)]
pub struct Sides<T = Sample> {
    pub release: T,
    /// Whether the release's figure is from an earlier run.
    pub is_stored: bool,
    /// `None` under `--only-release`.
    pub working: Option<T>,
}

impl Sides {
    /// Each side's fastest sample.
    pub fn of(recipe: &Recipe, options: &Options) -> Result<Self> {
        if let Some(found) = FOUND.with_borrow(|found| found.get(&recipe.name).copied()) {
            return Ok(found);
        }
        let mut sides = Self::of_release(recipe, options)?;
        if !options.only_release {
            sides.working = Some(least(&measure(recipe, Tree::Working, options)?));
        }
        FOUND.with_borrow_mut(|found| found.insert(recipe.name.clone(), sides));
        Ok(sides)
    }

    /// The release's side alone.
    pub fn of_release(recipe: &Recipe, options: &Options) -> Result<Self> {
        let file = Stored::of(recipe)?;
        let stored = file.read(recipe.rounds(options.rounds)).filter(|_| options.reuse_release);
        if let Some(samples) = stored {
            return Ok(Self { release: least(&samples), is_stored: true, working: None });
        }
        let samples = measure(recipe, Tree::Release, options)?;
        file.write(&samples)?;
        Ok(Self { release: least(&samples), is_stored: false, working: None })
    }

    pub fn map(self, figure: impl Fn(Sample) -> f64) -> Sides<f64> {
        let Self { release, is_stored, working } = self;
        Sides { release: figure(release), is_stored, working: working.map(figure) }
    }

    pub fn seconds(self) -> Sides<f64> {
        self.map(|sample| sample.seconds)
    }
}

impl Sides<f64> {
    /// Each side's figure over the same side's in `base`.
    pub fn over(self, base: Self) -> Self {
        Self {
            release: self.release / base.release,
            is_stored: self.is_stored || base.is_stored,
            working: self.working.zip(base.working).map(|(figure, base)| figure / base),
        }
    }
}

fn measure(recipe: &Recipe, tree: Tree, options: &Options) -> Result<Vec<Sample>> {
    eprintln!("measuring `{}` for the {}", recipe.name, tree.name());
    recipe.measure(tree, recipe.rounds(options.rounds))
}

fn least(samples: &[Sample]) -> Sample {
    *samples.iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).expect("there is a round")
}
