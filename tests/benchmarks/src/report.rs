//! Markdown tables, and the raw lines by which one build of this program reports to another.

use std::fmt;

use crate::Result;
use crate::harness::Figure;
use crate::rows::Row;
use crate::suite::Contestant;
use crate::target::{HAND, Rival, Target};

pub struct Table {
    caption: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
}

impl Table {
    /// A table whose last two columns are the target and the verdict.
    pub fn new(caption: impl Into<String>, columns: &[&str]) -> Self {
        let header = columns.iter().chain(&["Target", "Result"]).map(|&name| name.to_owned());
        Self { caption: caption.into(), header: header.collect(), rows: Vec::new() }
    }

    /// Adds a row. `met` is `None` where there is nothing to judge.
    pub fn push(&mut self, cells: impl Into<Vec<String>>, target: &str, met: Option<bool>) {
        let verdict = met.map_or("", |met| if met { "met" } else { "**missed**" });
        let mut cells = cells.into();
        cells.extend([target.to_owned(), verdict.to_owned()]);
        self.rows.push(cells);
    }

    /// A table with a column for each contestant, filled by [`Table::push_figures`].
    pub fn comparing(caption: impl Into<String>, names: &[&str]) -> Self {
        Self::new(caption, &[&["Workload"], names, &["Speed against the target's rival"]].concat())
    }

    pub fn push_figures(&mut self, label: &str, figures: &[Figure], target: Option<Target>) {
        let names = &self.header[1..self.header.len() - 3];
        let mut cells = vec![label.to_owned()];
        cells.extend(names.iter().map(|name| cell(name, figures)));
        // Without the peers, the hand-written loops still give a bearing.
        let rivals = target.map(Target::rival).into_iter().chain([Rival::Named(HAND)]);
        let mut ratios = rivals.filter_map(|rival| {
            Some(format!("{:.2}x {}", rival.speedup(figures)?, rival.best(figures)?.name))
        });
        cells.push(ratios.next().unwrap_or_default());
        let wording = target.map(|target| target.to_string()).unwrap_or_default();
        self.push(cells, &wording, target.and_then(|target| target.is_met(figures)));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n\n{}", self.caption, line(&self.header))?;
        writeln!(f, "|---|{}---|---|", "--:|".repeat(self.header.len() - 3))?;
        self.rows.iter().try_for_each(|row| writeln!(f, "{}", line(row)))
    }
}

fn line(cells: &[String]) -> String {
    format!("| {} |", cells.join(" | "))
}

fn cell(name: &str, figures: &[Figure]) -> String {
    let ways = figures.iter().filter(|figure| figure.name == name).map(|figure| {
        format!("{} {}", number(figure.nanoseconds), figure.way).trim_end().to_owned()
    });
    ways.collect::<Vec<_>>().join(", ")
}

/// About three significant digits.
pub fn number(value: f64) -> String {
    let decimals = [100.0, 10.0, 0.1].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}

/// The main table, printed a row at a time as the figures come in.
pub struct RowTable(Table);

impl RowTable {
    pub fn new(contestants: &[Contestant]) -> Self {
        let names: Vec<_> = contestants.iter().map(|contestant| contestant.name).collect();
        Self(Table::comparing("Least nanoseconds per entity or operation, on one thread.", &names))
    }

    pub fn print(&mut self, row: &Row, figures: &[Figure]) {
        self.0.push_figures(&row.name, figures, row.target);
        match self.0.rows.as_slice() {
            [_, .., last] => println!("{}", line(last)),
            _ => print!("## rows\n\n{}", self.0),
        }
    }
}

pub fn print_raw(row: &str, figures: &[Figure]) {
    for Figure { name, way, nanoseconds } in figures {
        println!("{row}\t{name}\t{way}\t{nanoseconds}");
    }
}

/// Reads one row's figures back from the output of [`print_raw`].
pub fn parse_raw(output: &str, row: &str) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for line in output.lines() {
        let [label, name, way, time] = line.split('\t').collect::<Vec<_>>()[..] else {
            return Err(format!("`{line}` is not a line of raw figures").into());
        };
        if label == row {
            figures.push(Figure { name: name.into(), way: way.into(), nanoseconds: time.parse()? });
        }
    }
    Ok(figures)
}
