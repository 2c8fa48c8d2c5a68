//! The secret of one run, and those of the last runs, with which an open page can ask for it.

use constant_time_eq::constant_time_eq;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::PathBuf;

/// How many runs back a page can be.
const REMEMBERED: usize = 8;

pub(crate) struct Tokens {
    pub(crate) current: String,
    earlier: Vec<String>,
}

/// 128 random bits, as hexadecimal digits.
pub(crate) fn secret() -> io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}

impl Tokens {
    /// A new token. With a `port`, it is remembered in a file that only this user can read. If that
    /// fails, all that is lost is that an open page needs the new address after a restart.
    pub(crate) fn new(port: Option<u16>) -> io::Result<Self> {
        let file = port.zip(dirs::cache_dir());
        let file =
            file.map(|(port, cache)| cache.join("ecs-inspector").join(format!("tokens-{port}")));
        let text = file.as_ref().and_then(|file| fs::read_to_string(file).ok()).unwrap_or_default();
        let current = secret()?;
        let earlier = text.lines().filter(|line| line.len() == current.len()).take(REMEMBERED);
        let tokens = Self { earlier: earlier.map(String::from).collect(), current };
        _ = file.map(|file| tokens.remember(file));
        Ok(tokens)
    }

    fn remember(&self, file: PathBuf) -> io::Result<()> {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        let mut options = OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let mut file = options.write(true).create(true).truncate(true).open(file)?;
        [&self.current]
            .into_iter()
            .chain(&self.earlier)
            .try_for_each(|token| writeln!(file, "{token}"))
    }

    pub(crate) fn is_current(&self, token: &str) -> bool {
        constant_time_eq(self.current.as_bytes(), token.as_bytes())
    }

    pub(crate) fn is_earlier(&self, token: &str) -> bool {
        self.earlier.iter().any(|it| constant_time_eq(it.as_bytes(), token.as_bytes()))
    }
}
