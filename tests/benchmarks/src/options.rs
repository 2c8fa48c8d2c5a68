//! The command line.

use crate::Result;

pub const USAGE: &str = "\
usage: cargo run --release --manifest-path tests/benchmarks/Cargo.toml -- [OPTIONS] [NAME]...

Runs the rows and sections whose names contain a NAME, or all of them. `rows` selects every row.

  --rounds N      interleaved rounds for each measurement (default 15)
  --exact         match whole names only
  --skip-builds   leave out the sections that run the compiler, which take minutes
  --reuse-release take the release's build times from an earlier run, where one is stored
  --only-release  measure and store the release's build times, and nothing else
  --raw           print the rows and the whole game as tab-separated lines: row, contestant, way,
                  nanoseconds
  --list          print the names of the rows and sections
  --help          print this text

Give Cargo `--no-default-features` to leave out the other libraries. Generated games, their builds
and the stored times go to $ECS_BENCH_SCRATCH, or else to tests/benchmarks/target/sections.";

pub enum Mode {
    Tables,
    Raw,
    List,
    Help,
    /// Take one measurement that needs a process to itself. Only sections ask for this.
    Probe(String),
}

pub struct Options {
    pub mode: Mode,
    pub rounds: usize,
    pub skip_builds: bool,
    pub reuse_release: bool,
    pub only_release: bool,
    pub filters: Vec<String>,
    exact: bool,
}

impl Options {
    pub fn parse(mut args: impl Iterator<Item = String>) -> Result<Self> {
        let mut options = Self {
            mode: Mode::Tables,
            rounds: 15,
            skip_builds: false,
            reuse_release: false,
            only_release: false,
            filters: Vec::new(),
            exact: false,
        };
        while let Some(arg) = args.next() {
            match arg.as_str() {
                "--rounds" => {
                    let rounds = args.next().and_then(|rounds| rounds.parse().ok());
                    options.rounds = rounds
                        .filter(|&rounds| rounds > 0)
                        .ok_or("`--rounds` needs a whole number above 0")?;
                }
                "--exact" => options.exact = true,
                "--skip-builds" => options.skip_builds = true,
                "--reuse-release" => options.reuse_release = true,
                "--only-release" => options.only_release = true,
                "--raw" => options.mode = Mode::Raw,
                "--list" => options.mode = Mode::List,
                "--help" | "-h" => options.mode = Mode::Help,
                "--probe" => {
                    options.mode = Mode::Probe(args.next().ok_or("`--probe` needs a name")?)
                }
                _ if arg.starts_with('-') => return Err(format!("unknown option `{arg}`").into()),
                _ => options.filters.push(arg.to_lowercase()),
            }
        }
        if options.only_release && (options.skip_builds || matches!(options.mode, Mode::Raw)) {
            return Err("`--only-release` cannot go with `--skip-builds` or `--raw`".into());
        }
        Ok(options)
    }

    pub fn matches(&self, filter: &str, name: &str) -> bool {
        let name = name.to_lowercase();
        if self.exact { name == filter } else { name.contains(filter) }
    }

    pub fn selects(&self, name: &str) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|filter| self.matches(filter, name))
    }
}
