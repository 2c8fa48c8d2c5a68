//! A turn-based roguelike with an inventory. Find the stairs three times to escape.
//!
//! `cargo run --example roguelike -- [SEED]`, then type a command and Enter. `?` lists them.

mod creatures;
mod game;
mod items;
mod levels;
mod map;
mod prefabs;
mod screen;
mod story;
#[cfg(test)]
mod tests;

use std::io::{self, BufRead, Write};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

fn run(seed: u64, input: impl BufRead, output: &mut impl Write) -> Result {
    let mut game = game::Game::new(seed)?;
    let mut news = game.messages();
    news.push("Type ? for help.".into());
    let mut lines = input.lines();
    loop {
        if let Some(ending) = game.ending() {
            news.push(ending);
            return Ok(writeln!(output, "{}", news.join("\n"))?);
        }
        write!(output, "\n{}\n{}\n> ", screen::draw(&game), news.join("\n"))?;
        output.flush()?;
        match lines.next().transpose()? {
            Some(line) if line.trim() != "q" => news = game.play(&line)?,
            _ => return Ok(()),
        }
    }
}

fn main() -> Result {
    let seed = std::env::args().nth(1).unwrap_or_else(|| "1".into());
    let seed = seed.parse().map_err(|_| format!("the seed is a whole number, not `{seed}`"))?;
    run(seed, io::stdin().lock(), &mut io::stdout())
}
