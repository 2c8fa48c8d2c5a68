//! Saved edits reach a running world.

use super::*;
use ecs_core::definitions::Watcher;
use std::time::Duration;

/// Polls until the news is `wanted`. On a busy machine, the steps of one save can come apart.
#[track_caller]
fn expect(watcher: &mut Watcher, game: &mut Game, wanted: &str) {
    let mut heard = Vec::new();
    for _ in 0..6_000 {
        match watcher.poll(game) {
            Some(news) => {
                heard.push(news.map_or_else(|error| error.to_string(), |it| it.to_string()))
            }
            None => std::thread::sleep(Duration::from_millis(10)),
        }
        if heard.last().is_some_and(|news| news.contains(wanted)) {
            return;
        }
    }
    panic!("waited for `{wanted}`, and heard {heard:?}");
}

#[test]
fn a_folder_is_followed_through_each_way_of_saving() {
    let outer = Folder::new("watch");
    let (file, folder) = (outer.write("assets/a.toml", "a.Speed = 1"), outer.0.join("assets"));
    let (mut game, mut watcher) = (Game::new(), Watcher::new(&folder).unwrap());
    expect(&mut watcher, &mut game, "added a");
    let entity = game.spawn_definition("a", ()).unwrap();
    let mut after = |wanted: &str, speed: f32| {
        expect(&mut watcher, &mut game, wanted);
        assert_eq!(game.get::<Speed>(entity), Some(&Speed(speed)));
    };

    outer.write("assets/a.toml", "a.Speed = 2");
    after("updated 1", 2.0);
    fs::rename(outer.write("assets/a.toml.tmp", "a.Speed = 3"), &file).unwrap();
    after("updated 1", 3.0);
    fs::rename(&file, folder.join("a.toml~")).unwrap();
    outer.write("assets/a.toml", "a.Speed = 4");
    after("updated 1", 4.0);
    outer.write("assets/a.toml", "a.Sped = 5");
    after("did you mean `Speed`?", 4.0);
    outer.write("assets/a.toml", "a.Speed = 4");
    after("no definition changed", 4.0);
    let added = outer.write("assets/new/b.ron", "{ b: () }");
    after("added b", 4.0);
    fs::remove_file(added).unwrap();
    after("removed b", 4.0);

    outer.write("next/a.toml", "a.Speed = 6");
    fs::remove_dir_all(&folder).unwrap();
    fs::rename(outer.0.join("next"), &folder).unwrap();
    after("updated 1", 6.0);
    outer.write("assets/a.toml", "a.Speed = 7");
    after("updated 1", 7.0);
}

#[test]
fn a_single_file_is_followed_through_renames() {
    let folder = Folder::new("watch-file");
    let (file, mut game) = (folder.write("a.toml", "a.Speed = 1"), Game::new());
    game.load_definitions(Source::path(&file)).unwrap();
    let mut watcher = Watcher::new(&file).unwrap();
    assert!(watcher.poll(&mut game).is_none());
    for speed in [2, 3] {
        fs::rename(folder.write(".tmp", format!("a.Speed = {speed}")), &file).unwrap();
        expect(&mut watcher, &mut game, "changed a");
        assert_eq!(spawned(&mut game, "a"), format!("Speed({speed}.0)"));
    }
}

#[test]
fn a_missing_path_is_named() {
    assert!(Watcher::new("no/such").unwrap_err().to_string().starts_with("cannot watch no/such: "));
}

#[cfg(unix)]
#[test]
fn an_edit_is_seen_through_a_link() {
    let outer = Folder::new("watch-link");
    let target = outer.write("elsewhere/real.toml", "a.Speed = 1");
    outer.write("assets/b.toml", "b = {}");
    std::os::unix::fs::symlink(target, outer.0.join("assets/a.toml")).unwrap();
    let (mut game, mut watcher) = (Game::new(), Watcher::new(outer.0.join("assets")).unwrap());
    expect(&mut watcher, &mut game, "added a");
    outer.write("elsewhere/real.toml", "a.Speed = 20");
    expect(&mut watcher, &mut game, "changed a");
}

#[test]
fn a_folder_is_found_again_after_its_parent_is_remade() {
    let outer = Folder::new("watch-parent");
    outer.write("build/assets/a.toml", "a.Speed = 1");
    let mut watcher = Watcher::new(outer.0.join("build/assets")).unwrap();
    let mut game = Game::new();
    expect(&mut watcher, &mut game, "added a");
    fs::remove_dir_all(outer.0.join("build")).unwrap();
    for speed in [20, 300] {
        outer.write("build/assets/a.toml", format!("a.Speed = {speed}"));
        expect(&mut watcher, &mut game, "changed a");
        assert_eq!(spawned(&mut game, "a"), format!("Speed({speed}.0)"));
    }
}

#[test]
fn polling_sees_an_edit_without_events() {
    let folder = Folder::new("watch-polling");
    folder.write("a.toml", "a.Speed = 1");
    let mut watcher = Watcher::polling(&folder.0, Duration::from_millis(10)).unwrap();
    let mut game = Game::new();
    expect(&mut watcher, &mut game, "added a");
    folder.write("deep/b.toml", "b = {}");
    expect(&mut watcher, &mut game, "added b");
    folder.write("a.toml", "a.Speed = 2");
    expect(&mut watcher, &mut game, "changed a");
}
