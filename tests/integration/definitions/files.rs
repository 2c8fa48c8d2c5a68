//! Files as people save them.

use super::*;

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let clean = spawned(&mut game(TOML), "гоблин");
    for (name, text) in [("a.toml", TOML), ("a.ron", RON), ("A.TOML", TOML), ("A.Ron", RON)] {
        for (mark, end, last) in
            [("", "\n", ""), ("\u{FEFF}", "\r\n", ""), ("", "\r", ""), ("", "\r\n", "\u{1A}")]
        {
            let text = format!("{mark}{}{last}", text.lines().collect::<Vec<_>>().join(end));
            for bytes in
                [utf16(&text, u16::to_le_bytes), utf16(&text, u16::to_be_bytes), text.into_bytes()]
            {
                let mut game = Game::new();
                game.load_definitions(Source::text(name, bytes)).unwrap();
                assert_eq!(spawned(&mut game, "гоблин"), clean);
            }
        }
    }
}

#[test]
fn places_are_the_same_in_every_encoding() {
    let text = "\u{FEFF}[a]\r\n\"Größe\" = 'x'\r\n";
    for bytes in [utf16(text, u16::to_le_bytes), text.into()] {
        let error = Game::new().load_definitions(Source::text("a.toml", bytes)).unwrap_err();
        assert_eq!(lines(error), ["2:11: in `Größe`: expected a number, found the string \"x\""]);
    }
}

#[test]
fn an_unknown_encoding_is_named_and_not_guessed() {
    let utf32: Vec<_> = "[a]".chars().flat_map(|letter| u32::from(letter).to_le_bytes()).collect();
    for (bytes, expected) in [
        (
            &b"[a]\r\n# caf\xE9"[..],
            "2:6: this character is not valid UTF-8; save the file as UTF-8",
        ),
        (b"\xFF\xFE#\0\0\xD8", "1:2: this character is not valid UTF-16; save the file as UTF-8"),
        (b"\xFF\xFE#\0a", "1:2: this character is not valid UTF-16; save the file as UTF-8"),
        (&utf32, "0:0: the file is UTF-32, or not text at all; save it as UTF-8"),
    ] {
        let error = Game::new().load_definitions(Source::text("a.toml", bytes)).unwrap_err();
        assert_eq!(lines(error), [expected]);
    }
}

#[test]
fn names_in_any_script_need_no_quotes_and_match_however_they_are_composed() {
    for text in [
        "[ゴブリン]\nGro\u{308}ße = 1\n[cafe\u{301}]\nextends = 'ゴブリン'\n[बौना]\nLoot.common = ['café']",
        "{ ゴブリン: (Gro\u{308}ße: 1), cafe\u{301}: (extends: ゴブリン), बौना: (Loot: (common: [café])) }",
    ] {
        let mut game = game(text);
        assert_eq!(game.definitions().len(), 3);
        for name in ["ゴブリン", "café", "cafe\u{301}"] {
            assert_eq!(spawned(&mut game, name), "Size(1.0)");
        }
    }
}

#[test]
fn a_folder_is_read_without_what_editors_leave_in_it() {
    let folder = Folder::new("litter");
    folder.write("a.toml", "a.Armor = 1");
    folder.write("deep/er/Б.RON", "{ b: (extends: a) }");
    folder.write("empty.toml", "");
    folder.write("empty.ron", "#![enable(implicit_some)] // nothing yet");
    for litter in [
        "a.toml~",
        "a.toml.bak",
        "a.toml.orig",
        ".a.toml.swp",
        "#a.toml#",
        ".#a.toml",
        "._a.toml",
        "~$a.toml",
        ".git/a.toml",
        "notes.txt",
        "a.png",
    ] {
        folder.write(litter, "a.Armor = 2");
    }
    #[cfg(unix)]
    std::os::unix::fs::symlink(&folder.0, folder.0.join("deep/loop")).unwrap();
    let mut game = Game::new();
    assert_eq!(game.load_definitions(Source::path(&folder.0)).unwrap().to_string(), "added a, b");
    assert_eq!(spawned(&mut game, "b"), "Armor(1)");
    assert!(game.load_definitions(Source::path(folder.0.join("deep/.."))).unwrap().is_empty());
}

#[test]
fn a_path_that_cannot_be_used_says_why() {
    let folder = Folder::new("paths");
    let json = folder.write("a.json", "{}");
    folder.write("b.toml.txt", "b = {}");
    for (path, expected) in [
        (folder.0.join("missing"), "this cannot be read: "),
        (json, "a definition file's name ends in `.toml` or `.ron`"),
        (folder.0.clone(), "an editor seems to have added `.txt` to this name"),
    ] {
        let error = Game::new().load_definitions(Source::path(&path)).unwrap_err();
        let [problem] = error.problems() else { panic!("{error}") };
        assert!(problem.message.starts_with(expected), "{error}");
        assert!(problem.file.starts_with(path.to_str().unwrap()), "{error}");
    }
}

#[test]
fn the_checksum_of_definitions_follows_their_text_alone() {
    let checksum = |files: &[(&str, &str)]| {
        let mut game = Game::new();
        for &(name, text) in files {
            game.load_definitions(Source::text(name, text)).unwrap();
        }
        ecs_core::definitions::checksum(&game)
    };
    let ours = checksum(&[("a.toml", "a.Speed = 1\n"), ("b.ron", "{ b: () }")]);
    assert_eq!(ours, checksum(&[("x/b.ron", "{ b: () }"), ("a.toml", "\u{feff}a.Speed = 1\r\n")]));
    assert_ne!(ours, checksum(&[("a.toml", "a.Speed = 2\n"), ("b.ron", "{ b: () }")]));
    assert_ne!(ours, checksum(&[("a.toml", "a.Speed = 1\n")]));
}
