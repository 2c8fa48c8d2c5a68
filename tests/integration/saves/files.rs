//! Saves on disk, and the saves of format 1, which every later version must load.

use super::colony::*;
use super::continuing::observe;
use ecs_core::SaveErrorKind;
use ecs_core::prelude::*;
use std::fs;
use std::path::PathBuf;

const COMPACT: &[u8] = include_bytes!("fixtures/format-1.save");
const READABLE: &str = include_str!("fixtures/format-1.ron");

fn folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn the_saves_of_format_1_load_and_go_on_as_they_did() {
    for save in [COMPACT, READABLE.as_bytes()] {
        let mut colony = Colony::new();
        colony.load_bytes(save).unwrap();
        assert_eq!(observe(&colony), observe(&busy()));
        assert_eq!(colony.checksum(), 6204000325565955568);
        (0..20).for_each(|_| colony.tick(0.25).unwrap());
        let died: Vec<_> = colony.drain::<Died>().map(|(_, died)| died.0).collect();
        assert_eq!(died, [Some("Max".into())]);
        assert_eq!((colony.len(), colony.resource::<Journal>().trail), (10, 12639655894152525598));
    }
}

#[test]
fn a_readable_save_loads_as_editors_write_it() {
    let wide = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{READABLE}").encode_utf16().flat_map(unit).collect::<Vec<_>>()
    };
    let variants = [
        format!("\u{feff}{READABLE}").into_bytes(),
        READABLE.replace('\n', "\r\n").into_bytes(),
        format!("\n// before the boss\n{}\n\n", READABLE.replace("    ", "\t")).into_bytes(),
        READABLE.replace("pace: 3.0", "pace: 3").into_bytes(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ];
    for variant in variants {
        let mut colony = Colony::new();
        colony.load_bytes(variant).unwrap();
        assert_eq!(colony.difference(&busy()), None);
    }
}

#[test]
fn stretches_of_slots_may_have_any_length() {
    let halves = READABLE.replacen(
        "generations: [1, 1, ",
        "generations: [1]), (kind: 7, generations: [1, ",
        1,
    );
    assert_ne!(halves, READABLE);
    let mut colony = Colony::new();
    colony.load_bytes(halves).unwrap();
    assert_eq!(colony.difference(&busy()), None);
}

#[test]
fn the_extension_picks_the_format_and_the_contents_tell_it() {
    let (folder, colony) = (folder("formats"), busy());
    let (text, bytes) = (colony.to_text().unwrap().into_bytes(), colony.to_bytes().unwrap());
    for (name, expected) in [("a.RON", &text), ("é ü.save", &bytes), ("bare", &bytes)] {
        Colony::new().save(folder.join(name)).unwrap();
        colony.save(folder.join(name)).unwrap();
        assert!(fs::read(folder.join(name)).unwrap() == *expected);
        fs::rename(folder.join(name), folder.join("moved")).unwrap();
        let mut loaded = Colony::new();
        loaded.load(folder.join("moved")).unwrap();
        assert_eq!(loaded.difference(&colony), None);
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 1);
}

#[test]
fn a_file_that_cannot_be_used_is_named() {
    let (folder, mut colony) = (folder("unusable"), busy());
    let missing = colony.load(folder.join("none.save")).unwrap_err();
    assert_eq!(missing.io_kind(), Some(std::io::ErrorKind::NotFound));
    assert!(missing.to_string().contains("none.save: the save could not be read: "), "{missing}");
    for path in [folder.join("none/a.save"), folder.clone()] {
        assert_eq!(colony.save(path).unwrap_err().kind(), SaveErrorKind::Io);
    }
    assert_eq!(fs::read_dir(folder).unwrap().count(), 0);
}

#[cfg(unix)]
#[test]
fn a_link_and_the_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = folder("links");
    let (real, link) = (folder.join("real.save"), folder.join("link.save"));
    Colony::new().save(&real).unwrap();
    fs::set_permissions(&real, fs::Permissions::from_mode(0o600)).unwrap();
    symlink(&real, &link).unwrap();
    busy().save(&link).unwrap();
    assert!(link.is_symlink() && fs::read(&real).unwrap() == busy().to_bytes().unwrap());
    assert_eq!(fs::metadata(real).unwrap().permissions().mode() & 0o777, 0o600);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_save_that_is_not_there_yet_is_followed() {
    let folder = folder("new-link");
    let link = folder.join("link.save");
    std::os::unix::fs::symlink("real.save", &link).unwrap();
    busy().save(&link).unwrap();
    assert!(link.is_symlink() && folder.join("real.save").is_file());
}

#[test]
fn a_reader_never_sees_half_a_save() {
    let path = folder("racing").join("slot.save");
    let saves = [Colony::new(), busy()];
    let expected = saves.each_ref().map(|colony| colony.to_bytes().unwrap());
    saves[0].save(&path).unwrap();
    std::thread::scope(|scope| {
        let writers = saves
            .each_ref()
            .map(|colony| scope.spawn(|| (0..10).for_each(|_| colony.save(&path).unwrap())));
        while writers.iter().any(|writer| !writer.is_finished()) {
            assert!(expected.contains(&fs::read(&path).unwrap()));
        }
    });
}

#[test]
fn a_large_world_costs_in_proportion() {
    let cost = |count: usize| {
        let mut colony = Colony::new();
        let all = colony.spawn_batch((0..count).map(|at| Position { x: at as f32, y: 0.0 }));
        all.array_windows().for_each(|&[parent, child]| colony.set_parent(child, parent).unwrap());
        let (bytes, mut loaded) = (colony.to_bytes().unwrap(), Colony::new());
        let allocations = crate::allocations::bytes(|| loaded.load_bytes(&bytes).unwrap());
        assert_eq!((loaded.len(), loaded.checksum()), (count, colony.checksum()));
        (bytes.len(), allocations)
    };
    let (small, large) = (cost(4096), cost(8 * 4096));
    // Columns grow in steps, so what they ask for is only roughly in proportion.
    assert!(large.0 <= 9 * small.0 && large.1 <= 12 * small.1, "{small:?} {large:?}");
}
