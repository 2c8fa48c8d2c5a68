//! Compares what a test printed with the file that the book shows.

use std::cell::RefCell;
use std::path::Path;

thread_local! {
    static PRINTED: RefCell<String> = const { RefCell::new(String::new()) };
}

pub fn push(text: &str) {
    PRINTED.with_borrow_mut(|printed| printed.push_str(text));
}

/// Asserts that this test printed `printed/<name>.txt`. With `BOOK=overwrite`, writes that file.
#[track_caller]
pub fn assert_printed(name: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("printed/{name}.txt"));
    let printed = PRINTED.take();
    if std::env::var_os("BOOK").is_some_and(|mode| mode == "overwrite") {
        std::fs::write(&path, &printed).unwrap();
    }
    let shown = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
    assert_eq!(printed, shown, "run with BOOK=overwrite to accept the new output");
}
