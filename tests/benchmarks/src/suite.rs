//! Everything that can be measured, and the order in which it runs.

use crate::Result;
use crate::harness::{self, Case, Entry, Figure};
use crate::options::{Mode, Options, USAGE};
use crate::report::{self, Table};
use crate::rows::{self, Row, Workload};
use crate::sections::{is_build_time, whole_game};
use crate::target::{HAND, OURS};

/// The filter that selects every row and no section.
const EVERY_ROW: &str = "rows";

/// Sets up each way in which a contestant can do a workload: none, if it cannot.
pub type Build = fn(Workload) -> Vec<Case>;

pub struct Contestant {
    pub name: &'static str,
    pub build: Build,
}

/// A measurement with a method and a table of its own.
pub struct Section {
    pub name: &'static str,
    pub runs_compiler: bool,
    pub run: fn(&Suite, &Options) -> Result<Table>,
}

/// A measurement that a section takes in a fresh process. It prints its result.
pub struct Probe {
    pub name: &'static str,
    pub run: fn() -> Result,
}

pub struct Suite {
    pub contestants: Vec<Contestant>,
    pub rows: Vec<Row>,
    pub sections: Vec<Section>,
    pub probes: Vec<Probe>,
}

impl Suite {
    pub fn new() -> Self {
        let hand = Contestant { name: HAND, build: crate::hand::build };
        #[cfg(feature = "peers")]
        let peers = crate::peers::ALL;
        #[cfg(not(feature = "peers"))]
        let peers = [];
        Self {
            contestants: [hand].into_iter().chain(peers).collect(),
            rows: rows::standard(),
            sections: Vec::new(),
            probes: Vec::new(),
        }
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        let sections = self.sections.iter().map(|section| section.name);
        self.rows.iter().map(|row| row.name.as_str()).chain(sections)
    }

    pub fn check_filters(&self, options: &Options) -> Result {
        for filter in &options.filters {
            let mut matched = self.names().filter(|name| options.matches(filter, name));
            if options.only_release {
                if !matched.any(is_build_time) {
                    return Err(format!("no build time matches `{filter}`; see `--list`").into());
                }
            } else if filter != EVERY_ROW && matched.next().is_none() {
                return Err(format!("no row or section matches `{filter}`; see `--list`").into());
            }
        }
        Ok(())
    }

    /// Sets up every contestant for a workload, with `ours` in place of ecs-core's usual entry.
    pub fn entries(&self, workload: Workload, ours: Option<Build>) -> Vec<Entry> {
        let mut entries = Vec::new();
        for &Contestant { name, build } in &self.contestants {
            let build = ours.filter(|_| name == OURS).unwrap_or(build);
            entries.extend(build(workload).into_iter().map(|case| Entry { name, case }));
        }
        entries
    }

    pub fn run(&self, options: &Options) -> Result {
        match &options.mode {
            Mode::Help => println!("{USAGE}"),
            Mode::List => self.names().for_each(|name| println!("{name}")),
            Mode::Probe(name) => {
                let probe = self.probes.iter().find(|probe| probe.name == name);
                (probe.ok_or_else(|| format!("there is no probe `{name}`"))?.run)()?;
            }
            Mode::Raw => {
                self.run_rows(options, |row, figures| report::print_raw(&row.name, figures))?;
                if options.selects(whole_game::NAME) {
                    whole_game::print_raw(self, options)?;
                }
            }
            Mode::Tables => {
                let mut table = report::RowTable::new(&self.contestants);
                if !options.only_release {
                    self.run_rows(options, |row, figures| table.print(row, figures))?;
                }
                for section in &self.sections {
                    let skipped = (section.runs_compiler && options.skip_builds)
                        || (options.only_release && !is_build_time(section.name));
                    if options.selects(section.name) && !skipped {
                        println!("\n## {}\n", section.name);
                        print!("{}", (section.run)(self, options)?);
                    }
                }
            }
        }
        Ok(())
    }

    fn run_rows(&self, options: &Options, mut print: impl FnMut(&Row, &[Figure])) -> Result {
        crate::allocator::retain_freed_memory();
        let every_row = options.filters.iter().any(|filter| filter == EVERY_ROW);
        for row in self.rows.iter().filter(|row| every_row || options.selects(&row.name)) {
            let mut entries = self.entries(row.workload, row.ours);
            let figures = harness::measure(&mut entries, row.workload.plan(), options.rounds);
            harness::compare_checksums(&row.name, &mut entries)?;
            print(row, &figures);
        }
        Ok(())
    }
}
