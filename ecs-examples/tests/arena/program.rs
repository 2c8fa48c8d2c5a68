use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

pub fn command(flags: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_arena"));
    command.args(flags.split_whitespace()).env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

/// The exit code, the standard output and the standard error.
pub fn finish(command: &mut Command) -> (i32, String, String) {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn checksum(command: &mut Command) -> String {
    let (code, out, errors) = finish(command);
    assert_eq!(code, 0, "{errors}");
    out.lines().last().unwrap().strip_prefix("checksum: ").unwrap().to_owned()
}

/// A copy of the assets, in a folder of its own.
pub fn assets(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    folder
}

pub fn edit(file: PathBuf, old: &str, new: &str) {
    let text = fs::read_to_string(&file).unwrap();
    assert!(text.contains(old));
    // As many editors do, and so that a running game never reads half a file.
    let draft = file.with_extension("tmp");
    fs::write(&draft, text.replacen(old, new, 1)).unwrap();
    fs::rename(draft, file).unwrap();
}

#[test]
fn the_checksum_follows_the_seed_and_not_the_threads() {
    let of = |flags| checksum(&mut command(&format!("--headless --ticks 1000 {flags}")));
    let alone = of("--seed 7 --threads 1");
    assert_eq!(alone, of("--seed 7 --threads 2"));
    assert_ne!(alone, of("--seed 8 --threads 1"));
    assert_ne!(alone, of("--seed 7 --players 2"));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_plays_headless() {
    let (code, out, errors) = finish(&mut command("--ticks 60"));
    assert_eq!((code, out), (0, finish(&mut command("--ticks 60 --headless")).1));
    assert!(errors.contains("plays headless"), "{errors}");
}

#[test]
fn bad_flags_get_the_cause_and_the_usage() {
    for (flags, cause) in [
        ("--fast", "invalid option '--fast'"),
        ("--ticks", "missing argument for option '--ticks'"),
        ("--ticks -5", "--ticks takes a whole number from 0 up, not '-5'"),
        ("--players 3", "--players takes a whole number from 1 to 2, not '3'"),
        ("--threads 1000", "--threads takes a whole number from 0 to 256, not '1000'"),
        ("--load a --replay b", "give --load or --replay, since a replay has its own start"),
        ("stray", "unexpected argument \"stray\""),
    ] {
        let (code, out, errors) = finish(&mut command(flags));
        assert_eq!((code, out.as_str()), (2, ""));
        assert!(errors.starts_with(&format!("error: {cause}\n\nUsage: arena")), "{errors}");
    }
}

#[test]
fn a_recording_replays_to_the_same_report_or_says_where_it_diverges() {
    let (folder, file) =
        (assets("replay"), Path::new(env!("CARGO_TARGET_TMPDIR")).join("game.replay"));
    let recorded = finish(command("--headless --ticks 300 --seed 5 --record").arg(&file));
    assert_eq!((recorded.0, &recorded), (0, &finish(command("--headless --replay").arg(&file))));

    edit(folder.join("weapons.ron"), "interval: 0.16", "interval: 0.3");
    let (code, _, errors) =
        finish(command("--headless --replay").arg(&file).arg("--assets").arg(&folder));
    assert!(
        code == 1 && errors.contains("diverges at step 1; it was recorded with other"),
        "{errors}"
    );
    fs::write(&file, &fs::read(&file).unwrap()[..900]).unwrap();
    let (code, _, errors) = finish(command("--headless --replay").arg(&file));
    assert!(code == 1 && errors.contains("game.replay: the replay is damaged"), "{errors}");
}

#[test]
fn it_prints_its_blueprint() {
    use arena::{Arena, prelude::World};
    let blueprint = Arena::blueprint();
    assert_eq!(finish(&mut command("--blueprint")).1.trim(), blueprint.to_string().trim());
    assert_eq!(finish(&mut command("--mermaid")).1.trim(), blueprint.mermaid().trim());
}

#[test]
fn another_folder_of_assets_changes_the_game() {
    let folder = assets("another");
    let play = || checksum(command("--headless --ticks 300 --assets").arg(&folder));
    let embedded = checksum(&mut command("--headless --ticks 300"));
    assert_eq!(play(), embedded);
    edit(folder.join("weapons.ron"), "interval: 0.16", "interval: 0.3");
    assert_ne!(play(), embedded);
}

#[test]
fn a_check_names_each_error_and_fails() {
    let folder = assets("check");
    assert_eq!(finish(command("--check").arg(&folder)).0, 0);
    edit(folder.join("enemies.toml"), "Flee =", "Fleee =");
    edit(folder.join("weapons.ron"), "shot: \"rocket\"", "shot: \"rockt\"");
    for flags in ["--check", "--headless --assets"] {
        let (code, out, errors) = finish(command(flags).arg(&folder));
        assert_eq!((code, out.as_str()), (1, ""));
        for part in ["enemies.toml:", "`Flee`", "weapons.ron:", "`rocket`"] {
            assert!(errors.contains(part), "no {part} in {errors}");
        }
    }
    assert_eq!(finish(command("--check").arg(folder.join("absent"))).0, 1);
}

#[test]
fn a_folder_without_a_player_is_refused() {
    let folder = assets("no-player");
    fs::remove_file(folder.join("player.toml")).unwrap();
    let (code, _, errors) = finish(command("--check").arg(&folder));
    assert_eq!(code, 1);
    assert!(errors.contains("`player`"), "{errors}");
}

#[test]
fn a_running_game_reports_a_broken_edit_and_takes_up_the_mended_one() {
    use std::io::{BufRead, BufReader};
    let folder = assets("live");
    // Long enough to outlast the test. If a reload never comes, the game's end fails it.
    let mut game = command("--headless --ticks 1000000 --assets");
    let mut game = game.arg(&folder).stderr(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(game.stderr.take().unwrap()).lines();
    let mut hears = |part| lines.any(|line| line.unwrap().contains(part));
    let watching = hears("Watching");
    edit(folder.join("player.toml"), "max = 100", "max = \"lots\"");
    let refused = hears("player.toml:");
    edit(folder.join("player.toml"), "\"lots\"", "500");
    let reloaded = hears("Reloaded");
    game.kill().unwrap();
    game.wait().unwrap();
    assert_eq!([watching, refused, reloaded], [true; 3]);
}
